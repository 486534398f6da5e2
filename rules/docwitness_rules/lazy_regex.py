"""Regular expressions that are compiled when they are first used.

A small patch needs few of a module's patterns, and compiling them all is a quarter of its run.
"""

import re
from typing import Any, AnyStr, cast

ATTRIBUTES = [name for name in dir(re.Pattern) if name[0] != "_" and name != "flags"]


class LazyRegex:
    """Once it is used, it has the compiled pattern's methods as its own."""

    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self.flags = pattern, flags


class _Unused(LazyRegex):
    def __getattr__(self, name: str) -> Any:
        compiled = re.compile(self.pattern, self.flags)
        for each in ATTRIBUTES:
            setattr(self, each, getattr(compiled, each))
        # A class with `__getattr__` is slower to give any attribute, also one that is there.
        self.__class__ = LazyRegex  # type: ignore[assignment]
        return getattr(compiled, name)


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, but the functions of `re` do not take it, and no `match.re` is it.

    Its `flags` are those given here, without any that stand in the pattern.
    """
    return cast("re.Pattern[AnyStr]", _Unused(pattern, flags))
