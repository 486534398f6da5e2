"""Our patterns must match what they seem to, on every Python that we support."""

import ast
import importlib
import pkgutil
import re
import warnings
from pathlib import Path
from re import _compiler, _constants, _parser

import pytest

import docwitness
import docwitness_rules
from docwitness_rules.lazy_regex import LazyRegex, lazy_regex

ONE_CHARACTER = {_constants.ANY, _constants.IN, _constants.LITERAL, _constants.NOT_LITERAL}


def possessive_repeats(pattern, flags):
    """The most rounds and the body of each, with what follows it in its group."""
    try:
        with warnings.catch_warnings(action="ignore"):
            pending = [_parser.parse(pattern, flags)]
    except re.error:
        return
    while pending:
        parsed = pending.pop()
        if isinstance(parsed, _parser.SubPattern):
            for place, (operator, argument) in enumerate(parsed):
                if operator is _constants.POSSESSIVE_REPEAT:
                    yield argument[1], argument[2], parsed[place + 1 :]
                pending.append(argument)
        elif isinstance(parsed, tuple | list):
            pending += parsed


def repeats_a_plain_group(pattern, flags=0):
    """Before Python 3.11.5, `(?:ab)*+` keeps the `a` of a round that failed (CPython 106052).

    `(?>ab)*+` means the same, and is right on every version.
    """
    bodies = (body for _, body, _ in possessive_repeats(pattern, flags))
    safe = {*ONE_CHARACTER, _constants.ATOMIC_GROUP}
    return any(len(body) != 1 or body[0][0] not in safe for body in bodies)


def needs_what_it_took(pattern, flags=0):
    r"""In `\s*+\n`, the repeat never gives back the line break."""
    return any(
        first <= characters(body[0])
        for most, body, rest in possessive_repeats(pattern, flags)
        if most is _constants.MAXREPEAT and len(body) == 1 and body[0][0] in ONE_CHARACTER
        for first in openings(rest)
    )


def characters(item):
    one = _compiler.compile(_parser.SubPattern(_parser.State(), [item]), 0)
    return set(one.findall("".join(map(chr, range(256)))))


def openings(items):
    """For each way to go on, the characters that it must start with, where that is plain."""
    for operator, argument in items[:1]:
        if operator is _constants.IN and argument[0][0] is not _constants.NEGATE:
            yield from ({chr(code)} for kind, code in argument if kind is _constants.LITERAL)
        elif operator in ONE_CHARACTER:
            yield characters((operator, argument)) or {None}
        elif operator is _constants.BRANCH:
            yield from (first for branch in argument[1] for first in openings(branch))
        elif operator is _constants.SUBPATTERN:
            yield from openings(argument[-1])
        elif operator is _constants.ASSERT and argument[0] > 0:
            yield from openings(argument[1])


def patterns(module):
    """Its patterns, which this compiles, and its string constants, for those compiled later."""
    for value in vars(module).values():
        for item in value.values() if isinstance(value, dict) else [value]:
            if isinstance(item, re.Pattern | LazyRegex):
                yield item.pattern, item.flags
            elif isinstance(item, str):
                yield item, 0
    for node in ast.walk(ast.parse(Path(module.__file__).read_bytes())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.value, 0


def test_a_lazy_pattern_is_compiled_on_first_use():
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_regex("a+", re.IGNORECASE).findall("bAa") == ["Aa"]


def test_the_faults_are_recognised():
    assert repeats_a_plain_group(r"x(?:ab|c)*+")
    assert not repeats_a_plain_group(r"x(?>ab|c)*+\w++")
    assert needs_what_it_took(r"\.|\n\s*+\n")
    assert needs_what_it_took(r"a\s*+(?:#|\n)")
    assert not needs_what_it_took(r"\.|\n[ \t]*+\n")


@pytest.mark.parametrize("has_fault", [repeats_a_plain_group, needs_what_it_took])
def test_no_possessive_repeat_has_a_known_fault(has_fault):
    modules = [
        importlib.import_module(found.name)
        for package in (docwitness, docwitness_rules)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if not found.name.endswith("__main__")
    ]
    faulty = {
        (module.__name__, pattern)
        for module in modules
        for pattern, flags in patterns(module)
        if ("+" if isinstance(pattern, str) else b"+") in pattern and has_fault(pattern, flags)
    }
    assert faulty == set()


def test_no_match_is_told_by_its_pattern_object():
    """It is never the lazy pattern that made the match."""
    sources = Path(docwitness_rules.__file__).parent.rglob("*.py")
    assert [
        path for path in sources if re.search(rb"\w\.re (?:is|==|in) ", path.read_bytes())
    ] == []
