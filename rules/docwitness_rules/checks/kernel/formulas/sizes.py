"""Runs a formula for the output size of a pooling or a convolution, along one axis."""

import functools
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from docwitness_rules.checks.kernel.formulas.refutation import Refutation, closest, number
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.formulas.mathematics import free_names, rewritten
from docwitness_rules.ops.formulas.numeric import prepare
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.common.windows import Window

# The first that matches a name tells what it is.
ROLES = {
    "extra": r"out(?:put)?_?pad|^adj",
    "size": r"^(?:in(?:put)?(?:_(?!chan)|$|[hwd]$|size|shape|height|width)"
    r"|[dhwl]_?in$|i[dhw]$|[hwl]$|height$|width$)",
    "low": r"pad(?!ded).*(?:begin|start|before|top|left|front|head|low)|^p_?[tl]$",
    "high": r"pad(?!ded).*(?:end|after|bottom|right|back|tail|high)|^p_?[br]$",
    "pad": r"^pad(?!ded)|^p_?[dhw]?$",
    "stride": r"stride|^s_?[dhw]?$",
    "kernel": r"kernel|filter|window|ksize|^weight_[dhw]$|pool_?size|^k_?[dhw]?$|^[dhwl]_[fk]$",
    "dilation": r"^dilation|^d_?[hw]$",
}


class Axis(NamedTuple):
    size: int
    kernel: int
    stride: int
    dilation: int
    low: int
    high: int
    extra: int


def refute(equation: Equation, side: tree.Node, transposed: bool) -> Refutation | None:
    side = rewritten(side, _as_name)
    roles = {name: _role(name) for name in free_names(side)}
    used = list(roles.values())
    if "size" not in used or len(set(used)) < len(used):
        raise UndecidedError("we cannot tell what each of its names is")
    same = "kernel" not in used
    run = prepare(side, roles)

    def readings() -> Iterator[Refutation | None]:
        # One name for the padding may be that of each side, or of both together.
        for total in (False, True) if "pad" in used else (False,):
            axes = _axes(frozenset(used), total, transposed)
            columns = dict(zip(Axis._fields, np.array(axes).T, strict=True))
            columns["pad"] = columns["low"] + columns["high"] * total
            stated = np.asarray(run({name: columns[role] for name, role in roles.items()}), float)
            # A quotient without a sign for rounding is rounded either way.
            for round_up, rounding in product((False, True), (np.floor, np.ceil)):
                computed = np.array([_size(x, transposed, same, round_up) for x in axes])
                wrong = np.flatnonzero((computed > 0) & (rounding(stated) != computed))
                if not wrong.size:
                    yield None
                elif np.isfinite(stated[at := wrong[0]]):
                    inputs = {name: int(columns[role][at]) for name, role in roles.items()}
                    yield Refutation(wrong.size, inputs, int(computed[at]), number(stated[at]))

    found = closest(readings())
    # Without a kernel it may be about any special case, unless it says which.
    if found and same and not (re.search(r"SAME|['\"]same", equation.label) and "stride" in used):
        raise UndecidedError("it is about a special case")
    return found


def _as_name(node: tree.Node) -> tree.Node | None:
    """`pads[start_i]` becomes a name. Other subscripts pick the axis, of which there is one."""
    match node:
        case tree.Call("[]", (tree.Name(name), tree.Name(subscript) | tree.Constant(subscript))):
            return tree.Name(f"{name}[{subscript}]")
    return None


def _role(name: str) -> str:
    for role, pattern in ROLES.items():
        if re.search(
            pattern, name.lower() if role in ("low", "high") else name.lower().partition("[")[0]
        ):
            return role
    raise UndecidedError(f"we do not know what `{name}` is")


@functools.cache
def _axes(roles: frozenset[str], total: bool, transposed: bool) -> list[Axis]:
    """The smallest first. What the formula does not name keeps its neutral value."""

    def values(role: str, *choices: int) -> tuple[int, ...]:
        return choices if role in roles else choices[:1]

    pads = [(0, 0), (1, 1)] if roles & {"pad", "low", "high"} else [(0, 0)]
    pads += [(0, 1)] if total or {"low", "high"} <= roles else []
    steps = values("kernel", 1, 2, 3), values("stride", 1, 2, 3), values("dilation", 1, 2)
    axes = [
        Axis(size, kernel, stride, dilation, low, high, extra)
        for size, kernel, stride, dilation in product((2, 3, 4, 7), *steps)
        for (low, high), extra in product(pads, values("extra", 0, 1))
        # Dialects differ about a last window that would lie wholly outside the input.
        if "kernel" not in roles or transposed or stride + high <= kernel <= size
        if "kernel" not in roles or transposed or (kernel - 1) * dilation < size
    ]
    return sorted(axes, key=sum)


def _size(axis: Axis, transposed: bool, same: bool, round_up: bool) -> int:
    """Not positive if the op refuses the input."""
    size, kernel, stride, dilation, low, high, extra = axis
    if same:
        return size * stride if transposed else -(-size // stride)
    if transposed:
        return Window(kernel, stride, dilation, -low, extra - high).spread(size)
    window = Window(kernel, stride, dilation, low, high)
    return (window.rounded_up(size) if round_up else window).count(size)
