"""The words of code in C's family, outside its comments."""

import functools
import re

from docwitness_rules.lazy_regex import lazy_regex

# Strings stay, as macros and bindings make names of them. A `/*` inside one is no comment.
COMMENT = lazy_regex(rb"/(?:/[^\n]*+|(?<![\w\"/*.]/)\*(?>[^*]++|\*(?!/))*+)")
TABLE = lazy_regex(rb"\{[\d\s,.+-]{200,},")
WORD_BYTES = bytes(b if b < 128 and (chr(b).isalnum() or b == ord("_")) else 32 for b in range(256))


# Two indexes ask for the same file in turn.
@functools.lru_cache(maxsize=1)
def without_comments(data: bytes) -> bytes:
    """And without tables of numbers, which are most of the text of some libraries."""
    return TABLE.sub(b"{", COMMENT.sub(b" ", data))


def words_in(data: bytes, *ignored: re.Pattern[bytes]) -> list[str]:
    """Without numbers, of which a table of weights has more than its project has names."""
    code = without_comments(data)
    for pattern in ignored:
        code = pattern.sub(b" ", code)
    return [word for word in distinct_words(code) if word >= "A"]


def distinct_words(code: bytes) -> list[str]:
    return b" ".join(set(code.translate(WORD_BYTES).split())).decode().split()
