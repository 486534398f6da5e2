"""Shapes, choices and ranges: as people word them, and as code tests them."""

import random

import pytest

import docwitness
from support import Repo, scan_files

PATTERN_HELPER = """
ENABLED = read_flag()
def demand(condition):
    if not ENABLED:
        return True
    if not condition:
        raise Failure
def check_axes(t, pattern, raises=True):
    sizes = t.shape[-len(pattern):]
    for at in range(len(pattern)):
        if not pattern[at].isdigit():
            continue
        if sizes[at] != int(pattern[at]):
            if raises:
                raise Failure
            return False
    return True
"""


@pytest.mark.parametrize(
    ("wording", "rank"),
    [
        ("x: Of shape :math:`(B, C, H, W)`.", 4),
        ("x (Tensor[N, 4]): Boxes.", 2),
        ("x (`torch.Tensor` of shape `(batch size, length)`): Tokens.", 2),
        ("x (np.ndarray [shape=(n, 2)]): Intervals.", 2),
        ("x: A 3-D float tensor.", 3),
        ("x: The shape should be BCHW.", 4),
        ("x: Must have rank 2.", 2),
    ],
)
def test_wordings_of_a_shape(judge, wording, rank):
    assert judge(wording, f"assert x.ndim == {rank}") == "holds"
    assert judge(wording, f"assert x.ndim == {rank + 1}") == "shape"


@pytest.mark.parametrize(
    "wording",
    [
        "x: A 2D image.",
        "x: An array of 3D points.",
        "x: A list of tensors of shape (N, 2).",
        "x: If flat, of shape (N, 2).",
        "x: It will be reshaped to shape (N, 2).",
        "x: At least a 2-D tensor.",
    ],
)
def test_what_is_no_shape(judge, wording):
    assert judge(wording, "assert x.ndim == 5") == ""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("assert x.size(-1) == 4", "shape"),
        ("assert len(x.shape) == 3", "shape"),
        ("assert x.dim() in (3, 4)", "shape"),
        ("assert tuple(np.asarray(x).shape[1:]) == (4,)", "shape"),
        ("b, n, c = x.shape", "shape"),
        ("assert all(t.ndim == 3 for t in (x, other))", "shape"),
        ("demand(x.shape[1] == 4)", "shape"),
        ("check_axes(x, ['N', '4'])", "shape"),
        ("check_axes(x, ['N', '3'])", "holds"),
        ("check_axes(x, ['N', '4'], raises=False)", "holds"),
        ("if x.ndim == 2:\n    x = x[None]\nassert x.ndim == 3", "holds"),
        ("x = np.atleast_3d(x)\nassert x.ndim == 3", "holds"),
        ("while x.ndim < 3:\n    x = x[None]\nassert x.ndim == 3", "undecided"),
        ("assert other.to(x).ndim == 3", "undecided"),
        ("if other:\n    assert x.ndim == 3\nreturn x", "undecided"),
        ("if x is not None:\n    raise NotImplementedError", "undecided"),
    ],
)
def test_guards_on_a_shape(judge, body, expected):
    assert judge("x: Of shape (N, 3).", body, PATTERN_HELPER) == expected


def test_each_variant_must_pass_but_any_wildcard_may(judge):
    assert judge("x: An (M, N[, P]) array.", "assert x.ndim == 2") == "shape"
    assert judge("x: Of shape (H, W) or (C, H, W).", "assert x.ndim == 2") == "shape"
    assert judge("x: Of shape (*, 3, H, W).", "assert x.ndim == 4") == "holds"


@pytest.mark.parametrize(
    "wording",
    [
        "x ({'max', 'sum'}): How.",
        "x: ``'max'`` | ``'sum'``.",
        "x: One of max or sum.",
        'x: Can be `"max"` (the default) or `"sum"`.',
        "x: How to pool.\n    - 'max': the largest.\n    - 'sum': the total.",
        "x: If 'max', the largest. If 'sum', the total.",
    ],
)
def test_wordings_of_choices(judge, wording):
    assert judge(wording, "assert x in ('max', 'sum')") == "holds"
    assert judge(wording, "assert x in ('max', 'total')") == "choice"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "if x == 'a':\n    y = 1\nelif x == 'c':\n    y = 2\nelse:\n    raise ValueError",
            "choice",
        ),
        ("match x:\n    case 'a': pass\n    case _: raise ValueError", "choice"),
        ("return TABLE[x.lower()]", "choice"),
        ("x = Mode(x)", "choice"),
        ("if other:\n    return 0\nassert x == 'a'", "choice"),
        ("demand(other)\nassert (x or 'a') == 'a'", "choice"),
        ("return REGISTRY[x]", "undecided"),
        ("if other:\n    return run(x)\nassert x == 'a'", "undecided"),
        ("try:\n    return TABLE[x]\nexcept KeyError:\n    return 0", "undecided"),
        ("assert x in ('a', 'b', 'c')", "omitted-value"),
        ("if x == 'c':\n    x = 'a'\nassert x in ('a', 'b')", "holds"),
        (
            "if x == 'c':\n    warn('deprecated')\nelif x not in 'ab':\n    raise ValueError",
            "holds",
        ),
    ],
)
def test_guards_on_choices(judge, body, expected):
    top = (
        "TABLE = {'a': f}\nREGISTRY = {'a': f}\nREGISTRY['b'] = g\nclass Mode(Enum):\n    A = 'a'\n"
    )
    assert judge("x: Either 'a' or 'b'.", body, top + PATTERN_HELPER) == expected


