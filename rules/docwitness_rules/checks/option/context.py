"""What the rules share of one file: its commands, and which programs and names are ours."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache, cached_property

from docwitness_rules.checks.option.lists import FlagList, flag_lists
from docwitness_rules.checks.option.programs import LEADING, Run, run_of
from docwitness_rules.code.options.index import declaring, in_other_script, spelled
from docwitness_rules.code.options.manifests import PACKAGE_FILES, manifest, squeezed
from docwitness_rules.code.options.records import Manifest, Program
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, joined
from docwitness_rules.questions import exists
from docwitness_rules.text.commands import Command, may_have_commands, read_commands

CLONED = lazy_regex(r"git clone [^\n]{0,200}?[/:][\w.-]++/([\w-]++)(?:\.git)?(?![^\s`])")
MOVES = lazy_regex(r"cd (?<![\w-]cd )([^\s`;&]++)")
OF_A_RELEASE = lazy_regex(r"(?<![\w.])v?\d++\.\d")
# About as long as the steps to build a dependency.
DEPENDENCY_CHARACTERS = 1000
MAX_PROJECT_WORDS = 2
PACKAGE_ROOTS = "", "src/", "python/"
# A folder of samples or of bindings may be called after what it uses.
GENERIC_PROJECTS = frozenset(
    "build cuda hip llvm mlir data model python rocm test tests torch".split()
)


class Context:
    def __init__(self, document: Document, evidence: Evidence) -> None:
        self.document, self.evidence = document, evidence
        self.folders = list(ancestors(folder_of(document.path)))
        # Whether the file has a word. Each of its many commands or lists may ask for the same.
        self.says = cache(document.text.__contains__)

    @cached_property
    def commands(self) -> list[Command]:
        document = self.document
        if not any(may_have_commands(passage.text) for passage in document.passages):
            return []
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

    def is_named_after_project(self, name: str) -> bool:
        """Also after one in a folder of its own, whose code is here too."""
        starts = [squeezed(name[: match.start()]) for match in re.finditer("_", name)]
        return self.has_our_prefix(name) or any(
            self.evidence.ask(declaring, f"project {start}")
            or any(
                self.evidence.ask(exists, f"{root}{start}/__init__.py") for root in PACKAGE_ROOTS
            )
            for start in starts[:MAX_PROJECT_WORDS]
            if start not in GENERIC_PROJECTS
        )

    def follows_foreign_clone(self, offset: int) -> bool:
        """On a page that also clones this project, another is a dependency, and is soon left."""
        foreign, clones_ours = self._clones
        at = bisect(foreign, offset)
        return at > 0 and (not clones_ours or offset - foreign[at - 1] < DEPENDENCY_CHARACTERS)

    def is_spelled(self, name: str) -> bool:
        return bool(self.evidence.ask(spelled, name) or self.evidence.ask(in_other_script, name))

    def is_elsewhere(self, command: Command) -> bool:
        """Whether the reader may have been led into another project."""
        start = command.words[0].start
        if not command.folders and self.follows_foreign_clone(start):
            return True
        return not all(map(self._is_our_folder, command.folders or self._last_folder(start)))

    def _last_folder(self, offset: int) -> list[str]:
        """Where an earlier block of the section has gone."""
        at = bisect(self._moves, offset, key=re.Match.start)
        moves = self._moves[at - 1 : at]
        return [m[1] for m in moves if self.section_at(m.start()) == self.section_at(offset)]

    @cached_property
    def _moves(self) -> list[re.Match[str]]:
        return list(MOVES.finditer(self.document.text))

    @cached_property
    def _clones(self) -> tuple[list[int], bool]:
        clones = list(CLONED.finditer(self.document.text))
        foreign = [match.start() for match in clones if squeezed(match[1]) not in self.projects]
        return foreign, len(foreign) < len(clones)

    def within_checkout(self, folder: str) -> str:
        """`docs` for `nn/docs`, as a reader writes it who has just cloned `nn`."""
        first, _, rest = (tail := LEADING.sub("", folder.rstrip("/"))).partition("/")
        return rest if squeezed(first) in self.projects and "<" not in first else tail

    def _is_our_folder(self, folder: str) -> bool:
        tail = self.within_checkout(folder)
        return tail in ("", "..", "build") or self.nearest(tail) is not None

    def nearest(self, relative: str) -> str | None:
        paths = (joined(folder, relative) for folder in self.folders)
        return next((path for path in paths if path and self.evidence.ask(exists, path)), None)

    @cached_property
    def runs(self) -> list[Run]:
        return [run for command in self.commands if (run := run_of(self, command))]

    @cached_property
    def programs(self) -> dict[str, Program]:
        """Ours that the file runs, by their sources."""
        return {run.path: run.program for run in self.runs}

    @cached_property
    def flag_lists(self) -> list[FlagList]:
        return list(flag_lists(self))

    def is_about_a_release(self, offset: int) -> bool:
        at = self.section_at(offset)
        title = self.document.page.headings[at - 1].title if at else ""
        return bool(OF_A_RELEASE.search(title.lstrip("0123456789.")))

    def section_at(self, offset: int) -> int:
        return bisect(self.document.page.headings, offset, key=lambda heading: heading.start)
