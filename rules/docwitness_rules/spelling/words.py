"""The words of a document. They are sifted in bulk, and only a suspect is looked at in its place."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, compress, count

from docwitness_rules.document import Document
from docwitness_rules.readers.parts import Prose, blanked
from docwitness_rules.spelling.place import Word

# These stay attached, so that an identifier is one token and never passes for a word.
_ATTACHED = b"0123456789_`@\\$%^~"
_FOLD = bytes(
    byte | 0x20 if bytes([byte]).isalpha() else byte if byte in _ATTACHED + b"'" else 0x20
    for byte in range(256)
)
SEPARATOR = "\n0\n"
QUOTE = re.compile(r"'(?:(?![a-z])|(?<![a-z]'))")
CHECK_LINE = re.compile(r"CHECK[\w-]*:.*")
LICENCE_OPENING = re.compile(r"Copyright|Licensed (?:to|under)|Permission is|IMPORTANT: READ")
LICENCE_CLOSINGS = ("under the License.", "SUCH DAMAGE", "such damage", "SOFTWARE.", "licenses/>")
LICENCE_WITHIN = 3500


class Words:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.passages = sorted(map(_without_boilerplate, document.prose))
        self.text = SEPARATOR.join(["", *(passage.text for passage in self.passages), ""])
        # One byte a character, so that offsets stay as they are.
        narrow = self.text.replace("\u2019", "'").encode("ascii", "replace")
        self._folded = QUOTE.sub(" ", narrow.translate(_FOLD).decode())
        # In lower case. The first and the last are never words.
        self.tokens = self._folded.split()
        self.distinct = set(self.tokens)

    def where(self, wanted: Iterable[str]) -> Iterator[int]:
        """The indexes of these tokens."""
        present = self.distinct.intersection(wanted)
        return compress(count(), map(present.__contains__, self.tokens if present else ()))

    def at(self, indexes: Iterable[int]) -> Iterator[tuple[int, Word]]:
        """Each of these tokens in its place, in order."""
        wanted = set(indexes)
        offset = 0
        # Walking over every equal token keeps the search from stopping at the wrong one.
        for index in self.where({self.tokens[index] for index in wanted}):
            token = self.tokens[index]
            start = self._folded.index(f" {token} ", offset) + 1
            offset = start + len(token)
            if index in wanted:
                yield index, self.between(start, offset)

    def between(self, start: int, end: int) -> Word:
        """The word at these offsets of `text`."""
        number = bisect_right(self._starts, start) - 1
        return Word(self.passages[number], start - self._starts[number], end - self._starts[number])

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (len(passage.text) + len(SEPARATOR) for passage in self.passages)
        return list(accumulate(lengths, initial=len(SEPARATOR)))


def _without_boilerplate(passage: Prose) -> Prose:
    """Licences and FileCheck patterns are most of the comments of some trees."""
    text = passage.text
    if "CHECK" in text:
        text = CHECK_LINE.sub(lambda line: "0".ljust(len(line[0])), text)
    if passage.start < LICENCE_WITHIN and len(text) > 200:
        last = max(text.rfind(closing, 0, LICENCE_WITHIN) for closing in LICENCE_CLOSINGS)
        if last >= 0 and (opening := LICENCE_OPENING.search(text, 0, last)):
            text = blanked(text, [(opening.start(), last)])
    return passage if text is passage.text else passage._replace(text=text)
