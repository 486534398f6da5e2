import pytest

import docwitness
from support import scan_files

SPHINX = {
    "docs/conf.py": 'extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]\n',
    "docs/api.rst": ".. automodule:: nn\n   :members:\n",
}


def found(files, *select):
    return [(f.text, f.fix) for f in scan_files(files, *(select or ["markup"])).findings]


def function(docstring):
    body = "\n".join(f"    {line}".rstrip() for line in docstring.split("\n"))
    return f'def pool(x):\n    """Pools.\n\n{body}\n    """\n'


@pytest.mark.parametrize(
    "text",
    [
        "It emits an `include directive.",
        "See [the guide](https://llvm.org/{{ version }}/guide).",
        "Pass [this]() { run(); } to it.",
        "#Params | Top-1\n--- | ---\n1 | 2",
        "The columns are the name and\n#Params of each model.",
        "Its shape is [batch size][seq len].",
        "It takes [num heads][dims].\n\n[paper]: https://llvm.org",
        "They lie as [Output channels][kernel_h].",
        "- [Meta Schedule][Runtime] Add a cost model",
        "<pre>\na ` b\nvector<int> c\n</pre>",
        "{/* The `size is left out. */}",
        "export const code = `\none\n\ntwo\n`;",
        ":::{eval-rst}\nSee :func:`len`.\n\n.. autofunction:: pool\n:::",
        ":::{code-block} python\nx = 1\n\n#Pool it\n:::",
        "% Mind the ` here.",
        "It is $\\left\\\\{ a \\right\\\\}$.",
        "The pattern [^abc] skips them.",
        "| a | b | c |\n|-|-|-|\n| **Vision** ||\n| 1 | 2 | 3 |\n| 4 | 5 | 6 |",
        "Pooling {#pooling}\n=======\n\n###Sizes",
    ],
)
def test_sound_markdown(text):
    assert found({"a.md": f"{text}\n"}, "markup") == []


@pytest.mark.parametrize(
    "docstring",
    [
        "Returns:\n    Tuple of:\n    - the values.\n    - the indices.\n    - the size.",
        "Args:\n    x: It is made so::\n        x = ones(2)",
    ],
)
def test_blank_lines_that_napoleon_adds(docstring):
    assert found({"nn/__init__.py": function(docstring)} | SPHINX) == []


def test_an_underlined_section_loses_its_colon():
    source = {"nn/__init__.py": function("Returns:\n-------\nint")}
    assert found(source | SPHINX) == [("Returns:", "Returns")]


@pytest.mark.parametrize(
    ("package", "count"), [("", 0), ("from .ops import pool\n", 1), ("from .ops import *\n", 1)]
)
def test_a_package_shows_only_what_it_exports(package, count):
    source = {"nn/__init__.py": package, "nn/ops.py": function("Its `x.")}
    assert len(found(source | SPHINX)) == count


def test_a_private_module_is_not_shown():
    source = {"nn/__init__.py": "", "nn/_compat.py": function("Like :func:`len`, of `x.")}
    assert found(source) == []


def test_a_script_is_a_page_only_in_a_gallery():
    script = '"""\nPooling\n=====\n"""\n'
    assert found({"examples/pool.py": script} | SPHINX) == []
    assert found({"examples/plot_pool.py": script} | SPHINX) == [("=====", "=======")]


def test_the_settings_of_a_vendored_project_do_not_count():
    source = {"nn/__init__.py": function("Its `x.")}
    settings = 'extensions = ["autoapi"]\n'
    assert len(found(source | {"docs/conf.py": settings})) == 1
    assert found(source | {"third_party/lib/docs/conf.py": settings}) == []


def test_a_group_may_span_its_file():
    header = "/** @file pool.h\n * @defgroup pool Pool\n * @{\n */\nint size();\n"
    assert found({"pool.h": header}, "markup/unbalanced") == []


def test_a_bare_patch_may_be_for_mkdocs():
    patch = "--- /dev/null\n+++ b/a.md\n@@ -0,0 +1,3 @@\n+##Install\n+\n+Run `make`` first.\n"
    findings = docwitness.lint(patch, select=["markup"]).findings
    assert [finding.rule for finding in findings] == ["markup/backticks"]


@pytest.mark.parametrize("before", ["<pre>x</pre>", "`<pre>`", "{/* x */}", ":::{math}\nx\n:::"])
def test_prose_goes_on_after_what_is_none(before):
    assert found({"a.md": f"{before}\n\nRun `make first.\n"}) == [("`make", None)]


def test_mkdocs_splits_no_code_span():
    page = "| Op | Is |\n|--|--|\n| `a|b` | or |\n"
    assert found({"a.md": page, "mkdocs.yml": "site_name: nn\n"}) == []


def test_a_block_of_rest_may_show_an_option():
    assert found({"a.rst": ".. code-block:: rst\n\n   :name: pool\n"}) == []


@pytest.mark.parametrize("entry", ["@param[Place] x A row.", "@param x[in] A row."])
def test_a_projects_own_way_to_write_a_parameter(entry):
    assert found({"a.h": f"/// {entry}\nvoid f(T x);\n"}) == []


@pytest.mark.parametrize(("path", "count"), [("a.h", 1), ("a.cpp", 0)])
def test_only_a_header_is_in_the_manual(path, count):
    assert len(found({"Doxyfile": "", path: "int rows; //< Of the input.\n"})) == count


@pytest.mark.parametrize(("words", "count"), [("AS IS", 0), ("as it is", 1)])
def test_the_quotes_of_a_licence_are_left_alone(words, count):
    assert len(found({**SPHINX, "docs/a.rst": f"It is provided ``{words}'' by us.\n"})) == count


@pytest.mark.parametrize(("setting", "wrong"), [("rst_epilog", []), ("project", [("|k|", None)])])
def test_an_epilog_may_define_a_short_substitution(setting, wrong):
    files = {"docs/conf.py": f'{setting} = ".. |k| replace:: Kern"\n', "docs/a.rst": "Use |k|.\n"}
    assert found(files) == wrong


@pytest.mark.parametrize(("word", "count"), [("and", 0), ("the", 1)])
def test_returns_may_be_the_verb_of_a_second_clause(word, count):
    source = f"/// Finds it {word} \\returns its index.\nint find(int key);\n"
    assert len(found({"a.h": source})) == count


def test_code_under_a_directive_without_its_blank_line_is_one_fault():
    page = "Call it so:\n.. code-block:: python\n\n    def run(*rows):\n        pass\n"
    assert found({**SPHINX, "docs/a.rst": page}) == [(".. code-block:: python", None)]
