"""Which names the repository's code and scripts know, wherever they stand."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docwitness_rules.code.options.flags import CPP_FLAG, SHELL_FLAG
from docwitness_rules.code.options.manifests import COMMENT_LINE, manifest, squeezed
from docwitness_rules.code.options.marks import (
    ATTRIBUTE_MARKS,
    CPP_FLAG_MARKS,
    PACKAGE_MARK,
    PREFIX_MARKS,
    PYTHON_FLAG_MARKS,
    SUBCOMMAND_MARK,
    VARIABLE_MARKS,
)
from docwitness_rules.code.options.settings import KEYS, pinned_thing, pins, settings
from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import LANGUAGES, PAGES, SCRIPTS, language_of
from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact, Question, View, index, presence

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# In a script: settings and targets. One that is cut by a variable keeps its `_` or `-`.
SCRIPT_NAME = lazy_regex(r"[\w-]++")
# In a program: a setting or a flag at the start of a string.
QUOTED = [
    lazy_regex(rb"%b(?>-D|--)?+([A-Z][A-Z\d]*+_\w*+|(?<=--)[a-z][\w-]*+)" % quote)
    for quote in (b'"', b"'")
]
# LLVM's flags, the values of its enums and the names of passes have no dashes in front.
DASHED = lazy_regex(rb'"([a-z][a-z\d]*+-[\w-]++)"')
# `process.env.NN_LOG` and `envs.NN_LOG`.
AS_ATTRIBUTE = lazy_regex(rb"envs?\.([A-Z]\w++)")
# Of `f"{prefix}_CACHE"`.
NAME_END = lazy_regex(rb"""_(?<=["'}s]_)[A-Z][A-Z\d_]++""")
# Spelled by code that has a library make a variable of each of its settings.
ANY_VARIABLE = "any variable"
# Spelled by CMake that names a target `${PROJECT_NAME}-${tool}`.
ANY_TARGET = "any target"
JOINED_TARGET = lazy_regex(r"add_\w++\(\s*+\$\{\w++\}-\$\{")
DEFINED_FLAG = lazy_regex(rb"DEFINE_\w++\(\s*+[\"']?(\w++)")
QUOTED_FLAG = lazy_regex(r"""--(?<=["']--)[a-z][\w-]*+(?=["'/])""")
SUBCOMMAND = lazy_regex(rb"""command\((?:\s*+name=|[\w.]++, *+(?:name=)?)?\s*+["']([\w-]++)""")
SPELLINGS = {
    "python": [*QUOTED, AS_ATTRIBUTE, DEFINED_FLAG, SUBCOMMAND],
    "cpp": [QUOTED[0], DASHED],
    "tablegen": [QUOTED[0], DASHED],
}
# Few files have what these start with.
NEEDED = {
    AS_ATTRIBUTE: ATTRIBUTE_MARKS,
    DEFINED_FLAG: CPP_FLAG_MARKS,
    SUBCOMMAND: [SUBCOMMAND_MARK],
}
# Scripts and settings in which we read no documentation.
OTHER_SCRIPT = lazy_regex(
    r"(?:^|/)\.?[\w-]++$|\.(?:bat|cmd|ps1|env|nix|just|fish|in)$|Presets\.json$"
    r"|\.(?:def|inc|jl|lua|pl|rb|R)$"
)
# More files without an extension than this are data.
MAX_OTHER_SCRIPTS = 300


@presence(*(LANGUAGES.keys() - {*PAGES, "doxygen", "mlir", "notebook", "xml"}))
def spelled(document: Document) -> set[str]:
    """The settings, targets and flags (without dashes) that any code spells out."""
    if document.language in (*SCRIPTS, "yaml"):
        names = set(_script_names.read(document))
        if document.language == "cmake":
            # Only CMake can put the name of one of its options together.
            names |= {f"cmake {name}" for name in names if "_" in (name[:1], name[-1:])}
            names |= {ANY_TARGET} if JOINED_TARGET.search(document.text) else set()
        return names
    patterns = SPELLINGS.get(document.language, [*QUOTED, AS_ATTRIBUTE])
    patterns = [x for x in patterns if x not in NEEDED or document.triggers.intersection(NEEDED[x])]
    names = {name.decode() for pattern in patterns for name in pattern.findall(document.data)}
    if document.language == "cpp" and not document.triggers.isdisjoint(CPP_FLAG_MARKS):
        names.update(match[1] or match[3] for match in CPP_FLAG.finditer(document.text))
    if not document.triggers.isdisjoint(VARIABLE_MARKS):
        names.update(name.decode() for name in NAME_END.findall(document.data))
    if not document.triggers.isdisjoint(PREFIX_MARKS):
        names.add(ANY_VARIABLE)
    return names


@Fact
def _script_names(document: Document) -> frozenset[str]:
    words = set(SCRIPT_NAME.findall(COMMENT_LINE.sub("", document.text)))
    return frozenset(words | {w.removeprefix("-D").removeprefix("--").rstrip("-") for w in words})


@Question
def in_other_script(view: View, name: str) -> bool:
    return name in view.derived(_other_names)


def _other_names(view: View) -> set[str]:
    paths = [p for p in view.snapshot.files if not language_of(p) and OTHER_SCRIPT.search(p)]
    names: set[str] = set()
    for path in sorted(paths, key=lambda path: (path.count("/"), path))[:MAX_OTHER_SCRIPTS]:
        try:
            names.update(view.fact(_script_names, path) or ())
        except UnreadableError:
            continue
    return names


@index("cpp", "python", "yaml", *SCRIPTS)
def declaring(document: Document) -> set[str]:
    """The keys are settings, their prefixes such as `USE_`, flags such as `--rate`, `project nn`,
    `script nn-run` and `pin llvm`."""
    language, names = document.language, set[str]()
    marks = document.triggers if language in KEYS else frozenset()
    if language in ("cmake", "toml") or (language == "python" and PACKAGE_MARK in marks):
        found = manifest.read(document)
        names.update(option.name for option in found.options)
        names.add(f"project {squeezed(found.project)}")
        names.update(f"script {name}" for name, _ in found.scripts)
    if language == "shell" or not marks.isdisjoint(VARIABLE_MARKS):
        names.update(option.name for option in settings.read(document))
    names |= {f"{name.partition('_')[0]}_" for name in names if " " not in name}
    if language == "python" and not marks.isdisjoint(PYTHON_FLAG_MARKS):
        names.update(QUOTED_FLAG.findall(document.text))
    elif language == "shell":
        names.update(SHELL_FLAG.findall(document.text))
    if language not in KEYS:
        names.update(f"pin {pinned_thing(pin)}" for pin in pins.read(document))
    return names


@index(*KEYS)
def comparing(document: Document) -> set[str]:
    """The keys are strings that a parser tells from others."""
    return {name for pattern in KEYS[document.language] for name in pattern.findall(document.text)}


@Question
def files_ending(view: View, tail: str) -> tuple[str, ...]:
    layout = Layout(view)
    return tuple(path for path in layout.present.ending_with(tail) if path in layout.files)
