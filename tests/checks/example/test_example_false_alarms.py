import json

import pytest

from support import scan_files

OPS = "def pad(image, width): ...\n"


def found(files, code, tag="python"):
    page = {"README.md": f"```{tag}\n{code}\n```\n"}
    report = scan_files(files | page, "example", "example/sibling")
    return [finding.text for finding in report.findings]


@pytest.mark.parametrize(
    ("ops", "texts"),
    [
        (OPS, ["crop"]),
        (f'from ffi import _init_api\n{OPS}_init_api("nn.ops")\n', []),
        (f"import ffi\n{OPS}ffi.fill(__name__)\n", []),
        (f"import logging\n{OPS}log = logging.getLogger(__name__)\n", ["crop"]),
        ('"""Filled as the library loads."""\n', []),
    ],
)
def test_a_module_that_a_registry_fills(ops, texts):
    files = {"nn/__init__.py": "", "nn/ops.py": ops}
    assert found(files, "import nn.ops\nnn.ops.crop(1)") == texts


@pytest.mark.parametrize("line", ["from . ops import pad", "from . ops import *"])
def test_a_space_after_the_dot_of_an_import(line):
    files = {"nn/__init__.py": f"{line}\n", "nn/ops.py": OPS}
    assert found(files, "import nn\nnn.pad(1, 2, mode=3)") == ["mode"]


@pytest.mark.parametrize(
    ("line", "decorator", "texts"),
    [
        ("from dataclasses import dataclass", "dataclass", ["replace"]),
        ("import dataclasses as dc", "dc.dataclass", ["replace"]),
        ("from other import struct", "struct.dataclass", []),
        ("from other.struct import dataclass", "dataclass", []),
        ("from other import pytree_dataclass", "pytree_dataclass", []),
    ],
)
def test_only_the_standard_dataclass_adds_no_member(line, decorator, texts):
    files = {"nn/__init__.py": f"{line}\n@{decorator}\nclass State:\n    step: int\n"}
    assert found(files, "import nn\nnn.State(1).replace(step=2)\nnn.State.replace") == texts * 2


def test_a_name_that_stands_for_the_readers_own():
    files = {"nn/__init__.py": "", "nn/models/__init__.py": OPS}
    assert found(files, "import nn.models\nnn.models.NewModel()\nnn.models.Net()") == ["Net"]


def test_a_sketch_leaves_out_arguments():
    assert found({"nn/__init__.py": OPS}, "import nn\nnn.pad(width=1)\nprint(...)") == []


def test_a_docstring_may_leave_out_a_usual_import():
    example = "```python\nfrom nn import pad\npad(np.ones(1), 1)\n```\n"
    files = {"nn/__init__.py": f'"""Pads.\n\n{example}"""\n{OPS}', "a.py": "import numpy as np\n"}
    assert found(files, "") == []
    assert found(files, example.split("\n", 1)[1].removesuffix("```\n")) == ["np"]


def test_a_namespace_inside_that_of_a_dependency():
    files = {f"lib/{n}.cpp": "namespace mlir {\nnamespace tosa {\nint f();\n}\n}\n" for n in "abc"}
    assert found(files, "auto same = tosa::Equal(a, b);", "cpp") == []


def test_the_output_shows_what_a_factory_made():
    source = (
        'class CameraModel: ...\nclass CameraModelA:\n    """\n'
        '    >>> CameraModel()\n    {}\n    """\n'
    )
    assert found({"nn/__init__.py": source.format("1")}, "") == ["CameraModel"]
    assert found({"nn/__init__.py": source.format("CameraModelA()")}, "") == []


@pytest.mark.parametrize("tag", ["json", "toml", "yaml", "sh", "python", "cpp"])
def test_an_empty_block(tag):
    assert found({}, " ", tag) == []


@pytest.mark.parametrize(("alias", "texts"), [("F", ["crop"]), ("_ops", [])])
def test_a_private_alias_is_not_assumed(alias, texts):
    files = {"nn/__init__.py": "", "nn/ops.py": OPS, "nn/a.py": f"from nn import ops as {alias}\n"}
    assert found(files, f"{alias}.pad(1, 2)\n{alias}.crop(1)") == texts


def test_an_api_that_the_build_makes_from_decorators():
    source = f'@nn_export("nn.ops.image.crop", v1=["resize"])\n{OPS}'
    files = {"nn/__init__.py": "", "nn/ops.py": OPS, "nn/source.py": source}
    code = "import nn.ops\nnn.ops.image.crop(1)\nnn.resize(1)\nnn.ops.crop(1)"
    assert found(files, code) == ["crop"]


