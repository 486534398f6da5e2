"""The common ops against ONNX's reference evaluator, or else against JAX, SciPy or Keras.

Each is found by the oracle's own name for it and gets the oracle's own attributes.
"""

import jax
import jax.numpy as jnp
import keras
import numpy as np
import pytest
import scipy.special
from onnx import TensorProto
from onnx.helper import make_graph, make_model, make_node, make_tensor_value_info
from onnx.reference import ReferenceEvaluator

from docwitness_rules.ops.kernels.common.arguments import unknown
from docwitness_rules.ops.kernels.common.lookup import find_op


def floats(*shape):
    return np.random.default_rng(sum(shape)).normal(0, 3, shape).astype(np.float32)


def ints(*values):
    return np.array(values, np.int64)


X, Y, IMAGE = floats(3, 4), floats(1, 4), floats(2, 4, 6, 7)
UNIT, POSITIVE = np.tanh(X / 4), np.abs(X) + 1
WHOLE, OTHER = ints([7, -7, 12], [-5, 0, 9]), ints([2, 2, -5], [-3, 4, 1])
SMALL, PICKS = np.abs(OTHER), ints([1, 0, 2, 2], [0, 2, 1, 0])
CHANNEL = floats(4)
WINDOW = {"strides": [2, 1], "pads": [1, 0, 2, 1]}
UNARY = """Abs Asinh Atan Ceil Celu Cos Cosh Elu Erf Exp Floor HardSigmoid HardSwish Hardmax
    Identity IsInf IsNaN LeakyRelu LogSoftmax Mish Neg Reciprocal Relu Round Selu Shrink Sigmoid
    Sign Sin Sinh Size Softmax Softplus Softsign Tan Tanh ThresholdedRelu Transpose Shape
    NonZero Flatten"""
