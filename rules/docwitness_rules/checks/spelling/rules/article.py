"""`a` before a vowel sound, or `an` before a consonant sound.

Where the sound is open to choice, as in `a SQL query` or `an historic`, either is accepted.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.spelling.edits import VOWELS
from docwitness_rules.checks.spelling.lexicon import BREAK, is_english, pair_uses
from docwitness_rules.checks.spelling.masks import is_prose
from docwitness_rules.checks.spelling.memo import memoised
from docwitness_rules.checks.spelling.morphology import FUNCTION_WORDS, base_of_third_person
from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "spelling/article",
    "warning",
    __doc__,
    (
        Example({"ir.h": "// Fold a expression into an constant.\n"}, (("a", "an"), ("an", "a"))),
        Example({"ir.h": "// Multiply a and b for an hour, with a unit stride.\n"}),
    ),
)
VOWEL_SOUND = lazy_regex(
    r"a|e(?![uw])|i|o(?!n(?:ce|e))|un(?!i|an|ary)|uni(?:n|mp|den)|u[^aeioun][^aeiou]|hour|honest"
)
CONSONANT_SOUND = lazy_regex(
    r"[b-df-gj-np-tvwyz]|h(?!our|on|eir|ist|erb)|eu|on(?:ce|e)|us[eau]|uni[fotqv]|unary|uti"
)
# These letters begin with the same kind of sound, whether they are spelt out or spoken.
PLAIN_INITIALS = frozenset("aeiobcdgjkpqtvwz")
FOLLOWING = lazy_regex(r"[ \t]*\n?[ \t]*([A-Za-z][A-Za-z0-9]+)(?=[\s.,;)-]|:\s|\Z)")
OTHER = {"a": "an", "A": "an", "an": "a", "An": "a"}
# A pair that the corpus has less often may itself be a mistake there.
MIN_USES = 3


def articles(words: Words) -> Iterator[Contradicted]:
    tokens = words.tokens
    wrong = (i for i in words.where(OTHER) if _due_before(tokens[i + 1]) == OTHER[tokens[i]])
    for _, article in words.at(wrong):
        following, due = FOLLOWING.match(article.after), OTHER[article.text]
        if not (following and _is_spoken_as_spelt(following[1], due)):
            continue
        # Where there is a B, there is a matrix A: `A operand storage`.
        if article.text == "A" and "B" in words.distinct:
            continue
        if _is_an_article(article, following):
            fix, pair = _fix(article, due), f"{article.text} {following[1]}"
            message = f"`{pair}` should be `{fix} {following[1]}`"
            yield Contradicted(RULE.id, *article.span, message, fix, claim=pair, cause=pair.lower())


def _fix(article: Word, due: str) -> str:
    previous = article.previous.lower()
    if article.text == "an" and pair_uses(previous, "and") > 20 * pair_uses(previous, "a"):
        return "and"
    return due.capitalize() if article.text[0].isupper() else due


@memoised
def _due_before(token: str) -> str | None:
    word = token.lower()
    return "an" if VOWEL_SOUND.match(word) else "a" if CONSONANT_SOUND.match(word) else None


def _is_spoken_as_spelt(word: str, due: str) -> bool:
    lower = word.lower()
    if word[1:].islower() and is_english(lower) and not VOWELS.isdisjoint(lower):
        return _is_usual(due, lower) or not word.islower()
    return lower[0] in PLAIN_INITIALS and (not word.islower() or _is_usual(due, lower))


def _is_usual(article: str, word: str) -> bool:
    """Not before a verb, as in `a equals b`, nor where people write both, as in `a url`."""
    least = MIN_USES * max(pair_uses(OTHER[article], word), 1)
    return pair_uses(article, word) >= least and not base_of_third_person(word)


def _is_an_article(article: Word, following: re.Match[str]) -> bool:
    """And not a variable: `a and b`, `matrix A operand`."""
    hyphenated = article.after[following.end() :].startswith("-")
    if following[1].lower() in FUNCTION_WORDS and not hyphenated:
        return False
    if article.line_before[-1:] not in ' \t("' or not is_prose(article):
        return False
    if article.text == "A":
        return article.opens_a_sentence() and article.next != BREAK
    if article.text.lower() == "an":
        return True
    previous = article.previous.lower()
    if previous == BREAK:
        return len(article.words_of_line) >= 2
    return pair_uses(previous, "an") >= MIN_USES
