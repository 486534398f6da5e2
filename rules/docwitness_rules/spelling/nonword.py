"""A word that English does not have, and that is a likely slip for one that it does.

There is no list of misspellings, so new ones are found too. A word outside the lexicon is weighed
against its nearest corrections: by the kind of slip, how common both are, the words beside it, and
whether the file or the repository uses it as a name. Code, links, formulas, names and other
languages are left alone. To accept a word, add it to `words` in the configuration.
"""

from collections.abc import Iterator

from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.spelling import edits
from docwitness_rules.spelling.corrections import in_case_of
from docwitness_rules.spelling.lexicon import is_english
from docwitness_rules.spelling.model import shipped_model
from docwitness_rules.spelling.signs import Signs, signs
from docwitness_rules.spelling.suspects import Suspect, suspects
from docwitness_rules.spelling.usage import Usage
from docwitness_rules.spelling.vocabulary import MOST_DOUBT, doubt
from docwitness_rules.spelling.words import Words
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

RULE = Rule(
    "spelling/nonword",
    "warning",
    __doc__,
    (
        Example({"io.py": "# Flush the pendng rows.\n"}, (("pendng", "pending"),)),
        Example(
            {"ops.md": "Multiplacation of two tensors.\n"}, (("Multiplacation", "Multiplication"),)
        ),
        Example({"io.py": "# Flush the `pendng` rows, then retune the quantiser.\n"}),
    ),
)
# The log odds of a typo from which we report it, call it undecided, and mend it unattended.
REPORTED, UNDECIDED, CERTAIN = 0.7, -0.5, 5.0
# How far the best correction must lead the next, for the fix to be safe.
CLEAR_LEAD = 4.0
SHORTEST_SAFE = 6


def nonwords(words: Words, evidence: Evidence) -> Iterator[Verdict]:
    usage = Usage(words)
    for suspect in suspects(words):
        word, typed = suspect.word, suspect.word.text.lower()
        if typed in evidence.config.words:
            continue
        shown = signs(suspect, usage)
        odds = shipped_model().log_odds(list(shown.values()))
        # The repository is asked only where its answer can change the verdict.
        if REPORTED <= odds < REPORTED + MOST_DOUBT:
            odds -= doubt(typed, evidence)
        fix = in_case_of(word.text, suspect.corrections[0].word)
        if odds >= REPORTED:
            safe = odds >= CERTAIN and _is_beyond_doubt(suspect, shown)
            message = f"`{word.text}` should be `{fix}`"
            yield Contradicted(RULE.id, *word.span, message, fix, cause=typed, safe=safe)
        elif odds >= UNDECIDED:
            yield Undecided(word.span[0], f"`{word.text}` may be a term, or a slip for `{fix}`")


def _is_beyond_doubt(suspect: Suspect, shown: Signs) -> bool:
    """A long word within a sentence, one plain slip from the only word that fits."""
    word, (best, *others) = suspect
    beside = word.previous.lower(), word.next.lower()
    lead = best.likelihood_between(*beside) - CLEAR_LEAD
    may_be_a_name = (
        "names something in the file",
        "capitalised within one",
        "quoted",
        "joined",
        "heads an entry",
        "in capitals",
    )
    return (
        len(word.text) >= SHORTEST_SAFE
        and is_english(best.word)
        and best.cost < edits.OTHER
        and bool(shown["keeps the end"] and shown["words beside it"])
        and not any(shown[sign] for sign in may_be_a_name)
        and all(
            other.likelihood_between(*beside) < lead and other.cost > best.cost for other in others
        )
    )
