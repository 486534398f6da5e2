"""An edit evaluates only the files that it reaches, and gives the report of a cold run."""

import random

import pytest

from docwitness_rules.config import Config
from docwitness_rules.engine import ledger, memory
from docwitness_rules.engine.run import lint, scan
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.ops.tablegen import summary
from docwitness_rules.ops.tablegen.catalog import names_in
from docwitness_rules.ops.tablegen.inventory import listed_in
from docwitness_rules.snapshot import Change, Edited, snapshot_of

CONFIG = Config(select=("kernel",))
HEAD = 'include "mlir/IR/OpBase.td"\n'
# The lines of each file. Any may be missing.
LINES = {
    "a/Base.td": [
        'def A : Dialect { let name = "a"; }',
        "class A_Op<string name> : Op<A, name> { let arguments = (ins Index:$input); }",
        'multiclass Pair<string name> { def _lo : A_Op<name # "_lo">; }',
    ],
    "a/Ops.td": [
        'include "a/Base.td"',
        'def Add : A_Op<"add"> { let description = [{ The `inputs` operand. `b.mul` op. }]; }',
        'defm Wide : Pair<"wide">;',
        'def Sub : A_Op<"sub"> { let arguments = (ins Small:$x); }',
    ],
    "b/Ops.td": [
        'def B : Dialect { let name = "b"; }',
        'def Mul : Op<B, "mul"> { let arguments = Add.arguments; }',
        'def Div : Op<B, "div"> { let arguments = Wide_lo.arguments; }',
        "def Small : TypeAlias<I8>;",
    ],
    "c/Ops.td": [
        'include "a/Ops.td"',
        'def C : Dialect { let name = "c"; }',
        'class A_Op<string name> : Op<C, name # "2">;',
        'def Neg : Op<C, "neg">;',
    ],
    "d/Ops.td": ['def D : Dialect { let name = "d"; }', 'def Exp : Op<D, "exp">;'],
}
USES = "a.add", "a.sub", "a.wide_lo", "b.mul", "b.div", "c.neg"
PAGE = "".join(f'# {op}\n\n```mlir\n"{op}"(%x) : (f32) -> ()\n```\n' for op in USES)


class Remembering(Workspace):
    repository = "repository"


@pytest.fixture(autouse=True)
def always_saving(monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)


def whole():
    files = {path: HEAD + "\n".join(lines) for path, lines in LINES.items()}
    return snapshot_of({**files, "ops.md": PAGE})


@pytest.mark.parametrize("seed", range(5))
def test_a_warm_run_equals_a_cold_one(seed):
    rng, workspace, before = random.Random(seed), Remembering(), whole()
    assert scan(before, CONFIG, workspace).findings
    for _ in range(12):
        path = rng.choice(sorted(LINES))
        text = "\n".join(line for line in (HEAD, *LINES[path]) if rng.random() < 0.75)
        # An `include` may also lose its file, or find a namesake.
        path = rng.choice((path, path, path, f"c/{path}"))
        after = Edited(before, {path: text.encode() if rng.random() < 0.8 else None})
        change = Change(before, after)
        assert lint(change, CONFIG, workspace) == lint(change, CONFIG, Workspace())
        assert scan(after, CONFIG, workspace) == scan(after, CONFIG, Workspace())
        before = after


@pytest.mark.parametrize("line", ['def Abs : Op<D, "abs">;', 'include "b/Ops.td"'])
def test_other_dialects_are_not_evaluated(line, monkeypatch):
    workspace, before, evaluated = Remembering(), whole(), set()
    scan(before, CONFIG, workspace)
    identify = summary.identify
    monkeypatch.setattr(summary, "identify", lambda x: evaluated.add(x.origin.path) or identify(x))
    after = Edited(before, {"d/Ops.td": before.read("d/Ops.td") + f"\n{line}".encode()})
    scan(after, CONFIG, workspace)
    assert evaluated == {"d/Ops.td"}


def test_a_new_op_leaves_the_pages_on_its_siblings_alone(monkeypatch):
    page = b"Use `d.exp` on floats.\n"
    workspace, before, checked = Remembering(), Edited(whole(), {"exp.md": page}), set()
    scan(before, CONFIG, workspace)
    check_files = ledger.check_files
    monkeypatch.setattr(ledger, "check_files", lambda x, y: checked.update(y) or check_files(x, y))
    after = Edited(before, {"d/Ops.td": before.read("d/Ops.td") + b'def Abs : Op<D, "abs">;'})
    scan(after, CONFIG, workspace)
    assert checked == {"d/Ops.td"}


UNSEEN = "foreach type = [FromAnotherProject] in def : Rewrite<type>;"


@pytest.mark.parametrize(
    ("loop", "definition", "names"),
    [
        (UNSEEN, 'defvar Names = ["add"];', "Names"),
        (UNSEEN, 'foreach n = [8] in def Add#n { string name = "add"; }', "[Add8.name]"),
        ("foreach n = Widths in def : Rewrite<n>;", 'defvar Names = ["add"];', "Names"),
    ],
)
def test_it_does_not_matter_which_file_is_evaluated_first(loop, definition, names):
    base = [HEAD, 'def A : Dialect { let name = "a"; }', loop, definition]
    ops = [
        "defvar Widths = [8];",
        'include "Base.td"',
        f"foreach n = {names} in def A#n : Op<A, n>;",
    ]
    files = {"Base.td": "\n".join(base), "Ops.td": "\n".join(ops)}
    for first in files:
        tree = Tree(snapshot_of(files), CONFIG, Workspace())
        tree.ask(listed_in, (first,))
        assert tree.ask(names_in, ("a", "op")) == (("add",), True)
