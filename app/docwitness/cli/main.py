"""Finds the command, and turns errors into one line and an exit status."""

import argparse
import gc
import io
import os
import sys
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

import docwitness
from docwitness.formats.wording import printable
from docwitness.workspace import ALLOCATIONS_BETWEEN_COLLECTIONS
from docwitness_rules.errors import InputError

WRONG_CALL = 2
INTERRUPTED = 130
BROKEN_PIPE = 141
# The service and its database rest on file locks and process groups.
SERVICE_COMMANDS = ("backfill", "backup", "prune", "serve", "worker")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Each new option gets a formatter, which would import `shutil` for the terminal's width.
        super().__init__(formatter_class=partial(argparse.HelpFormatter, width=80), **options)

    def format_help(self) -> str:
        self.formatter_class = argparse.HelpFormatter
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def build_parser(wanted: str | None) -> argparse.ArgumentParser:
    parser = _Parser(prog="docwitness", description=docwitness.__doc__)
    parser.add_argument(
        "--version", action="version", version=f"docwitness {docwitness.__version__}"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    files = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
    names = sorted(file[:-3] for file in files if file.endswith(".py") and file[0] != "_")
    for name in [wanted] if wanted in names else names:
        module = import_module(f"docwitness.cli.commands.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def run(argv: list[str]) -> int:
    try:
        arguments = build_parser(argv[0] if argv else None).parse_args(argv)
        if sys.platform == "win32" and argv[0] in SERVICE_COMMANDS:
            raise InputError(f"`{argv[0]}` needs Linux or macOS; on Windows, use WSL or Docker")
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (InputError, OSError) as error:
        print(f"docwitness: {printable(str(error))}", file=sys.stderr)
        return WRONG_CALL
    return status


def _prepare_output() -> None:
    # A pipe on Windows gets a legacy code page, but pre-commit and CI runners read UTF-8.
    needs_utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A legacy locale cannot encode every character that we quote.
            stream.reconfigure(encoding="utf-8" if needs_utf8 else None, errors="backslashreplace")


def main() -> NoReturn:
    _prepare_output()
    is_brief = sys.argv[1:2] in (["lint"], ["scan"])
    if is_brief:
        gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    if is_brief:
        # Their files are closed by now, and freeing all that they loaded is a tenth of a warm run.
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
