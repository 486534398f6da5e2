"""Evaluates expressions other than calls."""

from collections.abc import Callable, Iterable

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
    constant,
    unknown_from,
)
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import union

Operands = tuple[Expression, ...]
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
        if type(expression) is Name:
            return self._name(expression)
        if type(expression) is Call:
            return self.call(expression)
        if type(expression) is Member:
            return self._member(expression)
        if type(expression) is Literal:
            return self._literal(expression)
        assert isinstance(expression, Operation)
        symbol, operands = expression
        if not operands:
            return Items(()) if symbol == "list" else UNKNOWN
        return OPERATIONS.get(symbol, Expressions._data)(self, symbol, operands)

    def values(self, operands: Iterable[Expression]) -> list[Value]:
        return [self.value(operand) for operand in operands]

    def _guarded_values(self, operands: Operands) -> list[Value]:
        """All but the first may never be evaluated, so what they would throw rules nothing out."""
        values = [self.value(operands[0])]
        state = self.frame.state
        for operand in operands[1:]:
            values.append(self.value(operand))
            self.frame.state = state
        return values

    def _new(self, _: str, operands: Operands) -> Value:
        return Instance(path_of(operands[0]) or "")

    def _comparison(self, symbol: str, operands: Operands) -> Value:
        if self.logic.sampling and (each := _for_each_extreme(symbol, operands)):
            return self.value(each)
        values = self.values(operands)
        match operands if type(operands[-1]) is Name else ():
            case Member(_, "dtype"), Name("float" | "int" | "complex" as name, ()):
                values[1] = self._literal(Literal(BUILT_IN_TYPES[name]))
        return self.logic.compare(symbol, values[0], values[1])

    def _and(self, _: str, operands: Operands) -> Value:
        return self.logic.all_of(list(map(self.logic.truth, self._guarded_values(operands))))

    def _or(self, _: str, operands: Operands) -> Value:
        logic, values = self.logic, self._guarded_values(operands)
        truths = list(map(logic.truth, values))
        if logic.sampling and len(values) == 2 and _is_given(values[0]):
            # `mode or "fast"` is one of its operands.
            return choose(logic.diagrams, [(truths[0].yes, values[0]), (truths[0].no, values[1])])
        return logic.any_of(truths)

    def _not(self, _: str, operands: Operands) -> Value:
        return negation(self.logic.truth(self.values(operands)[0]))

    def _in(self, _: str, operands: Operands) -> Value:
        logic, values = self.logic, self.values(operands)
        part = operands[0].value if isinstance(operands[0], Literal) else None
        spelt = isinstance(part, str) and by_spelling(logic, values[1], lambda n: part in n)
        return spelt or logic.contains(values[1], values[0])

    def _if(self, _: str, operands: Operands) -> Value:
        condition, then, otherwise = self._guarded_values(operands)
        truth = self.logic.truth(condition)
        return choose(self.logic.diagrams, [(truth.yes, then), (truth.no, otherwise)])

    def _list(self, symbol: str, operands: Operands) -> Value:
        return _limited(Items(tuple(self.values(operands)), are_keys=symbol == "keys"))

    def _index(self, symbol: str, operands: Operands) -> Value:
        logic = self.logic
        if type(key := operands[1]) is Operation and key.operator == "slice":
            parts = self.values((operands[0], *key.operands))
            if logic.sampling or not parts[0].is_tensor:
                return folding.taken_from(logic, folding.sliced, *parts)
        values = self.values(operands)
        if len(values) != 2:
            return (
                folding.operate(logic, symbol, values) if logic.sampling else unknown_from(values)
            )
        owner, at = values
        if self.program.language == "cpp":
            if at.is_tensor and TENSOR_TABLE.search(path_of(operands[0]) or ""):
                return UNKNOWN if logic.sampling else at
            key_class = self.frame.declared.get(path_of(key) or "", "")
            if (found := look_up(self, owner, at, key_class)) is not None:
                return found
        if logic.sampling:
            return self._sampled_element(owner, at)
        return logic.map(owner, lambda one: self._element(one, at))

    def _sampled_element(self, owner: Value, key: Value) -> Value:
        logic = self.logic
        if type(owner) is Items and owner.are_keys:
            self.frame.require_listed(logic.contains(owner, key))
            return folding.derived([key])
        at = key.value if type(key) is Constant else None
        if type(owner) is Choice and isinstance(at, int) and self._has_axes(owner):
            rank = folding.taken_from(logic, folding.length, owner)
            least = constant(at + 1 if at >= 0 else -at)
            self.frame.require(logic.compare(">=", rank, least), returns=False)
        return folding.operate(logic, "index", [owner, key])

    def _typed(self, _: str, operands: Operands) -> Value:
        """`x.data_ptr<float>()` demands a type, and `x.IsDataType<float>()` tests for it.

        `x.accessor<float, 3>()` also demands a rank.
        """
        call, argument, *ranks = operands
        assert isinstance(call, Call) and isinstance(call.callee, Member)
        name, logic = call.callee.name, self.logic
        is_access, is_test = self.conventions.is_access(name), TEMPLATE_TEST.fullmatch(name)
        if is_access and ranks and logic.sampling:
            rank = folding.read_property(logic, "rank", self.value(call.callee.owner))
            self.frame.require(logic.compare("==", rank, self.value(ranks[0])), returns=False)
        types = self._literal(argument) if isinstance(argument, Literal) else UNKNOWN
        if not ((is_access or is_test) and isinstance(types, Types)):
            return self.call(call)
        truth = logic.is_one_of(self.value(call.callee.owner), types.mask)
        if is_access and truth is not MAYBE:
            self.frame.require(truth, returns=False)
        return truth if is_test else UNKNOWN

    def _each(self, _: str, operands: Operands) -> Value:
        """A comprehension. Its variable does not outlive it."""
        target, over, element = operands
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

    def _data(self, symbol: str, operands: Operands) -> Value:
        values = self.values(operands)
        if self.logic.sampling and symbol in folding.ARITHMETIC:
            return folding.operate(self.logic, symbol, values)
        match symbol, values:
            case "unpack", [sequence, count]:
                if self.logic.sampling and sequence.slots and not sequence.is_tensor:
                    length = folding.taken_from(self.logic, folding.length, sequence)
                    self.frame.require(self.logic.compare("==", length, count), returns=False)
                return sequence
            case "spread", [pack]:
                return pack
            case "altered", [value]:
                return value if value.is_tensor and isinstance(value, Argument) else UNKNOWN
            case "lambda", _:
                mask = union(value.mask for value in values if isinstance(value, Types))
                return Types(mask) if mask else UNKNOWN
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
        sampling = self.logic.sampling if value.slots else None
        is_shape = sampling is not None and sampling.by_slot[0].property == "shape"
        return is_shape and self.program.language == "python"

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


