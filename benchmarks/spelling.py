"""Measure spelling: recall beside typos and codespell, and samples of alarms to judge by reading.

`recall` takes a file of fixed typos, one JSON object a line with `repo`, `fix` (a commit), `path`,
`line`, `kind`, `wrong` and `right`, and a folder that holds each repository as `owner+name/repo`.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from harness import git

import docwitness
from docwitness_rules.languages import language_of

Case = dict[str, Any]
# Each pattern gives the path, the line, the word and the first correction.
PEERS = {
    "typos": (["--isolated", "--format", "brief"], r"(.+?):(\d+):\d+: \w+: `(.+?)`[^`\n]*`(.+?)`"),
    "codespell": ([], r"(.+?):(\d+): (\S+) ==> ([\w' ]+)"),
}


class Alarm(NamedTuple):
    path: str
    line: int
    end_line: int
    text: str
    fix: str


def ours(findings: list[docwitness.Finding]) -> list[Alarm]:
    return [Alarm(f.path, f.line, f.end_line, f.text, f.fix or "") for f in findings]


def theirs(peer: str, target: Path) -> list[Alarm]:
    options, pattern = PEERS[peer]
    command = [peer, *options, str(target)]
    printed = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    rows = filter(None, (re.match(pattern, line) for line in printed.split("\n")))
    # Their alarms in images and other data would flatter us.
    return [
        Alarm(row[1], int(row[2]), int(row[2]), row[3], row[4].strip())
        for row in rows
        if language_of(row[1])
    ]


def alarms_on(cases: list[Case], repos: Path) -> Iterator[tuple[str, Case, list[Alarm]]]:
    """What each tool says of the file of each case, before its fix."""
    with tempfile.TemporaryDirectory() as folder:
        files = {}
        for number, case in enumerate(cases):
            repo = repos / case["repo"].replace("/", "+") / "repo"
            before, path = case["fix"] + "^", case["path"]
            report = docwitness.scan(repo, rev=before, paths=[path], select=["spelling"])
            yield "docwitness", case, ours(report.findings)
            patch = git(repo, "diff", before, case["fix"], "--", path)
            yield "bare patch", case, ours(docwitness.lint(patch, select=["spelling"]).fixed)
            file = Path(folder, str(number), Path(path).name)
            file.parent.mkdir()
            file.write_bytes(git(repo, "show", f"{before}:{path}"))
            files[str(file)] = case
        for peer in PEERS:
            alarms = theirs(peer, Path(folder))
            for name, case in files.items():
                yield peer, case, [alarm for alarm in alarms if alarm.path == name]


def recall(options: argparse.Namespace) -> None:
    cases = list(map(json.loads, options.cases.read_text().splitlines()))
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for tool, case, alarms in alarms_on(cases, options.repos):
        on_line = [alarm for alarm in alarms if alarm.line <= case["line"] <= alarm.end_line]
        hits = [alarm for alarm in on_line if set(case["wrong"].split()) <= set(alarm.text.split())]
        right = any(hit.fix.lower() == case["right"].lower() for hit in hits)
        counts[case["kind"], tool].update(cases=1, found=int(bool(hits)), right=int(right))
    for (kind, tool), row in sorted(counts.items()):
        print(f"{kind:9} {tool:11} {row['found']}/{row['cases']}, first fix right {row['right']}")


def precision(options: argparse.Namespace) -> None:
    alarms: dict[str, list[Alarm]] = defaultdict(list)
    for tree in options.trees:
        found = ours(docwitness.scan(tree, select=["spelling"]).findings)
        alarms["docwitness"] += [alarm._replace(path=str(tree / alarm.path)) for alarm in found]
        for peer in PEERS:
            alarms[peer] += theirs(peer, tree)
    for tool, found in alarms.items():
        print(f"\n{tool}: {len(found)} alarms")
        for alarm in random.Random(options.seed).sample(
            sorted(found), min(options.size, len(found))
        ):
            line = Path(alarm.path).read_bytes().splitlines()[alarm.line - 1]
            show(alarm, line.decode(errors="replace"))


def patches(options: argparse.Namespace) -> None:
    """Lint random commits without their repository."""
    choose, alarms = random.Random(options.seed), []
    for repo in options.repos:
        commits = git(repo, "rev-list", "--no-merges", "--min-parents=1", "HEAD").decode().split()
        for commit in choose.sample(commits, min(options.commits, len(commits))):
            if patch := git(repo, "diff", "--no-renames", f"{commit}^", commit):
                found = ours(docwitness.lint(patch, select=["spelling"]).findings)
                # One large commit must not fill the sample.
                alarms += [(repo, commit, a) for a in choose.sample(found, min(len(found), 5))]
    print(f"{len(alarms)} alarms")
    for repo, commit, alarm in choose.sample(alarms, min(options.size, len(alarms))):
        line = git(repo, "show", f"{commit}:{alarm.path}").split(b"\n")[alarm.line - 1]
        show(alarm, line.decode(errors="replace"))


def show(alarm: Alarm, line: str) -> None:
    place = max(line.find(alarm.text.split()[0]), 0)
    around = line[max(place - 50, 0) : place + 50].strip()
    print(f"{Path(alarm.path).name}:{alarm.line} {alarm.text!r} -> {alarm.fix} | {around}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=50, help="alarms in a sample")
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("recall", help="on typos that were later fixed")
    command.add_argument("cases", type=Path)
    command.add_argument("repos", type=Path)
    command.set_defaults(run=recall)
    command = commands.add_parser("precision", help="sample each tool's alarms on work trees")
    command.add_argument("trees", type=Path, nargs="+")
    command.set_defaults(run=precision)
    command = commands.add_parser("patches", help="sample our alarms on bare patches")
    command.add_argument("repos", type=Path, nargs="+")
    command.add_argument("--commits", type=int, default=100, help="of each repository")
    command.set_defaults(run=patches)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
