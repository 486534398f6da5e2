"""Holds the C++ scanner against tree-sitter, on code without macros, which the grammar can read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docwitness_rules.code.adapters import read_documented
from docwitness_rules.code.cpp.index import candidates
from docwitness_rules.code.grammars import parse
from support import document, scan_files

NAMES = st.sampled_from(["blur", "Tile", "run_2", "classes", "x"])
TYPES = st.sampled_from(
    ["int", "const Image &", "std::map<int, Box<T>>", "unsigned long *", "std::function<int(T)>"]
)
DOCS = st.sampled_from(["", "/** A class { of ' things. */\n", "/// @param x (\n", "// }\n"])
TEMPLATES = st.sampled_from(["", "template <class T, int N = (1 > 2)>\n"])
PARAMETER = st.one_of(
    st.builds("{} {}{}".format, TYPES, NAMES, st.sampled_from(["", " = {}", ' = f(",", 1)'])),
    st.builds("void (*{})(int a, int b)".format, NAMES),
    st.builds("float {}[3]".format, NAMES),
    TYPES,
)
PARAMETERS = st.lists(PARAMETER, max_size=3).map(", ".join)
ENDS = st.sampled_from([";", " noexcept;", " { if (a) { b('}'); } }", '\n{\n  f(R"(}")");\n}'])
LEAVES = st.one_of(
    st.builds("{}{}{} {}({}){}".format, DOCS, TEMPLATES, TYPES, NAMES, PARAMETERS, ENDS),
    st.builds("{}static {} {} = {{1, 2}};".format, DOCS, TYPES, NAMES),
    st.builds("{}enum class {} : int {{ kOne = f(1, 2), kTwo, }};".format, DOCS, NAMES),
    st.builds("{}using {} = {};".format, DOCS, NAMES, TYPES),
)


def lines(declarations):
    return st.lists(declarations, max_size=4).map(lambda listed: "\n".join(listed) + "\n")


def classes(members):
    bases = st.sampled_from(["", " final : public a::Base<T, 2>, Other"])
    form = "{}{}struct {}{} {{\npublic:\n{}}};".format
    return st.builds(form, DOCS, TEMPLATES, NAMES, bases, lines(members))


DECLARATIONS = st.recursive(LEAVES, classes, max_leaves=6)
PROGRAMS = lines(
    DECLARATIONS | st.builds("namespace {} {{\n{}}}".format, NAMES, lines(DECLARATIONS))
)
SCOPES = "namespace_definition", "struct_specifier", "class_specifier", "enum_specifier"


def inner(declarator):
    own = declarator.child_by_field_name("declarator")
    is_bare = declarator.type in ("reference_declarator", "parenthesized_declarator")
    return own or (declarator.named_children[-1] if is_bare else None)


def name_of(node):
    while node and not node.type.endswith("identifier"):
        node = inner(node)
    return node.text.decode() if node else None


def by_tree_sitter(node, scope=()):
    """Types and namespaces, and functions with the names of their parameters."""
    for child in node.named_children:
        name, body = map(child.child_by_field_name, ("name", "body"))
        if child.type in SCOPES and name and body:
            yield scope, name.text.decode()
            yield from by_tree_sitter(body, (*scope, name.text.decode()))
        elif child.type == "function_declarator":
            listed = child.child_by_field_name("parameters").named_children
            names = (
                name_of(one) for one in listed if one.type != "comment" and one.text != b"void"
            )
            yield scope, name_of(child), tuple(names)
        elif child.type not in ("compound_statement", "template_argument_list"):
            yield from by_tree_sitter(child, scope)


def by_outline(symbols):
    for symbol in symbols:
        if symbol.kind == "function" and symbol.parameters is not None:
            yield symbol.scope, symbol.name, tuple(p.name for p in symbol.parameters)
        elif symbol.kind in ("namespace", "class", "enum"):
            yield symbol.scope, symbol.name


@given(PROGRAMS)
def test_the_outline_is_what_tree_sitter_sees(text):
    symbols = document("a.h", text).outline.symbols
    assert list(by_outline(symbols)) == list(by_tree_sitter(parse("cpp", text)))
    assert all(text.startswith(symbol.name, symbol.start) for symbol in symbols)


@given(PROGRAMS)
def test_the_documented_symbols_and_the_index_agree_with_the_outline(text):
    read = document("a.h", text)
    documented = [s for s in read.outline.symbols if s.doc is not None]
    assert read_documented(read, read.passages) == documented
    assert [s for doc in read.passages for s in read_documented(read, [doc])] == documented
    prefixes = {"class": "class ", "enum": "class ", "alias": "class ", "namespace": "namespace "}
    keys = {prefixes[s.kind] + s.name for s in read.outline.symbols if s.kind in prefixes}
    keys |= {s.name for s in read.outline.symbols if s.kind == "function" and s.body}
    assert keys <= set(candidates.keys(read))


@given(PROGRAMS, st.data())
def test_a_fragment_has_the_documented_signatures_of_the_whole(text, data):
    def signatures(declarations):
        listed = (d for d in declarations if d.parameters is not None)
        return [(d.name, [p.name for p in d.parameters]) for d in listed]

    starts = [0, *(offset + 1 for offset, character in enumerate(text) if character == "\n")]
    start, end = sorted(data.draw(st.sampled_from(starts)) for _ in range(2))
    whole = document("a.h", text).declarations
    shown = document("a.h", text[start:end], first_line=2).declarations
    assert signatures(shown) == signatures(d for d in whole if start <= d.doc.start < d.start < end)


@pytest.mark.parametrize(
    "head",
    [
        "class Blur CV_FINAL : Base",
        "template <> class Blur<int> : Base",
        "class [[nodiscard]] Blur",
    ],
)
def test_a_class_is_the_same_to_every_reader(head):
    text = (
        f"class Base {{}};\nvoid stop();\n{head} {{\n"
        "  /** @param x One. */\n  void run(int x);\n};\n"
        "/** @ref Blur::run @ref Blur::stop */\n"
    )
    read = document("a.h", text)
    assert [(d.scope, d.name) for d in read.declarations] == [(("Blur",), "run")]
    assert "class Blur" in candidates.keys(read)
    assert [f.text for f in scan_files({"a.h": text}, "reference").findings] == ["Blur::stop"]


def test_the_namespace_before_a_class_is_no_class():
    read = document(
        "a.cc", "struct cv::viz::Window::Impl : Base {};\ntemplate <> struct std::hash<T> {};"
    )
    keys = {key for key in candidates.keys(read) if key.startswith("class ")}
    assert keys == {"class Impl", "class hash"}
