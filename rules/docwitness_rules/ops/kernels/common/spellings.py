"""How dialects spell the parameters of the common ops."""

import functools
from collections.abc import Mapping
from typing import Any

from docwitness_rules.lazy_regex import lazy_regex

SPELLINGS = {
    "alpha": "negative_slope slope parameter",
    "approximate": "approximation fast_and_approximate_mode",
    "axis": """axes dim dims dimension dimensions dim_arg reduction_indices reduction_axes
        reduction_dims reduce_dims concat_dim split_dim squeeze_dims""",
    "batch_axis": "batch_dim",
    "bias": "b beta offset",
    "block_size": "blocksize",
    "ceil_mode": "rounding_type",
    "condition": "cond mask pred",
    "correction": "ddof unbiased",
    "count_include_pad": "include_pad",
    "delta": "beta d",
    "depth": "num_classes",
    "diagonal": "k offset",
    "dilations": "dilation dilation_rate",
    "epsilon": "eps variance_epsilon",
    "groups": "group num_groups feature_group_count",
    "high": "max x_max a_max max_val max_value max_fp max_int clip_value_max upper",
    "indices": "index ids",
    "keepdims": "keep_dim keep_dims",
    "kernel": "filter kernel_size kernel_shape ksize window window_shape pool_size",
    "lambd": "lambda",
    "layout": "data_format data_layout",
    "low": "min x_min a_min min_val min_value min_fp min_int clip_value_min lower",
    "mode": "pad_mode padding_mode",
    "output_padding": "out_pad",
    "pads": "pad padding paddings pad_width",
    "permutation": "perm perms order axes dims input_order",
    "reduction": "reduce scatter_reduce_type",
    "repeats": "multiples reps repeat_dimensions repeat_dims",
    "scale": "scales gamma weight y_scale x_scale",
    "shape": "new_shape output_shape target_shape size sizes dims",
    "sections": "indices_or_sections num_or_sections num_split num_outputs split split_sizes",
    "sequence_lens": "seq_lengths seq_lens",
    "shift": "shifts",
    "sizes": "size slice_sizes",
    "starts": "start begin begins start_indices offsets",
    "steps": "step strides stride delta",
    "stops": "stop end ends limit limits limit_indices",
    "strides": "stride window_strides",
    "time_axis": "seq_dim seq_axis",
    "transpose_a": "trans_a adj_x transpose_lhs",
    "transpose_b": "trans_b adj_y transpose_rhs",
    "updates": "source src values",
    "value": "constant_value constant_values fill_value pad_value pad_const padding_value",
    "variance": "var running_var",
    "weight": "w weights filter",
    "zero_point": "zero_points zp y_zero_point x_zero_point",
}
# Attributes that say where or how fast an op runs, or in which type. They leave its values alone.
HINT = lazy_regex(
    r"config|memory|device|fastmath|overflow|multicore|numericstable|precision|accuracy"
    r"|^(?:(?:output|out|input|result)?d?type|t|tidx|name|loc|operandsegmentsizes)$"
)
BOTH_SIDES = ("pads_begin", "pads_end"), ("edge_padding_low", "edge_padding_high")
PER_AXIS = lazy_regex(r"(kernel|filter|stride|dilation)_(?:height|h|width|w)(?:_factor)?")


def normal(name: str) -> str:
    """The same for `keep_dims`, `keepDims` and `keepdims`."""
    return name.lower().replace("_", "").replace("-", "")


@functools.cache
def spellings_of(parameter: str) -> frozenset[str]:
    return frozenset(map(normal, SPELLINGS.get(parameter, "").split()))


def is_part(attribute: str) -> bool:
    """Whether `join_axes` makes one attribute of it and another."""
    return bool(PER_AXIS.fullmatch(attribute)) or any(attribute in pair for pair in BOTH_SIDES)


def join_axes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """With `stride = [1, 2]` for `stride_h = 1` and `stride_w = 2`, and one list of pads."""
    joined = dict(attributes)
    pairs: dict[str, list[str]] = {}
    # Sorted, the height comes before the width.
    for name in sorted(attributes):
        if match := PER_AXIS.fullmatch(name):
            pairs.setdefault(match[1], []).append(name)
    for begin, end in BOTH_SIDES:
        if isinstance(joined.get(begin), list) and isinstance(joined.get(end), list):
            joined["pads"] = joined.pop(begin) + joined.pop(end)
    for whole, names in pairs.items():
        joined[whole] = [joined.pop(name) for name in names]
    return joined


def is_hint(attribute: str) -> bool:
    return bool(HINT.search(normal(attribute)))
