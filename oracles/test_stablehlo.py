"""StableHLO's reference kernels against its interpreter, or JAX where that has no such op."""

import itertools

import jax
import numpy as np
import pytest
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo
from test_onnx import onnx

from docwitness_rules.checks.kernel.stablehlo.cases import probe_texts, run_example
from docwitness_rules.dialects.registry import find_kernel
from docwitness_rules.ops.kernels.tensors import tensor_type
from docwitness_rules.ops.mlir.literals import write_value
from docwitness_rules.ops.mlir.tokens import joined

INTEGERS = {"i8": [-128, -7, -1, 0, 1, 3, 8, 127], "ui16": [0, 1, 5, 15, 16, 40000, 65535]}
FLOATS = {"f32": [-2.5, -0.5, -0.0, 0.25, 0.5, 1.5, 3.0, 40.0]}
COMPLEX = {"complex<f32>": ["(1.0, 1.0)", "(1.0, -2.0)", "(-0.5, 3.0)"]}
# For each group of ops: how many operands they take, and of which types.
ELEMENTWISE = {
    "count_leading_zeros negate not popcnt": (1, INTEGERS),
    "abs sign": (1, {"i8": INTEGERS["i8"]} | FLOATS),
    "cbrt ceil exponential_minus_one floor log_plus_one": (1, FLOATS),
    "round_nearest_afz round_nearest_even tan": (1, FLOATS),
    "cosine exponential log logistic negate rsqrt sign sine sqrt tanh": (1, FLOATS | COMPLEX),
    "and or shift_left shift_right_arithmetic shift_right_logical xor": (2, INTEGERS),
    "add maximum minimum multiply power subtract": (2, INTEGERS | FLOATS | COMPLEX),
    "divide remainder": (2, {"i8": [-127, -7, -1, 2, 3, 127], "ui16": [1, 7, 65535]} | FLOATS),
    "atan2": (2, FLOATS),
    "divide": (2, COMPLEX),
}
NOT_INTERPRETED = ("triangular_solve",)


def elementwise_examples():
    for names, (arity, types) in ELEMENTWISE.items():
        for name, (element, values) in itertools.product(names.split(), types.items()):
            columns = list(zip(*itertools.product(values, repeat=arity), strict=True))
            type_ = f"tensor<{len(columns[0])}x{element}>"
            given = [f"// %x{i}: [{', '.join(map(str, xs))}]" for i, xs in enumerate(columns)]
            operands = ", ".join(f"%x{i}" for i in range(arity))
            signature = f"({', '.join([type_] * arity)}) -> {type_}"
            text = "\n".join([*given, f'%r = "stablehlo.{name}"({operands}) : {signature}'])
            yield pytest.param(text, id=f"{name}-{element}")


def interpret(run):
    """The binding knows no complex attribute, so a complex result comes out in two parts."""
    op = run.op
    lines = [
        f"{name.text} = stablehlo.constant dense<{write_value(value)}> : {type_.text}"
        for name, value, type_ in zip(op.operands, run.operands, op.operand_types, strict=True)
    ]
    lines.append(joined(op.tokens).text)
    returned = dict(zip(op.results, (token.text for token in op.result_types), strict=True))
    whole = op.result_types[0].text
    if is_complex := "complex" in whole:
        real = whole.replace("complex<f32>", "f32")
        lines += [f"%{x} = stablehlo.{x} %r : ({whole}) -> {real}" for x in ("real", "imag")]
        returned = {"%real": real, "%imag": real}
    types = ", ".join(returned.values())
    body = "\n".join([*lines, f"return {', '.join(returned)} : {types}"])
    with make_ir_context(), ir.Location.unknown():
        module = ir.Module.parse(f"func.func @main() -> ({types}) {{\n{body}\n}}")
        results = [as_array(result) for result in stablehlo.eval_module(module, [])]
    return [results[0] + 1j * results[1]] if is_complex else results


def as_array(attribute):
    dense = ir.DenseElementsAttr(attribute)
    shape = ir.ShapedType(dense.type).shape
    return np.zeros(shape) if 0 in shape else np.broadcast_to(np.array(dense), shape)


def assert_same(ours, theirs):
    if np.asarray(ours).dtype.kind in "biu":
        np.testing.assert_array_equal(ours, theirs)
    else:
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


PROBES = [
    pytest.param(text, id=text.split('"')[1])
    for text in probe_texts()
    if not any(name in text for name in NOT_INTERPRETED)
]


