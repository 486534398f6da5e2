"""Reads what each doc comment says about its arguments, and tries that on the code."""

from collections.abc import Iterator

from docwitness_rules.checks.contract.claims.comment import promised_in, read_promises
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.verdicts import Undecided, Verdict


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    declarations = document.declarations_where(promised_in)
    documented = [p for one in declarations for p in read_promises(one, document)]
    if document.fragment:
        reason = "the patch does not show the code"
        claims = (claim for one in documented for claim in one.claims if not claim.is_guess)
        yield from (Undecided(claim.start, reason, claim.parameter) for claim in claims)
    elif documented:
        from docwitness_rules.checks.contract.judging import judge_claims
        from docwitness_rules.flow.stack import on_roomy_stack

        yield from on_roomy_stack(judge_claims(documented, document, evidence))
