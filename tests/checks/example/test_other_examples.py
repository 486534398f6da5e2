import pytest

from support import scan_files

HEADER = "namespace nn {\nclass Pool {\n public:\n  void run();\n};\n}\n"


def found(tag, code):
    files = {f"include/nn/{name}.h": "namespace nn {}\n" for name in "ab"}
    files |= {"include/nn/pool.h": HEADER, "README.md": f"```{tag}\n{code}\n```\n"}
    return [finding.text for finding in scan_files(files, "example").findings]


@pytest.mark.parametrize(
    ("tag", "code", "texts"),
    [
        ("cpp", "nn::Pool pool;\npool.run();", []),
        ("cpp", "nn::Pool pool;\npool.execute();", ["execute"]),
        ("cpp", "auto layer = nn::Dense(1);", ["Dense"]),
        ("cpp", "std::nothing(1);\nother::Dense layer;", []),
        ("cpp", "auto weight_map = load();\nuse(weights_map);", ["weights_map"]),
        ("json", '{\n  "a": 1,\n}', ['"a": 1,']),
        ("json", '{"a": 1, ...}', []),
        ("json", '{\n  "a": 1, // the first\n  "b": number\n}', []),
        ("json", '"a": 1', []),
        ("cpp", "enable(nn::Pool::FEATURE_NAME);", []),
        ("json", '{"a": 1}\n{"a": 2}', []),
        ("toml", "[tool]\nname = nn", ["name = nn"]),
        ("toml", "size = 1\nsize = 2", []),
        ("toml", "size = <number>", []),
        ("yaml", "a: 1\n  b: 2", ["b: 2"]),
        ("yaml", "a: !include b\nc: *elsewhere", []),
        ("yaml", "a: {{ value }} b", []),
        ("bash", "echo 'a\u2019", ["echo 'a\u2019"]),
        ("bash", "echo 'it\u2019s'", []),
    ],
)
def test_a_block(tag, code, texts):
    assert found(tag, code) == texts


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("nn/core/tensors.h", ["nn/core/tensors.h"]),
        ("nn/core/tensor.h", []),
        ("nn/core/config.h", []),
        ("eigen/core/tensors.h", []),
    ],
)
def test_included_header(header, expected):
    line = f'#include "{header}"\n'
    library = {"include/nn/core/tensor.h": "", "include/nn/core/config.h.in": ""}
    for files in ({"examples/a.cpp": line}, {"a.md": f"```cpp\n{line}```\n"}):
        assert [f.text for f in scan_files({**library, **files}, "example").findings] == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("lab::Pool pool;\npool.Run(1);", ["Run"]),
        ("lab::Pool pool;\npool.Run(1, 2);\npool.Run(1, 2, 3);", []),
        ("lab::Pool pool;\npool.Run(...);", []),
        ("Pool pool;\npool.Run(1);", []),
        ("auto pool = std::make_unique<lab::Pool>();\npool->Start();", ["Start"]),
    ],
)
def test_calls_of_methods_in_cpp(code, expected):
    header = "namespace lab {\nclass Pool {\n  void Run(int x, int y, int z = 0);\n};\n}\n"
    files = {"pool.h": header, "a.md": f"```cpp\n{code}\n```\n"}
    assert [finding.text for finding in scan_files(files, "example").findings] == expected
