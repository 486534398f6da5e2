"""What the judges of each kind of formula share."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.verdicts import Counterexample

RESULT = lazy_regex(r"(?i)(?:[yzfo]|out|output|res|result|dst)(?:_[a-z]|_[ijk]{2,3})?")


class Refutation(NamedTuple):
    # How many inputs it is false for. The reading with the fewest is the one that was meant.
    failures: int
    inputs: dict[str, Any]
    computed: Any
    stated: Any

    @property
    def witness(self) -> Counterexample:
        return Counterexample(self.inputs, self.computed, self.stated)


def closest(readings: Iterable[Refutation | None]) -> Refutation | None:
    """None as soon as one reading of the formula agrees with one variant of the op."""
    found = []
    for reading in readings:
        if reading is None:
            return None
        found.append(reading)
    if not found:
        raise UndecidedError("the op takes no input that the formula has a value for")
    return min(found, key=lambda x: x.failures)


def number(value: Any) -> int | float:
    """As JSON and a message show it."""
    rounded = float(f"{round(float(value), 9):.5g}")
    return int(rounded) if rounded.is_integer() else rounded
