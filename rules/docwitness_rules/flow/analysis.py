"""Runs a documented function and its callees, and keeps a summary of each call."""

from collections.abc import Collection, Iterable, Iterator

from docwitness_rules.code.bodies import Block
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.program import Function, Program
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.calls import Calls
from docwitness_rules.flow.diagram import ALWAYS, Diagrams, TooComplexError
from docwitness_rules.flow.focus import Focus, as_callee, as_root, without_switches
from docwitness_rules.flow.following import MAX_CANDIDATES, PREDICATE
from docwitness_rules.flow.frame import Doubt, Fields, Frame, Guard, Summary
from docwitness_rules.flow.logic import Logic
from docwitness_rules.flow.pruning import Pruned, pruned
from docwitness_rules.flow.samples import Sampling
from docwitness_rules.flow.statements import Statements, is_refusal
from docwitness_rules.flow.values import (
    UNKNOWN,
    Argument,
    Choice,
    Truth,
    Value,
    is_error,
    slots_in,
)
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import OTHER, UNSET

# Deep enough to get from a public function through its operators to their kernels.
MAX_CALL_DEPTH = 14
# Python's guards lie a call or two down. Further on, a run only reads the rest of the library.
MAX_SAMPLED_DEPTH = 5
# A guard on a shape or a value is met within so many functions, or else hardly ever.
MAX_SAMPLED_FUNCTIONS = 24
# More claimed parameters than real functions have. Each adds a level to the diagrams.
MAX_TRACKED = 48
TYPE_READ = lazy_regex(r"= (?<=[=!]= )(\w++)\.(?:dtype|scalar_type)\b")


