"""Add or remove one type in seeded guards of Arm Compute Library, and check its header again.

The right comment is found without the analysis: it is in the header with the source file's name,
documents a parameter with the guarded variable's name, and lists exactly the guard's types.
When an added type is not reported, it is added to the comment too. If that is reported as too wide,
another guard still refuses the type, so the comment was still true.
"""

import argparse
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from harness import git

import docwitness
from docwitness_rules.report import Finding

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


def findings_on(site: Site, clone: Path, edits: dict[str, str]) -> list[Finding]:
    """The findings on the site's comments while these files have this text."""
    for path, text in edits.items():
        (clone / path).write_text(text)
    report = docwitness.scan(clone, paths=[site.header], select=["dtype"])
    git(clone, "checkout", "-q", "--", *edits)
    return [finding for finding in report.findings if finding.line in site.lines]


def trial(site: Site, clone: Path, rng: random.Random) -> tuple[str, str]:
    """The kind of change, and what came of it."""
    if len(site.types) > 1 and rng.random() < 0.5:
        kind, changed = "remove", rng.choice(site.types)
    else:
        kind, changed = "add", rng.choice([name for name in TYPES if name not in site.types])
    listed = ", ".join(f"DataType::{name}" for name in sorted({*site.types} ^ {changed}))
    edits = {site.path: site.source[: site.span[0]] + listed + site.source[site.span[1] :]}
    if findings_on(site, clone, edits):
        return kind, "reported"
    header = (clone / site.header).read_text()
    edits[site.header] = re.sub(r"(ata types? supported: *)", rf"\1{changed}/", header)
    refusals = [f for f in findings_on(site, clone, edits) if f"rejects {changed}" in f.message]
    line = site.source.count("\n", 0, site.span[0]) + 1
    if kind == "add" and refusals:
        print(f"{changed} at {site.path}:{line} is still refused by", *refusals[0].witness)
        return kind, "still refused by another guard"
    print(f"missed: {kind} {changed} at {site.path}:{line}")
    return kind, "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as clone:
        git(".", "clone", "-q", "--shared", "--no-checkout", arguments.repo, clone)
        git(clone, "checkout", "-q", "HEAD", "--", "*.h", "*.cpp")
        candidates = list(sites(clone, "HEAD"))
        rng.shuffle(candidates)
        chosen = islice(cycle(candidates), arguments.count)
        tally = Counter(trial(site, Path(clone), rng) for site in chosen)
    print(f"{len(candidates)} guards have a comment that holds")
    for (kind, result), count in sorted(tally.items()):
        print(f"{kind}: {count} {result}")


if __name__ == "__main__":
    main()
