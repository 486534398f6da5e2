"""What the chosen packs say together about the names in a code base."""

import fnmatch
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.loading import ROLES, Pack
from docwitness_rules.packs.vocabulary import Vocabulary


class Conventions:
    """Later packs win."""

    def __init__(self, packs: Sequence[Pack]) -> None:
        def listed(key: str) -> list[str]:
            return [name for pack in packs for name in pack.get(key, ())]

        self.vocabulary = vocabulary = Vocabulary(packs)
        self.minor = vocabulary.union(listed("minor"))
        self.everyday = vocabulary.union(listed("everyday"))
        self.predicates = {
            name: vocabulary.union(members)
            for pack in packs
            for name, members in pack.get("predicates", {}).items()
        }
        self.selectors = {k: v for pack in packs for k, v in pack.get("selectors", {}).items()}
        # The `#define` lines of macros that the repository uses and does not define.
        self.macros = tuple(
            f"#define {head} {text}"
            for pack in packs
            for head, text in pack.get("macros", {}).items()
        )
        # For each name in a group of twins, the group's first.
        self.twins = {name: pack["twins"][0] for pack in packs for name in pack.get("twins", ())}
        # Tests of the name of a class.
        self.is_tensor = _matcher(listed("tensors"))
        self.is_output = _matcher(listed("outputs"))
        # Tests of the name of a function.
        self.is_checking = _matcher(listed("checking"))
        self.is_cast = _matcher(listed("casts"))
        self.keeps_type = _matcher(listed("reshapes"))
        self.is_access = _matcher(listed("accesses"))
        self.returns_error = _matcher(listed("returning"))
        roles = [
            (role, names, pack is packs[0])
            for pack in reversed(packs)
            for role in ROLES
            if (names := pack.get("calls", {}).get(role))
        ]
        # `ignore` is a pack's catch-all, and must not hide what another pack knows.
        roles.sort(key=lambda one: one[0] == "ignore")
        self._roles = [role for role, _, _ in roles]
        # The number of the group that matches tells the role.
        self._by_role = lazy_regex("|".join(f"({_any_of(names)})" for _, names, _ in roles))
        self._is_given = _matcher(n for _, names, is_first in roles if not is_first for n in names)
        self.role = functools.lru_cache(2**14)(self._role)
        self.knowledge = functools.lru_cache(2**14)(self._knowledge)

    def _role(self, name: str) -> str | None:
        match = self._by_role.match(name)
        return self._roles[match.lastindex - 1] if match and match.lastindex else None

    def _knowledge(self, name: str) -> Literal["given", "guessed", ""]:
        """The first pack knows no code base, and only guesses from how macros are usually named."""
        return "" if not self.role(name) else "given" if self._is_given(name) else "guessed"


def _any_of(wildcards: Iterable[str]) -> str:
    return "|".join(map(fnmatch.translate, wildcards)) or "(?!)"


def _matcher(wildcards: Iterable[str]) -> Callable[[str], bool]:
    pattern = lazy_regex(_any_of(wildcards))
    return functools.lru_cache(2**12)(lambda name: bool(pattern.match(name)))
