"""Docs that look wrong and are not, each beside a twin that is wrong."""

import pytest

from support import scan_files


def scan(signature, entries, body="pass", path="a.py"):
    doc = "\n    ".join(entries.split("\n"))
    return scan_files(
        {path: f'def f({signature}):\n    """Do.\n\n    {doc}\n    """\n    {body}\n'}, "param"
    )


def found(*arguments, **options):
    return [(finding.text, finding.fix) for finding in scan(*arguments, **options).findings]


@pytest.mark.parametrize(
    "parameter",
    [
        "int rows",
        "unsigned long long rows=3",
        "cnp.uint8_t [:, ::1] rows not None",
        "cnp.ndarray[cnp.float64_t, ndim=2] rows or None=None",
        "const char *rows",
        "char** rows",
        "vector[int]& rows",
        "rows not None",
        "rows: cython.int",
    ],
)
def test_cython_puts_the_type_before_the_name(parameter):
    assert found(parameter, "Args:\n    rows: Rows.", path="a.pyx") == []
    assert found(parameter, "Args:\n    row: Rows.", path="a.pyx") == [("row", "rows")]


def test_a_cdef_class_has_its_own_constructor():
    text = (
        'class A:\n    """A.\n\n    Args:\n        size: Size.\n    """\n\n'
        "cdef class B:\n    def __init__(self, int rows):\n        pass\n"
    )
    assert scan_files({"a.pyx": text}, "param").findings == []


@pytest.mark.parametrize(
    ("signature", "entries", "body"),
    [
        ("views", "Args:\n    views: Both.\n    left: One.", 'return views["left"]'),
        ("views", "Args:\n    views: Both.\n    left: One.", "return views.get('left')"),
        ("views: dict", "Args:\n    views: Both.\n\nKeyword Args:\n    left: One.", "pass"),
        ("views", "Args:\n    views: Has these keys:\n    top: One.\n    left: Two.", "pass"),
    ],
)
def test_the_keys_of_a_dictionary_are_no_parameters(signature, entries, body):
    assert found(signature, entries, body) == []


@pytest.mark.parametrize(
    ("signature", "entries", "body"),
    [
        ("views", "Args:\n    views: Both.\n    left: One.", 'return CACHE["left"]'),
        ("views: dict", "Args:\n    views: Both.\n    left: One.", "pass"),
        ("views: list", "Args:\n    views: Both.\n\nKeyword Args:\n    left: One.", "pass"),
    ],
)
def test_a_stale_name_near_a_dictionary_is_reported(signature, entries, body):
    assert found(signature, entries, body) == [("left", None)]


@pytest.mark.parametrize(
    ("body", "is_wrong"),
    [
        ("edge = {'wrap': 'ring'}[edge]", False),
        ('return NAMES[edge]\n\n\nNAMES = {"wrap": "ring"}', False),
        ('if edge == "wrap":\n        edge = "ring"', False),
        ('if edge in ("wrap", "loop"):\n        self.edge = "ring"', False),
        ('edge = "ring" if edge == "wrap" else edge', False),
        ('assert edge in ("wrap", "ring")', True),
        ('if edge == "wrap":\n        return 1\n    if edge == "ring":\n        return 2', True),
    ],
)
def test_a_default_that_the_code_translates(body, is_wrong):
    assert bool(found('edge="wrap"', 'Args:\n    edge: Default: "ring".', body)) == is_wrong


def test_a_word_may_stand_in_for_a_number():
    entries = "Args:\n    limit (float): The limit."
    assert found("limit='auto'", entries, "if limit == 'auto': limit = 1.0") == []
    assert found("limit='auto'", entries) == [("float", "str")]


@pytest.mark.parametrize(
    ("signature", "entry", "expected"),
    [
        ("n=2", "n: Defaults\u00a0to\u00a03.", ("3", "2")),
        ("n=2", "n:\u202fDefault\u202f: 3.", ("3", "2")),
        ("n=2", "n\uff1aDefault\uff1a3\u3002", ("3", "2")),
        ("n=2", "n: Default: \u22123.", ("\u22123", "2")),
        ("n='max'", "n: Default: \u201csum\u201d.", ("\u201csum\u201d", "\u201cmax\u201d")),
        ("n: int", "n\u00a0(str): Count.", ("str", "int")),
        ("rows", "\u00a0row\u00a0: Rows.", ("row", "rows")),
    ],
)
def test_typography_hides_no_claim(signature, entry, expected):
    assert found(signature, f"Args:\n    {entry}") == [expected]


@pytest.mark.parametrize(
    ("signature", "entry"),
    [("n=-3", "n: Default: \u20133."), ("n='\u2014'", "n: Default: \u2018\u2014\u2019.")],
)
def test_typography_makes_no_claim_false(signature, entry):
    assert scan(signature, f"Args:\n    {entry}").coverage["param"]["holds"] == 2


