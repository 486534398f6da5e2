import pytest

from support import scan_files

CPP = """
namespace nn {
class OldKernel;
enum class Mode { MAX, MEAN };
class Kernel { void run(); };
class PoolKernel final : public Kernel { void configure(); };
class Graph : public llvm::Pass { void build(); };
class View {
  DECLARE_MEMBERS
};
// class RemovedKernel {};
}
"""
PYTHON = {
    "python/nn/__init__.py": "from . import ops\nfrom .layers import (\n    Pool as Pooling,\n)\n",
    "python/nn/ops/__init__.py": "from .conv import conv\nfrom .math import *\n",
    "python/nn/ops/conv.py": "def conv(x):\n    local = 1\n",
    "python/nn/ops/math.py": "from . import *\ntry:\n    def add(a, b): ...\nfinally: ...\n",
    "python/nn/base.py": "class Layer:\n    def __init__(self):\n        self.shape = local = ()\n",
    "python/nn/layers.py": "import torch\nfrom nn.base import Layer\n"
    "class Pool(Layer):\n    def run(self): ...\nclass Net(torch.Module): ...\n",
    "python/nn/lazy.py": "def __getattr__(name): ...\n",
    "python/nn/native.py": "from ._compiled import *\n",
}


def dead(files):
    return [finding.text for finding in scan_files(files, "reference").findings]


@pytest.mark.parametrize(
    ("comment", "findings"),
    [
        ("@ref nn::PoolKernel::run(), @ref Mode::MAX, @ref PoolKernel#configure.", []),
        ("@ref Graph::runOnModule, @ref View::run, @ref std::unique_ptr, @ref nn::gapi::crop", []),
        ("@see the paper. @see Smith et al. @see https://example.org `@ref Name`", []),
        ("@ref OldKernel @ref RemovedKernel", ["OldKernel", "RemovedKernel"]),
        ("@ref Kernel::configure @ref Mode::MIN", ["Kernel::configure", "Mode::MIN"]),
        ("\\sa PoolKernel, ConvKernel and\n unrelated_word", ["ConvKernel"]),
        ("@copydoc pool_s8", ["pool_s8"]),
        ("`Kernel::stop()`, `Other::stop()` and `stop()`", ["Kernel::stop"]),
    ],
)
def test_doxygen(comment, findings):
    assert dead({"nn.h": CPP, "use.h": f"/** {comment} */\n"}) == findings


@pytest.mark.parametrize(
    "name",
    "nn.ops.conv nn.ops.conv.conv nn.ops.add nn.Pooling.run nn.Pooling.shape Pool.run add "
    "nn.layers.Net.forward nn.lazy.anything nn.native.anything torch.add print".split(),
)
def test_a_python_name_that_may_be_there_is_spared(name):
    assert dead(PYTHON | {"api.rst": f":py:func:`~{name}`\n"}) == []


@pytest.mark.parametrize(
    "name", "nn.add nn.Pool nn.ops.sub nn.base.local nn.Pooling.stop Pool.stop sub".split()
)
def test_a_python_name_in_the_wrong_place_is_found(name):
    assert dead(PYTHON | {"api.rst": f":func:`the op <{name}>`\n"}) == [name]


def test_autodoc_myst_and_code_spans():
    files = {
        "a.rst": ".. autoclass:: nn.Lost\n\n:attr:`axis` :math:`x` ``nn.ops.sub`` ``nn.relu``\n",
        "b.md": "{class}`nn.Gone` `nn.ops.packed`\n",
        "c.py": 'register("nn.ops.packed")\n',
    }
    assert dead(PYTHON | files) == ["nn.Lost", "nn.ops.sub", "nn.Gone"]


def test_long_chains_and_cycles_of_bases_end():
    chain = "".join(f"class C{n}(C{(n + 1) % 500}): ...\n" for n in range(500))
    cycle = "class A : B {}; class B : A {}; void stop();\n/** @ref A::stop */\n"
    files = {"nn/__init__.py": chain, "a.rst": ":meth:`nn.C0.stop`\n", "a.h": cycle}
    assert dead(files) == ["A::stop"]


def test_the_names_under_see_also():
    source = (
        'def pool(x):\n    """Pools.\n\n    See Also\n    --------\n    nn.pool, nn.unpool\n'
        '    numpy.pad : Pads, and\n        more\n\n    Notes\n    -----\n    nn.other\n    """\n'
    )
    findings = scan_files({"nn/__init__.py": source}, "reference").findings
    assert [finding.text for finding in findings] == ["nn.unpool"]
