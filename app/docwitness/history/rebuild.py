"""Makes a record anew in a draft, and then puts that in its place, keeping ids and triage."""

import fcntl
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, Table, create_engine, delete, insert, select, update
from sqlalchemy.pool import NullPool

from docwitness.history.record import Record
from docwitness.home import home_folder, private_folder
from docwitness.store.counts import recounting
from docwitness.store.findings import (
    add_findings,
    changing,
    merge_findings,
    restate,
    rewrite_findings,
    withdraw_unseen,
)
from docwitness.store.recognition import Recognition, Stored, load_stored
from docwitness.store.tables import (
    commits,
    former_versions,
    metadata,
    periods,
    repositories,
    run_findings,
    runs,
)
from docwitness.store.values import STATES, chunks, upsert
from docwitness_rules.engine.workspace import code_stamp, digest
from docwitness_rules.errors import InputError


@contextmanager
def rebuilding(database: Engine, repository_id: int, old: Record, start: str) -> Iterator[Record]:
    """A record to fill. If the block fails, the old one stands, and the next call resumes."""
    with _drafts(database, repository_id) as folder:
        with database.connect() as connection:
            old.check_registered(connection)
        # Only the same code may continue a draft.
        file = folder / f"{digest((start, code_stamp('docwitness')))}.sqlite"
        for outdated in folder.iterdir():
            if not outdated.name.startswith(file.name):
                outdated.unlink()
        draft = create_engine(f"sqlite:///{file}", poolclass=NullPool, hide_parameters=True)
        with draft.begin() as connection:
            metadata.create_all(connection)
            row = upsert(connection, repositories).values(id=repository_id, name="", location="")
            connection.execute(row.on_conflict_do_nothing())
        yield Record(draft, repository_id)
        with draft.connect() as source, changing(database) as target:
            old.check_registered(target)
            _replace(source, target, repository_id)
        file.unlink()


@contextmanager
def discarding_draft(database: Engine, repository_id: int) -> Iterator[None]:
    """Deletes what an interrupted rebuild left, and lets none start until the block ends."""
    with _drafts(database, repository_id) as folder:
        shutil.rmtree(folder)
        yield


@contextmanager
def _drafts(database: Engine, repository_id: int) -> Iterator[Path]:
    """The folder for the repository's draft, which one process holds at a time."""
    folder = Path(home_folder(), "rebuilds", digest((str(database.url), repository_id)))
    private_folder(folder.parent)
    with folder.with_suffix(".lock").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another process is rebuilding this repository's history") from None
        private_folder(folder)
        yield folder


def _replace(source: Connection, target: Connection, repository_id: int) -> None:
    old = load_stored(target, repository_id)
    new = load_stored(source, repository_id, states=STATES)
    former_ids = _former_ids(source, old, new)
    ours = periods.c.repository_id == repository_id
    on_record = set(target.scalars(select(periods.c.finding_id).where(ours)))
    with recounting(target, (row.id for row in old)) as touched:
        for table in periods, former_versions, commits:
            target.execute(delete(table).where(table.c.repository_id == repository_id))
        known = [row for row in new if row.id in former_ids]
        fresh = [row for row in new if row.id not in former_ids]
        ids = {row.id: former_ids[row.id][0] for row in known}
        rewrite_findings(target, {ids[row.id]: (row.body, row.revision) for row in known})
        added = add_findings(target, repository_id, [(row.body, row.revision) for row in fresh])
        ids |= {row.id: id_ for row, id_ in zip(fresh, added, strict=True)}
        touched.update(added)
        for table in commits, periods, former_versions:
            _insert(target, table, _rows(source, table, ids))
        _replace_runs(source, target, repository_id, ids)
        merge_findings(target, {id_: first for first, *rest in former_ids.values() for id_ in rest})
        withdraw_unseen(target, on_record)
        restate(target, touched)
    coverage = source.scalar(select(repositories.c.coverage))
    repository = update(repositories).where(repositories.c.id == repository_id)
    target.execute(repository.values(coverage=coverage))


def _former_ids(source: Connection, old: list[Stored], new: list[Stored]) -> dict[int, list[int]]:
    """For each finding of the draft, the ids that it had. The first is the one to keep."""
    ids: dict[int, list[int]] = defaultdict(list)
    standing = [row for row in new if row.is_on_branch]
    current = Recognition([row.occurrence for row in standing])
    left = current.among_current(row for row in old if row.is_on_branch)
    for at, row in current.rows.items():
        ids[standing[at].id].append(row.id)

    owners, unknown = _owners(source, new), []
    for row in sorted(left + [r for r in old if not r.is_on_branch], key=lambda row: -row.id):
        if (owner := owners(row.revision, row.body["fingerprint"])) is None:
            unknown.append(row)
        else:
            ids[owner].append(row.id)

    # Their commits were rewritten, or they were only proposed.
    others = [row for row in new if row.id not in ids]
    similar = Recognition([row.occurrence for row in others])
    similar.among(unknown, "edited")
    for at, row in similar.rows.items():
        ids[others[at].id].append(row.id)
    return dict(ids)


def _owners(source: Connection, new: list[Stored]) -> Callable[[str | None, str], int | None]:
    """Tells which finding of the draft had a fingerprint at a commit."""
    positions = {row.sha: row.position for row in source.execute(select(commits))}
    spans, versions, holders = defaultdict(list), defaultdict(list), defaultdict(set)
    for period in source.execute(select(periods)):
        spans[period.finding_id].append(range(period.began, period.ended or len(positions)))
    for former in source.execute(select(former_versions).order_by(former_versions.c.id)):
        versions[former.finding_id].append((former.position, former.body["fingerprint"]))
    for row in new:
        versions[row.id].append((len(positions), row.body["fingerprint"]))
        for _, fingerprint in versions[row.id]:
            holders[fingerprint].add(row.id)

    def owner(sha: str | None, fingerprint: str) -> int | None:
        position = positions.get(sha, -1)
        for id_ in holders[fingerprint]:
            held = next(then for until, then in versions[id_] if position < until)
            if held == fingerprint and any(position in span for span in spans[id_]):
                return id_
        return None

    return owner


def _replace_runs(
    source: Connection, target: Connection, repository_id: int, ids: dict[int, int]
) -> None:
    ours = (runs.c.repository_id == repository_id) & (runs.c.source == "commit")
    former = {run.head: run.id for run in target.execute(select(*runs.c["head", "id"]).where(ours))}
    target.execute(delete(runs).where(ours))
    run_ids = {}
    for run in source.execute(select(runs).order_by(runs.c.id)).mappings():
        values = {key: value for key, value in run.items() if key != "id"}
        values |= {"id": former[run["head"]]} if run["head"] in former else {}
        run_ids[run["id"]] = target.scalar(insert(runs).returning(runs.c.id), values)
    reported = _rows(source, run_findings, ids)
    _insert(target, run_findings, (row | {"run_id": run_ids[row["run_id"]]} for row in reported))


def _rows(source: Connection, table: Table, ids: dict[int, int]) -> Iterator[dict[str, Any]]:
    """In order, without ids of their own, and with the ids that their findings have now."""
    columns = (column for column in table.c if column.name != "id")
    for row in source.execute(select(*columns).order_by(*table.primary_key)).mappings():
        yield {key: ids.get(value) if key == "finding_id" else value for key, value in row.items()}


def _insert(target: Connection, table: Table, rows: Iterator[dict[str, Any]]) -> None:
    for chunk in chunks(rows):
        target.execute(insert(table), chunk)
