"""TOSA's reference kernels against Arm's reference model, on the inputs that we draw for them."""

import inspect

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from test_onnx import onnx
from tosa_tools import tosa_reference_model as model
from tosa_tools import tosa_serializer as serializer

from docwitness_rules.dialects.registry import find_kernel
from docwitness_rules.dialects.tosa.running.drawing import LARGEST_SIZE, Draw
from docwitness_rules.dialects.tosa.running.numbers import TYPES
from docwitness_rules.dialects.tosa.running.recipes import RECIPES, elementwise
from docwitness_rules.ops.kernels import InvalidInputError

DRAWS = 40
WINDOW = "pad stride dilation local_bound acc_type"
# For each op: the rows of operand types and result type; the attributes of the kernel that are
# further inputs of the graph, with their types; and the arguments of the graph's attribute.
UNARY = "CEIL COS ERF EXP FLOOR LOG RECIPROCAL RSQRT SIGMOID SIN TANH"
INTEGERS = "i8 i8 i8, i16 i16 i16, i32 i32 i32"
ZERO_POINTS = "input_zp:0 weight_zp:1"
WEIGHTED = "i8 i8 i32 i32, fp32 fp32 fp32 fp32"
GROUPS = {
    UNARY: ("fp32 fp32", "", ""),
    "ABS IDENTITY": ("i32 i32, fp32 fp32", "", ""),
    "BITWISE_NOT CLZ": ("i32 i32", "", ""),
    "LOGICAL_NOT": ("bool bool", "", ""),
    "NEGATE": ("i8 i8, i16 i16, i32 i32, fp32 fp32", "input_zp:0 output_zp:0", ""),
    "CLAMP": ("i8 i8, fp32 fp32", "", "min_val max_val nan_mode"),
    "ADD SUB": ("i32 i32 i32, fp32 fp32 fp32", "", ""),
    "MAXIMUM MINIMUM": ("i32 i32 i32, fp32 fp32 fp32", "", "nan_mode"),
    "INTDIV": ("i32 i32 i32", "", ""),
    "POW": ("fp32 fp32 fp32", "", ""),
    "MUL": ("i8 i8 i32, i16 i16 i32, i32 i32 i32, fp32 fp32 fp32", "shift:i8", ""),
    "BITWISE_AND BITWISE_OR BITWISE_XOR": (INTEGERS, "", ""),
    "LOGICAL_LEFT_SHIFT LOGICAL_RIGHT_SHIFT": (f"{INTEGERS}, i64 i64 i64", "", ""),
    "ARITHMETIC_RIGHT_SHIFT": (INTEGERS, "", "round"),
    "LOGICAL_AND LOGICAL_OR LOGICAL_XOR": ("bool bool bool", "", ""),
    "EQUAL GREATER GREATER_EQUAL": ("i32 i32 bool, fp32 fp32 bool", "", ""),
    "SELECT": ("bool i8 i8 i8", "", ""),
    "TABLE": ("i8 i8 i8, i16 i16 i32", "", ""),
    "CAST": ("i32 i8, i8 i32, fp32 i8, fp32 i16, i16 fp32, bool i8, i8 bool", "", "input_unsigned"),
    "RESCALE": (
        "i8 i8, i8 i16, i16 i8, i32 i8, i32 i32",
        "multiplier:i32 shift:i8 input_zp:0 output_zp:-1",
        "scale32 rounding_mode per_channel input_unsigned output_unsigned",
    ),
    "ARGMAX": ("i8 i32, fp32 i32", "", "axis nan_mode"),
    "REDUCE_MAX REDUCE_MIN": ("i8 i8, fp32 fp32", "", "axis nan_mode"),
    "REDUCE_ALL REDUCE_ANY": ("bool bool", "", "axis"),
    "REDUCE_SUM": ("i32 i32, fp32 fp32", "", "axis"),
    "REDUCE_PRODUCT": ("fp32 fp32", "", "axis"),
    "CONCAT REVERSE": ("i8 i8", "", "axis"),
    "PAD": ("i8 i8", "padding:shape pad_const:0", ""),
    "RESHAPE": ("i8 i8", "shape:shape", ""),
    "SLICE": ("i8 i8", "start:shape size:shape", ""),
    "TILE": ("i8 i8", "multiples:shape", ""),
    "TRANSPOSE": ("i8 i8", "", "perms"),
    "GATHER": ("i8 i32 i8", "", ""),
    "ROW_GATHER": ("i8 i32 i8", "row_count:i32", ""),
    "SCATTER": ("i8 i32 i8 i8", "", ""),
    "MATMUL MATMUL_T": ("i8 i8 i32, fp32 fp32 fp32", "a_zp:0 b_zp:1", ""),
    "CONV2D CONV3D DEPTHWISE_CONV2D": (WEIGHTED, ZERO_POINTS, WINDOW),
    "TRANSPOSE_CONV2D": (WEIGHTED, ZERO_POINTS, "out_pad stride local_bound acc_type"),
    "AVG_POOL2D": (
        "i8 i8, i16 i16, fp32 fp32",
        "input_zp:0 output_zp:0",
        "kernel stride pad acc_type",
    ),
    "MAX_POOL2D": ("i8 i8, fp32 fp32", "", "kernel stride pad nan_mode"),
    "RESIZE": ("i8 i8, i8 i32, fp32 fp32", "scale:shape offset:shape border:shape", "mode"),
    "FFT2D": ("fp32 fp32 fp32", "", "inverse local_bound"),
    "RFFT2D": ("fp32 fp32", "", "local_bound"),
}
ROWS = [
    pytest.param(op, row.split(), inputs.split(), attributes.split(), id=f"{op} {row}")
    for ops, (rows, inputs, attributes) in GROUPS.items()
    for op in ops.split()
    for row in rows.split(", ")
]
MODEL_TYPES = {"bool": "BOOL", "float32": "FP32", **{f"int{n}": f"INT{n}" for n in (8, 16, 32, 64)}}


