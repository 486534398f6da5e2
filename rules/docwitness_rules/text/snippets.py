"""The code that a document shows: doctests, code blocks, and a whole notebook or tutorial."""

from __future__ import annotations

import functools
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from docwitness_rules.languages import BY_TAG
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.blocks import read_blocks
from docwitness_rules.text.parts import Block, Prose

if TYPE_CHECKING:
    from docwitness_rules.document import Document

LINE = lazy_regex(r"(?m)^.*")
PROMPT = lazy_regex(r"(?m)^([ \t]*+)(?:>>>|In \[\d++\]:)(?: |$)")
CONTINUATION = lazy_regex(r"[ \t]*+\.\.\.(?:\.*+:)?(?: |$)")
OUTPUT_ENDS = ">>>", "In [", "```", "~~~", "@endcode", "\\endcode"
# Sphinx's extensions and MyST run what these hold.
RUN_DIRECTIVE = lazy_regex(
    r"(?m)^([ \t]*+)\.\. +"
    r"(?:(?:testcode|testsetup|plot|jupyter-execute|exec_code|ipython)::|code-tab:: py).*+"
    r"(?>\n[ \t]++:[\w-]++:.*+)*+"
)
NEXT_TEXT = lazy_regex(r"\n(?=([ \t]*+)\S)")
OPTIONS = lazy_regex(r"(?>\n[ \t]*+:[\w-]++:.*+)*+")
PYTHON_TAGS = frozenset("pycon ipython ipython3 py3 {code-cell} {testcode} {python}".split())
# `python title="a.py"` is cut by the block's reader, but not `python{1,3}` or `py,ignore`.
TAG = lazy_regex(r"\{?[\w+-]*+\}?")
EXAMPLE_HEADING = lazy_regex(
    r"(?m)^([ \t]*+)(?:Examples?|(?:Example |Sample )?[Uu]sage):[ \t]*+$(?!\s*+(?:>>>|```|\.\. ))"
)
# `PAD_DOC = """`, `pad.__doc__ = """` and `add_docstr(pad, """`.
ASSIGNED_DOCSTRING = lazy_regex(
    r'\n([\w.]++)(?: = |\(\s*+[\w.]++,\s*+)r?"""((?>[^"]++|"(?!""))*+)"""'
)
CALL_SPAN = lazy_regex(r"`([A-Za-z_][\w.]*+\([^`\n]+\))`")
SCRIPT_FOLDER = lazy_regex(
    r"(?i)(?:^|/)(?:(?:\w+[_-])?(?:examples?|tutorials?)|gallery|galleries|demos?|samples?"
    r"|notebooks?|guides|how[_-]?tos?|recipes|docs?)/"
)
NOT_A_SCRIPT = lazy_regex(
    r"(?:^|/)(?:tests?/|test_|python2/|_?ext\w*/|sphinxext/|(?:conf|setup)\.py$)"
)


class Snippet(NamedTuple):
    """One block, one statement of a doctest, a whole script, or a call in running text."""

    kind: Literal["doctest", "block", "script", "span"]
    # A key of `LANGUAGES`, else the tag in lower case. Empty for a block without a tag.
    language: str
    # Without prompts, and without the indentation that its lines share.
    code: str
    # Where each line of the code starts in the document.
    lines: tuple[int, ...]
    # The comment, docstring or page that shows it; None for a script.
    passage: Prose | None = None
    # What a doctest prints.
    output: str = ""

    @property
    def start(self) -> int:
        return self.lines[0]

    @property
    def end(self) -> int:
        return self.lines[-1] + len(self.code.rpartition("\n")[2])

    def offset(self, index: int) -> int:
        """The document's offset of an index into the code."""
        starts = _line_starts(self.code)
        row = bisect_right(starts, index) - 1
        return self.lines[row] + index - starts[row]


@functools.lru_cache(maxsize=4)
def _line_starts(code: str) -> list[int]:
    return [line.start() for line in LINE.finditer(code)]


def is_script(path: str) -> bool:
    """Whether a file of code is itself documentation, as a notebook or a gallery's script is."""
    if path.endswith(".ipynb"):
        return True
    return path.endswith(".py") and bool(
        SCRIPT_FOLDER.search(path) and not NOT_A_SCRIPT.search(path)
    )


def read_snippets(document: Document) -> list[Snippet]:
    """In the order of the text. A block that is cut off or never closed is left out."""
    return document.derived(_snippets)


