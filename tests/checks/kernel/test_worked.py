import random

import pytest

from support import scan_files

OPS = """def Acme_Dialect : Dialect {{ let name = "acme"; }}
def Acme_TheOp : Op<Acme_Dialect, "{name}"> {{
  let summary = "{summary}";
  let description = [{{
{text}
  }}];
  let arguments = (ins {arguments});
  let results = (outs AnyTensor:$result);
}}
"""
PAIR = "AnyTensor:$lhs, AnyTensor:$rhs"
RULES = "kernel/example-value", "kernel/example-type"


def scan(name, text, arguments="AnyTensor:$input", summary=""):
    source = OPS.format(name=name, text=text, arguments=arguments, summary=summary)
    return scan_files({"Ops.td": source}, *RULES)


def found(report):
    assert report.complete
    return [(finding.text, finding.fix) for finding in report.findings]


def unary(op, operand, result, type_="tensor<2xf32>", attributes=""):
    call = f"%r = acme.{op}(%input) {attributes} : ({type_}) -> {type_}"
    return f"{call}\n// Input tensor:\n// {operand}\n// Output tensor:\n// {result}"


@pytest.mark.parametrize(
    "text",
    [
        unary("abs", "[-1, 2]", "RESULT"),
        '// %x: [-1, 2]\n%r = "acme.abs"(%x) : (tensor<2xi8>) -> tensor<2xi8>\n// %r: RESULT',
        '%a: [-1, 2]\n"acme.abs"(%a, %out) -> %out: RESULT',
        "%x = ... : tensor<2xf32> // with values:\n// [-1, 2]\n%r = acme.abs %x\n// Result: RESULT",
        "%c = arith.constant dense<[-1, 2]> : vector<2xi8>\n%r = acme.abs %c // yields RESULT",
        "// Input: [-1, 2]\n// Output: RESULT\n%r = acme.abs(%x)",
        "%r = acme.abs %x : tensor<2xi8>\n\nIf %x is [-1, 2], then %r is RESULT.",
        "Example:\n```\ninput = [-1, 2]\noutput = RESULT\n```",
        "input:\n  [-1  # the first\n    2]\noutput:\n  RESULT",
        "# 't' is [-1, 2]\nacme.abs(t) ==> RESULT",
        "x = np.array([-1, 2])\nabs(x)  # => RESULT",
        "For example, `abs([-1, 2]) = RESULT`.",
    ],
)
def test_notations(text):
    assert found(scan("abs", text.replace("RESULT", "[1, 3]"))) == [("[1, 3]", "[1, 2]")]
    assert found(scan("abs", text.replace("RESULT", "[1, 2]"))) == []


@pytest.mark.parametrize(
    ("name", "operand", "result"),
    [
        ("sqrt", "[2.0, 3.0]", "[1.41, 1.732]"),
        ("exp", "[1.0, 2.0]", "[2.71, 7.38]"),
        ("tan", "[1.570, 1.5708]", "[1255.8, -272241.8]"),
        ("round", "[0.5, 2.5]", "[1.0, 3.0]"),
        ("round", "[0.5, 2.5]", "[0.0, 2.0]"),
        ("gelu", "[-3.0, 1.0]", "[-0.00364, 0.84119]"),
        ("gelu", "[-3.0, 1.0]", "[-0.00405, 0.84134]"),
        ("log", "[-1.0, 1.0]", "[0.0, 0.0]"),
        ("relu", "[-1.0, ...]", "[0.0, ...]"),
    ],
)
def test_rounding_and_usual_variants_pass(name, operand, result):
    report = scan(name, unary(name, operand, result))
    assert found(report) == [] and not report.undecided


@pytest.mark.parametrize(
    ("result", "fixes"), [("[1, -1]", []), ("[1, 2]", []), ("[1, 1]", ["[1, 2]"])]
)
def test_a_remainder_may_have_either_sign(result, fixes):
    report = scan("mod", f"lhs = [7, -7]\nrhs = [3, 3]\noutput = {result}", PAIR)
    assert [fix for _, fix in found(report)] == fixes


def test_the_witness_has_the_inputs_and_both_values():
    [finding] = scan("sqrt", unary("sqrt", "[4.0, 2.0]", "[0.25, 0.50]")).findings
    assert finding.message == (
        "acme.sqrt computes 2 where the example shows 0.25, and differs in 1 more; "
        "the result shown is that of reciprocal"
    )
    assert finding.witness == ({"%input": "[4.0, 2.0]"}, "[2.0, 1.41421]", "[0.25, 0.50]")
    assert finding.fix == "[2.00, 1.41]" and not finding.safe


