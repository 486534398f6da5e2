"""Where the page model shows code, a formula or the target of a link within prose."""

from bisect import bisect_right
from itertools import accumulate

from docwitness_rules.document import Document
from docwitness_rules.text.parts import Prose


class Verbatim:
    """Reads only the passages that it is asked about: most hold no doubtful word."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._spans: dict[int, tuple[list[int], list[int]]] = {}

    def covers(self, passage: Prose, offset: int) -> bool:
        key = -1 if passage.kind == "page" else passage.start
        if key not in self._spans:
            self._spans[key] = self._read(passage)
        starts, reach = self._spans[key]
        number = bisect_right(starts, offset)
        return number > 0 and offset < reach[number - 1]

    def _read(self, passage: Prose) -> tuple[list[int], list[int]]:
        """The start of each span, and how far it and those before it reach."""
        from docwitness_rules.text.page import FORMULA_CLUES, LINK_CLUES, Page

        # The backtick of a code span is among these.
        if passage.kind != "page" and not any(
            map(passage.text.__contains__, LINK_CLUES + FORMULA_CLUES)
        ):
            return [], []
        # Other families read a whole page too, so its parse is shared.
        page = self._document.page if passage.kind == "page" else Page([passage], ([passage], []))
        texts = sorted(
            [(span.start, span.content) for span in page.spans]
            + [(formula.start, formula.text) for formula in page.formulas]
            + [(link.start, link.target) for link in page.links]
        )
        ends = (start + len(text) for start, text in texts)
        return [start for start, _ in texts], list(accumulate(ends, max))
