"""Runs the element of a matrix product, as in `C[i, j] = sum_k A[i, k] * B[k, j]`."""

import re
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np

from docwitness_rules.checks.kernel.formulas.indices import LENGTH, compare, ranks_in
from docwitness_rules.checks.kernel.formulas.refutation import Refutation
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.formulas.mathematics import free_names, rewritten, subscripts_in
from docwitness_rules.ops.formulas.numeric import prepare
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.common.networks import matmul

OPS = ("matmul", "gemm", "linear")
# As in `a_ik`.
LOWERED = lazy_regex(r"([A-Za-z]++)_([bijklmn]{2,3})")
BIAS = lazy_regex(r"(?i)bias")
MAX_LETTERS = 5
EITHER = (False, True)


def as_element(equation: Equation) -> Equation | None:
    """With subscripts in brackets, and a sum for `+=`. None unless it defines an element."""
    target = rewritten(equation.target, _in_brackets)
    if not isinstance(target, tree.Call) or target.name != "[]" or len(target.arguments) < 3:
        return None
    side = rewritten(equation.sides[0], _in_brackets)
    match side:
        case tree.Binary("+", tree.Call("[]", (tree.Name(name), *_)), term):
            side = tree.Call("sum", (term,)) if name == free_names(target)[0] else side
    has_sum = any(isinstance(x, tree.Call) and x.name == "sum" for x in tree.walk(side))
    return equation._replace(target=target, sides=(side,)) if has_sum else None


def _in_brackets(node: tree.Node) -> tree.Node | None:
    if isinstance(node, tree.Name) and (match := LOWERED.fullmatch(node.name)):
        return tree.Call("[]", tuple(map(tree.Name, (match[1], *match[2]))))
    return None


def refute(equation: Equation, side: tree.Node) -> Refutation | None:
    """Either operand may be transposed, as an attribute or the dialect's layout may have it."""
    ranks, kept = ranks_in(side), subscripts_in(equation.target)
    letters = list(dict.fromkeys([*kept, *subscripts_in(side)]))
    factors = [name for name in ranks if not BIAS.fullmatch(name)]
    unknown = set(free_names(side)) - {*ranks, *letters}
    is_plain = len(kept) == len(getattr(equation.target, "arguments", ())) - 1
    fit = all(2 <= ranks[x] <= len(kept) for x in factors) and len(letters) <= MAX_LETTERS
    if len(factors) != 2 or unknown or not (fit and is_plain) or not all(map(_is_letter, letters)):
        raise UndecidedError("we cannot tell which of its names are the operands")
    tensors = {name: _counting(ranks[name], step) for step, name in enumerate(factors, 1)}
    known: dict[str, Any] = {x: np.zeros((LENGTH,) * ranks[x], int) for x in ranks} | tensors
    known |= zip(letters, np.indices((LENGTH,) * len(letters)), strict=True)
    summed = tuple(range(len(kept), len(letters)))
    functions: dict[str, Any] = {
        "[]": lambda tensor, *subscripts: tensor[subscripts],
        "sum": lambda terms: np.sum(terms, summed, keepdims=True),
    }
    stated = np.asarray(prepare(side, known, functions)(known))
    stated = stated.reshape(*stated.shape[: len(kept)], -1)[..., 0]

    def readings() -> Iterator[Refutation | None]:
        for (a, b), left, right in product(permutations(factors), EITHER, EITHER):
            computed = matmul(tensors[a], tensors[b], transpose_a=left, transpose_b=right)
            yield compare(tensors, {}, computed, stated)

    found = list(readings())
    return found[0] if all(found) else None


def _is_letter(name: str) -> bool:
    return bool(re.fullmatch("[a-z]", name))


def _counting(rank: int, step: int) -> Any:
    return (np.arange(LENGTH**rank) * step + step).reshape((LENGTH,) * rank) % 11
