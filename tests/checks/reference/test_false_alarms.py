"""Each kind of reference that is right though its target cannot be found, beside a dead one."""

import pytest

from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.errors import UnreadableError
from docwitness_rules.snapshot import Change, Edited, snapshot_of
from support import scan_files

PACKAGE = {"nn/__init__.py": "from nn.core import Tensor\n", "nn/core.py": "class Tensor: ...\n"}
SOURCES = {"src/ops/pool.cc": "", "docs/index.md": ""}


def dead(files):
    return [finding.text for finding in scan_files(files, "reference").findings]


def dead_in(snapshot):
    report = run.scan(snapshot, Config(select=("reference",)), Workspace())
    assert report.failures == []
    return [finding.text for finding in report.findings]


def roles(*names):
    return {"api.rst": "".join(f":func:`{name}`\n" for name in names)}


@pytest.mark.parametrize(
    "files",
    [
        {"nn/core.pyi": "class Tensor:\n    def flip(self): ...\n"},
        {"nn/core.pyi": "class Base:\n    def flip(self): ...\nclass Tensor(Base): ...\n"},
        {"nn/ops.py": "import nn\nnn.Tensor.flip = lambda self: self\n"},
        {"guide.rst": ".. py:method:: Tensor.flip()\n"},
    ],
)
def test_a_member_may_be_declared_outside_its_class(files):
    assert dead(PACKAGE | files | roles("nn.Tensor.flip", "nn.Tensor.flop")) == ["nn.Tensor.flop"]


def test_a_lazy_package_has_the_names_of_its_stub():
    files = {
        "nn/__init__.py": "__getattr__, __dir__, _ = lazy.attach_stub(__name__, __file__)\n",
        "nn/__init__.pyi": "from .core import Tensor\n",
    }
    assert dead(PACKAGE | files | roles("nn.Tensor", "nn.Matrix")) == ["nn.Matrix"]


@pytest.mark.parametrize(
    "code",
    [
        "__getattr__ = other.__getattr__",
        "__all__, __getattr__ = attach(__name__)",
        "from nn import core as modes\ndel modes\nmodes = make()",
        "modes = make()\nif old:\n    from nn import core as modes",
        "try:\n    from fast import modes\nexcept ImportError:\n    from nn import core as modes",
    ],
)
def test_a_name_that_is_bound_at_run_time_is_undecided(code):
    assert dead(PACKAGE | {"nn/__init__.py": f"{code}\n"} | roles("nn.modes.fast")) == []


def test_a_block_after_a_function_is_no_part_of_it():
    code = "def ready():\n    local = 1\n\nif ready():  # GPU\n    from nn.core import Tensor\n"
    assert dead(PACKAGE | {"nn/__init__.py": code} | roles("nn.Tensor", "nn.local")) == ["nn.local"]


def test_none_for_a_failed_import_hides_nothing():
    code = "try:\n    from nn import core\nexcept ImportError:\n    core = None\n"
    assert dead(PACKAGE | {"nn/__init__.py": code} | roles("nn.core.flip")) == ["nn.core.flip"]


def test_a_short_name_may_be_imported_from_another_project():
    files = {"nn/io.py": "from pathlib import (\n    Path,\n)\nimport getpass\n"}
    assert dead(PACKAGE | files | roles("Path", "getpass", "Road")) == ["Road"]


