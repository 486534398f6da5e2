"""Reads the declaration of a function, of variables, or of enumerators.

A `draft` is a symbol of which only the scope, the head and the template parameters are known. Its
`start` is where the head goes on after those.
"""

import functools
import re
from collections.abc import Iterator

from docwitness_rules.code.brackets import split_list
from docwitness_rules.code.cpp import heads
from docwitness_rules.code.cpp.heads import MAX_NAME_CHARACTERS
from docwitness_rules.code.cpp.source import Source
from docwitness_rules.code.symbols import Parameter, Scope, Span, Symbol

ENUMERATOR = re.compile(r"\s*+(\w++)\s*+(?:(?P<call>\()|[^=]*+=\s*+(?P<value>.*\S))?", re.DOTALL)
NAME_THEN_LIST = re.compile(r"\s*+([^\W\d]\w*+)\s*+,\s*+\(")
INITIALISERS = re.compile(r"(?<!:):(?!:)")
TRAILING = re.compile(r"\b(?:const|noexcept|override|final|default|delete)\b|->\s*+([^={]++)")
POINTER_SIGN = re.compile(r"\([^()]*+\Z")
# What ends a declarator: its value, or the width of a bit field.
VALUE = re.compile(r"[={]|(?<!:):(?!:)")
VARIABLE_NAME = re.compile(r"\b([^\W\d]\w*+)\s*+(?>\[[^\]]*+\]\s*+)*+\Z")
# What a fragment of a body, or Objective-C, has where a variable's type would stand.
NO_VARIABLE = "return", "@", "-", "+"


def read_function(source: Source, draft: Symbol, name: heads.FunctionName, end: int) -> Symbol:
    code, (first, stop) = source.code, draft.head
    listed = split_list(code, name.opening, angles=True, reach=stop - name.opening)
    closed = listed[1] if listed else stop
    initialisers = INITIALISERS.search(code, closed, stop)
    # In `: size{0} {`, the first braces are a member's value.
    while initialisers and source.opens_block(stop) and _ends_in_a_name(code, stop):
        stop = source.head_end(min(source.after(stop), end), end)
    head, body = (first, stop), source.block_at(stop)
    # A class with a name in capitals has such a constructor.
    if name.is_macro and draft.scope[-1:] != (name.name,):
        expansion = Symbol("expansion", name.name, draft.scope, name.start, head, body)
        return (body and listed and _defined_by(expansion, source, listed[0])) or expansion
    owners, name_start = heads.qualifier_before(code, draft.start, name.start)
    after = code[closed : initialisers.start() if initialisers else stop]
    type_, modifiers = _result_and_modifiers(code[draft.start : name_start], after)
    return Symbol(
        "alias" if "typedef" in modifiers else "function",
        name.name,
        (*draft.scope, *owners),
        name.start,
        head,
        body,
        type_,
        _parameters(source, listed[0]) if listed else None,
        draft.type_parameters,
        modifiers=modifiers,
    )


@functools.lru_cache(heads.CACHED_SPELLINGS)
def _result_and_modifiers(before: str, after: str) -> tuple[str, tuple[str, ...]]:
    """From what stands before a function's name, and after its parameters."""
    type_, modifiers = heads.type_and_specifiers(POINTER_SIGN.sub("", before))
    for match in TRAILING.finditer(after):
        if match[1]:
            type_ = " ".join(match[1].split())
        else:
            modifiers += (match[0],)
    return type_, modifiers


def _defined_by(macro: Symbol, source: Source, arguments: list[Span]) -> Symbol | None:
    """The function of `DEFINE_API(Status, name, (int x)) {`."""
    code = source.code
    name = len(arguments) > 1 and NAME_THEN_LIST.match(code, arguments[-2][0], arguments[-1][1])
    if not name or not (listed := split_list(code, name.end() - 1, angles=True)):
        return None
    parameters = _parameters(source, listed[0])
    if not all(parameter.name for parameter in parameters):
        return None
    return macro._replace(kind="function", name=name[1], start=name.start(1), parameters=parameters)


def _parameters(source: Source, spans: list[Span]) -> tuple[Parameter, ...]:
    if len(spans) == 1 and source.code[slice(*spans[0])].strip() == "void":
        return ()
    return tuple([heads.read_parameter(source.code, source.text, span) for span in spans])


def _ends_in_a_name(code: str, stop: int) -> bool:
    before = code[max(stop - MAX_NAME_CHARACTERS, 0) : stop].rstrip()
    return bool(before) and not before.endswith((")", "}", "..."))


def read_variables(source: Source, draft: Symbol, end: int) -> tuple[list[Symbol], int]:
    """Also returns where the next declaration may start."""
    code, stop = source.code, draft.head[1]
    if source.opens_block(stop) and code.find("=", draft.start, stop) < 0:
        # A value in braces, or the block of a statement that a fragment shows.
        after = stop = min(source.after(stop), end)
    else:
        while source.opens_block(stop) and stop < end:
            stop = source.head_end(min(source.after(stop), end), end)
        after = stop + 1
    listed = f"({code[draft.start : stop]})"
    # A table of numbers is not worth splitting.
    spans = split_list(listed, 0, angles=True) if "," in listed else None
    found: list[Symbol] = []
    for a, b in spans[0] if spans else [(1, len(listed) - 1)]:
        span = draft.start + a - 1, draft.start + b - 1
        if not (symbol := _variable(code, draft, span, found[0] if found else None)):
            break
        found.append(symbol)
    return found, after


def _variable(code: str, draft: Symbol, span: Span, first: Symbol | None) -> Symbol | None:
    """One declarator. Those after the `first` share its type."""
    start, end = span
    sign = VALUE.search(code, start, end)
    stop = sign.start() if sign else end
    last = start + len(code[start:stop].rstrip())
    match = VARIABLE_NAME.search(code, max(start, last - MAX_NAME_CHARACTERS), last)
    if not match:
        return None
    owners, name_start = heads.qualifier_before(code, start, match.start())
    type_, modifiers = heads.type_and_specifiers(code[start:name_start])
    if first:
        type_, modifiers = first.type, first.modifiers
    elif type_ in heads.NOT_A_TYPE or type_.startswith(NO_VARIABLE):
        return None
    has_value = sign and sign[0] != ":"
    return Symbol(
        "alias" if "typedef" in modifiers else "variable",
        match[1],
        (*draft.scope, *owners),
        match.start(),
        (draft.head[0], stop),
        (end - len(code[stop:end].lstrip("= \t\n")), end) if has_value else None,
        type_,
        type_parameters=draft.type_parameters,
        modifiers=modifiers,
    )


def read_enumerators(source: Source, body: Span, scope: Scope) -> Iterator[Symbol]:
    listed = split_list(source.code, body[0], angles=False, reach=body[1] - body[0])
    for span in listed[0] if listed else ():
        if match := ENUMERATOR.match(source.code, *span):
            value = match.span("value") if match["value"] else None
            symbol = Symbol("enumerator", match[1], scope, match.start(1), match.span(1), value)
            yield symbol._replace(kind="expansion") if match["call"] else symbol
