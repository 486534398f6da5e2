"""Finds dialects and reference kernels by an op's full name, such as `stablehlo.add`."""

import functools

from docwitness_rules.ops.dialect import Dialect
from docwitness_rules.ops.kernels import Kernel
from docwitness_rules.registry import plugins
from docwitness_rules.rule import resolve

# For each prefix, the module that has its `DIALECT`. Most import NumPy, so each waits for its use.
MODULES = {
    "arith": "arith",
    "complex": "arith",
    "gemmlowp": "gemmlowp.kernels",
    "linalg": "linalg.kernels",
    "math": "arith",
    "mhlo": "stablehlo.dialect",
    "stablehlo": "stablehlo.dialect",
    "tosa": "tosa.kernels",
}


def find_kernel(name: str) -> Kernel | None:
    """One from an installed package goes before a built-in one."""
    return find_dialect(name).kernels.get(name.partition(".")[2])


def has_kernels(name: str) -> bool:
    """Whether the op's dialect has any. It is not loaded."""
    prefix = name.partition(".")[0]
    return prefix in MODULES or bool(_dialect(prefix).kernels)


def find_dialect(name: str) -> Dialect:
    """With the kernels of installed packages. An unknown dialect has no others."""
    return _dialect(name.partition(".")[0])


@functools.lru_cache
def _dialect(prefix: str) -> Dialect:
    dialect = Dialect()
    if prefix in MODULES:
        dialect = resolve(f"{__package__}.{MODULES[prefix]}:DIALECT")
    installed = {
        name.partition(".")[2]: kernel
        for name, kernel in _installed().items()
        if name.partition(".")[0] == prefix
    }
    # A new kernel is taken to be elementwise. If it changes the shape, a run on samples says so.
    elementwise = {*dialect.elementwise, *(installed.keys() - dialect.kernels.keys())}
    return dialect._replace(kernels={**dialect.kernels, **installed}, elementwise=elementwise)


@functools.cache
def _installed() -> dict[str, Kernel]:
    return {name: run for table in plugins("docwitness.kernels") for name, run in table.items()}
