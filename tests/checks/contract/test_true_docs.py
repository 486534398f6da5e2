"""True docstrings whose words are about something else than the guard beside them."""

import pytest

from docwitness_rules.registry import rules_named
from support import scan_files


@pytest.mark.parametrize(
    "wording",
    [
        "x: A batch of images of shape (H, W, 3).",
        "x: Of shape (H, W, 3), with a leading axis for the samples.",
        "x: Of shape (H, W, 3), excluding the batch dimension.",
        "x: An array of shape (h, w, 3) per frame.",
        "x: A tensor with trailing dimensions (W, 3).",
        "x: Of shape (batch, spatial_dims, 3).",
    ],
)
def test_a_shape_may_leave_axes_out_but_keeps_its_extents(judge, wording):
    assert judge(wording, "assert x.ndim == 4 and x.shape[-1] == 3") == "holds"
    assert judge(wording, "assert x.ndim == 4 and x.shape[-1] == 4") == "shape"


def test_a_shape_with_its_batch_is_whole(judge):
    assert judge("x: A batch of images of shape (B, H, W).", "assert x.ndim == 4") == "shape"


@pytest.mark.parametrize(
    "wording",
    [
        "x: Array of (row, col, plane) coordinates.",
        "x: The features. The kernel has shape (3, 3).",
        "x: Flattened (B, H, W) tensor.",
        "x: States, later split into heads of shape (B, H, T, D).",
        "x: Of shape `(batch,) + rest`.",
        "x: Quaternion tensor (w, x, y, z).",
        "x: An (R, G, B) array.",
        "x: A 3D coordinate tensor.",
        "x: Float image [0, 255].",
        "x: 3D tensor field on a lattice.",
        "x: Of shape [batch, channel in_width].",
    ],
)
def test_brackets_that_are_not_the_parameter_s_shape(judge, wording):
    assert judge(wording, "assert x.ndim == 5") == ""


def test_brackets_may_list_the_values_of_a_vector(judge):
    assert judge("x (Tensor): The image's size (H, W).", "assert x.ndim == 1") == "undecided"
    assert judge("x (Tensor): Of size (N, D).", "assert x.ndim == 1") == "shape"


def test_a_later_sentence_may_go_on_about_the_parameter(judge):
    assert judge("x: The mask. The mask has shape (3, 3).", "assert x.ndim == 5") == "shape"


@pytest.mark.parametrize(
    ("top", "body"), [("@jax.vmap", "n, d = x.shape"), ("", "x.squeeze_(0)\nn, d = x.shape")]
)
def test_a_guard_that_sees_other_axes(judge, top, body):
    assert judge("x: Of shape (B, N, 3).", body, top) == "undecided"


@pytest.mark.parametrize(
    "wording",
    [
        "x (int): The number of classes. Labels are in [0, n).",
        "x (int): The number of anchors; ids range from 0 to 9.",
        "x (float): The deviation, for images in [0, 9].",
        "x (int): Bits for quantising weights in the range [-1, 9].",
        "x (float): It multiplies the samples, which are in [0, 9].",
    ],
)
def test_the_range_of_something_else(judge, wording):
    assert judge(wording, "assert x >= 2") == ""


def test_advice_may_be_narrower_than_the_guard(judge):
    assert judge("x (float): Values in [1, 5] work best.", "assert 1 <= x <= 10") == "holds"
    assert judge("x (float): Must be in [1, 5].", "assert 1 <= x <= 10") == "range"


@pytest.mark.parametrize(
    "wording",
    [
        "x: One of:\n    - 'a': First.\n    - 'b': Next.\n    It adds the field:\n    - 'z': Last.",
        "x: 'a', 'b' or 'z'. 'z' is no longer taken.",
        "x: 'a' or 'b'.\n\n    .. versionchanged:: 1.2\n        Options 'y', 'z', 'a' are new.",
        'x: "a" or "b or "z".',
    ],
)
def test_words_that_are_not_today_s_choices(judge, wording):
    assert "choice" not in judge(wording, 'assert x in ("a", "b")')


def test_a_list_that_ends_with_any_name_is_open(judge):
    wording = "x: 'png' or 'jpeg', or the name of a plugin."
    assert judge(wording, 'assert x in ("png", "jpeg", "webp")') == "holds"


@pytest.mark.parametrize(
    ("entry", "body"),
    [
        ("TypeError: If `x` is not a valid array.", "if x.ndim != 2:\n    raise ValueError"),
        ("KeyError: If `x` is unknown.", "if x == '':\n    raise ValueError('empty')"),
        ("ZeroDivisionError: If `x` is zero.", "if x < 0:\n    raise ValueError('negative')"),
        ("ValueError: If `x` cannot be parsed.", "if type(x) is not str:\n    raise TypeError"),
        ("ValueError: If the shapes of `x` and `other` differ.", "assert x.ndim > 0"),
        ("ValueError: For an invalid argument.", "if not callable(x):\n    raise TypeError"),
    ],
)
def test_a_library_may_raise_what_no_guard_asks(judge, entry, body):
    assert judge(entry, f"{body}\nreturn lib.run(x, other)", section="Raises") == "undecided"


