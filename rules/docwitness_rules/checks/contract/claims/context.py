"""A parameter's description, and whether a phrase in it is a plain statement about it."""

import functools
import re
from collections.abc import Collection
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen
from docwitness_rules.text.hedges import DEFAULT, EXAMPLE, NEGATION
from docwitness_rules.text.subjects import STEM, is_plain_lead

_NO_ABBREVIATION = r"(?<!\be\.g.)(?<!\bi\.e.)(?<!\.\..)"
# After a colon, the sentence goes on.
BLANK_LINE = r"\n(?<![:\s]\n)[ \t]*+\n"
# The end of a sentence, a bullet, or a blank line.
CLAUSE_START = lazy_regex(
    rf"\.{_NO_ABBREVIATION}\s|;{_NO_ABBREVIATION}\s|\n\s*+[-*+] |{BLANK_LINE}"
)
CONDITION = lazy_regex(r"(?i)\b(?:if|when|whenever|unless|otherwise|while|in\s++case|except)\b")
# The same after the phrase, which then holds only sometimes. "If given" is no condition.
LATER_CONDITION = lazy_regex(
    r"(?i)[\s`'\",)]*+(?:\w++\s++){0,3}?\(?(?:if|when|unless|depending|otherwise)\b"
    r"(?!\s++(?:given|provided|specified|set|not\s++None))"
)
IF_GIVEN = lazy_regex(
    r"(?i)\bif\s++(?:given|provided|specified|set|not\s++`*+None|(?:an?\s++)?`*+str(?:ing)?)\b"
)
# A negation reaches to the next comma or colon, and only a few words far.
NEGATED = lazy_regex(
    rf"(?i)(?:{NEGATION.pattern.removeprefix('(?i)')})(?>[^\w,:]*+\w++){{0,4}}+[^\w,:]*+\Z"
)
HEDGES = {"condition": CONDITION, "negation": NEGATED, "default": DEFAULT, "example": EXAMPLE}
HEDGE_SCREEN = Screen(**{name: [pattern] for name, pattern in HEDGES.items()})
OTHER_THING = lazy_regex(
    r"(?i)\b(?:(?<=\w )output|result|return|convert|reshap"
    r"|broadcast|produc|yield|becom|clip|clamp|map)"
)
MARKED_NAME = lazy_regex(r"(?:[`*]|[@\\]p\s++)(\w++)|\b([a-z]\w*_\w++)")
SUBJECT = lazy_regex(
    r"(?i)\W*+((?>[\w-]++\s++){1,3}?)(?:is|are|has|have|must|should|ranges?\s++from|lies?)\b"
)
# With one of these in its subject, a sentence goes on about the parameter.
OWN_WORDS = (
    "it its this they these value tensor array matrix shape size dimension rank range input data"
    " layout format parameter argument number note"
)
# Claims stand early in a description, and no clause is longer than this.
MAX_CHARACTERS = 3000
MAX_CLAUSE = 300


@functools.lru_cache(2**12)
def hedges_in(words: str) -> frozenset[str]:
    """The ways in which these words weaken what follows them."""
    return frozenset([name for name in HEDGE_SCREEN.passing(words) if HEDGES[name].search(words)])


# A reader asks about one phrase several times.
@functools.lru_cache(2**4)
def _clause_start(text: str, at: int) -> int:
    first = max(at - MAX_CLAUSE, 0)
    return max(map(re.Match.end, CLAUSE_START.finditer(text, first, at)), default=first)


class Description(NamedTuple):
    """The type or the text of an entry, or a sentence whose subject is the parameter."""

    parameter: str
    start: int
    text: str
    # All of the function's parameters.
    names: Collection[str]
    is_type: bool = False
    # The words before it have said "must be".
    is_demand: bool = False

    def lead(self, at: int) -> str:
        """The words of the clause that come before this offset in `text`."""
        start = self.clause_start(at)
        words = IF_GIVEN.sub("", self.text[start:at])
        return f"must be{words}" if self.is_demand and not start else words

    def clause_start(self, at: int) -> int:
        return _clause_start(self.text, at)

    def names_another(self, words: str) -> bool:
        if not any(map(words.__contains__, self.names)):
            return False
        return any(self.is_another(m[1] or m[2]) for m in MARKED_NAME.finditer(words))

    def is_another(self, name: str) -> bool:
        return name != self.parameter and name in self.names

    def states(self, start: int, end: int) -> bool:
        """Whether the phrase there holds always, and of this parameter."""
        return self.leads_up_to(start) and not LATER_CONDITION.match(self.text, end)

    def leads_up_to(self, start: int) -> bool:
        """Whether the words before a phrase leave it a statement about this parameter."""
        lead = self.lead(start)
        return not (hedges_in(lead) or self.names_another(lead) or self._changes_subject(start))

    def is_plain_at(self, at: int) -> bool:
        """Whether a phrase is in the first sentence, or in one that only goes on from that."""
        start = self.clause_start(at)
        return not start or is_plain_lead(self.lead(at), f"{self.parameter} {self.text[:start]}")

    def _changes_subject(self, at: int) -> bool:
        """As the second sentence does in "The number of classes. Labels are in [0, n)"."""
        start = self.clause_start(at)
        subject = SUBJECT.match(self.text, start) if start else None
        if not subject or subject.end(1) > at:
            return False
        known = STEM.findall(f"{OWN_WORDS} {self.parameter} {self.text[:start]}".lower())
        return (set(STEM.findall(subject[1].lower())) - {"the", "a", "an"}).isdisjoint(known)

    def clause(self, start: int, end: int) -> str:
        """The clause around a phrase, without the phrase."""
        stop = CLAUSE_START.search(self.text, end, end + MAX_CLAUSE)
        return self.lead(start) + self.text[end : stop.start() if stop else end + MAX_CLAUSE]
