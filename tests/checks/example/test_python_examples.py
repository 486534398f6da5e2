import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docwitness
from support import scan_files

LIBRARY = {
    "nn/__init__.py": "from .models import *\nfrom . import ops\n",
    "nn/ops.py": """
import functools
import click

def pad(image, width, *, mode="edge"): ...

def renamed(old, new):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            kwargs[new] = kwargs.pop(old)
            return function(*args, **kwargs)
        return wrapper
    return decorate

@renamed("size", "shape")
def resize(image, shape): ...

@click.command()
def main(path): ...
""",
    "nn/models.py": """
from dataclasses import dataclass
import torch

class Base:
    def __init__(self, depth):
        self.depth = depth
    def fit(self, data, epochs=1): ...

class Model(Base):
    @classmethod
    def load(cls, path) -> "Model": ...

class Deep(Model):
    def prune(self): ...

class Net(torch.nn.Module):
    def __init__(self): ...
    def forward(self, x): ...

@dataclass
class Options:
    rate: float
    steps: int = 1
""",
}


def found(files):
    report = scan_files({**LIBRARY, **files}, "example", "example/sibling")
    return [(f.rule[8:], f.text) for f in report.findings]


def page(*blocks, lead="Run this:"):
    return {"README.md": "".join(f"{lead}\n\n```python\n{block}\n```\n\n" for block in blocks)}


def docstring(text, head="def blur(image, sigma=1)"):
    return {"nn/blur.py": f'{head}:\n    """Blur.\n\n{textwrap.indent(text, "    ")}\n    """\n'}


@pytest.mark.parametrize(
    ("code", "rule", "text"),
    [
        ("from nn.layers import Dense", "unknown-api", "layers"),
        ("from nn.ops import pad, crop", "unknown-api", "crop"),
        ("import nn.ops as F\nprint('é', F.crop)", "unknown-api", "crop"),
        ("from nn import *\nm = Model(1)\nm.train()", "unknown-api", "train"),
        ("import nn\nnn.Model.load('a').train()", "unknown-api", "train"),
        ("nn.ops.crop(image)", "unknown-api", "crop"),
        ("import nn\nnn.ops.pad(a, 1, value=0)", "arguments", "value"),
        ("import nn\nnn.ops.pad(a)", "arguments", "pad"),
        ("import nn\nnn.ops.pad(a, 1, 'edge')", "arguments", "pad"),
        ("import nn\nnn.ops.pad(a, 1, width=1)", "arguments", "width"),
        ("import nn\nnn.ops.resize(a, scale=2)", "arguments", "scale"),
        ("import nn\nm = nn.Model(layers=2)", "arguments", "layers"),
        ("import nn\nnn.Options(0.1, epochs=2)", "arguments", "epochs"),
        ("import nn\nnet = nn.Net()\nnet(a, mask=b)", "arguments", "mask"),
        ("import nn\nf(a=1, ...)\nnn.ops.crop(a)", "unknown-api", "crop"),
        ("x = dict(\n    a=1\n    b=2,\n)", "syntax", "a=1"),
        ("print 'a'", "syntax", "print 'a'"),
        ("import nn\nx = torch.ones(1)", "undefined-name", "torch"),
        ("def pad(image, width, fill=0): ...", None, None),
        ("nn.ops.pad(image: Array, width: int, fill: int = 0)", "signature", "fill"),
    ],
)
def test_a_block_against_the_api(code, rule, text):
    assert found(page(code)) == ([(rule, text)] if rule else [])


@pytest.mark.parametrize(
    "code",
    [
        "import numpy\nnumpy.nothing(1)",
        "import nn\nnn.ops.pad(...)",
        "import nn\nnn.ops.pad(*arguments)",
        "import nn\nnn.ops.pad()",
        "import nn\nnn.ops.resize(a, size=2)",
        "import nn\nnn.ops.main(['--help'], standalone_mode=False)",
        "import nn\nnn.Net().cuda()",
        "import nn\nnn.Model.load('a').prune()",
        "import nn\nm = nn.Model(1)\nm.name = 'a'\nprint(m.name, m.depth)",
        "import nn\nm = nn.Model(1)\nm = wrap(m)\nm.train()",
        "import nn\nif a:\n    m = other()\nelse:\n    m = nn.Model(1)\nm.train()",
        "import nn\ndef run(nn):\n    nn.train()",
        "try:\n    from nn import Old\nexcept ImportError:\n    pass",
        "import nn\nnn.ops.crop(a)  # no longer works",
        "from nn import my_layer, _C",
        "type Pair[T] = tuple[T, T]\ndef first[T = int](pair: Pair[T]) -> T: ...",
        "print(f'{row['name']}', t'{x}')",
        "model = Model(<your settings>)",
        "def pad(image, width)",
        "import operator\nx = torch.ones(1)",
        "reduce(f32 o (4,))\n  => f32",
        "!pip install nn\nimport nn",
    ],
)
def test_what_may_be_right_is_not_reported(code):
    assert found(page(code)) == []


