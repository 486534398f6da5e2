"""Worked examples as other projects write them. Each holds, and is reported after one edit."""

# ruff: noqa: E501

import random

import pytest

import docwitness
from support import scan_files

RULE = "kernel/example-value"


def description(name, members, text):
    arguments = ", ".join(
        f"I64Attr:${x[1:]}" if x[0] == "@" else f"AnyTensor:${x}" for x in members.split()
    )
    source = (
        f'def D : Dialect {{ let name = "acme"; }}\ndef TheOp : Op<D, "{name}"> {{\n'
        f"  let description = [{{\n{text}\n  }}];\n  let arguments = (ins {arguments});\n"
        "  let results = (outs AnyTensor:$output);\n}\n"
    )
    return "Ops.td", source


def function(signature, *lines):
    doc = "\n".join(f"    {line}" for line in lines)
    return "ops.py", f'def {signature}:\n    """Does it.\n\n{doc}\n    """\n'


def page(name, text):
    return "op.md", f"# {name}\n\nThis operation takes a tensor.\n\n{text}\n"


# A file with a true example, and an edit that makes it false.
EXAMPLES = [
    (
        description(
            "Sinh",
            "x",
            '```python\nx = tf.constant([-float("inf"), 1, 2])\ntf.math.sinh(x) ==> [-inf 1.1752012e+00 3.6268604e+00]\n```',
        ),
        "3.62",
        "3.72",
    ),
    (
        description(
            "Less",
            "x y",
            "```python\nx = tf.constant([5, 4, 6])\ny = tf.constant([5])\ntf.math.less(x, y) ==> [False, True, False]\n```",
        ),
        "[False",
        "[True",
    ),
    (
        description(
            "Less",
            "x y",
            "x = tf.constant([5, 4])\ny = tf.constant(5)\ntf.math.less(x, y) ==> [False, True]",
        ),
        "[False",
        "[True",
    ),
    (
        description(
            "Cumsum",
            "x axis",
            "```python\ntf.cumsum([1, 2, 3], exclusive=True)  # => [0, 1, 3]\n```",
        ),
        "1, 3]",
        "1, 4]",
    ),
    (
        description(
            "Pad",
            "input paddings",
            "```\n# 't' is [[1, 1], [2, 2]]\n# 'paddings' is [[1, 0], [0, 1]]\n# rank of 't' is 2\npad(t, paddings) ==> [[0, 0, 0]\n                      [1, 1, 0]\n                      [2, 2, 0]]\n```",
        ),
        "[2, 2, 0]",
        "[2, 0, 2]",
    ),
    (
        description(
            "Reshape",
            "tensor shape",
            "```\n# tensor 't' is [1, 2, 3, 4]\n# tensor 't' has shape [4]\nreshape(t, [2, 2]) ==> [[1, 2],\n                        [3, 4]]\n```",
        ),
        " [3, 4]]",
        " [4, 3]]",
    ),
    (
        description(
            "Fill",
            "dims value",
            "```\n# Output tensor has shape [2, 3].\nfill([2, 3], 9) ==> [[9, 9, 9]\n                     [9, 9, 9]]\n```",
        ),
        "[[9",
        "[[8",
    ),
    (
        description(
            "Range",
            "start limit delta",
            "```\n# 'start' is 3\n# 'limit' is 12\n# 'delta' is 3\ntf.range(start, limit, delta) ==> [3, 6, 9]\n```",
        ),
        "6, 9]",
        "6, 8]",
    ),
    (
        description(
            "SegmentSum",
            "data segment_ids",
            ">>> c = tf.constant([[1, 2], [4, 3], [5, 6]])\n>>> tf.math.segment_sum(c, tf.constant([0, 0, 1])).numpy()\narray([[5, 5],\n       [5, 6]], dtype=int32)",
        ),
        "[[5, 5]",
        "[[5, 4]",
    ),
    (
        description(
            "SegmentMax",
            "data segment_ids",
            "```python\nc = tf.constant([[1, 2], [4, 1]])\ntf.segment_max(c, tf.constant([0, 0]))\n# ==> [[4, 2]]\n```",
        ),
        "[[4, 2]]",
        "[[4, 1]]",
    ),
    (description("Rint", "x", "```\nrint(-1.5) ==> -2.0\n```"), "-2.0", "-1.0"),
    (
        description(
            "Roll",
            "input shift axis",
            "```\n# 't' is [0, 1, 2, 3, 4]\nroll(t, shift=2, axis=0) ==> [3, 4, 0, 1, 2]\n```",
        ),
        "[3, 4,",
        "[4, 3,",
    ),
    (
        description(
            "DepthToSpace",
            "input @block_size",
            "For an input of shape `[1, 1, 1, 4]` and block_size = 2:\n\n```\nx = [[[[1, 2, 3, 4]]]]\n```\n\nThis operation will output a tensor of shape `[1, 2, 2, 1]`:\n\n```\n[[[[1], [2]],\n  [[3], [4]]]]\n```",
        ),
        "[[3], [4]]",
        "[[4], [3]]",
    ),
    (
        description(
            "abs", "input", "For example, if the input is `[-1, 2]`, the output is `[1, 2]`."
        ),
        "`[1, 2]",
        "`[1, 3]",
    ),
    (
        description("relu", "input", "Given the input [-1, 2, 3], this op returns [0, 2, 3]."),
        "[0, 2",
        "[1, 2",
    ),
    (description("cumsum", "input", "Example: `[1, -1, 6]` -> `[1, 0, 6]`"), "6]", "7]"),
    (
        description("reverse", "input", "For example, [1, 2, 0] becomes [0, 2, 1]."),
        "2, 1]",
        "2, 2]",
    ),
    (
        description(
            "Transpose",
            "X",
            "Example:\n\n  Given X = [[1, 2], [3, 4]]\n  then Out = [[1, 3], [2, 4]]",
        ),
        "[2, 4]",
        "[2, 5]",
    ),
    (
        description(
            "Relu", "X", "Example:\n  X.data = [-1, 2]\n  X.dims = [2]\n  Out.data = [0, 2]"
        ),
        "[0, 2]",
        "[1, 2]",
    ),
    (
        description(
            "add", "lhs rhs", "Example:\n```\nlhs = {1, 2}\nrhs = {3, 4}\nresult = {4, 6}\n```"
        ),
        "6}",
        "7}",
    ),
    (
        description(
            "matmul", "a b", "Example:\n```\nA = [[1, 2]]\nB = [[3], [4]]\nY = [[11]]\n```"
        ),
        "11",
        "12",
    ),
    (
        description(
            "ceildivsi", "lhs rhs", "Rounds towards positive infinity, i.e. `7 / -2 = -3`."
        ),
        "-3",
        "-4",
    ),
    (
        description("remsi", "lhs rhs", "The sign is the dividend's, i.e. `-7 % 2 = -1`."),
        "= -1",
        "= 2",
    ),
    (
        description(
            "shli",
            "lhs rhs",
            "```mlir\n%1 = arith.constant 5 : i8  // %1 is 0b00000101\n%2 = arith.constant 3 : i8\n%3 = acme.shli %1, %2 : i8  // %3 is 0b00101000\n```",
        ),
        "0b00101000",
        "0b00100100",
    ),
    (
        description(
            "add",
            "lhs rhs",
            "```mlir\n// %a = [1, 2], %b = [3, 4]\n%c = acme.add %a, %b : tensor<2xi32>\n// %c = [4, 6]\n```",
        ),
        "6]",
        "7]",
    ),
    (
        description(
            "add",
            "lhs rhs",
            "```mlir\n%a = acme.constant dense<[1, 2]> : tensor<2xi32>\n%c = acme.add %a, %a : tensor<2xi32>  // dense<[2, 4]>\n```",
        ),
        "4]",
        "5]",
    ),
    (
        description(
            "abs",
            "input",
            "```mlir\n// %x: dense<[-1, 2]> : tensor<2xi32>\n%y = acme.abs %x : tensor<2xi32>\n// %y: dense<[1, 2]> : tensor<2xi32>\n```",
        ),
        "<[1, 2]",
        "<[1, 3]",
    ),
    (
        page(
            "Gather",
            "Example 1 with default batch_dims:\n\n```\nbatch_dims = 0\naxis = 0\n\nindices = [0, 0, 4]\ndata    = [1, 2, 3, 4, 5]\noutput  = [1, 1, 5]\n```",
        ),
        "1, 5]",
        "1, 4]",
    ),
    (
        page(
            "GatherElements",
            "Example 1:\n\n```\ndata = [\n  [1, 2],\n  [3, 4],\n]\nindices = [\n  [0, 1],\n  [0, 0],\n]\naxis = 0\noutput = [\n  [1, 4],\n  [1, 2],\n]\n```",
        ),
        "[1, 4]",
        "[1, 3]",
    ),
    (
        page(
            "Pad",
            'Example:\n\n```\nDATA = [[1, 2]]\npads_begin = [0, 1]\npads_end = [0, 1]\npad_mode = "edge"\nOUTPUT = [[1, 1, 2, 2]]\n```',
        ),
        "2, 2]]",
        "2, 3]]",
    ),
    (
        function(
            "relu(x)",
            ">>> x = keras.ops.convert_to_tensor([-1.0, 0.2])",
            ">>> keras.ops.relu(x)",
            "array([0.0, 0.2], dtype=float32)",
        ),
        "[0.0, 0.2",
        "[0.0, 0.3",
    ),
    (
        function(
            "elu(x, alpha=1.0, name=None)",
            ">>> x = paddle.to_tensor([[-1., 6.]])",
            ">>> out = F.elu(x, alpha=0.2)",
            ">>> print(out)",
            "Tensor(shape=[1, 2], dtype=float32, place=Place(cpu), stop_gradient=True,",
            "[[-0.12642412,  6.        ]])",
        ),
        "-0.126",
        "-0.632",
    ),
    (
        function(
            "cumsum(input, dim)",
            ">>> torch.cumsum(torch.tensor([1, 2, 3]), 0)",
            "tensor([1, 3, 6])",
        ),
        "6]",
        "7]",
    ),
    (
        function(
            "reduce_sum(x, axis=None)",
            ">>> x = tf.constant([[1, 1], [1, 2]])",
            ">>> tf.reduce_sum(x, 1)",
            "<tf.Tensor: shape=(2,), dtype=int32, numpy=array([2, 3], dtype=int32)>",
        ),
        "[2, 3]",
        "[2, 2]",
    ),
    (
        function(
            "argmax(a, axis=None)",
            ">>> x = jnp.arange(6).reshape(2, 3)",
            ">>> jnp.argmax(x)",
            "Array(5, dtype=int32)",
        ),
        "(5",
        "(4",
    ),
    (
        function(
            "sqrt(x)",
            ">>> x = Tensor(np.array([1, 4]), mindspore.float32)",
            ">>> print(ops.sqrt(x))",
            "[1. 2.]",
        ),
        "2.]",
        "3.]",
    ),
    (
        function(
            "concat(xs, axis=0)",
            ">>> a = np.array([1, 2])",
            ">>> concat([a, a])",
            "array([1, 2, 1, 2])",
        ),
        "1, 2, 1, 2",
        "1, 2, 1, 3",
    ),
    (
        function(
            "tile(data, reps)",
            "Examples",
            "--------",
            ".. code-block:: python",
            "",
            "    x = [[1, 2], [3, 4]]",
            "    relay.tile(x, reps=(1, 2)) = [[1., 2., 1., 2.],",
            "                                  [3., 4., 3., 4.]]",
        ),
        "3., 4.]]",
        "3., 5.]]",
    ),
    (
        function(
            "one_hot(indices, depth)",
            "For example:",
            "",
            "```python",
            "indices = [0, 1]",
            "depth = 2",
            "tf.one_hot(indices, depth)",
            "# [[1., 0.],",
            "#  [0., 1.]]",
            "```",
        ),
        "[0., 1.]",
        "[1., 1.]",
    ),
    (
        function(
            "gather(x, index, axis=None)",
            ".. code-block:: text",
            "",
            "    Given:",
            "    x = [[1, 2], [3, 4], [5, 6]]",
            "    index = [1, 2]",
            "    Then:",
            "    out = [[3, 4], [5, 6]]",
        ),
        "out = [[3, 4]",
        "out = [[3, 5]",
    ),
]


