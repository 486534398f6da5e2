"""Pseudocode calls a helper with more or fewer arguments than the specification defines it with."""

from collections.abc import Iterator

from docwitness_rules.kernel.program import tree
from docwitness_rules.kernel.pseudocode.examples import specification
from docwitness_rules.kernel.pseudocode.outline import Listing
from docwitness_rules.kernel.pseudocode.specification import Specification
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "kernel/pseudocode-arity",
    "warning",
    __doc__,
    (
        Example(
            specification("input, shape", "input"), (("tensor_read<in_t>(input, index)", None),)
        ),
        Example(specification()),
    ),
)


def report(
    node: tree.Node, listing: Listing, subject: str | None, defined: Specification
) -> Iterator[Contradicted]:
    for call in tree.walk(node):
        if not isinstance(call, tree.Call):
            continue
        count, helpers = len(call.arguments), defined.helpers(call.name)
        if helpers and not any(helper.takes(count) for helper in helpers):
            names = ", ".join(parameter.name for parameter in helpers[0].parameters)
            given = f"{count} argument{'' if count == 1 else 's'}"
            message = f"`{call.name}` is defined as `{call.name}({names})`, but gets {given}"
            span = listing.start + call.start, listing.start + call.end
            yield Contradicted(RULE.id, *span, message, subject=subject)
