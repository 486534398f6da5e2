"""Ops as other projects define them: C++ parsers, upstream classes, parameters, former names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docwitness
from docwitness_rules.document import Document
from docwitness_rules.ops.mlir.formats import read_format
from docwitness_rules.ops.mlir.parsers import parsed_formats
from support import scan_files

DIALECT = """#ifdef ACME_OPS
#else
#define ACME_OPS
include "mlir/IR/OpBase.td"
def AcmeGPU_Dialect : Dialect { let name = "ag"; let useDefaultAttributePrinterParser = 1; }
class AG_Op<string name, list<Trait> traits = []> : LLVM_OpBase<AcmeGPU_Dialect, name, traits>;
def AG_LatchOp : AG_Op<"latch"> {
  let arguments = (ins AnyType:$next, I1:$clock, Optional<I1>:$reset);
  let results = (outs AnyType);
  let hasCustomAssemblyFormat = 1;
}
def AG_MinOp : Op<AcmeGPU_Dialect, "min", [SameOperandsAndResultType]> {
  let description = [{ DESCRIPTION }];
  let arguments = (ins AnyFloat:$src, AnyFloat:$bound);
  let results = (outs AnyFloat);
  let builders = [OpBuilder<(ins "Value":$a), [{ build(a); }]>];
  let hasCustomAssemblyFormat = 1;
}
def AG_MaxOp : AG_Op<"max"> {
  let arguments = (ins Index:$lhs, Index:$rhs);
  let results = (outs Index);
  let assemblyFormat = "$lhs `,` $rhs attr-dict";
}
def AG_JoinOp : AG_Op<"join"> {
  let arguments = (ins Variadic<Complex<AnyFloat>>:$parts);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$parts attr-dict `:` functional-type($parts, $results)";
}
def AG_Tile : AttrDef<AcmeGPU_Dialect, "Tile"> {
  let mnemonic = "tile";
  let parameters = (ins "int":$rows, "int":$columns);
  let assemblyFormat = "`<` struct(params) `>`";
}
def Space : I32EnumAttr<"Space", "", [I32EnumAttrCase<"shared", 0>]>;
def AG_Space : EnumAttr<AcmeGPU_Dialect, Space, "space">;
#endif
"""
PARSER = """
ParseResult LatchOp::parse(OpAsmParser &p, OperationState &result) {
  auto loc = p.getCurrentLocation();  // p.parseComma();
  if (p.parseOperand(next) || p.parseKeyword("clock") ||
      failed(p.parseOperand(clock)))
    return failure();
  if (succeeded(p.parseOptionalKeyword("reset"))) {
    if (p.parseKeyword("with") || p.parseOperand(reset))
      return failure();
  }
  if (p.parseColonType(type)) {
    return failure();
  }
  if (p.parseOptionalArrow())
    return success();
  return failure(p.parseKeyword("never"));
}
"""


def files(code="", description="The least.", **more):
    return {
        "include/AG/Ops.td": DIALECT.replace("DESCRIPTION", description),
        "lib/AG/Ops.cpp": PARSER,
        "ag.md": f"```mlir\n{code}\n```\n",
        **more,
    }


def found(repository):
    return [(x.text, x.fix) for x in scan_files(repository, "kernel").findings]


@pytest.mark.parametrize(
    ("wrong", "right", "finding"),
    [
        ("%q = ag.latch %d, %c : i8", "%q = ag.latch %d clock %c : i8", (",", None)),
        ("%q = ag.latch %d clk %c", "%q = ag.latch %d clock %c reset with %r", ("clk", "clock")),
        ("%m = ag.min %a : f32", "%m = ag.min %a, b : f32", ("ag.min %a", None)),
        ("%m = ag.min %a, %b : i32", "%m = ag.min %a, %b : f32", ("i32", None)),
        ("%m = ag.max %a", "%m = ag.max %a, ...", ("%a", None)),
        ("%j = ag.join %a, %b : (!t) -> !u", "%j = ag.join %a, %b : (...) -> !u", ("!t", None)),
        (
            "%j = ag.join %a : (!t) -> (!u, !v)",
            "%j:2 = ag.join %a : (!t) -> (!u, !v)",
            ("!v", None),
        ),
        (
            "ag.join %a : (complex<i8>) -> ()",
            "ag.join %a : (complex<f32>) -> ()",
            ("complex<i8>", None),
        ),
        ("#t = #ag.tile<row = 1>", "#t = #ag.tile<rows = <<a = 1, b = 2>>>", ("row", "rows")),
        ("#s = #ag<space sharde>", "#s = #ag<space shared>", ("sharde", "shared")),
        ("#s = #ag.space<global>", "#s = #ag.space<...>", ("global", None)),
        ("%m = acme_gpu.max %a, %b", "%m = other.max %a, %b", ("acme_gpu.max", "ag.max")),
        ("%m = AG.max %a, %b", "%m = ag.max %a, %b", ("AG.max", "ag.max")),
        (
            "%offset = a.b\n%y = a.c %ofset",
            "%offset = a.b\n%y = a.c %offsets",
            ("%ofset", "%offset"),
        ),
        (
            'func.func @f(%x: i8) {\n  "a.b"(%x) : (i16) -> ()\n}',
            'func.func @f(%x: i8) {\n  %x = a.c\n  "a.b"(%x) : (i16) -> ()\n}',
            ("i16", None),
        ),
        (
            "func.func @f() -> tensor<2xi8> {\n  %y = a.b\n  return %y : tensor<3xi8>\n}",
            "func.func @f() -> tensor<?xi8> {\n  %y = a.b\n  return %y : tensor<3xi8>\n}",
            ("tensor<3xi8>", None),
        ),
        ("// %x: [1]\n  axis = 0\n} : (i8) -> i8", "  a.b\n} : (i8) -> i8", ("}", None)),
    ],
)
def test_examples(wrong, right, finding):
    assert found(files(wrong)) == [finding]
    assert found(files(right)) == []


@pytest.mark.parametrize(
    ("description", "findings"),
    [
        ("\n```mlir\n%m = old.min %a, %b : f32\n```\n", [("old.min", "ag.min")]),
        ("\n```mlir\n%m = arith.min %a, %b : f32\n```\n", []),
        ("\n```mlir\n%m = ag.max %a, %b\n```\n", [("ag.max", "ag.min")]),
        ("As `ag.max` in:\n```mlir\n%m = ag.max %a, %b\n```\n", []),
        ("The ag.max operation is the least.", [("ag.max", "ag.min")]),
        ("It has a boolean attribute named `strict`.", [("strict", None)]),
        ("Clamps `$src` to `$limit`.", [("limit", None)]),
        ("Use the `bounds` and `max` ops.", []),
        ("Attach `ag.fast` to it, or the `ag.slow` and `ag.exact` attributes.", []),
    ],
)
def test_descriptions(description, findings):
    assert found(files(description=description)) == findings


def test_a_program_in_a_tutorial_defines_all_its_values():
    source = 'ir = """\\\nfunc.func @f(%a: i8, %b: i8) {\n  a.b %a, %b, %lhs\n}"""\n'
    assert found({"docs/intro.py": source}) == [("%lhs", None)]
    assert found({"tests/refusals.py": source}) == []


def test_values_that_agree_blame_their_type():
    code = '// %x: [1, 2]\n%y = "stablehlo.abs"(%x) : (tensor<i8>) -> tensor<i8>\n// %y: [1, 2]'
    assert found(files(code)) == [("tensor<i8>) -> tensor<i8>", None)]


SCHEMA = """ONNX_MS_OPERATOR_SET_SCHEMA(Fuse, 1, OpSchema()
    .SetDoc(R"DOC(Adds `bias`, if any, and divides by head_size.)DOC")
    .Attr("head_size", "", AttributeProto::INT)
    .Input(0, "bias", "", "T"));
