"""A signed range has its negative bound last, so that nothing lies in it.

Only what is called a range or an interval is judged, in any page or comment. Its bounds are numbers
or powers of two. A range that ends at -1 may count from the end, and one such as `[4, 0)` may count
down, so neither is judged.
"""

from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Verdict

RULE = Rule(
    "contract/empty-range",
    "warning",
    __doc__,
    (
        Example(
            {"ops.md": "It saturates to the range [127, -128].\n"}, (("127, -128", "-128, 127"),)
        ),
        Example({"ops.md": "It saturates to the range [-128, 127].\n"}),
    ),
)
_NUMBER = r"-?\d{1,20}+(?:\.\d{1,20}+)?(?:e-?\d{1,2}+)?"
_POWER = r"-?2(?:\^|\*\*)(?:\{[\w +-]{1,20}+\}|\([\w +-]{1,20}+\)|\w++)(?: ?- ?1)?"
RANGE = lazy_regex(
    r"(?:range(?: of)?|interval) (?::math:)?[`$]*+\["
    rf"(?P<low>{_POWER}|{_NUMBER})(?P<comma>\$?, *+\$?)(?P<high>{_POWER}|{_NUMBER})[\])]"
)
# These say that the order is meant.
ON_PURPOSE = lazy_regex(
    r"(?i)revers|invert|flip|empty|descend|decreas|invalid|wrap(?:ped|ping)|map"
)
CONTEXT = 150


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    text = document.text
    for match in RANGE.finditer(text):
        low, high, (start, end) = match["low"], match["high"], match.span()
        is_meant = ON_PURPOSE.search(text, max(start - CONTEXT, 0), end + CONTEXT)
        if low.startswith("-") or not high.startswith("-") or high == "-1" or is_meant:
            continue
        if any(
            part.start <= start and part.text.startswith(match[0][:5], start - part.start)
            for part in document.prose
        ):
            message = f"the range from {low} to {high} is empty"
            span, fix = (match.start("low"), match.end("high")), high + match["comma"] + low
            yield Contradicted(RULE.id, *span, message, fix)
