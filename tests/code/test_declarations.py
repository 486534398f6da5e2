import pytest

from docwitness_rules.text.entries import LISTS_PARAMETERS
from docwitness_rules.text.sections import KINDS
from support import document


@pytest.mark.parametrize(
    ("code", "name", "parameters"),
    [
        ("void f(int a, const std::map<int, int> &b = {}, float c[3]);", "f", ["a", "b", "c"]),
        ("template <typename T = int>\nstd::function<void(int)> f(T a, int);", "f", ["a", None]),
        ("DEPRECATED_IN(2) static int f(void (*a)(int), const Shape);", "f", ["a", None]),
        ("bool operator()(int a) const;", "operator()", ["a"]),
        ("typedef int (*f)(void *a);", "f", ["a"]),
        ("#define F(a, ...) a", "F", ["a", None]),
        ("int f(void);", "f", []),
    ],
)
def test_cpp(code, name, parameters):
    text = f"namespace n {{ class A {{}}; class B : A {{\n/** @param[in] a One. */\n{code}"
    [declaration] = document("a.h", text).declarations
    assert (declaration.name, [p.name for p in declaration.parameters]) == (name, parameters)
    assert declaration.scope == (() if code[0] == "#" else ("n", "B"))
    assert [(entry.name, entry.text.strip()) for entry in declaration.entries] == [("a", "One.")]


@pytest.mark.parametrize(
    "doc",
    [
        "Args:\n        a (int): One\n            more.\n\n    Returns:\n        b: No.",
        "Parameters\n    ----------\n    a : int\n        One more.\n\n"
        "    Returns\n    -------\n    b : int",
        ":param a: One\n        more.\n    :type a: int\n    :returns: No.",
    ],
)
def test_python(doc):
    signature = 'def f(a: dict[int, str] = {}, *, b="x,", **c):  # why'
    text = f'{signature}\n    """Do.\n\n    {doc}\n    """\n'
    [declaration] = document("a.py", text).declarations
    assert [(p.name, p.default) for p in declaration.parameters] == [
        ("a", "{}"),
        ("b", '"x,"'),
        ("c", None),
    ]
    [entry] = declaration.entries
    assert (entry.name, entry.type, entry.text.split()) == ("a", "int", ["One", "more."])


@pytest.mark.parametrize("title", [t for t, kind in KINDS.items() if kind == "parameters"])
@pytest.mark.parametrize("case", [str.title, str.capitalize, str.upper])
def test_every_heading_of_parameters_passes_the_screen(title, case):
    read = document(
        "a.py", f'def f(x):\n    """Do.\n\n    {case(title)}:\n        x: One.\n    """\n'
    )
    [declaration] = read.declarations_where(LISTS_PARAMETERS.search)
    assert [entry.name for entry in declaration.entries] == ["x"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.h", "/// First.\nvoid f();\n/// Replaced.\n\n/** Second. */\nvoid g();\n"),
        ("a.py", 'def f():\n    """First."""\n    def g():\n        """Second."""\n'),
    ],
)
def test_declarations_are_the_same_in_whatever_order_they_are_asked_for(path, source):
    read = document(path, source)
    assert read.declarations_where(lambda text: "Replaced" in text) == []
    assert [one.name for one in read.declarations_where(lambda text: "Second" in text)] == ["g"]
    assert read.declarations == document(path, source).declarations


def test_a_misread_declaration_hides_the_next_from_no_rule():
    source = "/// First.\nint a = b {}\n/// Second.\nvoid g();\n"
    alone = document("a.h", source).declarations_where(lambda text: "Second" in text)
    assert [one.name for one in alone] == ["g"]
    assert document("a.h", source).declarations == alone
