"""A word written twice in a row, also across a line break.

English that doubles a word on purpose (`that that`, `long long`), a name followed by its
description, a heading followed by its text, and the columns of a table are left alone.
"""

from collections.abc import Iterator
from itertools import compress, count, islice
from operator import eq

from docwitness_rules.checks.spelling.lexicon import BREAK, facts_of, is_english, pair_uses
from docwitness_rules.checks.spelling.masks import is_prose
from docwitness_rules.checks.spelling.morphology import FUNCTION_WORDS, is_noun
from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "spelling/repeat",
    "warning",
    __doc__,
    (
        Example({"io.py": "# Flush the the rows.\n"}, (("the the", "the"),)),
        Example({"io.h": "// Rows are kept in\n// in the cache.\n"}, (("in\n// in", "in"),)),
        Example({"io.h": "/// @param size size of a long long in bytes\n"}),
    ),
)
DOUBLED_ON_PURPOSE = frozenset(
    "that had long very many much really far so no yes bye ha blah bla etc foo bar well now "
    "there more again over out zero type meta inner outer sub".split()
)
# `Passed in in rows`, `turn it on on Linux`, `what it is is`, `looks at at most two`.
MAY_END_A_CLAUSE = lazy_regex(
    r"(?i)\b(?:(?:log|sign|pass|fill|buil[dt]|plug|check|opt|feed|fed|read|swap)\w* (?:\w+ )?in"
    r"|(?:turn|switch|rel[iy]|depend|operat|work|run|later|so)\w* (?:\w+ )?on|look\w* at"
    r"|what (?:\w+ ){1,3}(?:is|do)|(?:refer|point)\w* to|(?:account|look|wait|ask)(?:ed|ing) for)\Z"
)
# `All all to all ops`, `a step step by step`.
STARTS_A_TERM = lazy_regex(r"(\w+) (?:to|by) \1\b|all (?:reduce|gather)")
OPENERS = frozenset(map(str.capitalize, FUNCTION_WORDS - {"a"}))
# A sentence that was pasted into another keeps its capital: `for details, see See [1]`.
RESTARTS = frozenset(("See", "The"))
CAPITALISED = OPENERS | RESTARTS
GAP = lazy_regex(r"[ \t]*+\n[ \t]*+| {1,2}")
# A pair that the corpus has this often, for the word's frequency, is a term: `function function`.
IDIOM_USES, IDIOM_SHARE = 12, 400
# The first `the` of two is often one of these: `according the the key`.
MISTYPED_AS_THE = ("to", "then", "that", "than", "of", "in", "for", "with")
# How many times commoner one reading must be for the fix to follow it.
CLEAR_LEAD = 8


def repeats(words: Words) -> Iterator[Contradicted]:
    tokens = words.tokens
    equal = compress(count(), map(eq, tokens, islice(tokens, 1, None)))
    doubled = [i for i in equal if tokens[i].isalpha()]
    for i in words.where(CAPITALISED):
        word = tokens[i].lower()
        if tokens[i + 1] == word and tokens[i] in OPENERS:
            doubled.append(i)
        if tokens[i - 1] == word and tokens[i] in RESTARTS:
            doubled.append(i - 1)
    # Three in a row are data, or a diagram.
    twice = (i for i in sorted(doubled) if tokens[i - 1 : i + 3].count(tokens[i + 1]) < 3)
    for _, first in words.at(i for i in twice if _is_seldom_doubled(tokens[i + 1].lower())):
        if (second := _second(first)) and _is_a_mistake(first, second):
            yield _finding(first, second)


def _is_seldom_doubled(word: str) -> bool:
    if word in DOUBLED_ON_PURPOSE or not is_english(word):
        return False
    if word in FUNCTION_WORDS:
        return True
    usual = max(IDIOM_USES, facts_of(word).uses / IDIOM_SHARE)
    return len(word) > 2 and pair_uses(word, word) < usual


def _second(first: Word) -> Word | None:
    gap = GAP.match(first.passage.text, first.end)
    if not gap:
        return None
    second = first.other(gap.end(), gap.end() + len(first.text))
    restarts = second.text in RESTARTS and first.text == second.text.lower()
    return second if restarts or second.text == first.text.lower() else None


def _is_a_mistake(first: Word, second: Word) -> bool:
    word, wraps = second.text.lower(), "\n" in first.passage.text[first.end : second.start]
    if not (first.stands_apart() and second.stands_apart()):
        return False
    # A line that holds little but the first word is a heading or a name.
    if wraps and second.text in RESTARTS:
        return False
    if wraps and (first.previous == BREAK or second.line_after.lstrip().startswith((":", "="))):
        return False
    if STARTS_A_TERM.match(word + second.line_after):
        return False
    if MAY_END_A_CLAUSE.search(first.sentence_before() + word) or not first.words_of_line:
        return False
    return _reads_as_prose(first, second, wraps) and is_prose(first) and is_prose(second)


def _reads_as_prose(first: Word, second: Word, wraps: bool) -> bool:
    """A variable `a`, and a noun, are often a name followed by its description."""
    if second.text == "a":
        beside = pair_uses(first.previous.lower(), "a"), pair_uses("a", second.next)
        return BREAK not in (first.previous, second.next) and min(beside) > IDIOM_USES
    if second.text in FUNCTION_WORDS:
        return True
    # `A module with name name` means the parameter.
    if second.text == "name" and (second.next == BREAK or second.next in FUNCTION_WORDS):
        return False
    if first.previous == BREAK and not first.before.endswith(", "):
        return False
    if wraps:
        # Comments drop the full stop, and the next line may start with what this one ended on.
        return second.text.endswith(("ed", "ly"))
    return not is_noun(second.text) or len(first.words_of_line) > 2


def _finding(first: Word, second: Word) -> Contradicted:
    word, fix, previous = second.text.lower(), first.text, first.previous.lower()
    # Each of these is a typo for the other more often than a repeat.
    if word == "it" and pair_uses("is", second.next) > pair_uses("it", second.next):
        fix = f"{fix} is"
    elif first.text == "Is":
        fix = "It is"
    elif first.text == "the" and previous != BREAK:
        rival = max(MISTYPED_AS_THE, key=lambda other: pair_uses(previous, other))
        if pair_uses(previous, rival) > CLEAR_LEAD * (pair_uses(previous, "the") + 1):
            fix = f"{rival} the"
    start, end = first.span[0], second.span[1]
    # Joining lines is left to a person: what stands between them may be a comment's marker.
    safe = word == "the" and first.after.startswith(" the") and _is_only_a_repeat(previous)
    message = f"`{word}` is written twice"
    return Contradicted(RULE.id, start, end, message, fix, cause=word, safe=safe)


def _is_only_a_repeat(previous: str) -> bool:
    """Whether `the` follows this word so much more often than its rivals that none was meant."""
    rivals = sum(pair_uses(previous, other) for other in MISTYPED_AS_THE)
    return previous != BREAK and pair_uses(previous, "the") > CLEAR_LEAD * (rivals + 1)
