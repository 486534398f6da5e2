"""Tensor types as MLIR writes them, for kernels whose result depends on a declared type."""

import functools
import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from docwitness_rules.ops.element_types import ELEMENT_TYPES, ElementType, element_type
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import require

# Far more than a written example has, and small enough for any kernel to be quick.
MAX_ELEMENTS = 20_000
MAX_RANK = 16
# The narrower types do not fill their bytes, or round too coarsely to compare results.
COMPUTABLE = {
    x.name: x
    for x in ELEMENT_TYPES.values()
    if x.bits >= (16 if x.category == "float" else 8) or x.category == "bool"
}
TENSOR = re.compile(r"(?:tensor|vector|memref)<((?>(?:\d{1,18}|[?*])x)*+)([a-z!].*)>")
QUANTIZED = re.compile(r"!quant\.uniform<(u?i\d++):(\w++)(?::(\d))?,\{?([-+\d.e:,]++)\}?>")


class Quantization(NamedTuple):
    storage: str
    expressed: str
    axis: int | None
    scales: tuple[float, ...]
    zero_points: tuple[int, ...]


class TensorType(NamedTuple):
    # None unless every size is known.
    shape: tuple[int, ...] | None
    element: str

    def __str__(self) -> str:
        sizes = ["*"] if self.shape is None else map(str, self.shape)
        return f"tensor<{'x'.join([*sizes, self.element])}>"

    @property
    def sizes(self) -> tuple[int, ...]:
        if self.shape is None:
            raise UndecidedError("a shape is dynamic")
        return bounded(self.shape)

    @property
    def stored(self) -> ElementType:
        """How an element is stored."""
        name = self.quantization.storage if self.quantization else self.element
        if (element := _computable(name)) is None:
            raise UndecidedError(f"no arithmetic for the type {name}")
        return element

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.stored.dtype

    @property
    def quantization(self) -> Quantization | None:
        if not (match := QUANTIZED.fullmatch(self.element)):
            return None
        pairs = [pair.partition(":") for pair in match[4].split(",")]
        try:
            scales = tuple(float(scale) for scale, _, _ in pairs)
            zero_points = tuple(int(zero_point or 0) for _, _, zero_point in pairs)
        except ValueError:
            return None
        axis = int(match[3]) if match[3] else None
        return Quantization(match[1], match[2], axis, scales, zero_points)


@functools.lru_cache
def tensor_type(text: str) -> TensorType | None:
    """A shaped type, or a scalar type as a tensor of rank 0."""
    text = "".join(text.split())
    if _computable(text):
        return TensorType((), text)
    if not (match := TENSOR.fullmatch(text)):
        return None
    sizes = match[1].split("x")[:-1]
    return TensorType(tuple(map(int, sizes)) if all(map(str.isdecimal, sizes)) else None, match[2])


def type_of(value: Any) -> TensorType:
    array = np.asarray(value)
    element = COMPUTABLE.get(array.dtype.name)
    return TensorType(array.shape, element.mlir_name if element else str(array.dtype))


@functools.lru_cache
def _computable(name: str) -> ElementType | None:
    """Only in MLIR's spelling: `u8` and `float` are no types there."""
    signless = "i64" if name == "index" else name.replace("si", "i", 1)
    element = element_type(signless)
    known = element and element.mlir_name == signless and element.name in COMPUTABLE
    return element if known else None


def float_limits(dtype: np.dtype[Any]) -> Any:
    """As `np.finfo`, but also for bfloat16."""
    if np.issubdtype(dtype, np.inexact):
        return np.finfo(dtype)
    import ml_dtypes

    return ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]


def bounded(shape: Iterable[int]) -> tuple[int, ...]:
    """The shape, if a tensor of it is small enough to build."""
    sizes = tuple(map(int, shape))
    require(min(sizes, default=0) >= 0, f"the shape {list(sizes)} has a negative size")
    if len(sizes) > MAX_RANK:
        raise UndecidedError(f"a tensor has more than {MAX_RANK} dimensions")
    if math.prod(size or 1 for size in sizes) > MAX_ELEMENTS:
        raise UndecidedError(f"a tensor has more than {MAX_ELEMENTS} elements")
    return sizes
