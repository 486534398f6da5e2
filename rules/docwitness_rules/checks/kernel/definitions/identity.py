"""Descriptions that give their own op another name: a neighbour's, or a former dialect's."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.kernel.definitions.context import UPSTREAM_DIALECTS, Context
from docwitness_rules.checks.kernel.definitions.description import words_of
from docwitness_rules.checks.kernel.rules import op_name
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.statements import Statement
from docwitness_rules.ops.schema import Doc, OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.verdicts import Contradicted, Verdict

OPENING = lazy_regex(
    r"\s*+(?:(?:The|This|An?)\s++)?[`'\"]?(?P<name>(?<=[`'\"])[\w.]++|\w++(?>\.\w++)++)[`'\"]?"
    r"\s++op(?:eration)?\b(?!')"
    # "A `signal` op must precede this one."
    r"(?![^.]*?\bthis (?:op|operation|one)\b)"
)


def check_identities(context: Context) -> Iterator[Verdict]:
    for doc, (op, *others) in context.docs:
        if not others and op.kind == "op" and doc.topic == "description":
            yield from _opens_with_another(context, doc, op)
            yield from _shows_another(context, doc, op)


def _finding(context: Context, op: OpSchema, start: int, written: str, verb: str) -> Contradicted:
    return Contradicted(
        op_name.RULE.id,
        start,
        start + len(written),
        f"this describes `{op.full_name}`, and {verb} `{written}`",
        op.full_name if "." in written else op.name,
        op.full_name,
        context.witness(op.full_name, "op"),
        cause=f"{op.full_name} {written}",
    )


def _has_former_prefix(context: Context, op: OpSchema, written: str) -> bool:
    prefix, _, name = written.partition(".")
    return name == op.name and prefix not in context.dialects and prefix not in UPSTREAM_DIALECTS


def _opens_with_another(context: Context, doc: Doc, op: OpSchema) -> Iterator[Verdict]:
    if not (opening := OPENING.match(doc.text)):
        return
    written = opening["name"]
    name = written.removeprefix(f"{op.dialect}.")
    # Quoted again, the other op is a partner, as in "The `if` op ends with `yield`".
    own_name = rf"[`'\"](?:{op.dialect}\.)?{re.escape(op.name)}[`'\"](?!\()"
    if name == op.name:
        return
    known = context.evidence.ask(catalog.names_in, op.dialect, "op").names
    # Prose shortens names, and spells them as the class or the source language does.
    plain, own = name.replace("_", ""), f"{op.record} {op.name}".lower().replace("_", "")
    invented = name.islower() and "." not in written and "_" in name and plain not in own
    wrong = name in known or invented or _has_former_prefix(context, op, written)
    if wrong and not re.search(own_name, doc.text):
        yield _finding(context, op, doc.start + opening.start("name"), written, "calls it")


def _shows_another(context: Context, doc: Doc, op: OpSchema) -> Iterator[Verdict]:
    """An example that never shows the op that it is for."""
    statements = context.statements_in(doc)
    if not statements or any(x.name == op.full_name for x in statements):
        return
    wrong = [x for x in statements if _has_former_prefix(context, op, x.name)]
    if not wrong and _is_neighbours_example(context, doc, op, statements):
        wrong = statements
    for statement in wrong:
        if not context.why_spared(statement.name_start, statement.name_end):
            yield _finding(context, op, statement.name_start, statement.name, "shows")


def _is_neighbours_example(
    context: Context, doc: Doc, op: OpSchema, statements: list[Statement]
) -> bool:
    """It shows one op alone, which the prose never names, and which is used as this one is."""
    shown, *more = {statement.name for statement in statements}
    if more or not shown.startswith(f"{op.dialect}."):
        return False
    short = shown.partition(".")[2]
    examples = doc.text[statements[0].name_start - doc.start :]
    named = len(re.findall(rf"(?:{re.escape(shown)}|`{re.escape(short)})(?![\w.])", doc.text))
    if named > len(statements) or re.search(rf"(?<![\w%]){re.escape(op.name)}(?![\w.])", examples):
        return False
    others = context.evidence.ask(catalog.named, shown, "op")
    # Two ops without results, such as a `signal` and a `wait`, are not alike for that.
    alike = bool(op.results or words_of(short) & words_of(op.name))
    return alike and any(len(other.results) == len(op.results) for other in others)
