"""Which built-in types a type constraint admits, from the names of MLIR's usual constraints.

Their predicates are C++, which we do not read: any other constraint is unknown.
"""

from collections.abc import Iterable
from typing import Any

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.schema import TypePattern
from docwitness_rules.ops.tablegen.values import Record

Patterns = tuple[TypePattern, ...] | None
ANY = ".*"
FLOAT = r"(?:b|t)?f\d.*"
# Unions of unions repeat their members, and could grow without bound.
MAX_PATTERNS = 500
MAX_DEPTH = 12
SCALARS = {
    "AnyInteger": r"[su]?i\d+",
    "AnySignlessInteger": r"i\d+",
    "AnySignedInteger": r"si\d+",
    "AnyUnsignedInteger": r"ui\d+",
    "AnySignlessIntegerOrIndex": r"i\d+|index",
    "AnyFloat": FLOAT,
    "AnyComplex": "complex<.*",
    "Index": "index",
}
ELEMENTWISE = {
    "BoolLike": "i1",
    "FloatLike": FLOAT,
    "SignlessIntegerLike": r"i\d+|index",
    "SignlessIntegerOrIndexLike": r"i\d+|index",
}
# The start of a constraint's name, and of the type's.
STEMS = {"I": "i", "SI": "si", "UI": "ui", "AnyI": "[su]?i", "F": "f", "BF": "bf", "TF": "tf"}
WIDTH_LISTS = {
    "SignlessIntOfWidths": "I",
    "SignedIntOfWidths": "SI",
    "UnsignedIntOfWidths": "UI",
    "AnyIntOfWidths": "AnyI",
    "FloatOfWidths": "F",
}
_CONTAINER = "(?P<container>Tensor|Vector|MemRef)"
_QUALIFIER = "(?:Ranked|Unranked|StaticShape|Strided|Fixed|Scalable)?"
SIZED = lazy_regex(rf"({'|'.join(STEMS)})(\d+(?:E\d\w*?)?){_CONTAINER}?")
ANY_SHAPED = lazy_regex(rf"Any{_QUALIFIER}{_CONTAINER}(?:OfAnyRank|OfNonZeroRank)?")
SHAPED_OF = lazy_regex(rf"(?:(?P<rank>\d)D)?{_QUALIFIER}{_CONTAINER}(?P<ranks>Rank)?Of")
VECTOR_OF_SIZES = lazy_regex(r"\w*VectorOf(?:Length|Rank)AndType")


def accepted_types(value: Any, depth: int = 0) -> Patterns:
    if not isinstance(value, Record) or depth > MAX_DEPTH:
        return None
    if named := _by_name(value.name):
        return named
    # The most derived class says the most.
    for name in reversed(value.classes):
        first, second = value.argument(name, 0), value.argument(name, 1)
        if name == "TypeDef":
            dialect = value.get("dialect")
            return None if getattr(dialect, "name", "") == "Builtin_Dialect" else ()
        if name in ("Variadic", "Optional", "VariadicOfVariadic", "ConfinedType", "TypeAlias"):
            return accepted_types(first, depth + 1)
        if name == "AnyTypeOf":
            return _union(first, depth)
        if name in STEMS and isinstance(first, int):
            return (TypePattern("", f"{STEMS[name]}{first}"),)
        if name in WIDTH_LISTS and (widths := _numbers(first)):
            return tuple(TypePattern("", f"{STEMS[WIDTH_LISTS[name]]}{n}") for n in widths)
        if name == "Complex":
            parts = _cached(first, depth) or (TypePattern("", ANY),)
            return (TypePattern("", f"complex<(?:{'|'.join(x.element for x in parts)})>"),)
        if VECTOR_OF_SIZES.fullmatch(name):
            return _shaped("vector", _union(second, depth), ())
        if match := SHAPED_OF.fullmatch(name):
            ranks = _numbers(second) if match["ranks"] else tuple(map(int, match["rank"] or ""))
            return _shaped(match["container"].lower(), _union(first, depth), ranks)
    # Quantized types belong to a dialect, however the project tests for them.
    return () if "Quantized" in value.name and "Or" not in value.name else None


def _by_name(name: str) -> Patterns:
    if name in SCALARS:
        return (TypePattern("", SCALARS[name]),)
    if name in ELEMENTWISE:
        return tuple(TypePattern(kind, ELEMENTWISE[name]) for kind in ("", "vector", "tensor"))
    if match := SIZED.fullmatch(name):
        return (TypePattern((match["container"] or "").lower(), STEMS[match[1]] + match[2]),)
    if match := ANY_SHAPED.fullmatch(name):
        return (TypePattern(match["container"].lower(), ANY),)
    return None


def _numbers(value: Any) -> tuple[int, ...]:
    known = isinstance(value, list) and all(isinstance(item, int) for item in value)
    return tuple(value) if known else ()


def _union(values: Any, depth: int) -> Patterns:
    if not isinstance(values, list):
        return None
    found: dict[TypePattern, None] = {}
    for value in values:
        if (patterns := _cached(value, depth)) is None or len(found) > MAX_PATTERNS:
            return None
        found.update(dict.fromkeys(patterns))
    return tuple(found)


def _cached(value: Any, depth: int) -> Patterns:
    if not isinstance(value, Record):
        return None
    if "accepts" not in value.derived:
        value.derived["accepts"] = accepted_types(value, depth + 1)
    patterns: Patterns = value.derived["accepts"]
    return patterns


def _shaped(
    container: str, elements: Iterable[TypePattern] | None, ranks: tuple[int, ...]
) -> Patterns:
    scalars = [ANY] if elements is None else [x.element for x in elements if not x.container]
    return (TypePattern(container, "|".join(scalars), ranks),)
