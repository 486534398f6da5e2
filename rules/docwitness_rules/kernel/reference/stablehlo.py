"""Reference kernels on NumPy, by op name."""

from collections.abc import Callable
from typing import Any

import numpy as np

KERNELS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "negate": np.negative,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exponential": np.exp,
    "sine": np.sin,
    "cosine": np.cos,
    "real": np.real,
    "imag": np.imag,
    "complex": lambda real, imag: real + 1j * imag,
}