@pytest.mark.parametrize("name", ["`nn.core.save()`", ":func:`nn.core.save`", "src/ops/save.cc"])
@pytest.mark.parametrize(
    "sentence",
    [
        "Version 2 deprecated the {} helpers.",
        "{} has been deprecated.",
        "This supersedes the slow, hand-written {}.",
        "We dropped {} last year.",
        "Removed from {} in 0.8, and restored here.",
        "Imagine that {} existed.",
        "We could add {} for that.",
        "TODO: add {}.",
        "{} would take a path.",
        "{} is not yet written.",
        "Measured with the superseded script {}.",
        "There is no {} here.",
        "It has no need for {}.",
        "They were removed with {}.",
        "{} does not exist.",
    ],
)
def test_a_sentence_about_the_past_or_a_plan_claims_nothing(sentence, name):
    assert dead(PACKAGE | SOURCES | {"use.rst": sentence.format(name) + "\n"}) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "It is deprecated, use {}.",
        "It is deprecated in favor of {}.",
        "Imagine a tensor. Then call {}.",
        "This replaces each row with {}.",
        "{} adds a row, which would be slow otherwise.",
    ],
)
def test_a_successor_or_a_neighbour_is_still_checked(sentence):
    page = sentence.format(":func:`nn.core.save`")
    assert dead(PACKAGE | {"use.rst": f"{page}\n"}) == ["nn.core.save"]


@pytest.mark.parametrize(
    ("head", "findings"),
    [(":Status: Draft", []), ("**Status:** accepted", []), ("Status: stable", ["nn.core.save"])],
)
def test_a_proposal_is_known_by_its_status(head, findings):
    assert dead(PACKAGE | {"neps/4.md": f"{head}\n\nCall `nn.core.save()`.\n"}) == findings


def test_a_placeholder_is_no_symbol():
    assert dead(PACKAGE | roles("nn.submodule.flip", "nn.core.my_op", "nn.MyLayer")) == []


@pytest.mark.parametrize(
    ("page", "text", "script", "code"),
    [
        ("a.md", '[include "docs/Gear.md"]', "CMakeLists.txt", "add_dialect_doc(Gear)"),
        ("a.md", "{{#include docs/Gear.md}}", "Makefile", "docs/Gear.md: gen"),
        ("a.md", "[Gear](docs/Gear.md)", "gen.py", 'open(root / "Gear.md", "w")'),
        ("a.rst", ".. include:: docs/Gear.md", "BUILD", 'gen_doc(name = "Gear")'),
        ("a.md", "![](docs/Gear.png)", "fetch.sh", "curl -O $ASSETS/Gear.png"),
    ],
)
def test_a_file_that_a_script_names_may_be_made_by_it(page, text, script, code):
    files = SOURCES | {page: f"{text}\n"}
    assert dead(files | {script: f"{code}\n"}) == []
    assert len(dead(files | {script: f"# {code.replace('docs/', '')}\n"})) == 1


def test_a_script_does_not_excuse_a_link_to_the_wrong_folder():
    files = {"a.md": "[a](index.md)\n", "gen.sh": "cat docs/index.md\n"}
    assert dead(SOURCES | files) == ["index.md"]


@pytest.mark.parametrize(
    ("output", "source"), [("a.py", "a.pyi"), ("a.cc", "a.pyx"), ("a.cc", "a.in.cc")]
)
def test_a_file_may_be_built_from_the_one_beside_it(output, source):
    files = SOURCES | {"src/ops/b.py": "", "a.md": f"See src/ops/{output}.\n"}
    assert dead(files) == [f"src/ops/{output}"]
    assert dead(files | {f"src/ops/{source}": ""}) == []


@pytest.mark.parametrize("configuration", ["doxygen.cfg.in", "nn.doxyfile", "conf.py"])
def test_a_site_may_be_given_its_pictures(configuration):
    page = '![](plots/wave.png) <img src="art/logo.png">\n'
    files = {"docs/pages/a.md": page, "docs/art/logo.png": ""}
    assert dead(files) == ["plots/wave.png", "art/logo.png"]
    assert dead(files | {f"docs/{configuration}": ""}) == []


def test_a_file_that_the_reader_made_stays_theirs():
    page = "Create src/ops/gather.cc.\n\nThen build src/ops/gather.cc and src/ops/scatter.cc.\n"
    assert dead(SOURCES | {"a.md": page}) == ["src/ops/scatter.cc"]


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("As in XLA's `src/ops/sort.cc`.", []),
        ("As in src/ops/sort.cc in the XLA repository.", []),
        ("As in Gear's src/ops/sort.cc.", ["src/ops/sort.cc"]),
    ],
)
def test_a_file_may_be_said_to_be_another_projects(text, findings):
    assert dead(SOURCES | {"README.md": f"https://github.com/a/gear\n\n{text}\n"}) == findings


