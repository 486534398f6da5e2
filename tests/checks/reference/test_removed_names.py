import random

import pytest

import docwitness
from docwitness_rules.changes import words
from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.snapshot import Change, snapshot_of
from docwitness_rules.verdicts import Place

RULE = "reference/removed-name"
POOL = {"nn/pool.py": "def max_pool(x):\n    return x\n"}
RENAMED = {"nn/pool.py": "def pool_max(x):\n    return x\n"}


def lint(before, edits, select=RULE):
    after = {path: text for path, text in (before | edits).items() if text is not None}
    change = Change(snapshot_of(before), snapshot_of(after))
    report = run.lint(change, Config(select=(select,)), Workspace())
    assert report.failures == []
    return report


def found(before, edits):
    return [(finding.text, finding.fix) for finding in lint(before, edits).findings]


def renaming(path, code, old, new, docs):
    before = {path: code.replace("NAME", old), **docs}
    return found(before, {path: code.replace("NAME", new)})


@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("a.py", "class NAME:\n    pass\n", "RowCache", "TileStore"),
        ("a.h", "enum Mode { NAME, kSlow };\n", "kFastPath", "kQuick"),
        ("a.h", "#define NAME(x) (x)\n", "NN_CHECK", "NN_REQUIRE"),
        ("a.h", "class Pool {\n  int NAME;\n};\n", "row_count_", "height_"),
        ("a.hpp", 'static constexpr Property<bool> NAME{"P"};\n', "enable_mmap", "use_mmap"),
        ("A.java", "class A { void NAME() {} }\n", "readRows", "load"),
        ("a.rs", "pub fn NAME(x: u8) {}\n", "read_rows", "load"),
        ("a.go", "func NAME(x int) {}\n", "ReadRows", "Load"),
        ("a.ts", "export function NAME(x) {}\n", "readRows", "load"),
        ("a.proto", "message Row {\n  float NAME = 2;\n}\n", "row_scale", "gain"),
        ("a.td", 'def ReluOp : Toy_Op<"NAME"> {}\n', "leaky_relu", "lrelu"),
        ("a.td", 'def Fuse : Pass<"NAME"> {}\n', "fuse-rows", "merge-rows"),
        ("CMakeLists.txt", 'option(NAME "Stop" OFF)\n', "NN_WERROR", "NN_STRICT"),
        ("CMakeLists.txt", "add_library(NAME a.cc)\n", "nn_core", "nn_base"),
        ("BUILD", 'cc_library(\n    name = "NAME",\n)\n', "nn_core", "base"),
        ("Makefile", "NAME: all\n\techo\n", "check-docs", "verify"),
        ("a.sh", "NAME() {\n  true\n}\n", "set_up", "prepare"),
        ("nn/a.py", 'x = os.environ.get("NAME")\n', "NN_DEBUG", "NN_VERBOSE"),
        ("a.py", 'size = options["NAME"]\n', "batch_size", "batch_rows"),
        ("a.yaml", "train:\n  NAME: 3\n", "max_depth", "levels"),
        ("a.cs", "class A {\n  public void NAME(int x) {\n  }\n}\n", "ReadRows", "Load"),
        ("a.ts", "class A {\n  async NAME(x: number): Promise<void> {\n}}\n", "readRows", "load"),
        ("a.go", "func (p *Pool) NAME(x int) {\n}\n", "ReadRows", "Load"),
        ("a.rs", "enum Mode {\n    Slow,\n    NAME,\n}\n", "FastPath", "FastMode"),
        ("a.rs", "struct Pool {\n    pub NAME: usize,\n}\n", "row_count", "height"),
        ("a.m", "- (void)NAME:(int)x {\n}\n", "readRows", "load"),
        ("a.kt", "val NAME = 3\n", "MAX_ROWS", "LIMIT"),
        ("a.td", 'def Toy_NAME : Toy_Op<"x"> {}\n', "LeakyOp", "RectifyOp"),
        ("a.cc", 'void f() { m.def("NAME(Tensor x) -> Tensor"); }\n', "pool_rows", "shrink"),
        ("a.py", '@register("NAME")\ndef f(): ...\n', "pool_rows", "shrink"),
        ("meson_options.txt", "option('NAME', type: 'boolean')\n", "with_tests", "checks"),
        ("Dockerfile", "ARG NAME=3\n", "BASE_IMAGE", "PARENT"),
        ("pyproject.toml", '[project.scripts]\nNAME = "a:b"\n', "nn-train", "fit"),
    ],
)
def test_each_kind_of_name(path, code, old, new):
    assert renaming(path, code, old, new, {"guide.md": f"Use `{old}` here.\n"}) == [(old, new)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "Call max_pool first.\n"),
        ("a.md", "```python\ny = nn.max_pool(x)\n```\n"),
        ("a.md", "It is max_pool-based.\n"),
        ("a.rst", ".. autofunction:: max_pool\n"),
        ("a.py", '"""Pools.\n\nSee Also\n--------\nmax_pool : Keeps the largest.\n"""\n'),
        ("a.cc", "//===----===//\n// max_pool\n//===----===//\n"),
        ("a.py", '"""Pools.\n\n>>> max_pool(x)\n"""\n'),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": ["max_pool(x)"]}], "nbformat": 4}'),
    ],
)
def test_each_kind_of_mention(path, text):
    (finding,) = lint(POOL | {path: text}, RENAMED).findings
    assert (finding.path, finding.text, finding.fix) == (path, "max_pool", "pool_max")
    assert (finding.witness, finding.from_change) == (Place("nn/pool.py", 1), True)
    assert finding.witness_excerpt.text == "def max_pool(x):"
    assert finding.message == "max_pool was renamed to pool_max"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CHANGELOG.md", "- Add max_pool.\n"),
        ("docs/migration.md", "Calls of max_pool must change.\n"),
        ("a.md", "# Release notes\n\nAdds max_pool.\n"),
        ("a.md", "This page is outdated.\n\nCall max_pool.\n"),
        ("a.md", "It was previously called max_pool.\n"),
        ("a.md", "| max_pool | pool_max |\n"),
        ("a.rst", ".. versionchanged:: 2.0\n   Takes over from max_pool.\n"),
        ("a.md", "See https://example.org/api#max_pool or ops/max_pool.cc.\n"),
        ("a.md", "```python\ndef max_pool(x): ...\nmax_pool(1)\n```\n"),
        ("a.md", "Pass <max_pool> to it.\n"),
        ("a.md", "Call max_pool. <!-- docwitness: ignore[reference/removed-name] -->\n"),
        ("doc/release/release_0.18.rst", "Adds max_pool.\n"),
        ("a.py", "# def test_it(max_pool):\n"),
        ("a.cc", "// y = max_pool(x);\n"),
        ("a.py", '# def f(x):\n#     """Like max_pool."""\n'),
        ("a.cc", "/*\nint max_pool(int x)\n{\n  return x;\n}\n*/\n"),
        ("a.md", "```python\njax.lax.max_pool(x)\n```\n"),
        ("a.md", '```\n  File "a.py", line 3, in f\n    max_pool(x)\n```\n'),
        ("a.md", f"See [max_pool](https://example.org/blob/{'a1' * 20}/a.py).\n"),
        ("a.py", 'def f():\n    """\n    Returns\n    -------\n    max_pool : int\n    """\n'),
        ("a.cc", "/*\ny =\n  max_pool(\n    x,\n    z);\nrun(y);\n*/\n"),
        ("TODO.txt", "- Drop `max_pool` in 2.0.\n"),
        ("a.py", "# if isinstance(x, nn.max_pool):\n"),
        ("a.py", "# max_pool = other\n"),
        ("a.py", "x = 1\n'''def old(x):\n    return max_pool(x)'''\n"),
        ("a.md", '```\ndef Mine : Pass<"max_pool"> {}\n```\n\nNow run `max_pool`.\n'),
        ("a.md", "```mlir\nhw.module @max_pool()\n```\n"),
        ("a.md", "Use snake case, as in max_pool.\n"),
        ("a.py", "# raise Error(max_pool)\n"),
        ("a.h", "// #define max_pool\n"),
        ("skipped.txt", "avg_pool\nmax_pool\n"),
        ("a.mlir", "// COM: CHECK: max_pool\n"),
        ("a.mlir", "// CHECK: max_pool\n"),
    ],
)
def test_what_rightly_keeps_an_old_name(path, text):
    assert found(POOL | {path: text}, RENAMED) == []


