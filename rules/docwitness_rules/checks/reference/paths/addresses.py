"""Decides the addresses that lead back into the repository: to its files, or to its site."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterator

from docwitness_rules.checks.reference.anchors.headings import linked_anchor
from docwitness_rules.checks.reference.lookups import HOLDS, Lookup, undecided
from docwitness_rules.checks.reference.paths.link_targets import linked_path, page_sources
from docwitness_rules.checks.reference.paths.search import PLACEHOLDER, why_unseen
from docwitness_rules.errors import UnreadableError
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import language_of
from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of, joined, unquoted
from docwitness_rules.provenance import PROJECT
from docwitness_rules.questions import Question, View
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Verdict

_PROJECT = r"(?P<project>[\w-]++/[\w.-]++)"
# An address that names a tag, a commit or another branch stays true.
_BRANCH = r"(?:refs/heads/)?(?P<branch>main|master|HEAD|trunk|develop|dev)"
# What follows an incomplete path shows a template, or a line that was wrapped.
_PATH = r"(?P<path>(?>[\w./+-]|%20){1,250}+)(?![%*{$<\\])"
_ANCHOR = r"(?:(?:\?[\w=-]*+)?#(?P<anchor>[\w%-]++))?"
FILE_ADDRESSES = (
    # Also Colab's and nbviewer's, which have `github` in their path.
    lazy_regex(
        rf"git(?:hub|lab)(?:\.com)?/{_PROJECT}/(?:-/)?(?:blob|tree|raw|edit|blame)/{_BRANCH}/"
        rf"{_PATH}{_ANCHOR}"
    ),
    lazy_regex(rf"githubusercontent\.com/(?:media/)?{_PROJECT}/{_BRANCH}/{_PATH}"),
    lazy_regex(rf"mybinder\.org/v2/gh/{_PROJECT}/{_BRANCH}\?(?:file|lab)path={_PATH}"),
)
WORKFLOW = lazy_regex(rf"github\.com/{_PROJECT}/actions/workflows/(?P<path>[\w.-]+\.ya?ml)")
FRONT_PAGE = lazy_regex(
    rf"github\.com/{_PROJECT}(?:/tree/{_BRANCH})?/?(?:\?tab=readme-ov-file)?#(?P<anchor>[\w%-]++)"
)
SITE_PAGE = lazy_regex(r"://(?P<host>[\w.-]++)/(?P<path>[\w./-]{1,250})\.html")
# Such a site shows a release, which keeps the pages that it had.
RELEASE = lazy_regex(r"(?:^|/)(?:stable|versions?|releases?|[vr]?\d+\.[\w.]+|v\d+)/")
FRONT_PAGES = "README.md", "README.rst", "README.adoc", "CONTRIBUTING.md", "pyproject.toml"
SITE_FILES = "conf.py", "mkdocs.yml", "mkdocs.yaml", "book.toml"
NOT_OURS = undecided("is not in this repository's history")


def may_be_ours(text: str) -> bool:
    """Whether it has an address of a kind that is decided, as that of a licence is not."""
    has_address = "://" in text or "github.com/" in text
    return has_address and ("git" in text or "mybinder" in text or ".html" in text)


def address_verdicts(passage: Prose, evidence: Evidence) -> Iterator[Verdict]:
    if "git" in passage.text or "mybinder" in passage.text:
        for pattern in (*FILE_ADDRESSES, WORKFLOW, FRONT_PAGE):
            for match in pattern.finditer(passage.text):
                yield from _file_verdicts(match, passage.start, evidence)
    for match in SITE_PAGE.finditer(passage.text) if ".html" in passage.text else ():
        if lookup := evidence.ask(published_page, match["host"].lower(), match["path"]):
            yield lookup.verdict("dead-link", passage.start + match.start("path"), match["path"])


def _file_verdicts(match: re.Match[str], offset: int, evidence: Evidence) -> Iterator[Verdict]:
    project, parts = match["project"].lower(), match.groupdict()
    page: str | None = "README.md"
    if written := parts.get("path", "").rstrip("."):
        folder = "" if "branch" in parts else ".github/workflows"
        lookup = evidence.ask(addressed_path, project, folder, written)
        if not lookup:
            return
        # Only some projects make these their default branch.
        if lookup.state == "absent" and parts.get("branch") in ("dev", "develop"):
            lookup = undecided("may be on another branch")
        yield lookup.verdict("dead-link", offset + match.start("path"), written)
        page = lookup.target if lookup.state == "holds" else None
    anchor = parts.get("anchor")
    if anchor and page and language_of(page) == "markdown" and evidence.ask(is_surely, project):
        lookup = linked_anchor(evidence, page, anchor)
        lookup = lookup._replace(fix=lookup.fix and f"#{lookup.fix}")
        yield lookup.verdict("dead-anchor", offset + match.start("anchor") - 1, f"#{anchor}")


@Question
def addressed_path(view: View, project: str, folder: str, written: str) -> Lookup | None:
    """None unless `project` may be this repository."""
    layout, own = Layout(view), view.ask(own_project, ())
    path = joined(folder, unquoted(written))
    if not (layout.complete and own and path):
        return None
    # A project that was renamed keeps its old addresses. Its path must then be telling.
    if project != own and not (_is_named_like(project, own) and path.count("/") > 1):
        return None
    if layout.exists(path):
        return HOLDS._replace(target=path)
    lookup = view.ask(linked_path, (folder, written, "address"))
    is_sure = lookup.state == "gone" or view.ask(is_surely, (project,))
    return lookup._replace(safe=False) if is_sure else NOT_OURS


def _is_named_like(project: str, own: str) -> bool:
    """Under another owner, the same name may be a fork that still has the file."""
    (owner, _, name), (own_owner, _, own_name) = project.partition("/"), own.partition("/")
    return owner == own_owner and name.endswith(f"-{own_name}")


@Question
def own_project(view: View) -> str | None:
    """The `owner/name` on GitHub that the front page links to most."""
    projects = Counter(PROJECT.findall("\n".join(view.derived(_front_pages))))
    return max(sorted(projects), key=projects.__getitem__, default=None)


@Question
def is_surely(view: View, project: str) -> bool:
    """A README may link to another project more than to its own, as a plug-in's does.

    So the project must also be the README's title, or have its files or its workflows here.
    """
    if project != view.ask(own_project, ()):
        return False
    layout, pages = Layout(view), view.derived(_front_pages)
    text, name = "\n".join(pages), re.escape(project.partition("/")[2])
    if re.search(rf"(?m)^(?:# |name = \"){name}(?:\"|:|$)", text):
        return True
    workflows = (m["path"] for m in WORKFLOW.finditer(text) if m["project"] == project)
    files = (m["path"] for m in FILE_ADDRESSES[0].finditer(text) if m["project"] == project)
    paths = {*(f".github/workflows/{name}" for name in workflows), *(f for f in files if "/" in f)}
    known = {path.lower() for path in (*layout.files, *layout.present.children)}
    return 2 * sum(path.rstrip("./") in known for path in paths) > len(paths)


def _front_pages(view: View) -> list[str]:
    """In lower case, as GitHub ignores the case of a project's name."""
    texts = []
    for path in FRONT_PAGES:
        with contextlib.suppress(UnreadableError):
            if document := view.whole_document(path):
                texts.append(document.text.lower())
    return texts


