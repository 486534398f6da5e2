"""Slips that a formula in LaTeX shows by itself: an exponent's braces, a matrix entry's index."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from docwitness_rules.checks.kernel.rules import formula_name, formula_syntax
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.verdicts import Contradicted

# TeX raises one character. Nobody means the second digit of `x^22` as a factor.
LOOSE_EXPONENT = lazy_regex(r"(?<=[\w)}])\^(\d\d++|-\d++(?:\.\d++)?|-[a-zA-Z](?![\w{(^]))")
# The least signed integer is -2^{n-1}. Without braces it is one below -2^n, which bounds nothing.
LOOSE_BOUND = lazy_regex(r"(?:^|(?<=[\[(]))-2\^([a-zA-Z] ?- ?1)(?!\d)")
ENTRY = lazy_regex(r"(?<![A-Za-z])(?<!(?<!\\)\\)([A-Za-z])_\{(\d),? ?(\d)\}")
# Between two entries in neighbouring terms of one sum: the first one's factor, and a sign.
NEXT_TERM = lazy_regex(r"[ *]*+(?:\\cdot *+)?(?:[A-Za-z](?:_\w)? *+)?[-+] *+")
MATRIX = lazy_regex(r"(?s)\\begin\{[bpvV]?matrix\}(.{1,2000}?)\\end")
# With fewer entries, no pattern shows.
MIN_ENTRIES = 3
# An entry, with the row and the column that its place calls for.
Stray = tuple[re.Match[str], str, str]


def loose_exponents(formula: str, offset: int) -> Iterator[Contradicted]:
    if "^" not in formula:
        return
    for match in (*LOOSE_EXPONENT.finditer(formula), *LOOSE_BOUND.finditer(formula)):
        start, end = (offset + x for x in match.span(1))
        message = f"without braces, only `{match[1][0]}` is raised, and not `{match[1]}`"
        yield Contradicted(formula_syntax.RULE.id, start, end, message, f"{{{match[1]}}}")


def stray_entries(formula: str, offset: int) -> Iterator[Contradicted]:
    """An entry that stands twice, once where its neighbours call for one that is missing."""
    if formula.count("_{") < MIN_ENTRIES:
        return
    entries = list(ENTRY.finditer(formula))
    counts = Counter(entry.groups() for entry in entries)
    for entry, row, column in (*_in_sums(formula, entries), *_in_matrices(formula)):
        letter = entry[1]
        # A symmetric matrix has the same entry twice.
        is_mirrored = entry.groups() == (letter, column, row)
        if counts[entry.groups()] > 1 and not counts[letter, row, column] and not is_mirrored:
            right = re.sub(r"\d(\D*)\d", rf"{row}\g<1>{column}", entry[0])
            message = f"`{entry[0]}` stands twice, and its neighbours call for `{right}`"
            start, end = (offset + x for x in entry.span())
            yield Contradicted(formula_name.RULE.id, start, end, message, right)


def _in_sums(formula: str, entries: Sequence[re.Match[str]]) -> Iterator[Stray]:
    runs: list[list[re.Match[str]]] = []
    for entry in entries:
        last = runs[-1][-1] if runs else None
        if not (
            last and last[1] == entry[1] and NEXT_TERM.fullmatch(formula, last.end(), entry.start())
        ):
            runs.append([])
        runs[-1].append(entry)
    for run in runs:
        along_row, along_column = (
            [(0, i) for i in range(len(run))],
            [(i, 0) for i in range(len(run))],
        )
        yield from [*_misplaced(run, along_row), *_misplaced(run, along_column)][:1]


def _in_matrices(formula: str) -> Iterator[Stray]:
    for matrix in MATRIX.finditer(formula):
        entries = list(ENTRY.finditer(formula, *matrix.span(1)))
        rows = [row.split("&") for row in re.split(r"\\\\++", matrix[1]) if row.strip()]
        places = [(i, j) for i, row in enumerate(rows) for j in range(len(row))]
        is_plain = all(ENTRY.fullmatch(cell.strip()) for row in rows for cell in row)
        if is_plain and len(entries) == len(places) and len({entry[1] for entry in entries}) == 1:
            yield from _misplaced(entries, places)


def _misplaced(
    entries: Sequence[re.Match[str]], places: Sequence[tuple[int, int]]
) -> Iterator[Stray]:
    """The only entry that is not at its place, counted from where the others start."""
    origins = [(int(x[2]) - i, int(x[3]) - j) for x, (i, j) in zip(entries, places, strict=True)]
    (origin, count), *_ = Counter(origins).most_common()
    if count == len(entries) - 1 >= MIN_ENTRIES - 1 and min(origin) >= 0:
        at = next(i for i, x in enumerate(origins) if x != origin)
        yield entries[at], str(origin[0] + places[at][0]), str(origin[1] + places[at][1])
