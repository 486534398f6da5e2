"""The two runs: everything in one snapshot, and the difference that a change makes."""

import functools
from collections.abc import Callable, Iterable, Mapping

from docwitness_rules.config import Config
from docwitness_rules.engine.aftermath import add_aftermath
from docwitness_rules.engine.checking import Outcome
from docwitness_rules.engine.compare import Compared, report_change, report_state
from docwitness_rules.engine.ledger import Ledger, Outcomes, Work
from docwitness_rules.engine.memory import Memory
from docwitness_rules.engine.shards import LostShard
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.registry import select_rules
from docwitness_rules.report import Report, Skipped
from docwitness_rules.rule import Check, Example
from docwitness_rules.snapshot import MISSING, Change, Snapshot, snapshot_of

NO_READER = "it is in no language that is read"


def scan(
    snapshot: Snapshot,
    config: Config,
    workspace: Workspace,
    wanted: Callable[[str], bool] | None = None,
    past: Iterable[Change] | None = None,
) -> Report:
    """`wanted` limits the files that are reported, not those that serve as evidence.

    With `past`, which is as `View.past`, the checks that rest on a change run too.
    """
    return _with_memory(functools.partial(_scan, snapshot, config, workspace, wanted, past))


def lint(change: Change, config: Config, workspace: Workspace) -> Report:
    report = _with_memory(functools.partial(_lint, change, config, workspace))
    for branch in change.merged:
        if report.findings or report.unread:
            against_branch = lint(branch._replace(after=change.after), config, workspace)
            report = _without_inherited(report, against_branch)
    return report


def _with_memory(run: Callable[[bool], Report]) -> Report:
    try:
        return run(True)
    except LostShard:
        return run(False)


def _scan(
    snapshot: Snapshot,
    config: Config,
    workspace: Workspace,
    wanted: Callable[[str], bool] | None,
    past: Iterable[Change] | None,
    remembers: bool,
) -> Report:
    selection = select_rules(config.select, config.ignore)
    tree = Tree(snapshot, config, workspace)
    tree.past = past
    checks = [check for check in selection.checks if not check.reach]
    memory = Memory(tree, remembers=remembers)
    ledger = memory.move_to(tree, all_files=wanted is None)
    paths = None if wanted is None else list(filter(wanted, snapshot.files))
    ledger.refresh(tree, ledger.stale(tree, checks, paths))
    if paths is None:
        found = ledger.look_up_all(checks)
    else:
        found = ledger.look_up(tree, dict.fromkeys(paths, checks))
    aftermath = add_aftermath(
        tree,
        selection,
        lambda path: tree.is_checked(path) and (wanted is None or wanted(path)),
        lambda path: ledger.look_up(tree, {path: checks}).get(path, {}),
        {},
        found,
    )
    memory.save(tree)
    report = aftermath.applied_to(report_state(found, selection.rules))
    return _with_table_failures(report, tree)


def _without_inherited(report: Report, against_branch: Report) -> Report:
    """A merge answers only for what is new to each of its parents."""
    new = {finding.position for finding in against_branch.findings}
    inherited = set(report.unread) - set(against_branch.unread)
    return report._replace(
        findings=[
            finding
            for finding in report.findings
            # A rename shows against one parent only. It is the merge's if the page is from another.
            if finding.position in new
            or (finding.from_change and finding.path in against_branch.changed)
        ],
        skipped=[
            file._replace(harmless=True) if file in inherited else file for file in report.skipped
        ],
    )


def _lint(change: Change, config: Config, workspace: Workspace, remembers: bool) -> Report:
    selection = select_rules(config.select, config.ignore)
    head = Tree(change.after, config, workspace)
    head.change = change
    base = Tree(change.before, config, workspace, head=head)
    if not (touched := change.changed_paths()):
        return report_state({}, selection.rules)
    changed = {path for path in touched if base.is_checked(path) or head.is_checked(path)}

    # A check that cannot drift needs only the changed files.
    checks = [check for check in selection.checks if not check.reach]
    drifting = [check for check in checks if check.drifts]

    def stale(ledger: Ledger, tree: Tree) -> Work:
        others = ledger.stale(tree, drifting, None, but=changed)
        return others.join(ledger.stale(tree, checks, changed))

    memory = Memory(base, remembers=remembers)
    ledger = memory.move_to(base, all_files=bool(drifting))
    ledger.refresh(base, stale(ledger, base))
    memory.move_to(head, all_files=bool(drifting))
    work = stale(ledger, head)
    affected = work.due | dict.fromkeys(changed, checks)
    before = ledger.look_up(base, affected)
    ledger.refresh(head, work)
    after = ledger.look_up(head, affected)

    def standing(path: str) -> dict[Check, Outcome]:
        return ledger.look_up(head, {path: checks if path in changed else drifting}).get(path, {})

    aftermath = add_aftermath(head, selection, head.is_checked, standing, before, after)
    memory.save(head)
    _drop_incomparable(before, after, changed, change.renames)
    passed_over = [
        Skipped(path, "it is excluded" if config.excludes(path) else NO_READER, routine=True)
        for path in touched
        if head.has_text(path) and not head.is_checked(path)
    ]
    compared = Compared(base, head, change.renames, changed, {file.path for file in passed_over})
    report = aftermath.applied_to(report_change(before, after, compared, selection.rules))
    # A change may falsify any file, and any file may hold the evidence.
    said = {file.path for file in report.skipped}
    missing = filter(head.is_checked, change.after.missing - said)
    passed_over += [Skipped(path, MISSING) for path in missing]
    report = report._replace(
        skipped=sorted([*report.skipped, *passed_over]),
        changed=touched,
        settled=aftermath.settled,
    )
    return _with_table_failures(report, head)


def check_example(rule: str, example: Example) -> Report:
    config, after = Config(select=(rule,)), snapshot_of(example.files)
    if not example.before:
        return scan(after, config, Workspace())
    before = snapshot_of({**example.files, **example.before})
    return lint(Change(before, after), config, Workspace())


def _drop_incomparable(
    before: Outcomes, after: Outcomes, changed: set[str], renames: Mapping[str, str]
) -> None:
    """Without a file's old content, its old findings would all look new."""
    for old in before.keys() & changed:
        for check, outcome in before[old].items():
            if outcome.skipped and outcome.skipped.reason.startswith(MISSING):
                path = renames.get(old, old)
                skipped = Skipped(path, f"before the change, {outcome.skipped.reason}")
                after.setdefault(path, {})[check] = Outcome(skipped=skipped)


def _with_table_failures(report: Report, tree: Tree) -> Report:
    return report._replace(failures=sorted({*report.failures, *tree.failures}))
