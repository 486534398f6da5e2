"""The words of a file, and which files have a word. No language is parsed for this."""

from __future__ import annotations

import re
from collections.abc import Iterator, MutableMapping
from functools import reduce
from operator import and_
from typing import TYPE_CHECKING, Any
from zlib import crc32

from docwitness_rules.code.words import WORD_BYTES
from docwitness_rules.languages import why_unreadable
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Catalog, View

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# An identifier or a name with hyphens. In `-DNAME`, it starts after the `D`.
WORD = r"(?:(?<!\w)(?!(?<=-)D[A-Z_])|(?<=-D))[A-Za-z_]\w*+(?>-\w++)*+"
# A flag of one word keeps its dashes, as `--fast` may go while `fast` stays.
NAME = lazy_regex(rf"(?<![\w-])--[A-Za-z][A-Za-z\d]*+(?![\w-])|{WORD}", re.ASCII)
SEVERAL_WORDS = lazy_regex(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Z][a-z]+[A-Z]|[A-Za-z\d]_|_[A-Za-z]")
PART = lazy_regex(r"[A-Z]?[a-z\d]++|[A-Z]+(?![a-z])")
SHORTEST, LONGEST = 3, 120
# Nobody else is likely to have coined a name of so many words.
WORDS_OF_UNIQUE_NAME = 3
DIALECT_PREFIX = lazy_regex(r"^[A-Z][A-Za-z\d]*+_(?=[A-Z]\w*[a-z])")
# A tree of 100,000 files has about a hundred in each.
BLOCKS = 1024
_WITH_HYPHENS = WORD_BYTES[: ord("-")] + b"-" + WORD_BYTES[ord("-") + 1 :]


def words_of(data: bytes) -> set[str]:
    """All that `NAME` matches, and the parts of names with hyphens. It is many times faster."""
    words = set(b" ".join(set(data.translate(_WITH_HYPHENS).split())).decode().split())
    for word in [word for word in words if "-" in word]:
        words.update(word.split("-"), [word.strip("-")], NAME.findall(word))
    return {word for word in words if SHORTEST <= len(word) <= LONGEST and not word[0].isdigit()}


def is_coined(name: str) -> bool:
    """Whether its spelling shows that it is a name of code, and no word of English."""
    return bool(SEVERAL_WORDS.search(name))


def is_unique(name: str) -> bool:
    return sum(len(part) > 1 for part in parts_of(name)) >= WORDS_OF_UNIQUE_NAME


def is_distinct(name: str) -> bool:
    """No local is likely to be called so: it is long, or is spelled as a private member."""
    return is_unique(name) or name.startswith(("_", "m_")) or name.endswith("_")


def may_be_a_term(name: str) -> bool:
    """Prose has words such as `CodeGen`, and none such as `code_gen`."""
    return name[0].isupper() and "_" not in name and not is_unique(name)


def share_a_word(one: str, other: str) -> bool:
    first, second = ({part.removesuffix("s") for part in parts_of(name)} for name in (one, other))
    return not first.isdisjoint(second)


def parts_of(name: str) -> list[str]:
    return [part.lower() for part in PART.findall(name)]


def names_of(document: Document) -> set[str]:
    """Also of a file that no check reads, as a name may live on there."""
    data = b"" if why_unreadable(document.data) == "binary" else document.data
    # Without its NULs, a name in UTF-16 is one in ASCII.
    return with_generated(words_of(data.replace(b"\0", b"")), document.language)


def with_generated(words: set[str], language: str) -> set[str]:
    return words | set(map(class_of_record, words)) if language == "tablegen" else words


def class_of_record(name: str) -> str:
    """TableGen makes the class `AddOp` of `Toy_AddOp`."""
    return DIALECT_PREFIX.sub("", name)


class _WordLists(Catalog[Any]):
    """Files are dealt into blocks. A word has a bit for each block in which some file has it, and
    a block's number has the words of its files. That is far smaller than paths for each word."""

    takes_unreadable = True

    def update(
        self, values: MutableMapping[str, Any], removed: dict[str, str], added: dict[str, str]
    ) -> None:
        touched: dict[int, list[str]] = {}
        for path in removed.keys() | added.keys():
            touched.setdefault(crc32(path.encode(errors="replace")) % BLOCKS, []).append(path)
        flips: dict[str, int] = {}
        for block, paths in touched.items():
            old = dict(values.pop(str(block), ()))
            new = {path: words for path, words in old.items() if path not in removed}
            new |= {path: added[path] for path in paths if path in added}
            if new:
                values[str(block)] = tuple(sorted(new.items()))
            bit = 1 << block
            for word in _all_words(old) ^ _all_words(new):
                flips[word] = flips.get(word, 0) | bit
        for word, bits in flips.items():
            if mask := values.pop(word, 0) ^ bits:
                values[word] = mask


def _all_words(lists: dict[str, str]) -> set[str]:
    return set("\n".join(lists.values()).split())


def _word_list(document: Document) -> list[str]:
    # The marks give the first and the last word a line break on both sides.
    return ["^", *sorted(names_of(document)), "$"]


WORD_LISTS = _WordLists(_word_list, None)


def files_with(view: View, *names: str) -> Iterator[str]:
    """Those that have all of these names, in their code or their docs. Each is found on demand."""
    catalog, lines = view.catalog(WORD_LISTS), [f"\n{name}\n" for name in names]
    mask = reduce(and_, (catalog.get(name, 0) for name in names))
    while mask:
        block = mask.bit_length() - 1
        mask ^= 1 << block
        yield from (path for path, words in catalog[str(block)] if all(n in words for n in lines))
