"""The targets of a Makefile, of a CMake file or of a Bazel package."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.code.options.calls import parse_python
from docwitness_rules.code.options.records import COMPUTED, Option
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact

if TYPE_CHECKING:
    from docwitness_rules.document import Document

MAKE_VARIABLE = lazy_regex(r"\$[({][^(){}\n]*+[)}]|%")
MAKE_RULE = lazy_regex(r"(?m)^(?<!\\\n)(?!\t)((?>\$[({][^(){}\n]*+[)}]|\\\n|[^:=#\n])++)::?+(?!=)")
MAKES_MORE = lazy_regex(r"(?m)^[-s]?include |^\.DEFAULT *+:|\$\(eval ")
CMAKE_TARGET = lazy_regex(
    r"(?im)^[ \t]*+(?>\w*?add_)\w*(?:library|executable|target|tool|testsuite)"
    r" *+\(\s*+([\w.+-]++)[\s)]"
)
# Sphinx's Makefile hands any target to it. These are its own, and those of common extensions.
SPHINX_BUILDERS = """
    *html* *pdf* *latex* *help epub* changes clean coverage doctest dummy gettext info json man
    linkcheck markdown needs pickle pseudoxml rinoh rst spelling texinfo text xml confluence docx
""".split()
NAMELESS = frozenset({"load", "package", "licenses", "exports_files"})


@Fact
def targets(document: Document) -> tuple[Option, ...]:
    """In their names, `COMPUTED` stands for any part."""
    if document.language == "cmake":
        matches = CMAKE_TARGET.finditer(document.text)
        return tuple(Option(match[1], document.line_of(match.start(1))) for match in matches)
    return tuple(_bazel(document.text) if document.language == "starlark" else _make(document))


def _make(document: Document) -> Iterator[Option]:
    if more := MAKES_MORE.search(document.text):
        yield Option(COMPUTED, document.line_of(more.start()))
    is_sphinx = "sphinx-build" in document.text or "-m sphinx" in document.text
    for rule in MAKE_RULE.finditer(document.text):
        for name in MAKE_VARIABLE.sub(COMPUTED, rule[1].replace("\\\n", " ")).split():
            names = SPHINX_BUILDERS if is_sphinx and name == COMPUTED else (name,)
            yield from (Option(each, document.line_of(rule.start())) for each in names)


def _bazel(text: str) -> Iterator[Option]:
    if (tree := parse_python(text)) is None:
        yield Option(COMPUTED, 1)
    for statement in tree.body if tree else ():
        if not isinstance(statement, ast.Expr) or isinstance(statement.value, ast.Constant):
            continue
        call = statement.value
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in NAMELESS:
            continue
        name = next((k.value for k in getattr(call, "keywords", ()) if k.arg == "name"), call)
        yield Option(str(name.value) if isinstance(name, ast.Constant) else COMPUTED, name.lineno)
