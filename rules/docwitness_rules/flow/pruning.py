"""Drops from a function what cannot bear on a run, which is most of a kernel's code."""

import functools
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import (
    OPAQUE,
    Block,
    Call,
    Expression,
    Literal,
    Member,
    Name,
    Operation,
    Statement,
    names_in,
)
from docwitness_rules.flow.known_calls import ASPECTS, CHANGES, GUARDS
from docwitness_rules.flow.type_tests import WITH_WIDTH, tested_by
from docwitness_rules.flow.values import names_error
from docwitness_rules.flow.views import is_view
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions

COUNT = lazy_regex(r"(?i)(?:samples|batch(?:_?size)?|num_?(?:images|elements)|nelems?)$")
SUCCESS = lazy_regex(r"(?i)success|ok$")
# With one opaque operand, these are opaque.
STRICT = frozenset(("==", "!=", "<", "<=", ">", ">=", "-", "not", "negative"))
KEPT = frozenset(("list", "lambda", "each"))
ON_TYPES = frozenset(("type", "depth", "allow", "same"))
# For what a run is about, the roles of the calls that tell it nothing.
BLIND = {
    "type": frozenset(("layout", "rank", "shape")),
    "layout": ON_TYPES | {"rank", "channels"},
    "channels": ON_TYPES | {"rank", "layout"},
    "shape": ON_TYPES | {"layout", "channels"},
    "value": frozenset[str](),
}


class Pruned(NamedTuple):
    # Each `If` has a `reading` operation: its condition, and the names that this had.
    body: Block
    # The variables that still matter.
    names: frozenset[str]


@functools.lru_cache(2**12)
def pruned(
    lower: Callable[[str], Block],
    source: str,
    conventions: Conventions,
    about: str,
    parameters: tuple[str, ...],
    carriers: frozenset[str],
) -> Pruned:
    """`carriers` are the parameters that may stand for a documented one."""
    body = lower(source)
    assignments = Counter((*bodies.assigned_in(body), *parameters))
    body = _Pruner(
        conventions, about, assignments, {*carriers, "self"}, frozenset(parameters[1:])
    ).block(body)
    statements = bodies.statements_in(body)
    is_unreadable = bodies.Unreadable in map(type, statements)
    return Pruned(body, frozenset(parameters) if is_unreadable else _names_of(statements))


def _names_of(statements: list[Statement]) -> frozenset[str]:
    names: list[str] = []
    for statement in statements:
        names += names_in(bodies.read_by(statement))
        if isinstance(statement, (bodies.Assign, bodies.Loop)):
            names.append(statement.target.partition(".")[0])
        elif isinstance(statement, bodies.Switch):
            names += (n for case in statement.cases if case.label for n in names_in(case.label))
    return frozenset(names)


def _is_idle(condition: Expression, result: Expression, optional: frozenset[str]) -> bool:
    """`if (batch_size == 0) return;` lets any type by, and yet supports none."""
    match condition:
        case Operation("or" | "and", parts):
            return all(_is_idle(part, result, optional) for part in parts)
        case Operation("==", (count, Literal(0))):
            return _is_idle_without(count, result, optional)
    return False


def _is_idle_without(count: Expression, result: Expression, optional: frozenset[str]) -> bool:
    match count:
        case (
            Call(Member(Name(tensor), "numel" | "NumElements"))
            | Call(Member(Name(tensor), "size"), [Literal(0)])
            | Operation("index", (Member(Name(tensor), "shape"), Literal(0)))
        ):
            # An empty tensor may stand for one that was left out.
            return tensor not in optional
        case Name(name) | Member(_, name) | Call(Member(_, name)) if COUNT.search(name):
            return result is OPAQUE or bool(
                isinstance(result, Name) and SUCCESS.search(result.name)
            )
    return False


