"""What the engine needs from its host: somewhere to keep results, and a way to use more cores."""

import functools
import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from typing import Any, TypeVar

from docwitness_rules.limits import READING_LIMITS, limit
from docwitness_rules.registry import all_checks, plugin_packages

T = TypeVar("T")
R = TypeVar("R")
BATCH_FILES = 64


class Workspace:
    """Works in this process and forgets everything at its end. Hosts override what they can."""

    # Keeps repositories' summaries apart. They check themselves, so a clash is harmless.
    # Empty only if nothing outlasts the process.
    repository = ""
    # Showing that a fix is safe lexes its whole file. A host that cannot wait gets none as safe.
    proves_safety = True
    # True in a process that `map` has started.
    in_worker = False
    # True while `map` has workers that are copies of this process, as its next ones will be.
    is_forking = False

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    @functools.cached_property
    def stamp(self) -> str:
        """Of the code and the limits that stored results depend on."""
        # Without a repository nothing outlasts the process, in which the code cannot change.
        code = code_stamp() if self.repository else ""
        return ",".join([code, *(str(limit(name)) for name in READING_LIMITS)])

    def get(self, key: str) -> Any | None:
        return self._values.get(key)

    def put(self, key: str, value: Any) -> None:
        """None removes the entry."""
        self._values[key] = value

    def get_summary(self, key: str) -> Any | None:
        """A large value about the whole repository. Callers never change it."""
        return self.get(key)

    def put_summary(self, key: str, value: Any) -> None:
        """Other workspaces may see summaries only once this one is closed, in their order."""
        self.put(key, value)

    def is_private(self, key: str) -> bool:
        """Whether it is a summary that no other workspace can have seen yet."""
        return False

    def map(self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> Iterable[R]:
        """The results of `work` on batches of the items, in order."""
        starts = range(0, len(items), BATCH_FILES)
        return [result for start in starts for result in work(items[start : start + BATCH_FILES])]


@functools.cache
def code_stamp(*others: str) -> str:
    """Of all code and data that checks may depend on, and of these other packages."""
    packages = {check.run.partition(":")[0].partition(".")[0] for check in all_checks()}
    packages.update(plugin_packages(), others)
    return digest((sys.version, [_stamp(package) for package in sorted(packages)]))


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _stamp(package: str) -> str:
    spec = find_spec(package)
    location = (spec and spec.origin) or __file__
    return digest(sorted(_files(os.path.dirname(location), location.endswith("__init__.py"))))


def _files(folder: str, deep: bool) -> Iterator[tuple[str, int, int]]:
    for entry in list(os.scandir(folder)):
        if entry.is_file():
            status = entry.stat()
            yield entry.name, status.st_size, status.st_mtime_ns
        elif deep and entry.is_dir() and entry.name != "__pycache__":
            yield from _files(entry.path, deep)
