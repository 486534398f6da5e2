import pytest
from hypothesis import given
from hypothesis import strategies as st

from docwitness_rules.config import Config
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.ops.tablegen.inventory import Inventory
from docwitness_rules.ops.tablegen.lexer import defined_names
from docwitness_rules.ops.tablegen.project import File
from docwitness_rules.snapshot import snapshot_of


def view(files):
    tied = {path: f'include "mlir/IR/OpBase.td"\n{text}' for path, text in files.items()}
    return Tree(snapshot_of(tied), Config(), Workspace())


def records(text):
    return {
        record.name: record for record in view({"a.td": text}).derived(File, "a.td").made.records
    }


def inventory(text):
    return view({"a.td": 'def D : Dialect { let name = "d"; }\n' + text}).derived(Inventory)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('"a" "b" # 1 # "c"', "ab1c"),
        (r'"a\"b\n"', 'a"b\n'),
        ("[{ x } ] }]", " x } ] "),
        ("[1] # [2, 3,]", [1, 2, 3]),
        ("[4, 5, 6, 7][1...2]", [5, 6]),
        ("[4, 5, 6, 7][0-1, 3]", [4, 5, 7]),
        ("!add(0x10, 0b11, -1)", 18),
        ("!div(-7, 2)", -3),
        ("!shl(1, 63)", -(2**63)),
        ('!if(!eq("a", "b"), 1, 2)', 2),
        ('!cond(!lt(2, 1): "x", true: "y")', "y"),
        ("!foreach(x, [1, 2], !mul(x, x))", [1, 4]),
        ("!filter(x, !range(5), !gt(x, 2))", [3, 4]),
        ('!foldl("", ["a", "b"], all, x, x # all)', "ba"),
        ('!interleave([1, 2], "+")', "1+2"),
        ('!tolower(!subst("_", ".", "A_B"))', "a.b"),
        ('!substr("hello", 1, !find("hello", "l"))', "el"),
        ("!size(!con((ins 1:$a), (ins 2:$b, $c)))", 3),
        ('!cast<string>(!cast<C>("Other"))', "Other"),
        ("!isa<C>(Other)", 1),
        ("Other.n", 7),
        ("C<n = 3>.twice", 6),
        ("/* a /* nested */ comment */ 1", 1),
        ('"x" # FromAnotherProject', None),
        ("!nosuchoperator(1)", None),
        ("v", None),
    ],
)
def test_expression(expression, value):
    text = "class C<int m = 1, int n = 7> { int n = n; int twice = !add(n, n); }\ndef Other : C;"
    assert records(f"{text}\ndef X {{ T v = {expression}; }}")["X"].get("v") == value


def test_fields_are_read_after_every_let():
    found = records("""
        class A { int x = 1; int y = !add(x, 1); }
        let x = 2 in { def Outer : A; def Body : A { let x = 3; } }
    """)
    assert (found["Outer"].get("y"), found["Body"].get("y")) == (3, 4)


def test_loops_conditions_and_multiclasses_make_records():
    found = records("""
        #ifndef GUARD
        #define GUARD
        class A<string s> { string text = s; }
        class Marked { bit marked = 1; }
        foreach i = 1...3 in { defvar j = !add(i, 1); if !ne(i, 2) then def R#i : A<"r" # j>; }
        multiclass Inner<string s> { def _in : A<s>; }
        multiclass Outer<string s> : Inner<s> { def Pre#NAME : A<NAME>; defm _m : Inner<s # "!">; }
        defm X : Outer<"x">, Marked;
        #else
        def Hidden;
        #endif
    """)
    assert {name: record.get("text") for name, record in found.items()} == {
        "R1": "r2",
        "R3": "r4",
        "X_in": "x",
        "PreX": "X",
        "X_m_in": "x!",
    }
    assert found["X_m_in"].get("marked") == 1