@pytest.mark.parametrize(("file", "old", "new"), EXAMPLES)
def test_an_example_is_run(file, old, new):
    path, text = file
    true = scan_files({path: text}, RULE)
    assert not true.findings and true.coverage["kernel"]["holds"] > 0
    before, _, after = text.rpartition(old)
    assert len(scan_files({path: before + new + after}, RULE).findings) == 1


@pytest.mark.parametrize(
    "file",
    [
        function(
            "one_hot(ids, on_value, off_value, depth)",
            "```",
            "one_hot([0], 1, 0, 2) = [[1, 0]]",
            "```",
        ),
        function("abs(x)", ">>> x = array([-1, 2])", ">>> x[0] = 5", ">>> abs(x)", "array([5, 2])"),
        function("abs(x)", ">>> x = array([-1, 2])", ">>> x += 1", ">>> abs(x)", "array([0, 3])"),
        function("abs(x)", ">>> x = array([-1, 2])", ">>> x = f(x)", ">>> abs(x)", "array([0, 3])"),
        function("abs(x)", ">>> y = abs([-1, 2])", ">>> y = y * 2", ">>> y", "array([2, 4])"),
        function("abs(x)", ">>> abs(array([-1.5], dtype=int))", "array([1])"),
        function("abs(x)", ">>> abs([-1, 2]) * 2", "array([2, 4])"),
        function("exp(x)", ">>> exp([1.0]).round(1)", "array([2.7])"),
        function("sum(x, axis=None)", ">>> x = tensor([[1, 2]])", ">>> x.sum(0)", "tensor([1, 2])"),
        function("sum(x, where=None)", ">>> sum([1, 2], where=[True, False])", "1"),
        function("sum(x, dtype=None)", ">>> sum([0.5, 0.7], dtype=int)", "0"),
        function("relu(x, threshold=0)", ">>> relu([1, 5], 2)", "[0, 5]"),
        function("round(x, decimals=0)", ">>> round([0.26], 1)", "array([0.3])"),
        function("sort(x, descending=True)", ">>> sort([1, 3, 2])", "array([3, 2, 1])"),
        function("softplus(x, beta=2)", ">>> softplus([0.0])", "array([0.3466])"),
        function("log(x, base=2)", ">>> log([8.0])", "array([3.])"),
        function("mean(x)", ">>> mean([1.0, float('nan')])", "1.0"),
        function("size(x)", ">>> size([1, 2, 3])", "24"),
        (
            "ops.py",
            'class Group:\n    def exp(v):\n        """\n        >>> exp([0.0])\n        [0.0]\n        """\n',
        ),
        description("transpose", "input", "For example, [2, 3, 4] becomes [4, 3, 2]."),
        description("tanh", "input", "For example, [-9, 9] -> [-1, 0.5]."),
        description("add", "lhs rhs", "The rank is one, i.e. `4 / 2 = 1`."),
        description("abs", "input", "%y = acme.abs %x : tensor<?xf32>  // [1, 32]"),
    ],
)
def test_what_may_be_true_is_spared(file):
    assert [x.message for x in scan_files(dict([file]), RULE).findings] == []


