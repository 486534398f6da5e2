"""A type's arguments in angle brackets are taken for a tag of HTML, and vanish from the page."""

from docwitness_rules.checks.markup.rendered import Findings, Marked, line_before
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "markup/tag",
    "warning",
    __doc__,
    (
        Example(
            {"use.md": "It returns a vector<int> of sizes.\n"}, (("vector<int>", "`vector<int>`"),)
        ),
        Example({"use.md": "It returns a `vector<int>` of x<sub>i</sub> and tensor<4xf32>.<br>\n"}),
    ),
)
# These need no closing tag, or are often left without one.
_ELEMENTS = "br|hr|p|wbr|li|td|th|tr|dd|dt|img|b|i|u|sub|sup|code|em|strong|a|div|span|center"
_NAME = r"(?<![\w:.\\/-])[A-Za-z_][\w:.]{0,60}+"
TYPE = rf"{_NAME}<(?!(?i:{_ELEMENTS})>)(?P<tag>[A-Za-z][A-Za-z\d]*+)>"
CLOSING_TAG = lazy_regex(r"</(\w++)>")
SENTENCE = lazy_regex(r"(?! *+<)[^=;]*+\Z")


def in_markdown(text: Marked) -> Findings:
    # In a comment, nothing tells code that is indented from prose.
    if not text.is_page:
        return
    closed = set(CLOSING_TAG.findall(text.text))
    for match in text.matches(TYPE, "<"):
        line = line_before(text.text, match.start())
        # Backticks are no remedy in HTML, or in code that lacks its fence.
        if not (match["tag"] in closed or text.is_for_doxygen) and SENTENCE.match(line):
            message = f"Markdown takes `<{match['tag']}>` for a tag, and hides it"
            yield text.finding(RULE, match.span(), message, f"`{match[0]}`")
