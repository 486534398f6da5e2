import json
import subprocess

import jsonschema
import pytest

from docwitness.formats import FORMATS, render
from docwitness_rules.report import Failure, Skipped
from docwitness_rules.verdicts import Counterexample
from support import header, scan_files, source

AWKWARD = "a\x1b[2J\r\n::error::%0A##[error]\x9b\u202e, b"


@pytest.fixture(scope="module")
def report():
    """A witness in code, a safe fix, a counterexample, and files that were not checked."""
    files = {
        "Pool.h": header("F32"),
        "Pool.cpp": source("F16", "F32"),
        "my dir/a.py": "x = '\u00e9'  # We recieve one row.\n",
    }
    found = scan_files(files, "dtype", "spelling")
    executed = found.findings[0]._replace(
        rule="kernel/lowering", fix=None, end_line=7, witness=Counterexample({"x": [1]}, 2, 3)
    )
    return found._replace(
        findings=[*found.findings, executed],
        skipped=[Skipped("big.md", "too large")],
        failures=[Failure("param", "odd.py", "it crashed")],
    )


def test_sarif_has_places_fixes_witnesses_and_fingerprints(report):
    [run] = json.loads(render(report, "sarif"))["runs"]
    types, typo, executed = run["results"]
    region = {"startLine": 1, "startColumn": 15, "endLine": 1, "endColumn": 22}
    place = typo["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]) == ("my%20dir/a.py", region)
    [replacement] = typo["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement == {"deletedRegion": region, "insertedContent": {"text": "receive"}}
    assert typo["fingerprints"] == {"docwitness/v1": report.findings[1].fingerprint}
    assert "partialFingerprints" not in typo
    assert types["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 5}
    assert "expected: 2" in executed["message"]["text"] and "fixes" not in executed
    assert all("To silence" in rule["help"]["text"] for rule in run["tool"]["driver"]["rules"])
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_fits_its_published_schema(report, validator):
    schema = validator("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
    jsonschema.validate(json.loads(render(report, "sarif")), json.loads(schema.read_text()))


def test_rdjson_counts_columns_in_bytes(report):
    typo = json.loads(render(report, "rdjson"))["diagnostics"][1]
    span = {"start": {"line": 1, "column": 16}, "end": {"line": 1, "column": 23}}
    assert typo["location"]["range"] == span
    assert typo["suggestions"] == [{"range": span, "text": "receive"}]


def test_rdjson_suggests_nothing_where_it_cannot_count():
    report = scan_files({"a.py": f"x = '{'é' * 9000}'  # We recieve one row.\n"})
    [typo] = json.loads(render(report, "rdjson"))["diagnostics"]
    assert typo["location"]["range"] == {"start": {"line": 1}} and "suggestions" not in typo


def test_rdjson_fits_its_published_schema(report, validator):
    command = [validator("node_modules/.bin/rdformat-validator"), "--strict", "--no-extra-fields"]
    result = subprocess.run(command, input=render(report, "rdjson"), text=True, capture_output=True)
    assert result.returncode == 0, result.stdout


def test_workflow_commands_give_columns_only_within_a_line(report):
    _, typo, executed, *_ = render(report, "github").splitlines()
    place = "file=my dir/a.py,line=1,endLine=1,col=15,endColumn=22"
    assert typo.startswith(f"::warning {place},title=spelling/nonword::my dir/a.py:1:15: ")
    assert "col=" not in executed


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_is_silent_about_what_was_not_checked(report, name):
    assert "too large" in render(report, name) and "it crashed" in render(report, name)


@pytest.mark.parametrize("name", ["text", "github"])
def test_checked_text_can_steer_no_terminal_and_no_runner(report, name):
    finding = report.findings[0]
    excerpt = finding.excerpt._replace(line=finding.line, text=AWKWARD)
    finding = finding._replace(path=AWKWARD, message=AWKWARD, fix=AWKWARD, excerpt=excerpt)
    awkward = report._replace(findings=[finding], skipped=[Skipped(AWKWARD, AWKWARD)], failures=[])
    lines = render(awkward, name).split("\n")
    assert all(line.isprintable() and "##[" not in line for line in lines)
    assert not any(line.lstrip().startswith("::error") for line in lines)
    if name == "github":
        assert "%3A%3Aerror%3A%3A%250A" in lines[0] and "%2C b,line=" in lines[0]


@pytest.mark.parametrize("routine", [True, False])
def test_sarif_is_unsuccessful_if_text_went_unread(report, routine):
    report = report._replace(failures=[], skipped=[Skipped("a.md", "a reason", routine=routine)])
    [run] = json.loads(render(report, "sarif"))["runs"]
    assert run["invocations"][0]["executionSuccessful"] is routine
