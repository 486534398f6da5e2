"""The commands of click: which function is which subcommand, and whether we see all its options."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping

from docwitness_rules.code.options.calls import callee, receiver, strings
from docwitness_rules.code.options.records import COMPUTED, Option, Program

MAKES_COMMAND = "command", "group"
# Any other decorator may add options.
KNOWN_DECORATORS = frozenset({*MAKES_COMMAND, "option", "argument", "pass_context", "pass_obj"})


def click_program(
    functions: Mapping[str, ast.FunctionDef],
    calls: list[ast.Call],
    flags_of: Callable[[ast.Call], Iterable[Option]],
) -> Program | None:
    """None unless the file has one command at the top, which may be a group."""
    made = {
        f: d for f in functions.values() for d in f.decorator_list if callee(d) in MAKES_COMMAND
    }
    added = [call for call in calls if callee(call) == "add_command"]
    below = {callee(call.args[0]) for call in added if len(call.args) == 1 and not call.keywords}
    tops = [f for f, d in made.items() if receiver(d) not in functions and f.name not in below]
    if len(tops) != 1 or receiver(made[tops[0]]) not in ("", "click"):
        return None
    top, flags, commands = tops[0], [], []
    for function, decorator in made.items():
        names = [""] if function is top else _names(function, decorator)
        decorators = [d for d in function.decorator_list if isinstance(d, ast.Call)]
        own = [flag for d in decorators if callee(d) == "option" for flag in flags_of(d)]
        is_inner_group = function is not top and callee(decorator) == "group"
        if is_inner_group or not KNOWN_DECORATORS.issuperset(map(callee, function.decorator_list)):
            own.append(Option(COMPUTED, function.lineno))
        flags += [flag._replace(command=name) for name in names for flag in own]
        if receiver(decorator) == top.name or function.name in below:
            commands += [Option(name, decorator.lineno) for name in names]
    if callee(made[top]) == "command":
        return Program(tuple(flags), "nobody")
    sees_all = len(below & {f.name for f in made}) == len(added)
    if not (sees_all and KNOWN_DECORATORS.issuperset(map(callee, top.decorator_list))) or any(
        callee(decorator) == "argument" for decorator in top.decorator_list
    ):
        commands.append(Option(COMPUTED, top.lineno))
    # Another file may import the group, and give it a command with flags of its own.
    flags.append(Option(COMPUTED, top.lineno, command=COMPUTED))
    return Program(tuple(flags), "nobody", commands=tuple(commands), is_group=True)


def _names(function: ast.FunctionDef, decorator: ast.expr) -> list[str]:
    given = getattr(decorator, "args", [])[:1]
    given += [each.value for each in getattr(decorator, "keywords", ()) if each.arg == "name"]
    if given:
        return strings(given) or [COMPUTED]
    # Click 7 began to write dashes, and 8.2 to drop these endings.
    dashed = function.name.lower().replace("_", "-")
    short = re.sub("-(?:command|cmd|group|grp)$", "", dashed)
    return list(dict.fromkeys((dashed, short, function.name)))
