"""Runs a command, and measures it with all its child processes."""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

# A process inherits its parent's peak memory, so a small one stands between us and the command.
LAUNCHER = """\
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, used = os.wait4(child, 0)
clock, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
print(os.waitstatus_to_exitcode(status), clock, cpu, used.ru_maxrss / 1024)
"""
# A long run varies little, so a command is not run again once it has had this much time.
ENOUGH_SECONDS = 2


class Command(NamedTuple):
    words: tuple[str | Path, ...]
    # The exit statuses of a run that did its work, with or without findings.
    statuses: tuple[int, ...] = (0, 1)

    def on(self, file: Path) -> "Command":
        return self._replace(words=(*self.words, file))


class Cost(NamedTuple):
    seconds: float
    cpu: float = 0
    # Of the largest process.
    megabytes: float = 0


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def total(costs: Iterable[Cost]) -> Cost:
    seconds, cpu, megabytes = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu), max(megabytes))


def run_once(command: Command, folder: Path) -> Cost:
    """A tool that gives up would look fast, so that ends the benchmark."""
    launch = [sys.executable, "-IS", "-c", LAUNCHER, *command.words]
    done = subprocess.run(launch, cwd=folder, capture_output=True, check=False)
    status, *figures = done.stdout.split() or [-1]
    if int(status) not in command.statuses:
        said = done.stderr.decode(errors="replace")[-2000:]
        sys.exit(f"`{' '.join(map(str, command.words))}` failed in {folder}:\n{said}")
    return Cost(*map(float, figures))


def run_often(
    command: Command, folder: Path, times: int, before: Callable[[], object] = int
) -> Cost:
    costs: list[Cost] = []
    while len(costs) < times and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
        before()
        costs.append(run_once(command, folder))
    return median(costs)
