"""How C++ gets from a type to a kernel: it translates it to its own enum, and indexes a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docwitness_rules.flow.diagram import ALWAYS
from docwitness_rules.flow.values import (
    UNKNOWN,
    Argument,
    Constant,
    Items,
    Unknown,
    Value,
    alternatives,
    choose,
)
from docwitness_rules.flow.views import TYPE_CLASS, may_translate
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import ABSENT, union

if TYPE_CHECKING:
    from docwitness_rules.code.program import Function
    from docwitness_rules.flow.expressions import Expressions

# An enum's members that only count the others.
COUNTER = lazy_regex(r"(?i)(?:count|max|last|end|num\w*)$")


def translated(
    expressions: Expressions, name: str, functions: list[Function], values: list[Value]
) -> Value | None:
    """The type that a call such as `to_legacy_type(x.dtype())` gives; None for another call."""
    if len(values) != 1 or not isinstance(given := values[0], Argument) or not may_translate(name):
        return None
    if given.aspect not in ("type", "value") or not functions:
        return None
    function = functions[0]
    # From a type to one of the same enum is no translation.
    if function.result.split()[-1:] == function.parameters[0].type.strip("&").split()[-1:]:
        return None
    masks = _members(expressions, function, function.result)
    if not (any(masks.values()) or TYPE_CLASS.search(function.result)):
        return None
    if masks and all(masks.values()) and expressions.program.may_fail(function):
        # The enum has no member for the other types, nor one for "unknown".
        known = expressions.logic.having(given.slot, union(masks.values()) | ABSENT)
        frame, first = expressions.frame, len(expressions.frame.guards)
        frame.require(known, returns=False)
        frame.guards[first:] = [guard._replace(listed=0) for guard in frame.guards[first:]]
    return Argument(given.slot, "type")


def _members(expressions: Expressions, function: Function, written: str) -> dict[str, int]:
    vocabulary = expressions.conventions.vocabulary
    names = expressions.program.enumerators(function, written)
    return {name: vocabulary.in_name(name)[0] for name in names if not COUNTER.search(name)}


def look_up(expressions: Expressions, table: Value, key: Value, key_class: str) -> Value | None:
    """What `table[key]` may be; None if we know no better than for any other subscript."""
    tables = [one for _, one in alternatives(table) if isinstance(one, Items) and not one.are_keys]
    logic = expressions.logic
    if not tables or table.slots:
        return None
    if isinstance(key, Unknown):
        return logic.map(table, lambda one: _any_entry(expressions, one))
    if not isinstance(key, Argument) or key.aspect != "type" or not isinstance(table, Items):
        return None
    numbers = expressions.program.enumerators(expressions.frame.function, key_class)
    masks = _members(expressions, expressions.frame.function, key_class)
    rows = [
        (mask, entry(table.values[number]))
        for name, mask in masks.items()
        if mask and (number := numbers[name]) is not None and number < len(table.values)
    ]
    if not rows:
        return None
    rows.append((~union(mask for mask, _ in rows), UNKNOWN))
    return choose(logic.diagrams, [(logic.having(key.slot, mask).yes, row) for mask, row in rows])


def _any_entry(expressions: Expressions, table: Value) -> Value:
    if not isinstance(table, Items) or not table.values:
        return UNKNOWN
    return choose(expressions.logic.diagrams, [(ALWAYS, entry(one)) for one in table.values])


def entry(value: Value) -> Value:
    """Of a function in a dispatch table, it only matters that it is there."""
    return UNKNOWN if isinstance(value, Constant) and value.symbolic else value
