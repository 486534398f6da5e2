"""Ties each doc string to the schemas that use it, also across files."""

from collections.abc import Iterator

from docwitness_rules.code.words import distinct_words
from docwitness_rules.dialects.onnx import DOC_STRING_MARK, SCHEMA_MARKS
from docwitness_rules.dialects.onnx.schemas import Declared, declared
from docwitness_rules.dialects.onnx.source import Span, read_code
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.schema import Doc, OpSchema, if_altered
from docwitness_rules.questions import Question, View, index

DOC_NAME = lazy_regex(r"(?i)doc")


@index("cpp")
def schema_files(document: Document) -> list[str]:
    """The words that may name an op or a doc. To parse is left to the process that needs it."""
    if document.triggers.isdisjoint(SCHEMA_MARKS) or b"OPERATOR_S" not in document.data:
        return []
    return [x for x in distinct_words(document.data) if x[0].isupper() or DOC_NAME.search(x)]


def _declared_in(view: View, name: str) -> Iterator[Declared]:
    for path in view.ask(schema_files, (name,)):
        yield from view.fact(declared, path) or ()


@Question
def versions(view: View, name: str) -> tuple[OpSchema, ...]:
    """The oldest first, without docs and places."""
    found = [x.schema for x in _declared_in(view, name) if x.schema.name == name]
    return tuple(x.without_places() for x in sorted(found, key=lambda x: x.version or 0))


@Question
def before_change(view: View, name: str, version: int | None) -> tuple[OpSchema, ...]:
    """For the wording of a fix, or for a check that rests on the change."""

    def in_version(side: View) -> tuple[OpSchema, ...]:
        return tuple(x for x in side.ask(versions, (name,)) if x.version == version)

    return if_altered(in_version(view.base), in_version(view)) if view.base else ()


@Question
def _users(view: View, doc_name: str) -> tuple[OpSchema, ...]:
    found = _declared_in(view, doc_name)
    return tuple(x.schema.without_places() for x in found if doc_name in x.doc_names)


def _length(span: Span) -> int:
    return span[1] - span[0]


def definitions_in(document: Document, evidence: Evidence) -> list[OpSchema]:
    """The schemas that it declares, and those of other files whose doc it holds."""
    marks = (*SCHEMA_MARKS, DOC_STRING_MARK)
    if document.fragment or not any(mark in document.data for mark in marks):
        return []
    return list(evidence.shared(_definitions_in, document))


def _definitions_in(evidence: Evidence, document: Document) -> list[OpSchema]:
    code = read_code(document.text)

    def docs(spans: list[Span] | tuple[Span, ...]) -> tuple[Doc, ...]:
        return tuple(Doc("description", a, document.text[a:b]) for a, b in spans)

    # A build without docs may define each name again, as an empty string.
    held = {name: max(values, key=_length) for name, values in code.assignments.items()}
    held |= code.functions
    held = {name: span for name, span in held.items() if DOC_NAME.search(name) and name != "doc"}
    schemas, own = [], set()
    for found in evidence.fact(declared, document.path) or ():
        named = [x for name in found.doc_names if name in held for x in code.literals(held[name])]
        members = (doc._replace(topic="member") for doc in docs(found.member_docs))
        schemas.append(found.schema._replace(docs=(*docs([*found.docs, *named]), *members)))
        own.add((found.schema.name, found.schema.version))
    for name, span in held.items():
        if literals := code.literals(span):
            others = [x for x in evidence.ask(_users, name) if (x.name, x.version) not in own]
            schemas += [schema._replace(docs=docs(literals)) for schema in others]
    return schemas
