"""Holds the `@return` of a C++ function against a result of `void`."""

from collections.abc import Iterator

from docwitness_rules.checks.contract.claims.results import tells_effect
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.entries import read_sections
from docwitness_rules.verdicts import Contradicted, Place

# A look before parsing: a `@return` in the last comment before a `void` function.
BEFORE_VOID = lazy_regex(
    r"return(?<=[@\\]return)s?\b(?>[^\n]*+\n(?=[ \t]*+(?:\*|//|\n|[@\\])))*+"
    r"[^\n]*+\n[^;{(]{0,200}?\bvoid\s++\w"
)
RETURN = lazy_regex("[Rr]eturn")
# It says that there is no result, or where the results go instead.
NOTHING = lazy_regex(
    r"(?is)\W*+(?:none|nothing|void|no\b|n/a|\Z)|.*?(?:by reference|in[- ]?place|no return)"
)


def judge_procedures(document: Document, rule: str) -> Iterator[Contradicted]:
    if not BEFORE_VOID.search(document.text):
        return
    for declaration in filter(_is_procedure, document.declarations_where(RETURN.search)):
        for section in read_sections(declaration.doc):
            said = document.text[section.body_start : section.end]
            is_empty = NOTHING.match(said) or tells_effect(said, declaration)
            if section.title in ("return", "returns") and not is_empty:
                name, span = declaration.name, (section.start, section.body_start)
                message = f"`{name}` is documented with a result, but returns void"
                witness = Place(document.path, document.line_of(declaration.start))
                yield Contradicted(rule, *span, message, None, name, witness)


def _is_procedure(declaration: Declaration) -> bool:
    return declaration.kind == "function" and declaration.symbol.type.split()[-1:] == ["void"]
