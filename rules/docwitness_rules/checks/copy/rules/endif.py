"""The comment on an `#endif` names another macro than its `#if`.

It names another include guard, or the condition of another `#if` of the file. A comment that
abbreviates, negates or describes its condition is left alone.
"""

import re
from collections.abc import Iterator

from docwitness_rules.code.cpp.conditionals import (
    Conditional,
    glance_at_conditionals,
    read_conditionals,
)
from docwitness_rules.code.name_words import are_alike, words_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

GUARDED = "#ifndef NN_POOL_H\n#define NN_POOL_H\n#endif // {}\n"
RULE = Rule(
    "copy/endif",
    "note",
    __doc__,
    (
        Example({"pool.h": GUARDED.format("NN_CONV_H")}, (("NN_CONV_H", "NN_POOL_H"),)),
        Example({"pool.h": GUARDED.format("!POOL_H")}),
    ),
)
NAME = lazy_regex(r"\b(?!(?:defined|(?:end|el)?if(?:n?def)?|else|end|not|of)\b)[A-Za-z_]\w*+")
GUARD = lazy_regex(r"(?i)_(?:h|hh|hpp|hxx|cuh|inc|inl|td|included?)_*$")
# Without a guard's ending, only its `#define` tells a guard from a default value.
DEFINES_GUARD = lazy_regex(r"#[ \t]*+ifndef[ \t]++(\w++)\s++#[ \t]*+define[ \t]++\1[ \t]*+\n")
GIVES_DEFAULT = lazy_regex(r"#.*+\n[ \t]*+#[ \t]*+define\b.*+\n[ \t]*+#[ \t]*+endif")
GUARD_WORDS = frozenset("include included inclusion header file guard end of once h hpp".split())
# For linters and coverage tools.
DIRECTIVE = lazy_regex(r"NOLINT|[GL]COVR?_|IWYU")
NEGATED = lazy_regex(r"!(?!=)|\bnot\b|ifndef")
COMPARES = lazy_regex(r"[<>]=? *+\d")
# No condition that a comment repeats is longer, and comparing names is quadratic.
MAX_CHARACTERS = 400


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    commented = [each for each in glance_at_conditionals(document.text) if _names(each.tail)]
    if all(map(_agrees, commented)):
        yield Holds(claims=len(commented))
        return
    conditionals = read_conditionals(document.text)
    tested = {name: each for each in conditionals for name in _tested(each)}
    for conditional in conditionals:
        if _names(conditional.tail):
            yield Holds() if _agrees(conditional) else _judge(conditional, tested, document)


def _names(comment: str) -> list[str]:
    return NAME.findall(comment[:MAX_CHARACTERS])


def _tested(conditional: Conditional) -> list[str]:
    return NAME.findall(" ".join(conditional.conditions))


def _agrees(conditional: Conditional) -> bool:
    said, tested = _names(conditional.tail), _tested(conditional)
    return not set(said).isdisjoint(tested) or any(
        are_alike(one, other) for one in said for other in tested[:MAX_CHARACTERS]
    )


def _judge(conditional: Conditional, tested: dict[str, Conditional], document: Document) -> Verdict:
    said, own = _names(conditional.tail), _tested(conditional)
    start = conditional.tail_start + conditional.tail.index(said[0])
    names_guard = len(said) == len(own) == 1 and _is_other_guard(said[0], conditional, document)
    if not own or not (names_guard or all(name in tested for name in said)):
        return Undecided(start, "the comment may describe the condition")
    if not names_guard and GIVES_DEFAULT.match(document.text, conditional.start):
        return Undecided(start, "the condition stands two lines above, so nobody is misled")
    if not names_guard and _may_mean_the_same(conditional, tested[said[0]], document.text):
        return Undecided(start, "the two conditions may mean the same")
    end = conditional.tail_start + conditional.tail.rindex(said[-1]) + len(said[-1])
    condition = " ".join(conditional.conditions[0].replace("\\\n", " ").split())
    line = document.line_of(conditional.start)
    message = f"this #endif closes the test of {condition}, not of {said[0]}"
    fix = own[0] if len(said) == len(own) == 1 else None
    return Contradicted(RULE.id, start, end, message, fix, own[0], Place(document.path, line))


def _is_other_guard(name: str, conditional: Conditional, document: Document) -> bool:
    """It reads as an include guard, and is no mere word for one, nor a constant of the file."""
    defines = DEFINES_GUARD.match(document.text, conditional.start)
    looks_so = GUARD.search(name) or (defines and "_" in name and not DIRECTIVE.match(name))
    words = set(words_of(name)) - GUARD_WORDS
    if not (looks_so and words) or not (name.isupper() or (defines and GUARD.search(name))):
        return False
    # A guard that an editor made up at random is closed with the file's name.
    if defines and not GUARD.search(defines[1]) and words <= set(words_of(document.path)):
        return False
    return name not in document.derived(_constants)


def _constants(document: Document) -> set[str]:
    return set(re.findall(r"#[ \t]*+define[ \t]++(\w++)[ \t]++\d", document.text))


def _may_mean_the_same(own: Conditional, other: Conditional, text: str) -> bool:
    """As `!_WIN32` for a test of Linux, `DEBUG` for `LEVEL > 2`, or a macro for what sets it."""
    head = text[own.start : own.tail_start].partition("\n")[0]
    if (NEGATED.search(own.tail) and not NEGATED.search(head)) or COMPARES.search(head):
        return True
    definition = re.compile(rf"#[ \t]*+define[ \t]++{_tested(own)[0]}\b")
    return other.start < own.start and bool(definition.search(text, other.start, other.tail_start))
