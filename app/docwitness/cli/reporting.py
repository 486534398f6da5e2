"""The options and the output that `lint` and `scan` share."""

import argparse
import sys

from docwitness.formats import FORMATS, render
from docwitness_rules.report import Report
from docwitness_rules.verdicts import SEVERITIES


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument(
        "--select", action="append", metavar="RULE", help="a family or a rule; repeatable"
    )
    parser.add_argument(
        "--ignore", action="append", metavar="RULE", help="leave this family or rule out"
    )
    parser.add_argument(
        "--fail-on",
        choices=[*SEVERITIES, "never"],
        default="warning",
        help="the lowest severity that gives exit status 1 (default: warning)",
    )


def finish(report: Report, arguments: argparse.Namespace) -> int:
    sys.stdout.write(render(report, arguments.format))
    failing = (
        () if arguments.fail_on == "never" else SEVERITIES[SEVERITIES.index(arguments.fail_on) :]
    )
    return int(
        bool(report.failures) or any(finding.severity in failing for finding in report.findings)
    )
