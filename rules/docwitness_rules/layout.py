"""The files and folders of one snapshot, present and former, for questions to search."""

from __future__ import annotations

import re
from functools import cached_property

from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.globs import GitIgnore
from docwitness_rules.pathnames import Paths, ancestors, below, folder_of, name_of
from docwitness_rules.questions import View

# A folder's new name is read from this many of the files that were in it.
FOLDER_SAMPLE = 3
NO_PATHS = Paths.of(())


class Layout:
    def __init__(self, view: View) -> None:
        self.view = view
        self.files = view.snapshot.files
        self.complete = view.snapshot.complete

    @cached_property
    def present(self) -> Paths:
        return self.view.paths

    def former_ending_with(self, tail: str) -> list[str]:
        """The former files and folders whose paths end so."""
        return self._former_near(tail).ending_with(tail)

    def _former_near(self, path: str) -> Paths:
        """Only those with the path's name in them, so that few deletions concern its reader."""
        name = name_of(path)
        return self.view.derived(_former, name) if self.view.former_with(name) else NO_PATHS

    def _was_a_file(self, path: str) -> bool:
        return path in self.view.former_with(name_of(path))

    def exists(self, path: str) -> bool:
        return path in self.files or path in self.present.children

    def existed(self, path: str) -> bool:
        if self._was_a_file(path):
            return True
        # A patch that deletes a file does not show whether its folder is left empty.
        return self.complete and path in self._former_near(path).children

    def new_name(self, path: str) -> str | None:
        """Where a former file or folder is now, if git's renames lead there."""
        return self._follow(path) if self._was_a_file(path) else self._follow_folder(path)

    def _follow(self, path: str) -> str | None:
        seen = set()
        while path not in self.files:
            if path in seen or not (following := self.view.renamed_to(path)):
                return None
            seen.add(path)
            path = following
        return path

    def _follow_folder(self, folder: str) -> str | None:
        history = self.view.derived(_former_in_order, name_of(folder))
        inside, homes = below(folder, history), set()
        for path in (history[at] for at in inside[:: len(inside) // FOLDER_SAMPLE + 1]):
            tail = path.removeprefix(folder)
            if (new := self._follow(path)) and new.endswith(tail):
                homes.add(new.removesuffix(tail))
        return homes.pop() if len(homes) == 1 and "" not in homes else None

    def has_others_like(self, path: str) -> bool:
        """Whether the path's folder holds files with its extension."""
        folder, suffix = folder_of(path), "." + path.rpartition(".")[2]
        return any(name.endswith(suffix) for name in self.present.children.get(folder, ()))

    @cached_property
    def submodule_words(self) -> set[str]:
        """The names of the submodules, and the words that they are made of."""
        names = map(name_of, self.view.submodules)
        return {word for name in names for word in (name, *re.split(r"[-_]", name))}

    def is_ignored(self, path: str) -> bool:
        """Whether a .gitignore names the path, as a file or as a folder."""
        return any(
            _ignores(self.view, folder, path.removeprefix(f"{folder}/"))
            for folder in ancestors(folder_of(path))
        )


def _ignores(view: View, folder: str, relative: str) -> bool:
    try:
        patterns = view.derived(_gitignore, folder)
        # `build/*` names all that the folder may hold.
        return any(patterns.ignores(path, is_folder=False) for path in (relative, f"{relative}/*"))
    except (UnreadableError, InputError):
        return False


def _gitignore(view: View, folder: str) -> GitIgnore:
    document = view.whole_document(f"{folder}/.gitignore".lstrip("/"))
    return GitIgnore(document.text if document else "")


def _former(view: View, name: str) -> Paths:
    return Paths.of(view.former_with(name))


def _former_in_order(view: View, name: str) -> list[str]:
    return sorted(view.former_with(name))
