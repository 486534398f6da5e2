"""A list of data types has a name that is one edit away from a type.

This needs no implementation, so it also works on a bare patch.
"""

from collections.abc import Iterator

from docwitness_rules.checks.dtype.claims.entries import Claim
from docwitness_rules.checks.dtype.examples import scale
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "dtype/misspelt",
    "warning",
    __doc__,
    (Example(scale("F16/flaot32"), (("flaot32", "float32"),)), Example(scale("F16/float32"))),
)


def misspellings(claim: Claim) -> Iterator[Contradicted]:
    entry = claim.entry
    for mention in claim.mentions + claim.mentions_aside:
        if mention.meant:
            word = entry.text[mention.start : mention.end]
            span = entry.start + mention.start, entry.start + mention.end
            message = f"{word} is not a data type; did you mean {mention.meant}?"
            yield Contradicted(RULE.id, *span, message, mention.meant, entry.name, cause=word)
