"""Decides which of two definitions a text that both have was written for."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from docwitness_rules.code.adapters import read_documented
from docwitness_rules.code.declarations import declarations_of
from docwitness_rules.code.name_words import WORD, are_alike, one_difference, words_of
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.code.words import distinct_words
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Contradicted, Place

# A text that more definitions have is shared on purpose.
MAX_COPIES = 6
MIN_WORDS = 3
# Other pairs may be synonyms, as `print` and `dump` are, or both be true of one function.
OPPOSITES = frozenset(
    frozenset(pair.split("/"))
    for pair in """
    get/set read/write load/save load/store open/close push/pop start/stop begin/end
    start/end add/remove insert/remove insert/erase enable/disable encode/decode retain/release
    acquire/release create/destroy send/receive send/recv import/export parse/print upload/download
    increment/decrement add/subtract add/sub multiply/divide gather/scatter min/max minimum/maximum
    first/last left/right forward/backward floor/ceil row/column input/output width/height
    real/imag host/device cpu/gpu static/dynamic lower/upper signed/unsigned zeros/ones max/avg
    with/without
    """.split()
)
VERB = lazy_regex(
    r"get|set|is|has|find|contains|check|make|create|build|add|update|run|do|free|init|compute|try"
)
# Prose has these words for other reasons, and a name that has one stands for its siblings too.
VAGUE = lazy_regex(
    r"\d++|an?|the|to|from|of|in|on|at|as|by|for|with|if|is|it|this|no|not|new|one|all|and|or|only"
    r"|common|base|default|generic|impl|simple|basic|helper|operator|internal|tests?"
)
SUMMARY = lazy_regex(
    r"\s*+(?:[@\\]brief\s)?((?!\w++:\n)(?>[^.\n]++|\.(?!\s)|\n(?![ \t]*+[\n@\\:]))*+)"
)
# Room for a long list of parameters.
HEAD_CHARACTERS = 3000
# Up to the parameters, the bases or the body.
HEAD = lazy_regex(r"\W*+(?:template\s*+<[^{;]{0,2000}?>\s*\n)?((?>[^({;:=/#]{1,300}+|::){0,9}+)")
# Each starts with a literal, which `re` finds fast. A macro may stand before a class's name.
CLASS, STRUCT, TOP_FUNCTION = (
    lazy_regex(rf"{word} (?:[A-Z_]++ (?=\w))?(\w++)") for word in ("class", "struct", r"\ndef")
)
COMPARED = lazy_regex(
    r"(?i)\b(?:against|than|(?:must|should) match|compared? (?:to|with)|same (?:\w++ )?as)"
    r"\s++(?:the\s++)?\Z"
)
NEXT_LINE = lazy_regex(r"[ \t]*+\n[ \t]*+")
MAX_NAME_CHARACTERS = 100


class Copy(NamedTuple):
    """A text, and the definition that it belongs to."""

    start: int
    text: str
    owner: Symbol


def summary_of(doc: Prose) -> re.Match[str] | None:
    """Its first sentence or paragraph is the first group, unless that is a section."""
    return SUMMARY.match(doc.text)


def head_near(doc: Prose, document: Document) -> str:
    """A quick guess at its owner's head, up to the name, to tell if the file is worth parsing."""
    text, start = document.text, doc.end
    if document.language == "python" and doc.kind == "doc":
        first = max(doc.start - HEAD_CHARACTERS, 0)
        start = max(text.rfind("def ", first, doc.start), 0)
        start = max(text.rfind("class ", max(first, start), doc.start), start)
    head = HEAD.match(text, start)
    return head[1] if head else ""


def name_near(doc: Prose, document: Document) -> str:
    for name in reversed(head_near(doc, document).rsplit(maxsplit=2)):
        if name != "final":
            return name.rpartition(":")[2].strip("*&")
    return ""


def top_names(document: Document) -> set[str]:
    """A quick guess at its classes, and at the functions of a Python module."""
    text, other = f"\n{document.text}", TOP_FUNCTION if document.language == "python" else STRUCT
    return {*CLASS.findall(text), *other.findall(text)}


def declared_by(docs: Iterable[Prose], document: Document) -> dict[int, Symbol]:
    """The functions, classes and macros among their owners, by the start of their docs."""
    return {each.doc.start: each.symbol for each in declarations_of(document, docs)}


def owners_of(comments: Iterable[Prose], document: Document) -> dict[int, Symbol]:
    """By the start of their docs. A plain comment counts for the definition right below it."""
    comments = sorted(comments)
    plain = [comment for comment in comments if comment.kind != "doc"]
    if plain and document.language != "cpp":
        symbols: Sequence[Symbol] = document.outline.symbols
    elif plain:
        from docwitness_rules.code.cpp.outline import read_below

        symbols = read_below(document, comments)
    else:
        symbols = read_documented(document, comments)
    owners = {symbol.doc: symbol for symbol in symbols if symbol.doc is not None}
    by_head = {symbol.head[0]: symbol for symbol in symbols if symbol.kind != "import"}
    for comment in plain:
        gap = NEXT_LINE.match(document.text, comment.end)
        line = document.text[document.text.rfind("\n", 0, comment.start) + 1 : comment.start]
        if gap and gap.end() in by_head and not line.strip():
            owners[comment.start] = by_head[gap.end()]
    return owners


