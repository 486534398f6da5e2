"""Stores a run, and reads it back."""

from typing import Any, NamedTuple

from sqlalchemy import Engine, insert, select

from docwitness.store.database import writing
from docwitness.store.tables import now, run_findings, runs
from docwitness_rules.report import Finding, Report, as_unicode


class Origin(NamedTuple):
    """Where a run came from. `source` is `api`, `pull_request`, `push` or `merge_group`."""

    source: str
    repository_id: int | None = None
    key: str | None = None
    title: str | None = None
    base: str | None = None
    head: str | None = None
    pull_request: int | None = None


def save_run(engine: Engine, report: Report, origin: Origin) -> int:
    """The run's id. A run with the same key is stored only once."""
    details = report._replace(findings=[], fixed=[]).to_dict()
    del details["findings"], details["fixed"]
    counts = {"new_count": len(report.findings), "fixed_count": len(report.fixed)}
    run = {**origin._asdict(), **counts, "created_at": now(), "details": details}
    with writing(engine) as connection:
        stored: int | None = None
        if origin.key:
            stored = connection.scalar(select(runs.c.id).where(runs.c.key == origin.key))
        if stored:
            return stored
        run_id: int = connection.execute(insert(runs).returning(runs.c.id), run).scalar_one()
        rows = [_row(run_id, finding, fixed=False) for finding in report.findings]
        rows += [_row(run_id, finding, fixed=True) for finding in report.fixed]
        if rows:
            connection.execute(insert(run_findings), rows)
    return run_id


def _row(run_id: int, finding: Finding, *, fixed: bool) -> dict[str, Any]:
    fields = "excerpt", "witness_excerpt", "cause", "safe"
    return {
        "run_id": run_id,
        "fixed": fixed,
        "fingerprint": finding.fingerprint,
        "finding": finding.to_dict(),
        "context": {field: as_unicode(getattr(finding, field)) for field in fields},
    }


def load_run(engine: Engine, run_id: int) -> dict[str, Any] | None:
    """The report as `/lint` answered it, with where and when it came from."""
    with engine.connect() as connection:
        run = connection.execute(select(runs).where(runs.c.id == run_id)).first()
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
