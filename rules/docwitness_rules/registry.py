"""The installed checks, and the choice among them."""

import functools
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

from docwitness_rules.errors import InputError
from docwitness_rules.rule import Check, Rule
from docwitness_rules.similarity import HINT_SIMILARITY, nearest

FAMILIES = (
    "spelling",
    "param",
    "dtype",
    "contract",
    "fence",
    "kernel",
    "reference",
    "markup",
    "example",
    "copy",
    "option",
)


def plugins(group: str) -> list[Any]:
    """Load the entry points of `group` from installed packages."""
    return [point.load() for point in _entry_points() if point.group == group]


def plugin_packages() -> list[str]:
    return sorted({point.module.partition(".")[0] for point in _entry_points()})


@functools.cache
def _entry_points() -> list[Any]:
    if b"[docwitness." not in _declared_entry_points():
        return []
    from importlib.metadata import distributions

    points = (point for package in distributions() for point in package.entry_points)
    return list(
        {(p.group, p.name): p for p in points if p.group.startswith("docwitness.")}.values()
    )


def _declared_entry_points() -> bytes:
    # Importing importlib.metadata takes longer than linting a small patch, so look first.
    declared = []
    for folder in filter(os.path.isdir, sys.path):
        for name in os.listdir(folder):
            path = f"{folder}/{name}/entry_points.txt"
            if name.endswith((".dist-info", ".egg-info")) and os.path.isfile(path):
                with open(path, "rb") as file:
                    declared.append(file.read())
    return b"\n".join(declared)


@functools.cache
def all_checks() -> tuple[Check, ...]:
    built_in = [import_module(f"docwitness_rules.checks.{family}").CHECKS for family in FAMILIES]
    by_run: dict[str, Check] = {}
    for check in (check for checks in built_in + plugins("docwitness.checks") for check in checks):
        # Results are kept under `run`, so checks that share a function each get their own.
        run = f"{check.run}#{len(by_run)}" if check.run in by_run else check.run
        by_run[run] = check._replace(run=run)
    return tuple(by_run.values())


def all_rules() -> dict[str, Rule]:
    return {rule: check.rule(rule) for check in all_checks() for rule in check.rules}


@functools.cache
def default_rules() -> frozenset[str]:
    return frozenset(rule for check in all_checks() for rule in check.default_rules)


def rules_named(name: str) -> frozenset[str]:
    """Every rule of a family, or the one rule with this id."""
    known = [rule for check in all_checks() for rule in check.rules]
    if named := frozenset(rule for rule in known if name in (rule, rule.partition("/")[0])):
        return named
    close = nearest(name, [*known, *FAMILIES], HINT_SIMILARITY)
    hint = f"did you mean {close!r}?" if close else "`docwitness rules` lists them"
    raise InputError(f"there is no rule or family {name!r}; {hint}")


class Selection(NamedTuple):
    rules: frozenset[str]
    checks: tuple[Check, ...]


def select_rules(select: Iterable[str] = (), ignore: Iterable[str] = ()) -> Selection:
    """A family selects its default rules, and an id selects that rule whatever its default."""
    return _selection(tuple(select), tuple(ignore))


@functools.lru_cache(16)
def _selection(select: tuple[str, ...], ignore: tuple[str, ...]) -> Selection:
    chosen: set[str] = set()
    for name in select:
        chosen |= rules_named(name) if "/" in name else rules_named(name) & default_rules()
    rules = frozenset(chosen or default_rules()).difference(*map(rules_named, ignore))
    return Selection(rules, tuple(c for c in all_checks() if not rules.isdisjoint(c.rules)))
