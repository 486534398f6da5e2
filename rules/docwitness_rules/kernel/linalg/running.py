"""Runs a body over all its loops at once, beside the reference kernel."""

import functools
from typing import Any

import numpy as np

from docwitness_rules.kernel.linalg.model import Body, NamedOp
from docwitness_rules.kernel.program import tree
from docwitness_rules.kernel.program.dialect import Dialect
from docwitness_rules.kernel.program.interpreter import Interpreter
from docwitness_rules.kernel.program.limits import FaultError, UndecidedError
from docwitness_rules.kernel.reference.elementwise import Array
from docwitness_rules.kernel.reference.linalg import SPATIAL, Structured
from docwitness_rules.kernel.reference.structured import REDUCTIONS, cast
from docwitness_rules.kernel.reference.tensors import bounded
from docwitness_rules.verdicts import Counterexample

ACCUMULATOR, NARROW = np.dtype(np.int32), np.dtype(np.int8)
CONCRETE_TYPES = {f"I{bits}": np.dtype(f"i{bits // 8}") for bits in (8, 16, 32, 64)}
# Without a cast their products overflow, and a negative one changes if it is read as unsigned.
ELEMENTS = np.array([-100, 3, 127, -7, 20, 1, -128, 45, 9, -2, 64])
ZERO_POINTS = (5, -11)
STEPS = {"strides": (2, 1, 2), "dilations": (1, 2, 3)}
CASTS = {
    "cast_signed": lambda dtype, x: cast(np.asarray(x), dtype),
    "cast_unsigned": lambda dtype, x: cast(np.asarray(x), dtype, unsigned=True),
}


def find_counterexample(op: NamedOp, body: Body, kernel: Structured) -> Counterexample | None:
    """Single elements first, then tensors that show a wrong index."""
    inputs = [x for x in op.operands if not x.output]
    outputs = [x for x in op.operands if x.output]
    if [x.rank is None for x in inputs] != [False] * 2 + [True] * 2 * kernel.quantized:
        raise UndecidedError("its operands are not those of the reference kernel")
    if len(outputs) != 1 or not body.attributes.keys() <= STEPS.keys():
        raise UndecidedError("its results or attributes are not those of the reference kernel")
    types = {x.type: NARROW for x in inputs} | {outputs[0].type: ACCUMULATOR} | CONCRETE_TYPES
    for size in (1, 2):
        steps = {name: STEPS[name][: len(symbols)] for name, symbols in body.attributes.items()}
        steps = steps if size > 1 else {name: (1,) * len(values) for name, values in steps.items()}
        given = [*_tensors(kernel, size, steps), *map(np.array, ZERO_POINTS)]
        values = {
            x.name: data.astype(types[x.type]) for x, data in zip(inputs, given, strict=False)
        }
        expected = kernel(*values.values(), accumulator=types[outputs[0].type], **steps)
        symbols = {
            symbol: step
            for name, values_ in steps.items()
            for symbol, step in zip(body.attributes[name], values_, strict=False)
        }
        try:
            actual = _run(body, values, outputs[0].name, expected, types | symbols).tolist()
        except FaultError as fault:
            actual = f"no value: it {fault}"
        if actual != expected.tolist():
            shown = {name: value.tolist() for name, value in values.items()}
            return Counterexample(
                shown | {k: list(v) for k, v in steps.items()}, expected.tolist(), actual
            )
    return None


def _tensors(kernel: Structured, size: int, steps: dict[str, tuple[int, ...]]) -> list[Array]:
    """Tensors whose result has `size` elements along each axis."""
    shapes = [[size] * len(layout) for layout in kernel.inputs]
    spatial = [axis for axis, x in enumerate(kernel.inputs[0]) if kernel.sliding and x in SPATIAL]
    for i, axis in enumerate(spatial):
        stride, dilation = ((*steps.get(name, ()), 1, 1, 1)[i] for name in STEPS)
        shapes[0][axis] = (size - 1) * (stride + dilation) + 1
    random = np.random.default_rng(0)
    first = [np.full(shape, value) for shape, value in zip(shapes, ELEMENTS[::6], strict=True)]
    return first if size == 1 else [random.choice(ELEMENTS, shape) for shape in shapes]


def _run(
    body: Body, inputs: dict[str, Array], output: str, like: Array, constants: dict[str, Any]
) -> Array:
    tensors = {name: x for name, x in (inputs | {output: like}).items() if name in body.indices}
    interpreter = Interpreter(Dialect(CASTS, constants))
    loops = _loops(body, tensors)
    places = {}
    for name, x in tensors.items():
        index = [interpreter.evaluate(item, loops) for item in body.indices[name]]
        if any(np.min(i) < 0 or np.max(i) >= size for i, size in zip(index, x.shape, strict=True)):
            raise FaultError(f"indexes {name} out of bounds")
        places[name] = tuple(index)
    elements = inputs | {name: inputs[name][places[name]] for name in inputs.keys() & places.keys()}
    value = interpreter.evaluate(body.value, elements)
    combine = REDUCTIONS.get((body.reduction or "").partition("_")[0])
    if combine is None or output not in places:
        raise UndecidedError("we do not know how the body reduces")
    limits = np.iinfo(like.dtype)
    result = np.full(
        like.size, {np.maximum: limits.min, np.minimum: limits.max}.get(combine, 0), like.dtype
    )
    grid = functools.reduce(np.add, loops.values(), np.zeros((), int)) * 0
    combine.at(
        result,
        np.ravel_multi_index(places[output], like.shape) + grid if like.ndim else grid,
        value + grid,
    )
    return result.reshape(like.shape)


def _loops(body: Body, tensors: dict[str, Array]) -> dict[str, Array]:
    """Each loop runs along an axis of its own, as far as the axes that it indexes directly."""
    extents: dict[str, int] = {}
    for name, x in tensors.items():
        if len(body.indices[name]) != x.ndim:
            raise FaultError(f"gives {name} {len(body.indices[name])} indices for {x.ndim} axes")
        for item, size in zip(body.indices[name], x.shape, strict=True):
            if isinstance(item, tree.Name) and extents.setdefault(item.name, size) != size:
                raise FaultError(f"runs {item.name} over axes of different sizes")
    return dict(zip(extents, np.indices(bounded(extents.values()), sparse=True), strict=True))