@pytest.mark.parametrize(
    ("signature", "documented", "holds"),
    [
        ("n: Optional[List[int]]", "list of ints, optional", True),
        ("n: str | None", "string", True),
        ("n: Tensor", "Tensor", True),
        ("n: list[int]", "list of str", False),
        ("n: int", "float", False),
        ("n: Tensor", "Image", False),
        ("n=3", "int", False),
    ],
)
def test_a_type_holds_only_if_it_is_the_annotation(signature, documented, holds):
    coverage = scan(signature, f"Args:\n    n ({documented}): It.").coverage["param"]
    assert coverage == {"holds": 1 + holds, "contradicted": 0, "undecided": 1 - holds}


def test_an_undocumented_dictionary_does_not_account_for_a_name():
    assert found("views", "Args:\n    left: One.", 'return views["left"]') == [("left", "views")]


@pytest.mark.parametrize(
    ("above", "name", "below", "is_wrong"),
    [
        ("", "f", "g = transform(name='g', setup=f)", False),
        ("", "f", "g = wrap(\n    f,\n    level(3),\n)", False),
        ("@pytest.fixture\n", "f", "", False),
        ("", "__post_init__", "", False),
        ("", "f", "g = wrap(f())", True),
        ("", "f", "", True),
    ],
)
def test_a_docstring_that_is_for_another_signature(above, name, below, is_wrong):
    text = (
        f'{above}def {name}():\n    """Do.\n\n    Args:\n        graph: It.\n    """\n\n{below}\n'
    )
    assert bool(scan_files({"a.py": text}, "param").findings) == is_wrong


@pytest.mark.parametrize(("name", "findings"), [("Value", 0), ("Gone", 1)])
def test_a_member_may_document_the_template_parameters_of_its_class(name, findings):
    text = (
        "template <class Value, int N = Size<2>::value>\nstruct Tile : Base {\n"
        f"  /// @tparam {name} It.\n  template <class Shape> void make(Shape s);\n}};\n"
    )
    assert len(scan_files({"a.h": text}, "param").findings) == findings


def test_standard_names_in_a_code_font_are_no_parameters():
    text = "/// Prints to \\p stderr and sets \\p errno.\nvoid warn(int code);\n"
    assert scan_files({"a.h": text}, "param").findings == []


@pytest.mark.parametrize(("annotation", "fix"), [("lib.Tensor", "out"), ("lib.Stream", None)])
def test_a_parameter_of_another_type_is_not_offered_as_the_new_name(annotation, fix):
    assert found(f"out: {annotation}", "Args:\n    b (lib.Tensor): It.") == [("b", fix)]


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("/** @param b Two. */\nvoid f(int a);\nvoid f(int a, int b);\n", []),
        ("/** @param b Two. */\nvoid f(int a);\n/** Other. */\nvoid f(int b);\n", ["b"]),
        ("/** Tests @p a. */\n#define ZERO(size) bool zero##size(int a)\n", []),
        ("namespace kernels {\n/** Reads @p kernels. */\nvoid f(int weights);\n}\n", ["kernels"]),
        ("/** @tparam Old One. */\ntemplate <class New> class Box {};\n", ["Old"]),
    ],
)
def test_what_the_code_around_a_declaration_accounts_for(text, findings):
    assert [finding.text for finding in scan_files({"a.h": text}, "param").findings] == findings


@pytest.mark.parametrize(
    ("lead", "wrong"), [("The keys of ``tuning`` are:", []), ("The rest are:", [("rate", None)])]
)
def test_a_sentence_may_announce_the_keys_of_a_parameter(lead, wrong):
    entries = (
        "Parameters\n----------\ntuning : dict\n    How.\nclip : bool\n    Whether.\n\n"
        f"Other Parameters\n----------------\n{lead}\n\nrate : float\n    How fast."
    )
    assert found("tuning, clip", entries) == wrong


def test_a_callback_may_list_its_own_parameters():
    entries = (
        "Args:\n    rows: What.\n    step: A function.\n        Args:\n"
        "            rows: Some.\n            state: Its state.\n    mask: Which."
    )
    assert found("rows, step", entries) == [("mask", None)]


def test_a_type_before_the_name_is_not_taken_for_an_old_name():
    source = "/// @param int count How many.\nvoid fill(int count);\n"
    findings = scan_files({"a.h": source}, "param").findings
    assert [(finding.text, finding.fix) for finding in findings] == [("int", None)]


@pytest.mark.parametrize(("called", "wrong"), [("@slow_on", []), ("f", ["device", "why"])])
def test_entries_may_be_those_of_a_mark_that_the_function_implements(called, wrong):
    entries = f'{called}(device="cpu", why=None)\n\nArgs:\n    device: Where.\n    why: A reason.'
    assert [text for text, _ in found("request", entries)] == wrong


@pytest.mark.parametrize(
    ("signature", "fix"), [("rows, mask, order", "order"), ("rows, order, mask", None)]
)
def test_an_unlike_name_is_a_fix_only_in_the_place_of_the_entry(signature, fix):
    entries = "Args:\n    rows: What.\n    mask: Which.\n    limit: How many."
    assert found(signature, entries) == [("limit", fix)]
