"""Holds the names that Breathe's directives take from Doxygen against the code."""

from collections.abc import Iterator

from docwitness_rules.checks.reference.context import COMMENTED_OUT, is_commented_out, is_vendored
from docwitness_rules.checks.reference.doxygen import look_up_for_doxygen
from docwitness_rules.checks.reference.lookups import undecided
from docwitness_rules.checks.reference.symbols import has_code
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.text.directive_bodies import sphinx_directives
from docwitness_rules.verdicts import Verdict

DIRECTIVE = lazy_regex(
    r"doxygen(?:(?P<label>group|page)|function|class|struct|union|enum|enumvalue|define|typedef"
    r"|variable|namespace|concept|interface)"
)
# Parameters or the arguments of a template may follow.
TARGET = lazy_regex(r"(?:::)?([A-Za-z_]\w*+(?>::\w++){0,20}+)(?<!\boperator) *+(?:[(<]|$)")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    is_exempt = is_record(document) or is_vendored(document.path)
    for directive in sphinx_directives(document):
        kind, target = DIRECTIVE.fullmatch(directive.name), TARGET.match(directive.argument)
        if not (kind and target):
            continue
        name = target[1]
        lookup = look_up_for_doxygen(evidence, document, name, is_label=bool(kind["label"]))
        if lookup.dead and not evidence.ask(has_code, "cpp"):
            lookup = undecided("may be in the code, which another repository has")
        elif lookup.dead and (is_exempt or PLACEHOLDER.search(name)):
            lookup = undecided("is a placeholder, a thing of the past or another project's")
        elif lookup.dead and is_commented_out(document, directive.start):
            lookup = COMMENTED_OUT
        rule = "dead-anchor" if kind["label"] else "dead-symbol"
        yield lookup.verdict(rule, directive.argument_start + target.start(1), name)
