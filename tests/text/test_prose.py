import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import document

WHOLE = {
    "a.cpp": (
        'f("// no"); /* one\n * two */ c = \'"\'; // three\nR"x(/* no */)x";',
        "one two three",
    ),
    "a.py": ('x = "# no"  # one\ndef f():\n    """two"""\n    y = """no"""\n', "one two"),
    "a.md": ('one\n```python\ndef no():\n  """two"""\n```\nthree\n', "one three two"),
    "a.adoc": ("one\n\n[source,c++]\n----\nno(); // two\n----\nthree\n", "one three two"),
    "a.rst": ("one\n\n.. code-block:: python\n\n   no = 1  # two\n\nthree\n", "one three two"),
    "a.yaml": ("name: no\ndoc: |-\n  one\n\n  two\nkind: no # three\n", "one two three"),
    "a.td": (
        'let summary = "one";\nlet description = [{\n  two\n  ```mlir\n  no // three\n  ```\n}];\n'
        "let builder = [{ no(); }];",
        "one two three",
    ),
    "a.mlir": ('%0 = "no"() // one\n', "one"),
    "a.rs": ("fn no<'a>(x: &'a str) {} /// one\n", "one"),
    "a.js": ("no(`// no`, '/* no */'); // one\n", "one"),
    "a.sh": ('echo "# no" ${#no} # one\n', "one"),
    "a.dox": ("no /** one /* two */ three */ no\n", "one /* two */ three"),
    "b.sh": ("cat <<'END' >no\n# no\nEND\nx=$((1 << N)) # one\n", "one"),
    "a.txt": ("one two\n", "one two"),
}
FRAGMENTS = {
    "a.h": (" * one\n */\nvoid no(); /* two\n", "one two"),
    "b.h": (" * one\n *\n * two\n", "one two"),
    "a.py": ('    one\n    """\n    no = 1\ndef f():\n    """two\n', "one two"),
    "b.py": ("    the rows that we read\n", "the rows that we read"),
    "d.py": (
        "    no[i] = 1\n    the first row\n    no[j] = 2\n",
        "no[i] = 1 the first row no[j] = 2",
    ),
    "e.py": ("    Returns\n    -------\n    one\n", "Returns ------- one"),
    "f.py": ('    """\n    The first row\n', "The first row"),
    "g.py": ("    return no if no else None\n    del no\n    no is None\n", ""),
    "c.py": ("    no = 1\n    return no\n", ""),
    "a.md": ("no();\n```\n\none\n```c\nno(); // two\n", "one two"),
    "a.td": ("  the rows that we read\n}];\nlet no = 1;\n", "the rows that we read"),
}
PIECES = [
    '"""',
    "'",
    '"',
    "/*",
    "*/",
    "//",
    "#",
    "\n",
    "```",
    "c",
    " ",
    "[{",
    "}]",
    "----",
    "::",
    "é",
]
PIECES += ["@code", "@param x", "doc: |", "def f(a):", "void f(int a);", "\\", "Args:", "(", "<"]


def words(read):
    return " ".join(word for prose in read.prose for word in prose.text.split())


@pytest.mark.parametrize("path", WHOLE)
def test_prose_of_a_whole_file(path):
    text, expected = WHOLE[path]
    assert words(document(path, text)) == expected


@pytest.mark.parametrize("path", FRAGMENTS)
def test_prose_of_a_fragment_that_starts_inside_something(path):
    text, expected = FRAGMENTS[path]
    assert words(document(path, text, first_line=40)) == expected


@pytest.mark.parametrize("path", WHOLE)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30), first_line=st.sampled_from([None, 9]))
def test_every_character_read_stands_at_its_offset(path, pieces, first_line):
    read = document(path, "".join(pieces), first_line)
    entries = [entry for declaration in read.declarations for entry in declaration.entries]
    for part in (*read.prose, *read.blocks, *entries):
        source = read.text[part.start : part.start + len(part.text)]
        assert all(ours in (" ", theirs) for ours, theirs in zip(part.text, source, strict=True))


def test_a_no_break_space_is_plain_between_words_but_not_after_a_marker():
    page = document("a.md", "#\u00a0One\u00a0title\n\n1.\u00a0Two,\u00a0three\n")
    assert page.passages[0].text == "#\u00a0One title\n\n1.\u00a0Two, three\n"
