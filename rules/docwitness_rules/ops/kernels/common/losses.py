"""Losses. The prediction is the first operand, and the target the second."""

from typing import Any

import numpy as np

from docwitness_rules.ops.kernels import Kernel, require
from docwitness_rules.ops.kernels.common.arguments import whole
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import Array

OPS = Catalog()
REDUCTIONS: dict[str, Kernel] = {
    "mean": np.mean,
    "sum": np.sum,
    "none": np.asarray,
    "last_axis": lambda losses: losses.mean(-1),
}


def _add(names: str, *forms: Kernel) -> None:
    """Each form gives a loss for each element, as some projects define it."""

    def kernel(x: Array, target: Array, *, reduction: str, form: Kernel) -> Any:
        return REDUCTIONS[reduction](form(x, target))

    OPS.add(names, kernel, reduction=tuple(REDUCTIONS), form=forms)


_add("mse_loss mean_squared_error mse", lambda x, y: (x - y) ** 2, lambda x, y: (x - y) ** 2 / 2)
_add("l1_loss mean_absolute_error mae", lambda x, y: np.abs(x - y))
_add("mean_squared_logarithmic_error msle", lambda x, y: (np.log1p(x) - np.log1p(y)) ** 2)
_add("hinge hinge_loss", lambda x, y: np.maximum(1 - x * y, 0))
_add("squared_hinge", lambda x, y: np.maximum(1 - x * y, 0) ** 2)
_add("log_cosh log_cosh_loss", lambda x, y: np.log(np.cosh(x - y)))
_add("binary_cross_entropy bce_loss", lambda x, y: -y * np.log(x) - (1 - y) * np.log1p(-x))
# The prediction may be a logarithm already. SciPy's has two more terms, which make it convex.
_add(
    "kl_divergence kl_div kl_div_loss",
    lambda x, y: y * np.log(y / x),
    lambda x, y: y * (np.log(y) - x),
    lambda x, y: y * np.log(y / x) - y + x,
)


@OPS.op(
    "huber_loss huber smooth_l1_loss smooth_l1", reduction=tuple(REDUCTIONS), scaled=(False, True)
)
def huber(x: Array, target: Array, delta: Any = 1.0, *, reduction: str, scaled: bool) -> Any:
    """In most projects, the smooth L1 loss is the scaled one."""
    error = np.abs(x - target)
    losses = np.where(error < delta, error**2 / 2, delta * (error - delta / 2))
    return REDUCTIONS[reduction](losses / delta if scaled else losses)


@OPS.op("negative_log_likelihood_loss nll_loss", reduction=("mean", "sum", "none"))
def nll_loss(x: Array, target: Any, weight: Any = None, *, reduction: str) -> Any:
    classes = whole(target)
    require(classes.shape == (len(x), *x.shape[2:]), "the target does not fit")
    weights = (np.ones(x.shape[1]) if weight is None else np.asarray(weight))[classes]
    losses = -np.take_along_axis(x, classes[:, None], 1)[:, 0] * weights
    return {"none": losses, "sum": losses.sum(), "mean": losses.sum() / weights.sum()}[reduction]
