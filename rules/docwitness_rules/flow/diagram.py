"""Sets of combinations of types, one type for each parameter, as shared decision diagrams.

A diagram is an integer. It tests the parameters in order, by their slot, and equal sets are equal
integers. So relations such as "same type as" cost no more than the types that they involve.
"""

import operator
from collections.abc import Iterable
from functools import reduce

NEVER, ALWAYS = 0, -1
LAST = 2**30
MAX_STEPS = 400_000
Edges = tuple[tuple[int, int], ...]  # a diagram, and the types that lead to it


class TooComplexError(Exception):
    """The analysis of one function has used up its steps."""


class Diagrams:
    def __init__(self, everything: int) -> None:
        self.everything = everything
        self.steps = 0
        self._nodes: list[tuple[int, Edges]] = [(LAST, ())]
        self._numbers: dict[tuple[int, Edges], int] = {}
        self._results: dict[tuple[bool, int, int], int] = {}
        self._tests: dict[tuple[int, int], int] = {}
        # The slot and the types of each diagram that tests only one parameter.
        self._simple: dict[int, tuple[int, int]] = {}
        self._bounds: dict[int, dict[int, int]] = {ALWAYS: {}}

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > MAX_STEPS:
            raise TooComplexError

    def having(self, slot: int, types: int) -> int:
        """The combinations in which this parameter has one of these types."""
        if (diagram := self._tests.get((slot, types))) is None:
            edges = {ALWAYS: types & self.everything, NEVER: self.everything & ~types}
            diagram = self._tests[slot, types] = self._node(slot, edges)
            if diagram > NEVER:
                self._simple[diagram] = slot, edges[ALWAYS]
        return diagram

    def related(self, first: int, second: int, groups: Iterable[int], *, equal: bool) -> int:
        """The combinations in which two parameters fall into the same group, or do not."""
        first, second = sorted((first, second))
        edges, rest = {}, self.everything
        for group in groups:
            edges[self.having(second, group if equal else ~group)] = group
            rest &= ~group
        return self._node(first, edges | {NEVER if equal else ALWAYS: rest})

    def both(self, a: int, b: int, /) -> int:
        if a > b:
            a, b = b, a
        if a <= NEVER or a == b:
            return b if a else NEVER
        known = self._results.get((True, a, b))
        return self._combine(True, a, b) if known is None else known

    def either(self, a: int, b: int, /) -> int:
        if a > b:
            a, b = b, a
        if a <= NEVER or a == b:
            return a or b
        return self._results.get((False, a, b)) or self._combine(False, a, b)

    def all_of(self, diagrams: Iterable[int]) -> int:
        return reduce(self.both, diagrams, ALWAYS)

    def any_of(self, diagrams: Iterable[int]) -> int:
        """Those that test one parameter are joined as masks, which makes no nodes on the way."""
        result = NEVER
        by_slot: dict[int, int] = {}
        for diagram in diagrams:
            if result and diagram in self._simple:
                slot, types = self._simple[diagram]
                by_slot[slot] = by_slot.get(slot, 0) | types
            elif diagram:
                result = self.either(result, diagram) if result else diagram
        for slot, types in by_slot.items():
            result = self.either(result, self.having(slot, types))
        return result

    def types_of(self, diagram: int, slot: int) -> int:
        """The types that the parameter has in any of the combinations."""
        return self.bounds(diagram).get(slot, self.everything) if diagram else 0

    def bounds(self, diagram: int) -> dict[int, int]:
        """`types_of` for each slot that a diagram other than `NEVER` restricts."""
        if diagram not in self._bounds:
            slot, edges = self._nodes[diagram]
            own, below = 0, None
            for child, types in edges:
                if child:
                    own |= types
                    more = self.bounds(child)
                    below = (
                        more
                        if below is None
                        else {s: m | more[s] for s, m in below.items() if s in more}
                    )
            self._bounds[diagram] = {slot: own, **(below or {})}
        return self._bounds[diagram]

    def _combine(self, conjunction: bool, a: int, b: int) -> int:
        self.step()
        first, second = self._simple.get(a), self._simple.get(b)
        if first and second and first[0] == second[0]:
            types = first[1] & second[1] if conjunction else first[1] | second[1]
            result = self._results[conjunction, a, b] = self.having(first[0], types)
            return result
        (slot_a, edges_a), (slot_b, edges_b) = self._nodes[a], self._nodes[b]
        if slot_a < slot_b:
            edges_b = ((b, self.everything),)
        elif slot_b < slot_a:
            edges_a = ((a, self.everything),)
        operation = self.both if conjunction else self.either
        edges: dict[int, int] = {}
        for child_a, types_a in edges_a:
            for child_b, types_b in edges_b:
                if types := types_a & types_b:
                    child = operation(child_a, child_b)
                    edges[child] = edges.get(child, 0) | types
                    if types == types_a:
                        break
        result = self._results[conjunction, a, b] = self._node(min(slot_a, slot_b), edges)
        return result

    def _node(self, slot: int, edges: dict[int, int]) -> int:
        kept = [edge for edge in edges.items() if edge[1]]
        if len(kept) == 1:
            return kept[0][0]
        kept.sort()
        node = slot, tuple(kept)
        number = self._numbers.setdefault(node, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
        return number


class Masks(Diagrams):
    """For a run on slot 0 alone, as most are. There a set needs no nodes: it is its own mask.

    The bits beyond `everything` all equal its lowest, so that the whole set is `ALWAYS`.
    """

    both = staticmethod(operator.and_)
    either = staticmethod(operator.or_)

    def having(self, slot: int, types: int) -> int:
        return types | ~self.everything if types & 1 else types & self.everything

    def any_of(self, diagrams: Iterable[int]) -> int:
        return reduce(operator.or_, diagrams, NEVER)

    def bounds(self, diagram: int) -> dict[int, int]:
        return {} if diagram == ALWAYS else {0: diagram & self.everything}
