"""Decides which free names of a listing are defined nowhere, and what the author meant."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from docwitness_rules.kernel.program import tree
from docwitness_rules.kernel.pseudocode.outline import WORD, Operator
from docwitness_rules.kernel.pseudocode.scopes import Use, free_names
from docwitness_rules.kernel.pseudocode.specification import Specification
from docwitness_rules.kernel.pseudocode.syntax.tokens import looks_like_type

# What a reader of C++ or of mathematics needs no definition of.
COMMON_FUNCTIONS = frozenset(
    "abs ceil concat cos erf exp exp2 fabs flatten floor get is_same isinf isnan isNaN length log "
    "log2 max maximum min minimum nan next pi pow rank reinterpret_cast round shape sigmoid sign "
    "sin size sizeof sqrt static_cast sum tanh trunc assert".split()
)
COMMON_VALUES = frozenset(
    "true false True False NULL nullptr NaN NAN INFINITY infinity Infinity pi auto void char long "
    "size_t String level".split()
)
NUMBER_TYPE = re.compile(r"(?:[au]?int|[iu]|b?fp?|float|mxint)(?:\d+(?:u?e\dm\d)?)?(?:_t)?|bool_t")
# No word of English: where prose has it, prose speaks of this very name.
DISTINCTIVE = re.compile(r"\w+_\w+|[A-Z][A-Z0-9]{2,}")
# Long names that differ in a whole word still have most of their letters in common.
LIKENESS, LONG_LIKENESS, LONG_NAME = 0.8, 0.86, 10
MAX_UNDEFINED = 20


class Undefined(NamedTuple):
    use: Use
    meant: str | None


def undefined_names(
    body: tree.Block, operator: Operator | None, specification: Specification
) -> list[Undefined]:
    """Without an operator, only the functions of the listing are looked at."""
    return list(islice(_undefined(body, operator, specification), MAX_UNDEFINED))


def _undefined(
    body: tree.Block, operator: Operator | None, specification: Specification
) -> Iterator[Undefined]:
    section = operator.name if operator else None
    local = {node.name for node in body.statements if isinstance(node, tree.Function)}
    uses = free_names(body, _declared_by(operator) if operator else ())
    mentions = Counter(node.name for node in tree.walk(body) if isinstance(node, tree.Name))
    for use in uses:
        if use.name in local or not (operator or use.function):
            continue
        if use.function and use.role == "value":
            # A parameter that is never used, and nearly this name, outweighs the prose.
            if meant := _closest(use.name, unused_parameters(use.function)):
                yield Undefined(use, meant)
                continue
        if _is_defined(use, section, specification):
            continue
        if use.role == "target" and mentions[use.name] > 1:
            continue
        known = specification.helper_names() if use.role == "function" else use.visible
        alike = [name for name in known if looks_like_type(name) == looks_like_type(use.name)]
        meant = None if use.expired else _closest(use.name, alike)
        if meant or not _needs_a_likeness(use):
            yield Undefined(use, meant)


@functools.lru_cache(maxsize=8)
def unused_parameters(function: tree.Function) -> list[str]:
    used = {node.name for node in tree.walk(function) if isinstance(node, tree.Name)}
    return [parameter.name for parameter in function.parameters if parameter.name not in used]


def _declared_by(operator: Operator) -> list[str]:
    names = list(operator.columns)
    for argument in operator.arguments:
        described = WORD.findall(argument.description)
        names += argument.name, argument.type, *WORD.findall(argument.shape), *argument.part_names
        names += [word for word in described if len(word) == 1 or word.isupper() or "_" in word]
    return names


def _is_defined(use: Use, section: str | None, specification: Specification) -> bool:
    name = use.name
    if NUMBER_TYPE.fullmatch(name) and len(name) > 2 and name != "int_t":
        return True
    if use.role == "function":
        if name in COMMON_FUNCTIONS or looks_like_type(name) or specification.helper_texts(name):
            return True
    elif name in COMMON_VALUES or name in ("float", "double", "bool", "unsigned"):
        return True
    elif use.expired or (not use.function and specification.is_type_column(name)):
        return False
    could_be_english = use.role == "value" and not use.function and not DISTINCTIVE.fullmatch(name)
    return not could_be_english and specification.explains(name, section)


def _needs_a_likeness(use: Use) -> bool:
    """Whether the name is wrong only if it is nearly another.

    Helpers lean on the prose around them, and old listings declare by assigning.
    """
    return use.role == "target" or (use.function is not None and not use.expired)


def _closest(name: str, known: Iterable[str]) -> str | None:
    likeness = {
        other: SequenceMatcher(None, name.lower()[:80], other.lower()[:80]).ratio()
        for other in known
    }
    best = max(likeness.values(), default=0)
    closest = [other for other, ratio in likeness.items() if ratio == best]
    if best < (LIKENESS if len(name) < LONG_NAME else LONG_LIKENESS):
        closest = [other for other in likeness if other.startswith(f"{name}_") and len(name) > 3]
    return closest[0] if len(closest) == 1 else None
