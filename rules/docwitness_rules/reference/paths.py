"""Holds links, and paths in running text, against the files of the repository."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.reference.layout import folder_of
from docwitness_rules.reference.mention_targets import mentioned_path
from docwitness_rules.reference.mentions import is_hypothetical, mentions, speaks_of_the_past
from docwitness_rules.reference.rulings import Ruling, undecided
from docwitness_rules.reference.whereabouts import is_record, is_vendored
from docwitness_rules.verdicts import Verdict

PAGES = "markdown", "rst", "asciidoc"
EXTERNAL_LINK = re.compile(r"[`*]*+(?:\]\(|\s*+<)https?:")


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
    folder = folder_of(document.path)
    for passage in document.passages:
        for offset, written in mentions(passage.text):
            start = passage.start + offset
            in_link = bisect_right(bounds, start) % 2
            if in_link or passage.text.endswith(("\\file ", "@file "), 0, offset):
                continue
            if ruling := evidence.ask(mentioned_path, folder, written):
                if ruling.dead:
                    span = offset, offset + len(written)
                    ruling = _excuse(ruling, document.path, passage.text, *span) or ruling
                yield ruling.verdict("dead-path", start, written)


def _excuse(ruling: Ruling, path: str, text: str, start: int, end: int) -> Ruling | None:
    if is_record(path) or speaks_of_the_past(text, start, end):
        return undecided("is named as a thing of the past")
    if ruling.state == "gone":
        return None
    if is_vendored(path) or EXTERNAL_LINK.match(text, end):
        return undecided("may be another project's")
    return (
        undecided("may be an example or an output") if is_hypothetical(text, start, end) else None
    )
