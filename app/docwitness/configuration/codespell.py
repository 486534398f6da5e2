"""The allowed words and skipped paths in a configuration for codespell."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from docwitness.configuration.files import read_text, read_toml, section
from docwitness.configuration.inherited import Inherited, strings
from docwitness.configuration.pre_commit import PRE_COMMIT, read_hook
from docwitness_rules.errors import InputError
from docwitness_rules.globs import codespell_regex, literal
from docwitness_rules.patterns import PathList
from docwitness_rules.snapshot import Snapshot

MAX_SECTION_CHARACTERS = 2**16
SHORT_OPTIONS = {
    "-L": "ignore-words-list",
    "-I": "ignore-words",
    "-S": "skip",
    "-x": "exclude-file",
}
Settings = Mapping[str, Any]


def read_codespell(snapshot: Snapshot, inherited: Inherited) -> None:
    paths = ["pyproject.toml", "setup.cfg", ".codespellrc"]
    with inherited.reading(PRE_COMMIT):
        settings = _as_settings(read_hook(snapshot, "codespell", inherited))
        paths += _paths(settings, "config") + _paths(settings, "toml")
        _read_settings(settings, snapshot, inherited)
    for path in filter(snapshot.files.__contains__, dict.fromkeys(paths)):
        with inherited.reading(path):
            _read_settings(_file_settings(snapshot, path), snapshot, inherited)


def _file_settings(snapshot: Snapshot, path: str) -> Settings:
    if path.endswith(".toml"):
        return section(read_toml(snapshot, path, "codespell"), "tool", "codespell") or {}
    text = read_text(snapshot, path, "[codespell]")
    found = text and re.search(r"(?m)^\[codespell\].*(?>\n(?!\[).*)*+", text)
    if not found:
        return {}
    import configparser

    # The parser's cost grows with the square of a run of white space, and of the number of faults.
    if len(found[0]) > MAX_SECTION_CHARACTERS:
        raise InputError(f"[codespell] is longer than {MAX_SECTION_CHARACTERS} characters")
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(re.sub(r"[^\S\n]{64,}", " ", found[0]), "[codespell]")
    except configparser.Error as error:
        raise InputError(" ".join(str(error)[:200].split())) from error
    return parser["codespell"] if parser.has_section("codespell") else {}


def _as_settings(arguments: list[str]) -> Settings:
    settings: dict[str, list[str]] = {}
    key = ""
    for argument in arguments:
        if argument.startswith("--"):
            key, _, argument = argument[2:].partition("=")
        elif argument.startswith("-"):
            key, argument = SHORT_OPTIONS.get(argument[:2], ""), argument[2:].lstrip("= ")
        settings.setdefault(key, []).extend(filter(None, [argument]))
    return settings


def _read_settings(settings: Settings, snapshot: Snapshot, inherited: Inherited) -> None:
    if not settings:
        return
    inherited.words.update(_listed(settings, "ignore-words-list"))
    skipped = _listed(settings, "skip")
    inherited.spelling_excludes.append(PathList((codespell_regex(glob), True) for glob in skipped))
    inherited.ignored_text += inherited.usable(strings(settings.get("ignore-regex")))
    multiline = strings(settings.get("ignore-multiline-regex"))
    inherited.ignored_text += inherited.usable(f"(?s){regex}" for regex in multiline)
    inherited.words.update(_lines_in_files(settings, "ignore-words", snapshot))
    lines = _lines_in_files(settings, "exclude-file", snapshot)
    if lines:
        any_line = "|".join(map(literal, lines))
        inherited.ignored_text += inherited.usable([rf"(?m)^[ \t]*(?:{any_line})[ \t]*$"])


def _listed(settings: Settings, key: str) -> list[str]:
    if key not in settings:
        return []
    items = re.split(r"[,\n]", ",".join(strings(settings.get(key))))
    return [item for item in (item.strip(" \t\"'") for item in items) if item]


def _paths(settings: Settings, key: str) -> list[str]:
    return list(dict.fromkeys(map(posixpath.normpath, _listed(settings, key))))


def _lines_in_files(settings: Settings, key: str, snapshot: Snapshot) -> list[str]:
    text = "\n".join(read_text(snapshot, path) or "" for path in _paths(settings, key))
    return [line.strip() for line in text.split("\n") if line.strip()]
