"""What the benchmarks share: running commands, and a service on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

DOCWITNESS = str(Path(sys.executable).with_name("docwitness"))


def git(repo: str | Path, *arguments: str) -> bytes:
    return subprocess.check_output(["git", "-C", repo, *arguments])


def last_commits(repo: str | Path, count: int) -> list[tuple[str, str]]:
    """Each commit of the first-parent history with its parent before it, oldest first."""
    listed = git(repo, "rev-list", "--first-parent", "--parents", "--reverse", f"-{count}", "HEAD")
    rows = map(str.split, listed.decode().splitlines())
    return [(row[1], row[0]) for row in rows if len(row) > 1]


def process_tree(pid: int) -> list[int]:
    children = []
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            children += map(int, task.read_text().split())
        except OSError:
            continue
    return [pid, *(descendant for child in children for descendant in process_tree(child))]


def usage(pid: int) -> tuple[float, int]:
    """Megabytes (shared pages counted once) and open files of a process and its descendants."""
    kilobytes = files = 0
    for member in process_tree(pid):
        try:
            kilobytes += int(
                Path(f"/proc/{member}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
            )
            files += len(os.listdir(f"/proc/{member}/fd"))
        except (OSError, IndexError):
            continue
    return kilobytes / 1024, files


@contextmanager
def serving(home: str | Path, **settings: str) -> Iterator[tuple[str, int]]:
    """The address and process id of a service that lasts for the block."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {**os.environ, "DOCWITNESS_HOME": str(home), **settings}
    Path(home).mkdir(exist_ok=True)
    with Path(home, "service.log").open("ab") as log:
        process = subprocess.Popen(
            [DOCWITNESS, "serve", "--port", str(port)], env=environment, stderr=log
        )
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            try:
                httpx.get(f"{address}/healthz", trust_env=False).raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.1)
        yield address, process.pid
    finally:
        process.terminate()
        process.wait()
