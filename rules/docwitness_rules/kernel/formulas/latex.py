"""Checks the brackets of LaTeX formulas in Doxygen comments and Sphinx text."""

import re
from collections.abc import Iterator
from itertools import product

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.kernel.formulas.brackets import bracket_fault
from docwitness_rules.kernel.rules.formula_syntax import RULE
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

# Each starts with a literal, which is searched quickly. No formula spans an empty line.
FORMULAS = (
    re.compile(r"f\$(?<=[\\@]f\$)((?:[^$\n]|\n(?![ *]*+\n)){1,2000}?)[\\@]f\$"),
    re.compile(r"f\[(?<=[\\@]f\[)((?:[^f]|f(?![\[\]])){1,4000}?)[\\@]f\]"),
    re.compile(r":math:`([^`]{1,2000}+)`"),
)
# Delimiters that LaTeX sizes or prints need no partner, and neither do those in running text.
PRINTED = re.compile(r"\\\\|\\(?:left|right|[bB]igg?[lr]?)\s*+\\?[][(){}.|]|\\[][(){}]")
# The French way to write an open interval.
OUTWARD_INTERVAL = re.compile(
    r"[][][^][,;]++[,;][^][,;]++\[(?!\w)|(?<![\w\])}])\][^][,;]++[,;][^][,;]++\]"
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for prose, pattern in product(document.prose, FORMULAS):
        for match in pattern.finditer(prose.text):
            # In a fragment, the mark that closes a formula can be taken for one that opens it.
            if (document.fragment and "\n" in match[1]) or ":math:" in match[1]:
                continue
            formula = match[1].strip()
            if fault := _fault(formula):
                start = prose.start + match.start(1) + match[1].index(formula)
                yield Contradicted(RULE.id, start, start + len(formula), fault)
            else:
                yield Holds()


def _fault(formula: str) -> str | None:
    plain = OUTWARD_INTERVAL.sub("", formula)
    # `\left(` may pair with `\right.` or with a plain `)`, so either reading clears the formula.
    readings = (PRINTED.sub("", plain), plain, re.sub(r"\\[{}]", "", plain))
    faults = [bracket_fault(reading) for reading in readings]
    return faults[0] if all(faults) and len(formula) > 2 else None
