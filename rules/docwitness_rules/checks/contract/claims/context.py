"""A parameter's description, and whether a phrase in it is a plain statement about it."""

from collections.abc import Collection
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.hedges import DEFAULT, EXAMPLE, NEGATION

# The end of a sentence, a blank line, or a bullet.
CLAUSE_START = lazy_regex(r"(?<!\be\.g)(?<!\bi\.e)(?<!\.\.)[.;]\s|\n\s*+\n|\n\s*+[-*+] ")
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
OTHER_THING = lazy_regex(
    r"(?i)\b(?:(?<=\w )output|result|return|convert|reshap"
    r"|broadcast|produc|yield|becom|clip|clamp|map)"
)
MARKED_NAME = lazy_regex(r"(?:[`*]|[@\\]p\s++)(\w++)|\b([a-z]\w*_\w++)")
# Claims stand early in a description, and no clause is longer than this.
MAX_CHARACTERS = 3000
MAX_CLAUSE = 300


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
        first = max(at - MAX_CLAUSE, 0)
        return max((m.end() for m in CLAUSE_START.finditer(self.text, first, at)), default=first)

    def names_another(self, words: str) -> bool:
        return any(self.is_another(m[1] or m[2]) for m in MARKED_NAME.finditer(words))

    def is_another(self, name: str) -> bool:
        return name != self.parameter and name in self.names

    def states(self, start: int, end: int) -> bool:
        """Whether the phrase there holds always, and of this parameter."""
        return self.leads_up_to(start) and not LATER_CONDITION.match(self.text, end)

    def leads_up_to(self, start: int) -> bool:
        """Whether the words before a phrase leave it a statement about this parameter."""
        lead = self.lead(start)
        hedges = CONDITION, NEGATED, DEFAULT, EXAMPLE
        return not (any(pattern.search(lead) for pattern in hedges) or self.names_another(lead))