class _Pruner:
    def __init__(
        self,
        conventions: Conventions,
        about: str,
        assignments: Counter[str],
        carriers: set[str],
        optional: frozenset[str],
    ) -> None:
        self.conventions = conventions
        self.blind = BLIND[about]
        self.is_sampled = about != "type"
        # The parameters that a caller may leave empty on purpose.
        self.optional = optional
        self.assignments = assignments
        # The variables whose value may depend on a documented parameter.
        self.carriers = carriers
        # Those that are set once, to something opaque. Only an object's class still matters.
        self.opaque_numbers: set[str] = set()
        self.opaque_objects: set[str] = set()

    def block(self, block: Block) -> Block:
        return tuple([kept for statement in block if (kept := self._statement(statement))])

    def _statement(self, statement: Statement) -> Statement | None:
        if type(statement) is bodies.Assign:
            return self._assign(statement)
        if type(statement) is bodies.Evaluate:
            value = self._expression(statement.value)
            return None if value is OPAQUE else bodies.Evaluate(statement.line, value)
        if type(statement) is bodies.If:
            return self._if(statement)
        if type(statement) is bodies.Switch:
            subject = self._expression(statement.subject)
            cases = tuple([case._replace(body=self.block(case.body)) for case in statement.cases])
            return bodies.Switch(statement.line, subject, cases)
        if type(statement) is bodies.Loop:
            line, target, over, body = statement
            if self._carries(over):
                self.carriers.add(target)
            body = self.block(body)
            return bodies.Loop(line, target, over, body) if body else None
        return statement

    def _if(self, statement: bodies.If) -> Statement | None:
        line, condition, then, otherwise = statement
        last = then[-1] if then and not otherwise else None
        if type(last) is bodies.Return and _is_idle(condition, last.value, self.optional):
            return None
        test = self._expression(condition)
        test = OPAQUE if self._is_opaque(test) else test
        then, otherwise = self.block(then), self.block(otherwise)
        if test is OPAQUE and not otherwise and all(type(one) is bodies.Fail for one in then):
            return None
        names = map(Name, dict.fromkeys(names_in(condition)))
        return bodies.If(line, Operation("reading", (test, *names)), then, otherwise)

    def _assign(self, statement: bodies.Assign) -> Statement | None:
        line, target, value, declared = statement
        value = self._expression(value)
        is_set_once = self.assignments[target] == 1
        if not self._is_opaque(value):
            # One that is set in several branches may tell which of them ran.
            if not is_set_once or self._carries(value):
                self.carriers.add(target.partition(".")[0])
        elif is_set_once and declared.islower():
            self.opaque_numbers.add(target)
            return None
        elif is_set_once:
            self.opaque_objects.add(target)
        return bodies.Assign(line, target, value, declared)

    def _is_opaque(self, expression: Expression) -> bool:
        if type(expression) is Name:
            return expression.name in self.opaque_objects
        return expression is OPAQUE

    def _carries(self, expression: Expression) -> bool:
        return not self.carriers.isdisjoint(names_in(expression))

    def _expression(self, expression: Expression) -> Expression:
        if type(expression) is Name:
            return OPAQUE if expression.name in self.opaque_numbers else expression
        if type(expression) is Call:
            return self._call(expression)
        if type(expression) is not Operation or expression.operator in KEPT:
            return expression
        if expression.operator == "typed":
            return expression if self._carries(expression) else OPAQUE
        operands = tuple([self._expression(operand) for operand in expression.operands])
        opaque = [self._is_opaque(operand) for operand in operands]
        is_strict = any(opaque) and expression.operator in STRICT
        if all(opaque) or (is_strict and not any(map(_has_arguments, operands))):
            return OPAQUE
        return Operation(expression.operator, operands)

    def _call(self, call: Call) -> Expression:
        callee = call.callee
        if not isinstance(callee, (Name, Member)):
            return call
        name, role = callee.name, self.conventions.role(callee.name)
        if role == "ignore" or role in self.blind:
            return OPAQUE
        if isinstance(callee, Member) and not call.arguments and name != "clone":
            if role == "copy":
                return self._expression(callee.owner)
            if role in ASPECTS:
                return Member(self._expression(callee.owner), name)
        arguments = tuple([self._expression(argument) for argument in call.arguments])
        call = Call(callee, arguments, call.keywords)
        if role in GUARDS:
            return OPAQUE if OPAQUE in arguments[:1] and self._are_plain(arguments) else call
        if role or name in self.conventions.predicates or names_error(name):
            self._note_changes(call, role)
            return call
        if self._is_on_type(callee) or (
            isinstance(callee, Member) and is_view(name, shapes=self.is_sampled)
        ):
            return call
        if name in WITH_WIDTH or (
            isinstance(callee, Member) and self._is_of_interest(name) and self._carries(call)
        ):
            return call
        # A method sees what its object holds.
        if self._are_plain(arguments) and not self._carries_itself(callee):
            return OPAQUE
        # The constructor of a status may make an error.
        makes_error = not name.islower() and any(map(_may_be_error, arguments[:2]))
        if self._carries(call):
            self._note_changes(call, role)
            return call
        # What is worked out from defaults alone counts as a default.
        return call if makes_error or all(isinstance(one, Name) for one in arguments) else OPAQUE

    def _carries_itself(self, callee: Name | Member) -> bool:
        is_method = isinstance(callee, Member) and callee.owner == Name("self")
        return is_method or callee.name in self.carriers

    def _are_plain(self, arguments: tuple[Expression, ...]) -> bool:
        return all(self._is_opaque(one) or isinstance(one, Literal) for one in arguments)

    def _note_changes(self, call: Call, role: str | None) -> None:
        """A call may fill its receiver or an argument, as in `init(descriptor, tensor)`."""
        changed = [one.name for one in call.arguments if isinstance(one, Name)]
        changed = [name for name in changed if name in self.opaque_objects]
        if role in CHANGES:
            changed += names_in(call.callee if isinstance(call.callee, Member) else call)
        self.opaque_objects.difference_update(changed)
        self.carriers.update(changed)

    def _is_of_interest(self, method: str) -> bool:
        conventions = self.conventions
        if self.is_sampled:
            return method == "size" or conventions.is_cast(method)
        return conventions.keeps_type(method) or bool(tested_by(method, conventions.vocabulary))

    def _is_on_type(self, callee: Expression) -> bool:
        """As in `x.dtype.is_integer()`, which may hide a test of the type."""
        owner = callee.owner if isinstance(callee, Member) else None
        owner = owner.callee if isinstance(owner, Call) else owner
        return isinstance(owner, Member) and self.conventions.role(owner.name) == "type"


def _has_arguments(expression: Expression) -> bool:
    return isinstance(expression, Call) and bool(expression.arguments)


def _may_be_error(expression: Expression) -> bool:
    if isinstance(expression, (Name, Member)):
        return names_error(expression.name)
    return isinstance(expression, Operation) and expression.operator == "negative"
