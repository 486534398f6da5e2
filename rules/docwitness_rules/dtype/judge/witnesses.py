"""Chooses the guard that shows a contradiction, and the types that it shows it for."""

from docwitness_rules.dtype.flow.frame import Guard
from docwitness_rules.dtype.vocabulary import Vocabulary
from docwitness_rules.verdicts import Place

TOO_WIDE, TOO_NARROW = "dtype/too-wide", "dtype/too-narrow"


def place_of(guard: Guard) -> Place:
    return Place(guard.routine.path, guard.routine.definition.line + guard.line)


def cause_of(guard: Guard) -> str:
    """Names the guard without its line, so that the name outlives edits above it."""
    return f"{guard.routine.path} {guard.routine.definition.name}: {source_of(guard)}"


def source_of(guard: Guard) -> str:
    return " ".join(guard.routine.definition.source.split("\n")[guard.line].split())[:160]


def rejecting(guards: list[Guard], types: int) -> Guard | None:
    """The guard that best shows that these types are refused: a list, and the function's own."""
    found = [guard for guard in guards if types & guard.before & ~guard.after]
    return min(found, key=lambda guard: (not guard.listed, guard.borrowed), default=None)


def admitting(guards: list[Guard], types: int, *, borrowed: bool = False) -> Guard | None:
    """The first of the function's own lists that has the most of these types."""
    found = [g for g in guards if g.listed & types and (borrowed or not g.borrowed)]
    return max(found, key=lambda guard: (guard.listed & types).bit_count(), default=None)


def omitted(accepted: int, covered: int, vocabulary: Vocabulary) -> int:
    """What the code names and the comment does not. Channels count where the code lists them."""
    found = 0
    for part in vocabulary.split(accepted):
        if not vocabulary.whole(part) & covered:
            found |= part
        elif vocabulary.lists_channels(part):
            found |= part & ~covered
    return found
