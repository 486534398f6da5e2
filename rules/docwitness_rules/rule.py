"""How a family declares its rules and the checks that run them."""

import functools
from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from docwitness_rules.verdicts import Severity


class Example(NamedTuple):
    """A small repository: a test of the rule, and part of its page."""

    files: Mapping[str, str]
    # The `(text, fix)` of each finding; none for an example that passes.
    findings: tuple[tuple[str, str | None], ...] = ()
    # For a rule that rests on a change: the files that it edits, as they were.
    before: Mapping[str, str] = {}


class Rule(NamedTuple):
    """Defined as `RULE` in a module named after the id; `explanation` is its docstring."""

    id: str
    severity: Severity
    explanation: str | None
    examples: tuple[Example, ...]

    @property
    def summary(self) -> str:
        return (self.explanation or "").strip().partition("\n")[0]


class Reach(NamedTuple):
    """What a change means to a check that rests on it."""

    # The files in which it may have left a finding.
    paths: frozenset[str]
    # The causes that it ends, of findings that earlier changes left.
    settled: frozenset[str]


class Check(NamedTuple):
    """One pass over a file, described without importing its code.

    `run` is `"module:function"`. The function takes a `Document` and an `Evidence` and yields
    verdicts. The rule `family/some-name` is the module `some_name` of `package`.
    """

    run: str
    package: str
    rules: tuple[str, ...]
    # None for every language that has a reader.
    languages: frozenset[str] | None = None
    # The check runs only on files that contain one of these; on all files if there are none.
    triggers: tuple[bytes, ...] = ()
    # Whether it asks about other files, so that a change elsewhere can alter its verdicts.
    drifts: bool = False
    # Indexes and tallies that it will ask, as `"module:name"`: a large run builds them up front.
    tables: tuple[str, ...] = ()
    # Whether it asks for the paths that history deleted, which a large run also reads up front.
    history: bool = False
    default: bool = True
    # For a check that rests on a change: `"module:function"`, from a `View` to a `Reach`. It runs
    # on those files alone, and never in a plain scan.
    reach: str = ""
    # Those of a default check's rules that run only when they are selected by id.
    opt_in: tuple[str, ...] = ()
    # What it or its tables look for in `Document.triggers`, to spare a search of each file.
    marks: tuple[bytes, ...] = ()
    # Questions without arguments that work out what most of its files need, as `"module:name"`.
    # They are asked before workers are forked, which would each do that again.
    ahead: tuple[str, ...] = ()

    @property
    def family(self) -> str:
        return self.rules[0].partition("/")[0]

    @property
    def default_rules(self) -> tuple[str, ...]:
        rules = self.rules if self.default else ()
        return tuple(rule for rule in rules if rule not in self.opt_in) if self.opt_in else rules

    def rule(self, rule_id: str) -> Rule:
        rule: Rule = resolve(f"{self.package}.{rule_id.partition('/')[2].replace('-', '_')}:RULE")
        return rule


_module = functools.cache(import_module)


def resolve(name: str) -> Any:
    """Import `module:attribute`. Names come from installed code, never from linted text."""
    module, _, attribute = name.partition(":")
    # `all_checks` numbers the checks that share a function.
    return getattr(_module(module), attribute.partition("#")[0])
