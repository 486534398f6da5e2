"""Runs a definition such as `y = max(0, x)`, of an op on elements or on a whole vector."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations, product
from typing import Any

import numpy as np

from docwitness_rules.checks.kernel.formulas import samples
from docwitness_rules.checks.kernel.formulas.operands import orders, stem
from docwitness_rules.checks.kernel.formulas.refutation import Refutation, closest, number
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.formulas.mathematics import free_names, rewritten, subscripts_in
from docwitness_rules.ops.formulas.numeric import CONSTANTS, prepare
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.kernels.common.op import CommonOp, declared_by

# Neither 0 nor 1, which hide faults. A slope is below 1, and a lower bound below the upper.
PARAMETER_VALUES = (0.25, 1.5, 0.125, 0.75, 1.25)
ZERO_POINT = 3
# Wide enough for constants that are cut to three decimals, such as 0.167.
TOLERANCE = 3e-3
MAX_READINGS = 64
AXES = frozenset({"axis", "axes", "dim", "i", "j", "k"})
NOT_NUMBERS = frozenset({"x", "exponent", "axis", "shape", "normalized_shape", "keepdims", "p"})


def refute(
    equation: Equation,
    side: tree.Node,
    op: CommonOp,
    declared: Sequence[str],
    constants: Mapping[str, Any],
) -> Refutation | None:
    """`declared` are the op's names for its operands, and `constants` what the text sets."""
    side = rewritten(side, _as_product) if op.name in ("gemm", "linear") else side
    if equation.condition:
        side = tree.Call("cases", (side, equation.condition))
    names = [x for x in free_names(side) if x not in CONSTANTS]
    axes = AXES | set(subscripts_in(side))
    stems = list(dict.fromkeys(stem(x) for x in names if x not in axes))
    functions = {"[]": _element, **({} if op.elementwise else samples.REDUCTIONS)}
    run = prepare(side, names, functions)
    columns = samples.operands_of(op)
    if "zero_point" in op.parameters and "zero_point" not in map(op.parameter_for, stems):
        raise UndecidedError("without a zero point, the scale may be a factor or a divisor")

    def readings(facts: Mapping[str, Any]) -> Iterator[Refutation | None]:
        rest = [x for x in stems if x not in facts]
        free = [x for x in rest if x not in constants]
        for order in orders(equation, free, op, len(columns), declared):
            others = [x for x in rest if x not in order]
            for values, attributes in islice(_settings(op, others, side, constants), MAX_READINGS):
                given = dict(zip(order, columns, strict=True))
                known = {**dict.fromkeys(axes), **facts, **values, **given}
                stated = run({name: known.get(stem(name)) for name in names})
                # Between two vectors, a dot sums the products.
                stated = np.sum(stated) if op.name in ("dot", "cosine_similarity") else stated
                for kernel in op.kernels(attributes):
                    try:
                        computed = kernel(*columns)[0]
                    except InvalidInputError:
                        continue
                    if equation.condition or not _has_one_value(computed, stated):
                        yield from _compare(op, given, {**facts, **values}, computed, stated)

    return closest(x for facts in samples.meanings(op, stems) for x in readings(facts))


def _as_product(node: tree.Node) -> tree.Node | None:
    """`xW` and `AB` are two matrices each."""
    if isinstance(node, tree.Name) and re.fullmatch("[xXAW][xXABW]", node.name):
        return tree.Binary("*", tree.Name(node.name[0]), tree.Name(node.name[1]))
    return None


def _element(tensor: Any, *subscripts: Any) -> Any:
    if any(x is not None for x in subscripts):
        raise UndecidedError("it picks an element")
    return tensor