def test_what_the_change_itself_writes_is_meant():
    before = POOL | {"a.md": "Call max_pool on the rows of a tile.\n"}
    edited = "Call max_pool on the rows of each tile.\n\nThink of max_pool in NumPy.\n"
    assert [f.line for f in lint(before, RENAMED | {"a.md": edited}).findings] == [1]


@pytest.mark.parametrize(
    "edits",
    [
        {"nn/other.py": POOL["nn/pool.py"]},
        {"ops.json": '["max_pool"]'},
        {"nn/max_pool.py": "x = 1\n"},
        {"nn/make.py": 'for kind in ("max", "min"):\n    globals()[f"{kind}_pool"] = make(kind)\n'},
        {"ops.cc": "POOLING(max)\n"},
        {"ops.td": 'def MaxPool : Op<"pool"> {}\n'},
    ],
)
def test_a_name_that_moved_or_is_now_made_is_not_removed(edits):
    before = POOL | {"a.md": "Call max_pool.\n", "ops.h": "#define POOLING(k) int k##_pool();\n"}
    assert found(before, {"nn/pool.py": ""}) == [("max_pool", None)]
    assert found(before, {"nn/pool.py": "", **edits}) == []


def test_a_message_does_not_keep_a_name_alive():
    code = 'def NAME(x):\n    raise ValueError("max_pool needs at least one row")\n'
    docs = {"a.md": "Call max_pool.\n"}
    assert renaming("a.py", code, "max_pool", "pool_max", docs) == [("max_pool", "pool_max")]


@pytest.mark.parametrize("new", ["_max_pool", "max_pool_classic"])
def test_a_name_that_goes_to_a_wrapper_is_not_renamed(new):
    code = 'def NAME(x):\n    """See max_pool."""\n    return x\n'
    before = {"a.py": code.replace("NAME", "max_pool")}
    edits = {"a.py": code.replace("NAME", new), "b.py": "def max_pool(x): ...\n"}
    assert found(before, edits) == []


def test_the_new_name_is_that_of_the_declaration():
    before = {"a.py": "def print_stage(x): ...\n", "b.py": "print_stage(1)\nprint_stage(2)\n"}
    edits = {"a.py": "def get_stage(x): ...\n", "b.py": "print(1)\nprint(2)\n"}
    assert found(before | {"a.md": "Call print_stage.\n"}, edits) == [("print_stage", "get_stage")]


def test_a_function_that_stood_beside_it_is_not_its_new_name():
    code = "int one(int x) { return x; }\nint two(int x) { return x; }\n"
    before = {"a.h": code.replace("one", "allow_rows"), "a.md": "Call allow_rows.\n"}
    after = code.replace("two", "three").replace("one", "two")
    assert found(before, {"a.h": after}) == [("allow_rows", None)]


