import pytest

from support import scan_files

PACKAGE = {"nn/__init__.py": "from . import ops\n", "nn/ops.py": "def pad(x): ...\n"}
PAGES = {
    "example": {"README.md": "```python\nfrom nn import ops as T\nT.crop(1)\n```\n"},
    "reference": {"api.rst": "Call :func:`nn.ops.crop`.\n"},
}


def count(family, files):
    return len(scan_files(PACKAGE | PAGES[family] | files, family).findings)


@pytest.mark.parametrize("family", PAGES)
@pytest.mark.parametrize(
    ("code", "findings"),
    [
        ("import nn\nnn.ops.crop(1)\n", 0),
        ("from nn import ops\ndef f():\n    return ops.crop.x\n", 0),
        ('register("nn.ops.crop")\n', 0),
        ('from nn import ops\nis_op("ops.crop")\n', 1),
        ('def f(x: "nn.ops.crop"): ...\n', 1),
        ("import nn\nnn.ops.pad(1)\n", 1),
        ("import nn\n# nn.ops.crop(1)\n", 1),
        ('import nn\nwarn("nn.ops.crop is gone")\n', 1),
        ("from other import ops\nops.crop(1)\n", 1),
        ("import nn\nnn.ops.crop(\n", 1),
    ],
)
def test_a_name_that_the_code_uses_is_not_absent(family, code, findings):
    assert count(family, {"tests/test_ops.py": code}) == findings


def test_a_use_under_the_same_alias():
    assert count("example", {"nn/use.py": "from nn import ops as T\nT.crop(1)\n"}) == 0


def test_another_example_is_no_evidence():
    assert count("reference", {"examples/crop.py": "import nn\nnn.ops.crop(1)\n"}) == 1


@pytest.mark.parametrize(
    "code",
    [
        "import nn\n@nn.ops.crop\ndef f(): ...\n",
        "import nn\ndef f():\n    nn.ops.crop(1)\n@cache\ndef g(): ...\n",
        "import nn\nclass A:\n    text = '''\ndef f(\n'''\n    run = nn.ops.crop",
    ],
)
def test_a_use_is_seen_wherever_it_stands(code):
    assert count("reference", {"tests/test_ops.py": code}) == 0
