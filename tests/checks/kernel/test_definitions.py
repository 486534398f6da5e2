import pytest
from hypothesis import given
from hypothesis import strategies as st

import docwitness
from support import scan_files

NAMES = "op-name op-form op-type operand-name pass-name value-name removed-definition"
RULES = [f"kernel/{name}" for name in NAMES.split()]
DIALECT = """include "mlir/IR/OpBase.td"
def Toy_Dialect : Dialect { let name = "toy"; let useDefaultTypePrinterParser = 1; }
class Toy_Op<string name, list<Trait> traits = []> : Op<Toy_Dialect, name, traits>;
def Toy_Box : TypeDef<Toy_Dialect, "Box"> { let mnemonic = "box"; }
def Toy_Tag : AttrDef<Toy_Dialect, "Tag"> { let mnemonic = "label"; }
def Toy_ShiftOp : Toy_Op<"shift"> {
  let description = [{ DESCRIPTION }];
  let arguments = (ins I32:$input, Optional<I1>:$enable, I32Attr:$amount, UnitAttr:$wrap_around);
  let results = (outs I32:$shifted);
  let assemblyFormat = "$input `by` $amount (`if` $enable^)? attr-dict `:` type($input)";
}
def Toy_AddOp : Toy_Op<"add", [SameOperandsAndResultElementType]> {
  let arguments = (ins TensorOf<[AnyFloat]>:$lhs, AnyTensor:$rhs, I64Attr:$axis);
  let results = (outs AnyTensor);
}
def Toy_CallOp : Toy_Op<"call"> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$args,
    OptionalAttr<I32Attr>:$n);
  let results = (outs Variadic<AnyType>);
  let assemblyFormat = [{
    $callee `(` $args `)` oilist(`times` $n | `now`) attr-dict `:` functional-type($args, results)
  }];
}
def Toy_OddOp : Toy_Op<"odd"> { let assemblyFormat = "`(` custom<Odd>() `)` attr-dict"; }
def Toy_Way : I32EnumAttr<"Way", "", [I32EnumAttrCase<"up", 0>, I32EnumAttrCase<"down", 1>]>;
def Toy_RoundOp : Toy_Op<"round", [SameOperandsAndResultType]> {
  let arguments = (ins AnyFloat:$x, Toy_Way:$direction);
  let results = (outs AnyType:$y);
  let assemblyFormat = "$direction $x attr-dict `:` type($y)";
}
def Fold : Pass<"toy-fold-shifts"> {
  let options = [Option<"maxDepth", "max-depth", "int", "1", "How deep">];
}
"""


def files(page="", description="Shifts.", **more):
    return {"Toy.td": DIALECT.replace("DESCRIPTION", description), "toy.md": page, **more}


def found(repository):
    return [(x.text, x.fix) for x in scan_files(repository, *RULES).findings]


def example(code):
    return f"```mlir\n{code}\n```\n"


