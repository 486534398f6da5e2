"""Finds the FileCheck tests that spell out a lowering."""

from collections.abc import Iterator

from docwitness_rules.checks.kernel.lowerings.filecheck import find_tests, read_test
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.ops.interpreter.limits import FaultError, UndecidedError
from docwitness_rules.ops.mlir.defects import DefectError
from docwitness_rules.verdicts import Undecided, Verdict


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    document = document.plain
    for name, start, function, end in find_tests(document.text):
        try:
            test = read_test(document.text, name, start, function, end)
            # Without arguments it tests constant folding, and one line spells nothing out.
            if test.arguments and len(test.lines) > 1:
                # NumPy is slow to import, and most tests cannot be run.
                from docwitness_rules.checks.kernel.lowerings.running import run_test

                yield from run_test(document.text, test)
        except (UndecidedError, FaultError, DefectError) as error:
            # A CHECK line may stop anywhere, so what looks like a defect here is none.
            yield Undecided(start, str(error), name)
