"""True docs that look like false ones, each beside the false one that it looks like."""

import pytest

from support import scan_files

DIALECT = """include "mlir/IR/OpBase.td"
def Flow_Dialect : Dialect { let name = "flow"; }
class Flow_Op<string name> : Op<Flow_Dialect, name>;
def Flow_Tile : TypeDef<Flow_Dialect, "Tile"> {
  let mnemonic = "tile";
  let parameters = (ins "int":$loLvl, "int":$hiLvl);
  let assemblyFormat = "`<` `lvls` `=` custom<Range>($loLvl, $hiLvl) `>`";
}
def Flow_LoadOp : Flow_Op<"load"> {
  let description = [{ DESCRIPTION }];
  let arguments = (ins AnyType:$ptr, I32Attr:$cacheMode, I32Attr:$maskDeviceType,
    I64ArrayAttr:$strides);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$ptr `at` attr-dict `:` type($ptr)";
}
def Flow_CmpfOp : Flow_Op<"cmpf"> { let arguments = (ins AnyType:$source); }
def Flow_CmpiOp : Flow_Op<"cmpi"> { let summary = "SUMMARY"; }
def Flow_Step : Flow_Op<"flow.step">;
def Flow_GetOp : Flow_Op<"get_tile_size"> {
  let arguments = (ins Flow_Tile:$tile);
  let assemblyFormat = "$tile `:` type($tile) attr-dict";
}
def Flow_WaitOp : Flow_Op<"wait">;
"""


def found(description="Loads.", comment="", page="", summary="Compares."):
    files = {
        "Flow.td": DIALECT.replace("DESCRIPTION", description).replace("SUMMARY", summary),
        "flow.h": f"// {comment}\nnamespace mlir {{ class TargetEnvAttr : Base {{}}; }}\n"
        'auto name = "origin";\n',
        "flow.md": page,
    }
    return [x.text for x in scan_files(files, "kernel").findings]


@pytest.mark.parametrize(
    ("true", "false", "finding"),
    [
        ("The `evict_first` policy is a hint.", "It is given by `evict_first`.", "evict_first"),
        ("Callers may set the `readonly` attribute.", "The `readonly` attribute...", "readonly"),
        (
            "Keeps the `device_type` attribute.",
            "Keeps the `cacheKind` attribute.",
            "cacheKind",
        ),
        ("As `ld.global` and its `hint` operand.", "It reads its `hint` operand.", "hint"),
        ("Each `stride` is positive.", "The `stride` is positive.", "stride"),
        ("Reads the `weight` tensor.", "Reads the `source` tensor.", "source"),
        ("Reads `source` elements.", "Reads the `source` tensor.", "source"),
        ("Reads the `tile` operand.", "Reads the `row` operand.", "row"),
        ("Gives `value` and `true`.", "Gives `value` and `source`.", "source"),
        ("Fails if the `else` region is empty.", "The `body` region is empty.", "body"),
        ("Types are `TypeAttr` attributes.", 'Set the attribute "cacheModel".', "cacheModel"),
        ("A `flow.wait` op precedes this one.", "A `flow.wait` op reads.", "flow.wait"),
        ("The `flow.wait` op's token is kept.", "The `flow.wait` op reads.", "flow.wait"),
        ("See `flow.target_env`.", "See `flow.target`.", "flow.target"),
        ("As `flow.peek` if it existed.", "As `flow.peek` does.", "flow.peek"),
    ],
)
def test_descriptions(true, false, finding):
    assert found(true) == []
    assert found(false) == [finding]


@pytest.mark.parametrize(
    ("true", "false", "finding"),
    [
        ("TODO: drop this once there is a flow.trap op.", "Makes a flow.trap op.", "flow.trap"),
        ("A single flow.cmp op.", "A single flow.cmq op.", "flow.cmq"),
        ("%v = flow.load %p : i32", "%v = flow.load %p from : i32", "from"),
        ('%t = "flow.wait"(...)', '%t = "flow.wait"()', '%t = "flow.wait'),
    ],
)
def test_comments_in_code(true, false, finding):
    assert found(comment=true) == []
    assert found(comment=false) == [finding]


@pytest.mark.parametrize(
    ("true", "false", "finding"),
    [
        ("%v = flow.load %p at : i32 # a load", "%v = flow.load %p at : i32 to i8", "to"),
        ("flow.get_tile_size %t : ref to f32", "flow.get_tile_size %t : !t to f32", "to"),
        ("other.list [ ...\n  <a = 1>", "other.list [\n  <a = 1>", "["),
        ("other.func @g(...", "other.func @g(", "@g("),
        ("flow.tile<8xi32>", "%t = flow.tile %a : i32", "flow.tile"),
        ("%v = flow.load .., %p : i32", "%v = flow.load %p, %q : i32", ","),
        (
            "%v = flow.load %p at {origin = 1} : i32",
            "%v = flow.load %p at {cacheMode = 0, strides = [], origin = 1} : i32",
            "origin",
        ),
        ('def A : Flow_Op<"peek">;\n%v = flow.peek %p', "%v = flow.peek %p", "flow.peek"),
    ],
)
def test_examples(true, false, finding):
    assert found(f"\n```mlir\n%v = flow.load %p at : i32\n\n{true}\n```\n") == []
    assert found(f"\n```mlir\n%v = flow.load %p at : i32\n\n{false}\n```\n") == [finding]


def test_a_summary_is_reported_once():
    assert found(summary="Ends a flow.halt op") == ["flow.halt"]


@pytest.mark.parametrize(("shown", "findings"), [("[1, 1, -1]", 0), ("[0, 1, 15]", 1)])
def test_a_function_may_only_share_the_name_of_an_op(shown, findings):
    source = f'def square(x):\n    """A wave.\n\n    >>> square([0, 1, 4])\n    {shown}\n    """\n'
    assert len(scan_files({"waves.py": source}, "kernel").findings) == findings


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("%v = flow.cmp %a", None),
        ("%v = flow.step %a", "flow.flow.step"),
        ("%v = flow.get_til %a", None),
        ("%v = flow.get_tile %a", "flow.get_tile_size"),
        ("%v = other.op : !flow.tile<lvl = 1>", "lvls"),
    ],
)
def test_a_fix_is_offered_only_where_one_name_fits(code, fix):
    text = f"\n```mlir\n%w = flow.load %p at : i32\n{code}\n```\n"
    report = scan_files({"Flow.td": DIALECT.replace("DESCRIPTION", text)}, "kernel")
    assert [x.fix for x in report.findings] == [fix]


@pytest.mark.parametrize(
    ("formula", "findings"), [("exp2(Inf) = Inf", 0), ("exp2(NaN) = NaN", 0), ("exp2(x) = x^2", 1)]
)
def test_a_special_value_is_no_variable(formula, findings):
    op = f'def E : Flow_Op<"exp2"> {{ let description = [{{\n```\n{formula}.\n```\n}}]; }}'
    assert len(scan_files({"Flow.td": DIALECT + op}, "kernel").findings) == findings


@pytest.mark.parametrize(("other", "wrong"), [("load", []), ("Notes", ["flow.loadv"])])
def test_a_specification_may_be_ahead_of_the_dialect(other, wrong):
    example = '```mlir\n%0 = "flow.loadv"(%p) : (i64) -> i32\n```\n'
    assert found(page=f"## loadv\n\n{example}\n## {other}\n") == wrong
