import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docwitness.fixing.editing import fix_bytes
from docwitness_rules.languages import LANGUAGES, PAGES, language_of
from docwitness_rules.safety import lexers
from docwitness_rules.safety.decision import with_safety_shown
from docwitness_rules.safety.excerpts import cpp_around
from docwitness_rules.safety.lexers import comment_spans
from docwitness_rules.verdicts import Contradicted
from support import document, scan_files

TYPO = "we recieve one row"
SLASHES = ["// @\n", "/* @ */\n", "/**\n * Here @.\n */\n"]
C_STRINGS = ['s = "// @";\n', 's = "a\\" /* @ */";\n', "c = '\"';\n"]
HASH = ["# @\n"]
TEXT_BLOCK = ['val s = """\n// @\n"""\n']
# For each file: comments, and code. The typo goes where `@` stands.
SOURCES = {
    "a.cpp": (SLASHES, [*C_STRINGS, 's = R"x(\n)"\n// @\n)x";\n', 's = "a\\\n// @";\n']),
    "a.tosac": (SLASHES, C_STRINGS),
    "a.cs": (SLASHES, [*C_STRINGS, 's = \x01"x ""\n// @\n";\n', 's = """\n// @\n""";\n']),
    "a.java": (SLASHES, [*C_STRINGS, 's = """\n  // @\n  """;\n']),
    "a.kt": (SLASHES, TEXT_BLOCK),
    "a.scala": (SLASHES, TEXT_BLOCK),
    "a.swift": (SLASHES, TEXT_BLOCK),
    "a.proto": (SLASHES, ['option a = "// @";\n']),
    "a.fbs": (SLASHES, ['attribute "// @";\n']),
    "a.m": (SLASHES, C_STRINGS),
    "a.wgsl": (SLASHES, ["let a = b / c;\n"]),
    "Jenkinsfile": (SLASHES, [*TEXT_BLOCK, "sh '''\n// @\n'''\n", "sh 'ls a/* @ */'\n"]),
    "a.dart": (SLASHES, [*TEXT_BLOCK, "s = '''\n// @\n''';\n"]),
    "meson.build": (HASH, ["a = '''\n# @\n'''\n"]),
    "requirements.txt": (HASH, ["a>=1\n"]),
    "a.rs": (SLASHES, [*C_STRINGS, 's = r#"\n"\n// @\n"#;\n', 's = "a\n// @\n";\n']),
    "a.go": (SLASHES, [*C_STRINGS, "s = `\n// @\n`\n"]),
    "a.js": (SLASHES, [*C_STRINGS, "s = `\n// @\n`;\n", "s = `${`\n// @\n`}`;\n"]),
    "a.ts": (SLASHES, ["s = `\n// @\n`;\n"]),
    "a.mlir": (["// @\n"], ['"a.b"() {s = "// @"} : () -> ()\n']),
    "a.td": (
        [*SLASHES, "let description = [{\n  Here @.\n}];\n", 'let summary = "Here @";\n'],
        ['let a = "// @";\n', 'let b = [{ auto s = R"(\n// @\n)"; }];\n'],
    ),
    "a.py": (
        [*HASH, 'def f():\n    """Here @."""\n'],
        [
            's = """\n# @\n"""\n',
            'f(a\n  if b else\n  """Here @."""\n)\n',
            's = \\\n  """Here @."""\n',
            'print(f"{tag.lstrip("#")}: @")\n',
        ],
    ),
    "a.bzl": ([*HASH, 'def f():\n    """Here @."""\n'], ['s = """\n# @\n"""\n']),
    "a.sh": (HASH, ['echo "a\n# @\n"\n', "s='a\n# @\n'\n", 'cat <<"end"\n# @\nend\n']),
    "Makefile": (HASH, ["define A\n# @\nendef\n", 'a:\n\techo "a \\\n\t# @"\n']),
    "Dockerfile": (HASH, ["COPY <<end /a\n# @\nend\n"]),
    "a.toml": (HASH, ['a = """\n# @\n"""\n', "b = '''\n# @\n'''\n"]),
    "a.cfg": (HASH, ["a = @\n"]),
    "a.cmake": (HASH, ['set(A "x\n# @\n")\n', 'set(A "\\"\n# @\n")\n', "set(A [=[\n# @\n]=])\n"]),
    "a.yaml": (
        HASH,
        ["a: |\n  # @\nb: 1\n", "run: |\n  # @\nb: 1\n", 'c: "x\n  # @"\n', "doc: Here @\n"],
    ),
    "a.xml": (["<!-- @ -->\n"], ["<a><![CDATA[<!-- @ -->]]></a>\n", "<doc>Here @</doc>\n"]),
}


