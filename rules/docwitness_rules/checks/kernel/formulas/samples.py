"""The inputs on which a definition is run, and the names that its kind of op gives a meaning."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.notation import Operation
from docwitness_rules.ops.kernels.common import losses
from docwitness_rules.ops.kernels.common.lookup import OPS
from docwitness_rules.ops.kernels.common.op import CommonOp
from docwitness_rules.ops.kernels.common.spellings import normal

# The simplest first. All are exact in binary, and none is a tie, where roundings differ.
INPUTS = (0, 1, -1, 2, -2, 0.375, -0.375, 0.75, -0.75, 2.75, -2.75, 4, -4, 7, -7)
# Docs define these ops for positive operands, and leave signs and quadrants to the prose.
POSITIVE = frozenset({"atan2", "power", "remainder", "fmod", "floor_mod", "cbrt"})
# Ops on bits and integers, for which `^` and `/` mean something else.
ON_INTEGERS = lazy_regex(r"bit|shift|xor|_divide|cast|extend|^(?:and|or|not|gcd|lcm)$")
VECTOR, SIGNED, PROBABILITIES = (1, 2, 4), (1, -2, 4), (0.25, 0.625, 0.125)
# The operands of ops that are not elementwise. Their formulas reduce all of a vector.
_OPERANDS: Mapping[str, Sequence[Any]] = {
    "softmax softmin log_softmax layer_norm rms_norm reduce_log_sum quantize": [VECTOR],
    "reduce_sum reduce_prod reduce_mean reduce_max reduce_min reduce_l1 reduce_l2": [SIGNED],
    "reduce_sum_square reduce_log_sum_exp variance std l2_normalize dequantize": [SIGNED],
    "dot cosine_similarity mse_loss l1_loss log_cosh huber_loss": [SIGNED, (1.125, 3, 2)],
    "hinge squared_hinge": [(0.5, 2, 3), (1, -1, 1)],
    "binary_cross_entropy kl_divergence": [PROBABILITIES, (0.5, 0.125, 0.375)],
    "mean_squared_logarithmic_error": [PROBABILITIES, VECTOR],
    "gemm linear": [[[2]], [[5]]],
}
WHOLE_OPERANDS = {name: x for names, x in _OPERANDS.items() for name in names.split()}
# On one channel of one image, with its own statistics, these compute the same.
SAME_FORMULA = dict.fromkeys(("batch_norm", "instance_norm", "group_norm"), "layernorm")
WITH_STATISTICS = ("layer_norm", "variance", "std")
MEAN = lazy_regex(r"(?i)(?:\w+_)?(?:mean|mu)(?:_[a-z])?")
VARIANCE = lazy_regex(r"(?i)(?:\w+_)?var(?:iance)?(?:_[a-z])?")
DEVIATION = lazy_regex(r"(?i)(?:sigma|std|stddev)(?:_[a-z])?")
COUNT = lazy_regex(r"[NnCK]|count|size")
WEIGHT = lazy_regex(r"w|weights?")
EPSILON = lazy_regex(r"(?i)eps(?:ilon)?")
# Projects add epsilon inside or outside the root, so it is too small to matter.
TINY = 1e-9


def _extremum(pick: np.ufunc) -> Operation:
    """Of a vector's elements, or of two operands. An axis has no value."""
    return lambda x, other=None: pick.reduce(x) if other is None else pick(x, other)


def _over_all(op: str) -> Operation:
    return lambda x, *axes: OPS[op].results([x])[0][0]


REDUCTIONS: Mapping[str, Operation] = {
    **{x: _over_all(x) for x in OPS if x.startswith("reduce")},
    **{x: _over_all(x) for x in ("sum", "prod", "mean", "var", "std", "softmax", "logsumexp")},
    "avg": _over_all("mean"),
    "norm": _over_all("reducel2"),
    "l2norm": _over_all("reducel2"),
    "max": _extremum(np.maximum),
    "min": _extremum(np.minimum),
    "saturate": lambda x: x,
}


def op_to_run(op: CommonOp) -> CommonOp | None:
    """None if we run no definitions of this op."""
    op = OPS[SAME_FORMULA[op.name]] if op.name in SAME_FORMULA else op
    is_covered = op.name in WHOLE_OPERANDS or (op.elementwise and not ON_INTEGERS.search(op.name))
    return op if is_covered else None


def is_loss(op: CommonOp) -> bool:
    return normal(op.name) in losses.OPS


def attributes_of(op: CommonOp) -> list[str]:
    return op.parameters if op.elementwise else op.parameters[len(WHOLE_OPERANDS[op.name]) :]


def operands_of(op: CommonOp) -> list[Any]:
    """For an elementwise op, each element is an input of its own."""
    if not op.elementwise:
        return [np.array(x, float) for x in WHOLE_OPERANDS[op.name]]
    values: Sequence[float] = (0, 1) if op.name.startswith("logical") else INPUTS
    values = tuple(x for x in values if x > 0 or op.name not in POSITIVE)
    # Projects differ on the sign of zero.
    values = values[1:] if op.name == "sign" else values
    rows = sorted(product(values, repeat=op.elementwise), key=lambda x: max(map(values.index, x)))
    return list(np.array(rows, float).T)


def meanings(op: CommonOp, names: Iterable[str]) -> Iterator[dict[str, float]]:
    """The values of those names that are neither operands nor attributes, in each reading."""
    if op.elementwise:
        yield {}
        return
    x = operands_of(op)[0]
    facts: list[tuple[re.Pattern[str], float]] = [(EPSILON, TINY), (COUNT, len(x))]
    if op.name in ("gemm", "linear"):
        # The power `T` leaves a scalar as it is.
        facts = [(re.compile("T"), 1)]
    facts += [(WEIGHT, 1)] if is_loss(op) else []
    facts += [(MEAN, x.mean()), (VARIANCE, x.var())] if op.name in WITH_STATISTICS else []
    known = {name: value for name in names for word, value in facts if word.fullmatch(name)}
    sigmas = [name for name in names if DEVIATION.fullmatch(name) and op.name == "layer_norm"]
    # Some write sigma for the variance.
    for spread in (x.std(), x.var())[: 1 + any("sigma" in name for name in sigmas)]:
        yield known | dict.fromkeys(sigmas, spread)
