"""How likely it is that one word was typed for another.

A cost is the negative log of an edit's probability: a dropped or swapped letter is cheap, and a
letter from across the keyboard is dear.
"""

import math
from itertools import pairwise, permutations

VOWELS = frozenset("aeiouy")
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
ALIKE_IN_SOUND = ("csz", "ck", "kq", "ts", "td", "mn", "bp", "fv", "vw", "gj", "lr")

DROPPED_DOUBLE, DROPPED, SWAPPED, SWAPPED_APART = 2.0, 3.0, 3.0, 5.5
DOUBLED, ADDED_NEARBY, ADDED_VOWEL, ADDED = 3.6, 5.0, 5.2, 6.3
OTHER_VOWEL, OTHER_NEARBY, OTHER = 4.6, 5.2, 7.0
# One too few or too many, as in `containg` and `repetitition`.
REPEATED_SYLLABLE = 3.2
# People seldom get the first letter wrong, or err twice in a word.
AT_FIRST_LETTER, EACH_FURTHER_EDIT = 2.0, 1.0
CHEAPEST_FURTHER_EDIT = DROPPED_DOUBLE + EACH_FURTHER_EDIT
# In letters.
WIDEST_EDIT = 3

_TOUCHING = [
    *(pair for row in KEYBOARD for pair in pairwise(row)),
    *(
        pair
        for up, down in pairwise(KEYBOARD)
        for shift in (0, 1)
        for pair in zip(up[shift:], down, strict=False)
    ),
]
ADJACENT = frozenset(pair for a, b in _TOUCHING for pair in (a + b, b + a))
CONFUSED = ADJACENT | {a + b for group in ALIKE_IN_SOUND for a, b in permutations(group, 2)}


def cost(typed: str, meant: str, most: int) -> float:
    """The cheapest way to `typed` in at most `most` edits; infinite if there is none."""
    if typed == meant:
        return 0.0
    return round(_cost(f"^{typed}$", f"^{meant}$", 1, 1, most) - EACH_FURTHER_EDIT, 3)


def _cost(typed: str, meant: str, i: int, j: int, most: int) -> float:
    if abs(len(typed) - i - len(meant) + j) > 2 * most:
        return math.inf
    while typed[i] == meant[j]:
        i, j = i + 1, j + 1
    # No edit covers more letters, so what follows the last one is alike.
    if most == 1 and not meant.endswith(typed[i + WIDEST_EDIT :]):
        return math.inf
    edits, best = _edits(typed, meant, i, j), math.inf
    for price, used, wanted in edits:
        if price < best and typed[i + used :] == meant[j + wanted :]:
            best = price
    for price, used, wanted in edits if most > 1 else ():
        if price + CHEAPEST_FURTHER_EDIT < best:
            best = min(best, price + _cost(typed, meant, i + used, j + wanted, most - 1))
    return best + EACH_FURTHER_EDIT + AT_FIRST_LETTER * (j == 1)


def _edits(typed: str, meant: str, i: int, j: int) -> list[tuple[float, int, int]]:
    """What may explain a difference: its cost, and how many letters of each word it covers."""
    got, due = typed[i], meant[j]
    edits = []
    if due != "$":
        edits.append((DROPPED_DOUBLE if due in (meant[j - 1], "'") else DROPPED, 0, 1))
    if got != "$":
        edits.append((_added(typed, i), 1, 0))
    if j > 2 and meant[j : j + 2] == meant[j - 2 : j]:
        edits.append((REPEATED_SYLLABLE, 0, 2))
    if i > 2 and typed[i : i + 2] == typed[i - 2 : i]:
        edits.append((REPEATED_SYLLABLE, 2, 0))
    if "$" not in (got, due):
        if typed[i + 1] == due and meant[j + 1] == got:
            edits.append((SWAPPED, 2, 2))
        elif typed[i : i + 3] == meant[j : j + 3][::-1]:
            edits.append((SWAPPED_APART, 3, 3))
        vowels = got in VOWELS and due in VOWELS
        edits.append(
            (OTHER_VOWEL if vowels else OTHER_NEARBY if got + due in CONFUSED else OTHER, 1, 1)
        )
    return edits


def _added(typed: str, i: int) -> float:
    before, letter, after = typed[i - 1], typed[i], typed[i + 1]
    if letter == before:
        return DOUBLED
    echoed = letter in typed[max(i - 3, 0) : i] + typed[i + 1 : i + 3]
    if echoed or letter + before in ADJACENT or letter + after in ADJACENT:
        return ADDED_NEARBY
    return ADDED_VOWEL if letter in VOWELS else ADDED