def test_a_field_that_other_types_keep_counts_near_its_class():
    far = "\n" * 20 + "// Aligns the `byte_offset` of a tensor.\nvoid align();\n"
    code = "// Has a `byte_offset`.\nstruct Field {\n  int NAME;\n};\n" + far
    others = {"b.h": "struct Tensor { int byte_offset; };\n"}
    assert len(renaming("a.h", code, "byte_offset", "offset", others)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_updated_word_lists_equal_new_ones(seed, monkeypatch):
    monkeypatch.setattr(words, "BLOCKS", 3)
    rng, values, files = random.Random(seed), {}, {}
    for _ in range(30):
        path, text = rng.choice("abcdefgh"), "\n".join(["^", *rng.sample("uvwxyz", 2), "$"])
        removed = {path: files.pop(path)} if path in files else {}
        added = {path: text} if rng.random() < 0.7 else {}
        words.WORD_LISTS.update(values, removed, added)
        files |= added
        words.WORD_LISTS.update(fresh := {}, {}, files)
        assert values == fresh


def test_a_function_that_is_commented_out_is_no_doc():
    assert found(POOL, {"nn/pool.py": "# def max_pool(x):\n#     Like max_pool.\n"}) == []


def test_an_ops_attribute_counts_where_the_op_is_named():
    code = 'def RunOp : Toy_Op<"run_all"> {\n  let arguments = (ins I64Attr:$num_rows);\n}\n'
    docs = {"a.md": "`toy.run_all` takes num_rows.\n", "spec.md": "A grid has num_rows rows.\n"}
    report = lint({"a.td": code, **docs}, {"a.td": code.replace("I64Attr:$num_rows", "")})
    assert [finding.path for finding in report.findings] == ["a.md"]


def test_a_name_that_leaves_one_backend_is_not_the_outer_packages():
    code = "class Variable: ...\n"
    before = {f"nn/{folder}__init__.py": "" for folder in ("", "backend/", "backend/cpu/")}
    before |= {
        "nn/backend/cpu/core.py": code,
        "nn/gpu.py": code,
        "a.md": "Use nn.backend.Variable.\n",
    }
    assert found(before, {"nn/backend/cpu/core.py": ""}) == []


def test_a_local_that_gives_way_to_an_unlike_one_leaves_its_notion():
    code = "def f():\n    # Set up the row_pipeline.\n    NAME = make(1, 2)\n"
    others = {"b.py": "row_pipeline = 1\n"}
    assert renaming("a.py", code, "row_pipeline", "handle", others) == []
    assert len(renaming("a.py", code, "row_pipeline", "rows_pipeline", others)) == 1


def test_a_setting_that_is_now_built_from_a_prefix_is_not_renamed():
    before = {"a.py": 'os.getenv("NN_CACHE_DIR")\n', "a.md": "Set NN_CACHE_DIR.\n"}
    assert found(before, {"a.py": 'os.getenv(f"{prefix}_CACHE_DIR")\n'}) == []


def test_a_module_is_a_name():
    before = {"net/row_cache.py": "x = 1\n", "a.md": "Import net.row_cache for that.\n"}
    before["b.md"] = "The device has `row_cache.flush`.\n"
    assert found(before, {"net/row_cache.py": None}) == [("row_cache", None)]


def test_a_docstring_may_call_its_result_after_a_former_local():
    code = 'def f():\n    """\n    row_sums : int\n    """\n    NAME = 1\n    return NAME\n'
    assert renaming("a.py", code, "row_sums", "sums_of_rows", {}) == []


def test_a_module_that_git_saw_renamed_has_its_new_name(repo):
    base = repo.commit({"nn/row_cache.py": "x = 1\n", "a.md": "Import nn.row_cache.\n"})
    head = repo.commit({"nn/row_cache.py": None, "nn/store.py": "x = 1\n"})
    (finding,) = docwitness.lint(repo=repo.path, base=base, head=head, select=[RULE]).findings
    assert finding.fix == "store"


def test_a_renamed_flag_counts_where_it_is_quoted_alone():
    code, docs = 'p.add_argument("--NAME")\n', {"a.md": "Pass `--dry-run` to see it first.\n"}
    assert len(renaming("train.py", code, "dry-run", "pretend", docs)) == 1


def test_a_short_name_needs_markup_in_sources_that_never_used_it():
    docs = {"a.md": "Set out_stride.\n", "b.cc": "// Steps by out_stride.\n"}
    docs |= {"c.cc": "// See `out_stride`.\n", "d.cc": "/// @param out_stride The step.\n"}
    report = lint({"a.h": "#define out_stride 4\n", **docs}, {"a.h": "\n"})
    assert [finding.path for finding in report.findings] == ["a.md", "c.cc"]


def test_what_one_file_used_and_many_speak_of_is_a_notion():
    docs = {f"{n}.cc": "// Steps by out_row_stride.\n" for n in range(9)}
    assert found({"a.h": "#define out_row_stride 4\n", **docs}, {"a.h": "\n"}) == []


def test_the_helpers_of_a_deleted_folder_count_where_it_is_named():
    docs = {"spec.md": "Holds if is_complex(x).\n", "a.md": "The runner has is_complex.\n"}
    report = lint({"runner/util.h": "bool is_complex();\n", **docs}, {"runner/util.h": None})
    assert [finding.path for finding in report.findings] == ["a.md"]


def test_a_name_that_may_be_a_term_needs_markup():
    code = "struct ShiftLeft {};\nstruct ShiftRowsLeft {};\n"
    docs = {"a.md": "A ShiftLeft doubles.\nSee `ShiftLeft`,\nand ShiftRowsLeft.\n"}
    findings = lint({"a.h": code, **docs}, {"a.h": "\n"}).findings
    assert [(f.line, f.severity) for f in findings] == [(2, "warning"), (3, "warning")]


def test_a_name_that_may_be_a_term_counts_unmarked_in_its_own_component():
    docs = {"lib/sv/a.cc": "// CaseOp\n", "lib/hw/a.cc": "// CaseOp\n// `CaseOp`\n"}
    before = {"include/sv/ops.h": "class CaseOp {};\n", **docs}
    findings = lint(before, {"include/sv/ops.h": "class CasesOp {};\n"}).findings
    assert [(f.path, f.line) for f in findings] == [("lib/hw/a.cc", 2), ("lib/sv/a.cc", 1)]
    docs["lib/sv/b.cc"] = "// `CaseOp`\n"
    assert len(renaming("lib/sv/ops.cc", "class NAME {};\n", "CaseOp", "CasesOp", docs)) == 1


def test_a_removed_word_needs_the_qualifier_of_its_home():
    docs = {"a.md": "Write `hough`, or hough(),\nor cv.hough,\nor nn.hough.\n"}
    findings = lint({"nn.py": "def hough(x): ...\n", **docs}, {"nn.py": "\n"}).findings
    assert [finding.line for finding in findings] == [3]


def test_a_removed_local_counts_where_its_function_quotes_it():
    code = "def f(x):\n    # Fill `row_sums`.\n    # Add row_sums.\nLOCAL    return x\n"
    code += "\n\ndef g():\n    # Like `row_sums`.\n    pass\n"
    before, after = (code.replace("LOCAL", line) for line in ("    row_sums = x.sum()\n", ""))
    findings = lint({"a.py": before, "a.md": "`row_sums`\n"}, {"a.py": after}).findings
    assert [(f.path, f.line, f.fix) for f in findings] == [("a.py", 2, None)]


def test_a_removed_parameter_counts_in_its_function():
    code = "// `row_gap`, row_gap.\nvoid f(int a PARAMETER) {}\n\n// `row_gap`\nvoid g() {}\n"
    before, after = (code.replace(" PARAMETER", text) for text in (", int row_gap", ""))
    assert [f.line for f in lint({"a.cc": before}, {"a.cc": after}).findings] == [1]


@pytest.mark.parametrize(
    ("path", "kept", "removed", "sign"),
    [
        ("conf/train.yaml", "rate: 1\n", "max_depth: 3\n", "train.yaml"),
        ("train.toml", "rate = 1\n", "max_depth = 3\n", "train.toml"),
        ("a.py", 'f(cfg["leaf_size"])\n', 'f(cfg["max_depth"])\n', "leaf_size"),
        ("a.py", 'f(self.config.get("leaf_size"))\n', 'f(config.get("max_depth"))\n', "leaf_size"),
        (
            "a.cc",
            'int a = options.at("leaf_size");\n',
            'int b = options["max_depth"];\n',
            "leaf_size",
        ),
    ],
)
def test_a_removed_key_counts_beside_its_file_or_its_fellows(path, kept, removed, sign):
    docs = {"a.md": f"See {sign}.\n\nSet `max_depth`:\n\n```yaml\nmax_depth: 2\n```\n"}
    docs["b.md"] = "A forest has `max_depth`.\n"
    findings = lint({path: kept + removed, **docs}, {path: kept}).findings
    assert [(f.path, f.line) for f in findings] == [("a.md", 3), ("a.md", 6)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("struct RowInfo {};\nint f(RowInfo a, int b);\n", "int f(lib::RowsInfo a, int b);\n"),
        (
            "struct RowInfo {};\nstruct ColInfo {};\nint f(RowInfo a, int b);\n",
            "struct ColInfo {};\nint f(ColInfo a, int b);\n",
        ),
    ],
)
def test_what_callers_went_over_to_is_no_new_name(before, after):
    assert found({"a.h": before, "a.md": "`RowInfo`\n"}, {"a.h": after}) == [("RowInfo", None)]


