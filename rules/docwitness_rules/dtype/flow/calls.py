"""Evaluates calls: by what a pack says of them, or by following them into their definitions."""

import re
from collections.abc import Callable, Sequence

from docwitness_rules.dtype.code import program as code
from docwitness_rules.dtype.code.form import Call, Expression, Member, Name, Operation, path_of
from docwitness_rules.dtype.code.outline import Definition, Routine
from docwitness_rules.dtype.flow import known_calls
from docwitness_rules.dtype.flow.expressions import Expressions
from docwitness_rules.dtype.flow.frame import Frame, Summary
from docwitness_rules.dtype.flow.values import (
    ERROR,
    ERROR_NAME,
    NO_SLOTS,
    UNKNOWN,
    Argument,
    Choice,
    Instance,
    Items,
    Unknown,
    Value,
    alternatives,
    choose,
    is_error,
    is_tensor,
    slots_in,
    unknown_from,
)
from docwitness_rules.dtype.pack import Dialect

Summarise = Callable[[Routine, tuple[Value, ...], int], Summary | None]
CHECKING = re.compile(r"(?i)validat|is_?valid|check|configure|assert|verify|ensure|require")
PREDICATE = re.compile(r"(?i)^_?(?:is|has)|support")
ABOUT_TYPES = re.compile(r"(?i)support|^_?(?:is|has)\w*(?:type|float|int|complex|quant)")
CHANGES = ("retype", "initialise", "create")
# More candidates than this are no longer one function in several builds.
MAX_CANDIDATES = 4


