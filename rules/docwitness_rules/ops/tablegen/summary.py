"""Turns the records of one TableGen file into plain data."""

from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.tablegen.definitions import describe, doc_origins, identify
from docwitness_rules.ops.tablegen.listing import Described, DocSpan, Listing
from docwitness_rules.ops.tablegen.project import EXHAUSTED, File
from docwitness_rules.ops.tablegen.values import Record
from docwitness_rules.questions import View


class Summary:
    """One for each path and snapshot. Members are evaluated only when asked for."""

    def __init__(self, view: View, path: str) -> None:
        self._identities: dict[Record, OpSchema] = {}
        file = view.derived(File, path)
        try:
            self.listing = self._list(file)
        except EXHAUSTED:
            self._identities, self.listing = {}, Listing((), frozenset(), complete=False)

    def _list(self, file: File) -> Listing:
        made = file.made
        found = {record: identify(record) for record in made.records}
        self._identities = {record: schema for record, schema in found.items() if schema}
        schemas = self._identities.values()
        dialects = {schema.dialect for schema in schemas}
        open_ = {x.dialect for x in schemas if not x.name and x.kind in ("op", "pass")}
        for record, schema in found.items():
            open_ |= set() if schema else _may_extend(record, dialects)
        if not made.complete:
            open_ |= dialects | {x.name for x in schemas if x.kind == "dialect"}
        placed = tuple((schema, record.origin.start) for record, schema in self._identities.items())
        is_known = made.complete or bool(made.records or made.classes)
        return Listing(placed, frozenset(open_), is_known)

    def described(self) -> Described:
        return [(_describe(*pair), _doc_spans(pair[0])) for pair in self._identities.items()]


def _may_extend(record: Record, neighbours: set[str]) -> set[str]:
    """An op may derive from a class of another project, which we cannot follow."""
    dialects: set[str] = set()
    for name in record.absent_classes:
        if name.endswith(("Op", "OpBase")):
            first = record.argument(name, 0)
            own = first.get("name") if isinstance(first, Record) else None
            dialects |= {str(own)} if isinstance(own, str) else neighbours - {""}
    return dialects


def _describe(record: Record, identity: OpSchema) -> OpSchema:
    try:
        return describe(record, identity)
    except EXHAUSTED:
        return identity._replace(complete=False)


def _doc_spans(record: Record) -> list[DocSpan]:
    try:
        return [(topic, x.start, x.end) for topic, x in doc_origins(record)]
    except EXHAUSTED:
        return []
