"""What an expression can stand for while a function runs on sets of types."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from docwitness_rules.flow.diagram import ALWAYS, Diagrams

# Enough for a value that differs with each usual type. With more, it counts as unknown.
MAX_ALTERNATIVES = 12
# The same for a value that differs with each sample.
MAX_SAMPLED_ALTERNATIVES = 64
_ERROR = r"(?<!no)(?<!no_)err(?:or)?s?(?:\b|_)"  # but not `kNoError`
_LACKING = r"(?:un|in|not_?)(?:support|implement|compatible)"
_REFUSAL = rf"invalid|illegal|fail|mismatch|bad_?(?:param|arg)|{_LACKING}"
_ERRNO = r"(?-i:^E(?:INVAL|NOTSUP|OPNOTSUPP|NOSYS)$)"
ERROR_NAME = re.compile(f"{_ERROR}|{_REFUSAL}|{_ERRNO}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Argument:
    """A parameter of the documented function, or an aspect of it."""

    slot: int
    aspect: str = "value"  # or type, depth, channels, channel index, size


@dataclass(frozen=True, slots=True)
class Untried:
    """A value of a sampled property that is none of the samples, or what is made from one."""

    slot: int
    is_derived: bool = False


@dataclass(frozen=True, slots=True)
class Types:
    """A named type, or a local tensor that is known to have it."""

    mask: int


@dataclass(frozen=True, slots=True)
class Constant:
    value: str | int | float | bool | None
    # An enumerator or a macro: only its name is known.
    symbolic: bool = False


@dataclass(frozen=True)
class Items:
    values: tuple[Value, ...]
    are_keys: bool = False

    @cached_property
    def slots(self) -> frozenset[int]:
        return NO_SLOTS.union(*map(slots_in, self.values))


@dataclass(frozen=True, slots=True)
class Instance:
    owner: str


# Never changed either, but built so often that the cost of freezing it shows in a scan.
@dataclass(unsafe_hash=True, slots=True)
class Truth:
    """When a condition may be true, and when it may be false. What is unknown may be both."""

    yes: int
    no: int
    # The parameters whose types it depends on in a way that we cannot read.
    doubts: frozenset[int] = frozenset()
    # The types that it spells out, or all if it ties two parameters together.
    named: int = 0


@dataclass(frozen=True)
class Choice:
    """Each value with the combinations in which the expression may have it."""

    alternatives: tuple[tuple[int, Value], ...]

    @cached_property
    def slots(self) -> frozenset[int]:
        return NO_SLOTS.union(*(slots_in(option) for _, option in self.alternatives))


@dataclass(frozen=True, slots=True)
class Unknown:
    doubts: frozenset[int] = frozenset()
    # An argument that a caller left out. It has one value, which no user can choose.
    is_default: bool = False


Value = Argument | Untried | Types | Constant | Items | Instance | Truth | Choice | Unknown
COMPOUND = Choice, Items
UNKNOWN = Unknown()
DEFAULTED = Unknown(is_default=True)
MAYBE = Truth(ALWAYS, ALWAYS)
# Python's `None` is not 0, but a null pointer is.
NONE, NULL = Constant(None), Constant(0)
ERROR = Constant("error", symbolic=True)
NO_SLOTS: frozenset[int] = frozenset()


def alternatives(value: Value) -> tuple[tuple[int, Value], ...]:
    return value.alternatives if isinstance(value, Choice) else ((ALWAYS, value),)


def choose(diagrams: Diagrams, options: Iterable[tuple[int, Value]]) -> Value:
    merged: dict[Value, int] = {}
    for outer, option in options:
        diagrams.step()
        for inner, value in alternatives(option):
            if when := diagrams.both(outer, inner):
                merged[value] = diagrams.either(merged.get(value, 0), when)
    if len(merged) == 1:
        return next(iter(merged))
    is_sampled = len(merged) > MAX_ALTERNATIVES and any(isinstance(v, Untried) for v in merged)
    if not merged or len(merged) > (MAX_SAMPLED_ALTERNATIVES if is_sampled else MAX_ALTERNATIVES):
        return unknown_from(merged)
    return Choice(tuple((when, value) for value, when in merged.items()))


def slots_in(value: Value) -> frozenset[int]:
    """The parameters that a value stands for."""
    if isinstance(value, Argument):
        return NO_SLOTS if value.aspect == "size" else _only(value.slot)
    if isinstance(value, Untried):
        return _only(value.slot)
    return value.slots if isinstance(value, COMPOUND) else NO_SLOTS


@cache
def _only(slot: int) -> frozenset[int]:
    return frozenset((slot,))


def size_of(value: Value) -> int:
    if isinstance(value, Choice):
        return sum(size_of(option) for _, option in value.alternatives)
    return 1 + sum(map(size_of, value.values)) if isinstance(value, Items) else 1


def is_tensor(value: Value) -> bool:
    if isinstance(value, Choice):
        return any(is_tensor(option) for _, option in value.alternatives)
    if isinstance(value, Items):
        return any(map(is_tensor, value.values))
    return isinstance(value, Argument) and value.aspect == "value"


def doubts_of(value: Value) -> frozenset[int]:
    """The parameters whose types decide the value."""
    if isinstance(value, Unknown | Truth):
        return value.doubts
    return NO_SLOTS if is_tensor(value) else slots_in(value)


def unknown_from(values: Iterable[Value]) -> Unknown:
    doubts = NO_SLOTS.union(*[doubts_of(value) for value in values if value is not UNKNOWN])
    return Unknown(doubts) if doubts else UNKNOWN


def is_error(value: Value) -> bool:
    if not isinstance(value, Constant):
        return False
    if isinstance(value.value, int):
        return value.value < 0
    return value.symbolic and bool(ERROR_NAME.search(str(value.value)))
