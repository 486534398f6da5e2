"""The report as JSON."""

import json

from docwitness_rules.report import Report


def render(report: Report) -> str:
    return json.dumps(report.to_dict()) + "\n"
