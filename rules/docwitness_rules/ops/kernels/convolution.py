"""The convolution of every dialect. The batch axis is first, and the channels are last.

Weights have the window's axes, then one group's input channels, then all output channels.
`padding` has a low and a high amount for each axis of the window; a negative one crops.
"""

from collections.abc import Sequence

import numpy as np

from docwitness_rules.ops.kernels import require
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import bounded
from docwitness_rules.ops.kernels.windows import padded_windows


def convolve(
    x: Array,
    weight: Array,
    strides: Sequence[int],
    padding: Array,
    dilations: Sequence[int],
    groups: int = 1,
    input_dilations: Sequence[int] | None = None,
) -> Array:
    """Sums have the operands' type, so the caller widens those first."""
    rank = x.ndim
    require(x.shape[-1] == weight.shape[-2] * groups, "the input features differ")
    require(weight.shape[-1] % groups == 0, "the groups are uneven")
    bounded([groups])
    results = []
    for part, weights in zip(np.split(x, groups, -1), np.split(weight, groups, -1), strict=True):
        windows = padded_windows(
            part,
            np.zeros((), x.dtype),
            [1, *weights.shape[:-1]],
            [1, *strides, 1],
            np.pad(padding, ((1, 1), (0, 0))),
            [1, *(input_dilations or [1] * len(strides)), 1],
            [1, *dilations, 1],
        )
        bounded([*windows.shape[:rank], weight.shape[-1]])
        results.append(np.tensordot(windows.squeeze((rank - 1, rank)), weights, rank - 1))
    return np.concatenate(results, -1)


def convolve_transposed(
    x: Array,
    weight: Array,
    strides: Sequence[int],
    padding: Array,
    dilations: Sequence[int],
    groups: int = 1,
) -> Array:
    """Each element of the input adds a copy of the weights. `padding` is that of the result."""
    window = tuple(range(len(strides)))
    reach = (np.array(weight.shape[:-2]) - 1) * dilations
    mirrored, steps = np.flip(weight, window), [1] * len(strides)
    return convolve(x, mirrored, steps, padding + reach[:, None], dilations, groups, strides)
