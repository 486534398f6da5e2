"""Works out what the language's own operations and functions make of samples."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from docwitness_rules.flow.logic import FALSE, TRUE, Logic
from docwitness_rules.flow.samples import TOPICS
from docwitness_rules.flow.values import (
    MAYBE,
    UNKNOWN,
    Argument,
    Choice,
    Constant,
    Items,
    Truth,
    Unknown,
    Untried,
    Value,
    alternatives,
    choose,
    constant,
    unknown_from,
)
from docwitness_rules.lazy_regex import lazy_regex

Compute = Callable[..., Value | None]
# The roles that packs give to the members of a tensor, and the property that each reads.
PROPERTIES = {"shape": "shape", "rank": "shape", "layout": "layout", "channels": "channels"}
# Longer ranges run over data, not over axes.
MAX_RANGE = 16
MAX_NUMBER = 2**64
# What an index or the end of a slice may be.
POSITIONS = int, type(None)
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    # In floats, which overflow at once where integers would grow without end.
    "**": math.pow,
    "<<": math.ldexp,
    "negative": operator.neg,
}
NUMBER_FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": abs, "min": min, "max": max}
CONVERSIONS: dict[str, Callable[..., Any]] = {"int": int, "float": float, "index": int, "str": str}
# After these, a name is still the one that the user wrote.
RESPELLING = frozenset(("lower", "upper", "casefold", "strip"))
STRING_METHODS = RESPELLING | {"isnumeric", "isdigit", "isdecimal", "startswith", "endswith"}
SEQUENCES = frozenset(("list", "tuple", "set", "frozenset", "Size", "as_list", "keys"))
# The classes that an instance of each built-in one certainly has.
CLASSES = {
    str: {"str", "Sequence", "Iterable", "Sized", "Hashable", "Collection", "object"},
    int: {"int", "Integral", "Real", "Number", "Hashable", "object"},
    float: {"float", "Real", "Number", "Hashable", "object"},
}
CLASS_NAME = lazy_regex(r"_?[A-Z]\w*[a-z]")
SCALARS = frozenset(("int", "float", "bool", "str", "Integral", "Real", "Number"))
CONTAINERS = frozenset(("list", "tuple", "dict", "set", "str", "bytes", "ndarray", "type"))


def lifted(logic: Logic, compute: Compute, values: Sequence[Value]) -> Value:
    """`compute` for each alternative of each value. It gives None if it cannot tell."""
    for at, value in enumerate(values):
        if type(value) is Choice:
            operands, options = list(values), []
            for when, one in value.alternatives:
                operands[at] = one
                options.append((when, lifted(logic, compute, operands)))
            result = choose(logic.diagrams, options)
            # What is not known for any sample, such as a named extent, is not worth following.
            is_idle = all(_is_unknown(one) for _, one in alternatives(result))
            return UNKNOWN if is_idle else result
    return compute(*values) or derived(values)


def taken_from(logic: Logic, compute: Compute, sequence: Value, *keys: Value) -> Value:
    """Its length, an item or a slice. Code asks a shape for the same few again and again."""
    numbers = [key.value for key in keys if type(key) is Constant and type(key.value) in POSITIONS]
    if type(sequence) is not Choice or len(numbers) < len(keys):
        return lifted(logic, compute, (sequence, *keys))
    if (key := (compute, *numbers)) in sequence.results:
        # Another file may have asked first, which must not move the limit on steps.
        logic.diagrams.step(len(sequence.alternatives))
    else:
        sequence.results[key] = lifted(logic, compute, (sequence, *keys))
    return sequence.results[key]


def _is_unknown(value: Value) -> bool:
    return isinstance(value, Unknown) or (isinstance(value, Untried) and value.is_derived)


def derived(values: Sequence[Value]) -> Value:
    unknown = unknown_from(values)
    return _derived_from(*unknown.doubts) if len(unknown.doubts) == 1 else unknown


@functools.cache
def _derived_from(slot: int) -> Untried:
    return Untried(slot, is_derived=True)


def operate(logic: Logic, symbol: str, values: Sequence[Value]) -> Value:
    if symbol == "index" and len(values) == 2:
        return taken_from(logic, _item, *values)
    return lifted(logic, functools.partial(_calculated, symbol), values)


def _calculated(symbol: str, *operands: Value) -> Value | None:
    if type(operands[0]) is Constant:
        return _on_numbers(ARITHMETIC[symbol], operands) if symbol in ARITHMETIC else None
    match operands if symbol == "+" else ():
        case Items(left), Items(right) if len(left + right) <= MAX_RANGE**2:
            return Items(left + right)
    return None


def _item(sequence: Value, key: Value) -> Value | None:
    at = key.value if isinstance(key, Constant) else None
    if not (isinstance(at, int) and isinstance(sequence, Items)) or sequence.are_keys:
        return None
    return sequence.values[at] if -len(sequence.values) <= at < len(sequence.values) else None


def sliced(sequence: Value, start: Value, stop: Value) -> Value | None:
    match sequence, start, stop:
        case Items(items, False), Constant(int() | None as a), Constant(int() | None as b):
            return Items(items[a:b])
    return None


def _on_numbers(function: Callable[..., Any], operands: Sequence[Value]) -> Value | None:
    numbers = [
        one.value
        for one in operands
        if isinstance(one, Constant) and isinstance(one.value, (int, float))
    ]
    try:
        result = function(*numbers) if len(numbers) == len(operands) else None
    except (ArithmeticError, TypeError, ValueError):
        return None
    return Constant(result) if result is not None and abs(result) < MAX_NUMBER else None


def read_property(logic: Logic, role: str, value: Value) -> Value:
    """`x.shape`, `x.ndim`, `x.dtype` and the like. Only the sampled property is known."""

    def read(one: Value) -> Value:
        assert logic.sampling
        if isinstance(one, Untried) and logic.sampling.has_topics:
            return about(one, "shape" if role in PROPERTIES else "type")
        if isinstance(one, Items) and role == "rank":
            return Constant(len(one.values))
        samples = logic.sampling.by_slot.get(one.slot) if isinstance(one, Argument) else None
        if not (isinstance(one, Argument) and samples):
            return UNKNOWN
        if samples.property == PROPERTIES.get(role):
            sampled = logic.sampled(one.slot)
            return taken_from(logic, length, sampled) if role == "rank" else sampled
        # A descriptor, such as `x.shape()` or `x.dtype()`, may hold the layout or the channels.
        return one if samples.property != "shape" and role == "shape" else UNKNOWN

    return logic.map(value, read)


def about(value: Untried, topic: str) -> Untried:
    """The slot that stands for one topic of the same parameter."""
    is_value = value.slot % len(TOPICS) == 0
    return _derived_from(value.slot + TOPICS.index(topic)) if is_value else value


def call(logic: Logic, name: str, operands: Sequence[Value]) -> Value | None:
    """A built-in function or method; None if it is none. A method's receiver comes first."""
    if name in ("any", "all") and len(operands) == 1:
        return logic.each(operands[0], lambda items: _quantified(logic, name, items))
    if name == "len" and len(operands) == 1:
        assert logic.sampling
        if logic.sampling.has_topics and isinstance(operands[0], Untried):
            return about(operands[0], "shape")
        return taken_from(logic, length, operands[0])
    if name in SEQUENCES and len(operands) == 1:
        return lifted(logic, lambda one: _as_sequence(name, one), operands)
    if name in STRING_METHODS:
        return lifted(logic, lambda *values: _string_method(name, values), operands)
    if name in CONVERSIONS and len(operands) == 1:
        return lifted(logic, lambda one: _converted(name, one), operands)
    if name in NUMBER_FUNCTIONS:
        return lifted(logic, lambda *values: _on_numbers(NUMBER_FUNCTIONS[name], values), operands)
    if name == "range":
        return lifted(logic, _range, operands)
    if name == "zip":
        return lifted(logic, _zip, operands)
    if name == "callable" and len(operands) == 1:
        return is_instance(logic, operands[0], ["Callable"])
    return None


