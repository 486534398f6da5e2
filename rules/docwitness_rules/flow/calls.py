"""Evaluates calls: by what a pack says of them, or by following them into their definitions."""

import functools

from docwitness_rules.code.bodies import (
    Call,
    Expression,
    Literal,
    Member,
    Name,
    Operation,
    path_of,
)
from docwitness_rules.code.program import Program
from docwitness_rules.flow import folding, known_calls
from docwitness_rules.flow.expressions import Expressions
from docwitness_rules.flow.following import Follower, Summarise
from docwitness_rules.flow.frame import Frame
from docwitness_rules.flow.sampled_calls import demand_rank, demand_subscripts, on_value
from docwitness_rules.flow.type_calls import on_types
from docwitness_rules.flow.type_tests import by_name
from docwitness_rules.flow.values import (
    DEFAULTED,
    ERROR,
    UNKNOWN,
    Choice,
    Constant,
    Instance,
    Items,
    Value,
    choose,
    is_error,
    names_error,
    slots_in,
    unknown_from,
)
from docwitness_rules.flow.views import is_view
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import union

# `cudaGetLastError()` and `CheckError(status)` make no error.
READS_STATUS = lazy_regex(r"(?i)get|last|peek|check|translate|process|handle|on_?err|if_?err")
REFUSING = known_calls.GUARDS | {"fail"}
AT_LEAST = {"atleast_1d": 1, "atleast_2d": 2, "atleast_3d": 3}


