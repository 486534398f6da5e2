"""How English builds words: what makes `retune` a word though no list has it."""

import functools

from docwitness_rules.checks.spelling.edits import VOWELS
from docwitness_rules.checks.spelling.lexicon import (
    BEFORE_NOUN,
    BEFORE_VERB,
    CACHED_WORDS,
    facts_of,
    is_english,
    is_in_use,
    pair_uses,
)

DETERMINERS = frozenset("a an the this these those its their our your each every any all".split())
PREPOSITIONS = frozenset("of in on at to by for from with into as than between within".split())
MODALS = frozenset("can cannot could should would will must might may shall".split())
FUNCTION_WORDS = frozenset(
    "and or but if when that which is are was were be been has have not it we you so".split()
).union(DETERMINERS, PREPOSITIONS, MODALS)

PREFIXES = tuple(
    "re un de pre post sub super non multi auto co mis over under inter intra bi tri semi meta"
    " micro macro hyper up down out in dis anti mono poly pseudo uni".split()
)
SUFFIXES = tuple(
    "s es ed ing er ers or ors able ability ly ness less wise like ful ish ize ized izes izing"
    " izer ization ify ified ation ations ion ions al ity ee ees".split()
)
# Base, past tense and past participle, for the irregular verbs of technical writing.
IRREGULAR = {
    base: (past, participle)
    for base, past, participle in map(
        str.split,
        """begin began begun, bind bound bound, break broke broken, bring brought brought,
        build built built, catch caught caught, choose chose chosen, cut cut cut, do did done,
        draw drew drawn,
        drive drove driven, feed fed fed, find found found, freeze froze frozen, give gave given,
        grow grew grown, hide hid hidden, hold held held, keep kept kept, know knew known,
        lose lost lost, make made made, mean meant meant, meet met met, override overrode
        overridden, overwrite overwrote overwritten, put put put, read read read, rebuild rebuilt
        rebuilt, reset reset reset, rewrite rewrote rewritten, run ran run, see saw seen,
        send sent sent, set set set, show showed shown, shrink shrank shrunk, spend spent spent,
        split split split, take took taken, throw threw thrown, write wrote written""".split(","),
    )
}
IRREGULAR_PLURALS = {"child": "children", "index": "indices", "vertex": "vertices"}
PAST_TO_BASE = {past: base for base, forms in IRREGULAR.items() for past in forms if past != base}


def stems(word: str, suffix: str) -> list[str]:
    """What the word would be without the suffix, by the rules of spelling."""
    stem = word.removesuffix(suffix)
    if stem == word or len(stem) < 2:
        return []
    if stem[-1] == "i" and suffix[0] != "i":
        return [stem if suffix == "s" else stem[:-1] + "y"]
    hisses = stem.endswith(("s", "x", "z", "ch", "sh"))
    if suffix == "s":
        return [] if hisses or (stem[-1] == "y" and stem[-2] not in VOWELS) else [stem]
    if suffix == "es":
        return [stem] if hisses or stem[-1] == "o" else []
    if suffix[0] not in VOWELS:
        return [stem]
    return [stem + "e", stem, *([stem[:-1]] if stem[-1] == stem[-2] else [])]


def irregular_form(word: str) -> str | None:
    """What was meant by a badly built form: `built` for `builded`, `relies` for `relys`."""
    if lacks_apostrophe(word):
        return word.replace("'", "")[:-1] + "'t"
    if word.endswith("s"):
        is_regular = stems(word, "s") or not is_english(word[:-1])
        return IRREGULAR_PLURALS.get(word[:-1]) or (None if is_regular else with_s(word[:-1]))
    return next((IRREGULAR[stem][1] for stem in stems(word, "ed") if stem in IRREGULAR), None)


def lacks_apostrophe(word: str) -> bool:
    """`doesnt`, or `does'nt`."""
    bare = word.replace("'", "")
    return bare.endswith("nt") and is_english(bare[:-1] + "'t") and not is_english(word)


def _uses(word: str, shortest: int) -> int:
    return facts_of(word).uses + 1 if len(word) >= shortest and is_in_use(word) else 0


def uses_without_prefix(word: str) -> int:
    """How common the word is once a prefix is taken off; 0 if no word is left."""
    if not word.startswith(PREFIXES):
        return 0
    return max((_uses(word[len(p) :], 3) for p in PREFIXES if word.startswith(p)), default=0)


def uses_without_suffix(word: str) -> int:
    if not word.endswith(SUFFIXES) or irregular_form(word):
        return 0
    found = (stem for suffix in SUFFIXES if word.endswith(suffix) for stem in stems(word, suffix))
    return max((_uses(stem, 3) or uses_without_prefix(stem) for stem in found), default=0)


def uses_as_compound(word: str) -> int:
    """How common the rarer half is, if the word is made of two."""
    cuts = (i for i in range(3, len(word) - 2) if _uses(word[:i], 3))
    return max((min(_uses(word[:i], 3), _uses(word[i:], 3)) for i in cuts), default=0)


def is_british(word: str) -> bool:
    """Whether it is an `-ise` or `-our` form of a word that is known in its American form."""
    if "is" not in word and "our" not in word:
        return False
    forms = [word.replace(f"is{vowel}", f"iz{vowel}") for vowel in "aei"]
    forms.append(word.replace("our", "or") if "our" in word[3:] else word)
    return any(form != word and (is_in_use(form) or facts_of(form).in_prose >= 2) for form in forms)


def _commonest(forms: list[str]) -> str | None:
    return max(filter(is_english, forms), key=lambda form: facts_of(form).uses, default=None)


@functools.lru_cache(CACHED_WORDS)
def with_s(word: str) -> str | None:
    """The plural of a noun, or the third person of a verb."""
    if word == "have":
        return "has"
    return _commonest(
        [word + "s", *(f for f in (word + "es", word[:-1] + "ies") if word in stems(f, "es"))]
    )


@functools.lru_cache(CACHED_WORDS)
def participle(verb: str) -> str | None:
    if verb in IRREGULAR:
        return IRREGULAR[verb][1]
    forms = verb + "ed", verb + "d", verb + verb[-1] + "ed", verb[:-1] + "ied"
    return _commonest([form for form in forms if verb in stems(form, "ed")])


@functools.lru_cache(CACHED_WORDS)
def uses_as_verb(word: str) -> int:
    return pair_uses(BEFORE_VERB, word)


def uses_as_noun(word: str) -> int:
    return pair_uses(BEFORE_NOUN, word)


def is_verb(word: str) -> bool:
    return uses_as_verb(word) >= 4 and is_english(word)


def is_noun(word: str) -> bool:
    """Whether it is a noun far more often than a verb."""
    return uses_as_noun(word) > 10 * uses_as_verb(word) and with_s(word) is not None


def _verb_without(word: str, suffix: str) -> str | None:
    if not word.endswith(suffix):
        return None
    return max(filter(is_verb, stems(word, suffix)), key=uses_as_verb, default=None)


@functools.lru_cache(CACHED_WORDS)
def base_of_third_person(word: str) -> str | None:
    return "have" if word == "has" else _verb_without(word, "s") or _verb_without(word, "es")


@functools.lru_cache(CACHED_WORDS)
def base_of_past(word: str) -> str | None:
    return PAST_TO_BASE.get(word) or _verb_without(word, "ed")
