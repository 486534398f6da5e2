"""Masks what is not C++ structure, and reads the macros and includes on the way."""

import re
from typing import NamedTuple

from docwitness_rules.code.symbols import Parameter, Symbol
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.cpp_strings import CHARACTER
from docwitness_rules.text.slash_comments import COMMENT

_RAW_STRING = r'"(?<=R")(?P<end>[^()\s\\"]{0,16}+)\((?s:.*?)(?:\)(?P=end)"|\Z)'
STRING = r'"(?>[^"\\\n]++|\\(?s:.))*+"?'
# It runs on over escaped line breaks, and over comments that have line breaks.
_DIRECTIVE = rf"#(?>[^\n\\/\"]++|\\(?s:.)?|{STRING}|{COMMENT}|/)*+"
NOT_STRUCTURE = lazy_regex(f"{COMMENT}|{_RAW_STRING}|{STRING}|{CHARACTER}|{_DIRECTIVE}")
DIRECTIVE = lazy_regex(r"#[ \t]*+(\w*+)[ \t]*+")
DEFINE = lazy_regex(r"(\w++)(?:\(([^()]*+)\))?")
MACRO_PARAMETER = lazy_regex(r"(\w*+)[ \t]*+\.\.\.|(\w++)")
INCLUDED = lazy_regex(r"[<\"]([^<>\"\n]++)")


class Preprocessed(NamedTuple):
    # Without comments and directives, and with only the quotes of each literal. Offsets stay.
    code: str
    macros: list[Symbol]
    # Each included header, and where its directive starts.
    includes: list[tuple[int, str]]


def preprocess(text: str) -> Preprocessed:
    directives: list[re.Match[str]] = []

    def mask(match: re.Match[str]) -> str:
        start, end = match.span()
        first = text[start]
        if first == "#":
            directives.append(match)
        if first in "#/" or end - start < 2:
            return " " * (end - start)
        return f'"{" " * (end - start - 2)}"'

    code = NOT_STRUCTURE.sub(mask, text)
    macros, includes, conditionals = [], [], []
    for directive in directives:
        head = DIRECTIVE.match(text, *directive.span())
        word, rest = (head[1], head.end()) if head else ("", 0)
        if word == "define" and (match := DEFINE.match(text, rest, directive.end())):
            macros.append(_macro(match, *directive.span()))
        elif word in ("include", "import") and (match := INCLUDED.match(text, rest)):
            includes.append((directive.start(), match[1]))
        elif word.startswith(("if", "el", "endif")):
            conditionals.append((word, directive.start()))
    return Preprocessed(_one_branch(code, conditionals), macros, includes)


def _macro(match: re.Match[str], start: int, end: int) -> Symbol:
    parameters = None
    if match[2] is not None:
        parameters = tuple(
            Parameter(m[2], m.start()) if m[2] else _rest(m[1] or None, m.start())
            for m in MACRO_PARAMETER.finditer(match.string, *match.span(2))
        )
    head, body = (start, match.end()), (match.end(), end)
    return Symbol("macro", match[1], (), match.start(), head, body, parameters=parameters)


def _rest(name: str | None, start: int) -> Parameter:
    return Parameter(name, start, passing="more positions")


def _one_branch(code: str, conditionals: list[tuple[str, int]]) -> str:
    """Where each branch of an `#if` opens or closes the same brace, only the first one counts."""
    # For each open `#if`: the balance of braces at its start, and where its other branches start.
    groups: list[tuple[int, int | None]] = []
    kept: list[str] = []
    balance = counted = done = 0
    for word, offset in conditionals:
        balance += code.count("{", counted, offset) - code.count("}", counted, offset)
        counted = offset
        if word.startswith("if"):
            groups.append((balance, None))
        elif groups and word == "endif":
            after_first, others = groups.pop()
            if others is not None:
                balance, others = after_first, max(others, done)
                kept += code[done:others], " " * (offset - others)
                done = offset
        elif groups and groups[-1][1] is None and balance != groups[-1][0]:
            groups[-1] = balance, offset
    return "".join(kept) + code[done:] if kept else code
