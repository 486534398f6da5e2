"""The tables, the cost of edits, and the positions of words."""

import math
import random

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from docwitness_rules.checks.spelling import edits
from docwitness_rules.checks.spelling.corrections import corrections
from docwitness_rules.checks.spelling.hash_file import HashFile, packed
from docwitness_rules.checks.spelling.lexicon import (
    SIZES,
    SPREADS,
    WordFacts,
    facts_of,
    is_english,
    suggestible,
)
from docwitness_rules.checks.spelling.memo import memoised
from docwitness_rules.checks.spelling.words import Words
from support import document, scan_files

WORDS = st.text("abet", min_size=1, max_size=7)
PIECES = "the The a an recieve it's will returns @retrun CHECK:".split()
PIECES += "`$'-.(\u00e9\u2019\u00a0\U0001f600"
TEXTS = st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "// ", "```c\n"]), max_size=40).map(
    "".join
)


def test_a_table_gives_back_what_was_packed(tmp_path):
    values = {f"word{number}": {number + 1, number % 7 + 1} for number in range(3000)}
    (tmp_path / "a.bin").write_bytes(packed((key, v) for key in values for v in values[key]))
    table = HashFile(str(tmp_path / "a.bin"))
    assert {key: table.gather([key]) for key in values} == values
    assert all(table.get(key) == max(values[key]) for key in values)
    assert (table.get("absent"), table.gather(["absent"])) == (0, set())


@given(
    st.sampled_from(SIZES), st.booleans(), st.integers(0, 10**6), *[st.sampled_from(SPREADS)] * 2
)
def test_an_entry_survives_packing(size, proper, uses, in_prose, in_names):
    facts = WordFacts(size, proper, uses, in_prose, in_names)
    unpacked = WordFacts.unpack(facts.pack())
    assert unpacked._replace(uses=uses) == facts
    assert abs(unpacked.uses - uses) <= (uses + 1) / 5


@given(WORDS, WORDS, st.integers(1, 3))
def test_words_within_the_edit_distance_have_a_cost(typed, meant, most_edits):
    distance, cost = OSA.distance(typed, meant), edits.cost(typed, meant, most_edits)
    assert (cost == 0) == (distance == 0)
    # Swapping over a letter, or dropping a syllable, counts once for us and twice for OSA.
    assert distance <= 2 * most_edits if cost < math.inf else distance > most_edits


def test_likely_typos_cost_less():
    typos = ("bufer", "bfufer", "buffwr", "buffpr", "zuffer")
    costs = [edits.cost(typed, "buffer", 1) for typed in typos]
    assert costs == sorted(set(costs))


def test_one_typo_in_a_common_word_is_traced_back():
    choose = random.Random(0)
    common = [word for word in suggestible() if facts_of(word).uses > 500 and len(word) > 6]
    for word in choose.sample(common, 300):
        i = choose.randrange(1, len(word) - 1)
        typo = choose.choice(["", word[i] * 2, "e", word[i] + "r"])
        typed = word[:i] + typo + word[i + 1 :]
        assert typed == word or word in [correction.word for correction in corrections(typed)]


def test_keys_that_clash_hide_no_common_word():
    assert [
        word for word in "mentions the matrix colour color".split() if not is_english(word)
    ] == []


@given(TEXTS, st.sampled_from(["a.md", "a.h"]), st.integers(1, 3))
def test_every_token_is_found_in_its_place(text, path, step):
    words = Words(document(path, text))
    indexes = [i for i, token in enumerate(words.tokens) if token.isalpha()][::step]
    placed = list(words.at(indexes))
    assert [words.document.text[slice(*word.span)] for _, word in placed] == [
        words.tokens[i] for i in indexes
    ]
    assert len({word.span for _, word in placed}) == len(indexes)


@given(TEXTS, st.sampled_from(["a.md", "a.h"]))
def test_every_finding_has_a_fix_that_changes_it(text, path):
    for finding in scan_files({path: text}, "spelling").findings:
        assert finding.fix and finding.fix != finding.text


def test_a_memo_answers_again_until_it_is_full():
    asked = []
    upper = memoised(lambda token: asked.append(token) or token.upper(), 2)
    assert "".join(map(upper, "ababca")) == "ABABCA"
    assert asked == list("abca")
