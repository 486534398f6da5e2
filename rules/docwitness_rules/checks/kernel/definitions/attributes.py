"""The attributes in an example: keys that the op lacks, and words that are no case of an enum."""

import re
from collections.abc import Iterator

from docwitness_rules.changes.renames import in_place_of
from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.faults import KEYWORD, Fault
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.tokens import Token, split
from docwitness_rules.ops.schema import Member, OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.similarity import nearest

# Traits and the framework give these to ops that do not list them.
IMPLICIT = lazy_regex(r"sym_\w++|(?:operand|result)(?:SegmentSizes|_segment_sizes)|\w+_attrs")
# One wrong letter in four.
LIKE = 0.75
LISTED_CASES = 10


def attribute_faults(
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
        # A sketch leaves required attributes out too, but then puts nothing in their place.
        in_place = 0 < len(required) <= len(unknown)
        if meant or in_place or strict or (unused and not context.in_cpp(key.text)):
            for old in context.evidence.ask(catalog.before_change, op.full_name, "op"):
                meant = in_place_of(key.text, old.names, op.names) or meant
            has = ", ".join(f"`{name}`" for name in ([meant] if meant else required))
            message = f"`{op.full_name}` has no attribute `{key.text}`"
            yield Fault(key.start, key.end, f"{message}; it has {has}" if has else message, meant)


def _is_properties(context: Context, group: Token) -> bool:
    """`<{...}>` holds only what the op defines."""
    return context.document.text[group.start - 1] == "<"


def case_faults(op: OpSchema, member: Member, token: Token) -> Iterator[Fault]:
    word = token.text.strip('"')
    stands_in = word.lower() in f"{member.name} {member.type}".lower()
    if member.choices and KEYWORD.fullmatch(word) and word not in member.choices and not stands_in:
        lowered = {choice.lower(): choice for choice in member.choices}
        meant = lowered.get(nearest(word.lower(), lowered, LIKE) or "")
        cases = ", ".join(f"`{choice}`" for choice in member.choices[:LISTED_CASES])
        message = f"`{word}` is no case of `{member.name}` in `{op.full_name}`, such as {cases}"
        yield Fault(token.start, token.end, message, meant and token.text.replace(word, meant))
