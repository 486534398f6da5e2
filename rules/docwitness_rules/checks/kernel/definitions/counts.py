"""How many operands, results and types an example has, against how many its op can have."""

import math
from collections import Counter
from collections.abc import Iterator

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.matching import Captures
from docwitness_rules.ops.mlir.tokens import Token, Tokens, find
from docwitness_rules.ops.schema import Member, OpSchema

# Nothing that could stand for a value.
PLAIN = lazy_regex(r'%[\w$.#]++|,|"\w*+"')


def _least(members: list[Member]) -> int:
    return sum(not (member.variadic or member.optional) for member in members)


def allows(members: list[Member], number: int) -> bool:
    most = math.inf if any(member.variadic for member in members) else len(members)
    return _least(members) <= number <= most


def count(members: list[Member], noun: str) -> str:
    least = _least(members)
    if any(member.variadic for member in members):
        return f"at least {_plural(least, noun)}"
    return f"{least} to {len(members)} {noun}s" if least < len(members) else _plural(least, noun)


def wrong_operand_count(op: OpSchema, number: int) -> str:
    names = ", ".join(f"`{member.name}`" for member in op.operands if member.name)
    message = f"`{op.full_name}` takes {count(op.operands, 'operand')}, not {number}"
    return f"{message}: {names}" if names else message


def plain_operands(op: OpSchema, tokens: Tokens) -> list[Token] | None:
    """Whatever parses `op %a, %b : type`, these are its operands, unless a region takes them."""
    colon = find(tokens, ":")
    listed = [token for token in tokens[:colon] if token.bracket != "{" or "%" in token.text]
    own = not op.having("region") and not op.having("successor")
    later = any("%" in token.text for token in tokens[colon:])
    if not own or later or colon == len(tokens) or not all(PLAIN.fullmatch(x.text) for x in listed):
        return None
    return [token for token in listed if token.text[0] == "%"] or None


def untyped_values(op: OpSchema, captures: Captures, bound: int) -> Iterator[tuple[Token, str]]:
    """Where a variadic member has more or fewer types than values."""
    if "custom<" in op.syntax:
        return
    numbers = Counter(name for name, _ in captures)
    values = {name[1:]: number for name, number in numbers.items() if name[0] == "%"}
    values["operands"] = sum(values.values())
    if len(op.results) == 1:
        values |= dict.fromkeys(("results", op.results[0].name), bound)
    for name, token in dict(captures).items():
        if values.get(name) and numbers[name] != values[name]:
            stated = f"{_plural(values[name], 'value')} in `{name}`"
            yield token, f"`{op.full_name}` has {stated}, and {_plural(numbers[name], 'type')}"


def _plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