def written(piece, words=TYPO):
    return piece.replace("@", words).replace("\x01", "@")


def fixed(path, text):
    safe = [finding for finding in scan_files({path: text}, "spelling").findings if finding.safe]
    return fix_bytes(text.encode(), safe)[0].decode()


def test_every_language_has_a_sample():
    assert set(map(language_of, SOURCES)) == set(LANGUAGES) - {*PAGES, "doxygen", "jsx", "notebook"}


@pytest.mark.parametrize("path", SOURCES)
def test_comments_are_fixed(path):
    for comment in SOURCES[path][0]:
        assert fixed(path, written(comment)) == written(comment, "we receive one row")


@pytest.mark.parametrize("path", SOURCES)
@given(data=st.data())
def test_no_token_of_code_changes(path, data):
    comments, code = SOURCES[path]
    pieces = data.draw(st.lists(st.sampled_from(comments + code), min_size=1, max_size=5))
    line_end = data.draw(st.sampled_from(["\n", "\r\n"]))
    rest = fixed(path, "".join(map(written, pieces)).replace("\n", line_end))
    for piece in pieces:
        before = written(piece).replace("\n", line_end)
        allowed = [before, before.replace("recieve", "receive")] if piece in comments else [before]
        assert rest[: len(before)] in allowed
        rest = rest[len(before) :]
    assert rest == ""


@pytest.mark.parametrize(
    ("path", "piece"),
    [
        ("a.rs", 's = r#"\n// @\n"#;\n'),
        ("a.java", 's = """\n// @\n""";\n'),
        ("a.cs", 's = \x01"x\n// @\n";\n'),
        ("a.toml", 'a = """\n# @\n"""\n'),
        ("a.sh", 's="a\n# @\n"\n'),
        ("a.yaml", "a: |\n  # @\n"),
        ("a.cmake", 'set(A "x\n# @\n")\n'),
        ("a.py", 'print(f"{tag.lstrip("#")}: @")\n'),
        ("expected_output.txt", "error: @\n"),
        ("tests/inputs/a.txt", "Here @.\n"),
        ("testdata/a.md", "Here @.\n"),
    ],
)
def test_strings_and_data_are_not_reported(path, piece):
    assert scan_files({path: written(piece)}, "spelling").findings == []


