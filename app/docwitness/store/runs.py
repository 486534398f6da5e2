"""Stores a run, and reads it back."""

from collections.abc import Hashable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, func, insert, select, update

from docwitness.store.bodies import body_of, context_of
from docwitness.store.counts import recounting
from docwitness.store.findings import IN_RUN, add_findings, changing, restate, rewrite_findings
from docwitness.store.recognition import Recognition, load_in_files
from docwitness.store.tables import NO_REPOSITORY, findings, now, run_findings, runs
from docwitness.store.values import DISMISSALS, WITHDRAWN, chunks, storable
from docwitness_rules.report import Finding, Report

# The ids of a report's findings, by `link_key`.
Links = dict[Hashable, int]
INSERT_RUN = insert(runs).returning(runs.c.id)


class Origin(NamedTuple):
    """Where a run came from: `api`, `pull_request`, `push`, `merge_group` or `commit`."""

    source: str
    repository_id: int | None = None
    key: str | None = None
    title: str | None = None
    base: str | None = None
    head: str | None = None
    pull_request: int | None = None


def save_run(engine: Engine, report: Report, origin: Origin) -> int:
    """The run's id. A run with the same key is stored only once."""
    with changing(engine) as connection:
        stored: int | None = None
        if origin.key:
            stored = connection.scalar(select(runs.c.id).where(runs.c.key == origin.key))
        if stored:
            return stored
        links = _propose(connection, origin.repository_id or NO_REPOSITORY, report, origin.head)
        return insert_run(connection, report, origin, now(), links)


def link_key(finding: Finding, *, fixed: bool) -> Hashable:
    """Not the fingerprint, as a lint and a scan number equal findings differently."""
    return fixed, finding.position, finding.identity


def _propose(connection: Connection, repository_id: int, report: Report, head: str | None) -> Links:
    """Make the findings of a run known. What the default branch says of them stays as it is."""
    paths = {finding.path for finding in (*report.findings, *report.fixed)}
    if not paths:
        return {}
    rows = load_in_files(connection, repository_id, paths)
    # What the base already had comes first, so that a copy is not taken for its original.
    older = [t.before for t in report.transitions if t.before and t.before.path in paths]
    known, new = Recognition.of(older), Recognition.of(report.findings)
    merged_since = known.among((row for row in rows if row.is_on_branch), "rewritten")
    new.among(merged_since, "edited", across_files=False)
    new.among_absent(connection, repository_id)

    versions = [(body_of(finding), head) for finding in report.findings]
    revived = {row.id: versions[at] for at, row in new.rows.items() if row.state == WITHDRAWN}
    unknown = [at for at in range(len(versions)) if at not in new.rows]
    with recounting(connection, revived) as touched:
        added = add_findings(connection, repository_id, [versions[at] for at in unknown])
        touched.update(added)
        rewrite_findings(connection, revived)
        for chunk in chunks(revived):
            listed = update(findings).where(findings.c.id.in_(chunk))
            connection.execute(listed.values(state="proposed"))
        restate(connection, revived)
    ids = {at: row.id for at, row in new.rows.items()} | dict(zip(unknown, added, strict=True))
    links = {link_key(older[at], fixed=True): row.id for at, row in known.rows.items()}
    return links | {link_key(report.findings[at], fixed=False): id_ for at, id_ in ids.items()}


def latest_run(engine: Engine, repository_id: int, head: str, pull_request: int) -> int:
    """Its id, or 0 if that commit of the pull request has not been checked."""
    query = select(func.max(runs.c.id)).filter_by(
        repository_id=repository_id, head=head, pull_request=pull_request
    )
    with engine.connect() as connection:
        return connection.scalar(query) or 0


def dismissed_in_run(engine: Engine, run_id: int) -> set[str]:
    """The fingerprints of those of its new findings that the bot keeps quiet about."""
    query = select(run_findings.c.fingerprint).where(
        run_findings.c.run_id == run_id,
        ~run_findings.c.fixed,
        IN_RUN,
        findings.c.verdict.in_(DISMISSALS),
    )
    with engine.connect() as connection:
        return set(connection.scalars(query))


def present_fingerprints(engine: Engine, run_id: int) -> dict[str, dict[str, str]]:
    """For each head of the run's pull request: its fingerprints -> those that they have in the run.

    A finding that the run lacks is left out, as another may have taken its fingerprint.
    """
    identity = func.coalesce(findings.c.moved_to, findings.c.id)
    with engine.connect() as connection:
        place = select(*runs.c["repository_id", "pull_request"]).where(runs.c.id == run_id)
        repository_id, pull_request = connection.execute(place).one()
        query = select(runs.c.id, runs.c.head, run_findings.c.fingerprint, identity).where(
            runs.c.repository_id == repository_id,
            runs.c.pull_request == pull_request,
            run_findings.c.run_id == runs.c.id,
            ~run_findings.c.fixed,
            IN_RUN,
        )
        rows = connection.execute(query).all()
    present = {id_: fingerprint for run, _, fingerprint, id_ in rows if run == run_id}
    by_head: dict[str, dict[str, str]] = {row.head: {} for row in rows}
    for _, head, fingerprint, id_ in rows:
        if id_ in present:
            by_head[head][fingerprint] = present[id_]
    return by_head


def insert_run(
    connection: Connection, report: Report, origin: Origin, at: datetime, links: Links
) -> int:
    details = report._replace(findings=[], fixed=[]).to_dict()
    del details["findings"], details["fixed"]
    run = {
        field: storable(value) if isinstance(value, str) else value
        for field, value in origin._asdict().items()
    }
    run |= {"new_count": len(report.findings), "fixed_count": len(report.fixed)}
    run |= {"failure_count": len(report.failures), "created_at": at, "details": details}
    run |= {"safe_patch": report.safe_patch, "full_patch": report.full_patch}
    run["changed_paths"] = sorted(map(storable, report.changed))
    run_id: int = connection.execute(INSERT_RUN, run).scalar_one()
    rows = [_row(run_id, finding, links, fixed=False) for finding in report.findings]
    rows += [_row(run_id, finding, links, fixed=True) for finding in report.fixed]
    if rows:
        connection.execute(insert(run_findings), rows)
    return run_id


def _row(run_id: int, finding: Finding, links: Links, *, fixed: bool) -> dict[str, Any]:
    return {
        "run_id": run_id,
        "finding_id": links.get(link_key(finding, fixed=fixed)),
        "fixed": fixed,
        "fingerprint": finding.fingerprint,
        "finding": finding.to_dict(),
        "context": context_of(finding),
    }


def load_run(engine: Engine, run_id: int) -> dict[str, Any] | None:
    """The report as `/lint` answered it, with where and when it came from."""
    with engine.connect() as connection:
        columns = runs.c["id", "created_at", "details", *Origin._fields]
        run = connection.execute(select(*columns).where(runs.c.id == run_id)).first()
        query = select(run_findings.c.fixed, run_findings.c.finding).where(
            run_findings.c.run_id == run_id
        )
        rows = connection.execute(query.order_by(run_findings.c.id)).all()
    if run is None:
        return None
    return {
        "run_id": run.id,
        **{field: getattr(run, field) for field in Origin._fields if field != "key"},
        "created_at": f"{run.created_at.isoformat()}Z",
        "findings": [finding for fixed, finding in rows if not fixed],
        "fixed": [finding for fixed, finding in rows if fixed],
        **run.details,
    }
