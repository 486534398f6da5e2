"""Takes each listing through syntax, names, arity and execution."""

from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.kernel.program import tree
from docwitness_rules.kernel.pseudocode import (
    pseudocode_arity,
    pseudocode_name,
    pseudocode_result,
    pseudocode_syntax,
)
from docwitness_rules.kernel.pseudocode.asciidoc import TAGS, read_chapter
from docwitness_rules.kernel.pseudocode.contents import operator_of
from docwitness_rules.kernel.pseudocode.mending import mended, reachable_helpers
from docwitness_rules.kernel.pseudocode.names import undefined_names
from docwitness_rules.kernel.pseudocode.outline import Listing
from docwitness_rules.kernel.pseudocode.specification import Specification
from docwitness_rules.kernel.pseudocode.syntax.parser import Parsed, parse
from docwitness_rules.verdicts import Holds, Undecided, Verdict

CUT = "the patch shows only a part of this pseudocode"


def check_source(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment:
        yield Undecided(0, CUT)
    else:
        listing = Listing(0, document.text, operator_of(document.path))
        yield from _check(listing, Specification(evidence, document.path))


def check_chapter(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    specification, outline = Specification(evidence, document.path), read_chapter(document)
    # A page that merely mentions TOSA holds no pseudocode of it.
    if not (specification.is_whole or outline.operators or "tensor_read" in document.text):
        return
    for listing in outline.listings:
        yield from _check(listing, specification)
    for block in document.blocks:
        if block.closed is None and block.tag in TAGS:
            yield Undecided(block.start, CUT)


def _check(listing: Listing, specification: Specification) -> Iterator[Verdict]:
    parsed = parse(listing.text, library=not listing.section)
    if parsed.refusal:
        yield Undecided(listing.start, f"cannot read this: {parsed.refusal}", listing.section)
        return
    if not parsed.body.statements:
        return
    start = listing.start + parsed.body.statements[0].start
    found = [
        pseudocode_syntax.report(s, listing, _subject(s.start, listing, parsed))
        for s in parsed.slips
    ]
    operator = specification.operator(listing.section) if listing.section else None
    if not specification.is_whole:
        yield from found
        yield Undecided(start, "the op tables or the helper library are not here", listing.section)
        return
    undefined = undefined_names(parsed.body, operator, specification)
    found += pseudocode_name.report(undefined, listing)
    for node in parsed.body.statements:
        subject = node.name if isinstance(node, tree.Function) else listing.section
        if subject:
            found += pseudocode_arity.report(node, listing, subject, specification)
    yield from found
    if operator and pseudocode_result.writes(parsed.body, operator):
        body = mended(listing.text, undefined, library=False).body
        helpers = reachable_helpers(body, specification)
        yield from pseudocode_result.report(listing, operator, body, helpers)
    elif not found:
        yield Holds()


def _subject(offset: int, listing: Listing, parsed: Parsed) -> str | None:
    around = (f.name for f in parsed.functions if f.start <= offset <= f.end)
    return next(around, listing.section)
