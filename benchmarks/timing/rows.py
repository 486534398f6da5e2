"""What is timed. Each row is a function of the `Bench` that yields measurements."""

import itertools
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import httpx
from harness import DOCWITNESS, git, last_commits, serving

from docwitness_rules.registry import FAMILIES
from editor import BURST_SECONDS, SENTENCE, Session
from timing import trees
from timing.peers import IN_TURN, peer
from timing.processes import Command, Cost, median, run_often, run_once, total

PATCHES, COMMITS, EDITED_FILES, BACKFILLED = 60, 7, 2, 50


class Measurement(NamedTuple):
    work: str
    repository: str
    ours: Cost
    yardstick: str = ""
    theirs: Cost | None = None
    # Whether the ratio is how many times as long we take, and not how many times as fast we are.
    is_growth: bool = False


def docwitness(*words: str | Path) -> Command:
    return Command((DOCWITNESS, *words))


class Bench:
    def __init__(self, scratch: Path, repeats: int, files: int, copied_bytes: int) -> None:
        self.scratch, self.repeats = scratch, repeats
        self.files, self.copied_bytes = files, copied_bytes
        self.checkouts: dict[str, Path] = {}
        # Several rows have the same yardstick.
        self.peer = cache(self._peer)

    def add(self, repository: Path) -> None:
        name = repository.parent.name if repository.name in ("repo", ".git") else repository.name
        self.checkouts[name] = copy = self.scratch / "checkouts" / name
        git(".", "clone", "--quiet", "--shared", "--no-checkout", str(repository), str(copy))
        git(copy, "read-tree", "HEAD")
        # A clone may lack its largest files. Git names them, and they are left out.
        subprocess.run(["git", "-C", copy, "checkout-index", "--all"], check=False)
        git(copy, "add", "--update")
        # Otherwise the kernel writes the copy to disk while some tool is being timed.
        os.sync()

    def use_home(self, name: str) -> Path:
        os.environ["DOCWITNESS_HOME"] = str(home := self.scratch / "homes" / name)
        return home

    def cold(self, name: str, *options: str, times: int = 0) -> Cost:
        """The cache of a scan with all rules stays, for the rows that need a warm one."""
        home = self.use_home("other" if options else name)
        scan, checkout = docwitness("scan", *options), self.checkouts[name]
        return run_often(scan, checkout, times or self.repeats, lambda: shutil.rmtree(home, True))

    def warm(self, name: str) -> Path:
        if not (home := self.use_home(name)).exists():
            self.cold(name, times=1)
        return home

    def _peer(self, tool: str, name: str) -> Cost:
        return run_often(peer(tool, self.scratch), self.checkouts[name], self.repeats)

    def patches(self, name: str) -> list[Path]:
        """Those of its last commits, the smallest first."""
        checkout, files = self.checkouts[name], []
        for base, head in last_commits(checkout, PATCHES):
            if patch := git(checkout, "diff", base, head):
                files.append(self.scratch / f"{head}.patch")
                files[-1].write_bytes(patch)
        return sorted(files, key=lambda file: file.stat().st_size)

    def one_line_commit(self, name: str, padding: tuple[str, ...], size: int) -> tuple[Cost, Cost]:
        """A warm lint and a warm scan, in this tree with copies from others up to `size` files."""
        own = trees.files_of(self.checkouts[name])
        others = [trees.files_of(self.checkouts[other]) for other in padding]
        files = itertools.chain(own, trees.copies(others, self.copied_bytes))
        with tempfile.TemporaryDirectory(dir=self.scratch) as made:
            repo = Path(made, "repo")
            os.environ["DOCWITNESS_HOME"] = f"{made}/home"
            edits = trees.one_line_edits(own, COMMITS + 1)
            commits = trees.build(repo, itertools.islice(files, size or len(own)), edits)
            run_once(docwitness("scan", "--rev", commits[0]), repo)
            os.sync()
            _, *lints = (
                run_once(docwitness("lint", "--repo", repo, "--base", base, "--head", head), repo)
                for base, head in itertools.pairwise(commits)
            )
            return median(lints), run_once(docwitness("scan", "--rev", commits[-1]), repo)


def cold_scan(bench: Bench) -> Iterator[Measurement]:
    for name in bench.checkouts:
        peers = {tool: bench.peer(tool, name) for tool in IN_TURN}
        theirs = total(peers.values())
        yield Measurement("Cold scan, all rules", name, bench.cold(name), "six peers", theirs)
        yield from (Measurement(f"Peer: {tool}", name, cost) for tool, cost in peers.items())


def spelling(bench: Bench) -> Iterator[Measurement]:
    for name in bench.checkouts:
        ours = bench.cold(name, "--select", "spelling")
        for tool in "codespell", "typos":
            yield Measurement("Spelling alone, cold", name, ours, tool, bench.peer(tool, name))


