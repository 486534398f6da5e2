"""Masks the markers at the start of a comment's lines."""

import functools
import re


# Most files open with the same licence.
@functools.lru_cache(256)
def without_markers(comment: str, markers: re.Pattern[str]) -> str:
    """The pattern is one group that begins with a line break, which is found faster than `^`."""
    parts = markers.split("\n" + comment)
    parts[1::2] = map(_spaces, parts[1::2])
    return "".join(parts)[1:]


@functools.lru_cache(256)
def _spaces(marker: str) -> str:
    return "\n".ljust(len(marker))
