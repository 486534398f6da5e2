"""A value has one type: that of its definition, at each use in its function."""

from collections.abc import Iterator

from docwitness_rules.ops.mlir.defects import MisfitError
from docwitness_rules.ops.mlir.operations import TERMINATOR, Operation, typed_names
from docwitness_rules.ops.mlir.tokens import Token, find, joined, split
from docwitness_rules.ops.mlir.types import read_type


def type_conflicts(operations: list[Operation]) -> Iterator[MisfitError]:
    """Outside a function, examples that follow each other use the same names afresh."""
    for op in operations:
        if op.short_name != "func" or len(op.regions) != 1 or op.generic:
            for region in op.regions:
                yield from type_conflicts(region.operations)
            continue
        header = next((token for token in op.tokens if token.bracket == "("), None)
        types = typed_names(header.inner or ()) if header else {}
        body = op.regions[0].operations
        conflicts = [*_conflicts(body, types), *_wrong_returns(op, body)]
        # One wrong type shows at each of its uses.
        yield from conflicts[:1]


def _conflicts(operations: list[Operation], types: dict[str, str]) -> Iterator[MisfitError]:
    for op in operations:
        used = op.result_types if TERMINATOR.fullmatch(op.name) and not op.generic else None
        used = used or op.operand_types or []
        if op.understood and len(used) == len(op.operands) and _lists_all_operands(op):
            for value, written in zip(op.operands, used, strict=True):
                if _differ(defined := types.get(value.text, ""), written.text):
                    message = f"{value.text} is defined as {defined}, and used as {written.text}"
                    yield MisfitError(written, written, message)
        typed = op.operand_types is not None and len(op.results) == len(op.result_types)
        for position, name in enumerate(op.results):
            types[name] = op.result_types[position].text if typed else ""


def _lists_all_operands(op: Operation) -> bool:
    return op.generic or not any("%" in x.text for part in op.custom.values() for x in part)


def _wrong_returns(function: Operation, body: list[Operation]) -> Iterator[MisfitError]:
    arrow = find(function.tokens, "->")
    declared = function.tokens[arrow + 1 : find(function.tokens, "attributes")]
    declared = [token for token in declared if token.bracket != "{"]
    if not declared or not body or body[-1].short_name != "return" or body[-1].generic:
        return
    listed = declared[0].inner or () if declared[0].bracket == "(" else declared
    results: list[Token] = list(map(joined, split(listed)))
    if len(results) == len(returned := body[-1].result_types):
        for result, written in zip(results, returned, strict=True):
            if _differ(result.text, written.text):
                message = f"the function returns {result.text}, not {written.text}"
                yield MisfitError(written, written, message)


def _differ(one: str, other: str) -> bool:
    first, second = read_type(one), read_type(other)
    if not first or not second:
        return False
    return first[:2] != second[:2] or not first.may_share_shape(second)