def test_includes_choose_between_two_definitions():
    files = {"a/x.td": "defvar n = 1;", "b/x.td": "defvar n = 2;"}
    files["a/y.td"] = 'include "b/x.td"\ndef Y { int v = n; }'
    assert view(files).derived(File, "a/y.td").made.records[0].get("v") == 2


def test_members_come_through_classes_and_stand_ins():
    (op,) = inventory("""
        def Mode : I32EnumAttr<"Mode", "", [I32EnumAttrCase<"Up", 0, "up">]>;
        class Base<string name, dag more> : Op<D, !tolower(name), [AllTypesMatch<["x", "y"]>]> {
          let arguments = !con((ins Arg<Variadic<F32Tensor>, "data">:$x), more);
        }
        def Op1 : Base<"ROUND", (ins Optional<I1>:$on, DefaultValuedAttr<Mode, "up">:$mode)>,
                  Results<(outs AnyType:$y)>;
    """).named("d.round", "op")
    assert [(x.name, x.role, x.variadic, x.optional, x.choices) for x in op.members] == [
        ("x", "operand", True, False, ()),
        ("on", "operand", False, True, ()),
        ("mode", "attribute", False, True, ("up",)),
        ("y", "result", False, False, ()),
    ]
    assert op.traits == ("AllTypesMatch<x,y>",)


@pytest.mark.parametrize(
    "hidden",
    ['def B : LLVM_IntrOp<D, "b">;', "def B : Op<D, Absent.name>;", "def B : Op<D, ; def C;"],
)
def test_a_dialect_with_ops_that_we_cannot_see_is_not_complete(hidden):
    assert inventory('def A : Op<D, "a">;').names("d", "op") == (("a",), True)
    assert inventory(f'def A : Op<D, "a">; {hidden}').names("d", "op") == (("a",), False)


@pytest.mark.parametrize(
    "text",
    [
        "class A : A; def X : A;",
        "multiclass M { defm a : M; defm b : M; } defm X : M;",
        "foreach i = 0...99999 in foreach j = 0...99999 in def X#i#j;",
        'def X : Op<D, !foldl("ab", !range(99), all, x, all # all)>;',
        "def X : Op<D, !interleave(!listsplat(1, 999999999), 1)>;",
        "def X : Op<D, " + "[" * 5000,
    ],
)
def test_endless_evaluation_is_cut_off(text):
    assert inventory(text).names("d", "op") == ((), False)


WORDS = """def class defm multiclass let in foreach if then defvar X Y Op D Pass < > { } [ ] ( ) ; :
    , = # . ... ? 1 -1 "s" $a ins !if !con !foreach !cast !cond int arguments [{ }] /* \""""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=40))
def test_any_text_can_be_read(words):
    found = inventory('def A : Op<D, "a">;' + " ".join(words))
    assert "a" in found.names("d", "op")[0]
    assert found.named("d.a", "op")


STATEMENTS = (
    "def A;",
    "def /* class */ B // c\n : C<[{ def ; }]>;",
    "class/**/C<int n> { int m = !if(n, 1, 2); }",
    "multiclass M { def _x; }",
    "defm E : M;",
    'def F # "g";',
    'def "H";',
    "defvar i = 1;",
    "defset list<list<C>> J = { def K; }",
    "let n = 1 in { def L {} }",
    "foreach n = [1] in def N # n;",
    "if true then def O;",
    "def : C<1>;",
    "/* a /* nested */ def */ def 1P;",
)


@given(st.lists(st.sampled_from(STATEMENTS), unique=True), st.sampled_from(["", " ", "\n"]))
def test_another_file_finds_every_name(statements, gap):
    files = view({"a.td": gap.join(statements), "b.td": 'include "a.td"'})
    made, other = files.derived(File, "a.td").made, files.derived(File, "b.td")
    for name in filter(None, made.values):
        assert other.find_value(name, "b.td") is made.values[name].get()
    assert {f"class {name}" for name in made.classes} <= defined_names(gap.join(statements))
