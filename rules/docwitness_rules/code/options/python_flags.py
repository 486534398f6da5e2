"""The command line of a Python program: argparse, optparse, click, Abseil, Fire and Typer."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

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
    r"parse_known|REMAINDER|\bparents ?=|ignore_unknown_options|add_command|\bcls ?="
    r"|sys\.argv(?!\[0\]|\[1:\]\)|\))|\(\w*+\.?ArgumentParser\):|prefix_chars|\w_option\(\)"
)
CLICK_DECORATORS = frozenset({"command", "option", "argument", "pass_context"})
TYPER_RUN = "typer", "run"
# Of Fire, and of Typer.
NEGATIONS = "--no", "--no-"


def parse_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class PythonProgram:
    def __init__(self, document: Document, tree: ast.Module) -> None:
        self._document = document
        self._nodes = list(ast.walk(tree))
        self._calls = [node for node in self._nodes if isinstance(node, ast.Call)]
        self._functions = {n.name: n for n in self._nodes if isinstance(n, ast.FunctionDef)}
        self._callees = set(map(_callee, self._calls))
        # For each call on a parser: its subcommand, as in `Option`.
        self._command_of: dict[ast.Call, str | None] = {}
        self._follow_parsers(tree, {})

    def read(self) -> Program:
        declaring = [
            c for c in self._calls if _callee(c) in DECLARING or _callee(c).startswith("DEFINE_")
        ]
        if not declaring:
            return self._from_signature()
        flags = self._without_reset_defaults(f for call in declaring for f in self._flags(call))
        if TAKES_MORE.search(self._document.text):
            return Program(flags)
        if any(callee.startswith("DEFINE_") for callee in self._callees):
            return Program(flags, "modules")
        if not self._callees & MAKES_PARSER:
            return Program(flags, "nobody" if self._is_plain_click() else "unknown")
        if not self._keeps_parser():
            return Program(flags, "unknown", True)
        commands = tuple(self._subcommands(declaring))
        if "signature" in self._callees and COMPUTED in {command.name for command in commands}:
            # Each function may be made into a subcommand, whose flags are its parameters.
            for name, function in self._functions.items():
                flags += tuple(_parameters(function, name.replace("_", "-")))
        return Program(flags, "nobody", True, commands)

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
                self._command_of[node] = parsers.get(_receiver(node))
            elif isinstance(node, ast.Assign | ast.For):
                target = node.target if isinstance(node, ast.For) else node.targets[0]
                made = _parser_made(node.value, parsers) if isinstance(node, ast.Assign) else None
                parsers.pop(_callee(target), None)
                if made is not None:
                    parsers[_callee(target)] = made
            pending.extend(reversed(list(ast.iter_child_nodes(node))))
        for function in functions:
            self._follow_parsers(function, parsers)

    def _flags(self, call: ast.Call) -> Iterator[Option]:
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        names, command = _strings(call.args), self._command_of.get(call)
        default, text = keywords.get("default"), keywords.get("help")
        line = call.args[0].lineno if call.args else call.lineno
        if _callee(call).startswith("DEFINE_"):
            names = [f"--{name}" for name in _strings(call.args[:1])]
            if len(call.args) > 2:
                default, text = call.args[1], text or call.args[-1]
        if not all(isinstance(argument, ast.Constant) for argument in call.args[:1]):
            yield Option(COMPUTED, line, command=command)
        action = keywords.get("action")
        if action is not None and "BooleanOptional" in _callee(action):
            names += [f"--no-{name[2:]}" for name in names]
        # The default of a switch belongs to its variable, which may mean the opposite.
        value = _literal(default) if action is None else None
        span = None
        if isinstance(text, ast.Constant) and text.end_lineno:
            first, last = (self._document.offset_of(n) for n in (text.lineno, text.end_lineno))
            span = first + text.col_offset, last + (text.end_col_offset or 0)
        listed = getattr(keywords.get("choices"), "elts", [])
        # Another type may change the value before it is compared.
        is_as_typed = "type" not in keywords or _callee(keywords["type"]) == "str"
        choices = _strings(listed) if is_as_typed and len(_strings(listed)) == len(listed) else []
        for name in names:
            # Click writes a switch as `--shout/--no-shout`.
            for flag in re.findall(r"(?:^|/) ?(--?\w[\w.-]*+)", name):
                yield Option(flag, line, value, span, command, tuple(choices))

    def _without_reset_defaults(self, flags: Iterable[Option]) -> tuple[Option, ...]:
        reset = {k.arg for c in self._calls if _callee(c) == "set_defaults" for k in c.keywords}
        return tuple(
            flag._replace(default=None) if {None, flag.name[2:].replace("-", "_")} & reset else flag
            for flag in flags
        )

    def _subcommands(self, declaring: list[ast.Call]) -> Iterator[Option]:
        """None of them, if another argument may come first or they have subcommands in turn."""
        is_positional = (
            self._command_of.get(call) in ("", None) and not name.startswith("-")
            for call in declaring
            for name in _strings(call.args[:1])
        )
        levels = sum(_callee(call) == "add_subparsers" for call in self._calls)
        if levels != 1 or any(is_positional) or "aliases" in self._document.text:
            return
        for call in self._calls:
            if _callee(call) == "add_parser":
                yield Option(_parser_made(call, {}) or COMPUTED, call.lineno)

    def _keeps_parser(self) -> bool:
        """Whether the parser is made and used here, and no other file gets to add to it."""
        local = set(self._functions)
        parsers = {
            _callee(target)
            for node in self._nodes
            if isinstance(node, ast.Assign)
            if _callee(node.value)
            in MAKES_PARSER | (local if "parser" in _callee(node.targets[0]) else set())
            for target in node.targets
        }
        parsing = {_receiver(call) for call in self._calls if _callee(call) == "parse_args"}
        handed_out = any(
            isinstance(argument, ast.Name | ast.Attribute) and _callee(argument) in parsers
            for call in self._calls
            if _callee(call) not in local
            for argument in (*call.args, *(keyword.value for keyword in call.keywords))
        )
        return bool(parsing) and parsing <= parsers | local and not handed_out

    def _is_plain_click(self) -> bool:
        """A group gets commands from other files, and an unknown decorator may add options."""
        decorators = {_callee(d) for f in self._functions.values() for d in f.decorator_list}
        return "command" in decorators and decorators <= CLICK_DECORATORS

    def _from_signature(self) -> Program:
        """`fire.Fire(main)` and `typer.run(main)` make flags of the function's parameters."""
        for call in self._calls:
            is_runner = _callee(call) == "Fire" or (_receiver(call), _callee(call)) == TYPER_RUN
            function = self._functions.get(_callee(call.args[0])) if call.args else None
            if is_runner and function and not (function.args.kwarg or function.decorator_list):
                flags = list(_parameters(function, None))
                flags += [f._replace(name=no + f.name[2:]) for no in NEGATIONS for f in flags]
                # Fire takes a parameter's first letter for it.
                flags += [f._replace(name=f.name[1:3]) for f in _parameters(function, None)]
                spelt = [s for s in _strings(ast.walk(function.args)) if s.startswith("-")]
                flags += [Option(n, function.lineno) for s in spelt for n in s.split("/")]
                return Program(tuple(flags), "nobody")
        return Program()


