"""Holds the Python scanner against `ast` and tree-sitter."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docwitness_rules.code.adapters import read_documented
from docwitness_rules.code.grammars import parse
from docwitness_rules.code.python.index import candidates
from support import document

NAMES = st.sampled_from(["a", "blur", "Tile", "define", "classes", "größe", "_x1"])
VALUES = st.sampled_from(
    ["1", "'x, y'", '"#)"', "(1,\n2)", "{1: [2]}", "f(k=1)", "lambda p, q: p", "'''\ndef f():\n'''"]
)
TYPES = st.sampled_from(["int", "dict[str, int]", "'Tile'", "Literal['=', ':']"])
SIMPLE = st.one_of(
    st.builds("{} = {}".format, NAMES, VALUES),
    st.builds("{}: {} = {}".format, NAMES, TYPES, VALUES),
    st.builds("{}, ({}, *rest) = other = {}".format, NAMES, NAMES, VALUES),
    st.builds("if {}: one = 1; two = \\\n2".format, NAMES),
    st.builds("from . import (\n{} as new,  # no\nold)".format, NAMES),
    st.builds("import {}.sub, os".format, NAMES),
    st.sampled_from(["if not re: import re", "lambda: x"]),
    st.builds("rows[0] = call({}=1)  # def f():".format, NAMES),
).map(lambda line: [line])


@st.composite
def parameters(draw):
    written = []
    for name in draw(st.lists(NAMES, unique=True, max_size=4)):
        annotation = draw(st.just("") | TYPES.map(": {}".format))
        written.append(f"{name}{annotation} = {draw(VALUES)}")
    if written and draw(st.booleans()):
        written.insert(draw(st.integers(0, len(written) - 1)), draw(st.sampled_from(["*", "*xs"])))
    written = draw(st.sampled_from([[], ["self"], ["self", "/"]])) + written
    written += draw(st.sampled_from([[], ["**kw"]]))
    return draw(st.sampled_from([", ", ",  # (why\n"])).join(written)


def compound(statements):
    head = st.one_of(
        st.builds("def {}({}):".format, NAMES, parameters()),
        st.builds("async def {}({}) -> {}:".format, NAMES, parameters(), TYPES),
        st.builds("class {}({}):".format, NAMES, st.sampled_from(["", "a.B[T], k=1"])),
    )
    decorators = st.sampled_from([[], ["@cached"], ["@a.b(\nx=1)", "", "@c"]])
    heads = st.builds(lambda d, h: [*d, h], decorators, head) | st.just(["if x:"])
    doc = st.sampled_from([[], ['"""Doc."""'], ["# why", "r'''Doc.\nclass No: ...'''"]])
    blocks = st.lists(statements, min_size=1, max_size=3).map(joined)
    return st.builds(lambda h, d, b: h + [f"    {line}" for line in d + b], heads, doc, blocks)


def joined(statements):
    return [line for statement in statements for line in statement]


STATEMENTS = st.recursive(SIMPLE, compound, max_leaves=8)
PROGRAMS = st.lists(STATEMENTS, min_size=1, max_size=4).map(lambda s: "\n".join(joined(s)) + "\n")


def normal(expression):
    return ast.unparse(ast.parse(f"[\n{expression}\n]").body[0].value.elts[0]) if expression else ""


def unparsed(node):
    return ast.unparse(node) if node else ""


def parameters_by_ast(args):
    plain = [(a, "position") for a in args.posonlyargs] + [(a, "either") for a in args.args]
    defaults = [None] * (len(plain) - len(args.defaults)) + args.defaults
    found = [(*one, default) for one, default in zip(plain, defaults, strict=True)]
    found += [(args.vararg, "more positions", None)]
    found += [(a, "keyword", d) for a, d in zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    found += [(args.kwarg, "more keywords", None)]
    return tuple((a.arg, how, unparsed(a.annotation), unparsed(d)) for a, how, d in found if a)


def by_ast(node, scope=(), in_function=False):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            is_class = isinstance(child, ast.ClassDef)
            details = () if is_class else (parameters_by_ast(child.args), unparsed(child.returns))
            yield scope, child.name, ast.get_docstring(child) is not None, *details
            yield from by_ast(child, (*scope, child.name), not is_class)
        elif isinstance(child, ast.Import | ast.ImportFrom):
            names = (a.asname or a.name.partition(".")[0] for a in child.names)
            yield from ((scope, name) for name in names if name != "*")
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store) and not in_function:
            yield scope, child.id
        elif isinstance(child, ast.stmt | ast.excepthandler | ast.Tuple | ast.List | ast.Starred):
            yield from by_ast(child, scope, in_function)


def by_outline(symbols):
    for s in symbols:
        if s.kind == "function":
            listed = ((p.name, p.passing, normal(p.type), normal(p.default)) for p in s.parameters)
            yield s.scope, s.name, s.doc is not None, tuple(listed), normal(s.type)
        else:
            yield (s.scope, s.name, s.doc is not None) if s.kind == "class" else (s.scope, s.name)


@given(PROGRAMS)
def test_the_outline_is_what_ast_sees(text):
    symbols = document("a.py", text).outline.symbols
    assert set(by_outline(symbols)) == set(by_ast(ast.parse(text)))
    assert all(text.startswith(symbol.name, symbol.start) for symbol in symbols)


@given(PROGRAMS)
def test_the_documented_symbols_and_the_index_agree_with_the_outline(text):
    read = document("a.py", text)
    documented = [s for s in read.outline.symbols if s.doc is not None]
    assert read_documented(read, read.passages) == documented
    assert [s for doc in read.passages for s in read_documented(read, [doc])] == documented
    defined = {s.name for s in read.outline.symbols if s.kind in ("function", "class")}
    assert {name for name in defined if name.isascii()} <= set(candidates.keys(read))


@given(PROGRAMS, st.data())
def test_a_fragment_has_the_signatures_of_the_whole(text, data):
    def signatures(symbols):
        functions = (s for s in symbols if s.kind == "function" and s.parameters is not None)
        return {(s.name, tuple((p.name, p.default) for p in s.parameters)) for s in functions}

    symbols = document("a.py", text).outline.symbols
    start = text.rfind("\n", 0, data.draw(st.sampled_from([0, *(s.head[0] for s in symbols)]))) + 1
    end = data.draw(st.integers(start, len(text)))
    shown = signatures(document("a.py", text[start:end], first_line=1).outline.symbols)
    assert shown == signatures(s for s in symbols if start <= s.start and s.head[1] <= end) or (
        shown <= signatures(symbols) and any(s.start < end < s.head[1] for s in symbols)
    )


def test_syntax_newer_than_the_interpreter():
    text = (
        'type Pair[T] = tuple[T, T]\nlabel = f"{row["#"]:>{width}}" + t"{x}"\n'
        "class Box[T: (int, str), *Ts, **P = ...](Base[T]):\n"
        "    def get[U = int](self, default: U, /) -> T | U:\n"
        "        try: ...\n        except KeyError, IndexError: ...\n"
    )
    symbols = document("a.py", text).outline.symbols
    assert [(s.kind, s.inner_scope, s.type_parameters, s.type) for s in symbols] == [
        ("alias", ("Pair",), (), "tuple[T, T]"),
        ("variable", ("label",), (), ""),
        ("class", ("Box",), ("T", "Ts", "P"), ""),
        ("function", ("Box", "get"), ("U",), "T | U"),
    ]


@given(PROGRAMS)
def test_blocks_end_where_tree_sitter_ends_them(text):
    root, found = parse("python", text), set()
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type in ("function_definition", "class_definition"):
            found.add((node.child_by_field_name("name").start_byte, text.find("\n", node.end_byte)))
    defined = (s for s in document("a.py", text).outline.symbols if s.kind in ("function", "class"))
    assert root.has_error or {(s.start, text.find("\n", s.body[1])) for s in defined} == found


@pytest.mark.parametrize(
    "head",
    [
        "def fill(unsigned char[:, ::1] image not None, double *rows, int n=2):",
        "cdef inline void* fill(const real_t [:] image, double* rows, n) noexcept nogil:",
    ],
)
def test_cython(head):
    [declaration] = document("a.pyx", f'{head}\n    """Fill."""\n').declarations
    assert [parameter.name for parameter in declaration.parameters] == ["image", "rows", "n"]
