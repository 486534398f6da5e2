"""What must be true of any MLIR example, whatever its dialect and without running it."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.kernel.mlir.values import Stated
from docwitness_rules.checks.kernel.rules import example_syntax, example_type
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.mlir.defects import DefectError, MalformedError, MisfitError
from docwitness_rules.ops.mlir.operations import Operation
from docwitness_rules.ops.mlir.tokens import Token, Tokens, joined, split
from docwitness_rules.verdicts import Contradicted

SHAPED = frozenset({"tensor", "vector", "memref"})
# A size that runs into the element type, or an `x` with no size before it.
LOST_SEPARATOR = re.compile(r"((?>[\d?]++x)*+[\d?]++)((?:[su]?i|b?f)\d++|index|complex<.*)")
LOST_SIZE = re.compile(r"(?>[\d?]++x)*+x[\dx]*+(?:[su]?i|b?f)\d++")
TYPE = re.compile(r"[!\w.]++(?:\s*+<.*>)?", re.DOTALL)


def finding(defect: DefectError, subject: str | None) -> Contradicted:
    rule = example_syntax if isinstance(defect, MalformedError) else example_type
    return Contradicted(rule.RULE.id, defect.start, defect.end, str(defect), defect.fix, subject)


def token_defects(tokens: Tokens) -> Iterator[DefectError]:
    """In shaped types, and in dense literals against their types."""
    for i, token in enumerate(tokens):
        if token.inner:
            yield from token_defects(token.inner)
        elif token.text in SHAPED or token.text == "dense":
            yield from _defects_at(tokens[i : i + 5])


def _defects_at(tokens: Tokens) -> Iterator[DefectError]:
    match tokens:
        case [name, Token(bracket="<") as sizes, *_] if name.text in SHAPED:
            yield from _type_defects(name, sizes)
        # A splat has no shape to get wrong, and authors write its number loosely.
        case [Token("dense"), Token(inner=(Token(bracket="[") as rows,)), Token(":"), _, _]:
            yield from _literal_defects(rows, joined(tokens[3:]))


def _type_defects(name: Token, sizes: Token) -> Iterator[DefectError]:
    inside = sizes.text[1:-1]
    if match := LOST_SEPARATOR.fullmatch(inside):
        fix = f"{name.text}<{match[1]}x{match[2]}>"
        yield MalformedError(name, sizes, "an `x` is missing before the element type", fix)
    elif LOST_SIZE.fullmatch(inside):
        yield MalformedError(name, sizes, "this type has an `x` without a size")


def _literal_defects(literal: Token, declared: Token) -> Iterator[DefectError]:
    from docwitness_rules.ops.mlir.literals import read_value

    try:
        read_value(literal, declared.text)
    except DefectError as defect:
        yield defect
    except UndecidedError:
        return


def signature_defects(op: Operation) -> Iterator[DefectError]:
    """In the generic form, the signature has a type for each operand and each result."""
    if not op.generic or not op.understood or op.operand_types is None:
        return
    types = op.operand_types + op.result_types
    elided = any("..." in token.text for token in (*types, *op.binding))
    if elided or not all(TYPE.fullmatch(token.text) for token in types):
        return
    if len(op.operands) != len(op.operand_types):
        arrow = max(i for i, token in enumerate(op.tokens) if token.text == "->")
        message = (
            f"{op.name} has {_count(len(op.operands), 'operand')}, "
            f"but its signature has {len(op.operand_types)}"
        )
        yield MisfitError(op.tokens[arrow - 1], op.tokens[arrow - 1], message)
    if op.results and len(op.results) != len(op.result_types):
        message = (
            f"the example binds {_count(len(op.results), 'result')}, "
            f"but the signature returns {len(op.result_types)}"
        )
        single = len(split(op.binding)) == 1 and len(op.result_types) > 1
        fix = f"{op.binding[0].text}:{len(op.result_types)}" if single else None
        yield MisfitError(op.binding[0], op.binding[-1], message, fix)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def harmless_typos(operations: list[Operation], stated: list[Stated]) -> Iterator[DefectError]:
    """Mistakes that leave no doubt about what is meant."""
    for op in operations:
        for token in op.tokens if op.generic else ():
            yield from _last_commas(token, "{")
    # Where most names go without their sigil, that is the page's style.
    marked = 2 * sum(value.name.text[0] == "%" for value in stated) >= len(stated)
    for value in stated:
        yield from _last_commas(value.literal, "[")
        if marked and (name := f"%{value.name.text.lstrip('% ')}") != value.name.text:
            yield MalformedError(value.name, value.name, f"this value is named {name}", name)


def _last_commas(group: Token, bracket: str) -> Iterator[DefectError]:
    if group.bracket != bracket or not group.inner:
        return
    for token in group.inner:
        yield from _last_commas(token, bracket)
    if (comma := group.inner[-1]).text == "," and "..." not in group.text:
        yield MalformedError(comma, comma, "MLIR allows no comma after the last entry", "")
