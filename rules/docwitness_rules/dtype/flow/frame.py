"""The state of one call while it runs, and the summary that it leaves."""

from collections.abc import Collection
from typing import NamedTuple

from docwitness_rules.dtype.code.outline import Routine, stem_of
from docwitness_rules.dtype.flow.diagram import NEVER
from docwitness_rules.dtype.flow.logic import Logic
from docwitness_rules.dtype.flow.values import ERROR, UNKNOWN, Truth, Value
from docwitness_rules.dtype.vocabulary import OTHER


class Guard(NamedTuple):
    """A line that narrows a parameter from the types `before` to the types `after`."""

    slot: int
    routine: Routine
    line: int  # counted from the routine's first
    before: int
    after: int
    # It belongs to a function that does only part of the work, and may well take more types.
    borrowed: bool = False

    @property
    def is_list(self) -> bool:
        return bool(self.before & OTHER) and not self.after & OTHER


class Summary(NamedTuple):
    # The combinations with which the call may return, and what it then returns.
    exits: tuple[tuple[int, Value], ...]
    guards: tuple[Guard, ...]
    # For a parameter whose type may also be tested out of sight: why.
    doubts: dict[int, str]


class Frame:
    def __init__(
        self, logic: Logic, routine: Routine, state: int, variables: dict[str, Value]
    ) -> None:
        self.logic = logic
        self.diagrams = logic.diagrams
        self.routine = routine
        # The combinations of types that can reach the current statement.
        self.state = state
        self.line = 0
        self.variables = variables
        self.declared = {formal.name: formal.type for formal in routine.definition.parameters}
        self.exits: list[tuple[int, Value]] = []
        self.guards: list[Guard] = []
        self.doubts: dict[int, str] = {}
        self.failures = 0
        # For each parameter, the other files that it was handed to.
        self.helpers: dict[int, set[str]] = {}

    def assign(self, path: str, value: Value) -> None:
        if value is UNKNOWN:
            self.variables.pop(path, None)
        elif path:
            self.variables[path] = value

    def require(self, truth: Truth, *, returns: bool, is_guard: bool = True) -> None:
        """Go on only where the condition may hold. Elsewhere throw, or return an error."""
        before, self.state = self.state, self.diagrams.both(self.state, truth.yes)
        if returns and (refused := self.diagrams.both(before, truth.no)):
            self.exits.append((refused, ERROR))
        if is_guard:
            self.note_guard(self.line, before, self.state, truth.doubts)
        self.failures += not self.state

    def fail(self, *, returns: bool) -> None:
        if returns:
            self.exits.append((self.state, ERROR))
        self.state = NEVER
        self.failures += 1

    def note_guard(
        self, line: int, before: int, after: int, doubts: frozenset[int], skip: Collection[int] = ()
    ) -> None:
        for slot in doubts:
            self.doubt(slot, f"a test of its type in {self.routine.definition.name} cannot be read")
        if after and after != before:
            for slot, types in self.diagrams.bounds(after).items():
                if types != (earlier := self.diagrams.types_of(before, slot)) and slot not in skip:
                    self.guards.append(Guard(slot, self.routine, line, earlier, types))

    def summary(self) -> Summary:
        shared = {slot for slot, files in self.helpers.items() if len(files) > 1}
        # A kernel that is named after this function does its main work.
        own = stem_of(self.routine.path)
        guards = (
            guard._replace(borrowed=True)
            if guard.slot in shared and not stem_of(guard.routine.path).startswith(own)
            else guard
            for guard in self.guards
        )
        unique = {(g.slot, g.routine.path, g.routine.definition.line, *g[2:]): g for g in guards}
        return Summary(tuple(self.exits), tuple(unique.values()), self.doubts)

    def doubt(self, slot: int, reason: str) -> None:
        self.doubts.setdefault(slot, reason)
