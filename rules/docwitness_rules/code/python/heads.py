"""Reads the head of a `def` or a `class`: what stands before its block."""

import re

from docwitness_rules.code.brackets import split_list
from docwitness_rules.code.symbols import Parameter, Passing, Scope, Span, Symbol
from docwitness_rules.lazy_regex import lazy_regex

# Cython writes a C type before a name, as in `unsigned char[:, ::1] *name`.
C_TYPE = r"(?>[\w.]++(?>[ \t]*+(?:\[[^\]]*+\]|[*&]))*+\s*+(?=\w)(?!(?:not|or)\s++None\b))*+"
HEADER = lazy_regex(
    r"(?:(?P<async>async)[ \t]++)?"
    r"(?:(?:cdef[ \t]++(?:public[ \t]++)?)?(?P<class>class)[ \t]++|def[ \t]++"
    rf"|cp?def[ \t]++{C_TYPE}(?=\w++[ \t]*+\())"
    r"(?P<name>\w++)[ \t]*+"
)
# In Cython, `nogil` or `except -1` may stand before the colon.
RESULT = lazy_regex(r"[ \t\\\n]*+(?:->(?P<type>(?>[^:\[]++|\[[^\]]*+\])*+)|[^:]*+):")
PARAMETER = lazy_regex(
    rf"[\s\\]*+(?P<stars>\*{{0,2}}+)\s*+{C_TYPE}(?P<name>\w++)\s*+(?:(?:not|or)\s++None\s*+)?"
    r"(?::(?P<type>(?>[^=\[(]++|\[[^\]]*+\]|\([^)]*+\))*+))?(?:=(?P<default>(?s:.*)))?"
)
KEYWORD_ARGUMENT = lazy_regex(r"\w++\s*+=|\*\*")
METACLASS = lazy_regex(r"\bmetaclass\s*+=\s*+(?!(?:abc\.)?ABCMeta\b)")
LAMBDA = lazy_regex(r"=\s*+lambda [^:=]*+(?:=[^:=]*+)?\Z")
WORD = lazy_regex(r"\w++")
STARS: dict[str, Passing] = {"*": "more positions", "**": "more keywords"}


def read_head(
    text: str, header: re.Match[str], scope: Scope, end: int, decorators: list[re.Match[str]]
) -> Symbol:
    """`header` matched the masked code, in a statement that runs to `end`.

    The group of each decorator is its name.
    """
    code, position = header.string, header.end()
    generic = bracketed = None
    if code.startswith("[", position):
        generic = split_list(code, position, angles=False, reach=end - position)
        position = generic[1] if generic else end
    if code.startswith("(", position):
        bracketed = split_list(code, position, angles=False, reach=end - position)
        position = bracketed[1] if bracketed else end
    result = RESULT.match(code, position, end)
    modifiers = tuple([decorator[1] for decorator in decorators])
    is_class = bool(header["class"])
    return Symbol(
        "class" if is_class else "function",
        header["name"],
        scope,
        header.start("name"),
        head=(
            (decorators[0] if decorators else header).start(),
            result.end() if result else position,
        ),
        type=written(text, code, result.span("type")) if result and result["type"] else "",
        parameters=_parameters(text, code, bracketed[0]) if bracketed and not is_class else None,
        type_parameters=_type_parameters(code, generic[0]) if generic else (),
        bases=_bases(code, bracketed[0]) if bracketed and is_class else (),
        modifiers=(*modifiers, "async") if header["async"] else modifiers,
        open=is_class and bool(METACLASS.search(code, header.end(), position)),
    )


def written(text: str, code: str, span: Span) -> str:
    """The span as the text has it, with its strings, but without the comments around it."""
    masked = code[span[0] : span[1]]
    return text[span[1] - len(masked.lstrip()) : span[0] + len(masked.rstrip())]


def _type_parameters(code: str, spans: list[Span]) -> tuple[str, ...]:
    return tuple(name[0] for span in spans if (name := WORD.search(code, *span)))


def _bases(code: str, spans: list[Span]) -> tuple[str, ...]:
    listed = (code[start:end].strip() for start, end in spans)
    return tuple(base.partition("[")[0] for base in listed if not KEYWORD_ARGUMENT.match(base))


def _parameters(text: str, code: str, spans: list[Span]) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    passing: Passing = "either"
    before_slash = 0
    for start, end in _with_whole_lambdas(code, spans):
        if match := PARAMETER.match(code, start, end):
            stars, name, type_, default = match.groups()
            type_ = written(text, code, match.span("type")) if type_ else ""
            default = written(text, code, match.span("default")) if default else None
            own = STARS[stars] if stars else passing
            found.append(Parameter(name, match.start("name"), type_, default, own))
            passing = "keyword" if stars else passing
        elif "*" in code[start:end]:
            passing = "keyword"
        elif "/" in code[start:end]:
            before_slash = len(found)
    for number in range(before_slash):
        found[number] = found[number]._replace(passing="position")
    return tuple(found)


def _with_whole_lambdas(code: str, spans: list[Span]) -> list[Span]:
    """In `key=lambda a, b: a`, the comma ends no parameter."""
    if not spans or code.find("lambda ", spans[0][0], spans[-1][1]) < 0:
        return spans
    joined: list[Span] = []
    is_open = False
    for start, end in spans:
        joined.append((joined.pop()[0] if is_open else start, end))
        is_open = ":" not in code[start:end] if is_open else bool(LAMBDA.search(code, start, end))
    return joined
