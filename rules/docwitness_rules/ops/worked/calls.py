"""A call of the documented op as a function, and the worked example that it makes."""

from collections.abc import Callable
from typing import NamedTuple

from docwitness_rules.ops.kernels.common.names import name_for
from docwitness_rules.ops.kernels.common.spellings import is_hint
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.worked.literals import Literal
from docwitness_rules.ops.worked.model import Tensor, WorkedExample

# Their first argument lists their operands.
VARIADIC = frozenset({"concat", "concatenate", "cat", "stack", "pack", "addn"})


class ShownCall(NamedTuple):
    callee: str
    start: int
    # None for one whose value we do not know.
    arguments: list[Literal | None]
    keywords: dict[str, Literal | None]
    result: Literal | None = None


def called_example(
    call: ShownCall, schema: OpSchema, parameter_for: Callable[[str], str | None]
) -> WorkedExample | None:
    """Arguments follow the op's own order. What its kernel takes by name is an attribute."""
    names = [x.name for x in schema.members if not x.is_result]
    names += [f"argument {i + 1}" for i in range(len(names), len(call.arguments))]
    given = dict(zip(names, call.arguments, strict=False)) | call.keywords
    given = {name: x for name, x in given.items() if not is_hint(name) or name in names[:1]}
    if None in given.values():
        return None
    optional = {x.name for x in schema.attributes} | call.keywords.keys() - set(names)
    operands, attributes = [], {}
    for name in dict.fromkeys([*names, *given]):
        if not (literal := given.get(name)) or literal.text == "None":
            continue
        if name in names[:1] and name_for(schema) in VARIADIC:
            operands += [Tensor(f"{name}[{i}]", x) for i, x in enumerate(literal.items)]
        elif name in names[:1] or not (name in optional or parameter_for(name)):
            operands.append(Tensor(name, literal))
        else:
            attributes[name] = literal.value
    doubt = "it asks for a type of its own" if "dtype" in call.keywords else ""
    result = Tensor("result", call.result)
    return WorkedExample(call.callee, call.start, operands, [attributes], [result], doubt)