def _snippets(document: Document) -> list[Snippet]:
    found = []
    if document.language == "python" and is_script(document.path):
        found.append(Snippet("script", "python", document.text, tuple(_line_starts(document.text))))
    starts = [passage.start for passage in document.passages]
    blocks: dict[int, list[Block]] = {}
    for block in document.blocks:
        blocks.setdefault(bisect_right(starts, block.start) - 1, []).append(block)
    for number, passage in enumerate(document.passages):
        if number in blocks or _may_show_code(passage.text):
            found += _in_passage(passage, blocks.get(number, []))
    if document.language == "python" and "test" not in document.path and ">>>" in document.text:
        for passage in _assigned_docstrings(document.text):
            found += _in_passage(passage, read_blocks(passage))
    return sorted(found, key=lambda snippet: snippet.start)


def read_calls(document: Document) -> list[Snippet]:
    """The code spans that look like a call in Python."""
    return [
        Snippet("span", "python", match[1], (prose.start + match.start(1),), prose)
        for prose in document.prose
        for match in CALL_SPAN.finditer(prose.text)
    ]


def _assigned_docstrings(text: str) -> Iterator[Prose]:
    """Those that an assignment, a decorator or a call puts in place."""
    for match in ASSIGNED_DOCSTRING.finditer(text):
        if re.search("(?i)doc|example", match[1]) and ">>>" in match[2]:
            yield Prose(match.start(2), match[2], "docstring", "string")


def _may_show_code(text: str) -> bool:
    """Without a block: in a doctest, in a directive, or under a heading."""
    return ">>>" in text or "In [" in text or ".. " in text or _may_have_heading(text)


def _may_have_heading(text: str) -> bool:
    return "Example" in text or "sage:" in text


def _in_passage(passage: Prose, blocks: list[Block]) -> Iterator[Snippet]:
    text = passage.text
    shown = [(b.start, b.text, _language(b.tag)) for b in blocks if b.closed and b.delimiter]
    if passage.markup != "markdown" and passage.markup != "doxygen":
        shown += _indented(passage, RUN_DIRECTIVE, "python") if ".. " in text else ()
        if passage.markup == "docstring" and not blocks and _may_have_heading(text):
            shown += _indented(passage, EXAMPLE_HEADING, "")
    for start, content, language in shown:
        if not PROMPT.search(content) and content.strip():
            options = OPTIONS.match(content)
            lines = LINE.finditer(content, options.end() if options else 0)
            yield _block(language, [(start + m.start(), m[0]) for m in lines], passage)
    if ">>>" in text or "In [" in text:
        # Other programs prompt like this too.
        others = [b for b in blocks if _language(b.tag) not in ("", "python", "text", "console")]
        openings = [block.opening for block in others]
        for snippet in read_doctests(passage):
            number = bisect_right(openings, snippet.start)
            if not number or others[number - 1].end < snippet.start:
                yield snippet


def _language(tag: str) -> str:
    match = TAG.match(tag.lower())
    name = match[0] if match and match[0] else tag
    return "python" if name in PYTHON_TAGS else BY_TAG.get(name, name)


def _indented(passage: Prose, head: re.Pattern[str], language: str) -> list[tuple[int, str, str]]:
    text, position, found = passage.text, 0, []
    while match := head.search(text, position):
        lines = NEXT_TEXT.finditer(text, match.end())
        position = next((m.start() for m in lines if len(m[1]) <= len(match[1])), len(text))
        found.append((passage.start + match.end(), text[match.end() : position], language))
    return found


def read_doctests(passage: Prose) -> Iterator[Snippet]:
    text, position = passage.text, 0
    while prompt := PROMPT.search(text, position):
        lines = LINE.finditer(text, prompt.start())
        position = next(lines).end()
        code = [(passage.start + prompt.end(), text[prompt.end() : position])]
        output: list[str] = []
        for line in lines:
            content = line[0].strip()
            if not content or content.startswith(OUTPUT_ENDS):
                break
            if not output and (more := CONTINUATION.match(text, *line.span())):
                code.append((passage.start + more.end(), text[more.end() : line.end()]))
            else:
                output.append(line[0])
            position = line.end()
        starts, parts = zip(*code, strict=True)
        yield Snippet("doctest", "python", "\n".join(parts), starts, passage, "\n".join(output))


def _block(language: str, lines: list[tuple[int, str]], passage: Prose) -> Snippet:
    filled = [number for number, (_, line) in enumerate(lines) if line.strip()] or [0]
    lines = lines[filled[0] : filled[-1] + 1] or [(passage.start, "")]
    indent = min((len(t) - len(t.lstrip()) for _, t in lines if t.strip()), default=0)
    code = "\n".join(line[indent:] for _, line in lines)
    starts = tuple(start + min(indent, len(line)) for start, line in lines)
    return Snippet("block", language, code, starts, passage)
