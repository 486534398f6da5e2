"""Decides a path in running text, which may start from any folder or leave out its beginning."""

from __future__ import annotations

import re
from functools import cached_property

from docwitness_rules.checks.reference.lookups import HOLDS, NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.paths.mentions import has_extension
from docwitness_rules.checks.reference.paths.search import (
    DISTINCTIVE,
    PLACEHOLDER,
    namesake,
    went_to_submodule,
    why_unseen,
)
from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, joined, name_of, relative_to
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest

# Such a file is more often made by the reader or by a program than kept in git.
DATA_SUFFIXES = ".json", ".xml", ".cfg", ".ini", ".yaml", ".yml", ".toml"
# Alone, such a name may be any project's, the reader's or the system's.
COMMON_NAME = lazy_regex(
    r"(?i)(?:\w{1,3}|main|test|model|config|conf|setup|utils?|common|index|example|demo|script"
    r"|train|input|output|file|version|types|math|string|time|readme|requirements|__\w+__)\.\w+"
    r"|[a-z\d]+\.(?:json|xml|cfg|ini|ya?ml|toml|txt|js|sh|bat)"
)
# As likely the system's: `cuda.h`.
PLAIN_HEADER = lazy_regex(r"[a-z\d]+\.(?:h|hpp|cuh)")
SAME_LANGUAGE = ("cc", "cpp", "cxx"), ("h", "hpp", "hh"), ("md", "rst"), ("yml", "yaml")
USUAL_FOLDERS = frozenset(
    "src source include lib bin python test tests doc docs examples tools scripts utils".split()
)
# Lower than usual, as a command's file must exist.
LIKE_A_SCRIPT = 0.84
ELSEWHERE = undecided("may be generated, an example, or another project's")


@Question
def mentioned_path(view: View, folder: str, written: str) -> Lookup | None:
    """None if the text is probably not a path at all, as `and/or` is not."""
    layout = Layout(view)
    if not written.startswith("/"):
        return _Mention(layout, folder, written).lookup()
    # The variable before it may be another project's, so only history can tell.
    mention = _Mention(layout, "", written[1:])
    if not layout.complete or layout.present.ending_with(mention.tail):
        return HOLDS if layout.complete else None
    gone = mention.former_reading()
    if not gone or why_unseen(layout, mention.tail):
        return None
    return gone._replace(fix=gone.fix and f"/{gone.fix}")


@Question
def run_path(view: View, folder: str, written: str) -> Lookup | None:
    """For a file that a command runs or reads, and that `mentioned_path` leaves undecided.

    It is meant to be there, so a file of nearly its name or place shows the mistake.
    """
    layout = Layout(view)
    return _Mention(layout, folder, written).meant_to_run() if layout.complete else None


@Question
def listed_path(view: View, path: str) -> Lookup | None:
    """For an entry in a drawing of folders, which may start anywhere and show any folder."""
    layout = Layout(view)
    if not layout.complete or "/" not in path or layout.present.ending_with(path):
        return None
    former = layout.former_ending_with(path)
    if not former or why_unseen(layout, former[0]) or went_to_submodule(layout, former[0]):
        return None
    # Below a folder that is gone, one finding is enough.
    if not layout.present.ending_with(folder_of(path)):
        return None
    new = layout.new_name(former[0])
    fix = name_of(new) if new and folder_of(new) == folder_of(former[0]) else None
    return Lookup("gone", f"was renamed to {new}" if new else "was deleted", fix, target=former[0])


