"""An example passes a keyword that the callee lacks, or too few or too many arguments.

The callee is a function, a method or a constructor of the repository, or a function that the
example defines. A literal must be of the annotated kind, a string must be one that the callee
accepts, and a result must be unpacked into as many names as it has values. In C++, the arguments of
methods are counted. A call with `...` in it, a bare `f()` that only names the function, and a
callee that a decorator may change stay undecided.
"""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.checks.example.context import place_of
from docwitness_rules.checks.example.python.choices import refuses
from docwitness_rules.checks.example.python.nodes import dotted
from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.checks.example.python.session import Call, Session
from docwitness_rules.code.python.annotations import kinds_of, tuple_length
from docwitness_rules.code.python.index import candidates
from docwitness_rules.code.python.results import returned
from docwitness_rules.code.python.signatures import Signature, signatures
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

SOURCE = 'def pad(image, width=1):\n    """\n    >>> pad([[1]], {})\n    """\n'
RULE = Rule(
    "example/arguments",
    "warning",
    __doc__,
    (
        Example({"pad.py": SOURCE.format("widht=2")}, (("widht", "width"),)),
        Example({"pad.py": SOURCE.format("2, 3")}, (("pad", None),)),
        Example({"pad.py": SOURCE.format("width=2")}),
    ),
)
LITERAL = lazy_regex(
    r"""(?:Optional\[)?(?:\w++\.)?Literal\[((?>\s*+(?:"[^"]*+"|'[^']*+'|None),?)++)\s*+\]"""
    r"(?:\]| \| None)?"
)
# Lower than for other names, as a function has only a few parameters to choose from.
LIKE_A_PARAMETER = 0.75
ELLIPSIS = lazy_regex(r"\s*+(?:#\s*+)?\.\.\.")
LACKING = "is called without"
LITERAL_KINDS: dict[type, str] = {
    str: "string",
    int: "number",
    float: "number",
    ast.Tuple: "sequence",
    ast.List: "sequence",
}
# The kinds of annotation that a literal does not fit.
REFUSED_BY = {
    "string": {"number", "bool", "tensor", "mapping"},
    "number": {"text", "mapping", "function"},
    "sequence": {"number", "bool", "function"},
}


class Fault(NamedTuple):
    # It follows the callee's name.
    message: str
    keyword: ast.keyword | None = None
    fix: str | None = None


def check(session: Session) -> Iterator[tuple[Parsed, Verdict]]:
    for call in session.calls:
        for verdict in _verdicts(call, session):
            yield call.parsed, verdict


def _verdicts(call: Call, session: Session) -> Iterator[Verdict]:
    parsed, node, callee, _ = call
    name = dotted(node.func)
    end = parsed.end(node.func)
    start = end - len(name.rpartition(".")[2]) if name[-1] not in ")." else end - 1
    bound = bool(callee.owner and callee.owner.instance)
    each = [signatures(session.resolver, d, bound=bound) for d in callee.definitions]
    if None in each:
        yield Undecided(start, f"{name} has a signature that is made at run time", name)
        return
    overloads = [signature for some in each for signature in some or ()]
    faults, signature = min(((_faults(call, s), s) for s in overloads), key=lambda p: len(p[0]))
    if not faults and len(overloads) == 1:
        faults = [*_other_count(call, signature, session), *_refused(call, signature, session)]
    if not faults:
        yield Holds(f"{name}()")
        return
    if reason := _doubt(call, signature, faults, session.resolver.evidence):
        yield Undecided(start, f"{name} {faults[0].message}, but {reason}", name)
        return
    witness = place_of(signature.definition, session.resolver)
    for message, keyword, fix in faults:
        if keyword and keyword.arg:
            start = parsed.start(keyword)
            end = start + len(keyword.arg)
        yield Contradicted(RULE.id, start, end, f"{name} {message}", fix, name, witness)


def _doubt(call: Call, signature: Signature, faults: list[Fault], evidence: Evidence) -> str | None:
    parsed, node, callee, _ = call
    if signature.decorators and not all(
        fault.keyword and not re.search(rf"\b{fault.keyword.arg}\b", signature.decorators)
        for fault in faults
    ):
        return "a decorator may see to that"
    if callee.owner and not callee.owner.instance and not faults[0].keyword:
        first = signature.parameters[0].name if signature.parameters else None
        if first == "self":
            return "the class may stand for one of its objects"
    if parsed.snippet.kind == "span" and not (faults[0].keyword and "." in dotted(node.func)):
        return "running text may only sketch the call"
    is_above = signature.definition.symbol.start < parsed.snippet.start
    if callee.shown and is_above and parsed.snippet.kind == "block":
        return "the block may mean another function than the one above"
    is_documented = parsed.snippet.passage and (
        parsed.snippet.passage.start == signature.definition.symbol.doc
    )
    if callee.assumed and not is_documented:
        is_plain_word = re.fullmatch(r"[a-z]++", dotted(node.func))
        has_namesakes = len(evidence.ask(candidates, dotted(node.func))) > 1
        if is_plain_word or has_namesakes or not faults[0].keyword:
            return "it is not imported, and may be another of that name"
    is_lacking = faults[0].message.startswith(LACKING)
    if is_lacking and parsed.snippet.kind == "block" and "(...)" in parsed.snippet.code:
        return "the example leaves out the arguments of other calls too"
    lacked = faults[0].message.count(",") if is_lacking else 0
    if parsed.snippet.kind == "block" and not node.args and 0 < len(node.keywords) < lacked:
        return "the example may show only the keywords that it is about"
    is_bare = not node.args and not node.keywords
    if is_bare and parsed.snippet.kind == "block" and node.col_offset == 0:
        return "the example may only name it"
    return None