def test_a_variable_that_gains_a_word_is_still_called_so_in_prose():
    code = "/// Updates cell_state.\n/// @param cell_state The input.\nvoid f(int NAME);\n"
    assert len(renaming("a.h", code, "cell_state", "cell_state_in", {})) == 1
    assert len(renaming("a.h", code, "cell_state", "cell_value", {})) == 2


def test_a_short_field_counts_in_other_sources_beside_its_class():
    docs = {"b.cc": "// Holds a row_index.\n", "c.cc": "// The row_index of a Pool.\n"}
    code = "struct Pool { int NAME; };\n"
    assert len(renaming("a.h", code, "row_index", "row_number", docs)) == 1


def test_a_parameter_counts_elsewhere_only_if_its_function_stays():
    before = {"a.h": "void pack(int row_sums);\n", "b.md": "Give pack the row_sums.\n"}
    before["b.cc"] = "// Like pack, fills row_sums.\n"
    assert found(before, {"a.h": "void pack();\n"}) == [("row_sums", None)]
    assert found(before, {"a.h": "void other();\n"}) == []


def test_a_removed_field_counts_where_its_class_is_named():
    docs = {"a.md": "Pool has _row_kernel.\n", "b.md": "Give your layer a _row_kernel.\n"}
    report = lint(
        {"a.h": "class Pool { int _row_kernel; };\n", **docs}, {"a.h": "class Pool {};\n"}
    )
    assert [finding.path for finding in report.findings] == ["a.md"]


def test_a_file_may_speak_of_what_it_used_and_others_still_have():
    code = "// The inputs are TensorInfo.\nint rank(const NAME &x, int axis, int step);\n"
    others = {"b.h": "class TensorInfo {};\nclass TensorInfoBase {};\n"}
    assert renaming("a.h", code, "TensorInfo", "TensorInfoBase", others) == []


def test_a_value_that_the_change_goes_on_writing_about_is_not_renamed():
    before = {"a.py": "T = ['int8_t', 1, 2, 3]\n", "a.md": "Adds int8_t values.\n"}
    edits = {"a.py": before["a.py"].replace("int8_t", "i8_t")}
    assert found(before, edits) == [("int8_t", "i8_t")]
    assert (
        found(before, edits | {"a.md": "Adds int8_t values.\n\nA byte is read as int8_t.\n"}) == []
    )


@pytest.mark.parametrize(
    ("before", "after", "docs"),
    [
        ("class RowModel {};\n", "\n", "```\nclass RowModel : Model {};\nRowModel m;\n```\n"),
        (
            "struct Pool { int rowSums; };\n",
            "struct Pool { int getRowSums(); };\n",
            "Pool's rowSums",
        ),
        ('auto m = "Do use the CudnnLSTM";\n', 'auto m = "Do use the CuDNNLSTM";\n', "CudnnLSTM"),
        (
            "void f() {\n  // Sum row_sums.\n  int row_sums = 1;\n}\n",
            "void f() {\n  // Sum row_sums.\n}\n",
            "",
        ),
    ],
)
def test_what_shows_no_removal(before, after, docs):
    assert found({"a.h": before, "a.md": docs}, {"a.h": after}) == []


def test_a_word_that_only_a_message_had_is_no_name():
    code = '// Loads what CudnnLSTM saved.\nauto hint = "Please use the NAME for this";\n'
    assert renaming("a.cc", code, "CudnnLSTM", "CuDNNLSTM", {}) == []