@pytest.mark.parametrize(
    "code",
    [
        "%y = toy.shift %x by 2 : i32",
        "%y = toy.shift %c-1_i32 by 2 if %on {wrap_around, other.key = 1} : i32 loc(#a)",
        "%y = toy.shift %x by n\n    if %on : i32  // note",
        "%y = toy.shift %x by 2",
        "%y = toy.shift ... : i32",
        "%y = toy.shift x by 2 : i32",
        "%y = toy.shift %x by 2 : i32    <- the shift",
        "%y:2 = toy.call @f(%a, %b) now times 2 : (i1, !toy.box<2>) -> (i1, tensor<2xf32>)",
        "toy.call @f() : () -> ()",
        "%y = toy.round up %x : f32",
        "%y = toy.round direction %x : f32",
        "toy.odd(anything [at] %all)",
        '%z = "toy.add"(%a, %b) <{axis = 0}> : (tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>',
        "%z = toy.add(%a, %b, axis = 0) : (tensor<NxT>, !alias) -> tensor<2xf32>",
        "%z = toy.some_op %a",
        "%z = other.missing %a",
    ],
)
def test_true_or_sketched_examples_are_spared(code):
    assert found(files(example(code))) == []


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        ("%y = toy.shift %x, 2 : i32", (",", None)),
        ("%y = toy.shift %x with 2", ("with", "by")),
        ("%y = toy.shift %x by 2 : i32 -> i32", ("->", None)),
        ("%y = toy.shift %x by 2 {wraparound} : i32", ("wraparound", "wrap_around")),
        ("%y, %z = toy.shift %x by 2 : i32", ("%y, %z = toy.shift", None)),
        ("%y = toy.round dwon %x : f32", ("dwon", "down")),
        ("%y = toy.round up %x : i8", ("i8", None)),
        ("toy.call @f(%a) : i32", ("i32", None)),
        ("%z = toy.add(%a, %b, %out)", ("toy.add(%a, %b, %out)", None)),
        ('%z = "toy.add"(%a, %b) {dim = 0}', ("dim", None)),
        ("%z = toy.add(%a, %b) : (tensor<2xi8>, !t) -> !t", ("tensor<2xi8>", None)),
        ("%z = toy.add(%a, %b) : (tensor<2xf32>, !t) -> tensor<2xf16>", ("tensor<2xf16>", None)),
        ("%b = other.op : !toy.boxx", ("toy.boxx", "toy.box")),
        ("other.op {a = #toy.lable<1>}", ("toy.lable", "toy.label")),
    ],
)
def test_wrong_examples(code, finding):
    assert found(files(example(code))) == [finding]


def test_comments_in_cpp_are_read():
    source = '#include "mlir/IR/Value.h"\n// Folds\n//   %y = toy.shifts %x by 2 : i32\nint f();\n'
    assert found(files(**{"fold.cpp": source})) == [("toy.shifts", "toy.shift")]


@pytest.mark.parametrize(
    ("page", "more"),
    [
        ("We could add a `toy.rotate` op.", {}),
        ("It might be useful to have a `toy.turn` and a `toy.rotate` op.", {}),
        ("As the `toy.rotate` intrinsic does.", {}),
        ("In a notional version:\n\n" + example("%y = toy.rotate %x"), {}),
        ("# Future work\n\nThe `toy.rotate` op rotates.", {}),
        ("See `toy.mlir`, the `toy.box` type and the `toy.hint` attribute.", {}),
        ("Call `toy.rotate`.", {"use.py": "import toy\n"}),
        ("It has `toy.hint`.", {"a.cpp": 'auto a = mlir::get("toy.hint");'}),
        ("Run `toy-opt --cse --convert-scf-to-cf --toy-fold-shifts=max-depth=2`.", {}),
        ("Run `toy-opt --toy-all`.", {"a.cpp": 'mlir::PassPipelineRegistration<>("toy-all");'}),
    ],
)
def test_names_that_mean_something_else(page, more):
    assert found(files(page, **more)) == []


@pytest.mark.parametrize(
    ("page", "finding"),
    [
        ("# `toy.rotate`\n", ("toy.rotate", None)),
        ("Use `toy.shfit`.", ("toy.shfit", "toy.shift")),
        ("The `toy-fold` pass folds.", ("toy-fold", None)),
        ('`toy-opt --toy-fold-shifts="max-depths=2"`', ("max-depths", "max-depth")),
        (
            "`toy-opt --pass-pipeline='builtin.module(cse,toy-fold-shifts{depth=1})'`",
            ("depth", None),
        ),
    ],
)
def test_wrong_names_on_pages(page, finding):
    assert found(files(page)) == [finding]


