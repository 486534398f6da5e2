"""Tells in one quick pass which of many slow patterns cannot match a text.

RE2 runs a looser form of each pattern, so a screen cannot drift apart from what it guards.
"""

import functools
import re
from collections.abc import Collection, Iterable

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.searching import Searcher

# The two libraries agree on spaces, words and case only in printable ASCII.
UNUSUAL = rb"[^\t\n -~]"
PIECE = lazy_regex(
    r"(?P<position>\\[AZbB]|[$^])"
    r"|(?P<look>\(\?<?[=!])"
    r"|(?P<reference>\(\?P=\w++\)|\\[1-9]\d*+)"
    r"|(?P<condition>\(\?\(\w++\))"
    r"|(?P<flags>\(\?[ims]++\))"
    r"|(?P<foreign>\(\?(?:#|[ims-]*+[aux])|\\[NU]|\\u00[0-7])"
    r"|(?P<group>\((?:\?>|\?P<\w++>|\?[ims-]*+:)?)"
    r"|(?P<repeat>[*+?]|\{(?!\})\d*+,?\d*+\})[+?]?"
    r"|\[(?P<members>\^?\]?(?>\\.|[^\]])*+)\]|\\u\w{4}|\\?.",
    re.DOTALL,
)
# As the `foreign` pieces, these are rare, and RE2 lacks them or reads them otherwise.
FOREIGN_MEMBER = lazy_regex(r"\[:|\\[bNU]|\\u00[0-7]")
# Other escapes are matched too, or the `u` of `\\underline` would start one.
BEYOND_ASCII = lazy_regex(r"\\u\w{4}|\\?[^\x00-\x7f]|(?P<other>\\.)")
INLINE_FLAGS = {re.IGNORECASE: "(?i)", re.DOTALL: "(?s)", re.VERBOSE: "(?x)"}


class Screen:
    """Each group of patterns has a name."""

    def __init__(self, **groups: Iterable[re.Pattern[str]]) -> None:
        self._groups = groups

    def passing(self, text: str) -> Collection[str]:
        """A group that is left out has no match in the text, nor in any part of it."""
        searcher, names = self._compiled
        found = searcher.found_in(text.encode("utf-8", "surrogatepass"))
        return self._groups if UNUSUAL in found else [name for one in found for name in names[one]]

    @functools.cached_property
    def _compiled(self) -> tuple[Searcher, dict[bytes, list[str]]]:
        names: dict[bytes, list[str]] = {}
        for name, patterns in self._groups.items():
            for pattern in patterns:
                flags = "".join(text for flag, text in INLINE_FLAGS.items() if pattern.flags & flag)
                names.setdefault(loosened(flags + pattern.pattern).encode(), []).append(name)
        return Searcher([*names, UNUSUAL], literal=False), names


def loosened(pattern: str) -> str:
    """For RE2, without what looks around or back. Counts go too, as they make automata large."""
    pieces: list[str] = []
    # For each open group: where its pieces start, and whether it only looks.
    groups: list[tuple[int, bool]] = []
    for piece in PIECE.finditer(pattern):
        kind, text = piece.lastgroup, piece[0]
        if kind == "foreign" or FOREIGN_MEMBER.search(piece["members"] or ""):
            # The empty pattern rules nothing out.
            return ""
        if kind in ("look", "condition", "group"):
            groups.append((len(pieces), kind == "look"))
        if kind == "position":
            text = "(?:)"
        elif kind == "reference":
            text = "(?s:.*)"
        elif kind == "condition":
            text = "(?:|"
        elif kind == "group" and not text.endswith(":"):
            text = "(?:"
        elif kind == "repeat":
            text = _uncounted(piece["repeat"])
        elif text == ")":
            start, only_looks = groups.pop()
            if only_looks:
                pieces[start:] = ["(?:"]
        pieces.append(text)
    return BEYOND_ASCII.sub(lambda found: found["other"] or r"\x80", "".join(pieces))


def _uncounted(repeat: str) -> str:
    if not repeat.startswith("{"):
        return repeat
    return "*" if repeat[1] in "0," else "+"
