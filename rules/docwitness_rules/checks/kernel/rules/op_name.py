"""An op, a type or an attribute is not in its dialect.

Names in examples and in prose are held against the dialects that the repository defines in
TableGen. The fix is the new name after a rename, or else the nearest one. Also reported are a
dialect's former prefix, and a description that opens with another op, or shows only that. Spared
are placeholders, proposals, names that C++ defines, and a Python module that shares the prefix.
"""

from docwitness_rules.checks.kernel.rules.dialect_examples import shown
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "kernel/op-name",
    "warning",
    __doc__,
    (
        Example(shown("%y = toy.shfit %x by 2 : i32"), (("toy.shfit", "toy.shift"),)),
        Example(shown("%y = toy.shift %x by 2 : i32")),
    ),
)
