"""A word that English does not have, and that is a likely typo for one that it does.

New typos are found as well as known ones. A word outside the lexicon is weighed against its nearest
corrections: by the kind of edit, how common both are, the words beside it, and whether the file or
the repository uses it as a name. Code, links, formulas, names and other languages are left alone.
To accept a word, add it to `words` in the configuration.
"""

import functools
from collections.abc import Iterator
from math import log1p

from docwitness_rules.checks.spelling import edits
from docwitness_rules.checks.spelling.coinage import is_coined, own_stems
from docwitness_rules.checks.spelling.corrections import Correction, corrections, in_case_of
from docwitness_rules.checks.spelling.features import Features, features, features_of_word
from docwitness_rules.checks.spelling.lexicon import CACHED_WORDS, MISSPELT, facts_of, is_english
from docwitness_rules.checks.spelling.masks import is_marked_up
from docwitness_rules.checks.spelling.model import shipped_model
from docwitness_rules.checks.spelling.morphology import lacks_apostrophe
from docwitness_rules.checks.spelling.suspects import Suspect, suspects, unknown_word_in
from docwitness_rules.checks.spelling.usage import Usage
from docwitness_rules.checks.spelling.vocabulary import MAX_DOUBT, doubt
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

RULE = Rule(
    "spelling/nonword",
    "warning",
    __doc__,
    (
        Example({"io.py": "# Flush the pendng rows.\n"}, (("pendng", "pending"),)),
        Example({"ops.md": "Permutaiton of two axes.\n"}, (("Permutaiton", "Permutation"),)),
        Example({"io.py": "# Flush the `pendng` rows, then retune the quantiser.\n"}),
    ),
)
# The log odds of a typo from which we report it, call it undecided, and fix it unattended.
REPORTED, UNDECIDED, CERTAIN = 1.0, -0.5, 4.5
# Added for a typo that published packages also make. The model is not told of these.
SEEN_BEFORE = 5.0
# Added where the file itself spells the word right, as the judge was fitted to few such cases.
MEANT_IN_FILE = 1.5
# Below this on its own, a word is a term wherever it stands.
SCREENED = -3.0
# How far the best correction must lead the next, for the fix to be safe.
CLEAR_LEAD, OVERWHELMING_LEAD = 4.5, 10.0
# A shorter word has too many neighbours for one correction to be certain.
SHORTEST_SAFE = 6
NAME_FEATURES = (
    "names something in the file",
    "capitalised within one",
    "quoted",
    "joined",
    "heads an entry",
)
# A term, or a new plural, is often one letter away from another word of its file.
TERM_FEATURES = "is listed as rare", "is a plural", "names something in the file"


def nonwords(words: Words, evidence: Evidence) -> Iterator[Verdict]:
    usage, undecided = Usage(words), set()
    for suspect in suspects(words, is_doubtful):
        word, typed = suspect.word, suspect.word.text.lower()
        if typed in evidence.config.words or usage.roles(word)["identifier"]:
            continue
        if not _is_a_known_typo(typed) and is_coined(suspect, usage):
            continue
        measured = features(suspect, usage)
        odds = shipped_model("judge").log_odds(measured) + SEEN_BEFORE * _is_a_known_typo(typed)
        fix = in_case_of(word.text, suspect.corrections[0].word)
        # Within a sentence, a capital marks a person's name, unless the correction has it too.
        if fix in words.distinct or not measured["capitalised within one"]:
            odds += MEANT_IN_FILE * _is_meant_in_file(measured)
        if odds < UNDECIDED or is_marked_up(word):
            continue
        # The repository is asked only where its answer can change the verdict.
        if REPORTED <= odds < REPORTED + MAX_DOUBT:
            odds -= max(doubt(form, evidence) for form in (typed, *own_stems(typed, suspect)))
        if odds >= REPORTED:
            safe = odds >= CERTAIN and _has_one_correction(suspect) and _is_no_name(measured)
            message = f"`{word.text}` should be `{fix}`"
            yield Contradicted(RULE.id, *word.span, message, fix, cause=typed, safe=safe)
        elif odds >= UNDECIDED and typed not in undecided:
            undecided.add(typed)
            yield Undecided(word.span[0], f"`{word.text}` may be a term, or a typo for `{fix}`")


def is_doubtful(token: str) -> bool:
    return bool(typed := unknown_word_in(token)) and passes_screen(typed)


@functools.lru_cache(CACHED_WORDS)
def passes_screen(typed: str) -> bool:
    if not corrections(typed):
        return False
    odds = shipped_model("screen").log_odds(features_of_word(typed))
    return odds >= SCREENED or _is_a_known_typo(typed)


def _is_a_known_typo(typed: str) -> bool:
    return facts_of(typed).size == MISSPELT or lacks_apostrophe(typed)


def _is_meant_in_file(measured: Features) -> bool:
    is_usual = measured["correction in the file"] > max(measured["repeats in the file"], log1p(1))
    return bool(is_usual and measured["is one edit"]) and not any(map(measured.get, TERM_FEATURES))


def _has_one_correction(suspect: Suspect) -> bool:
    word, (best, *others) = suspect
    beside = word.previous.lower(), word.next.lower()

    def is_ruled_out(other: Correction) -> bool:
        lead = best.likelihood_between(*beside) - other.likelihood_between(*beside)
        # Frequency alone must speak far more clearly than the kind of edit.
        return lead >= (CLEAR_LEAD if other.cost > best.cost else OVERWHELMING_LEAD)

    return _is_a_plain_typo(word.text.lower(), best) and all(map(is_ruled_out, others))


def _is_a_plain_typo(typed: str, best: Correction) -> bool:
    # An apostrophe could end the string that holds the text.
    if best.cost >= edits.OTHER or "'" in best.word or not is_english(best.word):
        return False
    if sorted(typed) == sorted(best.word) and _is_a_known_typo(typed):
        return True
    # A wrong ending leaves open which form of the word was meant.
    return len(typed) >= SHORTEST_SAFE and typed[-1] == best.word[-1]


def _is_no_name(measured: Features) -> bool:
    return bool(measured["words beside it"]) and not any(map(measured.get, NAME_FEATURES))