def model_type(dtype):
    return getattr(serializer.DType, MODEL_TYPES[dtype.name])


def model_attribute(name, attributes, result):
    value = attributes.get(name, False)
    if name == "acc_type":
        return serializer.DType.FP32 if result.dtype.kind == "f" else serializer.DType.INT32
    if name in ("min_val", "max_val"):
        return list(np.array(value, result.dtype).tobytes())
    if name == "mode":
        return getattr(serializer.ResizeMode, value.removesuffix("_NEIGHBOR"))
    enumerations = {"nan_mode": "NanPropagationMode", "rounding_mode": "RoundingMode"}
    return (
        getattr(getattr(serializer, enumerations[name]), value) if name in enumerations else value
    )


def constant(graph, spelling, attributes, types):
    name, type_ = spelling.split(":")
    values = np.atleast_1d(attributes[name])
    if type_ == "shape":
        return graph.addConst(values.shape, serializer.DType.SHAPE, values).name
    if name == "multiplier" and not attributes["scale32"]:
        type_ = "i16"
    dtype = (types[int(type_)] if type_.lstrip("-").isdecimal() else TYPES[f"{type_}_t"]).dtype
    return graph.addConst(values.shape, model_type(dtype), values.astype(dtype)).name


def run_model(op, operands, attributes, results, types, inputs, attribute_names):
    graph = serializer.TosaSerializer("")
    arrays = [a for each in operands for a in (each if isinstance(each, list) else [each])]
    names = [graph.addPlaceholder(a.shape, model_type(a.dtype), None).name for a in arrays]
    names += [constant(graph, spelling, attributes, types) for spelling in inputs]
    outputs = [graph.addOutput(r.shape, model_type(r.dtype)).name for r in results]
    code, attribute = getattr(serializer.Op, op), serializer.TosaSerializerAttribute()
    attribute.setAttribute(
        code, *(model_attribute(n, attributes, results[0]) for n in attribute_names)
    )
    graph.addOperator(code, names, outputs, attribute)
    found, status = model.run(bytes(graph.serialize()), [a.copy() for a in arrays])
    assert status == model.GraphStatus.TOSA_VALID, (operands, attributes)
    return [
        np.frombuffer(data, r.dtype).reshape(r.shape)
        for data, r in zip(found, results, strict=True)
    ]


@pytest.mark.parametrize(("op", "row", "inputs", "attribute_names"), ROWS)
def test_the_kernel_agrees_with_the_model(op, row, inputs, attribute_names):
    kernel, types = find_kernel(f"tosa.{op}"), [TYPES[f"{name}_t"] for name in row]
    keywords = inspect.signature(kernel).parameters.keys() - {"double_round"}
    draw, valid = Draw(op, types[:-1], types[-1], keywords), 0
    for number in range(DRAWS):
        draw.size = number % (LARGEST_SIZE + 1)
        operands, drawn = RECIPES.get(op, elementwise)(draw)
        attributes = {
            k: v for k, v in {**drawn, "out_type": types[-1].dtype}.items() if k in keywords
        }
        try:
            with np.errstate(all="ignore"):
                ours = kernel(*operands, **attributes)
        except InvalidInputError:
            continue
        results, valid = ours if isinstance(ours, tuple) else (ours,), valid + 1
        theirs = run_model(op, operands, attributes, results, types, inputs, attribute_names)
        for result, expected in zip(results, theirs, strict=True):
            context = str((operands, attributes))
            if result.dtype.kind == "f":
                np.testing.assert_allclose(result, expected, 1e-5, 1e-5, err_msg=context)
            else:
                np.testing.assert_array_equal(result, expected, err_msg=context)
    assert valid >= DRAWS // 8


