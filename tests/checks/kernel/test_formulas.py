import random

import pytest

import docwitness
from support import scan_files

OPS = """def Acme_Dialect : Dialect {{ let name = "acme"; }}
def Acme_TheOp : Op<Acme_Dialect, "{name}"> {{
  let description = [{{
{text}
  }}];
  let arguments = (ins AnyTensor:$input);
  let results = (outs AnyTensor:$result);
}}
"""
RULES = "kernel/formula-value", "kernel/formula-name", "kernel/formula-syntax"


def scan(name, text):
    return scan_files({"Ops.td": OPS.format(name=name, text=text)}, *RULES)


def scan_docstring(name, formula, prefix="r"):
    doc = f'{prefix}"""Applies it.\n\n    .. math::\n\n        {formula}\n    """'
    return scan_files({"ops.py": f"def {name}(x):\n    {doc}\n"}, "kernel/formula-value")


def holds(report):
    return not report.findings and report.coverage["kernel"]["holds"] > 0


# The op, a true text, and an edit that makes it false.
PROSE = [
    ("sigmoid", "It applies y = 1 / (1 + exp(-x)), elementwise.", "-x", "x"),
    ("relu6", "relu6(x) = min(6, max(0, x))", "(6", "(5"),
    ("leaky_relu", "`y = max(0, x) + slope * min(0, x)`", "+", "-"),
    ("leaky_relu", "y = max(x, 0.05x)", "max", "min"),
    ("elu", "`f(x) = alpha * (exp(x) - 1.) for x <\n0`", "(exp(x) - 1.)", "exp(x) - 1"),
    ("elu", "y = x if x > 0 else alpha * (e^x - 1)", ">", "<"),
    (
        "shrink",
        "If x < -lambd, y = x + bias; If x > lambd, y = x - bias; Otherwise, y = 0.",
        "= 0",
        "= 1",
    ),
    ("abs", "abs(x) = {\n x if x ≥ 0\n -x if x < 0\n}", "-x", "x"),
    ("softsign", "out = x / (1 + |x|)", "|x|", "x"),
    ("asinh", "asinh(x) = ln(x + √(x² + 1))", "²", "³"),
    ("erf", "erf(x) = (2/√π) ∫₀ˣ e^(-t²) dt", "2/", "1/"),
    ("mish", "mish(x) = x * tanh(softplus(x)) = x * tanh(ln(1 + e^x))", "e^x", "e^-x"),
    ("atan2", "atan2(y, x) = arctan(y / x)", "y / x", "x / y"),
    ("hard_swish", "y = x * max(0, min(1, a * x + b)), where a = 1/6 and b = 0.5", "/6", "/5"),
    ("gelu", "y = 0.5x(1 + tanh(0.7979(x + 0.044715x^3)))", "^3", "^2"),
    ("max_pool2d", "H_out = floor((H_in + 2 * pad - kernel) / stride) + 1", " + 1", ""),
    ("avg_pool", "out_h = ceil((in_h + pad_top + pad_bottom - k_h) / s_h + 1)", "- k", "+ k"),
    ("conv2d", "SAME: out_size[i] = ceil(in_size[i] / strides[i])", "ceil", "floor"),
    ("conv_transpose", "L_out = (L_in - 1) * stride - 2 * pad + kernel", "- 1", "+ 1"),
    ("gather", "out[i][j] = input[i][index[i][j]] if dim == 1", "== 1", "== 0"),
    (
        "gather",
        "k = indices[i_0, ..., i_q]\nout[j_0, i_0, ..., i_q] = data[j_0, k]",
        "j_0, i_0, ..., i_q",
        "i_0, ..., i_q, j_0",
    ),
    (
        "gather",
        "The output has shape x.shape[:axis] + index.shape + x.shape[axis + 1:].",
        " + 1",
        "",
    ),
    (
        "scatter_nd",
        "It takes `data` tensor of rank r. Let k be indices.shape[-1].\n"
        "The shape of `updates` is indices.shape[:-1] ++ data.shape[k:r].",
        "k:r",
        "k:r-1",
    ),
    ("scatter", "out[idx[i][j]][j] = f(out[idx[i][j]][j], updates[i][j])", " = ", " += "),
    (
        "lrn",
        "s[n, c] = sum(x[n, i]^2), where c - floor((size - 1) / 2) <= i <= c + floor(size / 2).\n"
        "y[n, c] = x[n, c] / (bias + alpha / size * s[n, c]) ^ beta",
        "i <=",
        "i <",
    ),
]
LATEX = [
    ("silu", r"\text{SiLU}(x) = \frac{x}{1 + e^{-x}}", "{-x}", "{x}"),
    ("softplus", r"y = \frac{1}{\beta} \log(1 + \exp(\beta x))", r"\beta x", "x"),
    ("softmax", r"\text{softmax}(x)_i = \frac{\exp(x_i)}{\sum_j \exp(x_j)}", r"\exp(x_j)", "x_j"),
    ("rms_norm", r"y = \frac{x}{\sqrt{mean(x^2) + \epsilon}} * weight", "^2", ""),
    (
        "hardswish",
        r"y = \begin{cases} 0 & \text{if } x \le -3 \\ x & x \ge 3 \\"
        r" x(x + 3)/6 & \text{otherwise} \end{cases}",
        "/6",
        "/3",
    ),
    (
        "max_pool1d",
        r"L_{out} = \left\lfloor \frac{L_{in} - \text{kernel\_size}}{s} + 1\right\rfloor",
        "+ 1",
        "- 1",
    ),
]


