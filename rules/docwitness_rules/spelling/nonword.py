"""A word that is not in the lexicon, and is one edit away from a common word."""

import functools
import os
import re
from collections.abc import Iterator
from string import ascii_lowercase

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.questions import tally
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

RULE = Rule(
    "spelling/nonword",
    "warning",
    __doc__,
    (
        Example({"io.py": "# Flush the pendng rows.\n"}, (("pendng", "pending"),)),
        Example({"io.py": "# Flush the `pendng` rows.\n"}),
    ),
)
WORD = re.compile(r"`[^`\n]*+`|(?<![^\s(])([a-z]{6,30})(?=[.,;:)]?(?:\s|$))")
LETTERS = bytes(c if chr(c) in ascii_lowercase else 32 for c in range(256))
COMMON_SIZE = 50
ESTABLISHED_FILES = 6


@functools.cache
def _lexicon() -> dict[str, int]:
    sizes: dict[str, int] = {}
    with open(os.path.join(os.path.dirname(__file__), "data/words.txt")) as lines:
        for size, *words in map(str.split, lines):
            sizes.update(dict.fromkeys(words, int(size)))
    return sizes


@tally(cap=ESTABLISHED_FILES)
def vocabulary(document: Document) -> set[str]:
    return set(document.data.lower().translate(LETTERS).decode().split())


@functools.lru_cache(maxsize=2**16)
def _correction(word: str) -> str | None:
    cuts = [(word[:i], word[i:]) for i in range(1, len(word))]
    edits = [a + b[1:2] + b[0] + b[2:] for a, b in cuts] + [a + b[1:] for a, b in cuts[:-1]]
    edits += [a + c + b[skip:] for a, b in cuts[:-1] for c in ascii_lowercase for skip in (0, 1)]
    return next((edit for edit in edits if _lexicon().get(edit, 100) <= COMMON_SIZE), None)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    lexicon, known = _lexicon(), 0
    for prose in document.prose:
        for match in WORD.finditer(prose.text):
            word = match[1]
            if not word or word in lexicon or word in evidence.config.words:
                known += bool(word)
            elif (fix := _correction(word)) and evidence.ask(vocabulary, word) < ESTABLISHED_FILES:
                span = prose.start + match.start(), prose.start + match.end()
                yield Contradicted(RULE.id, *span, f"`{word}` should be `{fix}`", fix, cause=word)
    yield Holds(claims=known)
