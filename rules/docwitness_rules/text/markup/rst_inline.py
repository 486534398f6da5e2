"""What docutils makes of the backticks and stars of one paragraph."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.markup.rst_blocks import NAME

# Markup starts and ends only beside a space or some punctuation.
BEFORE = r"""(?<![\w!#$%&)*+,.;=>?@\\\]^`|}~])"""
AFTER = r"""(?![\w#$%&(*+<=@\[^`{|~])"""
OPENING = lazy_regex(rf"{BEFORE}(?:(?P<literal>``)|(?::(?P<role>{NAME}):|_)?`(?!`))(?=\S)")
LITERAL_END = lazy_regex(rf"(?<=\S)``{AFTER}")
INTERPRETED_END = lazy_regex(rf"(?<=\S)(?<![^\\]\\)`(?P<suffix>:{NAME}:|__?)?{AFTER}")
# Markup on one line that reST reads as it is meant, in whichever block it stands.
_CONTENT = r"""(?![\s'")\]}>])(?>[^`\n:]++|:(?![ \t]))++(?<![\s\\])"""
SOUND = lazy_regex(
    rf"(?=[`:]){BEFORE}(?:``{_CONTENT}``|(?::{NAME}:)?`{_CONTENT}`_{{0,2}}+){AFTER}(?!:\w)"
)
STARS = lazy_regex(rf"{BEFORE}\*\*?+(?=\S)")
EMPHASIS_END = lazy_regex(rf"(?<=[^\s\\])\*{AFTER}")
STRONG_END = lazy_regex(rf"(?<=[^\s\\])\*\*{AFTER}")
QUOTES = ("''", '""', "()", "[]", "{}", "<>")


class Inline(NamedTuple):
    kind: Literal["literal", "interpreted", "reference", "unclosed"]
    start: int
    end: int
    content: str = ""
    role: str = ""


def read_inlines(text: str, start: int, end: int) -> Iterator[Inline]:
    """Ends at the first that is never closed, since what follows that was meant otherwise."""
    while opening := OPENING.search(text, start, end):
        first, start = opening.span()
        if not opening["role"] and text[first - 1 : first] + text[start] in QUOTES:
            continue
        ending = LITERAL_END if opening["literal"] else INTERPRETED_END
        closing = ending.search(text, start + 1, end)
        if not closing:
            yield Inline("unclosed", first, start)
            return
        content, start = text[start : closing.start()], closing.end()
        if opening["literal"]:
            yield Inline("literal", first, start, content)
        elif (suffix := closing["suffix"] or "").startswith("_"):
            yield Inline("reference", first, start, content, opening["role"] or "")
        else:
            yield Inline("interpreted", first, start, content, opening["role"] or suffix[1:-1])


def unclosed_stars(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The first stars that open emphasis which never ends. What backticks hold must be masked."""
    while opening := STARS.search(text, start, end):
        first, start = opening.span()
        if text[first - 1 : first] + text[start] in QUOTES:
            continue
        ending = EMPHASIS_END if opening[0] == "*" else STRONG_END
        if not (closing := ending.search(text, start + 1, end)):
            return opening.span()
        start = closing.end()
    return None
