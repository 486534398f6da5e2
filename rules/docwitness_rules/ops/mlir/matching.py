"""Matches an op's custom form against its `assemblyFormat`.

All readings are followed at once, and what we cannot know is read generously: an attribute is any
short run of tokens, and a `custom` directive any run at all. So a mismatch is certain.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.formats import Element
from docwitness_rules.ops.mlir.tokens import Token, Tokens, joined
from docwitness_rules.ops.schema import OpSchema

# `1 : i32` is three tokens; a list of flags, or a nested symbol, has a few more.
ATTRIBUTE_TOKENS = 16
# These are one token, with no type after it; a sketch may have a sum in their place.
PLAIN_ATTRIBUTE = lazy_regex(r"(?:[SU]?I\d++|Index|Bool|FlatSymbolRef|SymbolName)Attr")
PLAIN_ENDS = (":", ",", "->", "{", "=")
A_VALUE, A_TYPE, AN_ATTRIBUTE, A_REGION, THE_END = (
    "a value",
    "a type",
    "an attribute",
    "a region",
    "the end of the op",
)
DICTIONARY = "{}"

# What a reading has met: a member with its type or its enum case, `%member` with a value, or
# `DICTIONARY` with attributes.
Captures = tuple[tuple[str, Token], ...]
# Each position that some reading has reached.
Readings = dict[int, Captures]


class Mismatch(NamedTuple):
    # The furthest token that any reading reached, or None for the end.
    found: Token | None
    following: Token | None
    expected: tuple[str, ...]


def match_format(elements: Iterable[Element], op: OpSchema, tokens: Tokens) -> Captures | Mismatch:
    return _Matcher(op, tokens).run(elements)


class _Matcher:
    def __init__(self, op: OpSchema, tokens: Tokens) -> None:
        self._members = {member.name: member for member in op.members}
        # Brackets are tokens of their own here, as a format names them.
        self._flat: list[Token] = []
        # For each token, the position after it and all that it holds; -1 for a closing bracket.
        self._after: list[int] = []
        self._flatten(tokens)
        self._furthest = 0
        # After a directive that matches anything, what is what can no longer be told.
        self._guessed = False
        self._expected: dict[str, None] = {}

    def _flatten(self, tokens: Tokens) -> None:
        for token in tokens:
            position = len(self._flat)
            self._flat.append(token)
            self._after.append(position + 1)
            if token.inner is not None:
                self._flatten(token.inner)
                self._flat.append(Token(token.text[-1], token.end - 1, False))
                self._after.append(-1)
                self._after[position] = len(self._flat)

    def run(self, elements: Iterable[Element]) -> Captures | Mismatch:
        for position, captures in sorted(self._sequence(elements, {0: ()}).items(), reverse=True):
            text = self._text(position)
            if text in ("", "loc", ";") or (self._flat[position].starts_line and position):
                return captures
            self._fail(position, THE_END)
        found, following, *_ = *self._flat[self._furthest : self._furthest + 2], None, None
        return Mismatch(found, following, tuple(self._expected))

    def _text(self, position: int) -> str:
        if position >= len(self._flat):
            return ""
        return self._flat[position].bracket or self._flat[position].text

    def _fail(self, position: int, expected: str) -> None:
        if position > self._furthest:
            self._furthest, self._expected = position, {}
        if position == self._furthest:
            self._expected[expected] = None

    def _sequence(self, elements: Iterable[Element], readings: Readings) -> Readings:
        for element in elements:
            readings = self._element(element, readings)
        return readings

    def _element(self, element: Element, readings: Readings) -> Readings:
        kind, text, parts = element
        if kind == "literal":
            return self._literal(text, readings)
        if kind == "variable":
            return self._variable(text, readings)
        if kind == "directive":
            return self._directive(element, readings)
        if kind == "choice":
            return self._sequence(parts[1], readings) | self._sequence(parts[0], readings)
        for _ in parts:
            for part in parts:
                readings = self._sequence(part, readings) | readings
        return readings

    def _advance(
        self,
        readings: Readings,
        ends: Callable[[int], Iterable[int]],
        expected: str,
        name: str = "",
    ) -> Readings:
        """With a name, what is passed over is captured under it."""
        advanced: Readings = {}
        for position, captures in readings.items():
            found = list(ends(position))
            if not found:
                self._fail(position, expected)
            for end in found:
                sure = name and not self._guessed
                capture = ((name, self._span(position, end)),) if sure else ()
                advanced.setdefault(end, captures + capture)
        return advanced

    def _span(self, start: int, end: int) -> Token:
        whole = []
        while 0 <= start < end:
            whole.append(self._flat[start])
            start = self._after[start]
        return whole[0] if len(whole) == 1 else joined(whole)

    def _literal(self, text: str, readings: Readings) -> Readings:
        def ends(position: int) -> list[int]:
            return [position + 1] if self._text(position) == text else []

        return self._advance(readings, ends, f"`{text}`")

    def _listed(self, item: Callable[[Readings], Readings], readings: Readings) -> Readings:
        """None or more, with commas between them."""
        found, latest = dict(readings), item(readings)
        while latest := {at: captures for at, captures in latest.items() if at not in found}:
            found |= latest
            latest = item(self._literal(",", latest))
        return found

    def _repeated(
        self, name: str, item: Callable[[Readings], Readings], readings: Readings
    ) -> Readings:
        member = self._members.get(name)
        if not member or member.variadic:
            return self._listed(item, readings)
        return readings | item(readings) if member.optional else item(readings)

    def _starting(self, mark: str) -> Callable[[int], list[int]]:
        return lambda at: [self._after[at]] if self._text(at).startswith(mark) else []

    def _variable(self, name: str, readings: Readings) -> Readings:
        member = self._members.get(name)
        role = member.role if member else name.removesuffix("s")
        if member and member.nested:
            return self._anything(readings)
        if role == "operand":
            return self._repeated(name, partial(self._values, name), readings)
        if role == "region":
            return self._repeated(
                name, lambda x: self._advance(x, self._starting("{"), A_REGION), readings
            )
        if role != "attribute":
            return self._anything(readings)
        case = name if member and member.choices else ""
        stops = PLAIN_ENDS if member and PLAIN_ATTRIBUTE.fullmatch(member.type) else ()
        advanced = self._advance(readings, partial(self._attribute_ends, stops), AN_ATTRIBUTE, case)
        return advanced | readings if member and member.optional else advanced

    def _values(self, name: str, readings: Readings) -> Readings:
        return self._advance(readings, self._starting("%"), A_VALUE, f"%{name}")

    def _attribute_ends(self, stops: tuple[str, ...], position: int) -> Iterator[int]:
        for _ in range(ATTRIBUTE_TOKENS):
            text = self._text(position)
            if not text or text in stops or text[0] == "%" or self._after[position] < 0:
                return
            if text == "(" and "%" in self._flat[position].text:
                return
            position = self._after[position]
            yield position

    def _anything(self, readings: Readings) -> Readings:
        """It may also open or close a bracket whose partner is a literal."""
        if not readings:
            return {}
        self._guessed = True
        first = min(readings)
        return dict.fromkeys(range(first, len(self._flat) + 1), readings[first])

    def _type_ends(self, position: int) -> Iterator[int]:
        text = self._text(position)
        if not text or not (text[0].isalnum() or text[0] in "!<([{?_"):
            return
        end = self._after[position]
        if text[0] not in "<([{" and self._text(end) == "<":
            end = self._after[end]
        yield end
        if text == "(" and self._text(end) == "->" and self._text(end + 1):
            result_end = self._after[end + 1]
            yield self._after[result_end] if self._text(result_end) == "<" else result_end

    def _own_type_ends(self, position: int) -> Iterator[int]:
        """A dialect's type may go without its name, and its format may have words: `ref to f32`."""
        yield from self._type_ends(position)
        if (text := self._text(position)).isalpha() and text not in ("tensor", "vector", "memref"):
            yield from self._attribute_ends(PLAIN_ENDS, position)

    def _types(self, argument: tuple[Element, ...], readings: Readings) -> Readings:
        name = argument[0].text if argument else ""
        if name in self._members and self._members[name].nested:
            return self._anything(readings)
        is_own = name in self._members and self._members[name].accepts == ()
        ends = self._own_type_ends if is_own else self._type_ends
        return self._repeated(name, lambda x: self._advance(x, ends, A_TYPE, name), readings)

    def _directive(self, element: Element, readings: Readings) -> Readings:
        match element.text, element.parts:
            case "type", (argument,):
                return self._types(argument, readings)
            case "functional-type", (inputs, outputs):
                inside = self._types(inputs, self._literal("(", readings))
                arrow = self._literal("->", self._literal(")", inside))
                several = self._literal(")", self._types(outputs, self._literal("(", arrow)))
                return self._types(outputs, arrow) | several
            case "attr-dict", _:
                return readings | self._dictionary(readings)
            case "attr-dict-with-keyword", _:
                return readings | self._dictionary(self._literal("attributes", readings))
            case "prop-dict", _:
                return readings | self._literal(">", self._dictionary(self._literal("<", readings)))
            case "operands" | "regions" as name, _:
                return self._variable(name, readings)
        return self._anything(readings)

    def _dictionary(self, readings: Readings) -> Readings:
        return self._advance(readings, self._starting("{"), "`{`", DICTIONARY)
