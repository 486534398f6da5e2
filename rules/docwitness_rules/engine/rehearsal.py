"""Warms this process up, while workers read the catalogs, for those that it will fork next.

Checks import modules, compile patterns and load data on first use. Each worker would do all of that
again, which is a tenth of a small repository's spelling. So it is with what `Check.ahead` names.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from docwitness_rules.engine.checking import check_files
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.errors import UnreadableError
from docwitness_rules.rule import Check, resolve
from docwitness_rules.snapshot import Edited, Snapshot

# The sample is checked twice, so more or larger files cost more than they save.
SAMPLED_FILES, MAX_SAMPLED_BYTES = 32, 8000


def rehearse(tree: Tree, due: Mapping[str, Sequence[Check]]) -> None:
    _ask_ahead(tree, {name for checks in due.values() for check in checks for name in check.ahead})
    _check_sample(tree, due)


def _ask_ahead(tree: Tree, questions: set[str]) -> None:
    for name in sorted(questions):
        # A check that needs it will meet the fault again, and report it for its file.
        with suppress(Exception):
            tree.ask(resolve(name), ())


def _check_sample(tree: Tree, due: Mapping[str, Sequence[Check]]) -> None:
    """As a tree of their own. The results are dropped."""
    paths = sorted(path for path, checks in due.items() if checks)
    paths = paths[:: len(paths) // SAMPLED_FILES + 1]
    tree.snapshot.prefetch(paths)
    sample = {}
    for path in paths:
        with suppress(UnreadableError):
            content = tree.snapshot.read(path)
            if isinstance(content, bytes) and len(content) <= MAX_SAMPLED_BYTES:
                sample[path] = content
    apart = Tree(Edited(Snapshot(), sample), tree.config, Workspace())
    # The other checks spend more on a sample than they load for it.
    plain = {path: [c for c in due[path] if not (c.triggers or c.drifts)] for path in sample}
    check_files(apart, plain)
