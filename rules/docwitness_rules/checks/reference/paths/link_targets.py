"""Decides the path of a link, which starts from its page's folder."""

from __future__ import annotations

import re

from docwitness_rules.checks.reference.lookups import HOLDS, NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.paths.mentions import has_extension
from docwitness_rules.checks.reference.paths.search import (
    PLACEHOLDER,
    namesake,
    why_unseen,
)
from docwitness_rules.checks.reference.sites import DOCS_FOLDER, has_routes, in_site
from docwitness_rules.layout import Layout
from docwitness_rules.pathnames import ancestors, folder_of, joined, name_of, relative_to, unquoted
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest

PAGE_SUFFIXES = ".md", ".rst", ".mdx", ".ipynb", ".adoc", ".py", ".txt"
# A little lower than usual: the link is dead in any case, and this only suggests its fix.
LIKE_A_SIBLING = 0.85
ROUTE = undecided("may be a route of the published site")


@Question
def has_file_named(view: View, name: str) -> bool:
    return name in Layout(view).present.by_name


@Question
def linked_path(view: View, folder: str, written: str, kind: str) -> Lookup:
    """A lookup that holds has the file as its `target`, if there is one."""
    layout = Layout(view)
    base = _base(layout, folder, written, kind)
    path = joined(base, unquoted(written).lstrip("/"))
    if path is None:
        return _outside(view, base, written, kind)
    if layout.exists(path):
        return HOLDS._replace(target=path)
    # An address on a forge shows the file itself, never what a site makes of it.
    site = kind == "page" or (kind != "address" and view.ask(in_site, (folder,)))
    sources = page_sources(path) if site or (path.endswith(".html") and kind != "address") else []
    if source := next((source for source in sources if source in layout.files), None):
        return HOLDS._replace(target=source)
    # Extensions of Sphinx read other kinds of file as pages.
    siblings = layout.present.children.get(folder_of(path), ()) if kind == "page" else ()
    if any(name.rpartition(".")[0] == name_of(path) for name in siblings):
        return undecided("may be a page that an extension builds")
    former = next(filter(layout.existed, [path, *sources] if kind == "page" else [path]), None)
    if not (former or layout.complete):
        return NO_REPOSITORY
    unseen = (why_unseen(layout, p) for p in ([path, *sources[:4]] if kind == "page" else [path]))
    if kind != "address" and (reason := next(filter(None, unseen), None)):
        return undecided(reason)
    if site and path.endswith(".html") and (source := next(filter(layout.existed, sources), None)):
        new = layout.new_name(source)
        # A page that became a script or a notebook may still be built.
        if not why_unseen(layout, source) and (not new or new.endswith((".md", ".rst"))):
            fix = new and _as_written(new.rpartition(".")[0] + ".html", base, written, kind)
            return Lookup("gone", f"was built from {source}, which is gone", fix, target=source)
    # A folder at the root may once have had the name of a page at the site's root.
    if (
        kind == "link"
        and written[0] == written[-1] == "/"
        and (site or DOCS_FOLDER.search(folder + "/"))
    ):
        return ROUTE
    if former:
        return _gone(layout, former, base, written, kind)
    if (site and _has_other_source(layout, path)) or _is_routed(layout, folder, written, kind):
        return ROUTE
    return _exemption(layout, path, written, kind, site) or _absent(
        layout, path, base, written, kind
    )


def _outside(view: View, base: str, written: str, kind: str) -> Lookup:
    """GitHub's own pages lie above the root; a file of the repository does not."""
    tail = re.sub(r"^(?:\.\./)+", "", written)
    if kind == "source" and "/" in tail and joined("", tail) == tail:
        # The docs may be built from a copy that lies deeper, so the rest starts at the root.
        lookup = view.ask(linked_path, ("", tail, kind))
        if lookup.state != "absent" or Layout(view).has_others_like(tail):
            return lookup._replace(fix=lookup.fix and written.removesuffix(tail) + lookup.fix)
    if kind != "link" or "/" not in tail or tail not in Layout(view).files:
        return undecided("leads out of the repository")
    fix = _as_written(tail, base, written, kind)
    return Lookup("absent", "climbs out of the repository", fix, target=tail)


def _base(layout: Layout, folder: str, written: str, kind: str) -> str:
    if not written.startswith("/"):
        return folder
    if kind == "link":
        return ""
    # For Sphinx, the root is where conf.py is, unless that is kept apart from the pages.
    roots = (above for above in ancestors(folder) if joined(above, "conf.py") in layout.files)
    first = written.split("/")[1]
    homes = (
        above for above in ancestors(folder) if first in layout.present.children.get(above, ())
    )
    return next(roots, None) or next(homes, "")


