"""An MLIR example uses a value that it never defines.

It is reported only as a near miss: the example defines a value of almost that name, or is a
function with just one argument that could be meant. A program in a Python tutorial's string must
define every value.
"""

from docwitness_rules.rule import Example, Rule

PAGE = """```mlir
func.func @twice(%input: i32) -> i32 {
  %sum = arith.addi %input, VALUE : i32
  return %sum : i32
}
```
"""
RULE = Rule(
    "kernel/value-name",
    "warning",
    __doc__,
    (
        Example({"ops.md": PAGE.replace("VALUE", "%inputs")}, (("%inputs", "%input"),)),
        Example({"ops.md": PAGE.replace("VALUE", "%input")}),
    ),
)
