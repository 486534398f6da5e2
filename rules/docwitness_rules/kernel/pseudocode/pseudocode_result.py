"""Pseudocode does not compute what its op does.

The listing is run with the specification's own helpers, for each row of the op's type table, and
compared with a reference kernel. It is wrong if on a valid input it gives another result, refuses
the input, goes out of bounds, or reads a variable that it never set.
"""

from collections.abc import Iterator

from docwitness_rules.kernel.program import tree
from docwitness_rules.kernel.pseudocode.examples import specification
from docwitness_rules.kernel.pseudocode.outline import Listing, Operator
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

WRONG_WRITE = "tensor_write<in_t>(output, shape, index, -value)"
RULE = Rule(
    "kernel/pseudocode-result",
    "error",
    __doc__,
    (
        Example(specification("~value", "-value"), ((WRONG_WRITE, None),)),
        Example(specification()),
    ),
)


def last_write(body: tree.Block, operator: Operator) -> tree.Node | None:
    """The last call or assignment that writes a result. A listing without one is not the op."""
    outputs = {argument.name.lower() for argument in operator.arguments if argument.is_output}
    found = None
    for node in tree.walk(body):
        match node:
            case tree.Call(name) if name.startswith("tensor_write"):
                found = node
            case tree.Assign(target):
                while isinstance(target, tree.Index):
                    target = target.target
                if isinstance(target, tree.Name) and target.name.lower() in outputs:
                    found = node
    return found


def report(
    listing: Listing, operator: Operator, body: tree.Block, helpers: tuple[tree.Function, ...]
) -> Iterator[Verdict]:
    from docwitness_rules.kernel.pseudocode.running.execution import execute

    name, outcome = operator.name, execute(operator, body, helpers)
    write = last_write(body, operator) or body.statements[-1]
    for failure in outcome.failures:
        place = failure.place or write
        calls = [node.name for node in failure.trace[1:] if isinstance(node, tree.Call)]
        within = f", in `{calls[0]}`" if calls else ""
        yield Contradicted(
            RULE.id,
            listing.start + place.start,
            listing.start + place.end,
            f"the pseudocode of {name} {failure.message}{within}",
            subject=name,
            witness=failure.witness,
            cause=f"{calls[0]} {failure.message}" if calls else None,
        )
    if outcome.doubt:
        extent = "on some inputs" if outcome.passed or outcome.failures else "at all"
        start = listing.start + body.statements[0].start
        yield Undecided(start, f"cannot run {name} {extent}: {outcome.doubt}", name)
    elif not outcome.failures:
        yield Holds(name)
