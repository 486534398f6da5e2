"""The definitions of a TableGen project by name. Members are evaluated only when asked for."""

from collections.abc import Collection

from docwitness_rules.ops.schema import Kind, OpSchema, Topic
from docwitness_rules.ops.tablegen.definitions import describe, doc_origins, identify
from docwitness_rules.ops.tablegen.project import EXHAUSTED, Project
from docwitness_rules.ops.tablegen.values import Origin, Record


class Inventory:
    def __init__(self, project: Project, paths: list[str], complete: bool) -> None:
        self._complete = complete
        self._by_path: dict[str, list[Record]] = {}
        self._by_name: dict[tuple[str, Kind], list[Record]] = {}
        self._by_dialect: dict[tuple[str, Kind], set[str]] = {}
        self._by_class: dict[str, list[str]] = {}
        self._identities: dict[Record, OpSchema] = {}
        self._described: dict[Record, OpSchema] = {}
        # Dialects that may have more than we can see.
        self._open: set[str] = set()
        for path in paths:
            try:
                self._add_file(project, path)
            except EXHAUSTED:
                self._complete = False

    def _add_file(self, project: Project, path: str) -> None:
        file = project.file(path)
        found = [(record, identify(record)) for record in file.records]
        dialects = {schema.dialect for _, schema in found if schema}
        for record, schema in found:
            if not schema:
                self._note_unknown(record, dialects)
                continue
            self._identities[record] = schema
            self._by_path.setdefault(path, []).append(record)
            self._by_class.setdefault(schema.cpp_class, []).append(record.name)
            if schema.name:
                self._by_name.setdefault((schema.full_name, schema.kind), []).append(record)
                self._by_dialect.setdefault((schema.dialect, schema.kind), set()).add(schema.name)
            elif schema.kind in ("op", "pass"):
                self._open.add(schema.dialect)
        if not file.complete:
            self._open |= dialects | {x.name for _, x in found if x and x.kind == "dialect"}
            self._complete &= bool(dialects) or bool(file.records or file.classes)

    def _note_unknown(self, record: Record, neighbours: set[str]) -> None:
        """An op may derive from a class of another project, which we cannot follow."""
        for name in record.absent_classes:
            if name.endswith(("Op", "OpBase")):
                first = record.argument(name, 0)
                own = first.get("name") if isinstance(first, Record) else None
                self._open |= {own} if isinstance(own, str) else neighbours - {""}

    def names(self, dialect: str, kind: Kind) -> tuple[tuple[str, ...], bool]:
        owned = not dialect or (dialect, "dialect") in self._by_name
        names = tuple(sorted(self._by_dialect.get((dialect, kind), ())))
        return names, self._complete and owned and dialect not in self._open

    def named(self, full_name: str, kind: Kind) -> tuple[OpSchema, ...]:
        return tuple(map(self._describe, self._by_name.get((full_name, kind), ())))

    def origin(self, full_name: str, kind: Kind) -> Origin | None:
        return next((record.origin for record in self._by_name.get((full_name, kind), ())), None)

    def full_names(self) -> dict[str, OpSchema]:
        """Of ops, types, attributes and passes, without their members."""
        listed = (x for x in self._identities.values() if x.kind not in ("enum", "dialect"))
        return {schema.full_name: schema for schema in listed if schema.name}

    def with_class(self, name: str) -> list[str]:
        """The records that MLIR makes a C++ class of this name from."""
        return self._by_class.get(name, [])

    def name_of(self, records: Collection[str], kind: Kind) -> str | None:
        names = {
            schema.full_name
            for schema in self._identities.values()
            if schema.record in records and schema.kind == kind and schema.record
        }
        return names.pop() if len(names) == 1 else None

    def defined_in(self, path: str) -> list[tuple[OpSchema, list[tuple[Topic, int, int]]]]:
        found = []
        for record in self._by_path.get(path, ()):
            try:
                spans = [(topic, x.start, x.end) for topic, x in doc_origins(record)]
            except EXHAUSTED:
                spans = []
            found.append((self._describe(record)._replace(start=record.origin.start), spans))
        return found

    def _describe(self, record: Record) -> OpSchema:
        if record not in self._described:
            identity = self._identities[record]
            try:
                self._described[record] = describe(record, identity)
            except EXHAUSTED:
                self._described[record] = identity._replace(complete=False)
        return self._described[record]
