"""The words of a document, sifted in bulk so that only a few are looked at in their context."""

import re
import string
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, compress, count

from docwitness_rules.checks.spelling.lexicon import accepted
from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.verbatim import Verbatim
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.embedded import embedded_prose
from docwitness_rules.text.parts import Prose

# These stay attached, so that an identifier is one token and never passes for a word.
_KEPT = (string.ascii_letters + string.digits + "'_`@\\$%^~").encode()
_FOLD = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256))
# Between two passages stands a token that is no word, so that no pair of words spans them.
SEPARATOR = "\n0\n"
QUOTE = lazy_regex(r"'(?:(?![a-z])|(?<![A-Za-z]'))")
# What word processors make of spaces, apostrophes and hyphens.
PLAIN = dict(zip("\u00a0\u2009\u202f\u200b\ufeff\u2019\u2010\u2011", "     '--", strict=True))
TYPESET = lazy_regex(f"[{''.join(PLAIN)}]")
CHECK_PREFIXES = lazy_regex(r"-check-prefix(?:es)?[= ]([A-Z][A-Z\d_,-]*)")
# Keeps the pattern that is built from them small.
MAX_PREFIXES = 50
LICENCE_OPENING = lazy_regex(r"Copyright|Licensed (?:to|under)|Permission is|IMPORTANT: READ")
LICENCE_CLOSINGS = ("under the License.", "SUCH DAMAGE", "such damage", "SOFTWARE.", "licenses/>")
# The longest common header, OpenCV's, ends well within this many characters.
LICENCE_WITHIN = 3500


class Words:
    """`is_watched` picks the tokens that `where` can find. One pass finds them all."""

    def __init__(self, document: Document, is_watched: Callable[[str], object] = bool) -> None:
        self.document = document
        self._verbatim = Verbatim(document)
        self.embedded = embedded_prose(document)
        self.passages = sorted([*document.prose, *self.embedded])
        if not document.text.isascii():
            self.passages = list(map(_with_plain_punctuation, self.passages))
        texts = [passage.text for passage in self.passages]
        self.text = _without_boilerplate(SEPARATOR.join(["", *texts, ""]))
        # One byte a character, so that offsets stay as they are.
        narrow = self.text.encode("ascii", "replace")
        self._folded = QUOTE.sub(" ", narrow.translate(_FOLD).decode())
        # The first and the last are never words.
        self.tokens = self._folded.split()
        self.distinct = set(self.tokens)
        self.watched = set(filter(is_watched, self.distinct))
        self.unlisted = self.watched - accepted()
        self._indexes = list(compress(count(), map(self.watched.__contains__, self.tokens)))
        self._watched_tokens = [self.tokens[index] for index in self._indexes]

    def where(self, wanted: Iterable[str]) -> list[int]:
        """The indexes of these tokens."""
        if not (present := self.watched.intersection(wanted)):
            return []
        return list(compress(self._indexes, map(present.__contains__, self._watched_tokens)))

    def at(self, indexes: Iterable[int]) -> Iterator[tuple[int, Word]]:
        """Each of these tokens with its context. The indexes must ascend."""
        offset = searched = 0
        for index in indexes:
            token = self.tokens[index]
            # Equal tokens in between must be passed over.
            for _ in range(self.tokens[searched : index + 1].count(token)):
                offset = self._folded.index(f" {token} ", offset) + 1 + len(token)
            searched = index + 1
            yield index, self.between(offset - len(token), offset)

    def between(self, start: int, end: int) -> Word:
        """The word at these offsets of `text`."""
        number = bisect_right(self._starts, start) - 1
        shift = self._starts[number]
        return Word(self.passages[number], start - shift, end - shift, self._verbatim)

    @cached_property
    def _starts(self) -> list[int]:
        lengths = (len(passage.text) + len(SEPARATOR) for passage in self.passages)
        return list(accumulate(lengths, initial=len(SEPARATOR)))


def _with_plain_punctuation(passage: Prose) -> Prose:
    if passage.text.isascii():
        return passage
    return passage._replace(text=TYPESET.sub(lambda mark: PLAIN[mark[0]], passage.text))


def _without_boilerplate(text: str) -> str:
    """Licences and FileCheck patterns are most of the comments of some trees."""
    last = max([text.rfind(closing, 0, LICENCE_WITHIN) for closing in LICENCE_CLOSINGS])
    if last >= 0 and (opening := LICENCE_OPENING.search(text, 0, last)):
        text = text[: opening.start()].ljust(last) + text[last:]
    declared = ",".join(CHECK_PREFIXES.findall(text)[:MAX_PREFIXES])
    prefixes = sorted({"CHECK", *filter(None, declared.split(","))})[:MAX_PREFIXES]
    line = rf"(?:{'|'.join(prefixes)})[A-Z\d_-]{{0,30}}:.*"
    return re.sub(rf"{line}(?>\s++{line})*+", lambda lines: "0".ljust(len(lines[0])), text)
