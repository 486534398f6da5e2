"""Worked examples at Python's prompt: a call of the op on literal tensors, and what it prints.

The code is parsed and never run. A name that we cannot follow has no value.
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.worked.arguments import SCALAR, Arguments, parse_statement
from docwitness_rules.ops.worked.calls import ShownCall
from docwitness_rules.ops.worked.literals import Literal, read_list
from docwitness_rules.text.snippets import Snippet

# Methods that only make a list or a number of a tensor.
KEEPS_VALUES = frozenset({"numpy", "tolist", "item", "asnumpy"})
# What libraries print around the numbers.
WRAPPING = lazy_regex(
    r"\b(?:shape|place|device|grad_fn|dtype|stop_gradient|requires_grad|weak_type) ?= ?"
    r"(?:\[[^][]*+\]|\([^()]*+\)|<[^<>]*+>|[\w.':]++(?:\([^()]*+\))?)"
    r"|<?\b(?:\w++\.)?\w*(?:[tT]ensor|[aA]rray)[(:]|\b(?:numpy|value)="
)
COARSE_RESULT = lazy_regex(r"(?i)float(?:16|8)|half|u?int(?:8|16)\b|uint|complex")
CLOSING = lazy_regex(r"[\s,)>]*+")
# In characters. No statement of an example is longer.
MAX_CODE = 4000


def shown_calls(
    text: str, snippets: Sequence[Snippet], is_op: Callable[[str], bool]
) -> Iterator[ShownCall]:
    """`snippets` are the doctests of one docstring, and `text` is their document's."""
    known: dict[str, Literal | ShownCall] = {}
    for snippet in snippets:
        reader = _Reader(snippet, known, is_op)
        match parse_statement(snippet.code) if len(snippet.code) < MAX_CODE else None:
            case ast.Assign([ast.Name(name)], value) if found := reader.read(value):
                known[name] = found
            case ast.Expr(ast.Call(ast.Name("print"), [value], []) | value) if found := reader.read(
                value
            ):
                if isinstance(found, ShownCall) and (result := _printed(text, snippet)):
                    yield found._replace(result=result)
            case _:
                # Any other statement may change what it names.
                for name in re.findall(r"\w++", snippet.code):
                    known.pop(name, None)


class _Reader(NamedTuple):
    snippet: Snippet
    known: dict[str, Literal | ShownCall]
    is_op: Callable[[str], bool]

    def read(self, node: ast.expr) -> Literal | ShownCall | None:
        match node:
            case ast.Name(name):
                return self.known.get(name)
            case ast.Call(ast.Attribute(inner, method), [], []) if method in KEEPS_VALUES:
                return self.read(inner)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if self.is_op(name):
                return self._call(node, name)
        return self.literal(node)

    def literal(self, node: ast.expr) -> Literal | None:
        return Arguments(self.snippet.start, self.snippet.end, self.known).read(node)

    def _call(self, node: ast.Call, name: str) -> ShownCall | None:
        # In `x.sum(0)`, the first operand stands before the dot.
        owner = getattr(node.func, "value", None)
        if owner and not re.fullmatch(r"[\w.]++", ast.unparse(owner)):
            return None
        if isinstance(owner, ast.Name) and owner.id in self.known:
            return None
        keywords = {x.arg or "**": self.literal(x.value) for x in node.keywords}
        return ShownCall(name, self.snippet.start, list(map(self.literal, node.args)), keywords)


def _printed(text: str, snippet: Snippet) -> Literal | None:
    """None unless the output is one tensor."""
    offset = text.find(snippet.output, snippet.end)
    if not snippet.output or offset < 0 or COARSE_RESULT.search(snippet.output):
        return None
    bare = WRAPPING.sub(lambda match: " " * len(match[0]), snippet.output)
    start = len(bare) - len(bare.lstrip(" \t\n,"))
    if scalar := SCALAR.match(bare, start):
        literal: Literal | None = Literal(offset + start, offset + scalar.end(), scalar[0])
        end = scalar.end()
    elif bare.startswith("[", start):
        literal, end = read_list(bare, start, offset)
    else:
        return None
    return literal if CLOSING.fullmatch(bare, end) else None
