"""Which TableGen files are tied to MLIR, and which of them see each other."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Cutoff, View, index

if TYPE_CHECKING:
    from docwitness_rules.document import Document

INCLUDE = lazy_regex(r'\n[ \t]*+include\s++"([^"\n]++)"')
MLIR_MARK = lazy_regex(r"mlir/|:\s*+(?:Dialect\s*+\{|Pass\s*+<)")
DIALECT_NAME = lazy_regex(r'let(?<!\wlet)\s++name\s*+=\s*+"([\w.]++)"')


@index("tablegen")
def headers(document: Document) -> Iterator[str]:
    """Enough to tell, without parsing, which files matter and which dialects there may be."""
    text = document.text
    yield from (f"include {path}" for path in INCLUDE.findall(f"\n{text}"))
    if MLIR_MARK.search(text):
        yield "mlir"
    if "Dialect" in text:
        yield from (f"dialect {name}" for name in DIALECT_NAME.findall(text))


class Includes:
    """One for each snapshot: `view.derived(Includes)`.

    Any edit to an `include` changes it, so what is kept for one file asks the questions below.
    """

    def __init__(self, view: View) -> None:
        self._includes: dict[str, list[str]] = {}
        # The files that include one that the build makes.
        self.generating: set[str] = set()
        keys = view.catalog(headers)
        for key, paths in keys.items():
            if key.startswith("include "):
                self._add(view, key.removeprefix("include "), paths)
        self._included_by: dict[str, list[str]] = {}
        for path, targets in self._includes.items():
            for target in targets:
                self._included_by.setdefault(target, []).append(path)
        # LLVM's targets are TableGen too, and large: only files tied to MLIR by includes are read.
        self.paths = self._seen_from(keys.get("mlir", ()))
        self._visible = functools.cache(lambda path: self._seen_from([path]))

    def _add(self, view: View, written: str, includers: Iterable[str]) -> None:
        target = "/" + written.rpartition("../")[2]
        folder, found = posixpath.dirname(target), view.paths.ending_with(target[1:])
        for path in includers:
            if found:
                self._includes.setdefault(path, []).append(closest(path, found))
            elif folder == "/" or posixpath.dirname(f"/{path}").endswith(folder):
                self.generating.add(path)

    def _seen_from(self, paths: Iterable[str]) -> set[str]:
        """Many files do not include what they use, and rely on the file that includes them."""
        return _reachable(_reachable(paths, self._included_by), self._includes)

    def included(self, path: str) -> set[str]:
        """With the file itself, and what those include in turn."""
        return _reachable([path], self._includes)

    def choose(self, path: str, candidates: Iterable[str]) -> str | None:
        """The one whose definition the file would get, if it sees any."""
        seen = self._visible(path).intersection(candidates)
        return closest(path, self.included(path) & seen or seen) if seen else None


@Cutoff
def is_tied(view: View, path: str) -> bool:
    return path in view.derived(Includes).paths


@Cutoff
def includes_generated(view: View, path: str) -> bool:
    return path in view.derived(Includes).generating


@Cutoff
def chosen(view: View, path: str, candidates: tuple[str, ...]) -> str | None:
    return view.derived(Includes).choose(path, candidates)


def _reachable(starts: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    seen, pending = set(starts), list(starts)
    while pending:
        found = set(edges.get(pending.pop(), ())) - seen
        seen |= found
        pending += found
    return seen


def closest(path: str, candidates: Iterable[str]) -> str:
    first, *others = ordered = sorted(candidates)
    if not others:
        return first
    return max(ordered, key=lambda other: len(posixpath.commonpath([path, other])))
