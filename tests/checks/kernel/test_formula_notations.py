"""Formulas as other projects write them. Each holds, and is reported after one edit."""

# ruff: noqa: E501

import pytest

from support import scan_files

RULE = "kernel/formula-value"
PLACES = {
    "description": (
        "Ops.td",
        'def D : Dialect {{ let name = "acme"; }}\ndef TheOp : Op<D, "{name}"> {{\n'
        "  let description = [{{\n{text}\n  }}];\n}}\n",
    ),
    "summary": (
        "Ops.td",
        'def D : Dialect {{ let name = "acme"; }}\n'
        'def TheOp : Op<D, "{name}"> {{\n  let summary = "{text}";\n}}\n',
    ),
    "class": ("ops.py", 'class {name}(Module):\n    r"""An op.\n\n    {text}\n    """\n'),
    "function": ("ops.py", 'def {name}(*operands):\n    r"""{text}\n    """\n'),
    "header": ("ops.h", "/** An op.\n *\n * {text}\n */\nstruct {name} {{}};\n"),
    "markdown": ("op.md", "# {name} {{#op_anchor}}\n\nThis operation works so.\n\n{text}\n"),
    "anchored": ("op.md", '## {name} <a name="x"></a>\n\n**Category**: *Activation*\n\n{text}\n'),
    "sections": ("op.md", "{name}\n===\n\n## General\n\nThe operation applies\n\n{text}\n"),
    "rst": (
        "op.rst",
        "{name}\n==========\n\nAn element-wise operation.\n\n.. math::\n\n   {text}\n",
    ),
}


def scan(place, name, text):
    path, template = PLACES[place]
    return scan_files({path: template.format(name=name, text=text)}, RULE)


