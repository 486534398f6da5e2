"""A change renames or removes an op, a pass or an op's member, and docs still name it.

Only `lint` reports it. The change shows what the word meant, which `op-name` and `operand-name`
must tell from the sentence; so this also finds plain names such as `src`, and bare mentions.
"""

from docwitness_rules.checks.kernel.rules.dialect_examples import described
from docwitness_rules.rule import Example, Rule

BEFORE = described("Shifts left if `amount` is positive.")
RULE = Rule(
    "kernel/removed-definition",
    "warning",
    __doc__,
    (
        Example(
            {"Toy.td": BEFORE["Toy.td"].replace("$amount", "$bits")},
            (("amount", "bits"),),
            before=BEFORE,
        ),
        Example({"Toy.td": BEFORE["Toy.td"].replace("amount", "bits")}, before=BEFORE),
    ),
)
