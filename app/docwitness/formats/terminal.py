"""The report for a person: each finding with its line, its witness and its fix."""

import os
import sys
from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from docwitness_rules.report import Excerpt, Finding, Report
from docwitness_rules.verdicts import Counterexample, Place

COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "1;34", "bold": "1"}


def printable(text: str) -> str:
    """Text from a patch must not move the cursor, change colours or start a line of its own."""
    text = text.replace("\t", "    ")
    return text if text.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in text)


def render(report: Report) -> str:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    lines = [line for finding in report.findings for line in _finding(finding, colour)]
    lines += [printable(f"note: {n.path}:{n.line}: {n.reason}") for n in report.notes]
    lines += [printable(f"skipped: {s.path}: {s.reason}") for s in report.skipped if not s.routine]
    lines += [printable(f"failed: {failure.path}: {failure.reason}") for failure in report.failures]
    return "\n".join([*lines, _summary(report)]) + "\n"


def _summary(report: Report) -> str:
    count = len(report.findings)
    parts = [f"{count or 'No'} finding{'s' * (count != 1)}"]
    others = {
        "fixed": len(report.fixed),
        "undecided": len(report.undecided),
        "not checked": len(report.failures),
    }
    return (
        ", ".join(parts + [f"{number} {label}" for label, number in others.items() if number]) + "."
    )


def _finding(finding: Finding, colour: bool) -> Iterator[str]:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{COLOURS[style]}m{text}\x1b[0m" if colour else text

    witness = finding.witness
    width = len(str(max(finding.line, witness.line if isinstance(witness, Place) else 0)))

    def framed(mark: str, text: str, number: int | str = "") -> str:
        return f"{paint(f'{number:>{width}} {mark}', 'frame')} {text}".rstrip()

    title = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    yield f"{title}: {paint(printable(finding.message), 'bold')}"
    yield framed("-->", printable(f"{finding.path}:{finding.line}:{finding.column}"))
    source, first_column = _line(finding.excerpt, finding.line)
    start = finding.column - first_column
    end = finding.end_column - first_column if finding.end_line == finding.line else len(source)
    marks = paint("^" * max(_width(source[start:end]), 1), finding.severity)
    yield framed("|", printable(source), finding.line)
    yield framed("|", " " * _width(source[:start]) + marks)
    if isinstance(witness, Place):
        yield framed(":::", printable(f"{witness.path}:{witness.line}"))
        if finding.witness_excerpt:
            yield framed(
                "|", printable(_line(finding.witness_excerpt, witness.line)[0]), witness.line
            )
    elif isinstance(witness, Counterexample):
        yield from (
            framed("=", printable(f"{name}: {value}")) for name, value in witness._asdict().items()
        )
    if finding.fix is not None:
        yield framed("=", printable(f"fix: {finding.fix}"))
    yield ""


def _line(excerpt: Excerpt, number: int) -> tuple[str, int]:
    """A line of an excerpt, and the column at which the excerpt's part of it starts."""
    row = number - excerpt.line
    return "".join(excerpt.text.split("\n")[row : row + 1]), 1 if row else excerpt.column


def _width(text: str) -> int:
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in printable(text))