# The place, the op, a true text, and an edit that makes it false.
FORMULAS = [
    ("summary", "Relu6", "Computes rectified linear 6: `min(max(features, 0), 6)`.", "6)", "1)"),
    ("summary", "Softsign", "Computes softsign: `features / (abs(features) + 1)`.", "+", "-"),
    ("summary", "Sub", "Returns x - y element-wise.", "-", "+"),
    ("summary", "SquaredDifference", "Returns (x - y)(x - y) element-wise.", "y)(x -", "y)(x +"),
    ("summary", "LessEqual", "Returns the truth value of (x <= y) element-wise.", "<=", "<"),
    ("summary", "Maximum", "Returns the larger (i.e. x > y ? x : y) element-wise.", ">", "<"),
    ("summary", "Xlogy", "Returns 0 if x == 0, and x * log(y) otherwise.", "*", "/"),
    ("description", "Rsqrt", r"That is, \\(y = 1 / \sqrt{x}\\).", "1 / ", ""),
    ("description", "Square", r"I.e., \\(y = x * x = x^2\\).", "^2", "^3"),
    ("description", "Log1p", r"I.e., \\(y = \log_e (1 + x)\\).", "+", "-"),
    ("description", "log2", r"It is $y = \log_{2}(x)$.", "{2}", "{10}"),
    (
        "description",
        "leaky_relu",
        "Element-wise operator\n  x -> x >= 0 ? x : (alpha * x)",
        ">=",
        "<=",
    ),
    ("description", "relu_n1_to_1", "Element-wise operator\n  x -> max(-1, min(x, 1))", "-1", "0"),
    (
        "description",
        "hard_swish",
        "The activation\n  f(x) -> (x * relu6(x+3))/6\neach.",
        "+3",
        "-3",
    ),
    ("description", "expm1", "expm1(x) := exp(x) - 1", "-", "+"),
    ("description", "GL.InverseSqrt", "Result is 1 / sqrt(x).", "1 / ", "2 * "),
    ("description", "GL.FMax", "Result is y if x < y; otherwise result is x.", "<", ">"),
    (
        "description",
        "Sigmoid",
        "2.Math formula\n```math\n  output = \\frac{1}{1 + e^{-input}}\n```",
        "{-",
        "{",
    ),
    (
        "description",
        "Mish",
        "```math\n  \\text{output} = \\text{input} \\cdot \\tanh(\\ln(1 + e^{\\text{input}}))\n```",
        "tanh",
        "tan",
    ),
    ("description", "Sub", "2.Math formula\n  output = input1 - input2;", "-", "+"),
    ("description", "Sub", "result[i] = lhs[i] - rhs[i]", "lhs[i] - rhs", "rhs[i] - lhs"),
    ("description", "silu", "Computes `$result = $input * sigmoid($input)`.", "*", "+"),
    (
        "description",
        "Softmax",
        "For each row `i` and class `j`:\n\n$$softmax[i, j] = exp(logits[i, j]) / sum_j(exp(logits[i, j]))$$",
        "/",
        "*",
    ),
    (
        "description",
        "LogSoftmax",
        "logsoftmax[i, j] = logits[i, j] - log(sum(exp(logits[i])))",
        "- log",
        "+ log",
    ),
    ("description", "ReduceL2", "output = sqrt(sum(input^2))", "^2", "^3"),
    ("description", "mean", "The result is y = sum(x) / N.", "/", "*"),
    ("description", "matmul", "result[i, j] = sum_k(lhs[i, k] * rhs[k, j])", "[k, j]", "[k, i]"),
    ("description", "matmul", "C[m][n] += A[m][k] * B[k][n]", "*", "+"),
    (
        "description",
        "batch_matmul",
        "out[b, i, j] = sum(a[b, i, k] * w[b, k, j])",
        "a[b, i",
        "a[i, i",
    ),
    (
        "description",
        "Gemm",
        "Compute Y = alpha * A' * B' + beta * C, where A is a matrix.",
        "beta *",
        "beta +",
    ),
    (
        "description",
        "BatchNorm",
        "Y = (X - input_mean) / sqrt(input_var + epsilon) * scale + B",
        "sqrt",
        "",
    ),
    (
        "description",
        "DequantizeLinear",
        "The formula is `y = (x - x_zero_point) * x_scale`.",
        "x -",
        "x +",
    ),
    ("description", "quantize", "output = saturate(round(input / scale) + zero_point)", "/", "*"),
    (
        "description",
        "LayerNorm",
        "m = mean(X)\nd = X - m\nv = mean(d * d)\nY = d / sqrt(v + epsilon) * Scale + B",
        "X - m",
        "X + m",
    ),
    (
        "class",
        "elu",
        "If ``x > 0`` return elementwise ``x``, otherwise return ``alpha * (e^x - 1)``.",
        "- 1",
        "+ 1",
    ),
    ("class", "softplus", "Return ``log( 1 + e^x )`` elementwise.", "1 +", "2 +"),
    (
        "class",
        "thresholded_relu",
        "Return ``x`` if ``x > alpha``, otherwise return ``0``.",
        ">",
        "<",
    ),
    (
        "class",
        "sigmoid_hard",
        "Return ``min( max( alpha * x + beta, 0 ), 1 )`` elementwise.",
        "min(",
        "max(",
    ),
    (
        "class",
        "gelu",
        ".. math::\n       f(x) = 0.5x\\left ( 1+\\rm{erf}\\left ( \\frac{x}{\\sqrt{2}} \\right ) \\right )",
        "1+",
        "1-",
    ),
    ("class", "ReLU", r":math:`\text{ReLU}(x) = (x)^+ = \max(0, x)`", "max", "min"),
    (
        "class",
        "SiLU",
        ".. math::\n        \\text{silu}(x) = x * \\sigma(x), \\text{where } \\sigma(x) \\text{ is logistic.}",
        "x *",
        "x +",
    ),
    (
        "class",
        "Softmin",
        ".. math::\n        \\text{Softmin}(x_{i}) = \\frac{\\exp(-x_i)}{\\sum_j \\exp(-x_j)}",
        "(-x_j",
        "(x_j",
    ),
    (
        "class",
        "LayerNorm",
        ".. math::\n        y = \\frac{x - \\mathrm{E}[x]}{ \\sqrt{\\mathrm{Var}[x] + \\epsilon}} * \\gamma + \\beta",
        "x -",
        "x +",
    ),
    (
        "class",
        "BatchNorm2d",
        ".. math::\n        y = \\gamma \\frac{x - \\mu}{\\sqrt{\\sigma^2 + \\epsilon}} + \\beta",
        "+ \\beta",
        "- \\beta",
    ),
    (
        "class",
        "MSELoss",
        ".. math::\n        \\ell(x, y) = L, \\quad\n        l_n = \\left( x_n - y_n \\right)^2,",
        "x_n -",
        "x_n +",
    ),
    (
        "class",
        "SmoothL1Loss",
        ".. math::\n        l_n = \\begin{cases}\n        0.5 (x_n - y_n)^2 / beta, & \\text{if } |x_n - y_n| < beta \\\\\n        |x_n - y_n| - 0.5 * beta, & \\text{otherwise }\n        \\end{cases}",
        "| - 0.5",
        "| + 0.5",
    ),
    (
        "class",
        "BCELoss",
        ".. math::\n        l_n = - w_n \\left[ y_n \\cdot \\log x_n + (1 - y_n) \\cdot \\log (1 - x_n) \\right]",
        "(1 - x_n)",
        "(1 + x_n)",
    ),
    (
        "class",
        "Hardshrink",
        ".. math::\n        \\text{HardShrink}(x) =\n        \\begin{cases}\n        x, & \\text{ if } x > \\lambda \\\\\n        x, & \\text{ if } x < -\\lambda \\\\\n        0, & \\text{ otherwise }\n        \\end{cases}",
        "0,",
        "1,",
    ),
    (
        "function",
        "mean_squared_error",
        "The error.\n\n    Formula:\n\n    ```python\n    loss = mean(square(y_true - y_pred), axis=-1)\n    ```",
        "square(",
        "abs(",
    ),
    (
        "function",
        "hinge",
        "The loss.\n\n    `loss = mean(maximum(1 - y_true * y_pred, 0), axis=-1)`",
        "1 -",
        "1 +",
    ),
    (
        "function",
        "kl_divergence",
        "The loss.\n\n    `loss = y_true * log(y_true / y_pred)`",
        "y_true / y_pred",
        "y_pred / y_true",
    ),
    (
        "function",
        "logsumexp",
        "The log of a sum.\n\n    .. math::\n        \\text{logsumexp}(x)_{i} = \\log \\sum_j \\exp(x_{ij})",
        "\\log ",
        "",
    ),
    (
        "function",
        "var",
        "The variance.\n\n    .. math:: \\sigma^2 = \\frac{1}{N}\\sum_{i=0}^{N-1}(x_i-\\bar{x})^2",
        "x_i-",
        "x_i+",
    ),
    (
        "function",
        "logit",
        "The logit.\n\n    .. math::\n        y_{i} = \\ln(\\frac{x_{i}}{1 - x_{i}})",
        "1 -",
        "1 +",
    ),
    (
        "function",
        "lerp",
        "Interpolates.\n\n    .. math::\n        \\text{out}_i = \\text{start}_i + \\text{weight}_i \\times (\\text{end}_i - \\text{start}_i)",
        "_i - ",
        "_i + ",
    ),
    (
        "function",
        "sinh",
        "The sine.\n\n    .. math::\n        \\text{out}_{i} = \\sinh(\\text{input}_{i})",
        "sinh",
        "cosh",
    ),
    (
        "function",
        "cosine_similarity",
        "Similarity.\n\n    .. math::\n        \\text{similarity} = \\dfrac{x_1 \\cdot x_2}{\\max(\\Vert x_1 \\Vert _2 \\cdot \\Vert x_2 \\Vert _2, \\epsilon)}",
        "_2 \\cdot \\Vert",
        "_2 + \\Vert",
    ),
    (
        "function",
        "softplus",
        "Computes the softplus function, :math:`\\log(1 + e^x)`.",
        "^x",
        "^{-x}",
    ),
    ("header", "HardSwish", r"\f$ f(x) = \frac{x \text{ReLU6}(x+3)}{6} \f$", "{6}", "{3}"),
    ("header", "Sigmoid", "Computes f(x) = 1 / (1 + exp(-x)).", "-x", "x"),
    (
        "sections",
        "HardSwish",
        r"\f[ dst = src * \frac{\min(\max(src + 3, 0), 6)}{6} \f]",
        "+ 3",
        "- 3",
    ),
    (
        "sections",
        "Elu",
        r"\f[ \dst = \begin{cases} \alpha(e^{\src} - 1) & \text{if}\ \src < 0 \\ \src & \text{if}\ \src \ge 0 \end{cases} \f]",
        "- 1",
        "+ 1",
    ),
    (
        "sections",
        "Divide",
        r"\f[ \dst(\overline{x}) = \src\_0(\overline{x}) / \src\_1(\overline{x}) \f]",
        "/",
        "*",
    ),
    (
        "sections",
        "MatMul",
        r"\f[ \dst(m, n) = \sum_{k=0}^{K - 1} \left( \src(m, k) \cdot \weights(k, n) \right) + \bias(m, n) \f]",
        "(k, n)",
        "(k, m)",
    ),
    (
        "markdown",
        "Softmax",
        "\\f[\ny_{c} = \\frac{e^{Z_{c}}}{\\sum_{d=1}^{C}e^{Z_{d}}}\n\\f]",
        "e^{Z_{d}}",
        "Z_{d}",
    ),
    ("markdown", "softplus", "The calculation follows the expression `ln(1 + exp(x))`.", "+", "-"),
    (
        "anchored",
        "HardSigmoid",
        "It calculates `y(x) = max(0, min(1, alpha * x + beta))` element-wise.",
        "+",
        "-",
    ),
    (
        "anchored",
        "Tanh",
        "\\f[\ntanh ( x ) = \\frac{2}{1+e^{-2x}} - 1 = 2sigmoid(2x) - 1\n\\f]",
        "{-2x}",
        "{-x}",
    ),
    (
        "rst",
        "Gelu",
        r"Gelu(x) = x\cdot\frac{1}{2}\cdot\left[1 + erf\frac{x}{\sqrt{2}}\right]",
        "1 +",
        "1 -",
    ),
    ("rst", "Sqrt", r"a_{i} = \sqrt{a_{i}}", r"\sqrt", r"\exp"),
    ("rst", "Subtract", r"o_{i} = a_{i} - b_{i}", "-", "+"),
    (
        "rst",
        "LogSoftmax",
        "t = (x - ReduceMax(x,\\ axis)) \\\\\n   LogSoftmax(x, axis) = t - Log(ReduceSum(Exp(t),\\ axis))",
        "t - Log",
        "t + Log",
    ),
    (
        "rst",
        "Swish",
        r"Swish(x) = x\cdot \sigma(\beta x) = x \left(1 + e^{-(\beta x)}\right)^{-1}",
        "{-(",
        "{(",
    ),
]


@pytest.mark.parametrize(("place", "name", "text", "old", "new"), FORMULAS)
def test_a_formula_is_run(place, name, text, old, new):
    true = scan(place, name, text)
    assert not true.findings and true.coverage["kernel"]["holds"] > 0
    assert len(scan(place, name, text.replace(old, new, 1)).findings) == 1