BINARY = """Add Sub Mul Div Equal Greater GreaterOrEqual Less LessOrEqual Max Min PRelu"""
REDUCE = "Sum Prod Mean Max Min L1 L2 SumSquare LogSum LogSumExp"
ONNX = [
    *((name, [X], {}) for name in UNARY.split()),
    *((name, [X, Y], {}) for name in BINARY.split()),
    *((name, [UNIT], {}) for name in ("Acos", "Asin", "Atanh")),
    *((name, [POSITIVE], {}) for name in ("Acosh", "Log", "Sqrt")),
    *((name, [X > 0, Y > 0], {}) for name in ("And", "Or", "Xor")),
    *((f"Bitwise{name}", [WHOLE, OTHER], {}) for name in ("And", "Or", "Xor")),
    *((f"Reduce{name}", [POSITIVE, ints(1)], {"keepdims": 0}) for name in REDUCE.split()),
    *(("Mod", [WHOLE, OTHER], {"fmod": fmod}) for fmod in (0, 1)),
    *(("Pad", [X, ints(1, 2, 0, 1)], {"mode": x}) for x in ("constant", "edge", "reflect", "wrap")),
    *(("CumSum", [X, np.array(1)], {"exclusive": a, "reverse": b}) for a in (0, 1) for b in (0, 1)),
    *(("DepthToSpace", [IMAGE], {"blocksize": 2, "mode": mode}) for mode in ("DCR", "CRD")),
    *(
        (name, [IMAGE], {"kernel_shape": [3, 2], "ceil_mode": ceil, **WINDOW, **more})
        for ceil in (0, 1)
        for name, more in [
            ("MaxPool", {}),
            ("AveragePool", {"count_include_pad": 0}),
            ("AveragePool", {"count_include_pad": 1}),
        ]
    ),
    *(
        ("NegativeLogLikelihoodLoss", [X, ints(1, 3, 0), np.abs(CHANNEL)], {"reduction": how})
        for how in ("none", "sum", "mean")
    ),
    ("Not", [X > 0], {}),
    ("GroupNormalization", [IMAGE, CHANNEL, -CHANNEL], {"num_groups": 2, "epsilon": 1e-5}),
    ("Split", [X, ints(1, 3)], {"axis": 1}),
    ("BitwiseNot", [WHOLE], {}),
    ("BitShift", [SMALL.astype(np.uint8)] * 2, {"direction": "LEFT"}),
    ("Pow", [POSITIVE, Y], {}),
    ("Where", [X > 0, X, Y], {}),
    ("Clip", [X, np.float32(-1), np.float32(2)], {}),
    ("Swish", [X], {"alpha": 2.0}),
    ("ArgMax", [np.sign(X)], {"axis": 1, "keepdims": 1, "select_last_index": 1}),
    ("ArgMin", [X], {"axis": 0, "keepdims": 0}),
    ("TopK", [X, ints(2)], {"axis": 0, "largest": 0}),
    ("Unique", [ints(2, 1, 1, 3, 4, 3)], {"sorted": 1}),
    ("Range", [np.array(10), np.array(3), np.array(-2)], {}),
    ("Reshape", [IMAGE, ints(0, -1, 7)], {}),
    ("Squeeze", [Y, ints(0)], {}),
    ("Unsqueeze", [X, ints(0, 3)], {}),
    ("Transpose", [IMAGE], {"perm": [1, 3, 0, 2]}),
    ("Concat", [X, Y], {"axis": -2}),
    ("Expand", [Y, ints(2, 3, 1)], {}),
    ("Tile", [X, ints(2, 3)], {}),
    ("SpaceToDepth", [IMAGE[..., :6]], {"blocksize": 2}),
    ("ReverseSequence", [X, ints(3, 2, 1, 3)], {"time_axis": 0, "batch_axis": 1}),
    ("Slice", [X, ints(-1, 0), ints(-9, 9), ints(1, 0), ints(-2, 2)], {}),
    ("Gather", [X, PICKS], {"axis": 1}),
    ("GatherElements", [X, PICKS], {"axis": 0}),
    ("GatherND", [IMAGE, ints([1, 2], [3, 0])], {"batch_dims": 1}),
    ("ScatterElements", [X, PICKS, floats(2, 4)], {"reduction": "add"}),
    ("ScatterND", [X, ints([2], [0]), floats(2, 4)], {}),
    ("Compress", [X, np.array([True, False, True])], {"axis": 0}),
    ("MatMul", [IMAGE, floats(7, 2)], {}),
    ("Gemm", [X, floats(3, 4), floats(4)], {"transA": 1, "alpha": 2.0, "beta": 0.5}),
    ("GlobalAveragePool", [IMAGE], {}),
    ("MaxPool", [IMAGE], {"kernel_shape": [2, 2], "strides": [2, 2], "auto_pad": "SAME_UPPER"}),
    ("Conv", [IMAGE, floats(6, 2, 2, 3), floats(6)], {"group": 2, "dilations": [2, 1], **WINDOW}),
    ("ConvTranspose", [IMAGE, floats(4, 2, 3, 2)], {"output_padding": [1, 0], **WINDOW}),
    ("BatchNormalization", [IMAGE, CHANNEL, -CHANNEL, CHANNEL / 2, np.abs(CHANNEL)], {}),
    ("InstanceNormalization", [IMAGE, CHANNEL, -CHANNEL], {}),
    ("LayerNormalization", [X, CHANNEL, -CHANNEL], {}),
    ("RMSNormalization", [X, CHANNEL], {}),
    ("LpNormalization", [X], {"axis": 0, "p": 2}),
    ("LRN", [floats(4, 4, 2, 2)], {"size": 2, "alpha": 0.5}),
    ("QuantizeLinear", [X * 9, np.float32(0.25), np.uint8(100)], {}),
    ("DequantizeLinear", [WHOLE.astype(np.int8), np.float32(0.25), np.int8(3)], {}),
]
SEGMENTS = ints(0, 0, 1)
BYTES, SHIFTS = np.array([-128, -7, 0, 5, 127], np.int8), np.array([1, 2, 3, 0, 7], np.int8)
LIKELY, TARGET = scipy.special.expit(X / 2), scipy.special.expit(-X[::-1] / 2)
LOSSES = {
    "mse_loss": "mean_squared_error",
    "l1_loss": "mean_absolute_error",
    "msle": "mean_squared_logarithmic_error",
    "log_cosh": "log_cosh",
    "bce_loss": "binary_crossentropy",
}
JAX = [
    *(
        (name, [X], getattr(jax.nn, name))
        for name in "relu6 log_sigmoid hard_tanh hard_sigmoid silu".split()
    ),
    *(
        (name, [X], getattr(jnp, name))
        for name in """cbrt exp2 expm1 isfinite signbit square trunc rint tril triu sort argsort
            zeros_like ones_like count_nonzero all any flip""".split()
    ),
    *((name, [POSITIVE], getattr(jnp, name)) for name in ("log2", "log10", "log1p")),
    *(
        (name, [X, Y], getattr(jnp, name))
        for name in "arctan2 copysign hypot logaddexp not_equal fmod floor_divide".split()
    ),
    *(
        (name, [WHOLE, SMALL], getattr(jnp, name))
        for name in "gcd lcm left_shift right_shift logical_and logical_or logical_xor".split()
    ),
    *(
        (f"segment_{how}", [X, SEGMENTS], getattr(jax.ops, f"segment_{how}"))
        for how in ("sum", "prod", "max", "min")
    ),
    *(
        (name, [X], getattr(jnp, name))
        for name in "deg2rad rad2deg sinc ravel rot90 diag var std logical_not".split()
    ),
    *((name, [X, X.T], getattr(jnp, name)) for name in ("dot", "outer", "kron")),
    *(
        (name, [X], getattr(jax.nn, name))
        for name in "squareplus sparse_plus sparse_sigmoid".split()
    ),
    *(
        (name, [X], getattr(keras.ops, name))
        for name in "hard_shrink soft_shrink tanh_shrink".split()
    ),
    *(
        (name, [ints(2, 3)], lambda x, name=name: getattr(jnp, name)(x))
        for name in ("zeros", "ones")
    ),
    *((name, [IMAGE, 1, 3], getattr(jnp, name)) for name in ("moveaxis", "swapaxes")),
    *((name, [BYTES], getattr(jax.lax, name)) for name in ("clz", "population_count")),
    *(
        (name, [BYTES, SHIFTS], getattr(jax.lax, name))
        for name in ("shift_right_arithmetic", "shift_right_logical")
    ),
    *(
        (ours, [LIKELY, TARGET], lambda x, y, name=theirs: getattr(keras.losses, name)(y, x))
        for ours, theirs in LOSSES.items()
    ),
    *(
        (name, [X, np.sign(Y + X)], lambda x, y, name=name: getattr(keras.losses, name)(y, x))
        for name in ("hinge", "squared_hinge", "huber", "cosine_similarity")
    ),
    ("huber", [X, Y, 2.0], lambda x, y, delta: scipy.special.huber(delta, x - y)),
    ("kl_div", [LIKELY, TARGET], lambda x, y: scipy.special.rel_entr(y, x)),
    ("kl_div", [LIKELY, TARGET], lambda x, y: scipy.special.kl_div(y, x)),
    ("add_n", [X, Y, X], lambda *x: jax.tree.reduce(jnp.add, x)),
    ("band_part", [X, 1, 0], lambda x, *_: x * (jnp.tri(3, 4) - jnp.tri(3, 4, -2))),
    ("ceil_div", [WHOLE, OTHER], lambda x, y: jnp.ceil(x / y)),
    ("embedding", [PICKS, X], lambda ids, table: jnp.take(table, ids, 0)),
    ("floor_mod", [WHOLE, OTHER], jnp.mod),
    (
        "fma",
        [X, Y, X],
        lambda a, b, c: jnp.polyval(jnp.stack([jnp.broadcast_to(b, X.shape), c]), a),
    ),
    ("full", [ints(2, 3), 7], jnp.full),
    ("get_dimension_size", [X, 1], jnp.size),
    ("heaviside", [np.rint(X / 4), Y], jnp.heaviside),
    ("invert_permutation", [ints(2, 0, 3, 1)], lambda x: jnp.zeros(4).at[x].set(jnp.arange(4))),
    ("lerp", [2.0, 7.0, LIKELY], lambda a, b, t: jnp.interp(t, ints(0, 1), jnp.array([a, b]))),
    ("linear", [X, X.T, X[0, :3]], lambda x, w, b: keras.ops.matmul(x, w) + b),
    ("logit", [LIKELY], scipy.special.logit),
    ("mirror_pad", [X, ints([1, 0], [2, 1])], lambda x, pads: jnp.pad(x, pads, "symmetric")),
    ("quick_gelu", [X], lambda x: jax.nn.silu(1.702 * x) / 1.702),
    ("relu_n1_to_1", [X], jax.nn.hard_tanh),
    ("repeat_interleave", [X, ints(2, 0, 1), 0], jnp.repeat),
    ("round_half_away", [ints(-5, -1, 1, 3, 5) / 2], jax.lax.round),
    ("softmin", [X], lambda x: jax.nn.softmax(-x)),
    ("squared_difference", [X, Y], lambda x, y: jax.lax.square(x - y)),
    ("take", [X, PICKS, 1], jnp.take),
    ("take", [IMAGE, PICKS, 2, 1], lambda x, ids, *_: jax.vmap(lambda a, b: a[:, b])(x, ids)),
    ("take_along_axis", [X, ints([1]), 0], jnp.take_along_axis),
    ("unstack", [X], lambda x: jnp.unstack(x)[0]),
    ("upsample", [IMAGE, 2, 3], lambda x, *_: jax.image.resize(x, (2, 4, 12, 21), "nearest")),
    ("xlogy", [np.rint(X / 4), POSITIVE], scipy.special.xlogy),
    ("erfc", [X], jax.lax.erfc),
    ("gelu", [X], jax.nn.gelu),
    ("gelu", [X], lambda x: jax.nn.gelu(x, approximate=False)),
    ("lgamma", [POSITIVE], jax.lax.lgamma),
    ("rsqrt", [POSITIVE], jax.lax.rsqrt),
    ("round", [ints(-5, -1, 1, 3, 5) / 2], jax.lax.round),
    ("div", [WHOLE, OTHER], jax.lax.div),
    ("frac", [X], lambda x: jnp.modf(x)[0]),
    ("softmax", [X, 0], scipy.special.softmax),
    ("cumprod", [X, 1], jnp.cumprod),
    ("roll", [X, 1, 1], jnp.roll),
    ("repeat", [X, 2, 1], jnp.repeat),
    ("one_hot", [PICKS, 3], jax.nn.one_hot),
    ("stack", [X, -X], lambda *x: jnp.stack(x)),
    ("global_max_pool", [IMAGE], lambda x: jnp.max(x, (2, 3), keepdims=True)),
    ("pad", [X, ints([1, 0], [2, 3])], jnp.pad),
    (
        "conv2d",
        [IMAGE, floats(2, 3, 7, 5)],
        lambda x, w: jax.lax.conv_general_dilated(
            x, w, (1, 1), "VALID", dimension_numbers=("NHWC", "HWIO", "NHWC")
        ),
    ),
]