def test_a_wrong_op_name_is_fixed_and_the_result_kept():
    report = scan("floor", unary("ceil", "[1.5, 2.5]", "[1.0, 2.0]"))
    assert found(report) == [("acme.ceil", "acme.floor")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (
            "cumsum",
            unary("cumsum", "[[1, 2], [3, 4]]", "[[1, 3], [3, 7]]", "tensor<2x2xi32>", "{dim = 0}"),
            "for dim = 1",
        ),
        (
            "clamp",
            unary("clamp", "[0, 9]", "[2, 5]", attributes="{min = 5, max = 2}"),
            "with min and max exchanged",
        ),
        (
            "sub",
            "// %a: [1, 2]\n// %b: [5, 9]\n%r = acme.sub %a, %b\n// %r: [4, 7]",
            "with %a and %b exchanged",
        ),
    ],
)
def test_no_fix_hides_a_wrong_attribute_or_operand(name, text, cause):
    [finding] = scan(name, text).findings
    assert finding.message.endswith(cause) and finding.fix is None


def test_attributes_carry_over_until_the_data_changes():
    text = """input = [1, 2, 3]
        exclusive = 1
        output = [0, 1, 3]
        reverse = 1
        output = [5, 3, 1]
        Example 2:
        input = [1, 1]
        output = [1, 2]"""
    assert found(scan("cumsum", text)) == [("[5, 3, 1]", "[5, 3, 0]")]


def test_a_level_of_brackets_too_many():
    text = "input = [[1, 2]]\npads = [0, 1, 0, 0]\noutput = [[[0, 1, 2]]]"
    assert found(scan("pad", text)) == [("[[[0, 1, 2]]]", "[[0, 1, 2]]")]


def test_a_value_that_does_not_fit_its_type():
    report = scan("abs", unary("abs", "[1, 2]", "[1, 2]", "tensor<2x2xf32>"))
    assert [x.message for x in report.findings] == [
        "the value has shape 2, its type is tensor<2x2xf32>"
    ]


@pytest.mark.parametrize(("side", "fixes"), [(111, []), (113, ["tensor<1x111x111x8xf32>"])])
def test_the_shape_of_a_large_convolution(side, fixes):
    text = f"""%r = acme.conv2d(%x, %w) {{stride = [2, 2], padding = 0}}
        : (tensor<1x224x224x3xf32>, tensor<8x3x3x3xf32>) -> tensor<1x{side}x{side}x8xf32>"""
    assert [fix for _, fix in found(scan("conv2d", text, PAIR))] == fixes


def test_bits_in_a_hardware_dialect():
    text = "%r = acme.reverse %x : i4\n\nIf %x is 4'b0001, then %r is 4'b0100."
    assert found(scan("reverse", text, summary="Reverses the bits")) == [("4'b0100", "4'b1000")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("frobnicate", unary("frobnicate", "[1, 2]", "[3, 4]")),
        ("abs", unary("abs", "[1, 2]", "[2, 4]", attributes="{gain = 2}")),
        ("neg", unary("neg", "[1, 2]", "[6, 5]", "tensor<2x!acme.modular<7>>")),
        ("sort", "input = [3, 1, 2]\noutput = [7, 8, 9]"),
        ("abs", "input = [1, 2]\ngain = 2\noutput = [2, 4]"),
        ("tile", "input = [1, 2]\nrepeats = [99999999999]\noutput = [1, 2]"),
        ("abs", unary("abs", [1] * 600, [2] * 600, "tensor<600xf32>")),
    ],
)
def test_what_we_may_misread_is_undecided(name, text):
    report = scan(name, text)
    assert found(report) == [] and report.undecided


def test_a_list_that_is_typed_as_a_scalar_fails_no_check():
    example = '// %a: [1, 2]\n%r = "acme.abs"(%a) : (i32) -> i32\n// %r: [1, 2]'
    source = (
        'def Acme_Dialect : Dialect { let name = "acme"; }\n'
        f'def Abs : Op<Acme_Dialect, "abs"> {{ let description = [{{\n{example}\n}}]; }}\n'
    )
    assert scan_files({"Ops.td": source}, "kernel/example-value").findings == []


