"""Holds the claim in a parameter's description against what the code accepts."""

from docwitness_rules.checks.dtype.claims.comment import Comment
from docwitness_rules.checks.dtype.claims.entries import Claim
from docwitness_rules.checks.dtype.judge.witnesses import (
    BORROWED,
    TOO_NARROW,
    TOO_WIDE,
    finding,
    is_general,
    mirroring,
    naming,
    omitted,
    spelling,
    unguarded,
)
from docwitness_rules.checks.dtype.judge.wording import names_of, rewrite
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.frame import Guard
from docwitness_rules.flow.witnesses import admitting, rejecting, relating, source_of
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import ABSENT, OTHER, UNSET, union
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

WRONG_SAME_AS = "dtype/wrong-same-as"
PLAIN_NUMBERS = ("uint8", "int32", "int64", "float32", "float64")
PRESENT = ~(ABSENT | UNSET)


class Judge:
    def __init__(
        self, claim: Claim, comment: Comment, code: Acceptance, conventions: Conventions
    ) -> None:
        self.claim = claim
        self.comment = comment
        self.code = code
        self.conventions = conventions
        self.vocabulary = conventions.vocabulary
        self.name = claim.entry.name
        self.accepted = code.types(self.name)
        self.guards = [
            guard._replace(borrowed=True) if is_general(guard, comment.declaration) else guard
            for guard in code.guards_of(self.name)
        ]
        if self.accepted & OTHER and comment.declaration.doc.markup != "docstring":
            documented = [mention.mask for mention in claim.mentions]
            is_misspelt = any(mention.meant for mention in claim.mentions)
            mirror = None if is_misspelt else mirroring(self.guards, documented, self.vocabulary)
            self.accepted &= mirror.listed if mirror else -1
        self.doubted, self.doubt = code.doubt(self.name)

    def verdict(self) -> Verdict:
        claim = self.claim
        if claim.same_as and claim.same_as.name not in self.code.slots:
            return self._undecided(f"{claim.same_as.name} is not a parameter")
        if not self.accepted:
            return self._undecided(f"no path that succeeds takes {self.name}")
        if claim.runs:
            return self._rejected() or self._wrong_case() or self._listed()
        return self._same_as(claim.same_as.name) if claim.same_as else self._everything()

    def _rejected(self) -> Verdict | None:
        # Apart from a list of exact names, a word such as "int" is likely about something else.
        runs = [run for run in self.claim.runs if any(m.is_exact for m in run)] or self.claim.runs
        mentions = [m for run in runs for m in run if m.mask and not m.mask & self.accepted]
        if not mentions:
            return None
        guard = rejecting(self.guards, union(mention.mask for mention in mentions))
        if not guard or self.claim.varies_by_device:
            return self._undecided("a type may be refused only on some devices or paths")
        is_doubtful = any(mention.mask & self.accepted for mention in self.claim.mentions_aside)
        if is_doubtful and len(mentions) == len(self.claim.mentions):
            return self._undecided("another type of the description may be the one that is meant")
        words = dict.fromkeys(self.claim.wording((m.start, m.end)) for m in mentions)
        fault, extra = f"rejects {'/'.join(words)}", self._extra()
        if extra:
            fault += f" and accepts {self._names(extra)}"
        run = next(run for run in self.claim.runs if mentions[0] in run)
        fix = rewrite(self.claim.entry.text, run, self.accepted, extra, self.vocabulary)
        found = self._finding(TOO_WIDE, fault, guard, fix, (run[0].outer_start, run[-1].end))
        return found._replace(witness=naming(guard.after, guard, self.code))

    def _wrong_case(self) -> Verdict | None:
        for run, other, types in self.claim.cases:
            mask = union(mention.mask for mention in run)
            if other not in self.code.slots or other == self.name:
                continue
            possible = self.code.types(self.name, {other: types})
            if possible and not possible & mask and (guard := relating(self.guards, mask)):
                span = run[0].outer_start, run[-1].end
                condition = self._names(types & self.code.types(other))
                fault = f"needs {self._names(possible)} when {other} is {condition}"
                return self._finding(TOO_WIDE, fault, guard, None, span)
        return None

    def _omitted(self, types: int) -> int:
        claim = self.claim
        if claim.is_open or claim.everything:
            return 0
        covered = claim.covered
        if claim.same_as:
            # "Same as the input" is often enforced through a third parameter, such as the weights.
            others = [name for name in self.code.slots if name != self.name]
            covered |= union(map(self.code.types, filter(self.code.is_bounded, others)))
            covered |= self.code.types(claim.same_as.name)
        return omitted(types, covered, self.vocabulary)

    def _extra(self) -> int:
        """What the claim omits of the types that the function's own guards list."""
        listed = union(g.listed for g in self.guards if not g.borrowed)
        if self.accepted & OTHER:
            # The unguarded path hides what the guarded one drops later.
            listed &= ~union(
                g.before & ~g.after for g in self.guards if not g.before & OTHER or not g.listed
            )
        return self._omitted(self.accepted & listed & ~self.doubted)

    def _listed(self) -> Verdict:
        claim, extra = self.claim, self._extra()
        if not (guard := admitting(self.guards, extra)):
            if self.accepted & OTHER:
                return self._unbounded()
            is_right = not self._omitted(self.accepted)
            return self._holds() if is_right else self._undecided(self.doubt or BORROWED)
        fix = None
        if len(claim.runs) == 1 and not (claim.is_conditional or claim.same_as):
            fix = rewrite(claim.entry.text, claim.runs[0], self.accepted, extra, self.vocabulary)
        found = self._finding(TOO_NARROW, f"also accepts {self._names(extra)}", guard, fix)
        found = found._replace(witness=naming(extra, guard, self.code))
        return found if extra & ~self.conventions.minor else found._replace(severity="note")

    def _unbounded(self) -> Verdict:
        """To refuse only the unknown type is how code says "all"."""
        claim = self.claim
        guard = next(
            (g for g in self.guards if g.before & ~g.after == UNSET and not g.borrowed), None
        )
        is_plain = not (claim.is_open or claim.is_conditional or claim.same_as or claim.everything)
        takes_all = self.accepted == self.vocabulary.named | OTHER and not self.doubt
        if guard and is_plain and takes_all:
            return self._finding(TOO_NARROW, "accepts every type", guard, "All")
        return self._undecided(self.doubt or unguarded(self.name))

    def _everything(self) -> Verdict:
        missing = self.conventions.everyday & ~self.accepted
        if not self.accepted & OTHER and (guard := rejecting(self.guards, missing)):
            names = self._names(self.accepted)
            return self._finding(TOO_WIDE, f"accepts only {names}", guard, names)
        # Python code names the few types that it refuses, and lets all others pass.
        plain = (
            self.vocabulary.union(PLAIN_NUMBERS)
            if self.comment.declaration.doc.markup == "docstring"
            else 0
        )
        guard = rejecting(self.guards, plain & ~self.accepted)
        if guard and not guard.borrowed:
            return self._finding(
                TOO_WIDE, f"rejects {self._names(plain & ~self.accepted)}", guard, None
            )
        if self.doubt or not self.guards:
            return self._undecided(self.doubt or f"no guard found for {self.name}")
        return self._holds()

    def _same_as(self, other: str) -> Verdict:
        code, claim, whole = self.code, self.claim, self.vocabulary.whole
        own = code.types(self.name, {other: PRESENT})
        theirs = code.types(other, {self.name: PRESENT})
        if (own | theirs) & OTHER or not own:
            if code.always_same(self.name, other):
                return self._holds()
            return self._undecided(self.doubt or f"no guard ties {self.name} to {other}")
        extra = own & ~whole(theirs) & ~claim.covered
        missing = 0 if claim.is_conditional else theirs & ~whole(own)
        if not (extra or missing):
            return self._holds()
        if claim.is_conditional:
            return self._undecided("the claim has a condition that cannot be read")
        # A helper that never sees the other parameter says nothing about how the two relate.
        files = {guard.function.path for guard in code.guards_of(other)}
        beside = [guard for guard in self.guards if guard.function.path in files]
        # Nor does one whose caller has narrowed the other already: it is written for more types.
        idle = [g.function for g in code.guards_of(other) if g.before == g.after]
        active = [g.function for g in code.guards_of(other) if g.before != g.after]
        beside = [g for g in beside if g.function in active or g.function not in idle]
        guard = admitting(beside, extra & ~self.doubted)
        # A type that no line names came by a tie to an inner tensor, on a path that may not exist.
        guard = guard if guard and spelling(extra, guard, code) else None
        if not guard and admitting(code.guards_of(other), missing & ~code.doubt(other).types):
            guard = rejecting(self.guards, missing)
        if not guard:
            return self._undecided(self.doubt or BORROWED)
        fault = f"accepts {self._names(own)} for it, and {self._names(theirs)} for {other}"
        return self._finding(WRONG_SAME_AS, fault, guard, self._names(own))

    def _names(self, mask: int) -> str:
        style = self.claim.entry.text if self.claim.runs else self.comment.declaration.doc.text
        if not any(mention.is_exact for mention in self.claim.mentions) and self.guards:
            style += source_of(self.guards[-1])
        return names_of(mask, style, self.vocabulary)

    def _holds(self) -> Holds:
        return Holds(self.name)

    def _undecided(self, reason: str) -> Undecided:
        return Undecided(self.claim.entry.start + self.claim.span[0], reason, self.name)

    def _finding(
        self,
        rule: str,
        fault: str,
        guard: Guard,
        fix: str | None,
        span: tuple[int, int] | None = None,
    ) -> Contradicted:
        start, end = span or self.claim.span
        wording = self.claim.wording((start, end))
        if self.claim.same_as and self.claim.runs:
            wording = f"same as {self.claim.same_as.name} or {wording}"
        message = f"{self.name} is documented as {wording}, but the code {fault}"
        offset = self.claim.entry.start
        return finding(rule, (offset + start, offset + end), message, fix, self.name, guard)
