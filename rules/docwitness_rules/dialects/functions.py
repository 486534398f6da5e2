"""A documented function or class, taken for the op that it is named after."""

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.ops.schema import Member, OpSchema


def schema_of(declaration: Declaration) -> OpSchema:
    """Parameters without a default are operands. Those of a class are all attributes."""
    members = (
        Member(x.name, "operand", variadic=x.variadic)
        if x.default is None and declaration.kind != "class"
        else Member(x.name, "attribute", optional=True, default=x.default or "")
        for x in declaration.parameters or ()
        if x.name and x.passing != "more keywords"
    )
    return OpSchema(declaration.name, members=tuple(members))
