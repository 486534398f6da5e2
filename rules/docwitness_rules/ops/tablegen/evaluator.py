"""Evaluates TableGen's expressions, and builds records from their classes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from docwitness_rules.ops.tablegen.operators import apply
from docwitness_rules.ops.tablegen.tree import (
    Binding,
    Class,
    DagLiteral,
    Expression,
    Instance,
    Operator,
    Quoted,
)
from docwitness_rules.ops.tablegen.values import (
    BudgetError,
    Dag,
    Lazy,
    Origin,
    Record,
    Text,
    UnknownError,
    as_text,
)

# Building a string or a list of this size costs about as much as a step.
SIZE_PER_STEP = 64


class Scope(NamedTuple):
    path: str
    # Template arguments, `defvar`s and the variables of loops.
    names: dict[str, Lazy]
    # The record being defined. Its fields are read after every `let`, as in TableGen.
    record: Record | None = None

    def binding(self, name: str, value: Any) -> Scope:
        return Scope(self.path, {**self.names, name: Lazy(lambda: value)}, self.record)


class Globals(Protocol):
    def find_class(self, name: str, path: str) -> tuple[Class, Scope, list[Field]] | None:
        """With the scope that it stands in, and the `let`s around it."""

    def find_value(self, name: str, path: str) -> Any:
        """A record or a `defvar`. A name that nothing defines is an absent record."""


Field = tuple[Binding, Scope]


def _is_global(expression: Expression, scope: Scope) -> bool:
    """Whether it plainly means the same throughout its file."""
    match expression:
        case str(name):
            return name not in scope.names and not (scope.record and name in scope.record.fields)
        case Instance(_, parts, ()) | Operator("[", parts):
            return all(_is_global(part, scope) for part in parts)
    return isinstance(expression, int)


class Evaluator:
    def __init__(self, names: Globals, steps: int) -> None:
        self._globals = names
        self.steps_left = steps
        self._folded: dict[tuple[str, Instance], Record] = {}

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise BudgetError

    def lazy(self, expression: Expression, scope: Scope) -> Lazy:
        return Lazy(self.evaluate, expression, scope)

    def evaluate(self, expression: Expression, scope: Scope) -> Any:
        self.spend()
        match expression:
            case str():
                return self._look_up(expression, scope)
            case Quoted(text, start, end):
                return Text.of(text, [Origin(scope.path, start, end)])
            case Instance():
                return self._anonymous(expression, scope)
            case DagLiteral(operator, arguments):
                values = [(self._or_absent(value, scope), name) for value, name in arguments]
                return Dag(self.evaluate(operator, scope), values)
            case Operator():
                value = self._operate(expression, scope)
                sized = value.arguments if isinstance(value, Dag) else value
                self.spend(len(sized) // SIZE_PER_STEP if isinstance(sized, str | list) else 0)
                return value
        return expression

    def _anonymous(self, instance: Instance, scope: Scope) -> Record:
        """As in TableGen, equal ones are one record. Most members share a few."""
        record = Record("", lambda record: self.inherit(record, instance, scope))
        is_shared = _is_global(instance, scope)
        return self._folded.setdefault((scope.path, instance), record) if is_shared else record

    def record_name(self, expression: Expression, scope: Scope) -> str:
        """In a record's name, a word that is no variable stands for itself."""
        if isinstance(expression, str) and expression not in scope.names:
            return expression
        if isinstance(expression, Operator) and expression.name == "#":
            return as_text(apply("#", [self.record_name(x, scope) for x in expression.operands]))
        return as_text(self.evaluate(expression, scope))

    def inherit(self, record: Record, parent: Instance, scope: Scope) -> None:
        self.spend()
        found = self._globals.find_class(parent.name, scope.path)
        if not found:
            if self._is_op_class(parent, scope):
                self.inherit(record, Instance("Op", parent.arguments[:2]), scope)
            record.classes[parent.name] = [self.lazy(x, scope) for x in parent.arguments]
            record.absent_classes.append(parent.name)
            return
        class_, outer, lets = found
        inner = Scope(outer.path, {**outer.names, "NAME": Lazy(lambda: record.name)}, record)
        arguments = self.bind(class_.parameters, parent, scope, inner)
        self.fill(record, class_.parents, lets, class_.body, inner)
        record.classes[parent.name] = arguments

    def _is_op_class(self, absent: Instance, scope: Scope) -> bool:
        """Such as `LLVM_OpBase<My_Dialect, "name">`: its arguments tell what it must be."""
        if len(absent.arguments) < 2 or not absent.name.endswith(("_Op", "OpBase")):
            return False
        dialect, mnemonic = (self._or_absent(x, scope) for x in absent.arguments[:2])
        is_dialect = isinstance(dialect, Record) and "Dialect" in dialect.classes
        # The classes of intrinsics put a prefix before the mnemonic.
        return is_dialect and isinstance(mnemonic, str) and "Intr" not in absent.name

    def bind(
        self, parameters: Iterable[Binding], call: Instance, caller: Scope, callee: Scope
    ) -> list[Lazy]:
        """Gives the template parameters their values in `callee`."""
        named, values = dict(call.named), []
        for position, (name, default, _) in enumerate(parameters):
            if position < len(call.arguments):
                value = self.lazy(call.arguments[position], caller)
            else:
                value = self.lazy(*((named[name], caller) if name in named else (default, callee)))
            callee.names[name] = value
            values.append(value)
        self.spend(len(callee.names))
        return values

    def fill(
        self,
        record: Record,
        parents: Iterable[Instance],
        lets: list[Field],
        body: tuple[Binding, ...],
        scope: Scope,
    ) -> None:
        """Later settings win: the parents in order, the `let`s around the record, then its body."""
        for parent in parents:
            self.inherit(record, parent, scope)
        fields = record.fields
        self.spend(len(body) + len(lets))
        for binding, outer in lets:
            fields[binding.name] = self.lazy(binding.value, outer)
        for name, value, local in body:
            if local:
                scope = scope._replace(names={**scope.names, name: self.lazy(value, scope)})
                self.spend(len(scope.names) // SIZE_PER_STEP)
            else:
                fields[name] = self.lazy(value, scope)

    def _look_up(self, name: str, scope: Scope) -> Any:
        if name in scope.names:
            return scope.names[name].get()
        if scope.record and name in scope.record.fields:
            return scope.record.field(name)
        return self._globals.find_value(name, scope.path)

    def _or_absent(self, expression: Expression, scope: Scope) -> Any:
        """One unknown element must not hide the others of a list or a dag."""
        try:
            return self.evaluate(expression, scope)
        except UnknownError:
            return Record("")

    def _operate(self, expression: Operator, scope: Scope) -> Any:
        name, operands, type_ = expression
        match name, operands:
            case "[", _:
                return [self._or_absent(operand, scope) for operand in operands]
            case ".", (owner, str(field)):
                return self._expect(Record, owner, scope).field(field)
            case "if", (condition, then, otherwise):
                chosen = then if self._expect(int, condition, scope) else otherwise
                return self.evaluate(chosen, scope)
            case "cond", _:
                for condition, value in zip(operands[::2], operands[1::2], strict=True):
                    if self._expect(int, condition, scope):
                        return self.evaluate(value, scope)
            case "foreach" | "filter", (str(variable), sequence, body):
                return self._map(name, variable, self.evaluate(sequence, scope), body, scope)
            case "foldl", (start, sequence, str(total), str(variable), body):
                value = self.evaluate(start, scope)
                for item in self._expect(list, sequence, scope):
                    value = self.evaluate(body, scope.binding(total, value).binding(variable, item))
                return value
            case "cast" | "isa" | "exists", (operand,):
                return self._convert(name, type_, self.evaluate(operand, scope), scope)
        values = [self.evaluate(operand, scope) for operand in operands]
        if name in ("#", "strconcat") and any(isinstance(x, Record) and x.absent for x in values):
            raise UnknownError
        return apply(name, values)

    def _expect(self, kind: type, expression: Expression, scope: Scope) -> Any:
        if not isinstance(value := self.evaluate(expression, scope), kind):
            raise UnknownError
        return value

    def _map(self, name: str, variable: str, items: Any, body: Expression, scope: Scope) -> Any:
        def result(item: Any) -> Any:
            return self.evaluate(body, scope.binding(variable, item))

        if isinstance(items, Dag):
            return Dag(items.operator, [(result(value), key) for value, key in items.arguments])
        if not isinstance(items, list):
            raise UnknownError
        return list(filter(result, items) if name == "filter" else map(result, items))

    def _convert(self, name: str, type_: str, value: Any, scope: Scope) -> Any:
        if name == "cast" and type_ == "string":
            return as_text(value)
        if name != "isa" and isinstance(value, str):
            value = self._globals.find_value(value, scope.path)
        if name == "cast":
            return value
        if not isinstance(value, Record):
            return int(isinstance(value, {"string": str, "list": list, "dag": Dag}.get(type_, int)))
        if type_ not in value.classes and (value.absent or value.absent_classes):
            raise UnknownError
        return int(type_ in value.classes)
