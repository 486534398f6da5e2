"""Markdown in reST, or reST in Markdown, where it is shown as typed."""

import re

from docwitness_rules.checks.markup import gallery
from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "markup/foreign-syntax",
    "warning",
    __doc__,
    (
        Example(
            {"use.rst": "Get [LLVM](https://llvm.org).\n"},
            (("[LLVM](https://llvm.org)", "`LLVM <https://llvm.org>`__"),),
        ),
        Example(
            {"use.md": "Get `LLVM <https://llvm.org>`_.\n"},
            (("`LLVM <https://llvm.org>`_", "[LLVM](https://llvm.org)"),),
        ),
        Example({"use.rst": "It calls ``table[op](x.md)``.\n"}),
    ),
)
MARKDOWN_LINK = (
    r"(?<![\w\]`])!?\[(?P<text>[^\[\]]{1,200}+)\]"
    r"\((?P<target>https?://[^\s()]++|[\w./-]+\.(?:md|rst|html|png|svg|ipynb)(?:#[\w-]++)?)\)"
)
FENCE = lazy_regex(r"```[\w+]*+")
HASH_HEADING = lazy_regex(r"#{2,6} [A-Z].*[^#]")
RST_LINK = r"(?<![`\w])`(?P<text>[^`<>]{1,200}?)\s++<(?P<target>https?://[^\s<>`]++)>`__?(?!\w)"
RST_ROLE = r"(?<![\w`:]):(?P<role>(?:py:)?(?:func|class|meth|mod|ref|doc|math|attr)):(?=`[^`])"
RST_DIRECTIVE = r"(?m)^\.\. [a-z-]++::"
# Fewer words may be code that is switched off.
PROSE = lazy_regex(r"\s*+[A-Z][a-z]*+(?>,? [a-z]++){5}")


@needs(r"\]\(", "```", "## ")
def in_rst(text: Rst) -> Findings:
    for match in text.matches(MARKDOWN_LINK, "]("):
        fix = f"`{match['text']} <{match['target']}>`__"
        is_plain = match[0][0] != "!" and "`" not in match["text"]
        message = "this link is Markdown, which reST shows as typed"
        yield text.finding(RULE, match.span(), message, fix if is_plain else None)
    if "```" not in text.text and "## " not in text.text:
        return
    fences = []
    for node in text.of_kind("paragraph", "definition", "title"):
        lines = node.lines[:1] if node.kind == "definition" else node.lines
        # Under a title of three letters, it is an underline.
        if node.kind != "title" or len(node.name) > len("```"):
            fences += [line for line in lines if FENCE.fullmatch(line.text)]
        if node.kind == "paragraph" and len(lines) == 1 and HASH_HEADING.fullmatch(lines[0].text):
            yield text.at_line(
                RULE, lines[0], "this heading is Markdown, which reST shows as typed"
            )
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        message = "this fence is Markdown: reST runs the code together as a paragraph"
        finding = text.finding(RULE, (opening.start, closing.end), message)
        yield finding._replace(claim=opening.text)


def in_markdown(text: Marked) -> Findings:
    if "mixed pages" in text.generators or not text.is_page:
        return
    # sphinx-gallery leaves roles and directives in the notebooks that it writes.
    if text.document.path.endswith(".ipynb"):
        return
    for match in re.finditer(RST_LINK, text.text) if ">`_" in text.text else ():
        # Otherwise it lies in a longer code span, or in an indented block.
        if text.visible[match.end() - 1] == "_":
            fix = f"[{match['text']}]({match['target']})"
            yield text.finding(
                RULE, match.span(), "this link is reST, which Markdown shows as code", fix
            )
    for match in re.finditer(RST_ROLE, text.text) if ":`" in text.text else ():
        if text.visible.startswith(match[0], match.start()):
            myst = f"{{{match['role']}}}" if "sphinx" in text.generators else None
            yield text.finding(
                RULE, match.span(), "this role is reST, which Markdown shows as typed", myst
            )
    for match in text.matches(RST_DIRECTIVE, "\n.. "):
        yield text.finding(
            RULE, match.span(), "this directive is reST, which Markdown shows as typed"
        )


def in_gallery(document: Document) -> Findings:
    for string in list(gallery.docstrings(document))[1:]:
        if prose := PROSE.match(string.text):
            message = (
                "sphinx-gallery shows this string as code; prose goes in comments below `# %%`"
            )
            yield Contradicted(RULE.id, string.start, string.start + prose.end(), message)
