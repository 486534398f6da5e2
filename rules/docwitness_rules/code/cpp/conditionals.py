"""Pairs each `#endif` with its `#if`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from docwitness_rules.code.cpp.preprocessor import NOT_STRUCTURE
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.slash_comments import COMMENT

BRANCH = lazy_regex(r"#[ \t]*+(if|el|endif)(?:n?def|se|if(?:n?def)?)?\b((?>[^\n\\]++|\\\n?)*+)")
COMMENTS = lazy_regex(COMMENT)


class Conditional(NamedTuple):
    # Of its `#if`.
    start: int
    # Those of all its branches, without comments.
    conditions: tuple[str, ...]
    # What follows `#endif` on its line.
    tail_start: int
    tail: str


def glance_at_conditionals(text: str) -> list[Conditional]:
    """Quick, but it also takes what looks like a directive in a comment or a literal."""
    return _paired(BRANCH.finditer(text))


def read_conditionals(text: str) -> list[Conditional]:
    branches = (BRANCH.match(text, token.start()) for token in NOT_STRUCTURE.finditer(text))
    return _paired(filter(None, branches))


def _paired(branches: Iterable[re.Match[str]]) -> list[Conditional]:
    found = []
    opened: list[list[re.Match[str]]] = []
    for branch in branches:
        if branch[1] == "if":
            opened.append([branch])
        elif opened and branch[1] == "el":
            opened[-1].append(branch)
        elif opened:
            own = opened.pop()
            conditions = tuple(COMMENTS.sub("", each[2]).strip() for each in own)
            found.append(Conditional(own[0].start(), conditions, branch.start(2), branch[2]))
    return found
