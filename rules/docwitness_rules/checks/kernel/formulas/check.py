"""Checks the formulas in op descriptions, and in the docstrings of functions named after ops."""

from collections.abc import Iterator

from docwitness_rules.checks.kernel import LATEX_MARKS
from docwitness_rules.checks.kernel.formulas import form, latex
from docwitness_rules.checks.kernel.formulas.subjects import (
    WINDOWED,
    Subject,
    described_ops,
    documented_functions,
    op_sections,
)
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.kernels.common.names import find_name, name_for
from docwitness_rules.verdicts import Verdict


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for subject in described_ops(document, evidence):
        schema, start, text, equations, _ = subject
        if not equations:
            continue
        for equation in equations:
            yield from form.unbalanced(text, start, equation)
            yield from form.unnumbered(text, start, equation)
        yield from form.unbound_subscripts(text, start, equations)
        yield from form.undefined(text, start, equations, schema.names)
        yield from (verdict for _, verdict in _run(subject))


def check_schemas(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """C++ has triggers of its own."""
    return check(document, evidence)


def check_text(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """Docstrings, doc comments and pages. A formula that is run is not also counted as unread."""
    judged: list[Equation] = []
    is_page = document.language in ("markdown", "rst", "doxygen")
    if not document.fragment:
        for subject in op_sections(document) if is_page else documented_functions(document):
            for equation in subject.equations:
                if equation.label.endswith("`"):
                    yield from form.unbalanced(subject.text, subject.start, equation)
            for equation, verdict in _run(subject):
                judged.append(equation)
                yield verdict
    if not document.triggers.isdisjoint(LATEX_MARKS):
        yield from latex.check(document, sorted(x.start for x in judged))


def _run(subject: Subject) -> Iterator[tuple[Equation, Verdict]]:
    if not any(x.sides for x in subject.equations):
        return
    is_known = name_for(subject.schema) or WINDOWED.search(subject.schema.name)
    if any(x.sides and (is_known or _defines_activation(x)) for x in subject.equations):
        # NumPy is slow to import, and most files define no op.
        from docwitness_rules.checks.kernel.formulas.verdicts import judge

        yield from judge(subject)


def _defines_activation(equation: Equation) -> bool:
    return isinstance(equation.target, tree.Call) and bool(find_name(equation.name))
