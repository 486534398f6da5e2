"""The report as workflow commands, which GitHub Actions shows as annotations."""

from docwitness.formats.wording import explained, printable, summary, troubles
from docwitness_rules.report import Finding, Report
from docwitness_rules.suppression import how_to_silence

COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    lines = [_annotation(finding) for finding in report.findings]
    lines += [
        _command(trouble.level, {"title": "docwitness"}, printable(trouble.sentence))
        for trouble in troubles(report)
    ]
    return "\n".join([*lines, summary(report)]) + "\n"


def _annotation(finding: Finding) -> str:
    path = printable(finding.path)
    properties: dict[str, object] = {
        "file": path,
        "line": finding.line,
        "endLine": finding.end_line,
    }
    # GitHub takes columns only within one line.
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = finding.rule
    # The job's log shows the message alone, so that names the place too.
    message = f"{path}:{finding.line}:{finding.column}: {explained(finding.to_dict())}"
    return _command(finding.severity, properties, f"{message}\n{how_to_silence(finding.rule)}")


def _command(severity: str, properties: dict[str, object], message: str) -> str:
    listed = ",".join(f"{k}={str(value).translate(IN_PROPERTY)}" for k, value in properties.items())
    return f"::{COMMANDS[severity]} {listed}::{message.translate(IN_MESSAGE)}"
