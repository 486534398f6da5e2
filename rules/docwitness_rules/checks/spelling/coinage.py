"""Words that no list has, and that an author made by the rules of English."""

from docwitness_rules.checks.spelling.lexicon import is_english, is_in_use
from docwitness_rules.checks.spelling.morphology import DETERMINERS, is_verb
from docwitness_rules.checks.spelling.suspects import Suspect
from docwitness_rules.checks.spelling.usage import Usage
from docwitness_rules.lazy_regex import lazy_regex

INFLECTED = lazy_regex(r"(?:un|re|de)?([a-z]{4,}?)(?:e?s|ed|ing)")
# `unclocked` of `clock`, and `muxed` of `mux`, which takes an ending without any change.
PARTICIPLE = lazy_regex(r"(?:un([a-z]{4,})|([a-z]{2,}x))(?:ed|ing)")
PREFIXED = lazy_regex(r"(?:un|re|de|pre|non|sub)([a-z]{4,})")


def is_coined(suspect: Suspect, usage: Usage) -> bool:
    typed = suspect.word.text.lower()
    if typed.endswith(("ably", "ibly")) and is_in_use(f"{typed[:-1]}e"):
        return True
    if typed.endswith("ables") and is_english(typed[:-1]):
        return True
    if _names_a_recipient(typed) and suspect.word.previous.lower() in DETERMINERS:
        return True
    return any(usage.names(stem, suspect.word) for stem in _stems(typed, suspect))


def _names_a_recipient(typed: str) -> bool:
    """As `callee` does for `call`. In `valuee`, the `e` of `value` is merely doubled."""
    stem = typed.removesuffix("s").removesuffix("ee")
    return typed.endswith(("ee", "ees")) and is_verb(stem) and not is_english(f"{stem}e")


def own_stems(typed: str, suspect: Suspect) -> list[str]:
    """The words outside English that it may be a form of: `tilize` for `untilizes`."""
    match = INFLECTED.fullmatch(typed)
    # A typo in the ending, as in `flattend`, leaves the stem whole.
    if not match or suspect.corrections[0].word.startswith(typed[: match.end(1)]):
        return []
    return [stem for stem in (match[1], f"{match[1]}e") if not is_english(stem)]


def _stems(typed: str, suspect: Suspect) -> list[str]:
    """The names in code that it may come from: `tilize` for `tilizes`, `tilt` for `untilt`."""
    stems, meant = own_stems(typed, suspect), suspect.corrections[0].word
    if (match := PARTICIPLE.fullmatch(typed)) and (stem := match[1] or match[2]) not in meant:
        stems += [stem] if is_in_use(stem) else []
    if (match := PREFIXED.fullmatch(typed)) and is_english(match[1]) and match[1] not in meant:
        stems.append(match[1])
    return stems
