"""Runs the parameter rules over a file's documented declarations."""

from collections.abc import Iterator

from docwitness_rules.checks.param.fields import with_fields
from docwitness_rules.checks.param.rules import default, duplicate, missing, name, order, reference
from docwitness_rules.checks.param.rules import type as type_rule
from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.entries import LISTS_PARAMETERS
from docwitness_rules.verdicts import Undecided, Verdict

# Each rule starts from an entry, a `@tparam` or a `@p`.
MAY_CLAIM = lazy_regex(rf"{LISTS_PARAMETERS.pattern}|@(?:tparam|p\b)|\\(?:tparam|p\b)")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for found in document.declarations_where(MAY_CLAIM.search):
        declaration = with_fields(found, document) if found.parameters is None else found
        signature = Signature(declaration, document)
        yield from name.judge_type_parameters(signature)
        if declaration.parameters is None:
            for entry in declaration.entries:
                yield Undecided(entry.name_start, "the signature is not in sight", entry.name)
            continue
        yield from name.judge(signature)
        yield from duplicate.judge(signature)
        yield from reference.judge(signature)
        yield from order.judge(signature)
        yield from missing.judge(signature)
        for entry in declaration.entries:
            if parameter := signature.parameters.get(entry.name):
                yield from default.judge(entry, parameter, signature)
                yield from type_rule.judge(entry, parameter, signature)
