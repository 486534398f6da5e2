"""Where code, as opposed to its docs, writes `owner.name`."""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.options.calls import parse_python
from docwitness_rules.code.python.index import members
from docwitness_rules.code.python.statements import masked_code
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View
from docwitness_rules.text.page import prose_at
from docwitness_rules.text.snippets import is_script

if TYPE_CHECKING:
    from docwitness_rules.document import Document

DOTTED = lazy_regex(r"\w++(?>\.\w++)++")
TOP_DEFINITION = lazy_regex(r"\n(?:def|class) ")
# Each is parsed, and one use is enough.
MAX_FILES = 10


@Question
def files_writing(view: View, owner: str, name: str) -> tuple[str, ...]:
    """The first that have `owner.name` anywhere in their text. Examples do not count."""
    paths = view.catalog(members).get(f"{owner[-1:]}.{name}", ())
    documents = (view.whole_document(path) for path in paths if not is_script(path))
    writing = (d.path for d in documents if d and _pair(owner, name).search(d.text))
    return tuple(islice(writing, MAX_FILES))


class Qualifier(NamedTuple):
    """The `a.owner` of `a.owner.name`."""

    written: str
    is_quoted: bool


@Question
def qualifiers(view: View, path: str, owner: str, name: str) -> tuple[Qualifier, ...]:
    """From the code of a file that uses `owner.name`, or has it whole in a string."""
    document, found = view.whole_document(path), set()
    for piece in _pieces_with(_pair(owner, name), document) if document else ():
        tree = parse_python(piece)
        for dotted, is_quoted in _dotted_names(tree) if tree else ():
            written, _, last = dotted.rpartition(".")
            if last == name and written.rpartition(".")[2] == owner:
                found.add(Qualifier(written, is_quoted))
    return tuple(sorted(found))


def _pair(owner: str, name: str) -> re.Pattern[str]:
    pair = re.escape(f"{owner}.{name}")
    return re.compile(rf"{pair}(?<!\w{pair})\b")


def _pieces_with(pattern: re.Pattern[str], document: Document) -> Iterator[str]:
    """The file, cut before each function and class, where a piece's code has the pattern."""
    text, passages = document.text, document.passages
    starts = [match.start() for match in pattern.finditer(text)]
    if passages:
        starts = [s for s in starts if not (p := prose_at(passages, s)).start <= s < p.end]
    if not starts:
        return
    definitions = TOP_DEFINITION.finditer(document.derived(masked_code))
    cuts = 0, *map(re.Match.start, definitions), len(text)
    for number in {bisect_right(cuts, start) for start in starts}:
        # It may end with the decorators of the next one.
        yield text[cuts[number - 1] : cuts[number]] + "\nclass Next: ..."


def _modules_on_the_way(node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    """`a`, `a.b` and `a.b.c` for `import a.b.c`."""
    modules = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        modules = [node.module] if node.module and not node.level else []
    for module in modules:
        yield from accumulate(module.split("."), "{}.{}".format)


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
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((module, False) for module in _modules_on_the_way(node))
        elif isinstance(node, ast.Attribute):
            names, inner = [node.attr], node.value
            while isinstance(inner, ast.Attribute):
                names.append(inner.attr)
                inner = inner.value
            if isinstance(inner, ast.Name):
                yield ".".join([inner.id, *reversed(names)]), False
