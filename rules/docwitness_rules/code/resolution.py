"""What a name stands for: its definitions, or that it is absent, or that we cannot know."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from docwitness_rules.code.adapters import ADAPTERS, outline
from docwitness_rules.code.symbols import Definition, Outline, Scope, Span
from docwitness_rules.rule import resolve

if TYPE_CHECKING:
    from docwitness_rules.evidence import Evidence

T = TypeVar("T")
# Real chains of imports and bases are far shorter. These keep a contrived one cheap.
MAX_DEPTH = 60
MAX_STEPS = 5000
# Each use of a name costs a look at its definitions. No function has more overloads.
MAX_DEFINITIONS = 64
# Reasons, as they follow a name in a message.
NOT_IN_CODE = "is not in the code"
FOREIGN = "may be another project's"
FOREIGN_BASE = "may be inherited from another project's class"


class Origin(NamedTuple):
    """Where a name is written. It may be a page, which sees only what is public."""

    path: str
    scope: Scope = ()


class Resolution(NamedTuple):
    state: Literal["found", "absent", "unknown"]
    # If found: all overloads and alternatives, past imports and aliases where those lead anywhere.
    # A mention may have none, as it is enough that the code has the name.
    # If absent: what was searched for the missing part; nothing if that is the first one.
    definitions: tuple[Definition, ...] = ()
    # The part of the name that the search did not get past.
    missing: str = ""
    # Why we cannot know, or where a mention is absent from. It follows the name in a message.
    reason: str = ""


def found(definitions: Iterable[Definition]) -> Resolution:
    return Resolution("found", tuple(dict.fromkeys(definitions)))


def absent(name: str, *owners: Definition) -> Resolution:
    return Resolution("absent", owners, name)


def unknown(name: str, reason: str) -> Resolution:
    return Resolution("unknown", (), name, reason)


def any_of(name: str, resolutions: Iterable[Resolution]) -> Resolution:
    """A name is absent only if it is absent from every place that was searched."""
    results = list(resolutions)
    if len(results) == 1 and results[0].state == "found" and results[0].definitions:
        return results[0]
    if hits := [d for result in results if result.state == "found" for d in result.definitions]:
        return found(hits)
    if doubts := [result for result in results if result.state == "unknown"]:
        # A base that is out of sight may have any member, which outweighs other doubts.
        return max(doubts, key=lambda result: result.reason == FOREIGN_BASE)
    return absent(name, *dict.fromkeys([d for r in results for d in r.definitions]))


class Resolver(ABC):
    """Follows the names of one language. Make one for each check of a file, as it keeps answers."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._answers: dict[Hashable, Resolution] = {}
        self._outlines_read: dict[str, Outline | None] = {}
        self._shared: dict[Hashable, Any] = {}
        self._steps = 0
        # The searches under way, and those that a circle or a limit cut short.
        self._pending: set[Hashable] = set()
        self._provisional: set[Hashable] = set()
        self._cuts = 0

    def resolve(self, name: str, origin: Origin) -> Resolution:
        """`name` may be qualified with `.`, `::` or `#`."""
        first, *rest = re.findall(r"~?\w+", name) or [name]
        return self.descend(self.look_up(first, origin), rest)

    def descend(self, result: Resolution, names: Iterable[str]) -> Resolution:
        """The member of the member, and so on, of what was found."""
        for name in names:
            if result.state != "found":
                break
            result = any_of(name, [self.member(owner, name) for owner in result.definitions])
        return result

    def look_up(self, name: str, origin: Origin) -> Resolution:
        """An unqualified name, as the language would look for it from there."""
        return self._once(name, origin, lambda: self._look_up(name, origin))

    def member(self, owner: Definition, name: str) -> Resolution:
        """A member of a module, namespace, class or enum, its own or inherited."""
        if self._pending:
            return self._search_member(owner, name)
        # Many files name the same things, and `import *` makes each search a long one.
        return self.shared(Resolver._search_member, owner, name)

    def shared(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(resolver, *arguments)`, worked out once for all files of the snapshot."""
        key = function, arguments
        if key not in self._shared:
            self._shared[key] = self.evidence.shared(_with_resolver, type(self), *key)
        result: T = self._shared[key]
        return result

    def _search_member(self, owner: Definition, name: str) -> Resolution:
        return self._once(name, (owner.path, *owner.symbol[:4]), lambda: self._member(owner, name))

    def bases(self, owner: Definition) -> list[Resolution]:
        origin = Origin(owner.path, owner.symbol.scope)
        return [self.resolve(base, origin) for base in owner.symbol.bases]

    def outline(self, path: str) -> Outline | None:
        """None if the file is not there, or not all of it is known."""
        if path not in self._outlines_read:
            self._outlines_read[path] = self.evidence.fact(outline, path)
        return self._outlines_read[path]

    def source(self, path: str, span: Span | None) -> str:
        """The text of a symbol's head or body."""
        document = self.evidence.document(path) if span else None
        return document.text[span[0] : span[1]] if document and span else ""

    @abstractmethod
    def mention(self, written: str, origin: Origin) -> Resolution:
        """A name as docs write it: with any part of its scope left out, and without an import."""

    def anchored_mention(self, written: str, origin: Origin) -> Resolution | None:
        """The same, but None unless the name starts from something of the repository's own."""
        return None

    @abstractmethod
    def anywhere(self, name: str) -> Resolution:
        """The symbols of this unqualified name in any scope, as docs rarely say which they mean."""

    @abstractmethod
    def _look_up(self, name: str, origin: Origin) -> Resolution: ...

    @abstractmethod
    def _member(self, owner: Definition, name: str) -> Resolution: ...

    def _once(self, name: str, place: Hashable, search: Callable[[], Resolution]) -> Resolution:
        key = name, place
        if key in self._answers:
            self._cuts += key in self._provisional
            return self._answers[key]
        self._steps = self._steps + 1 if self._pending else 0
        if len(self._pending) > MAX_DEPTH or self._steps > MAX_STEPS:
            self._cuts += 1
            return unknown(name, "lies behind too many imports or bases")
        if key in self._pending:
            # Imports and bases may go round in a circle, which adds nothing.
            self._cuts += 1
            return absent(name)
        cuts = self._cuts
        self._pending.add(key)
        answer = self._answers[key] = search()
        self._pending.remove(key)
        if self._pending and self._cuts > cuts:
            self._provisional.add(key)
        # What was cut short served this search, but might differ for one that starts elsewhere.
        while self._provisional and not self._pending:
            del self._answers[self._provisional.pop()]
        return answer


def _with_resolver(
    evidence: Evidence,
    resolver: type[Resolver],
    function: Callable[..., T],
    arguments: tuple[Hashable, ...],
) -> T:
    return function(resolver(evidence), *arguments)


def resolver_for(language: str, evidence: Evidence) -> Resolver:
    resolver: Resolver = resolve(ADAPTERS[language].resolver)(evidence)
    return resolver
