"""What the spelling rules report, and what they leave alone."""

import pytest

import docwitness
from support import scan_files

REPORTED = {
    "nonword": [
        ("Flush the pendng rows.", "pendng", "pending"),
        ("Permutaiton of the rows.", "Permutaiton", "Permutation"),
        ("IMPORTNAT notes for the reader.", "IMPORTNAT", "IMPORTANT"),
        ("Read the kernle's first row.", "kernle", "kernel"),
        ("It doesnt sort the rows.", "doesnt", "doesn't"),
        ("It does'nt sort the rows.", "does'nt", "doesn't"),
        ("A struct containg the rows.", "containg", "containing"),
        ("The graph is builded once.", "builded", "built"),
        ("The pass relys on the order.", "relys", "relies"),
        ("Rows are normalsied first.", "normalsied", "normalised"),
        ("Rows are normlized first.", "normlized", "normalized"),
        ("Use a loop insteadof the table.", "insteadof", "instead of"),
        ("Pick the row-major layuot.", "layuot", "layout"),
        ("See the [documenation](https://example.org).", "documenation", "documentation"),
        ("| rows | The nubmer of rows |", "nubmer", "number"),
        ("We\u00a0recieve\u00a0one row.", "recieve", "receive"),
        ("Rows that we recieve\u2014or send\u2014are kept.", "recieve", "receive"),
        ("Rows that we \u200brecieve\u2026 are kept.", "recieve", "receive"),
    ],
    "repeat": [
        ("For the proof, see See the paper.", "see See", "see"),
        ("Sort the the rows.", "the the", "the"),
        ("The the rows are sorted.", "The the", "The"),
        ("Rows are kept in\nin the cache.", "in\nin", "in"),
        ("The cache can be used used for rows.", "used used", "used"),
        ("Free the row when it it not needed.", "it it", "it is"),
    ],
    "article": [
        ("Return a empty row.", "a", "an"),
        ("An row of the table.", "An", "A"),
        ("Wrap it in a IRModule first.", "a", "an"),
        ("This is an unique row.", "an", "a"),
        ("Run it on an GPU.", "an", "a"),
    ],
    "realword": [
        ("Each row has it's own lock.", "it's", "its"),
        ("Its a row of the table.", "Its", "It's"),
        ("Use a row rather then a column.", "then", "than"),
        ("The call will returns a row.", "returns", "return"),
        ("The table can used for sorting.", "used", "be used"),
        ("The row must be write to disk.", "write", "written"),
        ("This function return the row.", "return", "returns"),
        ("We needs the row.", "needs", "need"),
        ("The row is to large to fit.", "to", "too"),
        ("Stop if their is no row.", "their", "there"),
        ("We have to make sue the row exists.", "sue", "sure"),
    ],
}
SILENT = {
    "dialects": "The colour is optimised, the color is optimized, and the tokeniser is labelled.",
    "derived words": "We retune, requantize and rematerialize the unsharded, tileable rows.",
    "code span": "Call `recieve` or ``the the\nrecieve row`` on it.",
    "link": "See [this](recieve), [that][seperate] and https://example.org/recieve/adress now.",
    "path": "Open docs/recieve.md, ./seperate or src/seperate/rows now.",
    "option": "Pass --seperate or -recieve to it.",
    "address": "Write to recieve@example.org or ping @recieve about it.",
    "encoded data": "The key is aGVsbG8+teh/recieve+wich== for id 3f2a-adress-77aa.",
    "formula": r"Both $a + recieve + b$ and \( a + recieve \) hold.",
    "tag": 'A <a title="recieve">row</a> of <code>recieve</code> here.',
    "names": "As shown by Jon Recieve, Wich Hoang and Beleive et al. in their paper.",
    "French": "Cette fonction renvoie le nombre de lignes.",
    "German": "Diese Funktion gibt das Resultat zur\u00fcck.",
    "Portuguese": "Retorna o valor atual do contador.",
    "typeset apostrophe": "The row isn\u2019t sorted, and it\u2019s empty.",
    "doubled on purpose": "It had had a very very long long count, passed in in rows.",
    "operator": "Both AND and OR are supported.",
    "heading": "Rows\nrows are sorted here.",
    "variable a": "Add a and b, then check that a equals b. Matrix A is square.",
    "open sounds": "An SQL or a SQL query, a UUID, an hour, a one-hot row, an std::vector.",
    "grammar": "If it is greater then we stop. Should duplicates be kept? It's empty.",
}
SILENT_FILES = {
    "doctest.py": '"""\n>>> why()\nthe matrix multiplacation of rows\n"""\n',
    "code.py": "# x = recieve(3)\n# for adress in rows:\n# return recieve\n# import seperate\n",
    "code.cpp": "// int adress = 3;\n// send(recieve, 3);\n// if (recieve) {\n",
    "parameter.py": 'def pad(lenght):\n    """Return the lenght of it."""\n    return lenght\n',
    "parameter.h": "/// Pads by @p lenght rows.\n/// @param widht How wide.\n",
    "directives.mlir": "// RUN: opt | FileCheck --check-prefix=FAST\n// CHECK: the the recieve op\n"
    "// FAST: we recieve a op\n// expected-error@+1 {{no op 'recieve_x'}}\n",
    "licence.h": "/* Copyright Us.\n * Permission is herby granted to use the SOFTWARE. */\n",
    "latex.h": "/** \\f[\n * \\paran x\n * \\f] */\n",
    "own_command.h": "/// @tensor A row.\n/// @retval 0 If empty.\n",
}


