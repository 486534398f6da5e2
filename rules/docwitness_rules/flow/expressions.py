"""Evaluates expressions other than calls."""

from collections.abc import Callable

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
from docwitness_rules.flow import folding
from docwitness_rules.flow.dispatch import entry, look_up
from docwitness_rules.flow.frame import Frame
from docwitness_rules.flow.logic import ORDERINGS, negation
from docwitness_rules.flow.names import Names
from docwitness_rules.flow.type_tests import by_spelling
from docwitness_rules.flow.values import (
    MAYBE,
    UNKNOWN,
    Argument,
    Choice,
    Constant,
    Instance,
    Items,
    Types,
    Untried,
    Value,
    choose,
    unknown_from,
)
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import union

# Lists of lists double in size with each line that nests them.
MAX_ITEMS = 1000
TEMPLATE_TEST = lazy_regex(r"(?i)is_?(?:data_?|d)?type")
# What a graph keeps its tensors in, for a function that is given only their numbers.
TENSOR_TABLE = lazy_regex(r"(?i)\w\.(?:values|tensors)_?$")
# What NumPy takes Python's own classes for.
BUILT_IN_TYPES = {"float": "float64", "int": "int64", "complex": "complex128"}


class Expressions(Names):
    def __init__(
        self,
        frame: Frame,
        program: Program,
        conventions: Conventions,
        call: Callable[[Call], Value],
    ) -> None:
        super().__init__(frame, program, conventions)
        self.call = call

    def value(self, expression: Expression) -> Value:
        if isinstance(expression, Name):
            return self.frame.variables.get(expression.name) or self._global(expression)
        if isinstance(expression, Call):
            return self.call(expression)
        if isinstance(expression, Member):
            return self._member(expression)
        if isinstance(expression, Literal):
            return self._literal(expression)
        return self._operation(expression) if expression.operands else self._empty(expression)

    def _empty(self, operation: Operation) -> Value:
        return Items(()) if operation.operator == "list" else UNKNOWN

    def _operation(self, operation: Operation) -> Value:
        symbol, operands = operation
        logic = self.logic
        if symbol == "new":
            return Instance(path_of(operands[0]) or "")
        if symbol == "typed":
            return self._typed(*operands)
        if symbol == "each":
            return self._each(*operands)
        if (
            symbol == "index"
            and isinstance(key := operands[1], Operation)
            and key.operator == "slice"
        ):
            parts = [self.value(part) for part in (operands[0], *key.operands)]
            if logic.sampling or not parts[0].is_tensor:
                return folding.lifted(logic, folding.sliced, parts)
        values = [self.value(operands[0])]
        state = self.frame.state
        for operand in operands[1:]:
            values.append(self.value(operand))
            if symbol in ("and", "or", "if"):
                # The operand may never be evaluated, so what it would throw rules nothing out.
                self.frame.state = state
        if symbol == "!=" or symbol in ORDERINGS:
            match operands if isinstance(operands[-1], Name) else ():
                case Member(_, "dtype"), Name("float" | "int" | "complex" as name, ()):
                    values[1] = self._literal(Literal(BUILT_IN_TYPES[name]))
            return logic.compare(symbol, values[0], values[1])
        if symbol in ("and", "or"):
            truths = [logic.truth(value) for value in values]
            if logic.sampling and len(values) == 2 and symbol == "or" and _is_given(values[0]):
                # `mode or "fast"` is one of its operands.
                return choose(
                    logic.diagrams, [(truths[0].yes, values[0]), (truths[0].no, values[1])]
                )
            return logic.all_of(truths) if symbol == "and" else logic.any_of(truths)
        if symbol == "not":
            return negation(logic.truth(values[0]))
        if symbol == "in":
            part = operands[0].value if isinstance(operands[0], Literal) else None
            spelt = isinstance(part, str) and by_spelling(logic, values[1], lambda n: part in n)
            return spelt or logic.contains(values[1], values[0])
        if symbol == "if":
            truth = logic.truth(values[0])
            return choose(logic.diagrams, [(truth.yes, values[1]), (truth.no, values[2])])
        if symbol == "index" and self.program.language == "cpp" and len(values) == 2:
            if values[1].is_tensor and TENSOR_TABLE.search(path_of(operands[0]) or ""):
                return UNKNOWN if logic.sampling else values[1]
            key_class = self.frame.declared.get(path_of(operands[1]) or "", "")
            if (found := look_up(self, values[0], values[1], key_class)) is not None:
                return found
        return self._data(symbol, values)

    def _typed(self, call: Expression, argument: Expression) -> Value:
        """`x.data_ptr<float>()` demands a type, and `x.IsDataType<float>()` tests for it."""
        assert isinstance(call, Call) and isinstance(call.callee, Member)
        name, logic = call.callee.name, self.logic
        is_access, is_test = self.conventions.is_access(name), TEMPLATE_TEST.fullmatch(name)
        types = self._literal(argument) if isinstance(argument, Literal) else UNKNOWN
        if not ((is_access or is_test) and isinstance(types, Types)):
            return self.call(call)
        truth = logic.is_one_of(self.value(call.callee.owner), types.mask)
        if is_access and truth is not MAYBE:
            self.frame.require(truth, returns=False)
        return truth if is_test else UNKNOWN

    def _each(self, target: Expression, over: Expression, element: Expression) -> Value:
        """A comprehension. Its variable does not outlive it."""
        frame, variables = self.frame, self.frame.variables
        if not isinstance(target, Name):
            return UNKNOWN
        if isinstance(over, Name) and element == Member(target, "value"):
            members = self.program.enumeration(frame.function, over.name)
            return Items(tuple(map(self.value, members.values()))) if members else UNKNOWN

        def one(item: Value) -> Value:
            state, frame.variables = frame.state, variables | {target.name: item}
            value = self.value(element)
            frame.state, frame.variables = state, variables
            return value

        def listed(items: Value) -> Value:
            if isinstance(items, Items) and len(items.values) <= folding.MAX_RANGE:
                return Items(tuple(map(one, items.values)))
            if not self.logic.sampling:
                # A list of tensors is documented with the types of its elements.
                return Items((one(items),)) if items.is_tensor else unknown_from([items])
            return folding.derived([one(folding.derived([items]))])

        return self.logic.map(self.value(over), listed)

    def _data(self, symbol: str, values: list[Value]) -> Value:
        match symbol, values:
            case "unpack", [sequence, count]:
                if self.logic.sampling and sequence.slots and not sequence.is_tensor:
                    length = folding.lifted(self.logic, folding.length, [sequence])
                    self.frame.require(self.logic.compare("==", length, count), returns=False)
                return sequence
            case "spread", [pack]:
                return pack
            case "altered", [value]:
                return value if value.is_tensor and isinstance(value, Argument) else UNKNOWN
            case "index", [Items(_, True) as table, key] if self.logic.sampling:
                self.frame.require_listed(self.logic.contains(table, key))
                return folding.derived([key])
            case "index", [Choice() as shape, Constant(int(at))] if self._has_axes(shape):
                rank = folding.lifted(self.logic, folding.length, [shape])
                least = Constant(at + 1 if at >= 0 else -at)
                self.frame.require(self.logic.compare(">=", rank, least), returns=False)
                return folding.operate(self.logic, symbol, values)
            case _ if self.logic.sampling and (symbol == "index" or symbol in folding.ARITHMETIC):
                return folding.operate(self.logic, symbol, values)
            case "list" | "keys", _:
                return _limited(Items(tuple(values), are_keys=symbol == "keys"))
            case "lambda", _:
                mask = union(value.mask for value in values if isinstance(value, Types))
                return Types(mask) if mask else UNKNOWN
            case "index", [owner, key]:
                return self.logic.map(owner, lambda one: self._element(one, key))
            case "+", [left, right]:
                join = self.logic.map
                return join(left, lambda a: join(right, lambda b: _joined(a, b)))
            case "-", [Argument(slot, "channels"), Constant(1)]:
                return Argument(slot, "channel index")
            case "negative", [Constant(int(number))]:
                return Constant(-number)
            case "negative", [Constant() as error]:
                return error
        return unknown_from(values)

    def _has_axes(self, value: Choice) -> bool:
        """Whether it is a sampled shape in Python, which has no extent beyond its rank."""
        sampled = self.logic.sampling.by_slot.values() if self.logic.sampling else ()
        is_shape = any(samples.property == "shape" for samples in sampled)
        return bool(is_shape and self.program.language == "python" and value.slots)

    def _element(self, owner: Value, key: Value) -> Value:
        if isinstance(owner, Argument):
            # A list of tensors is documented with the types of its elements.
            return owner if owner.aspect == "value" else UNKNOWN
        if isinstance(owner, Items) and isinstance(key, Constant) and not owner.are_keys:
            return folding.operate(self.logic, "index", [owner, key])
        if not isinstance(owner, Items) or not isinstance(key, Argument) or not owner.values:
            return unknown_from([owner, key])
        if owner.are_keys:
            found = self.logic.contains(owner, key)
            # After `if key in table`, the look-up refuses nothing, and so lists nothing.
            if self.logic.diagrams.both(self.frame.state, found.no):
                self.frame.require(found, returns=False)
            return UNKNOWN
        rows = [
            (self.logic.diagrams.having(key.slot, types), entry(owner.values[number]))
            for number, types in self.logic.numbered(key.aspect)
            if number < len(owner.values)
        ]
        return choose(self.logic.diagrams, rows) if rows else unknown_from([key])


def _is_given(value: Value) -> bool:
    return isinstance(value, (Choice, Constant, Argument, Untried))


def _limited(items: Items) -> Value:
    return items if items.size <= MAX_ITEMS else UNKNOWN


def _joined(left: Value, right: Value) -> Value:
    if isinstance(left, Items) and isinstance(right, Items | Types):
        values = left.values + (right.values if isinstance(right, Items) else (right,))
        return _limited(Items(tuple(dict.fromkeys(values))))
    return unknown_from([left, right])
