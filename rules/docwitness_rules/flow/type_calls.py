"""The calls that keep a tensor's type, convert it, or test it by the language's own means."""

from docwitness_rules.code.bodies import Call, Expression, Literal, Operation, path_of
from docwitness_rules.flow import folding
from docwitness_rules.flow.logic import Logic
from docwitness_rules.flow.type_tests import KINDS, WITH_WIDTH, by_name, by_spelling, texts_of
from docwitness_rules.flow.values import (
    NONE,
    UNKNOWN,
    Argument,
    Constant,
    Items,
    Types,
    Value,
    choose,
)
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import union

# Methods of a type that give it again, as a number or as another library's.
SAME_TYPE = frozenset(("id", "toScalarType", "lower"))
TARGET_TYPE = lazy_regex(r"(?i)type\w*$|^(?:float|int|complex|double|long|intp)_?$|options$")


def on_types(
    logic: Logic,
    conventions: Conventions,
    call: Call,
    name: str,
    receiver: Value,
    values: list[Value],
) -> Value | None:
    """None for any other call."""
    if receiver is UNKNOWN and not values:
        return None
    role, vocabulary = conventions.role(name), conventions.vocabulary
    if isinstance(receiver, Items) and receiver.are_keys and name == "get" and len(values) == 1:
        found = logic.contains(receiver, values[0])
        return choose(logic.diagrams, [(found.yes, UNKNOWN), (found.no, NONE)])
    if role == "copy" or conventions.keeps_type(name):
        is_method = receiver.is_tensor
        if _converts(call, name, is_method=is_method) or (
            not role and any(one.has_type for one in values[not is_method :])
        ):
            return UNKNOWN
        first = receiver if is_method or not values else values[0]
        return first if not role and first.is_tensor else None
    if name in ("any", "all") and len(values) == 1 and isinstance(values[0], Items):
        return folding.call(logic, name, values)
    if name == "isdtype" and len(values) == 2:
        kinds = [KINDS.get(text, text) for text in texts_of(values[1], vocabulary)]
        types = union(map(vocabulary.in_prose, kinds))
        return logic.is_one_of(values[0], types) if types else None
    if isinstance(receiver, Argument) and receiver.aspect == "type":
        if name == "startswith" and call.arguments:
            starts = tuple(_strings(call.arguments[0]))
            return by_spelling(logic, receiver, lambda one: one.startswith(starts))
        if not values:
            return receiver if name in SAME_TYPE else by_name(logic, name, receiver)
    if name in WITH_WIDTH and len(values) == 1 and isinstance(width := values[0], Constant):
        types = vocabulary.in_code(f"{name}{width.value}")
        return Types(types) if types else None
    return None


def _converts(call: Call, name: str, *, is_method: bool) -> bool:
    """Whether a copy may be given another type. `to` keeps it only for a device."""
    if not call.arguments:
        return False
    rest = [path_of(one) or "" for one in call.arguments[not is_method :]]
    if name == "to":
        return not all(path.endswith("device") for path in rest)
    # In `np.asarray(x, kind)`, the second argument is a type whatever it is called.
    is_placed = "array" in name and len(call.arguments) - len(call.keywords) > 1
    return is_placed or any(map(TARGET_TYPE.search, (*rest, *call.keywords)))


def _strings(listed: Expression) -> list[str]:
    items = listed.operands if isinstance(listed, Operation) else (listed,)
    return [str(item.value) for item in items if isinstance(item, Literal)]