class Calls:
    def __init__(
        self, frame: Frame, program: Program, conventions: Conventions, summarise: Summarise
    ) -> None:
        self.frame = frame
        self.logic = frame.logic
        self.conventions = conventions
        self.is_python = program.language == "python"
        self.expressions = Expressions(frame, program, conventions, self.call)
        self.value = self.expressions.value
        self.follow = Follower(self.expressions, summarise).follow
        # What the current statement returns, if it does.
        self.returned: Expression | None = None

    def call(self, call: Call) -> Value:
        callee = call.callee
        if not isinstance(callee, (Name, Member)):
            return self._indirect(call)
        name, role = callee.name, self.conventions.role(callee.name)
        if role == "ignore":
            return UNKNOWN
        receiver = self.value(callee.owner) if type(callee) is Member else UNKNOWN
        values = [self.value(argument) for argument in call.arguments]
        # In `np.asarray(x)`, what stands before the dot is no argument.
        is_method = receiver.has_type or type(receiver) is Choice
        operands = [receiver, *values] if is_method or not values else values
        if self.logic.sampling:
            on_samples = [receiver, *values] if self._is_on_object(callee) else values
            if (folded := self._on_samples(call, name, role, on_samples)) is not None:
                return folded
        elif read := on_types(self.logic, self.conventions, call, name, receiver, values):
            return read
        if role and not self._is_defined_guard(call, name, role):
            return self._known(call, name, role, operands)
        if type(entry := self.frame.variables.get(name)) is Choice and callee == Name(name):
            # To call a null entry of a table is to crash.
            self.frame.require(self.logic.truth(entry), returns=False)
        if (tested := self._predicate(call, name, operands)) is not None:
            return tested
        # `InvalidArgument("...")`, or `Status(kError, "...")`.
        if not name.islower() and (_makes_error(name) or any(map(is_error, values[:2]))):
            return ERROR
        if not values and (tested := by_name(self.logic, name, receiver)):
            return tested
        if not self.is_python and (viewed := self._viewed(callee, receiver, values)):
            return viewed
        is_own = self.frame.calls_own_method = self.is_python and _is_on_self(callee)
        if self._is_worth_following(name, values, is_own=is_own):
            return self.follow(call, name, receiver, values, is_returned=call is self.returned)
        # What is worked out from defaults alone is no more the user's choice than they are.
        is_settled = operands[0] is DEFAULTED and all(one is DEFAULTED for one in operands)
        return DEFAULTED if is_settled else unknown_from(operands)

    def _is_worth_following(self, name: str, values: list[Value], *, is_own: bool) -> bool:
        sampling, slots_of = self.logic.sampling, self.logic.slots_of
        # What a function raises includes what its private helpers do, whatever they are given.
        if sampling and sampling.has_topics and (is_own or name[0] == "_"):
            return True
        for value in values:
            if slots_of(value):
                return True
            # A status may be handed to a function that throws on it.
            if isinstance(value, Choice) and any(is_error(one) for _, one in value.alternatives):
                return True
        return is_own and any(slots_of(value) for _, value in self.frame.fields())

    def _viewed(self, callee: Name | Member, receiver: Value, values: list[Value]) -> Value | None:
        """The tensor behind `in.exportData()`, `Wrapper(in)` or `Accessor::Create(in)`."""
        given = [value for value in (receiver, *values) if value.has_type]
        is_simple = len(given) == 1 and (given[0] is receiver or len(values) == 1)
        # `x.view({-1, 3})` keeps the type, but not the shape.
        is_reshaped = self.logic.sampling and values and callee.name == "view"
        if is_reshaped or not (is_simple and given[0].is_tensor):
            return None
        owner = callee.qualifier[-1:] if isinstance(callee, Name) else ()
        is_factory = callee.name.lower() in ("create", "make", "from")
        name = "".join(owner) if is_factory else callee.name
        if not is_view(name, shapes=bool(self.logic.sampling)):
            return None
        if name.lower().replace("_", "").endswith("dataformat"):
            # That is a layout, and says nothing of the type.
            return known_calls.read_role(self.logic, "layout", given)
        return given[0]

    def _is_on_object(self, callee: Name | Member) -> bool:
        """`y.to(x)` is, and `np.asarray(x)` is not."""
        if not isinstance(callee, Member):
            return False
        first = (path_of(callee.owner) or "self").partition(".")[0]
        is_local = first == "self" or first in self.frame.declared
        return is_local or isinstance(self.expressions.constant(first), Items)

    def _on_samples(
        self, call: Call, name: str, role: str | None, values: list[Value]
    ) -> Value | None:
        logic, first = self.logic, values[0] if values else UNKNOWN
        if first.is_tensor:
            # NumPy's function `size` counts elements, and PyTorch's method gives the shape.
            is_call_on_tensor = name == "len" or len(values) > len(call.arguments)
            if role == "shape" or (
                name in ("len", "size") and (self.is_python or call.arguments) and is_call_on_tensor
            ):
                axis = [Constant(0)] if name == "len" else values[1:]
                shape = folding.read_property(logic, "shape", first)
                return folding.operate(logic, "index", [shape, *axis]) if axis else shape
            if self.is_python:
                demand_rank(self.expressions, call, name, values)
            if role == "copy" and name.startswith("set_"):
                return UNKNOWN
            if least := AT_LEAST.get(name):
                rank = folding.read_property(logic, "rank", first)
                is_kept = logic.compare(">=", rank, Constant(least))
                return choose(logic.diagrams, [(is_kept.yes, first), (is_kept.no, UNKNOWN)])
            keeps_shape = role == "copy" or self.conventions.is_cast(name)
            return first if keeps_shape and "ndmin" not in call.keywords else None
        if not self.is_python:
            # `x.sizes().size()` is the rank.
            is_length = name == "size" and len(values) == 1 and type(first) is Choice
            return folding.taken_from(logic, folding.length, first) if is_length else None
        if name == "einsum":
            demand_subscripts(self.expressions, values)
        if name == "isinstance" and len(values) == 2:
            return folding.is_instance(logic, first, _class_names(call.arguments[1]))
        if call.keywords:
            return None
        return on_value(self.expressions, call, name, values) or folding.call(logic, name, values)

    def _is_defined_guard(self, call: Call, name: str, role: str) -> bool:
        """Only the definition of a Python helper tells what it raises, and when it does not."""
        if not (self.is_python and self.logic.sampling and role in REFUSING):
            return False
        program, function = self.expressions.program, self.frame.function
        return isinstance(call.callee, Name) and bool(program.callees(function, (), name, (), len))

    def _indirect(self, call: Call) -> Value:
        target = self.value(call.callee)
        if isinstance(target, Choice):
            self.frame.require(self.logic.truth(target), returns=False)
        if not isinstance(target, Instance):
            return UNKNOWN
        values = [self.value(argument) for argument in call.arguments]
        if slots_in(values):
            constructor = call._replace(callee=Name(target.owner, (target.owner,)))
            is_returned = call is self.returned
            self.follow(constructor, target.owner, UNKNOWN, values, is_returned=is_returned)
        return target

    def _known(self, call: Call, name: str, role: str, values: list[Value]) -> Value:
        if role in known_calls.CHANGES and not call.arguments:
            return UNKNOWN
        returns = self.conventions.returns_error(name)
        if role in known_calls.GUARDS:
            known_calls.apply_guard(self.frame, role, values, returns=returns)
        elif role == "fail" and _has_condition(call, name):
            known_calls.apply_guard(self.frame, "require", values, returns=returns)
        elif role == "fail":
            self.frame.fail(returns=returns)
        elif role == "create" and self._is_output(call):
            known_calls.apply_guard(self.frame, "same", values, returns=returns)
            return values[0]
        elif role in known_calls.CHANGES:
            return self._retype(call, role, values)
        else:
            return known_calls.read_role(self.logic, role, values)
        return UNKNOWN

    def _is_output(self, call: Call) -> bool:
        """To create an output decides its type. To create a local copy only replaces that."""
        return self.conventions.is_output(self.frame.declared.get(_changed_by(call), ""))

    def _retype(self, call: Call, role: str, values: list[Value]) -> Value:
        count = len(call.arguments) - (not isinstance(call.callee, Member))
        value = next((one for one in values[len(values) - count :] if one.has_type), UNKNOWN)
        path = _changed_by(call)
        is_typed = self.frame.variables.get(path, UNKNOWN).has_type
        if not (role == "initialise" and is_typed):
            self.frame.assign(path, value)
        return value

    def _predicate(self, call: Call, name: str, values: list[Value]) -> Value | None:
        if name in self.conventions.selectors:
            tables = filter(None, map(self.expressions.constant, self.conventions.selectors[name]))
            return known_calls.select(self.logic, next(tables, UNKNOWN), values[0])
        if name in self.conventions.predicates:
            return self.logic.is_one_of(values[0], self.conventions.predicates[name])
        if name not in ("isinstance", "issubdtype", "issubclass") or len(call.arguments) != 2:
            return None
        names = _class_names(call.arguments[1])
        if name == "isinstance":
            return self.logic.each(
                values[0],
                lambda v: known_calls.is_instance(self.logic, v, names, self.conventions.is_tensor),
            )
        masks = [self.conventions.vocabulary.union([one]) for one in names]
        is_on_type = name == "issubdtype" or not values[0].is_tensor
        types = union(masks) if all(masks) and is_on_type else 0
        return self.logic.is_one_of(values[0], types) if types else None


