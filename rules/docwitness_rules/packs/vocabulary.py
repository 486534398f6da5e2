"""One vocabulary of data types. A set of types is an integer with a bit for each."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.element_types import (
    ELEMENT_TYPES,
    ElementType,
    element_type,
    type_in_name,
)
from docwitness_rules.similarity import one_edit_apart

# An optional argument that was left out, or an output that has no size yet.
ABSENT = 1
# The "unknown" member of a library's enumeration of types.
UNSET = 2
# Stands for all types that nothing names. Where it passes, no list bounds the parameter.
OTHER = 4
FIRST_BIT = 3
# One to four channels, and more.
CHANNEL_LANES = 5
MAX_NAME_LENGTH = 60
DIGITS = lazy_regex(r"\d+")
# Shorter names, such as `F32`, are one edit away from too much.
MIN_MISSPELT_LENGTH = 5
# Real types that we do not know, and that are a letter away from one that we do.
_VARIANT = r"[qsc]u?int\d+|[tchm]float\d+"  # qint8, cfloat32
_PLURAL = r"(?:u?ints|floats)\d+"
_KIND_AFTER_WIDTH = r"[a-z]+_\d+[a-z]+"  # LIB_32U beside LIB_32S
OTHER_TYPE = lazy_regex(f"{_VARIANT}|{_PLURAL}|{_KIND_AFTER_WIDTH}", re.IGNORECASE)
# A type with a number of channels after it, as in `8UC3`.
CHANNELS = lazy_regex(r"(\w+?)C(\d{0,3})")
# A prefix that marks the name of a type, as those of `USE_FP16` and `add_f32` do not.
TYPE_PREFIX = lazy_regex(r"(?:type|dt|_data|depth|precision|_r|^k?cv)$")
# The 8-bit floats that libraries name. Most write `e4m3` for the one without infinities.
RARE_TYPES = ("float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz")
SAME_TYPE = {"float8_e4m3": "float8_e4m3fn"}


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def bits(mask: int) -> list[int]:
    found = []
    while mask:
        found.append(mask & -mask)
        mask &= mask - 1
    return found


def _is_usual(type_: ElementType) -> bool:
    return (
        type_.name in RARE_TYPES
        or type_.category == "bool"
        or type_.bits >= (16 if type_.category == "float" else 4)
    )


def _rank(type_: ElementType) -> tuple[int, int, bool]:
    """The order in which a fix lists types: `bool`, `uint8`, `int8`, `uint16` and so on."""
    group = {"bool": 0, "unsigned": 1, "signed": 1, "float": 2, "complex": 3}[type_.category]
    return group, type_.bits, type_.category == "signed"


USUAL_TYPES = sorted(filter(_is_usual, ELEMENT_TYPES.values()), key=_rank)


def _prefix_pattern(prefix: str) -> str:
    """`k` is a prefix in `kHalf`, but not in `keep`."""
    return re.escape(prefix).replace(r"\*", r"\w*") + ("" if prefix.endswith("_") else "(?=[A-Z])")


class Vocabulary:
    def __init__(self, packs: Sequence[Mapping[str, Any]]) -> None:
        depths = [name for pack in packs for name in pack.get("depths", ())]
        self.lanes = CHANNEL_LANES if depths else 1
        self.canonical: dict[str, int] = {}
        # By spelling in lower case.
        self.types: dict[str, int] = {}
        self.classes: dict[str, int] = {}
        # For each pack, how it spells each type.
        self._styles: list[dict[int, str]] = []
        self._by_digits: dict[tuple[str, ...], list[str]] = {}
        self._usual_style: dict[int, str] = {}
        prefixes = (prefix for pack in reversed(packs) for prefix in pack.get("type_prefixes", ()))
        self._decoration = re.compile(f"^(?:{'|'.join(map(_prefix_pattern, prefixes))})|_t$")
        self._add_usual_types()
        for pack in packs:
            self._add_types(pack.get("types", {}))
            if pack.get("depths"):
                self._usual_style = self._styles[-1]
        for pack in packs:
            self._add_classes(pack.get("classes", {}))
        self.named = union(self.canonical.values())
        self.rare = self.union(RARE_TYPES)
        self.everything = self.named | ABSENT | UNSET | OTHER
        self.depths = [self.union([name]) for name in depths]
        self._first_lanes = union(mask & -mask for mask in self.canonical.values())
        self.in_code = functools.lru_cache(2**14)(self._in_code)
        self.in_name = functools.lru_cache(2**14)(self._in_name)

    def _add_usual_types(self) -> None:
        self._add_types({type_.name: type_.name for type_ in USUAL_TYPES})
        for name, category, width in USUAL_TYPES:
            # An "8-bit" image is one of integers.
            is_number = category in ("signed", "unsigned", "float") and name not in RARE_TYPES
            for group in (category, f"{width}-bit") if is_number else (category,):
                self.classes[group] = self.classes.get(group, 0) | self.canonical[name]

    def _type(self, spelling: str) -> int:
        """As a pack spells it, or in a usual way; 0 if it is no type."""
        if mask := self.types.get(spelling.lower()):
            return mask
        type_ = element_type(spelling)
        # `I1` and `S4` name variables more often than types.
        is_ambiguous = type_ and type_.bits < 8 and len(spelling) == 2
        return self._mask(type_) if type_ and not is_ambiguous else 0

    def _mask(self, type_: ElementType) -> int:
        return self.canonical.get(SAME_TYPE.get(type_.name, type_.name), 0)

    def _add_types(self, spellings: Mapping[str, str]) -> None:
        style: dict[int, str] = {}
        for spelling, name in spellings.items():
            fresh = (2**self.lanes - 1) << (FIRST_BIT + self.lanes * len(self.canonical))
            mask = self._type(name) or self.canonical.setdefault(name, fresh)
            self.types[spelling.lower()] = mask
            style.setdefault(mask, spelling)
            self._by_digits.setdefault(tuple(DIGITS.findall(spelling)), []).append(spelling)
        self._styles.append(style)

    def _add_classes(self, classes: Mapping[str, Sequence[str]]) -> None:
        """A class may name classes that come after it, so this repeats until nothing grows."""
        own = {name.lower(): members for name, members in classes.items()}
        before = None
        while before != self.classes:
            before = dict(self.classes)
            for name, members in own.items():
                masks = (self.canonical.get(m) or self._class_or_type(m, own) for m in members)
                self.classes[name] = self.classes.get(name, 0) | union(masks)

    def _class_or_type(self, name: str, classes: Collection[str]) -> int:
        """In a class, `float` is the class of floats, and not C's type."""
        is_class = name.lower() in classes or name == "float"
        return self.classes.get(name.lower(), 0) if is_class else self.union([name])

    def union(self, names: Iterable[str]) -> int:
        """The types and classes that a pack lists."""
        return union(self._type(n) or self.classes.get(n.lower(), 0) for n in names)

    def _in_code(self, name: str) -> int:
        """The type that a constant or a string names, such as `kFloat32`; 0 if none."""
        if mask := self._exact(name) or self._exact(self._decoration.sub("", name)):
            return mask
        named = type_in_name(name) if len(name) <= MAX_NAME_LENGTH else None
        is_sure = named and TYPE_PREFIX.search(named.prefix) and not named.is_packed
        return self._mask(named.type) if named and is_sure else 0

    def _in_name(self, name: str) -> tuple[int, bool]:
        """For a constant that is compared with a type, and so needs no telling prefix.

        Gives the type, or 0, and whether the constant also has a number of channels.
        """
        if mask := self.in_code(name):
            return mask, False
        named = type_in_name(name) if len(name) <= MAX_NAME_LENGTH else None
        return (self._mask(named.type), named.is_packed) if named else (0, False)

    def without_rare(self, mask: int) -> int:
        """A test for "any float" must not add the rare formats to every list that we suggest."""
        return mask & ~self.rare if mask & self.rare == self.rare else mask

    def in_prose(self, word: str) -> int:
        """The types that a word of a comment may mean: there, `float` is any float."""
        return self.classes.get(word.lower()) or self.in_code(word)

    def meant_by(self, word: str) -> str | None:
        """The type whose name has the same digits, and is one edit away."""
        namesakes = [
            name
            for name in self._by_digits.get(tuple(DIGITS.findall(word)), ())
            if len(name) >= MIN_MISSPELT_LENGTH and abs(len(name) - len(word)) <= 1
        ]
        if not namesakes or OTHER_TYPE.fullmatch(word):
            return None
        near = [name for name in namesakes if one_edit_apart(name.lower(), word.lower())]
        # Two swapped letters, or one dropped, are likelier than one too many.
        return min(near, key=lambda name: (sorted(name) != sorted(word), -len(name)), default=None)

    def _exact(self, name: str) -> int:
        if (
            self.lanes > 1
            and name.lower() not in self.types
            and (match := CHANNELS.fullmatch(name))
        ):
            depth = self._type(match[1])
            return depth & self.with_channels(int(match[2])) if match[2] else depth
        return self._type(name)

    def with_channels(self, count: int) -> int:
        return self._first_lanes << (min(max(count, 1), self.lanes) - 1)

    def lists_channels(self, part: int) -> bool:
        """Whether one type's channels are picked out, and not just capped at four or left open."""
        capped = all(part & self.with_channels(count) for count in range(1, self.lanes))
        return not (capped or part & self.with_channels(self.lanes))

    def split(self, mask: int) -> list[int]:
        """The mask's part of each type that it touches, in the vocabulary's order."""
        return [mask & whole for whole in self.canonical.values() if mask & whole]

    def whole(self, mask: int) -> int:
        """The same types with any number of channels."""
        return union(whole for whole in self.canonical.values() if mask & whole)

    def spell(self, mask: int, like: Sequence[str]) -> list[tuple[int, str]]:
        """Each type with its name, spelt as the pack does that spells most words of `like`."""
        words = dict.fromkeys(word for word in like if not word.isalpha())
        stems = [CHANNELS.sub(r"\1", word) if self.lanes > 1 else word for word in words]
        votes = Counter(
            number
            for number, style in enumerate(self._styles)
            for stem in stems
            if stem in style.values()
        )
        style = self._styles[votes.most_common(1)[0][0]] if votes else self._usual_style
        names, mask = [], self.without_rare(mask)
        for canonical, whole in self.canonical.items():
            name, part = style.get(whole, canonical), mask & whole
            if part and (part & self.with_channels(self.lanes)):
                names.append((part, name))
            elif part:
                lanes = [n for n in range(1, self.lanes) if part & self.with_channels(n)]
                names += [(part & self.with_channels(n), f"{name}C{n}") for n in lanes]
        return names
