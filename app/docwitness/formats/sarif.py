"""The report as SARIF 2.1.0, for GitHub code scanning and for editors."""

import json
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

import docwitness
from docwitness.formats.wording import explained, troubles
from docwitness_rules.registry import all_checks
from docwitness_rules.report import Report, as_unicode
from docwitness_rules.suppression import how_to_silence

Json = dict[str, Any]


def render(report: Report) -> str:
    log = sarif_log(finding.to_dict() for finding in report.findings)
    notifications = [
        {"level": trouble.level, "message": _message(as_unicode(trouble.sentence))}
        for trouble in troubles(report)
    ]
    log["runs"][0]["invocations"] = [
        {"executionSuccessful": report.complete, "toolExecutionNotifications": notifications}
    ]
    return json.dumps(log) + "\n"


def sarif_log(findings: Iterable[Mapping[str, Any]]) -> Json:
    """From `Finding.to_dict()`, so that stored findings can be exported too."""
    results = [_result(finding) for finding in findings]
    rules = [_rule(rule) for rule in sorted({result["ruleId"] for result in results})]
    driver = {"name": "docwitness", "semanticVersion": docwitness.__version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
        ],
    }


def _rule(rule_id: str) -> Json:
    check = next((check for check in all_checks() if rule_id in check.rules), None)
    if check is None:
        # A stored finding may outlive the plug-in that made it.
        return {"id": rule_id}
    rule = check.rule(rule_id)
    explanation = (rule.explanation or "").strip()
    help_text = f"{explanation}\n\n{how_to_silence(rule_id)}"
    return {
        "id": rule_id,
        "shortDescription": {"text": rule.summary},
        # GitHub takes 1,024 characters here.
        "fullDescription": {"text": " ".join(explanation.split())[:1024]},
        "help": {"text": help_text, "markdown": help_text},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": ["documentation", check.family]},
    }


def _result(finding: Mapping[str, Any]) -> Json:
    region = {
        "startLine": finding["line"],
        "startColumn": finding["column"],
        "endLine": finding["end_line"],
        "endColumn": finding["end_column"],
    }
    result: Json = {
        "ruleId": finding["rule"],
        "level": finding["severity"],
        "message": _message(explained(finding)),
        "locations": [_location(finding["path"], region)],
        # Not `primaryLocationLineHash`: upload-sarif computes that, and warns of any other value.
        "fingerprints": {"docwitness/v1": finding["fingerprint"]},
    }
    witness = finding["witness"]
    if witness and "path" in witness:
        place = _location(witness["path"], {"startLine": witness["line"]})
        result["relatedLocations"] = [{"id": 1, "message": {"text": "The witness"}, **place}]
        if calls := witness.get("calls"):
            result["codeFlows"] = [_code_flow(calls, result["relatedLocations"][0])]
    if finding["fix"] is not None:
        replacement = {"deletedRegion": region, "insertedContent": {"text": finding["fix"]}}
        change = {"artifactLocation": _artifact(finding["path"]), "replacements": [replacement]}
        kind = "A safe fix" if finding.get("safe") else "A fix to review"
        result["fixes"] = [{"description": {"text": kind}, "artifactChanges": [change]}]
    return result


def _code_flow(calls: list[Json], witness: Json) -> Json:
    places = [
        _location(step["path"], {"startLine": step["line"]})
        | {"message": _message(f"{step['caller']} calls {step['callee']}")}
        for step in calls
    ]
    places.append({key: value for key, value in witness.items() if key != "id"})
    steps = [{"location": place, "nestingLevel": level} for level, place in enumerate(places)]
    return {"threadFlows": [{"locations": steps}]}


def _message(text: str) -> Json:
    """In SARIF, square brackets make a link and braces a placeholder."""
    escapes = {"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": "".join(escapes.get(character, character) for character in text)}


def _location(path: str, region: Json) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


def _artifact(path: str) -> Json:
    return {"uri": quote(path), "uriBaseId": "%SRCROOT%"}
