"""Finds paths in running text."""

import re
from collections.abc import Iterator

from docwitness_rules.lazy_regex import lazy_regex

EXTENSIONS = frozenset(
    "c h cc cpp cxx hh hpp hxx inl cu cuh cl mm py pyi pyx ipynb td mlir rs go java js ts proto "
    "sh bat cmake bzl mk md rst adoc dox txt toml yaml yml json xml cfg ini".split()
)
EXTENSION = lazy_regex(rf"\.(?:{'|'.join(sorted(EXTENSIONS))})\b")
# Starting from the rare character and widening is far faster than trying every word.
SLASH = lazy_regex(r"/[\w.]")
PATH_CHARACTERS = lazy_regex(r"[\w./+-]*+")
REST_OF_WORD = lazy_regex(r"\S*+")
# Such as `and/or` and `F16/F32/S8`, but not `src/ops`.
ALTERNATIVES = lazy_regex(
    r"(?!(?:src|include|lib|docs?|tests?|python|tools|scripts|examples)/)[\w.+-]++/[\w+-]++"
    r"|[A-Z\d_/.+-]++"
)
MAX_PATH_CHARACTERS = 250
# With one of these beside it, the text is part of a pattern, a variable or an expression.
OPENERS = tuple("$%}>*~\\@]?")
CLOSERS = tuple("*{<$%([\\")
# `$TVM_HOME`, `${REPO_ROOT}`, `{root_dir}` and `<project root>`.
ROOT = lazy_regex(
    r"(?i)(?:\$|[{<])(?![\w -]*(?:build|install|out))"
    r"[\w -]*(?:root|repo|_home|source|src|project)[\w-]*+[}>]?\Z"
)
MAX_ROOT_CHARACTERS = 40


def may_have_paths(text: str) -> bool:
    return "/" in text or bool(EXTENSION.search(text))


def mentions(text: str) -> Iterator[tuple[int, str]]:
    """The offset and the text of each word that may be a path. `/` stands for the checkout."""
    position = 0
    # `re` finds one character several times faster than either of two.
    for clue in sorted(map(re.Match.start, (*SLASH.finditer(text), *EXTENSION.finditer(text)))):
        if clue < position:
            continue
        left = text[max(position, clue - MAX_PATH_CHARACTERS) : clue]
        start = clue - _length(PATH_CHARACTERS, left[::-1], 0)
        position = clue + _length(PATH_CHARACTERS, text, clue)
        word = text[start:position]
        if word.startswith("//"):
            position += _length(REST_OF_WORD, text, position)
        elif rooted := _after_the_root(text, start, position):
            yield rooted
        elif not (text.endswith(OPENERS, 0, start) or text.startswith(CLOSERS, position)):
            # reST defines a link's target as `.. _name: URL`.
            skipped = word[0] == "_" and text.endswith(".. ", 0, start)
            word = word[skipped:].rstrip(".")
            if _may_be_path(word, quoted=text.endswith("`", 0, start)):
                yield start + skipped, word


def _after_the_root(text: str, start: int, end: int) -> tuple[int, str] | None:
    """The rest of a path that starts with a variable for the checkout, with its first slash."""
    slash = text.find("/", start, end)
    if slash < 0 or not ROOT.search(text, max(slash - MAX_ROOT_CHARACTERS, 0), slash):
        return None
    word = text[slash:end].rstrip(".")
    is_whole = "/" in word.strip("/") and not text.startswith(CLOSERS, end)
    return (slash, word) if is_whole and _may_be_path(word[1:], quoted=True) else None


def _length(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return len(match[0]) if match else 0


def _may_be_path(word: str, *, quoted: bool) -> bool:
    if len(word) >= MAX_PATH_CHARACTERS or word.startswith(("/", "-")):
        return False
    if "//" in word or "..." in word:
        return False
    if has_extension(word):
        return True
    return "/" in word.strip("./") and (quoted or not ALTERNATIVES.fullmatch(word))


def has_extension(path: str) -> bool:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return bool(stem) and extension in EXTENSIONS
