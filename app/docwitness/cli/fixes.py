"""`--fix` and `--diff`. What they say goes to standard error, beside any format."""

import sys

from docwitness.fixing.patches import render_patch
from docwitness.fixing.planning import Plan, plan_fixes
from docwitness.fixing.writing import write_fixes
from docwitness.formats.wording import counted, printable, troubles
from docwitness.linting import Job
from docwitness.sources.folder import FolderSnapshot
from docwitness_rules.errors import InputError
from docwitness_rules.report import Report
from docwitness_rules.snapshot import Edited


def print_fixes(job: Job, report: Report, *, unsafe: bool) -> None:
    plan = plan_fixes(job.snapshot, report, job.check, unsafe=unsafe)
    patch = render_patch(job.snapshot, plan.contents)
    if sys.stdout.isatty():
        for line in patch.decode(errors="replace").split("\n")[:-1]:
            print(printable(line.removesuffix("\r")))
    else:
        sys.stdout.buffer.write(patch)
    sys.stdout.flush()
    for trouble in troubles(report):
        _say(trouble.sentence)
    _sum_up("Would apply", plan)


def apply_fixes(job: Job, report: Report, *, unsafe: bool) -> tuple[Report, bool]:
    """What is left, and whether the fixes reached what was checked: the index keeps its faults."""
    plan = plan_fixes(job.snapshot, report, job.check, unsafe=unsafe)
    written = {}
    for path, rounds in plan.rounds.items():
        try:
            write_fixes(job.root or ".", path, rounds)
            written[path] = rounds
        except (InputError, OSError) as error:
            _say(f"not fixed: {path}: {error.strerror if isinstance(error, OSError) else error}")
    if len(written) < len(plan.rounds):
        contents = {path: plan.contents[path] for path in written}
        plan = Plan(contents, written, job.check(Edited(job.snapshot, contents)))
    _sum_up("Applied", plan)
    on_disk = isinstance(job.snapshot, FolderSnapshot)
    if written and not on_disk:
        _say("The fixes are in the work tree; stage them with `git add`.")
    return plan.remaining, on_disk


def _sum_up(verb: str, plan: Plan) -> None:
    fixes = sum(len(findings) for rounds in plan.rounds.values() for findings in rounds)
    _say(f"{verb} {counted(fixes, 'fix', 'fixes')} in {counted(len(plan.rounds), 'file')}.")
    left = plan.remaining
    if unsafe := sum(finding.fix is not None and not finding.safe for finding in left.findings):
        _say(f"--unsafe-fixes has {unsafe} more, which you should review.")
    if left.baselined:
        _say(f"--no-baseline also fixes what it can of the {left.baselined} in the baseline.")


def _say(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr)
