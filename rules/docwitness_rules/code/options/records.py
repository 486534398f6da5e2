"""What the readers of declarations return."""

from typing import Literal, NamedTuple

# Stands for a name, or a part of one, that is computed.
COMPUTED = "*"


class Option(NamedTuple):
    # A flag has its dashes.
    name: str
    line: int
    # As a user would type it; None unless it is a literal.
    default: str | None = None
    # Where its help text lies in the file.
    help: tuple[int, int] | None = None
    # The subcommand that has it: empty for the program itself, None if any may.
    command: str | None = None
    # All that it accepts, if that is a list of literals.
    choices: tuple[str, ...] = ()


class Program(NamedTuple):
    flags: tuple[Option, ...] = ()
    # Who else may give it flags: nobody, any module that it imports, or code that we cannot see.
    others: Literal["nobody", "modules", "unknown"] = "unknown"
    # Whether the start of a flag stands for it.
    abbreviates: bool = False
    # Its subcommands, if its first argument is one.
    commands: tuple[Option, ...] = ()
    # The line by which it refuses to run without any argument.
    needs_argument: int | None = None


class Manifest(NamedTuple):
    """A CMake file, or the file that describes a Python package."""

    project: str = ""
    # Of CMake or of Python. Its `name` is the version.
    minimum: Option | None = None
    options: tuple[Option, ...] = ()
    # None if they are computed, or left to another file.
    extras: tuple[str, ...] | None = None
    # Each command that it installs, with its module.
    scripts: tuple[tuple[str, str], ...] = ()
