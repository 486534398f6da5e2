"""A search that starts from a clue finds what the plain search does."""

import random
import re

import pytest

from docwitness_rules.checks.option.rules.unknown_setting import IN_NAME, NAME
from docwitness_rules.code.cpp.variables import BEFORE_STEP, STEP, numbers_in
from docwitness_rules.code.words import words_in
from docwitness_rules.searching import on_lines_with


def texts(pieces):
    rng = random.Random(0)
    return ["".join(rng.choices(pieces, k=rng.randrange(14))) for _ in range(2000)]


@pytest.mark.parametrize(("clue", "pattern"), [(IN_NAME, NAME), (STEP, BEFORE_STEP)])
def test_the_lines_with_a_clue_have_all_matches(clue, pattern):
    found = 0
    for text in texts(["NN", "_", "_LOG", "-D", "1", "x", " ", "\n", "++", "--", "$", "*"]):
        spans = [match.span() for match in pattern.finditer(text)]
        assert [match.span() for match in on_lines_with(clue, pattern, text)] == spans, text
        found += len(spans)
    assert found > 20


def test_a_comparison_with_a_number_is_found_from_its_end():
    forwards = re.compile(r"\b(\w++)(?=\s*+(?:[<>]=?|[=!]=)\s*+-?\d)")
    for text in texts(["n", "i2", "0", "-", "<", ">", "=", "!", " ", "\n", "(", "=="]):
        assert numbers_in(text) == set(forwards.findall(text)), text


def test_a_table_of_numbers_hides_no_word_and_makes_none():
    source = b"int weights[] = {" + b"-12, 0.5,\n" * 40 + b"0x1F, 1e5, LAST};"
    assert sorted(words_in(source)) == ["LAST", "int", "weights"]
