"""True docs of ops that only share a kernel's name, and of names that only look like members."""

import pytest

from support import scan_files

DIALECT = """include "mlir/IR/OpBase.td"
def K_Dialect : Dialect {{ let name = "kx"; }}
def K_TheOp : Op<K_Dialect, "{name}"> {{
  let description = [{{
{text}
  }}];
  let arguments = (ins {members});
  let results = (outs AnyTensor:$output);
  {more}
}}
"""
PAIR = "AnyTensor:$lhs, AnyTensor:$rhs"
MOVE = "AnyTensor:$source, AnyTensor:$dest, OptionalAttr<I64Attr>:$axis"


def in_function(head, text, *body):
    code = "".join(f"    {line}\n" for line in body)
    source = f'def {head}:\n    r"""{text}\n    """\n{code}'
    return [x.text for x in scan_files({"ops.py": source}, "kernel").findings]


def in_dialect(name, text, members="AnyTensor:$input", more=""):
    source = DIALECT.format(name=name, text=text, members=members, more=more)
    return [x.text for x in scan_files({"Ops.td": source}, "kernel").findings]


@pytest.mark.parametrize(
    ("head", "text", "own", "usual"),
    [
        ("sigmoid(x)", "`y = 2 / (1 + exp(-x))`", "2 / (1 + np.exp(-x))", "1 / (1 + np.exp(-x))"),
        ("sin(x)", "Computes `y = sin(30 * x)`.", "torch.sin(30 * x)", "torch.sin(x)"),
        ("relu(x)", "Applies `y = max(x, 1)`.", "x.clamp(1)", "np.where(x > 0, x, 0)"),
        ("log(x)", "Is `y = log(1 + x)`.", "np.log1p(x)", "backend.log(x)"),
        ("argmax(x)", "Finds.\n\n    >>> argmax([1, 5, 2])\n    2", "f(x) + 1", "np.argmax(x)"),
        ("log(x)", "Takes it.\n\n    >>> log(100)\n    2.0", "math.log10(x)", "math.log(x)"),
    ],
)
def test_the_code_tells_whether_a_function_is_the_op(head, text, own, usual):
    assert in_function(head, text, f"return {own}") == []
    assert len(in_function(head, text, f"return {usual}")) == 1


def test_the_code_is_read_past_its_checks():
    code = "check(x)", "if is_traced(x):", "    return trace(x)", "return x - ops.tanh(x)"
    assert in_function("tanhshrink(x)", "Computes `y = x + tanh(x)`.", *code) != []


def test_the_steps_of_the_code_are_followed():
    text = "Computes `y = 1 / (1 + exp(-5 * x))`."
    assert in_function("sigmoid(x)", text, "z = 5 * x", "return expit(z)") == []
    assert in_function("sigmoid(x)", text, "z = np.exp(-x)", "return 1 / (1 + z)") != []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("softmax", "The cross-entropy then is `y = -log(x)`."),
        ("log", "It undoes `y = exp(x)`."),
        ("softplus", "A smooth version of :math:`f(x) = \\max(0, x)`."),
        ("elu", "On the negative side, :math:`f(x) = e^x - 1`."),
        ("relu", "Setting a cap gives `y = min(max(x, 0), 6)`."),
        ("mish", "`y = x * tanh(softplus(x))`. Its forerunner: `y = x * sigmoid(x)`."),
        ("softmax", "Sums to one.\n\n    Args:\n        log: Computes `y = x - log(sum(exp(x)))`."),
    ],
)
def test_a_formula_that_is_not_given_as_the_definition(name, text):
    assert in_function(f"{name}(x, log=False)", text, f"return native.{name}(x)") == []


