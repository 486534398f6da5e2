"""The last result of each check on each file, reused while its blob and its answers stand."""

import functools
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from docwitness_rules.engine.answers import Answers, Readers, take_edges
from docwitness_rules.engine.catalogs import Reading
from docwitness_rules.engine.checking import NOTHING, Outcome, Result, check_files
from docwitness_rules.engine.reads import Node
from docwitness_rules.engine.rehearsal import rehearse
from docwitness_rules.engine.shards import ShardedMap
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import BATCH_FILES
from docwitness_rules.errors import InputError
from docwitness_rules.evidence import Asked
from docwitness_rules.languages import language_of
from docwitness_rules.questions import question_named
from docwitness_rules.rule import Check, resolve

Outcomes = dict[str, dict[Check, Outcome]]  # by path
Holds = tuple[tuple[str | None, int], ...]  # as in `Outcome`
# In place of a path: all files together.
EVERYWHERE = ""
# A scan that checks fewer files leaves `Ledger.former` as it is, for the next lint.
MIN_FORMER_FILES = 8
# A change to more files is seldom undone, so the results that it replaces are not kept.
MAX_FORMER_FILES = 500


class Row(NamedTuple):
    """The checks that have run on a file, by their `run`, with the answers that they rest on."""

    blob: str
    checks: frozenset[str]
    asked: dict[str, Asked]
    # Kept apart from the outcomes, as a scan of all files needs only their totals.
    holds: dict[str, Holds]

    @property
    def questions(self) -> set[Node]:
        return set().union(*self.asked.values())


NO_ROW = Row("", frozenset(), {}, {})
Entry = tuple[Row, dict[str, Outcome]]  # all that is kept of a file


class Work(NamedTuple):
    """What brings some checks up to date on some files."""

    # By path, the checks to run. With none, the file is no longer checked.
    due: dict[str, list[Check]]
    # The checks, with the files that were looked at for them, or None for all.
    scopes: list[tuple[Sequence[Check], Collection[str] | None]]

    def join(self, other: "Work") -> "Work":
        """`other` has the last word on a file."""
        return Work(self.due | other.due, self.scopes + other.scopes)


class _Checked(NamedTuple):
    path: str
    row: Row
    outcomes: dict[str, Outcome]
    # False if a result may differ next time, as when a file could not be had.
    is_final: bool = True


class _Batch(NamedTuple):
    """All that a worker process sends back. The main one also numbers its edges as it goes."""

    results: list[_Checked]
    readers: Readers
    readings: list[dict[str, Reading]]


