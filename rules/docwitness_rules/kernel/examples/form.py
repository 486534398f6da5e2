"""What must be true of any MLIR example, whatever its dialect and without running it."""

import re

from docwitness_rules.kernel.mlir.defects import MalformedError, MisfitError
from docwitness_rules.kernel.mlir.literals import read_value
from docwitness_rules.kernel.mlir.operations import Operation
from docwitness_rules.kernel.mlir.tokens import Token, Tokens, joined, split
from docwitness_rules.kernel.program.limits import UndecidedError

SHAPED = frozenset({"tensor", "vector", "memref"})
# A size that runs into the element type, or an `x` with no size before it.
LOST_SEPARATOR = re.compile(r"((?:[\d?]++x)*+[\d?]++)((?:[su]?i|b?f)\d++|index|complex<.*)")
LOST_SIZE = re.compile(r"(?:[\d?]++x)*+x[\dx]*+(?:[su]?i|b?f)\d++")
TYPE = re.compile(r"[!\w.]++(?:\s*+<.*>)?", re.DOTALL)


def check_tokens(tokens: Tokens) -> None:
    """Shaped types, and dense literals against their types."""
    for i, token in enumerate(tokens):
        check_tokens(token.inner or ())
        match tokens[i : i + 5]:
            case [name, Token(bracket="<") as sizes, *_] if name.text in SHAPED:
                _check_shaped_type(name, sizes)
            case [Token(text="dense"), Token(inner=(literal,)), Token(text=":"), *type_] if type_:
                _check_dense(literal, joined(type_))


def _check_shaped_type(name: Token, sizes: Token) -> None:
    inside = sizes.text[1:-1]
    if match := LOST_SEPARATOR.fullmatch(inside):
        fix = f"{name.text}<{match[1]}x{match[2]}>"
        raise MalformedError(name, sizes, "an `x` is missing before the element type", fix)
    if LOST_SIZE.fullmatch(inside):
        raise MalformedError(name, sizes, "this type has an `x` without a size")


def _check_dense(literal: Token, declared: Token) -> None:
    # A splat has no shape to get wrong, and authors write its number loosely.
    if literal.bracket == "[":
        try:
            read_value(literal, declared.text)
        except UndecidedError:
            return


def check_signature(op: Operation) -> None:
    """In the generic form, the signature has a type for each operand and each result."""
    if not op.generic or not op.understood or op.operand_types is None:
        return
    types = op.operand_types + op.result_types
    elided = any("..." in token.text for token in (*types, *op.binding))
    if elided or not all(TYPE.fullmatch(token.text) for token in types):
        return
    arrow = max(i for i, token in enumerate(op.tokens) if token.text == "->")
    signature = op.tokens[arrow - 1]
    if len(op.operands) != len(op.operand_types):
        message = (
            f"{op.name} has {_count(len(op.operands), 'operand')}, "
            f"but its signature has {len(op.operand_types)}"
        )
        raise MisfitError(signature, signature, message)
    if op.results and len(op.results) != len(op.result_types):
        message = (
            f"the example binds {_count(len(op.results), 'result')}, "
            f"but the signature returns {len(op.result_types)}"
        )
        single = len(split(op.binding)) == 1 and len(op.result_types) > 1
        fix = f"{op.binding[0].text}:{len(op.result_types)}" if single else None
        raise MisfitError(op.binding[0], op.binding[-1], message, fix)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
