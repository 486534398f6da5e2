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
from docwitness_rules.code.options.flags import SOME_FLAG
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import PAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.sentences import why_not_current
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

IN_COMMANDS = unknown_flag, argument, unknown_setting, unknown_target, unknown_extra
ON_PAGES = *IN_COMMANDS, dash, unknown_key, default, minimum_version, pinned_version
ANY_NAME = lazy_regex(
    r"-*+(?:(?:other|more|additional)[_-])?"
    r"(?:action|arg|backend|cmd|(?:sub)?command|extra|feature|flag|key|name|option|param|target|value)"
    r"(?:s?\d?|[_-]name)|[a-z]++_name|.*path/to.*"
)
# The reader has been sent to an older release.
LEAVES_THE_TREE = lazy_regex(r"git (?:checkout|switch --detach) (?:tags/)?v?\d")
# What a program prints below a command that is wrong on purpose.
REFUSAL = lazy_regex(r"(?i)error: (?:unrecognized|unknown|no such|argument \S++ invalid)")
RULE_WITH_RECIPE = lazy_regex(r"(?m)^([\w-]++):.*+\n\t")
# A few lines of a transcript.
NEARBY_CHARACTERS = 300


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
            if reason := _excuse(document, verdict.start, verdict.end):
                yield Undecided(verdict.start, f"`{name}` {reason}", verdict.subject)
                continue
            if verdict.cause and (new := context.evidence.ask(renamed_symbol, name.lstrip("-"))):
                yield verdict._replace(fix=f"--{new}" if name.startswith("--") else new)
                continue
        yield verdict


def _excuse(document: Document, start: int, end: int) -> str | None:
    text, name = document.text, document.text[start:end]
    if PLACEHOLDER.search(name.lstrip("-").lower().replace("-", "_")) or ANY_NAME.fullmatch(name):
        return "looks like a placeholder"
    if REFUSAL.search(text, end, end + NEARBY_CHARACTERS):
        return "is shown to be refused"
    if LEAVES_THE_TREE.search(text, max(start - NEARBY_CHARACTERS, 0), start):
        return "may be that of another release"
    if document.language in PAGES and name in document.derived(_declared_in_samples):
        return "is declared by a sample on the page"
    return why_not_current(document.plain.text, start, end)


def _declared_in_samples(document: Document) -> set[str]:
    """A tutorial has the reader add a flag or a target, and then use it."""
    flags = {name for block in document.blocks for name in SOME_FLAG.findall(block.text)}
    rules = (rule for block in document.blocks for rule in RULE_WITH_RECIPE.findall(block.text))
    return flags.union(rules)
