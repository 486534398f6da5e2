"""Holds links, and paths in running text, against the files of the repository."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.readers.parts import Prose
from docwitness_rules.reference.mention_targets import addressed_path, mentioned_path
from docwitness_rules.reference.mentions import (
    ADDRESS,
    CLUE,
    is_hypothetical,
    mentions,
    speaks_of_the_past,
)
from docwitness_rules.reference.pathnames import folder_of
from docwitness_rules.reference.rulings import Ruling, undecided
from docwitness_rules.reference.whereabouts import is_record, is_vendored
from docwitness_rules.verdicts import Verdict

PAGES = "markdown", "rst", "asciidoc"
EXTERNAL_LINK = re.compile(r"[`*]{0,4}+(?:\]\(|\s*+<|: )https?:\S{0,500}+")
FILE_COMMAND = re.compile(r"[@\\]file[ \t]++\Z")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    # The starts and ends of the links' targets, in order.
    bounds: list[int] = []
    if document.language in PAGES:
        # Comments, and so most patches, need none of the code for links.
        from docwitness_rules.reference.linking import link_verdicts
        from docwitness_rules.reference.links import links

        for link in links(document):
            bounds += link.start, link.start + len(link.target)
            yield from link_verdicts(link, document, evidence)
    for passage in document.passages:
        if not CLUE.search(passage.text):
            continue
        yield from _mention_verdicts(passage, document.path, evidence, bounds)
        if "github.com/" in passage.text and not is_record(document.path):
            yield from _address_verdicts(passage, evidence)


def _mention_verdicts(
    passage: Prose, path: str, evidence: Evidence, link_bounds: list[int]
) -> Iterator[Verdict]:
    for offset, written in mentions(passage.text):
        in_link = bisect_right(link_bounds, passage.start + offset) % 2
        if in_link or FILE_COMMAND.search(passage.text, max(offset - 20, 0), offset):
            continue
        if ruling := evidence.ask(mentioned_path, folder_of(path), written):
            if ruling.dead:
                ruling = (
                    _excuse(ruling, path, passage.text, offset, offset + len(written)) or ruling
                )
            yield ruling.verdict("dead-path", passage.start + offset, written)


def _address_verdicts(passage: Prose, evidence: Evidence) -> Iterator[Verdict]:
    for match in ADDRESS.finditer(passage.text):
        written = match[2].rstrip(".")
        if ruling := evidence.ask(addressed_path, match[1], written):
            yield ruling.verdict("dead-link", passage.start + match.start(2), written)


def _excuse(ruling: Ruling, path: str, text: str, start: int, end: int) -> Ruling | None:
    if is_record(path) or speaks_of_the_past(text, start, end):
        return undecided("is named as a thing of the past")
    link = EXTERNAL_LINK.match(text, end)
    names = filter(None, (ruling.target, ruling.fix))
    if link and not (ruling.state == "gone" and any(f"/{name}" in link[0] for name in names)):
        return undecided("is the text of a link that leads elsewhere")
    if ruling.state == "gone":
        return None
    if is_vendored(path):
        return undecided("may be another project's")
    return undecided("may be an example or output") if is_hypothetical(text, start, end) else None
