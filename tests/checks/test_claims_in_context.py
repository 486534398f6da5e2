"""Descriptions that also speak of other things than their parameter, and guards in many forms."""

import re
import textwrap
from pathlib import Path

import pytest

from support import scan_files

_, TABLE = Path(__file__).with_name("claims_in_context.txt").read_text("utf-8").split("\n\n", 1)
CASES = [line for line in TABLE.splitlines() if line and not line.startswith("#")]
TWINS = re.compile(r"«(.*?)¦(.*?)»")
CPP_HEAD = "void op(const at::Tensor& x, const at::Tensor& y, int n, float p)"


def files_of(case):
    doc, body, top = (part.strip().replace(r"\n", "\n") for part in f"{case} ;; ".split(";;")[:3])
    if doc.startswith("@"):
        top = f"#include <torch/extension.h>\n{top}"
        return {"op.cpp": f"{top}\n/**\n * {doc}\n */\n{CPP_HEAD} {{\n{body}\n}}\n"}
    if not doc.startswith(("Returns:", "Raises:")):
        doc = f"Args:\n{textwrap.indent(doc, '    ')}"
    body = re.sub(r"(?m)^!(.*)", r"if \1:\n    raise ValueError", body)
    inside = f'"""Do it.\n\n{doc}\n"""\n{body}\n' + "return run(x, y)\n" * ("return" not in body)
    return {"ops.py": f"import torch\n{top}\ndef op(x, y=None):\n{textwrap.indent(inside, '    ')}"}


def findings(case, version):
    return scan_files(files_of(TWINS.sub(version, case)), "contract", "dtype").findings


@pytest.mark.parametrize("case", CASES)
def test_true_text_is_spared(case):
    assert findings(case, r"\1") == []


@pytest.mark.parametrize("case", [case for case in CASES if "«" in case])
def test_its_false_twin_is_found(case):
    assert findings(case, r"\2")
