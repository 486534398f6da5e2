"""Two parameters of one type are documented in each other's places.

Whoever follows the list and passes them by position swaps them, and no compiler objects. Any other
order of the entries is a matter of style.
"""

from collections.abc import Iterator

from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Verdict

PAD = "/// @param cols To add.\n/// @param rows To add.\nvoid pad(%s);\n"
RULE = Rule(
    "param/order",
    "note",
    __doc__,
    (
        Example({"pad.h": PAD % "int rows, int cols"}, (("cols", None),)),
        Example({"pad.h": PAD % "Height rows, int cols"}),
    ),
)


def judge(signature: Signature) -> Iterator[Verdict]:
    moved = {entry: name for entry, name in signature.places() if entry.name != name}
    if len(moved) != 2 or [entry.name for entry in moved] != [*moved.values()][::-1]:
        return
    first, second = moved
    one, other = (signature.parameters[entry.name] for entry in moved)
    # What has a default is usually passed by its name.
    is_positional = all(p.default is None and p.passing != "keyword" for p in (one, other))
    is_typed = bool(one.type or first.type)
    if is_positional and is_typed and (one.type, first.type) == (other.type, second.type):
        function = signature.declaration.name
        yield Contradicted(
            RULE.id,
            first.name_start,
            first.name_start + len(first.name),
            f"`{function}` takes `{second.name}` before `{first.name}`, which has the same type",
            subject=first.name,
            witness=signature.place(other.start),
            claim=f"{function} {first.name} {second.name}",
        )