INT8, INT32 = np.dtype(np.int8), np.dtype(np.int32)
# These take the widths of their types as attributes.
TYPED = [
    ("cast", [X], {"result_dtype": INT8}, lambda x: jax.lax.convert_element_type(x, INT8)),
    ("bitcast", [X], {"result_dtype": INT32}, lambda x: jax.lax.bitcast_convert_type(x, INT32)),
    ("zext", [BYTES], {"operand_bits": 8}, lambda x: jnp.astype(x, jnp.uint8)),
    ("sext", [BYTES.view(np.uint8)], {"operand_bits": 8}, lambda x: jnp.astype(x, jnp.int8)),
    ("trunci", [WHOLE * 77], {"result_bits": 8}, lambda x: jnp.astype(x, jnp.uint8)),
    (
        "bit_reverse",
        [BYTES.view(np.uint8)],
        {"result_bits": 8},
        lambda x: jnp.packbits(jnp.unpackbits(x), bitorder="little"),
    ),
    ("constant", [], {"value": X}, lambda: jnp.asarray(X)),
]
COMPARED = {
    *(find_op(name, operands=len(inputs)).name for name, inputs, _ in ONNX),
    *(find_op(name).name for name, *_ in JAX + TYPED),
    "max_pool_with_indices",
}


def same(ours, theirs):
    theirs = np.asarray(theirs, float)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=1e-4, atol=1e-4)


