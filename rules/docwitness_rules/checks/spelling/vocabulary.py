"""The repository's own words. They are evidence and no allow-list, because typos get copied."""

import functools
import math
import string

from docwitness_rules.checks.spelling.lexicon import accepted
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.questions import tally

# A repository's own terms show early in its files, and reading all of each would double a scan.
SAMPLED_BYTES = 6000
# Between these numbers of files, the doubt grows from nothing to its maximum.
FILES_OF_A_TYPO, FILES_OF_A_TERM = 2, 16
# What the commonest term takes off the log odds of a typo.
MAX_DOUBT = 6.0
_LETTERS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256)).lower()


@tally(cap=FILES_OF_A_TERM)
def files_with(document: Document) -> set[str]:
    sample = document.data[:SAMPLED_BYTES]
    # The last word may be cut short.
    opening, _, rest = sample.rstrip(string.ascii_letters.encode()).partition(b"\n\n")
    return _unlisted_in_opening(opening) | _unlisted_in(rest)


def _unlisted_in(data: bytes) -> set[str]:
    return set(data.translate(_LETTERS).decode().split()) - accepted()


# Most files open with the same licence.
_unlisted_in_opening = functools.lru_cache(32)(_unlisted_in)


def doubt(word: str, evidence: Evidence) -> float:
    """How much its spread over the repository speaks for a word, in log odds."""
    spread = max(evidence.ask(files_with, word) / FILES_OF_A_TYPO, 1)
    return MAX_DOUBT * math.log(spread, FILES_OF_A_TERM / FILES_OF_A_TYPO)
