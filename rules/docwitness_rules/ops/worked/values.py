"""Finds the values in a text, each with the words that introduce it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.worked.literals import NUMBER, Literal, read_list

_ARROW = r"==>|=>|-->|->|→|==|[:=]|\b(?:is|are|be|equals)\b"
_WORD = r"""'\w++'|"\w++"|None\b|[A-Z][A-Z_]{3,}+\b"""
# What may follow a number that is a whole value, and no part of a formula or a sentence.
_END = r"`?(?=[ \t]*+(?:$|//|#|[,;)]|:$|\.(?!\d)|\((?![-\d])|and\b|then\b|with\b)|(?<=`))"
_NEXT_LINE = r"(?:\n[ \t]*+(?://++|#)[ \t]*+)?"
START = lazy_regex(
    # The look ahead has the first characters of all that follows, and spares most tries.
    r"(?m)(?=[\[{=:→.-]|\b[abei]|const|arr|[tT]en|pr)"
    rf"(?:(?P<list>\[|(?<== )\{{)"
    rf"|(?:constant|array|[tT]ensor)\((?P<wrapped>{NUMBER})(?=\))"
    rf"|(?:{_ARROW}|print\(\w++\))[ \t`]*+{_NEXT_LINE}(?P<scalar>{NUMBER}|{_WORD}){_END}"
    rf"|\.const(?:ant)? (?:dense<)?(?P<constant>{NUMBER})>? *+:"
    rf"|\balong (?:the )?(?:dim|dimension|axis) (?P<axis>-?\d)\b)"
)
# A call that only makes a tensor of the list.
WRAPPER = lazy_regex(r"(?:[\w.]*\b(?:constant|array|asarray|[tT]ensor|to_tensor)\(|dense<)$")
_QUOTE = r"[`'\"*]*+"
NAMED = lazy_regex(rf"(?<![\w.\]])(%?\w++)(?:\.data)?{_QUOTE} *+(?:\([^()]*+\) *+)?(?:{_ARROW})$")
HEADING = lazy_regex(
    r"(?i)(?>the |expected )*+(?:(?:input|output|result|weight|bias|indices|updates)\w*+)"
    r"(?> (?:tensors?|values?|with|indices|data|shape|of|is|has|will|would|be|\d)\b)*+"
    r"(?: ?\([^()]*+\))?[ :*]*+"
)
DEFINED = lazy_regex(
    r"(%\w++) = (?:\.\.\. *+:[^/]*+//.*\bvalues?\b"
    r"|(?P<constant>[\w.]*\.const\w*+$))"
)
_COMMENT = r"(?:#|//)(?: *+(?:==>|=>|->))?"
CALLED = lazy_regex(rf"\)`?\s*+(?:{_ARROW}|{_COMMENT}|returns|gives|yields)$")
NEXT_ROW = lazy_regex(
    r",?[ \t]*+(?:(?://|#)[^\n]*+)?\n(?P<blank>[ \t]*+\n)?"
    r"[ \t]*+(?://++|#)?[ \t]*+(?=\[[\[ ]*+-?\d)"
)
# A comment that gives the result of the op before it.
YIELDS = lazy_regex(r"(?:=++>?|->|→|(?:[yY]ields|[rR]eturns|[gG]ives|[pP]roduces):?)")
# As in "For example, [1, 2] becomes [2, 1]" and "Given [1, 2], it returns [2, 1]".
GIVEN = lazy_regex(r"(?i)\b(?:example|e\.g\.|given)[,:]?(?: the input)?$")
BECOMES = lazy_regex(
    r"\]`*+,? (?:(?:it|th\w++ op\w*+) )?(?:->|→|=>|becomes|returns|produces|gives|yields)$"
)
MENTIONS_SHAPE = lazy_regex(r"(?i)shape|dim|size|range|interval")
# As in "It will output a tensor of shape `[1, 2]`:", before a block.
ANNOUNCES = lazy_regex(r"(?i)\b(?:outputs?|returns?|produces?) (?:a|the following) tensor\b.*:$")
# The comment at the end of an op's line.
AFTER_OP = lazy_regex(r"\s*+%\w++ = (?![\w.]*\.const)[^/]*+//")
PRINTED = lazy_regex(r"print\((\w++)\)$")
MARKERS = lazy_regex(r"^[\s/#>*-]++")
# No label is longer, with the blank lines and the fence before its value.
MAX_LABEL = 240
# No call in an example is longer.
MAX_CALL = 400


class Value(NamedTuple):
    # A name such as `%lhs` or `axis`, or a heading such as `Output tensor`. Empty after a call.
    label: str
    literal: Literal
    # Whether it is the shape of what the label names.
    is_shape: bool = False
    # For the result of a call, the offset after the call's closing parenthesis.
    call_end: int = 0
    # Whether an op defines it, so that it stands for all ops that follow.
    is_constant: bool = False
    # Whether only a verb or an arrow says that it is a result.
    in_words: bool = False


def find_values(text: str, offset: int) -> Iterator[Value]:
    done = 0
    while match := START.search(text, done):
        kind = match.lastgroup or ""
        start, done = match.start(kind), match.end()
        literal: Literal | None = Literal(offset + start, offset + match.end(kind), match[kind])
        if kind == "list":
            literal, done = _read_rows(text, start, offset)
            # An index, as in `x[0]`, or a part of a formula.
            if re.match(r"[\w\])]", text[start - 1 : start]) or _continues(text, done):
                continue
        if literal and kind == "axis":
            yield Value("axis", literal)
        elif literal and (value := _labelled(text, start, offset, literal)):
            yield value


def _read_rows(text: str, start: int, offset: int) -> tuple[Literal | None, int]:
    """A matrix may lack its outer brackets, with a row on each line."""
    row, done = read_list(text, start, offset)
    rows = [row] if row else []
    while row and (gap := NEXT_ROW.match(text, done)):
        row, done = read_list(text, gap.end(), offset)
        if not row or gap["blank"]:
            return None, done
        rows.append(row)
    return (Literal(rows[0].start, rows[-1].end, "", tuple(rows)) if rows[1:] else row), done


def _continues(text: str, end: int) -> bool:
    return bool(re.match(r"\)? *+(?:[*+@]|[-/] |\.[a-zT])|,\s*+\[", text[end : end + 40]))


def _labelled(text: str, start: int, offset: int, literal: Literal) -> Value | None:
    first = max(start - MAX_LABEL, 0)
    *earlier, line = _without_wrapper(text[first:start]).split("\n")
    # The arrow, and the value after it, may each start a line.
    before = "\n".join([*earlier, line]).rstrip("` \n")
    call = CALLED.search(before)
    if call and "%" not in line and _is_call(text, first + call.start()):
        return Value("", literal, call_end=offset + first + call.start() + 1)
    while earlier and not line.strip(" \t/#`"):
        line = earlier.pop()
    line = line.rstrip("` \t")
    is_shape = bool(re.search(r"(?i)shape(?: is| of)?[ :=]*+$", line))
    if (defined := DEFINED.search(line)) and not is_shape:
        return Value(defined[1], literal, is_constant=bool(defined["constant"]))
    words = MARKERS.sub("", line.rpartition("//")[2])
    if ("//" in line and YIELDS.fullmatch(words)) or AFTER_OP.fullmatch(line):
        return Value("result", literal)
    if not literal.text and (BECOMES.search(line) or ANNOUNCES.search(line)):
        return Value("result", literal, in_words=True)
    if not literal.text and GIVEN.search(line) and not MENTIONS_SHAPE.search(line):
        return Value("input", literal)
    if HEADING.fullmatch(words):
        return Value(re.sub(r" ?\(.*|[ :*]++$", "", words), literal, is_shape)
    if (named := NAMED.search(line) or PRINTED.search(line)) and " of " not in line[-20:]:
        return Value(named[1], literal, is_shape and named[1] != "shape")
    return None


def _without_wrapper(before: str) -> str:
    return WRAPPER.sub("", before) if before.removesuffix("\n").endswith(("(", "<")) else before


def opening_of(text: str, closing: int) -> int:
    """Where the parenthesis opens that closes there; -1 if that is too far back."""
    depth = 0
    for at in range(closing, max(closing - MAX_CALL, -1), -1):
        if not (depth := depth + (text[at] == ")") - (text[at] == "(")):
            return at
    return -1


def _is_call(text: str, closing: int) -> bool:
    """Whether the parenthesis follows a name at once, unlike in `x (the input):`."""
    opening = opening_of(text, closing)
    return opening > 0 and not text.endswith((" ", "print"), 0, opening)
