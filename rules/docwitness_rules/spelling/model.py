"""A small neural network that weighs the signs. tools/lexicon/fitting.py fits it."""

import functools
import json
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from docwitness_rules.spelling.table import DATA


class Unit(NamedTuple):
    bias: float
    weights: list[float]
    # Its share in the result.
    output: float


class Model(NamedTuple):
    signs: list[str]
    bias: float
    units: list[Unit]

    def log_odds(self, signs: Sequence[float]) -> float:
        """That the suspect is a typo."""
        sums = (
            (bias + sum(map(mul, weights, signs)), output) for bias, weights, output in self.units
        )
        return self.bias + sum(value * output for value, output in sums if value > 0)


@functools.cache
def shipped_model() -> Model:
    with open(f"{DATA}/model.json", encoding="ascii") as file:
        signs, bias, units = json.load(file)
    return Model(signs, bias, [Unit(*unit) for unit in units])
