"""Runs only those rules on a passage that may find something in it. Most passages need none."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from docwitness_rules.checks.markup.rendered import Findings, Rendered
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen

Text = TypeVar("Text", bound=Rendered)
Finder = Callable[[Text], Findings]
CLUES: dict[Finder[Any], list[re.Pattern[str]]] = {}
ANYTHING = [lazy_regex("")]


def needs(*clues: str | re.Pattern[str]) -> Callable[[Finder[Text]], Finder[Text]]:
    """Declares that a rule finds nothing unless one of the patterns matches the raw passage."""

    def declare(rule: Finder[Text]) -> Finder[Text]:
        CLUES[rule] = [lazy_regex(clue) if isinstance(clue, str) else clue for clue in clues]
        return rule

    return declare


class Rules(Generic[Text]):
    """They run in their order. One that declares no clue runs on every passage."""

    def __init__(self, *rules: Finder[Text]) -> None:
        self.all = {rule.__module__: rule for rule in rules}
        self._screen = Screen(**{name: CLUES.get(x, ANYTHING) for name, x in self.all.items()})

    def may_apply(self, texts: Iterable[str]) -> bool:
        """To any of these, in one pass."""
        return bool(self._screen.passing("\n\n".join(texts)))

    def findings(self, text: Text) -> Findings:
        passing = self._screen.passing(text.text)
        for name, rule in self.all.items() if passing else ():
            if name in passing:
                yield from rule(text)