class Calls:
    def __init__(
        self, frame: Frame, program: code.Program, dialect: Dialect, summarise: Summarise
    ) -> None:
        self.frame = frame
        self.logic = frame.logic
        self.program = program
        self.dialect = dialect
        self.summarise = summarise
        self.expressions = Expressions(frame, program, dialect, self.call)
        self.value = self.expressions.value
        # What the current statement returns, if it does.
        self.returned: Expression | None = None

    def call(self, call: Call) -> Value:
        callee = call.callee
        if not isinstance(callee, Name | Member):
            return self._indirect(call)
        name, role = callee.name, self.dialect.role(callee.name)
        if role == "ignore":
            return UNKNOWN
        receiver = self.value(callee.owner) if isinstance(callee, Member) else UNKNOWN
        values = [self.value(argument) for argument in call.arguments]
        # In `np.asarray(x)`, what stands before the dot is no argument.
        is_method = known_calls.has_type(receiver) or isinstance(receiver, Choice)
        operands = [receiver, *values] if is_method or not values else values
        if role:
            return self._known(call, name, role, operands)
        if (tested := self._predicate(call, name, operands)) is not None:
            return tested
        if any(map(slots_in, values)):
            return self._follow(call, name, receiver, values)
        is_failure = ERROR_NAME.search(name) or any(map(is_error, values[:1]))
        return ERROR if is_failure and not name.islower() else unknown_from(operands)

    def _indirect(self, call: Call) -> Value:
        target = self.value(call.callee)
        if isinstance(target, Choice):
            self.frame.require(self.logic.truth(target), returns=False)
        if not isinstance(target, Instance):
            return UNKNOWN
        values = [self.value(argument) for argument in call.arguments]
        if any(map(slots_in, values)):
            constructor = call._replace(callee=Name(target.owner, (target.owner,)))
            self.returned = constructor if call is self.returned else None
            self._follow(constructor, target.owner, UNKNOWN, values)
        return target

    def _known(self, call: Call, name: str, role: str, values: list[Value]) -> Value:
        if role in CHANGES and not call.arguments:
            return UNKNOWN
        if role in known_calls.GUARDS:
            known_calls.apply_guard(self.frame, role, name, values)
        elif role == "fail":
            self.frame.fail(returns="RETURN" in name)
        elif role == "create" and self._is_output(call):
            known_calls.apply_guard(self.frame, "same", name, values)
            return values[0]
        elif role in CHANGES:
            return self._retype(call, role, values)
        else:
            return known_calls.read_role(self.logic, role, values)
        return UNKNOWN

    def _is_output(self, call: Call) -> bool:
        """To create an output decides its type. To create a local copy only replaces that."""
        target = call.callee.owner if isinstance(call.callee, Member) else call.arguments[0]
        return self.frame.declared.get(path_of(target) or "", "").startswith("Output")

    def _retype(self, call: Call, role: str, values: list[Value]) -> Value:
        is_method = isinstance(call.callee, Member)
        given = values[-len(call.arguments) :][not is_method :]
        value = next(filter(known_calls.has_type, given), UNKNOWN)
        path = self._target(
            call.callee.owner if isinstance(call.callee, Member) else call.arguments[0]
        )
        # Initialising leaves alone a tensor that has a type already.
        if role != "initialise" or not known_calls.has_type(
            self.frame.variables.get(path, UNKNOWN)
        ):
            self.frame.assign(path, value)
        return value

    def _target(self, expression: Expression) -> str:
        """The variable that a chain such as `tmp.allocator()` changes; a clone is none."""
        while isinstance(expression, Call) and isinstance(expression.callee, Member):
            if expression.callee.name == "clone":
                return ""
            expression = expression.callee.owner
        return path_of(expression) or ""

    def _predicate(self, call: Call, name: str, values: list[Value]) -> Value | None:
        if name in self.dialect.selectors:
            tables = filter(None, map(self.expressions.constant, self.dialect.selectors[name]))
            return known_calls.select(self.logic, next(tables, UNKNOWN), values[0])
        if name in self.dialect.predicates:
            return self.logic.is_one_of(values[0], self.dialect.predicates[name])
        if name not in ("isinstance", "issubdtype") or len(call.arguments) != 2:
            return None
        listed = call.arguments[1]
        parts = listed.operands if isinstance(listed, Operation) else (listed,)
        names = [(path_of(part) or "").rpartition(".")[2] for part in parts]
        if name == "isinstance":
            return self.logic.each(
                values[0], lambda v: known_calls.is_instance(self.logic, v, names)
            )
        types = self.dialect.vocabulary.union(names)
        return self.logic.is_one_of(values[0], types) if types else None

    def _follow(self, call: Call, name: str, receiver: Value, values: list[Value]) -> Value:
        checks = bool(CHECKING.search(name))
        # A function of a type alone, such as its size or its name, knows many types by the way.
        if not (checks or any(map(is_tensor, values)) or PREDICATE.search(name)):
            return unknown_from(values)
        routines = self._candidates(call, name, receiver, values)
        state = self.frame.state
        summaries = [self.summarise(r, self._bind(r, call, values), state) for r in routines]
        slots = NO_SLOTS.union(*map(slots_in, values))
        if summaries and None not in summaries:
            if checks and routines[0].path != self.frame.routine.path:
                for slot in slots:
                    self.frame.helpers.setdefault(slot, set()).add(routines[0].path)
            delegates = (
                checks
                or bool(PREDICATE.search(name))
                or self._delegates(call, routines[0].definition)
            )
            return self._resume([summary for summary in summaries if summary], delegates)
        if checks:
            for slot in slots:
                self.frame.doubt(slot, f"the call of {name} cannot be followed")
        self._forget_outputs(call, receiver, values)
        return Unknown(slots) if ABOUT_TYPES.search(name) else unknown_from(values)

    def _delegates(self, call: Call, callee: Definition) -> bool:
        """Whether the callee does this function's own work, and is not just one of its tools."""
        own = self.frame.routine.definition.name
        is_private = callee.name.startswith("_") or callee.scope[-1:] == (own,)
        return is_private or call is self.returned or callee.name == own

    def _candidates(
        self, call: Call, name: str, receiver: Value, values: list[Value]
    ) -> list[Routine]:
        frame = self.frame
        arguments = [
            code.Argument(is_tensor(value), frame.declared.get(path_of(source) or "", ""))
            for source, value in zip(call.arguments, values, strict=True)
        ]
        found = [
            routine
            for owner in self._owners(call.callee, receiver)
            for routine in self.program.callees(frame.routine, owner, name, arguments)
        ]
        return found if len(found) <= MAX_CANDIDATES else []

    def _owners(self, callee: Expression, receiver: Value) -> Sequence[Sequence[str]]:
        if not isinstance(callee, Member):
            return [callee.qualifier] if isinstance(callee, Name) else []
        made = [[one.owner] for _, one in alternatives(receiver) if isinstance(one, Instance)]
        source = callee.owner
        if isinstance(source, Operation) and source.operator == "index":
            source = source.operands[0]
        path = path_of(source) or ""
        if made or not path:
            return made
        owner = self.frame.declared.get(path) or self.program.owner_of(self.frame.routine, path)
        return [[owner]] if owner else []

    def _bind(self, routine: Routine, call: Call, values: list[Value]) -> tuple[Value, ...]:
        count = len(values) - len(call.keywords)
        positional, named = values[:count], dict(zip(call.keywords, values[count:], strict=True))
        bound = []
        for formal in routine.definition.parameters:
            if formal.type == "*":
                value: Value = Items(tuple(positional))
                positional = []
            elif positional:
                value = positional.pop(0)
            elif formal.name in named or not formal.default or "" in named:
                value = named.get(formal.name, UNKNOWN)
            else:
                value = self.value(self.program.lower_constant(formal.default))
            bound.append(value)
        return tuple(bound)

    def _resume(self, summaries: list[Summary], delegates: bool) -> Value:
        frame, diagrams = self.frame, self.logic.diagrams
        exits = [one for summary in summaries for one in summary.exits]
        guards = [guard for summary in summaries for guard in summary.guards]
        if not delegates:
            guards = [guard._replace(borrowed=True) for guard in guards]
            exits = [(when, UNKNOWN if isinstance(one, Unknown) else one) for when, one in exits]
        for summary in summaries:
            for slot, doubt in summary.doubts.items():
                frame.doubt(slot, doubt.reason, doubt.types & diagrams.types_of(frame.state, slot))
        frame.resume(diagrams.any_of(when for when, _ in exits), guards)
        return choose(diagrams, exits)

    def _forget_outputs(self, call: Call, receiver: Value, values: list[Value]) -> None:
        """In `convert(image, copy)`, a copy of the image may come back with another type."""
        seen = slots_in(receiver)
        for source, value in zip(call.arguments, values, strict=True):
            if isinstance(value, Argument | Choice) and is_tensor(value):
                if seen & slots_in(value):
                    self.frame.assign(path_of(source) or "", UNKNOWN)
                seen |= slots_in(value)
