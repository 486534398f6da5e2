"""A title's underline does not fit or skips a level, or a Markdown heading lacks its space."""

from unicodedata import combining, east_asian_width

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_blocks import ADORNMENT_MARK, Line, Node, is_adornment
from docwitness_rules.text.sections import KINDS
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "markup/heading",
    "warning",
    __doc__,
    (
        Example({"color.rst": "YUV420\n---\n\nHalf the chroma.\n"}, (("---", "------"),)),
        Example({"use.md": "##Install\n\nRun it.\n"}, (("##Install", "## Install"),)),
        Example({"use.md": "#include is needed.\n\n#12 is fixed.\n"}),
    ),
)
# With one hash it may be a line of code, a tag or the number of an issue.
# It may also stand for "number of", in a table or where a sentence wraps.
_ONE_HASH = r"(?<![\w,]\n)(?<![\w,] \n)#(?=[A-Z][a-z]++\b(?![-_(.]|.*\|))"
TIGHT_HEADING = rf"(?m)^(?P<marks>#{{2,6}}+(?=[A-Za-z])|{_ONE_HASH})(?P<word>\w++)"
SECTIONS = frozenset((*KINDS, "see also", "references"))
UNDERLINE = lazy_regex(r"={2,}+|-{2,}+|[~^*#+]{3,}+")


@needs(rf"\n[ \t]*{ADORNMENT_MARK}")
def in_rst(text: Rst) -> Findings:
    # Napoleon takes a section's underline at any length; numpydoc does not.
    is_lenient = text.is_docstring and "numpydoc" not in text.generators
    for node in text.of_kind("title", "paragraph"):
        if len(node.lines) == 1 or (is_lenient and node.lines[0].text.lower() in SECTIONS):
            continue
        if node.kind == "title":
            yield from _adornments(text, node)
        else:
            yield from _lost_title(text, node)
    # An included page takes part in the order of levels.
    if text.document.language == "rst" and ".. include::" not in text.text:
        yield from _skipped_level(text)


def _skipped_level(text: Rst) -> Findings:
    """Each style of underline has the level at which it first stood."""
    styles: list[tuple[str, int]] = []
    depth = 0
    for node in text.of_kind("title"):
        if node.parent and node.parent.kind == "root":
            style = node.lines[-1].text[0], len(node.lines)
            if style not in styles:
                styles.append(style)
            if styles.index(style) > depth:
                message = "this underline skips a level of the page's titles, which is an error"
                yield text.at_line(RULE, node.lines[-1], message)
                return
            depth = styles.index(style) + 1


def _adornments(text: Rst, node: Node) -> Findings:
    *overline, title, underline = node.lines
    # A docstring's escapes are shorter than they look.
    if len(underline.text) < _width(title.text) and (text.is_raw or "\\" not in title.text):
        if not overline:
            yield _too_short(text, title, underline)
        else:
            message = "the lines above and below this title are shorter than it"
            yield text.finding(RULE, (node.start, node.end), message)
    elif overline and overline[0].text != underline.text:
        message = "this underline differs from the line above the title"
        yield text.at_line(RULE, underline, message, overline[0].text)


def _lost_title(text: Rst, node: Node) -> Findings:
    first, second, *_ = node.lines
    # In a card of sphinx-design, these set off the header and the footer.
    if second.text in ("^^^", "+++") and node.parent and node.parent.kind != "root":
        return
    if UNDERLINE.fullmatch(second.text) and not is_adornment(first):
        yield _too_short(text, first, second)
        return
    for title, underline in zip(node.lines[1:], node.lines[2:], strict=False):
        # Napoleon finds its sections without one.
        if text.is_docstring and underline.text[0] == "-":
            continue
        if UNDERLINE.fullmatch(underline.text) and len(underline.text) == len(title.text):
            message = "without a blank line above it, this title is part of the paragraph"
            yield text.at_line(RULE, title, message)


def _too_short(text: Rst, title: Line, underline: Line) -> Contradicted:
    name = title.text.removesuffix(":")
    if text.is_docstring and name != title.text and name.lower() in KINDS:
        return text.at_line(RULE, title, "an underlined section takes no colon", name)
    fix = underline.text[0] * _width(title.text)
    return text.at_line(RULE, underline, "this underline is shorter than its title", fix)


def _width(title: str) -> int:
    if title.isascii():
        return len(title)
    return sum(1 + (east_asian_width(c) in "WF") - bool(combining(c)) for c in title)


def in_markdown(text: Marked) -> Findings:
    # Python-Markdown needs no space.
    if text.is_page and "mkdocs" not in text.generators:
        for match in text.matches(TIGHT_HEADING, "#"):
            if text.is_for_doxygen and len(match["marks"]) > 1:
                continue
            message = "without a space after the hashes, this is no heading"
            yield text.finding(RULE, match.span(), message, f"{match['marks']} {match['word']}")