def _faults(call: Call, signature: Signature) -> list[Fault]:
    node, parameters = call.node, signature.parameters
    kinds = {parameter.passing for parameter in parameters}
    by_position = [p.name for p in parameters if p.passing in ("either", "position")]
    by_keyword = [p.name or "" for p in parameters if p.passing in ("either", "keyword")]
    given = [keyword.arg for keyword in node.keywords]
    unused = [name for name in by_keyword if name not in given]
    unknown = [
        Fault(f"has no parameter {k.arg}", k, nearest(k.arg, unused, LIKE_A_PARAMETER))
        for k in node.keywords
        if k.arg and k.arg not in by_keyword and "more keywords" not in kinds
    ]
    unknown += _outside_choices(node, signature)
    if unknown or _is_partial(call):
        return unknown
    count = len(node.args)
    if count > len(by_position) and "more positions" not in kinds:
        return [
            Fault(f"gets too many positional arguments: {count}, where it takes {len(by_position)}")
        ]
    passed = by_position[:count]
    for keyword in node.keywords:
        if keyword.arg in passed and keyword.arg in by_keyword:
            return [Fault(f"gets {keyword.arg} twice: by position and by keyword", keyword)]
    required = [p.name or "" for p in parameters if p.default is None and not p.variadic]
    # A compiler or a decorator passes the private ones, such as `_builder`.
    required = [name for name in required if not name.startswith("_")]
    if lacking := [name for name in required if name not in passed and name not in given]:
        return [Fault(f"{LACKING} {', '.join(lacking)}, which it requires")]
    return list(_other_kinds(node, signature))


def _refused(call: Call, signature: Signature, session: Session) -> Iterator[Fault]:
    for keyword in call.node.keywords if not call.callee.shown else ():
        value = keyword.value.value if isinstance(keyword.value, ast.Constant) else None
        is_word = isinstance(value, str) and value.isidentifier()
        if is_word and refuses(
            session.resolver, signature.definition, keyword.arg or "", str(value)
        ):
            yield Fault(f"refuses {value!r} as {keyword.arg}", keyword)


def _other_count(call: Call, signature: Signature, session: Session) -> Iterator[Fault]:
    symbol, names = signature.definition.symbol, call.unpacked.elts if call.unpacked else []
    if not names or symbol.modifiers or symbol.name == "__init__":
        return
    results = [] if symbol.type else returned(session.resolver, signature.definition)
    counts = {_length(result) for result in results}
    count = counts.pop() if len(counts) == 1 else tuple_length(symbol.type)
    if count and count != len(names) and not any(isinstance(n, ast.Starred) for n in names):
        yield Fault(f"returns {count} values, but the example unpacks {len(names)}")


def _length(result: ast.expr | None) -> int:
    """0 unless it is a tuple that is written out."""
    items = result.elts if isinstance(result, ast.Tuple) else []
    return 0 if any(isinstance(item, ast.Starred) for item in items) else len(items)


def _other_kinds(node: ast.Call, signature: Signature) -> Iterator[Fault]:
    """Python forgives much, such as a number for a flag. These never pass for one another."""
    by_position = (p for p in signature.parameters if p.passing in ("either", "position"))
    by_name = {parameter.name: parameter for parameter in signature.parameters}
    passed = [
        (parameter, value, None) for parameter, value in zip(by_position, node.args, strict=False)
    ]
    named = [(by_name[k.arg], k.value, k) for k in node.keywords if k.arg in by_name]
    for parameter, value, keyword in (*passed, *named):
        kind = LITERAL_KINDS.get(type(value.value if isinstance(value, ast.Constant) else value))
        kinds = kinds_of(parameter.type) if kind and not parameter.variadic else None
        if kind and kinds and kinds <= REFUSED_BY[kind]:
            yield Fault(f"takes {parameter.type} as {parameter.name}, not a {kind}", keyword)


def _outside_choices(node: ast.Call, signature: Signature) -> Iterator[Fault]:
    types = {x.name: x.type for x in signature.parameters if "Literal" in x.type}
    for keyword in node.keywords if types else ():
        value = keyword.value.value if isinstance(keyword.value, ast.Constant) else None
        if isinstance(value, str) and (match := LITERAL.fullmatch(types.get(keyword.arg, ""))):
            choices = re.findall(r"""["']([^"']*+)["']""", match[1])
            # The function may well fold the case.
            if value.lower() not in map(str.lower, choices):
                yield Fault(
                    f"takes one of {', '.join(choices)} as {keyword.arg}, not {value}", keyword
                )


def _is_partial(call: Call) -> bool:
    """Whether it has arguments that the text does not show."""
    node = call.node
    rows = call.parsed.rows[node.lineno - 1 : node.end_lineno]
    return (
        any(isinstance(argument, ast.Starred) for argument in node.args)
        or any(isinstance(a, ast.Constant) and a.value is ... for a in node.args)
        or any(keyword.arg is None for keyword in node.keywords)
        or any(map(ELLIPSIS.match, rows))
    )
