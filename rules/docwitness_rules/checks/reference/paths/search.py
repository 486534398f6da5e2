"""For a path that git does not hold: what it may stand for, and why it may exist all the same."""

from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, name_of
from docwitness_rules.snapshot import SUBMODULE, SYMLINK

PLACEHOLDER = lazy_regex(
    r"(?i)(?<![a-z])(?:foo|bar|baz|my\w*|your\w*|xx+|xyz|abc|some\w*|path/to|(?:file)?name|new)"
    r"(?![a-z])|(?-i:__[A-Z][A-Z_]*__|[A-Z]{2}_?NAME\b|[a-z]_N\.)"
)
# Many projects have a `model.py`; few share a name of several words.
DISTINCTIVE = lazy_regex(r"[a-z\d][_-][A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]")
BUILD_OUTPUT = lazy_regex(
    r"(?:^|/)(?:_?build|dist|out|_site|bazel-\w+|node_modules|site-packages)(?:/|$)"
    r"|\.(?:inc|pb\.\w+)$|_(?:pb2|generated)\.\w+$"
)
# Each folder above a path is looked up, which costs the square of its length.
MAX_DEPTH = 64
TEMPLATE_SUFFIXES = ".in", ".cmake", ".template", ".tmpl", ".tpl", ".j2", ".jinja", ".example"
# By the extension of a file, those of the files beside it from which a build makes it.
MADE_FROM = {
    "py": ("pyi",),
    **dict.fromkeys(("c", "cc", "cpp", "h", "hpp"), ("pyx", "proto", "fbs", "y", "yy", "l")),
    **dict.fromkeys(("png", "svg", "pdf"), ("dot", "gv", "puml", "mmd", "tex")),
}


def namesake(layout: Layout, path: str) -> str | None:
    """The one file or folder whose path ends most like this, if that is no coincidence."""
    parts = path.split("/")
    for first in range(len(parts) if layout.complete else 0):
        tail = "/".join(parts[first:])
        if found := layout.present.ending_with(tail):
            related = found[0].startswith(f"{folder_of(path)}/") or not folder_of(path)
            telling = "/" in tail or related or DISTINCTIVE.search(tail)
            return found[0] if len(found) == 1 and telling else None
    return None


def why_unseen(layout: Layout, path: str) -> str | None:
    """Why a path that git does not hold may exist all the same."""
    if path.count("/") > MAX_DEPTH:
        return "has too many folders to be a path"
    for folder in ancestors(folder_of(path)):
        if (kind := layout.files.get(folder)) in (SUBMODULE, SYMLINK):
            return f"lies in a {kind}"
    if any(path + suffix in layout.files for suffix in TEMPLATE_SUFFIXES):
        return "is generated from a template"
    stem, _, extension = path.rpartition(".")
    sources = (f"{stem}.{other}" for other in (f"in.{extension}", *MADE_FROM.get(extension, ())))
    is_output = BUILD_OUTPUT.search(path) or any(source in layout.files for source in sources)
    if is_output and not layout.existed(path):
        return "looks like a build output"
    return "is ignored by git" if layout.is_ignored(path) else None


def went_to_submodule(layout: Layout, path: str) -> bool:
    """Whether a submodule is named after a vanished folder of this former path."""
    vanished = (name_of(above) for above in ancestors(folder_of(path)) if not layout.exists(above))
    return not layout.submodule_words.isdisjoint(vanished)
