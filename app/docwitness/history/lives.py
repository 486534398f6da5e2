"""Begins and ends the lives of findings at one commit."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from docwitness.store.counts import recounting
from docwitness.store.findings import add_findings, body_of, ids_of, restate, rewrite_findings
from docwitness.store.tables import findings, lives
from docwitness.store.triage import inherit_triage
from docwitness.store.values import MOVED, chunks
from docwitness_rules.report import Finding, Report, as_unicode


class Point(NamedTuple):
    """A commit's place in the record of a branch."""

    repository_id: int
    position: int
    sha: str
    time: datetime


class Step(NamedTuple):
    """What differs at a commit, and the names of the two events."""

    beginning: str
    ending: str
    # Findings that are new here, or that read differently than before.
    standing: list[Finding]
    ended: set[str]
    # New fingerprint -> old fingerprint.
    renamed: dict[str, str]


def apply_change(connection: Connection, point: Point, parent: str, report: Report) -> None:
    """Record what the commit introduced, fixed and moved."""
    fixed = {finding.fingerprint: finding for finding in report.fixed}
    renamed = {f.fingerprint: old for old, f in report.carried.items() if f.fingerprint != old}
    # A fixed finding is shown as it last stood, which is in the parent.
    known = ids_of(connection, point.repository_id, fixed)
    with recounting(connection, known.values()):
        rewrite_findings(connection, {id_: fixed[key] for key, id_ in known.items()}, parent)
    # Habits can hide a finding from the record; a commit that only moves it did not introduce it.
    living = _open_lives(connection, ids_of(connection, point.repository_id, report.carried))
    carried = [finding for old, finding in report.carried.items() if old in living]
    step = Step("introduced", "fixed", report.findings + carried, set(fixed), renamed)
    _apply(connection, point, step)


def apply_scan(connection: Connection, point: Point, report: Report, *, is_root: bool) -> None:
    """Make the open findings equal a scan. Only a root commit is to blame for what that finds."""
    query = (
        select(findings.c.fingerprint, findings.c.body)
        .join(lives)
        .where(lives.c.repository_id == point.repository_id, lives.c.ended.is_(None))
    )
    stored = {row.fingerprint: row.body for row in connection.execute(query)}
    differing = [f for f in report.findings if stored.pop(f.fingerprint, None) != body_of(f)]
    # What could not be checked is not gone.
    failed = {(as_unicode(failure.path), failure.family) for failure in report.failures}
    skipped = {as_unicode(file.path) for file in report.skipped if not file.routine}
    gone = {
        fingerprint
        for fingerprint, body in stored.items()
        if body["path"] not in skipped
        and (body["path"], body["rule"].partition("/")[0]) not in failed
    }
    beginning = "introduced" if is_root else "found"
    _apply(connection, point, Step(beginning, "gone", differing, gone, {}))


def _apply(connection: Connection, point: Point, step: Step) -> None:
    standing = {finding.fingerprint: finding for finding in step.standing}
    ids = ids_of(connection, point.repository_id, {*standing, *step.ended, *step.renamed.values()})
    living = _open_lives(connection, ids)
    moved = {new: old for new, old in step.renamed.items() if old in living}
    endings = dict.fromkeys(step.ended & living.keys(), step.ending)
    endings |= dict.fromkeys(moved.values(), MOVED)
    with recounting(connection, ids.values()) as touched:
        rewrite_findings(
            connection, {ids[key]: standing[key] for key in standing.keys() & ids}, point.sha
        )
        unknown = [finding for key, finding in standing.items() if key not in ids]
        ids |= add_findings(connection, point.repository_id, unknown, point.sha)
        touched.update(ids.values())
        _end(connection, point, {living[key].id: ending for key, ending in endings.items()})
        born = [key for key in standing if key not in living or key in endings]
        former = {ids[key]: living[moved[key]] if key in moved else None for key in born}
        _begin(connection, point, step.beginning, former)
        inherit_triage(connection, {ids[old]: ids[new] for new, old in moved.items()})
        restate(connection, touched)


def _open_lives(connection: Connection, ids: dict[str, int]) -> dict[str, Any]:
    """By fingerprint."""
    query = select(*lives.c["id", "finding_id", "since"]).where(lives.c.ending.is_(None))
    by_finding = {
        life.finding_id: life
        for chunk in chunks(ids.values())
        for life in connection.execute(query.where(lives.c.finding_id.in_(chunk)))
    }
    return {key: by_finding[id_] for key, id_ in ids.items() if id_ in by_finding}


def _end(connection: Connection, point: Point, endings: dict[int, str]) -> None:
    end = {"ended": point.position, "ended_at": point.time}
    if rows := [{"life_id": id_, "ending": ending, **end} for id_, ending in endings.items()]:
        connection.execute(update(lives).where(lives.c.id == bindparam("life_id")), rows)


def _begin(connection: Connection, point: Point, beginning: str, former: dict[int, Any]) -> None:
    """`former` maps each finding to the life that it continues, or to None."""
    rows = [
        {
            "finding_id": finding_id,
            "repository_id": point.repository_id,
            "began": point.position,
            "began_at": point.time,
            "beginning": MOVED if life else beginning,
            "continues": life.id if life else None,
            "since": life.since if life else point.time,
        }
        for finding_id, life in former.items()
    ]
    if rows:
        connection.execute(insert(lives), rows)
