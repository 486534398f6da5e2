import pytest

import docwitness
from support import scan_files


def found(path, text):
    findings = scan_files({path: text}, "param", "param/missing").findings
    return [(f.rule.removeprefix("param/"), f.text, f.fix) for f in findings]


def function(signature, entry, above=""):
    return f'{above}def f({signature}):\n    """Do.\n\n    Args:\n        {entry}\n    """\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/// @param a A.\n/// @param old B.\nvoid f(int a, int count);", ("name", "old", "count")),
        ("/// @tparam Tpye T.\ntemplate <typename Type> void f();", ("name", "Tpye", "Type")),
        ("/// Erase \\p Instr now.\nvoid f(T *Inst);", ("reference", "Instr", "Inst")),
        ("/// @param x X.\n#define F(value) value", ("name", "x", "value")),
        ("/// @param dst Same as @p input.\nvoid f(T src, T dst);", ("reference", "input", "src")),
        ("/// @param n Default: 4.\nvoid f(float n = 8.f);", ("default", "4", "8")),
    ],
)
def test_cpp_faults(text, expected):
    assert found("a.h", text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "/// @code\n/// @param width W.\n/// @endcode\n/// @param a A.\nvoid f(int a);",
        "/// @param name N.\n- (void)load:(NSString *)name done:(void (^)(BOOL ok))done;",
        "/// @param plug P.\ntypedef R (EXPORT Entry) (Data *plug);",
        "/// @param size S.\nvoid f(int /*size*/);",
        "/// @param row R.\nvoid f(void (*visit)(int row));",
        "/// @param b B.\nvoid f(int a);\nvoid f(int a, int b);",
        "/// @param src_ptr P.\nkernel void f(IMAGE(src)\n#ifdef OUT\n, IMAGE(dst)\n#endif\n);",
        "/// @fn g\n/// @param b B.\nvoid f(int a);",
        "/// Returns @p true after @p flush() and @p MAX_ROWS.\nbool f(int a);",
        "/// @param a A.\nvoid f(int a, int undocumented);",
    ],
)
def test_cpp_that_is_right_or_cannot_be_told(text):
    assert found("a.h", text) == []


@pytest.mark.parametrize(
    ("signature", "entry", "expected"),
    [
        ("mode='max'", 'mode: Defaults to "sum".', ("default", '"sum"', '"max"')),
        ("fast=True", "fast (bool, default=false): Hurry.", ("default", "false", "true")),
        ("n: int", "n (`str`, *optional*): Count.", ("type", "`str`", "int")),
        ("axes: list[int]", "axes (int): Axes.", ("type", "int", "list[int]")),
        ("dtype='int64'", "dtype (int): Type.", ("type", "int", "str")),
        ("strides, **more", "stride: Step.", ("name", "stride", "strides")),
    ],
)
def test_python_faults(signature, entry, expected):
    assert found("a.py", function(signature, entry)) == [expected]


@pytest.mark.parametrize(
    ("signature", "entry"),
    [
        ("eps=1e-5", "eps: Default: 0.00001."),
        ("size=10", "size: The default is 5 for small inputs, 10 otherwise."),
        ("size", "https://example.org/size"),
        ("size=None", "size: Defaults to 4."),
        ("size=SIZE", "size: Defaults to 4."),
        ("size=8", "size: Defaults to 4 times the stride."),
        ("size=8", "size: The default is 4 for rows, and the default is 8 for columns."),
        ("mode='sum'", "mode: Default is ``'SUM'``."),
        ("rows: Sequence[int]", "rows (list of int): Rows."),
        ("scale: float = 1", "scale (int): Scale."),
        ("pad=0", "pad (tuple): Padding."),
        ("x: Tensor", "x (list): Values."),
        ("*rows, **options", "*rows: Rows."),
    ],
)
def test_python_that_means_the_same(signature, entry):
    assert found("a.py", function(signature, entry)) == []


def test_a_decorator_may_add_parameters():
    assert found("a.py", function("", "seed: Seed.", "@with_seed\n")) == []
    assert found("a.py", function("", "seed: Seed.", "@staticmethod\n")) == [("name", "seed", None)]


