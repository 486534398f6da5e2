"""A table of the names that a repository has, without the cost of listing where."""

from collections.abc import Callable

from docwitness_rules.questions import Keys, Tally


class Presence(Tally):
    """Answers 1 if any file has the key. It is no habit: each side of a change has its own."""

    habit = False


def presence(*languages: str) -> Callable[[Keys], Presence]:
    return lambda keys: Presence(keys, frozenset(languages), cap=1)