def test_blocks_of_a_page_share_their_names():
    blocks = "import nn\nm = nn.Model(1)", "m.fit(x, steps=2)"
    assert found(page(*blocks)) == [("arguments", "steps")]


def test_old_code_is_left_alone():
    code = "import nn\nnn.ops.crop(a)"
    assert found(page(code, lead="Before:")) == []
    assert found({"CHANGELOG.md": page(code)["README.md"]}) == []
    assert found(docstring(">>> blur()\nTraceback (most recent call last):")) == []


def test_an_import_that_is_usual_elsewhere_is_assumed():
    files = {"tests/test_a.py": "import nn.ops as F\n", **page("F.pad(a, 1)\nF.crop(a)")}
    assert found(files) == [("unknown-api", "crop")]
    assert found({**files, **page("F.crop(a)")}) == []


def test_prompts_are_read_leniently_unless_doctests_are_run():
    files = docstring(">>> blur(\n>>>     [1], radius=2)")
    assert found(files) == [("arguments", "radius")]
    files["pytest.ini"] = "[pytest]\naddopts = --doctest-modules\n"
    assert found(files) == [("syntax", ">>>"), ("arguments", "radius")]


def test_the_set_up_of_doctests_defines_names():
    files = docstring(">>> blur(camera)\n1") | {"pytest.ini": "addopts = --doctest-modules\n"}
    assert found(files) == [("undefined-name", "camera")]
    files["conftest.py"] = "def add(doctest_namespace):\n    doctest_namespace['camera'] = 1\n"
    assert found(files) == []


def test_scripts_and_notebooks_are_examples_as_a_whole():
    code = "import nn\nnn.ops.crop(1)\n"
    files = {"examples/crop.py": code, "tools/flip.py": "import nn\nnn.ops.flip(1)\n"}
    assert found(files) == [("unknown-api", "crop")]
    cells = [
        {"cell_type": "code", "source": [text]} for text in ("%time 1\n", code, "print(total)")
    ]
    notebook = json.dumps({"cells": cells}, indent=1)
    assert found({"a.ipynb": notebook}) == [("unknown-api", "crop"), ("undefined-name", "total")]


def test_a_sibling_in_another_file():
    files = docstring(
        ">>> from nn.blur2d import box_blur2d\n>>> box_blur2d(1)", "def box_blur3d(x)"
    )
    files["nn/blur2d.py"] = "def box_blur2d(x): ...\n"
    assert found(files) == [("sibling", "box_blur2d")]
    files["nn/blur2d.py"] = "def box_blur2d(x):\n    return box_blur3d(x)\n"
    assert found(files) == []


def test_an_example_drifts_when_only_the_api_changes(repo):
    base = repo.commit({**LIBRARY, **page("import nn\nnn.ops.pad(a, 1, mode='wrap')")})
    head = repo.commit({"nn/ops.py": LIBRARY["nn/ops.py"].replace("mode=", "border=")})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=["example"])
    assert [(f.path, f.text) for f in report.findings] == [("README.md", "mode")]


PIECES = (
    ">>> ",
    "... ",
    "\n",
    "    ",
    "(",
    ")",
    "nn",
    ".ops",
    ".pad",
    "é",
    "=",
    ":",
    "def f",
    '"',
    "#",
)


@given(st.lists(st.sampled_from((*PIECES, "import ", "\r", "\f", "\\", "```")), max_size=25))
def test_no_text_crashes_a_check(pieces):
    code = "".join(pieces)
    files = {**LIBRARY, **page(code), **docstring(code), "docs/a.py": code}
    assert scan_files(files, "example").failures == []


@pytest.mark.parametrize(
    ("hook", "is_reported"),
    [
        ("if name == 'old':\n        return 1\n    raise AttributeError(name)", True),
        ("if name in LAZY:\n        return load(name)\n    raise AttributeError(name)", True),
        ("if name in dir(np):\n        return load(name)\n    raise AttributeError(name)", False),
        ("return getattr(np, name)", False),
        ("...", False),
    ],
)
def test_a_module_that_makes_only_the_names_that_it_lists(hook, is_reported):
    files = {"nn/ops.py": f"LAZY = ['io']\ndef __getattr__(name):\n    {hook}\n"}
    assert bool(found(files | page("from nn.ops import crop"))) == is_reported
    assert found(files | page("from nn.ops import io")) == []


