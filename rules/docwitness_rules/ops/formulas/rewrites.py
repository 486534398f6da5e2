"""Rewrites of integers, as compilers note them above a fold: `mux(!c, a, b) -> mux(c, b, a)`."""

import ast
import functools
import operator
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any

from docwitness_rules.code.options.calls import parse_python
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.verdicts import Counterexample

OPERATORS: Mapping[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.Invert: "not",
    ast.USub: "neg",
}
ASSOCIATIVE = {
    "add": operator.add,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
FIXED: Mapping[tuple[str, int], Callable[..., int]] = {
    ("sub", 2): operator.sub,
    ("not", 1): operator.invert,
    ("neg", 1): operator.neg,
    ("mux", 3): lambda condition, a, b: a if condition & 1 else b,
    ("select", 3): lambda condition, a, b: a if condition & 1 else b,
}
# Stands for any function, so a rewrite must hold for the one that we make up.
PLACEHOLDER = lazy_regex(r"op[A-Z\d]?|[fg]")
# Names such as `true` and `undef` are no variables.
VARIABLE = lazy_regex(r"[A-Za-z]\d?|cond|[lr]hs|[LR]HS")
ARITHMETIC = lazy_regex(r"[-+*]|\b(?:add|sub|mul|neg)\b")
# Two bits tell a sum from a difference. With more variables, there are too many inputs.
WIDTH, MAX_VARIABLES = 2, 5
EXCHANGEABLE = (("&", "|", "^"), ("+", "-"), ("and", "or", "xor"), ("add", "sub"), ("0", "1"))
TOKEN = lazy_regex(r"\w++|\S")
# A name, a number, or an op's name with its operands.
Term = str | int | tuple[Any, ...]


def read_term(text: str) -> Term:
    module = parse_python(re.sub(r"\b(and|or|not)\(", r"\1_(", text.replace("!", "~").strip()))
    match module.body if module else None:
        case [ast.Expr(value)]:
            return _term(value)
    raise UndecidedError("it is no term")


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Name(name) if VARIABLE.fullmatch(name):
            return name
        case ast.Constant(int(value)) if value in (0, 1):
            return value
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)], _term(left), _term(right)
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)], _term(operand)
        case ast.Call(ast.Name(written), operands, []) if operands:
            name = written.removesuffix("_")
            if name in ASSOCIATIVE or (name, len(operands)) in FIXED or PLACEHOLDER.fullmatch(name):
                return name, *map(_term, operands)
    raise UndecidedError("it has an op that we do not run")


def variables(term: Term, in_condition: bool = False) -> dict[str, bool]:
    """Each with whether it is part of a condition, and so has one bit."""
    if not isinstance(term, tuple):
        return {term: in_condition} if isinstance(term, str) else {}
    found: dict[str, bool] = {}
    for at, operand in enumerate(term[1:]):
        is_condition = in_condition or (at == 0 and term[0] in ("mux", "select"))
        for name, is_bit in variables(operand, is_condition).items():
            found[name] = is_bit or found.get(name, False)
    return found


def _value(term: Term, known: Mapping[str, int], width: int) -> int:
    if not isinstance(term, tuple):
        return known[term] if isinstance(term, str) else term
    name, values = term[0], [_value(x, known, width) for x in term[1:]]
    if name in ASSOCIATIVE:
        result = functools.reduce(ASSOCIATIVE[name], values)
    elif function := FIXED.get((name, len(values))):
        result = function(*values)
    else:
        result = zlib.crc32(name.encode()) + sum((2 * i + 1) * x for i, x in enumerate(values))
    return int(result % 2**width)


def refute(left: str, right: str) -> Counterexample | None:
    """A rewrite of logic alone also passes if it is true of single bits."""
    before, after = read_term(left), read_term(right)
    names = variables(before)
    if len(names) > MAX_VARIABLES or not variables(after).keys() <= names.keys():
        raise UndecidedError("we cannot tell what its names stand for")
    names = variables(("and", before, after))
    found = None
    for width in (WIDTH,) if ARITHMETIC.search(left + right) else (WIDTH, 1):
        found = next(_differences(before, after, names, width), None)
        if found is None:
            break
    return found


def _differences(
    before: Term, after: Term, names: Mapping[str, bool], width: int
) -> Iterator[Counterexample]:
    for values in product(*(range(2 if is_bit else 2**width) for is_bit in names.values())):
        known = dict(zip(names, values, strict=True))
        if (first := _value(before, known, width)) != (second := _value(after, known, width)):
            yield Counterexample(known | {"bits": width}, first, second)


def repairs(left: str, right: str) -> Iterator[str]:
    """The right sides that are one token away and true, but for the left side itself."""
    before = read_term(left)
    names = list(variables(before))
    for token in TOKEN.finditer(right):
        choices = [x for group in (*EXCHANGEABLE, names) if token[0] in group for x in group]
        choices += [""] if token[0] in "~!" else [f"~{token[0]}"] * (token[0] in names)
        for choice in choices:
            edited = right[: token.start()] + choice + right[token.end() :]
            if _leaves(read_term(edited)) != _leaves(before) and refute(left, edited) is None:
                yield edited


def _leaves(term: Term) -> list[str]:
    """The same for terms that differ only in order."""
    return (
        sorted(x for part in term for x in _leaves(part))
        if isinstance(term, tuple)
        else [str(term)]
    )
