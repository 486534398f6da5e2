"""Finds the triggers and marks of all checks in one pass."""

import functools

from docwitness_rules.registry import all_checks
from docwitness_rules.searching import Searcher


@functools.cache
def _searcher() -> Searcher:
    return Searcher(mark for check in all_checks() for mark in check.triggers + check.marks)


def triggers_in(data: bytes) -> frozenset[bytes]:
    return _searcher().found_in(data)
