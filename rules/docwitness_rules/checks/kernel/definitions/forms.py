"""Examples against the op's operands, results, attributes and `assemblyFormat`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.changes.renames import in_place_of
from docwitness_rules.checks.kernel.definitions import counts
from docwitness_rules.checks.kernel.definitions.constraints import Typed, assign, type_faults
from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.rules import op_form, op_type
from docwitness_rules.dialects import registry
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir import parsers
from docwitness_rules.ops.mlir.formats import Element, read_format
from docwitness_rules.ops.mlir.matching import (
    A_REGION,
    A_VALUE,
    DICTIONARY,
    THE_END,
    Mismatch,
    match_format,
)
from docwitness_rules.ops.mlir.operations import read_signature
from docwitness_rules.ops.mlir.statements import Statement
from docwitness_rules.ops.mlir.tokens import Token, Tokens, find, split
from docwitness_rules.ops.schema import Member, OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

ELLIPSIS = lazy_regex(r"\.\.|…|\betc\b")
# FileCheck's `%[[X]]` and `{{.*}}`, and a grammar's `input-type` or `<operand>`.
METAVARIABLE = lazy_regex(r"% \[\[|[a-z] -[a-z]|(?:^|[,:] |\()<[a-z][a-z _-]++>|\$ [a-z]")
KEYWORD = lazy_regex(r"[A-Za-z_]\w*+")
# Traits and the framework give these to ops that do not list them.
IMPLICIT = lazy_regex(r"sym_\w++|(?:operand|result)(?:SegmentSizes|_segment_sizes)|\w+_attrs")
LIKE = 0.75
LISTED_CASES = 10


class Fault(NamedTuple):
    start: int
    end: int
    message: str
    fix: str | None = None
    rule: str = op_form.RULE.id


class SketchError(Exception):
    """The example leaves out, or stands in for, what we would have to see."""


def check_forms(context: Context) -> Iterator[Verdict]:
    for statement in context.statements:
        own = statement.name.partition(".")[0] in context.dialects
        ops = context.evidence.ask(catalog.named, statement.name, "op") if own else ()
        if not ops:
            continue
        try:
            faults = min((list(_faults(context, statement, op)) for op in ops), key=len)
        except SketchError as error:
            yield Undecided(statement.name_start, str(error), statement.name)
            continue
        if not faults:
            yield Holds(statement.name)
        elif reason := context.why_spared(statement.name_start, statement.name_end):
            yield Undecided(statement.name_start, f"`{statement.name}` {reason}", statement.name)
        else:
            witness = context.witness(statement.name, "op")
            for start, end, message, fix, rule in faults:
                cause = f"{statement.name}: {message}"
                yield Contradicted(
                    rule, start, end, message, fix, statement.name, witness, cause=cause
                )


def _faults(context: Context, statement: Statement, op: OpSchema) -> Iterator[Fault]:
    tokens = statement.tokens()
    if tokens is None or not op.complete:
        raise SketchError("the example, or the op's definition, cannot be read whole")
    bound = statement.bound_results
    if statement.binding and not counts.allows(op.results, bound):
        if context.is_loose(statement):
            raise SketchError("the example is a sketch")
        message = f"`{op.full_name}` has {counts.count(op.results, 'result')}, not {bound}"
        yield Fault(statement.binding.start, statement.name_end, message)
        return
    elements = read_format(op.syntax) if op.syntax else None
    called = bool(tokens) and tokens[0].bracket == "("
    if called and (statement.quoted or not (op.syntax or op.has_parser)):
        yield from _generic_faults(context, statement, op, tokens)
    elif elements is not None and not statement.quoted:
        yield from _custom_faults(context, statement, op, elements, tokens)
    else:
        yield _parser_fault(context, statement, op, tokens)


def _parser_fault(context: Context, statement: Statement, op: OpSchema, tokens: Tokens) -> Fault:
    """We read only a part of what C++ parses, so a match proves nothing."""
    parsed = op.has_parser and not statement.quoted
    syntax = context.evidence.ask(catalog.parsed_format, op.full_name) if parsed else ""
    if elements := read_format(syntax):
        read = op._replace(syntax=syntax, members=parsers.MEMBERS)
        result = match_format(elements, read, tokens)
        if isinstance(result, Mismatch) and not _is_call(statement, tokens):
            return _mismatch(context, statement, read, tokens, result)
    for fault in _plain_faults(context, statement, op, tokens):
        return fault
    raise SketchError(f"`{op.full_name}` has no format that we can read whole")


def _plain_faults(
    context: Context, statement: Statement, op: OpSchema, tokens: Tokens
) -> Iterator[Fault]:
    """In `op %a, %b : type`, which reads the same whatever parses it."""
    if not (operands := counts.plain_operands(op, tokens)) or not context.block_at(
        statement.name_start
    ):
        return
    _, types = read_signature(tokens[find(tokens, ":") + 1 :])
    if not counts.allows(op.operands, len(operands)):
        message = counts.wrong_operand_count(op, len(operands))
        yield Fault(statement.name_start, operands[-1].end, message)
    elif len(types) == 1 and "SameOperandsAndResultType" in op.traits:
        yield from _type_faults(op, [(op.operands[0], types[0])])


def _is_call(statement: Statement, tokens: Tokens) -> bool:
    return bool(tokens) and tokens[0].bracket == "(" and tokens[0].start == statement.name_end


def _generic_faults(
    context: Context, statement: Statement, op: OpSchema, tokens: Tokens
) -> Iterator[Fault]:
    """Also `op(%a, %b)` without quotes, which docs write for an op that has no custom form."""
    inner = tokens[0].inner or ()
    parts = [part for part in split(inner) if find(part[:2], "=") == len(part[:2])]
    colon = find(tokens, ":")
    inputs, outputs = read_signature(tokens[colon + 1 :])
    plain = all(part[0].text.startswith("%") for part in parts)
    declares = bool(parts) and all(find(part, ":") == 1 < len(part) for part in parts)
    if not plain or declares or ELLIPSIS.search(tokens[0].text):
        raise SketchError("the example does not list the operands")
    if not counts.allows(op.operands, len(parts)):
        if inputs is None and len(parts) < len(op.operands):
            raise SketchError("the example may leave operands out")
        yield Fault(statement.name_start, tokens[0].end, counts.wrong_operand_count(op, len(parts)))
        return
    groups = [x for token in tokens[1:colon] for x in _dictionaries(token)]
    yield from _attribute_faults(context, op, groups, generic=True)
    if inputs is not None and len(inputs) == len(parts):
        block = context.block_at(statement.name_start)
        typed = [*assign(op.operands, inputs), *assign(op.results, outputs)]
        faults = list(_type_faults(op, typed))
        # `example-type` runs a worked example, and reports a result that its traits rule out.
        if faults and block and "// %" in block.text and op.dialect in registry.MODULES:
            faults = list(_type_faults(op._replace(traits=()), typed))
        yield from faults


def _dictionaries(token: Token) -> list[Token]:
    groups = token.inner or () if token.bracket == "<" else [token]
    return [group for group in groups if group.bracket == "{"]


def _custom_faults(
    context: Context,
    statement: Statement,
    op: OpSchema,
    elements: tuple[Element, ...],
    tokens: Tokens,
) -> Iterator[Fault]:
    result = match_format(elements, op, tokens)
    if isinstance(result, Mismatch):
        if _is_call(statement, tokens):
            yield from _generic_faults(context, statement, op, tokens)
        else:
            yield _mismatch(context, statement, op, tokens, result)
        return
    if not any(ELLIPSIS.search(token.text) for token in tokens if token.bracket != "{"):
        for token, message in counts.untyped_values(op, result, statement.bound_results):
            yield Fault(token.start, token.end, message)
            return
    if "custom<" in op.syntax and (faults := list(_plain_faults(context, statement, op, tokens))):
        yield from faults
        return
    groups = [token for name, token in result if name == DICTIONARY]
    yield from _attribute_faults(context, op, groups, generic=False)
    members = {member.name: member for member in op.members}
    captured = [(members[name], token) for name, token in result if name in members]
    yield from (x for member, token in captured for x in case_faults(op, member, token))
    typed = [pair for pair in captured if pair[0].role != "attribute"]
    for name, listed in (("operands", op.operands), ("results", op.results)):
        if name not in members:
            typed += assign(listed, [token for other, token in result if other == name])
    signature = tokens[find(tokens, ":") + 1 :]
    if not typed and "custom<" in op.syntax:
        typed = _types_of_custom_directive(op, signature)
    yield from _type_faults(op, typed)


def case_faults(op: OpSchema, member: Member, token: Token) -> Iterator[Fault]:
    word = token.text.strip('"')
    stands_in = word.lower() in f"{member.name} {member.type}".lower()
    if member.choices and KEYWORD.fullmatch(word) and word not in member.choices and not stands_in:
        lowered = {choice.lower(): choice for choice in member.choices}
        meant = lowered.get(nearest(word.lower(), lowered, LIKE) or "")
        cases = ", ".join(f"`{choice}`" for choice in member.choices[:LISTED_CASES])
        message = f"`{word}` is no case of `{member.name}` in `{op.full_name}`, such as {cases}"
        yield Fault(token.start, token.end, message, meant and token.text.replace(word, meant))


def _types_of_custom_directive(op: OpSchema, signature: Tokens) -> list[Typed]:
    """By convention it prints a function type, or one type if all are the same."""
    inputs, outputs = read_signature(signature)
    if inputs is not None:
        return [*assign(op.operands, inputs), *assign(op.results, outputs)]
    if len(outputs) == 1 and "custom<SameOperandsAndResultType>" in op.syntax:
        return [(member, outputs[0]) for member in op.operands[:1]]
    return []


def _mismatch(
    context: Context, statement: Statement, op: OpSchema, tokens: Tokens, mismatch: Mismatch
) -> Fault:
    found, following, expected = mismatch
    outline = " ".join("" if token.bracket == "{" else token.text for token in tokens)
    # Sketches stop before their types, but not between two operands.
    cut = not found and expected == ("`,`",) and "`:`" not in op.syntax
    if cut and tokens and context.block_at(statement.name_start) and not ELLIPSIS.search(outline):
        message = f"the format of `{op.full_name}` goes on with `,` here"
        return Fault(tokens[-1].start, tokens[-1].end, message)
    if not found or ELLIPSIS.search(outline) or ELLIPSIS.search(found.text):
        raise SketchError("the example leaves a part of the op out")
    if METAVARIABLE.search(outline):
        raise SketchError("the example has a placeholder")
    if found.text[0] == "%" and following and following.text == "=" and THE_END in expected:
        raise SketchError("the example's lines were joined")
    keywords = [x.strip("`") for x in expected if KEYWORD.fullmatch(x.strip("`"))]
    is_word = bool(KEYWORD.fullmatch(found.text))
    other_word = is_word and bool(keywords)
    leads_a_value = bool(following and following.text.startswith("%"))
    if A_VALUE in expected and not other_word and not leads_a_value and found.text not in ",:":
        raise SketchError(f"`{found.text}` may stand for a value")
    untyped = find(tokens, ":") == len(tokens) and "`:`" in op.syntax
    free_text = not context.block_at(statement.name_start)
    if (untyped and not other_word) or (free_text and (untyped or found.starts_line)):
        raise SketchError("the example is a sketch")
    gap = context.document.text[found.start - 2 : found.start].isspace()
    if THE_END in expected and (free_text or gap) and found.text[0] not in "%:,({[":
        raise SketchError("a remark follows the op")
    if free_text and gap:
        raise SketchError("a remark follows the op")
    if A_REGION in expected and found.starts_line:
        raise SketchError("the example leaves out the region")
    shown = found.bracket or found.text
    message = f"the format of `{op.full_name}` has {' or '.join(expected)} here, not `{shown}`"
    fix = keywords[0] if other_word and len(keywords) == 1 else None
    return Fault(found.start, found.start + len(shown), message, fix)


def _attribute_faults(
    context: Context, op: OpSchema, groups: list[Token], *, generic: bool
) -> Iterator[Fault]:
    parts = [part for group in groups for part in split(group.inner or ())]
    keys = [part[0] for part in parts if len(part) == 1 or part[1].text == "="]
    given = {key.text.strip('"') for key in keys}
    shown = set() if generic else set(re.findall(r"\$(\w++)", op.syntax))
    unused = [x for x in op.attributes if x.name not in given and x.name not in shown]
    required = [member.name for member in unused if not member.optional]
    # A key with a dialect's prefix is a discardable attribute, which any op may carry.
    unknown = [
        key
        for key in keys
        if KEYWORD.fullmatch(key.text)
        and key.text not in op.names
        and not IMPLICIT.fullmatch(key.text)
    ]
    for key in unknown:
        meant = nearest(key.text, [member.name for member in unused], LIKE)
        strict = any(x.start < key.start < x.end and _is_properties(context, x) for x in groups)
        if meant or required or strict or (unused and not context.in_cpp(key.text)):
            for old in context.evidence.ask(catalog.before_change, op.full_name, "op"):
                meant = in_place_of(key.text, old.names, op.names) or meant
            has = ", ".join(f"`{name}`" for name in ([meant] if meant else required))
            message = f"`{op.full_name}` has no attribute `{key.text}`"
            yield Fault(key.start, key.end, f"{message}; it has {has}" if has else message, meant)


def _is_properties(context: Context, group: Token) -> bool:
    """`<{...}>` holds only what the op defines."""
    return context.document.text[group.start - 1] == "<"


def _type_faults(op: OpSchema, typed: list[Typed]) -> Iterator[Fault]:
    for token, message in type_faults(op, typed):
        yield Fault(token.start, token.end, message, rule=op_type.RULE.id)
