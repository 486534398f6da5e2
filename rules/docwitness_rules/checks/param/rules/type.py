"""A documented Python type that has no value in common with the annotation, or with the default.

Only built-in types and tensors are compared, and by meaning: `list of int`, `List[int]` and
`Sequence[int]` agree, an `int` may stand for a `float`, and `None` or "optional" is ignored.
An `int` with a default such as 0.5 is reported.
"""

import functools
import re
from collections.abc import Iterator

from docwitness_rules.checks.param.rules.default import NUMBER, STRING
from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.code.python.annotations import (
    CACHED_TYPES,
    MAX_CHARACTERS,
    are_disjoint,
    kinds_of,
)
from docwitness_rules.code.symbols import Parameter
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

SHUFFLE = '''def shuffle(rows, seed: %s = None):
    """Shuffle the rows.

    Args:
        seed (str, optional): Where the generator starts.
    """
'''
RULE = Rule(
    "param/type",
    "warning",
    __doc__,
    (
        Example({"rows.py": SHUFFLE % "int | None"}, (("str", "int"),)),
        Example({"rows.py": SHUFFLE % "Optional[str]"}),
    ),
)
LONG_NAMES = {"boolean": "bool", "integer": "int", "string": "str", "dictionary": "dict"}
FRACTION = lazy_regex(r"-?\d*+\.\d*[1-9]\d*+|[\d.]++e-\d++")
SUFFIX = lazy_regex(r"(?is),\s*+\*?(?:optional|default|required).*|\s*+\(optional\)|\s*+=.*")


def judge(entry: Entry, parameter: Parameter, signature: Signature) -> Iterator[Verdict]:
    if not (signature.has_docstring and entry.type) or parameter.variadic:
        return
    written = SUFFIX.sub("", entry.type[:MAX_CHARACTERS]).rstrip()
    declared = parameter.type or _type_of(parameter.default or "")
    if parameter.type and _spelling(written) == _spelling(declared):
        yield Holds(entry.name)
        return
    documented, actual = kinds_of(written), kinds_of(declared)
    if not (documented and actual):
        yield Undecided(entry.type_start, "only built-in types are compared", entry.name)
        return
    # An `int` may stand for a `float`, unless the default shows that fractions are meant.
    is_fraction = _spelling(written) == {"int"} and FRACTION.fullmatch(parameter.default or "")
    # Without an annotation, a scalar default may be short for a sequence, and 0 for False.
    is_short = documented & {"sequence", "tensor"} or documented | actual <= {"bool", "number"}
    if not is_fraction and (
        not are_disjoint(written, declared)
        or (not parameter.type and (is_short or _is_sentinel(entry, parameter, signature)))
    ):
        yield Undecided(entry.type_start, "the code allows the type, but may differ", entry.name)
    else:
        fix = (
            re.sub(r"Optional\[(.*)\]|(.*) \| None", r"\1\2", declared)
            if "None" not in written
            else declared
        )
        code = (
            f"is annotated as {declared}" if parameter.type else f"defaults to {parameter.default}"
        )
        yield Contradicted(
            RULE.id,
            entry.type_start,
            entry.type_start + len(written),
            f"`{entry.name}` is documented as {written}, but {code}",
            fix=" ".join(fix.split()),
            subject=entry.name,
            witness=signature.place(parameter.start),
        )


def _is_sentinel(entry: Entry, parameter: Parameter, signature: Signature) -> bool:
    """A default such as "auto", or "0 to disable", which is no value of the documented type."""
    if not STRING.fullmatch(default := parameter.default or ""):
        meaning = rf"(?<![\w.]){re.escape(default)}`*+ (?:to|for|means)\b"
        return default in entry.text and bool(re.search(meaning, entry.text))
    word = rf"""["'`]{re.escape(default[1:-1])}["'`]"""
    tested = rf"\b{entry.name}\s*+[=!]=\s*+{word}"
    return bool(re.search(word, entry.text) or re.search(tested, signature.body))


@functools.lru_cache(CACHED_TYPES)
def _spelling(type_: str) -> frozenset[str]:
    """The alternatives other than `None`, with other ways to write a type made the same."""
    text = " ".join(type_[:MAX_CHARACTERS].split()).strip("`'\"*").lower().replace("typing.", "")
    text = re.sub(r"\Aoptional\[(.*)\]\Z", r"\1", text)
    text = re.sub(r"\b(list|set|sequence) of (\w+?)s?\b", r"\1[\2]", text).replace(" or ", "|")
    text = re.sub(r"\w++", lambda word: LONG_NAMES.get(word[0], word[0]), text)
    return frozenset(text.replace(" ", "").split("|")) - {"none"}


def _type_of(default: str) -> str:
    if default in ("True", "False"):
        return "bool"
    if NUMBER.fullmatch(default):
        return "int" if default.lstrip("-").isdigit() else "float"
    return "str" if STRING.fullmatch(default) and len(default) > 2 else ""
