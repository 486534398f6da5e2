"""Which new name took the place of an old one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from docwitness_rules.changes.edits import Edit, linted_edits
from docwitness_rules.changes.words import NAME, SHORTEST, WORD, class_of_record, parts_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest, similarity

TOKEN = lazy_regex(rf"\\[nt]|{WORD}|\w++|\S", re.ASCII)
# Low, as the candidates are only the few names that the change put in the same place.
LIKE_ITS_OLD_NAME = 0.6
# An unlike name counts if this share of its hunk stayed, or this many tokens right around it.
KEPT_SHARE, KEPT_TOKENS = 0.6, 10
# More than this in one place is a rewrite, where nothing stands for anything.
MAX_REPLACED_TOKENS = 12
# A longer hunk with as many lines on each side is read line by line.
MAX_HUNK_LINES = 200
# Aligning takes a bit for each pair of items, so this is 50 MB.
MAX_PAIRS = 4 * 10**8


class Swap(NamedTuple):
    """One place where a name gave way to another. Rows count from 0."""

    new: str
    row_before: int
    row_after: int


class Swaps:
    """Aligns each edit once, and only if somebody asks about one of its names."""

    def __init__(self) -> None:
        self._by_edit: dict[Edit, dict[str, list[Swap]]] = {}
        self._replaced_by: dict[Edit, dict[str, set[str]]] = {}

    def of(self, name: str, edit: Edit) -> list[Swap]:
        if edit not in self._by_edit:
            swaps = self._by_edit[edit] = {}
            replaced = self._replaced_by[edit] = {}
            for old, swap in _swaps(edit):
                swaps.setdefault(old, []).append(swap)
                replaced.setdefault(swap.new, set()).add(old)
                if edit.before.document.language == "tablegen" and class_of_record(old) != old:
                    made = swap._replace(new=class_of_record(swap.new))
                    swaps.setdefault(class_of_record(old), []).append(made)
        return self._by_edit[edit].get(name.removeprefix("--"), [])

    def successor(
        self, name: str, edits: Iterable[Edit], declaration: tuple[Edit, int] | None = None
    ) -> str | None:
        """What stands in most of its places, or else what its declaration is called now."""
        swaps = [(edit, swap) for edit in edits for swap in self.of(name, edit)]
        in_its_place = [swap.new for edit, swap in swaps if (edit, swap.row_before) == declaration]
        # A name that was there before is just another thing, unless it is like the old one.
        usual = most_common(
            swap.new
            for edit, swap in swaps
            if swap.new not in edit.before.words or (are_alike(name, swap.new) and not declaration)
        )
        if declaration and in_its_place:
            before, after = declaration[0]
            # Callers may have gone over to something else.
            usual = usual if usual in after.words - before.words else None
        # A function that became a class is not called after its constructor.
        for new in (new for new in (usual, *in_its_place) if new and not new.endswith("__")):
            places = {edit for edit, swap in swaps if swap.new == new}
            if are_alike(name, new) or self._is_thorough(name, new, places):
                return new
        return None

    def is_merged(self, name: str, new: str, edit: Edit) -> bool:
        """Whether `new` stands for other names too, as `size` does for `height` and `width`."""
        return parts_of(name) != parts_of(new) and len(self._replaced_by[edit].get(new, ())) > 1

    def is_plain(self, name: str, new: str, edits: Iterable[Edit]) -> bool:
        """Whether some line took the new name and kept its form."""
        return any(
            _form(edit.before.lines[swap.row_before]) == _form(edit.after.lines[swap.row_after])
            for edit in edits
            for swap in self.of(name, edit)
            if swap.new == new
        )

    def is_reshaped(self, name: str, new: str, edit: Edit, row: int) -> bool:
        """Whether this line took the new name, and lost one of the items that it lists."""
        return any(
            edit.before.lines[row].count(",") > edit.after.lines[swap.row_after].count(",")
            and edit.after.lines[swap.row_after][-1:] != ","
            for swap in self.of(name, edit)
            if (swap.new, swap.row_before) == (new, row)
        )

    def _is_thorough(self, name: str, new: str, edits: Collection[Edit]) -> bool:
        """Whether `new` stands in most of the places of `name`, or came as often as that went."""
        swapped = sum(swap.new == new for edit in edits for swap in self.of(name, edit))
        went = sum(edit.before.count(name) - edit.after.count(name) for edit in edits)
        came = sum(edit.after.count(new) - edit.before.count(new) for edit in edits)
        # `stride` comes of `stride_height`, whatever else stood in its line.
        is_taken = any(
            other.startswith(new)
            for edit in edits
            for other in edit.before.words - edit.after.words
        )
        return came > 0 and not is_taken and (2 * swapped > went or came == went)


@Question
def renamed_symbol(view: View, name: str) -> str | None:
    edits = view.derived(linted_edits)
    return Swaps().successor(name, (edit for edit in edits if name in edit.before.document.text))


def most_common(names: Iterable[str]) -> str | None:
    """None unless it has more than half of the places."""
    votes = Counter(names)
    return next((name for name, count in votes.items() if 2 * count > votes.total()), None)


def are_alike(old: str, new: str) -> bool:
    """Also if their words are in another order."""
    if old.startswith(new) and len(new) > SHORTEST:
        return True
    in_order = ("_".join(sorted(parts_of(name))) for name in (old, new))
    return max(similarity(old.lower(), new.lower()), similarity(*in_order)) >= LIKE_ITS_OLD_NAME


def are_unlike_in_kind(old: str, new: str) -> bool:
    """No getter takes a setter's place, and nothing private that of another, public thing."""
    is_hidden = new.startswith("_") and not old.startswith("_")
    was, now = parts_of(old), parts_of(new)
    return {*was[:1], *now[:1]} == {"get", "set"} or (is_hidden and not set(was) <= set(now))


