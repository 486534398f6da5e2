"""The definitions of all TableGen files by name.

It is put together from an answer for each file, so after an edit most files are not evaluated.
"""

from collections.abc import Collection
from typing import NamedTuple

from docwitness_rules.ops.schema import Kind, OpSchema
from docwitness_rules.ops.tablegen.includes import Includes, is_tied
from docwitness_rules.ops.tablegen.listing import Described, Listing
from docwitness_rules.questions import Question, View


class Location(NamedTuple):
    path: str
    start: int
    # In the file's listing.
    number: int


@Question
def listed_in(view: View, path: str) -> Listing:
    from docwitness_rules.ops.tablegen.summary import Summary

    is_read = view.ask(is_tied, (path,))
    return view.derived(Summary, path).listing if is_read else Listing((), frozenset(), True)


@Question
def described_in(view: View, path: str) -> Described:
    from docwitness_rules.ops.tablegen.summary import Summary

    return view.derived(Summary, path).described()


class Inventory:
    """One for each snapshot: `view.derived(Inventory)`."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._complete = view.snapshot.complete
        self._identities: list[OpSchema] = []
        self._by_name: dict[tuple[str, Kind], list[Location]] = {}
        self._by_dialect: dict[tuple[str, Kind], set[str]] = {}
        self._dialects: dict[tuple[str, Kind], set[str]] = {}
        self._by_class: dict[str, list[str]] = {}
        self._open: set[str] = set()
        for path in sorted(view.derived(Includes).paths):
            self._add_file(path, view.ask(listed_in, (path,)))

    def _add_file(self, path: str, listing: Listing) -> None:
        self._open |= listing.open
        self._complete &= listing.complete
        for number, (schema, start) in enumerate(listing.definitions):
            self._identities.append(schema)
            self._by_class.setdefault(schema.cpp_class, []).append(schema.record)
            if schema.name:
                place = Location(path, start, number)
                self._by_name.setdefault((schema.full_name, schema.kind), []).append(place)
                self._by_dialect.setdefault((schema.dialect, schema.kind), set()).add(schema.name)
                self._dialects.setdefault((schema.name, schema.kind), set()).add(schema.dialect)

    def names(self, dialect: str, kind: Kind) -> tuple[tuple[str, ...], bool]:
        owned = not dialect or (dialect, "dialect") in self._by_name
        names = tuple(sorted(self._by_dialect.get((dialect, kind), ())))
        return names, self._complete and owned and dialect not in self._open

    def dialects_with(self, name: str, kind: Kind) -> tuple[str, ...]:
        return tuple(sorted(self._dialects.get((name, kind), ())))

    def named(self, full_name: str, kind: Kind) -> tuple[OpSchema, ...]:
        places = self._by_name.get((full_name, kind), ())
        return tuple(self._view.ask(described_in, (x.path,))[x.number][0] for x in places)

    def origin(self, full_name: str, kind: Kind) -> Location | None:
        return next(iter(self._by_name.get((full_name, kind), ())), None)

    def full_names(self) -> dict[str, OpSchema]:
        """Of ops, types, attributes and passes, without their members."""
        listed = (x for x in self._identities if x.kind not in ("enum", "dialect"))
        return {schema.full_name: schema for schema in listed if schema.name}

    def with_class(self, name: str) -> list[str]:
        """The records that MLIR makes a C++ class of this name from."""
        return self._by_class.get(name, [])

    def name_of(self, records: Collection[str], kind: Kind) -> str | None:
        names = {
            schema.full_name
            for schema in (self._identities if records else ())
            if schema.record in records and schema.kind == kind and schema.record
        }
        return names.pop() if len(names) == 1 else None
