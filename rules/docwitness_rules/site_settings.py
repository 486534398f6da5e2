"""Finds the files that set up Sphinx, MkDocs and Doxygen."""

from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.provenance import is_vendored
from docwitness_rules.questions import View

DOXYFILE = lazy_regex(
    r"(?i:[\w.-]*doxyfile[\w.-]*|doxygen\.(?:cfg|conf|config|mk|in)(?:\.in)?|[\w-]+\.doxy)"
)


def has_doxyfile(view: View) -> bool:
    return any(map(DOXYFILE.fullmatch, Layout(view).present.by_name))


def settings_named(view: View, *names: str) -> list[str]:
    """The texts of the project's own files with these names. Raises `UnreadableError`."""
    by_name = Layout(view).present.by_name
    paths = (path for name in names for path in by_name.get(name, ()) if not is_vendored(path))
    return [document.text for document in map(view.whole_document, paths) if document]
