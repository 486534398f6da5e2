"""A flag in a command has lost its dash, or has a typographic one, and fails when it is pasted.

Word processors turn `--` into an en dash. A missing dash is reported only for a compiler, whose
flags no file is called after.
"""

from collections.abc import Iterator
from itertools import pairwise

from docwitness_rules.checks.option.context import Context
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.commands import COMPILER, Command
from docwitness_rules.verdicts import Contradicted, Verdict

RULE = Rule(
    "option/dash",
    "warning",
    __doc__,
    (
        Example({"README.md": "Run `g++ main.cc std=c++17`.\n"}, (("std=c++17", "-std=c++17"),)),
        Example({"README.md": "Run `cmake \u2013DNN=ON ..`.\n"}, (("\u2013DNN", "-DNN"),)),
        Example({"README.md": "Run `g++ main.cc -std=c++17`, from `0 \u2013inf`.\n"}),
    ),
)
TYPOGRAPHIC = lazy_regex(r"(?:-?[\u2013\u2014\u2212]-?)([A-Za-z][\w-]*+)")
BARE = lazy_regex(
    r"[IL]\.\.?(?:/\S*+)?|[IL]/usr\S++|std=\w\S++|Wl,\S++|Wall|O[0-3]|m(?:arch|cpu|fpu)=\S++"
)
TOOL = lazy_regex(
    r"python[\d.]*+|pip3?|conda|cmake|make|ninja|bazel|git|docker|\S+\.(?:py|sh)|\./\S+"
)
# The flags of one dash that go on with more than a letter.
ONE_DASH = lazy_regex(r"[A-Za-z]\d*+|[A-Z].*")


def judge(context: Context) -> Iterator[Verdict]:
    for command in context.commands:
        tool = command.words[0].text if command.words else ""
        is_compiler = COMPILER.fullmatch(tool)
        words = command.words if is_compiler or TOOL.fullmatch(tool) else ()
        for before, (start, text) in pairwise(words):
            if before.text == "-o":
                continue
            if command.is_marked and (match := TYPOGRAPHIC.match(text)):
                fix = ("-" if is_compiler or ONE_DASH.fullmatch(match[1]) else "--") + match[1]
                message = f"`{match[0]}` begins with a dash that no program takes for a flag's"
                yield Contradicted(RULE.id, start, start + match.end(), message, fix)
            elif is_compiler and BARE.fullmatch(text) and (command.is_marked or _has_flag(command)):
                message = f"{tool} takes `{text}` for a file"
                yield Contradicted(RULE.id, start, start + len(text), message, f"-{text}")


def _has_flag(command: Command) -> bool:
    return any(word.text.startswith("-") for word in command.words)
