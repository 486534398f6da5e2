"""Builds larger trees, and one-line commits on them, with `git fast-import`."""

import itertools
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness import git

from editor import COMMENTS


class File(NamedTuple):
    path: str
    data: bytes


def files_of(checkout: Path) -> list[File]:
    listed = git(checkout, "ls-files", "-z").decode(errors="surrogateescape").split("\0")
    plain = (p for p in listed if (checkout / p).is_file() and not (checkout / p).is_symlink())
    return [File(path, (checkout / path).read_bytes()) for path in plain]


def copies(trees: list[list[File]], largest: int) -> Iterator[File]:
    """Without end, and each with a blob of its own, so that no cache serves two of them."""
    for copy, (number, files) in itertools.product(range(1, 10_000), list(enumerate(trees))):
        for path, data in files:
            if len(data) <= largest:
                yield File(f"copy{copy}/{number}/{path}", data + b"\n" + b" " * copy + b"\n")


def one_line_edits(files: list[File], count: int) -> list[File]:
    """Files drawn at random, each with a comment added that has a typo."""
    editable = [file for file in files if Path(file.path).suffix in COMMENTS]
    return [
        File(path, data + f"\n{COMMENTS[Path(path).suffix]}We recieve one row.\n".encode())
        for path, data in random.Random(0).sample(editable, min(count, len(editable)))
    ]


def build(folder: Path, files: Iterator[File], edits: list[File]) -> list[str]:
    """A repository with a commit of the files, and one for each edit. Returns those, in order."""
    git(".", "init", "--quiet", "--bare", "--initial-branch=main", str(folder))
    importing = ["git", "-C", folder, "-c", "core.compression=1", "fast-import", "--quiet"]
    with subprocess.Popen(importing, stdin=subprocess.PIPE) as process:
        for changed in files, *([edit] for edit in edits):
            process.stdin.write(b"commit refs/heads/main\ncommitter A <a@a.test> 0 +0000\ndata 0\n")
            for path, data in changed:
                name = path.encode(errors="surrogateescape")
                process.stdin.write(b"M 644 inline %s\ndata %d\n%s\n" % (name, len(data), data))
    return git(folder, "rev-list", "--reverse", "main").decode().split()
