"""Holds links, and paths in running text, against the files of the repository."""

from bisect import bisect_right
from collections.abc import Iterator

from docwitness_rules.checks.reference import (
    BRANCH_MARKS,
    BRANCHES,
    FILE_COMMAND_MARKS,
    PICTURE_MARKS,
)
from docwitness_rules.checks.reference.context import is_test_directive, is_vendored
from docwitness_rules.checks.reference.lookups import Lookup, undecided
from docwitness_rules.checks.reference.paths.addresses import (
    address_verdicts,
    may_be_ours,
    own_project,
)
from docwitness_rules.checks.reference.paths.generated import MADE_BY_THE_BUILD, is_made_by_a_script
from docwitness_rules.checks.reference.paths.mention_targets import (
    COMMON_NAME,
    ELSEWHERE,
    listed_path,
    mentioned_path,
    run_path,
)
from docwitness_rules.checks.reference.paths.mentions import may_have_paths, mentions
from docwitness_rules.checks.reference.sites import SITE_CONFIGURATION
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import bare_name_of, folder_of, joined, name_of
from docwitness_rules.records import is_guide_to_adding, is_record
from docwitness_rules.sentences import is_hypothetical, named_owner, why_not_current
from docwitness_rules.site_settings import DOXYFILE
from docwitness_rules.text.listings import read_listings
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Contradicted, Verdict

PAGES = "markdown", "rst", "asciidoc"
# As Hugo, mdBook, MkDocs, Jekyll, MyST and Doxygen write it.
INCLUDE = lazy_regex(r"(?:[\[{#%<@\\] ?(?:literal)?include\w*+\}?|--8<--|\{!)[ \t]*+[\"']?\Z")
WRAPPED_ADDRESS = lazy_regex(r"https?://(?>\S++(?<=/)[ \\]*+\n[ \t]*+)++\Z")
MAX_ADDRESS_CHARACTERS = 300
LINK_MARKS = frozenset((*FILE_COMMAND_MARKS, *PICTURE_MARKS))
# The longest command that may stand before a path, with its spaces and quote.
COMMAND_CHARACTERS = 30
# What stands before a file that a command needs.
RUNS = lazy_regex(
    r"\b(?:(?:python[\d.]*|bash|sh|source|pytest|sbatch|torchrun|deepspeed|(?:launch|uv run)|cd)"
    r"(?> ++-[\w=-]++(?: \d++)?)*+|install.* (?:-r|--requirement)|(?:create|build).* (?:-f|--file))"
    r" ++\Z"
)
RUNS_CHARACTERS = 80
ENTERS = lazy_regex(r"\bcd ++([\w./-]++)")
# A few commands.
ENTERS_CHARACTERS = 300
CLONES = lazy_regex(r"git clone .*?/([\w.-]+?)(?:\.git)?(?: .*)?\n(?:.*\n){0,2}?\W*+cd \1\b")
REPOSITORY = lazy_regex(r"github\.com/([\w-]++/[\w.-]++)/?[)>`_]*+ repo")
# A name such as PyTorch, which no ordinary word is spelled like.
IN_A_PROJECT = lazy_regex(r"`*+ (?:in|of|from) ([A-Z][a-z]++[A-Z][A-Za-z]++)(?=[.,;)]\B|\s*+\Z)")
MADE_OR_REMOTE = lazy_regex(r"\b(?:cp|ln -s) (?:-\w++ )?[^\s-]\S*+ ++\Z|\b(?:s?cp|rsync) .*\w:\Z")
WORD = lazy_regex(r"\w++")
NAMES_A_TEST = lazy_regex(r"\bctest .*-[RE] [\"']?\Z")
# What a paragraph supposes holds to its end, a few sentences on.
SUPPOSES = lazy_regex(r"(?i)\b(?:suppos(?:e|ing)|let(?:'s| us) (?:say|assume)|imagine|say you)\b")
SUPPOSES_CHARACTERS = 400
# The place that a log, a compiler or a traceback gives, in the program's state of that day.
REPORTED_LINE = lazy_regex(r"(?>:\d++){1,2}+[:\]]|\(\d++\) ?:|\", line \d")
# From a link's text, or the name of a target of reST, to the end of its address.
ADDRESS = lazy_regex(r"[`*]{0,4}+(?:\]\(|\s*+<|: )\S{1,500}+")
FILE_COMMAND = lazy_regex(r"[@\\]file[ \t]++\Z")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """A link whose text repeats its dead path is one defect."""
    verdicts = list(_verdicts(document, evidence))
    findings = [verdict for verdict in verdicts if isinstance(verdict, Contradicted)]
    links = sorted(found.start for found in findings if found.rule == "reference/dead-link")
    for verdict in verdicts:
        if not (isinstance(verdict, Contradicted) and _is_text_of(verdict, links, document.text)):
            yield verdict


