"""The baseline: a committed list of old findings that are no longer reported."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from docwitness.configuration.files import read_text
from docwitness_rules.engine.occurrences import Context, Occurrence, occurrence_of, squeezed
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.report import Finding, Report, as_unicode
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Snapshot

# It holds JSON, but many repositories have git ignore `*.json`.
BASELINE_FILE = "docwitness.baseline"
VERSION = 1
QUOTED_CHARACTERS = 60
REQUIRED = "path", "rule", "text", "fingerprint"


class BaselineEntry(NamedTuple):
    path: str
    rule: str
    text: str
    fingerprint: str
    # Its line, and digests of what surrounds it. An entry without them goes by its fingerprint.
    quote: str = ""
    context: str = ""


def entry_of(finding: Finding) -> BaselineEntry:
    found, text = occurrence_of(finding), as_unicode(finding.text[:QUOTED_CHARACTERS])
    context = " ".join(found.context)
    return BaselineEntry(found.path, found.rule, text, found.fingerprint, found.quote, context)


def distinct_entries(findings: Iterable[Mapping[str, Any]]) -> list[BaselineEntry]:
    """From entries, or stored findings, as dictionaries. Sorted, and one for each finding."""
    entries = {(entry.fingerprint, entry.quote): entry for entry in map(_entry_in, findings)}
    quoted = {fingerprint for fingerprint, quote in entries if quote}
    return sorted(e for e in entries.values() if e.context or e.fingerprint not in quoted)


def render_baseline(findings: Iterable[Mapping[str, Any]]) -> str:
    """One sorted line for each, and no line numbers, so that diffs stay small."""
    import json

    rows = (e._asdict().items() for e in distinct_entries(findings))
    entries = ({key: value for key, value in row if value or key in REQUIRED} for row in rows)
    lines = ",".join(f"\n    {json.dumps(entry)}" for entry in entries)
    return f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'


def _entry_in(row: Mapping[str, Any]) -> BaselineEntry:
    path, rule, text, fingerprint = (str(row[field]) for field in REQUIRED)
    optional = (str(row.get(field, "")) for field in ("quote", "context"))
    return BaselineEntry(path, rule, text[:QUOTED_CHARACTERS], fingerprint, *optional)


def load_baseline(snapshot: Snapshot) -> list[BaselineEntry]:
    text = read_text(snapshot, BASELINE_FILE)
    if text is None:
        return []
    import json

    try:
        stored = json.loads(text)
        is_newer = stored["version"] > VERSION
        rows = [] if is_newer else stored["findings"]
        entries = [_entry_in(row) for row in rows]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        fault = error if isinstance(error, ValueError) else "a field is missing or wrong"
        cause = "has a merge conflict" if "\n<<<<<<<" in text else f"is damaged ({fault})"
        raise InputError(f"{BASELINE_FILE} {cause}; `docwitness baseline` rewrites it") from error
    if is_newer:
        raise InputError(f"{BASELINE_FILE} was written by a newer release of docwitness")
    return entries


def match_baseline(
    report: Report, entries: list[BaselineEntry], snapshot: Snapshot
) -> list[BaselineEntry | None]:
    """For each of the report's findings, the entry that stands for it."""
    if not (entries and report.findings):
        return [None] * len(report.findings)
    # In a lint, the findings that were there before have the first claim to an entry.
    older = [t.reported for t in report.transitions if t.before and t.reported]
    quoted = [entry for entry in entries if _has_context(entry)]
    taken = set(_by_text(older, quoted, snapshot))
    matches = _by_text(report.findings, [entry for entry in quoted if entry not in taken], snapshot)
    others = [entry for entry in entries if not _has_context(entry)]
    return [
        by_text or by_fingerprint
        for by_text, by_fingerprint in zip(
            matches, _by_fingerprint(report.findings, others, snapshot), strict=True
        )
    ]


def beyond_a_scan(entries: list[BaselineEntry], snapshot: Snapshot) -> list[BaselineEntry]:
    """Those that rest on a change, so that a plain scan cannot show them, and whose line stands."""
    from docwitness_rules.engine.aftermath import rules_resting_on_change

    rules = rules_resting_on_change()
    return [e for e in entries if e.rule in rules and e.quote in (_text_of(snapshot, e.path) or "")]


def _has_context(entry: BaselineEntry) -> bool:
    return len(entry.context.split()) == len(Context._fields)


def _by_text(
    findings: list[Finding], entries: list[BaselineEntry], snapshot: Snapshot
) -> list[BaselineEntry | None]:
    """In its own file first. An entry goes to another file only if its line has left."""
    from docwitness_rules.engine.matching import match

    old = [
        Occurrence(e.path, e.rule, e.text, e.fingerprint, e.quote, Context(*e.context.split()))
        for e in entries
    ]
    new = [occurrence_of(finding)._replace(line=0) for finding in findings] if old else []
    pairs = match(old, new, across_files=False)
    matched = {at: entries[index] for index, at in pairs.items()}
    single = [at for at in range(len(new)) if at not in matched]
    rules, used = (
        {new[at].rule for at in single},
        Counter((new[at].path, new[at].quote) for at in matched),
    )
    text_of = cache(partial(_text_of, snapshot))
    left = [
        index
        for index, entry in enumerate(entries)
        if index not in pairs and entry.rule in rules and (text := text_of(entry.path)) is not None
        if text.count(entry.quote) <= used[entry.path, entry.quote]
    ]
    moved = match([old[index] for index in left], [new[at] for at in single], "edited")
    matched |= {single[at]: entries[left[index]] for index, at in moved.items()}
    return [matched.get(at) for at in range(len(findings))]


def _text_of(snapshot: Snapshot, path: str) -> str | None:
    """With single spaces, as quotes have them. None if it is not known."""
    if snapshot.files.get(path, SYMLINK) in (SYMLINK, SUBMODULE):
        return "" if snapshot.complete else None
    try:
        data = snapshot.read(path)
    except UnreadableError:
        return None
    return squeezed(data.decode(errors="replace")) if isinstance(data, bytes) else None


def _by_fingerprint(
    findings: list[Finding], entries: list[BaselineEntry], snapshot: Snapshot
) -> list[BaselineEntry | None]:
    by_fingerprint = {entry.fingerprint: entry for entry in entries}
    matches = [by_fingerprint.get(finding.fingerprint) for finding in findings]
    homeless = [entry for entry in entries if entry.path not in snapshot.files]
    wanted = {(entry.rule, entry.text) for entry in homeless}
    moved = [
        (number, finding)
        for number, finding in enumerate(findings)
        if not matches[number] and (finding.rule, finding.text[:QUOTED_CHARACTERS]) in wanted
    ]
    # History is slow to read, so it is asked only when a rename could explain a finding.
    old_names = _old_names({entry.path for entry in homeless}, snapshot) if moved else {}
    for number, finding in moved:
        if old := old_names.get(finding.path):
            matches[number] = by_fingerprint.get(finding._replace(path=old).fingerprint)
    return matches


def _old_names(paths: set[str], snapshot: Snapshot) -> dict[str, str]:
    former = snapshot.former_paths()
    old_names = {}
    for old in sorted(paths):
        seen, path = set(), old
        while path not in snapshot.files and path not in seen and (new := former.get(path)):
            seen.add(path)
            path = new
        old_names[path] = old
    return old_names
