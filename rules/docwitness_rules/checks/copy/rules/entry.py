"""Two parameters have one description, which names one of them where their names differ.

`width` and `height` both say "The width of the image".
"""

import re
from collections.abc import Iterator
from itertools import permutations

from docwitness_rules.checks.copy.siblings import MAX_COPIES, VAGUE, is_compared
from docwitness_rules.code.name_words import one_difference, words_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.entries import LISTS_PARAMETERS
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Contradicted, Place, Verdict

SOURCE = """\
/// @param width The width in pixels.
/// @param height The {} in pixels.
void crop(int width, int height);
"""
RULE = Rule(
    "copy/entry",
    "warning",
    __doc__,
    (
        Example({"crop.h": SOURCE.format("width")}, (("width", "height"),)),
        Example({"crop.h": SOURCE.format("height")}),
    ),
)
# Both may be measured from one of them, as in "Offset from the start".
REFERS = lazy_regex(r"(?i)\b(?:from|relative to)\s++(?:the\s++)?\Z")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for declaration in document.declarations_where(LISTS_PARAMETERS.search):
        by_text: dict[str, list[Entry]] = {}
        for entry in declaration.entries:
            by_text.setdefault(entry.text.strip(), []).append(entry)
        for entries in by_text.values():
            done = set()
            for own, other in permutations(entries if len(entries) <= MAX_COPIES else (), 2):
                if (
                    own.start != other.start
                    and own not in done
                    and (found := _copied(own, other, document))
                ):
                    done.add(own)
                    yield found


def _copied(own: Entry, other: Entry, document: Document) -> Contradicted | None:
    pair = one_difference(own.name, other.name)
    if not pair or any(map(VAGUE.fullmatch, pair)):
        return None
    mine, theirs = pair
    if theirs not in own.text.lower():
        return None
    said = re.search(rf"(?i)(?<![@\\]p )(?<![\w`]){theirs}s?\b", own.text)
    if not said or theirs in words_of(own.name):
        return None
    if any(word.startswith(mine[:4]) for word in words_of(own.text)):
        return None
    before, after = own.text[: said.start()], own.text[said.end() :]
    if REFERS.search(before) or is_compared(own.text, said.start()) or after.startswith(" and "):
        return None
    start, end = (own.start + offset for offset in said.span())
    message = f'{own.name} has the description of {other.name}, which says "{said[0]}"'
    witness = Place(document.path, document.line_of(other.name_start))
    return Contradicted(
        RULE.id, start, end, message, mine if said[0] == theirs else None, own.name, witness
    )
