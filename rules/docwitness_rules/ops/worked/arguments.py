"""The value of an argument in Python's notation. The code is parsed and never run."""

import ast
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from docwitness_rules.code.options.calls import parse_python
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.tokens import MAX_DEPTH
from docwitness_rules.ops.worked.literals import NUMBER, Literal

# Calls that only make a tensor of a list.
MAKES_TENSOR = lazy_regex(r"(?:convert_to_|to_|as_?)?(?:[tT]ensor|array)|constant")
# In other types, a number changes as it is stored, or the op's result is coarser.
FLOAT_TYPE = lazy_regex(r"(?>\w++\.)*+'?(?:float(?:32|64)?|double)'?")
INTEGER_TYPE = lazy_regex(r"(?>\w++\.)*+'?(?:int(?:32|64)?|long)'?")
SCALAR = lazy_regex(NUMBER)
# More elements than anyone prints, and than any example has.
MAX_RANGE, MAX_ELEMENTS = 100, 4000


def parse_statement(code: str) -> ast.stmt | None:
    """None unless it is one statement, and shallow enough to be read by recursion."""
    module = parse_python(code.strip())
    level: list[ast.AST] = list(module.body) if module else []
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return module.body[0] if module and len(module.body) == 1 and not level else None


class Arguments(NamedTuple):
    """All values get the span of their statement, as a finding points at a result."""

    start: int
    end: int
    known: Mapping[str, object]

    def read(self, node: ast.expr) -> Literal | None:
        match node:
            case ast.Name(name):
                return found if isinstance(found := self.known.get(name), Literal) else None
            case ast.List(elements) | ast.Tuple(elements):
                items = [x for x in map(self.read, elements) if x]
                return self._list(items) if len(items) == len(elements) else None
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [values, *rest], keywords) if (
                MAKES_TENSOR.fullmatch(name)
                and (name != "Tensor" or not isinstance(values, ast.Constant))
            ):
                types = [*rest, *(x.value for x in keywords if x.arg == "dtype")]
                return self._typed(self.read(values), types)
            case ast.Call(ast.Attribute(inner, "astype"), [type_], []):
                return self._typed(self.read(inner), [type_])
            case ast.Call(ast.Attribute(_, "arange"), bounds, []):
                return self._range(self.read(ast.List(bounds)))
            case ast.Call(ast.Attribute(inner, "reshape"), sizes, []):
                return self._reshaped(self.read(inner), self.read(ast.List(sizes)))
        written = "" if isinstance(node, ast.BinOp) else ast.unparse(node)
        is_word = isinstance(node, ast.Constant) and isinstance(node.value, str | None)
        return self._leaf(written) if is_word or SCALAR.fullmatch(written) else None

    def _leaf(self, text: str) -> Literal:
        return Literal(self.start, self.end, text)

    def _list(self, items: Sequence[Literal]) -> Literal | None:
        # A list of names that hold lists could double with each line.
        is_small = sum(len(x.leaves) for x in items) <= MAX_ELEMENTS
        is_small = is_small and all(_depth(x) < MAX_DEPTH for x in items)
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
        if not 0 < len(sizes) < MAX_DEPTH or min(sizes) < 1 or math.prod(sizes) != len(items):
            return None
        for size in reversed(sizes):
            rows = (tuple(items[i : i + size]) for i in range(0, len(items), size))
            items = [self._leaf("")._replace(items=row) for row in rows]
        return items[0]


def _depth(literal: Literal) -> int:
    return 1 + max(map(_depth, literal.items), default=0)


def _whole_numbers(literal: Literal | None) -> list[int]:
    values: list[Any] = [x.value for x in literal.leaves] if literal else []
    return values if all(type(x) is int for x in values) else []


def _as_floats(literal: Literal) -> Literal:
    text = f"{literal.text}." if literal.text.lstrip("-+").isdecimal() else literal.text
    return literal._replace(text=text, items=tuple(map(_as_floats, literal.items)))
