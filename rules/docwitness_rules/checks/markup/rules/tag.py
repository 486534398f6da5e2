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
TAG = rf"<(?<=[\w:.]<)(?!(?i:{_ELEMENTS})>)(?P<tag>[A-Za-z][A-Za-z\d]*+)>"
LONGEST_NAME = 61
NAME = lazy_regex(r"(?<![\w:.\\/-])[A-Za-z_][\w:.]*+\Z")
CLOSING_TAG = lazy_regex(r"</(\w++)>")
SENTENCE = lazy_regex(r"(?! *+<)[^=;]*+\Z")


def in_markdown(text: Marked) -> Findings:
    # In a comment, nothing tells code that is indented from prose.
    if not text.is_page:
        return
    closed = set(CLOSING_TAG.findall(text.text))
    for tag in text.matches(TAG, "<"):
        name = NAME.search(text.visible, max(tag.start() - LONGEST_NAME, 0), tag.start())
        if not name or tag["tag"] in closed or text.is_for_doxygen:
            continue
        # Backticks are no remedy in HTML, or in code that lacks its fence.
        if SENTENCE.match(line_before(text.text, name.start())):
            message = f"Markdown takes `{tag[0]}` for a tag, and hides it"
            yield text.finding(RULE, (name.start(), tag.end()), message, f"`{name[0]}{tag[0]}`")
