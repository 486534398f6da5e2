"""A rule says that its fix is right. Here it must also be shown to change nothing but prose."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from itertools import takewhile

from docwitness_rules.document import Document
from docwitness_rules.languages import PAGES, is_data
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.safety.excerpts import cpp_around
from docwitness_rules.safety.layout import is_code_on_page, keeps_its_shape
from docwitness_rules.safety.lexers import Span, comment_spans
from docwitness_rules.text.page import Page
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Contradicted

# Anything may be called `.txt`, so only its name or its folder shows a page.
TEXT_PAGE = lazy_regex(
    r"(?i)(?:^|/)(?:(?:docs?|documentation)/.*|(?:readme|install|news|change(?:s|log)|history|todo"
    r"|contributing|faq|release[_-]?notes)[^/]*)$"
)
# The C++ grammar misreads a comment's mark that a backslash splits, or that stands in `'//'`.
MISREAD_CPP = (
    lazy_regex(r"\\\n(?:(?<=/\\\n)[/*]|(?<=\*\\\n)/)"),
    lazy_regex(r"'[^'\n]{0,2}/[/*][^'\n]{0,2}'"),
)
WORDS = lazy_regex(r"[A-Za-z][A-Za-z ]*")


def with_safety_shown(verdicts: list[Contradicted], document: Document) -> list[Contradicted]:
    """The same verdicts, with `safe` left only where the fix changes no code, data or layout."""

    @cache
    def page_of(passage: Prose) -> Page:
        # The other comments of a source file need not be read.
        return document.page if passage.kind == "page" else Page([passage])

    sure = [v for v in verdicts if v.safe and v.fix is not None and _fits(v, document, page_of)]
    sure.sort(key=lambda verdict: verdict.start)
    if sure and not _is_page(document):
        sure = _in_comments(sure, document)
    shown = set(map(id, sure))
    return [verdict._replace(safe=id(verdict) in shown) for verdict in verdicts]


def _is_page(document: Document) -> bool:
    if document.language == "text":
        return bool(TEXT_PAGE.search(document.path))
    return document.language in (*PAGES, "doxygen")


def _fits(verdict: Contradicted, document: Document, page_of: Callable[[Prose], Page]) -> bool:
    # Without its beginning, a fragment may lie in a string or a code block.
    if document.first_line > 1 or is_data(document.path):
        return False
    number = bisect_right(document.passages, verdict.start, key=lambda passage: passage.start)
    if not number or verdict.end > (passage := document.passages[number - 1]).end:
        return False
    if is_code_on_page(passage, page_of(passage), verdict.start):
        return False
    return keeps_its_shape(passage, page_of(passage), verdict.start, verdict.end, verdict.fix or "")


def _in_comments(verdicts: list[Contradicted], document: Document) -> list[Contradicted]:
    """Those that lie in a comment; none if the code's tokens differ after their edits."""
    text = document.text
    if document.language == "cpp" and any(mark.search(text) for mark in MISREAD_CPP):
        return []
    # Whether a string is a doc depends on the code around it, but a comment stands on its own.
    if document.language == "cpp" and all(p.kind != "string" for p in document.passages):
        text = cpp_around(text, [offset for v in verdicts for offset in (v.start, v.end)])
    spans = _spans_until(verdicts[-1].end, document.language, text)
    inside: list[Contradicted] = []
    for verdict in verdicts:
        number = bisect_right(spans, verdict.start, key=lambda span: span[0])
        overlaps = inside and verdict.start < inside[-1].end
        if number and verdict.end <= spans[number - 1][1] and not overlaps:
            inside.append(verdict)
    if all(_changes_only_words(verdict, text) for verdict in inside):
        return inside
    ends = [0, *(verdict.end for verdict in inside)]
    pieces = (text[end : v.start] + (v.fix or "") for end, v in zip(ends, inside, strict=False))
    edited = "".join(pieces) + text[ends[-1] :]
    last = verdicts[-1].end + len(edited) - len(text)
    after = _spans_until(last, document.language, edited)
    return inside if _code(text, spans) == _code(edited, after) else []


def _changes_only_words(verdict: Contradicted, text: str) -> bool:
    """Letters between a space and more prose can neither end a comment nor form an escape."""
    is_apart = text[verdict.start - 1] in " \t\n" and text[verdict.end : verdict.end + 1] in " \n.,"
    old = text[verdict.start : verdict.end]
    return is_apart and bool(WORDS.fullmatch(old) and WORDS.fullmatch(verdict.fix or ""))


def _spans_until(offset: int, language: str, text: str) -> list[Span]:
    return list(takewhile(lambda span: span[0] < offset, comment_spans(language, text)))


def _code(text: str, comments: list[Span]) -> list[str]:
    """The text between the comments, and after the last."""
    cuts = [0, *(offset for span in comments for offset in span), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
