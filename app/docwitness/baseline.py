"""The baseline: a committed list of old findings that are no longer reported."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from docwitness.configuration.files import read_text
from docwitness_rules.errors import InputError
from docwitness_rules.report import Finding
from docwitness_rules.snapshot import Snapshot

# It holds JSON, but many repositories have git ignore `*.json`.
BASELINE_FILE = "docwitness.baseline"
VERSION = 1
QUOTED_CHARACTERS = 60


class Entry(NamedTuple):
    """The fingerprint identifies a finding. The rest lets it be reviewed, and follow a rename."""

    path: str
    rule: str
    text: str
    fingerprint: str


def render_baseline(findings: Iterable[Mapping[str, Any]]) -> str:
    """From `Finding.to_dict()`. One sorted line each and no line numbers, so diffs stay small."""
    import json

    entries = {
        Entry(f["path"], f["rule"], f["text"][:QUOTED_CHARACTERS], f["fingerprint"])
        for f in findings
    }
    lines = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in sorted(entries))
    return f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'


def load_baseline(snapshot: Snapshot) -> list[Entry]:
    text = read_text(snapshot, BASELINE_FILE)
    if text is None:
        return []
    import json

    try:
        stored = json.loads(text)
        is_newer = stored["version"] > VERSION
        rows = [] if is_newer else stored["findings"]
        entries = [Entry(*(str(row[field]) for field in Entry._fields)) for row in rows]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        fault = error if isinstance(error, ValueError) else "a field is missing or wrong"
        cause = "has a merge conflict" if "\n<<<<<<<" in text else f"is damaged ({fault})"
        raise InputError(f"{BASELINE_FILE} {cause}; `docwitness baseline` rewrites it") from error
    if is_newer:
        raise InputError(f"{BASELINE_FILE} was written by a newer release of docwitness")
    return entries


def match_baseline(
    findings: list[Finding], entries: list[Entry], snapshot: Snapshot
) -> list[Entry | None]:
    """For each finding, the entry that stands for it."""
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
