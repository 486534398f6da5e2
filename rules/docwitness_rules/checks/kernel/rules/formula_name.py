"""A formula in an op's specification uses a name that the op does not have.

The op's tables of inputs and outputs give its names. A name is reported if the section defines it
nowhere, and it belongs to other ops or is one letter away from a name of this op. So is a name that
makes both sides of an equation the same. In a description that computes an op in steps,
it is the one name that nothing explains, if an earlier step defines one like it, or a
subscript that the left side does not bind. In LaTeX, it is a matrix entry that stands twice, once
in the place of one that is missing.
"""

from docwitness_rules.rule import Example, Rule

PAGE = """### scale

#### Inputs

| Name     | Type   |
|----------|--------|
| `values` | tensor |
| `factor` | tensor |

#### Constraints

* (C1) `rank(NAME) = 0`.
"""
RULE = Rule(
    "kernel/formula-name",
    "warning",
    __doc__,
    (
        Example({"spec.md": PAGE.replace("NAME", "factors")}, (("factors", "factor"),)),
        Example({"spec.md": PAGE.replace("NAME", "factor")}),
    ),
)
