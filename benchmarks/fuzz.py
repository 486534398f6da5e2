"""Fuzz one of our parsers with atheris: `python benchmarks fuzz TARGET -max_total_time=600`.

The rules' own examples seed the corpus. An input may be refused with an `InputError`; any other
exception, a failed check or a run of over ten seconds is a fault.
"""

import difflib
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["docwitness", "docwitness_rules", "unidiff"]):
    import docwitness.sources.patch_apply
    from docwitness.sources.patch_parse import parse_patch
    from docwitness_rules.config import Config
    from docwitness_rules.engine import run
    from docwitness_rules.engine.workspace import Workspace
    from docwitness_rules.registry import all_rules
    from docwitness_rules.snapshot import Edited, Fragment, Snapshot

    RULES = all_rules()

# A target is a family of rules, or a part of one, named by how its ids start.
FAMILIES = sorted({rule.partition("/")[0] for rule in RULES})
Target = tuple[Callable[[bytes], None], list[bytes]]


def patches() -> Target:
    def attempt(data: bytes) -> None:
        try:
            docwitness.sources.patch_apply.apply_patch(parse_patch(data), Snapshot())
        except docwitness.InputError as error:
            assert "\n" not in str(error)

    hunks = "".join(difflib.unified_diff(["a\n", "b\n"], ["a\n", "c\n"], "a/f.py", "b/f.py"))
    edit = f"diff --git a/f.py b/f.py\nindex 1234567..89abcde 100644\n{hunks}"
    rename = 'diff --git a/f.py "b/g\\303.py"\nrename from f.py\nrename to "g\\303.py"\n'
    mail = "From 0 Mon Sep 17 00:00:00 2001\nSubject: x\n"
    mail += "Content-Transfer-Encoding: quoted-printable\n\n"
    created = "--- /dev/null\n+++ b/n\t1970-01-01 00:00\n@@ -0,0 +1 @@\n+a\n\\ No newline\n"
    seeds = [hunks, edit + rename, f"{mail}---\n 1 file changed\n\n{edit}-- \n2.1\n" * 2, created]
    return attempt, [seed.encode() for seed in seeds]


def checks(prefix: str) -> Target:
    """The first byte picks one file of one example, and whether to read it as a fragment."""
    rules = tuple(rule for rule in RULES if rule.startswith(prefix))
    cases = [(e.files, path) for rule in rules for e in RULES[rule].examples for path in e.files]
    del cases[128:]

    def attempt(data: bytes) -> None:
        number, fragment = divmod(data[0] if data else 0, 2)
        files, path = cases[number % len(cases)]
        contents = {name: text.encode() for name, text in files.items()}
        mutated = (Fragment(9, data[1:]),) if fragment else data[1:]
        snapshot = Edited(Snapshot(complete=not fragment), {**contents, path: mutated})
        report = run.scan(snapshot, Config(select=rules), Workspace())
        assert not report.failures, (path, report.failures)
        report.to_dict()

    return attempt, [bytes([2 * n]) + files[path].encode() for n, (files, path) in enumerate(cases)]


def main() -> None:
    target = sys.argv[1] if len(sys.argv) > 1 else "?"
    if target != "patches" and not any(rule.startswith(target) for rule in RULES):
        sys.exit(f"name a target: patches, {', '.join(FAMILIES)}, or the start of a rule's id")
    attempt, seeds = patches() if target == "patches" else checks(target)
    corpus = Path(tempfile.mkdtemp(prefix="docwitness-fuzz-"))
    # Checks import their parsers on first need, and those must be instrumented too.
    with atheris.instrument_imports(include=["docwitness_rules"]):
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
            attempt(seed)
    options = ["-timeout=10", f"-artifact_prefix={corpus}/", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], str(corpus), *options], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