def test_an_ordinary_word_needs_markup_or_a_qualifier():
    docs = {"a.md": "We erode rocks.\n\nCall `erode`,\nor nn.erode,\nor erode().\n"}
    before = {"nn.py": "def erode(x): ...\n", **docs}
    findings = lint(before, {"nn.py": "def shrink(x): ...\n"}).findings
    assert [finding.line for finding in findings] == [3, 4, 5]


def test_a_flag_counts_where_its_program_is_named():
    code = 'parser.add_argument("NAME")\n'
    docs = {"a.md": "```sh\npython train.py --dry-run\n```\n", "b.md": "Use `pip --dry-run`.\n"}
    docs["c.md"] = "Before train.py:\n\n```sh\npip install \\\n  --dry-run\n```\n"
    assert renaming("train.py", code, "--dry-run", "--pretend", docs) == [
        ("--dry-run", "--pretend")
    ]
    docs = {"a.md": "Run `train.py --fast` to be fast.\n"}
    assert renaming("train.py", code, "--fast", "--quick", docs) == [("--fast", "--quick")]


def test_another_projects_name_still_exists():
    docs = {"a.md": "Set CUDA_HOME, and see np.allclose_rows.\n"}
    code = 'home = os.environ["CUDA_HOME"]\nnp.allclose_rows(x)\n'
    assert found({"nn/a.py": code, "cuda/a.cu": "", **docs}, {"nn/a.py": "x = 1\n"}) == []
    own = {"nn/a.py": 'os.getenv("NN_HOME")\n', "a.md": "Set NN_HOME.\n"}
    assert found(own, {"nn/a.py": "x = 1\n"}) == [("NN_HOME", None)]


def test_another_projects_name_counts_only_in_the_files_that_gave_it_up():
    code, docs = "auto y = convert(x, NAME, 1);\n", {"c.cc": "// As CV_BGR2GRAY does.\n"}
    before, after = (
        {path: code.replace("NAME", name) for path in ("a.cc", "b.cc")}
        for name in ("CV_BGR2GRAY", "COLOR_BGR2GRAY")
    )
    assert found(before | docs, after) == []


def test_parameters_and_locals_count_within_their_scope():
    code = "def halve(NAME):\n    # Halve row_count.\n    return NAME / 2\n"
    other = "\n\ndef g(row_count):\n    # Double row_count.\n    return row_count * 2\n"
    docs = {"a.md": "The shape is row_count x 3.\n"}
    assert renaming("a.py", code + other, "row_count", "rows", docs) == [("row_count", "rows")]
    docs["b.md"] = "```python\nhalve(row_count=3)\n```\n"
    assert len(renaming("a.py", code, "row_count", "rows", docs)) == 2


def test_a_name_that_other_code_keeps_counts_in_the_file_that_renamed_it():
    code = "// AddOp\n\n// Unlike arith::AddOp, it wraps.\nclass NAME {};\n"
    others = {"b.h": "// AddOp\nclass AddOp {};\n"}
    assert renaming("a.h", code, "AddOp", "SumOp", others) == [("AddOp", "SumOp")]
    assert renaming("tests/a.h", code, "AddOp", "SumOp", others) == []


@pytest.mark.parametrize(
    ("new", "paths"), [("LinkDriver", ["tests/test_a.py"]), ("RunDriverBase", [])]
)
def test_a_file_that_follows_a_rename_meant_the_renamed_one(new, paths):
    codes = {"a.py": "class NAME: ...\n", "tests/test_a.py": '"""Tests RunDriver."""\nNAME(1, 2)\n'}
    before, after = (
        {path: code.replace("NAME", name) for path, code in codes.items()}
        for name in ("RunDriver", new)
    )
    before["b.cc"] = "// RunDriver\nclass RunDriver {};\n"
    assert [finding.path for finding in lint(before, after).findings] == paths


def test_a_constructors_parameter_counts_in_the_doc_of_its_class():
    code = 'class A:\n    """Has row_gap."""\n\n    def __init__(self, NAME):\n        f(NAME)\n'
    assert len(renaming("a.py", code, "row_gap", "line_gap", {"b.py": "row_gap = 1\n"})) == 1


def test_a_to_do_may_name_what_was_removed():
    before = POOL | {"a.py": "# TODO: support `max_pool`.\n"}
    assert found(before, {"nn/pool.py": ""}) == []
    assert found(before, RENAMED) == [("max_pool", "pool_max")]


def test_an_examples_module_is_not_what_pages_mean():
    before = {"examples/max_pool.py": "x = 1\n", "a.md": "Call `max_pool`.\n"}
    assert found(before, {"examples/max_pool.py": None}) == []


def test_a_name_that_lives_on_needs_markup_if_its_new_name_is_unlike():
    code = (
        "// An InvalidValue operand.\n// See `InvalidValue`.\nenum Kind { Unknown, NAME, Full };\n"
    )
    others = {"b.h": "class InvalidValue {};\n"}
    assert len(renaming("a.h", code, "InvalidValue", "Unwritten", others)) == 1


def test_a_member_whose_name_lives_on_needs_its_class():
    others = {"b.h": "class Conv { void run(); };\n", "a.md": "Pool::run calls\nConv::run.\n"}
    assert renaming("a.h", "class Pool { void NAME(); };\n", "run", "go", others) == [("run", "go")]


def test_a_place_that_another_rule_reports_is_one_finding():
    before = POOL | {"nn/__init__.py": "", "a.rst": ":func:`nn.pool.max_pool`\n\nUse max_pool.\n"}
    report = lint(before, RENAMED, "reference")
    assert [finding.rule for finding in report.findings] == ["reference/dead-symbol", RULE]
    assert report.covered[report.findings[0].position].cause == report.findings[1].cause


