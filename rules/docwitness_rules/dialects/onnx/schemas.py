"""Reads the schemas of one C++ file, with the helper functions that fill them in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.dialects.onnx.source import Code, Span, read_code
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.schema import Member, OpSchema, Role, TypeConstraint
from docwitness_rules.questions import Fact

SCHEMA_MACRO = lazy_regex(
    r"OPERATOR_(?:SET_)?SCHEMA(?:_EX|_ELSEWHERE)?(?=\s*+\(\s*+[A-Z]\w*+\s*+[,)])"
)
METHOD = lazy_regex(r"\s*+\.\s*+(\w++)\s*+(?=\()")
ON_SCHEMA = lazy_regex(r"\b(?:\w*schema|OpSchema\(\))(?=\s*+\.)")
CALLED = lazy_regex(r"\s*+(?>\w++::)*+(\w++)\s*+(?=\(|\Z)")
# A helper that is handed the schema may add any member.
HANDS_OVER = lazy_regex(r"[(,]\s*+schema\s*+[,)]")
IDENTIFIER = lazy_regex(r"\b[A-Za-z_]\w*+")
DOC_VARIABLE = lazy_regex(r"\b(?:kDoc\w*+|\w+_doc)\b")
ELEMENT_TYPE = lazy_regex(r"[\w(), ]++")
ROLES: dict[str, Role] = {"Input": "operand", "Output": "result", "Attr": "attribute"}
ROLES["Arg"] = "attribute"
# Caffe2 counts its inputs, and reads any argument: there the names are only documentation.
OPEN_ENDED = ("AllowUncheckedAttributes", "Arg", "NumInputs", "InheritOnnxSchema")
# The fourth argument of `Attr` says whether it is required, or gives its default.
NO_DEFAULT = ("OPTIONAL_VALUE", "OPTIONAL", "false", "true")
# Helpers call helpers once or twice; they may also call themselves.
MAX_HELPERS = 8


class Declared(NamedTuple):
    """A schema without its docs, and where those are."""

    schema: OpSchema
    docs: tuple[Span, ...]
    member_docs: tuple[Span, ...]
    # The variables or functions of other files that hold its doc.
    doc_names: tuple[str, ...]


@Fact
def declared(document: Document) -> list[Declared]:
    code = read_code(document.text)
    return [_Reader(code, match).read() for match in SCHEMA_MACRO.finditer(code.text)]


class _Reader:
    def __init__(self, code: Code, macro: re.Match[str]) -> None:
        self._code, self._macro = code, macro
        self._members: dict[tuple[str, Role], Member] = {}
        self._constraints: list[tuple[str, tuple[str, ...]]] = []
        self._docs: list[Span] = []
        self._member_docs: list[Span] = []
        self._doc_names: list[str] = []
        self._helpers = 0
        self._complete = True
        self._version: int | None = None

    def read(self) -> Declared:
        code = self._code
        (name, *rest), end = code.arguments(self._macro.end())
        numbers = [text for span in rest if (text := code.written(span)).isdecimal()]
        self._version = int(numbers[0][:9]) if numbers else None
        if rest and len(rest) > len(numbers):
            self._follow(rest[-1])
        self._chain(end, (self._macro.start(), end))
        allowed = tuple(self._constraints)
        schema = OpSchema(
            code.written(name),
            "onnx",
            tuple(self._members.values()),
            type_variables=tuple(variable for variable, _ in allowed),
            type_constraints=(TypeConstraint("", allowed),) if allowed else (),
            start=self._macro.start(),
            version=self._version,
            complete=self._complete and bool(self._members),
        )
        docs, member_docs = tuple(dict.fromkeys(self._docs)), tuple(self._member_docs)
        return Declared(schema, docs, member_docs, tuple(self._doc_names))

    def _follow(self, span: Span) -> None:
        """An expression that gives a schema, or a function that fills one."""
        code = self._code
        called = CALLED.match(code.text, *span)
        if not called:
            self._read_body(span)
            return
        if called[1] != "OpSchema":
            body = code.functions.get(called[1])
            self._helpers += 1
            for name in DOC_VARIABLE.finditer(code.text, called.end(), span[1]):
                self._add_doc(name.span(), span)
            if body and self._helpers <= MAX_HELPERS:
                self._read_body(body)
            else:
                self._complete = False
        if called.end() < span[1]:
            self._chain(code.arguments(called.end())[1], span)

    def _read_body(self, body: Span) -> None:
        self._complete &= not HANDS_OVER.search(self._code.text, *body)
        for match in ON_SCHEMA.finditer(self._code.text, *body):
            self._chain(match.end(), body)

    def _chain(self, position: int, scope: Span) -> None:
        while call := METHOD.match(self._code.text, position):
            arguments, position = self._code.arguments(call.end())
            if call[1] in ROLES:
                self._add_member(ROLES[call[1]], arguments)
            elif call[1] == "SetDoc":
                self._add_doc((call.end(), position), scope)
            elif call[1] == "FillUsing":
                self._follow(arguments[0])
            elif call[1] == "TypeConstraint" and len(arguments) > 1:
                types = [x for x in self._strings(arguments[1]) if ELEMENT_TYPE.fullmatch(x)]
                self._member_docs += self._code.literals(arguments[-1]) if arguments[2:] else ()
                self._constraints.append((self._code.string(arguments[0]), tuple(types)))
            elif call[1] == "SinceVersion" and self._code.written(arguments[0]).isdecimal():
                self._version = int(self._code.written(arguments[0])[:9])
            if call[1] in OPEN_ENDED:
                self._complete = False

    def _strings(self, span: Span) -> Iterator[str]:
        return (self._code.source[start:end] for start, end in self._code.literals(span))

    def _add_member(self, role: Role, arguments: list[Span]) -> None:
        code = self._code
        arguments = arguments if role == "attribute" else arguments[1:]
        if len(arguments) < 2 or not (name := code.string(arguments[0])):
            self._complete = False
            return
        # A long doc is held in a variable.
        held = code.assignments.get(code.written(arguments[1]), [arguments[1]])
        self._member_docs += code.literals(held[0])
        type_, option = [*map(code.written, arguments[2:4]), "", ""][:2]
        if role == "attribute":
            optional, default = option not in ("", "true"), "" if option in NO_DEFAULT else option
        else:
            optional, default = "Optional" in option, ""
        self._members[name, role] = Member(
            name,
            role,
            type_.strip('"').rpartition("::")[2],
            variadic="Variadic" in option,
            description=code.string(arguments[1]),
            optional=optional,
            default=default,
        )

    def _add_doc(self, argument: Span, scope: Span) -> None:
        code = self._code
        self._docs += code.literals(argument)
        for name in IDENTIFIER.findall(code.text, *argument):
            values = code.assigned(name, scope)
            self._docs += [literal for value in values for literal in code.literals(value)]
            # A local variable may be made from a global one, as in `doc = kDoc_Pool + ...`.
            others = [x for value in values for x in IDENTIFIER.findall(code.text, *value)]
            self._doc_names += [x for x in others or [name] if "doc" in x.lower() and x != name]
            if not values and "doc" in name.lower():
                self._doc_names.append(name)
