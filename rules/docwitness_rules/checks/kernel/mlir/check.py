"""Checks each MLIR example: its syntax, then its types and shapes, then its values."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from docwitness_rules.checks.kernel.mlir.form import (
    finding,
    harmless_typos,
    signature_defects,
    token_defects,
)
from docwitness_rules.checks.kernel.mlir.value_types import type_conflicts
from docwitness_rules.checks.kernel.mlir.values import HEADER, read_stated
from docwitness_rules.dialects.registry import find_kernel
from docwitness_rules.document import Document
from docwitness_rules.ops.mlir.defects import NOT_RUN, DefectError, UnbalancedBraceError
from docwitness_rules.ops.mlir.operations import all_operations, read_operations
from docwitness_rules.ops.mlir.tokens import read_tokens
from docwitness_rules.text.parts import Block
from docwitness_rules.verdicts import Undecided, Verdict

BOUND_OP = re.compile(r'= \s*+"?([a-z_]\w*+(?>\.\w++)++)')
GENERIC_OP = re.compile(r'%\w++ = "\w++\.\w++"\(')
# A bracket that only dots follow is left open on purpose.
TRAILS_OFF = re.compile(r"[^\s(\[<]*+[(\[<] *+\.\.\. *+\n")
# The attributes and the signature of an op, with no op before them.
LOST_OPENING = re.compile(r"\A(?>\s*+//[^\n]*+)*+(?>\s*+\w++ = [^\n{}]++)++\s*+\}>? : \(")
# An empty line between one example's results and the next one's operands.
NEXT_EXAMPLE = re.compile(r"(?m)^ *+//[^\n]*[\])\d] *+\n(?> *+\n)++(?= *+//)")
TRANSCRIPT = re.compile(
    r"(?m)^ *+(?:\((?:gdb|lldb|[Pp]db|mlir-\w++)\)"  # a debugger's prompt
    r"|(?:-> *+)?\d++(?:\t| *+\||: | {2})\s*+(?:[%}^]|func\b|module\b)"  # a numbered line
    r"|\S+:\d++:\d++: (?:error|warning|note|remark):"  # a diagnostic
    r"|@@ -\d)"  # a hunk
)


def check_mlir(document: Document, counted: Sequence[int]) -> Iterator[Verdict]:
    """`counted` has the starts of the worked examples that have a verdict already, in order."""
    document = document.plain
    for block in document.blocks:
        if block.closed and (
            block.tag == "mlir" or (not block.tag and GENERIC_OP.search(block.text))
        ):
            if TRANSCRIPT.search(block.text):
                yield Undecided(block.start, "the block is a tool's output, which may cut MLIR off")
                continue
            if "expected-error" in block.text:
                yield Undecided(block.start, "the example is meant to be refused")
                continue
            for start, text in split_examples(block):
                verdicts = list(_check_example(document, text, start))
                verdicts = verdicts or [Undecided(start, "only the example's form was checked")]
                is_new = bisect_left(counted, start) == bisect_left(counted, start + len(text))
                yield from (x for x in verdicts if is_new or not isinstance(x, Undecided))


def split_examples(block: Block) -> Iterator[tuple[int, str]]:
    done = 0
    for match in NEXT_EXAMPLE.finditer(block.text):
        if block.text.count("{", done, match.end()) == block.text.count("}", done, match.end()):
            yield block.start + done, block.text[done : match.end()]
            done = match.end()
        else:
            break
    yield block.start + done, block.text[done:]


def _check_example(document: Document, text: str, start: int) -> Iterator[Verdict]:
    subject = match[1].partition(".")[2] if (match := BOUND_OP.search(text)) else None
    try:
        tokens = read_tokens(text, start)
        operations = read_operations(tokens)
        nested = list(all_operations(operations))
        defects = [*token_defects(tokens), *(x for op in nested for x in signature_defects(op))]
        conflicts = [] if defects else list(type_conflicts(operations))
        yield from (finding(defect, subject) for defect in (*defects, *conflicts))
        # In other dialects' docs, a comment such as `// %0 = 1` is free text.
        worked = HEADER.search(text) and any(x.generic or find_kernel(x.name) for x in operations)
        stated = list(read_stated(text, start)) if worked else []
        for typo in harmless_typos(nested, stated):
            yield finding(typo, subject)._replace(safe=True, severity="note")
        typed = (op for op in nested if op.operand_types is not None)
        if not defects and (stated or any(find_kernel(op.name) for op in typed)):
            # NumPy is slow to import, and most dialects have no kernels.
            from docwitness_rules.checks.kernel.mlir.running import run_example

            yield from run_example(document, operations, stated)
    except UnbalancedBraceError as defect:
        if "..." in text or not (GENERIC_OP.search(text) or LOST_OPENING.search(text)):
            yield Undecided(defect.start, "the example may be an excerpt", subject)
        else:
            yield finding(defect, subject)
    except DefectError as defect:
        if TRAILS_OFF.match(text, defect.start - start):
            yield Undecided(defect.start, "the example may be an excerpt", subject)
        else:
            yield finding(defect, subject)
    except NOT_RUN as error:
        yield Undecided(start, str(error), subject)
