"""Runs the checks that need the repository's definitions over one document.

Most repositories define no op, so the checks are imported only once there is one.
"""

from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.ops.tablegen.catalog import uses_mlir
from docwitness_rules.verdicts import Verdict


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    # A bare patch does not show what a dialect lacks.
    if not evidence.complete or not evidence.ask(uses_mlir):
        return
    from docwitness_rules.checks.kernel.definitions.constraints import check_stated_types
    from docwitness_rules.checks.kernel.definitions.context import Context
    from docwitness_rules.checks.kernel.definitions.forms import check_forms
    from docwitness_rules.checks.kernel.definitions.identity import check_identities
    from docwitness_rules.checks.kernel.definitions.members import check_members
    from docwitness_rules.checks.kernel.definitions.names import check_names
    from docwitness_rules.checks.kernel.definitions.parameters import check_parameters
    from docwitness_rules.checks.kernel.definitions.passes import check_passes

    context = Context(document, evidence)
    yield from check_names(context)
    yield from check_forms(context)
    yield from check_parameters(context)
    yield from check_passes(context)
    if document.language == "tablegen":
        yield from check_identities(context)
        yield from check_members(context)
        yield from check_stated_types(context)


def check_comments(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """The same for C++, which has other triggers."""
    return check(document, evidence)


def check_schemas(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    from docwitness_rules.checks.kernel.definitions.constraints import check_member_types
    from docwitness_rules.checks.kernel.definitions.context import Context
    from docwitness_rules.checks.kernel.definitions.members import check_members

    if evidence.complete:
        context = Context(document, evidence)
        yield from check_members(context)
        yield from check_member_types(context)
