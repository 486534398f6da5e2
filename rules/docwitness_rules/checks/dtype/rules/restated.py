"""A single data type is repeated where "same as" would say it once.

Both wordings are true, so this is style, and off by default. "Same as" stays right when the
first parameter gains a type.
"""

from collections.abc import Iterator

from docwitness_rules.checks.dtype.claims.comment import claimed_in, read_comments
from docwitness_rules.checks.dtype.examples import HEADER
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.packs.choice import conventions_for
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Place, Verdict

RULE = Rule(
    "dtype/restated",
    "note",
    __doc__,
    (
        Example({"Scale.h": HEADER % ("U8", "U8")}, (("U8", "same as @p src"),)),
        Example({"Scale.h": HEADER % ("U8", "same as @p src")}),
    ),
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    declarations = document.declarations_where(claimed_in)
    conventions = conventions_for(document, evidence)
    for comment in read_comments(declarations, document.language, conventions):
        if len(comment.claims) < 2:
            continue
        first, *others = comment.claims.values()
        if len(first.mentions) != 1 or not first.mentions[0].is_exact:
            continue
        name = first.entry.name
        fix = f"same as @p {name}" if document.language == "cpp" else f"the same as `{name}`"
        place = Place(document.path, document.line_of(first.entry.start + first.span[0]))
        for claim in others:
            is_plain = len(claim.mentions) == 1 and not (claim.is_conditional or claim.same_as)
            if is_plain and claim.covered == first.covered:
                start, end = (claim.entry.start + offset for offset in claim.span)
                message = f"{claim.entry.name} repeats the type of {name}; say that it is the same"
                yield Contradicted(RULE.id, start, end, message, fix, claim.entry.name, place)
