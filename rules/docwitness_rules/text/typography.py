"""Reads the spaces, quotes and dashes of word processors and other keyboards as ASCII.

One character stands for one, so that no offset moves.
"""

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Prose

SPACES = "\u00a0\u1680\u202f\u205f\u2060\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
PLAIN = {
    **dict.fromkeys(SPACES, " "),
    **dict.fromkeys("\u2018\u2019\u201a\u201b", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    # The punctuation of Chinese and Japanese keyboards.
    **dict(zip("\uff08\uff09\uff0c\u3001\u3002\uff1a\uff1b\uff1d", "(),,.:;=", strict=True)),
}
TYPOGRAPHIC = lazy_regex(f"[{''.join(PLAIN)}]")

# Between words. After a list's marker or a heading's hashes, it does change what is shown.
NO_BREAK_GAP = lazy_regex(r"""\xa0(?<=[\w,.:;)`'"]\xa0)(?<![.\d]\.\xa0)(?=\S)""")


def plain(text: str) -> str:
    return text if text.isascii() else TYPOGRAPHIC.sub(lambda match: PLAIN[match[0]], text)


def with_plain_gaps(passage: Prose) -> Prose:
    """Text that is pasted from a web page has no-break spaces, which mean nothing to any rule."""
    return passage._replace(text=NO_BREAK_GAP.sub(" ", passage.text))


def plain_passages(passages: list[Prose]) -> list[Prose]:
    return [p if p.text.isascii() else p._replace(text=plain(p.text)) for p in passages]