VECTOR, SCALAR, PAIR = "tensor<3xi32>", "tensor<i32>", "tensor<2xi64>"
RETURNS = (
    "{{\n%c = stablehlo.constant dense<{}> : tensor<i32>\nstablehlo.return %c : tensor<i32>\n}}"
)
BRANCHES = f"({RETURNS.format(4)}, {RETURNS.format(9)})"
FLOATS_3 = "tensor<3xf32>"
# The op, the values of its operands, and the rest of its statement.
OTHERS = [
    *(
        (
            "compare",
            ["[1, 2, 3]", "[2, 2, 2]"],
            f"{{comparison_direction = #stablehlo<comparison_direction {direction}>}}"
            f" : ({VECTOR}, {VECTOR}) -> tensor<3xi1>",
        )
        for direction in ("EQ", "NE", "GE", "GT", "LE", "LT")
    ),
    *(("case", [x], f"{BRANCHES} : ({SCALAR}) -> {SCALAR}") for x in ("0", "1", "-1", "5")),
    *(("if", [x], f"{BRANCHES} : (tensor<i1>) -> {SCALAR}") for x in ("true", "false")),
    *(
        (part, ["[(1.0, 2.0)]"], ": (tensor<1xcomplex<f32>>) -> tensor<1xf32>")
        for part in ("real", "imag")
    ),
    ("complex", ["[1.0]", "[2.0]"], ": (tensor<1xf32>, tensor<1xf32>) -> tensor<1xcomplex<f32>>"),
    ("constant", [], f"{{value = dense<[1, 2, 3]> : {VECTOR}}} : () -> {VECTOR}"),
    ("convert", ["[-1.5, 0.5, 2.75]"], f": ({FLOATS_3}) -> {VECTOR}"),
    ("dynamic_iota", ["[2, 3]"], f"{{iota_dimension = 1 : i64}} : ({PAIR}) -> tensor<2x3xi32>"),
    (
        "dynamic_broadcast_in_dim",
        ["[1, 2, 3]", "[3, 2]"],
        f"{{broadcast_dimensions = array<i64: 0>}} : ({VECTOR}, {PAIR}) -> tensor<3x2xi32>",
    ),
    ("dynamic_reshape", ["[1, 2, 3]", "[3, 1]"], f": ({VECTOR}, {PAIR}) -> tensor<3x1xi32>"),
    ("optimization_barrier", ["[1, 2, 3]"], f": ({VECTOR}) -> {VECTOR}"),
    (
        "map",
        ["[1, 2, 3]", "[4, 5, 7]"],
        f"({{\n^bb0(%a: {SCALAR}, %b: {SCALAR}):\n%c = stablehlo.subtract %a, %b : {SCALAR}\n"
        f"stablehlo.return %c : {SCALAR}\n}}) {{dimensions = array<i64: 0>}}"
        f" : ({VECTOR}, {VECTOR}) -> {VECTOR}",
    ),
    (
        "while",
        ["3"],
        f"({{\n^bb0(%a: {SCALAR}):\n%n = stablehlo.constant dense<20> : {SCALAR}\n"
        f"%c = stablehlo.compare LT, %a, %n : ({SCALAR}, {SCALAR}) -> tensor<i1>\n"
        f"stablehlo.return %c : tensor<i1>\n}}, {{\n^bb0(%a: {SCALAR}):\n"
        f"%c = stablehlo.add %a, %a : {SCALAR}\nstablehlo.return %c : {SCALAR}\n}})"
        f" : ({SCALAR}) -> {SCALAR}",
    ),
]


def other_examples():
    for name, values, rest in OTHERS:
        given = [f"// %x{i}: {value}" for i, value in enumerate(values)]
        operands = ", ".join(f"%x{i}" for i in range(len(values)))
        yield pytest.param(
            "\n".join([*given, f'%r = "stablehlo.{name}"({operands}) {rest}']), id=name
        )


@pytest.mark.parametrize("text", [*PROBES, *elementwise_examples(), *other_examples()])
def test_a_kernel_agrees_with_the_interpreter(text):
    [run] = run_example(text)
    for ours, theirs in zip(run.results, interpret(run), strict=True):
        assert_same(ours, theirs)


def random(*shape):
    return np.random.default_rng(sum(shape)).uniform(0.5, 2, shape).astype(np.float32)


@pytest.mark.parametrize("flags", list(itertools.product([False, True], repeat=4)))
def test_triangular_solve(flags):
    left_side, lower, unit_diagonal, transposed = flags
    a, b = random(2, 3, 3), random(2, 3, 4) if left_side else random(2, 4, 3)
    options = {"left_side": left_side, "lower": lower, "unit_diagonal": unit_diagonal}
    ours = find_kernel("stablehlo.triangular_solve")(
        a, b, transpose_a="TRANSPOSE" if transposed else "NO_TRANSPOSE", **options
    )
    assert_same(ours, jax.lax.linalg.triangular_solve(a, b, transpose_a=transposed, **options))


