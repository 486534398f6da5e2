"""The ops, types, attributes and passes that a repository defines, whatever the notation."""

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.ops.schema import Kind, OpSchema
from docwitness_rules.ops.tablegen import catalog


def documented_in(document: Document, evidence: Evidence) -> list[OpSchema]:
    """What the document defines or holds the docs of, with `docs` that point into it.

    One text may document several ops, or several versions of one. A fragment gives nothing.
    """
    if document.language == "tablegen":
        return catalog.definitions_in(document, evidence)
    if document.language == "cpp":
        from docwitness_rules.dialects.onnx.catalog import definitions_in

        return definitions_in(document, evidence)
    return []


def find_definition(evidence: Evidence, full_name: str, kind: Kind = "op") -> OpSchema | None:
    """Such as `arith.addi`, a pass's flag, or `onnx.Relu` in its latest version. Without docs."""
    if found := evidence.ask(catalog.named, full_name, kind):
        return found[0]
    if kind == "op" and full_name.startswith("onnx."):
        from docwitness_rules.dialects.onnx.catalog import versions

        return next(reversed(evidence.ask(versions, full_name.removeprefix("onnx."))), None)
    return None


def before_change(evidence: Evidence, schema: OpSchema) -> tuple[OpSchema, ...]:
    """What it was before the change that is linted, if that altered its members' names."""
    if schema.record:
        return evidence.ask(catalog.before_change, schema.full_name, schema.kind)
    from docwitness_rules.dialects.onnx import catalog as schemas

    return evidence.ask(schemas.before_change, schema.name, schema.version)
