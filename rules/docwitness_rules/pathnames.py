"""What can be told from the text of paths alone."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Self


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def ancestors(folder: str) -> Iterator[str]:
    """The folder and those above it, up to the root, which is the empty string."""
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def below(folder: str, ordered: list[str]) -> range:
    """The indexes of the paths that lie in the folder, at any depth. It is not the root."""
    # `0` is the character after `/`.
    return range(bisect_left(ordered, f"{folder}/"), bisect_left(ordered, f"{folder}0"))


def joined(folder: str, relative: str) -> str | None:
    """None if the result lies outside the repository."""
    path = posixpath.normpath(f"{folder or '.'}/{relative}")
    return None if f"{path}/".startswith("../") else "" if path == "." else path


def relative_to(folder: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def unquoted(address: str) -> str:
    """Without its percent escapes. Few have any, and `urllib` is slow to import."""
    if "%" not in address:
        return address
    from urllib.parse import unquote

    return unquote(address)


def bare_name_of(path: str) -> str:
    """Without any extension: `pool` for `src/pool.h.in`."""
    return name_of(path).partition(".")[0]


class Paths(NamedTuple):
    """A set of files, with their folders, that can be searched by how a path ends."""

    # The names in each folder, and the paths of the files and folders with each name.
    children: Mapping[str, list[str]]
    by_name: Mapping[str, list[str]]

    @classmethod
    def of(cls, files: Iterable[str]) -> Self:
        children: dict[str, list[str]] = {"": []}
        by_name: dict[str, list[str]] = {}
        # Sorted, so that no answer depends on where a listing came from.
        for path in sorted(files):
            while True:
                folder, _, name = path.rpartition("/")
                by_name.setdefault(name, []).append(path)
                if folder in children:
                    children[folder].append(name)
                    break
                children[folder] = [name]
                path = folder
        return cls(children, by_name)

    def ending_with(self, tail: str) -> list[str]:
        named = self.by_name.get(name_of(tail), ())
        ending = f"/{tail}"
        return sorted([path for path in named if path.endswith(ending) or path == tail])
