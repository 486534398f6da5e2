"""Reads an op's hand-written C++ parser as an `assemblyFormat`.

Only what every input must pass counts: the calls at the top level of `Op::parse` whose failure is
returned. All else that may consume text becomes a `custom` directive, which matches anything.
"""

from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir import PARSER_MARK
from docwitness_rules.ops.schema import Member
from docwitness_rules.questions import Fact, index

_SIGNATURE = r"::parse\(\s*+[\w:]{0,20}OpAsmParser\s*+&\s*+(?P<parser>\w++),[^(){};]{0,200}+\)"
PARSER = lazy_regex(rf"{_SIGNATURE}\s*+\{{(?P<body>(?>[^\n]++|\n(?!\}}))*+)")
CLASS = lazy_regex(r"\w++\Z")
LONGEST_NAME = 80
COMMENT = lazy_regex(r'("(?>[^"\\\n]|\\.)*+")|//[^\n]*+|/\*[^*]*+\*/')
MARK = lazy_regex(r'"(?>[^"\\\n]|\\.)*+"|\|\||[;(){}]')
_FAILURE = r"return\s++(?:[\w:]*failure\(\)|\w++\.emitError\b[^;]*+)\s*+;"
REQUIRED = lazy_regex(
    rf"(?s)if\s*+\((?P<guarded>[^;{{]*)\)\s*+(?:{_FAILURE}|\{{\s*+{_FAILURE}\s*+\}})"
    r"|return\s++[\w:]*failure\((?P<last>[^;]+)\);"
)
SUCCEEDS = lazy_regex(r"\breturn\b(?!\s++(?:[\w:]*failure\(\)|(?:\w++\.)?emitError\b))")
CALL = lazy_regex(r"(?s)(?:[\w:]*failed\()?\w++\.parse(?P<what>\w++)\((?P<arguments>.*)\)")
KEYWORD = lazy_regex(r'"(\w++)"')
DELIMITER = lazy_regex(r"Delimiter::(\w++)")
# `parser.getBuilder()` and `parser.resolveOperand(...)` read no text.
HARMLESS = lazy_regex(r"\b\w++\.(?:get|resolve|addType|emitError)\w*+")
WORD = lazy_regex(r"\w++")
ANYTHING = "custom<Code>()"
_SIGNS = {"Comma": ",", "Colon": ":", "Equal": "=", "Arrow": "->", "Less": "<", "Greater": ">"}
_BRACKETS = {"LParen": "(", "RParen": ")", "LSquare": "[", "RSquare": "]"}
FORMATS = {
    **{name: f"`{sign}`" for name, sign in (_SIGNS | _BRACKETS).items()},
    "Operand": "$value",
    "SymbolName": "$symbol",
    "Attribute": "$attribute",
    "Type": "type($type)",
    "ColonType": "`:` type($type)",
    "ColonTypeList": "`:` type($types)",
    "OptionalAttrDict": "attr-dict",
    "OptionalAttrDictWithKeyword": "attr-dict-with-keyword",
}
LISTS = {"None": "$values", "Paren": "`(` $values `)`", "Square": "`[` $values `]`"}
# The variables of these formats.
MEMBERS = (
    Member("value", "operand"),
    Member("values", "operand", variadic=True),
    Member("symbol", "attribute", "SymbolNameAttr"),
    Member("attribute", "attribute"),
    Member("type", "result"),
    Member("types", "result", variadic=True),
)


def _parsers(document: Document) -> Iterator[tuple[str, str, str]]:
    """The op's class, the name of its `OpAsmParser`, and the function's body."""
    text = document.text
    for match in PARSER.finditer(text):
        if name := CLASS.search(text, max(match.start() - LONGEST_NAME, 0), match.start()):
            yield name[0], match["parser"], match["body"]


@index("cpp")
def parser_files(document: Document) -> list[str]:
    return [name for name, _, _ in _parsers(document)] if PARSER_MARK in document.triggers else []


@Fact
def parsed_formats(document: Document) -> dict[str, str]:
    """By the op's class. It is empty for a name that two namespaces have."""
    found: dict[str, str] = {}
    for name, parser, body in _parsers(document):
        found[name] = "" if name in found else _translate(parser, COMMENT.sub(r"\1", body))
    return found


def _translate(parser: str, body: str) -> str:
    parts: list[str] = []
    for statement in _split(body, (";", "}")):
        if required := REQUIRED.fullmatch(statement):
            calls = _split(required["guarded"] or required["last"] or "", ("||",))
            parts += (_format(parser, call.removesuffix("||").strip()) for call in calls)
        elif SUCCEEDS.search(statement):
            break
        elif _may_consume(parser, statement):
            parts.append(ANYTHING)
    # A trailing location, or what a later version accepts, is not worth a finding.
    return " ".join([*filter(None, parts), ANYTHING])


def _split(code: str, ends: tuple[str, ...]) -> Iterator[str]:
    """After each of these marks that stands outside all brackets."""
    depth = done = 0
    for mark in MARK.finditer(code):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if not depth and mark[0] in ends:
            yield code[done : mark.end()].strip()
            done = mark.end()
    yield code[done:].strip()


def _may_consume(parser: str, code: str) -> bool:
    """A lambda may hold the parser, so a call of any `parse...` counts too."""
    words = WORD.findall(HARMLESS.sub("", code))
    return any(word == parser or word.startswith("parse") for word in words)


def _format(parser: str, code: str) -> str:
    call = CALL.fullmatch(code)
    if not call or "&&" in code or "?" in code:
        return "" if HARMLESS.match(code) and not _may_consume(parser, code) else ANYTHING
    if call["what"] == "Keyword" and (keyword := KEYWORD.match(call["arguments"])):
        return f"`{keyword[1]}`"
    if call["what"] == "OperandList":
        if delimiter := DELIMITER.search(call["arguments"]):
            return LISTS.get(delimiter[1], ANYTHING)
        return ANYTHING if "," in call["arguments"] else LISTS["None"]
    return FORMATS.get(call["what"], ANYTHING)
