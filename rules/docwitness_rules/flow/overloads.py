"""Scores the overloads of a C++ function by where they take the tensors of a call."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from docwitness_rules.flow.values import Value
from docwitness_rules.packs.conventions import Conventions

Kind = Literal["tensor", "aspect", "other"]
# What stands for any class in a declaration.
DEDUCED = frozenset(("T", "auto"))


def kind_of(value: Value) -> Kind:
    return "tensor" if value.is_tensor else "aspect" if value.slots else "other"


class Arguments(NamedTuple):
    """Calls with equal ones choose the same overload, so the choice is made once."""

    conventions: Conventions
    classes: tuple[str, ...]
    kinds: tuple[Kind, ...]

    def __call__(self, wanted: Sequence[str]) -> int:
        """One misfit outweighs several fits."""
        score = 0
        for kind, given, parameter in zip(self.kinds, self.classes, wanted, strict=False):
            takes_tensor = self._may_be_tensor(parameter)
            if kind == "tensor":
                score += 2 if takes_tensor else -8
            elif kind == "aspect" and takes_tensor and parameter not in DEDUCED:
                score -= 2
            if given and self._may_be_tensor(given) != takes_tensor:
                score -= 4
        return score

    def _may_be_tensor(self, name: str) -> bool:
        return name in DEDUCED or self.conventions.is_tensor(name)
