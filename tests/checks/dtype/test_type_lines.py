import pytest

from support import scan_files

SOURCE = '''def op(x):
    """Do it.

    Parameters
    ----------
    x : %s
        %s
    """
    if %s:
        raise TypeError
'''


@pytest.mark.parametrize(
    ("type_line", "text", "right", "wrong"),
    [
        ("ndarray of bool", "A mask.", "x.dtype != bool", "x.dtype != np.uint8"),
        ("int array", "Labels.", "x.dtype.kind not in 'iu'", "x.dtype.kind != 'f'"),
        ("ndarray, dtype=uint8", "Pixels.", "x.dtype != np.uint8", "x.dtype != np.int8"),
        ("torch.LongTensor", "Ids.", "x.dtype != torch.int64", "x.dtype != torch.float32"),
        ("ndarray", "Integer typed image.", "x.dtype.kind == 'f'", "x.dtype.kind in 'iu'"),
        ("ndarray", "Can be of any dtype.", "x.dtype.kind == 'c'", "x.dtype == np.int64"),
    ],
)
def test_a_type_line_against_a_guard(type_line, text, right, wrong):
    def rules(guard):
        report = scan_files({"op.py": SOURCE % (type_line, text, guard)}, "dtype")
        return [finding.rule for finding in report.findings]

    assert (rules(right), rules(wrong)) == ([], ["dtype/too-wide"])


@pytest.mark.parametrize(
    "wording",
    [
        "Tensor; dtype int8 is not supported.",
        "Tensor of any dtype other than int8.",
        "Scales for the int8 tensor.",
        "Scale of the int8 weights tensor.",
        "Tensor to quantize to int8.",
        "Tensor to be quantized to int8.",
        "Indices into an int8 tensor.",
    ],
)
def test_a_type_that_is_not_the_parameter_s(wording):
    doc = f'"""Do.\n\n    Args:\n        x: {wording}\n    """'
    source = f'def f(x):\n    {doc}\n    assert x.dtype != "int8"\n'
    assert not scan_files({"f.py": source}, "dtype").findings
