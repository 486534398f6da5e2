"""The elementwise functions. A dialect gives them its names, and its rules for operands.

Operands broadcast as in NumPy. A result has its operands' type, and integers wrap around.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docwitness_rules.ops.kernels import Kernel, require

Array = NDArray[Any]
COMPARISONS = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "GE": np.greater_equal,
    "GT": np.greater,
    "LE": np.less_equal,
    "LT": np.less,
}


def is_integer(x: Array) -> bool:
    return x.dtype.kind in "iu"


def exact(x: Array) -> Array:
    """Integers as Python's, so that no arithmetic on them overflows."""
    return np.asarray(x).astype(object)


def fits(values: Array, dtype: np.dtype[Any]) -> bool:
    limits = np.iinfo(dtype)
    return bool(np.all((values >= limits.min) & (values <= limits.max)))


def wrap(values: Array, dtype: np.dtype[Any]) -> Array:
    """Exact integers in two's complement."""
    return np.asarray(exact(values) & (2**64 - 1), object).astype(np.uint64).astype(dtype)


def divide(x: Array, y: Array) -> Array:
    """Integers round towards zero."""
    if not is_integer(x):
        return np.asarray(x / y)
    quotient = np.asarray((exact(x) - exact(remainder(x, y))) // exact(y))
    require(fits(quotient, x.dtype), "the quotient overflows")
    return quotient.astype(x.dtype)


def remainder(x: Array, y: Array) -> Array:
    """With the sign of the dividend."""
    require(not is_integer(x) or np.all(y), "division by zero")
    return np.asarray(np.fmod(x, y))


def shift_left(x: Array, count: Array) -> Array:
    """In all three shifts, a count that is negative or past the width shifts every bit out."""
    return np.asarray(unsigned(x) << unsigned(count.astype(x.dtype))).astype(x.dtype)


def shift_right_logical(x: Array, count: Array) -> Array:
    return np.asarray(unsigned(x) >> unsigned(count.astype(x.dtype))).astype(x.dtype)


def shift_right_arithmetic(x: Array, count: Array) -> Array:
    signed = x.astype(f"i{x.itemsize}")
    return np.asarray(signed >> count.astype(signed.dtype)).astype(x.dtype)


def count_leading_zeros(x: Array) -> Array:
    lengths = np.vectorize(int.bit_length, otypes=[int])(exact(unsigned(x)))
    return np.asarray(8 * x.itemsize - lengths).astype(x.dtype)


def population_count(x: Array) -> Array:
    return np.asarray(np.bitwise_count(unsigned(x))).astype(x.dtype)


def clamp(x: Array, low: Array, high: Array) -> Array:
    return np.asarray(np.minimum(np.maximum(x, low), high))


def power(lhs: Array, rhs: Array) -> Array:
    if not is_integer(lhs):
        return np.asarray(np.power(lhs, rhs))
    # Only 1 and -1 have a reciprocal that does not round to zero.
    return np.where(rhs < 0, (np.abs(lhs) == 1) * lhs ** (rhs & 1), lhs ** np.maximum(rhs, 0))


def sign(operand: Array) -> Array:
    return np.where(operand == 0, operand, np.sign(operand))


def rsqrt(x: Array) -> Array:
    return np.asarray(1 / np.sqrt(x))


def logistic(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))


def round_half_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def make_complex(real: Array, imaginary: Array) -> Array:
    # Multiplying by 1j would turn an infinite part into NaN.
    real, imaginary = np.broadcast_arrays(real, imaginary)
    result = real.astype(np.result_type(real, np.complex64))
    result.imag = imaginary
    return result


def unsigned(x: Array) -> Array:
    return x.astype(f"u{x.itemsize}")


def multiply_add(a: Array, b: Array, c: Array) -> Array:
    return np.asarray(a * b + c)


def normalize(x: Array, mean: Any, variance: Any, epsilon: Any) -> Array:
    return np.asarray((x - mean) / np.sqrt(variance + epsilon))


class Function(NamedTuple):
    compute: Kernel
    arity: int
    takes_integers: bool = True


FUNCTIONS = {
    "abs": Function(np.abs, 1),
    "add": Function(np.add, 2),
    "and": Function(np.bitwise_and, 2),
    "atan2": Function(np.arctan2, 2, takes_integers=False),
    "cbrt": Function(np.cbrt, 1, takes_integers=False),
    "ceil": Function(np.ceil, 1, takes_integers=False),
    "complex": Function(make_complex, 2, takes_integers=False),
    "conj": Function(np.conj, 1),
    "copysign": Function(np.copysign, 2),
    "cos": Function(np.cos, 1, takes_integers=False),
    "count_leading_zeros": Function(count_leading_zeros, 1),
    "divide": Function(divide, 2),
    "equal": Function(np.equal, 2),
    "erf": Function(np.vectorize(math.erf), 1, takes_integers=False),
    "exp": Function(np.exp, 1, takes_integers=False),
    "expm1": Function(np.expm1, 1, takes_integers=False),
    "floor": Function(np.floor, 1, takes_integers=False),
    "fma": Function(multiply_add, 3),
    "imag": Function(np.imag, 1, takes_integers=False),
    "is_finite": Function(np.isfinite, 1, takes_integers=False),
    "log": Function(np.log, 1, takes_integers=False),
    "log1p": Function(np.log1p, 1, takes_integers=False),
    "logistic": Function(logistic, 1, takes_integers=False),
    "maximum": Function(np.maximum, 2),
    "minimum": Function(np.minimum, 2),
    "multiply": Function(np.multiply, 2),
    "negate": Function(np.negative, 1),
    "not": Function(np.invert, 1),
    "not_equal": Function(np.not_equal, 2),
    "or": Function(np.bitwise_or, 2),
    "population_count": Function(population_count, 1),
    "power": Function(power, 2),
    "real": Function(np.real, 1, takes_integers=False),
    "reciprocal": Function(np.reciprocal, 1, takes_integers=False),
    "remainder": Function(remainder, 2),
    "round_half_away": Function(round_half_away, 1, takes_integers=False),
    "round_half_even": Function(np.rint, 1, takes_integers=False),
    "rsqrt": Function(rsqrt, 1, takes_integers=False),
    "shift_left": Function(shift_left, 2),
    "shift_right_arithmetic": Function(shift_right_arithmetic, 2),
    "shift_right_logical": Function(shift_right_logical, 2),
    "sign": Function(sign, 1),
    "sin": Function(np.sin, 1, takes_integers=False),
    "sqrt": Function(np.sqrt, 1, takes_integers=False),
    "subtract": Function(np.subtract, 2),
    "tan": Function(np.tan, 1, takes_integers=False),
    "tanh": Function(np.tanh, 1, takes_integers=False),
    "xor": Function(np.bitwise_xor, 2),
}
