"""The allowed words and skipped paths in a configuration for codespell."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from docwitness.configuration.files import read_text, read_toml, section
from docwitness.configuration.globs import codespell_regex, literal
from docwitness.configuration.inherited import Inherited, strings
from docwitness_rules.errors import InputError
from docwitness_rules.patterns import PathList
from docwitness_rules.snapshot import Snapshot

PRE_COMMIT = ".pre-commit-config.yaml"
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
        settings = _hook_settings(snapshot)
        paths += _paths(settings, "config") + _paths(settings, "toml")
        _read_settings(settings, snapshot, inherited)
    for path in dict.fromkeys(paths):
        with inherited.reading(path):
            _read_settings(_file_settings(snapshot, path), snapshot, inherited)


def _file_settings(snapshot: Snapshot, path: str) -> Settings:
    if path.endswith(".toml"):
        return section(read_toml(snapshot, path, "codespell"), "tool", "codespell") or {}
    text = read_text(snapshot, path, "[codespell]")
    if text is None:
        return {}
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    # Its pattern for a line backtracks over runs of white space.
    text = re.sub(r"[^\S\n]{64,}", " ", text)
    try:
        parser.read_string(text, path)
    except configparser.Error as error:
        raise InputError(" ".join(str(error)[:200].split())) from error
    return parser["codespell"] if parser.has_section("codespell") else {}


def _hook_settings(snapshot: Snapshot) -> Settings:
    """Many projects keep their whole set-up in the arguments of codespell's pre-commit hook."""
    settings: dict[str, list[str]] = {}
    key = ""
    for argument in _hook_arguments(snapshot):
        if argument.startswith("--"):
            key, _, argument = argument[2:].partition("=")
        elif argument.startswith("-"):
            key, argument = SHORT_OPTIONS.get(argument[:2], ""), argument[2:].lstrip("= ")
        settings.setdefault(key, []).extend(filter(None, [argument]))
    return settings


def _hook_arguments(snapshot: Snapshot) -> list[str]:
    text = read_text(snapshot, PRE_COMMIT, "codespell") or ""
    # The hook alone, which ends at a line that is indented no deeper than its dash.
    hook = re.search(r"(?m)^( *+)- ++id: *+['\"]?codespell\b.*(?:\n(?:\1 .*|#.*|$))*+", text)
    if hook is None or "args" not in hook[0]:
        return []
    import yaml

    try:
        return strings(yaml.load(hook[0][: 2**16], yaml.BaseLoader)[0].get("args"))
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError("the arguments of the codespell hook cannot be read") from error


def _read_settings(settings: Settings, snapshot: Snapshot, inherited: Inherited) -> None:
    inherited.words.update(_listed(settings, "ignore-words-list"))
    skipped = _listed(settings, "skip")
    inherited.excludes.append(PathList((codespell_regex(glob), True) for glob in skipped))
    inherited.ignored_text += inherited.usable(strings(settings.get("ignore-regex")))
    multiline = strings(settings.get("ignore-multiline-regex"))
    inherited.ignored_text += inherited.usable(f"(?s){regex}" for regex in multiline)
    inherited.words.update(_lines_in_files(settings, "ignore-words", snapshot))
    lines = _lines_in_files(settings, "exclude-file", snapshot)
    inherited.ignored_text += (rf"(?m)^[ \t]*{literal(line)}[ \t]*$" for line in lines)


def _listed(settings: Settings, key: str) -> list[str]:
    items = re.split(r"[,\n]", ",".join(strings(settings.get(key))))
    return [item for item in (item.strip(" \t\"'") for item in items) if item]


def _paths(settings: Settings, key: str) -> list[str]:
    return list(dict.fromkeys(map(posixpath.normpath, _listed(settings, key))))


def _lines_in_files(settings: Settings, key: str, snapshot: Snapshot) -> list[str]:
    text = "\n".join(read_text(snapshot, path) or "" for path in _paths(settings, key))
    return [line.strip() for line in text.split("\n") if line.strip()]
