"""A type in an MLIR example does not fit its value or its op.

Literals are held against their types, and signatures against the operands and results. In a
function, a value must be used with the type that it was defined with. An op that
has a reference kernel is run, which shows whether it accepts its input and what type it gives.
In any dialect, the shape that a convolution, a pooling or a reduction returns is worked out.
"""

from docwitness_rules.rule import Example, Rule

PAGE = """```mlir
%y = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x5xi8>) -> RESULT
```
"""
RULE = Rule(
    "kernel/example-type",
    "error",
    __doc__,
    (
        Example(
            {"ops.md": PAGE.replace("RESULT", "tensor<2x5xi8>")},
            (("tensor<2x5xi8>", "tensor<5x2xi8>"),),
        ),
        Example({"ops.md": PAGE.replace("RESULT", "tensor<5x2xi8>")}),
    ),
)