@pytest.mark.parametrize(
    ("path", "text", "fix", "safe"),
    [
        ("README.txt", "See old here.\n", "newer", True),
        ("notes.txt", "See old here.\n", "newer", False),
        ("a.tsx", "<p>\n// See old here.\n</p>\n", "newer", False),
        ("a.c", "/* See old here. */\nint a;\n", "newer", True),
        ("a.c", "/* See old here. */\nint a;\n", "*/ b /*", False),
        ("a.c", '/* a *\\\n/ s = "See old here."; /* b */\n', "newer", False),
        ("a.c", "int a = '//', old;\n", "newer", False),
        ("a.c", "// See old\nint a;\n", "new\\", False),
        ("a.py", '"""See old here."""\n', '""" + """', False),
        ("a.py", 'def f():\n    "See old here."  # a\n', "newer", True),
        ("a.py", '"""See old here.""".split()\n', "newer", False),
        ("a.py", "def f():\n    'See old here.'\n", "it's", False),
        ("a.py", """s = f"{x:{"'"}>3}" + '''\n# See old here.\n'''\n""", "newer", False),
        ("a.py", 's = f"{{ {x:{w}}"\n# See old here.\n', "newer", True),
        ("a.sh", "echo a\\ # See old here.\n", "newer", False),
        ("a.go", "func Example() {\n// Output:\n// See old here.\n}\n", "newer", False),
        ("a.go", 'package a\n// char *s = "See old here.";\nimport "C"\n', "newer", False),
        ("a.cpp", 'auto s = R"doc(See old here.)doc";\n', "newer", True),
        ("a.cpp", 'auto s = R"xmldoc(<a>See old here.</a>)xmldoc";\n', "newer", False),
        ("a.cpp", 'NB_MODULE(a, m) { m.def("f", &f, "See old here."); }\n', "newer", True),
        ("a.cpp", 'NB_MODULE(a, m) { flags.def("f", "See old here."); }\n', "newer", False),
        ("a.md", "---\nslug: old\n---\n", "newer", False),
        ("a.md", "Run:\n\n    echo old here\n", "newer", False),
        ("a.md", "- Run:\n\n    See old here.\n", "newer", True),
        ("a.h", "//===- a.h - See old here -------===//\n", "newer", False),
        ("a.rst", "See old\n=======\n", "newer", False),
        ("a.rst", "+-----+\n| old |\n+-----+\n", "newer", False),
        ("a.rst", "+-----+\n| old |\n+-----+\n", "new", True),
        ("a.rst", "=== =\nold b\nc   d\n=== =\n", "newer", False),
        ("a.md", "| a   | b |\n| --- | - |\n| old | c |\n", "newer", False),
        ("a.md", "| a | b |\n|-|-|\n| old | c |\n", "newer", True),
        ("a.md", "```old\n---\na: 1\n```\n", "yaml", True),
    ],
)
def test_any_rules_fix_must_keep_code_and_layout(path, text, fix, safe):
    start = text.index("old")
    verdict = Contradicted("a/b", start, start + 3, "", fix, safe=True)
    assert [v.safe for v in with_safety_shown([verdict], document(path, text))] == [safe]


def test_offsets_count_characters():
    text = 's = "\u00e9\u4e2d"; // a\n'
    assert [text[slice(*span)] for span in comment_spans("cpp", text)] == ["// a"]


def test_bare_line_comments_are_read_as_the_grammar_reads_them():
    choose = random.Random(0)
    pieces = "//", "//", "// a", "/*", "*/", "\n", "\n", " ", "\t", "\r", '"', "\\", "\0", "\u00e9"
    for _ in range(2000):
        text = "".join(choose.choices(pieces, k=choose.randrange(1, 7)))
        assert list(lexers._of_cpp(text)) == list(lexers._by_cpp_grammar(text)), text


@pytest.mark.parametrize("path", ["a.c", "a.py", "a.yaml"])
def test_no_fix_is_safe_once_the_lexer_is_out_of_time(path, monkeypatch):
    monkeypatch.setattr("docwitness_rules.safety.lexers.MAX_SECONDS", -1)
    text = written("int a; // @\n" if path == "a.c" else "# @\n")
    assert fixed(path, text) == text


@pytest.mark.parametrize(
    "joined",
    [
        "/* a\n here\n*/\n",
        's = "a\\\n// here";\n',
        's = "/*"; /*/\n here */\n',
        's = "/*"; a */* b\n here */\n',
        's = R"(\n*/\n// here\n)";\n',
        's = "/*" R"( */\n// here\n)";\n',
    ],
)
def test_an_excerpt_keeps_the_lines_that_a_token_may_join(joined):
    text = f"int a;\n{joined}"
    assert cpp_around(text, [text.index("here")]) == " " * len("int a;\n") + joined


def test_an_excerpt_ends_with_its_last_line():
    assert cpp_around("// a\nint b;\n// c\nint d;\n", [3, 15]) == "// a\n       // c\n"


def test_lines_of_plain_python_are_passed_over_but_not_their_brackets():
    text = 'if a:\n        b = f(\n  c,\n  "no"\n)\n        d = \\\n  e\n"doc"  # c\n'
    assert [text[slice(*span)] for span in comment_spans("python", text)] == ['"doc"', "# c"]


def test_plain_strings_are_passed_over_but_not_the_end_of_a_long_one():
    doc = '"""a\nf("b", "")\nc = ""' + '"'
    text = f'g("#", [\n  "no",\n])\n{doc}\nh(\n  "d",\n)  # e\nx = """\ny("")\n# no\n"""\n'
    assert [text[slice(*span)] for span in comment_spans("python", text)] == [doc, "# e"]
