"""True text beside the copied text that it looks like."""

import pytest

from support import scan_files

GUARD = "#ifndef {0}\n#define {0}\nint a;\n#endif // {1}\n"
TWO = "#ifdef {0}\n{1}\n#endif\n#if {2}\nint b;\n#endif // {3}\n"
PAIR = "/// {}.\nvoid {}();\n\n/// {}.\nvoid {}();\n"
ENTRIES = "/// @param start {0}.\n/// @param end {0}.\nvoid f(int start, int end);\n"


@pytest.mark.parametrize(
    ("rule", "true", "copied"),
    [
        ("endif", GUARD.format("POOL_H", "INCLUDE_GUARD"), GUARD.format("POOL_H", "CONV_GUARD")),
        ("endif", GUARD.format("POOL_H", "LCOV_EXCL_LINE"), GUARD.format("POOL_H", "CONV_H")),
        ("endif", GUARD.format("INCLUDED_8F3A", "POOL_H"), GUARD.format("INCLUDED_8F3A", "CONV_H")),
        ("endif", TWO.format("WIN", "", "UNIX", "!WIN"), TWO.format("WIN", "", "UNIX", "WIN")),
        ("endif", TWO.format("DBG", "", "LOG > 2", "DBG"), TWO.format("DBG", "", "LOG", "DBG")),
        (
            "endif",
            TWO.format("NVCC", "#define GPU 1", "GPU", "NVCC"),
            TWO.format("NVCC", "", "GPU", "NVCC"),
        ),
        (
            "summary",
            PAIR.format("Copies from host memory", "to_device", "Copies from device", "to_host"),
            PAIR.format("Gets the max size", "min_size", "Gets the min size", "max_size"),
        ),
        (
            "summary",
            PAIR.format("Undoes the last push", "pop", "Undoes the last pop", "push"),
            PAIR.format("Push one more item", "pop", "Pop the top item", "push"),
        ),
        ("entry", ENTRIES.format("Offset from the start"), ENTRIES.format("The start offset")),
        (
            "namespace",
            "namespace v1 {\n} // namespace inline\n",
            "namespace v1 {\n} // namespace nn\n",
        ),
    ],
)
def test_only_the_copy_is_reported(rule, true, copied):
    assert scan_files({"pool.h": true}, "copy").findings == []
    assert {x.rule for x in scan_files({"pool.h": copied}, "copy").findings} == {f"copy/{rule}"}