def _settings(
    op: CommonOp, names: list[str], side: tree.Node, constants: Mapping[str, Any]
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Values for the formula's other names, each with the attributes that mean the same."""
    parameters = [x for x in samples.attributes_of(op) if _is_number(op, x)]
    named = {x: found for x in names if (found := op.parameter_for(x)) in parameters}
    fixed = {x: constants[x] for x in names if x in constants and x not in named}
    rest = [x for x in names if x not in named and x not in fixed]
    left = [x for x in parameters if x not in named.values()]
    # Most ops that have a threshold use it only to avoid an overflow.
    is_guard = "threshold" in rest and not re.search("shrink|threshold", op.name)
    if len(rest) > len(left) or is_guard or (rest and not op.elementwise):
        raise UndecidedError(f"we do not know what `{rest[-1]}` is")
    trial = dict(zip(parameters, PARAMETER_VALUES, strict=False))
    trial |= {"zero_point": ZERO_POINT} if "zero_point" in trial else {}
    # A formula may fit the usual value alone, as `x > 3` fits a slope of 1/6.
    usual = {x: d if (d := _default(op, x)) not in (None, 0, 1) else trial[x] for x in trial}
    literals = [x.value for x in tree.walk(side) if isinstance(x, tree.Constant)]
    literals = sorted({x for x in literals if isinstance(x, int | float)})
    # Only a bound may be zero or negative.
    bounded = "low" in parameters
    literals = literals + [-x for x in literals] if bounded else [x for x in literals if x > 0]
    for chosen, values in product(permutations(left, len(rest)), (trial, usual)):
        meaning = named | dict(zip(rest, chosen, strict=True))
        variables = fixed | {name: values[parameter] for name, parameter in meaning.items()}
        attributes = {x: values[x] for x in meaning.values()}
        yield variables, attributes
        # What the op takes as an attribute may be a number here.
        if op.elementwise and (unset := [x for x in parameters if x not in attributes]):
            for numbers in product(literals, repeat=len(unset)):
                yield variables, attributes | dict(zip(unset, numbers, strict=True))


def _is_number(op: CommonOp, parameter: str) -> bool:
    usual = op.variants.get(parameter, [0.0])[0]
    return parameter not in NOT_NUMBERS and isinstance(usual, float)


def _default(op: CommonOp, parameter: str) -> float | None:
    declared = next(x.default for x in declared_by(op.compute) if x.name == parameter)
    value = op.variants.get(parameter, [declared])[0]
    return value if isinstance(value, float) and np.isfinite(value) else None


def _has_one_value(computed: Any, stated: Any) -> bool:
    """`sqrt(-x)` has a value where `sqrt` has one only at zero, which shows nothing."""
    is_alike = np.shape(stated) == computed.shape and np.asarray(stated).dtype.kind == "f"
    return (
        is_alike and computed.size > 1 and (np.isfinite(computed) & np.isfinite(stated)).sum() == 1
    )


def _compare(
    op: CommonOp, given: dict[str, Any], values: dict[str, Any], computed: Any, stated: Any
) -> Iterator[Refutation | None]:
    """Nothing if they have a value for no common input."""
    shapes = ((), computed.shape) if op.elementwise else (computed.shape,)
    # A comparison in the doc of an op on numbers is its domain.
    kinds = "biuf" if computed.dtype == bool else "iuf"
    if np.shape(stated) not in shapes or np.asarray(stated).dtype.kind not in kinds:
        return
    computed, stated = computed.astype(float), np.broadcast_to(stated, computed.shape).astype(float)
    defined = np.isfinite(computed) & np.isfinite(stated)
    wrong = np.flatnonzero(defined & ~np.isclose(stated, computed, TOLERANCE, TOLERANCE))
    if not wrong.size:
        yield from [None] * bool(defined.any())
        return

    def shown(column: Any) -> Any:
        if op.elementwise or column.size == 1:
            return number(column.flat[wrong[0]])
        return list(map(number, column))

    inputs = {x: shown(y) for x, y in given.items()} | {x: number(y) for x, y in values.items()}
    yield Refutation(wrong.size if op.elementwise else 1, inputs, shown(computed), shown(stated))