def test_an_op_inside_a_region_does_not_get_the_values_around_it():
    text = """// %a: [1, 2]\n// %b: [3, 4]
        %r = "acme.map"(%a, %b) ({
          %s = acme.add %x, %y : i32
        }) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
        // %result: [9, 9]"""
    assert found(scan("map", text, PAIR)) == []


GATHER = "indices = [0, 2]\ndata = [5, 6, 7]\noutput = [5, 6]\n"


@pytest.mark.parametrize(
    ("opening", "fixes"),
    [
        ("# Gather-8\n\nThe operation takes slices of a tensor.\n\n## Examples", ["[5, 7]"]),
        ("# Gather\n\nHow we collect tensor statistics.", []),
        (
            "<!-- Autogenerated by mlir-tblgen; don't manually edit -->\n# Gather\n\nA tensor op.",
            [],
        ),
    ],
)
def test_a_page_about_an_op(opening, fixes):
    report = scan_files({"ops.md": f"{opening}\n\n```\n{GATHER}```\n"}, *RULES)
    assert [fix for _, fix in found(report)] == fixes


def test_a_doc_string_in_another_file_than_its_schema():
    schema = """ONNX_OPERATOR_SET_SCHEMA(Gather, 1, OpSchema().SetDoc(gather_doc)
        .Input(0, "data", "", "T").Input(1, "indices", "", "I").Output(0, "output", "", "T"));"""
    files = {"defs.cc": schema, "docs.cc": f'const char* gather_doc = R"DOC(\n{GATHER})DOC";'}
    assert found(scan_files(files, *RULES)) == [("[5, 6]", "[5, 7]")]


def test_no_mutilated_example_crashes():
    rng = random.Random(3)
    names = "abs sum pad gather conv2d max_pool2d slice range one_hot tile softmax".split()
    pieces = [
        *"[]()%,:=\n",
        "...",
        "-1",
        "1e999",
        "nan",
        "true",
        "//",
        " 0x1F ",
        "99999999999",
        '"a"',
    ]
    sources = []
    for name in names * 30:
        text = rng.choice(
            [
                unary(name, "[[1, 2], [3, 4]]", "[[1, 2], [3, 5]]", "tensor<2x2xi8>", "{dim = 1}"),
                "input = [[1.5, 2], [3, 4]]\nindices = [0, 1]\naxis = 0\noutput = [1, 2]",
                f"x = [1, 2]\n{name}(x, [1, 0], 2) ==> [3, 4]",
            ]
        )
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randrange(3) :]
        sources.append(OPS.format(name=name, text=text, arguments="AnyTensor:$input", summary=""))
    assert scan_files({f"d{i}/Ops.td": x for i, x in enumerate(sources)}, *RULES).complete


def test_a_misfit_in_the_generic_form_is_reported_once():
    call = '%r = "acme.abs"(%x) : (tensor<3xi8>) -> tensor<3xi8>'
    text = f"```mlir\n// %x: [1, 2]\n{call}\n// %r: [1, 2]\n```"
    assert len(found(scan("abs", text))) == 1


def test_an_axis_in_words_and_paddings_for_each_side():
    text = """input: [[1, 2], [3, 4]]
        // Along dim=0:
        output: [4, 6]
        // Summing along dimension 1
        output: [4, 6]"""
    assert found(scan("sum", text)) == [("[4, 6]", None)]
    text = "data = [1]\npads_begin = [0]\npads_end = [1]\noutput = [1, 7]"
    assert found(scan("pad", text)) == [("[1, 7]", "[1, 0]")]


@pytest.mark.parametrize(
    ("op", "words", "operand", "result"),
    [
        ("log", "The base-10 logarithm.", "[1.0, 100.0]", "[0.0, 2.0]"),
        ("sign", "It gives 1 for zero.", "[0.0, 2.0]", "[1.0, 1.0]"),
        ("abs", "It is saturating.", "[-1.0, -200.0]", "[1.0, 127.0]"),
    ],
)
def test_a_variant_that_only_prose_states_is_undecided(op, words, operand, result):
    example = unary(op, operand, result)
    assert found(scan(op, example))
    report = scan(op, f"{words}\n\n{example}")
    assert not found(report)
    assert "may be a variant" in report.undecided[0].reason