@pytest.mark.parametrize(
    ("line", "findings"),
    [
        ("RUN: opt %s src/ops/out.cc", []),
        ('CHECK-NEXT: loc("src/ops/out.cc":3:4)', []),
        ("Gpu-SAME: src/ops/out.cc", []),
        ("expected-error @+1 {{cannot open src/ops/out.cc }}", []),
        ("NOTE: as in src/ops/out.cc", ["src/ops/out.cc"]),
    ],
)
def test_a_test_directive_is_no_prose(line, findings):
    test = f"// RUN: FileCheck --check-prefixes=CPU,Gpu\n// {line}\n"
    assert dead(SOURCES | {"a.mlir": test}) == findings


@pytest.mark.parametrize(
    ("page", "findings"),
    [
        ("Write:\n\n    [a](gone.md) [b](#gone)", []),
        ("Write:\n\n\t[a](gone.md)", []),
        ("- Write:\n\n      [a](gone.md)", []),
        ("- One\n    - [a](gone.md)", ["gone.md"]),
        ("1.  One\n\n    [a](gone.md)", ["gone.md"]),
        ("Read\n    [a](gone.md)", ["gone.md"]),
        ("!!! note\n\n    One.\n\n    [a](gone.md)", ["gone.md"]),
    ],
)
def test_indented_code_holds_no_links(page, findings):
    assert dead({"a.md": f"{page}\n"}) == findings


def test_a_myst_label_may_hold_spaces():
    page = "(First Steps)=\n# Go\n\n{ref}`first steps`, {ref}`last steps`\n"
    assert dead({"docs/conf.py": "", "docs/a.md": page}) == ["last steps"]


@pytest.mark.parametrize("code", ['f"(op-{name})="', '".. _op-%s:" % name', '".. _op-" + name'])
def test_a_script_may_write_labels(code):
    files = {"docs/conf.py": f"print({code})\n", "docs/a.rst": ":ref:`op-Add`, :ref:`ops`\n"}
    assert dead(files) == ["ops"]


def test_the_comments_of_a_doxyfile_are_not_the_projects():
    assert dead(SOURCES | {"doxygen.cfg.in": "# As in src/ops/sort.cc.\n"}) == []


def test_a_code_span_may_be_no_identifier():
    assert dead({"a.md": "It takes `n²` steps.\n"}) == []


def test_a_module_may_import_something_else_under_a_packages_name():
    code = 'import torch.nn as nn\n"""Like :class:`nn.Linear`."""\n'
    assert dead(PACKAGE | {"use.py": code}) == []
    assert dead(PACKAGE | {"use.py": code.replace("torch.nn as ", "")}) == ["nn.Linear"]


def test_a_sphinx_page_may_be_of_any_kind_or_in_another_manual():
    files = {
        "docs/a.rst": ":doc:`tour`, :doc:`guide/ops`, :doc:`dev/ops`\n",
        "docs/tour.nblink": "",
        "docs/dev/a.rst": "",
        "ops/a.py": "",
    }
    assert dead(files | {"docs/conf.py": ""}) == ["guide/ops", "dev/ops"]
    assert dead(files | {"docs/conf.py": "intersphinx_mapping = {}\n"}) == ["dev/ops"]


def test_an_address_may_go_on_in_the_next_line():
    comment = "# https://example.org/blob/ \\\n# 1a2b/\n# src/ops/sort.cc\n# src/ops/scan.cc\n"
    assert dead(SOURCES | {"a.py": comment}) == ["src/ops/scan.cc"]


def test_a_common_name_in_a_distant_comment_may_be_any_file():
    files = {"setup.py": "", "nn/a.py": "# Copied by setup.py.\n", "docs/a.md": "Run setup.py.\n"}
    assert dead_in(Edited(snapshot_of(files), {"setup.py": None})) == ["setup.py"]


