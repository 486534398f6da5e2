import pytest

from support import scan_files


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.td", "let description = [{\n  ```\n  %0 = a.}] # name # [{ %1\n  ```\n}];\n"),
        ("a.md", '```bash\n"""\nAdds.\n\n%0 = a.add %1\n"""\n```\n'),
    ],
)
def test_nothing_is_reported(path, text):
    assert scan_files({path: text}, "fence").findings == []


def test_a_full_stop_after_the_closing_fence_is_one_fault():
    report = scan_files({"a.md": "```\nmake\n```.\n\nThen run it.\n"}, "fence")
    assert [(finding.rule, finding.line) for finding in report.findings] == [("fence/unclosed", 1)]


@pytest.mark.parametrize(("doxygen", "github"), [(9, 1), (1, 9)])
def test_pages_for_doxygen_and_for_github_keep_their_own_delimiters(doxygen, github):
    files = {
        "manual.md": "~~~{.py}\nimport tiles\n~~~\n\n" * doxygen,
        "README.md": "```py\nimport tiles\n```\n\n" * github,
    }
    assert scan_files(files, "fence").findings == []


def test_doxygen_takes_a_file_extension_whatever_the_other_pages_write():
    files = {
        "README.md": "```c++\nint a;\n```\n\n" * 9,
        "manual.md": "~~~{.cpp}\nint a;\n~~~\n",
        "guide.md": "```cpp\nint a;\n```\n",
    }
    assert [finding.path for finding in scan_files(files, "fence").findings] == ["guide.md"]


@pytest.mark.parametrize(("tag", "count"), [("rustc", 0), ("cudf", 0), ("bashh", 1), ("pythom", 1)])
def test_the_name_of_a_tool_is_no_misspelt_language(tag, count):
    assert len(scan_files({"a.md": f"```{tag}\nx\n```\n"}, "fence").findings) == count
