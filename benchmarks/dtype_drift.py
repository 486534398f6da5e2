"""Add or remove one type in seeded guards of Arm Compute Library, and lint each change.

The right comment is found without the analysis: it is in the header with the source file's name,
documents a parameter with the guarded variable's name, and lists exactly the guard's types.
"""

import argparse
import difflib
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from harness import git

import docwitness

GUARD = re.compile(r"DATA_TYPE\w*_NOT_IN\(\s*&?(\w+),\s*(?:\d,\s*)?((?:DataType::\w+,?\s*)+)\)")
CLAIM = re.compile(
    r"@param\S*\s+(\w+)[^@]*?ata types? supported:\s*((?:[A-Z]\w*\d\w*/?)+)(?=[.\n])"
)
TYPES = ("U8", "S8", "U16", "S16", "U32", "S32", "F16", "F32", "QASYMM8", "QSYMM16")


class Site(NamedTuple):
    path: str
    source: str
    span: tuple[int, int]
    types: tuple[str, ...]
    header: str
    lines: frozenset[int]


def files_with(repo: str, rev: str, pattern: str, glob: str) -> dict[str, str]:
    listed = git(repo, "grep", "-lE", pattern, rev, "--", glob).decode().splitlines()
    return {name.partition(":")[2]: git(repo, "show", name).decode() for name in listed}


def sites(repo: str, rev: str) -> Iterator[Site]:
    """The guards whose comment held before the change."""
    report = docwitness.scan(repo, rev=rev, select=["dtype"])
    unsettled = {(one.path, one.line) for one in (*report.findings, *report.undecided)}
    claims = defaultdict(set)
    for header, text in files_with(repo, rev, "ata types? supported", "*.h").items():
        for match in CLAIM.finditer(text):
            line = text.count("\n", 0, match.start(2)) + 1
            if (header, line) not in unsettled:
                key = PurePosixPath(header).stem, match[1], frozenset(match[2].split("/"))
                claims[key].add((header, line))
    for path, source in files_with(repo, rev, "DATA_TYPE.*_NOT_IN", "*.cpp").items():
        for match in GUARD.finditer(source):
            types = tuple(re.findall(r"::(\w+)", match[2]))
            if found := claims.get((PurePosixPath(path).stem, match[1], frozenset(types))):
                lines = frozenset(line for _, line in found)
                yield Site(path, source, match.span(2), types, min(found)[0], lines)


def mutate(site: Site, rng: random.Random) -> tuple[str, str, str]:
    """The kind of change, the type that it concerns, and the patch."""
    if len(site.types) > 1 and rng.random() < 0.5:
        kind, changed = "remove", rng.choice(site.types)
    else:
        kind, changed = "add", rng.choice([name for name in TYPES if name not in site.types])
    listed = ", ".join(f"DataType::{name}" for name in sorted({*site.types} ^ {changed}))
    after = site.source[: site.span[0]] + listed + site.source[site.span[1] :]
    sides = site.source.splitlines(True), after.splitlines(True)
    return kind, changed, "".join(difflib.unified_diff(*sides, f"a/{site.path}", f"b/{site.path}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("--rev", default="HEAD")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng, tally = random.Random(arguments.seed), Counter[tuple[str, bool]]()
    candidates = list(sites(arguments.repo, arguments.rev))
    rng.shuffle(candidates)
    for number in range(arguments.count):
        site = candidates[number % len(candidates)]
        kind, changed, patch = mutate(site, rng)
        report = docwitness.lint(patch, repo=arguments.repo, base=arguments.rev, select=["dtype"])
        found = any(f.path == site.header and f.line in site.lines for f in report.findings)
        tally[kind, found] += 1
        if not found:
            line = site.source.count("\n", 0, site.span[0]) + 1
            notes = {note.reason for note in report.notes if note.path == site.header}
            print(f"silent: {kind} {changed} at {site.path}:{line}", *notes, flush=True)
    print(f"{len(candidates)} guards have a comment that holds")
    for kind in ("remove", "add"):
        print(f"{kind}: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]} reported")


if __name__ == "__main__":
    main()
