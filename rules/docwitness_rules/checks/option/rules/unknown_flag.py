"""A command gives one of the repository's programs a flag that it does not take.

The flags are read from argparse, optparse, click, Fire, Typer, Abseil, gflags, `llvm::cl` and a
shell's `case`. Where code that we cannot see may add flags, one that no code spells out is reported
only if it nearly is a declared flag, or begins with the project's name. A list or table of flags
counts if most of it is one program's.
"""

from bisect import bisect
from collections.abc import Iterator, Set

from docwitness_rules.checks.option.context import Context
from docwitness_rules.checks.option.programs import LAUNCHERS, SOURCES
from docwitness_rules.code.options.manifests import squeezed
from docwitness_rules.code.options.records import COMPUTED, Program
from docwitness_rules.languages import PAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest, one_edit_apart
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_TRAIN = {
    "train.py": "import argparse\n\nparser = argparse.ArgumentParser()\n"
    'parser.add_argument("--batch-size")\nargs = parser.parse_args()\n'
}
RULE = Rule(
    "option/unknown-flag",
    "warning",
    __doc__,
    (
        Example(
            {**_TRAIN, "README.md": "Run `python train.py --batch_size 8`.\n"},
            (("--batch_size", "--batch-size"),),
        ),
        Example({**_TRAIN, "README.md": "Run `python train.py --batch-size 8`.\n"}),
    ),
)
FLAG = lazy_regex(r"\[?(--[A-Za-z][\w-]*+)(?:[=\]]|$)")
# LLVM, gflags and Abseil take long flags with one dash too.
CPP_FLAG = lazy_regex(r"\[?(--?[A-Za-z][\w-]++)(?:[=\]]|$)")
SHORT_FLAG = lazy_regex(r"-[A-Za-z]")
# Its paragraph may give the flag to another tool, or say that there is none such.
OTHER_TOOL = lazy_regex(
    r"(?i)\b(?:pip3?|git|docker|conda|cmake|make|bazel|pytest|uv|slurm|sbatch|compiler|server|cli)\b"
    r"|\.(?:py|sh)\b|`[a-z][\w-]*+ -|\b(?:to|of|for|with) (?:the )?`++[a-z]|https?:|\bnot\b|n't"
)
GIVES_FLAG = lazy_regex(
    r"(?i)\b(?:add|pass|us|specify|sett?|append|includ|giv|provid|with|via|by|the)(?:e|ing)?\s++`*+\Z"
)
LEAD_CHARACTERS = 20
# A longer one speaks of many things.
MAX_PARAGRAPH = 1000
BUILT_IN = "--help", "-h", "--install-completion", "--show-completion"
# Those of Abseil itself, and of the libraries that most often define some.
LIBRARY_FLAG = lazy_regex(
    r"--(?:help|(?:also)?log|v$|verbosity|stderr|flagfile|undefok|pdb|jax|xla|gin|tf|g?test_|benchmark_|vmodule|min)"
)
# The program has so few flags that a looser likeness still points at the right one.
FIX_SIMILARITY = 0.8
# Among shorter names, one edit is chance.
MIN_NEAR_MISS = 8


def judge(context: Context) -> Iterator[Verdict]:
    for run in context.runs:
        if not run.program.flags:
            continue
        declared = run.program._replace(flags=tuple(run.flags))
        given = {word.text.partition("=")[0] for word in run.arguments}
        for word in run.arguments:
            # In quotes, it is the value of the flag before it.
            if context.document.text.endswith(("'", '"'), 0, word.start):
                continue
            if match := (CPP_FLAG if run.path.endswith(SOURCES) else FLAG).match(word.text):
                yield _judge(
                    context, match[1], word.start + match.start(1), run.path, declared, given
                )
            elif SHORT_FLAG.fullmatch(word.text) and declared.others == "nobody":
                yield _judge(context, word.text, word.start, run.path, declared)
    if context.document.language in PAGES:
        yield from _listed(context)
        if context.runs and not _is_launched(context):
            yield from _in_prose(context)


