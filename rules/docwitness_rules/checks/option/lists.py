"""Lists, tables and pasted help that give the flags of one of the repository's programs."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.checks.option.programs import whole_program
from docwitness_rules.code.options.index import declaring
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of, name_of
from docwitness_rules.text.commands import Word

if TYPE_CHECKING:
    from docwitness_rules.checks.option.context import Context
    from docwitness_rules.code.options.records import Program

_MARKER = r"(?:[-*+|](?: -)? |\d++\. |\.\. option:: |(?<=  )(?=-))"
_SHORT = r"(?:-\w{1,3}+(?: [A-Z_]++)?[`*]*+ ?[,/] ?[`*]*+)?"
# Not on a line that continues a command.
LISTED = lazy_regex(rf"\n(?<!\\\n) *+{_MARKER}[ `*]*+{_SHORT}(--[A-Za-z][\w-]*+)(?![*<{{]\W?\w)")
# How many flags, and what share of the list, a program must have for the list to be its own: one
# that the page runs, one that it names or lies beside, and any other.
IF_RUN, IF_NEAR, IF_FAR = (2, 0.5), (3, 0.6), (5, 0.8)
# Of the programs that have most of a list's flags.
MAX_CANDIDATES = 8


class FlagList(NamedTuple):
    entries: list[Word]
    path: str
    program: Program


def flag_lists(context: Context) -> Iterator[FlagList]:
    text = context.document.text
    matches = LISTED.finditer(text) if "--" in text else ()
    commands = sorted(run.command.words[0].start for run in context.runs)
    # A section may have a list after each of its commands.
    for _, group in groupby(
        matches, lambda m: (context.section_at(m.end()), bisect(commands, m.end()))
    ):
        entries = [Word(match.start(1), match[1]) for match in group]
        names = {entry.text for entry in entries}
        owners = []
        for path, (least, share) in _candidates(context, names) if len(names) > 1 else ():
            declared = context.evidence.shared(whole_program, path)
            known = len(names.intersection(flag.name for flag in declared.flags))
            if known >= max(least, share * len(names)):
                owners.append(((path in context.programs, known, -least), path, declared))
        if owners:
            yield FlagList(entries, *max(owners, key=lambda owner: owner[0])[1:])


def _candidates(context: Context, names: set[str]) -> Iterator[tuple[str, tuple[int, float]]]:
    yield from ((path, IF_RUN) for path in context.programs)
    if len(names) < IF_NEAR[0]:
        return
    counts = Counter(
        path for name in sorted(names) for path in context.evidence.ask(declaring, name)
    )
    for path, count in counts.most_common(MAX_CANDIDATES):
        is_near = context.says(name_of(path)) or folder_of(path) == context.folders[0]
        if count >= IF_NEAR[0]:
            yield path, IF_NEAR if is_near else IF_FAR
