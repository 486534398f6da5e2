"""Reads a repository's configuration from a snapshot, as data only."""

from docwitness.configuration.attributes import read_attributes
from docwitness.configuration.codespell import read_codespell
from docwitness.configuration.files import read_own_table
from docwitness.configuration.inherited import Inherited
from docwitness.configuration.typos import read_typos
from docwitness_rules.config import Config
from docwitness_rules.snapshot import Snapshot


def load_config(snapshot: Snapshot) -> Config:
    """Raises `InputError` if our own configuration is wrong. That of other tools never does."""
    inherited = Inherited()
    for read in (read_attributes, read_typos, read_codespell):
        read(snapshot, inherited)
    return inherited.added_to(own_config(snapshot))


def own_config(snapshot: Snapshot) -> Config:
    found = read_own_table(snapshot)
    if found is None:
        return Config()
    from docwitness.configuration.keys import parse_table

    return parse_table(*found, snapshot)
