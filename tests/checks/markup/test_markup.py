import pytest

import docwitness
from docwitness_rules.registry import rules_named
from support import scan_files

SPHINX = {
    "docs/conf.py": 'extensions = ["sphinx.ext.autodoc", "sphinx_gallery.gen_gallery"]\n',
    "docs/api.rst": ".. automodule:: nn\n   :members:\n",
    "nn/__init__.py": "from .pool import *\n",
}
GRID = "+---+---+\n| a | b |\n+---+---+\n"
SIMPLE = "===  ===\na    b\n===  ===\n"


def found(files, *select):
    report = scan_files(files, *(select or rules_named("markup")))
    assert report.complete
    return [(finding.rule.partition("/")[2], finding.line) for finding in report.findings]


def function(docstring, name="pool"):
    body = "\n".join(f"    {line}".rstrip() for line in docstring.split("\n"))
    return f'def {name}(x):\n    """Pools.\n\n{body}\n    """\n'


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("..note:: Slow.", "directive", 1),
        ("... note:: Slow.", "directive", 1),
        (".. note::Slow.", "directive", 1),
        (".. image a.png", "directive", 1),
        (".. note::\n\nIt is slow.", "directive", 1),
        (".. code-block:: python\n   x = 1", "directive", 1),
        (".. toctree::\n   :maxdepth: 2\n   use", "directive", 1),
        (".. toctree::\n   :maxdepth:2\n\n   use", "directive", 2),
        (".. my-label:\n\nTitle\n=====", "directive", 1),
        (".. [1]: A paper.", "directive", 1),
        ("See :func`len`.", "role", 1),
        ("See :func:len here.", "role", 1),
        ("See `:func:`len`.", "role", 1),
        ("See :func:``len``.", "role", 1),
        ("See :func:`len`` here.", "role", 1),
        ("See:func:`len`.", "role", 1),
        ("See :func:`~!len`.", "role", 1),
        ("See :func:`len here.", "backticks", 1),
        ("Many :class:`Pool`s.", "backticks", 1),
        ("See``this``.", "backticks", 1),
        ("See ``this` one.", "backticks", 1),
        ("See ```this```.", "backticks", 1),
        ("See LLVM <https://llvm.org>`_.", "backticks", 1),
        ("See `LLVM<https://llvm.org>`_.", "link", 1),
        ("See `LLVM <https://llvm.org>_`.", "link", 1),
        ("Pooling\n=====", "heading", 2),
        ("=======\nPooling\n-------", "heading", 3),
        ("Some text.\nPooling\n=======", "heading", 2),
        ("Text.\n* An item that\n  goes on.", "blank-line", 2),
        ("Text.\n.. note:: Slow.", "blank-line", 2),
        ("Run::\n\n  a\n\nThen::\n  b", "blank-line", 5),
        (":param x: The input, which\nis a tensor.", "indentation", 2),
        (".. [1] A paper\n   in two\n    lines.", "indentation", 3),
        (".. code-block:: python\n\n    a = 1\n\tb = 2", "indentation", 4),
        ("A block::\n\n    code\n\n Then::\n\n    more", "indentation", 5),
        (GRID.replace("b |", "bb |"), "table", 2),
        (SIMPLE.replace("a   ", "aaaa"), "table", 2),
        (".. list-table::\n\n   * - a\n     - b\n   * - c", "table", 5),
        ("```python\nx = 1\n```", "foreign-syntax", 1),
        ("## Install", "foreign-syntax", 1),
        (".. math::\n\n   \\begin{cases} a \\end{array}", "formula", 3),
        (".. _a: https://llvm.org\n.. _a: https://gnu.org", "duplicate-label", 2),
        ("It takes (*, C) tensors.", "emphasis", 1),
        ("**Note: it is slow.", "emphasis", 1),
        ("See :function:`len`.", "role", 1),
        (".. warn:: Slow.", "directive", 1),
        (".. see also:: `len`", "directive", 1),
        (".. _pooling::\n\nText.", "directive", 1),
        (".. _LLVM: <https://llvm.org>", "directive", 1),
        ("A\n====\n\nB\n----\n\nC\n====\n\nD\n~~~~", "heading", 11),
        ("Run it so::\n\npool(x)", "indentation", 1),
        ("As in [1, 2].\n\n.. [1] A paper.\n.. [2] More.", "link", 1),
        ("The method _[1] is fast.\n\n.. [1] A paper.", "link", 1),
        ("See [Otsu].\n\n.. [1] N. Otsu, A paper.", "link", 1),
        (">>> x.shape\n>>> (2, 3)", "prompt", 2),
        (">>> ones(1)\n>>> array([1.], dtype=float32)\n>>> y = 1", "prompt", 2),
        (".. image:: a.png\n   width: 200", "option", 2),
        (".. image:: a.png\n:width: 200", "option", 2),
        (".. autoclass:: Pool\n   :member:", "option", 2),
        (".. deprecated::\n   Use the other.", "option", 1),
        ("See `it <www.llvm.org>`_.", "address", 1),
        ("It is :math:`m_A_i`.", "formula", 1),
        ("As in [2]_.\n\n.. [1] A paper.", "undefined-label", 1),
    ],
)
def test_faults_of_rst(text, rule, line):
    assert found({"a.rst": f"{text}\n"}) == [(rule, line)]


