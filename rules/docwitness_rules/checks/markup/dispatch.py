"""Decides what renders each passage, and gives it to the rules for that markup."""

from docwitness_rules.checks.markup import gallery
from docwitness_rules.checks.markup.clues import Rules
from docwitness_rules.checks.markup.generators import (
    SPHINX_MARKUP,
    generators,
    is_a_script,
    is_public,
    is_published,
)
from docwitness_rules.checks.markup.plain_layout import has_plain_layout
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.checks.markup.rules import (
    address,
    backticks,
    blank_line,
    command,
    directive,
    duplicate_label,
    emphasis,
    escape,
    field,
    foreign_syntax,
    formula,
    heading,
    indentation,
    link,
    list_number,
    option,
    prompt,
    role,
    table,
    tag,
    unbalanced,
    undefined_label,
)
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Prose

# One fault often upsets several rules. The one that names it best comes first.
RST = Rules(
    escape.in_rst,
    directive.in_rst,
    option.in_rst,
    field.in_rst,
    heading.in_rst,
    foreign_syntax.in_rst,
    role.in_rst,
    link.in_rst,
    address.in_rst,
    list_number.in_rst,
    blank_line.in_rst,
    indentation.in_rst,
    prompt.in_rst,
    table.in_rst,
    backticks.in_rst,
    emphasis.in_rst,
    formula.in_rst,
    duplicate_label.in_rst,
    undefined_label.in_rst,
)
MARKDOWN = Rules(
    foreign_syntax.in_markdown,
    heading.in_markdown,
    link.in_markdown,
    address.in_markdown,
    table.in_markdown,
    backticks.in_markdown,
    tag.in_markdown,
    emphasis.in_markdown,
    formula.in_markdown,
    unbalanced.in_markdown,
    duplicate_label.in_markdown,
    undefined_label.in_markdown,
)
DOXYGEN = Rules(
    command.in_doxygen,
    formula.in_doxygen,
    link.in_markdown,
    address.in_markdown,
    table.in_markdown,
)
ASCIIDOC = Rules(unbalanced.in_asciidoc, table.in_asciidoc, formula.in_markdown, link.in_asciidoc)
BLOCK_RULES = directive, option, field, heading, list_number, blank_line, indentation, table
RST_INLINE = Rules(*(x for x in RST.all.values() if x not in {y.in_rst for y in BLOCK_RULES}))
MARKDOWN_COMMENT = Rules(
    link.in_markdown,
    address.in_markdown,
    table.in_markdown,
    backticks.in_markdown,
    emphasis.in_markdown,
    formula.in_markdown,
)
MARKDOWN_IN_PYTHON = Rules(link.in_markdown, address.in_markdown, backticks.in_markdown)

TEMPLATE = lazy_regex(r"\{%-? ")
# Who writes a link or a fence so writes for a generator of Markdown, wherever that runs.
MARKDOWN_DOCSTRING = lazy_regex(r"\]\s*+\(\s*+https?://|```(?:python|py)?\n")
# Most docstrings are one line, without a mark that any markup knows.
PLAIN_LINE = lazy_regex(r"\s*+\w(?>[^\n`*|\[\\:_]|_(?=\w))*+\s*+")
PASTED = lazy_regex(r'"\s*+#')
LAYOUT = (blank_line.RULE.id, indentation.RULE.id, list_number.RULE.id)
# A bare patch does not show what builds its pages. These accept the most.
LENIENT = ("mkdocs", "mixed pages", "prolog")
DOXYGEN_LANGUAGES = ("cpp", "objc", "doxygen")
MARKDOWN_COMMENTS = ("tablegen", "rust")


def findings(document: Document, evidence: Evidence) -> Findings:
    tools = evidence.ask(generators) if evidence.complete else LENIENT
    language = document.language
    if language == "rst":
        if not TEMPLATE.search(document.text):
            page = Rst(document, document.passages[0], tools)
            yield from RST.findings(page)
            yield from duplicate_label.across_pages(page, evidence)
            yield from undefined_label.across_pages(page, evidence)
    elif language in ("markdown", "asciidoc"):
        marked = Marked(document, document.prose[0], tools)
        rules = MARKDOWN if language == "markdown" else ASCIIDOC
        yield from filter(marked.is_prose, rules.findings(marked))
    else:
        if language == "python":
            yield from _in_python(document, evidence, tools)
        else:
            yield from _in_comments(document, tools)
        if "mdbook" in tools:
            yield from unbalanced.anchors(document)


def _in_python(document: Document, evidence: Evidence, tools: tuple[str, ...]) -> Findings:
    if gallery.is_script(document, tools):
        for prose in gallery.text_blocks(document):
            yield from RST.findings(Rst(document, prose, tools))
        if "gallery" in tools:
            yield from foreign_syntax.in_gallery(document)
        return
    if "mixed docstrings" in tools or (is_a_script(document) and "mkdocstrings" not in tools):
        return
    has_autodoc = "autodoc" in tools
    for prose in document.passages:
        if prose.markup != "docstring" or PLAIN_LINE.fullmatch(prose.text):
            continue
        if "mkdocstrings" in tools and not has_autodoc:
            yield from _in_markdown_docstring(document, prose, tools)
        elif not has_autodoc and MARKDOWN_DOCSTRING.search(prose.text):
            found = list(_in_markdown_docstring(document, prose, tools))
            yield from found if found and is_public(document, prose) else ()
        elif has_autodoc or SPHINX_MARKUP.search(prose.text):
            text = Rst(document, prose, tools)
            rules = RST_INLINE if has_plain_layout(prose.text) else RST
            found = [*rules.findings(text), *undefined_label.across_pages(text, evidence)]
            # Unless Sphinx is seen to run, a layout that reads well as text is no fault.
            found = [finding for finding in found if has_autodoc or finding.rule not in LAYOUT]
            if found and is_published(document, prose, evidence):
                yield from found


def _in_markdown_docstring(document: Document, prose: Prose, tools: tuple[str, ...]) -> Findings:
    if "`" in prose.text or "]" in prose.text:
        text = Marked(document, document.page.prose_at(prose.start), tools)
        yield from MARKDOWN_IN_PYTHON.findings(text)


def _in_comments(document: Document, tools: tuple[str, ...]) -> Findings:
    is_doxygen = document.language in DOXYGEN_LANGUAGES
    if is_doxygen:
        yield from unbalanced.in_doxygen(document)
        if "doxygen" in tools:
            yield from command.in_plain_comments(document)
    elif document.language not in MARKDOWN_COMMENTS:
        return
    markup, rules = ("doxygen", DOXYGEN) if is_doxygen else ("markdown", MARKDOWN_COMMENT)
    own = {x.start for x in document.passages if x.kind == "doc" and x.markup == markup}
    docs = [prose for prose in document.prose if prose.start in own] if own else []
    for prose in docs if docs and rules.may_apply(prose.text for prose in docs) else ():
        # TableGen may join a string to the next, and its markup with it.
        if not (prose.cut_after or PASTED.match(document.text, prose.end)):
            yield from rules.findings(Marked(document, prose, tools))
