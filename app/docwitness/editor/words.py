"""Adds a word to a repository's configuration, and keeps the rest of that file as it is."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from docwitness.configuration.files import OWN_FILES, read_own_table, section
from docwitness.sources.folder import FolderSnapshot
from docwitness_rules.errors import InputError
from docwitness_rules.snapshot import Edited

CANDIDATES = (*OWN_FILES, "pyproject.toml")


def with_word(root: str, unsaved: Mapping[str, bytes], word: str) -> tuple[str, str]:
    """The name of the file that configures docwitness, and its new text."""
    snapshot = Edited(FolderSnapshot(root, CANDIDATES, {}), unsaved)
    name, known = read_own_table(snapshot) or (OWN_FILES[0], {})
    words = known.get("words", [])
    if not isinstance(words, list):
        raise InputError(f"{name}: `words` must be a list")
    content = snapshot.read(name) if name in snapshot.files else b""
    assert isinstance(content, bytes)
    text = content.decode()
    if word in words:
        return name, text
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    document = tomlkit.parse(text.removeprefix(mark).replace("\r\n", "\n"))
    table: Any = section(document, "tool", "docwitness")
    table = document if table is None else table
    # Not `setdefault`: in a table that the file writes in several parts, it gives a copy.
    if "words" in table:
        table["words"].append(word)
    else:
        table["words"] = [word]
    return name, mark + tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
