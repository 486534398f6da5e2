"""Replay real commits that renamed a file or a symbol and left a mention of it behind.

A commit counts when `lint` of that commit reports that mention. The commits are listed in
renames.jsonl. `--mine` draws them anew with git alone, so that the choice owes nothing to the
rules. Repositories are looked up as OWNER+NAME in the folders of BENCH_REPOS.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import docwitness

CASES = Path(__file__).with_suffix(".jsonl")
TARGET = 25
# Of one commit, as git greps slowly for many names at once.
MAX_RENAMES = 10
# How many commits to draw from each repository: for files, and for symbols.
QUOTAS = {
    "apache/tvm": (21, 0),
    "nxp-imx/arm-computelibrary-imx": (2, 4),
    "xdslproject/xdsl": (3, 0),
}
PAGE = re.compile(r"\.(?:md|markdown|rst|dox|adoc)$")
COMMENT = re.compile(r"\s*(?://|/?\*|#(?!\s*include))")
# These rightly keep an old name, or are too easy: a `\file` moves with its file.
NOT_A_MENTION = re.compile(r"(?i)change_?log|news|errata|[@\\]file")
DEFINITION = re.compile(r"(?m)^([-+])\s*(?:class|struct|def) (\w{6,})\b(?!;)")
Case = dict[str, str | int]
Left = Iterator[tuple[str, str, str]]  # old name, new name, and a pattern for a mention


def locate(name: str) -> Path:
    for root in os.environ.get("BENCH_REPOS", "").split(os.pathsep):
        folder = Path(root, name.replace("/", "+"))
        if folder.is_dir():
            return folder / "repo" if (folder / "repo").is_dir() else folder
    sys.exit(f"clone {name} into a folder of BENCH_REPOS")


def text_of(repo: Path, *arguments: str) -> str:
    """What git prints, also if it finds nothing or lacks some blobs."""
    done = subprocess.run(["git", "-C", repo, *arguments], capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def renamed_files(repo: Path, commit: str) -> Left:
    listed = text_of(repo, "diff", "-M", "--name-status", "--diff-filter=R", f"{commit}^", commit)
    for line in listed.splitlines():
        _, old, new = line.split("\t")
        if "/" in old:
            yield old, new, rf"(?<![\w/.-])(?:\.\.?/)*{re.escape(old)}(?![\w/])"


def renamed_symbols(repo: Path, commit: str) -> Left:
    """A hunk swaps one definition for another, and the diff defines the old name nowhere else."""
    diff = text_of(repo, "diff", "-M", "-U0", f"{commit}^", commit)
    added = {name for sign, name in DEFINITION.findall(diff) if sign == "+"}
    for hunk in diff.split("\n@@"):
        match DEFINITION.findall(hunk):
            case [("-", old), ("+", new)] if old not in added:
                yield (
                    old,
                    new,
                    rf"(?:[@\\](?:ref|sa|see) |:(?:class|func|meth):`~?)[\w:.]*\b{old}\b",
                )


def left_behind(repo: Path, commit: str, renames: Left) -> Case | None:
    """The first line of a page or a comment that still has one of the old names."""
    listed = list(islice(renames, MAX_RENAMES))
    names = [argument for old, _, _ in listed for argument in ("-e", old)]
    found = text_of(repo, "grep", "-nIF", *names, commit) if names else ""
    still_defined = set(re.findall(r"(?:class|struct|def|using) (\w++)(?!;)", found))
    for row in found.split("\n")[:-1]:
        _, path, line, text = row.split(":", 3)
        if NOT_A_MENTION.search(row) or not (PAGE.search(path) or COMMENT.match(text)):
            continue
        for old, new, pattern in listed:
            if old in text and old not in still_defined and re.search(pattern, text):
                return {"commit": commit, "old": old, "new": new, "path": path, "line": int(line)}
    return None


def draw(name: str, renames: Callable[[Path, str], Left], *filters: str) -> Iterator[Case]:
    repo = locate(name)
    commits = text_of(repo, "log", "--first-parent", "--format=%H", *filters).split()
    random.Random(0).shuffle(commits)
    for commit in commits:
        if case := left_behind(repo, commit, renames(repo, commit)):
            yield {"repo": name, **case}


def mine() -> Iterator[Case]:
    for name, (files, symbols) in QUOTAS.items():
        yield from islice(draw(name, renamed_files, "--no-renames", "--diff-filter=D"), files)
        subjects = "-i", "-E", r"--grep=\b(renam|refactor|port\b)"
        yield from islice(draw(name, renamed_symbols, *subjects), symbols)


def replay(case: dict) -> tuple[bool, bool]:
    """Whether the mention is reported, and whether its fix has the new name."""
    commit = case["commit"]
    report = docwitness.lint(
        repo=locate(case["repo"]), base=f"{commit}^", head=commit, select=["reference"]
    )
    hits = [
        finding
        for finding in report.findings
        if (finding.path, finding.line) == (case["path"], case["line"])
        and case["old"] in finding.text
    ]
    new_name = case["new"].rpartition("/")[2]
    return bool(hits), any(new_name in (finding.fix or "") for finding in hits)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mine", action="store_true", help="draw the commits anew")
    if parser.parse_args().mine:
        with CASES.open("w") as file:
            for case in mine():
                print(json.dumps(case), file=file, flush=True)
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    reported = fixed = 0
    for case in cases:
        found, has_fix = replay(case)
        reported, fixed = reported + found, fixed + has_fix
        if not has_fix:
            print("no fix" if found else "missed", json.dumps(case))
    print(
        f"{reported} of {len(cases)} reported at the commit, {fixed} with the new name as the fix"
    )
    return int(reported < TARGET)


if __name__ == "__main__":
    sys.exit(main())
