"""What the repository's .gitignore files name: downloads and outputs that docs rightly mention."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.patterns import PathList
from docwitness_rules.questions import Fact

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.engine.tree import Tree


def ignores(tree: Tree, folder: str, relative: str) -> bool:
    """Whether the .gitignore of `folder` names this path, as a file or as a folder."""
    key = ignores, folder
    try:
        if key not in tree.memo:
            path = f"{folder}/.gitignore".lstrip("/")
            found = tree.fact(patterns_in, path) if path in tree.snapshot.files else None
            tree.memo[key] = PathList(found or ())
        return bool(tree.memo[key].verdict(f"{relative}/") or tree.memo[key].verdict(relative))
    except (UnreadableError, InputError):
        return False


@Fact
def patterns_in(document: Document) -> list[tuple[str, bool]]:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    patterns = []
    for line in document.text.split("\n"):
        # Git skips a line that it cannot read, too.
        with contextlib.suppress(ValueError):
            regex, ignored = GitIgnoreBasicPattern.pattern_to_regex(line)
            if isinstance(regex, str) and ignored is not None:
                patterns.append((f".*(?:{regex}).*", ignored))
    return patterns
