"""Tells whether a shape goes with the first noun of a description, which is the parameter."""

import functools

from docwitness_rules.lazy_regex import lazy_regex

_MARKS = r"(?>:\w++:(?=`)|\W)*+"
# The words that announce a shape, and the one before them.
ANNOUNCED = lazy_regex(
    r"(?i)(?:\b(?P<link>[\w'-]++)[`*]*+\s++(?:(?:the|an?)\s++)?)?\b(?:shape|size|dimension|dim)s?\b"
    rf"(?>\s++(?:of|is|as|like|must|should|be))*+{_MARKS}\Z"
)
# What may stand before "shape". Any other word makes it another one, such as a "block size".
LINKS = frozenset(
    "of with has have having and its it's the a whose in be is expected expects input tensor array"
    " matrix image data this must following".split()
)
PHRASE_START = lazy_regex(r"[,:(]\s")
# After one of these, the phrase has moved on to another noun. "A batch of images" has not.
MOVES_ON = lazy_regex(
    r"(?i)\b(?:for|from|to|into|on|over|by|against|between|with"
    r"|in(?!\s++(?:the\s++)?(?:form|layout|order)))\s++\w|(?<!form )\bof\s++an?\s"
)
# "The image to blur" has no second noun.
PURPOSE = lazy_regex(r"\bto\s++(?:be\s++)?\w++(?<!s)(?:\s++to\s++\w++(?<!s))?\s*+\Z")
# The shape may be that of each.
SEVERAL = lazy_regex(r"(?is)\A(?!.*batch).*\b(?:tensors|matrices|arrays|vectors|images)\s++\Z")
# A last noun that is only what the parameter is kept in.
KEPT_IN = lazy_regex(
    r"(?i)(?:\b(?<!treated )(?<!viewed )(?<!interpreted )as|\b(?:is|it's|be|either|meaning"
    r"|expect\w++)|\b(?:pointer|reference)\s++to)"
    r"\s++(?:an?|the)\s++[^\s,]*+(?:\s++\S++){0,2}\s*+\Z"
)
# An article or a preposition brings in a later noun, as in "added to the (B, T) scores".
LATER_NOUN = lazy_regex(
    rf"(?i)\w\s++(?:the|an?)\s++(?:(?!form|shape|layout|order)[\w-]++\s++)?{_MARKS}\Z"
    rf"|\w\s++(?:to|for|from|on|over|into){_MARKS}\Z"
)
# It is that of a part, or of another time.
ASIDE = lazy_regex(
    r"(?i)\b(?:where|such\s++that|formerly|previously|originally|internally)\b[^,]*+\Z"
    r"|\b(?:one|by)\W++\Z"
)
# "With" reaches back to the first noun, unless one with "a" stands between.
SOME_OTHER = lazy_regex(r"(?i)\w\s++(?<!form )(?:of|for|from)\s++an?\s[^,:(]*+\Z")
COMPARED = lazy_regex(r"(?i)\b(?:compatible|consistent|used|aligned)\s++\Z")


@functools.lru_cache(2**12)
def is_about_head(lead: str, parameter: str, is_batched: bool) -> bool:
    """`lead` is the clause up to the shape."""
    if ASIDE.search(lead):
        return False
    announced = ANNOUNCED.search(lead)
    if not announced:
        return not LATER_NOUN.search(lead) or bool(KEPT_IN.search(lead))
    link, before = (announced["link"] or "the").lower(), lead[: announced.start()]
    if link == "of":
        phrase = PHRASE_START.split(before)[-1]
        is_of_each = not is_batched and SEVERAL.search(phrase)
        is_other = is_of_each or MOVES_ON.search(PURPOSE.sub("", phrase))
        return not is_other or bool(KEPT_IN.search(phrase))
    is_own = link in LINKS or link.removesuffix("'s") in parameter.lower()
    return is_own and not (
        COMPARED.search(before) or (link == "with" and SOME_OTHER.search(before))
    )