def test_a_change_that_removes_only_locals_reads_no_other_file(monkeypatch):
    monkeypatch.setattr(words.WORD_LISTS, "keys", None)
    code = "def max_pool(x):\n    NAME = x\n    return NAME\n"
    assert renaming("a.py", code, "row_sum", "row_total", {"a.md": "Call max_pool.\n"}) == []


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("# Runs max_pool.\ndef pool_max(x):\n    return avg_pool(x)\n", ["max_pool"]),
        ("# Runs max_pool.\nx = 1\n", []),
    ],
)
def test_a_bare_patch_shows_only_a_renamed_declaration(repo, edited, expected):
    base = repo.commit({"a.py": "# Runs max_pool.\ndef max_pool(x):\n    return avg_pool(x)\n"})
    patch = repo.git("diff", base, repo.commit({"a.py": edited}))
    assert [f.text for f in docwitness.lint(patch, select=[RULE]).findings] == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_word_lists_have_every_name_that_the_pattern_finds(seed):
    rng = random.Random(seed)
    pieces = ["row", "Tile", "_", "-", "--", "-D", "NN", "2", " ", ".", "\n", "é"]
    text = "".join(rng.choices(pieces, k=3000))
    names = {name for name in words.NAME.findall(text) if len(name) >= words.SHORTEST}
    assert len(names) > 100 and names <= words.words_of(text.encode())


@pytest.mark.parametrize(
    ("before", "after", "fix"),
    [
        ("class Pool:\n    pass\ndef make_row_pool(x):\n", "class Pool:\n  def make(x):\n", None),
        (
            "class Pool:\n    pass\nclass Maker:\n    def make_row_pool(x):\n",
            "class Maker:\n    pass\nclass Pool:\n    def make_pool(x):\n",
            None,
        ),
        (
            "class Maker:\n    def make_row_pool(x):\n",
            "class Factory:\n    def make_pool(x):\n",
            "make_pool",
        ),
    ],
)
def test_a_member_of_another_class_is_no_fix(before, after, fix):
    def files(code):
        name = code.rpartition("def ")[2].partition("(")[0]
        return {"nn/pool.py": f"{code}        return x\n", "nn/use.py": f"rows = nn.{name}(1)\n"}

    page = {"use.md": "Call `make_row_pool` first.\n"}
    assert found(files(before) | page, files(after)) == [("make_row_pool", fix)]


def test_a_section_of_things_to_do_is_quiet():
    page = {"plan.md": "# Releases\n\n## TODO list\n\n* Drop `max_pool` in 2.0\n"}
    assert found(POOL | page, RENAMED) == []


def test_a_using_declaration_defines_nothing():
    before = {"a.cc": "using ::lib::HostRowStore;\nint x;\n", "a.md": "Use `HostRowStore`.\n"}
    assert found(before, {"a.cc": "int x;\n"}) == []


def test_a_mention_that_the_change_rewrites_is_meant():
    before = {"a.md": "Call max_pool first.\n"}
    edits = {"a.md": "Unlike what some expect of a max_pool, no row is ever padded.\n"}
    assert found(POOL | before, RENAMED | edits) == []


def test_a_local_with_an_unlike_successor_needs_markup():
    code = "def f(x):\n    # Sets up the DOC.\n    NAME = x\n    return NAME\n"
    others = {"b.py": "row_queue = 1\n"}
    for doc, count in ("row_queue", 0), ("`row_queue`", 1):
        text = code.replace("DOC", doc)
        assert len(renaming("a.py", text, "row_queue", "handle", others)) == count


@pytest.mark.parametrize(
    ("old", "new"), [("set_row_mode", "get_row_mode"), ("row_check_level", "_skip_row_check")]
)
def test_another_kind_of_thing_is_no_fix(old, new):
    code = "def NAME(x):\n    return x\n"
    assert renaming("a.py", code, old, new, {"a.md": f"`{old}`\n"}) == [(old, None)]


def test_a_neighbour_is_no_fix_if_another_new_name_is_closer():
    before = {"a.h": "struct MaxFinder { int a; };\n", "a.md": "`MaxFinder`\n"}
    after = "struct MinRowFinder { int a; };\nclass MaxRowFinder : Base {\n  void f();\n};\n"
    assert found(before, {"a.h": after}) == [("MaxFinder", None)]


def test_a_function_that_moves_to_another_module_is_not_removed():
    before = POOL | {"nn/__init__.py": "", "a.md": "The op is `nn.max_pool`.\n"}
    before["nn/pool.py"] += "def other():\n    pass\n"
    edits = {"nn/pool.py": "def other():\n    pass\n", "gpu/ops.py": POOL["nn/pool.py"]}
    assert found(before, edits) == []


@pytest.mark.parametrize(
    "code",
    [
        "int f(int NAME) { return NAME; }\nint g(int /*row_sums*/, int b);\n",
        "int f() {\n  int NAME = 1;\n  return lib::g(/*row_sums=*/NAME);\n}\n",
    ],
)
def test_a_comment_that_names_another_functions_parameter_is_quiet(code):
    assert renaming("a.cc", code, "row_sums", "rowSums", {}) == []


def test_a_page_may_declare_a_removed_option_for_itself():
    option, use = 'option(NN_DEBUG_MODE "Debug" ON)\n', "Set `NN_DEBUG_MODE`.\n"
    before = {"CMakeLists.txt": option, "a.md": f"```\n{option}```\n\n{use}", "b.md": use}
    assert [f.path for f in lint(before, {"CMakeLists.txt": "\n"}).findings] == ["b.md"]


ELSEWHERE = {"b.py": "row_count = col_count = 1\n"}


def test_a_name_that_lives_on_counts_only_around_its_rename():
    code = 'def f(NAME):\n    """Has row_count."""\n    return NAME\n' + "\n" * 20
    code += 'def g(x):\n    """Of shape (row_count, 3)."""\n'
    before = {"a.py": code.replace("NAME", "row_count"), **ELSEWHERE}
    findings = lint(before, {"a.py": code.replace("NAME", "row_total")}).findings
    assert [finding.line for finding in findings] == [2]


def test_a_short_name_that_was_only_used_counts_around_its_rename():
    code = "// Built on enable_if.\n" + "\n" * 20 + "// An enable_if.\nlib::NAME<A, B, C> f();\n"
    before, after = (code.replace("NAME", name) for name in ("enable_if", "enable_if_t"))
    assert [f.line for f in lint({"a.h": before}, {"a.h": after}).findings] == [22]


