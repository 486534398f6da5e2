"""A check's only way to the rest of the repository. Everything asked is recorded."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from docwitness_rules.errors import UnreadableError
from docwitness_rules.questions import Fact, Question, blob

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.engine.tree import Tree

T = TypeVar("T")
Asked = dict[tuple[str, tuple[Hashable, ...]], Any]


class Evidence:
    def __init__(self, tree: Tree, *, drifts: bool) -> None:
        self._tree = tree
        self._drifts = drifts
        self.config = tree.config
        # False for a bare patch, where a file that is not there may still exist.
        self.complete = tree.snapshot.complete
        self.asked: Asked = {}
        # False once a file could not be read: the result may then differ next time.
        self.cacheable = True

    def ask(self, question: Question[T], *arguments: Hashable) -> T:
        if not (question.habit or self._drifts):
            raise RuntimeError(f"a check that asks {question.name} must declare drifts=True")
        answer = self.asked[question.name, arguments] = self._tree.ask(question, arguments)
        return answer

    def document(self, path: str) -> Document | None:
        """Another file, if all of it is known."""
        return self._from_file(path, lambda: self._tree.whole_document(path))

    def fact(self, fact: Fact[T], path: str) -> T | None:
        """What `fact` reads from a file, if all of the file is known."""
        return self._from_file(path, lambda: self._tree.fact(fact, path))

    def shared(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(evidence, *arguments)`, worked out once for all files of the snapshot.

        The result must not be changed, and must not keep the evidence to ask it later.
        """
        key = function, arguments
        if key not in self._tree.memo:
            inner = Evidence(self._tree, drifts=self._drifts)
            self._tree.memo[key] = function(inner, *arguments), inner
        result: T
        result, inner = self._tree.memo[key]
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
