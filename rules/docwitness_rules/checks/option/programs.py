"""Which of the repository's programs a command runs, and what that program takes."""

from __future__ import annotations

from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.options.flags import program
from docwitness_rules.code.options.index import declaring, files_ending
from docwitness_rules.code.options.manifests import manifest
from docwitness_rules.code.options.records import COMPUTED, Option, Program
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, joined, name_of
from docwitness_rules.questions import exists

if TYPE_CHECKING:
    from docwitness_rules.checks.option.context import Context
    from docwitness_rules.evidence import Evidence
    from docwitness_rules.text.commands import Command, Word

INTERPRETER = lazy_regex(r"python[\d.]*+|bash|sh|source")
INTERPRETER_FLAG = lazy_regex(r"-[uOBx]")
# These take flags of their own, and then a script.
LAUNCHERS = frozenset(
    {"accelerate", "deepspeed", "horovodrun", "mpiexec", "mpirun", "srun", "torchrun"}
    | {"torch.distributed.launch", "torch.distributed.run", "ncu", "nsys", "compute-sanitizer"}
)
LEADING = lazy_regex(r"^(?>\$\{?\w++\}?/|<[\w-]++>/|\.\.?/)++")
BUILT = lazy_regex(r"(?:^|/)(?:bin|build)/[\w-]++$|^(?:\./)?[^\W_]++[-_][\w-]++$|^\w+tool$")
INSTALLED = lazy_regex(r"[a-z][\w-]++")
LABEL = lazy_regex(r"//([\w/-]*+):([\w+-]++)")
COMMON_SCRIPTS = frozenset(
    f"{stem}.{suffix}"
    for stem in "app build demo eval example main run script test train".split()
    for suffix in ("py", "sh")
)
# What follows is for another program, in a shell, for `mpirun` or in a sentence.
ENDS_ARGUMENTS = "--", ":", "and", "then"
SOURCES = ".cpp", ".cc", ".cu"
# A parser that passes through more files is not followed.
MAX_HELPERS = 12


class Run(NamedTuple):
    """A command that runs one of the repository's programs."""

    command: Command
    path: str
    program: Program
    arguments: tuple[Word, ...]

    @property
    def flags(self) -> list[Option]:
        """Those of the program, and of the subcommand that is given."""
        flags, given = self.program.flags, {word.text for word in self.arguments}
        if not self.program.commands:
            return list(flags)
        names = {flag.command for flag in flags} | {each.name for each in self.program.commands}
        if chosen := given.intersection(names) - {"", COMPUTED}:
            # What is declared for a subcommand that we cannot name may be this one's.
            shared = [flag for flag in flags if flag.command == COMPUTED != flag.name]
            return shared + [flag for flag in flags if not flag.command or flag.command in chosen]
        has_word = any(not text.startswith("-") for text in given)
        return [flag for flag in flags if has_word or not flag.command]


def whole_program(evidence: Evidence, path: str) -> Program:
    """With the flags of the repository's modules that make its parser or add to it."""
    own = evidence.fact(program, path) or Program()
    files, pending, sees_all = {path: own}, [path], True
    while pending and len(files) <= MAX_HELPERS:
        importer = pending.pop()
        for name in files[importer].helpers:
            helper = _imported(evidence, importer, name)
            sees_all &= helper is not None
            if helper and helper not in files:
                files[helper] = evidence.fact(program, helper) or Program()
                pending.append(helper)
    parts = list(files.values())
    is_closed = sees_all and not pending and any(part.parses for part in parts)
    is_closed &= all(part.others == "nobody" for part in parts)
    others = own.others if is_closed or own.others != "nobody" else "unknown"
    if len(parts) == 1:
        return own._replace(others=others)
    resets = any(part.resets_defaults for part in parts)
    flags = tuple(
        flag._replace(path=file, default=None if resets else flag.default)
        for file, part in files.items()
        for flag in part.flags
    )
    # Only if one file declares all do we know which flag is which subcommand's.
    declarers = [file for file, part in files.items() if part.flags or part.commands]
    if is_closed and len(declarers) == 1:
        only = files[declarers[0]]
        commands = tuple(command._replace(path=declarers[0]) for command in only.commands)
        return only._replace(flags=flags, commands=commands, needs_argument=own.needs_argument)
    return Program(flags, others, abbreviates=True)


def _imported(evidence: Evidence, importer: str, name: str) -> str | None:
    """The module that has a function such as `.options.add_flags`, or a class with a method."""
    parts, level = name.lstrip(".").split("."), len(name) - len(name.lstrip("."))
    above = list(ancestors(folder_of(importer)))
    for stem in filter(None, ("/".join(parts[:-1]), "/".join(parts[:-2]))):
        for tail in (f"{stem}.py", f"{stem}/__init__.py"):
            for folder in above[level - 1 : level] if level else above:
                if evidence.ask(exists, path := f"{folder}/{tail}".lstrip("/")):
                    return path
            # Scripts add folders to `sys.path`.
            if not level and (found := _only(evidence, tail)):
                return found
    return None


