"""Loads the built-in packs, and validates those of users."""

import functools
import tomllib
from collections.abc import Mapping
from typing import Any

from docwitness_rules.errors import InputError
from docwitness_rules.packs.vocabulary import Vocabulary
from docwitness_rules.shipped import shipped_text

Pack = Mapping[str, Any]
# The built-in packs, in their order: those for every repository, and those that are chosen.
ALWAYS = ("base", "arm_types")
LIBRARIES = ("arm", "opencv", "pytorch", "paddle")
LISTS = (
    *("markers", "minor", "everyday", "depths", "type_prefixes"),
    *("tensors", "outputs", "checking", "returning", "twins", "casts", "reshapes", "accesses"),
)
TABLES = ("types", "classes", "predicates", "selectors", "calls", "macros")
# Where one name fits several roles of a pack, the first counts.
ROLES = (
    *("allow", "same", "equal", "require", "reject", "fail", "propagate"),
    *("type", "depth", "kind", "channels", "layout", "shape", "rank"),
    *("size", "empty", "copy", "describe", "retype", "initialise"),
    *("create", "succeeded", "failed", "never", "ignore"),
)


@functools.cache
def _read(name: str) -> Pack:
    return tomllib.loads(shipped_text(__file__, f"{name}.toml"))


def built_in(name: str) -> Pack:
    return {key: value for key, value in _read(name).items() if key != "library"}


def names_of_library(name: str) -> Mapping[str, list[str]]:
    """The `packages` that code imports or includes, and the `prefixes` of its C++ names."""
    names: Mapping[str, list[str]] = _read(name)["library"]
    return names


def validate_pack(pack: Pack, where: str = "pack") -> None:
    """Raise `InputError`, starting with `where`, unless this parsed TOML is a usable pack."""
    if fault := _shape_fault(pack) or _name_fault(pack):
        raise InputError(f"{where}: {fault}")


def _shape_fault(pack: Pack) -> str | None:
    for key, value in pack.items():
        if key in LISTS:
            if not _is_names(value):
                return f"{key} must be a list of names"
        elif key in TABLES:
            if fault := _table_fault(key, value):
                return fault
        else:
            return f"unknown key {key!r}; the keys are {', '.join(LISTS + TABLES)}"
    return None


def _table_fault(table: str, entries: object) -> str | None:
    if not isinstance(entries, Mapping):
        return f"{table} must be a table"
    for key, value in entries.items():
        if table == "calls" and key not in ROLES:
            return f"unknown role calls.{key}; the roles are {', '.join(ROLES)}"
        if table == "types" and not _is_names([value]):
            return f"types.{key} must be the name of a type"
        if table == "macros" and not isinstance(value, str):
            return f"macros.{key} must be the text of the macro"
        if table not in ("types", "macros") and not _is_names(value):
            return f"{table}.{key} must be a list of names"
    return None


def _is_names(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(v, str) and v for v in value)


def _name_fault(pack: Pack) -> str | None:
    vocabulary = Vocabulary([*map(built_in, ALWAYS), pack])
    groups = [pack.get(key, ()) for key in ("minor", "everyday", "depths")]
    groups += [*pack.get("classes", {}).values(), *pack.get("predicates", {}).values()]
    unknown = [name for group in groups for name in group if not vocabulary.union([name])]
    return f"{unknown[0]!r} is not a type or a class; add it under types" if unknown else None
