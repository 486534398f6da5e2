import random

import pytest

from docwitness_rules.dialects.tosa.syntax.parser import parse
from docwitness_rules.dialects.tosa.syntax.tokens import tokenize
from docwitness_rules.ops.interpreter import tree

PROGRAM = """\
ERROR_IF(rank(shape) < 1 && !PRO-INT);
for_each(0 <= n < N, 0 <= c < C) {
    acc_t total = maximum<acc_t> - 1;
    for (int32_t i = 0; i < shape[axis]; i++) {
        if (is_same<in_t,i8_t>() &&
            total > 0) {
            total = (acc_t)load<in_t>(data, [n, i]) >> 2;
        } else {
            total += flag ? 1 : 0;
        }
    }
    store(total);
}
"""


def outline(text):
    return [type(node) for node in tree.walk(parse(text, library=False).body)]


def faults(text, library=False):
    return [(fault.message, fault.replacement) for fault in parse(text, library=library).faults]


def test_the_dialect_is_read_whole():
    assert faults(PROGRAM) == [] and tree.Opaque not in outline(PROGRAM)


@pytest.mark.parametrize(
    ("right", "wrong", "message", "replacement"),
    [
        ("store(total);", "store(total)", "lacks its `;`", ";"),
        ("store(total);", "store(total;", "never closed", ")"),
        ("store(total);", "store(total));", "closes nothing", ""),
        ("[n, i]", "[n, i", "never closed", "]"),
        ("i8_t>()", "i8_t()", "list of types", ">"),
        ("? 1 : 0", ": 1 ? 0", "swapped", "? 1 :"),
        ("acc_t total", "acc_t. total", "astray", ""),
        ("c < C", "c > C", "no range", "<"),
        ("i++) {", "i++)", "lacks its `{`", " {"),
        ("0;\n        }", "0;", "never closed", None),
        ("total);\n}", "total);", "never closed", None),
    ],
)
def test_a_slip_is_reported_and_read_as_it_was_meant(right, wrong, message, replacement):
    text = PROGRAM.replace(right, wrong)
    [(found, fix)] = faults(text)
    assert message in found and fix == replacement
    assert outline(text) == outline(PROGRAM)


@pytest.mark.parametrize(
    "text",
    [
        "total = sum(a[k] for all k);",
        "tensor_t *t = new tensor_t;",
        "switch (mode) {\n  case 1:\n    break;\n}",
        "for_each(N > i >= 0) {}",
        "enum mode_t = {\n  up,\n  down\n};",
        "int32_t unsized[];",
        "Add up all of the values.",
    ],
)
def test_unknown_notation_is_no_fault(text):
    assert faults(text) == [] and tree.Opaque in outline(text)


def test_a_listing_may_do_without_semicolons():
    assert faults("a = 1\nb = 2\nc = 3;\n") == []
    assert len(faults("a = 1\nb = 2\nc = 3;\nd = 4;\n")) == 2


def test_a_library_may_describe_a_function_in_words():
    text = "int nearest(float f)\n  Rounds f (somehow.\n\nint one() {\n  return 1\n}\n"
    assert [function.name for function in parse(text, library=True).functions] == ["nearest", "one"]
    assert faults(text, library=True) == [("this statement lacks its `;`", ";")]


def test_the_loss_of_any_bracket_is_noticed():
    for token in tokenize(PROGRAM):
        if token.text and token.text in "()[]{}":
            assert faults(PROGRAM[: token.start] + " " + PROGRAM[token.end :]), token


def test_damaged_text_never_raises_and_slips_lie_inside_it():
    chance, pieces = random.Random(1), PROGRAM.split(" ")
    for _ in range(400):
        words = pieces[: chance.randrange(len(pieces))]
        for _ in range(4):
            words.insert(chance.randint(0, len(words)), chance.choice([*pieces, *"{}()<>;:.'\0é"]))
        text = " ".join(words)
        for fault in parse(text, library=chance.random() < 0.5).faults:
            assert 0 <= fault.start <= fault.end <= len(text)


@pytest.mark.parametrize("opening", ["(", "[", "-", "if (a) ", "a<", "{"])
def test_deep_nesting_is_refused(opening):
    assert parse("x; " + opening * 3000, library=False).refusal
