"""A screen never rules out a text that its pattern matches."""

import random
import re

import pytest

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen, loosened

ATOMS = [
    *"ab1 ]",
    r"\w",
    r"\s",
    r"\d",
    r"\.",
    r"\(",
    ".",
    "[^a]",
    r"[\](|]",
    "[]a]",
    r"\u00d7",
    "≥",
]
POSITIONS = ["^", "$", r"\b", r"\B", r"\A", r"\Z", "(?<=a)", r"(?<!\w)", "(?P=g)"]
OPENINGS = ["(", "(?:", "(?>", "(?=", "(?!", "(?i:", "(?s:", "(?(g)"]
REPEATS = ["", "", "", "*", "+", "?", "*+", "++", "?+", "*?", "{2}", "{0,2}", "{,2}", "{1,3}+"]


def pattern(rng, depth):
    parts = []
    for _ in range(rng.randrange(1, 4)):
        if depth and rng.random() < 0.4:
            inner = "|".join(pattern(rng, depth - 1) for _ in range(rng.randrange(1, 3)))
            parts.append(f"{rng.choice(OPENINGS)}{inner}){rng.choice(REPEATS[:6])}")
        elif rng.random() < 0.2:
            parts.append(rng.choice(POSITIONS))
        else:
            parts.append(rng.choice(ATOMS) + rng.choice(REPEATS))
    return "".join(parts)


@pytest.mark.parametrize("seed", range(20))
def test_a_match_in_any_part_passes(seed):
    rng = random.Random(seed)
    flags = ["", "(?i)", "(?m)", "(?is)"]
    patterns = {
        f"p{number}": re.compile(f"{rng.choice(flags)}(?P<g>a)?{pattern(rng, 2)}")
        for number in range(20)
    }
    screen = Screen(**{name: [one] for name, one in patterns.items()})
    for _ in range(100):
        text = "".join(rng.choices("aaabbA11  .(]\n" * 3 + "\v\u00d7é", k=rng.randrange(8)))
        part = text[rng.randrange(3) :][: rng.randrange(8)]
        matching = {name for name, one in patterns.items() if one.search(part)}
        assert matching <= set(screen.passing(text))


def test_it_names_only_the_groups_that_may_match():
    screen = Screen(rank=[re.compile(r"\b\dD\b"), re.compile("rank")], sign=[re.compile("(?i)pos")])
    assert list(screen.passing("A plain tensor.")) == []
    assert set(screen.passing("A 2D tensor of rank 2.")) == {"rank"}
    assert set(screen.passing("Positive.")) == {"sign"}


def test_what_re2_lacks_is_left_out():
    assert loosened(r"(?<!\w)(?P<n>\d{1,3}+)(?>px|em)++\Z") == r"(?:)(?:\d+)(?:px|em)+(?:)"


@pytest.mark.filterwarnings("ignore:Possible nested set")
@pytest.mark.parametrize("compiled", [re.compile, lazy_regex])
@pytest.mark.parametrize(
    ("pattern", "flags", "text"),
    [
        ("rank", re.IGNORECASE, "Rank"),
        ("a.b", re.DOTALL, "a\nb"),
        ("a b  # (a remark", re.VERBOSE, "ab"),
        ("(?x) a b", 0, "ab"),
        ("(?i)(?x: a b)c", 0, "ABC"),
        (r"(?a)\w(?#a remark)b", 0, "ab"),
        (r"\\underline", 0, r"\underline"),
        (r"[\\ubeef]", 0, "b"),
        (r"\u0041\U00000042[\u0043]\N{DIGIT ONE}", 0, "ABC1"),
        (r"a\101", 0, "aA"),
        (r"x\≥?y", 0, "xy"),
        ("a{}b", 0, "a{}b"),
        ("[a[:digit:]]", 0, "d]"),
        (r"[\b,]", 0, ","),
    ],
)
def test_a_pattern_is_read_as_python_reads_it(compiled, pattern, flags, text):
    assert re.search(pattern, text, flags)
    assert list(Screen(one=[compiled(pattern, flags)]).passing(text)) == ["one"]