def test_no_library_raises_a_class_of_the_repository(judge):
    top = "class Base(Exception): pass\nclass Old(Base): pass\nclass New(Base): pass\n"
    body = "if x:\n    raise New"
    assert judge("Old: For a bad request.", body, top, section="Raises") == "exception"


@pytest.mark.parametrize(
    ("wording", "body"),
    [
        ("A tuple (lo, hi) for each column.", "return [x, x, x]"),
        ("A pair (init, apply) of functions and the state.", "return x, x, x"),
        ("int: The status.", "run(x)\nsys.exit(0)"),
        ("The function writes the sums to `other`.", "run(x)"),
        ("The state is updated.", "run(x)"),
        ("loss (Tensor): The loss.\nx (Tensor): More.\nNote: Detached.", "return x, x"),
        ("The loss.", "self._not_implemented()"),
    ],
)
def test_results_that_the_body_does_not_deny(judge, wording, body):
    assert judge(wording, body, section="Returns") != "result"


def test_a_range_may_count_down():
    report = scan_files({"a.md": "It comes of the range [4, 0).\n"}, *rules_named("contract"))
    assert not report.findings


def test_a_feature_that_one_mode_turns_down(judge):
    top, entry = (
        "def check(y):\n    if y != 0:\n        raise ValueError\n",
        "x (float): In [0, 1].",
    )
    body, files = "if other:\n    check(x)", {"pkg/checks.py": top}
    assert judge(entry, body, "from .checks import check", files=files) != "range"
    assert judge(f"{entry} Must be None for a stream.", "if x != 0:\n    raise Error") != "range"
    assert judge(entry, "if x != 0:\n    raise Error") == "range"


@pytest.mark.parametrize(
    ("told", "expected"), [("a or b", "holds"), ("a, b or z", "omitted-value")]
)
def test_a_value_that_the_message_hides_too(judge, told, expected):
    body = f'if x not in ("a", "b", "z"):\n    raise ValueError("expected {told}")'
    assert judge("x: Either 'a' or 'b'.", body) == expected


@pytest.mark.parametrize(
    ("interval", "test"),
    [
        ("[0, 1)", "0 <= x < 1"),
        ("(0, 1]", "0 < x <= 1"),
        ("[0, 1[", "0 <= x < 1"),
        ("(0, 1)", "0 < x <= 1"),
        ("[1, 10)", "1 <= x < 10"),
    ],
)
@pytest.mark.parametrize("later", ["", "if x == 0:\n    return 0"])
def test_the_ends_of_an_interval_are_no_choices(judge, interval, test, later):
    assert judge(f"x: Must be in {interval}.", f"assert {test}\n{later}") == "holds"


def test_a_pair_in_brackets_is_a_list_where_the_code_has_one(judge):
    assert judge("x (int): Must be in (2, 3).", "assert x in (2, 4)") == "choice"
    assert judge("x (float): Must be in [0, 1].", "assert 0 <= x < 1") == "range"


@pytest.mark.parametrize(
    ("wording", "test"),
    [
        ("Must be in [0, 1] (exclusive).", "0 < x < 1"),
        ("In the range [0, 1], excluding 1.", "0 <= x < 1"),
        ("In the open interval [0, 1].", "0 < x < 1"),
        ("Must be in [0, 1] and not 0.", "0 < x <= 1"),
        ("Must be > 0. Use 0 to disable.", "x >= 0"),
        ("Must be a multiple of 8 between 8 and 64.", "8 <= x <= 64 and x % 8 == 0"),
        ("Must be at least 1,000.", "x >= 1000"),
        ("A count, 1,000 to 5000.", "1000 <= x <= 5000"),
        ("Must be at least 4 KB.", "x >= 4096"),
        ("Must be at most 1 million.", "x <= 1000000"),
        ("Must be at most 100 percent.", "x <= 1"),
        ("Anything but 'sum' or 'max'.", "x in ('mean', 'min')"),
    ],
)
def test_the_words_around_a_number_or_a_list_count(judge, wording, test):
    assert judge(f"x: {wording}", f"assert {test}") in ("", "holds")


@pytest.mark.parametrize(
    ("wording", "rank"),
    [
        ("N images of shape (H, W, 3).", 4),
        ("Input of shape (H, W) plus a channel axis.", 3),
        ("RGB image of size (H, W).", 3),
        ("Feature map of spatial size (H, W).", 4),
        ("A 2D image tensor.", 4),
        ("A 3d volume tensor.", 5),
        ("3D normals array.", 2),
        ("Tensor of shape (B, C, D1, etc).", 5),
        ("Mask for a tensor of shape (B, C, H, W).", 2),
        ("Mask for the 4D input tensor.", 2),
    ],
)
def test_axes_that_are_not_all_of_the_parameter_s(judge, wording, rank):
    assert judge(f"x: {wording}", f"assert x.ndim == {rank}") in ("", "holds")


def test_only_a_rank_of_three_or_less_may_be_that_of_the_space(judge):
    assert judge("x: A 4D image tensor.", "assert x.ndim == 5") == "shape"
    assert judge("x: A 3D image tensor.", "assert x.ndim == 2") == "shape"
