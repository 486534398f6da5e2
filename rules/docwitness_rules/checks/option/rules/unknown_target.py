"""A command builds a target that the repository's Makefiles, CMake or Bazel files lack.

`make` is judged where no CMake or Autoconf may have written the Makefile, and a Bazel label where
its first folder is the repository's. A target of CMake must have the project's name in it.
Pattern rules, includes and macros leave a target undecided.
"""

from collections.abc import Iterator
from itertools import pairwise

from docwitness_rules.checks.option.context import Context
from docwitness_rules.checks.option.programs import LABEL
from docwitness_rules.code.options.index import ANY_TARGET
from docwitness_rules.code.options.records import COMPUTED
from docwitness_rules.code.options.target_lookups import places_in, quoted_in, targets_of
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of, name_of
from docwitness_rules.questions import exists
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.text.commands import Command, Word
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_MAKEFILE = {"Makefile": "unit-tests:\n\tpytest\n"}
RULE = Rule(
    "option/unknown-target",
    "warning",
    __doc__,
    (
        Example(
            {**_MAKEFILE, "README.md": "Run `make unit-test`.\n"}, (("unit-test", "unit-tests"),)
        ),
        Example({**_MAKEFILE, "README.md": "Run `make unit-tests`.\n"}),
    ),
)
MAKE_TARGET = lazy_regex(r"[a-z][\w-]*+")
MAKE_SETTING = lazy_regex(r"-j\S*+|\d++|\$_++|\w++=.*")
QUOTED_LABEL = lazy_regex(r'"//([\w/-]++):([\w+./-]++)"')
GENERATORS = "CMakeLists.txt", "configure", "configure.ac"
WORKSPACES = "WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel"
BUILD_FILES = "BUILD.bazel", "BUILD"
GENERATES = lazy_regex(r"c(?:make(?<!\wcmake) ++[-.$\"\\]|onfigure(?<=\./configure)\b)")
# A project that is built inside LLVM's tree has these targets too.
LLVM_SUITE = lazy_regex(
    r"all|bolt|[cf]lang\w*+|libc\w*+|lit|ll\w++|mlir|openmp|polly|runtimes|\w+san|cxx\w*+"
)
# In running text, `make sure` may be quoted English.
SAYS_TO_RUN = lazy_regex(
    r"(?i)(?:\b(?:run(?:ning)?|us(?:e|ing)|with|via|type|execute|call|do|invoking)"
    r"|:|\n *+[-*|])\s*+`++\Z"
)
LEAD_CHARACTERS = 20
SECTION_CHARACTERS = 5000
# More words than this after `make` are a sentence.
MAX_TARGETS = 2
# Macros make the longer names, such as `docs-llvm-html`.
MAX_WRITTEN_PARTS = 2
# A page may tell how to build a dependency, whose Makefile has these.
STANDARD_TARGETS = frozenset({"all", "check", "clean", "help", "install", "package", "test"})


def judge(context: Context) -> Iterator[Verdict]:
    for command in context.commands:
        tool = command.words[0].text if command.words else ""
        if tool in ("ninja", "cmake") or (tool == "make" and _is_generated(context, command)):
            yield from _cmake(context, command)
        elif tool == "make" and not context.is_elsewhere(command):
            yield from _make(context, command)
        elif tool in ("bazel", "bazelisk") and any(map(context.nearest, WORKSPACES)):
            for word in command.words[1:]:
                if label := LABEL.fullmatch(word.text):
                    yield from _bazel(context, command, word, label[1], label[2])
    for block in context.document.blocks:
        for label in QUOTED_LABEL.finditer(block.text):
            yield from _misplaced(context, Word(block.start + label.start() + 1, label[0][1:-1]))


def _generates(document: Document) -> bool:
    return bool(GENERATES.search(document.text))


def _is_generated(context: Context, command: Command) -> bool:
    """Whether the reader has had a Makefile written: in this section, or for a build folder."""
    start, headings = command.words[0].start, context.document.page.headings
    since = headings[at - 1].start if (at := context.section_at(start)) else 0
    return bool(
        GENERATES.search(context.document.text, max(since, start - SECTION_CHARACTERS), start)
        or any("build" in folder for folder in command.folders)
    )


def _misplaced(context: Context, label: Word) -> Iterator[Verdict]:
    """A sample of a BUILD file may show the reader's own packages, but not with our targets."""
    evidence, (package, _, name) = context.evidence, label.text[2:].partition(":")
    if evidence.ask(exists, package) or context.projects.isdisjoint(name.split("_")):
        return
    if place := evidence.shared(places_in, *BUILD_FILES).get(name):
        end, fix = label.start + len(label.text), f"//{folder_of(place.path)}:{name}"
        message = f"there is no package `{package}`; {place.path} has `{name}`"
        yield Contradicted(RULE.id, label.start, end, message, fix, label.text, place)


