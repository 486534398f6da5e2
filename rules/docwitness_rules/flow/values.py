"""What an expression can stand for while a function runs on sets of types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from docwitness_rules.flow.diagram import ALWAYS, Diagrams
from docwitness_rules.lazy_regex import lazy_regex

# Enough for a value that differs with each usual type. With more, it counts as unknown.
MAX_ALTERNATIVES = 12
# The same for a value that differs with each sample.
MAX_SAMPLED_ALTERNATIVES = 64
_ERROR = r"(?<!no)(?<!no_)err(?:or)?s?(?:\b|_)"  # but not `kNoError`
_LACKING = r"(?:un|in|not_?)(?:support|implement|compatible)"
_REFUSAL = rf"invalid|illegal|fail|mismatch|bad_?(?:param|arg)|{_LACKING}"
_ERRNO = r"(?-i:^E(?:INVAL|NOTSUP|OPNOTSUPP|NOSYS)$)"
ERROR_NAME = lazy_regex(f"{_ERROR}|{_REFUSAL}|{_ERRNO}", re.IGNORECASE)
NO_SLOTS: frozenset[int] = frozenset()


class _Value:
    """What a run asks of any value, worked out when that is made.

    Values never change. They are made so often that to freeze them would show in a scan.
    """

    # The parameters that it stands for.
    slots = NO_SLOTS
    # The parameters whose types decide it, in a way that we cannot read.
    doubts = NO_SLOTS
    # Whether it may be a tensor, or hold one.
    is_tensor = False
    # Whether it may be a type, or have one.
    has_type = False
    size = 1

    def _sum_up(self, parts: Iterable[Value]) -> None:
        slots, is_tensor, size = NO_SLOTS, False, 0
        for part in parts:
            if part.slots and part.slots is not slots:
                slots = slots | part.slots if slots else part.slots
            is_tensor = is_tensor or part.is_tensor
            size += part.size
        self.slots, self.is_tensor, self.size = slots, is_tensor, size
        self.doubts = NO_SLOTS if is_tensor else slots


@dataclass(unsafe_hash=True)
class Argument(_Value):
    """A parameter of the documented function, or an aspect of it."""

    slot: int
    aspect: str = "value"  # or type, depth, channels, channel index, size

    def __post_init__(self) -> None:
        self.is_tensor, self.has_type = self.aspect == "value", self.aspect != "size"
        self.slots = _only(self.slot) if self.has_type else NO_SLOTS
        self.doubts = NO_SLOTS if self.is_tensor else self.slots


@dataclass(unsafe_hash=True)
class Untried(_Value):
    """A value of a sampled property that is none of the samples, or what is made from one."""

    slot: int
    is_derived: bool = False

    def __post_init__(self) -> None:
        self.slots = self.doubts = _only(self.slot)


@dataclass(unsafe_hash=True)
class Types(_Value):
    """A named type, or a local tensor that is known to have it."""

    mask: int
    has_type = True


@dataclass(unsafe_hash=True)
class Constant(_Value):
    value: str | int | float | bool | None
    # An enumerator or a macro: only its name is known.
    symbolic: bool = False


@dataclass
class Items(_Value):
    values: tuple[Value, ...]
    are_keys: bool = False

    def __post_init__(self) -> None:
        self._sum_up(self.values)
        self.size += 1
        self._hash = 0

    def __hash__(self) -> int:
        self._hash = self._hash or hash(self.values)
        return self._hash


@dataclass(unsafe_hash=True)
class Instance(_Value):
    owner: str


@dataclass(unsafe_hash=True)
class Truth(_Value):
    """When a condition may be true, and when it may be false. What is unknown may be both."""

    yes: int
    no: int
    doubts: frozenset[int] = NO_SLOTS
    # The types that it spells out, or all if it ties two parameters together.
    named: int = 0


@dataclass(unsafe_hash=True)
class Choice(_Value):
    """Each value with the combinations in which the expression may have it."""

    alternatives: tuple[tuple[int, Value], ...]

    def __post_init__(self) -> None:
        options = [option for _, option in self.alternatives]
        self._sum_up(options)
        self.has_type = True in [option.has_type for option in options]
        # What has been taken from it, and how it has compared with numbers.
        self.results: dict[object, Value] = {}
        self.tests: dict[tuple[str, Value], Truth] = {}


@dataclass(unsafe_hash=True)
class Unknown(_Value):
    doubts: frozenset[int] = NO_SLOTS
    # An argument that a caller left out. It has one value, which no user can choose.
    is_default: bool = False


Value = Argument | Untried | Types | Constant | Items | Instance | Truth | Choice | Unknown
UNKNOWN = Unknown()
DEFAULTED = Unknown(is_default=True)
MAYBE = Truth(ALWAYS, ALWAYS)
# Python's `None` is not 0, but a null pointer is.
NONE, NULL = Constant(None), Constant(0)
ERROR = Constant("error", symbolic=True)
# A look-up is faster than to make one. `1`, `1.0` and `True` stay apart.
constant = lru_cache(2**12, typed=True)(Constant)


def alternatives(value: Value) -> tuple[tuple[int, Value], ...]:
    return value.alternatives if isinstance(value, Choice) else ((ALWAYS, value),)


def choose(diagrams: Diagrams, options: Sequence[tuple[int, Value]]) -> Value:
    diagrams.step(len(options))
    merged: dict[Value, int] = {}
    for outer, option in options:
        if type(option) is Choice:
            for inner, value in option.alternatives:
                if when := diagrams.both(outer, inner):
                    merged[value] = diagrams.either(merged.get(value, 0), when)
        elif outer and (earlier := merged.setdefault(option, outer)) != outer:
            merged[option] = diagrams.either(earlier, outer)
    if len(merged) == 1:
        return next(iter(merged))
    is_sampled = len(merged) > MAX_ALTERNATIVES and any(isinstance(v, Untried) for v in merged)
    if not merged or len(merged) > (MAX_SAMPLED_ALTERNATIVES if is_sampled else MAX_ALTERNATIVES):
        return unknown_from(merged)
    return Choice(tuple(zip(merged.values(), merged, strict=True)))


def slots_in(values: Iterable[Value]) -> frozenset[int]:
    """The parameters that any of them stands for."""
    return NO_SLOTS.union(*[value.slots for value in values])


@cache
def _only(slot: int) -> frozenset[int]:
    return frozenset((slot,))


def unknown_from(values: Iterable[Value]) -> Unknown:
    doubts = NO_SLOTS
    for value in values:
        if value.doubts:
            doubts |= value.doubts
    return Unknown(doubts) if doubts else UNKNOWN


def is_error(value: Value) -> bool:
    if not isinstance(value, Constant):
        return False
    if isinstance(value.value, int):
        return value.value < 0
    return value.symbolic and names_error(str(value.value))


@lru_cache(2**14)
def names_error(name: str) -> bool:
    return bool(ERROR_NAME.search(name))
