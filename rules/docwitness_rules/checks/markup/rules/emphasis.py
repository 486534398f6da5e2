"""Stars that are shown, because a space stands inside them or nothing closes them.

In reST a lone `*args` is such an error too: Sphinx warns, and makes a red link of the star.
"""

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst, line_before
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_inline import STARS, unclosed_stars

RULE = Rule(
    "markup/emphasis",
    "warning",
    __doc__,
    (
        Example({"use.md": "**Note: ** it is slow.\n"}, (("**Note: **", "**Note:**"),)),
        Example({"use.rst": "It passes *args on.\n"}, (("*args", None),)),
        Example({"use.md": "It is x ** 2 + y ** 2, with **kwargs and **more**.\n"}),
    ),
)
# With spaces inside both pairs it may be two powers, unless it starts the line.
_WORDS = r"[A-Z][^*\n=`]{1,80}?"
SPACED = (
    rf"\*\*(?<![^\s(]..)(?:{_WORDS} ++| ++{_WORDS}(?<! ))\*\*(?![\w*])"
    rf"|\*\*(?<![^\n]..) ++{_WORDS} ++\*\*(?![\w*])"
)
UNCLOSED = r"(?m)^(?<!\S\n)[-*> ]{0,8}?(?P<word>\*\*[A-Z][a-z]++)(?>[^*\n]|\n(?![ \t]*+$))*+$"
SIGNATURE = lazy_regex(r"[\s\"']*+[\w.]++\(")
WORD = lazy_regex(r"\*++\S?\w{0,40}+")


@needs(r"\*")
def in_rst(text: Rst) -> Findings:
    yield from _spaced(text)
    if "`" not in text.unexplained and not STARS.search(text.unexplained):
        return
    for span in text.paragraphs:
        stars = text.text.find("*", *span) >= 0 and unclosed_stars(text.plain, *span)
        # Autodoc takes a signature off the head of a docstring.
        if text.is_docstring and SIGNATURE.match(text.text) and span == text.paragraphs[0]:
            continue
        if stars and (word := WORD.match(text.text, stars[0])):
            message = "this opens emphasis that is never closed; escape it, or put it in backticks"
            yield text.finding(RULE, word.span(), message)


@needs(r"\*\*")
def in_markdown(text: Marked) -> Findings:
    yield from _spaced(text)
    for match in text.matches(UNCLOSED, "**"):
        yield text.finding(RULE, match.span("word"), "these stars are never closed, and are shown")


def _spaced(text: Marked | Rst) -> Findings:
    for match in text.matches(SPACED, "**"):
        line = line_before(text.visible, match.start())
        written = text.text[slice(*match.span())]
        # Its first stars may close other bold text, and its spaces be a blanked code span.
        if line.count("**") % 2 == 0 and written == match[0]:
            message = "with a space inside them, these stars are shown"
            yield text.finding(RULE, match.span(), message, f"**{written[2:-2].strip()}**")
