"""Time the GitHub bot against the stand-in on loopback: acknowledgement, check and throughput.

The pull requests are the last commits of a repository, each against its parent. The history
before them is left out, so the first clone is smaller than a real one.
It needs `npm install --prefix tests/github` and PostgreSQL's programs.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from harness import git, last_commits

from docwitness.store.deliveries import count_deliveries, get_delivery

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from postgres import new_database, running_postgres
from standin.fleet import Fleet, wait_for
from standin.project import Event, Project
from standin.server import GitHub

CLIENTS = 32
WARM_UP = 4


class Bench:
    def __init__(self, github: GitHub, folder: Path, repo: Path, commits: int) -> None:
        self.github, self.folder = github, folder
        self.project = Project(github, folder / "origin.git")
        self.changes = list(pairwise(self._replay(repo, commits)))
        for number, (_, head) in enumerate(self.changes, 1):
            self.project.git("update-ref", f"refs/pull/{number}/head", head)

    def _replay(self, repo: Path, commits: int) -> Iterator[str]:
        """Without the files that a partial clone lacks, as git could not serve those."""
        objects = git(repo, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        Path(self.project.git_dir, "objects/info/alternates").write_bytes(objects)
        pairs = last_commits(repo, commits)
        sources = [pairs[0][0], *(head for _, head in pairs)]
        listed = git(repo, "rev-list", "--objects", "--missing=print", "--no-walk", *sources)
        absent = {line[1:] for line in listed.split(b"\n") if line.startswith(b"?")}
        parent = b""
        for source in sources:
            entries = [
                line.split(None, 3) for line in git(repo, "ls-tree", "-r", source).splitlines()
            ]
            files = [b"M %s %s %s\n" % (m, id_, p) for m, _, id_, p in entries if id_ not in absent]
            header = b"commit refs/heads/main\ncommitter Test <test@example.org> 0 +0000\ndata 0\n"
            stream = b"".join([header, parent, b"deleteall\n", *files])
            self.project.git("fast-import", "--quiet", data=stream)
            parent = b"from refs/heads/main^0\n"
            yield self.project.git("rev-parse", "main").strip()

    def pull_requests(self) -> list[Event]:
        return [self.project.pull_request(n, *pair) for n, pair in enumerate(self.changes, 1)]

    @contextmanager
    def fleet(self, database_url: str, **settings: str) -> Iterator[Fleet]:
        with Fleet(self.folder, database_url, self.github.settings("app") | settings) as fleet:
            yield fleet
            if failed := count_deliveries(fleet.database).get("failed"):
                raise SystemExit(f"{failed} jobs failed:\n{fleet.log.read_text()[-2000:]}")

    def time_to_check(self, fleet: Fleet) -> None:
        seconds = []
        for event in self.pull_requests():
            start = time.monotonic()
            fleet.http.post(**event.request()).raise_for_status()
            wait_for(lambda event=event: get_delivery(fleet.database, event.guid).finished_at, 600)
            seconds.append(self.github.checks[-1]["at"] - start)
        first, *rest = seconds
        print(f"delivery to check: first, with the clone, {first:.1f} s; then {spread(rest)}")

    def time_to_acknowledge(self, fleet: Fleet, label: str, count: int) -> None:
        """While the server works on the deliveries that it has taken."""
        rounds = -(-count // len(self.changes))
        requests = [event.request() for _ in range(rounds) for event in self.pull_requests()]

        def send(request: dict) -> float:
            start = time.monotonic()
            fleet.http.post(**request).raise_for_status()
            return time.monotonic() - start

        start = time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as pool:
            seconds = list(pool.map(send, requests[:count]))
        rate = count / (time.monotonic() - start)
        print(
            f"acknowledgement, {label}, {CLIENTS} clients: {rate:.0f} a second; {spread(seconds)}"
        )

    def throughput(self, fleet: Fleet, workers: int) -> None:
        """The first few are not timed: they have each worker clone and read the repository."""
        for number in range(workers):
            fleet.start(f"worker-{number}-of-{workers}")
        events = self.pull_requests()
        for batch in (events[:WARM_UP], events[WARM_UP:]):
            start = time.monotonic()
            for event in batch:
                event.store_in(fleet.database)
            wait_for(lambda: not fleet.open_deliveries(), 900)
        rate = 60 * len(batch) / (time.monotonic() - start)
        print(f"throughput, {workers} worker(s) of one job each: {rate:.0f} pull requests a minute")


def spread(seconds: list[float]) -> str:
    p99 = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
    figures = {"median": statistics.median(seconds), "p99": p99, "worst": max(seconds)}
    return ", ".join(f"{name} {1000 * value:.0f} ms" for name, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a clone, such as Arm Compute Library")
    parser.add_argument("--commits", type=int, default=30)
    parser.add_argument("--deliveries", type=int, default=1000)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        GitHub() as github,
        running_postgres(durable=True) as postgres,
    ):
        bench = Bench(github, Path(folder), options.repo.resolve(), options.commits)
        databases = {"SQLite": f"sqlite:///{folder}/db", "PostgreSQL": new_database(postgres)}
        for label, url in databases.items():
            with bench.fleet(url) as fleet:
                fleet.start("serve")
                wait_for(fleet.is_healthy)
                if label == "SQLite":
                    bench.time_to_check(fleet)
                bench.time_to_acknowledge(fleet, label, options.deliveries)
        for workers in (1, 2):
            with bench.fleet(new_database(postgres), DOCWITNESS_MAX_JOBS_PER_WORKER="1") as fleet:
                bench.throughput(fleet, workers)


if __name__ == "__main__":
    main()
