"""The values that a run tries for a property other than the element type, and what it notices.

A shape or a number has too many values to try them all. So a run tries a few samples, each with a
bit of its own, as the types have theirs. `OTHER` stands for all values that are not tried.
"""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from docwitness_rules.code.bodies import Expression
from docwitness_rules.code.program import Function
from docwitness_rules.flow.values import Constant, Value
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import FIRST_BIT
from docwitness_rules.verdicts import Step

# `value` is the argument itself. The others belong to a tensor.
Property = Literal["value", "shape", "layout", "channels"]
# To tell what a condition asks about an argument, a run may give it a slot for each of these.
TOPICS = ("value", "shape", "type")
MAX_SAMPLES = 60
EVERY_SAMPLE = (1 << FIRST_BIT + MAX_SAMPLES) - 1
NAME_PART = lazy_regex(r"[A-Z]+(?![a-z])\d*|[A-Za-z][a-z]*\d*|\d+")


class Samples(NamedTuple):
    property: Property
    values: tuple[Value, ...]

    def bit(self, value: Value) -> int:
        return 1 << FIRST_BIT + self.values.index(value)


class Raised(NamedTuple):
    """A statement that raises, and that the documented function can reach."""

    exception: Expression
    function: Function
    line: int  # counted from the function's first
    calls: tuple[Step, ...]
    # The slots that its nearest condition depends on.
    tested: frozenset[int]
    # A handler may turn it into another.
    is_tried: bool


@dataclass
class Sampling:
    by_slot: Mapping[int, Samples]
    has_topics: bool = False
    # The documented class. A method of its base may see other constants than the base has.
    owner: tuple[str, ...] = ()
    # For each slot, the constants that the code compares it with: samples for a second run.
    named: dict[int, dict[Constant, None]] = field(default_factory=dict)
    raised: list[Raised] = field(default_factory=list)
    # How many `try` blocks lie around the current statement.
    tries: int = 0


def same_enumerator(first: str, second: str) -> bool:
    """Docs leave prefixes out: `NHWC` is `kNHWC`, and also `LIB_TENSOR_NHWC`."""
    short, long = sorted(map(_parts, (first, second)), key=len)
    return bool(short) and long[-len(short) :] == short


@functools.lru_cache(2**10)
def _parts(name: str) -> list[str]:
    return [part.lower() for part in NAME_PART.findall(re.sub(r"^k(?=[A-Z])", "", name))]
