"""Runs the markup rules on the files that are rendered."""

from collections.abc import Iterable, Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

# Markup there is a sample, or is finished by a template engine.
SAMPLE = lazy_regex(r"(?i)(?:^|/)(?:tests?|testing|_?templates?)/(?!(?:.*/)?readme)|\.in$")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if SAMPLE.search(document.path):
        return
    if document.fragment:
        if document.language in ("rst", "markdown", "asciidoc"):
            yield Undecided(0, "the patch shows too little of the page to tell how it renders")
        return
    # A bare patch needs none of the rules.
    from docwitness_rules.checks.markup.dispatch import findings

    found = _one_rule_for_each_line(document, findings(document, evidence))
    yield from found
    if not found and document.language in ("rst", "markdown", "asciidoc"):
        yield Holds()


def _one_rule_for_each_line(
    document: Document, found: Iterable[Contradicted]
) -> list[Contradicted]:
    last_on: dict[int, Contradicted] = {}
    kept = []
    for finding in found:
        lines = range(document.line_of(finding.start), document.line_of(finding.end) + 1)
        earlier = (last_on[line] for line in lines if line in last_on)
        if all(other.rule == finding.rule and other.end <= finding.start for other in earlier):
            kept.append(finding)
            last_on.update(dict.fromkeys(lines, finding))
    return kept
