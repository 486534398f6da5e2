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
    # The file that declares it, if that is not the program's own.
    path: str = ""
    # Whether CMake's `set` gives it a value, which is also how a dependency is configured.
    is_preset: bool = False


class Program(NamedTuple):
    flags: tuple[Option, ...] = ()
    # Who else may give it flags: only its `helpers`, any module it imports, or code we cannot see.
    others: Literal["nobody", "modules", "unknown"] = "unknown"
    # Whether the start of a flag stands for it.
    abbreviates: bool = False
    # Its subcommands, if its first argument is one.
    commands: tuple[Option, ...] = ()
    # The line by which it refuses to run without any argument.
    needs_argument: int | None = None
    # The imported functions that make its parser or add to it, by their dotted names.
    helpers: tuple[str, ...] = ()
    # Whether it reads the command line, and does not only declare flags for another file.
    parses: bool = True
    # Whether it may change the defaults that another file declares.
    resets_defaults: bool = False
    # Whether other files may give it subcommands, as they may a group of click.
    is_group: bool = False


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
    # The packages that it needs in at least some version, which is their `default`.
    requirements: tuple[Option, ...] = ()