def found(files, **config):
    return [(f.rule, f.text, f.fix) for f in scan_files(files, "spelling", **config).findings]


@pytest.mark.parametrize(
    ("rule", "line", "text", "fix"), [(rule, *case) for rule in REPORTED for case in REPORTED[rule]]
)
def test_a_typo_is_reported_with_its_fix(rule, line, text, fix):
    assert found({"a.md": line + "\n"}) == [(f"spelling/{rule}", text, fix)]


@pytest.mark.parametrize("line", SILENT.values(), ids=SILENT)
def test_what_is_right_or_no_prose_is_left_alone(line):
    assert found({"a.md": line + "\n"}) == []


@pytest.mark.parametrize("path", SILENT_FILES)
def test_comments_that_are_no_prose_are_left_alone(path):
    assert found({path: SILENT_FILES[path]}) == []


@pytest.mark.parametrize(
    ("path", "content", "text", "fix"),
    [
        ("a.h", "/** \\breif Sorts. */\n", "\\breif", "\\brief"),
        ("a.h", "/// @params rows To sort.\n", "@params", "@param"),
        ("a.rst", ".. code-blok:: python\n", "code-blok", "code-block"),
        ("a.py", 'def f():\n    """Sort.\n\n    :retrun: Rows.\n    """\n', "retrun", "return"),
    ],
)
def test_a_misspelt_command(path, content, text, fix):
    assert found({path: content}) == [("spelling/command", text, fix)]


def test_prose_below_a_licence_is_read():
    content = "// Copyright Us. Licensed under the License.\n//\n// Sorts the pendng rows.\n"
    assert found({"a.h": content}) == [("spelling/nonword", "pendng", "pending")]


def test_configured_words_are_accepted():
    assert found({"a.md": "We recieve rows, and make sue of it.\n"}, words=("recieve", "sue")) == []


def test_a_term_of_the_repository_is_accepted_but_a_copied_typo_is_not():
    line = "The rows go to the schedulor, which we recieve later.\n"
    assert [text for _, text, _ in found({"a.md": line})] == ["schedulor", "recieve"]
    everywhere = {f"{number}.md": line for number in range(16)}
    assert {text for _, text, _ in found(everywhere)} == {"recieve"}


def test_a_bare_patch_inside_a_docstring():
    hunk = "@@ -41,2 +41,3 @@\n     Returns\n     -------\n+    The sorted colunms.\n"
    report = docwitness.lint("--- a/a.py\n+++ b/a.py\n" + hunk, select=["spelling"])
    assert [(f.line, f.fix, f.cause, f.safe) for f in report.findings] == [
        (43, "columns", "colunms", False)
    ]


