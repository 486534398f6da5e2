"""One claim with all that is needed to judge it, and the verdicts that it can get."""

from collections.abc import Sequence
from typing import NamedTuple

from docwitness_rules.checks.contract.claims.records import Claim
from docwitness_rules.code.symbols import Parameter
from docwitness_rules.document import Document
from docwitness_rules.flow.frame import Guard
from docwitness_rules.flow.trials import Trial, Trials
from docwitness_rules.flow.witnesses import cause_of, place_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Contradicted, Holds, Undecided

MARKUP = lazy_regex(r":\w++:(?=`)|`|\*\*")


class Case(NamedTuple):
    claim: Claim
    # All claims of the same comment.
    claims: Sequence[Claim]
    document: Document
    trials: Trials

    @property
    def entry(self) -> Entry | None:
        entries = self.trials.declaration.entries
        return next((entry for entry in entries if entry.name == self.claim.parameter), None)

    @property
    def description(self) -> str:
        """All that the comment says of the parameter."""
        entry = self.entry
        return f"{entry.type or ''} {entry.text}" if entry else self.trials.declaration.doc.text

    @property
    def parameter(self) -> Parameter:
        """Without a type or a default if it is inherited from another file."""
        name, trials = self.claim.parameter, self.trials
        parameters = trials.declaration.parameters
        if parameters is None:
            made = trials.program.implementations(trials.path, trials.declaration)
            parameters = made[0].parameters if made and made[0].path == trials.path else ()
        return next((one for one in parameters if one.name == name), Parameter(name, 0))

    @property
    def code(self) -> str:
        """The body that stands with the declaration, after a docstring."""
        declaration = self.trials.declaration
        start, end = declaration.symbol.body or (0, 0)
        return self.document.text[max(start, declaration.doc.end) : end]

    def wording(self, start: int, end: int) -> str:
        return " ".join(MARKUP.sub("", self.document.text[start:end]).split())

    def is_own(self, guard: Guard) -> bool:
        """A function may promise less than a helper takes, above all one that others share."""
        if self.document.language != "python":
            return not guard.borrowed
        # A base class serves its other subclasses too.
        symbol, function = self.trials.declaration.symbol, guard.function
        is_near = function.scope in ((), symbol.scope, symbol.inner_scope)
        return is_near and function.path == self.document.path and not guard.borrowed

    def holds(self) -> Holds:
        return Holds(self.claim.parameter)

    def undecided(self, reason: str) -> Undecided:
        return Undecided(self.claim.start, reason, self.claim.parameter)

    def unguarded(self, trial: Trial) -> Undecided:
        return self.undecided(
            trial.doubt or f"no guard found for {self.claim.parameter} on every path"
        )

    def contradicted(
        self, rule: str, span: tuple[int, int], message: str, guard: Guard, fix: str | None = None
    ) -> Contradicted:
        subject, witness = self.claim.parameter, place_of(guard)
        return Contradicted(rule, *span, message, fix, subject, witness, cause=cause_of(guard))
