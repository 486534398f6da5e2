"""The stored history of one branch. Each method is one transaction, so a kill loses no half."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, delete, insert, select, update

from docwitness.history.lives import Point, apply_change, apply_scan
from docwitness.history.log import Commit
from docwitness.store.counts import recounting
from docwitness.store.findings import changing, forget_unseen, restate, withdraw_unseen
from docwitness.store.runs import Origin, insert_run
from docwitness.store.tables import commits, lives, repositories, runs
from docwitness.store.values import indexable
from docwitness_rules.report import Report


class OvertakenError(Exception):
    """Another process changed the record since it was read."""


class Record:
    def __init__(self, database: Engine, repository_id: int) -> None:
        self._database = database
        self._id = repository_id
        self._commits = select(commits).where(commits.c.repository_id == repository_id)
        with database.connect() as connection:
            query = self._commits.with_only_columns(commits.c.sha).order_by(commits.c.position)
            self.shas: list[str] = list(connection.scalars(query))

    def append(
        self,
        commit: Commit,
        change: Report | None,
        scan: Report | None,
        error: str | None,
        *,
        is_root: bool,
    ) -> None:
        point = Point(self._id, len(self.shas), commit.sha, commit.committed_at)
        place = {"repository_id": self._id, "position": point.position}
        with self._changing() as connection:
            row = {**commit._asdict(), **place, "error": error and indexable(error)}
            connection.execute(insert(commits), row)
            if change:
                apply_change(connection, point, self.shas[-1], change)
            if change and (change.findings or change.fixed or change.failures):
                origin = Origin("commit", self._id, None, commit.title, self.shas[-1], commit.sha)
                insert_run(connection, change, origin, commit.committed_at)
            if scan:
                self._reconcile(connection, point, scan, is_root=is_root)
        self.shas.append(commit.sha)

    def reconcile(self, scan: Report) -> None:
        """Make the open findings equal a scan of the last commit."""
        with self._changing() as connection:
            last = self._commits.where(commits.c.position == len(self.shas) - 1)
            row = connection.execute(last).one()
            point = Point(self._id, row.position, row.sha, row.committed_at)
            self._reconcile(connection, point, scan, is_root=False)

    def rewind(self, kept: int) -> None:
        """Forget all but the first `kept` commits, and what happened in them. Triage stays."""
        ours = lives.c.repository_id == self._id
        began, ended = ours & (lives.c.began >= kept), ours & (lives.c.ended >= kept)
        dropped = (commits.c.repository_id == self._id) & (commits.c.position >= kept)
        their_runs = delete(runs).where(
            runs.c.repository_id == self._id,
            runs.c.source == "commit",
            runs.c.head.in_(select(commits.c.sha).where(dropped)),
        )
        with self._changing() as connection:
            affected = connection.scalars(select(lives.c.finding_id).where(began | ended))
            with recounting(connection, affected) as touched:
                connection.execute(delete(lives).where(began))
                reopened = {"ended": None, "ended_at": None, "ending": None}
                connection.execute(update(lives).where(ended).values(reopened))
                connection.execute(their_runs)
                connection.execute(delete(commits).where(dropped))
                forget_unseen(connection, touched)
                withdraw_unseen(connection, touched)
                restate(connection, touched)
        del self.shas[kept:]

    def _reconcile(
        self, connection: Connection, point: Point, scan: Report, *, is_root: bool
    ) -> None:
        apply_scan(connection, point, scan, is_root=is_root)
        repository = update(repositories).where(repositories.c.id == self._id)
        connection.execute(repository.values(coverage=scan.coverage))

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        expected = (len(self.shas) - 1, self.shas[-1]) if self.shas else None
        with changing(self._database) as connection:
            query = self._commits.order_by(commits.c.position.desc()).limit(1)
            last = connection.execute(query).first()
            if (last and (last.position, last.sha)) != expected:
                raise OvertakenError
            yield connection
