"""Reads a repository's configuration from a snapshot, as data only."""

from functools import partial

from docwitness.configuration.attributes import read_attributes
from docwitness.configuration.codespell import read_codespell
from docwitness.configuration.files import read_own_table, read_text
from docwitness.configuration.inherited import Inherited
from docwitness.configuration.typos import read_typos
from docwitness_rules.config import Config
from docwitness_rules.errors import InputError
from docwitness_rules.provenance import vendored_folders
from docwitness_rules.snapshot import Snapshot

# Matching a path can take a step for each wildcard, and each list costs about as much as ten.
MAX_WILDCARDS = 20_000


def load_config(snapshot: Snapshot) -> Config:
    """Raises `InputError` for a fault in our own configuration, but not in another tool's."""
    inherited = Inherited()
    for read in (read_attributes, read_typos, read_codespell):
        read(snapshot, inherited)
    config = inherited.added_to(own_config(snapshot))
    _refuse_costly_paths(config)
    copies = vendored_folders(snapshot.files, partial(_text_if_any, snapshot))
    return config._replace(vendored_folders=copies)


def _text_if_any(snapshot: Snapshot, path: str) -> str:
    try:
        return read_text(snapshot, path) or ""
    except InputError:
        return ""


def own_config(snapshot: Snapshot) -> Config:
    found = read_own_table(snapshot)
    if found is None:
        return Config()
    from docwitness.configuration.keys import parse_table

    return parse_table(*found, snapshot)


def _refuse_costly_paths(config: Config) -> None:
    lists = [config.exclude, *config.inherited_excludes, *config.spelling_excludes]
    lists += [ignore.paths for ignore in config.path_ignores]
    wildcards = sum(regex.count("*") for paths in lists for regex, _ in paths.patterns)
    if wildcards + 10 * len(lists) > MAX_WILDCARDS:
        raise InputError("the configuration and .gitattributes have too many path patterns")
