"""Report what a patch, a branch or the uncommitted work makes untrue."""

import argparse
import sys
from contextlib import nullcontext

from docwitness.cli import reporting
from docwitness.linting import lint
from docwitness_rules.limits import limit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "patch", nargs="?", metavar="PATCH", help="a patch file, or - for standard input"
    )
    parser.add_argument("--repo", metavar="DIR", help="the repository that the change belongs to")
    parser.add_argument(
        "--base", metavar="REV", help="what the patch applies to, or the head forked from"
    )
    parser.add_argument("--head", metavar="REV", help="the commit to check (default: HEAD)")
    parser.add_argument("--staged", action="store_true", help="check the index, not the work tree")
    reporting.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    report = lint(
        _read(arguments.patch) if arguments.patch else None,
        repo=arguments.repo,
        base=arguments.base,
        head=arguments.head,
        staged=arguments.staged,
        select=arguments.select,
        ignore=arguments.ignore,
    )
    return reporting.finish(report, arguments)


def _read(name: str) -> bytes:
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        return file.read(limit("MAX_REQUEST_BYTES") + 1)