@pytest.mark.parametrize(
    ("description", "findings"),
    [
        ("Shifts the `inputs`.", [("inputs", "input")]),
        ("By the count specified by `bit_count`.", [("bit_count", None)]),
        ("The `carry` operand is added.", [("carry", None)]),
        ("\nInputs:\n- `input`: In.\n\nOutputs:\n- `output`: Out.\n", [("output", "shifted")]),
        ("The `add` operation shifts.", [("add", "shift")]),
        ("`input` must be a float.", [("float", None)]),
        ("`input` is an integer. It honours the `wrapAround` attribute.", []),
        ("Its operand has type `amount_t`, or else is an `index`.", []),
        ("Feeds the `lhs` operand of `toy.add`.", []),
        ("Keeps the `low_bits`, where `low_bits` are the last four.", []),
        ("As Verilog's `$display`. $write is the same.", []),
    ],
)
def test_descriptions(description, findings):
    assert found(files(description=description)) == findings


@pytest.mark.parametrize(
    ("body", "findings"),
    [
        ("%sum = a.b %base : i32\n  a.ret %sum", [("%base", "%basepath")]),
        ("...\n  a.ret %base", []),
        ("%c0 = a.c %basepath\n  a.ret %c0, %c1", []),
        ("a.for %i = %basepath iter(%acc = %basepath) {\n    a.yield %acc, %i\n  }", []),
    ],
)
def test_values(body, findings):
    assert found({"a.md": example(f"a.func @f(%basepath: i32) {{\n  {body}\n}}")}) == findings


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ('"shift"', '"move"', ("toy.shift", "toy.move")),
        ("`by`", "`places`", ("by", "places")),
        ("I32:$input", "F32:$input", ("i32", None)),
        ("$enable", "$gate", ("enable", "gate")),
        ("$axis", "$along", ("axis", "along")),
        ('"toy-fold-shifts"', '"toy-simplify"', ("toy-fold-shifts", "toy-simplify")),
        ('"max-depth"', '"limit"', ("max-depth", "limit")),
    ],
)
def test_docs_drift_when_only_the_definition_changes(repo, old, new, finding):
    page = example("%y = toy.shift %x by 2 : i32") + "`toy-opt --toy-fold-shifts=max-depth=2`\n"
    page += example("%z = toy.add(%a, %b) {axis = 0}")
    before = files(page, "Does nothing unless the `enable` operand is set.")
    base = repo.commit(before)
    head = repo.commit({"Toy.td": before["Toy.td"].replace(old, new)})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=RULES)
    assert [(x.text, x.fix) for x in report.findings] == [finding]


def test_a_bare_patch_shows_too_little():
    added = {"Toy.td": files()["Toy.td"], "toy.md": example("%y = toy.rotate %x : i32")}
    patch = "".join(
        f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{text.count(chr(10))} @@\n"
        + "".join(f"+{line}\n" for line in text.splitlines())
        for path, text in added.items()
    )
    assert list(docwitness.lint(patch, select=RULES).findings) == []


@pytest.mark.parametrize(
    ("more", "findings"),
    [
        ({}, []),
        ({"More.td.inc": 'def Turn : Toy_Op<"turn">;'}, [("toy.rotate", None)]),
        ({"More.td.inc": 'def Turn : Toy_Op<"rotate">;'}, []),
    ],
)
def test_ops_in_an_include_that_a_tool_writes(more, findings):
    repository = files("# `toy.rotate`\n", **more)
    repository["Toy.td"] += 'include "More.td.inc"'
    assert found(repository) == findings


def test_a_generated_page_is_left_to_its_source():
    page = '<link rel="stylesheet" href="ops.css">\n\n'
    page += "<!-- Autogenerated by mlir-tblgen; don't manually edit -->\nUse `toy.rotate`.\n"
    assert found(files(page)) == []


WORDS = (
    '%x %y:2 = toy.shift toy.call toy.add toy.odd by if , : -> ( ) { } < > [ ] i32 @f 2 " ... \n'
)


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25))
def test_findings_in_any_example_lie_inside_it(words):
    page = example("%r = toy.shift " + " ".join(words))
    assert all(text and text in page for text, _ in found(files(page)))
