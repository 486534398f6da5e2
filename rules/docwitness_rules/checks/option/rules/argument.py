"""A command gives one of the repository's programs an argument that it refuses.

That is a subcommand that it does not have, a value that is not among a flag's `choices`, or, in a
transcript, no argument at all for a script that counts them.
"""

from collections.abc import Iterator
from itertools import pairwise

from docwitness_rules.checks.option.context import Context
from docwitness_rules.checks.option.programs import Run
from docwitness_rules.code.options.records import COMPUTED
from docwitness_rules.code.python.index import candidates
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import HINT_SIMILARITY, nearest
from docwitness_rules.text.commands import Word
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_TOOL = {
    "tool.py": "parser = argparse.ArgumentParser()\nactions = parser.add_subparsers()\n"
    'train = actions.add_parser("train")\n'
    'train.add_argument("--device", choices=["cpu", "cuda"])\nparser.parse_args()\n'
}
RULE = Rule(
    "option/argument",
    "warning",
    __doc__,
    (
        Example({**_TOOL, "README.md": "Run `python tool.py trains`.\n"}, (("trains", "train"),)),
        Example(
            {**_TOOL, "README.md": "Run `python tool.py train --device cudas`.\n"},
            (("cudas", "cuda"),),
        ),
        Example({**_TOOL, "README.md": "Run `python tool.py train --device cuda`.\n"}),
    ),
)
# Capitals, brackets and variables mark what the reader is to fill in.
LITERAL = lazy_regex(r"[a-z][a-z\d_-]*+")


def judge(context: Context) -> Iterator[Verdict]:
    for run in context.runs:
        yield from _subcommand(context, run)
        yield from _choices(run)
        yield from _missing(context, run)


def _subcommand(context: Context, run: Run) -> Iterator[Verdict]:
    names = {command.name for command in run.program.commands}
    if not names or COMPUTED in names or not run.arguments or not run.command.is_marked:
        return
    start, name = word = run.arguments[0]
    if run.program.is_group and name not in names and LITERAL.fullmatch(name):
        functions = (name.replace("-", "_") + end for end in ("", "_cmd", "_command"))
        if context.is_spelled(name) or any(context.evidence.ask(candidates, f) for f in functions):
            yield Undecided(start, f"another file may give {run.path} the command `{name}`", name)
            return
    first = run.program.commands[0]
    witness = Place(first.path or run.path, first.line)
    yield from _among(word, names, f"{run.path} has no subcommand", witness)


def _choices(run: Run) -> Iterator[Verdict]:
    for word, following in pairwise((*run.arguments, Word(0, ""))):
        flag, equals, text = word.text.partition("=")
        value = Word(word.start + len(flag) + 1, text) if equals else following
        declared = [option for option in run.flags if option.name == flag]
        # `--device device` shows where the value goes.
        is_placeholder = any(word in flag for word in value.text.split("_") if word)
        if declared and all(o.choices for o in declared) and not is_placeholder:
            names = {choice for option in declared for choice in option.choices}
            witness = Place(declared[0].path or run.path, declared[0].line)
            yield from _among(value, names, f"`{flag}` of {run.path} does not take", witness)


def _among(word: Word, names: set[str], complaint: str, witness: Place) -> Iterator[Verdict]:
    start, text = word
    subject = f"{witness.path} {text}"
    if text in names:
        yield Holds(subject)
    elif LITERAL.fullmatch(text):
        message, fix = f"{complaint} `{text}`", nearest(text, names, HINT_SIMILARITY)
        yield Contradicted(RULE.id, start, start + len(text), message, fix, subject, witness)


def _missing(context: Context, run: Run) -> Iterator[Verdict]:
    """Elsewhere than after a prompt, a script's name alone may only be its name."""
    if not run.program.needs_argument or run.arguments or not run.command.has_prompt:
        return
    start, name = run.command.words[-1]
    end = start + len(name)
    # The transcript may show just that: how the script asks for its arguments.
    if "usage" not in context.document.text[end : end + len("\n    usage")].lower():
        message, witness = (
            f"{run.path} needs an argument",
            Place(run.path, run.program.needs_argument),
        )
        yield Contradicted(RULE.id, start, end, message, subject=run.path, witness=witness)
