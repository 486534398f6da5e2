"""Parses a listing to its end.

A statement that does not parse is tried again with one small repair. If none helps it becomes
`Opaque`: notation that we do not know is no fault, unless its brackets do not pair.
"""

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from docwitness_rules.dialects.tosa.syntax.braces import balance_braces
from docwitness_rules.dialects.tosa.syntax.cursor import ParseError
from docwitness_rules.dialects.tosa.syntax.statements import (
    GUARDS,
    LOOPS,
    NO_SEMICOLON,
    StatementParser,
)
from docwitness_rules.dialects.tosa.syntax.tokens import (
    SyntaxFault,
    Token,
    inserted,
    insertion,
    tokenize,
)
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import LimitError

MAX_CHARACTERS = 100_000
BRACKETS = {"(": ")", "[": "]"}
# Their braces hold no statements.
DATA_DEFINITIONS = ("enum", "struct", "typedef")
# Pairs of the offset of a token and the text to read in its place.
Renames = tuple[tuple[int, str], ...]


class Parsed(NamedTuple):
    body: tree.Block
    faults: tuple[SyntaxFault, ...] = ()
    # Why nothing could be read.
    refusal: str | None = None

    @property
    def functions(self) -> list[tree.Function]:
        return [node for node in self.body.statements if isinstance(node, tree.Function)]


class Repair(NamedTuple):
    """Puts `tokens` in place of those from `first` to before `last`."""

    first: int
    last: int
    tokens: list[Token]
    fault: SyntaxFault


def parse(text: str, *, library: bool, renames: Renames = ()) -> Parsed:
    """A library holds functions, with prose and notation between them; an op holds statements."""
    return _parse(text, library, renames)


@functools.lru_cache(maxsize=512)
def _parse(text: str, library: bool, renames: Renames) -> Parsed:
    try:
        if len(text) > MAX_CHARACTERS:
            raise LimitError(f"it is longer than {MAX_CHARACTERS} characters")
        tokens = tokenize(text)
        if names := dict(renames):
            tokens = [token._replace(text=names.get(token.start, token.text)) for token in tokens]
        if (faults := balance_braces(tokens)) is None:
            raise LimitError("its braces are far from balanced")
        parser = _Parser(text, tokens)
        body = parser.listing(library)
    except LimitError as error:
        return Parsed(tree.Block((tree.Opaque(),)), refusal=str(error))
    return Parsed(body, _without_style(faults + parser.faults, tokens))


def _without_style(faults: list[SyntaxFault], tokens: list[Token]) -> tuple[SyntaxFault, ...]:
    """A listing that mostly ends its statements without `;` does so on purpose."""
    others = tuple(fault for fault in faults if fault.message != NO_SEMICOLON)
    missing = len(faults) - len(others)
    written = sum(a.text == ";" and b.starts_line for a, b in pairwise(tokens))
    return others if missing > max(written, 1) else tuple(faults)