@pytest.mark.parametrize("fft_type", ["FFT", "IFFT", "RFFT", "IRFFT"])
def test_fft(fft_type):
    x = random(2, 3, 4) if fft_type == "RFFT" else random(2, 3, 4).astype(np.complex64)
    lengths = (3, 6) if fft_type == "IRFFT" else (3, 4)
    ours = find_kernel("stablehlo.fft")(x, fft_type=fft_type, fft_length=lengths)
    assert_same(ours, jax.lax.fft(x, fft_type, lengths))


def test_batch_norm_grad_is_the_gradient_of_training():
    x, scale, offset, gradient = random(3, 2, 4), random(2), random(2), random(3, 2, 4) ** 2
    options = {"epsilon": 0.01, "feature_index": 1}

    def train(x, scale, offset):
        return jax.nn.standardize(x, (0, 2), epsilon=0.01) * scale[:, None] + offset[:, None]

    expected, pull_back = jax.vjp(train, x, scale, offset)
    output, *moments = find_kernel("stablehlo.batch_norm_training")(x, scale, offset, **options)
    assert_same(output, expected)
    ours = find_kernel("stablehlo.batch_norm_grad")(x, scale, *moments, gradient, **options)
    for mine, theirs in zip(ours, pull_back(gradient), strict=True):
        assert_same(mine, theirs)


REPLICAS, GROUPS = random(2, 4, 2), {"replica_groups": np.array([[0, 1]])}
SUM = {"regions": [lambda a, b: (a + b,)]}
QUANTIZED = tensor_type("tensor<3x!quant.uniform<i8:f32, 0.25:4>>")
PLAIN = tensor_type("tensor<3xf32>")
SQUARE, FEATURES = random(3, 3) @ random(3, 3).T + np.eye(3), random(2)


def on_replicas(function):
    return jax.vmap(function, axis_name="replica")


# The op, its operands and attributes, and the same in JAX or ONNX.
CALLS = [
    ("all_reduce", [REPLICAS], GROUPS | SUM, on_replicas(lambda x: jax.lax.psum(x, "replica"))),
    (
        "all_gather",
        [REPLICAS],
        GROUPS | {"all_gather_dim": 1},
        on_replicas(lambda x: jax.lax.all_gather(x, "replica", axis=1, tiled=True)),
    ),
    (
        "all_to_all",
        [REPLICAS],
        GROUPS | {"split_dimension": 0, "concat_dimension": 1, "split_count": 2},
        on_replicas(lambda x: jax.lax.all_to_all(x, "replica", 0, 1, tiled=True)),
    ),
    (
        "reduce_scatter",
        [REPLICAS],
        GROUPS | SUM | {"scatter_dimension": 0},
        on_replicas(lambda x: jax.lax.psum_scatter(x, "replica", tiled=True)),
    ),
    (
        "collective_broadcast",
        [REPLICAS],
        {"replica_groups": np.array([[1, 0]])},
        on_replicas(lambda x: jax.lax.all_gather(x, "replica")[1]),
    ),
    (
        "collective_permute",
        [random(3, 2)],
        {"source_target_pairs": np.array([[0, 1], [1, 2], [2, 0]])},
        on_replicas(lambda x: jax.lax.ppermute(x, "replica", [(0, 1), (1, 2), (2, 0)])),
    ),
    ("cholesky", [SQUARE], {"lower": True}, jax.lax.linalg.cholesky),
    ("is_finite", [np.array([1, np.inf, np.nan])], {}, jax.lax.is_finite),
    (
        "batch_norm_inference",
        [random(3, 2, 4), FEATURES, -FEATURES, FEATURES / 2, FEATURES**2],
        {"epsilon": 1e-5, "feature_index": 1},
        lambda *operands: onnx("BatchNormalization", *operands),
    ),
    (
        "uniform_quantize",
        [np.array([-40, 0.3, 1.125], np.float32)],
        {"operand_type": PLAIN, "result_type": QUANTIZED},
        lambda x: onnx("QuantizeLinear", x, np.float32(0.25), np.array(4, np.int8)),
    ),
    (
        "uniform_dequantize",
        [np.array([-128, 4, 9], np.int8)],
        {"operand_type": QUANTIZED},
        lambda x: onnx("DequantizeLinear", x, np.float32(0.25), np.array(4, np.int8)),
    ),
]
COMPARED = {
    f"stablehlo.{name}"
    for name in [
        *(probe.id.removeprefix("stablehlo.") for probe in PROBES),
        *" ".join(ELEMENTWISE).split(),
        *(name for name, *_ in OTHERS + CALLS),
        *("triangular_solve", "fft", "batch_norm_training", "batch_norm_grad"),
    ]
}


@pytest.mark.parametrize(
    ("name", "operands", "attributes", "oracle"), CALLS, ids=[x[0] for x in CALLS]
)
def test_a_kernel_agrees_with_a_library(name, operands, attributes, oracle):
    ours = find_kernel(f"stablehlo.{name}")(*operands, **attributes)
    assert_same(ours[0] if isinstance(ours, tuple) else ours, oracle(*operands))