def test_keywords_that_only_go_to_the_base():
    source = "from .models import Base\nclass Wide(Base):\n    def __init__(self, n, **kw):\n"
    files = page("from nn.wide import Wide\nWide(1, depth=2, height=3)")
    files["nn/wide.py"] = source + "        super().__init__(**kw)\n"
    assert found(files) == [("arguments", "height")]
    files["nn/wide.py"] += "        self.more = kw\n"
    assert found(files) == []


def test_a_string_that_the_annotation_does_not_list():
    head = "def blur(image, mode: Literal['edge', 'wrap'] = 'edge')"
    assert found(docstring(">>> blur(1, mode='zero')", head)) == [("arguments", "mode")]
    assert found(docstring(">>> blur(1, mode='wrap')", head)) == []


def test_a_docstring_in_a_constant():
    source = 'import os\nEXAMPLE_DOC = """\n    >>> from nn import Pipeline\n"""\n'
    assert found({"nn/pipe.py": source}) == [("unknown-api", "Pipeline")]


def test_an_attribute_that_new_sets():
    source = "class Ket:\n    def __new__(cls):\n        obj = make()\n        obj.space = 1\n"
    assert found({"nn/ket.py": source, **page("from nn.ket import Ket\nKet.space")}) == []


def test_an_example_that_calls_its_function_by_an_old_name():
    assert found(docstring(">>> blur_it(a, b, c)")) == [("undefined-name", "blur_it")]
    assert found(docstring(">>> blur(blur_it(a, b, c))")) == []


def test_a_block_may_mean_the_users_import_and_not_the_modules():
    files = docstring("```python\nF.pad(a, 1)\nF.Model(1)\n```") | page("import nn as F")
    files["nn/blur.py"] = "from nn import ops as F\n" + files["nn/blur.py"]
    assert found(files) == []


LAYERS = """
import torch

class Layer(torch.nn.Module):
    def __new__(cls, *args, **kwargs):
        layer = super().__new__(cls)
        return layer
    def __init__(self, *, name=None, **kwargs):
        self.shape = kwargs.pop("input_shape", None)
        if kwargs:
            raise ValueError(kwargs)
    def reset_state(self, hard=False): ...

class Dense(Layer):
    def __init__(self, units: int, bias: bool = True, act: str = "", **kwargs):
        super().__init__(**kwargs)
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Dense(1, name='a', input_shape=(2,))", []),
        ("Dense(1, input_length=2)", [("arguments", "input_length")]),
        ("Dense((1, 2))", [("arguments", "Dense")]),
        ("Dense(1, 'relu')", [("arguments", "Dense")]),
        ("Dense(1, act=2)", [("arguments", "act")]),
        ("Dense(1.0, 0)", []),
        ("d = Dense(1)\nd.load_state_dict(a)", []),
        ("d = Dense(1)\nd.reset_states()", []),
        ("d = Layer()\nd.reset_states()", [("unknown-api", "reset_states")]),
        ("def f(a, *, b=1): ...\nf(1, c=2)", [("arguments", "c")]),
        ("def f(a, b): ...\ny = f(1)", [("arguments", "f")]),
        ("@jit\ndef f(a, b): ...\ny = f(1)", []),
        ("def f(a, a): ...", [("syntax", "a")]),
        ("print(1, end='', end='')", [("syntax", "end")]),
        ("y = print(1)\n    print(y)", [("syntax", "print(y)")]),
        ("import sys\nsys.exit(0)\nDense(size=1)", []),
    ],
)
def test_layers(code, expected):
    assert found({"nn/layers.py": LAYERS, **page(f"from nn.layers import *\n{code}")}) == expected


def test_a_later_block_may_mean_another_function():
    assert found(page("def f(a): ...", "y = f(1, 2)")) == []


def test_an_import_in_a_function_does_not_hide_the_usual_one():
    assert found(page("def f():\n    import nn", "nn.ops.crop(a)")) == [("unknown-api", "crop")]


def test_the_documented_method_is_misspelt():
    source = (
        'class A:\n    def set_rate(self):\n        """\n        >>> make().{}()\n        """\n'
    )
    assert found({"nn/a.py": source.format("set_rates")}) == [("unknown-api", "set_rates")]
    assert found({"nn/a.py": source.format("set_size")}) == []


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("print(results)", [("undefined-name", "results")]),
        ("nn.ops.pad(a, size=1)", [("arguments", "size")]),
        ("nn.ops.pad(a)", []),
        ("print(table)", []),
    ],
)
def test_calls_in_running_text(span, expected):
    text = f"```python\nimport nn\nresult = nn.Model(1)\n```\n\nThen `{span}` shows it.\n"
    assert found({"README.md": text}) == expected


def test_only_what_the_set_up_defines_is_given():
    files = docstring(">>> blur(image)\n>>> image = [1]")
    files["Makefile"] = "test:\n\tpytest --doctest-modules\n"
    assert found({**files, "conftest.py": "# The doctests of image code.\n"}) == [
        ("undefined-name", "image")
    ]
    assert found({**files, "conftest.py": "doctest_namespace['image'] = 1\n"}) == []


MORE = """
from dataclasses import dataclass
from logs import traced
from .models import Options

