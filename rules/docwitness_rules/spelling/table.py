"""A read-only multimap from strings to 16-bit numbers, mapped from a file and never parsed.

The file holds the sorted CRC-32 of each key, then the values in the same order. Keys are not
stored, so about one absent key in 10,000 seems present.
"""

import mmap
import os
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from zlib import crc32

DATA = os.path.join(os.path.dirname(__file__), "data")
HASH_BYTES, VALUE_BYTES = 4, 2
# Ends every table, so that a search never runs off it.
LAST_ROW = (0xFFFFFFFF, 0)


class Table:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            view = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        middle = len(view) // (HASH_BYTES + VALUE_BYTES) * HASH_BYTES
        self._hashes = view[:middle].cast("I")
        self._values = view[middle:].cast("H")

    def get(self, key: str) -> int:
        """The value of a key, or 0. Of keys that clash, the one with the larger value wins."""
        wanted = crc32(key.encode())
        row = bisect_right(self._hashes, wanted) - 1
        return self._values[row] if self._hashes[row] == wanted else 0

    def gather(self, keys: Iterable[str]) -> set[int]:
        """Every value of each of the keys."""
        hashes, found = self._hashes, set()
        last = len(hashes) - 1
        for wanted in map(crc32, map(str.encode, keys)):
            row = bisect_left(hashes, wanted)
            while hashes[row] == wanted and row < last:
                found.add(self._values[row])
                row += 1
        return found


def packed(items: Iterable[tuple[str, int]]) -> bytes:
    """The content of a table's file."""
    rows = sorted({(crc32(key.encode()), value) for key, value in items})
    hashes, values = zip(*rows, LAST_ROW, strict=True)
    return array("I", hashes).tobytes() + array("H", values).tobytes()
