"""Reads the data that ships with the rules. `importlib.resources` takes 7 ms to import."""

import os


def shipped_text(module_file: str, name: str) -> str:
    """Of the file with this name beside a module."""
    with open(os.path.join(os.path.dirname(module_file), name), encoding="utf-8") as file:
        return file.read()
