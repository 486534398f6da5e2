import pytest

from docwitness_rules.registry import rules_named
from support import scan_files

SOURCE = """/** Pool an image.
 *
 * %s
 *
 * @param src The image. %s
 * @param dst The result.
 */
void pool(const Tensor &src, const Tensor &dst)
{
%s
}
"""
ONLY_NHWC = "if (src.layout() != LIB_TENSOR_NHWC) throw 1;"
KERNELS = """int count = src.numChannels();
if (count > 4) throw 1;
static const Kernel table[2][4] = {{run<int>, %s, run<int3>, 0}, {0, 0, run<float3>, run<float4>}};
Kernel kernel = table[depth][count - 1];
assert(kernel != nullptr);"""


def found(body, section="", entry=""):
    report = scan_files({"pool.cpp": SOURCE % (section, entry, body)}, *rules_named("contract"))
    return [(finding.rule.partition("/")[2], finding.text) for finding in report.findings]


@pytest.mark.parametrize(
    ("section", "entry", "word"),
    [
        ("Input:\n *   Data Layout: [kNHWC,\n *     kNCHW]", "", "kNCHW"),
        ("**Input**\n * - layout = NHWC or NCHW", "", "NCHW"),
        ("Valid data layouts:\n * - NHWC\n * - NCHW", "", "NCHW"),
        ("", "Data layouts supported: NHWC/NCHW.", "NCHW"),
    ],
)
def test_lists_of_layouts(section, entry, word):
    assert found(ONLY_NHWC, section, entry) == [("layout", word)]


@pytest.mark.parametrize(
    "section",
    [
        "Output:\n *   Layout: [NCHW]",
        "Input:\n *   Layout: [NCHW] for planar images",
        "Input:\n *   If it is planar, the layout is NCHW.",
        "The internal layout is NCHW.",
    ],
)
def test_what_is_no_claim_about_the_input(section):
    assert found(ONLY_NHWC, section) == []


def test_a_null_column_refuses_a_count():
    assert found(KERNELS % "0", "Input:\n *   Channels: [1-4]") == [("channels", "1-4")]
    assert found(KERNELS % "0", "Input:\n *   Channels: [1, 3, 4]") == []


def test_a_count_that_has_a_kernel_is_omitted():
    body = KERNELS % "run<int2>"
    assert found(body, "Input:\n *   Channels: [1, 3, 4]") == [("omitted-value", "1, 3, 4")]
    assert found(body, "Input:\n *   Channels: [3, 4]") == []


def test_a_table_that_is_called_in_a_branch_refuses_its_null_column():
    call = "table[depth][count - 1](src, dst);"
    body = KERNELS.partition("Kernel kernel")[0] + f"if (fast) {{ {call} }} else {{ {call} }}"
    assert found(body % "0", "Input:\n *   Channels: [1, 3, 4]") == []
    assert found(body % "0", "Input:\n *   Channels: [1-4]") == [("channels", "1-4")]


def test_a_count_that_one_path_refuses_is_not_omitted():
    body = """if (src.channels() > 4) throw 1;
if (fast) { if (src.channels() == 2) throw 1; }
run(src);"""
    assert found(body, "Input:\n *   Channels: [1, 3, 4]") == []
