"""Gathers what other tools' configuration says. What cannot be used is reported, not fatal."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from docwitness_rules.config import Config
from docwitness_rules.errors import InputError
from docwitness_rules.patterns import PathList, compiled
from docwitness_rules.report import Skipped


class Inherited:
    def __init__(self) -> None:
        self.words: set[str] = set()
        self.excludes: list[PathList] = []
        self.ignored_text: list[str] = []
        self.ignored_words: list[str] = []
        self._unusable: list[Skipped] = []
        self._path = ""

    @contextmanager
    def reading(self, path: str) -> Iterator[None]:
        self._path = path
        try:
            yield
        except InputError as error:
            self._unusable.append(Skipped(path, str(error).removeprefix(f"{path}: ")))

    def usable(self, regexes: Iterable[str]) -> Iterator[str]:
        """Those of the regular expressions that RE2 takes."""
        for regex in regexes:
            # Rust's flag R makes `$` match before CR, and our text has none.
            regex = re.sub(r"\(\?([imsU]*)R([imsU]*)\)", r"(?\1\2)", regex)
            with self.reading(self._path):
                try:
                    compiled(regex)
                except InputError as error:
                    raise InputError(f"the pattern {regex[:80]!r} is not used: {error}") from error
                yield regex

    def added_to(self, config: Config) -> Config:
        return config._replace(
            words=tuple(sorted({word.lower() for word in self.words}.union(config.words))),
            inherited_excludes=tuple(paths for paths in self.excludes if paths.patterns),
            ignored_text=_any_of(self.ignored_text),
            ignored_words=_any_of(self.ignored_words),
            unusable=tuple(dict.fromkeys(self._unusable)),
        )


def _any_of(regexes: list[str]) -> str | None:
    return "|".join(f"(?:{regex})" for regex in regexes if regex) or None


def strings(value: Any) -> list[str]:
    """The strings of a setting that may hold one, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
