"""Activation functions."""

import math
from typing import Any

import numpy as np

from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import FUNCTIONS, Array, logistic

OPS = Catalog()
SELU_ALPHA, SELU_GAMMA = 1.6732632423543772, 1.0507009873554805

OPS.add("relu", lambda x: np.maximum(x, 0), 1)
OPS.add("relu6", lambda x: np.clip(x, 0, 6), 1)
OPS.add("relu_n1_to_1", lambda x: np.clip(x, -1, 1), 1)
OPS.add("prelu", lambda x, slope: np.where(x < 0, slope * x, x), 2)
OPS.add("sigmoid logistic expit", logistic, 1)
OPS.add("log_sigmoid", lambda x: -np.logaddexp(0, -x), 1)
OPS.add("softsign", lambda x: x / (1 + np.abs(x)), 1)
OPS.add("tanhshrink", lambda x: x - np.tanh(x), 1)
OPS.add("mish", lambda x: x * np.tanh(np.logaddexp(0, x)), 1)
OPS.add("hard_swish hswish hard_silu", lambda x: x * np.clip(x / 6 + 0.5, 0, 1), 1)
OPS.add("quick_gelu", lambda x, alpha=1.702: x * logistic(alpha * x), 1)
OPS.add("squareplus", lambda x, b=4.0: (x + np.sqrt(x * x + b)) / 2, 1)
OPS.add("sparse_plus", lambda x: np.where(x < 1, np.maximum(x + 1, 0) ** 2 / 4, x), 1)
OPS.add("sparse_sigmoid", lambda x: np.clip(x + 1, 0, 2) / 2, 1)


@OPS.op("leaky_relu", 1, alpha=(0.01, 0.2, 0.3, 0.1))
def leaky_relu(x: Array, alpha: Any) -> Any:
    return np.where(x < 0, alpha * x, x)


@OPS.op("thresholded_relu threshold_relu", 1)
def thresholded_relu(x: Array, alpha: Any = 1.0) -> Any:
    return np.where(x > alpha, x, 0)


@OPS.op("elu", 1)
def elu(x: Array, alpha: Any = 1.0) -> Any:
    return np.where(x > 0, x, alpha * np.expm1(x))


@OPS.op("celu", 1)
def celu(x: Array, alpha: Any = 1.0) -> Any:
    return elu(x / alpha, 1.0) * alpha


@OPS.op("selu", 1)
def selu(x: Array, alpha: Any = SELU_ALPHA, gamma: Any = SELU_GAMMA) -> Any:
    return gamma * elu(x, alpha)


@OPS.op("silu swish", 1)
def silu(x: Array, alpha: Any = 1.0) -> Any:
    return x * logistic(alpha * x)


@OPS.op("softplus", 1)
def softplus(x: Array, beta: Any = 1.0) -> Any:
    return np.logaddexp(0, beta * x) / beta


@OPS.op("hard_sigmoid hsigmoid sigmoid_hard", 1, alpha=(1 / 6, 0.2, 0.5))
def hard_sigmoid(x: Array, alpha: Any, beta: Any = 0.5) -> Any:
    return np.clip(alpha * x + beta, 0, 1)


@OPS.op("hard_tanh", 1)
def hard_tanh(x: Array, low: Any = -1.0, high: Any = 1.0) -> Any:
    return np.clip(x, low, high)


@OPS.op("shrink", 1)
def shrink(x: Array, lambd: Any = 0.5, bias: Any = 0.0) -> Any:
    return np.where(np.abs(x) > lambd, x - np.sign(x) * bias, 0)


OPS.add("hard_shrink", lambda x, lambd=0.5: shrink(x, lambd), 1)
OPS.add("soft_shrink", lambda x, lambd=0.5: shrink(x, lambd, lambd), 1)


@OPS.op("gelu", 1, approximate=("none", "tanh", "sigmoid"))
def gelu(x: Array, *, approximate: str | bool) -> Any:
    if approximate == "sigmoid":
        return x * logistic(1.702 * x)
    if str(approximate).lower() in ("tanh", "true", "1"):
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / 2 * (1 + FUNCTIONS["erf"].compute(x / math.sqrt(2)))
