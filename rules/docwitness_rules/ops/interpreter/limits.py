"""How a run ends early, and the limits that make every run end."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docwitness_rules.ops.interpreter.tree import Node

# A step is one node of the tree. The interpreter takes several million a second.
MAX_STEPS = 600_000
MAX_NODES = 20_000
MAX_NESTING = 100
MAX_CALL_DEPTH = 24
MAX_INTEGER_BITS = 1024
MAX_ELEMENTS = 4096


class UndecidedError(Exception):
    """The run shows nothing: it met what we do not understand. The message says what."""


class LimitError(UndecidedError):
    """The run would take too long, or too much memory."""


class FaultError(Exception):
    """The program itself failed on this input. The message continues "it ..."."""

    def __init__(self, message: str, node: "Node | None" = None) -> None:
        super().__init__(message)
        # Where it failed, then each call that led there.
        self.trace = [node] if node else []


class RefusalError(FaultError):
    """A `Require` was not met."""


class Budget:
    """Counts work instead of time, so that a verdict is the same on every machine."""

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.steps = steps
        self.depth = 0

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise LimitError("it takes too many steps")


def check_size(elements: int) -> None:
    if elements > MAX_ELEMENTS:
        raise LimitError(f"it needs more than {MAX_ELEMENTS} elements")


def check_bits(bits: int) -> None:
    if bits > MAX_INTEGER_BITS:
        raise LimitError(f"it needs an integer of more than {MAX_INTEGER_BITS} bits")
