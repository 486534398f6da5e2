"""Follows each finding through a change."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from docwitness_rules.document import Document
from docwitness_rules.engine.line_map import LineMap, map_lines
from docwitness_rules.engine.matching import Reach, match
from docwitness_rules.engine.occurrences import Occurrence, mentions, occurrence_of
from docwitness_rules.engine.tree import Tree
from docwitness_rules.errors import UnreadableError
from docwitness_rules.report import Finding, Transition
from docwitness_rules.snapshot import SUBMODULE, SYMLINK

NO_TEXT = (SYMLINK, SUBMODULE)


class Side(NamedTuple):
    """The findings of the files that a change can have affected, before it or after it."""

    tree: Tree
    reported: list[Finding]
    # By a comment or by the configuration.
    waived: list[Finding]


def follow(
    base: Side, head: Side, renames: Mapping[str, str], passed_over: set[str]
) -> list[Transition]:
    """`passed_over` has the changed files that nobody expects to be checked."""
    diff = _Diff(base.tree, head.tree, renames)
    old, new = base.reported + base.waived, head.reported + head.waived
    pairs = diff.pair(old, new, "rewritten")
    transitions, lost = [], []
    for index, before in enumerate(base.reported):
        if index in pairs:
            silenced = pairs[index] >= len(head.reported)
            transitions.append(Transition(before, new[pairs[index]], silenced))
        else:
            lost.append(before)
    continued = {pairs[index] for index in range(len(base.reported)) if index in pairs}
    transitions += (
        Transition(None, f) for at, f in enumerate(head.reported) if at not in continued
    )
    transitions += _fixed_or_hidden(lost, diff, passed_over) if lost else ()
    return transitions


def _fixed_or_hidden(
    lost: list[Finding], diff: "_Diff", passed_over: set[str]
) -> Iterator[Transition]:
    """Text that went where it is not checked is not fixed."""
    skips = diff.head.config.skips

    @cache
    def unchecked(family: str) -> set[str]:
        return passed_over | {path for path in diff.changed if skips(family, path)}

    @cache
    def documents(family: str) -> list[Document]:
        return [d for path in sorted(unchecked(family)) for d in _documents(diff.head, path)]

    kinds = {(finding.identity, finding.text): finding for finding in lost}.values()
    hidden = [m for f in kinds for d in documents(f.family) for m in mentions(f, d)]
    pairs = diff.pair(lost, hidden, "edited")
    for index, before in enumerate(lost):
        path = diff.renames.get(before.path, before.path)
        if index in pairs:
            yield Transition(before, hidden[pairs[index]], silenced=True)
        elif path in unchecked(before.family):
            yield Transition(before, before._replace(path=path), silenced=True)
        else:
            yield Transition(before, None)


class _Diff:
    def __init__(self, base: Tree, head: Tree, renames: Mapping[str, str]) -> None:
        self.base, self.head, self.renames = base, head, renames
        self._old_paths = {new: old for old, new in renames.items()}
        self._maps: dict[str, tuple[LineMap, LineMap]] = {}

    @property
    def changed(self) -> set[str]:
        return {path for path, _ in self.head.snapshot.files.items() - self._old_files.items()}

    @property
    def _old_files(self) -> Mapping[str, str]:
        return self.base.snapshot.files

    def pair(self, old: list[Finding], new: list[Finding], reach: Reach) -> dict[int, int]:
        if not (old and new):
            return {}
        renamed = [f._replace(path=self.renames.get(f.path, f.path)) for f in old]
        return match([self._place(f, 0) for f in renamed], [self._place(f, 1) for f in new], reach)

    def _place(self, finding: Finding, side: int) -> Occurrence:
        found, path = occurrence_of(finding), finding.path
        old_path = self._old_paths.get(path, path)
        if self._old_files.get(old_path) == self.head.snapshot.files.get(path):
            return found._replace(kept_line=finding.line)
        if path not in self._maps:
            sides = _documents(self.base, old_path), _documents(self.head, path)
            self._maps[path] = map_lines(*sides)
        lines = self._maps[path][side]
        if finding.line in lines.kept:
            return found._replace(kept_line=lines.kept[finding.line])
        return found._replace(hunk=lines.hunk(finding.line))


def _documents(tree: Tree, path: str) -> list[Document]:
    try:
        return tree.documents(path) if tree.snapshot.files.get(path, SYMLINK) not in NO_TEXT else []
    except UnreadableError:
        return []
