import pytest
from hypothesis import given
from hypothesis import strategies as st

from docwitness_rules.checks.reference.paths.mentions import mentions
from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.snapshot import SUBMODULE, Edited, snapshot_of
from support import scan_files

TREE = {
    "src/ops/conv_kernel.cc": "",
    "src/ops/pool.cc": "",
    "src/ops/config.h.in": "",
    "tests/unit/test_conv.py": "",
    "docs/tuning.md": "",
    "docs/my notes.md": "",
    ".gitignore": "src/ops/fetched_*\n[broken\n",
}


def found(files):
    return [(f.text, f.fix) for f in scan_files(TREE | files, "reference").findings]


def after_removing(removed, files, renames=None, submodule=None):
    snapshot = Edited(snapshot_of(TREE | files), dict.fromkeys(removed), renames)
    if submodule:
        snapshot.files[submodule] = SUBMODULE
    report = run.scan(snapshot, Config(select=("reference",)), Workspace())
    assert report.failures == []
    return [(f.text, f.fix) for f in report.findings]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("src/ops/gather.cc", None),
        ("src/ops/conv_kernl.cc", "src/ops/conv_kernel.cc"),
        ("src/op/conv_kernel.cc", "src/ops/conv_kernel.cc"),
        ("conv_kernel.cpp", "conv_kernel.cc"),
        ("../../docs/tuning.rst", "../../docs/tuning.md"),
    ],
)
def test_a_comment_names_a_file_that_is_not_there(text, fix):
    assert found({"src/ops/a.cc": f"// As in {text}.\n"}) == [(text, fix)]


@pytest.mark.parametrize(
    "comment",
    [
        "As in ops/pool.cc, pool.cc:12 and ./pool.cc.",
        "As in project/src/ops/pool.cc.",
        "Reads and/or writes NCHW/NHWC data, 1/2 of it.",
        "As in llvm/lib/Support/Path.cpp.",
        "As in https://example.org/src/ops/gather.cc?at=src/ops/scatter.cc.",
        "Matches src/ops/*.cc, src/ops/<op>.cc, ${ROOT}/src/ops/gather.cc and src/ops/{a,b}.cc.",
        "Put it in src/ops/my_op.cc.",
        "Create src/ops/gather.cc first.",
        "Copied from src/ops/gather.cc.",
        "Includes src/ops/config.h and src/ops/fetched_table.cc.",
    ],
)
def test_a_comment_that_may_be_true_is_spared(comment):
    assert found({"src/ops/a.cc": f"// {comment}\n", "src/ops/a.h": ""}) == []


def test_code_is_not_read_as_prose():
    assert found({"src/ops/a.cc": 'auto path = "src/ops/gather.cc";\n'}) == []


@pytest.mark.parametrize(
    ("link", "findings"),
    [
        ("[a](tuning.md) [b](../src/ops/) [c](my%20notes.md) [d](<my notes.md>)", []),
        ("[a](/src/ops/pool.cc#L3) [b](tuning.html) [c](tuning.md?raw=1)", []),
        ("[a](../../issues) [b](/guide/start) [c](api/index.html) [d](mailto:a@example.org)", []),
        ("`[a](gone.md)` <!-- [b](gone.md) --> table[i](x) [c]({{ url }})", []),
        ("```\n[a](gone.md)\n```", []),
        ('[a](gone.md "Title")', [("gone.md", None)]),
        ("[![a](plot.png)](tunning.md)", [("plot.png", None), ("tunning.md", "tuning.md")]),
        ("[a]: src/ops/pool.cc", [("src/ops/pool.cc", "../src/ops/pool.cc")]),
        ('<img alt="a" src="plot.png">', [("plot.png", None)]),
        ("[a](tests)", [("tests", "../tests")]),
    ],
)
def test_markdown_links(link, findings):
    assert found({"docs/index.md": f"{link}\n"}) == findings


def test_sphinx_documents_start_from_the_page_or_from_conf_py():
    page = ":doc:`/tuning`, :doc:`it <../tuning>`, :doc:`tuning`\n\n.. image:: ../plot.png\n"
    assert [text for text, _ in found({"docs/conf.py": "", "docs/dev/a.rst": page})] == [
        "tuning",
        "../plot.png",
    ]


def test_doxygen_finds_an_image_by_its_name():
    page = "Pooling {#pooling}\n=======\n\n![](plot.png) ![](lost.png)\n"
    assert found({"manual/pool.md": page, "art/plot.png": ""}) == [("lost.png", None)]


def test_history_makes_a_bare_name_or_a_folder_a_finding():
    files = {"README.md": "Run test_conv.py in `tests/unit/`.\n", "tests/fast/test_conv.py": ""}
    moves = {"tests/unit/test_conv.py": "tests/fast/test_conv.py"}
    assert after_removing(moves, files, moves) == [("tests/unit/", "tests/fast/")]
    assert after_removing([*moves, *moves.values()], files) == [
        ("test_conv.py", None),
        ("tests/unit/", None),
    ]


