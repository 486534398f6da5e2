"""What a run on samples must still see of a C++ function, once that is pruned."""

import pytest

from support import scan_files

FUNCTION = """#define NEED(c) do { if (!(c)) throw 1; } while (0)
/** Do it.
 *
 * %s
 */
void op(const Tensor &x)
{
    %s
}
"""


@pytest.mark.parametrize(
    ("claim", "guard"),
    [
        ("@param x [N, 4] boxes", "NEED(x.contiguous().size(1) == %d);"),
        (
            "Input:\n *      Channels: [1, 4]\n *\n * @param x Image.",
            "int n = x.infoShape().C;\nNEED(n == 1 || n == %d);",
        ),
    ],
)
def test_a_guard_in_a_macro(claim, guard):
    assert scan_files({"op.cpp": FUNCTION % (claim, guard % 4)}, "contract").findings == []
    assert len(scan_files({"op.cpp": FUNCTION % (claim, guard % 3)}, "contract").findings) == 1
