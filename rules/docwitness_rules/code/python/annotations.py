"""Compares Python types by their meaning, as annotations and docstrings write them."""

import functools
import re

from docwitness_rules.lazy_regex import lazy_regex

# Each kind of value, and the names that mean it. No value has two kinds.
_NAMES = {
    "bool": "bool boolean",
    "number": "int integer float double number",
    "text": "str string",
    "sequence": "list tuple sequence set",
    "mapping": "dict dictionary mapping",
    "function": "callable function",
    "tensor": "tensor ndarray",
}
KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
WRAPPER = lazy_regex(r"(?:\w++\.)?(?:Optional|Union)\[(.*)\]")
ARGUMENTS = lazy_regex(r"\[[^][]*+\]|\([^()]*+\)")
TUPLE = lazy_regex(r"(?:(?:\w++\.)?[Tt]uple ?\[|(?:[Tt]uple ?)?\()(.*)[\])]")
WORDS_ONLY = lazy_regex(r"""(?:\b\w++\.)?Literal\[(?> ?['"][^'"]*+['"],?)++ ?\]""")
ARRAY_LIKE = lazy_regex(r"(?i)bool|list|sequence|[(\[]")
MODULE = lazy_regex(r"\A(?:typing|t|collections\.abc|torch|np|numpy|tf|paddle)\.")
# No such type is longer, and unwrapping one costs the square of its length.
MAX_CHARACTERS = 200
# A project writes the same types again and again.
CACHED_TYPES = 2048


@functools.lru_cache(CACHED_TYPES)
def kinds_of(type_: str) -> frozenset[str] | None:
    """None unless every alternative is a built-in type or a tensor."""
    text = " ".join(type_[:MAX_CHARACTERS].split()).strip("`'\"")
    while wrapped := WRAPPER.fullmatch(text):
        text = wrapped[1]
    text = WORDS_ONLY.sub("str", text)
    while (simpler := ARGUMENTS.sub("", text)) != text:
        text = simpler
    kinds = set()
    for alternative in re.split(r"[|,/]| or ", text.lower()):
        name = MODULE.sub("", alternative.strip(" `*").partition(" of ")[0])
        if name in KINDS:
            kinds.add(KINDS[name])
        elif name not in ("none", "optional"):
            return None
    return frozenset(kinds)


def are_disjoint(documented: str, annotated: str) -> bool:
    """Whether the two types certainly have no value in common."""
    ours, theirs = kinds_of(documented), kinds_of(annotated)
    if not (ours and theirs):
        return False
    # `bool` or `list of int` may describe a tensor, and `Tensor` the items of a sequence.
    is_element = theirs == {"tensor"} and len(ours) == 1 and bool(ARRAY_LIKE.search(documented))
    is_listed = "sequence" in theirs and ("tensor" in ours or "," in ARGUMENTS.sub("", documented))
    return not (ours & theirs or is_element or is_listed)


def tuple_length(type_: str) -> int:
    """Of `tuple[int, str]` or `(int, str)`; 0 for any other type, and for `tuple[int, ...]`."""
    match = TUPLE.fullmatch(" ".join(type_[:MAX_CHARACTERS].split()).strip("`'\""))
    if not match:
        return 0
    items = match[1]
    while (simpler := ARGUMENTS.sub("_", items)) != items:
        items = simpler
    is_plain = not set(items) & set("[]()*") and "..." not in items
    return items.strip(" ,").count(",") + 1 if is_plain and "," in items else 0