@pytest.mark.parametrize(("name", "text", "old", "new"), PROSE)
def test_a_formula_in_a_description_is_run(name, text, old, new):
    assert holds(scan(name, text))
    assert [x.rule for x in scan(name, text.replace(old, new)).findings] == [RULES[0]]


@pytest.mark.parametrize(("name", "formula", "old", "new"), LATEX)
def test_latex_in_a_docstring_is_run(name, formula, old, new):
    assert holds(scan_docstring(name, formula))
    assert holds(scan_docstring(name, formula.replace("\\", "\\\\"), prefix=""))
    assert len(scan_docstring(name, formula.replace(old, new)).findings) == 1


def test_a_docstring_may_define_in_plain_text_and_show_code():
    source = 'def relu(x):\n    """It is `f(x) = {}(x, 0)`. Use it so:\n\n    y = x * 2\n    """\n'
    assert holds(scan_files({"ops.py": source.format("max")}, RULES[0]))
    assert len(scan_files({"ops.py": source.format("min")}, RULES[0]).findings) == 1


def test_latex_under_the_heading_of_an_op_is_run():
    page = "ReLU\n====\n\nAn activation.\n\n.. math::\n\n   y = \\{}(0, x)\n"
    assert holds(scan_files({"relu.rst": page.format("max")}, RULES[0]))
    assert len(scan_files({"relu.rst": page.format("min")}, RULES[0]).findings) == 1


def test_a_finding_has_the_simplest_input_and_the_only_repair():
    [finding] = scan("softplus", "y = ln(exp(x) - 1)").findings
    assert finding.message == "for x = 1, this formula gives 0.54132, but softplus gives 1.3133"
    assert finding.fix == "y = ln(exp(x) + 1)"


def test_a_formula_may_span_the_literals_of_a_schema():
    source = 'ONNX_OPERATOR_SET_SCHEMA(Relu, 1, OpSchema().SetDoc("It is y = x "\n "* (x {} 0)."));'
    assert holds(scan_files({"defs.cc": source.format(">")}, *RULES))
    assert len(scan_files({"defs.cc": source.format("<")}, *RULES).findings) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("relu", "If the input is positive, y = x."),
        ("relu", "y = x when the input is positive"),
        ("relu", "Its derivative is y = x > 0."),
        ("relu", "dy/dx = x > 0"),
        ("relu", "y = min(max(x, 0), cap)"),
        ("relu", "%y = acme.relu(x)"),
        ("abs", "abs(-x) = abs(x) + 1"),
        ("exp", "exp(x) = 1 + x + ..."),
        ("sigmoid", "z = exp(-x)\ny = 1 / (1 + z)"),
        ("softplus", "y = x if x > threshold else ln(1 + e^x)"),
        ("xor", "y = a ^ b"),
        ("remainder", "result = a - b * floor(a / b)"),
        ("adaptive_max_pool", "H_out = (H_in - kernel) / stride"),
        ("conv2d", "With no padding and a 1x1 filter, H_out = H_in"),
        ("other", "It scales (so that\ny = 2 * x)."),
        ("other", "y = f(a,\n      b)"),
    ],
)
def test_what_may_be_true_is_spared(name, text):
    assert scan(name, text).findings == []


def test_an_unclosed_bracket_is_reported_for_any_op():
    [finding] = scan("cell", "- h = g(x * (W + b)\n\n- c = h").findings
    assert (finding.rule, finding.text) == (RULES[2], "h = g(x * (W + b)")


def test_a_name_that_no_step_defines():
    steps = "m = Mean(input)\nD = Sub(input, m)\nV = Mul(Diff, Diff)\nresult = Div(D, V)"
    [finding] = scan("norm", steps).findings
    assert (finding.rule, finding.fix) == (RULES[1], "V = Mul(D, D)")
    assert scan("norm", steps + "\n\nDiff is the difference.").findings == []