class _Mention:
    def __init__(self, layout: Layout, folder: str, written: str) -> None:
        self.layout, self.folder, self.written = layout, folder, written
        self.tail = re.sub(r"^(?:\.\.?/)+", "", written).rstrip("/")
        self.is_file = has_extension(written)

    @cached_property
    def readings(self) -> dict[str, str]:
        """What it would mean from each folder above the text, nearest first, and that folder."""
        return {
            path: base for base in ancestors(self.folder) if (path := joined(base, self.written))
        }

    def lookup(self) -> Lookup | None:
        layout = self.layout
        # First, as it takes one look-up, and not two for each folder above.
        if layout.complete and layout.present.ending_with(self.tail) and not self._left_the_root():
            return HOLDS
        if any(map(layout.exists, self.readings)):
            return HOLDS
        if not layout.complete:
            return self._in_patch()
        if self._starts_with_the_project():
            return HOLDS
        if not (self.is_file or self._anchored() or self._gone() or self._in_former_folder()):
            return None
        if not (dead := self._gone() or self._absent() or self._in_former_folder()):
            return ELSEWHERE
        reason = dead.target and why_unseen(layout, dead.target)
        return undecided(reason) if reason else dead

    def _in_patch(self) -> Lookup | None:
        if not self.is_file:
            return None
        # Files that the patch does not show may have the same name.
        exact = "/" in self.written or DISTINCTIVE.search(self.written)
        return (self.former_reading() if exact else None) or NO_REPOSITORY

    def _anchored(self) -> bool:
        """Whether it starts with one of the repository's top folders."""
        return "/" in self.tail and self.tail.partition("/")[0] in self.layout.present.children

    def _starts_with_the_project(self) -> bool:
        """Whether it is a whole path after the name of the checkout's folder."""
        rest = self.tail.partition("/")[2]
        is_whole = self.is_file and "/" in rest and self.layout.exists(rest)
        return is_whole and not any(map(self.layout.existed, self.readings))

    def _left_the_root(self) -> bool:
        """`src/a.cc` is no short form of `lib/src/a.cc` if it was the whole path before."""
        layout = self.layout
        return self._anchored() and not layout.exists(self.tail) and layout.existed(self.tail)

    def former_reading(self) -> Lookup | None:
        former = (path for path in self.readings if self.layout.existed(path))
        return next((self._was(path, self.readings[path]) for path in former), None)

    def _gone(self) -> Lookup | None:
        if lookup := self.former_reading():
            return lookup
        if not (self.is_file or self._is_telling_folder()) or COMMON_NAME.fullmatch(self.tail):
            return None
        former = self.layout.former_ending_with(self.tail)
        if not former:
            return None
        if any(went_to_submodule(self.layout, path) for path in former):
            return undecided("may have moved to a submodule")
        path = max(former, key=lambda path: _shared_folders(path, self.folder))
        if PLAIN_HEADER.fullmatch(self.tail) and not self.layout.new_name(path):
            return None
        return self._was(path, path.removesuffix(self.tail).rstrip("/"))

    def _is_telling_folder(self) -> bool:
        """Whether it starts with one of our folders that is not one of every project's."""
        first = self.tail.partition("/")[0]
        return (
            "/" in self.tail and first in self.layout.present.by_name and first not in USUAL_FOLDERS
        )

    def _in_former_folder(self) -> Lookup | None:
        """History may have lost the file, or never had it, and still know that its folder went."""
        folder, layout = folder_of(self.tail), self.layout
        if "/" not in folder or PLACEHOLDER.search(self.tail) or not layout.existed(folder):
            return None
        if layout.present.ending_with(folder) or went_to_submodule(layout, self.tail):
            return None
        return Lookup("absent", f"lies in {folder}, which is gone", target=self.tail)

    def meant_to_run(self) -> Lookup | None:
        if PLACEHOLDER.search(self.tail) or COMMON_NAME.fullmatch(self.tail):
            return None
        for path, base in self.readings.items():
            if why_unseen(self.layout, path):
                return None
            name, siblings = name_of(path), self._siblings(path)
            close = nearest(name, siblings, LIKE_A_SCRIPT)
            meant = joined(folder_of(path), close) if close else None
            if not meant and "/" in self.tail:
                twins = self.layout.present.by_name.get(name, [])
                meant = nearest(path, twins, LIKE_A_SCRIPT)
            if meant:
                fix = self._as_written(meant, base)
                return Lookup("absent", f"does not exist, but {meant} does", fix, target=path)
        return None

    def _was(self, path: str, base: str) -> Lookup:
        new = self.layout.new_name(path)
        meant = new or namesake(self.layout, path)
        reason = f"was renamed to {new}" if new else "was deleted"
        return Lookup("gone", reason, meant and self._as_written(meant, base), target=path)

    def _absent(self) -> Lookup | None:
        """Without history, it takes a real folder or a real name to show that it is ours."""
        if not self.is_file or PLACEHOLDER.search(self.tail) or self.tail.endswith(DATA_SUFFIXES):
            return None
        for path, base in self.readings.items():
            if meant := self._misspelt(path, base) or self._misplaced(path):
                fix = self._as_written(meant, base)
                return Lookup("absent", f"does not exist, but {meant} does", fix, target=path)
            if "/" in self.tail and self.layout.has_others_like(path):
                return Lookup("absent", "does not exist", target=path)
        return None

    def _siblings(self, path: str) -> list[str]:
        return self.layout.present.children.get(folder_of(path), [])

    def _misspelt(self, path: str, base: str) -> str | None:
        """A file of nearly this name in the same folder."""
        name, siblings = name_of(path), self._siblings(path)
        if "/" not in self.tail and not (base == self.folder and DISTINCTIVE.search(name)):
            return None
        meant = _other_extension(name, siblings) or nearest(name, siblings)
        return meant and joined(folder_of(path), meant)

    def _misplaced(self, path: str) -> str | None:
        """A file of this name in a folder nearby."""
        if "/" not in self.tail or not (self._siblings(path) or path == self.tail):
            return None
        twin = namesake(self.layout, path)
        return twin if twin and _shared_folders(twin, folder_of(path)) else None

    def _as_written(self, path: str, base: str) -> str:
        """The path, written the way that the dead one was."""
        if "/" not in self.written:
            return name_of(path) if name_of(path) != self.written else path
        if self.written.startswith("../"):
            path = relative_to(base, path)
        elif base:
            path = path.removeprefix(f"{base}/")
        return "./" * self.written.startswith("./") + path + "/" * self.written.endswith("/")


def _shared_folders(path: str, folder: str) -> int:
    return sum(path.startswith(f"{above}/") for above in ancestors(folder))


def _other_extension(name: str, siblings: list[str]) -> str | None:
    stem, _, extension = name.rpartition(".")
    others = (f"{stem}.{other}" for group in SAME_LANGUAGE if extension in group for other in group)
    return next((other for other in others if other in siblings), None)
