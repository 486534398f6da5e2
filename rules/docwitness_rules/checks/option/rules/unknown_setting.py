"""The docs set a CMake option or an environment variable that nothing in the repository reads.

The name must start with the project's name, as settings that the repository declares do. A CMake
option also counts if it nearly is one of the repository's, and its command sets another. Names
that code may put together from parts, and variables that the page goes on to use, are left alone.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.option.context import Context
from docwitness_rules.code.cpp.index import words
from docwitness_rules.code.options.index import declaring, spelled
from docwitness_rules.code.options.settings import settings
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

_BUILD = {"CMakeLists.txt": 'project(nn)\noption(NN_ENABLE_TESTS "Build the tests" OFF)\n'}
RULE = Rule(
    "option/unknown-setting",
    "warning",
    __doc__,
    (
        Example(
            {**_BUILD, "README.md": "Configure with `-DNN_ENABLE_TEST=ON`.\n"},
            (("NN_ENABLE_TEST", "NN_ENABLE_TESTS"),),
        ),
        Example({**_BUILD, "README.md": "Configure with `-DLLVM_ENABLE_LLD=ON`.\n"}),
    ),
)
_NAME = r"([A-Z][A-Za-z\d]*+(?>_[A-Z\d]++)++)(?![\w*<{$])"
DEFINITION = lazy_regex(rf"(?<![\w-])-D ?{_NAME}(?::[A-Z]++)?=")
_VARIABLE = r"(?i:env(?:ironment)?[ -]var(?:iable)?s?)"
VARIABLES = (
    lazy_regex(rf"{_VARIABLE}[\s:`'\"*]++{_NAME}"),
    lazy_regex(rf"\b{_NAME}(?:=\w++)?[`'\"*]*+\s++{_VARIABLE}"),
    lazy_regex(rf"\benviron\[[\"']{_NAME}[\"']\] ?=[^=]"),
)
ASSIGNED = lazy_regex(rf"{_NAME}=")
EXPANDED = lazy_regex(r"(?:\$\{?|%|\$(?i:env)[:{]|(?:getenv|environ\.get)\(.)(\w++)")
# `find_package` reads these, and people name their own folders so.
LOCATION = lazy_regex(r"_(?:DIR|ROOT|HOME|PATH|VERSION)$")
# Projects set options of CMake and of their dependencies too, with these prefixes.
FOREIGN = frozenset({"CMAKE_", "LLVM_", "MLIR_", "CLANG_", "CUDA_", "BUILD_", "PYTHON_"})


def judge(context: Context) -> Iterator[Verdict]:
    options: dict[int, str] = {}
    variables: dict[int, str] = {}
    for passage in context.document.passages:
        if "_" not in passage.text:
            continue
        if "-D" in passage.text:
            options |= {passage.start + m.start(1): m[1] for m in DEFINITION.finditer(passage.text)}
        for pattern in VARIABLES if "env" in passage.text.lower() else ():
            variables |= {passage.start + m.start(1): m[1] for m in pattern.finditer(passage.text)}
    beside_ours = set()
    for command in context.commands:
        variables |= {w.start: m[1] for w in command.assignments if (m := ASSIGNED.match(w.text))}
        given = [m[1] for word in command.words if (m := DEFINITION.match(word.text))]
        sets_ours = any(context.evidence.ask(declaring, name) for name in given)
        if sets_ours and not context.is_elsewhere(command):
            beside_ours.update(given)
    for start, name in options.items():
        if context.has_our_prefix(name) or (name in beside_ours and _prefix(name) not in FOREIGN):
            yield _judge(context, start, name, "build option")
    used = set(EXPANDED.findall(context.document.text)) if variables else set()
    for start, name in variables.items():
        if name not in used and context.has_our_prefix(name):
            yield _judge(context, start, name, "environment variable")


def _prefix(name: str) -> str:
    return f"{name.partition('_')[0]}_"


def _cuts(name: str) -> list[int]:
    return [match.start() for match in re.finditer("_", name)]


def _is_no_plugins(name: str, context: Context) -> bool:
    """`TORCH_XLA_DEBUG` is not Torch's on a page that speaks of torch-xla."""
    project = "[-/ ]".join(name.split("_")[:2])
    return not re.search(rf"(?i)\b{project}\b", context.document.text)


def _judge(context: Context, start: int, name: str, kind: str) -> Verdict:
    evidence = context.evidence
    # Abseil's and JAX's flags are also read from the variable of that name in capitals.
    if context.is_spelled(name) or context.is_spelled(name.lower()):
        return Holds(name)
    if LOCATION.search(name) or evidence.ask(words, name):
        return Undecided(start, f"`{name}` may be a macro, or be read by another tool", name)
    known = {
        option.name
        for path in evidence.ask(declaring, _prefix(name))
        for option in evidence.fact(settings, path) or ()
    }
    fix = nearest(name, known)
    if not fix and not (known and context.has_our_prefix(name) and _is_no_plugins(name, context)):
        return Undecided(start, f"another project may read `{name}`", name)
    # `"NN_" + name`, or `${PROJECT_NAME}_TESTS`.
    parts = [part for cut in _cuts(name) for part in (name[: cut + 1], name[cut:])]
    if not fix and any(evidence.ask(spelled, part) for part in parts):
        return Undecided(start, f"code may put `{name}` together from parts", name)
    message = f"nothing in the repository reads the {kind} `{name}`"
    return Contradicted(RULE.id, start, start + len(name), message, fix, name, cause=name)
