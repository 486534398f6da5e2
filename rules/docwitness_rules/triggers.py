"""Finds the triggers of all checks in one pass. Searching for each takes ten times as long."""

import functools
from typing import Any

import re2

from docwitness_rules.registry import all_checks


@functools.cache
def _searcher() -> tuple[Any, list[bytes]]:
    triggers = sorted({trigger for check in all_checks() for trigger in check.triggers})
    options = re2.Options()
    options.encoding, options.literal = re2.Options.Encoding.LATIN1, True
    searcher = re2.Set.SearchSet(options)
    for trigger in triggers:
        searcher.Add(trigger)
    searcher.Compile()
    return searcher, triggers


def triggers_in(data: bytes) -> frozenset[bytes]:
    searcher, triggers = _searcher()
    return frozenset(triggers[number] for number in searcher.Match(data) or ())
