"""Runs a documented function on samples, and tells which of them it refuses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.program import Program
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.analysis import Analysis
from docwitness_rules.flow.frame import Guard
from docwitness_rules.flow.samples import MAX_SAMPLES, TOPICS, Property, Raised, Samples, Sampling
from docwitness_rules.flow.values import Constant, Value
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import OTHER, union

# Few functions document the shapes of more tensors.
MAX_SCREENED = 12


class Trial(NamedTuple):
    """What became of the samples of one parameter."""

    samples: Samples
    accepted: int
    guards: list[Guard]
    # The constants that the code compares it with.
    named: tuple[Constant, ...]
    # Why a sample that passed may still be refused out of our sight, if it may.
    doubt: str

    def accepts(self, value: Value) -> bool:
        """False only if it is refused on every path."""
        return bool(self.accepted & self.samples.bit(value))

    def refusing(self, values: Sequence[Value]) -> Guard | None:
        """The guard that turns most of them down; of equals, the function's own, and the last."""
        mask = union(map(self.samples.bit, values))
        found = [guard for guard in reversed(self.guards) if mask & guard.before & ~guard.after]
        return min(
            found,
            key=lambda g: (-(mask & g.before & ~g.after).bit_count(), g.borrowed),
            default=None,
        )


class Trials:
    """Serves one documented function. Each method gives a reason in place of what is not known."""

    def __init__(
        self,
        program: Program,
        conventions: Conventions,
        path: str,
        declaration: Declaration,
        shared: dict[Samples, Analysis] | None = None,
    ) -> None:
        """The functions of one file may have analyses in common, as they call the same helpers."""
        self.shared = {} if shared is None else shared
        self.program = program
        self.conventions = conventions
        self.path = path
        self.declaration = declaration
        self._screened: Acceptance | str | None = None

    def run(
        self, name: str, property_: Property, values: Sequence[Value], peers: Sequence[str] = ()
    ) -> Trial | str:
        """`peers` are tensors that take the same samples, so that a tie to them carries a bound."""
        samples = Samples(property_, tuple(dict.fromkeys(values)))
        if len(samples.values) > MAX_SAMPLES:
            return f"{name} has too many values to try"
        slots = {one: slot for slot, one in enumerate(dict.fromkeys((name, *peers)))}
        symbol = self.declaration.symbol
        owner = symbol.inner_scope if symbol.kind == "class" else symbol.scope
        sampling = Sampling(dict.fromkeys(slots.values(), samples), owner=owner)
        if isinstance(code := self._acceptance(sampling, slots), str):
            return code
        if property_ in ("value", "shape") and not code.types(name) & OTHER:
            return f"{name} is refused for something else than its {property_}"
        named = dict.fromkeys(one for constants in sampling.named.values() for one in constants)
        doubt = code.doubt(name).reason
        return Trial(samples, code.types(name), code.guards_of(name), tuple(named), doubt)

    def untested(self, name: str, names: Sequence[str], shapes: tuple[Value, ...]) -> str:
        """Empty if it refuses one of the shapes. One run serves all of `names`."""
        samples = Samples("shape", shapes)
        slots = {one: slot for slot, one in enumerate(names[:MAX_SCREENED])}
        if self._screened is None:
            sampling = Sampling(dict.fromkeys(range(MAX_SCREENED), samples))
            self._screened = self._shared(sampling).acceptance_of(
                self.path, self.declaration, slots
            )
        code, wanted = self._screened, union(map(samples.bit, shapes))
        if isinstance(code, str):
            return code
        if name not in slots or code.types(name) & wanted != wanted:
            return ""
        return code.doubt(name).reason or f"no guard found for {name} on every path"

    def raised(self, names: Sequence[str]) -> tuple[list[Raised], Mapping[str, int]] | str:
        """What the function may raise, and each parameter's first slot: one follows per topic."""
        # Parameters without a name share one, and the first slot must still be 0.
        slots = {name: number * len(TOPICS) for number, name in enumerate(dict.fromkeys(names))}
        sampling = Sampling(dict.fromkeys(slots.values(), Samples("value", ())), has_topics=True)
        code = self._acceptance(sampling, slots)
        return code if isinstance(code, str) else (sampling.raised, slots)

    def _acceptance(self, sampling: Sampling, slots: dict[str, int]) -> Acceptance | str:
        # Only for shapes, of which a run notes nothing but what it accepts.
        if len(slots) == 1 and sampling.by_slot[0].property == "shape":
            analysis = self._shared(sampling)
        else:
            analysis = Analysis(self.program, self.conventions, sampling)
        return analysis.acceptance_of(self.path, self.declaration, slots)

    def _shared(self, sampling: Sampling) -> Analysis:
        samples = sampling.by_slot[0]
        if samples not in self.shared:
            self.shared[samples] = Analysis(self.program, self.conventions, sampling)
        return self.shared[samples]