def _make(context: Context, command: Command) -> Iterator[Verdict]:
    words = [word for word in command.words[1:] if not MAKE_SETTING.fullmatch(word.text)]
    folder = command.folders[-1] if command.folders else "."
    if len(words) > 1 and words[0].text == "-C":
        folder, words = words[1].text, words[2:]
    if len(words) > MAX_TARGETS or not all(MAKE_TARGET.fullmatch(word.text) for word in words):
        return
    text, start = context.document.text, command.words[0].start
    is_span = text.endswith("`", 0, start)
    is_english = is_span and not SAYS_TO_RUN.search(text, max(start - LEAD_CHARACTERS, 0), start)
    if is_english and not any("-" in word.text for word in words):
        return
    inner = context.within_checkout(folder) or "."
    path = context.nearest(f"{folder}/Makefile") or context.nearest(f"{inner}/Makefile")
    # make prefers a file of that name.
    if path is None or _lies_beside(context, path, "GNUmakefile"):
        return
    evidence = context.evidence
    own = evidence.shared(targets_of, path)
    is_readme = "readme" in name_of(context.document.path).lower()
    is_its_readme = is_readme and folder_of(path) == context.folders[0]
    has_build = not is_its_readme and any(map(context.nearest, GENERATORS))
    for word in words:
        name, subject = word.text, f"make {word.text}"
        if name in own.names:
            yield Holds(subject)
            continue
        # The page may have said in words where to stand.
        is_known = not own.names or name in evidence.shared(places_in, "Makefile")
        above = (evidence.shared(targets_of, f"{f}/Makefile".lstrip("/")) for f in context.folders)
        is_known = is_known or any(targets.has_pattern_for(name) for targets in (own, *above))
        # make's own rules build `hello` of `hello.c`.
        is_made = _lies_beside(context, path, f"{name}.c", f"{name}.cpp")
        # An earlier section may have left the reader in a folder that CMake has filled.
        signs = context.document.derived(_generates), _lies_beside(context, path, *GENERATORS)
        is_made |= all(signs) or ((any(signs) or has_build) and context.is_spelled(name))
        # A guide in `docs/` speaks of the build folder, not of the Makefile that builds the guide.
        is_made |= has_build and folder == "." and not signs[1]
        if is_known or is_made or name in STANDARD_TARGETS:
            yield Undecided(word.start, f"another rule or Makefile may build `{name}`", subject)
        else:
            yield _absent(word.start, name, path, own.names, subject)


def _lies_beside(context: Context, path: str, *names: str) -> bool:
    paths = (f"{folder_of(path)}/{name}".lstrip("/") for name in names)
    return any(context.evidence.ask(exists, path) for path in paths)


def _cmake(context: Context, command: Command) -> Iterator[Verdict]:
    if not context.evidence.ask(exists, "CMakeLists.txt") or context.is_elsewhere(command):
        return
    for before, word in pairwise(command.words):
        is_value = before.text.startswith("-") and not MAKE_SETTING.fullmatch(before.text)
        is_target = before.text == "--target" or not (is_value or command.words[0].text == "cmake")
        name, parts = word.text, word.text.split("-")
        if not is_target or not MAKE_TARGET.fullmatch(name):
            continue
        is_suite = (
            parts[0] == "check"
            and len(parts) == MAX_WRITTEN_PARTS
            and not LLVM_SUITE.fullmatch(parts[1])
        )
        if context.projects.isdisjoint(parts) and not (
            is_suite and context.is_spelled("add_lit_testsuite")
        ):
            continue
        if context.is_spelled(name):
            yield Holds(name)
            continue
        # lit makes `check-nn-unit` of `check-nn`, and LLVM makes `install-nn-opt` of `nn-opt`.
        cuts = [at for at, character in enumerate(name) if character == "-"]
        pieces = [p for at in cuts for p in (name[: at + 1], name[at:])]
        pieces += [p for at in cuts for p in (name[:at], name[at + 1 :]) if "-" in p]
        is_generated = parts[0] == "install" or len(parts) > MAX_WRITTEN_PARTS
        is_generated |= context.is_spelled(ANY_TARGET) and context.is_spelled(parts[-1])
        if not cuts or is_generated or any(map(context.is_spelled, pieces)):
            yield Undecided(word.start, f"CMake may put `{name}` together from parts", name)
        else:
            message, end = f"no build file names the target `{name}`", word.start + len(name)
            yield Contradicted(RULE.id, word.start, end, message, subject=name, cause=name)


def _bazel(
    context: Context, command: Command, word: Word, package: str, name: str
) -> Iterator[Verdict]:
    evidence, subject = context.evidence, word.text
    is_ours = evidence.ask(exists, package.partition("/")[0]) and not context.is_elsewhere(command)
    workspace = next(filter(None, map(context.nearest, WORKSPACES)))
    if not is_ours or "/" in workspace or name in ("all", "all-targets"):
        return
    for file in BUILD_FILES:
        path = f"{package}/{file}".lstrip("/")
        if not evidence.ask(exists, path):
            continue
        own = evidence.shared(targets_of, path)
        start = word.start + len(word.text) - len(name)
        if name in own.names:
            yield Holds(subject)
        # A macro makes more targets from the names that it is given, and each output is one.
        elif (
            COMPUTED in own.names
            or own.has_part_of(name)
            or name in evidence.shared(quoted_in, path)
        ):
            yield Undecided(start, f"a macro in {path} may make `{name}`", subject)
        else:
            yield _absent(start, name, path, own.names, subject)
        return
    # A page that speaks of BUILD files may have the reader write this one.
    if package and not context.says("BUILD"):
        message = f"`{package}` is no Bazel package: it has no BUILD file"
        yield Contradicted(RULE.id, word.start, word.start + len(subject), message, subject=subject)


def _absent(start: int, name: str, path: str, known: frozenset[str], subject: str) -> Verdict:
    message, fix = f"{path} has no target `{name}`", nearest(name, known)
    return Contradicted(
        RULE.id, start, start + len(name), message, fix, subject, Place(path, 1), cause=subject
    )
