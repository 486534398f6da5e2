"""How reading or running MLIR reports text that is wrong, as opposed to not understood."""

from typing import Protocol

from docwitness_rules.ops.interpreter.limits import FaultError, UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError

# How a run ends that shows nothing about the text.
NOT_RUN = (UndecidedError, FaultError, InvalidInputError)


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class DefectError(Exception):
    def __init__(self, first: Span, last: Span, message: str, fix: str | None = None) -> None:
        super().__init__(message)
        self.start, self.end, self.fix = first.start, last.end, fix


class MalformedError(DefectError):
    """No MLIR parser would accept the text."""


class UnbalancedBraceError(MalformedError):
    """In an excerpt this may be meant."""


class MisfitError(DefectError):
    """A type does not fit its value, or its op."""