def _is_text_of(path: Contradicted, links: list[int], text: str) -> bool:
    address = ADDRESS.match(text, path.end) if path.rule == "reference/dead-path" else None
    return bool(address and bisect_right(links, path.end) < bisect_right(links, address.end()))


def _verdicts(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    # The starts and ends of the links' targets, in order.
    bounds: list[int] = []
    if document.language in PAGES or _may_have_links(document):
        # Most comments, and so most patches, need none of the code for links.
        from docwitness_rules.checks.reference.paths.links import link_verdicts, local_links

        for include, folder in local_links(document):
            bounds += include.link.start, include.link.start + len(include.link.target)
            yield from link_verdicts(include, folder, document, evidence)
    # A file that the reader was told to create is theirs for the rest of the text.
    hypothetical: set[str] = set()
    may_draw = not document.triggers.isdisjoint(BRANCH_MARKS)
    for passage in document.passages:
        is_drawing = may_draw and any(branch in passage.text for branch in BRANCHES)
        if not (is_drawing or may_have_paths(passage.text)):
            continue
        verdicts = [*_mention_verdicts(passage, document, evidence, bounds, hypothetical)]
        yield from verdicts
        if is_drawing and not is_record(document):
            reported = {v.start for v in verdicts if isinstance(v, Contradicted)}
            yield from _listing_verdicts(passage, evidence, reported)
        if may_be_ours(passage.text) and not is_record(document):
            yield from address_verdicts(passage, evidence)


def _may_have_links(document: Document) -> bool:
    if document.language in ("python", "yaml") and SITE_CONFIGURATION.fullmatch(
        name_of(document.path)
    ):
        return True
    is_rendered = document.language in ("cpp", "objc", "doxygen", "python")
    return is_rendered and not LINK_MARKS.isdisjoint(document.triggers)


def _mention_verdicts(
    passage: Prose,
    document: Document,
    evidence: Evidence,
    link_bounds: list[int],
    hypothetical: set[str],
) -> Iterator[Verdict]:
    for offset, written in mentions(passage.text):
        in_link = bisect_right(link_bounds, passage.start + offset) % 2
        if in_link or FILE_COMMAND.search(
            passage.text, max(offset - COMMAND_CHARACTERS, 0), offset
        ):
            continue
        if is_test_directive(document, passage.start + offset):
            continue
        if not (lookup := evidence.ask(mentioned_path, folder_of(document.path), written)):
            continue
        span = offset, offset + len(written)
        if lookup == ELSEWHERE and RUNS.search(
            passage.text, max(offset - RUNS_CHARACTERS, 0), offset
        ):
            folders = _working_folders(passage.text, offset, folder_of(document.path))
            runs = (evidence.ask(run_path, folder, written) for folder in folders)
            lookup = next(filter(None, runs), lookup)
        if lookup == ELSEWHERE and is_hypothetical(passage.text, *span):
            hypothetical.add(written)
        if lookup.state == "absent" and (
            written in hypothetical or is_hypothetical(passage.text, *span)
        ):
            hypothetical.add(written)
            lookup = undecided("may be an example or output")
        if lookup.dead:
            lookup = _exemption(lookup, document, evidence, passage, *span) or lookup
        yield lookup.verdict("dead-path", passage.start + offset, written)


def _working_folders(text: str, offset: int, own: str) -> list[str]:
    """Where a command may run: beside its page, or where a `cd` shortly above it leads."""
    entered = ENTERS.findall(text, max(offset - ENTERS_CHARACTERS, 0), offset)[-1:]
    folders = (joined(base, path) for path in entered for base in (own, ""))
    return list(dict.fromkeys([own, *filter(None, folders)]))


def _listing_verdicts(passage: Prose, evidence: Evidence, reported: set[int]) -> Iterator[Verdict]:
    for offset, name, path in read_listings(passage.text):
        start = passage.start + offset
        if start not in reported and (lookup := evidence.ask(listed_path, path)):
            yield lookup.verdict("dead-path", start, name)


def _is_in_another_clone(evidence: Evidence, text: str, start: int) -> bool:
    """Whether the commands just above clone another project, and enter it."""
    cloned = CLONES.findall(text, max(start - ENTERS_CHARACTERS, 0), start)
    own = evidence.ask(own_project) if cloned else None
    return bool(cloned) and not (own or "").endswith(f"/{cloned[-1].lower()}")


def _shown_words(document: Document) -> set[str]:
    return {_squeezed(word) for block in document.blocks for word in WORD.findall(block.text)}


def _squeezed(name: str) -> str:
    """`tiny_net_test` is named after `TinyNet`."""
    return name.lower().replace("test", "").replace("_", "")


def _is_in_a_block(document: Document, offset: int) -> bool:
    at = bisect_right(document.blocks, offset, key=lambda block: block.start)
    return any(offset < block.end for block in document.blocks[max(at - 1, 0) : at])


def _exemption(
    lookup: Lookup, document: Document, evidence: Evidence, passage: Prose, start: int, end: int
) -> Lookup | None:
    text = passage.text
    if is_record(document):
        return undecided("is named as a thing of the past")
    if reason := why_not_current(text, start, end):
        return undecided(reason)
    if REPORTED_LINE.match(text, end) and _is_in_a_block(document, passage.start + start):
        return undecided("is quoted from a program's output")
    link = ADDRESS.match(text, end)
    link = link if link and "://" in link[0] else None
    names = filter(None, (lookup.target, lookup.fix))
    if WRAPPED_ADDRESS.search(text, max(start - MAX_ADDRESS_CHARACTERS, 0), start):
        return undecided("is the rest of an address")
    if link and not (lookup.state == "gone" and any(f"/{name}" in link[0] for name in names)):
        return undecided("is the text of a link that leads elsewhere")
    if DOXYFILE.fullmatch(name_of(document.path)):
        return undecided("is named in the comments that Doxygen wrote")
    owner = named_owner(text, start, end)
    if owner and owner.lower() not in (evidence.ask(own_project) or ""):
        return undecided("may be another project's")
    # Every project has such a file, so it is that of the project which was linked last.
    if text.startswith(".", start) and "/" not in text[start:end]:
        linked = REPOSITORY.findall(text, max(start - SUPPOSES_CHARACTERS, 0), start)
        if linked and linked[-1].lower() != evidence.ask(own_project):
            return undecided("may be another project's")
    if lookup.state == "gone":
        # In a comment far from the file that it was, `setup.py` may be any other of that name.
        is_far = folder_of(lookup.target or "") != folder_of(document.path)
        is_vague = document.language not in PAGES and COMMON_NAME.fullmatch(text[start:end])
        return undecided("may be another file of that name") if is_far and is_vague else None
    place = IN_A_PROJECT.match(text, end)
    is_placed = place and place[1].lower() not in (evidence.ask(own_project) or "")
    if is_placed or is_vendored(document.path) or _is_in_another_clone(evidence, text, start):
        return undecided("may be another project's")
    if MADE_OR_REMOTE.search(text, max(start - RUNS_CHARACTERS, 0), start):
        return undecided("is the target of a copy, or lies on another machine")
    is_guide = not lookup.fix and is_guide_to_adding(document, passage.start + start)
    if is_guide and _squeezed(bare_name_of(text[start:end])) in document.derived(_shown_words):
        return undecided("may be a file that the reader is to write")
    if NAMES_A_TEST.search(text, max(start - RUNS_CHARACTERS, 0), start):
        return undecided("is the name of a test")
    if SUPPOSES.search(text[max(start - SUPPOSES_CHARACTERS, 0) : start].rpartition("\n\n")[2]):
        return undecided("may be an example or output")
    included = bool(INCLUDE.search(text, max(start - COMMAND_CHARACTERS, 0), start))
    made = is_made_by_a_script(evidence, text[start:end], included=included)
    return MADE_BY_THE_BUILD if made else None