@dataclass
class Adam(Options):
    beta: float = 0.9

def split(x) -> tuple[int, int, int]: ...

@traced
def fuse(graph):
    '''Fuse.

    Args:
        graph: Any.
    '''
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a = Adam(0.1, steps=2, beta=1)", []),
        ("a = Adam(0.1, gamma=1)", ["gamma"]),
        ("a, b = split(1)", ["split"]),
        ("a, *b = split(1)", []),
        ("a = fuse(1, depth=2)", ["depth"]),
        ("a = fuse(1, 2)", []),
        ("a = dict('rate'=1)", ["a = dict('rate'=1)"]),
    ],
)
def test_more_signatures(code, expected):
    files = {"nn/more.py": MORE, **page(f"from nn.more import *\n{code}")}
    assert [text for _, text in found(files)] == expected


TRAINING = """
import enum
from dataclasses import dataclass, field
from torch import nn

class Mode(enum.Enum):
    FAST = 1

class Relu(nn.Module):
    def forward(self, x): ...

class Trainer:
    def __init__(self, model, epochs=1): ...
    def __enter__(self):
        return self
    @classmethod
    def read(cls, path):
        return cls(path)

@dataclass
class Hooks:
    hooks: list = field(default_factory=list, kw_only=True)

@dataclass
class Builder(Hooks):
    place: int

def load(path):
    return Trainer(path)

def pair(x, mode="edge"):
    if mode not in ("edge", "wrap"):
        raise ValueError(mode)
    return x, x
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("m = Mode.SLOW, Mode.FAST.value", ["SLOW"]),
        ("m = Relu(inplace=True)", ["inplace"]),
        ("m = Relu().to('cuda').eval()\ny = m(1, 2)", ["m"]),
        ("with Trainer(1) as t:\n    t.train()", ["train"]),
        ("t = Trainer.read(1)\nt.train()", ["train"]),
        ("load(1).train()", ["train"]),
        ("def f(t: Trainer):\n    t.train()", []),
        (
            "class T(Trainer):\n    def __init__(self):\n        super().__init__(1, epoch=2)",
            ["epoch"],
        ),
        ("class T(Trainer):\n    def __init__(self):\n        super().__init__(1)", []),
        ("b = Builder(1)", []),
        ("a, b, c = pair(1)", ["pair"]),
        ("a, b = pair(1, mode='zero')", ["mode"]),
        ("a, b = pair(1, mode='wrap')", []),
    ],
)
def test_what_bodies_and_bases_tell(code, expected):
    files = {"nn/training.py": TRAINING, **page(f"from nn.training import *\n{code}")}
    assert [text for _, text in found(files)] == expected


DOCTEST = ">>> import nn\n>>> nn.ops.crop(1)\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.rst",
            ".. code:: ipython\n\n   In [1]: import nn\n   In [2]: nn.ops.crop(1)\n",
        ),
        ("a.rst", ".. code-tab:: py\n\n   import nn\n   nn.ops.crop(1)\n"),
        ("nn/_docs.py", f'import nn\nadd_docstr(nn.ops.pad, r"""\n{DOCTEST}""")\n'),
        ("nn/_docs.py", f'import nn\nnn.ops.pad.__doc__ = """\n{DOCTEST}"""\n'),
        ("csrc/a.cpp", f'm.def("z", &z, R"doc(Pad.\n\n{DOCTEST})doc");\n'),
    ],
)
def test_other_homes_of_examples(path, text):
    assert found({path: text}) == [("unknown-api", "crop")]
