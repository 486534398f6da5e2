import pytest

from support import scan_files

OPTIONS = "RT_TRACE RT_DEBUG RT_PERF USE_CUDA USE_METAL USE_VULKAN LLVM_A LLVM_B LLVM_C NN_TESTS"
FILES = {
    "CMakeLists.txt": "project(nn)\nadd_lit_testsuite(check-nn)\nadd_custom_target(bench)\n"
    + "".join(f'option({name} "" OFF)\n' for name in OPTIONS.split()),
    "nnlib/__init__.py": "os.getenv('NNLIB_CACHE')\nos.getenv('NNLIB_LOG')\nNNLIB_LIMIT = 2\n",
    "src/env.cc": 'auto a = getenv("NCCL_A"), b = getenv("NCCL_B"), c = getenv("NCCL_C");\n',
    "pyproject.toml": '[project]\nname = "nn"\nrequires-python = ">=3.10"\n'
    'dependencies = ["torch>=2.1", "numpy>=1.24,<3", "scipy>=1.9; python_version>\'3.11\'"]\n',
    "tools/Makefile": "lint:\n\truff\n",
    "docs/Makefile": "SPHINXBUILD = sphinx-build\n%: Makefile\n\t$(SPHINXBUILD) -M $@\n",
}
CLONE = "git clone https://example.org/a/"


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("`cmake -DRT_PROFILE=ON`", "RT_PROFILE"),
        ("`cmake -DLLVM_ENABLE_LLD=ON -DLLVM_A=ON`", None),
        (f"`{CLONE}other.git`, then `cmake -DRT_PROFILE=ON`", None),
        ("```cmake\nset(USE_CUDA ON)\nset(USE_OPENGL ON)\n```", "USE_OPENGL"),
        ("`cmake -DUSE_OPENGL=ON`", None),
        ("Build with `NN_BENCH=ON`.", "NN_BENCH"),
        ("Turn on the `NN_BENCH` option.", "NN_BENCH"),
        ("Set `NNLIB_COLOR` to 0.", "NNLIB_COLOR"),
        ("Set `NNLIB_LIMIT` to 0.", None),
        ("- `NNLIB_CACHE`: where\n- `NNLIB_LOG`: what\n- `NNLIB_COLOR`: how", "NNLIB_COLOR"),
        ("- `NNLIB_COLOR`: how", None),
        ("`export NCCL_A=1 NCCL_DEBUG=1`", None),
        ("# A\n`cmake ..`\n# B\n```\ncd tools\nmake format\n```", "format"),
        ("# A\n`cmake ..`\n# B\n```\ncd tools\nmake bench\n```", None),
        ("```\ncd tools\ncmake ..\nmake format\n```", None),
        ("You need cmake. Run `make -C tools format`.", "format"),
        (f"```\n{CLONE}nn.git\ncd nn/tools\nmake format\n```", "format"),
        ("```\ncd docs\nmake html latexpdf\nmake serve\n```", "serve"),
        ("`ninja check-mlir check-nn check-frontend`", "check-frontend"),
        ("- PyTorch >= 1.13\n- NumPy 1.24+", "1.13"),
        ("It needs at least NumPy 1.20.", "1.20"),
        ("- SciPy >= 1.5\n- CUDA >= 11.0\n- NumPy >= 2.0", None),
        ("For export you need, with ONNX, `pip install torch>=1.9`.", None),
        ("We support Python 3.8, 3.9 and 3.10.", "3.8"),
        ("- Python 3.9 - 3.12", "3.9"),
        ("- Python 3.10-3.12", None),
        ("Some write `conda create python=3.8` before `pip install .`", None),
        ("- Python 3.8 and 3.9 are not supported.", None),
        ("| PyTorch >= 2.1 | nn 2 |\n|-|-|\n| PyTorch >= 1.9 | nn 1 |", None),
        ("```\nconda create -n nn python=3.8\npip install -e .\n```", "3.8"),
        ("```\nconda create -n old python=3.8\npip install nn==0.1\n```", None),
        (f"```\nconda create -n a python=3.8\n{CLONE}other\npip install .\n```", None),
    ],
)
def test_pages(text, wrong):
    findings = scan_files({**FILES, "README.md": f"{text}\n"}, "option").findings
    assert [finding.text for finding in findings] == ([wrong] if wrong else [])


@pytest.mark.parametrize(
    ("lead", "entry", "is_wrong"),
    [
        ("Options", "max_line_length", True),
        ("Options", "min_length", False),
        ("Helpers", "max_line_length", False),
    ],
)
def test_a_key_must_be_respelt_in_a_list_of_keys(lead, entry, is_wrong):
    table = "KEYS = {'no_tabs': 1, 'wrap_lines': 2, 'sort_keys': 3, 'max_length': 4}\n"
    text = f"{lead}: `no_tabs`, `wrap_lines`, `sort_keys`, `{entry}`.\n"
    findings = scan_files({"a.py": table, "README.md": text}, "option").findings
    assert [finding.text for finding in findings] == [entry] * is_wrong


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "if version < (1, 5, 0):  # v1.4.0\n    pass\n"},
        {"README.md": f"The results were tested with LLVM commit {'3f' * 20}.\n"},
        {"README.md": f"## v1.2\n\nIt requires LLVM commit {'3f' * 20}.\n"},
    ],
)
def test_another_version_may_be_meant(files):
    assert scan_files({"ci.sh": f"LLVM_COMMIT={'a7' * 20}\n", **files}, "option").findings == []


def test_a_file_of_requirements_counts_where_the_package_lists_none():
    files = {"requirements.txt": "pillow >= 9.1  # images\n", "README.md": "- Pillow 8.0+\n"}
    assert [finding.fix for finding in scan_files(files, "option").findings] == ["9.1"]
    assert scan_files(FILES | files, "option").findings == []


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ({"a.py": 'os.getenv(f"{PREFIX}_COLOR")\n'}, "`export NNLIB_COLOR=1`"),
        ({"a.py": 'Settings(env_prefix="nnlib_")\n'}, "`export NNLIB_COLOR=1`"),
        (
            {"a.cmake": "".join(f'set(GG_{x} OFF CACHE BOOL "")\n' for x in ("AA", "BB", "CC"))},
            "`cmake -DGG_VULKAN=ON`",
        ),
        ({}, "Run `make unit_gemm`."),
    ],
)
def test_other_code_may_know_the_name(files, text):
    assert scan_files({**FILES, **files, "docs/a.md": f"{text}\n"}, "option").findings == []


def test_a_page_gives_the_same_however_it_is_saved():
    text = "- PyTorch >= 1.13\n\n```sh\n  cd tools\n  make format\n  export NNLIB_COLOR=1\n```\n"
    for saved in (text, text.replace("\n", "\r\n"), f"\ufeff{text}", text.replace("  ", "\t")):
        findings = scan_files({**FILES, "README.md": saved}, "option").findings
        assert [finding.text for finding in findings] == ["1.13", "format", "NNLIB_COLOR"]
