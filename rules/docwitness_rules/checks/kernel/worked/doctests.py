"""Runs the doctests of a function that is named after a common op, or of an op's description."""

from bisect import bisect_left
from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.ops.kernels.common.names import find_name, name_for
from docwitness_rules.ops.kernels.common.spellings import is_hint
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.worked.doctests import ShownCall, shown_calls
from docwitness_rules.ops.worked.model import Tensor, WorkedExample
from docwitness_rules.text.snippets import read_snippets
from docwitness_rules.verdicts import Verdict


def judge_doctests(document: Document, start: int, end: int, schema: OpSchema) -> Iterator[Verdict]:
    if not (name := name_for(schema)):
        return
    snippets = read_snippets(document)
    first, last = (bisect_left(snippets, x, key=lambda s: s.start) for x in (start, end))
    doctests = [x for x in snippets[first:last] if x.kind == "doctest"]

    def is_own(callee: str) -> bool:
        return callee == schema.name or bool(schema.dialect and find_name(callee) == name)

    for call in shown_calls(document.text, doctests, is_own):
        # NumPy is slow to import, and most doctests call no op on literal tensors.
        from docwitness_rules.checks.kernel.worked.verdicts import judge

        if example := _example(call, schema):
            yield from judge(document, example, schema)


def _example(call: ShownCall, schema: OpSchema) -> WorkedExample | None:
    """What the kernel takes by name is an attribute, but for the first argument."""
    from docwitness_rules.ops.kernels.common.lookup import op_for

    names = [x.name for x in schema.members if not x.is_result and not x.variadic]
    given = dict(zip(names, call.arguments, strict=False)) | call.keywords
    given = {name: x for name, x in given.items() if not is_hint(name) or name in names[:1]}
    op, required = op_for(schema), {x.name for x in schema.operands}
    if not op or len(call.arguments) > len(names) or None in given.values():
        return None
    operands, attributes = [], {}
    for name in dict.fromkeys([*names, *given]):
        if not (literal := given.get(name)) or literal.text == "None":
            continue
        if name == names[0] and op.name in ("concat", "stack", "add_n"):
            operands += [Tensor(f"{name}[{i}]", x) for i, x in enumerate(literal.items)]
        elif name == names[0] or (
            name in required and op.parameter_for(name) in (None, *op.parameters[:1])
        ):
            operands.append(Tensor(name, literal))
        else:
            attributes[name] = literal.value
    doubt = "it asks for a type of its own" if "dtype" in call.keywords else ""
    return WorkedExample(schema.full_name, call.start, operands, [attributes], [call.result], doubt)