def _parameters(function: ast.FunctionDef, command: str | None) -> Iterator[Option]:
    for parameter in (*function.args.args, *function.args.kwonlyargs):
        for name in dict.fromkeys((parameter.arg.replace("_", "-"), parameter.arg)):
            yield Option(f"--{name}", parameter.lineno, command=command)


def _parser_made(value: ast.expr, parsers: dict[str, str]) -> str | None:
    """The subcommand whose parser the expression makes, as in `Option`."""
    if not isinstance(value, ast.Call):
        return None
    if _callee(value) == "add_parser":
        return (_strings(value.args[:1]) or [COMPUTED])[0]
    if _callee(value) in MAKES_GROUP:
        return parsers.get(_receiver(value))
    return "" if _callee(value) in MAKES_PROGRAM else None


def _callee(node: ast.expr) -> str:
    function = node.func if isinstance(node, ast.Call) else node
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _receiver(call: ast.Call) -> str:
    return _callee(call.func.value) if isinstance(call.func, ast.Attribute) else ""


def _strings(nodes: Iterable[ast.AST]) -> list[str]:
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def _literal(node: ast.expr | None) -> str | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return (value := _literal(node.operand)) and f"-{value}"
    is_literal = isinstance(node, ast.Constant) and isinstance(node.value, str | int | float)
    return str(node.value) if isinstance(node, ast.Constant) and is_literal else None
