"""Decides a file that a tool looks for in the folders of its configuration, as Doxygen does.

We do not read those folders, so any file whose path ends with the written one will do.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.reference import FILE_COMMAND_MARKS, FILE_COMMANDS, PICTURE_MARKS
from docwitness_rules.checks.reference.anchors.parts import part_verdicts
from docwitness_rules.checks.reference.context import is_vendored
from docwitness_rules.checks.reference.lookups import HOLDS, NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.paths.generated import MADE_BY_THE_BUILD, is_made_by_a_script
from docwitness_rules.checks.reference.paths.search import (
    PLACEHOLDER,
    namesake,
    went_to_submodule,
    why_unseen,
)
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, name_of
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest
from docwitness_rules.site_settings import has_doxyfile
from docwitness_rules.text.elements import Link
from docwitness_rules.text.includes import Include, Part
from docwitness_rules.text.page import Page
from docwitness_rules.verdicts import Verdict

ARGUMENT = lazy_regex(
    r"(?:(?:html|latex|rtf|docbook|xml) ++)?\"?(?P<file>[\w./+-]*\w\.[A-Za-z]\w{0,7}+)\"?"
    r"(?: ++(?P<rest>.*+)|$)"
)
SHOWS = lazy_regex("|".join(re.escape(mark.decode()) for mark in PICTURE_MARKS))
PICTURE = lazy_regex(r"(?i)[\w./+-]+\.(?:png|jpe?g|gif|svg|webp)")
# What the build of a manual writes by running its examples.
OUTPUT_SUFFIXES = ".out", ".txt", ".log", ".html", ".dot", ".eps", ".pdf"
# More files of one name than this are not read for a snippet.
MAX_CANDIDATES = 20


def comment_includes(document: Document) -> Iterator[Include]:
    """Doxygen's commands, and the pictures of doc comments, which have no folder of their own."""
    text, marks = document.text, document.triggers
    if document.language != "python" and not marks.isdisjoint(FILE_COMMAND_MARKS):
        for command in document.page.directives:
            is_doxygen = text.endswith(("@", "\\"), 0, command.start)
            if is_doxygen and command.name in FILE_COMMANDS:
                yield from _commanded(command.name, command.argument, command.argument_start)
    if document.language != "markdown" and not marks.isdisjoint(PICTURE_MARKS):
        page = Page([passage for passage in document.passages if SHOWS.search(passage.text)])
        for link in page.links:
            is_picture = link.kind in ("image", "source") and PICTURE.fullmatch(link.target)
            if is_picture and page.prose_at(link.start).kind != "page":
                yield Include(link, searched=True)


def _commanded(command: str, argument: str, start: int) -> Iterator[Include]:
    match = ARGUMENT.match(argument)
    # `@example` is also put before a line of code.
    if not match or (command == "example" and match["rest"]):
        return
    link = Link(start + match.start("file"), match["file"], "source")
    has_part = command.startswith("snippet") and match["rest"]
    parts = (Part(start + match.start("rest"), match["rest"], "doxygen"),) if has_part else ()
    yield Include(link, parts, searched=True)


def searched_verdicts(
    include: Include, document: Document, evidence: Evidence
) -> Iterator[Verdict]:
    start, written = include.link[:2]
    tail = re.sub(r"^(?:\.{0,2}/)+", "", written)
    if paths := evidence.ask(files_ending_with, tail):
        yield HOLDS.verdict("dead-link", start, written)
        if len(paths) <= MAX_CANDIDATES:
            yield from part_verdicts(include.parts, paths, evidence)
        return
    # The pictures of docstrings are mostly drawn while the docs are built.
    is_kept = document.language != "python" and not tail.endswith(OUTPUT_SUFFIXES)
    lookup = evidence.ask(missing_file, folder_of(document.path), tail, is_kept)
    if lookup.dead and is_vendored(document.path):
        lookup = undecided("may be another project's")
    elif lookup.state == "absent" and is_made_by_a_script(evidence, tail, included=True):
        lookup = MADE_BY_THE_BUILD
    fix = lookup.fix and written.removesuffix(tail) + lookup.fix
    yield lookup._replace(fix=fix).verdict("dead-link", start, written)


@Question
def files_ending_with(view: View, tail: str) -> tuple[str, ...]:
    layout = Layout(view)
    # The search may start above the checkout, whose folder then comes first.
    rest = tail.partition("/")[2]
    whole = [rest] if "/" in rest and rest in layout.files else []
    return tuple((layout.present.ending_with(tail) or whole)[: MAX_CANDIDATES + 1])


@Question
def missing_file(view: View, folder: str, tail: str, is_kept: bool) -> Lookup:
    """`is_kept` says that a file of this kind belongs in git, so that its absence counts."""
    layout = Layout(view)
    if not layout.complete:
        return NO_REPOSITORY
    former = layout.former_ending_with(tail)
    homes = layout.present.ending_with(folder_of(tail)) if "/" in tail else []
    places = former or [f"{home}/{name_of(tail)}" for home in homes] or [tail]
    if reason := next(filter(None, (why_unseen(layout, place) for place in places)), None):
        return undecided(reason)
    if any(went_to_submodule(layout, path) for path in former):
        return undecided("may have moved to a submodule")
    if former:
        new = layout.new_name(former[0])
        fix = new and "/".join(new.split("/")[-tail.count("/") - 1 :])
        return Lookup("gone", f"was renamed to {new}" if new else "was deleted", fix)
    if not is_kept or PLACEHOLDER.search(tail):
        return undecided("may be made when the docs are built")
    siblings = [name for home in homes for name in layout.present.children.get(home, ())]
    close = nearest(name_of(tail), siblings)
    is_near = any(above and home.startswith(f"{above}/") for home in homes for above in _up(folder))
    if close or is_near or namesake(layout, tail) or view.derived(has_doxyfile):
        return Lookup("absent", "does not exist", close and f"{folder_of(tail)}/{close}")
    return undecided("may be in the manual that these pages are built into")


def _up(folder: str) -> list[str]:
    """The folders above, short of the top ones, which all modules share."""
    return [above for above in ancestors(folder) if "/" in above]
