"""Finds, counts and groups findings, at a cost that does not grow with the table."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Text, desc, func, select, tuple_
from sqlalchemy import column as bare_column
from sqlalchemy import table as bare_table

from docwitness.store.filters import Causes, FindingFilter, Page
from docwitness.store.repositories import NO_NAME, repository_names
from docwitness.store.search_text import Term, terms
from docwitness.store.tables import KIND_FIELDS, counts, findings, repositories
from docwitness_rules.verdicts import SEVERITIES

Condition = ColumnElement[bool]
# Up to this many findings are fetched and sorted. More are met soon enough along the sort order.
FEW = 2000
# Where the totals do not tell, this many are read for a count, and this many are grouped.
MOST_READ = 20_000
MOST_GROUPED = 2000
LAST_CHARACTER = "\U0010ffff"
TRIGRAMS = bare_table("findings_search", bare_column("rowid"), bare_column("findings_search"))
SORT_KEYS = {
    "newest": findings.c["changed_at", "id"],
    "oldest": findings.c["changed_at", "id"],
    "severity": findings.c["rank", "changed_at", "id"],
    "rule": findings.c["rule", "changed_at", "id"],
    "path": findings.c["path", "line", "id"],
}
DESCENDING = ("newest", "severity")
# The same values as expressions, which no index serves.
UNINDEXED = {name: findings.c[name] + 0 for name in ("repository_id", "rank")} | {
    name: findings.c[name] + "" for name in ("state", "rule", "verdict", "cause", "fingerprint")
}
SHOWN = findings.c["id", "repository_id", "state", "verdict", "changed_at", "revision", "cause"]


class Kind(NamedTuple):
    """How many findings agree in all these fields."""

    repository_id: int
    state: str
    rule: str
    rank: int
    verdict: str
    total: int

    @property
    def family(self) -> str:
        return self.rule.partition("/")[0]


class Neighbours(NamedTuple):
    """Where a finding stands in a list, or would stand. `page` is None far down a long one."""

    previous: int | None
    next: int | None
    page: int | None


def kinds(connection: Connection, repository_id: int | None = None) -> list[Kind]:
    columns = counts.c["repository_id", "state", "rule", "value", "total"]
    query = select(*columns).where(counts.c.facet == "kind")
    if repository_id is not None:
        query = query.where(counts.c.repository_id == repository_id)
    return [
        Kind(repository, state, rule, int(value[0]), value[2:], total)
        for repository, state, rule, value, total in connection.execute(query).all()
    ]


def last_finding_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(findings.c.id))) or 0


def finding_items(connection: Connection, ids: list[int]) -> list[dict[str, Any]]:
    """Those of the findings that exist, in this order."""
    query = (
        select(*SHOWN, findings.c.body, repositories.c.name, repositories.c.web_url)
        .outerjoin(repositories, repositories.c.id == findings.c.repository_id)
        .where(findings.c.id.in_(ids))
    )
    items = {}
    for row in connection.execute(query).mappings():
        item = items[row["id"]] = {**row["body"], **row, "repo": row["name"] or NO_NAME}
        del item["body"], item["name"]
    return [items[id_] for id_ in ids if id_ in items]


class Search:
    def __init__(self, connection: Connection, asked: FindingFilter) -> None:
        self._connection = connection
        self._asked = asked
        self.names = repository_names(connection)
        self.kinds = kinds(connection)
        self._in_any_state = [kind for kind in self.kinds if self._fits(kind)]
        self._matching = [k for k in self._in_any_state if asked.state in (None, k.state)]
        self._candidates = sum(kind.total for kind in self._matching)
        exact = asked.file, asked.cause, asked.fingerprint
        self._totals_tell = not any((*exact, asked.path, asked.since, asked.until, asked.q))
        self._terms = terms(asked.q or "")

    def page(self) -> Page[dict[str, Any]]:
        # The ids first, so that the rows which are sorted or skipped are not read whole.
        ids = list(self._connection.scalars(self._asked.limit(self._sorted_ids())))
        is_last = len(ids) <= self._asked.per_page and (ids or not self._asked.offset)
        total = self._asked.offset + len(ids) if is_last else self._total()
        return self._asked.wrap(finding_items(self._connection, ids), total)

    def ids(self) -> list[int]:
        return list(self._connection.scalars(self._sorted_ids()))

    def neighbours(self, finding_id: int) -> Neighbours:
        """By the sort key, not by a position, as triage may have taken the finding off the list."""
        sort = self._asked.sort
        own = self._connection.execute(select(*SORT_KEYS[sort]).where(findings.c.id == finding_id))
        key, values = tuple_(*SORT_KEYS[sort]), tuple(own.one())
        before, after = (key < values, key > values)[:: -1 if sort in DESCENDING else 1]
        earlier = select(findings.c.id).where(*self._conditions, before)
        position = self._count(earlier.limit(FEW))
        return Neighbours(
            self._connection.scalar(self._sorted_ids(backwards=True).where(before).limit(1)),
            self._connection.scalar(self._sorted_ids().where(after).limit(1)),
            position // self._asked.per_page + 1 if position < FEW else None,
        )

    def by_state(self) -> Counter[str] | None:
        """What each choice of state would give, if the totals tell."""
        states: Counter[str] = Counter()
        for kind in self._in_any_state:
            states[kind.state] += kind.total
        return states if self._totals_tell else None

    def causes(self) -> Causes[dict[str, Any]]:
        """The findings in groups that share a cause, largest first."""
        asked, is_partial = self._asked, False
        if self._totals_tell and not (asked.severity or asked.verdict):
            query = select(
                *counts.c["repository_id", "state", "rule", "total"], counts.c.value.label("cause")
            ).where(counts.c.facet == "cause", *self._among(counts.c, "repository_id", "state"))
            if asked.rule:
                query = query.where(*self._among(counts.c, "rule"))
        else:
            ids = list(self._connection.scalars(self._sorted_ids().limit(MOST_GROUPED + 1)))
            is_partial = len(ids) > MOST_GROUPED
            fields = findings.c["repository_id", "state", "rule", "cause"]
            query = select(*fields, func.count().label("total"))
            query = query.where(findings.c.id.in_(ids[:MOST_GROUPED])).group_by(*fields)
        order = query.selected_columns["total", "rule", "cause", "repository_id", "state"]
        rows = self._connection.execute(asked.limit(query.order_by(*map(desc, order))))
        page = asked.wrap([{**row._mapping, "repo": self.names[row.repository_id]} for row in rows])
        return Causes.model_construct(**dict(page), is_partial=is_partial)

    def _sorted_ids(self, *, backwards: bool = False) -> Select[Any]:
        descends = (self._asked.sort in DESCENDING) != backwards
        order = (key.desc() if descends else key for key in SORT_KEYS[self._asked.sort])
        return select(findings.c.id).where(*self._conditions).order_by(*order)

    def _total(self) -> int | None:
        if self._totals_tell:
            return self._candidates
        if self._few is None and self._candidates > MOST_READ:
            return None
        return self._count(select(findings.c.id).where(*self._conditions))

    def _count(self, query: Select[Any]) -> int:
        counting = select(func.count()).select_from(query.subquery())
        return self._connection.execute(counting).scalar_one()

    def _fits(self, kind: Kind) -> bool:
        asked = self._asked
        return (
            asked.repo in (None, self.names.get(kind.repository_id))
            and (asked.rule is None or asked.rule in (kind.rule, kind.family))
            and asked.severity in (None, SEVERITIES[kind.rank])
            and asked.verdict in (None, kind.verdict)
        )

    def _among(self, columns: Any, *fields: str) -> list[Condition]:
        return [
            columns[field].in_(sorted({getattr(kind, field) for kind in self._matching}))
            for field in fields
        ]

    @cached_property
    def _conditions(self) -> list[Condition]:
        """Naming every value of an index's first columns lets it serve any filter and order."""
        indexed = self._indexed_fields()
        others = (field for field in KIND_FIELDS if field not in indexed)
        return [
            *([] if self._few is None else [findings.c.id.in_(self._few)]),
            *self._among(findings.c, *indexed),
            *self._among(UNINDEXED, *others),
            *self._tests(),
        ]

    def _indexed_fields(self) -> tuple[str, ...]:
        """Chooses the index, which a planner that knows no totals cannot."""
        if self._few is not None or self._streams:
            return ()
        if self._candidates > MOST_READ and self._asked.sort == "path":
            return "repository_id", "state"
        return KIND_FIELDS

    @cached_property
    def _streams(self) -> bool:
        """Where all match, or most of a large table is sifted, a page fills soonest by time."""
        asked, everything = self._asked, sum(kind.total for kind in self.kinds)
        sifts = any((asked.q, asked.cause, asked.path, asked.file))
        by_time = asked.sort in ("newest", "oldest")
        if not sifts:
            return by_time and self._candidates == everything
        return by_time and self._candidates > max(MOST_READ, everything / 2)

    @cached_property
    def _few(self) -> list[int] | None:
        """A short list of ids among which all that match are, if an index gives one."""
        for shortcut in self._shortcuts():
            if len(ids := list(self._connection.scalars(shortcut.limit(FEW)))) < FEW:
                return ids
            if self._streams or self._candidates <= MOST_READ:
                continue
            if self._count(shortcut.limit(MOST_READ)) < MOST_READ:
                listed = findings.c.id.in_(shortcut.correlate(None))
                fitting = select(findings.c.id).where(listed, *self._among(UNINDEXED, *KIND_FIELDS))
                return list(self._connection.scalars(fitting))
        return None

    def _tests(self) -> Iterator[Condition]:
        """The rest of the filter, written so that it draws the planner to no other index."""
        asked = self._asked
        for field in ("cause", "fingerprint"):
            if value := getattr(asked, field):
                yield UNINDEXED[field] == value
        if asked.file:
            yield findings.c.path + "" == asked.file
        if asked.path and asked.sort == "path":
            yield _starts_with(asked.path)
        elif asked.path:
            yield func.substr(findings.c.path, 1, len(asked.path)) == asked.path
        if asked.since:
            yield findings.c.changed_at >= datetime.combine(asked.since, time.min)
        if asked.until:
            yield findings.c.changed_at <= datetime.combine(asked.until, time.max)
        yield from map(_mentions, self._terms)

    def _shortcuts(self) -> Iterator[Select[Any]]:
        asked, ids = self._asked, select(findings.c.id)
        for field in ("fingerprint", "cause"):
            if value := getattr(asked, field):
                yield ids.where(findings.c[field] == value)
        placed = ids.where(*self._among(findings.c, "repository_id", "state"))
        if asked.file:
            yield placed.where(findings.c.path == asked.file)
        if asked.path:
            yield placed.where(_starts_with(asked.path))
        words = [term.start for term in self._terms]
        trigrams = {word[at : at + 3] for word in words for at in range(len(word) - 2)}
        if trigrams and self._connection.dialect.name == "sqlite":
            quoted = (trigram.replace('"', '""') for trigram in sorted(trigrams))
            wanted = " ".join(f'"{trigram}"' for trigram in quoted)
            yield select(TRIGRAMS.c.rowid).where(TRIGRAMS.c.findings_search.match(wanted))


def _mentions(term: Term) -> Condition:
    has_word = findings.c.searched.contains(term.word, autoescape=True)
    if term.line is None:
        return has_word
    # The path comes first in `searched`, folded by Python: SQLite's `lower` knows only ASCII.
    path = func.substr(findings.c.searched, 1, func.length(findings.c.path), type_=Text)
    return has_word | path.endswith(term.start, autoescape=True) & (findings.c.line == term.line)


def _starts_with(prefix: str) -> Condition:
    return (findings.c.path >= prefix) & (findings.c.path <= prefix + LAST_CHARACTER)
