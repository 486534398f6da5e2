"""Pairs of words that do not go together, such as `will executed` and `it's own`.

The first word says which form the second should have. The corpus says which words are verbs and
nouns, and must show that people write the corrected pair and hardly ever the given one.
"""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from docwitness_rules.checks.spelling.lexicon import accepted, pair_uses
from docwitness_rules.checks.spelling.masks import is_prose
from docwitness_rules.checks.spelling.memo import memoised
from docwitness_rules.checks.spelling.morphology import (
    FUNCTION_WORDS,
    IRREGULAR,
    MODALS,
    PAST_TO_BASE,
    PREPOSITIONS,
    base_of_past,
    base_of_third_person,
    is_noun,
    is_verb,
    participle,
    uses_as_noun,
    uses_as_verb,
    with_s,
)
from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.words import Words


class Mistake(NamedTuple):
    """What a word of a pair should be, and patterns for the text on each side of the pair."""

    fix: str
    before: str = ""
    after: str = ""
    first_is_wrong: bool = False

    def fits(self, before: str, after: str) -> bool:
        return bool(re.search(rf"(?:{self.before})\Z", before) and re.match(self.after, after))


NEGATIONS = "don't doesn't didn't won't can't shouldn't couldn't wouldn't".split()
COMPARATIVES = "rather less more greater larger smaller bigger higher lower fewer faster".split()
SUBJECTS = "function method class pass file module example tutorial test option".split()
# Without one of these before it, a pair that starts with such a word is never wrong.
BEFORE_IT = "If if When when because Since since so but Then then unless".split()
BEFORE_A_SUBJECT = ["This", "The following"]
BEFORE_THAT = "function method class pass helper wrapper object framework operator".split()
BEFORE_OF = ["Number", "number"]
# A word, what it is mistaken for, and the next words that show it; any verb if none is given.
HOMOPHONES = {
    "its": ("it's", "a an the not been because too"),
    "your": ("you're", "a an the not going"),
    "their": ("there", "is are was were isn't aren't"),
    "there": ("their", "own"),
    "you're": ("your", "own"),
    "loose": ("lose", "the any their its"),
    "compliment": ("complement", "of"),
    "weather": ("whether", "or"),
    "cant": ("can't", ""),
    "wont": ("won't", ""),
}
# A word, what it is a slip for, the text before it that shows this, and the next words, if any do.
SLIPS = {
    "one": ("on", r"\b(?:[Dd]epend(?:s|ing|ent)?|[Bb]ased|rel(?:y|ies|ying)) ", "the a an its"),
    "he": ("the", r"\b(?:of|in|on|to|from|with|by|into|at|(?:[Aa]fter|[Bb]efore) \w+ing) ", ""),
    "alone": (
        "along",
        r"(?<!\blet )(?<!\bleave )(?<!\bleaves )(?<!\bstand )(?<=[a-z] )",
        "axis the",
    ),
    "do": ("does", r"\b(?:It|(?:This|Each|Every)(?: [a-z]++(?<!s)(?<!we)(?<!you))?) ", "not"),
}
# The corrected pair must outnumber the given one by this much.
OUTNUMBERS = 12
# For each first word. In a large repository, `to` has a few thousand.
CACHED_FOLLOWERS = 2**13

# The text around a pair has single spaces, and a full stop where its paragraph starts or ends.
OPENING = r"(?:[.:!?] |[@\\]brief )"
# `the can`, or a question: `should duplicates be kept`.
AFTER_A_SUBJECT = r"[\w)`'](?<!\bthe)(?<!\ba) "
# After `there is` and `there may be` comes a noun.
NOT_AFTER_THERE = "".join(
    rf"(?<!\b[Tt]here {verb})"
    for verb in ("", *(f"{v} " for v in (*sorted(MODALS), "has", "have")))
)
BEFORE_AN_OBJECT = r" (?:an?|the|this|these|those|its|their|any|all|how|whether)\b"
BEFORE_A_STOP = r" ?[.,;)]\.?(?: |\Z)"
BEFORE_A_PREPOSITION = rf" (?:{'|'.join(sorted(PREPOSITIONS - {'of', 'than'}))}) "
BEFORE_AN_ADVERB = r" (?:only|once|again|first|here|when|if|and|or|before|after|using|\w{4,}ly)\b"


def _after(phrases: list[str]) -> str:
    return rf"\b(?:{'|'.join(phrases)}) "


