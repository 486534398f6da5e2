"""Reads a repository's configuration from a snapshot, as data only."""

from docwitness_rules.config import Config
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.snapshot import SYMLINK, Snapshot


def load_config(snapshot: Snapshot) -> Config:
    for path in ("docwitness.toml", "pyproject.toml"):
        if snapshot.files.get(path, SYMLINK) == SYMLINK:
            continue
        try:
            data = snapshot.read(path)
        except UnreadableError as error:
            raise InputError(f"{path}: {error}") from error
        if not isinstance(data, bytes) or (path == "pyproject.toml" and b"docwitness" not in data):
            continue
        import tomllib

        try:
            table = tomllib.loads(data.decode("utf-8-sig"))
        except ValueError as error:
            raise InputError(f"{path}: {error}") from error
        if path == "pyproject.toml":
            table = table.get("tool", {}).get("docwitness", {})
        return Config(
            select=tuple(table.get("select", ())),
            ignore=tuple(table.get("ignore", ())),
            words=tuple(word.lower() for word in table.get("words", ())),
        )
    return Config()