class Analysis:
    """Serves the declarations of one file, which mostly reach the same functions."""

    def __init__(
        self, program: Program, conventions: Conventions, sampling: Sampling | None = None
    ) -> None:
        self.program = program
        self.conventions = conventions
        self.logic = Logic(conventions.vocabulary, sampling)
        self.sampling = sampling
        self.is_python = program.language == "python"
        self.diagrams: Diagrams = self.logic.diagrams
        # For a definition and its arguments: each summary, and the state that it began in.
        self._summaries: dict[
            tuple[str, int, str, tuple[Value, ...]], list[tuple[int, Summary]]
        ] = {}
        self._stack: list[Frame] = []
        self._followed = 0
        self._is_budgeted = sampling is not None and not sampling.has_topics
        self._sources: dict[tuple[str, int, str], str] = {}
        self._cuts: dict[tuple[object, ...], Pruned] = {}

    def acceptance(
        self, path: str, declaration: Declaration, names: Collection[str]
    ) -> Acceptance | str:
        """What the function accepts for the named parameters, or why that is not known."""
        self.logic.owner = (
            declaration.symbol.inner_scope if declaration.kind == "class" else declaration.scope
        )
        # A test against another parameter's type carries that one's bound.
        sources = (one.source for one in self.program.implementations(path, declaration))
        tracked = {*names, *(name for source in sources for name in TYPE_READ.findall(source))}
        declared = [n for n in self.program.parameters_of(path, declaration) if n in tracked]
        slots = {name: slot for slot, name in enumerate(declared[:MAX_TRACKED])}
        return self.acceptance_of(path, declaration, slots)

    def acceptance_of(
        self, path: str, declaration: Declaration, slots: dict[str, int]
    ) -> Acceptance | str:
        functions = self.program.implementations(path, declaration)
        if not functions:
            return f"no definition found for {declaration.name}"
        if len(functions) > MAX_CANDIDATES:
            return f"too many definitions fit {declaration.name}"
        if any(self._is_reordered(declaration, function) for function in functions):
            return f"the definition of {declaration.name} has its parameters in another order"
        self.diagrams.steps = self._followed = 0
        try:
            summaries = [self._root(declaration, one, slots) for one in functions]
            for method in self.program.later_methods(path, declaration) if self.sampling else ():
                summaries = [self._then(summary, method) for summary in summaries]
        except (TooComplexError, RecursionError):
            self._stack.clear()
            return f"{declaration.name} is too complex to follow"
        # A predicate that says no has not refused its argument.
        refuses = is_error if PREDICATE.search(declaration.name) else is_refusal
        # Python refuses by raising, and may well return -1 or False.
        exits = [s for one in summaries for s, v in one.exits if self.is_python or not refuses(v)]
        if not (accepted := self.diagrams.any_of(exits)):
            return f"no path through {declaration.name} succeeds"
        guards = tuple(guard for summary in summaries for guard in summary.guards)
        doubts = tuple(doubt for summary in summaries for doubt in summary.doubts.items())
        if not self.sampling:
            doubts += (*self._later_switches(guards), *_special_modes(guards, functions))
        self.diagrams.steps = 0
        return Acceptance(self.logic, slots, accepted, guards, doubts)

    def _later_switches(self, guards: tuple[Guard, ...]) -> Iterator[tuple[int, Doubt]]:
        """A kernel that lets every known type in may still pick among a few when it runs."""
        for guard in guards:
            if guard.before & ~guard.after == UNSET and guard.after & OTHER:
                labels = self._program_of(guard.function).case_labels_beside(guard.function)
                if any(map(self.conventions.vocabulary.in_code, labels)):
                    yield guard.slot, Doubt(OTHER, "the kernel switches on a type when it runs")

    def _is_reordered(self, declaration: Declaration, function: Function) -> bool:
        documented = self.program.documented_names(declaration, function)
        defined = [parameter.name for parameter in function.parameters]
        return any(a != b and a and a in defined for a, b in zip(documented, defined, strict=True))

    def _root(self, declaration: Declaration, function: Function, slots: dict[str, int]) -> Summary:
        names = self.program.documented_names(declaration, function)
        values = tuple(self._argument(slots[name]) if name in slots else UNKNOWN for name in names)
        if self.sampling:
            # Its body is cut down to what uses the parameter, so it is no summary for a caller.
            return self._run(function, values, self._start(slots.values()))
        summary = self._summarise(function, values, ALWAYS)
        assert summary is not None
        return summary

    def _argument(self, slot: int) -> Value:
        is_scalar = self.sampling and self.sampling.by_slot[slot].property == "value"
        return self.logic.sampled(slot) if is_scalar else Argument(slot)

    def _start(self, slots: Iterable[int]) -> int:
        """Layouts and channel counts are few, so their samples stand for all of them."""
        by_slot = self.sampling.by_slot if self.sampling else {}
        few = [s for s in slots if s in by_slot and by_slot[s].property in ("layout", "channels")]
        return self.diagrams.all_of(self.diagrams.having(slot, ~(OTHER | UNSET)) for slot in few)

    def _then(self, before: Summary, method: Function) -> Summary:
        """A class may keep what its constructor got, and test it only when it is used."""
        state = self.diagrams.any_of(when for when, _ in before.exits)
        if not (state and any(value.slots for _, value in before.fields)):
            return before
        after = self._run(method, (UNKNOWN,) * len(method.parameters), state, before.fields)
        # An abstract method refuses everything.
        if not after.exits:
            return before
        guards, doubts = before.guards + after.guards, after.doubts | before.doubts
        return after._replace(guards=guards, doubts=doubts)

    def _summarise(
        self, function: Function, values: tuple[Value, ...], state: int
    ) -> Summary | None:
        """None for a call that is not followed: it recurs, or lies too deep or too far on."""
        if cut := None if function.decorators else self._pruned(function, values):
            pairs = zip(function.parameters, values, strict=True)
            values = tuple([value if p.name in cut.names else UNKNOWN for p, value in pairs])
        # Only each parameter's own bounds go in, so that similar calls share one summary.
        bounds = self.diagrams.bounds(state) if state else {}
        caller = self._stack[-1] if self._stack else None
        fields = caller.fields() if caller and caller.calls_own_method else ()
        given = (*values, *[value for _, value in fields])
        slots = sorted(self.logic.slots_of_all(given) & bounds.keys(), reverse=True)
        start = self.diagrams.all_of([self.diagrams.having(slot, bounds[slot]) for slot in slots])
        known = self._summaries.setdefault((function.path, function.line, function.name, given), [])
        for wider, summary in known:
            if self.diagrams.both(wider, start) == start:
                return summary
        deepest = MAX_SAMPLED_DEPTH if self.sampling and self.is_python else MAX_CALL_DEPTH
        if len(self._stack) >= deepest or function in [one.function for one in self._stack]:
            return None
        self._followed += 1
        if self._is_budgeted and self._followed > MAX_SAMPLED_FUNCTIONS:
            return None
        if function.decorators:
            summary = self._run(function, values, start, fields)
        else:
            summary = self._execute(function, values, start, fields, cut)
        known.append((start, summary))
        return summary

    def _run(
        self, function: Function, values: tuple[Value, ...], start: int, fields: Fields = ()
    ) -> Summary:
        guards: tuple[Guard, ...] = ()
        for wrapper in self._program_of(function).wrappers(function):
            taken = (*values, *[UNKNOWN] * len(wrapper.function.parameters))
            pairs = zip(wrapper.function.parameters, taken, strict=False)
            own = tuple(UNKNOWN if parameter.variadic else value for parameter, value in pairs)
            if slots_in(own) and (outer := self._execute(wrapper.function, own, start)).exits:
                start = self.diagrams.any_of(when for when, _ in outer.exits)
                guards += outer.guards
            values = tuple(v if wrapper.passes_on(n) else UNKNOWN for n, v in enumerate(values))
        summary = self._execute(function, values, start, fields)
        return summary._replace(guards=guards + summary.guards) if guards else summary

    def _execute(
        self,
        function: Function,
        values: tuple[Value, ...],
        start: int,
        fields: Fields = (),
        cut: Pruned | None = None,
    ) -> Summary:
        pairs = zip(function.parameters, values, strict=True)
        variables = {p.name: value for p, value in pairs if p.name and value is not UNKNOWN}
        frame = Frame(self.logic, function, start, variables | dict(fields))
        statements = Statements(
            Calls(frame, self._program_of(function), self.conventions, self._summarise), self._stack
        )
        body = self._body(frame, cut or self._pruned(function, values))
        self._stack.append(frame)
        summary = statements.summarise(body)
        self._stack.pop()
        # This cycle would keep the analysis of every file until the collector searches for it.
        del statements.calls.expressions.call
        return summary

    def _program_of(self, function: Function) -> Program:
        return self.program if function.language == self.program.language else self.program.native

    def _pruned(self, function: Function, values: tuple[Value, ...]) -> Pruned | None:
        """None for a run that needs the whole function."""
        if self.sampling and (self.is_python or self.sampling.has_topics):
            return None
        carries = [bool(value.slots) or type(value) in (Choice, Truth) for value in values]
        key = function.path, function.line, function.name, *carries
        if cut := self._cuts.get(key):
            return cut
        names = tuple([parameter.name or "" for parameter in function.parameters])
        # With all tensors among them, most calls of a function share one pruned body.
        carriers = frozenset(
            name
            for name, class_, is_carrier in zip(names, function.classes, carries, strict=True)
            if is_carrier or self.conventions.is_tensor(class_)
        )
        about = self.sampling.by_slot[0].property if self.sampling else "type"
        lower, source = self._program_of(function).lower_function, self._source(function)
        self._cuts[key] = pruned(lower, source, self.conventions, about, names, carriers)
        return self._cuts[key]

    def _source(self, function: Function) -> str:
        key = function.path, function.line, function.name
        if key not in self._sources:
            self._sources[key] = self._program_of(function).expanded(
                function, self.conventions.knowledge, self.conventions.macros
            )
        return self._sources[key]

    def _body(self, frame: Frame, cut: Pruned | None) -> Block | Focus:
        function, lower = frame.function, self.program.lower_function
        if cut or function.language != "python":
            body = cut.body if cut else lower(self._source(function))
            is_python_callee = self._stack and function.language == "python"
            return without_switches(body, frame.declared) if is_python_callee else body
        if self._stack:
            focus = as_callee(lower, function.source, tuple(frame.declared))
        else:
            tracked = [name for name, value in frame.variables.items() if value.slots]
            # A field that one branch ignores may still be used by another method.
            is_one_parameter = len(tracked) == 1 and "." not in tracked[0]
            focus = as_root(lower, function.source, tracked[0] if is_one_parameter else None)
        return focus if self._is_budgeted else focus.body


def _special_modes(
    guards: tuple[Guard, ...], functions: list[Function]
) -> Iterator[tuple[int, Doubt]]:
    """A helper's wider list may have a type only for the sake of a mode that is never on."""
    homes = {(function.path, function.scope) for function in functions}
    own: dict[int, int] = {}
    for guard in guards:
        if (guard.function.path, guard.function.scope) in homes and not guard.special:
            own[guard.slot] = own.get(guard.slot, 0) | guard.listed
    for guard in guards:
        if guard.special and (types := guard.listed & ~own.get(guard.slot, 0)):
            yield guard.slot, Doubt(types, "a helper takes other types in a mode that may be off")
