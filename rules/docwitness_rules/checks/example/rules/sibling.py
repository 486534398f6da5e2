"""The example of a function or class calls its sibling, and never the one that it documents.

Such a docstring was copied and not adapted. The sibling is a definition of the same kind in the
same scope, which has the same example or a like name. An alias, a wrapper that says so, and a base
class that its subclass illustrates are left alone.
"""

import posixpath
import re
from collections.abc import Iterator

from docwitness_rules.checks.example.context import place_of
from docwitness_rules.checks.example.python.nodes import dotted
from docwitness_rules.checks.example.python.session import Session
from docwitness_rules.code.name_words import words_of
from docwitness_rules.code.python.statements import masked
from docwitness_rules.code.resolution import Resolver
from docwitness_rules.code.symbols import Definition, Symbol
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import similarity
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

SOURCE = (
    'def erode(image):\n    """\n    >>> erode([[0, 1]])\n    """\n\n\n'
    'def dilate(image):\n    """\n    >>> {}([[0, 1]])\n    """\n'
)
RULE = Rule(
    "example/sibling",
    "warning",
    __doc__,
    (
        Example({"shapes.py": SOURCE.format("erode")}, (("erode", "dilate"),)),
        Example({"shapes.py": SOURCE.format("dilate")}),
    ),
)
CALLED = lazy_regex(r"\b(\w++)\(")
STANDS_FOR_ANOTHER = lazy_regex(r"(?i)\balias|deprecat|\blegacy|\bsynonym")
VERSION = lazy_regex(r"(?:_v|V)\d++$")
BASE_CLASS = lazy_regex(r"Base|Abstract|Mixin")
# An example that calls more is shared by all of them on purpose.
MAX_SIBLINGS = 3
# As `max_pool2d` and `avg_pool2d` are.
LIKE_NAME = 0.7


def check(session: Session) -> Iterator[Verdict]:
    if session.documented is None or session.document.language != "python":
        return
    symbol, document = session.documented.symbol, session.document
    passage, resolver = session.examples[0].snippet.passage, session.resolver
    is_code = any(parsed.snippet.language for parsed in session.examples)
    if not passage or not is_code or _is_implicit(symbol):
        return
    if _names("\n".join(parsed.snippet.code for parsed in session.examples), symbol.name):
        yield Holds(symbol.name)
    elif not STANDS_FOR_ANOTHER.search(passage.text):
        called = _siblings_called(symbol, session, document)
        called.sort(key=lambda call: -similarity(symbol.name, call[1].symbol.name))
        for start, other in called if len({d for _, d in called}) <= MAX_SIBLINGS else ():
            if _was_copied(symbol, other, session, resolver):
                yield _finding(symbol, start, other, resolver)
                return


def _is_implicit(symbol: Symbol) -> bool:
    """Whether an example may use it without naming it."""
    is_hook = bool(symbol.scope) and symbol.name in ("forward", "call", "apply")
    return is_hook or symbol.name.startswith("_") or bool(BASE_CLASS.search(symbol.name))


def _names(code: str, name: str) -> bool:
    return any(name in re.findall(r"\w++", line) for line in code.split("\n") if name in line)


def _siblings_called(
    symbol: Symbol, session: Session, document: Document
) -> list[tuple[int, Definition]]:
    """Those of the same file or folder. The last come first, as the others only prepare them."""
    called = {}
    for parsed in session.examples:
        for call in CALLED.finditer(parsed.snippet.code):
            own = session.bound.get(call[1])
            if own is None or own.use == "import":
                for other in document.outline.find(symbol.scope, call[1])[-1:]:
                    called[parsed.snippet.offset(call.start())] = Definition(document.path, other)
    for parsed, node, callee, _ in session.calls:
        path, other = callee.definitions[0]
        is_near = posixpath.dirname(path) == posixpath.dirname(document.path)
        if (
            is_near
            and not callee.shown
            and other.scope == symbol.scope
            and dotted(node.func).endswith(other.name)
        ):
            called[parsed.end(node.func) - len(other.name)] = callee.definitions[0]
    return [
        (start, called[start])
        for start in sorted(called, reverse=True)
        if called[start].symbol.kind == symbol.kind
    ]


def _was_copied(symbol: Symbol, sibling: Definition, session: Session, resolver: Resolver) -> bool:
    path, other = sibling
    source = resolver.source(path, (other.head[0], other.body[1]) if other.body else None)
    # If the other is built on it, or the example builds on the other, it is shown at work.
    if _names(masked(source, 0), symbol.name):
        return False
    # The other is a factory, and the output shows what it made.
    if any(_names(parsed.snippet.output, symbol.name) for parsed in session.examples):
        return False
    if _is_variant(symbol.name, other.name):
        return False
    rows = [row.strip() for parsed in session.examples for row in parsed.rows]
    if any(row.startswith("class ") for row in rows):
        return False
    # `model.save(...)` shows what `save_model` does, whatever comes after it.
    own_words = {*words_of(symbol.name)} - {*words_of(other.name)}
    if any(call.lower() in own_words for row in rows for call in CALLED.findall(row)):
        return False
    is_same = all(row in source for row in rows)
    return is_same or similarity(symbol.name, other.name) >= LIKE_NAME


def _is_variant(name: str, other: str) -> bool:
    """`set_phase`, `FusedAdam` and `load_v2` may rightly show `phase`, `Adam` and `load`."""
    words = words_of(VERSION.sub("", name))
    return words[-len(words_of(other)) :] == words_of(other)


def _finding(symbol: Symbol, start: int, sibling: Definition, resolver: Resolver) -> Contradicted:
    name, other = symbol.name, sibling.symbol.name
    message = f"the example of {name} calls {other}, and never {name}"
    witness = place_of(sibling, resolver)
    return Contradicted(RULE.id, start, start + len(other), message, name, name, witness)
