"""Ties doc comments to the declarations below them."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from docwitness_rules.code.cpp.source import Source
from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from docwitness_rules.code.symbols import Symbol
    from docwitness_rules.document import Document
    from docwitness_rules.text.parts import Prose

# What may not stand between a comment and the declaration that it documents.
INTERRUPTION = lazy_regex(r"#[ \t]*+(?:include|pragma once|e[ln]|undef)")
# Alone in a comment, it lets the comment above it serve the first of a group of declarations.
GROUP_MARK = lazy_regex(r"\s*+[@\\]\{\s*+")
# Licences and banners are further from the first declaration than this.
MAX_GAP_CHARACTERS = 2000
# Enough of a line to tell whether code stands before a comment.
LINE_CHARACTERS = 200


def _may_document(comment: Prose) -> bool:
    return comment.kind == "doc" or "@param" in comment.text or "\\param" in comment.text


def leading_comments(document: Document) -> list[Prose]:
    """Those that document what follows, and not what stands before them on their line."""
    source = document.derived(Source)
    return [
        comment
        for comment in filter(_may_document, document.passages)
        if _leads(comment, source) and not GROUP_MARK.fullmatch(comment.text)
    ]


def _leads(comment: Prose, source: Source) -> bool:
    text, start = source.text, comment.start
    is_in_a_string = not (comment.cut_before or text.startswith("/", start))
    if is_in_a_string or text.startswith("<", start + len("/**")):
        return False
    near = max(start - LINE_CHARACTERS, 0)
    before = source.code[max(text.rfind("\n", near, start), near) : start].strip()
    return not before or before.endswith(("{", ":"))


def with_doc_comments(symbols: list[Symbol], comments: list[Prose], source: Source) -> list[Symbol]:
    symbols = sorted(symbols, key=lambda symbol: (symbol.head[0], symbol.start))
    starts = [symbol.head[0] for symbol in symbols]
    for comment in comments:
        number = bisect_left(starts, comment.end)
        # It may also stand between a template's parameters and the rest of the head.
        if number and comment.end <= symbols[number - 1].start < symbols[number - 1].head[1]:
            symbols[number - 1] = symbols[number - 1]._replace(doc=comment.start)
        elif number < len(symbols) and _adjoins(source, comment.end, starts[number]):
            symbols[number] = symbols[number]._replace(doc=comment.start)
    return symbols


def _adjoins(source: Source, start: int, end: int) -> bool:
    return (
        end - start < MAX_GAP_CHARACTERS
        and not source.code[start:end].strip()
        and not INTERRUPTION.search(source.text, start, end)
    )
