"""Worked examples at Python's prompt: a call of the op on literal tensors, and what it prints.

The code is parsed and never run. A name that we cannot follow has no value.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from docwitness_rules.code.options.flags import parse_python
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.worked.literals import NUMBER, Literal, read_list
from docwitness_rules.ops.worked.model import Tensor
from docwitness_rules.text.snippets import Snippet

# Calls that only make a tensor of a list, or a list of a tensor.
MAKES_TENSOR = lazy_regex(r"(?:convert_to_|to_|as_?)?(?:[tT]ensor|array)|constant")
KEEPS_VALUES = frozenset({"numpy", "tolist", "item", "asnumpy"})
# In other types, a number changes as it is stored, or the op's result is coarser.
FLOAT_TYPE = lazy_regex(r"(?:\w++\.)*+'?(?:float(?:32|64)?|double)'?")
INTEGER_TYPE = lazy_regex(r"(?:\w++\.)*+'?(?:int(?:32|64)?|long)'?")
# What libraries print around the numbers.
WRAPPING = lazy_regex(
    r"\b(?:shape|place|device|grad_fn|dtype|stop_gradient|requires_grad|weak_type) ?= ?"
    r"(?:\[[^][]*+\]|\([^()]*+\)|<[^<>]*+>|[\w.':]++(?:\([^()]*+\))?)"
    r"|<?\b(?:\w++\.)?\w*(?:[tT]ensor|[aA]rray)[(:]|\b(?:numpy|value)="
)
COARSE_RESULT = lazy_regex(r"(?i)float(?:16|8)|half|u?int(?:8|16)\b|uint|complex")
SCALAR = lazy_regex(NUMBER)
CLOSING = lazy_regex(r"[\s,)>]*+")
# More elements than anyone prints, and more code than an example has.
MAX_RANGE, MAX_CODE = 100, 4000


class ShownCall(NamedTuple):
    callee: str
    start: int
    # None for one whose value we do not know.
    arguments: list[Literal | None]
    keywords: dict[str, Literal | None]
    result: Tensor = Tensor("result")


def shown_calls(
    text: str, snippets: Sequence[Snippet], is_op: Callable[[str], bool]
) -> Iterator[ShownCall]:
    """`snippets` are the doctests of one docstring, and `text` is their document's."""
    known: dict[str, Literal | ShownCall] = {}
    for snippet in snippets:
        module = parse_python(snippet.code.strip()) if len(snippet.code) < MAX_CODE else None
        reader = _Reader(snippet, known, is_op)
        match module.body if module else None:
            case [ast.Assign([ast.Name(name)], value)] if found := reader.read(value):
                known[name] = found
            case [ast.Expr(ast.Call(ast.Name("print"), [value], []) | value)] if (
                found := reader.read(value)
            ):
                if isinstance(found, ShownCall) and (result := _printed(text, snippet)):
                    yield found._replace(result=Tensor("result", result))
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

    def _call(self, node: ast.Call, name: str) -> ShownCall | None:
        # In `x.sum(0)`, the first operand stands before the dot.
        owner = getattr(node.func, "value", None)
        if owner and not re.fullmatch(r"[\w.]++", ast.unparse(owner)):
            return None
        if isinstance(owner, ast.Name) and owner.id in self.known:
            return None
        keywords = {x.arg or "**": self.literal(x.value) for x in node.keywords}
        return ShownCall(name, self.snippet.start, list(map(self.literal, node.args)), keywords)

    def literal(self, node: ast.expr) -> Literal | None:
        match node:
            case ast.Name(name):
                return found if isinstance(found := self.known.get(name), Literal) else None
            case ast.List(elements) | ast.Tuple(elements):
                items = [x for x in map(self.literal, elements) if x]
                return self._list(items) if len(items) == len(elements) else None
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [values, *rest], keywords) if (
                MAKES_TENSOR.fullmatch(name) and not isinstance(values, ast.Constant | ast.Starred)
            ):
                types = [*rest, *(x.value for x in keywords if x.arg == "dtype")]
                return self._typed(self.literal(values), types)
            case ast.Call(ast.Attribute(inner, "astype"), [type_], []):
                return self._typed(self.literal(inner), [type_])
            case ast.Call(ast.Attribute(_, "arange"), bounds, []):
                return self._range(self.literal(ast.List(bounds)))
            case ast.Call(ast.Attribute(inner, "reshape"), sizes, []):
                return self._reshaped(self.literal(inner), self.literal(ast.List(sizes)))
        written = ast.unparse(node) if not isinstance(node, ast.BinOp | ast.Call) else ""
        is_word = isinstance(node, ast.Constant) and isinstance(node.value, str | None)
        return self._leaf(written) if is_word or SCALAR.fullmatch(written) else None

    def _leaf(self, text: str) -> Literal:
        return Literal(self.snippet.start, self.snippet.end, text)

    def _list(self, items: Sequence[Literal]) -> Literal | None:
        # A list of names that hold lists could double with each line.
        is_small = sum(len(x.leaves) for x in items) <= MAX_CODE
        return self._leaf("")._replace(items=tuple(items)) if is_small else None

    def _typed(self, literal: Literal | None, types: Sequence[ast.expr]) -> Literal | None:
        if not literal or not types:
            return literal
        written, numbers = ast.unparse(types[0]), [x.value for x in literal.leaves]
        if INTEGER_TYPE.fullmatch(written) and all(type(x) is int for x in numbers):
            return literal
        return _as_floats(literal) if FLOAT_TYPE.fullmatch(written) else None

    def _range(self, bounds: Literal | None) -> Literal | None:
        numbers = _whole_numbers(bounds)
        if not 1 <= len(numbers) <= 2 or max(map(abs, numbers)) > MAX_RANGE:
            return None
        return self._list([self._leaf(str(x)) for x in range(*numbers)])

    def _reshaped(self, literal: Literal | None, shape: Literal | None) -> Literal | None:
        sizes, items = _whole_numbers(shape), literal.leaves if literal else []
        if not sizes or min(sizes) < 1 or math.prod(sizes) != len(items):
            return None
        for size in reversed(sizes):
            rows = (tuple(items[i : i + size]) for i in range(0, len(items), size))
            items = [self._leaf("")._replace(items=row) for row in rows]
        return items[0]


def _whole_numbers(literal: Literal | None) -> list[int]:
    values: list[Any] = [x.value for x in literal.leaves] if literal else []
    return values if all(type(x) is int for x in values) else []


def _as_floats(literal: Literal) -> Literal:
    text = f"{literal.text}." if literal.text.lstrip("-+").isdecimal() else literal.text
    return literal._replace(text=text, items=tuple(map(_as_floats, literal.items)))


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