@pytest.mark.parametrize(
    ("path", "code", "count"),
    [
        ("a.md", "import nn\nnn.from_onnx(1)", 1),
        ("a.md", "import nn\nnn.from_xyz(1)", 0),
        ("a.md", "def max_pool(image, width):", 1),
        ("CONTRIBUTING.md", "def max_pool(image, width):", 0),
    ],
)
def test_code_that_stands_for_any_other(path, code, count):
    files = {
        "nn/__init__.py": "def max_pool(image, size): ...\n",
        path: f"```python\n{code}\n```\n",
    }
    assert len(scan_files(files, "example").findings) == count


@pytest.mark.parametrize(("end", "count"), [("depth=2,", 0), ("depth=2\nprint(model)", 1)])
def test_an_excerpt_may_stop_in_a_call(end, count):
    page = f"```python\nmodel = Net(\n    {end}\n```\n"
    assert len(scan_files({"a.md": page}, "example").findings) == count


@pytest.mark.parametrize(
    ("decorator", "texts"),
    [
        ("@nn.script\n", []),
        ("@nn.script(fast=True)\n", []),
        ("@staticmethod\n", ["grid"]),
        ("", ["grid"]),
    ],
)
def test_a_decorator_may_compile_a_language_of_its_own(decorator, texts):
    files = {"nn/__init__.py": "def script(function=None, fast=False): ...\n"}
    code = f"import nn\n{decorator}def add(a):\n    nn.grid(4)\nnn.block(4)"
    assert found(files, code) == [*texts, "block"]


@pytest.mark.parametrize(
    ("own", "other", "first", "count"),
    [
        ("warp_image3d", "warp_image", "pass", 1),
        ("warp_image_v2", "warp_image", "pass", 0),
        ("set_learning_phase", "learning_phase", "pass", 0),
        ("save_the_model", "load_the_model", "x.fit()", 1),
        ("save_the_model", "load_the_model", "x.save()", 0),
    ],
)
def test_an_example_may_show_a_variant_or_the_inverse(own, other, first, count):
    example = f'    """\n    >>> {first}\n    >>> {other}(1)\n    """\n'
    source = f"def {other}(x): ...\n\n\ndef {own}(x):\n{example}"
    assert len(scan_files({"nn.py": source}, "example/sibling").findings) == count


@pytest.mark.parametrize(("quotes", "texts"), [("", ["crop"]), ("'''", [])])
def test_a_definition_that_is_commented_out_with_quotes(quotes, texts):
    function = 'def flip(x):\n    """Flips.\n\n    >>> import nn\n    >>> nn.crop(1)\n    """\n'
    files = {"nn/__init__.py": f"{OPS}\n{quotes}{function}{quotes}\n"}
    assert [finding.text for finding in scan_files(files, "example").findings] == texts


CALL = "import nn; nn.pad(1, 2, {}=3)"
MYST = "```{{code-cell}} ipython3\n{}\n```\n\nOr:\n\n```{{code-cell}} ipython3\n{}\n```\n"
FAILING, WORKING = CALL.format("mode"), CALL.format("value")


def cell(code, *tags):
    return {"cell_type": "code", "metadata": {"tags": tags}, "source": [code]}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", MYST.format(f":tags: [raises-exception]\n\n{FAILING}", WORKING)),
        ("a.md", MYST.format(f"---\ntags:\n  - raises-exception\n---\n{FAILING}", WORKING)),
        ("a.md", f"```{{python}}\n#| error: true\n{FAILING}\n```\n\n```python\n{WORKING}\n```\n"),
        (
            "a.rst",
            f".. jupyter-execute::\n   :raises:\n\n   {FAILING}\n\n.. testcode::\n\n   {WORKING}\n",
        ),
        (
            "a.rst",
            f".. ipython:: python\n   :okexcept:\n\n   {FAILING}\n\n.. plot::\n\n   {WORKING}\n",
        ),
        ("examples/a.py", f'# %% tags=["raises-exception"]\n{FAILING}\n\n\n\n# %%\n{WORKING}\n'),
        ("a.ipynb", json.dumps({"cells": [cell(FAILING, "raises-exception"), cell(WORKING)]})),
    ],
)
def test_a_cell_that_is_marked_as_failing(path, text):
    report = scan_files({"nn/__init__.py": OPS, path: text}, "example")
    assert [finding.text for finding in report.findings] == ["value"]


def test_a_name_that_was_made_private_is_no_fix():
    files = {
        "nn/__init__.py": "def _load_image(path): ...\n",
        "README.md": "```python\nimport nn\nnn.load_image('a')\n```\n",
    }
    assert [(f.text, f.fix) for f in scan_files(files, "example").findings] == [
        ("load_image", None)
    ]


@pytest.mark.parametrize(("results", "count"), [("head, tail:", 0), ("tuple", 1)])
def test_pseudocode_may_list_its_results(results, count):
    assert len(found({}, f"def split(rows) -> {results}\n    return rows[0], rows[1:]")) == count