def test_no_damaged_example_crashes_the_check():
    generator = random.Random(0)
    pieces = [*"()[]{},=-.\n", "1e999", "9" * 25, "None", "*x", "**x", "arange(", ".reshape(0)"]
    for _ in range(300):
        (path, text), old, _ = generator.choice(EXAMPLES)
        at = text.rindex(old) + generator.randint(-60, 10)
        text = text[:at] + generator.choice(pieces) + text[at + generator.randint(0, 3) :]
        assert scan_files({path: text}, RULE).failures == []


@pytest.mark.parametrize(("file", "old", "new"), EXAMPLES[::5])
def test_line_ends_change_nothing(file, old, new):
    path, text = file
    before, _, after = text.rpartition(old)
    [plain] = scan_files({path: before + new + after}, RULE).findings
    [saved] = scan_files(
        {path: "\ufeff" + (before + new + after).replace("\n", "\r\n")}, RULE
    ).findings
    assert (saved.line, saved.message) == (plain.line, plain.message)


def test_an_example_drifts_when_only_the_op_changes(repo):
    schema = "ONNX_OPERATOR_SET_SCHEMA({}, 1, OpSchema().SetDoc(kDoc_Op));\n"
    doc = 'const char kDoc_Op[] = R"DOC(Example:\ninput = [-1, 2]\noutput = [1, 2]\n)DOC";\n'
    base = repo.commit({"doc.cc": doc, "defs.cc": schema.format("Abs")})
    head = repo.commit({"defs.cc": schema.format("Relu")})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=[RULE])
    assert [(x.path, x.text, x.fix) for x in report.findings] == [("doc.cc", "[1, 2]", "[0, 2]")]


