"""Reads the records of MLIR's definition classes into the op schema."""

from collections.abc import Iterator
from typing import Any

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.schema import Kind, Member, OpSchema, Role, Topic
from docwitness_rules.ops.tablegen.constraints import accepted_types
from docwitness_rules.ops.tablegen.values import Dag, Origin, Record, Text

# The first class that a record has decides.
KINDS: dict[str, Kind] = {
    "Op": "op",
    "TypeDef": "type",
    "AttrDef": "attribute",
    "EnumAttrInfo": "enum",
    "EnumInfo": "enum",
    "PassBase": "pass",
    "Dialect": "dialect",
}
# The fields with the name, and with the dialect.
NAMING: dict[Kind, tuple[str, str]] = {
    "op": ("opName", "opDialect"),
    "type": ("mnemonic", "dialect"),
    "attribute": ("mnemonic", "dialect"),
    "enum": ("className", ""),
    "pass": ("argument", ""),
    "dialect": ("name", ""),
}
OP_FIELDS: dict[str, Role] = {
    "arguments": "operand",
    "results": "result",
    "regions": "region",
    "successors": "successor",
}
# A dialect has these among its traits if they are set.
SWITCHES = ("useDefaultTypePrinterParser", "useDefaultAttributePrinterParser")
TOPICS: tuple[Topic, ...] = ("summary", "description")
# How MLIR names the attributes and properties that a project takes from it.
ATTRIBUTE_NAME = lazy_regex(r"Attr(?![a-z])|Attribute|Prop(?:erty)?(?![a-z])")
OPTIONAL_NAME = lazy_regex(r"Optional|DefaultValued|^Unit(?:Attr|Prop)")
# Wrappers nest two or three deep; a record may also wrap itself.
MAX_WRAPPERS = 8


def identify(record: Record) -> OpSchema | None:
    """Its kind and its names, which cost little to evaluate."""
    classes = record.classes
    kind = next((kind for name, kind in KINDS.items() if name in classes), None)
    if not kind:
        return None
    name_field, dialect_field = NAMING[kind]
    dialect = record.get(dialect_field)
    prefix = _text(dialect, "name") if isinstance(dialect, Record) else ""
    return OpSchema(_text(record, name_field), prefix, kind=kind, record=record.name)


def describe(record: Record, named: OpSchema) -> OpSchema:
    members: list[Member] = []
    complete = True
    if named.kind == "op":
        for field, role in OP_FIELDS.items():
            if isinstance(dag := record.get(field), Dag):
                members += (_member(value, name, role) for value, name in dag.arguments)
            else:
                complete = False
    elif named.kind == "pass":
        options = record.get("options")
        members = [_option(x) for x in _records(options)]
        complete = isinstance(options, list) and all(member.name for member in members)
    elif named.kind == "enum":
        members = [Member(case, "attribute") for case in _cases(record)]
    elif isinstance(dag := record.get("parameters") or record.get("discardableAttrs"), Dag):
        members = [_parameter(value, name) for value, name in dag.arguments]
    switches = [name for name in SWITCHES if named.kind == "dialect" and record.get(name)]
    return named._replace(
        members=tuple(members),
        complete=complete,
        traits=tuple(dict.fromkeys([*_traits(record.get("traits")), *switches])),
        syntax=_text(record, "assemblyFormat").strip(),
        has_parser=bool(record.get("hasCustomAssemblyFormat") or record.get("parser")),
    )


def doc_origins(record: Record) -> Iterator[tuple[Topic, Origin]]:
    """The literals of its docs that its own `def` holds. A class's text serves several records."""
    own = record.origin
    for topic in TOPICS:
        text = record.get(topic)
        for origin in text.origins if isinstance(text, Text) else ():
            if origin.path == own.path and own.start < origin.start < origin.end < own.end:
                yield topic, origin


def _text(record: Record, field: str) -> str:
    value = record.get(field)
    # A plain copy: answers are stored.
    return str(value) if isinstance(value, str) else ""


def _records(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, Record)] if isinstance(value, list) else []


def _written(value: Any) -> str:
    if isinstance(value, Record):
        return value.name or next(reversed(value.classes), "")
    return str(value) if isinstance(value, str) else ""


def _wrapped(value: Record) -> list[Record]:
    """The constraint, and those inside it: `Variadic<I32>` gives itself and `I32`."""
    chain = [value]
    while len(chain) < MAX_WRAPPERS:
        last = chain[-1]
        inner = last.get("baseType") or last.get("baseAttr")
        if not inner and last.absent_classes and OPTIONAL_NAME.match(last.absent_classes[0]):
            inner = last.argument(last.absent_classes[0], 0)
        if not isinstance(inner, Record):
            break
        chain.append(inner)
    return chain


def _parameter(value: Any, name: str) -> Member:
    choices = _cases(value) if isinstance(value, Record) else ()
    return Member(name, "attribute", _written(value), choices=choices)


def _member(value: Any, name: str, role: Role) -> Member:
    if not isinstance(value, Record):
        return Member(name, role)
    # Most members share a few constraints.
    if role not in value.derived:
        value.derived[role] = _constrained(value, role)
    unnamed: Member = value.derived[role]
    return Member(name, *unnamed[1:])


def _constrained(value: Any, role: Role) -> Member:
    description = ""
    if "OpVariable" in value.classes:
        description, value = _text(value, "summary"), value.get("constraint")
    if not isinstance(value, Record):
        return Member("", role)
    chain = _wrapped(value)
    classes = [*value.classes, value.name] if value.absent else list(value.classes)
    typed = "TypeConstraint" in classes
    if role == "operand" and not typed and any(map(ATTRIBUTE_NAME.search, classes)):
        role = "attribute"
    default = _text(value, "defaultValue")
    optional = any(map(OPTIONAL_NAME.search, (*classes, *(link.name for link in chain))))
    return Member(
        "",
        role,
        _written(chain[-1]),
        variadic=any(class_.startswith("Variadic") for class_ in classes),
        description=description,
        nested="VariadicOfVariadic" in classes,
        optional=optional or bool(default or value.get("isOptional")),
        default=default,
        choices=next(filter(None, map(_cases, chain)), ()),
        accepts=accepted_types(value) if role in ("operand", "result") else None,
    )


def _cases(record: Record) -> tuple[str, ...]:
    enum = record.get("enum")
    cases = (enum if isinstance(enum, Record) else record).get("enumerants")
    spellings = tuple(_text(case, "str") for case in _records(cases))
    return spellings if all(spellings) else ()


def _option(record: Record) -> Member:
    return Member(
        _text(record, "argument"),
        "attribute",
        _text(record, "type"),
        variadic="ListOption" in record.classes,
        description=_text(record, "description"),
        optional=True,
        default=_text(record, "defaultValue"),
        # C++ and prose call an option by its variable.
        element_names=(_text(record, "cppName"),),
    )


def _traits(traits: Any, depth: int = 0) -> Iterator[str]:
    """One that lists members has them after its name, as in `AllTypesMatch<lhs,rhs>`."""
    for trait in _records(traits):
        if "TraitList" in trait.classes and depth < 2:
            yield from _traits(trait.get("traits"), depth + 1)
        name = _written(trait)
        first = trait.argument(name, 0)
        if isinstance(first, list) and all(isinstance(item, str) for item in first):
            yield f"{name}<{','.join(first)}>"
        elif name:
            yield name
