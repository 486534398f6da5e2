"""Small repositories in the idioms of other projects. Their docs are true, and their twins' not.

In a `.cases` file, `=== title` starts a repository and `@@ path` a file. `«true¦false»` gives the
text of each twin.
"""

import re
from pathlib import Path

import pytest

from support import scan_files

TWINS = re.compile(r"«(?P<true>.*?)¦(?P<false>.*?)»")


def sections(mark, text):
    _, *parts = re.split(rf"(?m)^{mark} (.+)\n", text)
    return dict(zip(parts[::2], parts[1::2], strict=True))


CASES = {
    f"{path.stem}: {title}": text
    for path in sorted(Path(__file__).parent.glob("*.cases"))
    for title, text in sections("===", path.read_text(encoding="utf-8")).items()
}


def findings(title, twin):
    files = sections("@@", TWINS.sub(rf"\g<{twin}>", CASES[title]))
    return scan_files(files, "reference", "param", "example").findings


@pytest.mark.parametrize("title", CASES)
def test_true_docs_are_not_reported(title):
    assert [finding.message for finding in findings(title, "true")] == []


@pytest.mark.parametrize("title", [title for title, text in CASES.items() if TWINS.search(text)])
def test_the_false_twin_is_reported(title):
    wrong = [twins["false"] for twins in TWINS.finditer(CASES[title])]
    texts = [finding.text for finding in findings(title, "false")]
    assert any(word in text for word in wrong for text in texts)