def floats(*shape):
    """Whole ones, which ONNX can take for quantised."""
    return np.random.default_rng(sum(shape)).integers(-9, 9, shape).astype(np.float32)


SIZES, DIVISORS, FLOAT = np.array([1, 7, 8, 12]), np.array([1, 2, 3, 4]), np.dtype(np.float32)
BLOCKS, SCALES = floats(1, 3, 64), np.abs(floats(1, 3, 2))
BLOCKED = {"block_size": 32, "out_type": FLOAT}
ROWS_PICKED = np.array([[2, 0]])


def unblocked(x, scales):
    return onnx("DequantizeLinear", x.astype(np.int8), scales, axis=x.ndim - 1, block_size=32)


def convolved(x, x_scales, weight, weight_scales, bias):
    image, filters = (
        np.moveaxis(y, -1, 1) for y in (unblocked(x, x_scales), unblocked(weight, weight_scales))
    )
    return np.moveaxis(onnx("Conv", image, filters, bias), 1, -1)


# Ops on shapes and on scaled blocks, and former ones, against JAX and ONNX's evaluator.
CALLS = [
    *(
        (f"{name}_SHAPE", [SIZES, DIVISORS], {}, oracle)
        for name, oracle in {
            "ADD": jnp.add,
            "SUB": jnp.subtract,
            "MUL": jnp.multiply,
            "DIV": jnp.floor_divide,
            "DIV_FLOOR": jnp.floor_divide,
            "DIV_CEIL": lambda x, y: jnp.ceil(x / y),
            "MOD": jnp.mod,
            "MAX": jnp.maximum,
            "MIN": jnp.minimum,
        }.items()
    ),
    ("DIV", [-SIZES, DIVISORS], {}, jax.lax.div),
    ("EXP2_SHAPE", [SIZES], {}, jnp.exp2),
    ("LOG2_CEIL_SHAPE", [SIZES], {}, lambda x: np.ceil(np.log2(x))),
    ("LOG2_FLOOR_SHAPE", [SIZES], {}, lambda x: np.floor(np.log2(x))),
    ("CONCAT_SHAPE", [[SIZES, DIVISORS]], {}, lambda x: onnx("Concat", *x, axis=0)),
    (
        "SLICE_SHAPE",
        [SIZES, SIZES[:1], DIVISORS[1:2]],
        {},
        lambda x, *_: jax.lax.dynamic_slice(x, [1], [2]),
    ),
    *((name, [SIZES], {}, lambda x: onnx("Identity", x)) for name in ("CONST", "CONST_SHAPE")),
    ("DIM", [BLOCKS], {"axis": 1}, lambda x: onnx("Shape", x, start=1, end=2)),
    (
        "FULLY_CONNECTED",
        [floats(2, 3), floats(4, 3), floats(4)],
        {"out_type": FLOAT},
        lambda *operands: onnx("Gemm", *operands, transB=1),
    ),
    ("CAST_FROM_BLOCK_SCALED", [BLOCKS, SCALES], BLOCKED, unblocked),
    (
        "MATMUL_T_BLOCK_SCALED",
        [BLOCKS, SCALES, BLOCKS[:, :2], SCALES[:, 1:]],
        BLOCKED,
        lambda a, s, b, t: onnx("MatMul", unblocked(a, s), unblocked(b, t).mT),
    ),
    (
        "CONV2D_BLOCK_SCALED",
        [BLOCKS[None], SCALES[None], BLOCKS[None, :, 1:], SCALES[None, :, :2], floats(1)],
        BLOCKED | {"pad": [0] * 4, "stride": [1, 1], "dilation": [1, 1]},
        convolved,
    ),
    (
        "ROW_GATHER_BLOCK_SCALED",
        [[BLOCKS], ROWS_PICKED],
        {"row_count": 1, "block_size": 1},
        lambda x, rows: [onnx("Gather", x[0], rows[0], axis=1)],
    ),
]
COMPARED = {f"tosa.{name}" for name in [*" ".join(GROUPS).split(), *(x[0] for x in CALLS)]}


@pytest.mark.parametrize(
    ("op", "operands", "attributes", "oracle"), CALLS, ids=[x[0] for x in CALLS]
)
def test_the_kernel_agrees_with_a_library(op, operands, attributes, oracle):
    ours = find_kernel(f"tosa.{op}")(*operands, **attributes)
    np.testing.assert_allclose(ours, oracle(*operands), 1e-5)