@pytest.mark.parametrize(
    ("path", "text", "rule", "line"),
    [
        ("a.md", "[LLVM] (https://llvm.org)", "link", 1),
        ("a.md", "> [LLVM](https://llvm.org/a.\n> html)", "link", 1),
        ("a.md", "[LLVM](https://llvm.org", "link", 1),
        ("a.md", "[the guide](docs/user guide.md)", "link", 1),
        ("a.md", "[LLVM]()", "link", 1),
        ("a.md", "| a | b |\n|---|---|---|\n| 1 | 2 |", "table", 2),
        ("a.md", "|a|b|c|\n|-|-|-|\n|1|2|3|\n|1|3|\n|1|2|3|", "table", 4),
        ("a.md", "**Note: it is slow.\n\nText.", "emphasis", 1),
        ("a.md", "Set [the batch size][batch size].", "undefined-label", 1),
        ("a.md", "Set a [batch size][batch-guide].", "undefined-label", 1),
        ("a.md", "Read [user guide][user docs].", "undefined-label", 1),
        ("a.md", "Rename it [pre-release][0.6-rc1].", "undefined-label", 1),
        ("a.h", "/// Whether the size of \\param x is odd.\nbool f(T x);", "command", 1),
        ("nn.py", 'def f():\n    """See [LLVM] (https://llvm.org)."""', "link", 2),
        ("a.md", "[LLVM](https://https://llvm.org)", "address", 1),
        ("a.md", "[LLVM](https:/llvm.org)", "address", 1),
        ("a.md", '[LLVM]("https://llvm.org")', "address", 1),
        ("a.md", "[It](https://github.com/llvm/circt/docs/a.md)", "address", 1),
        ("a.md", "[LLVM]https://llvm.org)", "link", 1),
        ("a.md", "[LLVM(https://llvm.org)", "link", 1),
        ("a.md", "| a | b |\n| 1 | 2 |\n| 3 | 4 |", "table", 1),
        ("a.md", "Call cast<Pool>(x) on it.", "tag", 1),
        ("a.md", "It is so.[^1]", "undefined-label", 1),
        ("a.md", "[pre-release][0.6]\n\n[a]: https://llvm.org", "undefined-label", 1),
        ("a.md", "See :func:`len`.", "foreign-syntax", 1),
        ("a.md", "Text.\n\n.. note:: Slow.", "foreign-syntax", 3),
        ("a.md", "<details>\n\nText.", "unbalanced", 1),
        ("a.md", ":::{note}\nSlow.\n\n# Next", "unbalanced", 1),
        ("a.md", "Text.\n\n<!-- old\n\nMore.", "unbalanced", 3),
        ("a.md", "$$\n\\left( \\frac{a}{b}\n$$", "formula", 2),
        ("a.adoc", "|===\n|a |b\n\n|1\n|===", "table", 1),
        ("a.adoc", "ifdef::pdf[]\nText.", "unbalanced", 1),
        ("a.adoc", "Get [LLVM](https://llvm.org).", "link", 1),
        ("a.h", "/** @name A\n @{ */\nint a;\n/*@}*/\n///@{\n///@}", "unbalanced", 4),
        ("a.h", "int a;\n//! @}", "unbalanced", 2),
        ("a.dox", "/**\n@section Known issues\n*/", "command", 2),
        ("a.td", "def A {\n  let description = [{\n    Adds `lhs to it.\n  }];\n}", "backticks", 3),
    ],
)
def test_faults_of_other_markups(path, text, rule, line):
    assert found({path: f"{text}\n"}) == [(rule, line)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", f"{GRID}\n{SIMPLE}"),
        ("a.rst", "Sample::\n\n   .. note: `a\n   [a](https://llvm.org)"),
        (
            "a.rst",
            ".. Note: a comment with a ` in it.\n\n.. image:: a.png\n   :alt: A long\n      text",
        ),
        ("a.rst", "A ``:func:`len``` role, a '`', and :class:`Pool`\\ s."),
        ("a.rst", "概要\n====\n\nSee `概要`_ and `LLVM`_.\n\n.. _llvm: https://llvm.org"),
        ("a.rst", ".. card::\n\n   A long header\n   ^^^\n   Body"),
        ("a.rst", "An _`inline target` is one, as `inline target`_ shows."),
        ("a.rst", "+---+\n| a |\n+-+-+\n  |\n  v"),
        ("a.rst", "- Term\n    Its definition.\n- Next"),
        ("a.md", "[CI][Docs] Fix a[i][j].\n\n    `indented [code][x y]"),
        ("a.md", '[a](https://llvm.org "Title") and ``a ` b``, `:func:`, \\`.'),
        ("a.md", "Costs $5 {or $6.\n\n::::{grid}\n:::{card}\nA\n:::\n::::"),
        ("a.h", "/// A set\\f$\\{ x\\f$, as in `@{`.\n// @{\nint a;\n// @}"),
        ("a.td", 'def A { let summary = "Like `ltl." # name # "`"; }'),
        ("a.rst", "A *word*, **more**, a * b, x**2, '*', \\*args, ``*args`` and :math:`(*, 2)`."),
        ("a.rst", "It is x[1], in the range [1, 2], as in [1]_ and [2]_.\n\n.. [1] A.\n.. [2] B."),
        ("a.rst", ".. glossary::\n\n   int\n   integer\n       A whole number."),
        ("a.rst", "Run it so::\n\n>>> x = 1\n>>> [1, 2]"),
        ("a.md", "**Note: it is\nslow.** It takes **kwargs."),
        ("a.h", "/// @addtogroup nn\n/// @{\nint a;"),
        ("a.h", "/** \\cond */\nint a;\n/* \\endcond */\n/// \\endcond"),
        ("a.h", "/** Adds. @param x A row. @return The sum. */\nint f(T x);"),
        ("nn.py", 'def f():\n    """See [LLVM]\n    (https://llvm.org)."""'),
        (
            "a.rst",
            ".. autoclass:: Pool\n   :no-members:\n   :own-option:\n\n.. deprecated::\n   2.1",
        ),
        ("a.rst", "It is :math:`a_{i_j} + \\text{in_c_h} + a\\_b\\_c`."),
        ("a.md", "[a](https://github.com/llvm/circt/blob/main/a.md) [b](ftp://llvm.org/a)"),
        ("a.md", "[LLVM (https://llvm.org) and more](https://gnu.org)"),
        ("a.md", "Text<Tip>more</Tip>\n\n@code\nvector<int> a(b)[../c];\n@endcode"),
        ("nn.py", 'def f():\n    """See [it](https://llvm.org).\n\n    >>> # y` = 1\n    """'),
        ("tests/a.rst", "Pooling\n====="),
    ],
)
def test_sound_markup_is_left_alone(path, text):
    assert found({path: f"{text}\n"}) == []


