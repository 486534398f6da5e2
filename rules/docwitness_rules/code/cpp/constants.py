"""The values that C++ code fixes outside its functions: tables, bounds and enumerators."""

import re

from docwitness_rules.code.bodies import Expression, Literal, Operation
from docwitness_rules.code.cpp.definitions import Definitions, nearest
from docwitness_rules.code.cpp.expansion import macro_named
from docwitness_rules.code.cpp.lowering import lower_expression
from docwitness_rules.code.symbols import Definition, Scope
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex

BOUND = lazy_regex(r"MAX|MIN|LIMIT|SIZE|NUM|COUNT")


def constant_named(evidence: Evidence, path: str, name: str) -> Expression | None:
    """Tables and constant numbers count: a plain variable may be set anywhere."""
    definitions = Definitions(evidence)
    for symbol in reversed(definitions.outline(path).by_name.get(name, ())):
        if symbol.kind not in ("variable", "macro") or symbol.parameters is not None:
            continue
        source = definitions.text(path, symbol)
        if source.startswith("{"):
            return lower_expression(source)
        if symbol.kind == "macro" or {"const", "constexpr"} & {
            *symbol.modifiers,
            *symbol.type.split(),
        }:
            return _number(source)
    macro = (
        evidence.shared(macro_named, path, name) if name.isupper() and BOUND.search(name) else None
    )
    return _number(macro.text) if macro and macro.parameters is None else None


def _number(source: str) -> Expression | None:
    value = lower_expression(source)
    number = value.operands[0] if isinstance(value, Operation) and value.operands else value
    is_signed = number is value or value[0] == "negative"
    return value if is_signed and isinstance(number, Literal) else None


def enumerators_of(
    evidence: Evidence, path: str, scope: Scope, written: str
) -> dict[str, int | None]:
    definitions = Definitions(evidence)
    *qualifier, name = re.findall(r"\w+", written) or [""]
    found = [
        Definition(home, symbol)
        for home in dict.fromkeys((path, *definitions.files(f"class {name}")))
        for symbol in definitions.outline(home).by_name.get(name, ())
        if symbol.kind == "enum"
    ]
    found = nearest(found, path, (*scope, *qualifier))
    members: dict[str, int | None] = {}
    number: int | None = -1
    for home, enum in found if len(found) == 1 else ():
        start, end = enum.body or (0, 0)
        for symbol in definitions.outline(home).symbols:
            if symbol.kind == "enumerator" and start <= symbol.start < end:
                value = definitions.text(home, symbol).strip() if symbol.body else ""
                number = None if number is None else number + 1
                number = int(value) if value.isdecimal() else None if value else number
                members[symbol.name] = number
    return members