def test_no_damaged_formula_crashes_the_check():
    generator = random.Random(0)
    pieces = [*"()[]{}|^-/,=\\ 0x\n", "sum", "1e999", "9" * 25, "[x]", " if ", "cases(", "max("]
    for _ in range(300):
        name, text, *_ = generator.choice(PROSE + LATEX)
        for _ in range(generator.randint(1, 2)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(pieces) + text[at + generator.randint(0, 3) :]
        assert scan(name, text).failures == []


def test_a_formula_drifts_when_only_the_op_changes(repo):
    schema = "ONNX_OPERATOR_SET_SCHEMA({}, 1, OpSchema().SetDoc(kDoc_Act));\n"
    doc = 'const char kDoc_Act[] = R"DOC(It applies y = max(0, x).)DOC";\n'
    base = repo.commit({"doc.cc": doc, "defs.cc": schema.format("Relu")})
    head = repo.commit({"defs.cc": schema.format("Relu6")})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=RULES)
    assert [(x.path, x.text) for x in report.findings] == [("doc.cc", "y = max(0, x)")]


def test_a_bare_patch_may_show_half_a_formula():
    hunk = '@@ -9,2 +9,3 @@\n def relu(x):\n     """Applies it.\n+    f(x) = x\n'
    assert not docwitness.lint(f"--- a/ops.py\n+++ b/ops.py\n{hunk}", select=RULES).findings


def test_a_formula_that_is_run_is_counted_once():
    source = 'def relu(x):\n    r"""It is :math:`y = \\max(0, x)`, for any :math:`x + 1`."""\n'
    coverage = scan_files({"ops.py": source}, *RULES).coverage["kernel"]
    assert coverage == {"holds": 1, "contradicted": 0, "undecided": 1}


def slips(formula):
    source = f'def f():\n    r"""So:\n\n    .. math::\n\n        {formula}\n    """\n'
    return [(x.text, x.fix) for x in scan_files({"ops.py": source}, *RULES).findings]


@pytest.mark.parametrize(
    ("formula", "text", "fix"),
    [
        ("n < 2^31", "31", "{31}"),
        ("y = A^-1 b", "-1", "{-1}"),
        ("[-2^n-1, 0]", "n-1", "{n-1}"),
        (r"\frac{H_{11} u + H_{12} v + H_{33}}{H_{31} u + H_{32} v + H_{33}}", "H_{33}", "H_{13}"),
        (
            r"\begin{bmatrix} a_{0,0} & a_{0,1} \\ a_{1,0} & a_{1,0} \end{bmatrix}",
            "a_{1,0}",
            "a_{1,1}",
        ),
        (r"y = \frac{1}{\sum(x}", r"y = \frac{1}{\sum(x}", None),
    ],
)
def test_a_slip_in_latex(formula, text, fix):
    assert slips(formula) == [(text, fix)]


def test_an_entry_of_a_matrix_may_touch_the_break_before_it():
    formula = r"\begin{bmatrix} a_{0,0} & a_{0,1} \\a_{1,0} & a_{1,0} \end{bmatrix}"
    assert slips(formula) == slips(formula.replace("\\a", "\\ a")) != []


@pytest.mark.parametrize(
    "formula",
    [
        "[0, 2^n-1]",
        "x^2 - 2^n-1",
        "x^+ + x^- = |x|",
        "t = R_{11} + R_{22} + R_{33}",
        "q = R_{11} - R_{22} - R_{33} + R_{11}",
        "d = a_{11} a_{22} - a_{12} a_{21}",
        r"\begin{pmatrix} s_{11} & s_{12} \\ s_{12} & s_{22} \end{pmatrix}",
        r"y = \left\{ \begin{array}{ll} 0 & x \in [0, 1) \\ 1 \end{array} \right.",
    ],
)
def test_latex_that_is_meant_so(formula):
    assert slips(formula) == []


def test_a_bracket_in_a_quoted_formula():
    [finding] = scan("pool", "It has `size = (n - k + 1) / s)`.").findings
    assert (finding.rule, finding.text) == (RULES[2], "size = (n - k + 1) / s)")


def test_a_name_that_lost_its_number():
    text = "With `axes1` and `axes2`:\n\nout[k] = sum(in1[axes1] * in2[axes])"
    assert [(x.text, x.fix) for x in scan("contract", text).findings] == [("axes", "axes2")]
    assert scan("contract", text.replace(" and `axes2`", "")).findings == []


def test_a_subscript_that_nothing_binds():
    text = "f = max(want[i] / old[d])\nnew[d] = f * old[i]"
    assert [(x.text, x.fix) for x in scan("fit", text).findings] == [("old[i]", "old[d]")]
    assert scan("fit", text.replace("old[i]", "want[i]")).findings == []


def test_the_region_of_a_sum_is_run_apart():
    name, steps, *_ = PROSE[-1]
    region = "It reads {x[n, i] | c - floor((size - 1) / 2) <= i <= c + floor(size / 2)}.\n\n"
    assert holds(scan(name, region + steps))
    assert [x.line for x in scan(name, region.replace("i <=", "i <") + steps).findings] == [4]
