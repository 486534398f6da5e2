"""The files that a change edits, each before and after, with their code set apart from the docs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from docwitness_rules.changes.words import with_generated, words_of
from docwitness_rules.document import Document, documents_in
from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import PAGES, language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import View
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Change, Snapshot
from docwitness_rules.text.parts import blank, blanked

# All that these hold is written for readers, their code blocks and cells too.
WITHOUT_CODE = frozenset({*PAGES, "doxygen", "notebook"})
# These name a thing without showing that it still exists.
LEFTOVERS = lazy_regex(r"\n(?:#[ \t]*+include[^\n]*+|(?:class|struct) \w++;)")
STRING = lazy_regex(r""""(?>[^"\\\n]++|\\.)*+"?|(?<!\w)'(?>[^'\\\n]++|\\.)*+'?""")
SENTENCE = lazy_regex(r" [a-z]{2,}+ [a-z]{2,}+ [a-z]{2}")
ESCAPE = lazy_regex(r"\\[nt]")


class Code:
    """A file or a fragment, without its comments and docstrings. Offsets stay as they are."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def text(self) -> str:
        document = self.document
        if document.language in WITHOUT_CODE:
            return ""
        text = blanked(document.text, sorted((p.start, p.end) for p in document.passages))
        return LEFTOVERS.sub(lambda m: blank(m[0]), text) if document.language == "cpp" else text

    @cached_property
    def without_messages(self) -> str:
        """A message that has a name does not show that the thing exists."""
        text = STRING.sub(lambda m: "" if SENTENCE.search(m[0]) else m[0], self.text)
        return ESCAPE.sub(" ", text)

    @cached_property
    def words(self) -> set[str]:
        return with_generated(words_in(self.without_messages), self.document.language)

    def count(self, name: str) -> int:
        word = re.escape(name)
        return len(re.findall(rf"{word}(?!\w)(?<![A-Za-z\d]{word})", self.without_messages))

    @cached_property
    def doc_words(self) -> set[str]:
        return words_in(" ".join(passage.text for passage in self.document.passages))

    @cached_property
    def lines(self) -> list[str]:
        """Without their indentation."""
        return [line.strip() for line in self.text.split("\n")]


class Edit(NamedTuple):
    """A file that is added or deleted is empty on one side. A bare patch has one for each hunk."""

    before: Code
    after: Code

    @property
    def path(self) -> str:
        return self.after.document.path

    def lost_words(self) -> set[str]:
        """Those of the code, and those that even its messages no longer have."""
        before, after = self
        return before.words - after.words | words_in(before.text) - words_in(after.text)

    def added_lines(self) -> set[str]:
        return set(self.after.lines).difference(self.before.lines)


def words_in(text: str) -> set[str]:
    return words_of(text.encode(errors="replace"))


def edits_of(change: Change, base: View | None = None, head: View | None = None) -> list[Edit]:
    """The views of its two sides lend their documents, with all that checks have read in them."""
    paths = sorted(change.changed_paths())
    targets = set(change.renames.values())
    edits: list[Edit] = []
    for old_path in paths:
        if old_path in targets or not (language := language_of(old_path)):
            continue
        new_path = change.renames.get(old_path, old_path)
        old = _documents(change.before, base, old_path, language)
        new = _documents(change.after, head, new_path, language)
        if old is None or new is None:
            continue
        old = old or [Document(old_path, language, b"")] * len(new)
        new = new or [Document(new_path, language, b"")] * len(old)
        # Hunks without context may have lines on one side only, and then cannot be paired.
        if len(old) == len(new):
            edits += map(Edit, map(Code, old), map(Code, new))
    return edits


def _documents(
    snapshot: Snapshot, view: View | None, path: str, language: str
) -> list[Document] | None:
    """None if the file is there, and cannot be read."""
    if snapshot.files.get(path, SYMLINK) in (SYMLINK, SUBMODULE):
        return []
    try:
        if view and language_of(path) == language:
            documents = view.documents(path)
        else:
            documents = documents_in(path, language, snapshot.read(path))
    except UnreadableError:
        return None
    return documents if all(d.fragment or d.is_readable for d in documents) else None


def linted_edits(view: View) -> list[Edit]:
    """For `View.derived`. A scan has none."""
    return edits_of(view.change, view.base, view) if view.change else []


def edits_naming(view: View, name: str) -> Iterator[tuple[Document, Document]]:
    """The edited files that had this name in their text, before and after."""
    for before, after in view.derived(linted_edits):
        if name in before.document.text and not before.document.fragment:
            yield before.document, after.document
