"""Texts that need not name what the code has today: records of changes, proposals, placeholders."""

from __future__ import annotations

from bisect import bisect
from typing import TYPE_CHECKING

from docwitness_rules.languages import PAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of

if TYPE_CHECKING:
    from docwitness_rules.document import Document

PLACEHOLDER = lazy_regex(
    r"\b(?:(?>sub)++(?:module|package)|(?i:foo|baz|xxx+)|(?:my|your|some)_\w++"
    r"|(?:My|Your|Some)[A-Z]\w*+|MY_?[A-Z]{2,}+|YOUR_\w++)\b"
)
# The paths of changelogs, proposals and posts.
RECORD = lazy_regex(
    r"(?i)(?:^|[/_-])(?:change[_-]?logs?|changes|history|news|release[_-]?notes?|releases"
    r"|whats[_-]?new|errata|migration|rfcs?|adrs?|proposals|roadmap|deprecations"
    r"|blog|_posts)(?:/|[\w-]*+(?:\.(?:md|rst|txt|dox|adoc))?$)"
    # The docs of an earlier release.
    r"|(?:^|/)(?:versioned_docs|docs?/(?:archived?|v\d++\.[\d.x]++))/"
    r"|(?:^|/)release[/_-][\w.-]*\d[\w.-]*\.(?:md|rst|txt)$"
)
# The head of an enhancement proposal or of a decision record, whatever its folder is called.
STATUS = lazy_regex(
    r"(?im)^[\W_]*+status[\W_]++(?:draft|proposed|accepted|rejected|final|withdrawn|superseded)\b"
)
# The title of a page that has the reader write a thing, under a name that it makes up.
ADDS = lazy_regex(r"(?i)\b(?:add(?:ing)?|creat(?:e|ing)|writ(?:e|ing)|porting|implement(?:ing)?) ")
# Room for a licence header and a title above it.
HEAD_CHARACTERS = 1500


def is_record(document: Document) -> bool:
    """A changelog or a proposal rightly names things as they were called then."""
    is_page = document.language in ("markdown", "rst", "asciidoc")
    has_status = is_page and STATUS.search(document.text, 0, HEAD_CHARACTERS)
    return bool(has_status or RECORD.search(document.path))


def is_guide_to_adding(document: Document, offset: int = 0) -> bool:
    """By its title, or the heading above this place. Without any, by its name."""
    if document.language not in PAGES:
        return False
    headings = document.page.headings
    at = bisect(headings, offset, key=lambda heading: heading.start)
    titles = [heading.title for heading in headings[:1] + headings[max(at - 1, 0) : at]]
    name = name_of(document.path).replace("_", " ").replace("-", " ")
    return any(map(ADDS.search, titles or [name]))
