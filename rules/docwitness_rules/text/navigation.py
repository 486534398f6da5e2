"""The pages and pictures that the configuration of a documentation site names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.text.elements import Link, LinkKind

if TYPE_CHECKING:
    from yaml import Node, ScalarNode

    from docwitness_rules.document import Document

SPHINX_PICTURE = lazy_regex(
    r"(?m)^(?:html_logo|html_favicon|latex_logo) *+= *+u?[\"']([^\"'\n]++)[\"'] *+(?:#.*+)?$"
)
# The keys that name a page, in the contents of Jupyter Book and of Hugging Face's doc-builder.
PAGE_KEYS = {"_toc": ("root", "file"), "_toctree": ("local",)}
CONFIGURATION = lazy_regex(r"conf\.py|(?:mkdocs|_toc|_toctree)\.ya?ml")


class Navigation(NamedTuple):
    # Where its links start from, relative to the configuration's folder.
    folder: str
    links: list[Link]


def read_navigation(document: Document) -> Navigation | None:
    name = name_of(document.path)
    if document.fragment or not CONFIGURATION.fullmatch(name):
        return None
    if name == "conf.py":
        pictures = SPHINX_PICTURE.finditer(document.text)
        return Navigation("", [Link(match.start(1), match[1], "source") for match in pictures])
    import yaml

    try:
        # Composing builds no object, so tags such as `!!python/name` mean nothing here.
        values = list(_values(yaml.compose(document.text, yaml.SafeLoader), (), set()))
    except (yaml.YAMLError, RecursionError):
        return None
    if wanted := PAGE_KEYS.get(name.partition(".")[0]):
        return Navigation("", [_link(v, "page") for keys, v in values if keys[-1] in wanted])
    settings = {keys[-1]: value.value for keys, value in values}
    # The pages lie in a folder that another file names, or in one for each language.
    is_inherited = "INHERIT" in settings and "docs_dir" not in settings
    if is_inherited or settings.get("docs_structure") == "folder":
        return None
    folder = next((value.value for keys, value in values if keys == ("docs_dir",)), "docs")
    entries = (value for keys, value in values if keys[0] in ("nav", "pages"))
    pages = (entry for entry in entries if entry.value.endswith((".md", ".ipynb")))
    return Navigation(folder, [_link(page, "source") for page in pages])


def _values(
    node: Node | None, keys: tuple[str, ...], seen: set[int]
) -> Iterator[tuple[tuple[str, ...], ScalarNode]]:
    """Each plain string with the keys above it; once, however many aliases lead to it."""
    if node is None or id(node) in seen:
        return
    seen.add(id(node))
    from yaml import MappingNode, ScalarNode

    if isinstance(node, MappingNode):
        for key, value in node.value:
            yield from _values(value, (*keys, key.value if key.id == "scalar" else ""), seen)
    elif not isinstance(node, ScalarNode):
        for item in node.value:
            yield from _values(item, keys, seen)
    elif keys and node.tag.endswith(":str") and _is_verbatim(node):
        yield keys, node


def _is_verbatim(node: ScalarNode) -> bool:
    written = node.end_mark.index - node.start_mark.index
    return bool(written == len(node.value) + 2 * bool(node.style))


def _link(node: ScalarNode, kind: LinkKind) -> Link:
    return Link(node.start_mark.index + bool(node.style), node.value, kind)
