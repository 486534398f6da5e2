"""The anchors that a Markdown page offers, and the links to them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docwitness_rules.checks.reference.anchors.labels import is_defined
from docwitness_rules.checks.reference.lookups import (
    HOLDS,
    NO_REPOSITORY,
    Lookup,
    renamed,
    undecided,
)
from docwitness_rules.checks.reference.sites import in_site
from docwitness_rules.document import Document
from docwitness_rules.errors import UnreadableError
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of, unquoted
from docwitness_rules.questions import Fact, Question, View, exists
from docwitness_rules.similarity import nearest

# An HTML attribute, or an attribute list such as `{: #name}`.
NAMED = (
    *(lazy_regex(rf"""{key}(?<!\w{key})\s*+=\s*+["']?([^\s"'<>]++)""") for key in ("name", "id")),
    lazy_regex(r"\{:?\s*+#([^\s{}]++)"),
    # Hugging Face's doc-builder: `## Title[[name]]`.
    lazy_regex(r"(?m)\[\[([\w.-]++)\]\][ \t]*+$"),
)
# What a heading shows is its text without these: images, link targets, tags and emphasis.
INLINE_MARKUP = lazy_regex(
    r"`(?P<code>[^`]*+)`|!\[[^\[\]]*+\]\([^()]*+\)|\]\([^()]*+\)|\]\[[^\[\]]*+\]"
    r"|</?[A-Za-z][^<>]*+>|\\(?P<escaped>.)|(?<!\w)_{1,2}+(?P<stressed>[^\s_][^_]*+)_{1,2}+(?!\w)"
)
# As mkdocstrings, MkDocs, Jekyll and MyST write them.
INCLUDES = lazy_regex(
    r"\n(?::::|--8<--|\{[%!]|\{\{ ?#include \S+\.md|\[include |\[\[autodoc"
    r"|`{3,}\{(?:include|eval-rst|auto))"
)
# Material for MkDocs draws it, and leaves it out of the anchor.
ICON = lazy_regex(r":[a-z]++-[\w-]++: ")
MDX_IMPORT = lazy_regex(r"\nimport .* from [\"']")
PUNCTUATION = lazy_regex(r"[^\w -]")
# GitHub's own: the top of a page, its lines and its footnotes.
BUILT_IN = lazy_regex(r"(?i)|top|readme|L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?|(?:user-content-)?fn.*")
# Sphinx and Doxygen take the name of an object for an anchor, and MkDocs numbers its tabs.
OF_A_SITE = lazy_regex(r"[A-Za-z_]\w*+(?>(?:\.|::)[A-Za-z_]\w*+)++|__\w++")
# Low, as this only suggests a fix, among the few anchors of one page.
LIKE_AN_ANCHOR = 0.7


class Anchors(NamedTuple):
    names: tuple[str, ...]
    # Whether the page pulls in text, and so headings, that we do not see.
    includes: bool


def slug(heading: str) -> str:
    """GitHub's anchor for a heading: lower case, without punctuation, a hyphen for each space."""
    shown = INLINE_MARKUP.sub(lambda m: m["code"] or m["escaped"] or m["stressed"] or "", heading)
    if "&" in shown:
        from html import unescape

        shown = unescape(shown)
    return PUNCTUATION.sub(_if_accent, shown.lower()).replace(" ", "-")


def _if_accent(character: re.Match[str]) -> str:
    return character[0] if unicodedata.category(character[0])[0] == "M" else ""


def _slugs(titles: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in map(slug, titles):
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


@Fact
def anchors(document: Document) -> Anchors:
    page = document.page
    titles = [h.title for h in page.headings if page.prose_at(h.start).kind == "page"]
    titles += [title[icon.end() :] for title in titles if (icon := ICON.match(title))]
    text = "\n".join(prose.text for prose in document.prose if prose.kind == "page")
    matches = sorted((m for pattern in NAMED for m in pattern.finditer(text)), key=re.Match.start)
    includes = INCLUDES.search(f"\n{document.text}") or MDX_IMPORT.search(f"\n{text}")
    return Anchors((*_slugs(titles), *(match[1] for match in matches)), bool(includes))


def linked_anchor(evidence: Evidence, page: str, written: str) -> Lookup:
    name = unquoted(written)
    if BUILT_IN.fullmatch(name):
        return HOLDS
    if (offered := evidence.fact(anchors, page)) is None:
        return NO_REPOSITORY
    exact, loose = evidence.shared(_lookups, page)
    if name.lower().removeprefix("user-content-") in exact:
        return HOLDS
    if not evidence.complete:
        return NO_REPOSITORY
    if is_defined(evidence, name):
        return HOLDS
    alike = loose.get(_letters(name))
    # A generator may drop a heading's number, but adds none.
    may_be_alike = alike and (alike[0].isdigit() or not name[0].isdigit())
    may_be_made = may_be_alike or OF_A_SITE.fullmatch(name)
    if offered.includes or (may_be_made and evidence.ask(in_site, folder_of(page))):
        return undecided("may be an anchor of the published site")
    if alike and re.sub("--+", "-", alike) == name and evidence.ask(exists, ".gitlab-ci.yml"):
        return undecided("may be an anchor of GitLab, which made one hyphen of several")
    target = f"{page}#{name}"
    if new := evidence.ask(renamed_anchor, page, name.lower()):
        return renamed(new)._replace(target=target)
    fix = alike or nearest(name, offered.names, LIKE_AN_ANCHOR)
    return Lookup("absent", f"is not a heading or anchor of {page}", fix, target=target)


def _lookups(evidence: Evidence, page: str) -> tuple[set[str], dict[str, str]]:
    """The anchors in lower case, and by their letters alone: each generator slugs its own way."""
    offered = evidence.fact(anchors, page)
    names = offered.names if offered else ()
    return {name.lower() for name in names}, {_letters(name): name for name in reversed(names)}


def _letters(name: str) -> str:
    return re.sub(r"^\d+|[\W_]", "", unicodedata.normalize("NFKD", name.lower()))


@Question
def renamed_anchor(view: View, page: str, name: str) -> str | None:
    if not view.base or view.base.snapshot.files.get(page) in (None, view.snapshot.files[page]):
        return None
    from docwitness_rules.changes.renames import in_place_of

    try:
        before, after = view.base.fact(anchors, page), view.fact(anchors, page)
    except UnreadableError:
        return None
    return in_place_of(name, before.names, after.names) if before and after else None
