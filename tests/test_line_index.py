import random

import pytest

from docwitness_rules import line_index
from docwitness_rules.line_index import LineIndex


@pytest.mark.parametrize("block", [1, 2, 7, 512])
def test_rows_and_starts_are_those_of_splitting_the_text(monkeypatch, block):
    monkeypatch.setattr(line_index, "BLOCK", block)
    chance = random.Random(block)
    for _ in range(200):
        text = "".join(chance.choices("a\n\u00e9\f", k=chance.randrange(30)))
        index = LineIndex(text)
        starts = [0, *(offset + 1 for offset, mark in enumerate(text) if mark == "\n")]
        rows = range(-1, len(starts) + 2)
        assert [index.start_of(row) for row in rows] == [0, *starts, len(text), len(text)]
        for offset in range(len(text) + 3):
            assert index.row_of(offset) == text[:offset].count("\n")
