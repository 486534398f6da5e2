"""Ways to state a default, each against a signature that agrees and one that does not."""

import pytest

from docwitness_rules.registry import rules_named
from support import scan_files


def found(wording, default):
    source = f'def run(x={default}):\n    """Run.\n\n    Args:\n        x: {wording}\n    """\n'
    return [f.text for f in scan_files({"run.py": source}, *rules_named("param/default")).findings]


@pytest.mark.parametrize(
    ("wording", "agrees", "differs", "text"),
    [
        ("Size. Default: ``(1, 2)``", "[1, 2]", "(2, 2)", "(1, 2)"),
        ("Type. Default: ``torch.float32``", "torch.float32", "torch.float64", "torch.float32"),
        ("If True (default), clip.", "True", "False", "True"),
        ("Either 'a' (default) or 'b'.", "'a'", "'b'", "'a'"),
        ("Size (2 by default).", "2", "3", "2"),
        ("'relu' or 'gelu'. Defaults to relu.", "'relu'", "'gelu'", "relu"),
        ("The default value for this is 2.", "2", "3", "2"),
    ],
)
def test_wordings(wording, agrees, differs, text):
    assert found(wording, agrees) == []
    assert found(wording, differs) == [text]


@pytest.mark.parametrize(
    ("wording", "default"),
    [
        ("Default: (1, 1).", "1"),
        ("False or None (default): keep nothing.", "False"),
        ("Default: torch.float.", "torch.float32"),
        ("Defaults to zeros.", "'constant'"),
        ("Default: np.float32.", "numpy.float32"),
    ],
)
def test_other_spellings_of_the_same(wording, default):
    assert found(wording, default) == []


@pytest.mark.parametrize(
    "wording",
    [
        "Ratio. The paper's default is 2.",
        "Steps; PyTorch defaults to 2.",
        "Unlike in NumPy, where the default is 2.",
        "Size. In a future version this will default to 2.",
        "Size. If None, defaults to 2.",
        "Passed on with `tol` (default: 2).",
        "Size.\n\n            .. versionchanged:: 2.0\n                Default is 2.",
    ],
)
def test_the_default_of_something_else(wording):
    assert found(wording, "3") == []


@pytest.mark.parametrize(("wording", "count"), [("A path, or 0 to disable.", 0), ("A path.", 1)])
def test_a_default_that_switches_off_has_no_type(wording, count):
    source = f'def run(x=0):\n    """Run.\n\n    Args:\n        x (str): {wording}\n    """\n'
    assert len(scan_files({"run.py": source}, "param/type").findings) == count
