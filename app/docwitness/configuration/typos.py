"""The allowed words and excluded paths in a configuration for typos."""

import posixpath
from itertools import pairwise

from docwitness.configuration.files import Table, read_toml, section
from docwitness.configuration.inherited import Inherited, strings
from docwitness.configuration.pre_commit import PRE_COMMIT, read_hook
from docwitness_rules.globs import gitignore_list
from docwitness_rules.snapshot import Snapshot

# In the order in which typos looks, each with the tables that may hold its keys.
SOURCES: dict[str, tuple[tuple[str, ...], ...]] = {
    "typos.toml": ((),),
    "_typos.toml": ((),),
    ".typos.toml": ((),),
    "Cargo.toml": (("workspace", "metadata", "typos"), ("package", "metadata", "typos")),
    "pyproject.toml": (("tool", "typos"),),
}


def read_typos(snapshot: Snapshot, inherited: Inherited) -> None:
    sources = SOURCES
    with inherited.reading(PRE_COMMIT):
        arguments = " ".join(read_hook(snapshot, "typos", inherited)).replace("=", " ").split()
        for option, value in pairwise(arguments):
            if option == "--exclude":
                inherited.spelling_excludes.append(gitignore_list([value]))
            elif option in ("--config", "-c"):
                sources = {posixpath.normpath(value): (("tool", "typos"), ())} | SOURCES
    for path in filter(snapshot.files.__contains__, sources):
        places = sources[path]
        with inherited.reading(path):
            document = read_toml(snapshot, path, "" if () in places else "typos")
            for keys in places:
                if (table := section(document, *keys)) is not None:
                    _read_table(table, inherited)
                    return


def _read_table(table: Table, inherited: Inherited) -> None:
    excluded = strings((section(table, "files") or {}).get("extend-exclude"))
    inherited.spelling_excludes.append(gitignore_list(excluded))
    _read_words(section(table, "default") or {}, inherited)
    for name in section(table, "type") or {}:
        settings = section(table, "type", name) or {}
        _read_words(settings, inherited)
        if settings.get("check-file") is False:
            # Most of the types that typos has built in are named after their extension.
            globs = [f"*.{name}", *strings(settings.get("extend-glob"))]
            inherited.spelling_excludes.append(gitignore_list(globs))


def _read_words(settings: Table, inherited: Inherited) -> None:
    for key in ("extend-words", "extend-identifiers"):
        corrections = section(settings, key) or {}
        inherited.words.update(
            word for word, right in corrections.items() if word.lower() == str(right).lower()
        )
    inherited.ignored_text += inherited.usable(strings(settings.get("extend-ignore-re")))
    for key in ("extend-ignore-words-re", "extend-ignore-identifiers-re"):
        inherited.ignored_words += inherited.usable(strings(settings.get(key)))
