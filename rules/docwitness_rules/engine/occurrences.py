"""What a finding is recognised by after its text was edited or moved."""

import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.report import Finding, as_unicode

WORD = lazy_regex(r"\w+")
# Of a long line, this much is quoted on each side of the finding, and of the finding itself.
QUOTE_MARGIN = 80
PHRASE_WORDS = 3
MOST_MENTIONS = 20_000


class Context(NamedTuple):
    """Digests, as baselines store them. Changing how one is made needs a new baseline version."""

    subject: str
    # Three ways to say which fault it is, each with its subject.
    text: str
    message: str
    cause: str
    # Its line and message without the subject, which a rename of the subject leaves the same.
    shape: str
    # The nearest lines with words in them.
    above: str
    below: str
    # The words on both sides, across line breaks, which reflowing leaves the same.
    phrase: str


class Occurrence(NamedTuple):
    path: str
    rule: str
    text: str
    fingerprint: str
    # The lines that it stands in, with single spaces.
    quote: str
    context: Context
    line: int = 0
    # Its subject says more than its text, so its fingerprint names one claim wherever it stands.
    is_named: bool = False
    # Within a change, by lines of the new file: its line, if the change left that alone,
    kept_line: int | None = None
    # or else the unchanged lines above and below it.
    hunk: tuple[int, int] | None = None


def occurrence_of(finding: Finding) -> Occurrence:
    before, text, after = _split_excerpt(finding)
    above, _, left = before.rpartition("\n")
    right, _, below = after.partition("\n")
    quote = squeezed(
        squeezed(f"{left}.")[:-1][-QUOTE_MARGIN:]
        + text[:QUOTE_MARGIN]
        + (squeezed(f".{right}")[1:][:QUOTE_MARGIN] if len(text) <= QUOTE_MARGIN else "")
    )
    subject, text = finding.subject or "", squeezed(text)
    is_named = bool(subject) and subject not in text
    shape = [quote, finding.message]
    if is_named and subject in WORD.findall(quote):
        shape = [re.sub(rf"\b{re.escape(subject)}\b", "", part) for part in shape]
    context = Context(
        subject=_digest(subject),
        text=_digest(subject, text),
        message=_digest(subject, finding.message),
        cause=_digest(subject, finding.cause or finding.message),
        shape=_digest(text, *shape),
        above=_digest(_first_words(above.split("\n")[::-1])),
        below=_digest(_first_words(below.split("\n"))),
        phrase=_digest(*_phrase(before, after) or [quote]),
    )
    path = as_unicode(finding.path)
    return Occurrence(
        path, finding.rule, text, finding.fingerprint, quote, context, finding.line, is_named
    )


def mentions(finding: Finding, document: Document) -> Iterator[Finding]:
    """The finding as it would stand at each place where the document has its text."""
    if not finding.text or finding.text not in document.text:
        return
    # A build option or a macro is set as `-DNAME`.
    whole = re.finditer(rf"(?:(?<!\w)|(?<=-D)){re.escape(finding.text)}(?!\w)", document.text)
    for found in islice(whole, MOST_MENTIONS):
        (line, column), (end_line, end_column) = map(document.position, found.span())
        yield finding._replace(
            path=document.path,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            excerpt=document.excerpt(*found.span()),
        )


def squeezed(text: str) -> str:
    return " ".join(text.split())


def _split_excerpt(finding: Finding) -> list[str]:
    excerpt = finding.excerpt
    row = finding.line - excerpt.line
    start = sum(len(line) + 1 for line in excerpt.text.split("\n")[:row])
    start += finding.column - (1 if row else excerpt.column)
    parts = excerpt.text[:start], finding.text, excerpt.text[start + len(finding.text) :]
    return [as_unicode(part) for part in parts]


def _phrase(before: str, after: str) -> list[str]:
    """Within the paragraph. Empty if it has too few words to tell one sentence from another."""
    left = WORD.findall(before.rpartition("\n\n")[2])[-PHRASE_WORDS:]
    right = WORD.findall(after.partition("\n\n")[0])[:PHRASE_WORDS]
    return [*left, "", *right] if len(left + right) > PHRASE_WORDS else []


def _first_words(lines: list[str]) -> str:
    return next((" ".join(words) for line in lines if (words := WORD.findall(line))), "")


def _digest(*parts: str) -> str:
    return f"{zlib.crc32(as_unicode(chr(0).join(parts)).encode()):08x}"