"""


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("$src", "$source", ("src", "source")),
        ('"min"', '"least"', ("min", "least")),
        ('"bias"', '"offset"', ("bias", "offset")),
        ('"head_size"', '"width"', ("head_size", "width")),
    ],
)
def test_a_plain_name_that_a_change_removes(repo, old, new, finding):
    before = files(description="The `min` op clamps `src` from above.", **{"defs.cc": SCHEMA})
    base = repo.commit(before)
    head = repo.commit({path: text.replace(old, new) for path, text in before.items()})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=["kernel"])
    assert [(x.text, x.fix) for x in report.findings] == [finding]


def test_a_schema_that_lists_only_some_names_tells_only_of_slips():
    source = """OPERATOR_SCHEMA(Fill).NumInputs(1).Arg("extra_shape", "").SetDoc(R"DOC(
    The `dtype` attribute and the `extra_shpe` argument.)DOC");"""
    assert found({"fill.cc": source}) == [("extra_shpe", "extra_shape")]


CODE = 'if ( ) { } ; || return failure() success() p.parseComma() p.parseKeyword("a") f(p) "'


@given(st.lists(st.sampled_from(CODE.split()), max_size=30))
def test_any_parser_gives_a_format(words):
    source = f"ParseResult AOp::parse(OpAsmParser &p, State &s) {{ {' '.join(words)}\n}}"
    assert read_format(parsed_formats.read(Document("a.cpp", "cpp", source.encode()))["AOp"])


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [('"join"', '"glue"', "ag.glue"), ('name = "ag"', 'name = "zz"', "zz.join")],
)
def test_a_bare_mention_counts_once_a_change_removes_the_op(repo, old, new, fix):
    before = files(**{"plan.md": "First comes ag.join, then `ag.scatter`.\n"})
    assert found(before) == []
    base = repo.commit(before)
    head = repo.commit({"include/AG/Ops.td": before["include/AG/Ops.td"].replace(old, new)})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=["kernel"])
    assert [(x.text, x.fix) for x in report.findings] == [("ag.join", fix)]


@pytest.mark.parametrize(
    ("member", "constraint", "findings"),
    [
        ("A 1-D int64 tensor, scaled by x_scale.", "As 'x_scale'.", []),
        ("Tensor of int32 or int64.", "", []),
        ("A 1-D int32 tensor.", "", [("int32", None)]),
        ("Scaled by w_scale.", "", []),
        ("Scaled by x_scael.", "", [("x_scael", "x_scale")]),
        ("", "As 'y_scale'.", [("y_scale", "x_scale")]),
    ],
)
def test_the_texts_of_members_and_constraints(member, constraint, findings):
    source = f"""ONNX_OPERATOR_SET_SCHEMA(Scale, 1, OpSchema().Input(0, "x", "{member}", "T")
        .Input(1, "x_scale", "Its scale.", "T")
        .TypeConstraint("T", {{"tensor(int64)"}}, "{constraint}"));"""
    assert found({"defs.cc": source}) == findings
