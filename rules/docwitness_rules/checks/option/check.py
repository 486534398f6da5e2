"""Runs the rules on one file, and reads the words around each contradiction."""

from collections.abc import Iterable, Iterator

from docwitness_rules.changes.renames import renamed_symbol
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
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.sentences import why_not_current
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

IN_COMMANDS = unknown_flag, argument, unknown_setting, unknown_target, unknown_extra
ON_PAGES = *IN_COMMANDS, dash, unknown_key, default, minimum_version, pinned_version
ANY_NAME = lazy_regex(
    r"-*+(?:action|arg|backend|cmd|(?:sub)?command|extra|feature|flag|name|option|target|value)s?\d?"
)
# What a program prints below a command that is wrong on purpose.
REFUSAL = lazy_regex(r"(?i)error: (?:unrecognized|unknown|no such|argument \S++ invalid)")
OUTPUT_CHARACTERS = 300


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if evidence.complete and not is_record(document):
        context = Context(document, evidence)
        yield from _in_context((v for rule in ON_PAGES for v in rule.judge(context)), context)


def check_comments(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if evidence.complete:
        context = Context(document, evidence)
        yield from _in_context((v for rule in IN_COMMANDS for v in rule.judge(context)), context)


def _in_context(verdicts: Iterable[Verdict], context: Context) -> Iterator[Verdict]:
    document = context.document
    for verdict in verdicts:
        if isinstance(verdict, Contradicted):
            name = document.text[verdict.start : verdict.end]
            reason = why_not_current(document.plain.text, verdict.start, verdict.end)
            if PLACEHOLDER.search(name.lower().replace("-", "_")) or ANY_NAME.fullmatch(name):
                reason = "looks like a placeholder"
            if REFUSAL.search(document.text, verdict.end, verdict.end + OUTPUT_CHARACTERS):
                reason = "is shown to be refused"
            if reason:
                yield Undecided(verdict.start, f"`{name}` {reason}", verdict.subject)
                continue
            if verdict.cause and (new := context.evidence.ask(renamed_symbol, name.lstrip("-"))):
                yield verdict._replace(fix=f"--{new}" if name.startswith("--") else new)
                continue
        yield verdict
