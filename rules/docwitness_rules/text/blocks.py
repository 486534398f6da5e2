"""Finds the code blocks of Markdown, AsciiDoc, reST and Doxygen.

A parser tells where the blocks of a whole Markdown page begin and end. Patterns read all else, as
the text may be a fragment, or sit at any indentation inside a comment.
"""

import re
from collections.abc import Iterator

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.guessing import looks_like_code, looks_like_prose
from docwitness_rules.text.markup.pulldown import fenced_code, is_whole_page
from docwitness_rules.text.parts import Block, Prose, blank

FENCE = lazy_regex(
    r"(?m)^[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+|~{3,}+)[ \t]*+([^\s`]*+)([^`\n]*+)$"
)
LISTING = lazy_regex(
    r"(?m)^(?:\[(?:source|listing)?(?>[%#.][\w-]++)*+"
    r"(?:,[ ]*+(?P<tag>[^,\]\n=]*+)(?=[,\]]))?[^\]\n]*+\][ \t]*+\n"
    r"(?:\.\S[^\n]*+\n)?)?(?P<delimiter>-{4,}+|\.{4,}+)[ \t]*+$"
)
DIRECTIVE = lazy_regex(
    r"(?m)^(?P<indent>[ \t]*+)(?:(?:[-*] )?\.\. +"
    r"(?P<name>code-block|code|sourcecode|highlight)::[ \t]*+(?P<tag>\S*+)[^\n]*+"
    r"(?>\n[ \t]++:[\w-]++:[^\n]*+)*+|(?!\.\. )[^\n]*(?P<literal>::)[ \t]*+$)"
)
HTML_COMMENT = lazy_regex(r"<!--(?<![^\n]<!--)(?>[^-<]|-(?!->)|<(?!!--))*+-->")
LIST_MARKER = lazy_regex(r"[^>\t]")
BRACED_TAG = lazy_regex(r"\{(?:\.|code(?:-block|-cell)?\} ++)([\w+-]++)")
NEXT_TEXT = lazy_regex(r"\n(?=([ \t]*+)\S)")
OPENS_BLOCK = lazy_regex(r"::(?![A-Za-z_])")
COMMAND = lazy_regex(r"[@\\](?<![\w`\\{].)(code|verbatim)\b(?:\{\.?([^}\n]*+)\})?")
JAVADOC_SAMPLE = lazy_regex(r"<pre>\s*+(?:\{@code|<code>)((?>[^<]|<(?!/?pre>))*+)</pre>")
COMMAND_END = {name: lazy_regex(rf"[@\\]end{name}\b") for name in ("code", "verbatim")}


def may_hold_blocks(passages: list[Prose]) -> bool:
    """Tells at once that `read_blocks` would find nothing in any, as in most source files."""
    # A page is one passage, and its markup may have other marks.
    if len(passages) < 2:
        return True
    text = "\n".join([passage.text for passage in passages])
    marks = "```", "~~~", "<pre>", "@code", "\\code", "@verbatim", "\\verbatim"
    return any(mark[0] in text and mark in text for mark in marks) or bool(OPENS_BLOCK.search(text))


def read_blocks(prose: Prose) -> list[Block]:
    """The outermost blocks of a passage, in order."""
    text, markup = prose.text, prose.markup
    found: list[Block] = []
    if markup != "rst" and ("```" in text or (markup == "markdown" and "~~~" in text)):
        found += _parsed_fences(prose) if is_whole_page(prose) else _fences(prose)
    if markup == "asciidoc":
        found += _listings(prose)
    elif markup in ("rst", "docstring", "plain") and "::" in text and OPENS_BLOCK.search(text):
        found += _directives(prose)
    if markup in ("doxygen", "plain") and ("code" in text or "verbatim" in text):
        found += _commands(prose)
    if markup == "doxygen" and "<pre>" in text:
        found += _javadoc_samples(prose)
    if not found:
        return found
    outermost: list[Block] = []
    for block in sorted(found, key=lambda block: block.opening):
        if not outermost or block.opening >= outermost[-1].end:
            outermost.append(block)
    return outermost


def _block(
    prose: Prose,
    opening: int,
    delimiter: str,
    tag: tuple[int, int],
    start: int,
    close: tuple[int, int] | None,
) -> Block:
    """Positions are in the passage; `close` is the span of the closing delimiter, if any."""
    stop, end = close or (len(prose.text), len(prose.text))
    return Block(
        markup=prose.markup,
        opening=prose.start + opening,
        delimiter=delimiter,
        tag=prose.text[tag[0] : tag[1]],
        tag_start=prose.start + tag[0],
        start=prose.start + start,
        text=prose.text[start:stop],
        end=prose.start + end,
        closed=True if close else None if prose.cut_after else False,
    )


def _parsed_fences(page: Prose) -> Iterator[Block]:
    """Each fenced block is read on its own, and so is the text between two of them.

    That text may hold more: site generators take fences in HTML and in indented notes.
    """
    done = 0
    for start, end in (*fenced_code(page.text), (len(page.text), len(page.text))):
        if "```" in (between := page.text[done:start]) or "~~~" in between:
            yield from _fences(page._replace(start=page.start + done, text=between))
        line = page.text.rfind("\n", 0, start) + 1
        text = LIST_MARKER.sub(" ", page.text[line:start]) + page.text[start:end]
        yield from _fences(page._replace(start=page.start + line, text=text))
        done = end


