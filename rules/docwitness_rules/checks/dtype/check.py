"""Reads the claims of each doc comment, and holds them against the code."""

from collections.abc import Iterator

from docwitness_rules.checks.dtype.claims.comment import claimed_in, read_comments
from docwitness_rules.checks.dtype.rules.misspelt import misspellings
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.packs.choice import conventions_for
from docwitness_rules.verdicts import Verdict


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if not (declarations := document.declarations_where(claimed_in)):
        return
    conventions = conventions_for(document, evidence)
    comments = list(read_comments(declarations, document.language, conventions))
    for comment in comments:
        for claim in comment.claims.values():
            yield from misspellings(claim)
    if document.fragment:
        for comment in comments:
            yield from comment.undecided("the patch does not show the code")
    elif comments:
        from docwitness_rules.checks.dtype.judge.comments import judge_comments
        from docwitness_rules.flow.stack import on_roomy_stack

        yield from on_roomy_stack(judge_comments(comments, document, evidence, conventions))