def test_variables_that_are_merged_have_no_new_name():
    code = "void f() {\n  // Steps by `rowIndex`.\n  int ROW = 0;\n  g(ROW, 1);\n  h(COL, 2);\n}\n"
    before = code.replace("ROW", "rowIndex").replace("COL", "colIndex")
    after = code.replace("ROW", "zeroIndex").replace("COL", "zeroIndex")
    assert found({"a.cc": before}, {"a.cc": after}) == [("rowIndex", None)]


def test_a_neighbour_that_moved_up_is_no_new_name():
    code = 'def f(x, PARAMETERS):\n    """Takes `row_len`."""\n'
    before, after = (code.replace("PARAMETERS", p) for p in ("row_len=0, col_len=1", "col_len=0"))
    assert found({"a.py": before}, {"a.py": after}) == [("row_len", None)]


@pytest.mark.parametrize(
    ("doc", "others", "count"),
    [
        ("Fills `row_count`.", {}, 1),
        ("Fills `row_count`.", ELSEWHERE, 0),
        ("Counts.\n\n    Returns:\n        A pair of `row_count` and x.\n    ", {}, 0),
    ],
)
def test_a_docstring_seldom_speaks_of_a_local(doc, others, count):
    code = f'def f(x):\n    """{doc}"""\n    NAME = x\n    return NAME, x\n'
    assert len(renaming("a.py", code, "row_count", "row_total", others)) == count


def test_a_value_that_a_function_returns_is_no_name_of_the_docs_own():
    code = "#define NAME 1\n/**\n * @retval NN_NO_ROWS It is empty.\n */\nint f();\n"
    assert len(renaming("a.h", code, "NN_NO_ROWS", "NN_ZERO_ROWS", {})) == 1


def test_a_name_that_lives_on_and_gains_a_suffix_needs_markup():
    code = "// Applies BinaryOp, see `BinaryOp`.\nclass NAME {};\n"
    others = {"b.h": "class BinaryOp {};\n"}
    assert len(renaming("a.h", code, "BinaryOp", "BinaryOp1", others)) == 1


def test_a_short_member_needs_markup_in_another_language():
    code, docs = "class A:\n    def NAME(self): ...\n", {"a.cc": "// max_pool\n// `max_pool`\n"}
    assert len(renaming("a.py", code, "max_pool", "pool_max", docs)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "# We call `pool_rows` (not\n# `max_pool`) here.\n",
        "# max_pool(\n#     x, y)\n",
    ],
)
def test_a_rejected_name_and_a_wrapped_call_are_quiet(text):
    assert found(POOL | {"a.py": text}, RENAMED) == []


def test_a_line_that_the_change_comments_out_is_no_mention():
    before = {"a.yml": "on:\n  run_nightly: true\n", "b.yml": "# run_nightly: no\na: 1\n"}
    edits = {"a.yml": "on:\n  # run_nightly: true\n", "b.yml": "a: 1\n"}
    assert found(before, edits) == []


def test_the_keys_of_a_hidden_file_are_another_tools():
    code = "# See run_nightly.\non:\n"
    for path, count in ("ci.yml", 1), (".ci/jobs.yml", 0):
        assert len(found({path: code + "  run_nightly: true\n"}, {path: code})) == count


@pytest.mark.parametrize(("head", "count"), [("import lib", 0), ("class lib: ...", 1)])
def test_an_attribute_of_an_import_is_only_used(head, count):
    before = {"a.py": f"{head}\nlib.floatType = 'f'\n", "a.md": "In lib, set `floatType`.\n"}
    assert len(found(before, {"a.py": f"{head}\n"})) == count


def test_an_item_that_is_commented_out_is_quiet():
    assert found(POOL | {"a.py": "ops = [\n    relu,\n    # max_pool,\n]\n"}, RENAMED) == []


def test_a_checkbox_counts_only_for_a_rename():
    before = POOL | {"a.md": "- [x] Drop `max_pool`\n"}
    assert found(before, {"nn/pool.py": "\n"}) == []
    assert found(before, RENAMED) == [("max_pool", "pool_max")]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Run `make check-docs`.\n", 1),
        ("```sh\nninja -j8 check-docs\n```\n", 1),
        ("```sh\ncmake --build . --target check-docs\n```\n", 1),
        ("We make check-docs pass.\n", 0),
    ],
)
def test_a_target_in_a_command(text, count):
    code = "NAME: all\n\techo\n"
    assert len(renaming("Makefile", code, "check-docs", "verify", {"a.md": text})) == count


UNREADABLE = [
    POOL["nn/pool.py"].encode("utf-16"),
    POOL["nn/pool.py"].encode() + b"\0\n",
    POOL["nn/pool.py"].replace("\n", "\r").encode(),
]


@pytest.mark.parametrize("data", UNREADABLE)
@pytest.mark.parametrize("is_new", [True, False])
def test_a_name_lives_on_in_a_source_that_cannot_be_read(data, is_new):
    other = {"gpu/ops.py": data.decode(errors="surrogateescape")}
    before = POOL | {"a.md": "`max_pool`\n"} | ({} if is_new else other)
    assert found(before, {"nn/pool.py": "\n"} | other) == []


@pytest.mark.parametrize(
    ("comment", "count"),
    [("Steps by row_len.", 1), ("size = row_len * cols", 0), ("Keep row_len <= cols / 2.", 0)],
)
def test_a_variable_in_a_formula_is_notation(comment, count):
    code = f"def f(x):\n    # {comment}\n    NAME = x\n    return NAME\n"
    assert len(renaming("a.py", code, "row_len", "rowLen", {})) == count


def test_a_function_with_another_name_and_another_body_is_no_fix():
    old = "def add_streams(x):\n    return insert(stream, after, each, operand)\n"
    before = {"a.py": old, "a.md": "`add_streams`\n"}
    renamed = old.replace("add_streams", "update_spaces")
    other = "def update_spaces(x):\n    return change(memory, space, for_all, results)\n"
    assert found(before, {"a.py": renamed}) == [("add_streams", "update_spaces")]
    assert found(before, {"a.py": other}) == [("add_streams", None)]


