import html
import re

from hypothesis import given
from hypothesis import strategies as st

from docwitness.dashboard import source
from docwitness.dashboard.wording import percent, prose

PIECES = st.lists(st.sampled_from(["<b>", "&", " ", "\t", "é", "/*", '"""', "x", "\n", "😀"]))
TEXT = PIECES.map("".join)


def shown(markup):
    return html.unescape(re.sub(r"</?(mark|span)[^>]*>", "", markup))


@given(TEXT, TEXT, st.sampled_from(["a.py", "a.h", "a.md", "a"]), st.integers(1, 9))
def test_the_claim_is_marked_and_all_text_stays_text(before, after, path, column):
    line = 5 + before.count("\n")
    finding = {
        "path": path,
        "text": "a<c",
        "fix": "<i>",
        "line": line,
        "end_line": line,
        "column": len(before.rpartition("\n")[2]) + (1 if "\n" in before else column),
        "excerpt": [5, column, f"{before}a<c{after}"],
    }
    lines = source.claim_lines(finding)
    expected = finding["excerpt"][2].split("\n")
    assert [shown(line.html).strip() for line in lines] == [text.strip() for text in expected]
    [marked] = [entry for entry in lines if entry.kind]
    assert marked.number == line and "<mark>a&lt;c</mark>" in marked.html
    assert "<mark>a&lt;c</mark>" in source.snippet(finding)
    removed, added = source.fix_lines(finding)
    assert shown(removed.html).replace("a<c", "<i>") == shown(added.html)
    assert not any("<b>" in entry.html for entry in [*lines, removed, added])


def test_a_counterexample_has_a_row_for_each_input():
    assert source.value_rows({"a": [1, [None]], "b": "inf"}, "") == [
        ("a", "[1, [null]]"),
        ("b", "inf"),
    ]


def test_wording():
    assert prose("`<a>` & `b") == "<code>&lt;a&gt;</code> &amp; `b"
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "<1%", "99%", "100%"]


def test_an_excerpt_that_starts_in_a_comment_is_not_read_as_code():
    witness = {"path": "a.h", "line": 3}
    excerpt = [1, 1, " * if it's so\n */\nint f();"]
    first, _, last = source.witness_lines({"witness": witness, "witness_excerpt": excerpt})
    assert "keyword" not in first.html and '<span class="keyword">int</span>' in last.html
