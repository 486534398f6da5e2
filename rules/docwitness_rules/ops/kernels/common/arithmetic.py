"""Elementwise arithmetic, comparisons and logic."""

import functools
import math
from typing import Any

import numpy as np

from docwitness_rules.ops.kernels import Kernel, elementwise, require
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import FUNCTIONS, Array, is_integer

OPS = Catalog()
# The other names of the functions that all dialects agree on.
OTHER_NAMES = {
    "abs": "absolute fabs absf absi",
    "add": "addf addi fadd iadd plus",
    "atan2": "arctan2",
    "cbrt": "cube_root",
    "ceil": "ceiling",
    "copysign": "",
    "cos": "cosine",
    "count_leading_zeros": "clz ctlz",
    "equal": "eq",
    "erf": "",
    "exp": "exponential",
    "expm1": "exponential_minus_one",
    "floor": "",
    "fma": "",
    "is_finite": "",
    "log": "ln natural_logarithm",
    "log1p": "log_plus_one",
    "maximum": "maxf maximumf maxsi fmax smax",
    "minimum": "minf minimumf minsi fmin smin",
    "multiply": "mul mulf muli fmul imul multiplication",
    "negate": "neg negative negf negation",
    "not_equal": "ne neq",
    "population_count": "popcnt popcount ctpop",
    "round_half_away": "round_nearest_afz",
    "round_half_even": "round_even rint round_nearest_even",
    "rsqrt": "reciprocal_square_root inverse_square_root inverse_sqrt",
    "shift_left": "left_shift shl shli logical_left_shift bitwise_left_shift",
    "shift_right_arithmetic": "arithmetic_right_shift shrsi ashr",
    "shift_right_logical": "logical_right_shift shrui lshr",
    "sign": "sgn signum",
    "sin": "sine",
    "sqrt": "square_root",
    "subtract": "sub subf subi fsub isub subtraction",
    "tan": "tangent",
    "tanh": "hyperbolic_tangent",
}
for ours, others in OTHER_NAMES.items():
    OPS.add(f"{ours} {others}", FUNCTIONS[ours].compute, FUNCTIONS[ours].arity)

UFUNCS = {
    "acos arccos": np.arccos,
    "acosh arccosh": np.arccosh,
    "asin arcsin": np.arcsin,
    "asinh arcsinh": np.arcsinh,
    "atan arctan": np.arctan,
    "atanh arctanh": np.arctanh,
    "bitwise_and andi": np.bitwise_and,
    "bitwise_not invert bitwise_invert": np.invert,
    "bitwise_or ori": np.bitwise_or,
    "bitwise_xor xori": np.bitwise_xor,
    "cosh": np.cosh,
    "deg2rad radians": np.deg2rad,
    "exp2": np.exp2,
    "floor_divide floor_div floordivsi": np.floor_divide,
    "floor_mod": np.mod,
    "fmod truncate_mod remsi remf": np.fmod,
    "gcd": np.gcd,
    "greater gt greater_than": np.greater,
    "greater_equal ge greater_or_equal": np.greater_equal,
    "heaviside": np.heaviside,
    "hypot": np.hypot,
    "is_inf": np.isinf,
    "is_nan": np.isnan,
    "lcm": np.lcm,
    "less lt less_than": np.less,
    "less_equal le less_or_equal": np.less_equal,
    "log10": np.log10,
    "log2": np.log2,
    "logaddexp": np.logaddexp,
    "logical_and": np.logical_and,
    "logical_not": np.logical_not,
    "logical_or": np.logical_or,
    "logical_xor": np.logical_xor,
    "rad2deg degrees": np.rad2deg,
    "signbit": np.signbit,
    "sinh": np.sinh,
    "square": np.square,
    "trunc": np.trunc,
}
for names, ufunc in UFUNCS.items():
    OPS.add(names, ufunc, ufunc.nin)


