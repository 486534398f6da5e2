"""Masks the markers at the start of a comment's lines."""

import functools
import re


def without_markers(comment: str, markers: re.Pattern[str]) -> str:
    """The pattern is one group that begins with a line break, which is found faster than `^`."""
    if "\n" in comment:
        return _line_by_line(comment, markers)
    marker = markers.match("\n" + comment)
    return comment[marker.end() - 1 :].rjust(len(comment)) if marker else comment


# Most files open with the same licence.
@functools.lru_cache(256)
def _line_by_line(comment: str, markers: re.Pattern[str]) -> str:
    parts = markers.split("\n" + comment)
    parts[1::2] = map(_spaces, parts[1::2])
    return "".join(parts)[1:]


@functools.lru_cache(256)
def _spaces(marker: str) -> str:
    return "\n".ljust(len(marker))
