"""A repository's configuration, as the engine needs it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from docwitness_rules.verdicts import Severity


class Config(NamedTuple):
    """Cached results are keyed by its `repr`, so every field must have a stable one."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = {}
    # Lower-case words that are spelt right in this repository.
    words: tuple[str, ...] = ()
    # The spellings of fence tags that the repository prefers, such as `cpp`.
    fence_tags: tuple[str, ...] = ()
    # The user's packs, as parsed TOML.
    packs: tuple[Mapping[str, Any], ...] = ()

    def excludes(self, path: str) -> bool:
        """Whether the file goes unchecked. It may still serve as evidence."""
        return "node_modules/" in path
