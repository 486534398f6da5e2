"""The screen before `read_blocks` loses nothing."""

import random

from docwitness_rules.text.blocks import may_hold_blocks, read_blocks
from docwitness_rules.text.parts import Prose

PIECES = "``` ~~~ @code \\code @verbatim \\verbatim <pre> <code> </pre> :: code-block:: a".split()


def test_passages_that_are_passed_over_hold_no_block():
    choose, passed_over = random.Random(0), 0
    for _ in range(3000):
        text = "".join(choose.choices([*PIECES, ".. ", "\n", " ", "@", ":"], k=3))
        markup = choose.choice(["markdown", "doxygen", "docstring", "plain"])
        passages = [Prose(0, text, markup, "doc"), Prose(99, "a", markup, "doc")]
        if not may_hold_blocks(passages):
            passed_over += 1
            assert read_blocks(passages[0]) == [], text
    assert passed_over > 100
