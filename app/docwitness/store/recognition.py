"""Finds the stored finding that a reported one is. A fingerprint alone does not tell."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, select

from docwitness.store.bodies import Body, finding_of
from docwitness.store.tables import findings, former_versions, periods
from docwitness.store.values import STATES, WITHDRAWN, chunks, indexable
from docwitness_rules.engine.matching import Reach, match
from docwitness_rules.engine.occurrences import Occurrence, occurrence_of
from docwitness_rules.report import Finding

IS_ON_BRANCH = exists().where(periods.c.finding_id == findings.c.id, periods.c.ended.is_(None))


class Stored(NamedTuple):
    id: int
    state: str
    revision: str | None
    body: Body
    # It has a period that has not ended.
    is_on_branch: bool

    @property
    def occurrence(self) -> Occurrence:
        return occurrence_of(finding_of(self.body))._replace(fingerprint=self.body["fingerprint"])

    @property
    def quote(self) -> str:
        # The first release stored none.
        return self.body.get("quote") or self.occurrence.quote

    @property
    def line_in_file(self) -> tuple[str, ...]:
        """With its own text and subject, as a line may have several findings."""
        body = self.body
        return body["path"], body["rule"], self.quote, body["text"], body.get("subject") or ""


def load_stored(
    connection: Connection,
    repository_id: int,
    *conditions: ColumnElement[bool],
    states: Sequence[str] = (*STATES, WITHDRAWN),
) -> list[Stored]:
    """In the order of their places. Of several at one place, the newest first."""
    query = select(*findings.c["id", "state", "revision", "body"], IS_ON_BRANCH).where(
        findings.c.repository_id == repository_id, findings.c.state.in_(states), *conditions
    )
    rows = [Stored._make(row) for row in connection.execute(query)]
    return sorted(rows, key=lambda s: (s.body["path"], s.body["line"], s.body["column"], -s.id))


def load_in_files(connection: Connection, repository_id: int, paths: Iterable[str]) -> list[Stored]:
    return [
        row
        for chunk in chunks(sorted(set(map(indexable, paths))))
        for row in load_stored(connection, repository_id, findings.c.path.in_(chunk))
    ]


def _load_withdrawn(connection: Connection, repository_id: int, rules: set[str]) -> list[Stored]:
    """In every version, as a rebase brings back the first, and a squash the last."""
    similar = findings.c.rule.in_(rules)
    rows = {r.id: r for r in load_stored(connection, repository_id, similar, states=[WITHDRAWN])}
    query = select(*former_versions.c["finding_id", "body"]).order_by(former_versions.c.id)
    earlier = [
        rows[id_]._replace(body=body)
        for chunk in chunks(rows)
        for id_, body in connection.execute(query.where(former_versions.c.finding_id.in_(chunk)))
    ]
    return [*earlier, *rows.values()]


class Recognition:
    """Gives stored findings to reported ones, each at most once, from the surest source down."""

    def __init__(self, found: Iterable[Occurrence]) -> None:
        self._single = dict(enumerate(found))
        # By the index of the reported finding.
        self.rows: dict[int, Stored] = {}
        self._taken: set[int] = set()

    @classmethod
    def of(cls, found: Iterable[Finding]) -> "Recognition":
        return cls(map(occurrence_of, found))

    def among_current(self, rows: Iterable[Stored]) -> list[Stored]:
        """For rows of the same commit, where fingerprints do tell. Returns those left over."""
        index = {(found.fingerprint, found.quote): at for at, found in self._single.items()}
        left = []
        for row in rows:
            if (at := index.pop((row.body["fingerprint"], row.quote), None)) is None:
                left.append(row)
            else:
                self._give(at, row)
        return self.among(left, "rewritten")

    def among(
        self, rows: Iterable[Stored], reach: Reach, *, across_files: bool = True
    ) -> list[Stored]:
        """Returns the rows that are left over."""
        rows, single = list(rows), list(self._single)
        rules = {found.rule for found in self._single.values()}
        possible = [row for row in rows if row.body["rule"] in rules and row.id not in self._taken]
        old, new = [row.occurrence for row in possible], list(self._single.values())
        pairs = match(old, new, reach, across_files=across_files)
        for index, at in pairs.items():
            # A row may be there in several versions.
            if possible[index].id not in self._taken:
                self._give(single[at], possible[index])
        return [row for row in rows if row.id not in self._taken]

    def among_absent(self, connection: Connection, repository_id: int) -> None:
        """Those that were proposed or withdrawn, and those that come back after they had ended."""
        if not (rules := {found.rule for found in self._single.values()}):
            return
        nearby = load_in_files(connection, repository_id, (f.path for f in self._single.values()))
        withdrawn = _load_withdrawn(connection, repository_id, rules)
        unfixed = [r for r in nearby if not r.is_on_branch and r.state not in ("fixed", WITHDRAWN)]
        # A line that the file still has elsewhere was more likely copied than brought back.
        standing = {row.line_in_file for row in nearby if row.is_on_branch}
        fixed = [row for row in nearby if row.state == "fixed" and row.line_in_file not in standing]
        self.among(unfixed + withdrawn + fixed, "same", across_files=False)
        # Years after a fix, a merely similar sentence with the same fault is a new finding.
        self.among(unfixed, "edited", across_files=False)
        # Rewritten commits may bring a finding back under another path.
        self.among(withdrawn, "edited")

    def _give(self, at: int, row: Stored) -> None:
        self.rows[at] = row
        self._taken.add(row.id)
        del self._single[at]
