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

    def ask(self, question: Question[T], *arguments: Hashable) -> T:
        if not (question.from_head or self._drifts):
            raise RuntimeError(f"a check that asks {question.name} must declare drifts=True")
        answer = self.asked[question.name, arguments] = self._view.ask(question, arguments)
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
        result: T
        view = self._view
        result, inner = view.derived(_with_evidence, view, function, arguments, self._drifts)
        self.asked.update(inner.asked)
        self.cacheable &= inner.cacheable
        return result

    def _from_file(self, path: str, read: Callable[[], T | None]) -> T | None:
        if self.ask(blob, path) is None:
            return None
        try:
            return read()
        except UnreadableError:
            self.cacheable = False
            return None


def _with_evidence(
    _: View, view: View, function: Callable[..., Any], arguments: tuple[Hashable, ...], drifts: bool
) -> tuple[Any, Evidence]:
    """It asks the caller's view, as its own would record each question a second time."""
    evidence = Evidence(view, drifts=drifts)
    return function(evidence, *arguments), evidence
