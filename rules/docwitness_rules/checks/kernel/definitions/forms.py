"""Examples against the op's operands, results, attributes and `assemblyFormat`."""

from collections.abc import Iterator

from docwitness_rules.checks.kernel.definitions import counts
from docwitness_rules.checks.kernel.definitions.attributes import attribute_faults, case_faults
from docwitness_rules.checks.kernel.definitions.constraints import Typed, assign, type_faults
from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.faults import ELLIPSIS, Fault, SketchError
from docwitness_rules.checks.kernel.definitions.mismatches import mismatch_fault
from docwitness_rules.checks.kernel.rules import op_type
from docwitness_rules.dialects import registry
from docwitness_rules.ops.mlir import parsers
from docwitness_rules.ops.mlir.formats import Element, read_format
from docwitness_rules.ops.mlir.matching import (
    DICTIONARY,
    Mismatch,
    match_format,
)
from docwitness_rules.ops.mlir.operations import read_signature
from docwitness_rules.ops.mlir.statements import Statement
from docwitness_rules.ops.mlir.tokens import Token, Tokens, find, split
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict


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
        elided = any(ELLIPSIS.search(token.text) for token in tokens)
        # A comment in code may also show IR in the middle of a rewrite.
        if context.is_loose(statement) or (elided and context.document.language == "cpp"):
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
            return mismatch_fault(context, statement, read, tokens, result)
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
    yield from attribute_faults(context, op, groups, generic=True)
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
            yield mismatch_fault(context, statement, op, tokens, result)
        return
    if not any(ELLIPSIS.search(token.text) for token in tokens if token.bracket != "{"):
        for token, message in counts.untyped_values(op, result, statement.bound_results):
            yield Fault(token.start, token.end, message)
            return
    if "custom<" in op.syntax and (faults := list(_plain_faults(context, statement, op, tokens))):
        yield from faults
        return
    groups = [token for name, token in result if name == DICTIONARY]
    yield from attribute_faults(context, op, groups, generic=False)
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


def _types_of_custom_directive(op: OpSchema, signature: Tokens) -> list[Typed]:
    """By convention it prints a function type, or one type if all are the same."""
    inputs, outputs = read_signature(signature)
    if inputs is not None:
        return [*assign(op.operands, inputs), *assign(op.results, outputs)]
    if len(outputs) == 1 and "custom<SameOperandsAndResultType>" in op.syntax:
        return [(member, outputs[0]) for member in op.operands[:1]]
    return []


def _type_faults(op: OpSchema, typed: list[Typed]) -> Iterator[Fault]:
    for token, message in type_faults(op, typed):
        yield Fault(token.start, token.end, message, rule=op_type.RULE.id)
