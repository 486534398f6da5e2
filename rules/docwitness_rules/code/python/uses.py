"""Where code, as opposed to its docs, writes `owner.name`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.options.python_flags import parse_python
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View, index
from docwitness_rules.text.snippets import is_script

if TYPE_CHECKING:
    from docwitness_rules.document import Document

DOTTED = lazy_regex(r"\w++(?>\.\w++)++")
_DOTTED_BYTES = bytes(b if (chr(b).isalnum() and b < 128) or b in b"._" else 32 for b in range(256))
# Each is parsed, and one use is enough.
MAX_FILES = 10


@index("python")
def pairs(document: Document) -> set[str]:
    """The keys are `owner.name`, from anywhere in the text."""
    words = set(document.data.translate(_DOTTED_BYTES).decode().split())
    return {f"{a}.{b}" for word in words for a, b in pairwise(word.split(".")) if a and b}


class Qualifier(NamedTuple):
    """The `a.owner` of `a.owner.name`."""

    path: str
    written: str
    is_quoted: bool


@Question
def qualifiers(view: View, owner: str, name: str) -> tuple[Qualifier, ...]:
    """From the code that uses `owner.name`, or has it whole in a string. Examples do not count."""
    paths = [path for path in view.catalog(pairs).get(f"{owner}.{name}", ()) if not is_script(path)]
    found = set()
    for path in paths[:MAX_FILES]:
        document = view.whole_document(path)
        tree = parse_python(document.text) if document else None
        for dotted, is_quoted in _dotted_names(tree) if tree else ():
            written, _, last = dotted.rpartition(".")
            if last == name and written.rpartition(".")[2] == owner:
                found.add(Qualifier(path, written, is_quoted))
    return tuple(sorted(found))


def _dotted_names(tree: ast.Module) -> Iterator[tuple[str, bool]]:
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        # An annotation may never be evaluated, and goes stale as docs do.
        hints = getattr(node, "annotation", None), getattr(node, "returns", None)
        pending += (child for child in ast.iter_child_nodes(node) if child not in hints)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if DOTTED.fullmatch(node.value):
                yield node.value, True
        elif isinstance(node, ast.Attribute):
            names, inner = [node.attr], node.value
            while isinstance(inner, ast.Attribute):
                names.append(inner.attr)
                inner = inner.value
            if isinstance(inner, ast.Name):
                yield ".".join([inner.id, *reversed(names)]), False
