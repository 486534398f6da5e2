"""Finds the reference kernel of an op in any dialect, with no registration."""

from docwitness_rules.ops.kernels.common import (
    activations,
    arithmetic,
    indexing,
    losses,
    networks,
    reductions,
    shapes,
    windows,
)
from docwitness_rules.ops.kernels.common.names import find_name, name_for
from docwitness_rules.ops.kernels.common.op import CommonOp
from docwitness_rules.ops.schema import OpSchema

MODULES = activations, arithmetic, indexing, losses, networks, reductions, shapes, windows
OPS: dict[str, CommonOp] = {name: op for module in MODULES for name, op in module.OPS.items()}


def find_op(name: str, summary: str = "", operands: int | None = None) -> CommonOp | None:
    return OPS.get(find_name(name, summary, operands) or "")


def op_for(schema: OpSchema) -> CommonOp | None:
    return OPS.get(name_for(schema) or "")