def _lgamma(x: float) -> float:
    return math.inf if x <= 0 and x == np.trunc(x) else math.lgamma(x)


OPS.add("erfc", np.vectorize(math.erfc, otypes=[float]), 1)
OPS.add("lgamma gammaln", np.vectorize(_lgamma, otypes=[float]), 1)
OPS.add("reciprocal recip rcp", lambda x: 1 / x, 1)
OPS.add("squared_difference", lambda x, y: (x - y) ** 2, 2)
OPS.add("ceil_divide ceil_div ceildivsi cdiv", lambda x, y: -(-x // y), 2)
OPS.add("logit", lambda x: np.log(x / (1 - x)), 1)
OPS.add("xlogy", lambda x, y: np.where(x == 0, 0, x * np.log(y)), 2)
OPS.add("lerp", lambda start, end, weight: start + weight * (end - start), 3)
OPS.add("sinc", lambda x, *, period: np.sinc(2 * x / period), 1, period=(2, 2 * math.pi))
OPS.add("where select", lambda condition, x, y: np.where(condition, x, y), 3)


def _bitwise_or_logical(bitwise: Kernel, logical: Kernel) -> Kernel:
    def kernel(*operands: Array, on_bits: bool) -> Any:
        require(len(operands) == getattr(bitwise, "nin", 0), "the number of operands is wrong")
        return (bitwise if on_bits else logical)(*operands)

    return kernel


for word in ("and", "or", "xor", "not"):
    either = _bitwise_or_logical(OPS[f"bitwise{word}"].compute, OPS[f"logical{word}"].compute)
    OPS.add(word, either, FUNCTIONS[word].arity, on_bits=(True, False))


@OPS.op(
    "divide div divf divsi fdiv real_div true_divide division",
    2,
    rounding_mode=(None, "trunc", "floor"),
)
def divide(x: Array, y: Array, *, rounding_mode: str | None) -> Any:
    if rounding_mode is None or not (is_integer(x) and is_integer(y)):
        return x / y
    require(np.all(y), "division by zero")
    return x // y if rounding_mode == "floor" else elementwise.divide(x, y)


@OPS.op("remainder mod rem modulo", 2, fmod=(False, True))
def remainder(x: Array, y: Array, *, fmod: bool) -> Any:
    require(not is_integer(y) or np.all(y), "division by zero")
    return elementwise.remainder(x, y) if fmod else np.mod(x, y)


@OPS.op("power pow powf", 2)
def power(x: Array, exponent: Array) -> Any:
    return np.float_power(x, exponent)


@OPS.op("round", 1, mode=("half_to_even", "half_away_from_zero", "half_up"))
def round_(x: Array, *, mode: str) -> Any:
    return {
        "half_to_even": np.rint(x),
        "half_away_from_zero": elementwise.round_half_away(x),
        "half_up": np.floor(x + 0.5),
    }[mode.lower()]


@OPS.op("frac fract", 1, floored=(False, True))
def fraction(x: Array, *, floored: bool) -> Any:
    return x - (np.floor(x) if floored else np.trunc(x))


@OPS.op("shift_right right_shift shr bitwise_right_shift", 2, logical=(False, True))
def shift_right(x: Array, count: Array, *, logical: bool) -> Array:
    shift = elementwise.shift_right_logical if logical else elementwise.shift_right_arithmetic
    return shift(x, count)


@OPS.op("bit_shift", 2)
def bit_shift(x: Array, count: Array, *, direction: str) -> Array:
    shifts = {"left": elementwise.shift_left, "right": elementwise.shift_right_logical}
    return shifts[direction.lower()](x, count)


@OPS.op("clamp clip clip_by_value", 1)
def clamp(x: Array, low: Any = -np.inf, high: Any = np.inf) -> Array:
    return elementwise.clamp(x, low, high)


@OPS.op("add_n")
def add_n(*operands: Array) -> Any:
    return functools.reduce(lambda x, y: OPS["add"].results([x, y])[0][0], operands)