def evaluate(node, feeds):
    """An op that ONNX defines by a function needs the types of its inputs."""
    if node.op_type != "GroupNormalization":
        return ReferenceEvaluator(node).run(None, feeds)
    inputs = [make_tensor_value_info(name, TensorProto.FLOAT, x.shape) for name, x in feeds.items()]
    outputs = [make_tensor_value_info("a", TensorProto.FLOAT, None)]
    return ReferenceEvaluator(make_model(make_graph([node], "g", inputs, outputs))).run(None, feeds)


def case_name(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(("name", "inputs", "attributes"), ONNX, ids=case_name)
def test_a_variant_agrees_with_onnx(name, inputs, attributes):
    feeds = {f"x{i}": np.asarray(x) for i, x in enumerate(inputs)}
    outputs = ["a", "b", "c", "d"][: {"TopK": 2, "Split": 2, "Unique": 4}.get(name, 1)]
    node = make_node(name, list(feeds), outputs, **attributes)
    theirs = evaluate(node, feeds)
    op = find_op(name, operands=len(inputs))
    assert any(all(map(same, ours, theirs)) for ours in op.results(inputs, attributes))
    if "Pool" in name or "Conv" in name:
        shapes = op.results([unknown(x.shape) for x in inputs], attributes)
        assert shapes[0][0].shape == theirs[0].shape


@pytest.mark.parametrize(("name", "inputs", "oracle"), JAX, ids=case_name)
def test_a_variant_agrees_with_jax(name, inputs, oracle):
    assert any(same(ours[0], oracle(*inputs)) for ours in find_op(name).results(inputs))


@pytest.mark.parametrize(("name", "inputs", "widths", "oracle"), TYPED, ids=case_name)
def test_a_conversion_agrees_with_jax(name, inputs, widths, oracle):
    assert same(find_op(name).results(inputs, widths)[0][0], oracle(*inputs))


def test_a_pooling_gives_the_indices_that_onnx_does():
    # In one channel of one image, the two count alike.
    image, attributes = IMAGE[:1, :1], {"kernel_shape": [2, 3], "strides": [2, 2]}
    theirs = evaluate(make_node("MaxPool", ["x"], ["a", "b"], **attributes), {"x": image})
    ours = find_op("max_pool_with_indices").results([image], attributes)[0]
    assert all(map(same, ours, theirs))
