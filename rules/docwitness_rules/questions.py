"""The ways in which a check can learn about other files.

Answers are small, plain, comparable data. The engine stores them beside a result, and checks the
file again when one of them changes. All of these are defined at the top level of a module.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, MutableMapping
from collections.abc import Set as AbstractSet
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

if TYPE_CHECKING:
    from docwitness_rules.config import Config
    from docwitness_rules.document import Document
    from docwitness_rules.pathnames import Paths
    from docwitness_rules.snapshot import Change, Snapshot

T = TypeVar("T")
Keys = Callable[["Document"], Iterable[str]]
CUTOFF = " (cutoff)"


class View(Hashable, Protocol):
    """What a question's function may read of one snapshot. It must change none of it.

    The answer is kept until something that it read changes, so look up keys rather than walk a
    mapping. One that reads `base`, `change` or `past` is worked out again in every lint.
    """

    @property
    def snapshot(self) -> Snapshot: ...

    @property
    def config(self) -> Config: ...

    @property
    def folders(self) -> AbstractSet[str]:
        """Every folder that holds a file; the root is the empty string."""

    @property
    def paths(self) -> Paths:
        """The files and folders, by their folder and by their name."""

    @property
    def submodules(self) -> tuple[str, ...]: ...

    @property
    def base(self) -> View | None:
        """The snapshot before a change. It may word a message or a fix, not decide a verdict."""

    @property
    def change(self) -> Change | None:
        """What is being linted. Only a check with a `reach` may rest a verdict on it."""

    @property
    def past(self) -> Iterable[Change] | None:
        """For a scan of history: each commit, newest first, with only the files that it changed."""

    def files_in(self, languages: frozenset[str] | None) -> Mapping[str, str]:
        """Path -> blob id for the files in these languages, or in any that has a reader."""

    def former_with(self, name: str) -> AbstractSet[str]:
        """The paths that history deleted, and of which the file or a folder has this name."""

    def renamed_to(self, path: str) -> str | None:
        """The name that git gives a path that history deleted, if it was renamed."""

    def documents(self, path: str) -> list[Document]:
        """Of a file that has text. Raises `UnreadableError` if it cannot be had."""

    def whole_document(self, path: str) -> Document | None:
        """None unless all of the file is known. Raises `UnreadableError` if it cannot be had."""

    def fact(self, fact: Fact[T], path: str) -> T | None: ...

    def ask(self, question: Question[T], arguments: tuple[Hashable, ...]) -> T: ...

    def catalog(self, catalog: Catalog[Any]) -> Mapping[str, Any]:
        """All keys of an index or a tally, each with its paths or its count."""

    def derived(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(view, *arguments)`, worked out once. Unlike an answer, it is never stored."""


class Question(Generic[T]):
    """Decorates a function of a `View` and hashable arguments."""

    # True for a convention of the repository: the head answers for both sides of a change.
    from_head = False
    suffix = ""

    def __init__(self, function: Callable[..., T]) -> None:
        self.name = _name(function) + self.suffix
        self.answer = function
        _DEFINED[self.name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return question_named, (self.name,)


class Cutoff(Question[T]):
    """A cheap question that reads much, but only catalogs and paths, and whose answer is steady.

    A change has it asked again at once. If the answer is the same, those that read it stand.
    """

    # The engine tells these by their names, without importing them.
    suffix = CUTOFF


_DEFINED: dict[str, Question[Any]] = {}


def question_named(name: str) -> Question[Any]:
    if name not in _DEFINED:
        import_module(name.partition(":")[0])
    return _DEFINED[name]


class Fact(Generic[T]):
    """Decorates a function of a whole `Document`; its result is cached for the blob.

    The result may hold plain data and classes of this package, and must not depend on the path.
    """

    def __init__(self, function: Callable[[Document], T]) -> None:
        self.name = _name(function)
        self.read = function


class Catalog(Question[T]):
    """Keys (without line breaks) read from each blob, and gathered over the repository."""

    # Whether it also gets the files that no check reads, such as those in UTF-16.
    takes_unreadable = False

    def __init__(self, keys: Keys, languages: frozenset[str] | None) -> None:
        self.name = _name(keys)
        self.answer = self._look_up
        _DEFINED[self.name] = self
        module = keys.__module__.removeprefix("docwitness_rules.")
        self.family = module.removeprefix("checks.").partition(".")[0]
        self.keys = keys
        self.languages = languages

    def _look_up(self, view: View, key: str) -> T:
        raise NotImplementedError

    def update(
        self, values: MutableMapping[str, Any], removed: dict[str, str], added: dict[str, str]
    ) -> None:
        """Both mappings give, for a path, its keys joined by line breaks."""
        raise NotImplementedError


class Index(Catalog[tuple[str, ...]]):
    """Answers with the sorted paths of the files that have the key."""

    def _look_up(self, view: View, key: str) -> tuple[str, ...]:
        paths: tuple[str, ...] = view.catalog(self).get(key, ())
        return paths

    def update(
        self, values: MutableMapping[str, Any], removed: dict[str, str], added: dict[str, str]
    ) -> None:
        touched: dict[str, set[str]] = {}
        for files, others, apply in ((removed, added, set.discard), (added, removed, set.add)):
            for path, keys in files.items():
                # A key that the file keeps may list most of the repository.
                for key in set(_split(keys)).difference(_split(others.get(path, ""))):
                    if key not in touched:
                        touched[key] = set(values.pop(key, ()))
                    apply(touched[key], path)
        values.update((key, tuple(sorted(paths))) for key, paths in touched.items() if paths)


class Tally(Catalog[int]):
    """A convention of the repository: answers how often the key was read, up to `cap`.

    A low cap keeps answers, and with them cached results, stable as the repository changes.
    """

    from_head = True

    def __init__(self, keys: Keys, languages: frozenset[str] | None, cap: int) -> None:
        super().__init__(keys, languages)
        self.cap = cap

    def _look_up(self, view: View, key: str) -> int:
        count: int = view.catalog(self).get(key, 0)
        return min(count, self.cap)

    def update(
        self, values: MutableMapping[str, Any], removed: dict[str, str], added: dict[str, str]
    ) -> None:
        from collections import Counter

        counts = Counter(chain.from_iterable(map(_split, added.values())))
        counts.subtract(chain.from_iterable(map(_split, removed.values())))
        for key, count in counts.items():
            if count and (total := values.pop(key, 0) + count):
                values[key] = total


class Presence(Tally):
    """Answers 1 if any file has the key. Each side of a change has its own answer."""

    from_head = False


def presence(*languages: str) -> Callable[[Keys], Presence]:
    return lambda keys: Presence(keys, frozenset(languages), cap=1)


def index(*languages: str) -> Callable[[Keys], Index]:
    return lambda keys: Index(keys, frozenset(languages) or None)


def tally(*languages: str, cap: int = 2**31) -> Callable[[Keys], Tally]:
    return lambda keys: Tally(keys, frozenset(languages) or None, cap)


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}:{function.__name__}"


def _split(keys: str) -> list[str]:
    return keys.split("\n") if keys else []


@Question
def blob(view: View, path: str) -> str | None:
    return view.snapshot.files.get(path)


@Question
def exists(view: View, path: str) -> bool | None:
    """Whether the path is a file or a folder; None when the snapshot cannot tell."""
    if path in view.snapshot.files or path in view.folders:
        return True
    return False if view.snapshot.complete else None
