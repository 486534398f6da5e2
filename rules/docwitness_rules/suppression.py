"""Which findings a file's own comments and the configuration waive."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from docwitness_rules.config import Config, PathIgnore
from docwitness_rules.directives import (
    EVERYTHING,
    Directive,
    read_codespell_directives,
    read_directives,
)
from docwitness_rules.document import Document
from docwitness_rules.patterns import matching_spans, occurs
from docwitness_rules.report import Finding

Span = tuple[int, int]


class _NamedSpans:
    """Spans under names. A look-up is a binary search, as a file may hold thousands."""

    def __init__(self, named: Iterable[tuple[str, Span]]) -> None:
        spans: dict[str, list[Span]] = defaultdict(list)
        for name, span in sorted(named):
            spans[name].append(span)
        self._starts = {name: [start for start, _ in spans[name]] for name in spans}
        self._reach = {name: list(accumulate((e for _, e in spans[name]), max)) for name in spans}

    def overlap(self, name: str, span: Span) -> bool:
        earlier = bisect_left(self._starts.get(name, ()), span[1])
        return earlier > 0 and self._reach[name][earlier - 1] > span[0]


def unsuppressed(findings: Iterable[Finding], document: Document, config: Config) -> list[Finding]:
    waived = _NamedSpans(_waivers(document, config))

    def is_waived(finding: Finding) -> bool:
        if any(ignores(entry, finding) for entry in config.path_ignores):
            return True
        words = config.ignored_words if finding.family == "spelling" else None
        if words and occurs(words, finding.text):
            return True
        span = _span(finding, document)
        return any(waived.overlap(name, span) for name in _names_of(finding))

    return [f._replace(severity=config.severity_of(f)) for f in findings if not is_waived(f)]


def _waivers(document: Document, config: Config) -> Iterable[tuple[str, Span]]:
    ours = list(read_directives(document))
    theirs = list(read_codespell_directives(document))
    for directive in theirs + (ours if config.inline_suppression else []):
        yield directive.name, (directive.start, directive.end)
    # A directive may name the very word that it allows.
    yield from ((EVERYTHING, directive.span) for directive in theirs + ours)
    if config.ignored_text:
        yield from (("spelling", s) for s in matching_spans(config.ignored_text, document.text))


def ignores(entry: PathIgnore, finding: Finding) -> bool:
    named = finding.rule in entry.names or finding.family in entry.names
    return named and bool(entry.paths.verdict(finding.path))


def idle_directives(findings: Iterable[Finding], document: Document) -> list[Directive]:
    """The directives of a file that cover none of its findings."""
    found = _NamedSpans((name, _span(f, document)) for f in findings for name in _names_of(f))
    return [d for d in read_directives(document) if not found.overlap(d.name, (d.start, d.end))]


def _names_of(finding: Finding) -> set[str]:
    """What a directive may call this finding."""
    words = finding.text.lower(), (finding.subject or "").lower()
    return {EVERYTHING, finding.family, finding.rule, *filter(None, words)}


def _span(finding: Finding, document: Document) -> Span:
    start = document.offset_of(finding.line) + finding.column - 1
    end = document.offset_of(finding.end_line) + finding.end_column - 1
    return start, max(end, start + 1)


def how_to_silence(rule: str) -> str:
    """One sentence for a finding's help. It quotes nothing from the linted text."""
    comment = f"put `docwitness: ignore-next-line[{rule}]` in a comment above"
    if rule == "spelling/nonword":
        return f"To silence this, add the word to `words` in docwitness.toml, or {comment}."
    return f"To silence this, {comment}."