def test_an_example_drifts_when_its_op_is_renamed(repo):
    path, text = description("abs", "input", "input = [-1, 2]\noutput = [1, 2]")
    base = repo.commit({path: text})
    head = repo.commit({path: text.replace('"abs"', '"relu"')})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=[RULE])
    assert [(x.text, x.fix) for x in report.findings] == [("[1, 2]", "[0, 2]")]


def test_an_example_in_a_block_of_mlir_is_counted_once():
    block = "```mlir\n// Input: [-1, 2]\n%r = acme.abs %x : tensor<2xi8>\n// Output: [1, 2]\n```"
    report = scan_files(dict([description("abs", "input", block)]), RULE)
    assert report.coverage["kernel"] == {"holds": 1, "contradicted": 0, "undecided": 0}


@pytest.mark.parametrize(
    "lines",
    [
        [">>> a = [1]", *[">>> a = [a]"] * 1500, ">>> abs(a)"],
        [">>> a = [1]", *[">>> a = [a, a]"] * 200, ">>> abs(a)"],
        [f">>> abs({'-' * 1500}1)"],
        [f">>> abs(x{'.a' * 1500})"],
    ],
)
def test_a_doctest_past_the_limits_is_left_alone(lines):
    assert scan_files(dict([function("abs(x)", *lines, "[2]")]), RULE).findings == []
