"""What the repository says about one reference, as data that a question can answer with."""

import re
from typing import Literal, NamedTuple

from docwitness_rules.evidence import Evidence
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict


class Lookup(NamedTuple):
    """`gone` is shown by history; `absent` only by the target not being there."""

    state: Literal["holds", "undecided", "absent", "gone"]
    # Follows the name in a message: "was deleted".
    reason: str = ""
    fix: str | None = None
    safe: bool = False
    # The dead target in full, where places may spell it differently.
    target: str | None = None

    @property
    def dead(self) -> bool:
        return self.state in ("absent", "gone")

    def verdict(self, rule: str, start: int, written: str) -> Verdict:
        if self.state == "holds":
            return Holds(written)
        message = f"{written} {self.reason}"
        if self.state == "undecided":
            return Undecided(start, message, written)
        return Contradicted(
            f"reference/{rule}",
            start,
            start + len(written),
            message,
            self.fix,
            subject=written,
            cause=self.target or written,
            safe=self.safe,
        )


HOLDS = Lookup("holds")
NO_REPOSITORY = Lookup("undecided", "cannot be looked up without the repository")


def undecided(reason: str) -> Lookup:
    return Lookup("undecided", reason)


def renamed(new_name: str) -> Lookup:
    return Lookup("gone", f"was renamed to {new_name}", new_name)


def dead_symbol(evidence: Evidence, written: str, name: str, reason: str) -> Lookup:
    """`name` is the part of the written name that is not there."""
    from docwitness_rules.changes.renames import renamed_symbol

    if new := evidence.ask(renamed_symbol, name):
        fix = re.sub(rf"\b{re.escape(name)}\b", new, written)
        return Lookup("gone", f"was renamed to {fix}", fix, target=name)
    return Lookup("absent", reason, target=name)
