"""Counts the words and word pairs of one package."""

import pickle
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lexicon.packages import Package

# Stands for punctuation, and for anything else that is not a word.
BREAK = "."
SENTENCE = re.compile(r"[a-z] [a-z]+ [a-z]")
TOKEN = re.compile(r"([(\"*]*)([A-Za-z][a-z]*(?:'[a-z]+)?(?:-[A-Za-z][a-z]*)*)([)\"*.,;:!?]*)")
LETTERS = bytes(byte if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256))
NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")


class Counts(NamedTuple):
    words: Counter[str]
    pairs: Counter[str]
    # The parts of the identifiers in its code.
    names: set[str]


def counts_of(package: Package, downloads: Path) -> Counts:
    saved = downloads / f"{package.name}.counts"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(tuple(_count(package, downloads))))
    return Counts(*pickle.loads(saved.read_bytes()))


def _count(package: Package, downloads: Path) -> Counts:
    # A line counts once, however often it was copied.
    lines: dict[str, None] = {}
    names: set[bytes] = set()
    for document in package.documents(downloads):
        done, code = 0, []
        for passage in document.passages:
            code.append(document.text[done : passage.start])
            done = passage.end
        code.append(document.text[done:])
        names.update(" ".join(code).encode("ascii", "replace").translate(LETTERS).split())
        for prose in document.prose:
            lines.update(dict.fromkeys(map(str.strip, prose.text.split("\n"))))
    tokens = " \0 ".join(filter(SENTENCE.search, lines)).split()
    read = {token: _words(token) for token in set(tokens)}
    words = [word for token in tokens for word in read[token]]
    pairs = Counter(map(" ".join, pairwise(words)))
    parts = set(map(str.lower, NAME_PART.findall(b" ".join(names).decode())))
    return Counts(Counter(words), pairs, parts)


def _words(token: str) -> list[str]:
    if not (match := TOKEN.fullmatch(token)):
        return [BREAK]
    opening, word, closing = match.groups()
    return [BREAK] * bool(opening) + word.lower().split("-") + [BREAK] * bool(closing)