def test_a_docstring_counts_only_where_it_is_rendered():
    source = {"nn/pool.py": function("It takes:\n- a tensor\n- a size")}
    assert found(source) == []
    assert found(source | SPHINX) == [("blank-line", 5)]
    assert found({"other/pool.py": source["nn/pool.py"]} | SPHINX) == []
    assert found({"nn/pool.py": function("Its `x.", "_pool")} | SPHINX) == []


@pytest.mark.parametrize(
    ("docstring", "expected"),
    [
        (
            "Args:\n    x: The input, which\n        is a tensor.\n    y: More.\nReturns:\n    It.",
            [],
        ),
        ("Parameters\n----------\nx : int\ny : int\n    A size.\nz\n    More.", []),
        ("Example:\n    >>> pool(`x)\n    1", []),
        ("Args:\n    x: The input, which\n    is a tensor.", [("indentation", 6)]),
        ("Args:\nx: The input.", [("indentation", 4)]),
    ],
)
def test_the_sections_of_docstrings(docstring, expected):
    assert found({"nn/pool.py": function(docstring)} | SPHINX) == expected


@pytest.mark.parametrize(
    ("docstring", "expected"),
    [
        ("It sets coef_ and returns.", [("undefined-label", 4)]),
        ("See `the paper`_.", [("undefined-label", 4)]),
        ("See `the paper`_.\n\n.. _the paper: https://llvm.org", []),
        (":param: x: A row.", [("field", 4)]),
        ("It is |x| at most.", [("undefined-label", 4)]),
        ("It sets ``coef_``, as LLVM_ does since |version|, in __init__ or a|b|c.", []),
        ("Args:\n    *args: More.\n    **kwargs: Yet more.", []),
    ],
)
def test_what_rst_takes_for_a_name(docstring, expected):
    links = {"docs/links.rst": ".. _LLVM: https://llvm.org\n"}
    assert found({"nn/pool.py": function(docstring)} | SPHINX | links) == expected