def _is_rarer(first: str, given: str, fix: str) -> bool:
    return pair_uses(first, fix) >= OUTNUMBERS * (pair_uses(first, given) + 0.3)


def _after_modal(first: str, word: str) -> Iterator[Mistake]:
    if word == "of":
        yield Mistake("have", after=r" (?:been|\w+ed)\b")
    elif base := base_of_third_person(word):
        if uses_as_verb(word) * OUTNUMBERS < uses_as_verb(base):
            yield Mistake(base, AFTER_A_SUBJECT, r"(?! (?:be|have|are)\b)")
    elif (base := base_of_past(word)) and uses_as_verb(word) * OUTNUMBERS < uses_as_verb(base):
        yield Mistake(base, AFTER_A_SUBJECT, BEFORE_AN_OBJECT)
        is_passive = participle(base) == word and pair_uses("be", word) * 8 > uses_as_verb(base)
        if first in MODALS or not is_passive:
            fix = f"be {word}" if is_passive else base
            yield Mistake(fix, AFTER_A_SUBJECT, f"{BEFORE_A_PREPOSITION}|{BEFORE_A_STOP}")


def _after_to(first: str, word: str) -> Iterator[Mistake]:
    if word in ("large", "big", "small", "many", "much", "few", "long", "short"):
        after = f" (?:to|for) |{BEFORE_A_STOP}"
        yield Mistake("too", r"\b(?:is|are|be|it's) (?:not )?", after, first_is_wrong=True)
    base = base_of_third_person(word)
    if not base or not _is_rarer(first, word, base):
        return
    if pair_uses(word, "a") + pair_uses(word, "the") > uses_as_noun(word):
        # Not after a participle: `the row pointed to holds the key`.
        before = r"(?:\bused|\w(?<!ed)(?<!wn)(?<!ten)(?<!points)(?<!refers)) "
        yield Mistake(base, before, " (?:an?|the) (?![:=])")


def _after_be(first: str, word: str) -> Iterator[Mistake]:
    base = PAST_TO_BASE.get(word, word)
    done = is_verb(base) and participle(base)
    if not (done and done != word and _is_rarer("be", word, done)):
        return
    if base != word:
        yield Mistake(done)
    elif _is_rarer("is", word, done) and word != "need":
        mostly_verb = uses_as_verb(word) * 3 > uses_as_noun(word)
        if first.startswith("be") and (mostly_verb or word in IRREGULAR):
            after = f"{BEFORE_A_PREPOSITION}|{BEFORE_A_STOP}|{BEFORE_AN_ADVERB}"
            yield Mistake(done, NOT_AFTER_THERE, after)
        elif first.startswith("be") or mostly_verb:
            yield Mistake(done, NOT_AFTER_THERE, BEFORE_A_PREPOSITION)


def _third_person(verb: str) -> str | None:
    """None also for a verb such as `set`, which may be in the past tense."""
    form = is_verb(verb) and with_s(verb)
    if not form or verb in IRREGULAR.get(verb, ()):
        return None
    return form if pair_uses("it", form) + pair_uses("that", form) >= OUTNUMBERS else None


def _after_it(first: str, word: str) -> Iterator[Mistake]:
    if (form := _third_person(word)) and _is_rarer("it", word, form):
        yield Mistake(form, _after(BEFORE_IT), "(?! be )")


def _after_subject(first: str, word: str) -> Iterator[Mistake]:
    if form := _third_person(word):
        yield Mistake(form, _after(BEFORE_A_SUBJECT), BEFORE_AN_OBJECT)


def _after_that(first: str, word: str) -> Iterator[Mistake]:
    if form := _third_person(word):
        subject = f"(?i:{'|'.join(BEFORE_THAT)})"
        qualifiers = rf"(?:(?!(?:{'|'.join(sorted(FUNCTION_WORDS))}) )[a-z]+(?<!s) ){{0,2}}"
        singular = rf"(?:{OPENING}(?:An? )?|\bis an? ){qualifiers}{subject} "
        yield Mistake(form, singular, "" if not is_noun(word) else BEFORE_AN_OBJECT)


def _after_we(first: str, word: str) -> Iterator[Mistake]:
    base = base_of_third_person(word)
    if base and _is_rarer("we", word, base):
        yield Mistake(base)


