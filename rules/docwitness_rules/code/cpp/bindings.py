"""The functions that pybind11 and nanobind give to Python, where they have a docstring."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from docwitness_rules.code.brackets import split_list
from docwitness_rules.code.cpp.heads import read_parameter, without_template_arguments
from docwitness_rules.code.cpp.source import Source
from docwitness_rules.code.symbols import BINDING, Parameter, Span, Symbol
from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from docwitness_rules.document import Document

DEFINITION = lazy_regex(r"(?:\.|->)\s*+def(?:_static)?\s*+\(")
NAME = lazy_regex(r'"(\w++)"|(?:\w++::)?init\b')
ARGUMENT = lazy_regex(
    r'(?:"(?P<short>\w++)"_a|(?:\w++::)?arg\(\s*+"(?P<long>\w++)"\s*+\))'
    r"(?>\s*+\.\w++\([^()]*+\))*+\s*+(?:=\s*+(?P<default>.*\S))?\s*+\Z"
    r'|(?:\w++::)?arg_v\(\s*+"(?P<shown>\w++)"',
    re.DOTALL,
)
# What else may follow the function, and adds no parameter.
OPTION = lazy_regex(
    r'(?:u8)?R?"|(?>\w++::)++(?:kw_only|pos_only|keep_alive|call_guard|is_operator|sig|prepend'
    r"|return_value_policy|rv_policy|automatic\w*+|reference\w*+|take_ownership|copy|move)\b"
)
COLLECTS = lazy_regex(r"\w::(kw)?args\b")
TARGET = lazy_regex(r"([\w:]++)\s*+(?:,\s*+\w++::const_\s*+)?\)?\s*+\Z")
LAMBDA = lazy_regex(r"\]\s*+\(")
PLAIN_TYPES = {
    "bool": lazy_regex(r"bool"),
    "int": lazy_regex(r"(?:std::)?(?:u?int(?:\d++_t)?|s?size_t|long|unsigned)"),
    "float": lazy_regex(r"float|double"),
    "str": lazy_regex(r"std::string(?:_view)?"),
}
NONE = lazy_regex(r"nullptr|NULL|(?:\w++::)?(?:nullopt|none\(\))")


def read_bindings(document: Document) -> list[Symbol]:
    source, found = document.derived(Source), []
    docs = [passage.start for passage in document.passages if passage.kind == "string"]
    for call in DEFINITION.finditer(source.code) if docs else ():
        listed = split_list(source.code, call.end() - 1, angles=True)
        if not listed or len(listed[0]) < 2:
            continue
        spans = [_trimmed(source, span) for span in listed[0]]
        number = bisect_left(docs, spans[1][1] if source.code[spans[0][0]] == '"' else spans[0][1])
        if number < len(docs) and docs[number] < listed[1]:
            head = call.start(), listed[1]
            if symbol := _binding(source, head, spans):
                found.append(symbol._replace(doc=docs[number]))
    return found


def _trimmed(source: Source, span: Span) -> Span:
    """Without the white space and the comments around it."""
    code = source.code[slice(*span)]
    return span[0] + len(code) - len(code.lstrip()), span[0] + len(code.rstrip())


def _binding(source: Source, head: Span, spans: list[Span]) -> Symbol | None:
    code, text = source.code, source.text
    if not (name := NAME.match(text, *spans[0])):
        return None
    function, *rest = spans[1:] if name[1] else spans
    written = code[slice(*function)]
    parameters, is_whole = [], True
    for span in rest:
        if argument := ARGUMENT.match(text, *span):
            parameters.append(_parameter(argument))
        else:
            is_whole &= bool(OPTION.match(text, *span))
    # Without names, Python calls them `arg0` and so on, and the docstring may call them anything.
    if not (parameters and is_whole):
        return None
    if collected := COLLECTS.search(written.partition("{")[0]):
        parameters.append(
            Parameter("kwargs", function[0] + collected.start(), passing="more keywords")
        )
    body, target = None, TARGET.search(without_template_arguments(written[-200:]))
    if written.startswith("[") and written.endswith("}"):
        body = function[0] + written.index("{"), function[1]
    symbol = Symbol(
        "function",
        name[1] or "__init__",
        (),
        spans[0][0] + bool(name[1]),
        head,
        body,
        target[1] if target and name[1] and not body else "",
        tuple(parameters),
        modifiers=(BINDING,),
    )
    declared = lambda_parameters(code, symbol)[-len(parameters) :] if body and not collected else ()
    if len(declared) == len(parameters):
        types = (_python_type(parameter.type) for parameter in declared)
        parameters = [one._replace(type=t) for one, t in zip(parameters, types, strict=True)]
    return symbol._replace(parameters=tuple(parameters))


def _python_type(written: str) -> str:
    """Only for the plain types: how Python sees any other is up to the binding's converters."""
    plain = written.removeprefix("const ").rstrip("& ")
    return next((name for name, pattern in PLAIN_TYPES.items() if pattern.fullmatch(plain)), "")


def _parameter(argument: re.Match[str]) -> Parameter:
    group = next(name for name in ("short", "long", "shown") if argument[name])
    default = argument["default"]
    default = "None" if default and NONE.fullmatch(default) else default
    return Parameter(argument[group], argument.start(group), default=default)


def lambda_parameters(text: str, binding: Symbol) -> tuple[Parameter, ...]:
    """As C++ has them."""
    opening = LAMBDA.search(text, binding.start, (binding.body or binding.head)[0])
    listed = opening and split_list(text, opening.end() - 1, angles=True)
    return tuple(read_parameter(text, text, span) for span in listed[0]) if listed else ()
