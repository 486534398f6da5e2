"""Scripts that sphinx-gallery makes pages of: a docstring with a title, then code and prose."""

from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.text.parts import Prose, blank

SEPARATOR = lazy_regex(r"(?m)^(?:#{20}|# ?%%).*+")
COMMENT_LINES = lazy_regex(r"(?>\n#(?!#{19}| ?%%).*+)++")
TITLE = lazy_regex(r"\S[ \t]*+\n[=#*~-]{4,}+[ \t]*+\n")
FOLDER = lazy_regex(r"(?i)(?:example|tutorial|galler|recipe|demo|how_?to)[^/]*+/")


def is_script(document: Document, generators: tuple[str, ...]) -> bool:
    if "sphinx" not in generators or not FOLDER.search(document.path):
        return False
    # Galleries that a project builds with code of its own keep to this name.
    if "gallery" not in generators and not name_of(document.path).startswith("plot_"):
        return False
    header = next(docstrings(document), None)
    return bool(header and TITLE.search(header.text))


def docstrings(document: Document) -> Iterator[Prose]:
    """Those outside any function or class."""
    for passage in document.passages:
        if passage.markup == "docstring" and document.position(passage.start)[1] <= len("r") + 1:
            yield passage


def text_blocks(document: Document) -> Iterator[Prose]:
    header = next(docstrings(document))
    yield header._replace(markup="rst")
    for separator in SEPARATOR.finditer(document.text, header.end):
        if lines := COMMENT_LINES.match(document.text, separator.end()):
            # Like sphinx-gallery, take one `#` off each line: more may underline a title.
            text = lines[0].replace("\n#", "\n" + blank("#"))
            yield Prose(lines.start(), text, "rst", "doc")