@pytest.mark.parametrize(
    ("name", "true", "false", "members"),
    [
        ("add", "output = (lhs + rhs + 1) / 2", "output = lhs - rhs", PAIR),
        ("div", "output = ceil(lhs / rhs)", "output = rhs / lhs", PAIR),
        ("sub", "Reversed: output = rhs - lhs", "output = rhs - lhs", PAIR),
        ("sqrt", "output = floor(sqrt(input))", "output = exp(input)", "AnyTensor:$input"),
        ("log", "In base 2: output = log2(input)", "output = log2(input)", "AnyTensor:$input"),
        ("fma", "output = a + b * c", "output = a - b * c", "F32:$a, F32:$b, F32:$c"),
    ],
)
def test_without_code_only_a_slip_is_reported(name, true, false, members):
    assert in_dialect(name, true, members) == []
    assert in_dialect(name, false, members) == [false]


def test_a_layer_may_do_more_than_slide_a_window():
    size = "H_out = (H_in - kernel + 1) / 2"
    assert in_dialect("conv_block", size) == []
    assert in_dialect("conv2d", size) == [size]


@pytest.mark.parametrize(
    ("text", "members", "more"),
    [
        ("The `keys` operand is sorted.", "Variadic<AnyTensor>:$inputs", ""),
        ("The `lhs` operand is read.", "AnyTensor, AnyTensor", ""),
        ("The `tile` attribute is a list.", "DictionaryAttr:$config", ""),
        ("The `maps` attribute is derived.", MOVE, "code c = [{ ArrayAttr getMaps(); }];"),
        ("The `encoding` attribute must be the same for both tensor types.", MOVE, ""),
        ("This op does not take a `mask` operand.", MOVE, ""),
        ("A `constant` operand is folded.", MOVE, ""),
        ("The `cost` attribute is added by the scheduler.", MOVE, ""),
        ("The result is used as the `token` operand by later waits.", MOVE, ""),
        ("Both `axis` and `rank` count from zero.", MOVE, ""),
        ("The shape is given by `source_shape`.", MOVE, ""),
        ("Compares $source with the data $old, and returns $old.", MOVE, ""),
        ("Attributes:\n- `axis`: one of\n- `rows`: the first", MOVE, ""),
    ],
)
def test_a_name_that_is_no_member(text, members, more):
    assert in_dialect("move", text, members, more) == []


@pytest.mark.parametrize(
    ("lead", "code", "findings"),
    [
        ("Example:", "kx.move %a : i8", [":"]),
        ("This is rejected:", "kx.move %a : i8", []),
        ("Example:", "// Invalid: no target.\nkx.move %a : i8", []),
        ("Example:", "kx.move %a : i8 // error", []),
        ("Syntax:", "kx.move %a into %b [axis = N] : i8", []),
        ("Example:", "kx.move %a \\\n  into %b : i8", []),
    ],
)
def test_an_example_that_need_not_parse(lead, code, findings):
    form = "$source `into` $dest (`axis` `=` $axis^)? attr-dict `:` type($source)"
    text = f"{lead}\n\n```mlir\n{code}\n```"
    assert in_dialect("move", text, MOVE, f'let assemblyFormat = "{form}";') == findings


def test_an_op_without_a_switch_may_have_it_always_thrown():
    text = "Example:\n  input = [1, 2, 3]\n  output = [6, 5, 3]"
    assert in_dialect("cumsum", text) == []
    assert in_dialect("cumsum", text, "AnyTensor:$input, UnitAttr:$reverse") == ["[6, 5, 3]"]


@pytest.mark.parametrize(
    ("code", "count"),
    [("2.f / (1.0f + std::expf(-x))", 0), ("1 / (1 + std::exp(-x))", 1), ("launch(x)", 1)],
)
def test_arithmetic_in_cpp_tells_too(code, count):
    doc = r"/** Computes \f$ y = \frac{2}{1 + e^{-x}} \f$. */"
    source = f"{doc}\ninline float sigmoid(float x) {{ return {code}; }}\n"
    assert len(scan_files({"ops.h": source}, "kernel").findings) == count
