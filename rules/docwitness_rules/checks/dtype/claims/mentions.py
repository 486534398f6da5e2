"""Finds the types that a text names, and the lists that they form."""

import functools
import re
import string
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary, union

NUMBERS = {"single": 1, "one": 1, "two": 2, "three": 3, "four": 4}
TRAIT = (
    r"(?:(?:8|16|32|64)[- ]?bits?|(?:un)?signed|floating(?:[- ]point)?|floats?|int(?:eger)?s?"
    r"|complex|quanti[sz]ed|a?symmetric|(?:single|double|half)[- ]precision)\b"
)
# In "bf16, quantized to int8", the word is no type.
VERB = r"quanti[sz]ed\s++(?:to|on|by)\b"
TOKEN = lazy_regex(
    rf"(?i)(?<![\w.-])(?!{VERB})"
    rf"(?:(?P<phrase>{TRAIT}(?:\s++{TRAIT}){{0,3}})|(?:\w++(?:\.|::)){{0,4}}(?P<word>\w++))"
)
TRAITS = lazy_regex(f"(?i){TRAIT}")
# What stands between two types of one list.
SEPARATOR = lazy_regex(r"""(?i)(?>[\s,/|`'"\\*]|\b(?:or|and|ref|either)\b|@ref|@p\b)++""")
COUNT = r"(?:[1-4]|single|one|two|three|four)"
CHANNELS = lazy_regex(
    rf"(?i)\b{COUNT}(?:(?>[\s,/-]|or\b|and\b|channels?\b)++{COUNT}){{0,4}}[\s-]++channels?\b"
)
COUNTS = lazy_regex(f"(?i){COUNT}")
MARKS = lazy_regex(r""":\w++:(?=`)|[`'"*]""")
LOOKS_LIKE_A_TYPE = lazy_regex(r"[A-Za-z_]++\d++\w*+")


class Mention(NamedTuple):
    start: int  # of the name itself, after a prefix such as `np.`
    end: int
    mask: int  # 0 for a word in a list of types that is no type
    # Such as `float32`, which means nothing else. Not so `half`, `int` or `8-bit`.
    is_exact: bool
    outer_start: int
    # The type that a misspelt name is read as.
    meant: str | None = None


Run = list[Mention]


def read_runs(text: str, vocabulary: Vocabulary) -> list[Run]:
    """Each list of types in the text. A lone type is a list of one."""
    runs: list[Run] = []
    for match in TOKEN.finditer(text):
        if not _may_be_type(match[0], vocabulary):
            continue
        last = runs[-1][-1] if runs else None
        if not (mention := _mention(match, vocabulary) or _another_width(match, last, vocabulary)):
            continue
        if runs and SEPARATOR.fullmatch(text, runs[-1][-1].end, match.start()):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return runs


def unquoted(claim: str) -> str:
    """A claim for a message. Its span lacks the outermost quotes, so the inner ones go too."""
    return " ".join(MARKS.sub("", claim).split())


@functools.lru_cache(2**14)
def _may_be_type(token: str, vocabulary: Vocabulary) -> bool:
    """Most words of a description recur, and are none."""
    match = TOKEN.fullmatch(token)
    return not match or token.isdigit() or bool(_mention(match, vocabulary))


def _mention(match: re.Match[str], vocabulary: Vocabulary) -> Mention | None:
    if match["phrase"]:
        mask = vocabulary.named
        for trait in TRAITS.findall(match["phrase"]):
            mask &= _trait(trait.lower(), vocabulary)
        return Mention(*match.span(), mask, False, match.start()) if mask else None
    word = match["word"]
    if len(word) > 40 or not (
        (mask := vocabulary.in_prose(word)) or LOOKS_LIKE_A_TYPE.fullmatch(word)
    ):
        return None
    is_exact = bool(mask) and (not word.isalpha() or word.isupper() or match[0] != word)
    if match[0] != word:
        mask = vocabulary.in_code(word)
    if not mask and (meant := vocabulary.meant_by(word)):
        return Mention(*match.span("word"), vocabulary.in_code(meant), True, match.start(), meant)
    return Mention(*match.span("word"), mask, is_exact, match.start())


def _another_width(
    match: re.Match[str], last: Mention | None, vocabulary: Vocabulary
) -> Mention | None:
    """The 64 of `float32/64`."""
    if not (last and match[0].isdigit() and match.string[last.end : last.end + 1] == "/"):
        return None
    stem = match.string[last.start : last.end].rstrip(string.digits)
    mask = vocabulary.in_code(stem + match[0]) if match.start() == last.end + 1 else 0
    return Mention(*match.span(), mask, True, match.start()) if mask else None


def _trait(trait: str, vocabulary: Vocabulary) -> int:
    classes = vocabulary.classes
    if trait[0].isdigit():
        return classes[trait.rstrip("-bits ") + "-bit"]
    if trait == "signed":
        return classes["signed"] | classes["float"] | classes["int8"]
    name = trait.replace(" ", "-").removesuffix("-point").removesuffix("s")
    return classes.get(name, 0)


def channel_mask(text: str, vocabulary: Vocabulary) -> int:
    """The types with a number of channels that the text gives in words; 0 if it gives none."""
    if not vocabulary.depths:
        return 0
    counts = [count.lower() for match in CHANNELS.findall(text) for count in COUNTS.findall(match)]
    return union(vocabulary.with_channels(NUMBERS.get(c) or int(c)) for c in counts)
