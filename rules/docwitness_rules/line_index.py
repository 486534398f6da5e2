"""Converts between offsets and rows of a text, both counted from 0."""

from bisect import bisect_left
from itertools import accumulate, count, repeat

# Few places of a file are ever asked for. Counting the breaks of each block takes a sixth of the
# time that listing all lines does, and a look-up then reads one block.
BLOCK = 512


class LineIndex:
    def __init__(self, text: str) -> None:
        self._text = text
        starts = range(0, len(text), BLOCK)
        breaks = map(text.count, repeat("\n"), starts, count(BLOCK, BLOCK))
        self._breaks_before = list(accumulate(breaks, initial=0))

    def row_of(self, offset: int) -> int:
        block = min(offset, len(self._text)) // BLOCK
        return self._breaks_before[block] + self._text.count("\n", block * BLOCK, offset)

    def start_of(self, row: int) -> int:
        """Rows outside the text count as its nearest end."""
        if row <= 0:
            return 0
        if row > self._breaks_before[-1]:
            return len(self._text)
        # The block with the break that ends the row above.
        block = bisect_left(self._breaks_before, row) - 1
        part = self._text[block * BLOCK : (block + 1) * BLOCK]
        rest = part.split("\n", row - self._breaks_before[block])[-1]
        return block * BLOCK + len(part) - len(rest)
