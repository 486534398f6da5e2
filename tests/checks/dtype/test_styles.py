"""Claims and guards as many libraries write them. styles.txt has the cases."""

import re
from pathlib import Path

import pytest

from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.snapshot import snapshot_of
from support import scan_files

_, *PARTS = re.split(
    r"(?m)^=== (.*) / (.*)\n", Path(__file__).with_name("styles.txt").read_text("utf-8")
)
CASES = {PARTS[n]: f"--- {PARTS[n + 1]}\n{PARTS[n + 2]}" for n in range(0, len(PARTS), 3)}


def files_of(case, version):
    _, *parts = re.split(r"(?m)^--- (.*)\n", re.sub(r"«(.*?)¦(.*?)»", version, CASES[case]))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def scan(case, version, line_end="\n"):
    files = files_of(case, version)
    report = scan_files({path: files[path].replace("\n", line_end) for path in files}, "dtype")
    assert report.failures == []
    return report


@pytest.mark.parametrize("case", CASES)
def test_the_false_claim_is_found_and_its_true_twin_is_spared(case):
    assert scan(case, r"\1").findings == []
    [finding] = scan(case, r"\2").findings
    [saved_on_windows] = scan(case, r"\2", "\r\n").findings
    assert (saved_on_windows.message, saved_on_windows.witness) == (
        finding.message,
        finding.witness,
    )


def test_a_sentence_may_have_a_byte_that_is_no_utf_8():
    files = files_of("an expected type", r"\2")
    saved = {path: text.replace("below", "\udcab below") for path, text in files.items()}
    assert saved != files and len(scan_files(saved, "dtype").findings) == 1


def test_the_witness_is_the_line_with_the_type():
    for case in ("a throwing function at the end", "a status that is set and returned"):
        [finding] = scan(case, r"\2").findings
        assert re.search("FP16|UINT8", finding.witness_excerpt.line_at(finding.witness.line)[0])


def test_a_change_to_an_extension_alone_falsifies_a_docstring():
    workspace, config = Workspace(), Config(select=("dtype",))
    files = files_of("an op of a library", r"\1")
    changed = files | {"csrc/ops.cpp": files["csrc/ops.cpp"].replace("kInt", "kLong")}
    assert run.scan(snapshot_of(files), config, workspace).findings == []
    [finding] = run.scan(snapshot_of(changed), config, workspace).findings
    assert (finding.path, finding.witness.path) == ("pkg/ops.py", "csrc/ops.cpp")
