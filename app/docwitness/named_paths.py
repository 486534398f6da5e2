"""The files and folders that a scan was asked to report on."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from unicodedata import normalize

from docwitness_rules.config import Config
from docwitness_rules.errors import InputError
from docwitness_rules.languages import language_of
from docwitness_rules.report import Skipped
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Snapshot

PathLike = str | os.PathLike[str]


class NamedPaths:
    """`paths` are absolute, or relative to `root`. None stands for everything."""

    def __init__(self, root: str, paths: Iterable[PathLike] | None, snapshot: Snapshot) -> None:
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        names = {_relative(path, root) for path in (["."] if listed is None else listed)}
        for name in sorted(names):
            if name.partition("/")[0] == "..":
                raise InputError(f"{name} lies outside {root}")
        self._root, self._snapshot = root, snapshot
        names = set(map(self._as_listed, names))
        self._files = names & snapshot.files.keys()
        self._folders = tuple("" if name == "." else f"{name}/" for name in names - self._files)

    def _as_listed(self, name: str) -> str:
        """Windows and macOS open a file under other spellings than the one that git lists."""
        files, typed = self._snapshot.files, os.path.join(self._root, name)
        if name == "." or name in files or any(path.startswith(f"{name}/") for path in files):
            return name
        depth, folded = name.count("/") + 1, _folded(name)
        for listed in {"/".join(path.split("/")[:depth]) for path in files}:
            with suppress(OSError):
                if _folded(listed) == folded and os.path.samefile(typed, f"{self._root}/{listed}"):
                    return listed
        return name

    @property
    def wanted(self) -> Callable[[str], bool] | None:
        """None if that is every file."""
        return None if "" in self._folders else self._includes

    def _includes(self, path: str) -> bool:
        return path.startswith(self._folders) or path in self._files

    def unchecked(self, config: Config) -> list[Skipped]:
        """The names that cover nothing to check. Silence about them would read as a pass."""

        def is_checked(path: str) -> bool:
            has_text = self._snapshot.files[path] not in (SYMLINK, SUBMODULE)
            return has_text and bool(language_of(path)) and not config.excludes(path)

        idle = [path for path in self._files if not is_checked(path)] + [
            folder[:-1]
            for folder in filter(None, self._folders)
            if not any(
                path.startswith(folder) and is_checked(path) for path in self._snapshot.files
            )
        ]
        return [self._skipped(name) for name in sorted(idle)]

    def _skipped(self, name: str) -> Skipped:
        files = self._snapshot.files
        exists = (
            name in files
            or os.path.lexists(os.path.join(self._root, name))
            or any(path.startswith(f"{name}/") for path in files)
        )
        if not exists:
            return Skipped(name, "there is no such file or folder")
        reason = "it is ignored by git, excluded, a link, or in no language that is read"
        return Skipped(name, reason, harmless=True)


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _relative(path: PathLike, root: str) -> str:
    try:
        return os.path.relpath(os.path.join(root, path), root).replace(os.sep, "/")
    except ValueError as error:
        # On Windows, another drive.
        raise InputError(f"{os.fspath(path)} lies outside {root}") from error
