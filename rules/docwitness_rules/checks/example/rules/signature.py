"""A page prints a signature that differs from the real one.

It has a parameter that the function lacks, or another default. Signatures are read from Sphinx's
`function`, `method` and `class` directives, from headings, and from blocks that show a `def`
without a body. A signature that only leaves parameters out is not reported.
"""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.checks.example.context import place_of
from docwitness_rules.checks.example.python.parsing import Parsed, parse
from docwitness_rules.code.python.resolver import PythonResolver
from docwitness_rules.code.python.signatures import Signature, signatures
from docwitness_rules.code.resolution import Origin, found
from docwitness_rules.code.symbols import Definition, Parameter
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.text.snippets import Snippet
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

PACKAGE = {"nn/__init__.py": "def pool(image, size=2, stride=1): ...\n"}
RULE = Rule(
    "example/signature",
    "warning",
    __doc__,
    (
        Example(
            {**PACKAGE, "a.rst": ".. function:: nn.pool(image, size=3)\n"}, (("size=3", "size=2"),)
        ),
        Example({**PACKAGE, "a.rst": ".. function:: nn.pool(image, size=2)\n"}),
    ),
)
DIRECTIVE = lazy_regex(r"(?:py:)?(?:function|(?:class|static)?method|class)")
HEAD = lazy_regex(r"`?(?:class |def )?([A-Za-z_][\w.]*+)(?=\()")
PRIVATE = lazy_regex(r"(?:^|/)(?:tests?|examples?|docs?)/")
# Pages sketch their own functions under common names, so most parameters must agree.
MIN_SHARE = 0.5
LIKE_A_PARAMETER = 0.6


class Printed(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    start: int
    snippet: Snippet | None = None


def check(
    examples: list[Parsed], document: Document, resolver: PythonResolver
) -> Iterator[tuple[Snippet | None, Verdict]]:
    for printed in (*_in_markup(document), *_in_blocks(examples)):
        for verdict in _verdicts(printed, document, resolver):
            yield printed.snippet, verdict


def _read(name: str, head: str, offset: int) -> Printed | None:
    """`head` starts at the opening bracket, which stands at `offset`."""
    prefix = "def f"
    symbols = Document(
        "", "python", f"{prefix}{head}: ...".encode(errors="replace")
    ).outline.symbols
    if not symbols or not symbols[0].parameters:
        return None
    moved = (p._replace(start=p.start - len(prefix) + offset) for p in symbols[0].parameters)
    return Printed(name, tuple(moved), offset - len(name))


def _in_markup(document: Document) -> Iterator[Printed]:
    if document.language == "python":
        return
    page = document.page
    lines = [(d.argument_start, d.argument) for d in page.directives if DIRECTIVE.fullmatch(d.name)]
    lines += [(heading.start, heading.title) for heading in page.headings if "(" in heading.title]
    for start, line in lines:
        if match := HEAD.match(line):
            head = line[match.end() : line.rfind(")") + 1]
            is_valid = not isinstance(parse(f"def f{head}: ..."), SyntaxError)
            if is_valid and (printed := _read(match[1], head, start + match.end())):
                yield printed


def _in_blocks(examples: list[Parsed]) -> Iterator[Printed]:
    for parsed in examples:
        snippet = parsed.snippet
        if snippet.kind != "block" or not (match := HEAD.match(snippet.code)):
            continue
        head = snippet.code[match.end() :]
        bare = re.sub(r"(?::|(?<!\s))\s*+(?:\.\.\.|pass)?\s*+\Z", "", head, count=1)
        stub = parse(f"def f{bare}: ...")
        if (
            isinstance(stub, SyntaxError)
            or len(stub) > 1
            or not _is_head(stub[0], match[0], parsed)
        ):
            continue
        if printed := _read(match[1], bare, match.end()):
            moved = tuple(p._replace(start=snippet.offset(p.start)) for p in printed.parameters)
            yield Printed(match[1], moved, snippet.start, snippet)


def _is_head(stub: ast.stmt, name: str, parsed: Parsed) -> bool:
    """`f(a, b=1)` may be a call, but not with `def` before it, or with annotations."""
    has_body = isinstance(stub, ast.FunctionDef) and len(stub.body) > 1
    return not has_body and (name.startswith("def ") or parsed.error is not None)


def _verdicts(printed: Printed, document: Document, resolver: PythonResolver) -> Iterator[Verdict]:
    name = printed.name
    first, *rest = name.split(".")
    result = resolver.resolve(name, Origin(document.path))
    # A plain word is as likely the name of a function that the reader is to write.
    if result.state != "found" and not re.fullmatch(r"[a-z]++", name):
        own = [d for d in resolver.anywhere(first).definitions if not PRIVATE.search(d.path)]
        result = resolver.descend(found(own), rest)
    real = _signatures(resolver, result.definitions) if result.state == "found" else []
    shown = [p for p in printed.parameters if not p.variadic and p.name not in ("self", "cls")]
    if not real or not shown:
        yield Undecided(printed.start, f"the signature of {name} was not found", name)
        return
    faults, signature = min(((list(_faults(shown, s)), s) for s in real), key=lambda p: len(p[0]))
    names = {parameter.name for parameter in signature.parameters}
    if not faults:
        yield Holds(name)
    elif sum(p.name in names for p in shown) < MIN_SHARE * len(shown):
        yield Undecided(printed.start, f"{name} may be another function of that name", name)
    else:
        witness = place_of(signature.definition, resolver)
        for parameter, message, default, fix in faults:
            start = parameter.start
            end = start + len(parameter.name or "")
            if default:
                end = document.text.find(default, document.text.find("=", end)) + len(default)
                fix = document.text[start : end - len(default)] + (fix or "")
            yield Contradicted(
                RULE.id, start, end, f"{name} {message}", fix, name, witness, cause=name
            )


def _signatures(resolver: PythonResolver, definitions: tuple[Definition, ...]) -> list[Signature]:
    each = [signatures(resolver, definition, bound=False) for definition in definitions]
    every = [signature for overloads in each for signature in overloads or ()]
    return [] if None in each or any(signature.decorators for signature in every) else every


def _faults(
    shown: list[Parameter], signature: Signature
) -> Iterator[tuple[Parameter, str, str | None, str | None]]:
    """The parameter, what is wrong, its default if that is it, and the right text."""
    real = {parameter.name or "": parameter for parameter in signature.parameters}
    is_open = any(parameter.variadic for parameter in signature.parameters)
    unshown = real.keys() - {parameter.name for parameter in shown}
    for parameter in shown:
        name = parameter.name or ""
        if name not in real:
            if not is_open:
                fix = nearest(name, unshown, LIKE_A_PARAMETER)
                yield parameter, f"has no parameter {name}", None, fix
        elif _differ(parameter.default, default := real[name].default):
            yield parameter, f"has {default} as the default of {name}", parameter.default, default


def _differ(shown: str | None, real: str | None) -> bool:
    """Docs often print the value that a default of `None` stands for."""
    try:
        one, other = ast.literal_eval(shown or ""), ast.literal_eval(real or "")
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
    is_simple = all(isinstance(value, int | float | str) for value in (one, other))
    return is_simple and one != other
