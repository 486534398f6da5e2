"""Patterns from a repository's configuration.

They come from strangers, so RE2 matches them, in time linear in the text. Python's `re` can take
hours over `*a*a*a*a*a*a*b`.
"""

import functools
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from docwitness_rules.errors import InputError

PATH_LIST_BYTES = 64 * 2**20
REGEX_BYTES = 8 * 2**20
# Each match may cost a pass over the rest of the text, so their number is bounded too.
SEARCHED_CHARACTERS = 2**29


class PathList:
    """Regular expressions for whole paths, each with a verdict. The last that matches decides."""

    def __init__(self, patterns: Iterable[tuple[str, bool]] = ()) -> None:
        self.patterns = tuple(patterns)

    def __repr__(self) -> str:
        return f"PathList({self.patterns!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PathList) and self.patterns == other.patterns

    def __reduce__(self) -> tuple[Any, ...]:
        return PathList, (self.patterns,)

    def verdict(self, path: str) -> bool | None:
        if not self.patterns:
            return None
        matches = self._automaton.Match(path.encode(errors="replace"))
        return self.patterns[max(matches)][1] if matches else None

    @functools.cached_property
    def _automaton(self) -> Any:
        import re2

        automaton = re2.Set.FullMatchSet(_options(PATH_LIST_BYTES))
        try:
            for pattern, _ in self.patterns:
                automaton.Add(f"(?s){pattern}".encode(errors="replace"))
            automaton.Compile()
        except re2.error as error:
            raise InputError("the configuration's path patterns are too many to match") from error
        return automaton


@functools.lru_cache(maxsize=16)
def compiled(pattern: str) -> Any:
    """Raises `InputError` for what RE2 does not take, such as a look-behind."""
    import re2

    try:
        return re2.compile(_encodable(pattern), _options(REGEX_BYTES))
    except re2.error as error:
        raise InputError(error.args[0].decode(errors="replace")[:200]) from error


def matching_spans(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    matches = compiled(pattern).finditer(_encodable(text))
    return (match.span() for match in islice(matches, SEARCHED_CHARACTERS // (len(text) + 1)))


def occurs(pattern: str, text: str) -> bool:
    return bool(compiled(pattern).search(_encodable(text)))


def _encodable(text: str) -> str:
    """Each byte that was not UTF-8 becomes one question mark, so offsets stay."""
    return text.encode(errors="replace").decode()


def _options(memory: int) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    return options
