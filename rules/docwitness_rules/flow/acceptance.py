"""Which values a documented function accepts, and which lines say so."""

from collections.abc import Mapping
from typing import NamedTuple

from docwitness_rules.flow.frame import Doubt, Guard
from docwitness_rules.flow.logic import Logic
from docwitness_rules.flow.values import Argument
from docwitness_rules.packs.vocabulary import ABSENT, OTHER, UNSET, union


class Acceptance(NamedTuple):
    """An upper bound: a combination outside `accepted` is refused on every path."""

    logic: Logic
    slots: dict[str, int]
    accepted: int
    guards: tuple[Guard, ...]
    doubts: tuple[tuple[int, Doubt], ...]

    def types(self, name: str, given: Mapping[str, int] | None = None) -> int:
        """What a parameter may be, while others have the given types."""
        diagrams = self.logic.diagrams
        cases = [
            diagrams.having(self.slots[other], types) for other, types in (given or {}).items()
        ]
        diagram = diagrams.all_of([self.accepted, *cases])
        return diagrams.types_of(diagram, self.slots[name]) & ~(ABSENT | UNSET)

    def is_bounded(self, name: str) -> bool:
        types = self.types(name)
        return bool(types) and not types & OTHER

    def always_same(self, name: str, other: str) -> bool:
        """Whether two parameters, when both are given, cannot differ in type."""
        logic, slots = self.logic, (self.slots[name], self.slots[other])
        aspect = "depth" if logic.vocabulary.depths else "type"
        differ = logic.compare("!=", *(Argument(slot, aspect) for slot in slots)).yes
        given = [logic.diagrams.having(slot, ~(ABSENT | UNSET)) for slot in slots]
        return not logic.diagrams.all_of([self.accepted, *given, differ])

    def doubt(self, name: str) -> Doubt:
        own = [doubt for slot, doubt in self.doubts if slot == self.slots[name]]
        return Doubt(union(doubt.types for doubt in own), own[0].reason) if own else Doubt()

    def guards_of(self, name: str) -> list[Guard]:
        return [guard for guard in self.guards if guard.slot == self.slots[name]]