@pytest.mark.parametrize(
    ("path", "content", "safe"),
    [
        ("a.md", "Performs a matrix multiplacation of two rows.\n", True),
        ("a.md", "Sort all of the the rows.\n", True),
        ("a.md", "Rows are sorted according the the key.\n", False),
        ("a.md", "Add one the the rows.\n", False),
        ("a.md", "If it is empty, the the rows are kept.\n", False),
        ("a.py", "# Caf\u00e9: a polynomail fit.\n", True),
        ("a.md", "# The matrix multiplacation of rows\n", False),
        ("a.rst", "The matrix multiplacation of rows\n=================\n", False),
        ("a.md", 'The word "multiplacation" is wrong.\n', False),
        ("a.rst", "| The matrix multiplcation of rows | 2 |\n", False),
        ("a.yaml", "doc: 'The pass doesnt sort the rows.'\n", False),
        ("a.py", "# The matrix multiplacation of rows.\nrun_multiplacation()\n", False),
        ("a.md", "Pick teh first row.\n", True),
        ("a.md", "We recieve one row.\n", True),
        ("a.md", "The row wich we read.\n", False),
        ("a.h", "// Sort all the\n// the rows.\n", False),
    ],
)
def test_a_fix_is_safe_only_where_it_is_sure_and_changes_no_name(path, content, safe):
    assert [finding.safe for finding in scan_files({path: content}, "spelling").findings] == [safe]


def test_a_command_with_a_sign_in_it_is_no_misspelling():
    assert scan_files({"a.h": "/** @param$lhs First. */\n"}, "spelling").findings == []


def test_a_verb_made_of_a_name_in_the_code_is_no_typo():
    comment = "// The operation tilizes the input block.\n"
    assert found({"a.h": comment}) != []
    assert found({"a.h": f"{comment}void tile_tilize_block();\n"}) == []


@pytest.mark.parametrize(("users", "count"), [(1, 1), (16, 0)])
def test_a_form_of_a_word_that_many_other_files_use_is_no_typo(users, count):
    files = {f"k{number}.h": f"void tilize_{number}();\n" for number in range(users)}
    assert len(found(files | {"a.h": "// The operation tilizes the input block.\n"})) == count


def test_a_doubled_the_is_mended_with_the_word_that_was_meant():
    report = scan_files({"a.md": "Rows are sorted according the the key.\n"}, "spelling")
    assert [finding.fix for finding in report.findings] == ["to the"]


@pytest.mark.parametrize(
    "source",
    [
        "# Transposed untilt points of the row.\ninv_tilt = 1\n",
        "# A operand storage.\nx = 1\n# B operand storage.\n",
        "# Load it from the checkpoint speci-\n# fied by the user.\n",
        "# Divide the sum by shots\n# shots is an integer here.\n",
        "# Load from the source to registers\n# a : a0 a1 a2\n",
        "# Triangles outside the view will be culled.\ncull_faces = 1\n",
        "# The other value is representably zero.\n",
        "# Iterate through all all to all operations.\n",
    ],
)
def test_terms_of_the_field_are_no_typos(source):
    assert found({"a.py": source}) == []


def test_a_capitalised_name_may_stand_twice():
    text = "// Divides shapes. Case Tuple Tuple: each by each.\n"
    assert scan_files({"a.h": text}, "spelling/repeat").findings == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "```sh\nUsage: run\n  -t  The tag that we recieve first\n```\n"),
        ("a.rst", '.. code:: python\n\n   raise Error("It will not recieve rows")\n'),
        ("a.md", "```python\n# These are the rows to recieve.\n```\n"),
        ("a.py", 'KERNEL = """\n// We recieve one row.\nint x;\n"""\n'),
        ("a.mlir", "// expected-error@+1 {{cannot recieve it}}\n"),
    ],
)
def test_prose_within_code_is_read_once_and_never_fixed_unattended(path, text):
    findings = scan_files({path: text}, "spelling").findings
    assert [finding.text for finding in findings] == ["recieve"]
    assert not findings[0].safe or "# These" in text


def test_a_word_that_the_file_spells_right_elsewhere():
    text = "// A stereo pair.\nnamespace stereo {\nint stereo_size;\n}  // sterep\n"
    assert found({"a.h": text}) == [("spelling/nonword", "sterep", "stereo")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("It is chosen depending one the size.", [("one", "on")]),
        ("It is the size of he buffer.", [("he", "the")]),
        ("This layout do not need padding.", [("do", "does")]),
        ("Sum the rows alone the axis.", [("alone", "along")]),
        ("Pass the number of stage.", [("stage", "stages")]),
        ("Ask the comitters for it.", [("comitters", "committers")]),
        ("Give each one the size, let alone the rank.", []),
        ("This we do not need. Each of these do not.", []),
        ("Create a module with name name and return it.", []),
    ],
)
def test_slips_that_their_neighbours_show(line, expected):
    assert [(text, fix) for _, text, fix in found({"a.py": f"# {line}\n"})] == expected


def test_quoted_output_is_left_as_it_was_printed():
    assert found({"a.md": "```console\n$ run\nWe recieve the rows\n```\n"}) == []
