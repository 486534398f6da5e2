"""Reads the shapes that a docstring's examples hand to the function, and say that it returns."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from docwitness_rules.checks.contract.claims.records import Form
from docwitness_rules.checks.contract.claims.shapes import TUPLE, read_form
from docwitness_rules.code.bodies import Call, Expression, Literal, Member, Name, Operation, path_of
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.python.lowering import lower_expression
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.snippets import Snippet, read_doctests

STATEMENT = lazy_regex(
    r"(?s)(?:(?P<target>[\w, ]++)=(?!=) *+)?(?P<value>[^#]*+)(?:# *+(?P<remark>.*))?"
)
# Functions of NumPy, PyTorch and their kin that take nothing but a shape before any keyword.
MAKERS = frozenset("zeros ones empty rand randn random".split())


class Tensor(NamedTuple):
    shape: tuple[int, ...]
    # The expression that makes it.
    start: int
    end: int


class Use(NamedTuple):
    """One call of the documented function."""

    arguments: Mapping[str, Tensor]
    # The shape that a comment behind the call gives to the result.
    result: Form | None


def read_uses(declaration: Declaration, names: list[str]) -> Iterator[Use]:
    """`names` are the parameters, in order. For `forward`, its class's instances are called."""
    tensors: dict[str, Tensor] = {}
    is_layer = declaration.doc.start != declaration.symbol.doc
    callees = set() if is_layer else {declaration.name}
    for snippet in read_doctests(declaration.doc):
        match = STATEMENT.fullmatch(snippet.code)
        if not match or "Error" in snippet.output:
            continue
        code, wanted = match["value"], (*callees, *MAKERS, *declaration.scope[-1:])
        is_wanted = "(" in code and any(name in code for name in wanted)
        value = lower_expression(code) if is_wanted else None
        target, callee = (match["target"] or "").strip(), _callee(value)
        if isinstance(value, Call) and callee in callees:
            count = len(value.arguments) - len(value.keywords)
            given = zip([*names[:count], *value.keywords], value.arguments, strict=False)
            own = {
                n: tensors[one.name]
                for n, one in given
                if isinstance(one, Name) and one.name in tensors
            }
            yield Use(own if count <= len(names) else {}, _remark(match, snippet))
        for name in re.findall(r"\w+", target):
            tensors.pop(name, None)
        if is_layer and callee == declaration.scope[-1]:
            callees.add(target)
        elif shape := _shape(value):
            start = match.start("value")
            end = start + len(match["value"].rstrip())
            tensors[target] = Tensor(shape, snippet.offset(start), snippet.offset(end))


def _callee(value: Expression | None) -> str:
    return (path_of(value.callee) or "").rpartition(".")[2] if isinstance(value, Call) else ""


def _shape(value: Expression | None) -> tuple[int, ...]:
    if not (
        isinstance(value, Call) and isinstance(value.callee, Member) and _callee(value) in MAKERS
    ):
        return ()
    extents = value.arguments[: len(value.arguments) - len(value.keywords)]
    if extents and isinstance(extents[0], Operation) and extents[0].operator == "list":
        extents = extents[0].operands
    numbers = [one.value for one in extents if isinstance(one, Literal) and type(one.value) is int]
    return tuple(numbers) if len(numbers) == len(extents) else ()


def _remark(statement: re.Match[str], snippet: Snippet) -> Form | None:
    if not statement["remark"] or "," in (statement["target"] or ""):
        return None
    match = TUPLE.fullmatch(statement["remark"].rstrip())
    return match and read_form(match, snippet.offset(statement.start("remark")))
