"""Builds a finding from its guard, and finds the types that a comment omits."""

import functools
from collections.abc import Sequence

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.frame import Guard
from docwitness_rules.flow.samples import NAME_PART
from docwitness_rules.flow.witnesses import cause_of, place_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import OTHER, Vocabulary, union
from docwitness_rules.pathnames import bare_name_of
from docwitness_rules.verdicts import Contradicted, Place

TOO_WIDE, TOO_NARROW = "dtype/too-wide", "dtype/too-narrow"
BORROWED = "only a helper lists other types, and a function may promise less than its helpers take"
WORD = lazy_regex(r"\w++")
# Room for a `switch` with a few lines for each type.
MAX_GUARD_LINES = 40
# Words of a name that tell a class's role and not its work.
ROLES = frozenset("kernel layer operator function configure validate cpu gpu".split())
# `Add` is short for `Addition`.
STEM = 3


def finding(
    rule: str, span: tuple[int, int], message: str, fix: str | None, subject: str, guard: Guard
) -> Contradicted:
    function = guard.function
    if rule == TOO_NARROW and guard.line in function.optional_lines:
        message += " in some builds"
    return Contradicted(rule, *span, message, fix, subject, place_of(guard), cause=cause_of(guard))


def naming(types: int, guard: Guard, code: Acceptance) -> Place:
    return spelling(types, guard, code) or place_of(guard)


def spelling(types: int, guard: Guard, code: Acceptance) -> Place | None:
    """The line that spells out one of the types that a guard lets through.

    Its list may wrap. If it only ties two parameters together, the list is the other one's.
    """
    if types & OTHER:
        # It lists what it refuses.
        types = guard.before & ~guard.after
    vocabulary = code.logic.vocabulary
    others = (one for one in code.guards if one.listed & types)
    nearest = sorted(others, key=lambda g: (g.function != guard.function, g.slot != guard.slot))
    for one in (guard, *nearest):
        lines = one.function.source.split("\n")[one.line : one.line + MAX_GUARD_LINES]
        for number, line in enumerate(lines):
            if any(vocabulary.in_name(word)[0] & types for word in WORD.findall(line)):
                return place_of(one._replace(line=one.line + number))
            if line.rstrip().endswith((";", ":")) and "switch" not in lines[0]:
                break
    return None


def is_general(guard: Guard, declaration: Declaration) -> bool:
    """It is a kernel's whose name has nothing of the function's, as a convolution's for a blur."""
    owners = [step.callee.partition("::")[0] for step in guard.calls if "::" in step.callee]
    kernels = [owner for owner in owners if owner[:1].isupper()]
    if not kernels:
        return False
    ours = _stems(*declaration.scope[-1:], declaration.name, bare_name_of(guard.calls[0].path))
    return bool(ours) and not ours & _stems(kernels[-1], bare_name_of(guard.function.path))


@functools.lru_cache(2**10)
def _stems(*names: str) -> set[str]:
    words = (word.lower() for word in NAME_PART.findall(" ".join(names)))
    return {word[:STEM] for word in words if len(word) >= STEM and word not in ROLES}


def mirroring(
    guards: list[Guard], documented: Sequence[int], vocabulary: Vocabulary
) -> Guard | None:
    """The list that a claim was written from, where another path, such as a copy, has no guard.

    It has most of the documented types and hardly another, and no list has a type that it lacks.
    It is the function's own: a helper's may belong to one of several methods that it picks from.
    """
    lists = [guard for guard in guards if guard.listed and not guard.special]
    widest = max(lists, key=lambda guard: guard.listed.bit_count(), default=None)
    if not widest or widest.borrowed or any(guard.listed & ~widest.listed for guard in lists):
        return None
    shared = sum(bool(types & widest.listed) for types in documented)
    others = vocabulary.split(widest.listed & ~vocabulary.whole(union(documented)))
    return widest if 2 * shared > max(len(documented), 2) and len(others) <= 1 else None


def unguarded(name: str) -> str:
    return (
        f"no guard bounds {name} on every path; a pack can name the call that reads its type"
        " (calls.type), that hands it on (calls.copy) or that checks it (calls.allow)"
    )


def omitted(accepted: int, covered: int, vocabulary: Vocabulary) -> int:
    """What the code names and the comment does not. Channels count where the code lists them."""
    found = 0
    for part in vocabulary.split(vocabulary.without_rare(accepted)):
        if not vocabulary.whole(part) & covered:
            found |= part
        elif vocabulary.lists_channels(part):
            found |= part & ~covered
    return found
