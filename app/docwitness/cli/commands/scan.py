"""Report everything that is untrue in a folder or a commit."""

import argparse
import os

from docwitness.cli import reporting
from docwitness.linting import scan
from docwitness_rules.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="report only these files and folders"
    )
    parser.add_argument(
        "--repo", metavar="DIR", default=".", help="the root (default: this folder)"
    )
    parser.add_argument("--rev", metavar="REV", help="scan this commit, not the files on disk")
    reporting.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    for path in () if arguments.rev else arguments.paths:
        if not os.path.lexists(os.path.join(arguments.repo, path)):
            raise InputError(f"there is no file or folder {path!r}")
    report = scan(
        arguments.repo,
        rev=arguments.rev,
        paths=arguments.paths or None,
        select=arguments.select,
        ignore=arguments.ignore,
    )
    return reporting.finish(report, arguments)
