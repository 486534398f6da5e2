"""Worked examples that give values by name, as in `data = [1, 2]`, or call the op as a function.

They stand in the doc of one op, and need not name it.
"""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.kernels.common.spellings import is_part, normal
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.worked.arguments import Arguments, parse_statement
from docwitness_rules.ops.worked.calls import ShownCall, called_example
from docwitness_rules.ops.worked.literals import Literal
from docwitness_rules.ops.worked.model import Tensor, WorkedExample
from docwitness_rules.ops.worked.values import MAX_CALL, Value, opening_of

EXAMPLE = lazy_regex(r"(?im)^[ \t*#]*+(?:for )?examples?\b")
RESULT = lazy_regex(
    r"(?i)(?>the |expected[ _])*+(?:out(?:put)?|res(?:ult)?)s?\d?(?: |$|_(?:tensor|data|values?)$)"
)
DATA = lazy_regex(r"(?i)(?:the )?(?:input|data|x|a|t|tensor|operand|params|lhs)(?: .*|_?\d)?")
PREFIX = lazy_regex(r"(?i)^(?:input|attribute|attr|output)[_ ](?=\w)")
# Code that we do not follow: a call that makes no plain tensor, or a store into an element.
OTHER_CODE = lazy_regex(r"(?m)^[^#/\n]*?(?:= *+[\w.]++\((?![\[\d-])|\] *+[-+]?= )")
CALLEE = lazy_regex(r"(?<![\w.(])(?<![-+*/] )(?<![-+*/])[A-Za-z_][\w.]*+$")
INFIX = lazy_regex(
    r"(?<=`)(?P<lhs>-?\d{1,9}) (?P<sign>//?|%) (?P<rhs>-?\d{1,9}) ==? (?P<result>-?\d{1,9})(?=`)"
)
# What a result may be called, once each operand has its value.
LETTER = lazy_regex(r"[yYzZC]")
# In one op's doc. Each may carry over to all examples that follow it.
MAX_VALUES = 300


class Subject(NamedTuple):
    """The op whose doc is read."""

    schema: OpSchema
    # The parameter of its reference kernel that a name stands for, if any.
    parameter_for: Callable[[str], str | None]

    def member(self, label: str, *roles: str) -> str | None:
        names = {normal(x.name): x.name for x in self.schema.members if x.role in roles}
        return names.get(normal(label)) or names.get(normal(PREFIX.sub("", label)))

    def is_result(self, label: str) -> bool:
        if self.member(label, "operand", "attribute") and not label.lower().startswith("output"):
            return False
        return bool(self.member(label, "result") or RESULT.match(label))


def assigned_examples(
    text: str, offset: int, values: list[Value], subject: Subject
) -> Iterator[WorkedExample]:
    headings = [offset + match.start() for match in EXAMPLE.finditer(text)][::-1]
    earlier: dict[str, Value] = {}
    fresh: dict[str, Value] = {}
    shown: list[Value] = []
    values = _with_results_named(values[:MAX_VALUES], subject)
    for value, following in zip(values, [*values[1:], None], strict=True):
        while headings and headings[-1] < value.literal.start:
            headings.pop()
            fresh = {}
        if value.call_end:
            yield from _called(text, offset, value, earlier | fresh, subject)
        elif subject.is_result(value.label):
            shown += [value] if not (value.is_shape and shown) else []
        elif not value.is_shape or DATA.fullmatch(value.label):
            fresh[value.label] = value
        ends = following is None or following.call_end or not subject.is_result(following.label)
        repeats = following and any(following.label == x.label for x in shown)
        if shown and (ends or repeats):
            if fresh or earlier:
                yield _assigned(text, offset, subject, earlier, fresh, shown)
            is_new = any(not x.literal.text and DATA.fullmatch(k) for k, x in fresh.items())
            earlier, fresh, shown = fresh if is_new else earlier | fresh, {}, []


def _with_results_named(values: list[Value], subject: Subject) -> list[Value]:
    """`Y` is the result if it follows as many tensors as the op takes."""
    count, named = len(subject.schema.operands), list(values)
    if any(x.call_end or subject.is_result(x.label) for x in values):
        return named
    for at, value in enumerate(values):
        is_free = LETTER.fullmatch(value.label) and not subject.member(value.label, "operand")
        if is_free and sum(not x.literal.text for x in values[:at]) == count > 0:
            named[at] = value._replace(label="result")
    return named


