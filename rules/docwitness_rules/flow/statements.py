"""Runs the statements of one function on all combinations of values at once."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import (
    Block,
    Call,
    Expression,
    Member,
    Operation,
    Statement,
    path_of,
)
from docwitness_rules.flow import folding
from docwitness_rules.flow.calls import Calls
from docwitness_rules.flow.diagram import ALWAYS, NEVER
from docwitness_rules.flow.focus import Focus
from docwitness_rules.flow.frame import Frame, Summary
from docwitness_rules.flow.samples import Raised
from docwitness_rules.flow.values import (
    DEFAULTED,
    MAYBE,
    NO_SLOTS,
    UNKNOWN,
    Argument,
    Choice,
    Constant,
    Items,
    Truth,
    Types,
    Value,
    alternatives,
    choose,
    is_error,
    slots_in,
)

# Where one way through the code has got to: the combinations on it, and its variables.
Path = tuple[int, dict[str, Value]]
# Loops such as `for t in (a, b, c)` go over a function's tensors or types, which are few.
MAX_UNROLLED = 16


class Statements:
    def __init__(self, calls: Calls, stack: Sequence[Frame]) -> None:
        """`stack` has the calls under way while it runs, this one last."""
        self.stack = stack
        self.calls = calls
        self.frame = calls.frame
        self.logic = calls.logic
        self.diagrams = calls.logic.diagrams
        self.value = calls.value
        self._breaks: list[Path] = []
        self._loop_ends: list[Path] = []
        self._returns: list[Path] = []
        # The slots that the nearest open condition depends on.
        self._tested = NO_SLOTS
        # The line of the last statement that gave up, unless a return has followed it.
        self._refused_at: int | None = None
        sampling = calls.logic.sampling
        self._skips_idle = calls.is_python and sampling is not None and not sampling.has_topics

    def summarise(self, body: Block | Focus) -> Summary:
        frame = self.frame
        start = frame.state
        if isinstance(body, Focus):
            self._run_while_tracked(body)
        else:
            self._run(body)
        if frame.state:
            frame.exits.append((frame.state, UNKNOWN))
        elif self._refused_at is not None and self._returns:
            taken = self.diagrams.any_of(s for s, value in frame.exits if not is_refusal(value))
            frame.note_last_resort(self._refused_at, start, taken)
        if self.calls.is_python:
            paths = [(frame.state, frame.variables), *self._returns]
            self._join([(s, {k: v[k] for k in v if k.startswith("self.")}) for s, v in paths])
        return frame.summary()

    def _run_while_tracked(self, focus: Focus) -> None:
        """Most of a function works on what it made from its arguments, which no sample reaches."""
        body, last_uses, last_fixed_return = focus
        # A last `raise` refuses, and unread source may use, what neither of them mentions.
        if body and isinstance(body[-1], (bodies.Fail, bodies.Unreadable)):
            self._run(body)
            return
        needed = last_fixed_return if len(self.stack) > 1 else -1
        for number, statement in enumerate(body):
            if number > needed and not self._tracks_any(last_uses, number):
                return
            self._run((statement,))

    def _tracks_any(self, last_uses: dict[str, int], first: int) -> bool:
        """Whether a statement from this one on uses a variable that a sample has reached."""
        slots_of = self.logic.slots_of
        for path, value in self.frame.variables.items():
            if last_uses.get(path.partition(".")[0], -1) >= first and slots_of(value):
                return True
        return False

    def _run(self, block: Block) -> None:
        frame = self.frame
        self.diagrams.step(len(block))
        for statement in block:
            if not frame.state:
                return
            frame.line, failures = statement.line, frame.failures
            STATEMENTS[type(statement)](self, statement)
            if frame.failures > failures and not frame.state:
                self._refused_at = statement.line

    def _evaluate(self, statement: bodies.Evaluate) -> None:
        if not self._is_idle(statement.value):
            self.value(statement.value)

    def _assign(self, statement: bodies.Assign) -> None:
        frame, (_, target, value, declared) = self.frame, statement
        frame.assign(target, UNKNOWN if self._is_idle(value) else self.value(value))
        if declared or target not in frame.declared:
            frame.declared[target] = declared

    def _is_idle(self, value: Expression) -> bool:
        """In Python, a call of a method or a module's function on nothing that we know."""
        if not (self._skips_idle and type(value) is Call and type(value.callee) is Member):
            return False
        names = bodies.names_in(value)
        if "super" in names:
            names.append("self")
        for path in self.frame.variables:
            if path.partition(".")[0] in names:
                return False
        return not any(map(str.isupper, names))

    def _fail(self, statement: bodies.Fail) -> None:
        frame, sampling = self.frame, self.logic.sampling
        if sampling and sampling.has_topics:
            calls = tuple(outer.step_to(inner.function) for outer, inner in pairwise(self.stack))
            site = frame.function, statement.line, calls
            sampling.raised.append(
                Raised(statement.exception, *site, self._tested, bool(sampling.tries))
            )
        frame.fail(returns=False)

    def _break(self, statement: bodies.Break) -> None:
        ends = self._loop_ends if statement.ends_loop else self._breaks
        ends.append((self.frame.state, self.frame.variables))
        self.frame.state = NEVER

    def _unreadable(self, _: bodies.Unreadable) -> None:
        for slot in slots_in(self.frame.variables.values()):
            self.frame.doubt(slot, f"part of {self.frame.function.name} cannot be read")

    def _repeat(self, statement: bodies.Loop) -> None:
        if self.logic.sampling:
            # It runs apart for each sample, and may fail for one as a whole.
            self._branch(statement)
        else:
            self._loop(statement)

    def _return(self, statement: bodies.Return) -> None:
        self.calls.returned = statement.value
        frame, value = self.frame, self.value(statement.value)
        may_refuse = False
        for when, one in alternatives(value):
            may_refuse |= is_refusal(one)
            if state := self.diagrams.both(frame.state, when):
                frame.exits.append((state, one))
        self._refused_at = frame.line if may_refuse else None
        if isinstance(value, Choice):
            accepted = [when for when, one in value.alternatives if not is_refusal(one)]
            frame.note_ties(
                frame.state, self.diagrams.both(frame.state, self.diagrams.any_of(accepted))
            )
        frame.failures += is_refusal(value)
        self._returns.append((frame.state, frame.variables))
        frame.state = NEVER

    def _branch(self, statement: bodies.If | bodies.Switch | bodies.Loop) -> None:
        """A branch is a guard if one of its ways fails."""
        frame = self.frame
        before, failures, exits = frame.state, frame.failures, len(frame.exits)
        breaks, ends, guards = len(self._breaks), len(self._loop_ends), len(frame.guards)
        test = MAYBE
        if isinstance(statement, bodies.If):
            test = self._if(statement)
        elif isinstance(statement, bodies.Switch):
            test = self._switch(statement)
        else:
            self._loop(statement)
        if frame.failures > failures:
            left = [s for s, value in frame.exits[exits:] if not is_refusal(value)]
            left += [state for state, _ in self._breaks[breaks:] + self._loop_ends[ends:]]
            after = self.diagrams.any_of([frame.state, *left])
            elsewhere = {g.slot for g in frame.guards[guards:] if g.function is not frame.function}
            frame.note_guard(statement.line, before, after, test, skip=elsewhere)
            if after:
                frame.failures = failures

    def _if(self, statement: bodies.If) -> Truth:
        frame = self.frame
        condition, names = statement.condition, []
        if isinstance(condition, Operation) and condition.operator == "reading":
            condition, *names = condition.operands
        truth = self.logic.truth(self.value(condition))
        is_open = names and self.diagrams.both(truth.yes, truth.no)
        is_settled = is_open and any(
            frame.variables.get(path_of(name) or "") is DEFAULTED for name in names
        )
        first_guard = len(frame.guards)
        state, variables, ends = frame.state, frame.variables, []
        sampling, outer = self.logic.sampling, self._tested
        self._tested = truth.doubts or outer
        for when, block in ((truth.yes, statement.then), (truth.no, statement.otherwise)):
            frame.state, frame.variables = self.diagrams.both(state, when), variables
            if block and frame.state:
                is_tried = condition is bodies.TRY and block is statement.then
                frame.variables = dict(variables)
                if sampling:
                    sampling.tries += is_tried
                self._run(block)
                if sampling:
                    sampling.tries -= is_tried
            ends.append((frame.state, frame.variables))
        self._tested = outer
        self._join(ends)
        if is_settled:
            frame.distrust_guards(first_guard)
        return truth

    def _switch(self, statement: bodies.Switch) -> Truth:
        frame, diagrams = self.frame, self.diagrams
        subject = self.value(statement.subject)
        tests = [
            self.logic.compare("==", subject, self.value(case.label)) if case.label else None
            for case in statement.cases
        ]
        any_case = self.logic.any_of([test for test in tests if test] or [MAYBE])
        state, variables, outer = frame.state, frame.variables, self._breaks
        frame.state, self._breaks = NEVER, []
        for test, case in zip(tests, statement.cases, strict=True):
            entered = diagrams.both(state, test.yes if test else any_case.no)
            self._join([(frame.state, frame.variables), (entered, variables)])
            tested, self._tested = self._tested, any_case.doubts
            self._run(case.body)
            self._tested = tested
        unmatched = NEVER if None in tests else diagrams.both(state, any_case.no)
        self._join([(frame.state, frame.variables), (unmatched, variables), *self._breaks])
        self._breaks = outer
        return any_case

    def _loop(self, statement: bodies.Loop) -> None:
        """The body runs once, or once for each item of a short list."""
        frame, over = self.frame, self.value(statement.over)
        state, variables = frame.state, frame.variables
        outer, self._loop_ends = (self._breaks, self._loop_ends), []
        for when, items in alternatives(over) if self.logic.sampling else [(ALWAYS, over)]:
            frame.state, frame.variables = self.diagrams.both(state, when), dict(variables)
            for item in self._rounds(statement, items) if frame.state else ():
                self._breaks = []
                frame.assign(statement.target, item)
                frame.declared.setdefault(statement.target, "")
                self._run(statement.body)
                self._join([(frame.state, frame.variables), *self._breaks])
            self._loop_ends.append((frame.state, frame.variables))
        self._join(self._loop_ends)
        self._breaks, self._loop_ends = outer

    def _rounds(self, statement: bodies.Loop, over: Value) -> Sequence[Value]:
        frame, sampling = self.frame, self.logic.sampling
        is_short = isinstance(over, Items) and len(over.values) <= MAX_UNROLLED
        if isinstance(over, Items) and is_short and (sampling or _has_types(over)):
            return over.values
        if not sampling:
            return (over if isinstance(over, Argument) else UNKNOWN,)
        # It may run any number of times, so what it changes is not known in it or after it.
        for name in bodies.assigned_in(statement.body):
            frame.assign(name, UNKNOWN)
        self._loop_ends.append((frame.state, dict(frame.variables)))
        return (folding.derived([over]),)

    def _join(self, paths: list[Path]) -> None:
        frame, live = self.frame, [path for path in paths if path[0]]
        if len(live) == 1:
            frame.state, frame.variables = live[0][0], dict(live[0][1])
            return
        frame.state = self.diagrams.any_of([state for state, _ in live])
        first = live[0][1] if live else {}
        frame.variables = dict(first)
        differing = {
            name: None
            for _, variables in live[1:]
            if variables != first
            for name in first | variables
            if first.get(name) is not variables.get(name)
        }
        for name in differing:
            options = [(state, own.get(name, UNKNOWN)) for state, own in live]
            frame.assign(name, choose(self.diagrams, options))


STATEMENTS: dict[type[Statement], Callable[[Statements, Any], None]] = {
    bodies.Evaluate: Statements._evaluate,
    bodies.Assign: Statements._assign,
    bodies.If: Statements._branch,
    bodies.Switch: Statements._branch,
    bodies.Loop: Statements._repeat,
    bodies.Return: Statements._return,
    bodies.Fail: Statements._fail,
    bodies.Break: Statements._break,
    bodies.Unreadable: Statements._unreadable,
}


def _has_types(items: Items) -> bool:
    inner = (isinstance(i, Types) or (isinstance(i, Items) and _has_types(i)) for i in items.values)
    return bool(items.slots) or any(inner)


def is_refusal(value: Value) -> bool:
    """Whether to return this is to turn the arguments down."""
    return is_error(value) or (isinstance(value, Constant) and value.value is False)
