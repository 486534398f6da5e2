"""A description names an operand, an attribute, a result or an option that its op or pass lacks.

This holds for TableGen and for ONNX-style schemas in C++. A name counts if it is listed under a
heading such as "Inputs", is nearly that of a member, or is introduced as an operand or attribute.
Any other needs a second sign, such as standing in a list with members. One that the
description defines itself, that shortens a member's name, or that is another op's, is spared.
"""

from docwitness_rules.checks.kernel.rules.dialect_examples import described
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "kernel/operand-name",
    "warning",
    __doc__,
    (
        Example(described("Shifts by the `amout` attribute."), (("amout", "amount"),)),
        Example(described("Shifts by the `amount` attribute.")),
    ),
)
