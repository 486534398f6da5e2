"""Follows a call that is handed a parameter into its definition."""

import functools
from collections.abc import Callable, Sequence

from docwitness_rules.code.bodies import (
    OPAQUE,
    Call,
    Expression,
    Literal,
    Member,
    Name,
    Operation,
    names_in,
    path_of,
)
from docwitness_rules.code.program import Function, Preference
from docwitness_rules.flow.dispatch import translated
from docwitness_rules.flow.expressions import Expressions
from docwitness_rules.flow.frame import Guard, Summary
from docwitness_rules.flow.known_calls import aspect_of
from docwitness_rules.flow.overloads import Arguments, kind_of
from docwitness_rules.flow.type_tests import by_check, by_name
from docwitness_rules.flow.values import (
    DEFAULTED,
    UNKNOWN,
    Argument,
    Choice,
    Constant,
    Instance,
    Items,
    Truth,
    Types,
    Unknown,
    Value,
    alternatives,
    choose,
    slots_in,
    unknown_from,
)
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions

Summarise = Callable[[Function, tuple[Value, ...], int], Summary | None]
# Names of functions that check their arguments, that ask something of them, and of their types.
CHECKING = lazy_regex(r"(?i)validat|is_?valid|check|assert|verify|ensure|require")
PREDICATE = lazy_regex(r"(?i)^_?(?:is|has)|support")
ABOUT_TYPES = lazy_regex(r"(?i)support|^_?(?:is|has)\w*(?:type|float|int|complex|quant)")
# The results of functions that do or decide something, and do not work out a value.
ACTS = lazy_regex(r"(?i)\b(?:void|bool)$|status|error|result")
# A compiled module, or a namespace of operators: `_C`, `flash_cuda`, `torch.ops.vision`.
EXTENSION = lazy_regex(r"^torch\.ops\.\w+$|(?:^|[._])(?:_?C|_?ext|cuda|cpp|gpu|backend)$")
# A C interface hands out the type through its second argument.
GETS_TYPE = lazy_regex(r"(?i)get_?(?:data_?|d|element_?)type$")
MEMBER_NAME = lazy_regex(r"^m_|^_?p?[iI]mpl_?$")
# More candidates than this are no longer one function in several builds or subclasses.
MAX_CANDIDATES = 6


