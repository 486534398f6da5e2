"""Decides a path in running text, which may start from any folder or leave out its beginning."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docwitness_rules.questions import Question
from docwitness_rules.reference.layout import (
    Layout,
    ancestors,
    folder_of,
    joined,
    layout_of,
    name_of,
    nearly,
    relative_to,
)
from docwitness_rules.reference.mentions import has_extension
from docwitness_rules.reference.rulings import HOLDS, NO_REPOSITORY, Ruling, undecided

if TYPE_CHECKING:
    from docwitness_rules.engine.tree import Tree

PLACEHOLDER = re.compile(
    r"(?i)(?<![a-z])(?:foo|bar|baz|my\w*|your\w*|xx+|xyz|abc|some\w*|path/to|(?:file)?name|new)(?![a-z])"
)
# Many projects have a `model.py`; few share a name of several words.
DISTINCTIVE = re.compile(r"[a-z\d][_-][A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]")
# Such a file is more often made by the reader or by a program than kept in git.
DATA_SUFFIXES = ".json", ".xml", ".cfg", ".ini", ".yaml", ".yml", ".toml"
SAME_LANGUAGE = ("cc", "cpp", "cxx"), ("h", "hpp", "hh"), ("md", "rst"), ("yml", "yaml")
ELSEWHERE = undecided("may be generated, an example, or another project's")


@Question
def mentioned_path(tree: Tree, folder: str, written: str) -> Ruling | None:
    """None if the text is probably not a path at all, as `and/or` is not."""
    return _Mention(layout_of(tree), folder, written).ruling()


class _Mention:
    def __init__(self, layout: Layout, folder: str, written: str) -> None:
        self.layout, self.folder, self.written = layout, folder, written
        self.tail = re.sub(r"^(?:\.\.?/)+", "", written).rstrip("/")
        self.is_file = has_extension(written)
        # What it would mean from each folder above the text, nearest first.
        self.readings = {
            path: base for base in ancestors(folder) if (path := joined(base, written))
        }

    def ruling(self) -> Ruling | None:
        layout = self.layout
        if any(map(layout.exists, self.readings)):
            return HOLDS
        if not layout.complete:
            return self._in_patch()
        if layout.present.ending_with(self.tail) and not self._left_the_root():
            return HOLDS
        if not (self.is_file or self._anchored() or self._former_reading()):
            return None
        if not (dead := self._gone() or self._absent()):
            return ELSEWHERE
        reason = layout.why_unseen(dead.target or self.tail)
        return undecided(reason) if reason else dead

    def _in_patch(self) -> Ruling | None:
        if not self.is_file:
            return None
        # Files that the patch does not show may have the same name.
        exact = "/" in self.written or DISTINCTIVE.search(self.written)
        return (self._former_reading() if exact else None) or NO_REPOSITORY

    def _anchored(self) -> bool:
        """Whether it starts with one of the repository's top folders."""
        return "/" in self.tail and self.tail.partition("/")[0] in self.layout.present.children

    def _left_the_root(self) -> bool:
        """`src/a.cc` is no short form of `lib/src/a.cc` if it was the whole path before."""
        return self._anchored() and self.layout.existed(self.tail)

    def _former_reading(self) -> Ruling | None:
        former = (path for path in self.readings if self.layout.existed(path))
        return next((self._was(path, self.readings[path]) for path in former), None)

    def _gone(self) -> Ruling | None:
        if ruling := self._former_reading():
            return ruling
        if not (self.is_file and ("/" in self.tail or DISTINCTIVE.search(self.tail))):
            return None
        former = self.layout.former.ending_with(self.tail)
        if not former:
            return None
        path = max(former, key=lambda path: _shared_folders(path, self.folder))
        return self._was(path, path.removesuffix(self.tail).rstrip("/"))

    def _was(self, path: str, base: str) -> Ruling:
        if new := self.layout.new_name(path):
            fix = self._spelt(new, base)
            return Ruling("gone", f"was renamed to {new}", fix, target=path)
        twin = self._only_namesake()
        return Ruling("gone", "was deleted", twin and self._spelt(twin, base), target=path)

    def _absent(self) -> Ruling | None:
        """Without history, it takes a real folder or a real name to show that it is ours."""
        name = name_of(self.tail)
        if not self.is_file or PLACEHOLDER.search(self.tail) or name.endswith(DATA_SUFFIXES):
            return None
        for path, base in self.readings.items():
            siblings = self.layout.present.children.get(folder_of(path))
            if siblings is None or ("/" not in self.tail and base != self.folder):
                continue
            if "/" in self.tail or DISTINCTIVE.search(name):
                if meant := _other_extension(name, siblings) or nearly(name, siblings):
                    fix = self.written.removesuffix(name) + meant
                    return Ruling("absent", f"does not exist, but {fix} does", fix, target=path)
            if "/" in self.tail and any(n.endswith(name[name.rindex(".") :]) for n in siblings):
                twin = self._only_namesake()
                fix_ = twin and self._spelt(twin, base)
                return Ruling("absent", "does not exist", fix_, target=path)
        twin = self._only_namesake()
        if twin and self._anchored() and _shared_folders(twin, folder_of(self.tail)) > 1:
            return Ruling("absent", f"does not exist, but {twin} does", self._spelt(twin, ""))
        return None

    def _only_namesake(self) -> str | None:
        namesakes = self.layout.present.by_name.get(name_of(self.tail), [])
        return namesakes[0] if self.is_file and len(namesakes) == 1 else None

    def _spelt(self, path: str, base: str) -> str:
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