def test_a_template_is_not_yet_the_file_that_it_names():
    files = {"new/Op.h": "/** @file Op__NAME__.h */\n", "templates/op/a.md": "[a](../ops.md)\n"}
    assert dead(files) == []


def test_a_generated_type_may_share_its_name_with_a_class():
    files = {"a.h": "struct Layout { int rank; };\n/// Needs `Layout::Tile`.\nint Tile;\n"}
    assert dead(files) == ["Layout::Tile"]
    assert dead(files | {"a.td": 'def L : I32EnumAttr<"Layout", "">;\n'}) == []
    assert dead(files | {"a.fbs": "\nenum Layout : int { Tile }\n"}) == []


def test_a_path_that_was_deleted_and_came_back_holds():
    files = snapshot_of(SOURCES | {"docs/a.md": "{{#include ../../src/ops/pool.cc}}\n"})
    assert dead_in(Edited(Edited(files, {"src/ops/pool.cc": None}), {"src/ops/pool.cc": b""})) == []


class Unfetched(Edited):
    def read(self, path):
        if path.startswith("far/"):
            raise UnreadableError("not fetched")
        return super().read(path)


@pytest.mark.parametrize(
    ("use", "home"),
    [({"a.h": "/** @ref PoolOp */\n"}, "pool.h"), (roles("PoolOp"), "pool.py")],
)
def test_a_symbol_may_be_in_a_file_that_could_not_be_read(use, home):
    files = snapshot_of(use)
    assert dead_in(Unfetched(files, {home: b"\n"})) == ["PoolOp"]
    assert dead_in(Unfetched(files, {f"far/{home}": b"\n"})) == []
    assert dead_in(Unfetched(files, {home: b"\0"})) == []


@pytest.mark.parametrize(("owner", "count"), [("utils", 0), ("layers", 1)])
def test_a_name_that_a_decorator_exports(owner, count):
    files = {
        "nn/__init__.py": "",
        "nn/utils/__init__.py": "",
        "nn/data.py": f'@nn_export("nn.{owner}.Batches")\nclass Batches: ...\n',
        "README.md": "It takes a `nn.utils.Batches`.\n",
    }
    assert len(scan_files(files, "reference").findings) == count


def test_a_link_whose_text_repeats_its_path_is_one_finding():
    page = "See [src/ops/pad.cc](src/ops/pad.cc), and then src/ops/crop.cc.\n"
    findings = scan_files(SOURCES | {"README.md": page}, "reference").findings
    assert [(finding.rule, finding.text) for finding in findings] == [
        ("reference/dead-link", "src/ops/pad.cc"),
        ("reference/dead-path", "src/ops/crop.cc"),
    ]


@pytest.mark.parametrize(("project", "wrong"), [("a/wheels", []), ("a/nn", [".travis.yml"])])
def test_a_dot_file_is_that_of_the_repository_linked_before_it(project, wrong):
    page = f"Go to [it](https://github.com/{project}) repo.\nThere, edit `.travis.yml`.\n"
    files = {"README.md": "https://github.com/a/nn\n", "RELEASE.md": page, ".travis.yml": ""}
    before = snapshot_of(files)
    change = Change(before, Edited(before, {".travis.yml": None}))
    report = run.lint(change, Config(select=("reference",)), Workspace())
    assert [finding.text for finding in report.findings] == wrong


def test_a_file_with_bare_carriage_returns_may_define_any_name():
    files = {"nn/__init__.py": "# Ops.\rdef pad(): ...\r", "a.h": "// Ops.\rvoid fill_all();\r"}
    assert dead(files | roles("nn.pad") | {"b.h": "/// See @ref fill_all.\nvoid g();\n"}) == []


@pytest.mark.parametrize(
    ("words", "wrong"), [("Public variant of", []), ("Start it as", ["time_all_kernels.sh"])]
)
def test_what_a_file_is_a_variant_of_may_lie_elsewhere(words, wrong):
    assert dead({"ci/time_all_kernels_os.sh": f"# {words} time_all_kernels.sh\n"}) == wrong
