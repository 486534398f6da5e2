"""Reads runs a page at a time."""

from typing import Any

from sqlalchemy import Connection, func, select

from docwitness.store.filters import Page, Paging, RunFilter
from docwitness.store.tables import NO_REPOSITORY, findings, repositories, run_findings, runs

SUMMARY = select(
    runs.c.id.label("run_id"),
    *runs.c["source", "title", "base", "head", "pull_request", "created_at"],
    *runs.c["new_count", "fixed_count", "failure_count", "repository_id"],
    repositories.c.name.label("repo"),
    repositories.c.web_url,
).outerjoin(repositories)


def list_runs(connection: Connection, asked: RunFilter) -> Page[dict[str, Any]]:
    query = SUMMARY.order_by(runs.c.created_at.desc(), runs.c.id.desc())
    if asked.repo:
        query = query.where(repositories.c.name == asked.repo)
    if asked.source:
        query = query.where(runs.c.source == asked.source)
    return asked.wrap([dict(row._mapping) for row in connection.execute(asked.limit(query))])


def run_summary(connection: Connection, run_id: int) -> dict[str, Any] | None:
    """The run without its findings, and with only the sizes of its patches."""
    sizes = (func.length(patch).label(patch.name) for patch in runs.c["safe_patch", "full_patch"])
    query = SUMMARY.add_columns(runs.c.details, *sizes)
    row = connection.execute(query.where(runs.c.id == run_id)).first()
    return {**row._mapping, **row.details} if row else None


def findings_of_run(
    connection: Connection, run: dict[str, Any], paging: Paging
) -> Page[dict[str, Any]]:
    """New ones first, each with its present verdict. `id` is None for one that is not known."""
    known = (findings.c.fingerprint == run_findings.c.fingerprint) & (
        findings.c.repository_id == (run["repository_id"] or NO_REPOSITORY)
    )
    query = (
        select(*run_findings.c["fixed", "finding", "context"], *findings.c["id", "verdict"])
        .outerjoin_from(run_findings, findings, known)
        .where(run_findings.c.run_id == run["run_id"])
        .order_by(run_findings.c.id)
    )
    items = [
        {**row.finding, **row.context, "fixed": row.fixed, "id": row.id, "verdict": row.verdict}
        for row in connection.execute(paging.limit(query))
    ]
    return paging.wrap(items, run["new_count"] + run["fixed_count"])