def not_adapted(copies: Sequence[Copy], document: Document) -> Iterator[tuple[Copy, Copy, slice]]:
    """Each copy that fits a sibling alone, that sibling, and the word of the text that shows it."""
    done = set()
    for own, sibling in permutations(copies, 2):
        if own.start not in done and (word := _siblings_word(own, sibling, document)):
            done.add(own.start)
            yield own, sibling, slice(*word.span())


def finding(
    rule: str, what: str, own: Copy, sibling: Copy, word: slice, document: Document
) -> Contradicted:
    mine, theirs = names_of(own.owner, sibling.owner)
    message = f'{mine} has the {what} of {theirs}, which says "{own.text[word]}"'
    witness = Place(document.path, document.line_of(sibling.start))
    start, end = own.start + word.start, own.start + word.stop
    return Contradicted(rule, start, end, message, None, mine, witness)


def code_of(symbol: Symbol, document: Document) -> str:
    """Its head and its body, without their comments."""
    code = code_between(symbol.head[0], (symbol.body or symbol.head)[1], document)
    return " ".join((*symbol.scope, *symbol.bases, code))


def code_between(done: int, end: int, document: Document) -> str:
    passages, parts = document.passages, []
    for index in range(bisect_left(passages, done, key=lambda p: p.start), len(passages)):
        if passages[index].start >= end:
            break
        parts.append(document.text[done : passages[index].start])
        done = passages[index].end
    return " ".join((*parts, document.text[done:end]))


def names_of(own: Symbol, sibling: Symbol) -> tuple[str, str]:
    """Methods of one name are told apart by their classes."""
    if own.name == sibling.name and own.scope and sibling.scope:
        return own.scope[-1], sibling.scope[-1]
    return own.name, sibling.name


def _siblings_word(own: Copy, sibling: Copy, document: Document) -> re.Match[str] | None:
    mine, theirs = names_of(own.owner, sibling.owner)
    if own.owner.kind != sibling.owner.kind:
        return None
    pair = one_difference(mine, theirs)
    if not pair:
        return _siblings_words(own, mine, theirs, document)
    if any(map(VAGUE.fullmatch, pair)):
        return None
    my_word, their_word = pair
    words = [word for word in WORD.finditer(own.text) if says(word[0], their_word)]
    # Not the end of "the object's".
    words = [word for word in words if not own.text.endswith("'", 0, word.start())]
    words = [word for word in words if not is_compared(own.text, word.start())]
    said = words_of(own.text)
    # Four letters are enough of a stem for `inverse` to be found in `inverts`.
    if not words or any(word.startswith(my_word[:4]) for word in said):
        return None
    leads_name = own.owner.kind == "function" and words_of(own.owner.name)[:1] == [my_word]
    is_verb = leads_name and (says(said[0], their_word) or any(map(VERB.fullmatch, pair)))
    if is_verb and frozenset(pair) not in OPPOSITES:
        return None
    if their_word in words_of(code_of(own.owner, document)):
        return None
    names_function = own.owner.kind == "function" and mine == own.owner.name
    return None if names_function and not _are_alternatives(pair, document) else words[0]


def is_compared(text: str, start: int) -> bool:
    """A text rightly names the sibling that it is measured by: "against the CPU reference"."""
    return bool(COMPARED.search(text, max(start - MAX_NAME_CHARACTERS, 0), start))


def _siblings_words(own: Copy, mine: str, theirs: str, document: Document) -> re.Match[str] | None:
    """For names that differ in more: the text has all the sibling's words, and none of ours."""
    my_words, their_words = (
        {
            word
            for word in {*words_of(one)} - {*words_of(other)}
            if not VAGUE.fullmatch(word) and not VERB.fullmatch(word)
        }
        for one, other in ((mine, theirs), (theirs, mine))
    )
    said = list(WORD.finditer(own.text))
    hits = [
        next((word for word in said if says(word[0], each)), None) for each in sorted(their_words)
    ]
    if not my_words or not hits or not all(hits) or are_alike(mine, theirs):
        return None
    # One word is there by chance, unless the names are built alike. A test's name is a sketch.
    if (len(hits) == 1 and not _share_an_end(mine, theirs)) or words_of(mine)[0] == "test":
        return None
    if any(word[0].lower()[:3] == each[:3] for word in said for each in my_words):
        return None
    code = code_of(own.owner, document).lower()
    return None if any(word in code for word in their_words) else hits[0]


def _share_an_end(one: str, other: str) -> bool:
    mine, theirs = words_of(one), words_of(other)
    return any(mine[end] == theirs[end] and not mine[end].isdigit() for end in (0, -1))


def says(written: str, word: str) -> bool:
    return written.lower() in (word, f"{word}s", f"{word}es", f"{word}d", f"{word}ed")


def _are_alternatives(pair: tuple[str, str], document: Document) -> bool:
    """Whether one word excludes the other, as it does if they tell more names of the file apart."""
    if frozenset(pair) in OPPOSITES or one_edit_apart(*pair):
        return True
    mine, theirs = (document.derived(_contexts).get(word, set()) for word in pair)
    return len(mine & theirs) > 1


def _contexts(document: Document) -> dict[str, set[tuple[str, str]]]:
    """For each word, what stands before and after it in the longer names that have it."""
    contexts: dict[str, set[tuple[str, str]]] = {}
    names = (name for name in distinct_words(document.data) if len(name) <= MAX_NAME_CHARACTERS)
    for words in map(words_of, names):
        for index, word in enumerate(words if len(words) > 1 else ()):
            around = " ".join(words[:index]), " ".join(words[index + 1 :])
            contexts.setdefault(word, set()).add(around)
    return contexts