def _is_launched(context: Context) -> bool:
    """A launcher's flags are then described beside the program's."""
    return any(map(context.says, LAUNCHERS))


def _listed(context: Context) -> Iterator[Verdict]:
    for listed in context.flag_lists:
        names = {option.name for option in listed.program.flags}
        for start, flag in listed.entries:
            # Any other program's flag may stand in the same list.
            if flag in names or not (_is_launched(context) or context.is_spelled(flag[2:])):
                yield _judge(context, flag, start, listed.path, listed.program)


def _in_prose(context: Context) -> Iterator[Verdict]:
    """A flag by itself, in a section whose commands all run one program."""
    page = context.document.page
    paths = {run.command: run.path for run in context.runs}
    ran: dict[int, set[str | None]] = {}
    for command in context.commands:
        if command.words and not command.words[0].text.startswith("-"):
            ran.setdefault(context.section_at(command.words[0].start), set()).add(
                paths.get(command)
            )
    listed = {entry.start for each in context.flag_lists for entry in each.entries}
    for span in page.spans:
        match = FLAG.match(span.content.partition(" ")[0])
        found = ran.get(context.section_at(span.start), set())
        if not match or span.start in listed or len(found) != 1 or not (path := next(iter(found))):
            continue
        at = bisect(page.paragraphs, span.start, key=lambda paragraph: paragraph.start)
        if not at or len(around := page.paragraphs[at - 1].text) > MAX_PARAGRAPH:
            continue
        lead = max(span.start - LEAD_CHARACTERS, 0)
        if (
            span.content not in around
            or not GIVES_FLAG.search(context.document.text, lead, span.start)
            or OTHER_TOOL.search(around.replace(name_of(path), ""))
        ):
            continue
        declared = context.programs[path]
        if any(o.name == match[1] for o in declared.flags) or not context.is_spelled(match[1][2:]):
            yield _judge(context, match[1], span.start + match.start(1), path, declared)


def _judge(
    context: Context,
    written: str,
    start: int,
    path: str,
    declared: Program,
    given: Set[str] = frozenset(),
) -> Verdict:
    """`given` are the flags of the same command, none of which can be meant."""
    flag = written if SHORT_FLAG.fullmatch(written) else f"--{written.lstrip('-')}"
    names, subject = {option.name for option in declared.flags}, f"{path} {flag}"
    if flag in names or flag in BUILT_IN:
        return Holds(subject)
    if declared.abbreviates and any(name.startswith(flag) for name in names):
        return Holds(subject)
    fix = nearest(flag, names - given, FIX_SIMILARITY)
    if declared.others != "nobody" or COMPUTED in names:
        positive = flag[2:].removeprefix("no").lstrip("-")
        is_near = (
            fix and len(flag) > MIN_NEAR_MISS and one_edit_apart(squeezed(flag), squeezed(fix))
        )
        # The flags of `mlir-opt` and its kin are passes, which have a rule of their own.
        is_own = context.has_our_prefix(flag[2:]) and path.endswith(SOURCES) and "-opt" not in path
        # Any package that a Python program imports may define flags.
        is_module_flag = (
            declared.others == "modules"
            and not LIBRARY_FLAG.match(flag)
            and (fix or path.endswith(SOURCES))
        )
        is_absent = is_near or (COMPUTED not in names and (is_own or is_module_flag))
        spellings = {flag[2:], positive, positive.replace("-", "_")}
        if not is_absent or f"--{positive}" in names or any(map(context.is_spelled, spellings)):
            return Undecided(start, f"{path} may get `{flag}` from other code", subject)
    nearby = sorted(declared.flags or declared.commands, key=lambda option: option.name != fix)
    message = f"{path} has no flag `{written}`"
    fix = fix and fix[len(flag) - len(written) :]
    witness = Place(nearby[0].path or path, nearby[0].line) if nearby else Place(path, 1)
    return Contradicted(
        RULE.id, start, start + len(written), message, fix, subject, witness, cause=subject
    )
