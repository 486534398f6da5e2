"""Claims as projects word them: each is found if the code differs, and spared if it agrees."""

import pytest

from docwitness_rules.registry import rules_named
from support import scan_files


@pytest.mark.parametrize(
    "wording",
    [
        "x (str): sum | mean | max",
        "x (str): The reduction (sum, mean, max).",
        "x: How to reduce:\n\n    * sum: add\n    * mean: average\n    * max: largest",
        'x: "sum" (default) adds, "mean" averages and "max" takes the largest.',
        'x: Use "sum" to add, "mean" to average.',
        'x: Defaults to "sum", can also be "mean" or "max".',
        'x: Reduction for "sum", "mean" or "max" pooling.',
        'x: Reduction, not case sensitive: "sum", "mean" or "max".',
        "x: Either sum, max or mean, telling how to reduce.",
    ],
)
def test_choices_without_a_cue(judge, wording):
    assert judge(wording, 'assert x in ("sum", "mean", "max")') == "holds"
    assert judge(wording, 'assert x in ("sum", "avg", "max")') == "choice"


@pytest.mark.parametrize(
    "wording", ["x: Fast, small or cheap.", 'x: Set to "off" in the menu.', "x: A name/path."]
)
def test_words_that_the_code_does_not_know_are_no_choices(judge, wording):
    assert judge(wording, 'assert x in ("sum", "mean")') == ""


@pytest.mark.parametrize(
    "wording",
    [
        "x: Features, [B, T, D].",
        "x (Tensor): Input (#batch, time, width).",
        "x: float tensor of size B x T x D",
        "x: Of shape batch x time x width.",
        "x: Of shape [BxTxNUM_BINS].",
        "x: Tensor with 3 dimensions.",
        "x: 3-D, the input.",
        "x: Of shape `<float>[B, T, D]`.",
    ],
)
def test_shapes(judge, wording):
    assert judge(wording, "assert x.ndim == 3") == "holds"
    assert judge(wording, "assert x.ndim == 4") == "shape"


@pytest.mark.parametrize("wording", ["x: Centred at `x.shape[0] // 2`.", "x: A colour (R, G, B)."])
def test_brackets_that_are_no_shape(judge, wording):
    assert judge(wording, "assert x.ndim == 4") == ""


@pytest.mark.parametrize(
    "wording",
    [
        "x (float): Probability, from 0 to 1.",
        "x (float): Probability [0, 1].",
        "x (float): Probability (<= 1).",
        r"x (float): :math:`0 \leq x \leq 1`",
        "x (float): Probability. Maximum value is 1.",
        "x (float): Probability; cannot exceed 1.",
        "x (float): The chance that a unit is not kept, in [0, 1].",
    ],
)
def test_upper_bounds(judge, wording):
    assert judge(wording, "assert 0 <= x <= 1") == "holds"
    assert judge(wording, "assert 0 <= x <= 0.5") == "range"


@pytest.mark.parametrize(
    "wording",
    [
        "x: Steps, zero or more.",
        "x: Cannot be negative.",
        "x: float hyperparameter >= 0 that damps.",
        "x: Only zero or positive values are allowed.",
        "x: 0 means no limit.",
        "x: If 0, skip.",
    ],
)
def test_zero_is_promised(judge, wording):
    assert judge(wording, "assert x >= 0") == "holds"
    assert judge(wording, "assert x > 0") == "range"


@pytest.mark.parametrize(
    ("section", "wording", "expected"),
    [
        ("Note", "``x`` can be 'sum' or 'mean'.", "choice"),
        ("Note", "The input `x` must be one of 'sum', 'mean'.", "choice"),
        ("Note", "The name of `x` must be 'sum' or 'mean'.", "undecided"),
        ("Note", "If `other` is set, `x` must be 'sum' or 'mean'.", ""),
        ("Raises", "AssertionError: If `x` is not 'sum' or 'mean'.", "choice"),
    ],
)
def test_running_prose(judge, section, wording, expected):
    assert judge(wording, 'assert x in ("sum", "avg")', section=section) == expected


def test_grammar_is_read_only_for_a_finding(judge, monkeypatch):
    monkeypatch.setattr("docwitness_rules.text.sentences._reader", None)
    assert judge("`x` must be positive.", "assert x > 0", section="Note") == "holds"


LAYER = '''class Pool(Layer):
    """Pool.

    %s
    """
    def __init__(self, size):
        self.size = size
    def forward(self, inputs):
        assert inputs.ndim == %d
'''


@pytest.mark.parametrize(
    "section",
    [
        "Shape:\n        - Input: :math:`(N, C, H, W)`\n        - Output: :math:`(N, C)`",
        "Input shape:\n        4D tensor with shape `(batch, rows, cols, channels)`.",
        "Args:\n        size: Width.\n\n    Call arguments:\n        inputs: A 4D tensor.",
    ],
)
@pytest.mark.parametrize(("rank", "expected"), [(4, []), (5, ["contract/shape"])])
def test_a_class_describes_the_inputs_of_its_call(section, rank, expected):
    report = scan_files({"pool.py": LAYER % (section, rank)}, *rules_named("contract"))
    assert [finding.rule for finding in report.findings] == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("In the range $[2^{n} - 1, -2^{n}]$.", 1),
        ("In the interval `[1.0, -0.5)`.", 1),
        ("In the range $[-2^{n}, 2^{n} - 1]$.", 0),
        ("Axes in the range [1, -1].", 0),
        ("It is inverted to the range [255, 0].", 0),
        ("```python\nrange [5, 0]\n```", 0),
    ],
)
def test_a_range_with_its_bounds_swapped(text, count):
    report = scan_files({"ops.md": f"{text}\n"}, *rules_named("contract/empty-range"))
    assert len(report.findings) == count


@pytest.mark.parametrize("wording", ["x: A 2d tensor.", "x: Of size rows x cols."])
def test_shapes_in_lower_case(judge, wording):
    assert judge(wording, "assert x.ndim == 2") == "holds"
    assert judge(wording, "assert x.ndim == 3") == "shape"


def test_a_blank_line_ends_a_sentence_that_lacks_its_full_stop(judge):
    wording = "x (float): Ignored if the layer is frozen\n\n    Must be at most 1."
    assert judge(wording, "assert 0 <= x <= 1") == "holds"
    note = "x must be a tensor\n\nThe weights are a matrix of shape (N, 3)."
    assert judge(note, "assert x.ndim == 3", section="Note") == ""


def test_a_sentence_goes_on_after_a_colon_and_a_blank_line(judge):
    wording = "x (float): If the layer is frozen:\n\n    Must be at most 1."
    assert judge(wording, "assert 0 <= x <= 0.5") == ""
