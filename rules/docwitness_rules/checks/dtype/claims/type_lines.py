"""Reads the short ways in which Python docstrings give a tensor's type: `ndarray of bool`."""

from docwitness_rules.checks.dtype.claims import phrases
from docwitness_rules.checks.dtype.claims.entries import Claim
from docwitness_rules.checks.dtype.claims.mentions import Mention, Run, read_runs
from docwitness_rules.checks.dtype.claims.subjects import own_lists
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary, union
from docwitness_rules.screens import Screen
from docwitness_rules.text.hedges import DEFAULT
from docwitness_rules.text.parts import Entry

_TENSOR = r"(?:nd-?)?array(?:[_-]like)?|tensor"
WORTH_READING = lazy_regex(r"(?i)bool|int|float|complex|double|long")
OF_ELEMENTS = lazy_regex(r"rray|ensor|[dD]type|typed")
SCREEN = Screen(tensors=[OF_ELEMENTS], elements=[WORTH_READING])
# What shows that a type is that of the elements, before it or after it.
BEFORE = lazy_regex(
    rf"(?i)(?:(?:{_TENSOR})`*+(?:\s++of(?:\s++d?type)?|\[)|\bdtype\s*+[=:]?)[\s`(]*+\Z"
)
AFTER = lazy_regex(rf"(?i)`*+[- ](?:typed\b|dtype\b|(?:valued\s++)?`*+(?:\w++\.)?(?:{_TENSOR})\b)")
AFTER_COMMA = lazy_regex(rf"(?i)(?:{_TENSOR})[,(] *+\Z")
# "An array of int tuples" holds no plain numbers.
NOT_ELEMENTS = lazy_regex(r"(?i)\s++(?:tuples?|pairs?|lists?|arrays?|to)\b")
# The words tell what the elements mean, and not how they are kept.
IN_ANOTHER_FORM = lazy_regex(
    r"(?i)\b(?:stored|passed|encoded|represented)\s++as\b|packed|interleaved|integer.valued"
)
# The old classes of PyTorch, which many docstrings still name.
TENSOR_CLASS = lazy_regex(r"\b(Long|Int|Bool|Float)Tensor\b")
CLASS_TYPES = {"Long": "int", "Int": "int", "Bool": "bool", "Float": "floating"}
# The text speaks of the parameter itself only this early.
FIRST_SENTENCE = lazy_regex(r"(?s).{0,200}?(?:\.\s|\Z)")


def read_type_line(entry: Entry, vocabulary: Vocabulary) -> Claim | None:
    """From the entry's type, or else from the start of its description."""
    start = f"{entry.name} {entry.type} {entry.text[:220]}"
    if len(set(SCREEN.passing(start))) < 2:
        return None
    type_line = entry._replace(start=entry.type_start, text=(entry.type or "")[:200])
    first = FIRST_SENTENCE.match(entry.text)
    for part in (type_line, entry._replace(text=first[0] if first else "")):
        if part is not type_line and IN_ANOTHER_FORM.search(part.text):
            continue
        if WORTH_READING.search(part.text) and (run := _run(part, vocabulary, part is type_line)):
            # Such words give the usual type, and seldom all.
            return Claim(part, (run,), union(mention.mask for mention in run), is_open=True)
    return None


def _run(entry: Entry, vocabulary: Vocabulary, is_type_line: bool) -> Run | None:
    text = entry.text
    if is_type_line and (match := TENSOR_CLASS.search(text)):
        mask = vocabulary.in_prose(CLASS_TYPES[match[1]])
        return [Mention(*match.span(), mask, False, match.start())]
    # "boolean" and "bools" are no names of types in code.
    plain = text.replace("oolean", "ool   ").replace("bools", "bool ")
    runs = read_runs(plain, vocabulary)
    for run in runs:
        start, end = run[0].outer_start, run[-1].end
        end += 3 * text.startswith("ean", end)
        lead = text[:start]
        lists_types = is_type_line and lead == "{" and entry.name.endswith("dtype")
        is_added = is_type_line and run[0].is_exact and AFTER_COMMA.search(lead)
        is_typed = BEFORE.search(lead) or AFTER.match(text, end) or lists_types or is_added
        hedges = phrases.NEGATED, phrases.ELSEWHERE, DEFAULT, phrases.CONDITION
        is_hedged = any(one.search(lead) for one in hedges) or phrases.DENIES.match(text, end)
        is_nested = BEFORE.search(lead) and NOT_ELEMENTS.match(text, end)
        is_vague_element = not run[0].is_exact and BEFORE.search(lead)
        is_named = WORTH_READING.search(text, start, end) and all(mention.mask for mention in run)
        if is_hedged or is_nested or not (is_typed and is_named):
            continue
        if is_type_line or is_vague_element or run in own_lists(runs, plain, entry):
            return [*run[:-1], run[-1]._replace(end=end)]
    return None
