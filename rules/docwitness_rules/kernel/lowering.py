"""FileCheck lines that spell out a lowering compute something else than the function they check."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Counterexample, Holds, Undecided, Verdict

TEST = """func @twice(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0 = "mhlo.complex"(%arg0, %arg1) : (tensor<f32>, tensor<f32>) -> tensor<complex<f32>>
  %1 = mhlo.add %0, %0 : tensor<complex<f32>>
  %2 = "mhlo.real"(%1) : (tensor<complex<f32>>) -> tensor<f32>
  // CHECK: [[SUM:%.+]] = mhlo.add %arg0, OPERAND
  // CHECK: return [[SUM]]
  return %2 : tensor<f32>
}
"""
RULE = Rule(
    "kernel/lowering",
    "error",
    __doc__,
    (
        Example({"twice.mlir": TEST.replace("OPERAND", "%arg1")}, (("return [[SUM]]", None),)),
        Example({"twice.mlir": TEST.replace("OPERAND", "%arg0")}),
    ),
)
FUNCTION = re.compile(r"func @(\w++)\(([^\n]*+)\n((?s:.*?))\n\}")
VALUE = re.compile(r"\[\[(\w++)[^\]]*+\]\]|(%\w++)")
OP = re.compile(
    r'(?m)^ *+(// CHECK(?:-DAG|-NEXT)?: )?(?:(\S++) = "?\w++\.(\w++)|(return))([^:\n]*+)'
)
SAMPLES = (1.0, 2.0, -0.5)
MAX_ARGUMENTS = 6
Step = re.Match[str]


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for function in FUNCTION.finditer(document.text):
        name, arguments = function[1], re.findall(r"%\w+", function[2])
        steps = list(OP.finditer(document.text, *function.span(3)))
        checks = [step for step in steps if step[1]]
        if len(checks) < 2:
            continue
        try:
            if len(arguments) > MAX_ARGUMENTS or "complex" in function[2].partition("->")[0]:
                raise KeyError("its arguments")
            witness = _counterexample(arguments, [step for step in steps if not step[1]], checks)
        except (KeyError, TypeError) as error:
            yield Undecided(function.start(), f"cannot run {error}", name)
            continue
        if witness:
            message = f"these CHECK lines do not compute what @{name} does"
            span = checks[-1].end(1), checks[-1].start() + len(checks[-1][0].rstrip())
            yield Contradicted(RULE.id, *span, message, None, name, witness)
        else:
            yield Holds(name)


def _counterexample(
    arguments: list[str], body: list[Step], checks: list[Step]
) -> Counterexample | None:
    import numpy as np

    for values in product(SAMPLES, repeat=len(arguments)):
        inputs = dict(zip(arguments, values, strict=True))
        with np.errstate(all="ignore"):
            expected, actual = _run(body, inputs), _run(checks, inputs)
        if len(expected) != len(actual):
            raise KeyError("a return that is checked in part")
        if np.isfinite(expected).all() and not np.allclose(expected, actual):
            return Counterexample(inputs, list(map(str, expected)), list(map(str, actual)))
    return None


def _run(steps: list[Step], inputs: dict[str, float]) -> list[Any]:
    from docwitness_rules.kernel.reference.stablehlo import KERNELS

    values: dict[str, Any] = dict(inputs)
    for step in steps:
        operands = [values[capture or name] for capture, name in VALUE.findall(step[5])]
        if step[4]:
            return operands
        for capture, name in VALUE.findall(step[2]):
            values[capture or name] = KERNELS[step[3]](*operands)
    raise KeyError("lines without a return")
