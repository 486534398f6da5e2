"""What TableGen's expressions evaluate to. Numbers are `int`, lists are `list`, `?` is None."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

# The longest string or list that an operator may build. Real ones stay under a tenth of it.
MAX_SIZE = 1_000_000


class UnknownError(Exception):
    """The value rests on a file that the repository lacks, or on what we do not evaluate."""


class BudgetError(Exception):
    """Evaluation takes more steps or memory than any real file needs."""


class Origin(NamedTuple):
    path: str
    start: int
    end: int


NOWHERE = Origin("", 0, 0)


class Text(str):
    """A string that knows the literals that it was put together from."""

    origins: tuple[Origin, ...] = ()

    @classmethod
    def of(cls, text: str, origins: Iterable[Origin]) -> Text:
        made = cls(text)
        made.origins = tuple(origins)
        return made


class Dag(NamedTuple):
    operator: Any
    arguments: list[tuple[Any, str]]


class Lazy:
    """Evaluated on first use: most fields are C++ that no check reads."""

    __slots__ = ("_arguments", "_compute", "_value")

    def __init__(self, compute: Callable[..., Any], *arguments: Any) -> None:
        self._compute: Callable[..., Any] | None = compute
        self._arguments = arguments
        self._value: Any = _UNKNOWN

    def get(self) -> Any:
        if compute := self._compute:
            # A value that depends on itself finds itself unknown.
            self._compute = None
            self._value = compute(*self._arguments)
        if self._value is _UNKNOWN:
            raise UnknownError
        return self._value


_UNKNOWN = object()


class Record:
    """A `def`, an anonymous record, or a name that no file of the repository defines."""

    def __init__(self, name: str, build: Callable[[Record], None] | None = None) -> None:
        self.name = name
        self.absent = build is None
        self.origin = NOWHERE
        self._build = build
        self._fields: dict[str, Lazy] = {}
        self._classes: dict[str, list[Lazy]] = {}
        # Those of its classes that no file of the repository defines.
        self.absent_classes: list[str] = []
        # What readers have worked out from it.
        self.derived: dict[str, Any] = {}

    @property
    def fields(self) -> dict[str, Lazy]:
        if self._build:
            self._finish(self._build)
        return self._fields

    @property
    def classes(self) -> dict[str, list[Lazy]]:
        """Each class that it derives from, parents first, with its template arguments."""
        if self._build:
            self._finish(self._build)
        return self._classes

    def _finish(self, build: Callable[[Record], None]) -> None:
        self._build = None
        build(self)

    def field(self, name: str) -> Any:
        if name not in self.fields:
            raise UnknownError
        return self._fields[name].get()

    def get(self, name: str) -> Any:
        """The field, unless it is unset or unknown."""
        try:
            value = field.get() if (field := self.fields.get(name)) else None
        except UnknownError:
            return None
        return value

    def argument(self, class_name: str, position: int) -> Any:
        """What it passes to one of its classes, or None if that is not known."""
        try:
            return self.classes[class_name][position].get()
        except (LookupError, UnknownError):
            return None


def bounded(size: int) -> int:
    if size > MAX_SIZE:
        raise BudgetError
    return size


def as_text(value: Any) -> str:
    if isinstance(value, Record):
        return value.name
    if isinstance(value, str | int):
        return value if isinstance(value, str) else str(value)
    raise UnknownError


def join(values: Iterable[Any], separator: str = "") -> Text:
    parts = [as_text(value) for value in values]
    bounded(sum(map(len, parts)) + len(separator) * len(parts))
    origins = dict.fromkeys(x for part in parts if isinstance(part, Text) for x in part.origins)
    return Text.of(separator.join(parts), origins)
