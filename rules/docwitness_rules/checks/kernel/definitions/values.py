"""Values that an example uses and never defines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

from docwitness_rules.checks.kernel.rules import value_name
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.limits import LimitError
from docwitness_rules.ops.mlir.defects import DefectError
from docwitness_rules.ops.mlir.tokens import VALUE, Token, Tokens, read_tokens
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.text.hash_comments import read_long_strings
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

# Among more, a near miss is chance; and comparing costs the square of their number.
MAX_VALUES = 200
# With its `%`. Shorter names are one letter apart by chance.
DISTINCTIVE = 6
BINDING = lazy_regex(r"%[\w.]++ ?[=:]")
TUTORIAL = lazy_regex(r"(?:^|/)(?:docs?|examples?|tutorials?|notebooks?)/")
PROGRAM = lazy_regex(r"\\?\s*+(?:func\.func @|(?:builtin\.)?module \{)")
ELISION = lazy_regex(r"\.\.|…|(?i:omitted|elided|\bsnip\b)")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for block in document.blocks:
        if block.closed and block.tag in ("mlir", "") and BINDING.search(block.text):
            yield from _check_code(block.text, block.start, parsed=False)


def check_python(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """A tutorial holds its programs in strings. A test may hold wrong ones on purpose."""
    if not document.fragment and TUTORIAL.search(document.path) and "test" not in document.path:
        for start, text in read_long_strings(document.text):
            if PROGRAM.match(text) and "f" not in document.text[max(start - 5, 0) : start].lower():
                yield from _check_code(text.replace("\\\n", " \n"), start, parsed=True)


def _check_code(text: str, start: int, *, parsed: bool) -> Iterator[Verdict]:
    """What is `parsed` by a program can leave nothing out."""
    if "@" not in text and not _may_have_slip(text):
        return
    try:
        lines = list(_lines(read_tokens(text, start)))
    except (DefectError, LimitError):
        return
    if "@" in text:
        yield from _check_functions(lines, parsed)
    if not any(_functions(lines)):
        yield from _check_excerpt(lines)


def _may_have_slip(text: str) -> bool:
    """Without a function, that is all there is to find."""
    values = VALUE.findall(text)
    names = {
        x for value in values for x in (value, value.partition("#")[0]) if len(x) >= DISTINCTIVE
    }
    return len(names) > MAX_VALUES or any(_is_slip(*pair) for pair in combinations(names, 2))


def _check_excerpt(lines: list[list[Token]]) -> Iterator[Verdict]:
    """Its inputs are free, but not one that is a slip of a name defined above and never used."""
    defined, uses = _scan(lines)
    used = set(map(_name, uses))
    results = [x[0] for x in lines if x[0].text[0] == "%" and x[0].text not in used]
    if len(defined | used) > MAX_VALUES:
        return
    for use in {_name(x): x for x in reversed(uses) if _name(x) not in defined}.values():
        above = (x.text for x in results if x.start < use.start and _is_slip(_name(use), x.text))
        own = next((x[0].text for x in reversed(lines) if x[0].start <= use.start), "")
        if (meant := next(above, None)) and meant != own:
            yield _finding(use, meant)


def _is_slip(name: str, other: str) -> bool:
    """A letter is lost or two are swapped. Authors number, prefix and pluralise on purpose."""
    if not one_edit_apart(name, other):
        return False
    short, long = sorted((name, other), key=len)
    slipped = len(short) < len(long) or sorted(name) == sorted(other)
    affixed = long.startswith(short) or long.endswith(short[1:])
    alike = re.sub(r"\D", "", name) == re.sub(r"\D", "", other)
    return len(short) >= DISTINCTIVE and slipped and alike and not affixed


def _finding(use: Token, meant: str | None) -> Contradicted:
    name = _name(use)
    message = f"the example never defines `{name}`" + (f"; it defines `{meant}`" if meant else "")
    return Contradicted(value_name.RULE.id, use.start, use.start + len(name), message, meant)


def _check_functions(lines: list[list[Token]], parsed: bool) -> Iterator[Verdict]:
    outside = {x for line in lines if not _is_function(line) for x in _scan([line])[0]}
    for line in _functions(lines):
        if ELISION.search(line[-1].text):
            continue
        defined, uses = _scan([line])
        if len(defined) > MAX_VALUES:
            continue
        used = Counter(map(_name, uses))
        arguments = _scan([line[:-1]], header=True)[0]
        missing = {_name(x): x for x in reversed(uses) if _name(x) not in defined | outside}
        if not missing:
            yield Holds()
        for name, use in list(missing.items())[:MAX_VALUES]:
            meant = _meant(name, defined, arguments, used, alone=len(missing) == 1)
            if meant or parsed:
                yield _finding(use, meant)
            else:
                yield Undecided(use.start, f"`{name}` may be defined outside the example")


def _name(token: Token) -> str:
    return token.text.partition("#")[0]


def _lines(tokens: Tokens) -> Iterator[list[Token]]:
    """A line that only continues an op stays with it."""
    line: list[Token] = []
    for token in tokens:
        begins = token.starts_line and token.inner is None and token.text not in (":", "->")
        if line and begins and line[-1].text not in (",", "=", ":", "->"):
            yield line
            line = []
        line.append(token)
    if line:
        yield line


def _is_function(line: list[Token]) -> bool:
    """`dialect.op @name(arguments) ... {body}`, which sees no value from outside."""
    named = any(a.text[0] == "@" and b.bracket == "(" for a, b in pairwise(line[:4]))
    return named and line[0].text[0] != "%" and line[-1].bracket == "{"


def _functions(lines: list[list[Token]]) -> Iterator[list[Token]]:
    for line in lines:
        if _is_function(line):
            yield line
        elif line[-1].bracket == "{":
            yield from _functions(list(_lines(line[-1].inner or ())))


def _scan(lines: list[list[Token]], *, header: bool = False) -> tuple[set[str], list[Token]]:
    """The names that the lines may define, and the uses. Before a region it may be either."""
    defined: set[str] = set()
    uses: list[Token] = []
    for index, line in enumerate(lines):
        equals = next((i for i, token in enumerate(line) if token.text == "="), 0)
        bound = line[:equals] if line[0].text[0] == "%" else []
        defined.update(_name(token) for token in _values(bound))
        rest = line[len(bound) :]
        # A continued header, such as `outs(%o)` on a line of its own, comes before its region.
        continued = index + 1 < len(lines) and not _starts_op(lines[index + 1])
        opens = header or continued or line[0].text[0] == "^" or any(map(_regions, rest))
        for token in _values(rest):
            if opens:
                defined.add(_name(token))
            if not _is_function(line):
                uses.append(token)
        for region in (region for token in rest for region in _regions(token)):
            inner_defined, inner_uses = _scan(list(_lines(region.inner or ())))
            defined |= inner_defined
            uses += inner_uses
    return defined, uses


def _starts_op(line: list[Token]) -> bool:
    return line[0].text[0] in '%^"' or "." in line[0].text or line[0].text in ("return", "yield")


def _regions(token: Token) -> list[Token]:
    if token.bracket == "{":
        return [token] if "%" in token.text else []
    return [region for inner in token.inner or () for region in _regions(inner)]


def _values(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        if token.text[0] == "%" and len(token.text) > 1:
            yield token
        elif token.bracket != "{":
            yield from _values(token.inner or ())


def _meant(
    name: str, defined: set[str], arguments: set[str], used: Counter[str], *, alone: bool
) -> str | None:
    unused = sorted(other for other in defined if not used[other])

    def is_near(other: str) -> bool:
        short, long = sorted((name, other), key=len)
        return one_edit_apart(name, other) or (len(short) > 3 and short[1:] in long)

    # `%c1` beside `%c0` is a constant that was left out, unless `%c0` is of no other use.
    lettered = [x for x in sorted(defined) if re.sub(r"\d", "", x) != re.sub(r"\d", "", name)]
    near = [x for x in unused if is_near(x)] or [x for x in lettered if len(x) > 4 and is_near(x)]
    if len(near) == 1:
        return near[0]
    spare = [other for other in unused if other in arguments]
    only = spare or sorted(arguments)
    return only[0] if alone and len(only) == 1 and not re.search(r"\d", name) else None
