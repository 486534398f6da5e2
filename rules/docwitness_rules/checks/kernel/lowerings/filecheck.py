"""Reads a FileCheck test as two programs: a function, and the CHECK lines under its label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.dialects.registry import find_dialect, has_kernels
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.mlir.operations import Operation, read_operations, typed_names
from docwitness_rules.ops.mlir.tokens import read_tokens

LABEL = re.compile(r"//[ \t]*+CHECK-LABEL:([^\n]*+)")
FUNCTION = re.compile(r"\n[ \t]*+(?:func\.)?func (?:\w++ )?@([\w$.-]++)")
COMMENT = re.compile(r"//[^\n]*+")
CLOSING = re.compile(r"\n {0,2}\}[ \t]*+(?=\n|\Z)")
CHECK = re.compile(r"//[ \t]*+CHECK(?:-DAG|-NEXT|(-SAME))?: *+([^\n]*[^\s])")
OP_NAME = re.compile(r'(?:%\w++|\]\]|\}\}) = "?(\w++\.[\w.]++)')
CAPTURE = re.compile(r"%?\[\[\$?(\w++)(?:(:)(?>\[[^\]\n]*+\]|[^\]\n])*+)?\]\]")
ONLY_VALUES = re.compile(r"%\w++(?>, %\w++)*+(?: : .*)?")
RETURN = re.compile(r"(?:func\.)?return\b")
PATTERN = re.compile(r"\{\{.*?\}\}")
# A longer test is generated, and is no lowering that someone spelled out.
MAX_CHARACTERS = 50_000


class Line(NamedTuple):
    """A CHECK line, and its text as MLIR: the capture `[[X]]` is the value `%_X`."""

    start: int
    end: int
    mlir: str


class Test(NamedTuple):
    name: str
    start: int
    end: int
    # The name and the type of each argument.
    arguments: dict[str, str]
    body: list[Operation]
    # What the CHECK lines call the arguments, if they capture them all.
    captured: list[str]
    lines: list[Line]


def find_tests(text: str) -> Iterator[tuple[str, int, int, int]]:
    """The name of each lowered function; where its label starts, where it does, and the end."""
    labels = list(LABEL.finditer(text))
    for label, end in zip(labels, [*(x.start() for x in labels[1:]), len(text)], strict=False):
        if end - label.start() > MAX_CHARACTERS or not _is_lowering(text[label.end() : end]):
            continue
        function = FUNCTION.search(text, label.end(), end)
        if function and function[1] in re.findall(r"[\w$.-]++", label[1]):
            yield function[1], label.start(), function.start() + 1, end


def _is_lowering(text: str) -> bool:
    """Whether the CHECK lines have other ops than the function, and all ops are elementwise."""
    # Most tests fail at their first op, and the first look loads no dialect.
    for test in (has_kernels, _is_elementwise):
        if not all(test(match[1]) for match in OP_NAME.finditer(text)):
            return False
    ops, written = OP_NAME.findall(text), OP_NAME.findall(COMMENT.sub("", text))
    return len(ops) > len(written) and sorted(ops) != sorted(written * 2)


def _is_elementwise(name: str) -> bool:
    return name.partition(".")[2] in find_dialect(name).elementwise


def read_test(text: str, name: str, start: int, function: int, end: int) -> Test:
    closing = CLOSING.search(text, function, end)
    tokens = read_tokens(text[function : closing.end()], function) if closing else []
    parameters = next((token for token in tokens if token.bracket == "("), None)
    if not parameters or tokens[-1].bracket != "{" or FUNCTION.search(text, tokens[-1].end, end):
        raise UndecidedError("we cannot tell which function the CHECK lines belong to")
    arguments = typed_names(parameters.inner or ())
    lines: list[Line] = []
    heading = LABEL.findall(text, start, end)[0]
    for match in CHECK.finditer(text, start, end):
        mlir = CAPTURE.sub(r"%_\1", match[2])
        if not lines and not OP_NAME.search(mlir) and not RETURN.match(mlir):
            heading += match[2]
        elif match[1] and lines:
            lines[-1] = Line(lines[-1].start, match.end(), f"{lines[-1].mlir} {mlir}")
        elif mlir != "}":
            lines.append(Line(*match.span(2), mlir))
    captured = [f"%_{match[1]}" for match in CAPTURE.finditer(heading) if match[2]]
    body = read_operations(tokens[-1].inner or ())
    whole = captured if len(captured) == len(arguments) else []
    return Test(name, start, end, arguments, body, whole, lines)


def checked_operations(lines: list[Line]) -> list[Operation]:
    """One op for each line; the last is the return."""
    texts = [PATTERN.sub("?", line.mlir) for line in lines]
    if texts and ONLY_VALUES.fullmatch(texts[-1]):
        texts[-1] = f"return {texts[-1]}"
    operations = read_operations(read_tokens("\n".join(texts), 0))
    returns = [op.short_name == "return" for op in operations]
    if len(operations) != len(lines) or returns[-1:] != [True] or any(returns[:-1]):
        raise UndecidedError("the CHECK lines do not spell out a whole function")
    return [*operations[:-1], _named_results(operations[-1], operations[:-1])]


def _named_results(return_op: Operation, before: list[Operation]) -> Operation:
    """MLIR numbers values in order, so `%2` is the third op's if the lines leave none out."""
    numbered = {f"%{i}": op.results[0] for i, op in enumerate(before) if op.results}
    names = [operand.text for operand in return_op.operands]
    if f"%{len(before) - 1}" not in names or any(op.short_name == "constant" for op in before):
        return return_op
    operands = [x._replace(text=numbered.get(x.text, x.text)) for x in return_op.operands]
    return return_op._replace(operands=operands)