def length(value: Value) -> Value | None:
    return constant(len(value.values)) if isinstance(value, Items) else None


def _as_sequence(name: str, value: Value) -> Value | None:
    if not isinstance(value, Items):
        return None
    is_set = name.endswith("set")
    if is_set and not all(isinstance(item, Constant) for item in value.values):
        return None
    return Items(tuple(dict.fromkeys(value.values)) if is_set else value.values)


def _quantified(logic: Logic, name: str, items: Value) -> Truth:
    # `np.any(x < 0)` takes a single number too.
    if isinstance(items, Truth):
        return items
    if not isinstance(items, Items):
        return logic.truth(derived([items]))
    truths = [logic.truth(item) for item in items.values]
    return logic.all_of(truths) if name == "all" else logic.any_of(truths)


def _string_method(name: str, values: Sequence[Value]) -> Value | None:
    if name in RESPELLING and values and isinstance(values[0], Untried):
        return values[0]
    texts = [v.value for v in values if isinstance(v, Constant) and not v.symbolic]
    count = 2 if name.endswith("with") else 1
    if len(values) == len(texts) == count and all(isinstance(text, str) for text in texts):
        return Constant(getattr(str, name)(*texts))
    return None


def _converted(name: str, value: Value) -> Value | None:
    if isinstance(value, Untried):
        return value
    if not isinstance(value, Constant) or value.symbolic:
        return None
    try:
        return Constant(CONVERSIONS[name](value.value))
    except (ValueError, TypeError, OverflowError):
        return None


def _range(*values: Value) -> Value | None:
    ends = [v.value for v in values if isinstance(v, Constant) and isinstance(v.value, int)]
    if len(ends) != len(values) or len(ends) not in (1, 2) or max(map(abs, ends)) > MAX_RANGE:
        return None
    return Items(tuple(map(Constant, range(*ends))))


def _zip(*values: Value) -> Value | None:
    lists = [value.values for value in values if isinstance(value, Items)]
    return (
        Items(tuple(map(Items, zip(*lists, strict=False)))) if len(lists) == len(values) else None
    )


def is_instance(logic: Logic, value: Value, names: Sequence[str]) -> Truth:
    """For a sample that is no tensor."""

    def test(one: Value) -> Truth:
        assert logic.sampling
        if isinstance(one, Untried):
            return logic.truth(about(one, "type") if logic.sampling.has_topics else one)
        if isinstance(one, Items) and {"list", "tuple"} <= set(names) and not one.are_keys:
            return TRUE
        if isinstance(one, Items) and set(names) <= SCALARS:
            return FALSE
        if isinstance(one, Unknown):
            return logic.truth(one)
        own = CLASSES.get(type(one.value)) if isinstance(one, Constant) else None
        if not own or (isinstance(one, Constant) and one.symbolic):
            return MAYBE
        if own.intersection(names):
            return TRUE
        # A name in lower case may be a variable with classes, or another class of numbers.
        others = CONTAINERS | ({"int", "float", "bool"} if "str" in own else set())
        return FALSE if all(n in others or CLASS_NAME.match(n) for n in names) else MAYBE

    return logic.each(value, test)
