"""Expands a repository's own macros inside a function. Every line stays where it is."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.brackets import split_list
from docwitness_rules.code.cpp.preprocessor import DEFINE, NOT_STRUCTURE, STRING
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact
from docwitness_rules.text.slash_comments import COMMENT

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# Checks are built from a handful of layers. Metaprogramming goes deeper, and is left as it is.
MAX_DEPTH = 10
# What all expansions in one function may add up to, as each layer can double the text.
MAX_CHARACTERS = 200_000
# A call, or a name in capitals, which may be a macro without parameters.
USE = lazy_regex(
    rf"{NOT_STRUCTURE.pattern}"
    r"|\b(?P<name>[A-Za-z_]\w*+(?=\s*+\()|[A-Z][A-Z\d]*+_[A-Z\d_]++\b)\s*+"
)
DEFINITION = lazy_regex(r"#[ \t]*+define[ \t]++")
COMMENT_OR_STRING = lazy_regex(f"({STRING})|{COMMENT}")
PIECE = lazy_regex(rf"{STRING}|\s*+##\s*+|#\s*+\w++|\w++|\s++|.")
CALLED = lazy_regex(r"\s*+\(")
LEAVES = lazy_regex(r"\b(?:throw|return|abort|goto)\b")


class Macro(NamedTuple):
    # None if it is used without brackets.
    parameters: tuple[str, ...] | None
    is_variadic: bool
    text: str


@Fact
def macros(document: Document) -> dict[str, Macro]:
    """Of several definitions the longest, since the others switch a check off."""
    found: dict[str, Macro] = {}
    for match in NOT_STRUCTURE.finditer(document.text):
        if defined := _definition(match[0]):
            name, macro = defined
            found[name] = max(found.get(name, macro), macro, key=lambda one: len(one.text))
    return found


@functools.lru_cache(2**5)
def defined_by(directives: tuple[str, ...]) -> dict[str, Macro]:
    return dict(filter(None, map(_definition, directives)))


def _definition(directive: str) -> tuple[str, Macro] | None:
    if not (head := DEFINITION.match(directive)):
        return None
    directive = _without_comments(directive.replace("\\\n", " "))
    if not (match := DEFINE.match(directive, head.end())):
        return None
    text = " ".join(directive[match.end() :].split())
    if match[2] is None:
        return match[1], Macro(None, False, text)
    names = (name.strip(" \t.") or "__VA_ARGS__" for name in match[2].split(",") if name.strip())
    return match[1], Macro(tuple(names), "..." in match[2], text)


def _without_comments(text: str) -> str:
    return COMMENT_OR_STRING.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)


class Expander:
    """Serves one function, and learns the macros that it defines on the way."""

    def __init__(
        self, find: Callable[[str], Macro | None], is_guessed: Callable[[str], bool]
    ) -> None:
        """A macro whose meaning `is_guessed` from its name stays, unless its text shows an exit."""
        self._find, self._is_guessed = find, is_guessed
        self._local: dict[str, Macro] = {}
        self._budget = MAX_CHARACTERS

    def expand(self, text: str, active: tuple[str, ...] = ()) -> str:
        parts: list[str] = []
        done = position = 0
        while self._budget > 0 and (match := USE.search(text, position)):
            position = match.end()
            if not match["name"]:
                self._local.update(filter(None, [_definition(match[0])]))
            elif use := self._use(match, active):
                position = use[1]
                lines = text.count("\n", match.start(), position) - use[0].count("\n")
                parts += text[done : match.start()], use[0], "\n" * lines, " "
                done = position
        return "".join(parts) + text[done:]

    def _use(self, match: re.Match[str], active: tuple[str, ...]) -> tuple[str, int] | None:
        """What replaces the use, and where that ends."""
        name, text, end = match["name"], match.string, match.end()
        if name in active or len(active) >= MAX_DEPTH:
            return None
        if not (macro := self._local.get(name) or self._find(name)):
            return None
        replaced = macro.text
        if macro.parameters is not None:
            listed = text.startswith("(", end) and split_list(text, end, angles=False)
            self._budget -= (listed[1] if listed else len(text)) - end
            if not listed:
                return None
            arguments = [_without_comments(text[a:b]) for a, b in listed[0]]
            if "##" not in macro.text:
                arguments = [self.expand(one, (*active, "")) for one in arguments]
            replaced, end = _substituted(macro, arguments), listed[1]
        self._budget -= len(replaced)
        replaced = self.expand(replaced, (*active, name))
        # A macro may choose another by the number of its arguments, and leave the call to that.
        chosen = replaced.strip().isidentifier() and CALLED.match(text, end)
        if chosen and (listed := split_list(text, chosen.end() - 1, angles=False)):
            replaced = self.expand(replaced + text[end : listed[1]], (*active, name))
            end = listed[1]
        elif macro.parameters is None and not LEAVES.search(replaced):
            # A constant is known by its name, which documentation uses too.
            return None
        return None if self._is_guessed(name) and not LEAVES.search(replaced) else (replaced, end)


def _substituted(macro: Macro, arguments: list[str]) -> str:
    names = macro.parameters or ()
    if macro.is_variadic:
        arguments = [*arguments[: len(names) - 1], ",".join(arguments[len(names) - 1 :])]
    values = dict.fromkeys(names, "") | dict(zip(names, arguments, strict=False))
    pieces: list[str] = []
    for piece in PIECE.findall(macro.text):
        if piece.strip() == "##":
            continue
        if piece in values:
            value = values[piece].strip()
            # Only its first use keeps an argument's line breaks.
            values[piece] = value.replace("\n", " ")
            if not value and piece == names[-1] and macro.is_variadic:
                pieces = ["".join(pieces).rstrip().removesuffix(",")]
            pieces.append(value)
        else:
            pieces.append('""' if piece.startswith("#") else piece)
    return "".join(pieces)
