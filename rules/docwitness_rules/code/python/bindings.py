"""How Python binds names other than by `def` and `class`. All of this reads masked code."""

import re
from collections.abc import Iterator

from docwitness_rules.code.brackets import balanced
from docwitness_rules.code.python.heads import written
from docwitness_rules.code.python.statements import is_complete
from docwitness_rules.code.symbols import Scope, Span, Symbol
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen

# Ways in which a module makes names that its text does not show.
DYNAMIC = (
    lazy_regex(r"globals\(\)(?!(?<=return globals\(\))\[)"),
    lazy_regex(r"(?:locals|vars)\(\)(?:\[|\.update)|sys\.modules\[|__path__"),
    lazy_regex(r"exec\((?<![\w.]exec\()"),
    lazy_regex(r", __name__\b"),
    lazy_regex(r"setattr\((?!self)"),
    # A registry of compiled functions fills the module, as with `_init_api("nn.ops")`.
    lazy_regex(r"\n(?>\w++\.)*+_*+(?:(?:init|populate|inject)_\w++\(|\w++\(__name__\b)"),
)
MAY_BE_DYNAMIC = Screen(dynamic=DYNAMIC)
# It errs towards one attribute too many, which can only make a reference hold.
ATTRIBUTE = lazy_regex(
    r"\.(?:(?<=\bself\.)|(?<=\bcls\.))(\w++)"
    r"(?=[ \t]*+(?:=(?!=)|:[ \t]*+[\w\"]|,[\w., ]{0,500}+[)]? ?=))"
)
# As deep as annotations and conditions go.
_BRACKETS = balanced(r"[^][(){}]++", "[({[]", "[])}]", 5)
# Up to the colon of an `if`, or the like, that has its block on the same line.
CLAUSE = lazy_regex(
    rf"\s*+(?:(?:if|elif|else|try|except|finally|while|with|for)\b(?>[^({{[:]++|{_BRACKETS})*+:)?"
)
SIMPLE_STATEMENT = lazy_regex(r"[^;\s][^;]*+")
LOOP = lazy_regex(r"for\b(?P<targets>[^:]{1,500}?)\bin\b")
# Python allows a space after the dots of a relative import.
_MODULE = r"(?>\.++[ \t]++(?!c?import\b))?[\w.]+?"
IMPORT = lazy_regex(rf"(?:from[ \t]*+(?P<module>{_MODULE})[\s\\]*+)?\bc?import\b(?P<names>(?s:.*))")
IMPORTED = lazy_regex(r"([\w.]++)(?:[\s\\]++as[\s\\]++(\w++))?")
# `a =`, `a, (b, *c) =`, `a: int =`, `a: int` or `a +=`.
TARGETS = lazy_regex(
    r"(?P<targets>[\w.,*()\[\] \t\n]++)"
    rf"(?::(?P<type>(?>[^({{[=]++|{_BRACKETS})++)(?:=|\Z)|(?P<augmented>[-+|])?=(?!=))[\s\\]*+"
)
# A call or a subscript binds no name.
NOT_NAMES = lazy_regex(r"[\w\])][ \t]*+[(\[]|\w[ \t]++\w")
TYPE_ALIAS = lazy_regex(rf"type[ \t]++(\w++)(?:{_BRACKETS})?[ \t]*+=")
NAME = lazy_regex(r"[^\W\d]\w*+(?>\.\w++)*+")
CONSTANTS = "True", "False", "None"


def makes_names(code: str) -> bool:
    return bool(MAY_BE_DYNAMIC.passing(code)) and any(sign.search(code) for sign in DYNAMIC)


def attributes_set_in(code: str, method: Symbol) -> list[Symbol]:
    """What a method assigns to `self`, as members of its class."""
    first: dict[str, re.Match[str]] = {}
    for match in ATTRIBUTE.finditer(code, *method.body) if method.body else ():
        first.setdefault(match[1], match)
    return [Symbol("variable", n, method.scope, m.start(1), m.span(1)) for n, m in first.items()]


def simple_statements(code: str, start: int, end: int) -> Iterator[Span]:
    """The parts of a line such as `for x in xs: a = 1; b = 2`."""
    clause = CLAUSE.match(code, start, end)
    after = clause.end() if clause else start
    if code.startswith("for", start, after):
        yield start, after
    yield from (match.span() for match in SIMPLE_STATEMENT.finditer(code, after, end))


def module_of(statement: re.Match[str]) -> str:
    """What stands after `from`, if anything does."""
    return "".join((statement["module"] or "").split())


def is_wildcard(statement: re.Match[str]) -> bool:
    return bool(statement["module"]) and "*" in statement["names"]


def imported(statement: re.Match[str], scope: Scope) -> Iterator[Symbol]:
    """A symbol's `type` is `module:name` after `from`, and a dotted module otherwise."""
    module, head = module_of(statement), statement.span()
    for match in IMPORTED.finditer(statement.string, *statement.span("names")):
        name, alias = match.groups()
        if module:
            target = f"{module}:{name}"
        else:
            # `import a.b` binds `a`.
            target = name = name if alias else name.partition(".")[0]
        start = match.start(2 if alias else 1)
        yield Symbol("import", alias or name, scope, start, head, type=target)


def assigned(text: str, code: str, span: Span, scope: Scope) -> list[Symbol]:
    start, end = span
    if match := TYPE_ALIAS.match(code, start, end):
        target = written(text, code, (match.end(), end))
        return [Symbol("alias", match[1], scope, match.start(1), match.span(), type=target)]
    if match := LOOP.match(code, start, end):
        return list(_variables(match, scope))
    chain = []
    while (match := TARGETS.match(code, start, end)) and _are_targets(match["targets"]):
        chain.append(match)
        start = match.end()
    value = code[start:end].rstrip()
    is_name = NAME.fullmatch(value) and value not in CONSTANTS
    found = []
    for match in chain:
        type_ = written(text, code, match.span("type")) if match["type"] else ""
        has_the_value = value and not match["augmented"] and "," not in match["targets"]
        body = (start, start + len(value)) if has_the_value else None
        for symbol in _variables(match, scope):
            if body and is_name:
                found.append(symbol._replace(kind="alias", body=body, type=value))
            else:
                found.append(symbol._replace(body=body, type=type_))
    return found


def _are_targets(code: str) -> bool:
    """Not the start of a value such as `f(key=1)` or `lambda key=1: key`."""
    return is_complete(code) and code.split()[:1] != ["lambda"]


def _variables(statement: re.Match[str], scope: Scope) -> Iterator[Symbol]:
    if NOT_NAMES.search(statement["targets"]):
        return
    for target in NAME.finditer(statement.string, *statement.span("targets")):
        # `Tile.flip = flip` adds to the class.
        *owners, name = target[0].split(".")
        head = statement.start(), statement.endpos
        yield Symbol("variable", name, (*scope, *owners), target.end() - len(name), head)
