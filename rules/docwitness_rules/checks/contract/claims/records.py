"""The claims about an argument. Offsets are the document's."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from docwitness_rules.flow.samples import Property
    from docwitness_rules.flow.values import Constant


class Item(NamedTuple):
    meant: str | int | float
    start: int
    end: int
    # A bare word, whose case the writer may have changed.
    is_loose: bool = False
    # It is written with its class or its namespace.
    is_qualified: bool = False

    @property
    def value(self) -> Constant:
        # Most files have no claim, and never load the analysis.
        from docwitness_rules.flow.values import Constant

        return Constant(self.meant, symbolic=self.is_qualified)


class Listed(NamedTuple):
    """The values, layouts or channel counts that a parameter may have."""

    parameter: str
    about: Property
    items: tuple[Item, ...]
    # It gives examples, so what it omits is not denied.
    is_open: bool = False
    # Nothing says that these words are values. Only code that takes most of them can.
    is_guess: bool = False

    @property
    def start(self) -> int:
        return self.items[0].start

    @property
    def end(self) -> int:
        return self.items[-1].end


class Bound(NamedTuple):
    number: float
    # None where the words leave it open, as in "between 0 and 1".
    is_strict: bool | None


class Bounded(NamedTuple):
    parameter: str
    start: int
    end: int
    low: Bound | None
    high: Bound | None
    # Nothing says that it bounds the parameter, or it is one value with a meaning of its own.
    is_guess: bool = False
    # It follows a noun that may be another thing, as in "the number of bins in [0, 1]".
    is_attached: bool = False
    # It is worded as an error for what lies outside, and promises nothing of the rest.
    is_refusal: bool = False


# The extent of each axis, or None where it has only a name.
Shape = tuple[int | None, ...]


class Form(NamedTuple):
    """One shape as it is written. With a wildcard it stands for several, of which any may do."""

    start: int
    end: int
    shapes: tuple[Shape, ...]
    # As written, with "*" for a wildcard. Empty if only a rank is given.
    axes: tuple[str, ...] = ()


class Shaped(NamedTuple):
    """The forms that a tensor may have. Each must be accepted."""

    parameter: str
    forms: tuple[Form, ...]
    # Nothing says that the parameter is a tensor.
    is_guess: bool = False
    # It goes with a noun that may be another thing, as in "the rows of a matrix of shape (M, N)".
    is_attached: bool = False

    @property
    def start(self) -> int:
        return self.forms[0].start

    @property
    def end(self) -> int:
        return self.forms[-1].end


Claim = Listed | Bounded | Shaped
