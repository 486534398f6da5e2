"""Gives each claim of a file its verdict."""

from collections.abc import Iterator

from docwitness_rules.checks.dtype.claims.comment import Comment
from docwitness_rules.checks.dtype.judge.checklists import judge_checklist
from docwitness_rules.checks.dtype.judge.entries import Judge
from docwitness_rules.checks.dtype.judge.prose import judge_prose
from docwitness_rules.checks.dtype.judge.tables import judge_table
from docwitness_rules.checks.dtype.rules.twins_disagree import Judged, compare_twins
from docwitness_rules.code.program import program_for
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.analysis import Analysis
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.verdicts import Undecided, Verdict


def judge_comments(
    comments: list[Comment], document: Document, evidence: Evidence, conventions: Conventions
) -> Iterator[Verdict]:
    analysis = Analysis(program_for(document.language, evidence), conventions)
    judged: list[Judged] = []
    for comment in comments:
        declared = {parameter.name for parameter in comment.declaration.parameters or ()}
        code: Acceptance | str = "the signature does not show the parameter"
        if declared & comment.subjects:
            code = analysis.acceptance(document.path, comment.declaration, comment.subjects)
        if isinstance(code, str):
            yield from comment.undecided(code)
            continue
        for name, claim in comment.claims.items():
            if name in code.slots:
                verdict = Judge(claim, comment, code, conventions).verdict()
                judged.append(Judged(comment, claim, code, verdict))
            else:
                yield Undecided(claim.entry.start, f"{name} is no parameter to follow", name)
        for table in comment.tables:
            yield from judge_table(table, comment, code)
        for checklist in comment.checklists:
            yield from judge_checklist(checklist, code)
        for sentence in comment.sentences:
            if sentence.subject in code.slots:
                yield from judge_prose(sentence, comment.claims.get(sentence.subject), code)
    yield from compare_twins(judged, document, conventions.twins)