OPERATIONS: dict[str, Callable[[Expressions, str, Operands], Value]] = {
    **dict.fromkeys(("!=", *ORDERINGS), Expressions._comparison),
    "and": Expressions._and,
    "or": Expressions._or,
    "not": Expressions._not,
    "in": Expressions._in,
    "if": Expressions._if,
    "list": Expressions._list,
    "keys": Expressions._list,
    "index": Expressions._index,
    "new": Expressions._new,
    "typed": Expressions._typed,
    "each": Expressions._each,
}


def _for_each_extreme(symbol: str, operands: Operands) -> Operation | None:
    """`min(a, b) < 0` as `a < 0 or b < 0`, so that an unknown `b` does not hide `a`."""
    match operands:
        case Call(Name("min" | "max" as name), [_, _, *_] as parts, ()), Literal() as bound:
            if symbol[0] in "<>":
                is_any = (name == "min") == (symbol[0] == "<")
                tests = tuple(Operation(symbol, (part, bound)) for part in parts)
                return Operation("or" if is_any else "and", tests)
    return None


def _is_given(value: Value) -> bool:
    return isinstance(value, (Choice, Constant, Argument, Untried))


def _limited(items: Items) -> Value:
    return items if items.size <= MAX_ITEMS else UNKNOWN


def _joined(left: Value, right: Value) -> Value:
    if isinstance(left, Items) and isinstance(right, Items | Types):
        values = left.values + (right.values if isinstance(right, Items) else (right,))
        return _limited(Items(tuple(dict.fromkeys(values))))
    return unknown_from([left, right])
