"""The looks that spare a rule or a parse lose no finding."""

import random
import textwrap

import pytest

from docwitness_rules.checks.markup import dispatch
from docwitness_rules.checks.markup.plain_layout import has_plain_layout
from docwitness_rules.checks.markup.rendered import Marked, Rst
from docwitness_rules.registry import all_rules
from docwitness_rules.text.parts import Prose
from support import document

GOOGLE = """Pools a :class:`~nn.Tensor`.

.. image:: pool.png

Args:
    x: A batch of images in the shape of :math:`(*, C, H, W)`, whose
        channels come first.
    size (int): The ``side`` of a window.

Returns:
    The result, as in `the paper <https://llvm.org>`_.

.. note::
    It is slow.

Example:
    >>> pool(x).shape
    (1, 2)
"""
NUMPY = """
Pools each of the windows of an image, and gives one value for each,
which is the largest.

.. math::

    y_{i} = \\max x_{2i}

Parameters
----------
x : `data`
    A batch.

    Its channels come first.
size : int
    The ``side`` of a window.

Examples
--------
>>> pool(x)
2
"""
BITS = [
    *"`*:_ \n\t\\(){}-|",
    "``",
    "**",
    "::",
    "\n\n",
    "- ",
    "2. ",
    ">>> ",
    ".. ",
    ":func:",
    "Args",
]


def docstring(text):
    first, _, rest = text.partition("\n")
    return f"   {first}\n{textwrap.indent(rest, '    ')}    "


def edited(rng, text):
    lines = text.split("\n")
    for _ in range(rng.choice([1, 2])):
        line = lines[row := rng.randrange(len(lines))]
        at = rng.choice([len(line) - len(line.lstrip()), len(line), rng.randint(0, len(line))])
        changed = line[:at] + rng.choice(BITS) + line[at:], line[:at] + line[at + 1 :]
        lines[row : row + 1] = rng.choice([[], [line[4:]], [f"  {line}"], *([x] for x in changed)])
    return "\n".join(lines)


def unscreened(rules, text):
    return [finding for rule in rules.all.values() for finding in rule(text)]


@pytest.mark.parametrize("usual", [GOOGLE, NUMPY])
def test_a_docstring_has_the_same_findings_without_the_screens(usual):
    rng, faulty = random.Random(0), 0
    assert has_plain_layout(docstring(usual))
    for _ in range(1500):
        text = edited(rng, docstring(usual))
        source, prose = (
            document("a.py", rng.choice("r ") + text),
            Prose(1, text, "docstring", "doc"),
        )
        quick, slow = (Rst(source, prose, ("numpydoc",)) for _ in range(2))
        # As if no markup were plainly sound.
        slow.unexplained = "`"
        expected = unscreened(dispatch.RST, slow)
        rules = dispatch.RST_INLINE if has_plain_layout(text) else dispatch.RST
        assert list(rules.findings(quick)) == expected, text
        faulty += bool(expected)
    assert faulty > 150


def test_a_page_has_the_same_findings_without_the_clues():
    rng = random.Random(0)
    rules = [rule for rule in all_rules().values() if rule.id.startswith("markup/")]
    files = [file for rule in rules for example in rule.examples for file in example.files.items()]
    for path, text in 20 * [file for file in files if file[0].endswith((".md", ".rst", ".h"))]:
        page = document(path, rng.choice([text, edited(rng, text)]))
        kind = {"rst": dispatch.RST, "markdown": dispatch.MARKDOWN}.get(
            page.language, dispatch.DOXYGEN
        )
        for prose in page.passages if page.language == "rst" else page.prose:
            rendered = (Rst if page.language == "rst" else Marked)(page, prose, ())
            assert list(kind.findings(rendered)) == unscreened(kind, rendered), page.text