class Ledger:
    def __init__(
        self,
        rows: ShardedMap[str, Row],
        outcomes: ShardedMap[str, dict[str, Outcome]],
        totals: ShardedMap[str, tuple[int, int]],
        askers: ShardedMap[Node, frozenset[str]],
        former: ShardedMap[str, Entry],
        backlogs: dict[str, frozenset[str]],
        answers: Answers,
    ) -> None:
        self.rows = rows
        # By path and by `run`, where a check has more to say than that claims hold.
        self.outcomes = outcomes
        # By `run`: in how many files claims hold, and how many claims.
        self.totals = totals
        # For each question, the files whose rows have it.
        self.askers = askers
        # What the last refresh replaced. The ledger often goes back: to the base of uncommitted
        # work, to the last branch, or to the files as they are after a preview of fixes.
        self.former = former
        # For a check that has run on all files: the only ones whose rows may not fit.
        self.backlogs = backlogs
        self.answers = answers

    def invalidate(
        self, tree: Tree, paths: set[str], withdrawn: Asked, *, asks_again: bool
    ) -> None:
        """These files have changed, and these answers may have. Asking again may spare files."""
        for question, answer in withdrawn.items() if self.backlogs else ():
            if not (asks_again and _stands({question: answer}, tree)):
                paths.update(self.askers.get(question, ()))
        joined = {backlog: backlog | paths for backlog in set(self.backlogs.values())}
        self.backlogs = {name: joined[backlog] for name, backlog in self.backlogs.items()}

    def stale(
        self,
        tree: Tree,
        checks: Sequence[Check],
        paths: Collection[str] | None,
        but: Container[str] = (),
    ) -> Work:
        """Which results do not fit the tree, for these files or, with None, for all.

        The caller asks apart about the files in `but`.
        """
        for_language: dict[str | None, list[Check]] = {}
        due: dict[str, list[Check]] = {}
        for path in self._suspects(tree, checks) if paths is None else paths:
            if path in but:
                continue
            row = self.rows.get(path, NO_ROW)
            if not tree.is_checked(path):
                if row is not NO_ROW:
                    due[path] = []
                continue
            if (language := language_of(path)) not in for_language:
                for_language[language] = _reading(checks, language)
            stale = for_language[language]
            if row.blob == tree.snapshot.files[path]:
                stale = [check for check in stale if not _fits(row, check.run, tree)]
            if stale:
                due[path] = stale
        return Work(due, [(checks, paths)])

    def _suspects(self, tree: Tree, checks: Sequence[Check]) -> Iterable[str]:
        if all(check.run in self.backlogs for check in checks):
            return set[str]().union(*{self.backlogs[check.run] for check in checks})
        return tree.files_in(None).keys() | self.rows.whole().keys()

    def refresh(self, tree: Tree, work: Work) -> None:
        """Check these files again, each read once for all of its checks."""
        paths = sorted(path for path, checks in work.due.items() if checks)
        if len(paths) > BATCH_FILES:
            # Otherwise each worker process would build its own.
            checks = [check for checks, _ in work.scopes for check in checks]
            with tree.open.keeping(set(paths)):
                tables = (resolve(name) for check in checks for name in check.tables)
                tree.prepare(
                    tables,
                    history=any(check.history for check in checks),
                    warm_up=functools.partial(rehearse, tree, work.due),
                )
        sides = [side for side in (tree, tree.head, tree.base) if side]

        def check_batch(batch: Sequence[str]) -> list[_Batch]:
            kept = {path: self._former_results(tree, path, work.due[path]) for path in batch}
            left = ((p, [c for c in work.due[p] if c.run not in kept[p]]) for p in batch)
            due = {path: checks for path, checks in left if checks}
            tree.open.prefetch(list(due))
            checked = check_files(tree, due)
            results = [self._checked(tree, p, kept[p] | checked.get(p, {})) for p in batch]
            if not tree.workspace.in_worker:
                return [_Batch(results, take_edges(tree), [])]
            news = _Batch(results, take_edges(tree), [dict(side.readings) for side in sides])
            for side in sides:
                side.readings.clear()
            return [news]

        results = [_Checked(path, NO_ROW, {}) for path, checks in work.due.items() if not checks]
        readers = []
        for batch in tree.workspace.map(check_batch, paths):
            results += batch.results
            readers.append(batch.readers)
            for side, readings in zip(sides, batch.readings, strict=False):
                side.readings.update(readings)
        # What workers were answered is not yet known here.
        for path, row, _, _ in results:
            for check in work.due[path] if row.asked else ():
                tree.answers.update(row.asked.get(check.run, {}))
        if tree.head or tree.base or len(paths) >= MIN_FORMER_FILES:
            self._keep_former(tree, work.due)
        self._record(results)
        unfinished = frozenset(result.path for result in results if not result.is_final)
        for refreshed, scope in work.scopes:
            names = [check.run for check in refreshed]
            if scope is None:
                self.backlogs |= dict.fromkeys(names, unfinished)
            else:
                for name in self.backlogs.keys() & names:
                    self.backlogs[name] = self.backlogs[name].difference(scope) | unfinished
        self.answers.learn(tree, self.askers, readers)

    def _former_results(self, tree: Tree, path: str, checks: Sequence[Check]) -> dict[str, Result]:
        """The replaced results of these checks that fit the tree again."""
        row, outcomes = self.former.get(path, (NO_ROW, {}))
        if row.blob != tree.snapshot.files[path]:
            return {}
        whole = _with_holds(outcomes, row)
        fitting = (check.run for check in checks if _fits(row, check.run, tree))
        return {name: Result(whole.get(name), row.asked.get(name)) for name in fitting}

    def _keep_former(self, tree: Tree, paths: Collection[str]) -> None:
        self.former = ShardedMap(tree.workspace)
        for path in paths if len(paths) <= MAX_FORMER_FILES else ():
            if row := self.rows.get(path):
                self.former[path] = row, self.outcomes.get(path, {})

    def _checked(self, tree: Tree, path: str, results: dict[str, Result]) -> _Checked:
        blob, row = tree.snapshot.files[path], self.rows.get(path, NO_ROW)
        row = row if row.blob == blob else NO_ROW
        outcomes = dict(self.outcomes.get(path, {})) if row.blob else {}
        asked, holds = dict(row.asked), dict(row.holds)
        for kept in asked, holds, outcomes:
            for name in kept.keys() & results.keys():
                del kept[name]
        unfinished = set()
        # Most checks are not triggered.
        for name, result in [item for item in results.items() if item[1] is not NOTHING]:
            if outcome := result.outcome:
                if outcome.holds:
                    holds[name], outcome = outcome.holds, outcome._replace(holds=())
                if any(outcome):
                    outcomes[name] = outcome
            if not result.cacheable:
                unfinished.add(name)
            elif result.asked:
                asked[name] = result.asked
        done = _shared(row.checks.union(results) - unfinished)
        return _Checked(path, Row(blob, done, asked, holds), outcomes, not unfinished)

    def _record(self, results: list[_Checked]) -> None:
        toggled: dict[Node, list[str]] = {}
        for path, row, outcomes, _ in results:
            old = self.rows.get(path, NO_ROW)
            for question in row.questions ^ old.questions:
                toggled.setdefault(question, []).append(path)
            self._add_to_totals(old, -1)
            self._add_to_totals(row, 1)
            self.rows.set(path, row if row.blob else None)
            if (outcomes or None) != self.outcomes.get(path):
                self.outcomes.set(path, outcomes or None)
        for question, paths in toggled.items():
            askers = self.askers.get(question, frozenset()).symmetric_difference(paths)
            self.askers.set(question, askers or None)
            if not askers:
                self.answers.forget(question)

    def _add_to_totals(self, row: Row, sign: int) -> None:
        for name, holds in row.holds.items():
            files, claims = self.totals.get(name, (0, 0))
            files, claims = files + sign, claims + sign * sum(map(itemgetter(1), holds))
            self.totals.set(name, (files, claims) if files else None)

    def look_up_all(self, checks: Sequence[Check]) -> Outcomes:
        """What these checks say, once they are refreshed for all files."""
        by_run = {check.run: check for check in checks}
        rank = {name: number for number, name in enumerate(by_run)}.__getitem__
        found = {
            path: {by_run[name]: known[name] for name in sorted(by_run.keys() & known, key=rank)}
            for path, known in self.outcomes.whole().items()
        }
        found[EVERYWHERE] = {
            by_run[name]: Outcome(holds=((None, claims),))
            for name, (_, claims) in self.totals.whole().items()
            if name in by_run
        }
        return found

    def look_up(self, tree: Tree, wanted: Mapping[str, Sequence[Check]]) -> Outcomes:
        """What these refreshed checks say about each of these files."""
        found: Outcomes = {}
        for path in filter(tree.has_text, wanted):
            if known := _with_holds(self.outcomes.get(path, {}), self.rows.get(path, NO_ROW)):
                found[path] = {c: known[c.run] for c in wanted[path] if c.run in known}
        return found


def _with_holds(outcomes: dict[str, Outcome], row: Row) -> dict[str, Outcome]:
    return outcomes | {
        name: outcomes.get(name, Outcome())._replace(holds=holds)
        for name, holds in row.holds.items()
    }


@functools.lru_cache(256)
def _shared(checks: frozenset[str]) -> frozenset[str]:
    """Most files have one of a few sets, and a pickle holds each object once."""
    return checks


def _reading(checks: Sequence[Check], language: str | None) -> list[Check]:
    """Those that read the language. The cells of a notebook may be in any."""
    return [
        check
        for check in checks
        if not check.languages or language in check.languages or language == "notebook"
    ]


def _fits(row: Row, name: str, tree: Tree) -> bool:
    return name in row.checks and (name not in row.asked or _stands(row.asked[name], tree))


def _stands(asked: Mapping[Any, Any], tree: Tree) -> bool:
    try:
        # Files share most of their questions, so the tree has often answered all of these.
        return asked.items() <= tree.answers.items() or all(
            tree.ask(question_named(name), arguments) == answer
            for (name, arguments), answer in asked.items()
        )
    except (InputError, MemoryError):
        raise
    except Exception:  # noqa: BLE001 - the check will meet it again, and report it for its file
        return False