def _fences(prose: Prose) -> Iterator[Block]:
    text = HTML_COMMENT.sub(lambda comment: blank(comment[0]), prose.text)
    fences = (f for f in FENCE.finditer(text) if prose.markup == "markdown" or f[1][0] == "`")
    fence = next(fences, None)
    if fence and prose.cut_before and not fence[2] and _closes(text, fence):
        yield _block(prose, 0, "", (0, 0), 0, fence.span())
        fence = next(fences, None)
    # Without its beginning, a bare fence may as well be the end of a block.
    doubtful = prose.cut_before
    while fence:
        end = next((other for other in fences if _ends(fence, other)), None)
        close = end.span() if end else None
        if end and end[2]:
            close = end.start(), end.start()
        block = _block(prose, fence.start(1), fence[1], _tag_span(fence), fence.end(), close)
        if depth := text.count(">", fence.start(), fence.start(1)):
            marks = rf"(?m)^(?>[ \t]*+>){{1,{depth}}}+"
            block = block._replace(text=re.sub(marks, lambda m: " " * len(m[0]), block.text))
        block = block._replace(closed=False) if end and end[2] else block
        doubtful = doubtful and not fence[2]
        yield block._replace(closed=None) if doubtful and not block.closed else block
        fence = end if end and end[2] else next(fences, None)


def _tag_span(fence: re.Match[str]) -> tuple[int, int]:
    """Also where MyST puts it, as in `{code-block} python`, and Pandoc, as in `{.python}`."""
    braced = BRACED_TAG.match(fence.string, fence.start(2), fence.end())
    return braced.span(1) if braced else fence.span(2)


def _ends(fence: re.Match[str], other: re.Match[str]) -> bool:
    """Whether `other` closes the block, or opens the next one and so shows it to be unclosed."""
    if not other[1].startswith(fence[1]):
        return False
    deeper = other.start(1) - other.start() - (fence.start(1) - fence.start())
    # Four more spaces make a fence part of the block's content.
    return deeper < 4 and not (other[2] and fence[2].lower() in ("md", "markdown"))


def _closes(text: str, delimiter: re.Match[str]) -> bool:
    """Whether the first delimiter of a fragment ends a block that began before it."""
    above = text[: delimiter.start()].removesuffix("\n").rpartition("\n")[2]
    below = text[delimiter.end() + 1 :].partition("\n")[0]
    if not below.strip() or looks_like_code(above):
        return True
    return bool(above.strip()) and not above.endswith((":", ".")) and looks_like_prose(below)


def _listings(prose: Prose) -> Iterator[Block]:
    text = prose.text
    marks = LISTING.finditer(text)
    for number, mark in enumerate(marks):
        delimiter, bare = mark["delimiter"], mark.start() == mark.start("delimiter")
        if number == 0 and prose.cut_before and bare and _closes(text, mark):
            yield _block(prose, 0, "", (0, 0), 0, mark.span())
            continue
        close = next((m.span("delimiter") for m in marks if m["delimiter"] == delimiter), None)
        nowhere = mark.start() if bare else text.index("]", mark.start())
        tag = mark.span("tag") if mark["tag"] else (nowhere, nowhere)
        yield _block(prose, mark.start(), delimiter, tag, mark.end(), close)


def _directives(prose: Prose) -> Iterator[Block]:
    text, position = prose.text, 0
    while (colons := text.find("::", position)) >= 0:
        if not (match := DIRECTIVE.match(text, text.rfind("\n", 0, colons) + 1)):
            position = text.find("\n", colons) + 1 or len(text)
            continue
        lines = NEXT_TEXT.finditer(text, match.end())
        position = next((m.start() for m in lines if len(m[1]) <= len(match["indent"])), len(text))
        close = None if position == len(text) and prose.cut_after else (position, position)
        if match["literal"]:
            yield _block(prose, match.end(), "::", (match.end(), match.end()), match.end(), close)
        else:
            opening = match.end("indent")
            yield _block(prose, opening, match["name"], match.span("tag"), match.end(), close)


def _commands(prose: Prose) -> Iterator[Block]:
    text, position = prose.text, 0
    while match := COMMAND.search(text, position):
        close = COMMAND_END[match[1]].search(text, match.end())
        tag = match.span(2) if match[2] else (match.end(), match.end())
        delimiter = match[0][0] + match[1]
        yield _block(
            prose, match.start(), delimiter, tag, match.end(), close.span() if close else None
        )
        position = close.end() if close else len(text)


def _javadoc_samples(prose: Prose) -> Iterator[Block]:
    """A bare `<pre>` is none: it also holds formulas and tables."""
    for match in JAVADOC_SAMPLE.finditer(prose.text):
        start, close = match.start(1), (match.end(1), match.end())
        yield _block(prose, match.start(), "<pre>", (start, start), start, close)