def has_longer_form(edit: Edit, name: str) -> bool:
    """What was `cell_state` may go on as `cell_state_in`, and prose may well call it as before."""
    if name != name.strip("_"):
        return False
    whole = f" {' '.join(parts_of(name))} "
    words = edit.after.words - edit.before.words
    others = (f" {' '.join(parts_of(word))} " for word in words)
    return any(whole in other and whole != other for other in others)


def _form(line: str) -> list[str]:
    """Its brackets and separators. A qualifier may come and go with a name."""
    return [token for token in TOKEN.findall(line) if token in "()[]{}<>,="]


def _swaps(edit: Edit) -> Iterator[tuple[str, Swap]]:
    old, new = ([(row, line) for row, line in enumerate(side.lines) if line] for side in edit)
    for removed, added, _ in _replaced([line for _, line in old], [line for _, line in new]):
        hunks = [(old[removed], new[added])]
        if len(old[removed]) == len(new[added]) > MAX_HUNK_LINES:
            hunks = [([one], [other]) for one, other in zip(*hunks[0], strict=True)]
        for before, after in hunks:
            for name, swap in _swaps_in_hunk(_tokens(before), _tokens(after)):
                # What stood beside it before is a neighbour that moved up.
                if swap.new not in NAME.findall(edit.before.lines[swap.row_before]):
                    yield name, swap


def _tokens(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return [(row, token) for row, line in lines for token in TOKEN.findall(line)]


def _swaps_in_hunk(
    old: list[tuple[int, str]], new: list[tuple[int, str]]
) -> Iterator[tuple[str, Swap]]:
    runs = _replaced([token for _, token in old], [token for _, token in new])
    common = Counter(token for _, token in old) & Counter(token for _, token in new)
    kept = 2 * common.total() / (len(old) + len(new))
    for removed, added, around in runs:
        before, after = old[removed], new[added]
        if max(len(before), len(after)) > MAX_REPLACED_TOKENS:
            continue
        rows = {token: row for row, token in after if NAME.fullmatch(token)}
        called = _called(old[removed.start : removed.stop + 1] + new[added.start : added.stop + 1])
        is_framed = kept >= KEPT_SHARE or around >= KEPT_TOKENS or len(old) == len(new) == 2
        is_plain = len(before) == len(after) == 1 and is_framed
        for row, name in before:
            best = max(rows, key=lambda token: similarity(name.lower(), token.lower()), default="")
            is_same_sort = (
                len({(n in called, n.lstrip("_")[:1].isupper()) for n in (name, best)}) == 1
            )
            # A literal such as "get_" or "_DIR" is only a part of a name.
            if best in name and "_" in (best[:1], best[-1:]) and best.strip("_") != name.strip("_"):
                continue
            if best and (is_plain or (is_same_sort and are_alike(name, best))):
                yield name, Swap(best, row, rows[best])


def _called(tokens: list[tuple[int, str]]) -> set[str]:
    return {token for (_, token), (_, following) in pairwise(tokens) if following == "("}


def _replaced(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice, int]]:
    """Each run that gave way to another, and how many items stayed on its two sides."""
    from rapidfuzz.distance import Indel

    if len(old) * len(new) > MAX_PAIRS:
        return
    # By number, as the library takes longer strings by a hash that differs from run to run.
    numbers = {item: number for number, item in enumerate(dict.fromkeys(old + new))}
    steps = Indel.editops([numbers[item] for item in old], [numbers[item] for item in new])
    old_start = new_start = above = 0
    for block in steps.as_matching_blocks():
        if block.a > old_start and block.b > new_start:
            yield slice(old_start, block.a), slice(new_start, block.b), above + block.size
        old_start, new_start, above = block.a + block.size, block.b + block.size, block.size


def in_place_of(name: str, before: Sequence[str], after: Sequence[str]) -> str | None:
    """The new name that stands where `name` stood, between the same surviving neighbours."""
    kept = set(before) & set(after)
    old_runs, new_runs = _runs(before, kept), _runs(after, kept)
    for neighbour, old in old_runs.items():
        if name in old:
            new = new_runs.get(neighbour, [])
            return (
                new[old.index(name)]
                if len(new) == len(old)
                else nearest(name, new, LIKE_ITS_OLD_NAME)
            )
    return None


def _runs(names: Sequence[str], kept: set[str]) -> dict[str | None, list[str]]:
    """The names that are not kept, under the kept name that they follow."""
    runs: dict[str | None, list[str]] = {}
    neighbour = None
    for name in names:
        if name in kept:
            neighbour = name
        else:
            runs.setdefault(neighbour, []).append(name)
    return runs
