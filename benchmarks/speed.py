"""Time docwitness beside the tools that it replaces, in one run, on a git checkout that you name.

typos, codespell, ruff, rumdl and doxygen must be on PATH. The checkout is copied, not changed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
from harness import DOCWITNESS, git, last_commits, serving, usage

import docwitness

DOXYFILE = """\
INPUT = {inputs}
RECURSIVE = YES
QUIET = YES
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = NO
HAVE_DOT = NO
WARN_IF_UNDOCUMENTED = NO
"""
Row = tuple[str, float, str, float]  # the work, our seconds, the yardstick, its seconds


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Bench:
    def __init__(self, scratch: Path, tree: Path, repeats: int) -> None:
        self.scratch, self.repeats = scratch, repeats
        self.tree = self.checkout(tree)
        self.home = scratch / "home"
        os.environ["DOCWITNESS_HOME"] = str(self.home)

    def checkout(self, repo: Path) -> Path:
        copy = Path(tempfile.mkdtemp(dir=self.scratch))
        git(".", "clone", "--quiet", "--shared", str(repo), str(copy))
        # Otherwise the kernel writes the copy to disk while some tool is being timed.
        os.sync()
        return copy

    def forget(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)

    def command(
        self, *words: str | Path, before: Callable[[], object] = int, times: int = 0
    ) -> float:
        def once() -> float:
            before()
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            return timed(lambda: subprocess.run(words, cwd=self.tree, check=False, **quiet))

        return statistics.median(once() for _ in range(times or self.repeats))

    def scans(self) -> Iterator[Row]:
        inputs = " ".join(name for name in ("include", "src") if (self.tree / name).is_dir()) or "."
        (self.scratch / "Doxyfile").write_text(DOXYFILE.format(inputs=inputs))
        typos, codespell = self.command("typos", "--isolated"), self.command("codespell")
        ruff = self.command(
            "ruff", "check", "--isolated", "--no-cache", "--preview", "--select", "DOC102"
        )
        rumdl = self.command("rumdl", "check", "--no-cache", ".")
        doxygen = self.command("doxygen", self.scratch / "Doxyfile")
        spelling = self.command(DOCWITNESS, "scan", "--select", "spelling", before=self.forget)
        cold = self.command(DOCWITNESS, "scan", before=self.forget)
        yield (
            "Scan, all rules, nothing cached",
            cold,
            "typos, ruff, rumdl, Doxygen",
            typos + ruff + rumdl + doxygen,
        )
        yield "Scan, spelling, nothing cached", spelling, "codespell", codespell
        yield "Scan, spelling, nothing cached", spelling, "typos", typos
        edited = self.tree / git(self.tree, "ls-files", "*.py", "*.h").decode().split("\n")[0]
        again = self.command(
            DOCWITNESS,
            "scan",
            before=lambda: edited.write_bytes(edited.read_bytes() + b"\n"),
            times=7,
        )
        yield "Scan again after one file changed", again, "typos", typos

    def patches(self, count: int) -> list[Path]:
        files = []
        for base, head in last_commits(self.tree, count):
            files.append(self.scratch / f"{head}.patch")
            files[-1].write_bytes(git(self.tree, "diff", base, head))
        return files

    def service(self) -> Iterator[Row]:
        files = self.patches(200)
        with (
            serving(self.scratch / "service") as (address, _),
            httpx.Client(trust_env=False) as client,
        ):

            def post(file: Path) -> float:
                patch = file.read_bytes()
                return timed(
                    lambda: client.post(f"{address}/lint", content=patch).raise_for_status()
                )

            ours = statistics.median(map(post, files))
        for peer in ("codespell", "typos"):
            theirs = statistics.median(self.command(peer, file, times=1) for file in files)
            yield f"`POST /lint`, {len(files)} patches, median", ours, f"a {peer} process", theirs

    def small_patch(self, patch: Path) -> Iterator[Row]:
        ours, theirs = (
            self.command(*tool, patch, times=21) for tool in ([DOCWITNESS, "lint"], ["codespell"])
        )
        yield "`docwitness lint` of a small patch, whole process", ours, "codespell", theirs

    def commits(self, tree: Path) -> Iterator[Row]:
        cold = self.command(DOCWITNESS, "scan", "--repo", tree, "--rev", "HEAD", before=self.forget)
        pairs = last_commits(tree, 101)
        seconds = [
            timed(lambda b=b, h=h: docwitness.lint(repo=tree, base=b, head=h)) for b, h in pairs
        ]
        yield (
            "A commit with its repository, warm, median",
            statistics.median(seconds[1:]),
            "a cold scan",
            cold,
        )
        ranges = (("--repo", tree, "--base", base, "--head", head) for base, head in pairs[-31:])
        seconds = [self.command(DOCWITNESS, "lint", *words, times=1) for words in ranges]
        yield "The same as a whole process", statistics.median(seconds[1:]), "a cold scan", cold

    def growth(self) -> Iterator[Row]:
        files = git(self.tree, "ls-files", "-z").decode().split("\0")[:-1]
        tenth = self.checkout(self.tree)
        for path in set(files) - set(files[::10]):
            if not (tenth / path).is_dir():
                (tenth / path).unlink()
        small, large = (
            self.command(DOCWITNESS, "scan", "--repo", t, before=self.forget)
            for t in (tenth, self.tree)
        )
        yield "A tenth of the files", small, "all of them", large
        empty = git(self.tree, "hash-object", "-t", "tree", os.devnull).decode().strip()
        seconds = []
        for step in (100, 10):
            patch = self.scratch / "large.patch"
            patch.write_bytes(git(self.tree, "diff", empty, "HEAD", "--", *files[::step]))
            seconds.append(self.command(DOCWITNESS, "lint", patch))
        yield "A patch of a hundredth of the files", seconds[0], "of a tenth", seconds[1]
        seconds = [
            self.command(
                DOCWITNESS,
                "backfill",
                self.tree,
                "--since",
                f"HEAD~{count}",
                before=self.forget,
                times=1,
            )
            for count in (20, 200)
        ]
        yield "Backfill of 20 commits", seconds[0], "of 200", seconds[1]

    def parts(self) -> None:
        for family in ("spelling", "param", "dtype", "fence", "kernel", "reference"):
            seconds = self.command(
                DOCWITNESS, "scan", "--select", family, before=self.forget, times=1
            )
            print(f"Cold scan, {family} alone: {seconds:.2f} s")
        self.forget()
        with subprocess.Popen(
            [DOCWITNESS, "scan"], cwd=self.tree, stdout=subprocess.DEVNULL
        ) as scan:
            peak = 0.0
            while scan.poll() is None:
                peak = max(peak, usage(scan.pid)[0])
                time.sleep(0.05)
        print(f"Peak memory of a cold scan, all processes: {peak:.0f} MB")
        printed = subprocess.run(
            [DOCWITNESS, "scan", "--format", "json"],
            cwd=self.tree,
            capture_output=True,
            check=False,
        )
        print(f"Warm scans below report {len(json.loads(printed.stdout)['findings'])} findings")
        for option in (
            *(f"--format={name}" for name in ("text", "json", "sarif", "github", "rdjson")),
            "--diff",
        ):
            print(f"Warm scan, {option}: {self.command(DOCWITNESS, 'scan', option):.2f} s")
        print(f"Warm scan, --fix: {self.command(DOCWITNESS, 'scan', '--fix', times=1):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--history", type=Path, help="the repository whose commits are linted")
    parser.add_argument(
        "--patch", type=Path, default=Path(__file__).parent.parent / "examples/stale-docs.patch"
    )
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument(
        "--only", nargs="+", help="of scans, service, patch, commits, growth, parts"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.tree.resolve(), options.repeats)
        groups = {
            "scans": bench.scans(),
            "service": bench.service(),
            "patch": bench.small_patch(options.patch.resolve()),
            "commits": bench.commits((options.history or options.tree).resolve()),
            "growth": bench.growth(),
        }
        print(
            "| Work | docwitness | Yardstick | Its time | Ratio |\n| --- | --- | --- | --- | --- |"
        )
        for name in (name for name in groups if name in (options.only or groups)):
            for work, ours, peer, theirs in groups[name]:
                print(
                    f"| {work} | {ours:.3f} s | {peer} | {theirs:.3f} s | {theirs / ours:.1f}x |",
                    flush=True,
                )
        if "parts" in (options.only or ["parts"]):
            bench.parts()


if __name__ == "__main__":
    main()