def rescan(bench: Bench) -> Iterator[Measurement]:
    for name, checkout in bench.checkouts.items():
        bench.warm(name)
        costs = []
        for path, data in trees.one_line_edits(trees.files_of(checkout), COMMITS):
            (checkout / path).write_bytes(data)
            costs.append(run_once(docwitness("scan"), checkout))
        git(checkout, "checkout", "--quiet", ".")
        typos = bench.peer("typos", name)
        yield Measurement("Scan again after one edit", name, median(costs), "typos", typos)


def service(bench: Bench) -> Iterator[Measurement]:
    typos = peer("typos", bench.scratch)
    with (
        serving(bench.scratch / "service") as (address, _),
        httpx.Client(trust_env=False, timeout=None) as client,
    ):
        for name in bench.checkouts:
            ours, theirs = [], []
            for file in bench.patches(name):
                patch, start = file.read_bytes(), time.perf_counter()
                response = client.post(f"{address}/lint", content=patch)
                if response.status_code != httpx.codes.REQUEST_ENTITY_TOO_LARGE:
                    response.raise_for_status()
                    ours.append(Cost(time.perf_counter() - start))
                    theirs.append(run_once(typos.on(file), bench.scratch))
            work = "`POST /lint`, a real commit's patch"
            yield Measurement(work, name, median(ours), "a typos process", median(theirs))


def small_patch(bench: Bench) -> Iterator[Measurement]:
    """The smaller half of the last commits' patches."""
    codespell = peer("codespell", bench.scratch)
    bench.use_home("other")
    for name in bench.checkouts:
        files = bench.patches(name)
        files = files[: len(files) // 2 + 1 : 3]
        ours = median(run_once(docwitness("lint", file), bench.scratch) for file in files)
        theirs = median(run_once(codespell.on(file), bench.scratch) for file in files)
        yield Measurement("`docwitness lint` of a small patch", name, ours, "codespell", theirs)


def backfill(bench: Bench) -> Iterator[Measurement]:
    """The whole process, with the tip in the cache, divided by its commits."""
    for name, checkout in bench.checkouts.items():
        bench.warm(name)
        commits = last_commits(checkout, BACKFILLED)
        seconds, cpu, megabytes = run_once(
            docwitness("backfill", checkout, "--since", commits[0][0]), checkout
        )
        cost = Cost(seconds / len(commits), cpu / len(commits), megabytes)
        yield Measurement("Backfill, a commit", name, cost)


def tenfold(bench: Bench) -> Iterator[Measurement]:
    for name, checkout in bench.checkouts.items():
        size = 10 * git(checkout, "ls-files", "-z").count(0)
        small, _ = bench.one_line_commit(name, (), 0)
        large, _ = bench.one_line_commit(name, (name,), size)
        work = "A one-line commit, warm, ten times the files"
        yield Measurement(work, name, large, "the tree as it is", small, is_growth=True)


def huge(bench: Bench) -> Iterator[Measurement]:
    """The first tree, with copies from all."""
    names = tuple(bench.checkouts)
    lint, scan = bench.one_line_commit(names[0], names, bench.files)
    yield Measurement(f"A one-line commit, warm, {bench.files:,} files", "all", lint)
    yield Measurement(f"A scan, warm, {bench.files:,} files", "all", scan)


def editor(bench: Bench) -> Iterator[Measurement]:
    for name, checkout in bench.checkouts.items():
        session, times = Session(str(bench.warm(name))), []
        for path, data in trees.one_line_edits(trees.files_of(checkout), EDITED_FILES):
            uri, text = (checkout / path).as_uri(), data.decode(errors="replace").rstrip()
            session.edit(uri, 0, text)
            session.settle()
            for version in range(1, 8):
                times.append(session.edit(uri, version, text + SENTENCE[: 3 * version]))
                time.sleep(BURST_SECONDS)
        session.close()
        cost = Cost(*map(statistics.median, zip(*times, strict=True)))
        yield Measurement("An edit in the editor, to its diagnostics", name, cost)


def families(bench: Bench) -> Iterator[Measurement]:
    for family, name in itertools.product(FAMILIES, bench.checkouts):
        cost = bench.cold(name, "--select", family, times=1)
        yield Measurement(f"Cold scan, `{family}` alone", name, cost)


ROWS: dict[str, Callable[[Bench], Iterator[Measurement]]] = {
    "cold": cold_scan,
    "spelling": spelling,
    "rescan": rescan,
    "service": service,
    "patch": small_patch,
    "backfill": backfill,
    "tenfold": tenfold,
    "huge": huge,
    "editor": editor,
    "families": families,
}
