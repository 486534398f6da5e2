"""An example does not fit the definition of its op.

Reported are the wrong number of operands, results or types, an attribute that the op lacks, and
words that its `assemblyFormat` or its C++ parser does not allow. So is a parameter or a case that
a type or an attribute lacks. A sketch that leaves out types or uses an ellipsis is undecided.
"""

from docwitness_rules.checks.kernel.rules.dialect_examples import shown
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "kernel/op-form",
    "warning",
    __doc__,
    (
        Example(shown("%y = toy.shift %x with 2 : i32"), (("with", "by"),)),
        Example(shown("%y = toy.shift %x by 2 : i32")),
    ),
)
