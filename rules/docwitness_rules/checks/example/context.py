"""What all verdicts on examples share: a witness, and the words that may excuse a fault."""

import re

from docwitness_rules.code.resolution import Resolver
from docwitness_rules.code.symbols import Definition
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.text.notebooks import RAISES_TAG
from docwitness_rules.text.snippets import Snippet
from docwitness_rules.verdicts import Contradicted, Place, Undecided, Verdict

_PAST = (
    r"before(?=\W*+$)|old(?:er)?|previous(?:ly| versions?)|formerly|legacy|deprecated|removed"
    r"|no longer|instead of(?=\W*+$)|prior to v?\d|v?\d\.x(?=\W*+$)|migrat\w+"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )(?<!, )used to"
)
_WRONG = (
    r"wrong|incorrect|bad|invalid|illegal|broken|crash(?:es)?|fails?|raises?"
    r"|(?:an|syntax|type) ?error|(?:don't|do not)(?=\W*+$| do| use| write)"
    r"|(?:not|n't) (?:work|allowed|supported|valid|compile)"
)
_IMAGINED = r"pseudo-?\s?code|hypothetical\w*|imagin\w+|propos\w+|future|sketch|roughly|not yet"
NOT_MEANT_TO_WORK = lazy_regex(rf"(?im)\b(?:{_PAST}|{_WRONG}|{_IMAGINED})\b|[❌✗✘🚫]")
_LIBRARY = r"(?:PyTorch|NumPy|SciPy|TensorFlow|JAX|pandas)"
# A guide shows the same thing in another library, whose modules have the same short names.
COMPARED = lazy_regex(
    rf"(?im)\b(?:same|equivalent|corresponding|compare\w*+|plain|vanilla)\b.{{0,30}}\b{_LIBRARY}\b"
    rf"|\b{_LIBRARY} (?:equivalent|counterpart|version)\W*+$|^\W*+(?:in )?{_LIBRARY}\W*+$"
)
ANY_ENDING = lazy_regex(r"_(?:xyz|xxx++)$")
# A guide for contributors quotes the code for its style, not for its API.
STYLE_GUIDE = lazy_regex(
    r"(?i)contributing[^/]*+$|style[_-]?guide|cod(?:e|ing)[_-]?(?:style|guide)"
)
# A definition that is switched off by quotes around it, with its own docstring inside.
QUOTED_OUT = lazy_regex(r"(?s)\s*+(?:@|class |def )\w.*?(?:\"{3}|'{3})")
PINNED = lazy_regex(r"(?m)^([\w-]++)(?:\[[\w, -]*+\])? *+== *+\d")
COMMENT = lazy_regex(r"(?:#|//).*")
MARKED_LINE = lazy_regex(r"(?i)error\b|\bbefore\b|\bnoqa\b|type: ignore|pylint: disable")
# Fences, directives and their options say nothing of the example.
OPENING = lazy_regex(r"(?m)^[ \t#]*+(?:```|~~~|\.\. [\w-]++::|:[\w-]++:(?!`)|[@\\]code).*")
# What opens a cell: a fence, a directive or Jupytext's `# %%`. Its options stand on that line and
# below it, as fields, as Quarto's comments or between dashes.
LAST_CELL = lazy_regex(
    r"(?s:.*)\n[ \t]*+(?:```|~~~|:::|\.\. [\w-]++::|# ?%%)"
    r"(?P<options>.*+(?:\n[ \t]*+---\n(?s:.*?)---)?(?>\n[ \t]*+(?::[\w-]++:|#\|).*+)*+)"
)
EXPECTS_ERROR = lazy_regex(rf"{RAISES_TAG}|:(?:raises|okexcept):|\berror[:=] *+(?i:true)")
# In characters: longer than the cells that show an error.
CELL_REACH = 5000
# The sentence or heading that leads to a block is seldom longer.
LEAD_CHARACTERS = 200
# A comment further above than this is about another statement.
COMMENT_LINES = 3
# In characters, so that a long line is not read again for each of its findings.
REACH = 1000


def in_context(verdict: Verdict, document: Document, snippet: Snippet | None) -> Verdict:
    """The verdict, once the words around the example are read."""
    if isinstance(verdict, Contradicted) and (reason := _excuse(verdict, document, snippet)):
        return Undecided(verdict.start, f"{verdict.message}, but {reason}", verdict.subject)
    return verdict


def for_a_release(verdict: Verdict, document: Document, evidence: Evidence) -> Undecided | None:
    """An example whose own requirements pin the package does not use today's code."""
    if not (isinstance(verdict, Contradicted) and isinstance(verdict.witness, Place)):
        return None
    folder = folder_of(document.path)
    listed = evidence.document(f"{folder}/requirements.txt") if "/" in folder else None
    pinned = {name.replace("-", "_") for name in PINNED.findall(listed.text if listed else "")}
    if pinned.isdisjoint(verdict.witness.path.split("/")):
        return None
    return Undecided(verdict.start, f"{verdict.message}, but it is for a release", verdict.subject)


def place_of(definition: Definition, resolver: Resolver) -> Place:
    document = resolver.evidence.document(definition.path)
    return Place(definition.path, document.line_of(definition.symbol.start) if document else 1)


def _excuse(verdict: Contradicted, document: Document, snippet: Snippet | None) -> str | None:
    text = document.text
    if is_record(document):
        return "it stands in a record of changes or a proposal"
    name = text[verdict.start : verdict.end]
    if verdict.subject and (PLACEHOLDER.search(name) or ANY_ENDING.search(name)):
        return "it looks like a placeholder"
    if verdict.rule == "example/signature" and STYLE_GUIDE.search(document.path):
        return "it is shown for its style"
    if snippet is None:
        return None
    passage = snippet.passage
    if passage and passage.markup == "docstring" and QUOTED_OUT.match(passage.text):
        return "it belongs to code that is commented out"
    shows_error = re.search(r"\bTraceback\b|\b\w*(?:Error|Exception):", snippet.output)
    if shows_error or _is_in_failing_cell(document, verdict.end):
        return "the example shows an error"
    line = document.line_of(verdict.start)
    first = max(document.offset_of(line - COMMENT_LINES), snippet.start, verdict.start - REACH)
    last = min(document.offset_of(line + 1), verdict.end + REACH)
    comments = "\n".join(COMMENT.findall(text, first, last))
    said = NOT_MEANT_TO_WORK.search(comments) or MARKED_LINE.search(comments)
    if said or NOT_MEANT_TO_WORK.search(_lead(snippet)):
        return "it is not shown as code that works today"
    if verdict.witness and "import " not in snippet.code and COMPARED.search(_lead(snippet)):
        return "it may show another library"
    return None


def _is_in_failing_cell(document: Document, offset: int) -> bool:
    cell = LAST_CELL.match(f"\n{document.text[max(offset - CELL_REACH, 0) : offset]}")
    return document.expects_error(offset) or bool(cell and EXPECTS_ERROR.search(cell["options"]))


def _lead(snippet: Snippet) -> str:
    """The paragraph before the example, and a comment on its first line."""
    if snippet.passage is None:
        return ""
    end = snippet.start - snippet.passage.start
    before = snippet.passage.text[max(end - LEAD_CHARACTERS, 0) : end]
    paragraph = re.split(r"\n\s*\n", OPENING.sub("", before).rstrip("> \t\n"))[-1]
    comment = COMMENT.match(snippet.code)
    return f"{paragraph}\n{comment[0] if comment else ''}"
