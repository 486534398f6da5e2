"""The kernels of MLIR's arith, math and complex dialects against JAX."""

import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

from docwitness_rules.dialects.arith import KERNELS
from docwitness_rules.ops.kernels.tensors import tensor_type

FLOATS = np.array([-2.5, -0.5, 0.25, 1.5, 3.0], np.float32)
INTEGERS, COUNTS = np.array([-100, -7, 0, 5, 127], np.int8), np.array([1, 2, 3, 5, 7], np.int8)
COMPLEX = (FLOATS + 1j * FLOATS[::-1]).astype(np.complex64)
ON_FLOATS = {
    **{x: getattr(lax, x) for x in "cbrt ceil cos exp expm1 floor log log1p rsqrt".split()},
    **{x: getattr(lax, x) for x in "round sin sqrt tan tanh".split()},
    "abs absf": lax.abs,
    "neg negf": lax.neg,
    "roundeven": jnp.rint,
}
ON_PAIRS = {
    "add addf": lax.add,
    "atan2": lax.atan2,
    "copysign": jnp.copysign,
    "create": lax.complex,
    "div divf": lax.div,
    "eq": lax.eq,
    "maxf maximumf": lax.max,
    "minf minimumf": lax.min,
    "mul mulf": lax.mul,
    "neq": lax.ne,
    "pow powf": lax.pow,
    "remf": lax.rem,
    "sub subf": lax.sub,
}
ON_INTEGERS = {
    "addi": lax.add,
    "andi": lax.bitwise_and,
    "divsi": lax.div,
    "maxsi": lax.max,
    "minsi": lax.min,
    "muli": lax.mul,
    "ori": lax.bitwise_or,
    "remsi": lax.rem,
    "shli": lax.shift_left,
    "shrsi": lax.shift_right_arithmetic,
    "shrui": lax.shift_right_logical,
    "subi": lax.sub,
    "xori": lax.bitwise_xor,
}
CASES = [
    pytest.param(name, operands, oracle, id=name)
    for oracles, operands in [
        (ON_FLOATS, [FLOATS]),
        (ON_PAIRS, [FLOATS, FLOATS[::-1]]),
        (ON_INTEGERS, [INTEGERS, COUNTS]),
        ({"absi": lax.abs, "ctlz": lax.clz, "ctpop": lax.population_count}, [INTEGERS]),
        ({"conj": lax.conj, "re": lax.real, "im": lax.imag}, [COMPLEX]),
        ({"select": lax.select}, [FLOATS > 0, INTEGERS, COUNTS]),
        ({"fma": lambda a, b, c: lax.add(lax.mul(a, b), c)}, [FLOATS, -FLOATS, FLOATS[::-1]]),
    ]
    for names, oracle in oracles.items()
    for name in names.split()
]
COMPARED = {f"arith.{name}" for name in [*(x.id for x in CASES), "cmpi", "cmpf", "constant"]}
RELATIONS = "eq ne lt le gt ge".split()


@pytest.mark.parametrize(("name", "operands", "oracle"), CASES)
def test_an_elementwise_kernel(name, operands, oracle):
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(KERNELS[name](*operands), oracle(*operands), 1e-5)


@pytest.mark.parametrize("relation", RELATIONS[2:])
@pytest.mark.parametrize(("sign", "dtype"), [("s", np.int8), ("u", np.uint8)])
def test_a_comparison_of_integers(relation, sign, dtype):
    theirs = getattr(lax, relation)(INTEGERS.view(dtype), COUNTS.view(dtype))
    ours = KERNELS["cmpi"](INTEGERS, COUNTS, predicate=sign + relation)
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_comparison_of_floats(relation):
    x, y = np.array([1, 2, 3, np.nan], np.float32), np.full(4, 2, np.float32)
    holds, unordered = getattr(lax, relation)(x, y), jnp.isnan(x)
    for sign, theirs in {"o": holds & ~unordered, "u": holds | unordered}.items():
        np.testing.assert_array_equal(KERNELS["cmpf"](x, y, predicate=sign + relation), theirs)


def test_a_constant_has_its_declared_type():
    assert KERNELS["constant"](value=0.1, result_type=tensor_type("f16")) == jnp.float16(0.1)
