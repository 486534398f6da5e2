"""Report what a patch, a branch or the uncommitted work makes untrue."""

import argparse
import sys
from contextlib import nullcontext

from docwitness.cli import reporting
from docwitness.cli.progress import progress_bar
from docwitness.linting import open_lint
from docwitness_rules.limits import limit


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("patch", nargs="?", metavar="PATCH", help="a patch file, or - for standard input")
    add("--repo", metavar="DIR", help="the repository that the change belongs to")
    add("--base", metavar="REV", help="what the patch applies to, or the head forked from")
    add("--head", metavar="REV", help="the commit to check (default: HEAD)")
    add("--staged", action="store_true", help="check the index, not the work tree")
    reporting.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    reporting.check_options(arguments)
    with (
        progress_bar() as progress,
        open_lint(
            None if arguments.patch is None else _read(arguments.patch),
            repo=arguments.repo,
            base=arguments.base,
            head=arguments.head,
            staged=arguments.staged,
            select=arguments.select,
            ignore=arguments.ignore,
            baseline=arguments.baseline,
            progress=progress,
        ) as job,
    ):
        return reporting.finish(job, arguments)


def _read(name: str) -> bytes:
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        return file.read(limit("MAX_REQUEST_BYTES") + 1)