def _tensor(name: str, value: Value) -> Tensor:
    return Tensor(name, shape=value.literal) if value.is_shape else Tensor(name, value.literal)


def _assigned(
    text: str,
    offset: int,
    subject: Subject,
    earlier: dict[str, Value],
    fresh: dict[str, Value],
    shown: list[Value],
) -> WorkedExample:
    operands, attributes, doubt = _bind(subject, fresh)
    old_operands, old_attributes, old_doubt = _bind(subject, earlier)
    if not operands:
        operands, doubt = old_operands, doubt or old_doubt
    elif len(operands) < len(old_operands):
        doubt = "an operand may carry over from the example before"
    if any(x.in_words for x in shown) and all(map(_may_be_no_tensor, [*fresh.values(), *shown])):
        doubt = "its lists may be shapes or ranges"
    if not fresh:
        doubt = "we cannot tell what sets it apart from the example before"
    start = min(value.literal.start for value in [*fresh.values(), *shown])
    if OTHER_CODE.search(text, start - offset, shown[0].literal.start - offset):
        doubt = "the example has code that we do not run"
    names = [x.name for x in subject.schema.results]
    named = {subject.member(x.label, "result"): x for x in shown}
    if None in named or len(names) < 2:
        results = [_tensor(x.label, x) for x in shown]
    else:
        results = [_tensor(named[x].label, named[x]) if x in named else Tensor(x) for x in names]
    readings = [attributes, *([old_attributes | attributes] if old_attributes else [])]
    return WorkedExample(subject.schema.full_name, start, operands, readings, results, doubt)


def _may_be_no_tensor(value: Value) -> bool:
    numbers = [x.value for x in value.literal.items]
    is_shape = all(type(x) is int and x > 0 for x in numbers)
    return is_shape or value.literal.shape == (2,)


def _bind(subject: Subject, given: dict[str, Value]) -> tuple[list[Tensor], dict[str, Any], str]:
    """The operands in order, what the kernel takes by name, and why that may be wrong."""
    order = [member.name for member in subject.schema.operands]
    operands, attributes, doubt = [], {}, ""
    for label, value in given.items():
        member = subject.member(label, "operand", "attribute")
        name = member or PREFIX.sub("", label)
        is_data = name in order[:1] or (DATA.fullmatch(label) and not member)
        if subject.parameter_for(name) and not is_data and not value.literal.elided:
            attributes[name] = value.literal.value
        elif name in order or is_data:
            operands.append(_tensor(name, value))
        elif member or is_part(name):
            attributes[name] = value.literal.value
        else:
            operands += [] if value.literal.text else [_tensor(name, value)]
            known = not value.literal.text and label.lower() in ("y", "b", "rhs", "other")
            doubt = doubt if known else f"we do not know what {label} is to the op"
    if all(x.name in order for x in operands):
        operands.sort(key=lambda x: order.index(x.name))
    return operands, attributes, doubt


def _called(
    text: str, offset: int, result: Value, known: dict[str, Value], subject: Subject
) -> Iterator[WorkedExample]:
    """Such as `tile(x, [1, 2]) ==> [...]`."""
    end = result.call_end - offset
    opening = opening_of(text, end - 1)
    callee = CALLEE.search(text, max(opening - MAX_CALL, 0), max(opening, 0))
    call = getattr(parse_statement("f" + text[opening:end]), "value", None) if callee else None
    if not callee or not isinstance(call, ast.Call):
        return
    start = offset + callee.start()
    values = {name: x.literal for name, x in known.items() if not x.is_shape}
    read = Arguments(start, result.call_end, values).read
    keywords = {x.arg or "**": read(x.value) for x in call.keywords}
    shown = ShownCall(callee[0], start, list(map(read, call.args)), keywords, result.literal)
    if example := called_example(shown, subject.schema, subject.parameter_for):
        yield example


def infix_examples(text: str, offset: int, schema: OpSchema) -> Iterator[WorkedExample]:
    """Such as `7 / -2 = -3`, in the doc of a division."""
    for match in INFIX.finditer(text):
        if re.search("div" if "/" in match["sign"] else "rem|mod", schema.name.lower()):
            left, right, result = (
                Tensor(x, Literal(offset + match.start(x), offset + match.end(x), match[x]))
                for x in ("lhs", "rhs", "result")
            )
            start = offset + match.start()
            yield WorkedExample(schema.full_name, start, [left, right], [{}], [result])
