"""Runs the rules on one file, and reads the words around each contradiction."""

from collections.abc import Iterable, Iterator

from docwitness_rules.checks.option.context import Context
from docwitness_rules.checks.option.rules import (
    argument,
    dash,
    default,
    minimum_version,
    pinned_version,
    unknown_extra,
    unknown_flag,
    unknown_key,
    unknown_setting,
    unknown_target,
)
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.sentences import why_not_current
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

IN_COMMANDS = unknown_flag, argument, unknown_setting, unknown_target, unknown_extra
ON_PAGES = *IN_COMMANDS, dash, unknown_key, default, minimum_version, pinned_version


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if evidence.complete and not is_record(document):
        context = Context(document, evidence)
        yield from _in_context((v for rule in ON_PAGES for v in rule.judge(context)), document)


def check_comments(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if evidence.complete:
        context = Context(document, evidence)
        yield from _in_context((v for rule in IN_COMMANDS for v in rule.judge(context)), document)


def _in_context(verdicts: Iterable[Verdict], document: Document) -> Iterator[Verdict]:
    for verdict in verdicts:
        if isinstance(verdict, Contradicted):
            name = document.text[verdict.start : verdict.end]
            reason = why_not_current(document.text, verdict.start, verdict.end)
            if PLACEHOLDER.search(name.lower().replace("-", "_")):
                reason = "looks like a placeholder"
            if reason:
                yield Undecided(verdict.start, f"`{name}` {reason}", verdict.subject)
                continue
        yield verdict
