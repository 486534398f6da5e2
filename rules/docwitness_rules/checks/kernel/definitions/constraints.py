"""Types in examples and in prose, against the op's constraints and traits."""

import re
from collections.abc import Iterator
from itertools import product

from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.rules import op_type
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.element_types import element_type
from docwitness_rules.ops.mlir.tokens import Token
from docwitness_rules.ops.mlir.types import BuiltinType, read_type
from docwitness_rules.ops.schema import Member, OpSchema
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

Typed = tuple[Member, Token]
# Projects copy MLIR's traits under a prefix, or relax them to compatible shapes.
SAME = lazy_regex(
    r"(?:\w*_)?(?:(?:Same|Compatible)Operands(?P<results>AndResult)?(?P<what>ElementType|Type|Shape)"
    r"|SameTypeOperands|All(?P<listed>ElementTypes|Types|Shapes)Match<(?P<names>.*)>)"
)
_SUBJECT = r"[`$](?P<name>\w++)`?(?:\s++(?:operand|result|tensor|value|input|output))?"
_IS = r"\s++(?:is|must be|has to be|should be|has|must have)\s++(?:an?\s++|(?:of\s++)?type\s++)?"
_ENTRY = r"\s*+(?:\(|:\s++(?:[Aa]n?\s++)?)"
_TYPE = (
    r"(?:tensor of\s++)?`?(?P<type>[A-Za-z]++\d++|index(?=`)|integer|float(?:ing.point)?|boolean)`?"
)
_ENDS = r"(?=[.)]|\s++(?:tensor|value|scalar|type|vector)s?\b(?!\s++or\b))"
STATED = lazy_regex(f"{_SUBJECT}(?:{_IS}|{_ENTRY}){_TYPE}{_ENDS}")
_SIZED = r"(?:u?int(?:8|16|32|64)|b?float16|bool|string)\b"
# In the first clause, as in "A 1-D int64 tensor" or "Tensor of type int32".
OWN_TYPE = lazy_regex(
    rf"(?>(?:An?|The|Optional|[\dN]-?D|[Ss]calar|[Ii]nput|[Oo]utput) )*+"
    rf"(?:(?P<before>{_SIZED}) (?:tensor|scalar)"
    rf"|(?:[Tt]ensor|[Ss]calar) (?:of|with) (?:type )?(?P<after>{_SIZED})(?! ?(?:or|and|[,/])))"
)
# Prose does not tell signless from signed, and a boolean is often stored in a wider type.
INTEGERS = [f"{sign}i{bits}" for sign in ("", "s", "u") for bits in (1, 4, 8, 16, 32, 64)]
FLOATS = ["f16", "bf16", "f32", "f64"]


def assign(members: list[Member], types: list[Token]) -> list[Typed]:
    """Each type with its member, if their numbers leave no doubt."""
    loose = [i for i, member in enumerate(members) if member.variadic or member.optional]
    spare = len(types) - len(members) + 1
    if len(loose) == 1 and spare >= 0 and (members[loose[0]].variadic or spare <= 1):
        members = [*members[: loose[0]], *[members[loose[0]]] * spare, *members[loose[0] + 1 :]]
    elif any(member.variadic for member in members):
        return []
    return list(zip(members, types, strict=True)) if len(members) == len(types) else []


def type_faults(op: OpSchema, typed: list[Typed]) -> Iterator[tuple[Token, str]]:
    """At most one: further ones mostly have the same cause."""
    known = [(member, token, type_) for member, token in typed if (type_ := read_type(token.text))]
    for member, token, type_ in known:
        if member.accepts and not type_.fits(member.accepts):
            yield token, _ruled_out(op, member, f"`{token.text}`")
            return
    for trait in op.traits:
        if not (match := SAME.fullmatch(trait)):
            continue
        bound = [x for x in known if _binds(match, x[0])]
        # A format often prints one type for all that must be equal.
        equal = (match["what"] or match["listed"] or "Type").startswith("Type")
        values = [x for x in (*op.operands, *op.results) if _binds(match, x)] if equal else []
        for member, (_, token, type_) in product(values, bound[:1]):
            if member.accepts and not type_.fits(member.accepts):
                yield token, _ruled_out(op, member, f"`{token.text}`")
                return
        for _, token, type_ in bound[1:]:
            if _differ(match["what"] or match["listed"] or "Type", bound[0][2], type_):
                yield (
                    token,
                    (
                        f"`{op.full_name}` has the trait `{trait}`, "
                        f"which rules out `{token.text}` beside `{bound[0][1].text}`"
                    ),
                )
                return


def _binds(trait: re.Match[str], member: Member) -> bool:
    if trait["names"] is not None:
        return member.name in trait["names"].split(",")
    return not member.is_result or bool(trait["results"])


def _differ(what: str, one: BuiltinType, other: BuiltinType) -> bool:
    elements = not what.startswith("Shape") and one.element != other.element
    return elements or (not what.startswith("Element") and not one.may_share_shape(other))


def _ruled_out(op: OpSchema, member: Member, written: str) -> str:
    title = f"{member.role} `{member.name}`" if member.name else member.role
    # The schema keeps only the class of a constraint that is written in place.
    constraint = member.type + "<...>" * member.type.endswith("Of")
    return f"the {title} of `{op.full_name}` is `{constraint}`, which rules out {written}"


def check_stated_types(context: Context) -> Iterator[Verdict]:
    for doc, (op, *others) in context.docs:
        members = {member.name: member for member in op.members if member.accepts}
        for match in STATED.finditer(doc.text) if members and not others else ():
            start, end = (doc.start + offset for offset in match.span("type"))
            member, meant = members.get(match["name"]), _elements(match["type"])
            if not member or not meant or context.block_at(start):
                continue
            if any(re.fullmatch(x.element, type_) for x in member.accepts or () for type_ in meant):
                yield Holds(op.full_name)
            else:
                message = _ruled_out(op, member, match["type"])
                witness = context.witness(op.full_name, op.kind)
                yield Contradicted(
                    op_type.RULE.id, start, end, message, None, op.full_name, witness
                )


def _elements(word: str) -> list[str]:
    if word in ("integer", "index"):
        return [*INTEGERS, "index"]
    if word == "boolean":
        return INTEGERS + FLOATS
    if word.startswith("float") and not word[-1].isdigit():
        return FLOATS
    if not (type_ := element_type(word)):
        return []
    bits = type_.bits
    return [type_.mlir_name, *([f"i{bits}", f"si{bits}"] if "signed" in type_.category else [])]


def check_member_types(context: Context) -> Iterator[Verdict]:
    """In an ONNX-style schema, an input's or an output's own text against its constraint."""
    for doc, (op, *_) in context.docs:
        match = OWN_TYPE.match(doc.text) if doc.topic == "member" else None
        members = [x for x in op.members if match and x.description.startswith(doc.text)]
        if not match or len(members) != 1 or members[0].role == "attribute":
            continue
        member, group = members[0], "before" if match["before"] else "after"
        variables = dict(pair for constraint in op.type_constraints for pair in constraint.allowed)
        allowed = variables.get(member.type, (member.type,))
        if not allowed or not all(x.startswith("tensor(") for x in allowed):
            continue
        if f"tensor({match[group]})" in allowed:
            yield Holds(op.full_name)
        else:
            start, end = (doc.start + offset for offset in match.span(group))
            message = (
                f"`{member.name}` of `{op.name}` is {' or '.join(allowed)}, not {match[group]}"
            )
            yield Contradicted(op_type.RULE.id, start, end, message, None, op.full_name)
