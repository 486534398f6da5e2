"""A reST directive or label becomes a comment or plain text, or loses its body."""

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_blocks import ADMONITIONS, Line, Node

RULE = Rule(
    "markup/directive",
    "warning",
    __doc__,
    (
        Example(
            {"api.rst": ".. versionchanged: 2.4\n   It may be closed twice.\n"},
            ((".. versionchanged:", ".. versionchanged::"),),
        ),
        Example(
            {"api.rst": ".. _streams\n\nStreams\n=======\n"}, ((".. _streams", ".. _streams:"),)
        ),
        Example({"api.rst": ".. TODO: say more.\n\n.. note:: It is slow.\n"}),
    ),
)
CODE = frozenset(("code-block", "code", "sourcecode"))
NEEDS_BODY = ADMONITIONS | CODE | {"math", "list-table", "doctest", "testcode", "raw"}
KNOWN = "|".join(sorted(NEEDS_BODY - {"todo"})) + (
    r"|version(?:added|changed|removed)|deprecated|admonition|toctree|image|figure|include|table"
    r"|literalinclude|contents|highlight|rubric|only|plot|csv-table|(?:current)?module|container"
    r"|auto(?:summary|module|class|function|method|attribute|data|exception)|doxygen[a-z]++"
    r"|(?:py|c|cpp):[a-z]++|function|class|method|attribute"
)
# `.. note:`, `.. note::Text` and `.. image a.png`. `.. Note: text` is how people write comments.
AS_COMMENT = lazy_regex(
    rf"\.\. ++(?P<name>{KNOWN})(?: ?:(?!:)| *+::(?=[^\s:])|  ++::|:::|$|(?= \S++$)(?! \w++\.?$))"
)
AS_TEXT = lazy_regex(rf"(?:\.\.|\. |\.\.\. ?)(?P<name>(?i:{KNOWN}|todo)) ?::?(?=\s|$)")
WITHOUT_DOTS = lazy_regex(r"(?P<name>code-block|version(?:added|changed)|toctree|literalinclude)::")
LABEL = lazy_regex(r"\.\. ++_(?P<name>[\w.-]++)$|\.\._(?P<close>[\w. -]++):(?=\s|$)")
# Before a title, this is a label without its underscore.
BARE_LABEL = lazy_regex(r"\.\. (?P<name>[a-z\d]++(?>[_-][a-z\d]++)++):")
TARGET = lazy_regex(r"\.\. _[^:`]++:(?=https?://)")
FOOTNOTE = lazy_regex(r"\.\.(?P<name>\[\w++\])(?= )|\.\. (?P<close>\[\w++\]):?+(?= ?\w)")
# Those that are merely misspelt are `spelling/command`'s.
MISNAMED = {"see also": "seealso", "warn": "warning", "warnings": "warning"}
UNKNOWN = lazy_regex(rf"\.\. ++(?P<name>(?i:{'|'.join(MISNAMED)})) ?::")
# The second colon joins the label's name, and the angle brackets join the address.
TARGET_FAULT = lazy_regex(r"(?P<label>\.\. _[^:`]++:)(?::$|(?P<space> ++)<(?P<url>https?://\S+)>$)")
OPTION = lazy_regex(r":[\w-]++:(?:\s|$)")
TIGHT_OPTION = lazy_regex(r":[a-z-]++:(?=[\w\"])(?![\w:]*+`)")


@needs(r"\.\.", AS_TEXT, WITHOUT_DOTS)
def in_rst(text: Rst) -> Findings:
    for node in text.nodes:
        if node.kind in ("directive", "comment", "target"):
            yield from _name(text, node.lines[0])
        if node.kind == "directive":
            yield from _body(text, node)
        elif node.kind in ("comment", "paragraph", "definition"):
            yield from _marker(text, node)
        above = node.previous
        if not above or above.kind not in ("comment", "directive") or len(above.lines) > 1:
            continue
        line = above.lines[0]
        if above.name in NEEDS_BODY and (above.name in CODE or line.text.endswith("::")):
            message = f"`{above.name}` is empty: what belongs to it must be indented below it"
            yield text.at_line(RULE, line, message)
        elif node.kind == "title" and (label := BARE_LABEL.fullmatch(line.text)):
            message = "without its underscore, this label is a comment"
            yield text.at_line(RULE, line, message, f".. _{label['name']}:")


def _name(text: Rst, line: Line) -> Findings:
    if match := UNKNOWN.match(line.text):
        span = line.start + match.start("name"), line.start + match.end("name")
        message = f"there is no directive `{match['name']}`, so its text vanishes from the page"
        yield text.finding(RULE, span, message, MISNAMED[match["name"].lower()])
    elif match := TARGET_FAULT.match(line.text):
        if match["url"]:
            message = "these angle brackets become part of the address"
            yield text.at_line(RULE, line, message, f"{match['label']} {match['url']}")
        else:
            yield text.at_line(RULE, line, "a label ends with one colon", match["label"])


def _marker(text: Rst, node: Node) -> Findings:
    is_comment = node.kind == "comment"
    becomes = "is a comment, and vanishes from the page" if is_comment else "is shown as text"
    for line in node.lines if node.kind == "paragraph" else node.lines[:1]:
        if line.text[0] not in ".cvtl":
            continue
        match = (AS_COMMENT if is_comment else AS_TEXT).match(line.text)
        if match := match or WITHOUT_DOTS.match(line.text):
            what, fix = "directive", f".. {match['name']}::"
        elif match := LABEL.match(line.text):
            what, fix = "label", f".. _{match['name'] or match['close']}:"
        elif is_comment and (match := TARGET.match(line.text)):
            what, fix = "target", match[0]
        elif (match := FOOTNOTE.match(line.text)) and (is_comment or match["name"]):
            what, fix = "footnote", f".. {match['name'] or match['close']}"
        else:
            continue
        fix += " " if line.text[match.end() : match.end() + 1].strip() else ""
        span = line.start, line.start + match.end()
        yield text.finding(RULE, span, f"written so, this {what} {becomes}", fix)


def _body(text: Rst, node: Node) -> Findings:
    """The lines up to the first blank one are a directive's arguments and options."""
    has_options = False
    for line in node.lines[1:]:
        if not line.glued:
            return
        if OPTION.match(line.text):
            has_options, margin = True, line.indent
        elif (tight := TIGHT_OPTION.match(line.text)) and node.name not in ADMONITIONS:
            span = line.start, line.start + tight.end()
            yield text.finding(
                RULE, span, "an option needs a space before its value", f"{tight[0]} "
            )
            return
        elif has_options and line.indent > margin:
            continue
        elif _needs_blank_line(node, has_options):
            message = f"without a blank line above its body, this `{node.name}` is an error"
            yield text.finding(RULE, (node.start, line.end), message)
            return


def _needs_blank_line(node: Node, has_options: bool) -> bool:
    if has_options:
        return node.name in CODE or node.name in ("toctree", "autosummary", "math", "list-table")
    return node.name in CODE or node.name in ("list-table", "raw", "admonition", "only")
