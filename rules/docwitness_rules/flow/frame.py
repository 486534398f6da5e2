"""The state of one call while it runs, and the summary that it leaves."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from docwitness_rules.code.program import Function
from docwitness_rules.flow.diagram import ALWAYS, NEVER
from docwitness_rules.flow.logic import Logic
from docwitness_rules.flow.values import ERROR, MAYBE, UNKNOWN, Truth, Value, is_error
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import ABSENT, OTHER, UNSET, union
from docwitness_rules.pathnames import bare_name_of
from docwitness_rules.verdicts import Step

# Further ones stay unknown, as every branch copies them all.
MAX_VARIABLES = 200
# The bits that stand for no type of their own.
FLAGS = ABSENT | UNSET | OTHER
TESTS = lazy_regex(r"\W*+(?:else )?(?:if|elif|case)\b")
WORD = lazy_regex(r"\w++")


# The members of a Python object that hold something known, each by its path: `self.mode`.
Fields = tuple[tuple[str, Value], ...]


class Guard(NamedTuple):
    """A line that narrows a parameter from the types `before` to the types `after`."""

    slot: int
    function: Function
    line: int  # counted from the function's first
    before: int
    after: int
    # What it lets through by name, or by a tie to another parameter; 0 if it only rules types out.
    listed: int
    # It belongs to a function that does only part of the work, and may well take more types.
    borrowed: bool = False
    # It is the parameter's shortest list in a branch that may be off: that of a special mode.
    special: bool = False
    # The calls that lead to it from the function whose summary has it.
    calls: tuple[Step, ...] = ()


class Doubt(NamedTuple):
    """These types of a parameter reach code that may test them out of our sight."""

    types: int = 0
    reason: str = ""


class Summary(NamedTuple):
    # The combinations with which the call may return, and what it then returns.
    exits: tuple[tuple[int, Value], ...]
    guards: tuple[Guard, ...]
    doubts: dict[int, Doubt]
    # Its variables when it succeeds, if it does so in one place.
    variables: dict[str, Value]
    # What a method leaves in its object.
    fields: Fields = ()


class Frame:
    def __init__(
        self, logic: Logic, function: Function, state: int, variables: dict[str, Value]
    ) -> None:
        self.logic = logic
        self.diagrams = logic.diagrams
        self.function = function
        # The combinations of types that can reach the current statement.
        self.state = state
        self.line = 0
        self.variables = variables
        self.slots = logic.slots_of_all(variables.values())
        # The class of each parameter and local variable.
        self.declared = {
            parameter.name or "": name
            for parameter, name in zip(function.parameters, function.classes, strict=True)
        }
        self.exits: list[tuple[int, Value]] = []
        self.guards: list[Guard] = []
        self.doubts: dict[int, Doubt] = {}
        self.failures = 0
        # Whether the call under way is on the same object, and so sees its fields.
        self.calls_own_method = False
        self._last_call: list[Guard] = []
        self._pending: list[Guard] = []
        # For each parameter, the other files that it was handed to.
        self.helpers: dict[int, set[str]] = {}

    def step_to(self, callee: Function) -> Step:
        caller = self.function
        return Step(caller.path, caller.line + self.line, _title(caller), _title(callee))

    def fields(self) -> Fields:
        return tuple([pair for pair in self.variables.items() if pair[0].startswith("self.")])

    def assign(self, path: str, value: Value) -> None:
        if value is UNKNOWN:
            self.variables.pop(path, None)
        elif path in self.variables or (path and len(self.variables) < MAX_VARIABLES):
            self.variables[path] = value

    def require(self, truth: Truth, *, returns: bool, is_guard: bool = True) -> None:
        """Go on only where the condition may hold. Elsewhere throw, or return an error."""
        before, self.state = self.state, self.diagrams.both(self.state, truth.yes)
        if returns and (refused := self.diagrams.both(before, truth.no)):
            self.exits.append((refused, ERROR))
        if is_guard and self.state == before:
            self.note_repeated(truth)
        if is_guard:
            self.note_guard(self.line, before, self.state, truth)
        else:
            self.note_ties(before, self.state)
        self.failures += not self.state

    def require_listed(self, truth: Truth) -> None:
        """For a look-up in a table or an enumeration, which other functions may share."""
        first = len(self.guards)
        self.require(truth, returns=False)
        self.guards[first:] = [guard._replace(borrowed=True) for guard in self.guards[first:]]

    def fail(self, *, returns: bool) -> None:
        if returns:
            self.exits.append((self.state, ERROR))
        self.state = NEVER
        self.failures += 1

    def note_guard(
        self, line: int, before: int, after: int, test: Truth, skip: Collection[int] = ()
    ) -> None:
        # Any test leaves untried values in doubt, which says nothing of the samples.
        for slot in () if self.logic.sampling else test.doubts:
            reason = f"a test of its type in {self.function.name} cannot be read"
            self.doubt(slot, reason, self.diagrams.types_of(before, slot))
        if after == before:
            return
        narrowed = self._narrowed(before, after)
        is_own_test = (test.doubts or test is MAYBE) if self.logic.sampling else test.named
        if (
            self._last_call
            and not is_own_test
            and any(old & ~new > FLAGS for _, old, new in narrowed)
        ):
            # It names no type and yet rules some out: it passes on what the last call returned.
            self.note_ties(before, after)
            return
        for slot, old, new in narrowed or self._paired(before, after, test):
            if slot not in skip:
                listed = _listed(old, new, test.named)
                self.guards.append(Guard(slot, self.function, line, old, new, listed))

    def note_last_resort(self, line: int, start: int, accepted: int) -> None:
        """After a return for each value that it takes, a function may end by refusing the rest."""
        for slot, old, new in self._narrowed(start, accepted):
            refused = union(g.before & ~g.after for g in self.guards if g.slot == slot)
            if old & ~new & ~refused > FLAGS:
                at = line if self.logic.sampling else self._line_naming(new, line)
                self.guards.append(Guard(slot, self.function, at, old, new, _listed(old, new, 0)))

    def _line_naming(self, types: int, last: int) -> int:
        """The first line of code that tests for one of the types, or else `last`."""
        in_name = self.logic.vocabulary.in_name
        for number, line in enumerate(self.function.source.split("\n")[:last]):
            if TESTS.match(line) and any(in_name(word)[0] & types for word in WORD.findall(line)):
                return number
        return last

    def note_repeated(self, test: Truth) -> None:
        """A list that a helper's has forestalled is still the function's own."""
        for slot, allowed in self.diagrams.bounds(test.yes or ALWAYS).items():
            types = self.diagrams.types_of(self.state, slot)
            if slot in self.slots and not allowed & OTHER and types & test.named:
                self.guards.append(
                    Guard(slot, self.function, self.line, types, types, types & test.named)
                )

    def distrust_guards(self, first: int) -> None:
        """Those from `first` on lie in a branch that a default decides, we cannot tell how."""
        guards = self.guards[first:]
        by_length = sorted(guards, key=lambda guard: -guard.listed.bit_count())
        shortest = {guard.slot: guard for guard in by_length if guard.listed}
        self.guards[first:] = [
            guard._replace(borrowed=True, special=guard.special or guard in shortest.values())
            for guard in guards
        ]

    def _narrowed(self, before: int, after: int) -> list[tuple[int, int, int]]:
        """Each parameter that has lost types, with what it could be and what it can be now."""
        if not after or after == before:
            return []
        earlier, everything = self.diagrams.bounds(before), self.diagrams.everything
        return [
            (slot, old, new)
            for slot, new in self.diagrams.bounds(after).items()
            if new != (old := earlier.get(slot, everything)) and slot in self.slots
        ]

    def _paired(self, before: int, after: int, test: Truth) -> Iterator[tuple[int, int, int]]:
        """The parameters of a test that rules out pairs of types, and no type by itself."""
        if after and after != before:
            tested = {
                slot
                for side in (test.yes, test.no)
                for slot in self.diagrams.bounds(side or ALWAYS)
            }
            for slot in sorted(self.slots & tested):
                types = self.diagrams.types_of(after, slot)
                yield slot, types, types

    def resume(self, state: int, guards: list[Guard], *, is_answer: bool) -> None:
        """Go on after a call that may return in `state`."""
        before, self.state = self.state, self.diagrams.both(self.state, state)
        # A predicate's lists are guards only once the caller refuses for its answer.
        is_pending = is_answer and self.state == before and not self.logic.sampling
        if guards:
            self._pending = guards if is_pending else []
            self.guards += [] if is_pending else guards
        self._last_call = guards or self._last_call
        self.failures += not self.state
        self.note_ties(before, self.state)

    def note_ties(self, before: int, after: int) -> None:
        """The last call's guards also narrow what was tied to its arguments beforehand."""
        if not (narrowed := self._narrowed(before, after)):
            return
        source = max(self._last_call, key=lambda guard: bool(guard.listed), default=None)
        guarded = {guard.slot for guard in self._last_call}
        for slot, old, new in narrowed:
            self.guards += self._pending
            self._pending = []
            if source and slot not in guarded:
                listed = _listed(old, new, source.listed)
                self.guards.append(source._replace(slot=slot, before=old, after=new, listed=listed))

    def summary(self) -> Summary:
        guards = self.guards
        if shared := {slot for slot, files in self.helpers.items() if len(files) > 1}:
            # A kernel that is named after this function does its main work.
            own = bare_name_of(self.function.path)
            guards = [
                guard._replace(borrowed=True)
                if guard.slot in shared
                and not (guard.borrowed or bare_name_of(guard.function.path).startswith(own))
                else guard
                for guard in guards
            ]
        unique = {(g.slot, g.function.path, g.function.line, g[2:-1]): g for g in guards}
        errors = [is_error(value) for _, value in self.exits]
        variables = self.variables if errors and all(errors[:-1]) and not errors[-1] else {}
        fields = self.fields() if self.function.language == "python" else ()
        return Summary(tuple(self.exits), tuple(unique.values()), self.doubts, variables, fields)

    def doubt(self, slot: int, reason: str, types: int | None = None) -> None:
        """By default, doubt the types that have come this far."""
        types = self.diagrams.types_of(self.state, slot) if types is None else types
        if types:
            earlier = self.doubts.get(slot, Doubt(0, reason))
            self.doubts[slot] = earlier._replace(types=earlier.types | types)


def _title(function: Function) -> str:
    """With its class, or its innermost namespace."""
    separator = "." if function.language == "python" else "::"
    return separator.join((*function.scope[-1:], function.name))


def _listed(before: int, after: int, named: int) -> int:
    if after & OTHER or after == before:
        return 0
    if before & OTHER:
        return after & named or after
    return 0 if after & ~(named | ABSENT | UNSET) else after
