"""A list of choices, layouts or channel counts leaves out a value that the function takes.

Only the function's own guard or annotation counts, as it may promise less than a shared helper
takes. A list of examples is not judged, and neither is a value that the comment mentions elsewhere,
another spelling of a listed one, or one that the code calls deprecated.
"""

import re
from collections.abc import Sequence

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.records import Listed
from docwitness_rules.checks.contract.examples import function
from docwitness_rules.flow.samples import same_enumerator
from docwitness_rules.flow.values import Constant
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule

GUARD = 'mode not in ("max", "mean", "sum")'
RULE = Rule(
    "contract/omitted-value",
    "note",
    __doc__,
    (
        Example(function("mode: Either 'max' or 'mean'.", GUARD), (("'max' or 'mean'", None),)),
        Example(function("mode: A reduction, such as 'max' or 'mean'.", GUARD)),
    ),
)
QUOTED = lazy_regex(r"""['"`]([\w-]++)(?=['"`])""")
SWAP = lazy_regex(r"""[^\n:]*+:[ \t]*+\n\s*+(?!(?:el)?if )[^\n'"]*= ?['"]([\w-]++)['"]""")
# A line with more of the listed values than this is part of the whole list.
MAX_SPELLINGS = 2
# How far from a value in the code a word that retires it may stand.
NEARBY = 150
RETIRED = lazy_regex(
    r"(?i)deprecat|legacy|backward|compat|alias|internal\b|undocumented|warn|fallback"
)


def omitted_values(
    claim: Listed, case: Case, accepted: Sequence[Constant], source: str
) -> list[Constant]:
    """`source` is that of the function with the guard."""
    listed = [str(item.meant).lower() for item in claim.items]
    unlisted = [one for one in accepted if str(one.value).lower() not in listed]
    if claim.is_open:
        return []
    if claim.about == "channels":
        # A check often caps the count, and leaves it to the list to say that fewer make no sense.
        least = min(listed, key=int)
        return [one for one in unlisted if int(str(one.value)) > int(least)]
    if claim.about == "layout":
        # `HW` is `HWC` with one channel.
        return [one for one in unlisted if not _lacks_channels(str(one.value), listed)]
    told = (
        f"{case.description} {' '.join(QUOTED.findall(case.trials.declaration.doc.text))}".lower()
    )
    # A further number, such as a negative axis, is seldom a further choice.
    names = [one for one in unlisted if isinstance(one.value, str) and one.value[:1].isalnum()]
    return [
        one
        for one in names
        if not re.search(rf"(?<!\w){re.escape(word := str(one.value).lower())}(?!\w)", told)
        if not _is_alias(
            word, listed, (source if str(one.value) in source else case.document.text).lower()
        )
    ]


def _lacks_channels(layout: str, listed: list[str]) -> bool:
    return any(same_enumerator(layout, one.replace("c", "")) for one in listed)


def _is_alias(word: str, listed: list[str], source: str) -> bool:
    """It is another spelling, or the code retires it, or treats it like one listed value."""
    if any(_is_misspelling(word, one) for one in listed):
        return True
    if any(_is_short_for(word, one) or _is_short_for(one, word) for one in listed):
        return True
    for mention in re.finditer(rf"""['"]{re.escape(word)}['"]""", source):
        start, end = mention.span()
        line = source[source.rfind("\n", 0, start) + 1 :].partition("\n")[0]
        beside = set(QUOTED.findall(line)).intersection(listed)
        is_paired = 0 < len(beside) <= MAX_SPELLINGS and len(beside) < len(listed)
        # `if mode == "old":`, and on the next line `mode = "new"`.
        swap = SWAP.match(source, end)
        if (
            is_paired
            or (swap and swap[1] in listed)
            or RETIRED.search(source, max(start - NEARBY, 0), end + NEARBY)
        ):
            return True
    return False


def _is_misspelling(word: str, listed: str) -> bool:
    """Such as `garotte` for `garrote`, which code keeps for old callers."""
    return word.isalpha() and listed.isalpha() and set(word) == set(listed)


def _is_short_for(short: str, long: str) -> bool:
    """`lin` for `linear`, or `nearest_exact` for `nearest-exact`; but `l1` is not `l1_smooth`."""
    ours, theirs = (re.sub(r"[\W_]", "", word) for word in (short, long))
    return ours == theirs or (long.isalpha() and long.startswith(short))
