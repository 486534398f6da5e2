import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from docwitness_rules.ops.kernels import InvalidInputError, elementwise
from docwitness_rules.ops.kernels.common.lookup import OPS
from docwitness_rules.ops.kernels.common.names import known_names
from docwitness_rules.ops.kernels.tensors import COMPUTABLE, tensor_type, type_of
from docwitness_rules.ops.kernels.windows import sliding_windows


def test_integer_kernels_are_exact_on_every_pair_of_bytes():
    x, y = (grid.astype(np.int8) for grid in np.mgrid[-127:128, 1:128])
    for divisor in (y, -y):
        quotient, remainder = elementwise.divide(x, divisor), elementwise.remainder(x, divisor)
        assert (quotient == np.trunc(x / divisor)).all()
        assert (quotient * divisor + remainder == x).all()


@pytest.mark.parametrize(("x", "y"), [(1, 0), (-128, -1)])
def test_a_division_without_a_result_is_refused(x, y):
    with pytest.raises(InvalidInputError):
        elementwise.divide(np.array(x, np.int8), np.array(y, np.int8))


def test_windows_agree_with_numpy():
    random = np.random.default_rng(0)
    x = np.arange(2 * 9 * 8).reshape(2, 9, 8)
    for sizes, strides, gaps in random.integers(1, 4, (40, 3, 2)):
        view = sliding_window_view(x, (sizes - 1) * gaps + 1, (1, 2))
        expected = view[:, :: strides[0], :: strides[1], :: gaps[0], :: gaps[1]]
        np.testing.assert_array_equal(sliding_windows(x, (1, 2), sizes, strides, gaps), expected)


@pytest.mark.parametrize("dtype", [element.dtype for element in COMPUTABLE.values()])
def test_a_printed_type_reads_back(dtype):
    assert tensor_type(str(type_of(np.zeros(2, dtype)))).dtype == dtype


@pytest.mark.parametrize("word", ["u8", "float", "half", "F32", "int32"])
def test_only_mlirs_spelling_is_a_scalar_type(word):
    assert tensor_type(word) is None


def test_the_list_of_names_is_that_of_the_common_ops():
    """To mend it, write `sorted(OPS)` to names.txt, one a line."""
    assert known_names() == OPS.keys()
