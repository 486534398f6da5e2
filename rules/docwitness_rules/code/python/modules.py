"""Which files make up a module."""

from __future__ import annotations

import functools

from docwitness_rules.layout import Layout
from docwitness_rules.pathnames import folder_of, name_of
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest
from docwitness_rules.snapshot import SUBMODULE, SYMLINK

SUFFIXES = ".py", ".pyi", ".pyx", ".py.in", ".pyi.in"
SOURCE_FOLDERS = frozenset(("", "src", "source", "lib", "python", "py", "frontend", "packages"))
# A variable is as likely to have one of these names as a package is.
COMMON_NOUNS = frozenset(
    """model models data dataset datasets config configs args options env agent trainer optimizer
    tokenizer pipeline engine client server app graph module net network loss logger
    utils common""".split()
)
PROJECT_FILES = frozenset(("setup.py", "setup.cfg", "pyproject.toml"))


def is_package(path: str) -> bool:
    return name_of(path).startswith("__init__.")


@functools.lru_cache(2**12)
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


@Question
def is_import_root(view: View, folder: str) -> bool:
    """Whether an installation makes the packages in it importable under their own names."""
    children = view.paths.children.get(folder, ())
    return name_of(folder).lower() in SOURCE_FOLDERS or not PROJECT_FILES.isdisjoint(children)


@Question
def is_supplied(view: View, package: str, name: str) -> bool:
    """Whether a module of the package is linked in, ignored by git, or in another distribution."""
    layout, stem = Layout(view), f"{package}/{name}"
    if any(layout.files.get(stem + suffix) in (SUBMODULE, SYMLINK) for suffix in ("", ".py")):
        return True
    top = package
    while f"{folder_of(top)}/__init__.py" in layout.files:
        top = folder_of(top)
    tail = name_of(top) + stem.removeprefix(top)
    if any(layout.present.ending_with(tail + rest) for rest in (".py", "/__init__.py")):
        return True
    # Patterns such as `data/` or `env/` are not meant for the package.
    return layout.is_ignored(f"{stem}.py")


@Question
def has_module_like(view: View, package: str, name: str) -> bool:
    stems = {child.partition(".")[0] for child in view.paths.children.get(package, ())}
    return bool(nearest(name, stems))


def _packages(view: View) -> dict[str, list[str]]:
    paths = view.files_in(frozenset({"python"}))
    folders = {path.removesuffix("/__init__.py") for path in paths if path.endswith("/__init__.py")}
    by_name: dict[str, list[str]] = {}
    for folder in sorted(folders):
        parent, _, name = folder.rpartition("/")
        # A folder of tests is often named after the library that it tests against.
        if parent not in folders and not {"test", "tests"} & set(folder.split("/")):
            by_name.setdefault(name, []).append(folder)
            # `python/nn/runtime` is `nn.runtime`, though `nn` has no `__init__.py`.
            namespace = name_of(parent)
            is_shared = name_of(folder_of(parent)) in ("python", "src")
            if (
                is_shared
                and namespace not in SOURCE_FOLDERS
                and parent not in by_name.get(namespace, ())
            ):
                by_name.setdefault(namespace, []).append(parent)
    return by_name
