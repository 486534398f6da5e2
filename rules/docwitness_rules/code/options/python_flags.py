"""The command line of a Python program: argparse, optparse, click, Abseil, Fire and Typer."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from docwitness_rules.code.options.calls import callee, literal, receiver, strings, walk
from docwitness_rules.code.options.click_commands import click_program
from docwitness_rules.code.options.records import COMPUTED, Option, Program
from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from docwitness_rules.document import Document

DECLARING = frozenset({"add_argument", "add_option", "addoption", "option"})
MAKES_PROGRAM = frozenset({"ArgumentParser", "OptionParser"})
MAKES_GROUP = frozenset({"add_subparsers", "add_argument_group", "add_mutually_exclusive_group"})
MAKES_PARSER = MAKES_PROGRAM | MAKES_GROUP | {"add_parser"}
# Each lets a program take flags that it does not spell out.
TAKES_MORE = lazy_regex(
    r"REMAINDER|ignore_unknown_options|allow_extra_args|help_option_names|token_normalize_func"
    r"|sys\.argv(?!\[0\]|\[1:\]|\))|ArgumentParser\):|prefix_chars"
    r"|\.add_argument\b(?! *+\()|click\.Option\("
)
# An imported function that reads the command line for a script which has no parser.
READER = lazy_regex(r"main|cli|parse_(?:arg|opt)\w*+|get_args|\w*parser")
PARSER = lazy_regex(r"a?p|\w*parsers?")
# Such as `ConfigParser`, whose variable may have the same name.
OTHER_PARSER = lazy_regex(r"(?!\w*(?:Arg|Opt|Cli|CLI|Command))[A-Z]\w*Parser")
READ_NODES = ast.Call, ast.Assign, ast.FunctionDef, ast.arg, ast.Import, ast.ImportFrom
TYPER_RUN = "typer", "run"
# Of Fire, and of Typer.
NEGATIONS = "--no", "--no-"


class PythonProgram:
    def __init__(self, document: Document, tree: ast.Module) -> None:
        self._document = document
        self._nodes = [node for node in walk(tree) if isinstance(node, READ_NODES)]
        self._calls = [node for node in self._nodes if isinstance(node, ast.Call)]
        self._functions = {n.name: n for n in self._nodes if isinstance(n, ast.FunctionDef)}
        self._callees = set(map(callee, self._calls))
        # For each call on a parser: its subcommand, as in `Option`.
        self._command_of: dict[ast.Call, str | None] = {}
        if "add_subparsers" in self._callees:
            self._follow_parsers(tree, {})
        self._imported = dict(pair for node in self._nodes for pair in _imports(node))

    def read(self) -> Program:
        declaring = [
            c for c in self._calls if callee(c) in DECLARING or callee(c).startswith("DEFINE_")
        ]
        flags = self._without_reset_defaults(f for call in declaring for f in self._flags(call))
        if TAKES_MORE.search(self._document.text):
            return Program(flags) if declaring else self._from_signature()
        if any(name.startswith("DEFINE_") for name in self._callees):
            return Program(flags, "modules")
        if "click" in self._document.text and not self._callees.isdisjoint({"option", "argument"}):
            has_own_class = any(k.arg == "cls" for call in self._calls for k in call.keywords)
            found = not has_own_class and click_program(self._functions, self._calls, self._flags)
            return found or Program(flags)
        if not declaring and (found := self._from_signature()).flags:
            return found
        helpers = self._helpers()
        if None in helpers or not (declaring or helpers):
            return Program(flags, "unknown", True)
        commands = tuple(self._subcommands(declaring))
        if "signature" in self._callees and COMPUTED in {command.name for command in commands}:
            # Each function may be made into a subcommand, whose flags are its parameters.
            for name, function in self._functions.items():
                flags += tuple(_parameters(function, name.replace("_", "-")))
        return Program(
            flags,
            "nobody",
            True,
            commands,
            helpers=tuple(sorted(filter(None, helpers))),
            parses=bool(self._parsed_by("parse_args")),
            resets_defaults="set_defaults" in self._callees,
        )

    def _follow_parsers(self, scope: ast.Module | ast.FunctionDef, outer: dict[str, str]) -> None:
        parsers = dict(outer)
        if isinstance(scope, ast.FunctionDef):
            for parameter in (*scope.args.args, *scope.args.kwonlyargs):
                parsers.pop(parameter.arg, None)
        functions, pending = [], list[ast.AST](reversed(scope.body))
        while pending:
            node = pending.pop()
            if isinstance(node, ast.FunctionDef):
                functions.append(node)
                continue
            if isinstance(node, ast.Call):
                self._command_of[node] = parsers.get(receiver(node))
            elif isinstance(node, ast.Assign | ast.For):
                target = node.target if isinstance(node, ast.For) else node.targets[0]
                made = _parser_made(node.value, parsers) if isinstance(node, ast.Assign) else None
                parsers.pop(callee(target), None)
                if made is not None:
                    parsers[callee(target)] = made
            pending.extend(reversed(list(ast.iter_child_nodes(node))))
        for function in functions:
            self._follow_parsers(function, parsers)

    def _flags(self, call: ast.Call) -> Iterator[Option]:
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        names, command = strings(call.args), self._command_of.get(call)
        default, text = keywords.get("default"), keywords.get("help")
        line = call.args[0].lineno if call.args else call.lineno
        # How many of its arguments name it.
        named = len(call.args)
        if callee(call).startswith("DEFINE_"):
            named, names = 1, [f"--{name}" for name in strings(call.args[:1])]
            if len(call.args) > 2:
                default, text = call.args[1], text or call.args[-1]
        if not all(isinstance(argument, ast.Constant) for argument in call.args[:named]):
            yield Option(COMPUTED, line, command=command)
        action = keywords.get("action")
        # A class, such as `BooleanOptionalAction`, may add the opposite.
        if action is not None and callee(action):
            names += [f"--no-{name[2:]}" for name in names]
        # The default of a switch belongs to its variable, which may mean the opposite.
        value = literal(default) if action is None else None
        span = None
        if isinstance(text, ast.Constant) and text.end_lineno:
            first, last = (self._document.offset_of(n) for n in (text.lineno, text.end_lineno))
            span = first + text.col_offset, last + (text.end_col_offset or 0)
        choice = keywords.get("choices")
        if isinstance(kind := keywords.get("type"), ast.Call) and callee(kind) == "Choice":
            # With `case_sensitive`, it takes more than it lists.
            choice = kind.args[0] if kind.args and not kind.keywords else None
        listed = getattr(choice, "elts", [])
        # Another type may change the value before it is compared.
        is_as_typed = "type" not in keywords or callee(keywords["type"]) in ("str", "Choice")
        choices = strings(listed) if is_as_typed and len(strings(listed)) == len(listed) else []
        for name in names:
            # Click writes a switch as `--shout/--no-shout`.
            for flag in re.findall(r"(?:^|/) ?(--?\w[\w.-]*+)", name):
                yield Option(flag, line, value, span, command, tuple(choices))

    def _without_reset_defaults(self, flags: Iterable[Option]) -> tuple[Option, ...]:
        reset = {k.arg for c in self._calls if callee(c) == "set_defaults" for k in c.keywords}
        return tuple(
            flag._replace(default=None) if {None, flag.name[2:].replace("-", "_")} & reset else flag
            for flag in flags
        )

    def _subcommands(self, declaring: list[ast.Call]) -> Iterator[Option]:
        """None of them, if another argument may come first or they have subcommands in turn."""
        is_positional = (
            self._command_of.get(call) in ("", None) and not name.startswith("-")
            for call in declaring
            for name in strings(call.args[:1])
        )
        levels = sum(callee(call) == "add_subparsers" for call in self._calls)
        if levels != 1 or any(is_positional) or "aliases" in self._document.text:
            return
        for call in self._calls:
            if callee(call) == "add_parser":
                yield Option(_parser_made(call, {}) or COMPUTED, call.lineno)

    def _parsed_by(self, method: str) -> set[str]:
        """The parsers on which it is called. A function or a module of that name is none."""
        calls = (call for call in self._calls if callee(call) == method)
        return {receiver(call) for call in calls if not self._module_of(call.func)} - {""}

    def _helpers(self) -> set[str | None]:
        """The modules that make the parser or get to add to it; None for one that is unknown."""
        lenient, strict = self._parsed_by("parse_known_args"), self._parsed_by("parse_args")
        # One parser may pick out some flags, and leave the rest to another.
        if lenient and (not strict or lenient & strict):
            return {None}
        used = {receiver(call) for call in self._calls if callee(call) in DECLARING} | strict
        made = [call for call in self._calls if callee(call) in MAKES_PARSER]
        parents = [k.value for call in made for k in call.keywords if k.arg == "parents"]
        inherited = [parent for value in parents for parent in getattr(value, "elts", [value])]
        parsers = used | set(map(callee, inherited))
        parsers |= {receiver(call) for call in self._calls if callee(call) in MAKES_GROUP}
        # A function may only pass on the parser that it is given.
        parsers |= {
            n.arg for n in self._nodes if isinstance(n, ast.arg) and PARSER.fullmatch(n.arg)
        }
        parsers.discard("")
        sources: list[ast.expr] = []
        bound = set(self._functions) | MAKES_PARSER
        for node in self._nodes:
            if isinstance(node, ast.Assign):
                name = callee(node.targets[0])
                if name in parsers or callee(node.value) in MAKES_PARSER:
                    parsers.add(name)
                    bound.add(name)
                    sources.append(node.value)
            elif isinstance(node, ast.arg) and node.arg not in strict:
                bound.add(node.arg)
        for call in self._calls:
            given = (*call.args, *(keyword.value for keyword in call.keywords))
            is_handed = any(not isinstance(a, ast.Call) and callee(a) in parsers for a in given)
            is_reader = not (used or given) and READER.fullmatch(callee(call))
            if is_handed or (is_reader and self._module_of(call.func)):
                sources.append(call)
            if callee(call) in {*DECLARING, "parse_args"} and receiver(call) not in {"", *bound}:
                sources.append(getattr(call.func, "value", call))
        sources += [parent for parent in inherited if callee(parent) not in bound]
        return {
            self._module_of(source)
            for source in sources
            if not (made and OTHER_PARSER.fullmatch(callee(source)))
            if self._module_of(source, "argparse", "optparse") or callee(source) not in bound
        }

    def _module_of(self, node: ast.expr, *passed_over: str) -> str | None:
        """The dotted name of what is imported, such as `.options.add_flags`."""
        node = node.func if isinstance(node, ast.Call) else node
        if isinstance(node, ast.Attribute):
            owner = not isinstance(node.value, ast.Call) and self._module_of(node.value)
            name = f"{owner}.{node.attr}" if owner else None
        else:
            name = self._imported.get(getattr(node, "id", ""))
        return None if name and name.startswith(passed_over) else name

    def _from_signature(self) -> Program:
        """`fire.Fire(main)` and `typer.run(main)` make flags of the function's parameters."""
        for call in self._calls:
            is_runner = callee(call) == "Fire" or (receiver(call), callee(call)) == TYPER_RUN
            function = self._functions.get(callee(call.args[0])) if call.args else None
            if is_runner and function and not (function.args.kwarg or function.decorator_list):
                flags = list(_parameters(function, None))
                flags += [f._replace(name=no + f.name[2:]) for no in NEGATIONS for f in flags]
                # Fire takes a parameter's first letter for it.
                flags += [f._replace(name=f.name[1:3]) for f in _parameters(function, None)]
                spelt = [s for s in strings(ast.walk(function.args)) if s.startswith("-")]
                flags += [Option(n, function.lineno) for s in spelt for n in s.split("/")]
                return Program(tuple(flags), "nobody")
        return Program()


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (f"{node.module}." if node.module else "")
        yield from ((alias.asname or alias.name, module + alias.name) for alias in node.names)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (top, top)


def _parameters(function: ast.FunctionDef, command: str | None) -> Iterator[Option]:
    for parameter in (*function.args.args, *function.args.kwonlyargs):
        for name in dict.fromkeys((parameter.arg.replace("_", "-"), parameter.arg)):
            yield Option(f"--{name}", parameter.lineno, command=command)


def _parser_made(value: ast.expr, parsers: dict[str, str]) -> str | None:
    """The subcommand whose parser the expression makes, as in `Option`."""
    if not isinstance(value, ast.Call):
        return None
    if callee(value) == "add_parser":
        return (strings(value.args[:1]) or [COMPUTED])[0]
    if callee(value) in MAKES_GROUP:
        return parsers.get(receiver(value))
    return "" if callee(value) in MAKES_PROGRAM else None
