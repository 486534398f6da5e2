"""Decides the links of a page that stay in the repository: first the path, then the anchor."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.reference.anchors.cross_references import sphinx_features
from docwitness_rules.checks.reference.anchors.headings import linked_anchor
from docwitness_rules.checks.reference.anchors.labels import INCLUDED, is_defined, labels
from docwitness_rules.checks.reference.anchors.parts import part_verdicts
from docwitness_rules.checks.reference.context import COMMENTED_OUT, is_commented_out, is_vendored
from docwitness_rules.checks.reference.lookups import HOLDS, Lookup, undecided
from docwitness_rules.checks.reference.paths.generated import (
    MADE_BY_THE_BUILD,
    is_built_page,
    is_made_by_a_script,
    is_made_by_tablegen,
    script_words,
)
from docwitness_rules.checks.reference.paths.link_targets import (
    ROUTE,
    has_file_named,
    linked_path,
)
from docwitness_rules.checks.reference.paths.searched import comment_includes, searched_verdicts
from docwitness_rules.checks.reference.sites import in_site
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import is_data, language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, joined, name_of
from docwitness_rules.questions import exists
from docwitness_rules.text.elements import HOST, Link
from docwitness_rules.text.includes import Include, read_includes
from docwitness_rules.text.navigation import read_navigation
from docwitness_rules.verdicts import Verdict

# GitHub shows these in an issue or a pull request, and a scaffold is copied elsewhere, so their
# links start from there.
TEMPLATE = lazy_regex(r"(?i)(?:issue|pull_request)_template|(?:^|/)_?templates?/|\{\{")
DOXYGEN_PAGE = lazy_regex(r"\{#[\w-]++\}|[@\\](?:ref|page|subpage|section|tableofcontents)\b")
DOTTED = lazy_regex(r"\w++(?>\.\w++)++(?<!\.md)(?<!\.rst)(?<!\.py)")
IMAGES = ".png", ".jpg", ".jpeg", ".gif", ".svg"
EXTERNAL = lazy_regex(rf"[A-Za-z][\w+.-]*:|//|[\w.+-]++@[\w-]++\.(?:com|org|net|edu|io)|{HOST}")
# Templates, commands and wildcards, docutils' own `<includes>`, and formulas such as `f[i](a,b)`.
NOT_LITERAL = lazy_regex(r"[{}$*|,\"'^=<>`\n]|^[@\\%]|\.\.\.")
# A bracket after one of these is an index, as in `table[i](x)`, whatever Markdown makes of it.
INDEX = lazy_regex(r"(?<=[A-Za-z\d\]])\[")


def local_links(document: Document) -> list[tuple[Include, str]]:
    """Each link in order, with the folder that it starts from."""
    folder = folder_of(document.path)
    found: list[Include] = []
    if navigation := read_navigation(document):
        folder, found = joined(folder, navigation.folder) or "", [*map(Include, navigation.links)]
    elif document.language in ("markdown", "rst", "asciidoc"):
        found += map(Include, _page_links(document))
        found += read_includes(document)
    if not navigation and document.language not in ("rst", "asciidoc"):
        found += comment_includes(document)
    # Where a file is both a link and an include, the later one also knows its parts.
    by_start = {include.link.start: include for include in found if _is_local(include.link.target)}
    return [(by_start[start], folder) for start in sorted(by_start)]


def _page_links(document: Document) -> Iterator[Link]:
    page = document.page
    for link in page.links:
        is_index = INDEX.match(document.text, link.opening)
        if link.kind != "label" and not is_index and page.prose_at(link.start).kind == "page":
            yield link._replace(kind="link") if link.kind == "image" else link


def _is_local(target: str) -> bool:
    is_literal = not NOT_LITERAL.search(target.partition("?")[0])
    return bool(target) and is_literal and not EXTERNAL.match(target)


def link_verdicts(
    include: Include, folder: str, document: Document, evidence: Evidence
) -> Iterator[Verdict]:
    if include.searched:
        yield from searched_verdicts(include, document, evidence)
        return
    link = include.link
    address, _, anchor = link.target.partition("#")
    page: str | None = document.path
    if path := address.partition("?")[0]:
        lookup = evidence.ask(linked_path, folder, path, link.kind)
        if lookup.dead:
            lookup = _exemption(lookup, link, path, document, evidence) or lookup
        yield lookup.verdict("dead-link", link.start, path)
        page = lookup.target if lookup.state == "holds" else None
    if page:
        yield from part_verdicts(include.parts, (page,), evidence)
    if anchor and page and language_of(page) == document.language == "markdown":
        lookup = linked_anchor(evidence, page, anchor)
        lookup = lookup._replace(fix=lookup.fix and f"#{lookup.fix}")
        yield lookup.verdict("dead-anchor", link.start + len(address), f"#{anchor}")


def _exemption(
    lookup: Lookup, link: Link, path: str, document: Document, evidence: Evidence
) -> Lookup | None:
    if is_commented_out(document, link.start):
        return COMMENTED_OUT
    is_doxygen_image = path.lower().endswith(IMAGES) and document.derived(_is_for_doxygen)
    if is_doxygen_image and evidence.ask(has_file_named, name_of(path)):
        return undecided("may be on Doxygen's image path")
    if lookup.state == "gone":
        # A page that was written by hand may now be generated beside the filled-in template.
        is_filled_in = TEMPLATE.search(document.path) and evidence.ask(script_words, name_of(path))
        return MADE_BY_THE_BUILD if is_filled_in else None
    # MyST and Doxygen take a label where a path would stand.
    if "/" not in path and is_defined(evidence, path):
        return HOLDS
    is_item = path.isidentifier() and not path.isupper()
    if is_item and evidence.ask(exists, _beside(document, "Cargo.toml")):
        return undecided("may be an item of the crate, to which rustdoc links by name")
    if link.kind == "page" and _may_be_in_another_manual(evidence, document, path):
        return undecided("may be another project's")
    notebook = evidence.document(document.path) if document.path.endswith(".ipynb") else None
    if notebook and re.search(rf"save\w*+\(\W{{1,2}}{re.escape(path)}", notebook.text):
        return MADE_BY_THE_BUILD
    # Sphinx's configuration is itself a script that names the file.
    if document.language == "python":
        return None
    if is_made_by_a_script(evidence, path, included=link.kind == "source"):
        return MADE_BY_THE_BUILD
    # MyST also takes the name of an object.
    names_page = link.kind == "page" or document.language == "yaml" or DOTTED.fullmatch(path)
    if names_page and is_built_page(evidence, path):
        return MADE_BY_THE_BUILD
    if not lookup.fix and is_made_by_tablegen(evidence, lookup.target or path):
        return MADE_BY_THE_BUILD
    if _is_found_from_above(evidence, link, path, document):
        return undecided("may start from the page that includes this text")
    # A generator leaves HTML as it is, so there a path starts from the page's address.
    is_html = document.text.endswith(("='", '="', "="), 0, link.start)
    # That may lie deeper than its source, but never less deep.
    is_short = 0 < path.count("../") < (lookup.fix or "").count("../")
    if is_html and lookup.fix and not is_short and evidence.ask(in_site, folder_of(document.path)):
        return ROUTE
    if TEMPLATE.search(document.path) or is_data(document.path):
        return undecided("is in a template, or in the input of a test")
    return undecided("may be another project's") if is_vendored(document.path) else None


def _is_found_from_above(evidence: Evidence, link: Link, path: str, document: Document) -> bool:
    """The paths of reST that another page includes start from that page."""
    if document.language != "rst" or not evidence.ask(labels, INCLUDED + name_of(document.path)):
        return False
    above = ancestors(folder_of(folder_of(document.path)))
    return any(evidence.ask(linked_path, f, path, link.kind).state == "holds" for f in above if f)


def _may_be_in_another_manual(evidence: Evidence, document: Document, path: str) -> bool:
    """Intersphinx looks a page up by its whole name, which starts with none of our folders."""
    first, slash, _ = path.partition("/")
    if not slash or evidence.ask(exists, _beside(document, first)):
        return False
    return "intersphinx_mapping" in (evidence.ask(sphinx_features) or ())


def _beside(document: Document, name: str) -> str:
    return joined(folder_of(document.path), name) or ""


def _is_for_doxygen(document: Document) -> bool:
    return bool(DOXYGEN_PAGE.search(document.text))
