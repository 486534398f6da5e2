"""Output formats. Each is a module with `render(report) -> str`."""

from importlib import import_module

from docwitness_rules.report import Report

FORMATS = {
    "text": "terminal",
    "json": "json_report",
    "sarif": "sarif",
    "github": "github",
    "rdjson": "rdjson",
}


def render(report: Report, name: str) -> str:
    text: str = import_module(f"{__name__}.{FORMATS[name]}").render(report)
    return text
