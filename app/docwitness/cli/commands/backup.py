"""Copy the database to a new file. Safe while the service runs."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)


def run(arguments: argparse.Namespace) -> int:
    from docwitness.settings import load_settings
    from docwitness.store.backup import back_up

    back_up(load_settings(), arguments.file)
    return 0
