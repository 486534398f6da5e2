"""Splits MLIR into tokens, nested by their brackets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.limits import LimitError
from docwitness_rules.ops.mlir.defects import MalformedError, UnbalancedBraceError

# Real examples nest less than half as deep. Readers recurse, so there must be a bound.
MAX_DEPTH = 32
PARTNERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_COMMENT = r"//[^\n]*+|/\*[^*]*+\*/"
_STRING = r'"(?>[^"\\\n]|\\.)*+"'
_SIGNED_EXPONENT = r"[-+]?\d++\.?\d*+[eE][-+]\d++"
_NAME = r"\w(?>[\w$]++|\.(?!\.))*+(?:#\d++)?"
# A number or a name, with its sigil, its dots and a result's `#0`.
_WORD = rf"[-+%^@#!]?{_NAME}"
# As MLIR names negative constants: `%c-1_i32`.
_DASHED_VALUE = r"%c-\d\w*+"
_ARROW = r"[-=]>|<-(?=\s)"
# Angles that compare or shift, and are no brackets: the spaces around them tell.
_OPERATOR = r"(?<=\s)(?:[<>]=|<<(?=[\s=])|<=>)|(?<=[\w)\]])<=|(?<=\s)>>(?= [%\w])|<(?= )(?<=\s<)"
TOKEN = lazy_regex(
    rf"(?=\S)(?:(?P<comment>{_COMMENT})|{_STRING}|{_SIGNED_EXPONENT}|{_DASHED_VALUE}|{_WORD}"
    rf"|\.\.\.|{_ARROW}|{_OPERATOR}"
    r"|(?P<open>[(\[{<])|(?P<close>[)\]}>])|.)"
)
VALUE = lazy_regex(rf"{_DASHED_VALUE}|%{_NAME}")
LOST_OPENER = lazy_regex(r"(tensor|vector|memref|complex)(?=\d|[if]\d)")


class Token(NamedTuple):
    """A word or a sign, or a pair of brackets with all that they hold."""

    text: str
    start: int
    starts_line: bool
    inner: tuple["Token", ...] | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def bracket(self) -> str:
        return "" if self.inner is None else self.text[0]


Tokens = Sequence[Token]


def read_tokens(text: str, offset: int) -> list[Token]:
    """`text` stands at `offset` in its document. Comments are dropped."""
    current: list[Token] = []
    # Each open bracket, with the tokens before it.
    stack: list[tuple[Token, list[Token]]] = []
    done = -1
    for match in TOKEN.finditer(text):
        if (kind := match.lastgroup) == "comment":
            continue
        start, end = match.span()
        token = Token(match[0], offset + start, done < 0 or "\n" in text[done:start])
        done = end
        if kind is None:
            current.append(token)
        elif kind == "open":
            if len(stack) >= MAX_DEPTH:
                raise LimitError("its brackets nest too deeply")
            stack.append((token, current))
            current = []
        elif stack and PARTNERS[stack[-1][0].text] == token.text:
            opener, outer = stack.pop()
            source = text[opener.start - offset : done]
            outer.append(Token(source, opener.start, opener.starts_line, tuple(current)))
            current = outer
        elif _is_operator_or_interval(token, text, match, stack, current):
            if token.text != ">":
                current = stack.pop()[1]
            current.append(token)
        else:
            raise _mismatch(token, stack, current)
    if stack:
        raise _unclosed(*stack[-1], current)
    return current


def _is_operator_or_interval(
    token: Token,
    text: str,
    match: re.Match[str],
    stack: list[tuple[Token, list[Token]]],
    current: list[Token],
) -> bool:
    if token.text == ">":
        return text[match.start() - 1 : match.end() + 1] == " > " or text.startswith(
            "=", match.end()
        )
    if token.text != ")" or not stack or stack[-1][0].text != "[":
        return False
    return len(split(current)) == 2 and all(opener.text != "(" for opener, _ in stack)


def _mismatch(
    closer: Token, stack: list[tuple[Token, list[Token]]], current: list[Token]
) -> MalformedError:
    inner_angle = bool(stack) and stack[-1][0].text == "<"
    awaited = any(PARTNERS[opener.text] == closer.text for opener, _ in stack[-3:])
    # A brace far outside is no reason to blame the bracket in between.
    if inner_angle or (awaited and stack[-1][0].text != "{"):
        return _unclosed(*stack[-1], current)
    message = f"this `{closer.text}` closes nothing"
    last = current[-1] if current and current[-1].end == closer.start else closer
    if closer.text == ">" and (name := LOST_OPENER.match(last.text)):
        fix = f"{name[1]}<{last.text[name.end() :]}>"
        return MalformedError(last, closer, f"`<` is missing after `{name[1]}`", fix)
    error = UnbalancedBraceError if closer.text == "}" else MalformedError
    return error(closer if "\n" in last.text else last, closer, message)


def _unclosed(opener: Token, before: list[Token], inside: list[Token]) -> MalformedError:
    first = before[-1] if before and before[-1].end == opener.start else opener
    first = opener if first.bracket else first
    message = f"this `{opener.text}` is never closed"
    if opener.text == "<" and len(inside) == 1 and inside[0].start == opener.end:
        fix = f"{'' if first is opener else first.text}<{inside[0].text}>"
        return MalformedError(first, inside[0], message, fix)
    error = UnbalancedBraceError if opener.text == "{" else MalformedError
    return error(first, opener, message)


def split(tokens: Tokens, separator: str = ",") -> list[list[Token]]:
    """The parts between separators, without the empty ones."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def joined(tokens: Tokens) -> Token:
    """Neighbours as one token, such as a type's name with its parameters."""
    text = ""
    for token in tokens:
        text = text.ljust(token.start - tokens[0].start) + token.text
    return tokens[0]._replace(text=text, inner=None)


def find(tokens: Tokens, text: str) -> int:
    """Where the token first stands; the number of tokens if it is absent."""
    return next((i for i, token in enumerate(tokens) if token.text == text), len(tokens))
