"""The meaning of the calls and members that packs describe, and of a few built-in functions."""

from collections.abc import Callable, Sequence

from docwitness_rules.flow.folding import PROPERTIES, read_property
from docwitness_rules.flow.frame import Frame
from docwitness_rules.flow.logic import FALSE, TRUE, Logic, negation
from docwitness_rules.flow.values import (
    MAYBE,
    NULL,
    UNKNOWN,
    Argument,
    Choice,
    Constant,
    Items,
    Truth,
    Types,
    Unknown,
    Value,
    alternatives,
    is_error,
    unknown_from,
)
from docwitness_rules.packs.vocabulary import ABSENT, union

ASPECTS = frozenset(("type", "depth", "channels", "size"))
CHANGES = frozenset(("retype", "initialise", "create"))
GUARDS = frozenset(("allow", "same", "equal", "require", "reject", "propagate"))


def aspect_of(logic: Logic, aspect: str, value: Value) -> Value:
    if logic.sampling and aspect != "size":
        return read_property(logic, aspect, value)
    if aspect == "channels" and not logic.vocabulary.depths:
        # Only where a type comes with a number of channels do they bear on it.
        return UNKNOWN

    def read(one: Value) -> Value:
        if isinstance(one, Argument):
            return Argument(one.slot, aspect)
        if isinstance(one, Items) and aspect == "type":
            # A row of a table of kernels.
            types = [cell for cell in one.values if isinstance(cell, Types)]
            return types[0] if len(types) == 1 else UNKNOWN
        if isinstance(one, Types) and aspect in ("type", "depth"):
            return Types(logic.vocabulary.whole(one.mask)) if aspect == "depth" else one
        return one if isinstance(one, Unknown) and aspect != "size" else UNKNOWN

    return logic.map(value, read)


def read_role(logic: Logic, role: str, values: Sequence[Value]) -> Value:
    """The value of a call that only reads. A method's receiver is the first of the values."""
    first = values[0] if values else UNKNOWN
    if role in ASPECTS:
        # `type(0)` is that of the first plane.
        return aspect_of(logic, role, first) if list(values[1:]) in ([], [NULL]) else UNKNOWN
    if role in PROPERTIES:
        return read_property(logic, role, first) if logic.sampling and len(values) == 1 else UNKNOWN
    if role == "kind":
        is_type = isinstance(first, Argument | Choice) and first.has_type and not logic.sampling
        return aspect_of(logic, role, first) if is_type else unknown_from(values)
    if role == "empty":
        return negation(logic.truth(aspect_of(logic, "size", first)))
    if role == "copy":
        # With a type among its arguments, a copy is a conversion.
        return UNKNOWN if any(one.has_type for one in values[1:]) else first
    if role in ("succeeded", "failed"):
        failed = logic.each(first, lambda one: TRUE if is_error(one) else _is_false(one))
        return failed if role == "failed" else negation(failed)
    if role == "describe":
        return next((one for one in values if one.has_type), UNKNOWN)
    return FALSE if role == "never" else UNKNOWN


def _is_false(status: Value) -> Truth:
    return negation(status) if isinstance(status, Truth) else MAYBE


def apply_guard(frame: Frame, role: str, values: Sequence[Value], *, returns: bool) -> None:
    """If it fails, the call either `returns` an error from its function, or throws."""
    truth = _condition(frame.logic, role, values)
    if truth is not MAYBE:
        frame.require(truth, returns=returns, is_guard=role != "propagate")


def _condition(logic: Logic, role: str, values: Sequence[Value]) -> Truth:
    if not values:
        return MAYBE
    if role == "allow":
        return allowed(logic, values[0], values[1:])
    if role == "propagate":
        return logic.each(values[-1], lambda one: FALSE if is_error(one) else TRUE)
    if role in ("same", "equal"):
        typed = [aspect_of(logic, "type", v) if role == "same" else v for v in values if v.has_type]
        if role == "equal" and len(typed) == 1:
            return logic.compare("==", *values[:2]) if len(values) > 1 else MAYBE
        return logic.all_of([logic.compare("==", typed[0], other) for other in typed[1:]])
    # Some macros take a context, or the value to print, before the condition.
    tested = next((value for value in values if isinstance(value, Truth)), values[0])
    return logic.truth(tested) if role == "require" else negation(logic.truth(tested))


def allowed(logic: Logic, value: Value, rest: Sequence[Value]) -> Truth:
    def test(listed: Value) -> Truth:
        items = listed.values if isinstance(listed, Items) else (UNKNOWN,)
        types = union(item.mask for item in items if isinstance(item, Types))
        if types and all(isinstance(item, Types | Constant) for item in items):
            return logic.is_one_of(value, types)
        return Truth(MAYBE.yes, MAYBE.no, value.slots)

    lists = (one for one in rest if any(isinstance(v, Items) for _, v in alternatives(one)))
    return logic.each(next(lists, Items(tuple(rest))), test)


def select(logic: Logic, table: Value, key: Value) -> Value:
    """A look-up in a table of kernels finds nothing for a type that no row names."""
    rows = table.values if isinstance(table, Items) else ()
    named = [
        union(cell.mask for cell in row.values if isinstance(cell, Types))
        for row in rows
        if isinstance(row, Items)
    ]
    if not (named and all(named)):
        return UNKNOWN
    found = logic.is_one_of(key, union(named))
    return Choice(((found.yes, UNKNOWN), (found.no, NULL)))


def is_instance(
    logic: Logic, value: Value, class_names: Sequence[str], is_tensor: Callable[[str], bool]
) -> Truth:
    """To be a plain number is to be no tensor, and so to have no data type."""
    if not isinstance(value, Argument) or value.aspect != "value":
        return MAYBE
    if any(map(is_tensor, class_names)):
        return Truth(MAYBE.yes, logic.having(value.slot, ABSENT).yes)
    if class_names and set(class_names) <= {"int", "float", "bool", "complex", "Number"}:
        return Truth(logic.having(value.slot, ABSENT).yes, MAYBE.no)
    return MAYBE
