"""What ties a mention in a file to a declaration that is gone. Without a tie, nothing is reported.

A file whose code had the name means that thing. Any other file must show that it does: by a name
that nobody else would coin, by writing it as code, or by naming what it belonged to.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from docwitness_rules.changes.declared import DECLARED_ROLES, Declared
from docwitness_rules.changes.edits import WITHOUT_CODE
from docwitness_rules.changes.removal import Removal
from docwitness_rules.changes.renames import are_alike
from docwitness_rules.changes.words import (
    is_coined,
    is_distinct,
    is_unique,
    may_be_a_term,
    share_a_word,
)
from docwitness_rules.code.cpp.index import HEADERS
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, bare_name_of, folder_of, name_of
from docwitness_rules.questions import View

# What tests and examples define is theirs alone, and a page may well define the same for itself.
TEST = lazy_regex(r"(?i)(?:^|[/_])(?:unit)?test(?:s|ing)?[/_.]")
EXAMPLE = lazy_regex(r"(?i)(?:^|[/_])(?:example|sample|tutorial|demo|benchmark)s?[/_.]")
# No program is called after these files and folders.
COMMON_NAMES = frozenset(
    "app apps bin cli common core include lib main python run scripts src tools utils".split()
)
SOURCE_ROOTS = "", "include/", "python/", "src/"
# A folder may be called after these, and the settings that begin so are still theirs.
TOOLS = frozenset("android bazel build ci cmake conda cuda docker go java python rust test".split())
# What one file uses and more than this speak of is a notion.
MANY_SOURCES = 8


class Audience:
    """Of a name that no code has any more. `users` counts the files whose code had it."""

    def __init__(self, removal: Removal, declared: Declared, users: int, view: View) -> None:
        self._removal, self._declared, self._users, self._view = removal, declared, users, view

    def in_users(self) -> Removal | None:
        """A file may go on speaking of a thing that it only used, unless another took its place."""
        name, role = self._removal.name, self._removal.role
        is_variable = role in ("local", "parameter") or (
            role == "field" and name == name.strip("_")
        )
        if is_variable and not self._removal.new:
            # What it held is most often still there, and prose calls it as before.
            return self._removal._replace(needs_markup=True)
        is_own = role in (*DECLARED_ROLES, "setting", "key")
        return self._removal if is_own or (self._removal.new and role != "text") else None

    @cached_property
    def in_pages(self) -> Removal | None:
        removal = self._removal
        role, path = removal.role, removal.witness.path
        if role == "flag":
            return removal if is_unique(removal.name) else self._naming(_program_names(path))
        if is_private(path) and not removal.name.lower().startswith("test"):
            # What many tests define alike is a convention, which the reader's code follows too.
            is_own = role == "definition" and (removal.new or self._users <= MANY_SOURCES)
            return self._naming([bare_name_of(path)]) if is_own else None
        if role in ("definition", "module"):
            # A whole component had many helpers, whose names others use in their own sense.
            gone = [f for f in ancestors(folder_of(path)) if f and f not in self._view.folders]
            if gone and not removal.new:
                homes = bare_name_of(path), name_of(gone[-1])
                return self._naming(homes[1:] if role == "module" else homes)
            return self._as_code()
        if role == "setting":
            return removal if self._is_renamed or self._has_our_prefix else None
        if role == "field" and removal.new and is_coined(removal.name):
            return removal._replace(needs_markup=not is_distinct(removal.name))
        if role in ("field", "parameter"):
            return self._naming(self._declared.owners)
        if role == "key" and not removal.new:
            owners = self._declared.owners
            return removal._replace(owners=owners, needs_markup=True) if owners else None
        # A variable that a header or several files had is one that others can name.
        is_exported = self._users > 1 or (removal.new and path.endswith(HEADERS))
        if role == "global" and is_exported and is_coined(removal.name):
            return self._as_code()
        is_key = role == "key" and is_coined(removal.name)
        return self._as_code() if is_key or (role == "string" and self._is_renamed) else None

    def in_source(self, path: str, sources: int) -> Removal | None:
        """Sources have variables of their own, and notions. `sources` have this in their docs."""
        removal, home = self._removal, self._removal.witness.path
        is_notion = self._users == 1 and sources > MANY_SOURCES
        if not removal.new and (is_notion or removal.role in ("field", "parameter", "key")):
            return None
        found = self.in_pages
        if not found or is_distinct(removal.name):
            return found
        if removal.role == "field":
            return self._naming(self._declared.owners)
        # A header's folder is most often called as its sources'.
        is_neighbour = name_of(folder_of(home)) in ("", *path.split("/"))
        is_internal = language_of(home) == "cpp" and not home.endswith(HEADERS)
        # What one C++ source keeps to itself, another may have a namesake of.
        is_unshared = is_internal and self._users == 1
        if is_unshared and language_of(path) == "cpp" and not (is_neighbour or removal.new):
            return None
        if not may_be_a_term(removal.name):
            is_foreign_member = self._declared.owners and language_of(home) != language_of(path)
            is_clear = removal.new and not is_foreign_member
            return found if is_clear else found._replace(needs_markup=True)
        # Many components have a `Builder`.
        if is_internal and not is_neighbour:
            return None
        is_near = is_neighbour or language_of(home) == language_of(path) == "python"
        return found._replace(needs_markup=is_unshared or not (removal.new and is_near))

    def _naming(self, owners: Sequence[str]) -> Removal | None:
        return self._removal._replace(owners=tuple(owners)) if owners else None

    def _as_code(self) -> Removal:
        """A short name is also that of a notion, which may outlive the thing."""
        removal = self._removal
        return removal._replace(needs_markup=not removal.new and may_be_a_term(removal.name))

    @property
    def _is_renamed(self) -> bool:
        """To a like name. Else the code may only have gone over to another thing."""
        name, new = self._removal.name, self._removal.new or ""
        return is_coined(name) and bool(new) and (share_a_word(name, new) or are_alike(name, new))

    @property
    def _has_our_prefix(self) -> bool:
        """The project's name, which its package or its headers' folder has."""
        prefix = self._removal.name.lower().partition("_")[0]
        return prefix not in TOOLS and (
            prefix in self._removal.witness.path.split("/")[:-1][:2]
            or any(root + prefix in self._view.folders for root in SOURCE_ROOTS)
        )


def is_source(path: str) -> bool:
    return language_of(path) not in WITHOUT_CODE


def is_private(path: str) -> bool:
    return bool(TEST.search(path) or EXAMPLE.search(path))


def _program_names(path: str) -> tuple[str, ...]:
    """A program is called after its file or its folder."""
    stem = "pytest" if bare_name_of(path) == "conftest" else bare_name_of(path)
    folders = [folder for folder in path.split("/")[:-1] if folder not in COMMON_NAMES]
    return (*([] if stem in COMMON_NAMES and folders else [stem]), *folders[-1:])