def test_a_changelog_and_a_sentence_about_the_past_may_name_what_is_gone():
    files = {
        "CHANGELOG.md": "- Faster src/ops/pool.cc\n",
        "README.md": "src/ops/pool.cc was removed.\n",
    }
    assert after_removing(["src/ops/pool.cc"], files) == []


def test_a_pass_that_removes_things_is_not_the_past():
    files = {"README.md": "Dead ops are removed in pool.cc. Then run main.cc.\n", "app/main.cc": ""}
    assert after_removing(["src/ops/pool.cc", "app/main.cc"], files) == [("pool.cc", None)]


def test_a_file_may_lie_in_a_submodule_or_have_moved_to_one():
    files = {"ffi/include/abi.h": "", "README.md": "See include/abi.h, [it](deps/nn-ffi/a.md).\n"}
    assert after_removing(["ffi/include/abi.h"], files, submodule="deps/nn-ffi") == []


def test_an_address_counts_only_on_a_branch_of_this_repository():
    page = "".join(
        f"https://github.com/{project}/blob/{revision}/src/ops/pool.cc\n"
        for project, revision in [("us/nn", "main"), ("us/nn", "v1.0"), ("them/nn", "main")]
    )
    moves = {"src/ops/pool.cc": "src/pool.cc"}
    files = {"README.md": page, "src/pool.cc": ""}
    assert after_removing(moves, files, moves) == [("src/ops/pool.cc", "src/pool.cc")]


@pytest.mark.parametrize(
    ("comment", "findings"),
    [
        ("@file", []),
        ("@file This file holds ops.", []),
        ("\\file project/src/ops/a.cc", []),
        ("\\file a.cc\n\\file b.cc", []),
        ("\\file nn/ops/a.cc", []),
        ("\\file nn/old/a.cc", [("nn/old/a.cc", "src/ops/a.cc")]),
        ("@file   pool.cc", [("pool.cc", "a.cc")]),
    ],
)
def test_file_commands(comment, findings):
    assert found({"src/ops/a.cc": f"/** {comment} */\n"}) == findings


@given(st.lists(st.sampled_from(["a", "/", ".", ".cc", " ", "\n", "..", "_", "é", ":", "-"])))
def test_mentions_are_in_order_and_stand_where_they_say(pieces):
    text, end = "".join(pieces), 0
    for start, word in mentions(text):
        assert start >= end and text[start : start + len(word)] == word
        end = start + len(word)


def test_pictures_in_html():
    files = {"docs/conf.py": "", "img/pool_sizes.png": ""}
    page = "<img src=../img/pool_sizes.png>\n"
    expected = [("../img/pool_sizes.png", "../../img/pool_sizes.png")]
    assert found(files | {"docs/ops/a.md": page}) == expected


def test_a_site_adds_no_number_to_an_anchor():
    page = "# Build\n\n# 2. Run\n\n[a](#1-build) [b](#run)\n"
    assert found({"docs/book.toml": "", "docs/a.md": page}) == [("#1-build", "#build")]


def test_a_citation_of_the_page_in_another_case():
    files = {"a.rst": "See [he15]_.\n\n.. [He15] A paper.\n", "b.rst": ".. [he15] Another.\n"}
    assert found(files) == [("he15", "He15")]


def test_doxygen_links_from_a_changelog_too():
    log = "/** @page log Changes\n- Added @ref PoolKernel and `OldKernel`.\n*/\n"
    assert found({"docs/change_log.dox": log}) == [("PoolKernel", None)]


def test_the_folder_that_a_command_enters():
    page = "```sh\ncd tests/units\ncd tests/out\n```\n[a](llvm.org/docs/a.md)\n"
    assert found({"README.md": page}) == [("tests/units", "tests/unit")]


def test_a_script_of_the_folder_that_was_entered():
    page = "```sh\ncd tests/unit\npython test_cnov.py\npython test_conv.py\n```\n"
    assert found({"README.md": page}) == [("test_cnov.py", "test_conv.py")]


def test_a_page_of_the_site_may_have_the_name_of_a_folder_that_is_gone():
    files = {"utils/a.py": "", "docs/faq.md": "[a](/utils/#pad)\n", "README.md": "[a](/utils/)\n"}
    assert after_removing(["utils/a.py"], files) == [("/utils/", None)]


@pytest.mark.parametrize(("page", "dead"), [("pads.md", []), ("other.md", [("pads.md", None)])])
def test_a_template_may_link_to_a_page_that_is_now_generated(page, dead):
    files = {
        "docs/templates/pads.md": "",
        "docs/templates/faq.md": "[a](pads.md)\n",
        "docs/make.py": f"write('{page}')\n",
    }
    assert after_removing(["docs/templates/pads.md"], files) == dead
