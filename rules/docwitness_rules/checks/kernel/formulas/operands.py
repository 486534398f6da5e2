"""Tells which of a definition's names are the op's operands."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from docwitness_rules.checks.kernel.formulas.samples import attributes_of, is_loss
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.common.op import CommonOp

OPERAND = lazy_regex(
    r"(?i)(?:[xy]|in|input|src|operand)(?:_?\d)?|[abtz]|data|self|other|features|logits|[lr]hs"
    r"|start|end|w|weights?"
)
# Names whose order in the alphabet is that of the operands.
ORDERED = lazy_regex(r"(?i)lhs rhs|a b|(\w+)\d \1\d")
# Dialects differ about the order of these ops' operands.
ANY_ORDER = frozenset({"fma", "lerp", "atan2", "power"})
CONDITION = lazy_regex(r"cond(?:ition)?|pred|mask")
_TARGET, _PREDICTION = r"y_?true|targets?|labels?", r"y_?(?:pred|hat)|predictions?|input|x"
TARGET, PREDICTION = lazy_regex(_TARGET, re.I), lazy_regex(_PREDICTION, re.I)
OF_LOSS = lazy_regex(rf"{_TARGET}|{_PREDICTION}|[ypqt]|output", re.I)


def stem(name: str) -> str:
    """`x_i` is an element of `x`, and `A'` is `A` in some layout."""
    return re.sub(r"_(?:[ijk]{1,3}|[cdmn])$|'$", "", name)


def orders(
    equation: Equation, names: list[str], op: CommonOp, count: int, declared: Sequence[str]
) -> Iterator[Sequence[str]]:
    """Each way to bind the first `count` operands. `declared` are the op's own names for them."""
    listed = _arguments(equation)
    own = [x for x in declared[:count] if x in names]
    lower = {x.lower() for x in declared[:count]}
    usual = [x for x in names if x.lower() in lower or OPERAND.fullmatch(x)]
    tensors = [x for x in names if op.parameter_for(x) not in attributes_of(op)]
    if len(usual) > count:
        usual = [x for x in usual if x in tensors]
    if is_loss(op):
        yield from _of_loss(tensors)
    elif len(listed) >= count and set(listed[:count]) & set(names):
        yield listed[:count]
    elif len(own) == count:
        yield from permutations(own) if op.name in ANY_ORDER else [own]
    elif len(in_order := _three(names)) == count:
        yield from permutations(in_order) if op.name in ANY_ORDER else [in_order]
    elif equation.name in usual and stem(equation.name) == equation.name:
        raise UndecidedError("it changes a variable, as a program does")
    elif len(usual) == count:
        is_ordered = ORDERED.fullmatch(" ".join(sorted(usual))) and op.name != "atan2"
        yield from [sorted(usual)] if is_ordered else permutations(usual)
    elif len(names) == op.elementwise == 2 and usual:
        yield from permutations(names)
    else:
        raise UndecidedError("we cannot tell which of its names are the operands")


def _three(names: list[str]) -> list[str]:
    """As in `a * b + c` and `condition ? x : y`; otherwise none."""
    first = [x for x in names if CONDITION.fullmatch(x)]
    rest = sorted(x for x in names if x not in first)
    return first + rest if "".join(rest) in (("xy", "ab") if first else ("abc",)) else []


def _arguments(equation: Equation) -> list[str]:
    target = equation.target
    if not isinstance(target, tree.Call) or target.name == "[]":
        return []
    listed = [stem(x.name) for x in target.arguments if isinstance(x, tree.Name)]
    # With anything else for an argument, as in `abs(-x)` and `max(x, x)`, it is an identity.
    if len(set(listed)) < len(target.arguments):
        raise UndecidedError("it is not a definition")
    return listed


def _of_loss(names: list[str]) -> Iterator[Sequence[str]]:
    """Projects differ on which comes first, so only the names tell."""
    if len(names) != 2 or not all(map(OF_LOSS.fullmatch, names)):
        raise UndecidedError("we cannot tell which of its names are the operands")
    pairs = list(permutations(names))
    yield from [x for x in pairs if PREDICTION.fullmatch(x[0]) and TARGET.fullmatch(x[1])] or pairs
