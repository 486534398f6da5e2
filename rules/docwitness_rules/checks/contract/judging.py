"""Hands each claim of a file to the rule that judges its kind."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.comment import Promises
from docwitness_rules.checks.contract.claims.records import Bounded, Shaped
from docwitness_rules.checks.contract.lists import judge_list
from docwitness_rules.checks.contract.rules.axis_order import judge_order
from docwitness_rules.checks.contract.rules.range import judge_range
from docwitness_rules.checks.contract.rules.shape import judge_shape
from docwitness_rules.checks.contract.rules.shapes_disagree import judge_agreement
from docwitness_rules.code.program import program_for
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.flow.analysis import Analysis
from docwitness_rules.flow.samples import Samples
from docwitness_rules.flow.trials import Trials
from docwitness_rules.packs.choice import conventions_for
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

# Each claim is a run of the whole function, and real functions have far fewer.
MAX_CLAIMS = 100


def judge_claims(
    documented: list[Promises], document: Document, evidence: Evidence
) -> Iterator[Verdict]:
    program = program_for(document.language, evidence)
    conventions = conventions_for(document, evidence)
    shared: dict[Samples, Analysis] = {}
    for promises in documented:
        yield from judge_agreement(promises, document)
        trials = Trials(program, conventions, document.path, promises.declaration, shared)
        yield from _judge_all(promises, document, trials)


def _judge_all(promises: Promises, document: Document, trials: Trials) -> Iterator[Verdict]:
    declaration, claims, sentences = promises
    names = set(trials.program.parameters_of(document.path, declaration))
    for number, claim in enumerate(claims):
        case = Case(claim, claims, document, trials)
        if claim.is_guess and not _is_worth_trying(case):
            continue
        if claim.parameter not in names:
            verdict: Verdict = case.undecided(f"{claim.parameter} is no parameter to follow")
        elif number >= MAX_CLAIMS:
            verdict = case.undecided(f"{declaration.name} has more than {MAX_CLAIMS} claims")
        else:
            verdict = _judge(case)
        sentence = sentences.get(claim) if isinstance(verdict, Contradicted) else None
        if sentence and not sentence.says(claim.start, claim.end):
            verdict = case.undecided(f"the sentence may not be about {claim.parameter}")
        if not (claim.is_guess and isinstance(verdict, Undecided)):
            yield verdict


def _judge(case: Case) -> Verdict:
    if isinstance(case.claim, Shaped):
        return judge_order(case.claim, case) or judge_shape(case.claim, case)
    if isinstance(case.claim, Bounded):
        return judge_range(case.claim, case)
    return judge_list(case.claim, case)


def _is_worth_trying(case: Case) -> bool:
    """A guess costs a run only if the code in sight treats the parameter as the guess does."""
    claim, name = case.claim, re.escape(case.claim.parameter)
    if isinstance(claim, Shaped):
        return bool(re.search(rf"\b{name}\.(?:shape|size|n?dim)", case.code))
    if isinstance(claim, Bounded):
        return bool(re.search(rf"\b{name} ?[<>]|[<>]=? ?(?:self\.)?{name}\b", case.code))
    words = [item.meant for item in claim.items]
    if not isinstance(words[0], str):
        return bool(re.search(rf"\b{name} (?:[=!]=|(?:not )?in\b)", case.code))
    if len(words) == 1:
        return bool(re.search(rf"\b{name} (?:[=!]= ['\"]|(?:not )?in\b)", case.code))
    return any(f"{quote}{word}{quote}" in case.code for word in words for quote in "'\"")
