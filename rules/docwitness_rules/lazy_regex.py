"""Regular expressions that are compiled when they are first used.

A small patch needs few of a module's patterns, and compiling them all is a quarter of its run.
"""

import re
from typing import Any, AnyStr, cast


class LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self.flags), name)
        # The next look-up finds it without coming here.
        setattr(self, name, value)
        return value


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, but the functions of `re` do not take it, and no `match.re` is it.

    Its `flags` are those given here, without any that stand in the pattern.
    """
    return cast("re.Pattern[AnyStr]", LazyRegex(pattern, flags))
