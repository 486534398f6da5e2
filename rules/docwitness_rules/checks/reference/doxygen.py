r"""Holds Doxygen's `@ref`, `@see`, `\sa` and their kin against labels, files and code."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.reference.anchors.cross_references import dead_label, sphinx_features
from docwitness_rules.checks.reference.anchors.labels import (
    OBJECT,
    is_defined,
    labels,
    renamed_label,
)
from docwitness_rules.checks.reference.context import in_context, is_vendored
from docwitness_rules.checks.reference.lookups import HOLDS, NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.paths.mentions import has_extension
from docwitness_rules.checks.reference.symbols import commanded_language, look_up_symbol
from docwitness_rules.code.other_languages import other_words
from docwitness_rules.code.python.index import candidates
from docwitness_rules.document import Document
from docwitness_rules.errors import UnreadableError
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View
from docwitness_rules.records import is_record
from docwitness_rules.site_settings import DOXYFILE, has_doxyfile, settings_named
from docwitness_rules.text.page import Page
from docwitness_rules.verdicts import Verdict

COMMANDS = frozenset("ref subpage copydoc copybrief copydetails see sa link linkplain".split())
COMMAND = re.compile(rf"[@\\](?:{'|'.join(sorted(COMMANDS))})")
NAME = re.compile(r"(?:::|#)?([A-Za-z_]\w*+(?>(?:::~?|[#./-])\w++)*+)(?:\([^()\n]*+\))?")
HASHED = re.compile(r"#(?<=[ `]#)([A-Za-z_]\w{0,100}+(?>::\w{1,100}+){1,10}+)(?![*<:])")
LIST_SEPARATOR = re.compile(r"(?:,? (?:and|or) |,[ \t]*+\n?|[ \t])[ \t]*+")
LIST_END = re.compile(r"[.,]?[ \t]*+(?:\n|\Z)")
CODE_LIKE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|_|::|[(#]")
# What follows shows a pattern, an address or a template, of which the name is only the start.
INCOMPLETE = *"*{$<[/@", ":/", "::"
LABEL_LIKE = re.compile(r"[a-z\d]++(?>[_-]\w++)++")
# In "@see NumPy documentation" the name only describes the next word. After these it stands alone.
DESCRIBES_A_WORD = lazy_regex(
    r" (?!(?:for|and|or|in|to|on|of|if|is|as|at|with|which|that|where|when|above|below|instead"
    r"|also|function|method|class|struct|enum|macro|type|member|field)\b)[a-z]{2}"
)
# The pages that Doxygen makes itself, and its ids for Markdown files.
BUILT_IN = lazy_regex(r"index|todo|bug|test|deprecated|citelist|md_\w++|autotoc_md\d++")
# It reads another project's index, or defines commands that make labels.
MORE_LABELS = lazy_regex(r"(?m)^TAGFILES *+\+?= *+[^\s#]|^ALIASES.*(?:\\\n.*)*?[@\\]anchor")
DECLARES = lazy_regex(r"[@\\](?:class |struct |interface |fn [^(\n]{0,200}?)(\w++)[ \t]*+[(\n]")
PASTED = lazy_regex(r"(\w{3,100}+) *+##")
MAX_NAME_CHARACTERS = 200
# Fewer than this are a library's own groups and sections.
LABELS_OF_A_MANUAL = 50


@Question
def is_part_of_a_manual(view: View) -> bool:
    """Many labels and no Doxyfile: Doxygen runs elsewhere, and sees more labels than we do."""
    if has_doxyfile(view):
        return False
    return len(view.catalog(labels)) >= LABELS_OF_A_MANUAL and view.ask(sphinx_features, ()) is None


@Question
def has_more_labels(view: View) -> bool:
    names = filter(DOXYFILE.fullmatch, view.paths.by_name)
    try:
        return any(map(MORE_LABELS.search, settings_named(view, *names)))
    except UnreadableError:
        return True


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.language == "markdown":
        page = document.page
    else:
        page = Page([passage for passage in document.passages if COMMAND.search(passage.text)])
    for command in page.directives:
        if command.name not in COMMANDS:
            continue
        prose = page.prose_at(command.start)
        for match in _names(command.name, prose.text, command.argument_start - prose.start):
            name = match[1]
            if has_extension(name) or "/" in name or len(name) > MAX_NAME_CHARACTERS:
                continue
            is_label = command.name == "subpage" or "-" in name
            lookup = look_up_for_doxygen(evidence, document, name, is_label)
            # Doxygen warns of a dead `@ref` in a changelog as anywhere else.
            if not (
                command.name == "ref" and document.language == "doxygen" and is_record(document)
            ):
                lookup = in_context(lookup, document, prose, *match.span(1))
            rule = "dead-anchor" if is_label else "dead-symbol"
            yield lookup.verdict(rule, prose.start + match.start(1), name)


def check_hashes(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """A hash asks Doxygen for a link. Only a qualified name cannot be something else."""
    if not HASHED.search(document.text):
        return
    # Markdown is Doxygen's only if it has its commands or labels.
    if document.language == "markdown" and not (document.page.directives or document.page.labels):
        return
    for prose in document.prose:
        for match in HASHED.finditer(prose.text) if prose.kind != "comment" else ():
            lookup = look_up_for_doxygen(evidence, document, match[1], is_label=False)
            lookup = in_context(lookup, document, prose, *match.span(1))
            yield lookup.verdict("dead-symbol", prose.start + match.start(1), match[1])


def _names(command: str, text: str, position: int) -> list[re.Match[str]]:
    """`@see` takes free text: only a list of names that look like code is a claim."""
    names: list[re.Match[str]] = []
    while (name := NAME.match(text, position)) and not text.startswith(INCOMPLETE, name.end()):
        if command not in ("see", "sa"):
            return [name]
        if not CODE_LIKE.search(name[0]) or "-" in name[1]:
            alone = not names and name[1].istitle() and LIST_END.match(text, name.end())
            return [name] if alone else names
        if name[0].isidentifier() and DESCRIBES_A_WORD.match(text, name.end()):
            following = NAME.match(text, name.end() + 1)
            if following and not CODE_LIKE.search(following[0]):
                return names
        names.append(name)
        if not (separator := LIST_SEPARATOR.match(text, name.end())):
            break
        position = separator.end()
    return names


def _pasted_starts(document: Document) -> tuple[str, ...]:
    return tuple(set(PASTED.findall(document.text))) if "##" in document.text else ()


def _declared(document: Document) -> set[str]:
    return set(DECLARES.findall(document.text))


def _why_elsewhere(evidence: Evidence, document: Document, name: str) -> str | None:
    """For a name that the code lacks: what else Doxygen, or the reader, may know by it."""
    if BUILT_IN.fullmatch(name) or evidence.ask(labels, OBJECT + name):
        return "is a page or a name that only the docs have"
    if name in document.derived(_declared):
        return "is declared by a comment"
    if name.startswith(document.derived(_pasted_starts)):
        return "may be put together by a macro"
    if not name.isidentifier():
        return None
    if "_" in name and (evidence.ask(candidates, name) or evidence.ask(other_words, name)):
        return "is a name of the code in another language"
    return "may come from a tag file or an alias" if evidence.ask(has_more_labels) else None


def look_up_for_doxygen(
    evidence: Evidence, document: Document, name: str, is_label: bool
) -> Lookup:
    if not evidence.complete:
        return NO_REPOSITORY
    if is_label:
        lookup = dead_label(evidence, name)
    else:
        lookup = look_up_symbol(evidence, commanded_language(document), document.path, name)
    if lookup.state == "holds" or is_defined(evidence, name):
        return HOLDS
    if lookup.state == "absent" and (reason := _why_elsewhere(evidence, document, name)):
        return undecided(reason)
    if lookup.dead and is_vendored(document.path):
        return undecided("may be another project's")
    if lookup.dead and LABEL_LIKE.fullmatch(name) and evidence.ask(is_part_of_a_manual):
        return undecided("may be a label of the manual that these pages are built into")
    if lookup.state == "absent" and evidence.ask(renamed_label, name):
        return dead_label(evidence, name)
    return lookup
