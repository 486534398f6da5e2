"""The report for a person: each problem with its lines, its witness and its fix."""

import os
import sys
from functools import cache
from unicodedata import combining, east_asian_width

from docwitness.formats.problems import Problem, problems
from docwitness.formats.wording import printable, summary, troubles
from docwitness_rules.report import Finding, Report
from docwitness_rules.suppression import how_to_silence
from docwitness_rules.verdicts import SEVERITIES, Place

COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "frame": "1;34", "bold": "1"}
# By style, what stands before a text and after it.
Styles = dict[str, tuple[str, str]]
COLOURED = {style: (f"\x1b[{code}m", "\x1b[0m") for style, code in COLOURS.items()}
PLAIN = dict.fromkeys(COLOURS, ("", ""))
Row = tuple[str, str, str]  # a line's number, the mark of the frame, and the text


def render(report: Report, *, plain: bool = False) -> str:
    styles = COLOURED if not plain and _wants_colour() else PLAIN
    lines = [line for problem in problems(report) for line in _problem(problem, styles)]
    lines += [printable(trouble.sentence) for trouble in troubles(report)]
    return "\n".join([*lines, summary(report)]) + "\n"


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if sys.platform == "win32":
        # Its classic console shows the escape codes themselves, and sets none of these.
        is_terminal &= any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM")))
    return is_terminal or bool(os.environ.get("FORCE_COLOR"))


def _problem(problem: Problem, styles: Styles) -> list[str]:
    findings, lead, witness = problem.findings, problem.lead, problem.lead.witness
    rules = dict.fromkeys([found.rule for found in findings])
    severity = max([found.severity for found in findings], key=SEVERITIES.index)
    # Each place may spell the new name in its own way, as a relative link does.
    has_one_fix = len({(found.fix, found.safe) for found in findings}) == 1
    rows: list[Row] = []
    for found in findings:
        rows += _place(found, styles)
        rows += [] if has_one_fix else _fix(found)
    rows += _witness(lead) if witness else []
    rows += _fix(findings[0]) if has_one_fix else []
    rows += map(_help, rules)

    last = max([found.line for found in findings])
    width = len(str(max(last, witness.line) if isinstance(witness, Place) else last))
    title = f"{severity}[{', '.join(rules)}]".join(styles[severity])
    on, off = styles["frame"]
    return [
        f"{title}: {printable(problem.message).join(styles['bold'])}",
        *[f"{on}{number.rjust(width)} {mark}{off} {text}".rstrip() for number, mark, text in rows],
        "",
    ]


def _place(found: Finding, styles: Styles) -> list[Row]:
    source, first_column = found.excerpt.line_at(found.line)
    start = found.column - first_column
    end = found.end_column - first_column if found.end_line == found.line else len(source)
    marks = ("^" * (_width(source[start:end]) or 1)).join(styles[found.severity])
    return [
        ("", "-->", printable(f"{found.path}:{found.line}:{found.column}")),
        (str(found.line), "|", printable(source)),
        ("", "|", " " * _width(source[:start]) + marks),
    ]


@cache
def _help(rule: str) -> Row:
    return "", "=", f"help: {how_to_silence(rule)}"


def _witness(finding: Finding) -> list[Row]:
    witness = finding.witness
    if not isinstance(witness, Place):
        values = witness._asdict().items() if witness else ()
        return [("", "=", printable(f"{name}: {value}")) for name, value in values]
    when = ", before the change" if finding.from_change else ""
    rows = [("", ":::", printable(f"{witness.path}:{witness.line}{when}"))]
    if excerpt := finding.witness_excerpt:
        rows.append((str(witness.line), "|", printable(excerpt.line_at(witness.line)[0])))
    for path, line, caller, callee in witness.calls:
        rows.append(("", "=", printable(f"via: {caller} calls {callee} at {path}:{line}")))
    return rows


def _fix(finding: Finding) -> list[Row]:
    if finding.fix is None:
        return []
    label = "fix" if finding.safe else "fix (unsafe)"
    return [("", "=", printable(f"{label}: {finding.fix or 'remove it'}"))]


def _width(text: str) -> int:
    if text.isascii():
        return len(printable(text))
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in printable(text))
