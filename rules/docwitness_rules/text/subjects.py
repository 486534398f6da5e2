"""Tells whether a later sentence of a description is still a plain statement about its subject."""

from docwitness_rules.lazy_regex import lazy_regex

# A word without its plural's ending.
STEM = lazy_regex(r"(?<![a-z])[a-z]+?(?=s?(?![a-z]))")
_GRAMMAR = (
    "a an the it its this they their these of in with and or to from between as at one either only"
    " be is are has have must should shall can may need needs currently now note that following"
    " expected expects required requires assumed supported supports accepted accepts allowed valid"
    " possible available choose select so far there always"
)
_NOUNS = (
    "value option choice mode method type dtype data element depth format layout shape size dim"
    " dimension rank range input tensor array matrix image parameter argument number string str"
    " optional candidate math attr obj ref p c d"
)
OWN_SUBJECT = lazy_regex(
    r"(?i)\W*+(?:if\s[^,]*+,\s++)?(?:it\b(?!s)|(?:the|each)\s++(?:input\s++)?tensor\s++(?:is|must|should)"
    r"|the\s++expected\s++(?:layout|shape)\s++is|(?:must|should|expect(?:s|ed)|supports)\b)"
)
PLAIN_WORDS = frozenset(STEM.findall(f"{_GRAMMAR} {_NOUNS}"))


def is_plain_lead(lead: str, said_before: str) -> bool:
    """Whether the words before a claim bring in nothing new: no other subject, time or case.

    "It must be" and "Supported modes:" are plain, and "After packing, the shape is" is not.
    `said_before` has the subject's name and the earlier sentences.
    """
    if OWN_SUBJECT.match(lead):
        return True
    new = set(STEM.findall(lead.lower())) - PLAIN_WORDS
    return not new or new.issubset(STEM.findall(said_before.lower()))