def test_choices_against_the_annotation(judge):
    entry, top = "x: Either 'a' or 'b'.", "Mode = Literal['a', 'b', 'c']"
    assert judge(entry, "run(x)", head="x: Literal['a', 'c'] | None") == "choice"
    assert judge(entry, "run(x)", head="x: Literal['a', 'b', 'c']") == "omitted-value"
    assert judge(entry, "run(x)", top, head="x: Mode") == "holds"
    assert judge(entry, "run(x)", top, head="x: Mode | str") == "undecided"


@pytest.mark.parametrize(
    ("wording", "guard", "expected"),
    [
        ("x (float): In [0, 1].", "0 <= x <= 1", "holds"),
        ("x (float): In [0, 1].", "0 < x <= 1", "range"),
        ("x (float): In [0, 1).", "0 <= x <= 1", "range"),
        ("x (float): Between 0 and 1.", "0 < x < 1", "holds"),
        ("x (float): Between 0 and 1.", "0 < x < 0.5", "range"),
        ("x (int): In the range 0-5.", "0 <= x <= LIMIT", "range"),
        ("x (int): Must be > 0.", "x >= 1", "holds"),
        ("x (float): Must be > 0.", "x >= 1", "range"),
        ("x (int): Must be positive.", "0 <= x < 9", "holds"),
        ("x (int): Must be positive and odd.", "x > 0 and x % 2", "holds"),
        ("x (int): Non-negative.", "x > 0", "range"),
        ("x (int): A size in (640, 1024).", "x in [640, 1024]", "holds"),
        ("x (float): Enabled by setting `x > 1`.", "x >= 1", ""),
        ("x (int): Positive values shift right.", "x > 5", ""),
    ],
)
def test_ranges(judge, wording, guard, expected):
    assert judge(wording, f"assert {guard}", "LIMIT = 3") == expected


@pytest.mark.parametrize("seed", range(40))
def test_a_range_is_reported_just_if_its_guard_has_other_bounds(judge, seed):
    rng = random.Random(seed)
    low, high = rng.randrange(-2, 3), rng.randrange(20, 24)
    signs = rng.choices(["<", "<="], k=2)
    ends = low + rng.randrange(-2, 3), high + rng.randrange(-2, 3)
    passing = range(ends[0] + (signs[0] == "<"), ends[1] + (signs[1] == "<="))
    guard = f"assert {ends[0]} {signs[0]} x {signs[1]} {ends[1]}"
    # A bound that lies further out is reported too, unless it only keeps out what is negative.
    is_wider = (high < ends[1] and signs[1] == "<=") or (0 < ends[0] < low and signs[0] == "<=")
    expected = "holds" if low in passing and high in passing and not is_wider else "range"
    assert judge(f"x (int): In [{low}, {high}].", guard) == expected


DOC = '    """Pool.\n\n    %s:\n        mode: Either "max" or "sum".\n    """\n'
KEEP = "    def __init__(self, mode):\n        self.mode = mode\n"
TEST = "        assert self.mode == 'max'\n"


@pytest.mark.parametrize(
    ("bases", "section", "members"),
    [
        ("(Base)", "Args", ""),
        ("(Base)", "Args", "    def __init__(self, mode):\n        super().__init__(mode)\n"),
        ("", "Args", f"{KEEP}    def forward(self, x):\n{TEST}"),
        ("", "Args", f"{KEEP}        self._check()\n    def _check(self):\n{TEST}"),
        ("", "Attributes", f"    mode: str\n    def __post_init__(self):\n{TEST}"),
    ],
)
def test_routes_from_a_class(bases, section, members):
    base = "class Base:\n    def __init__(self, mode):\n        assert mode == 'max'\n"
    source = f"from .base import Base\nclass Pool{bases}:\n{DOC % section}{members}"
    files = {"p/__init__.py": "", "p/base.py": base, "p/pool.py": source}
    assert [f.text for f in scan_files(files, "contract").findings] == ['"sum"']


@pytest.mark.parametrize(
    ("step", "guard", "expected"),
    [("assert t.ndim == 3", "pass", "shape"), ("t = t[None]", "assert x.ndim == 3", "undecided")],
)
def test_a_decorator_may_test_or_change_an_argument(judge, step, guard, expected):
    top = (
        f"def wrap(f):\n    def inner(t, *args):\n        {step}\n        return f(t, *args)\n"
        "    return inner\n@wrap"
    )
    assert judge("x: Of shape (H, W).", guard, top) == expected


def test_a_change_to_a_helper_alone_reports_the_comment(tmp_path):
    repo = Repo(tmp_path / "repo")
    helper = "def check_order(order):\n    if order > %d:\n        raise ValueError\n"
    source = (
        'from .checks import check_order\ndef warp(order):\n    """Warp.\n\n'
        '    :param order: In [0, 5].\n    """\n    check_order(order)\n'
    )
    base = repo.commit({"p/__init__.py": "", "p/warp.py": source, "p/checks.py": helper % 5})
    head = repo.commit({"p/checks.py": helper % 3})
    [finding] = docwitness.lint(repo=repo.path, base=base, head=head, select=["contract"]).findings
    assert (finding.path, finding.witness[:2]) == ("p/warp.py", ("p/checks.py", 2))
    assert [step.callee for step in finding.witness.calls] == ["check_order"]


@pytest.mark.parametrize(
    "filler", ["'a', ", "(N, ", "[", "in [0, 1] ", "must be ", "- `a`\n", "1D or "]
)
def test_an_endless_description_is_cut_short(judge, filler):
    assert judge(f"x: {filler.replace(chr(10), chr(10) + '    ') * 20_000}", "pass") in (
        "",
        "undecided",
    )