def _class_names(listed: Expression) -> list[str]:
    """Of `A`, `(A, B)` or `A | B | C`."""
    if isinstance(listed, Operation) and listed.operands:
        return [name for part in listed.operands for name in _class_names(part)]
    return [(path_of(listed) or "").rpartition(".")[2]]


def _has_condition(call: Call, name: str) -> bool:
    """As in `LIB_FATAL(condition, "message")`."""
    is_text = [isinstance(argument, Literal) for argument in call.arguments[:2]]
    return name.endswith("FATAL") and is_text == [False, True]


@functools.lru_cache(2**12)
def _makes_error(name: str) -> bool:
    return names_error(name) and not READS_STATUS.search(name)


def _is_on_self(callee: Name | Member) -> bool:
    if not (isinstance(callee, Member) and isinstance(callee.owner, Name)):
        return False
    return callee.owner.name in ("self", "super") or callee.name == "__init__"


def _changed_by(call: Call) -> str:
    """The variable that `tmp.allocator().init(...)` or `init(tmp, ...)` changes; no clone."""
    target = call.callee.owner if isinstance(call.callee, Member) else call.arguments[0]
    while isinstance(target, Call) and isinstance(target.callee, Member):
        if target.callee.name == "clone":
            return ""
        target = target.callee.owner
    return path_of(target) or ""
