"""The languages whose code we read. Each is a package that offers the parts below."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.symbols import Outline, Symbol, outline_of
from docwitness_rules.languages import LANGUAGES
from docwitness_rules.questions import Fact
from docwitness_rules.rule import resolve

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.text.parts import Prose


class Adapter(NamedTuple):
    """Each part is named as `"module:attribute"`, so that a language loads only when it is met."""

    # A function from a `Document` to its `Outline`.
    outline: str
    # One from a `Document` and some of its passages, in order, to the symbols that these document.
    # It passes over the others, which is far faster, and so cannot tell if a class is `open`.
    documented: str
    # A subclass of `resolution.Resolver`.
    resolver: str
    # A catalog whose keys are the names that the code has.
    names: str
    # The indexes that the resolver asks, for `Check.tables`.
    tables: tuple[str, ...]
    # A subclass of `program.Program`; empty if we do not read the bodies of its functions.
    program: str = ""


def _adapter(package: str, *tables: str, bodies: bool = False) -> Adapter:
    """The first of the tables has the names."""
    root = f"{__package__}.{package}"
    named = tuple(f"{root}.index:{table}" for table in tables)
    readers = f"{root}.outline:read_outline", f"{root}.outline:read_documented"
    program = f"{root}.program:PROGRAM" if bodies else ""
    return Adapter(*readers, f"{root}.resolver:RESOLVER", named[0], named, program)


ADAPTERS = {
    "cpp": _adapter("cpp", "words", "candidates", bodies=True),
    # The C and C++ in it, but not its own classes and methods.
    "objc": _adapter("cpp", "words", "candidates"),
    "python": _adapter("python", "candidates", "imported", "members", bodies=True),
    "java": _adapter("java", "words", "candidates"),
}
CODE_LANGUAGES = frozenset(ADAPTERS)
# Those whose doc comments have commands such as `@see`.
DOXYGEN_LANGUAGES = frozenset(name for name in ADAPTERS if LANGUAGES[name].markup == "doxygen")


def tables_of(languages: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({table for language in languages for table in ADAPTERS[language].tables}))


def read_outline(document: Document) -> Outline:
    """Empty for a language that has no adapter."""
    if document.language not in ADAPTERS:
        return outline_of([])
    read: Callable[[Document], Outline] = resolve(ADAPTERS[document.language].outline)
    return read(document)


def read_documented(document: Document, docs: Sequence[Prose]) -> list[Symbol]:
    read: Callable[..., list[Symbol]] = resolve(ADAPTERS[document.language].documented)
    return read(document, docs) if docs else []


@Fact
def outline(document: Document) -> Outline:
    return document.outline
