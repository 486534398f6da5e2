"""Finds the equations in an op's description, with the conditions under which they hold."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.mathematics import parse_mathematics
from docwitness_rules.ops.formulas.symbols import CASES, plain
from docwitness_rules.ops.interpreter import tree

# In characters. The longest definitions, piecewise ones in LaTeX, take half of it.
MAX_LENGTH = 800
# How far back the sentence of an equation is read.
LEAD = 200
SUBSCRIPTS = r"\[(?>[^][\n=]|\[(?>[^][\n=]|\[[^][\n=]{0,80}+\]){0,80}+\]){0,120}+\]"
NAME = r"(?<![\w%$@./\\^'<-])[A-Za-z]\w{0,60}+(?:\{\w++\})?"
TARGET = lazy_regex(
    rf"({NAME}(?:\([\w, ]{{1,80}}+\)|(?>{SUBSCRIPTS}){{1,6}}+)?) *+(?:([+*])|:)?=(?![=>])\s*+"
)
# Brackets, and what ends a formula outside them.
MARK = lazy_regex(
    r"[][(){}]|[,;`$\n#\"]|\.(?=\s|$)| \|(?= |$)|<br|≈|\\approx|(?<= )\((?=where|[ie]\.[eg]\.)"
    r"|\b(?:for|if|when|where|otherwise|with|is|and|which|element-?wise)\b"
)
CONTINUES = lazy_regex(r"(?:[-+*/=<>(,]|\bfor|\bif) *+$")
CONTINUED = lazy_regex(r"\n *+(?:[+*/=]|- (?![^\n]*=)(?:\d|\(|\w++ *+[-+*/[(]))")
CONDITION = lazy_regex(r"(?i)[\s,#`$]*+\(?(for|if|when|where|otherwise)\b[\s`$]*+")
FOR_ALL = lazy_regex(r"all|each|every|any")
CONDITION_END = lazy_regex(r"[;`$,]|\.(?!\d)|(?<![<>=])\n|\Z")
LEADING_CONDITION = lazy_regex(r"(?i)\b(?:if|when|for) ([^,;]++)(?:,|, then|:)[\s`$]*+$")
LEADING_OTHERWISE = lazy_regex(r"(?i)\b(?:otherwise|else)[\s,:`$]*+$")
SENTENCE_END = lazy_regex(r"[.;]\s")
# Words that limit a formula to some inputs, or say that it is not the definition.
RESERVATION = lazy_regex(
    r"(?i)\b(?:if|when|unless|otherwise|else|case|for (?!each|all|every|\w+ing\b)|approx|deriv"
    r"|gradient|backward|inverse (?:of|is|trans)|(?<!\w )with [^,]++,"
    r"|instead|unlike|not\b|e\.g|example|previous|was\b)"
)
# A name that is compared, or one in the middle of an expression, starts no equation.
NO_START = lazy_regex(
    r"(?i)(?:\b(?:if|when|for)|\S *+[+*/^]|[\w)] *+-|[(\[{]|^ *+(?://|#|>>>).*)[ `]*+$"
)
# A tensor of a worked example.
VALUE = lazy_regex(r"\[[\s\[]*+-?\d[\d.]*+[,\]]")
EQUALS = lazy_regex(r"(?<![<>=!])=(?!=)(?![^()]*\))")
KEYWORD_ARGUMENT = lazy_regex(r", *+(?:axis|axes|dims?|keepdims?) *+= *+[-\w]++|<\w++=\w++>")
SHAPE_PART = rf"\b\w{{1,40}}+\.shape(?:{SUBSCRIPTS})?"
JOINED_SHAPES = lazy_regex(rf"{SHAPE_PART}(?>\s*+\+\+?\s*+{SHAPE_PART}){{1,8}}+(?!\s*+[-+*])")
REGION = lazy_regex(rf"\{{ *+(\w++{SUBSCRIPTS}) *+[|:] ([^{{}}\n]{{1,200}}+)\}}")
SHAPED = lazy_regex(r"(?i)\b(updates|output|result)\b")
ROW_END = lazy_regex(r"\\\\|\n[ \t]*+\n|,\s*+\\q?quad(?=\s*+[\w\\{}]++ *+=)|\Z")
# A matrix, or cases in a form that we do not know. Their rows are no equations.
UNREAD_ROWS = lazy_regex(r"=[^=]*?\\begin")
# As in `dst(n, c)`, where a pair of parentheses holds subscripts.
_LETTERS = r" *+\( *+([a-z]{1,2}(?>, *+[a-z]{1,2})*+) *+\)"
ELEMENT = lazy_regex(rf"\s*+(?:dst|out|output){_LETTERS}\s*+=")
SUBSCRIPTED = lazy_regex(rf"(?<=\w){_LETTERS}")
# As in `x, \quad x > 0`.
BARE_CONDITION = lazy_regex(r"[\s,]*+(?=[^\n,=]{1,30}[<>])")


class Equation(NamedTuple):
    start: int
    end: int
    target: tree.Node
    # What the target is said to equal: one for each `=` whose right side we can read.
    sides: tuple[tree.Node, ...]
    condition: tree.Node | None = None
    # It holds where the conditions of the equations just before it do not.
    otherwise: bool = False
    # True if words that we cannot run may limit it.
    reserved: bool = False
    # Its line, up to the target.
    label: str = ""
    # True if words stand for its left side, as in "Computes `x + y`".
    implied: bool = False

    @property
    def name(self) -> str:
        match self.target:
            case tree.Call("[]", (tree.Name(name), *_)) | tree.Call(name) | tree.Name(name):
                return name
        return ""


def equations_in_prose(text: str, offset: int) -> Iterator[Equation]:
    position = 0
    while match := _next_target(text, position):
        position = match.end()
        before = text[max(match.start() - LEAD, 0) : match.start()]
        label = before.rpartition("\n")[2]
        if NO_START.search(label) or (target := _read_target(match[1])) is None:
            continue
        rest = text[position : position + MAX_LENGTH]
        body = rest[: _extent(rest)].rstrip()
        sides = () if VALUE.match(body) else _sides(plain(body))
        if match[2]:
            sides = tuple(tree.Binary(match[2], target, side) for side in sides)
        position += len(body)
        found = Equation(offset + match.start(), offset + position, target, sides, label=label)
        yield _with_condition(found, before, rest[len(body) :])


def _next_target(text: str, position: int) -> re.Match[str] | None:
    """A target stands on the line of its `=`, and most lines have none."""
    if (sign := text.find("=", position)) < 0:
        return None
    return TARGET.search(text, max(text.rfind("\n", position, sign), position))


@functools.lru_cache(maxsize=1024)
def _read_target(written: str) -> tree.Node | None:
    return parse_mathematics(_target(plain(written)))


def shape_equations(text: str, offset: int) -> Iterator[Equation]:
    """As in "`updates` must have the shape a.shape[:1] + b.shape[1:]", for `updates.shape`."""
    for match in JOINED_SHAPES.finditer(text):
        before = text[max(match.start() - LEAD, 0) : match.start()]
        sentence = SENTENCE_END.split(before)[-1]
        if (tensors := SHAPED.findall(sentence)) and not before.rstrip().endswith("+"):
            target, sides = (
                tree.Name(f"{tensors[-1].lower()}.shape"),
                _sides(match[0].replace("++", "+")),
            )
            found = Equation(offset + match.start(), offset + match.end(), target, sides)
            yield _with_condition(found, before, text[match.end() : match.end() + LEAD])


def regions(text: str, offset: int) -> Iterator[Equation]:
    """A set of elements, as in `{x[i] | 0 <= i < n}`. The target is the element."""
    for match in REGION.finditer(text):
        element, condition = parse_mathematics(plain(match[1])), _condition(match[2])
        if element and condition:
            yield Equation(offset + match.start(), offset + match.end(), element, (), condition)


def equations_in_latex(formula: str, offset: int, before: str) -> Iterator[Equation]:
    """Each row of the formula is one. `before` is the prose that leads to it."""
    if len(formula) > 4 * MAX_LENGTH:
        return
    # Outside a raw string, each backslash is doubled.
    doubled = re.search(r"\\[a-zA-Z]", formula) and not re.search(r"(?<!\\)\\[a-zA-Z]", formula)
    masked = formula.replace("\\\\", " \\") if doubled else formula
    masked = re.sub(r"\\ \\", r"\\\\ ", masked) if doubled else masked
    source, start = masked, 0
    masked = CASES.sub(lambda match: "." * len(match[0]), masked)
    if UNREAD_ROWS.search(masked):
        return
    for row_end in ROW_END.finditer(masked):
        row = source[start : row_end.start()]
        first = offset + start + len(row) - len(row.lstrip())
        span, start = (first, first + len(row.strip())), row_end.end()
        left, *right = EQUALS.split(_plain_row(row), maxsplit=1)
        if right and (target := parse_mathematics(_target(left))):
            body = " ".join(right[0].split())
            end = _extent(body)
            found = Equation(*span, target, _sides(body[:end]))
            after = body[end:]
            if bare := BARE_CONDITION.match(after) if not CONDITION.match(after) else None:
                after = "if " + after[bare.end() :]
            yield _with_condition(found, before, after)


def _plain_row(row: str) -> str:
    text = plain(row).replace("&", " ").strip(" \n,.;")
    return SUBSCRIPTED.sub(r"[\1]", text) if ELEMENT.match(text) else text


def _target(text: str) -> str:
    """Without the subscript of `softmax(x)_i`. Here, `y(x)` is no product."""
    if re.fullmatch(r"\s*+sigma *+\^ *+\(?2\)?\s*+", text):
        return "variance"
    return re.sub(r"^\s*+[a-zA-Z] *+\(", "f(", re.sub(r"\)_\w\s*+$", ")", text))


def _extent(text: str) -> int:
    """Where the formula ends that the text begins with."""
    depth = 0
    has_else = re.match(r"[^\n]*?\bif\b[^\n=]*?(?:[<>=]=[^\n=]*?)?\belse\b", text)
    for mark in MARK.finditer(text):
        sign, at = mark[0], mark.start()
        if sign == "\n" and not text[at + 1 :].partition("\n")[0].strip():
            return at
        if sign == "(" and re.match(r"where|[ie]\.[eg]\.", text[at + 1 :]):
            return at
        if sign in "([{":
            depth += 1
        elif sign in ")]}":
            if (depth := depth - 1) < 0:
                # It closes a bracket of the sentence only if the formula ends here.
                return at + 1 if re.match(r" *+[-+*/^]", text[at + 1 :]) else at
        elif sign == "\n" and (CONTINUES.search(text, 0, at) or CONTINUED.match(text, at)):
            continue
        elif sign in "`$#" or (depth == 0 and not (sign == "if" and has_else)):
            return at
    return len(text)


# The versions of an op repeat its formulas.
@functools.lru_cache(maxsize=1024)
def _sides(body: str) -> tuple[tree.Node, ...]:
    parts = list(map(parse_mathematics, EQUALS.split(KEYWORD_ARGUMENT.sub("", body))))
    # In `f(x) = y = ...`, the second is only another name for the first.
    is_alias = len(parts) > 1 and isinstance(parts[0], tree.Name)
    return tuple(part for part in parts[is_alias:] if part is not None)


def _with_condition(equation: Equation, before: str, after: str) -> Equation:
    sentence = SENTENCE_END.split(before)[-1].rpartition("\n\n")[2]
    if match := CONDITION.match(after):
        word, rest = match[1].lower(), after[match.end() :]
        if word == "otherwise":
            return equation._replace(otherwise=True)
        heads = (rest[: end.start()] for end in CONDITION_END.finditer(rest))
        text = next((x for x in heads if x.count("(") <= x.count(")")), "")
        condition = _condition(text)
        if condition and (word != "where" or re.search("[<>≤≥]", text)):
            return equation._replace(condition=condition)
        if word != "where" and not FOR_ALL.match(rest):
            return equation._replace(reserved=True)
    if (match := LEADING_CONDITION.search(sentence)) and (condition := _condition(match[1])):
        return equation._replace(condition=condition)
    if LEADING_OTHERWISE.search(sentence):
        return equation._replace(otherwise=True)
    return equation._replace(reserved=bool(RESERVATION.search(sentence)))


def _condition(text: str) -> tree.Node | None:
    node = parse_mathematics(plain(text.strip("`$ ")))
    return node if isinstance(node, tree.Call) and node.name in ("chain", "and", "or") else None
