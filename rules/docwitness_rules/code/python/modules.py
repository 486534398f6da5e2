"""Which files make up a module."""

from __future__ import annotations

from docwitness_rules.pathnames import folder_of, name_of
from docwitness_rules.questions import Question, View

SUFFIXES = ".py", ".pyi", ".pyx", ".py.in", ".pyi.in"


def stem_of(path: str) -> str:
    """`a/b` for `a/b.py`, and `a/__init__` for a package."""
    return path.removesuffix(".in").rpartition(".")[0]


@Question
def module_files(view: View, stem: str) -> tuple[str, ...]:
    """Its source and its stub. A folder that lacks `__init__.py` gets that path all the same."""
    stems = f"{stem}/__init__".lstrip("/"), stem
    files = tuple(path for each in stems for path in _with_suffixes(view, each))
    return files or ((f"{stems[0]}.py",) if stem in view.folders else ())


def _with_suffixes(view: View, stem: str) -> list[str]:
    """Each look-up is stored, so it asks for the folder first, and not for each path."""
    names, name = view.paths.children.get(folder_of(stem), ()), name_of(stem)
    paths = (stem + suffix for suffix in SUFFIXES if name + suffix in names)
    return [path for path in paths if path in view.snapshot.files]


@Question
def packages(view: View, name: str) -> tuple[str, ...]:
    """The folders of the top-level packages with this name."""
    return tuple(view.derived(_packages).get(name, ()))


def _packages(view: View) -> dict[str, list[str]]:
    paths = view.files_in(frozenset({"python"}))
    folders = {path.removesuffix("/__init__.py") for path in paths if path.endswith("/__init__.py")}
    by_name: dict[str, list[str]] = {}
    for folder in sorted(folders):
        parent, _, name = folder.rpartition("/")
        # A folder of tests is often named after the library that it tests against.
        if parent not in folders and not {"test", "tests"} & set(folder.split("/")):
            by_name.setdefault(name, []).append(folder)
    return by_name
