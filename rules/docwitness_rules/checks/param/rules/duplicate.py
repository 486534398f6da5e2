"""A parameter that is documented twice. Often the second entry was meant for another one."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Contradicted, Verdict

ADD = "/** @param lhs First term.\n *  @param %s Second term. */\nint add(int lhs, int rhs);\n"
RULE = Rule(
    "param/duplicate",
    "warning",
    __doc__,
    (Example({"add.h": ADD % "lhs"}, (("lhs", "rhs"),)), Example({"add.h": ADD % "rhs"})),
)
PART = lazy_regex(r"(?:\.|->|\[)\w")


def judge(signature: Signature) -> Iterator[Verdict]:
    declaration = signature.declaration
    if len(declaration.entries) == len({entry.name for entry in declaration.entries}):
        return
    in_place, call = signature.in_place, re.compile(re.escape(f"{declaration.name}("))
    first: dict[str, Entry] = {}
    for entry in declaration.entries:
        # `desc.rows` and `desc->cols` document its fields.
        if PART.match(entry.text):
            continue
        if entry.name not in signature.parameters or first.setdefault(entry.name, entry) is entry:
            continue
        earlier = first[entry.name]
        if signature.has_between(call, earlier, entry):
            # The doc goes on to another overload.
            return
        # The wrong one of the two is the one that stands in another parameter's place.
        if in_place.get(entry) == entry.name and in_place.get(earlier) in signature.undocumented:
            wrong, other = earlier, entry
        else:
            wrong, other = entry, earlier
        meant = in_place.get(wrong) if in_place.get(wrong) in signature.undocumented else None
        message = f"`{entry.name}` is documented twice"
        yield Contradicted(
            RULE.id,
            wrong.name_start,
            wrong.name_start + len(wrong.name),
            f"{message}; this may be `{meant}`" if meant else message,
            fix=meant,
            subject=entry.name,
            witness=signature.place(other.name_start),
            claim=f"{declaration.name} {entry.name}",
        )
