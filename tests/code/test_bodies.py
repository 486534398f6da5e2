"""Bodies of both languages, and Python's against its own parser."""

import ast
import random

import pytest

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import OPAQUE, Call, Literal, Member, Name, Operation
from docwitness_rules.code.cpp import lowering as cpp
from docwitness_rules.code.cpp.builds import optional_lines
from docwitness_rules.code.cpp.classes import class_named
from docwitness_rules.code.python import lowering as python

SIGNS = {ast.Eq: "==", ast.Is: "==", ast.IsNot: "!=", ast.Lt: "<", ast.In: "in"}
FORMS = [
    *("({}).size", "f({}, key={})", "({})[{}]", "[{}, {}]", "({}, # why\n {})", "(not {})"),
    *("({} if {} else {})", "({} + {})", "({} and {})", "({} or {} or {})", "({} in {})"),
    *("({} == {} < {})", "({} is {})", "({} is not {})"),
]
ATOMS = ["x", "größe", "12", "'né'", '""', "None", "True", "1.5", "f'{x}'", "b'x'"]


def source(rng, depth):
    if not depth:
        return rng.choice(ATOMS)
    return rng.choice(FORMS).format(*(source(rng, rng.randrange(depth)) for _ in range(3)))


def expected(node):
    def of(*nodes):
        return tuple(map(expected, nodes))

    match node:
        case ast.Name(name):
            return Name(name)
        case ast.Constant(str() | int() | float() | None as value):
            return Literal(value)
        case ast.Attribute(owner, name):
            return Member(expected(owner), name)
        case ast.Call(callee, arguments, [keyword]):
            return Call(expected(callee), of(*arguments, keyword.value), (keyword.arg,))
        case ast.Compare(left, signs, rights):
            pairs = zip(signs, [left, *rights], rights, strict=False)
            return Operation("and", tuple(Operation(SIGNS[type(s)], of(a, b)) for s, a, b in pairs))
        case ast.BoolOp(sign, values):
            return Operation(type(sign).__name__.lower(), of(*values))
    operators = {
        ast.UnaryOp: "not",
        ast.BinOp: "+",
        ast.IfExp: "if",
        ast.Subscript: "index",
        ast.List: "list",
        ast.Tuple: "list",
    }
    parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return Operation(operators[type(node)], of(*parts)) if type(node) in operators else OPAQUE


@pytest.mark.parametrize("seed", range(60))
def test_python_expressions_agree_with_its_own_parser(seed):
    text = source(random.Random(seed), 4)
    assert python.lower_expression(text) == expected(ast.parse(text, mode="eval").body)


def test_both_languages_lower_to_one_form():
    call = Call(Member(Name("x"), "run"), (Literal(1),))
    inner = bodies.If(2, Name("b"), (bodies.Return(2, call),), (bodies.Assign(3, "y", Name("x")),))
    body = (bodies.If(1, Operation("not", (Name("a"),)), (bodies.Fail(1),), (inner,)),)
    lines = "def f():", "if not a: raise", "elif b: return x.run(1)", "else: y = x"
    assert python.lower_function("\n  ".join(lines)) == body
    assert python.lower_function("  " + "\n    ".join(lines)) == body
    assert (
        cpp.lower_function("{\nif (!a) throw E;\nelse if (b) return x->run(1);\nelse y = x; }")
        == body
    )


def test_the_labels_of_a_match():
    cases = "".join(f"\n    case {c}: pass" for c in ("A.B | 'c'", "-1", "[a]", "1 if a", "_"))
    [switch] = python.lower_function(f"def f():\n  match x:{cases}")
    labels = [Member(Name("A"), "B"), Literal("c"), OPAQUE, OPAQUE, OPAQUE, None]
    assert [case.label for case in switch.cases] == labels


@pytest.mark.parametrize(
    "body",
    [
        "x = " + "(" * 3000 + "y" + ")" * 3000,
        "x = " + " + ".join(["y"] * 3000),
        "if a: pass\n" + "  elif b: pass\n" * 3000,
        "print(",
    ],
)
def test_deep_or_broken_python_is_cut_off(body):
    lowered = repr(python.lower_function(f"def f():\n  {body}"))
    assert "opaque" in lowered or "Unreadable" in lowered


def test_lines_that_only_some_builds_have():
    assert optional_lines("{\n#ifdef A\na();\n#else\nb();\n#endif\nc();\n}") == {2, 4}


@pytest.mark.parametrize(
    "written",
    ["const std::unique_ptr<cpu::Kernel<float>> &", "ObjectPtr<Kernel>", "struct Kernel *const"],
)
def test_the_class_behind_a_type(written):
    assert class_named(written) == "Kernel"


def test_a_throw_names_the_class_that_it_constructs():
    first, second = cpp.lower_function('{ throw std::out_of_range("n");\n throw saved; }')
    assert first.exception == Name("out_of_range", ("std",))
    assert second.exception == OPAQUE


@pytest.mark.parametrize(
    "docstring",
    [
        '"""One."""',
        'r"""One\n    \\"""\n    two.\n    """',
        "'''One:\n    \"\"\"two\"\"\"\n    '''",
    ],
)
def test_a_python_docstring_leaves_the_lines_after_it_in_place(docstring):
    body = python.lower_function(f'def f(x) -> int:\n    {docstring}\n    return """kept"""')
    assert body[1:] == (bodies.Return(2 + docstring.count("\n"), bodies.Literal("kept")),)
