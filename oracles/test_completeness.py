"""Every kernel is compared with an oracle. Each module lists its own in `COMPARED`."""

import test_arith
import test_common
import test_onnx
import test_stablehlo
import test_tosa

from docwitness_rules.dialects.registry import MODULES, find_dialect, find_kernel
from docwitness_rules.ops.kernels.common.lookup import OPS

# The interpreter's binding takes and returns no tuples.
NO_ORACLE = {"stablehlo.tuple", "stablehlo.get_tuple_element"}


def test_every_common_op_has_an_oracle():
    assert {op.name for op in OPS.values()} - test_common.COMPARED == set()


def test_every_kernel_of_a_dialect_has_an_oracle():
    """Ops that share one function, as those of MHLO and StableHLO do, need one comparison."""
    modules = test_arith, test_onnx, test_stablehlo, test_tosa
    names = NO_ORACLE.union(*(module.COMPARED for module in modules))
    compared = {find_kernel(name) for name in names}
    assert None not in compared
    lacking = [
        f"{prefix}.{name}"
        for prefix in MODULES
        for name, kernel in find_dialect(prefix).kernels.items()
        if kernel not in compared
    ]
    assert lacking == []
