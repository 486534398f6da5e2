"""A formula has an unbalanced bracket, or lacks an operator or a comma.

Formulas are read in op specifications and descriptions, in comments above FileCheck lines, and in
LaTeX, where an exponent of several characters also needs braces. A half-open interval such as
`[0, n)` is balanced.
"""

from docwitness_rules.rule import Example, Rule

HEADER = "/** Returns \\f$ FORMULA \\f$. */\nfloat softplus(float x);\n"
RULE = Rule(
    "kernel/formula-syntax",
    "warning",
    __doc__,
    (
        Example(
            {"act.h": HEADER.replace("FORMULA", "\\log(1 + e^{x}")}, (("\\log(1 + e^{x}", None),)
        ),
        Example({"act.h": HEADER.replace("FORMULA", "\\log(1 + e^{x})")}),
    ),
)
