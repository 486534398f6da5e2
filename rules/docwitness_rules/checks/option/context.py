"""What the rules share of one file: its commands, and which programs and names are ours."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from docwitness_rules.code.options.flags import program
from docwitness_rules.code.options.index import files_ending, in_other_script, spelled
from docwitness_rules.code.options.manifests import PACKAGE_FILES, manifest
from docwitness_rules.code.options.records import COMPUTED, Manifest, Option, Program
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, joined, name_of
from docwitness_rules.questions import exists
from docwitness_rules.text.commands import Command, Word, read_commands

INTERPRETER = lazy_regex(r"python[\d.]*+|bash|sh|source")
# These take flags of their own, and then a script.
LAUNCHERS = frozenset(
    {"accelerate", "deepspeed", "horovodrun", "mpiexec", "mpirun", "srun", "torchrun"}
    | {"torch.distributed.launch", "torch.distributed.run"}
)
LEADING = lazy_regex(r"^(?>\$\{?\w++\}?/|\.\.?/)++")
CLONED = lazy_regex(r"git clone [^\n]{0,200}?[/:][\w.-]++/([\w-]++)(?:\.git)?(?!\S)")
BUILT = lazy_regex(r"(?:^|/)(?:bin|build)/[\w-]++$|^(?:\./)?\w++[-_][\w-]++$|^\w+tool$")
LABEL = lazy_regex(r"//([\w/-]*+):([\w+-]++)")
COMMON_SCRIPTS = frozenset(
    f"{stem}.{suffix}"
    for stem in "app build demo eval example main run script test train".split()
    for suffix in ("py", "sh")
)
SOURCES = ".cpp", ".cc", ".cu"


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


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
        if chosen := given.intersection(flag.command for flag in flags) - {""}:
            # What is declared for a subcommand that we cannot name may be this one's.
            shared = [flag for flag in flags if flag.command == COMPUTED != flag.name]
            return shared + [flag for flag in flags if not flag.command or flag.command in chosen]
        has_word = any(not text.startswith("-") for text in given)
        return [flag for flag in flags if has_word or not flag.command]


class Context:
    def __init__(self, document: Document, evidence: Evidence) -> None:
        self.document, self.evidence = document, evidence
        self.folders = list(ancestors(folder_of(document.path)))

    @cached_property
    def commands(self) -> list[Command]:
        document = self.document
        return read_commands(document.prose, document.blocks, document.page.spans)

    def manifests(self, *names: str) -> Iterator[tuple[str, Manifest]]:
        """Those in the file's folder and above it, nearest first; then a package in `python/`."""
        for folder in dict.fromkeys([*self.folders, "python"]):
            for name in names:
                path = f"{folder}/{name}".lstrip("/")
                if found := self.evidence.fact(manifest, path):
                    yield path, found

    @cached_property
    def projects(self) -> set[str]:
        """What the repository calls itself, in lower case and without separators."""
        found = self.manifests("CMakeLists.txt", *PACKAGE_FILES)
        return {squeezed(m.project) for path, m in found if "/" not in path} - {""}

    def has_our_prefix(self, name: str) -> bool:
        cuts = (match.start() for match in re.finditer("[_-]", name))
        return any(squeezed(name[:cut]) in self.projects for cut in cuts)

    def is_spelled(self, name: str) -> bool:
        return bool(self.evidence.ask(spelled, name) or self.evidence.ask(in_other_script, name))

    def is_elsewhere(self, command: Command) -> bool:
        """Whether the reader may have been led into another project."""
        return any(not self._is_our_folder(folder) for folder in command.folders) or (
            not command.folders and command.words[0].start > self._first_foreign_clone
        )

    @cached_property
    def _first_foreign_clone(self) -> int:
        clones = CLONED.finditer(self.document.text)
        foreign = (m.start() for m in clones if squeezed(m[1]) not in self.projects)
        return next(foreign, len(self.document.text))

    def _is_our_folder(self, folder: str) -> bool:
        first, _, rest = (tail := LEADING.sub("", folder.rstrip("/"))).partition("/")
        if squeezed(first) in self.projects:
            tail = rest
        return tail in ("", "..", "build") or self.nearest(tail) is not None

    def nearest(self, relative: str) -> str | None:
        paths = (joined(folder, relative) for folder in self.folders)
        return next((path for path in paths if path and self.evidence.ask(exists, path)), None)

    def _program_of(self, command: Command) -> tuple[str, tuple[Word, ...]] | None:
        """The source of the program that a command runs, if it is ours, and its arguments."""
        words = command.words
        if any(word.text in LAUNCHERS for word in words[:3]):
            words = tuple(dropwhile(lambda word: not word.text.endswith(".py"), words))
        if words and INTERPRETER.fullmatch(name_of(words[0].text)):
            words = words[2:] if words[1:] and words[1].text == "-u" else words[1:]
            if len(words) > 1 and words[0].text == "-m":
                path = self._module(words[1].text)
                return (path, words[2:]) if path else None
        if len(words) > 2 and (words[0].text, words[1].text) == ("bazel", "run"):
            return self._run_by_bazel(words)
        if not words:
            return None
        name = words[0].text
        if name.endswith((".py", ".sh")):
            path = self._script(name, command)
        elif name in self._scripts:
            path = self._module(self._scripts[name])
        else:
            path = self._source_of(name_of(name)) if BUILT.search(name) else None
        return (path, words[1:]) if path else None

    def _source_of(self, name: str) -> str | None:
        return next(filter(None, (self._only(name + suffix) for suffix in SOURCES)), None)

    def _run_by_bazel(self, words: tuple[Word, ...]) -> tuple[str, tuple[Word, ...]] | None:
        """The source is called after the target. Only what follows `--` is the program's."""
        texts = [word.text for word in words]
        label = next(filter(None, map(LABEL.fullmatch, texts)), None)
        if not label or "--" not in texts:
            return None
        paths = (f"{label[1]}/{label[2]}{suffix}".lstrip("/") for suffix in (*SOURCES, ".py"))
        path = next((path for path in paths if self.evidence.ask(exists, path)), None)
        return (path, words[texts.index("--") + 1 :]) if path else None

    @cached_property
    def runs(self) -> list[Run]:
        runs = []
        for command in self.commands:
            path, words = self._program_of(command) or ("", ())
            if path and (declared := self.evidence.fact(program, path)):
                # What follows `--` is for another program.
                own = tuple(takewhile(lambda word: word.text != "--", words))
                runs.append(Run(command, path, declared, own))
        return runs

    @cached_property
    def programs(self) -> dict[str, Program]:
        """Ours that the file runs, by their sources."""
        return {run.path: run.program for run in self.runs}

    def section_at(self, offset: int) -> int:
        return bisect(self.document.page.headings, offset, key=lambda heading: heading.start)

    @cached_property
    def _scripts(self) -> dict[str, str]:
        return dict(script for _, m in self.manifests("pyproject.toml") for script in m.scripts)

    def _script(self, name: str, command: Command) -> str | None:
        tail = LEADING.sub("", name)
        if tail == "setup.py" or ("/" not in tail and self.is_elsewhere(command)):
            return None
        if tail == name_of(self.document.path):
            return self.document.path
        if command.folders and (path := self.nearest(f"{command.folders[-1]}/{tail}")):
            return path
        beside = joined(self.folders[0], name)
        if beside and self.evidence.ask(exists, beside):
            return beside
        if path := self.nearest(tail):
            return path if "/" in tail or self._only(tail) else None
        path = self._only(tail)
        # Readers call their own scripts so too.
        is_common = tail in COMMON_SCRIPTS and path and not self._is_near(path)
        return None if is_common else path

    def _is_near(self, path: str) -> bool:
        """Whether it lies below the file's folder, or the file names the folder that it is in."""
        folder = folder_of(path)
        is_below = self.folders[0] and path.startswith(f"{self.folders[0]}/")
        return bool(is_below) or folder in self.document.text

    def _module(self, name: str) -> str | None:
        stem = name.replace(".", "/")
        for tail in (f"{stem}/__main__.py", f"{stem}.py"):
            # `python -m pip` does not run any `pip.py` that lies in the repository.
            if path := self.nearest(tail) or ("." in name and self._only(tail)):
                return path
        return None

    def _only(self, tail: str) -> str | None:
        paths = self.evidence.ask(files_ending, tail)
        return paths[0] if len(paths) == 1 else None
