"""Chooses the packs for a repository, by the libraries that its code uses."""

from __future__ import annotations

import functools
import json
import re
from typing import TYPE_CHECKING

from docwitness_rules.code.cpp.preprocessor import NOT_STRUCTURE
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.loading import ALWAYS, LIBRARIES, Pack, built_in, names_of_library
from docwitness_rules.questions import Keys, Tally, View
from docwitness_rules.searching import Searcher
from docwitness_rules.text.hash_comments import LONG_STRING
from docwitness_rules.text.parts import blanked

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence

# A library's own code, and code that is built on it, uses it in far more than one file in ten. A
# compiler with a front end for each framework does not, and must not take on their meanings.
MIN_SHARE = 0.1
# Imports stand at the top, after a licence. To search all of every file would slow a first scan.
TOP_BYTES = 4096


def conventions_for(document: Document, evidence: Evidence) -> Conventions:
    """The built-in packs of the repository and of the file's own code, and then the user's."""
    named = document.derived(_libraries_named)
    chosen = tuple(
        name
        for name in LIBRARIES
        if evidence.ask(widely_used, name) or (name in named and _uses(document, name, named[name]))
    )
    own = [pack for pack in evidence.config.packs if _is_marked(document, pack)]
    return _conventions(chosen, json.dumps(own))


@functools.lru_cache(32)
def _conventions(chosen: tuple[str, ...], user_packs: str) -> Conventions:
    return Conventions([*map(built_in, (*ALWAYS, *chosen)), *json.loads(user_packs)])


def _is_marked(document: Document, pack: Pack) -> bool:
    """Users narrow a pack to part of their repository with `markers`."""
    return not pack.get("markers") or any(marker in document.text for marker in pack["markers"])


class _Share(Tally):
    """Answers only whether enough files have the key, so most changes leave results cached."""

    def _look_up(self, view: View, key: str) -> int:
        count = view.catalog(self).get(key, 0)
        return int(count > 0 and count >= MIN_SHARE * len(view.files_in(self.languages)))


def _share(keys: Keys) -> _Share:
    return _Share(keys, frozenset(("cpp", "python")), cap=1)


@_share
def widely_used(document: Document) -> list[str]:
    named = _libraries_named(document, TOP_BYTES)
    return [name for name in named if _uses(document, name, named[name])]


def _uses(document: Document, library: str, seen: set[str]) -> bool:
    """Whether its code, and not a comment or a string, has one of the library's `seen` names."""
    is_python, names = document.language == "python", names_of_library(library)
    packages = tuple(filter(seen.__contains__, names["packages"]))
    prefixes = () if is_python else tuple(filter(seen.__contains__, names.get("prefixes", [])))
    if not (packages or prefixes):
        return False
    text = document.text
    if document.fragment:
        # It may start inside a comment, which only the reader of passages can tell.
        text = blanked(text, [(passage.start, passage.end) for passage in document.passages])
    pattern = _python_use(packages) if is_python else _cpp_use(packages, prefixes)
    return any(
        match.lastgroup == "use" or match[0] in prefixes for match in pattern.finditer(f"\n{text}")
    )


def _libraries_named(document: Document, top: int | None = None) -> dict[str, set[str]]:
    """By library, its names that start a word in the first `top` bytes. Most files have none."""
    searcher, meanings = _name_searcher()
    named: dict[str, set[str]] = {}
    for pattern in searcher.found_in(document.data[:top]):
        library, name = meanings[pattern]
        named.setdefault(library, set()).add(name)
    return named


@functools.cache
def _name_searcher() -> tuple[Searcher, dict[bytes, tuple[str, str]]]:
    meanings = {
        rf"\b{re.escape(name)}".encode(): (library, name)
        for library in LIBRARIES
        for names in names_of_library(library).values()
        for name in names
    }
    return Searcher(meanings, literal=False), meanings


def _any_of(names: tuple[str, ...]) -> str:
    return "(?:" + ("|".join(map(re.escape, names)) or "(?!)") + ")"


@functools.cache
def _python_use(packages: tuple[str, ...]) -> re.Pattern[str]:
    """It also matches long strings, so as to step over the examples in them."""
    statement = rf"[ \t]*+(?:import|from)[ \t]++{_any_of(packages)}\b"
    return re.compile(rf"\n(?P<use>{statement})|{LONG_STRING}")


@functools.cache
def _cpp_use(packages: tuple[str, ...], prefixes: tuple[str, ...]) -> re.Pattern[str]:
    """It also matches comments and strings, so as to step over them."""
    include = rf'#(?P<use>[ \t]*+include[ \t]*+[<"]{_any_of(packages)}/)'
    words = (rf"{prefix}(?<!\w{prefix})" for prefix in map(re.escape, prefixes))
    return re.compile("|".join((include, *words, NOT_STRUCTURE.pattern)))
