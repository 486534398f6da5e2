"""docutils is the oracle for how reST nests, and for which backticks and stars are markup."""

from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from docwitness_rules.text.markup.rst_blocks import parse, read_lines
from docwitness_rules.text.markup.rst_inline import read_inlines, unclosed_stars

STARTS = (
    "word",
    "- item",
    "1. one",
    ":param x: field",
    ".. note:: note",
    ">>> x",
    ".. [1] paper",
    "",
)
LINES = st.tuples(st.sampled_from(("", "", "  ", "    ")), st.sampled_from(STARTS)).map("".join)
PIECES = st.sampled_from(("`", "``", "a", "b", " ", " ", ".", "(", ")", "-"))
KINDS = {
    "item": nodes.list_item,
    "field": nodes.field,
    "doctest": nodes.doctest_block,
    "footnote": nodes.footnote,
    "definition": nodes.definition_list_item,
    "quote": nodes.block_quote,
}


def doctree(text):
    quiet = {"report_level": 5, "halt_level": 5, "docinfo_xform": False, "_disable_config": True}
    return publish_doctree(text, settings_overrides=quiet)


@given(st.lists(LINES, max_size=6))
@settings(max_examples=200)
def test_blocks_are_those_of_docutils(lines):
    # Fields that open a directive are its options.
    text = "\n".join(["Start.", "", *lines, ""])
    if ".. note" in text and ":param" in text:
        text = text.replace(":param", "param")
    ours, theirs = [node.kind for node in parse(read_lines(text))], doctree(text)
    for kind, element in KINDS.items():
        assert ours.count(kind) == len(list(theirs.findall(element))), kind


@given(st.lists(PIECES, max_size=10))
@settings(max_examples=200)
def test_literals_are_those_of_docutils(pieces):
    text = f"x {''.join(pieces)} x"
    inlines = list(read_inlines(text, 0, len(text)))
    literals = [inline.content for inline in inlines if inline.kind == "literal"]
    theirs = [literal.astext() for literal in doctree(text).findall(nodes.literal)]
    is_cut_short = any(inline.kind == "unclosed" for inline in inlines)
    assert literals == (theirs[: len(literals)] if is_cut_short else theirs)


@given(st.lists(st.sampled_from(("*", "**", "a", " ", " ", ",", "(", ")", "'")), max_size=8))
@settings(max_examples=200)
def test_unclosed_stars_are_those_of_docutils(pieces):
    text = f"x {''.join(pieces)} x"
    assume("***" not in text)
    quiet = {"warning_stream": False, "halt_level": 5, "_disable_config": True}
    errors = list(publish_doctree(text, settings_overrides=quiet).findall(nodes.problematic))
    assert bool(unclosed_stars(text, 0, len(text))) == bool(errors)
