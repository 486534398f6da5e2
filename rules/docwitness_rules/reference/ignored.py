"""What the repository's .gitignore files name: downloads and outputs that docs rightly mention."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.patterns import PathList

if TYPE_CHECKING:
    from docwitness_rules.engine.tree import Tree


def ignores(tree: Tree, folder: str, relative: str) -> bool:
    """Whether the .gitignore of `folder` names this path, as a file or as a folder."""
    key = ignores, folder
    try:
        if key not in tree.memo:
            document = tree.whole_document(f"{folder}/.gitignore".lstrip("/"))
            tree.memo[key] = _patterns(document.text if document else "")
        return bool(tree.memo[key].verdict(f"{relative}/") or tree.memo[key].verdict(relative))
    except (UnreadableError, InputError):
        return False


def _patterns(text: str) -> PathList:
    if not text:
        return PathList()
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    patterns = []
    for line in text.split("\n"):
        # Git skips a line that it cannot read, too.
        with contextlib.suppress(ValueError):
            regex, ignored = GitIgnoreBasicPattern.pattern_to_regex(line)
            if isinstance(regex, str) and ignored is not None:
                patterns.append((f".*(?:{regex}).*", ignored))
    return PathList(patterns)
