"""Everything that is known about one finding."""

from typing import Any

from sqlalchemy import Connection, select

from docwitness.store.findings import IN_RUN
from docwitness.store.search import finding_items
from docwitness.store.tables import (
    commits,
    findings,
    lives,
    run_findings,
    runs,
    triage,
    triaged,
)
from docwitness.store.values import MOVED

RUNS_SHOWN = 10


def load_finding(connection: Connection, finding_id: int) -> dict[str, Any] | None:
    if not (found := finding_items(connection, [finding_id])):
        return None
    return {
        **found[0],
        "moved_to": _heir(connection, finding_id) if found[0]["state"] == MOVED else None,
        "life": _events(connection, finding_id),
        "triage": _decisions(connection, finding_id),
        "runs": _runs(connection, finding_id),
    }


def _heir(connection: Connection, finding_id: int) -> int | None:
    ours = lives.alias()
    query = select(lives.c.finding_id).join(ours, ours.c.id == lives.c.continues)
    latest = query.where(ours.c.finding_id == finding_id).order_by(lives.c.id.desc())
    heir: int | None = connection.scalar(latest)
    return heir


def _events(connection: Connection, finding_id: int) -> list[dict[str, Any]]:
    """Oldest first, with what happened under the finding's former paths."""
    stretches = list(connection.execute(select(lives).where(lives.c.finding_id == finding_id)))
    if not stretches:
        return []
    earlier = stretches
    while unread := {life.continues for life in earlier} - {None, *(s.id for s in stretches)}:
        earlier = list(connection.execute(select(lives).where(lives.c.id.in_(unread))))
        stretches = stretches + earlier
    events: list[tuple[int, str]] = []
    for life in sorted(stretches, key=lambda life: life.id):
        is_back = events and life.beginning != MOVED
        events.append((life.began, "returned" if is_back else life.beginning))
        if life.ending not in (None, MOVED):
            events.append((life.ended, life.ending))
    query = select(*commits.c["position", "sha", "title", "author", "committed_at"]).where(
        commits.c.repository_id == stretches[0].repository_id,
        commits.c.position.in_({position for position, _ in events}),
    )
    described = {row.position: row._mapping for row in connection.execute(query)}
    return [{"event": event, **described[at]} for at, event in events if at in described]


def _decisions(connection: Connection, finding_id: int) -> list[dict[str, Any]]:
    query = select(triage).join(triaged).where(triaged.c.finding_id == finding_id)
    return [dict(row._mapping) for row in connection.execute(query.order_by(triage.c.id.desc()))]


def _runs(connection: Connection, finding_id: int) -> list[int]:
    query = (
        select(runs.c.id)
        .where(findings.c.id == finding_id, runs.c.id == run_findings.c.run_id, IN_RUN)
        .order_by(run_findings.c.id.desc())
    )
    return list(connection.scalars(query.limit(RUNS_SHOWN)))
