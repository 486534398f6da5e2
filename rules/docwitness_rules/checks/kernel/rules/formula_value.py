"""A formula is false for a valid input.

An op's constraints and semantics are run on its example and on further valid inputs, and compared
with its reference kernel. So are the definitions, index equations and output sizes in the docs of a
common op, which pass if any usual variant of the op agrees. A formula above FileCheck lines is
compared with the last value that they define, and a rewrite in a comment with its own left side.
If just one small edit makes the formula true, that
is the fix.
"""

from docwitness_rules.rule import Example, Rule

PAGE = """### stablehlo.slice

#### Inputs

| Name            | Type            |
|-----------------|-----------------|
| `operand`       | tensor          |
| `start_indices` | tensor constant |
| `limit_indices` | tensor constant |
| `strides`       | tensor constant |

#### Constraints

* (C1) `FORMULA`.
"""
WRONG, RIGHT = "limit_indices > start_indices", "limit_indices >= start_indices"
RULE = Rule(
    "kernel/formula-value",
    "error",
    __doc__,
    (
        Example({"spec.md": PAGE.replace("FORMULA", WRONG)}, ((f"`{WRONG}`", f"`{RIGHT}`"),)),
        Example({"spec.md": PAGE.replace("FORMULA", RIGHT)}),
    ),
)
