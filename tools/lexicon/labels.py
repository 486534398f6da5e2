"""Which words of the packages are typos."""

import tomllib
from pathlib import Path


def typos(*groups: str) -> set[str]:
    """The words of these groups of typos.toml."""
    labelled = tomllib.loads(Path(__file__).with_name("typos.toml").read_text())
    return {word for group in groups for word in labelled[group].split()}
