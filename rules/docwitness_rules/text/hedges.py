"""The words with which a description stops short of a plain statement."""

from docwitness_rules.lazy_regex import lazy_regex

NEGATION = lazy_regex(
    r"(?i)\b(?:not|never|cannot|no|nor|neither|except|excluding|outside|unsupported|ignor\w++)\b"
    r"|n't|!="
)
DEFAULT = lazy_regex(r"(?i)\bdef[au]{2}lt(?:s|ed)?\b")
_EXAMPLE = (
    r"\b(?:e\.?g|i\.e|ex(?=[:.])|as\s++in|say|prefer\w++|such\s++as|for\s++(?:example|instance)|like|usual(?:ly)?|typical(?:ly)?"
    r"|common(?:ly)?|often|recommend\w*+|suggest\w*+|reasonable|ideally|examples?)\b"
)
_AND_MORE = r"\b(?:etc|so\s++on|others?|any)\b|\.\.\."
# What opens a list from its front, what does so from its end, and either.
EXAMPLE = lazy_regex(rf"(?i){_EXAMPLE}|\b(?:good|includ\w++)\b")
AND_MORE = lazy_regex(rf"(?i)[\s,]*+(?:(?:or|and)\s++)?(?:{_AND_MORE}|more\b)")
OPEN_ENDED = lazy_regex(rf"(?i){_EXAMPLE}|{_AND_MORE}")
HISTORY = lazy_regex(r"\.\. (?:version\w++|deprecated)::")


def before_history(text: str) -> str:
    """A note on other versions ends a description, and names values that are not today's."""
    note = HISTORY.search(text) if ".. " in text else None
    return text[: note.start()] if note else text