def test_a_signature_may_head_a_docstring():
    assert found({"nn/pool.py": 'def pool(*x):\n    """pool(*x)\n\n    Pools."""\n'} | SPHINX) == []


def test_entries_that_are_not_indented_are_still_held_against_the_signature():
    source = function("Args:\nx: The input.\ndelay: Seconds.\nReturns: It.")
    assert found({"pool.py": source}, "param") == [("name", 6)]


def test_markup_alone_speaks_for_a_package_and_not_for_a_script():
    source = function("Like :func:`len`, of `x.\n\nIt takes:\n- a tensor")
    assert found({"nn/__init__.py": source}) == [("backticks", 4)]
    assert found({"nn/run.py": source}) == []
    assert found({"examples/__init__.py": source} | SPHINX) == []


def test_only_members_have_trailing_doc_comments():
    source = "struct A {\n  int a; //< Rows.\n  void f() {\n    int b; //< A count.\n  }\n};\n"
    assert found({"a.h": source, "Doxyfile": ""}) == [("command", 2)]


def test_a_gallery_script():
    script = (
        '"""\nPooling\n=======\n"""\n# A `plain comment\nx = 1\n\n# %%\n# Results\n# ----\n\n'
        '"""\nMany of these points seem to be overlapping.\n"""\n'
    )
    assert found({"examples/pool.py": script} | SPHINX) == [("heading", 10), ("foreign-syntax", 12)]


def test_each_fault_of_a_line_is_reported():
    assert found({"a.md": "[Pools]() and [norms]().\n"}) == [("link", 1), ("link", 1)]


def test_what_python_markdown_accepts():
    page = {"a.md": "##Install\n\nSee [the pool][nn.Pool].\n"}
    assert found(page) == [("heading", 1), ("undefined-label", 3)]
    assert found(page | {"mkdocs.yml": "site_name: nn\n"}) == []


def test_an_anchor_of_mdbook():
    source = {"a.cpp": "// ANCHOR: a\nint a;\n// ANCHOR: a\n// ANCHOR_END: b\n"}
    assert found(source) == []
    assert found(source | {"book.toml": ""}) == [("unbalanced", n) for n in (1, 3, 4)]


def test_a_label_drifts_when_another_page_defines_it(repo):
    base = repo.commit({"docs/conf.py": "", "docs/a.rst": ".. [He15] A paper.\n"})
    repo.commit({"docs/sub/b.rst": ".. [He15] Another.\n"})
    report = docwitness.lint(repo=repo.path, base=base, head="HEAD", select=["markup"])
    assert [finding.path for finding in report.findings] == ["docs/a.rst", "docs/sub/b.rst"]


def test_a_fragment_may_lie_in_a_code_block():
    patch = "--- a/a.rst\n+++ b/a.rst\n@@ -40,2 +40,3 @@\n    a\n+   `b\n    c\n"
    assert docwitness.lint(patch, select=["markup"]).findings == []