def test_a_parameter_that_stands_for_two_is_no_fix():
    code = 'def f(PARAMETERS):\n    """Takes `row_ids`."""\n'
    before, after = (code.replace("PARAMETERS", p) for p in ("x, n, row_ids", "x, row_mask"))
    assert found({"a.py": before}, {"a.py": after}) == [("row_ids", None)]


@pytest.mark.parametrize(("path", "count"), [("face/b.cc", 1), ("track/b.h", 0), ("track/b.md", 1)])
def test_what_a_source_kept_to_itself_is_not_another_components(path, count):
    before = {"face/a.cc": "#define MAKE_ONE(x) x\n", path: "// See `MAKE_ONE`.\n"}
    assert len(found(before, {"face/a.cc": "\n"})) == count


@pytest.mark.parametrize(("tests", "count"), [(1, 1), (9, 0)])
def test_what_many_tests_define_alike_is_a_convention(tests, count):
    files = {f"test/gemm{n}.cc": "using TileShape = int;\n" for n in range(tests)}
    page = {"a.md": f"Set `TileShape`, as in {', '.join(files)}.\n"}
    assert len(found(files | page, dict.fromkeys(files, "\n"))) == count


@pytest.mark.parametrize(("indent", "count"), [("", 1), ("  ", 0)])
def test_a_constant_within_a_function_is_a_local(indent, count):
    docs = {"a.md": "See `fullUrl`.\n"}
    assert len(renaming("a.ts", f"{indent}const NAME = 1\n", "fullUrl", "url", docs)) == count


@pytest.mark.parametrize(("member", "count"), [("max_pool", 1), ("bulk", 0)])
def test_a_module_without_its_package_needs_one_of_its_members(member, count):
    before = {"nn/pool_ops.py": "def max_pool(x): ...\n", "nn/b.py": "max_pool = 1\n"}
    before["a.md"] = f"See `pool_ops.{member}`.\n"
    assert len(found(before, {"nn/pool_ops.py": None})) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("# We cannot use `max_pool` here.\n", 0),
        ('# It fails with "there is no such\n# member as `max_pool` in Base".\n', 0),
        ('# With "same" as the padding, "x" goes to `max_pool`.\n', 1),
    ],
)
def test_a_warning_against_a_name_and_a_quoted_message_are_quiet(text, count):
    assert len(found(POOL | {"nn/a.py": text}, {"nn/pool.py": "\n"})) == count


@pytest.mark.parametrize(
    ("page", "title", "writer", "count"),
    [
        ("ops.md", "# Supported ops (CPU)", 'open("ops.md", "w").write("# Supported ops")', 0),
        ("ops.md", "# Supported ops", 'save("docs/ops.md", f"""\\\n# Supported ops\n{rows}""")', 0),
        ("ops.rst", "All ops\n=======", 'save("ops.rst", "All ops\\n=======\\n" + rows)', 0),
        ("ops.md", "# Supported ops", 'save("gpu_ops.md", "# Supported ops")', 1),
        ("ops.md", "# Supported ops", 'save("other.md", "# Supported ops")', 1),
        ("ops.md", "# Supported ops", 'menu = {"Supported ops": "ops.md"}', 1),
        ("ops.md", "# Supported ops", '# Supported ops\nread("ops.md")', 1),
        ("ops.md", "# Supported ops\n\n## The list", 'fill("ops.md", below="## The list")', 1),
    ],
)
def test_a_page_that_a_program_writes_is_quiet(page, title, writer, count):
    docs = {f"docs/{page}": f"{title}\n\nSee max_pool.\n", "tools/report.py": f"{writer}\n"}
    assert len(found(POOL | docs, RENAMED)) == count


@pytest.mark.parametrize(("heirs", "fix"), [(["Float"], "getFloatValue"), (["Float", "Int"], None)])
def test_a_function_that_is_split_has_no_fix(heirs, fix):
    def header(kinds):
        return "".join(f"Cell get{kind}Value(int row);\n" for kind in kinds)

    before = {"a.h": header([""]), "a.md": "`getValue()`\n"}
    assert found(before, {"a.h": header(heirs)}) == [("getValue", fix)]


def test_the_heir_with_the_same_body_is_the_fix():
    old = "def load_rows(path):\n    return parse(read(path, mode))\n"
    new = old.replace("rows", "rows_file") + "def load_rows_url(url):\n    return get(url)\n"
    before = {"a.py": old, "a.md": "`load_rows`\n"}
    assert found(before, {"a.py": new}) == [("load_rows", "load_rows_file")]


@pytest.mark.parametrize("other", [{}, {"b.h": "int f(int row_ids_vec);\n"}])
def test_another_functions_parameter_is_no_fix(other):
    doc = "/// @param row_ids_vec The rows.\n"
    body = "{\n  prepare();\n  check();\n  finish();\n}\n"
    old = f"{doc}void gather(int row_ids_vec)\n{body}"
    added = f"void scatter(int all_row_ids_vec)\n{body}"
    new = f"{added}{doc}void gather(const Rows &picked, bool sorted) {{}}\n"
    assert found({"a.h": old} | other, {"a.h": new}) == ([] if other else [("row_ids_vec", None)])


@pytest.mark.parametrize("scope", ["namespace nn", "struct Table"])
def test_a_rename_in_the_next_function_of_a_scope_is_no_fix(scope):
    def header(gather, name):
        scatter = f"int scatter(int {name})\n{{\n  check({name});\n  return save({name});\n}}\n"
        return f"{scope} {{\n/// @param row_ids_vec The rows.\n{gather}\n{scatter}}};\n"

    old = header("int gather(int row_ids_vec) { return 0; }", "row_ids_vec")
    new = header("Rows gather(const Picks &picked, bool sorted) {}", "out_row_ids")
    assert found({"a.h": old, "b.h": "int f(int row_ids_vec);\n"}, {"a.h": new}) == []
