"""Drops from a C++ function what it works out and never uses in a test, a call or its result."""

from collections.abc import Iterable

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
    path_of,
)
from docwitness_rules.flow.known_calls import CHANGES, GUARDS
from docwitness_rules.packs.conventions import Conventions

# The roles of the calls, and the operators, that may refuse a value or change a variable.
ACTING_ROLES = GUARDS | CHANGES | {"fail"}
ACTING_OPERATORS = frozenset(("index", "typed", "each", "unpack"))


def sliced(body: Block, conventions: Conventions, parameters: Iterable[str]) -> Block:
    """A caller may read what is assigned to a parameter."""
    return _Slicer(conventions, set(parameters)).block(body)


class _Slicer:
    """Goes through a body from its end."""

    def __init__(self, conventions: Conventions, needed: set[str]) -> None:
        self.role = conventions.role
        # The variables and members that a later statement reads.
        self.needed = needed

    def block(self, block: Block) -> Block:
        return tuple(filter(None, map(self._statement, reversed(block))))[::-1]

    def _statement(self, statement: Statement) -> Statement | None:
        if isinstance(statement, bodies.Evaluate):
            is_used = False
        elif isinstance(statement, bodies.Assign):
            is_used = statement.target in self.needed
        elif isinstance(statement, bodies.If):
            otherwise, then = self.block(statement.otherwise), self.block(statement.then)
            statement = bodies.If(statement.line, statement.condition, then, otherwise)
            is_used = bool(then or otherwise)
        elif isinstance(statement, bodies.Loop):
            # A round may read what the last has assigned.
            for inner in bodies.statements_in(statement.body):
                self._need(bodies.read_by(inner))
            statement = statement._replace(body=self.block(statement.body))
            is_used = bool(statement.body) or statement.target in self.needed
        elif isinstance(statement, bodies.Switch):
            cases = [case._replace(body=self.block(case.body)) for case in statement.cases[::-1]]
            for case in cases:
                self._need(case.label or OPAQUE)
            statement, is_used = statement._replace(cases=tuple(cases[::-1])), True
        else:
            is_used = True
        read = bodies.read_by(statement)
        if not (is_used or self._acts(read)):
            return None
        self._need(read)
        return statement

    def _need(self, expression: Expression) -> None:
        if isinstance(expression, Name):
            self.needed.add(expression.name)
        elif isinstance(expression, Member):
            self.needed.add(path_of(expression) or expression.name)
            self._need(expression.owner)
        elif isinstance(expression, Call):
            for part in (expression.callee, *expression.arguments):
                self._need(part)
        elif isinstance(expression, Operation):
            for part in expression.operands:
                self._need(part)

    def _acts(self, expression: Expression) -> bool:
        """Whether to evaluate it may do more than give a value."""
        if isinstance(expression, Member):
            return self._acts(expression.owner)
        if isinstance(expression, Operation):
            operator, operands = expression
            is_element = operator == "index" and isinstance(operands[-1], Literal)
            is_plain = is_element or operator not in ACTING_OPERATORS
            return not is_plain or any(map(self._acts, operands))
        if not isinstance(expression, Call):
            return False
        callee, arguments, _ = expression
        if not isinstance(callee, (Name, Member)):
            return True
        # A call that no pack describes is followed for its arguments, or may be of a null entry.
        role = self.role(callee.name)
        if role in ACTING_ROLES or (not role and (arguments or isinstance(callee, Name))):
            return True
        return any(map(self._acts, (callee, *arguments)))