def _has_other_source(layout: Layout, path: str) -> bool:
    """A translation, the script from which a notebook is made, or the README that is an index."""
    stem, _, extension = name_of(path).rpartition(".")
    source = re.compile(rf"{re.escape(stem)}\.(?:[a-z]{{2}}(?:[-_]\w++)?\.md|qmd)")
    twins = {"ipynb": (f"{stem}.py", f"{stem}.md"), "md": ("README.md",) * (stem == "index")}
    siblings = layout.present.children.get(folder_of(path), ()) if extension in twins else ()
    return any(source.fullmatch(name) or name in twins[extension] for name in siblings)


def _is_routed(layout: Layout, folder: str, written: str, kind: str) -> bool:
    """Whether the target is somewhere, on a site that does not keep to the folders."""
    if kind != "link" or not layout.view.ask(has_routes, (folder,)):
        return False
    return bool(layout.present.ending_with(re.sub(r"^(?:\.{0,2}/)+", "", written)))


def page_sources(path: str) -> list[str]:
    """The files from which a site may build this page."""
    stem = re.sub(r"\.(?:html|md)$", "", path)
    return [stem + page + suffix for page in ("", "/index") for suffix in PAGE_SUFFIXES]


def _exemption(layout: Layout, path: str, written: str, kind: str, site: bool) -> Lookup | None:
    name = name_of(path)
    if PLACEHOLDER.search(written) or name.lower() in ("url", "link", "todo", "tbd"):
        return undecided("looks like a placeholder")
    if name.endswith((".html", ".htm", ".pdf")) and kind != "address":
        return ROUTE
    if kind == "link" and written.startswith("/"):
        is_code = has_extension(name) and not name.endswith((".md", ".txt", ".json", ".xml", ".js"))
        return None if is_code and layout.has_others_like(path) else ROUTE
    if "/" in written and layout.exists(written) and not DOCS_FOLDER.search(written):
        return None
    if kind == "link" and "." not in name and (site or DOCS_FOLDER.search(path)):
        above = _further_up(layout, path)
        return None if above and not DOCS_FOLDER.search(above) else ROUTE
    if "/" in folder_of(written) and layout.exists(folder_of(written)):
        return None
    if site and not layout.exists(folder_of(path)) and name not in layout.present.by_name:
        return undecided("may be made when the site is built")
    return None


def _further_up(layout: Layout, path: str) -> str | None:
    """What the link would reach with more `../` before its last name."""
    higher = (joined(above, name_of(path)) for above in ancestors(folder_of(path)))
    return next((found for found in higher if found and layout.exists(found)), None)


def _gone(layout: Layout, path: str, base: str, written: str, kind: str) -> Lookup:
    if new := layout.new_name(path):
        fix, moved = _as_written(new, base, written, kind), name_of(new) == name_of(path)
        return Lookup("gone", f"was renamed to {new}", fix, safe=moved, target=path)
    meant = namesake(layout, path)
    return Lookup(
        "gone", "was deleted", meant and _as_written(meant, base, written, kind), target=path
    )


def _absent(layout: Layout, path: str, base: str, written: str, kind: str) -> Lookup:
    folder = folder_of(path)
    siblings = layout.present.children.get(folder, ())
    suffixes = ("", *PAGE_SUFFIXES[:2]) if kind == "page" else ("",)
    guesses = (nearest(name_of(path) + suffix, siblings, LIKE_A_SIBLING) for suffix in suffixes)
    close = next(filter(None, guesses), None)
    from_root = written if "/" in written and layout.exists(written) else None
    meant = from_root or namesake(layout, path)
    meant = meant or (close and joined(folder, close)) or _further_up(layout, path)
    if not meant:
        return Lookup("absent", "does not exist", target=path)
    fix = _as_written(meant, base, written, kind)
    if meant == written:
        return Lookup(
            "absent", "starts from the root, not from this page's folder", fix, target=path
        )
    return Lookup("absent", f"does not exist, but {meant} does", fix, target=path)


def _as_written(path: str, base: str, written: str, kind: str) -> str:
    """The path, written the way that the dead one was."""
    is_bare = kind == "page" and not written.endswith(PAGE_SUFFIXES)
    text = relative_to(base, path.rpartition(".")[0] or path if is_bare else path)
    lead = "/" if written[0] == "/" else "./" * (written[:2] == "./" and text[0] != ".")
    is_url = kind in ("link", "address")
    if is_url:
        from urllib.parse import quote

        text = re.sub(r"[\s()#?%]", lambda match: quote(match[0]), text)
    return lead + text + "/" * written.endswith("/")