@Question
def published_page(view: View, host: str, path: str) -> Lookup | None:
    """A page of the project's own site is dead if history took its source away."""
    name = (view.ask(own_project, ()) or "").partition("/")[2]
    is_ours = name in host.split(".") or (host.endswith(".io") and path.startswith(f"{name}/"))
    if not name or not is_ours or RELEASE.search(path) or PLACEHOLDER.search(path):
        return None
    page = re.sub(rf"^(?:{re.escape(name)}/)?(?:docs?/)?(?:en/)?(?:latest/|main/|dev/)?", "", path)
    lookup = view.ask(page_of_site, (page,))
    if lookup and lookup.dead and view.derived(_has_redirects):
        return undecided("may be redirected")
    return lookup


@Question
def page_of_site(view: View, page: str) -> Lookup | None:
    layout = Layout(view)
    sources = [
        source for root in _site_roots(layout) for source in page_sources(joined(root, page) or "")
    ]
    if not layout.complete or any(source in layout.files for source in sources):
        return HOLDS if layout.complete else None
    former = next(filter(layout.existed, sources), None)
    if not former or why_unseen(layout, former):
        return None
    new = layout.new_name(former)
    # A page that became a script or a template is still built.
    if new and not new.endswith((".md", ".rst")):
        return None
    moved = f"was renamed to {new}" if new else "was deleted"
    return Lookup("gone", f"was built from {former}, which {moved}", target=former)


def _site_roots(layout: Layout) -> Iterator[str]:
    for name in SITE_FILES:
        for path in layout.present.by_name.get(name, ()):
            inner = "" if name == "conf.py" else "src" if name == "book.toml" else "docs"
            yield joined(folder_of(path), inner) or ""


def _has_redirects(view: View) -> bool:
    layout = Layout(view)
    if any("redirect" in path for path in layout.files if "doc" in path):
        return True
    with contextlib.suppress(UnreadableError):
        paths = (path for name in SITE_FILES for path in layout.present.by_name.get(name, ()))
        documents = filter(None, map(view.whole_document, paths))
        return any(re.search("redirect|rediraffe", document.text) for document in documents)
    return True