def _only(evidence: Evidence, tail: str) -> str | None:
    paths = evidence.ask(files_ending, tail)
    return paths[0] if len(paths) == 1 else None


def run_of(context: Context, command: Command) -> Run | None:
    path, words = _program_of(context, command)
    # Parsing is slow, and nothing here is about its arguments.
    if not path or not (words or command.has_prompt or context.says("--")):
        return None
    own = tuple(takewhile(lambda word: word.text not in ENDS_ARGUMENTS, words))
    return Run(command, path, context.evidence.shared(whole_program, path), own)


def _program_of(context: Context, command: Command) -> tuple[str | None, tuple[Word, ...]]:
    """The source of the program that a command runs, if it is ours, and its arguments."""
    words = command.words
    if any(word.text in LAUNCHERS for word in words[:3]):
        words = tuple(dropwhile(lambda word: not word.text.endswith(".py"), words))
    if words and INTERPRETER.fullmatch(name_of(words[0].text)):
        words = tuple(dropwhile(lambda word: INTERPRETER_FLAG.fullmatch(word.text), words[1:]))
        if len(words) > 1 and words[0].text == "-m":
            return _module(context, words[1].text), words[2:]
    if len(words) > 2 and (words[0].text, words[1].text) == ("bazel", "run"):
        return _run_by_bazel(context.evidence, words)
    name = words[0].text.replace("\\", "/") if words else ""
    if name.endswith((".py", ".sh")):
        return _script(context, name, command), words[1:]
    if len(words) <= 1:
        return None, ()
    path = _installed(context, name) if INSTALLED.fullmatch(name) else None
    if not path and BUILT.search(name):
        sources = (_only(context.evidence, name_of(name) + suffix) for suffix in SOURCES)
        path = next(filter(None, sources), None)
    return path, words[1:]


def _run_by_bazel(
    evidence: Evidence, words: tuple[Word, ...]
) -> tuple[str | None, tuple[Word, ...]]:
    """The source is called after the target. Only what follows `--` is the program's."""
    texts = [word.text for word in words]
    label = next(filter(None, map(LABEL.fullmatch, texts)), None)
    if not label or "--" not in texts:
        return None, ()
    paths = (f"{label[1]}/{label[2]}{suffix}".lstrip("/") for suffix in (*SOURCES, ".py"))
    path = next((path for path in paths if evidence.ask(exists, path)), None)
    return path, words[texts.index("--") + 1 :]


def _installed(context: Context, name: str) -> str | None:
    evidence = context.evidence
    packages = evidence.ask(declaring, f"script {name}")
    if len(packages) != 1 or not (found := evidence.fact(manifest, packages[0])):
        return None
    stem = dict(found.scripts)[name].replace(".", "/")
    tails = f"{stem}.py", f"{stem}/__init__.py"
    paths = (joined(folder_of(packages[0]), root + tail) for root in ("", "src/") for tail in tails)
    return next((path for path in paths if path and evidence.ask(exists, path)), None)


def _script(context: Context, name: str, command: Command) -> str | None:
    evidence, tail = context.evidence, LEADING.sub("", name)
    if tail == "setup.py" or ("/" not in tail and context.is_elsewhere(command)):
        return None
    own = context.document.path
    if tail == name_of(own):
        return own
    if command.folders and (path := context.nearest(f"{command.folders[-1]}/{tail}")):
        return path
    beside = joined(context.folders[0], name)
    if beside and evidence.ask(exists, beside):
        return beside
    if path := context.nearest(tail):
        return path if "/" in tail or _only(evidence, tail) else None
    if not (path := _only(evidence, tail)):
        # A script that has moved still shows its own usage.
        return own if name_of(tail) == name_of(own) else None
    # Readers call their own scripts so too.
    return None if tail in COMMON_SCRIPTS and not is_near(context, path) else path


def is_near(context: Context, path: str) -> bool:
    """Whether it lies below the file's folder, or the file names the folder that it is in."""
    is_below = context.folders[0] and path.startswith(f"{context.folders[0]}/")
    return bool(is_below) or context.says(folder_of(path))


def _module(context: Context, name: str) -> str | None:
    stem = name.replace(".", "/")
    for tail in (f"{stem}/__main__.py", f"{stem}.py"):
        # `python -m pip` does not run any `pip.py` that lies in the repository.
        is_ours = "." in name or name in context.projects
        if path := context.nearest(tail) or (is_ours and _only(context.evidence, tail)):
            return path
    return None