class Follower:
    def __init__(self, expressions: Expressions, summarise: Summarise) -> None:
        self.expressions = expressions
        self.frame = expressions.frame
        self.program = expressions.program
        self.conventions = expressions.conventions
        self.summarise = summarise

    def follow(
        self, call: Call, name: str, receiver: Value, values: list[Value], *, is_returned: bool
    ) -> Value:
        checks, tests = _purpose(name, self.conventions)
        frame, slots = self.frame, slots_in(values)
        is_cpp = self.program.language == "cpp"
        sampling = frame.logic.sampling
        is_handed = checks or tests or sampling or any(one.is_tensor for one in values)
        if not (is_handed or is_cpp):
            return unknown_from(values)
        functions = self._candidates(call, name, receiver, values)
        if not (functions or sampling):
            if len(values) == 1 and (tested := by_name(frame.logic, name, values[0])):
                return tested
            if not is_cpp:
                functions, call = self._behind(call, name)
                values = [UNKNOWN] * (len(call.arguments) - len(values)) + values
        is_on_types = is_cpp and not sampling
        if is_on_types and (same := translated(self.expressions, name, functions, values)):
            return same
        # A function of a type alone, such as its size or its name, knows many types by the way.
        if not (is_handed or all(_acts(function.result) for function in functions)):
            return unknown_from(values)
        summaries = [self.summarise(r, self._bind(r, call, values), frame.state) for r in functions]
        if summaries and None not in summaries:
            for slot in slots if checks and functions[0].path != frame.function.path else ():
                frame.helpers.setdefault(slot, set()).add(functions[0].path)
            delegates = checks or tests or is_returned or self._is_own(functions[0])
            followed = [(f, one) for f, one in zip(functions, summaries, strict=True) if one]
            if is_cpp and len(followed) == 1:
                self._copy_outputs(call, *followed[0])
            is_general = checks and not is_cpp and any(map(_states_demand, values))
            has_guards = any(summary.guards for _, summary in followed)
            if has_guards and (checks or any(one.variadic for one in functions[0].parameters)):
                is_general |= any(map(self._names_type, call.arguments, values))
            return self._resume(followed, delegates, is_general=is_general)
        if (
            checks
            and not (functions or sampling)
            and (allowed := by_check(frame.logic, name, values))
        ):
            frame.require(allowed, returns=False)
            return UNKNOWN
        if GETS_TYPE.search(name) and len(values) == 2 and values[0].is_tensor and not sampling:
            frame.assign(
                path_of(call.arguments[1]) or "", aspect_of(frame.logic, "type", values[0])
            )
        for slot in slots if checks else ():
            frame.doubt(slot, f"the call of {name} cannot be followed")
        self._forget_outputs(call, receiver, values)
        return Unknown(slots) if ABOUT_TYPES.search(name) else unknown_from(values)

    def _names_type(self, argument: Expression, value: Value) -> bool:
        """`DataType::F32` does, and a local tensor of that type does not."""
        first = value.values[0] if isinstance(value, Items) and value.values else value
        if not isinstance(first, Types) or isinstance(argument, Call):
            return False
        return self.frame.variables.keys().isdisjoint(names_in(argument))

    def _behind(self, call: Call, name: str) -> tuple[list[Function], Call]:
        """What Python runs for a name that it does not define, and the call as that sees it."""
        owner = path_of(call.callee.owner) or "" if isinstance(call.callee, Member) else ""
        if name == "apply" and owner:
            # An autograd function hands a context, and then its arguments, to `forward`.
            found = self.program.callees(self.frame.function, (owner,), "forward", (), len)
            if [p.name for one in found for p in one.parameters[:1]] == ["ctx"]:
                return found, call._replace(arguments=(OPAQUE, *call.arguments))
        found = self.program.native.exported(name) if EXTENSION.search(owner) else []
        return found if len(found) <= MAX_CANDIDATES else [], call

    def _is_own(self, callee: Function) -> bool:
        """A private or nested function, or an overload, does the caller's own work."""
        own = self.frame.function.name
        is_private = callee.name.startswith("_") or "operator()" in (own, callee.name)
        return is_private or own in (callee.name, *callee.scope[-1:])

    def _copy_outputs(self, call: Call, callee: Function, summary: Summary) -> None:
        """A helper may hand back what it has read of a tensor through a reference."""
        for parameter, source in zip(callee.parameters, call.arguments, strict=False):
            value = summary.variables.get(parameter.name or "", UNKNOWN)
            if value.is_tensor or not value.slots or not isinstance(source, Name):
                continue
            if parameter.type.endswith(("&", "*")) and "const" not in parameter.type:
                self.frame.assign(source.name, value)

    def _candidates(
        self, call: Call, name: str, receiver: Value, values: list[Value]
    ) -> list[Function]:
        frame, callee = self.frame, call.callee
        # Only C++ has overloads, and objects that are called.
        classes: tuple[str, ...] = ()
        overload: Preference = len
        if self.program.language == "cpp":
            classes = tuple([frame.declared.get(path_of(one) or "", "") for one in call.arguments])
            overload = Arguments(self.conventions, classes, tuple(map(kind_of, values)))
            if callee == Name(name) and (frame.declared.get(name) or MEMBER_NAME.search(name)):
                callee, name = Member(callee, "operator()"), "operator()"
        found = [
            function
            for owner in self._owners(callee, receiver)
            for function in self.program.callees(
                frame.function, tuple(owner), name, classes, overload
            )
        ]
        return found if len(found) <= MAX_CANDIDATES else []

    def _owners(self, callee: Expression, receiver: Value) -> Sequence[Sequence[str]]:
        if not isinstance(callee, Member):
            return [callee.qualifier] if isinstance(callee, Name) else []
        made = [one.owner.split("::") for _, one in alternatives(receiver) if type(one) is Instance]
        source = callee.owner
        if isinstance(source, Operation) and source.operator == "index":
            source = source.operands[0]
        path = path_of(source) or ""
        if made or not path:
            return made
        function, declared = self.frame.function, self.frame.declared
        owner = declared.get(path) or self.program.owner_of(function, path)
        first, _, members = path.partition(".")
        if not owner and members and declared.get(first):
            owner = self.program.member_class(function, declared[first].split("::")[-1], members)
        return [owner.split("::")] if owner else []

    def _bind(self, function: Function, call: Call, values: list[Value]) -> tuple[Value, ...]:
        count = len(values) - len(call.keywords)
        positional = values[:count]
        named = dict(zip(call.keywords, values[count:], strict=True)) if call.keywords else {}
        bound = []
        for parameter in function.parameters:
            if parameter.passing == "more positions":
                value: Value = Items(tuple(positional))
                positional = []
            elif positional and parameter.passing in ("either", "position"):
                value = positional.pop(0)
            elif parameter.name in named or "" in named:
                # `**options` may hold any argument.
                value = named.get(parameter.name or "", UNKNOWN)
            else:
                value = self._default(parameter.default)
            bound.append(value)
        return tuple(bound)

    def _default(self, source: str | None) -> Value:
        """A C++ default is often in the header, out of the definition's sight."""
        default = self.program.lower_expression(source) if source else None
        return self.expressions.value(default) if isinstance(default, Literal) else DEFAULTED

    def _resume(
        self, followed: list[tuple[Function, Summary]], delegates: bool, *, is_general: bool
    ) -> Value:
        """A general helper is told what to demand, so the guard is the call of it."""
        frame, diagrams, caller = self.frame, self.frame.diagrams, self.frame.function
        summaries = [summary for _, summary in followed]
        exits = [one for summary in summaries for one in summary.exits]
        guards = []
        for callee, summary in followed:
            steps = (frame.step_to(callee),) if summary.guards else ()
            for slot, function, line, old, new, listed, borrowed, special, calls in summary.guards:
                calls, borrowed = steps + calls, borrowed or not delegates
                if is_general:
                    function, line, calls = caller, frame.line, ()
                guards.append(
                    Guard(slot, function, line, old, new, listed, borrowed, special, calls)
                )
        if not delegates:
            exits = [(when, UNKNOWN if isinstance(one, Unknown) else one) for when, one in exits]
        for summary in summaries:
            for slot, doubt in summary.doubts.items():
                frame.doubt(slot, doubt.reason, doubt.types & diagrams.types_of(frame.state, slot))
        if frame.calls_own_method and len(summaries) == 1:
            kept = {k: v for k, v in frame.variables.items() if not k.startswith("self.")}
            frame.variables = kept | dict(summaries[0].fields)
        is_answer = all(
            isinstance(one, Constant) and isinstance(one.value, bool) for _, one in exits
        )
        frame.resume(diagrams.any_of(when for when, _ in exits), guards, is_answer=is_answer)
        return choose(diagrams, exits)

    def _forget_outputs(self, call: Call, receiver: Value, values: list[Value]) -> None:
        """In `convert(image, copy)`, a copy of the image may come back with another type."""
        seen = receiver.slots
        for source, value in zip(call.arguments, values, strict=True):
            if isinstance(value, (Argument, Choice)) and value.is_tensor:
                if seen & value.slots:
                    self.frame.assign(path_of(source) or "", UNKNOWN)
                seen |= value.slots


@functools.lru_cache(2**12)
def _purpose(name: str, conventions: Conventions) -> tuple[bool, bool]:
    """Whether a function of this name checks its arguments, and whether it tests them."""
    return bool(CHECKING.search(name)) or conventions.is_checking(name), bool(
        PREDICATE.search(name)
    )


@functools.lru_cache(2**10)
def _acts(result: str) -> bool:
    return bool(ACTS.search(result))


def _states_demand(value: Value) -> bool:
    """A condition, a rank, or a list such as a pattern of axes."""
    is_number = isinstance(value, Constant) and type(value.value) is int
    return is_number or isinstance(value, Truth) or (isinstance(value, Items) and not value.slots)