@pytest.mark.parametrize(
    ("name", "count"), [("size", 0), ("image", 0), ("weight", 0), ("depth", 1)]
)
def test_a_class_may_document_its_attributes_and_inputs(name, count):
    body = "    def __init__(self, size):\n        self.weight = 1\n\n"
    body += "    def forward(self, image): ...\n"
    text = f'class Blur:\n    """Blur.\n\n    Args:\n        {name}: It.\n    """\n\n{body}'
    assert len(found("a.py", text)) == count


def test_a_bare_patch_that_renames_a_parameter():
    hunk = "@@ -9,3 +9,3 @@\n  * @param rows How many.\n  */\n"
    hunk += "-void f(int rows);\n+void f(int count);\n"
    [finding] = docwitness.lint("--- a/a.h\n+++ b/a.h\n" + hunk).findings
    assert (finding.line, finding.fix, finding.witness[:2]) == (9, "count", ("a.h", 11))


LAYER = """class Blur:
    '''Blurs.

    Args:
        image: What to blur.%s
    '''
    def __init__(self, size): ...
    def forward(self, image): ...
"""


def test_an_input_among_the_parameters_of_a_constructor():
    assert found("a.py", LAYER % "\n        size: Its width.") == [("name", "image", None)]
    assert found("a.py", LAYER % "") == []


def test_a_line_that_a_tab_indents_does_not_end_the_section():
    text = function("a", "a: One\n\t\tand more.\n        b: Two.")
    assert found("a.py", text) == [("name", "b", None)]


@pytest.mark.parametrize(
    ("before", "after", "entry", "expected"),
    [
        ("a", "a, b=1", "a: One.", [("param/undocumented", "b")]),
        ("a", "a, b=1", "a: One, unless b is set.", []),
        ("a", "a, _b=1, **options", "a: One.", []),
        ("a, c", "a, c, b", "a: One.", []),
        ("a, b", "b, a", "a: One.", []),
        ("a", "b", "a: One.", [("param/name", "a")]),
    ],
)
def test_a_change_adds_a_parameter(repo, before, after, entry, expected):
    base = repo.commit({"a.py": function(before, entry)})
    head = repo.commit({"a.py": function(after, entry)})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=["param"])
    assert [(f.rule, f.text) for f in report.findings] == expected
    assert docwitness.scan(repo.path, select=["param/undocumented"]).findings == []


def listed(names, signature, name="f"):
    entries = "".join(f"        {entry} (int): A size.\n" for entry in names)
    return f'def {name}({signature}):\n    """Do.\n\n    Args:\n{entries}    """\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (listed("xzy", "x, y, z"), [("order", "z", None)]),
        (listed("xzy", "x, y=1, z=2"), []),
        (listed("xzy", "x, *, y, z"), []),
        (listed("yzx", "x, y, z"), []),
        (listed("wxyz", "w, x, y, z, axis"), [("missing", "A size.", None)]),
        (listed("wxyz", "w, x, y, z, _axis, *rest"), []),
        (listed("wxyz", "w, x, y, z, axis", "_f"), []),
        (listed("wxyz", "w, x, y, z, axis") + listed("x", "x, axis", "g"), []),
        (listed("xyz", "x, y, z, axis"), []),
        ("@tuned\n" + listed("wxyz", "cfg, w, x, y, z"), []),
        (listed([*"xyz", "visualize"], "x, y, z, visualize, visualise"), []),
    ],
)
def test_the_list_as_a_whole(text, expected):
    assert found("a.py", text) == expected


def test_an_added_parameter_is_noted_once(repo):
    base = repo.commit({"a.py": listed("wxyz", "w, x, y, z")})
    repo.commit({"a.py": listed("wxyz", "w, x, y, z, axis")})
    report = docwitness.lint(repo=repo.path, base=base, head="HEAD", select=["param"])
    assert [(f.rule, f.subject) for f in report.findings] == [("param/undocumented", "axis")]
