"""What CMake files, `pyproject.toml`, `setup.cfg` and `setup.py` declare."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

from docwitness_rules.code.options.records import Manifest, Option
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact

if TYPE_CHECKING:
    from docwitness_rules.document import Document

PACKAGE_FILES = "pyproject.toml", "setup.cfg", "setup.py"
COMMENT_LINE = lazy_regex(r"(?m)^[ \t]*+#.*")
CMAKE_CALL = lazy_regex(
    r'(?im)^[ \t]*+(\w*option|set|project|cmake_minimum_required) *+\(((?>[^()"]++|"[^"]*+")*+)\)'
)
CMAKE_ARGUMENT = lazy_regex(r'"[^"]*+"|[^\s"]++')
VERSION = lazy_regex(r"\d++(?>\.\d++)++")
LOWER_BOUND = lazy_regex(r"(?:>=|~=|\^) *+(\d++(?>\.\d++)++)")
# Not one with a marker, which holds only for some readers.
REQUIREMENT = lazy_regex(
    r"([A-Za-z][\w.-]*+)(?:\[[^\]]*+\])? *+(?:<[^,;]++, *+)?>= *+(\d[\d.]*+)[^;]*+"
)
ENTRY_POINT = lazy_regex(r"([\w.-]++) *+= *+([\w.]++):\w")
PYTHON_KEY = lazy_regex(r"(?m)requires-python|python_requires|^python *+=")
# A longer list is a lock file.
MAX_REQUIREMENTS = 200


@Fact
def manifest(document: Document) -> Manifest:
    if document.language == "cmake":
        return _cmake(document)
    if document.language in ("requirements", "text"):
        lines = (line.partition("#")[0] for line in document.text.split("\n"))
        return Manifest(requirements=_requirements(document, lines))
    readers = {"toml": _pyproject, "ini": _setup_cfg, "python": _setup_py}
    try:
        name, requires, extras, scripts, needs = readers[document.language](document.text)
        bound, key = LOWER_BOUND.search(requires), PYTHON_KEY.search(document.text)
        minimum = Option(bound[1], document.line_of(key.start())) if bound and key else None
        modules = tuple((k, v.partition(":")[0]) for k, v in scripts.items() if isinstance(v, str))
        listed = None if extras is None else tuple(extras)
        return Manifest(str(name), minimum, (), listed, modules, _requirements(document, needs))
    # The file is malformed, or a key holds a value of another type.
    except (ValueError, TypeError, AttributeError, RecursionError):
        return Manifest()


def squeezed(name: str) -> str:
    """Without case and separators, in which a project's names differ."""
    return re.sub(r"[\W_]", "", name).lower()


def _requirements(document: Document, lines: Iterable[str]) -> tuple[Option, ...]:
    matches = filter(None, (REQUIREMENT.fullmatch(line.strip()) for line in lines))
    return tuple(
        Option(
            match[1], document.line_of(max(document.text.find(match[0]), 0)), match[2].strip(".")
        )
        for match in islice(matches, MAX_REQUIREMENTS)
    )


def _cmake(document: Document) -> Manifest:
    project, minimum, options = "", None, []
    for call in CMAKE_CALL.finditer(document.text):
        command, line = call[1].lower(), document.line_of(call.start())
        words = [word.strip('"') for word in CMAKE_ARGUMENT.findall(COMMENT_LINE.sub("", call[2]))]
        if not words:
            continue
        if command == "project":
            project = project or words[0]
        elif command == "cmake_minimum_required":
            if not minimum and (version := VERSION.search(call[2])):
                minimum = Option(version[0], line)
        elif command == "set":
            if "CACHE" in words:
                is_plain = words[2:3] == ["CACHE"] and "FORCE" not in words and "$" not in words[1]
                default = words[1] if is_plain else None
                options.append(Option(words[0], line, default, is_preset=True))
        else:
            # More words make it depend on a condition.
            default = "OFF" if len(words) == 2 and command == "option" else None
            if len(words) == 3 and "$" not in words[2]:
                default = words[2]
            options.append(Option(words[0], line, default))
    return Manifest(project, minimum, tuple(options))


# The name, the Python that it requires, its extras, its scripts and its dependencies.
Package = tuple[Any, Any, Any, Any, Any]


def _pyproject(text: str) -> Package:
    import tomllib

    data = tomllib.loads(text)
    project, poetry = data.get("project", {}), data.get("tool", {}).get("poetry", {})
    is_static = (project or poetry) and "optional-dependencies" not in project.get("dynamic", ())
    return (
        project.get("name") or poetry.get("name", ""),
        project.get("requires-python") or poetry.get("dependencies", {}).get("python", ""),
        [*project.get("optional-dependencies", ()), *poetry.get("extras", ())]
        if is_static
        else None,
        project.get("scripts") or poetry.get("scripts", {}),
        project.get("dependencies", ()),
    )


def _setup_cfg(text: str) -> Package:
    import configparser

    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    section = "options.extras_require"
    return (
        parser.get("metadata", "name", fallback=""),
        parser.get("options", "python_requires", fallback=""),
        parser.options(section) if parser.has_section(section) else None,
        dict(
            ENTRY_POINT.findall(parser.get("options.entry_points", "console_scripts", fallback=""))
        ),
        parser.get("options", "install_requires", fallback="").split("\n"),
    )


def _setup_py(text: str) -> Package:
    import ast

    from docwitness_rules.code.options.calls import callee, parse_python, strings, walk

    tree = parse_python(text)
    given = {
        keyword.arg: keyword.value
        for node in (walk(tree) if tree else ())
        if isinstance(node, ast.Call) and callee(node).endswith("setup")
        for keyword in node.keywords
    }
    name, requires = (getattr(given.get(key), "value", "") for key in ("name", "python_requires"))
    extras = None
    if isinstance(listed := given.get("extras_require"), ast.Dict):
        keys = [key.value for key in listed.keys if isinstance(key, ast.Constant)]
        extras = list(map(str, keys)) if len(keys) == len(listed.keys) else None
    entry_points, needs = (
        strings(ast.walk(given[key])) if key in given else []
        for key in ("entry_points", "install_requires")
    )
    scripts = dict(ENTRY_POINT.findall("\n".join(entry_points)))
    return name if isinstance(name, str) else "", requires, extras, scripts, needs