class _Parser(StatementParser):
    def listing(self, library: bool) -> tree.Block:
        statements: list[tree.Node] = []
        while self.token.kind != "end":
            if function := self.attempt(lambda: self._function(library)):
                statements.append(function)
                continue
            faults = len(self.faults)
            statements += self.statement()
            if library and self.previous.text != "}":
                del self.faults[faults:]
        return tree.Block(tuple(statements))

    def _function(self, library: bool) -> tree.Function:
        has_result = self.peek().text != "(" and self.token.text not in GUARDS
        function = self.function_header()
        if self.token.text == "{" and (library or function.result):
            return self.spanning(function.start, replace(function, body=self.block()))
        if not (library and has_result):
            raise ParseError
        self.accept(";")
        return function

    def statement(self) -> list[tree.Node]:
        first, faults = self.at, len(self.faults)
        with self.nested():
            try:
                return super().statement()
            except ParseError:
                stuck, self.at = self.at, first
                del self.faults[faults:]
            last = self._extent()
            unpaired = _unpaired(self.tokens[first:last])
            for repair in self._repairs(stuck, last, unpaired):
                if (nodes := self._try(repair)) is not None:
                    return nodes
            if unpaired:
                self.faults.append(_unpaired_fault(unpaired))
            return self._opaque(last)

    def _extent(self) -> int:
        """Where the statement at the cursor ends, or its header if it has a block."""
        first = self.token
        depth = 0
        for at in range(self.at + 1, len(self.tokens)):
            token, previous = self.tokens[at], self.tokens[at - 1]
            depth += (previous.text in BRACKETS) - (previous.text in BRACKETS.values())
            ended = previous.text == ";" and not (first.text in LOOPS and depth > 0)
            # Only inside brackets can a line at the same indent continue the statement.
            outdented = token.starts_line and token.indent < first.indent + (depth <= 0)
            if ended or outdented or token.text in ("{", "}"):
                return at
        return len(self.tokens) - 1

    def _repairs(self, stuck: int, last: int, unpaired: Token | None) -> Iterator[Repair]:
        token, before = self.tokens[stuck], self.tokens[stuck - 1]
        if unpaired and unpaired.text in BRACKETS:
            closing, message = BRACKETS[unpaired.text], _unpaired_fault(unpaired).message
            fault = insertion(message, closing, before)
            yield Repair(stuck, stuck, [inserted(closing, before)], fault)
        elif unpaired and token.text == unpaired.text:
            yield Repair(stuck, stuck + 1, [], _unpaired_fault(token)._replace(replacement=""))
        elif token.text == "." and not self.tokens[stuck + 1].starts_line:
            fault = SyntaxFault("this `.` is astray", token.start, token.end, "", True)
            yield Repair(stuck, stuck + 1, [], fault)
        elif token.text == ":":
            marks = (at for at in range(stuck, last) if self.tokens[at].text == "?")
            if mark := next(marks, None):
                yield self._swap(stuck, mark)

    def _swap(self, colon: int, mark: int) -> Repair:
        first, *between, second = self.tokens[colon : mark + 1]
        repaired = f"?{self.text[first.end : second.start]}:"
        fault = SyntaxFault(
            "the `?` and the `:` are swapped", first.start, second.end, repaired, True
        )
        tokens = [first._replace(text="?"), *between, second._replace(text=":")]
        return Repair(colon, mark + 1, tokens, fault)

    def _try(self, repair: Repair) -> list[tree.Node] | None:
        original = self.tokens[repair.first : repair.last]
        self.tokens[repair.first : repair.last] = repair.tokens
        nodes = self.attempt(super().statement)
        if nodes is None:
            self.tokens[repair.first : repair.first + len(repair.tokens)] = original
        else:
            self.faults.append(repair.fault)
        return nodes

    def _opaque(self, last: int) -> list[tree.Node]:
        if self.tokens[last].text == "{" and self.token.text in DATA_DEFINITIONS:
            last = self._after_braces(last)
        tokens, self.at = self.tokens[self.at : last], last
        if not tokens:
            return []
        words = tuple(token.text for token in tokens if token.kind == "name")
        node = self.spanning(tokens[0].start, tree.Opaque(words))
        if tokens[0].text in GUARDS:
            return [self.spanning(node.start, tree.Require(node))]
        return [node, self.block()] if self.token.text == "{" else [node]

    def _after_braces(self, opening: int) -> int:
        depth = 0
        for at in range(opening, len(self.tokens)):
            depth += (self.tokens[at].text == "{") - (self.tokens[at].text == "}")
            if depth == 0:
                return at + 1
        return opening


def _unpaired(tokens: list[Token]) -> Token | None:
    counts = Counter(token.text for token in tokens)
    for opening, closing in BRACKETS.items():
        if counts[opening] != counts[closing]:
            surplus = opening if counts[opening] > counts[closing] else closing
            return next(token for token in tokens if token.text == surplus)
    return None


def _unpaired_fault(bracket: Token) -> SyntaxFault:
    fault = "is never closed" if bracket.text in BRACKETS else "closes nothing"
    return SyntaxFault(f"a `{bracket.text}` in this statement {fault}", bracket.start, bracket.end)
