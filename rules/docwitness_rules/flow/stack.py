"""Gives a deeply recursive run one large block for its frames.

CPython keeps frames in blocks of 16 KiB, and maps and unmaps one whenever a call crosses the end of
the last. A run crosses such ends all the time. A frame that fills half of a larger block leaves the
other half to the frames that follow.
"""

from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")
# Of a word each. Pages that are never touched cost nothing.
SLOTS = 2**16


def on_roomy_stack(work: Iterator[T]) -> list[T]:
    """All that it yields. To map the block takes as long as a small run, so do it once a file."""
    return list(work)


on_roomy_stack.__code__ = on_roomy_stack.__code__.replace(co_stacksize=SLOTS)
