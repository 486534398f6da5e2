"""What a file defines, with bodies left as text until a claim reaches them."""

from typing import NamedTuple


class Formal(NamedTuple):
    name: str
    type: str = ""
    default: str | None = None


class Definition(NamedTuple):
    name: str
    scope: tuple[str, ...]
    parameters: tuple[Formal, ...]
    source: str
    line: int  # of the source's first line


class Class(NamedTuple):
    bases: tuple[str, ...]
    members: dict[str, str]  # the class of each data member


class Outline(NamedTuple):
    # By name, and for C++ also by `Owner::name`.
    functions: dict[str, list[Definition]]
    # C++ only.
    classes: dict[str, Class]
    # C++: the class that an alias stands for. Python: the `module:name` that was imported.
    aliases: dict[str, str]
    # The source of the value of each constant at the top level.
    constants: dict[str, str]


class Routine(NamedTuple):
    """A definition, and the file that has it."""

    path: str
    definition: Definition


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
