import pytest
from hypothesis import given
from hypothesis import strategies as st

from docwitness_rules.checks.reference.anchors.headings import slug
from support import scan_files


def dead(files):
    return [finding.text for finding in scan_files(files, "reference").findings]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("What's new in 2.0?", "whats-new-in-20"),
        ("C++ & `max_pool<T>`", "c--max_poolt"),
        ("_Fast_ **path** for a_b_c", "fast-path-for-a_b_c"),
        ("[Linked](a.md) name", "linked-name"),
        ('Build <a name="b"></a>', "build-"),
        ("Größe &amp; 形状", "größe--形状"),
        ("🚀 Start", "-start"),
    ],
)
def test_slugs(heading, expected):
    assert slug(heading) == expected


@given(st.text("aB1 -.?é形"))
def test_a_slug_is_its_own_slug(heading):
    assert slug(slug(heading)) == slug(heading)


def test_every_kind_of_markdown_anchor():
    page = '# Use #\n\nUse\n---\n\n<a id="old"></a>\n\n## Ops {#ops}\n\n```\n# Comment\n```\n'
    names = "use use-1 use-2 old ops comment top".split()
    links = "".join(f"[a](page.md#{name})\n" for name in names)
    assert dead({"page.md": page, "README.md": links}) == ["#use-2", "#comment"]


def test_a_site_generator_may_slug_in_its_own_way():
    files = {"docs/a.md": "# C & D\n\n[a](#c-d)\n"}
    assert dead(files) == ["#c-d"]
    assert dead(files | {"mkdocs.yml": ""}) == []


def test_labels_resolve_across_files():
    files = {
        "docs/conf.py": "",
        "docs/a.md": "(tuning)=\n# A\n\n{ref}`install` {ref}`b <lost>`\n",
        "docs/b.md": "[a](#tuning) [b](tuning)\n",
        "docs/c.rst": ".. _Install:\n\n:ref:`tuning` :ref:`genindex` :ref:`numpy:arrays`\n",
        "docs/d.dox": "/** @section build Build\n@ref build @subpage missing */\n",
    }
    assert dead(files) == ["lost", "missing"]


def test_labels_of_other_projects_stay_undecided():
    page = {"docs/a.rst": ".. _guide-start:\n\n:ref:`guide-stop` :ref:`tut-packages`\n"}
    assert dead(page) == []
    assert dead(page | {"docs/conf.py": "intersphinx_mapping = {}\n"}) == ["guide-stop"]


def test_asciidoc_refers_by_id_or_by_title():
    files = {
        "a.adoc": "[[scaling]]\n== Number Formats\n",
        "b.adoc": "<<scaling,it>> <<Number Formats>> <<_number_formats>> <<Lost Part>> <<ADD>>\n",
    }
    assert dead(files) == ["Lost Part", "ADD"]
    assert dead(files | {"c.adoc": "include::{generated}/ops.adoc[]\n"}) == ["Lost Part"]


@pytest.mark.parametrize("sign", "@\\")
@pytest.mark.parametrize(
    "command",
    """section subsection subsubsection paragraph subparagraph subsubparagraph page anchor defgroup
    addtogroup weakgroup""".split(),
)
def test_each_command_defines_a_label_in_code(sign, command):
    files = {
        "a.h": f"/** {sign}{command} use-it Title */\n",
        "b.h": "/** @ref use-it @ref no-it */\n",
    }
    assert [f.text for f in scan_files(files, "reference").findings] == ["no-it"]
