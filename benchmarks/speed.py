"""Time docwitness beside the tools that it replaces, in one run, on repositories that you name.

Each is a checkout or a clone, and is copied, not changed. typos, codespell, ruff, rumdl, doxygen,
lychee and sphinx-lint must be on PATH. It runs on Linux. Each measurement goes to standard error
as it is made, and the table of geometric means to standard output.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing.processes import Cost
from timing.rows import ROWS, Bench, Measurement

COLUMNS = "Work", "Time", "CPU", "Memory", "Yardstick", "Its time", "Its CPU", "Ratio", "Worst"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms" if seconds else ""


def mean(costs: list[Cost]) -> Cost:
    """A figure that was not measured stays zero."""
    return Cost(*(geometric_mean(each) if all(each) else 0 for each in zip(*costs, strict=True)))


def ratio(measured: Measurement) -> float:
    speed = measured.theirs.seconds / measured.ours.seconds
    return 1 / speed if measured.is_growth else speed


def cells(group: list[Measurement]) -> list[str]:
    """One row of the table, from the same work on each repository."""
    first, ours = group[0], mean([measured.ours for measured in group])
    memory = f"{ours.megabytes:.0f} MB" if ours.megabytes else ""
    row = [first.work, duration(ours.seconds), duration(ours.cpu), memory, first.yardstick]
    if first.theirs is None:
        worst = max(group, key=lambda measured: measured.ours.seconds)
        return [*row, "", "", "", f"{duration(worst.ours.seconds)}, {worst.repository}"]
    worst = (max if first.is_growth else min)(group, key=ratio)
    return [
        *row,
        *map(duration, mean([measured.theirs for measured in group])[:2]),
        f"{geometric_mean(map(ratio, group)):.2f}x as {'long' if first.is_growth else 'fast'}",
        f"{ratio(worst):.2f}x, {worst.repository}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=list(ROWS), help="these rows")
    parser.add_argument("--repeats", type=int, default=3, help="of a short run; the median counts")
    parser.add_argument("--files", type=int, default=100_000, help="in the tree of the row `huge`")
    parser.add_argument(
        "--copied-bytes",
        type=int,
        default=3000,
        help="larger files are not copied into the grown trees, so that warming them takes less",
    )
    options = parser.parse_args()
    groups: dict[tuple[str, str], list[Measurement]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.repeats, options.files, options.copied_bytes)
        for repository in options.repositories:
            bench.add(repository.resolve())
        for name in options.only:
            for measured in ROWS[name](bench):
                groups.setdefault((measured.work, measured.yardstick), []).append(measured)
                print(measured.repository, *cells([measured])[:-1], sep=" | ", file=sys.stderr)
    for row in COLUMNS, ["---"] * len(COLUMNS), *map(cells, groups.values()):
        print("|", " | ".join(row), "|")
    if {"tenfold", "huge"} & set(options.only):
        print(f"\nTrees were grown with copies of files of up to {options.copied_bytes:,} bytes.")


if __name__ == "__main__":
    main()
