"""Sound text beside the broken text that it looks like."""

import pytest

from support import scan_files

SPHINX = {
    "docs/conf.py": "extensions = ['sphinx.ext.autodoc']\n",
    "docs/api.rst": ".. automodule:: nn\n   :members:\n",
}
TABLE = "| Op | f32 | {} |\n|--|--|--|\n| add | y | y |\n{}\n| sum | y | y |\n"


def rules(path, text):
    if path.endswith(".py"):
        body = text.replace("\n", "\n    ")
        text = f'def pool(x):\n    """Pools.\n\n    {body}\n    """'
    return [x.rule for x in scan_files({path: f"{text}\n", **SPHINX}, "markup").findings]


@pytest.mark.parametrize(
    ("rule", "path", "sound", "broken"),
    [
        ("field", "nn/__init__.py", "Attributes\n  Fixed.\nOperands\n  Read.", "Attributes\n  x."),
        ("field", "nn/__init__.py", ":param: Note: none.", ":param: x: A row."),
        ("list-number", "a.rst", "0. Fine.\n\n1. Failed.\n\n4. Crashed.", "1. Do.\n\n3. Ship."),
        ("list-number", "a.rst", "1. Do.\n\n1) Anew.", "1. Do.\n\n1. Ship."),
        ("list-number", "a.rst", "1. Do.\n\n1. Or skip it.", "1. Do.\n1. Or skip it."),
        ("list-number", "a.rst", "1. 0. 0.\n0. 1. 0.", "1. Do.\n0. Ship."),
        ("prompt", "a.rst", ">>> array([1])\n>>> array([[1]])", ">>> f(a)\n>>> array([[1]])"),
        ("prompt", "a.rst", ">>> set_dtype(a)\n>>> tensor([1])", ">>> f(a)\n>>> tensor([1])"),
        ("table", "a.md", TABLE.format("Notes", "| a | y |"), TABLE.format("i8", "| a | y |")),
        ("table", "a.md", TABLE.format("i8", "| ... | ... |"), TABLE.format("i8", "| a | y |")),
        (
            "table",
            "a.md",
            TABLE.format("i8", "| a | y | {{ x | upper }} |"),
            TABLE.format("i8", "| a | y | x | upper |"),
        ),
        ("table", "a.md", "| a0 | a1 |\n| b0 | b1 |\n| c0 | c1 |", "| A | B |\n|x|y|\n|z|w|"),
        ("table", "a.rst", "+---+\n| 1 | <- row\n+---+", "+---+\n| 1  |\n+---+"),
        ("backticks", "a.rst", "It is ``'`'``.", "It is ```x``."),
    ],
)
def test_only_the_broken_one_is_reported(rule, path, sound, broken):
    assert rules(path, sound) == []
    assert rules(path, broken) == [f"markup/{rule}"]
