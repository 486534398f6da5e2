"""Reads the tests of a type that a library defines elsewhere, from how they are written."""

import functools
from collections.abc import Callable, Sequence

from docwitness_rules.flow.known_calls import allowed
from docwitness_rules.flow.logic import Logic
from docwitness_rules.flow.values import Argument, Constant, Items, Truth, Types, Value
from docwitness_rules.flow.views import WORD
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary, union

# The words of `DataTypeIsFloating` or `is_integral_number` that name no class.
ASKING = frozenset(("is", "has"))
FILLERS = frozenset("data type dtype scalar element tensor point number precision".split())
# Libraries differ on these. For each: the types that surely pass, and those that may.
UNCLEAR = {
    "float": (("float32",), ("floating",)),
    "int": (("int32",), ("integer", "bool")),
    "integral": (("integer",), ("integer", "bool")),
    "real": (("floating",), ("floating", "integer", "bool")),
    "signed": (("signed",), ("signed", "floating", "complex")),
    "unsigned": (("unsigned",), ("unsigned", "bool")),
}
# `DataType::UInt(32)`.
WITH_WIDTH = frozenset(("Int", "UInt", "Float", "BFloat"))
CHECKS_TYPE = lazy_regex(
    r"(?i)(?!.*(?:not|un|same|cast))\w*(?:dtype|data_?type|scalar_?type|assert_type)s?"
)
# The kinds of the array API's `isdtype`.
KINDS = {
    "bool": "bool",
    "signed integer": "signed",
    "unsigned integer": "unsigned",
    "integral": "integer",
    "real floating": "floating",
    "complex floating": "complex",
    "numeric": "number",
}


@functools.lru_cache(2**12)
def tested_by(name: str, vocabulary: Vocabulary) -> tuple[int, int] | None:
    """For a name such as `isFloatingType`: the types that surely pass, and those that may."""
    words = [word.lower() for word in WORD.findall(name)]
    if ASKING.isdisjoint(words):
        return None
    if exact := any(map(str.isdigit, name)) and vocabulary.in_name(name)[0]:
        return (exact, exact) if len(words) <= 3 else None
    classes = [word for word in words if word not in ASKING and word not in FILLERS]
    sure = possible = vocabulary.named
    for word in classes:
        is_qualifier = word in ("signed", "unsigned") and len(classes) > 1
        least, most = (((word,),) * 2 if is_qualifier else UNCLEAR.get(word)) or ((word,),) * 2
        sure &= _named(least, vocabulary)
        possible &= _named(most, vocabulary)
    return (sure, possible) if classes and possible else None


def _named(words: Sequence[str], vocabulary: Vocabulary) -> int:
    return union(map(vocabulary.in_prose, words))


def by_name(logic: Logic, name: str, value: Value) -> Truth | None:
    """It bounds the type. Its definition is not seen, so it shows of no type that it is taken."""
    tested = None if logic.sampling else tested_by(name, logic.vocabulary)
    if not (tested and isinstance(value, Argument) and value.aspect in ("value", "type")):
        return None
    sure, possible = (logic.having(value.slot, types) for types in tested)
    return Truth(possible.yes, sure.no, frozenset((value.slot,)), possible.named)


def by_check(logic: Logic, name: str, values: Sequence[Value]) -> Truth | None:
    """What passes a call such as `check_dtype(x, "x", ["float32"])`, which lists what it takes."""
    subjects = [value for value in values if value.slots]
    if len(subjects) != 1 or not CHECKS_TYPE.fullmatch(name):
        return None
    rest = values[values.index(subjects[0]) + 1 :]
    listed = [value for value in rest if not isinstance(value, Constant)]
    truth = allowed(logic, subjects[0], listed) if listed else None
    return truth if truth and not truth.doubts else None


def by_spelling(logic: Logic, value: Value, passes: Callable[[str], bool]) -> Truth | None:
    """For a test of the type's name as text, as in `"float" in str(x.dtype)`."""
    if logic.sampling or not (isinstance(value, Argument) and value.aspect == "type"):
        return None
    types = union(mask for name, mask in logic.vocabulary.canonical.items() if passes(name))
    if not types:
        return None
    truth = logic.having(value.slot, types)
    return Truth(truth.yes, truth.no, frozenset((value.slot,)), truth.named)


def texts_of(value: Value, vocabulary: Vocabulary) -> list[str]:
    """The strings of a literal or of a tuple, though some were read as types."""
    found = []
    for one in value.values if isinstance(value, Items) else (value,):
        if isinstance(one, Constant) and isinstance(one.value, str):
            found.append(one.value)
        elif isinstance(one, Types):
            found += [name for name, mask in vocabulary.canonical.items() if mask == one.mask]
    return found
