"""What a repository's examples may take for granted: its usual imports, and its doctest set-up."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docwitness_rules.errors import UnreadableError
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View, index
from docwitness_rules.text.snippets import is_script

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# Each starts with a literal, which `re` finds fast.
FROM = lazy_regex(rb"from ([A-Za-z_][\w.]*+) import (\([^()]*+\)|[\w, ]++)")
IMPORT = lazy_regex(rb"import ([\w.]++)(?: as (\w++))?(?=[ \t]*+(?:[\r\n#]|\Z))")
NAMES = lazy_regex(rb"(\w++)(?: as (\w++))?")
# Marks the key of an import that a doctest shows.
SHOWN = ">"
# A reader would not think of an import that is rarer than this.
MIN_SHARE = 0.1
SETTINGS = lazy_regex(
    r"(?:^|/)(?:conf\.py|conftest\.py|[^/]*doc_?tests?[^/]*\.py|pyproject\.toml|setup\.cfg"
    r"|(?:pytest|tox)\.ini|Makefile|noxfile\.py)$"
)
SETS_UP = lazy_regex(r"doctest|globs|plot_pre_code|ipython_execlines")
# An import, a definition, an assignment, or a key of a namespace.
GIVES = lazy_regex(
    r"""\bimport (?:\([^()]*+\)|.*+)|\b(?:def|class) \w++"""
    r"""|\b\w++(?=(?>, \w++){0,9}+ ?=)|["']\w++["']"""
)
RUNS = lazy_regex(r"--doctest-(?:modules|plus)|doctest_plus|--with-doctest")
RUNS_COMMAND = lazy_regex(r"pytest .*--doctest-")
TEST_PATHS = lazy_regex(r"(?m)^testpaths *+= *+(\[[^\]]*+|.*+(?>\n[ \t].*+)*+)")


@index("python", "markdown", "rst")
def imports(document: Document) -> set[str]:
    """The keys are `name target`, where the target is `module` or `module:name`."""
    data, keys = document.data, set()
    for match in FROM.finditer(data):
        mark = SHOWN if data.endswith(b">>> ", 0, match.start()) else ""
        for name, alias in NAMES.findall(match[2]):
            keys.add(mark + (b"%s %s:%s" % (alias or name, match[1], name)).decode())
    for match in IMPORT.finditer(data):
        line = data[
            data.rfind(b"\n", max(match.start() - 200, 0), match.start()) + 1 : match.start()
        ]
        if not line.strip(b"> \t"):
            module = match[1] if match[2] else match[1].partition(b".")[0]
            keys.add((b"%s %s" % (match[2] or module, module)).decode())
    return keys


@Question
def usual_imports(view: View, name: str) -> tuple[str, ...]:
    """What code and docs import under this name, but for the rare exceptions."""
    counts = view.derived(_targets).get(name, {})
    least = MIN_SHARE * sum(counts.values())
    return tuple(sorted(target for target, count in counts.items() if count >= least))


def _targets(view: View) -> dict[str, dict[str, int]]:
    targets: dict[str, dict[str, int]] = {}
    for key, paths in view.catalog(imports).items():
        name, _, target = key.removeprefix(SHOWN).partition(" ")
        counts = targets.setdefault(name, {})
        counts[target] = counts.get(target, 0) + len(paths)
    return targets


@Question
def imported_by_code(view: View, name: str, module: str, besides: str) -> bool:
    """Whether the library or its tests import it too. A build must then make it."""
    paths = view.catalog(imports).get(f"{name} {module}:{name}", ())
    return any(path != besides and path.endswith(".py") and not is_script(path) for path in paths)


@Question
def set_up(view: View, name: str) -> bool:
    """Whether the files that prepare doctests may define it, in code or in a string."""
    return name in view.derived(_set_up_words)


def _set_up_words(view: View) -> set[str]:
    texts = view.derived(_settings).items()
    code = (text for path, text in texts if path.endswith(".py") and SETS_UP.search(text))
    return {word for text in code for word in re.findall(r"\w++", " ".join(GIVES.findall(text)))}


@Question
def runs_doctests(view: View, path: str) -> bool:
    """Those of this file, with the standard library's runner. xdoctest is more lenient."""
    texts = view.derived(_settings).values()
    if any("xdoctest" in text for text in texts):
        return False
    return any(RUNS.search(text) and _collects(text, path) for text in texts)


def _collects(settings: str, path: str) -> bool:
    """pytest looks only in its `testpaths`, unless a command names others."""
    listed = TEST_PATHS.search(settings)
    if not listed or RUNS_COMMAND.search(settings):
        return True
    return any(
        f"/{folder.strip('./')}" in f"/{path}" for folder in re.findall(r"[\w./-]++", listed[1])
    )


def _settings(view: View) -> dict[str, str]:
    texts = {}
    for path in filter(
        SETTINGS.search, view.files_in(frozenset({"python", "toml", "ini", "make"}))
    ):
        try:
            document = view.whole_document(path)
        except UnreadableError:
            continue
        texts[path] = document.text if document else ""
    return texts
