"""Small neural networks, of one hidden layer, that weigh features. tools/lexicon fits them."""

import functools
import json
from collections.abc import Mapping
from itertools import compress
from operator import mul
from typing import Literal, NamedTuple

from docwitness_rules.checks.spelling.hash_file import DATA


class Unit(NamedTuple):
    bias: float
    weights: list[float]
    # Its share in the result.
    output: float


class Model(NamedTuple):
    features: list[str]
    bias: float
    units: list[Unit]

    def log_odds(self, features: Mapping[str, float]) -> float:
        """That the suspect is a typo."""
        values = [float(features[name]) for name in self.features]
        # Most are zero.
        present, total = list(filter(None, values)), self.bias
        for bias, weights, output in self.units:
            total += output * max(sum(map(mul, compress(weights, values), present), bias), 0)
        return total


@functools.cache
def shipped_model(name: Literal["screen", "judge"]) -> Model:
    """The screen sees a word without its context, and the judge sees all features."""
    with open(f"{DATA}/{name}.json", encoding="ascii") as file:
        features, bias, units = json.load(file)
    return Model(features, bias, [Unit(*unit) for unit in units])
