"""What is stored about one TableGen file."""

from typing import NamedTuple

from docwitness_rules.ops.schema import OpSchema, Topic

DocSpan = tuple[Topic, int, int]
# The definitions of a listing, each with its members and with the docs that the file holds.
Described = list[tuple[OpSchema, list[DocSpan]]]


class Listing(NamedTuple):
    # Each with its kind and its names alone, and where it starts.
    definitions: tuple[tuple[OpSchema, int], ...]
    # Dialects that may have more than we can see.
    open: frozenset[str]
    # False if it may define anything at all.
    complete: bool