def _after_these(first: str, word: str) -> Iterator[Mistake]:
    plural = with_s(word)
    if plural and is_noun(word) and _is_rarer("these", word, plural):
        yield Mistake(plural, after=" (?:are|as|have|were|can|will|in) ")


def _after_it_is(first: str, word: str) -> Iterator[Mistake]:
    owned = pair_uses("its", word)
    if owned >= 5 and word not in FUNCTION_WORDS:
        is_owned = word == "own" or owned > 2 * (pair_uses("it's", word) + pair_uses("is", word))
        before = "" if is_owned else r"\b(?:of|to|from|with|in|into|by|on|at) "
        yield Mistake("its", before, first_is_wrong=True)


def _after_homophone(first: str, word: str) -> Iterator[Mistake]:
    meant, followers = HOMOPHONES[first]
    if word in followers.split() or (not followers and is_verb(word)):
        yield Mistake(meant, first_is_wrong=True)


def _after_comparative(first: str, word: str) -> Iterator[Mistake]:
    if word == "then":
        # `If it is greater then we stop` is right.
        amount = r" (?:(?:or|zero|one|two|once)\b|[-\d`])"
        yield Mistake("than", after="" if first == "rather" else amount)
        yield Mistake(
            "than", before=r"(?<!\bis )(?<!\bare )(?<!\bor )(?<!'s )", after=" (?:the|an?) "
        )


def _after_slip(first: str, word: str) -> Iterator[Mistake]:
    meant, before, followers = SLIPS[first]
    if not followers or word in followers.split():
        yield Mistake(meant, before, first_is_wrong=True)


def _after_of(first: str, word: str) -> Iterator[Mistake]:
    plural = is_noun(word) and with_s(word)
    if plural and pair_uses("of", plural) > max(pair_uses("of", word), OUTNUMBERS):
        yield Mistake(plural, _after(BEFORE_OF), BEFORE_A_STOP)


Test = Callable[[str, str], Iterator[Mistake]]
TESTS: dict[str, Test] = {
    **dict.fromkeys((*MODALS, *NEGATIONS), _after_modal),
    **dict.fromkeys(("be", "been", "being", "is", "are"), _after_be),
    **dict.fromkeys(SUBJECTS, _after_subject),
    **dict.fromkeys(COMPARATIVES, _after_comparative),
    **dict.fromkeys(HOMOPHONES, _after_homophone),
    **dict.fromkeys(SLIPS, _after_slip),
    "of": _after_of,
    "to": _after_to,
    "it": _after_it,
    "that": _after_that,
    "we": _after_we,
    "these": _after_these,
    "it's": _after_it_is,
}
FIRST_WORDS = frozenset((*TESTS, *map(str.capitalize, TESTS)))
_CUES: dict[Test, list[str]] = {
    _after_it: BEFORE_IT,
    _after_subject: BEFORE_A_SUBJECT,
    _after_that: BEFORE_THAT,
    _after_of: BEFORE_OF,
}
# By first word: how the token before it must end.
ENDINGS = {
    first: tuple(phrase.split()[-1].lower() for phrase in _CUES[TESTS[first.lower()]])
    for first in FIRST_WORDS
    if TESTS[first.lower()] in _CUES
}


@memoised
def _mistakes_after(first: str) -> Callable[[str], tuple[Mistake, ...]]:
    return memoised(functools.partial(_mistakes, first.lower()), CACHED_FOLLOWERS)


def _mistakes(first: str, second: str) -> tuple[Mistake, ...]:
    if second not in accepted() and second != "a":
        return ()
    return tuple(TESTS[first](first, second))


def ungrammatical(words: Words) -> Iterator[tuple[Word, str]]:
    """Each wrong word, and what it should be."""
    tokens = words.tokens
    doubtful = [
        i
        for i in words.where(FIRST_WORDS)
        if (tokens[i] not in ENDINGS or tokens[i - 1].lower().endswith(ENDINGS[tokens[i]]))
        and _mistakes_after(tokens[i])(tokens[i + 1])
    ]
    for index, first in words.at(doubtful):
        second = first.following()
        if second is None or second.text != tokens[index + 1]:
            continue
        around = first.sentence_before(), second.sentence_after()
        mistakes = _mistakes_after(first.text)(second.text)
        fitting = [mistake for mistake in mistakes if mistake.fits(*around)]
        if fitting and all(word.stands_apart() and is_prose(word) for word in (first, second)):
            yield first if fitting[0].first_is_wrong else second, fitting[0].fix
