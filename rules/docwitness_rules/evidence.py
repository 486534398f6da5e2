"""A check's only way to the rest of the repository. Everything asked is recorded."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from docwitness_rules.errors import UnreadableError
from docwitness_rules.questions import Fact, Question, View, blob

if TYPE_CHECKING:
    from docwitness_rules.document import Document

T = TypeVar("T")
Asked = dict[tuple[str, tuple[Hashable, ...]], Any]


class Evidence:
    def __init__(self, view: View, *, drifts: bool) -> None:
        self._view = view
        self._drifts = drifts
        self.config = view.config
        # False for a bare patch, where a file that is not there may still exist.
        self.complete = view.snapshot.complete
        self.asked: Asked = {}
        # False once a file could not be read: the result may then differ next time.
        self.cacheable = True
        self._rested_on: set[Evidence] = set()

    def ask(self, question: Question[T], *arguments: Hashable) -> T:
        if not (question.from_head or self._drifts):
            raise RuntimeError(f"a check that asks {question.name} must declare drifts=True")
        try:
            answer = self.asked[question.name, arguments] = self._view.ask(question, arguments)
        except Exception:
            # A check may catch it, and then rests on something that no answer shows.
            self.cacheable = False
            raise
        return answer

    def document(self, path: str) -> Document | None:
        """Another file, if all of it is known."""
        return self._from_file(path, lambda: self._view.whole_document(path))

    def fact(self, fact: Fact[T], path: str) -> T | None:
        """What `fact` reads from a file, if all of the file is known."""
        return self._from_file(path, lambda: self._view.fact(fact, path))

    def shared(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(evidence, *arguments)`, worked out once for all files of the snapshot.

        The result must not be changed, and must not keep the evidence to ask it later.
        """
        done: dict[Hashable, tuple[T, Evidence]] = self._view.derived(_shared_results)
        key = function, arguments, self._drifts, self._view
        if known := done.get(key):
            self._rest_on(known[1])
            return known[0]
        inner = Evidence(self._view, drifts=self._drifts)
        try:
            result = function(inner, *arguments)
        finally:
            # If it raises, the caller may catch that, and so rests on what was asked until then.
            self._rest_on(inner)
        done[key] = result, inner
        return result

    def _rest_on(self, other: Evidence) -> None:
        if other not in self._rested_on:
            self._rested_on.add(other)
            self.asked.update(other.asked)
            self.cacheable &= other.cacheable

    def _from_file(self, path: str, read: Callable[[], T | None]) -> T | None:
        if self.ask(blob, path) is None:
            return None
        try:
            return read()
        except UnreadableError:
            self.cacheable = False
            return None


def _shared_results(_: View) -> dict[Hashable, Any]:
    """One table for each snapshot, which `Evidence.shared` fills."""
    return {}
