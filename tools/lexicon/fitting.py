"""Fits the model to the suspects of the `fitted` packages."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docwitness_rules.checks.spelling.corrections import corrections
from docwitness_rules.checks.spelling.features import Features, features, features_of_word
from docwitness_rules.checks.spelling.hash_file import DATA
from docwitness_rules.checks.spelling.masks import is_marked_up
from docwitness_rules.checks.spelling.model import Model, Unit
from docwitness_rules.checks.spelling.suspects import Suspect, suspects, unknown_word_in
from docwitness_rules.checks.spelling.usage import Usage
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.document import Document
from lexicon import labels

Floats = NDArray[np.float64]
Row = tuple[str, Features]

# A term that fills one package must not outweigh the other words.
MAX_ROWS_A_WORD = 8
# The context of a patch, as git writes it by default.
HUNK_LINES = 3
# Small enough to run in plain Python for every suspect.
SCREEN_UNITS, JUDGE_UNITS = 6, 12
STEPS, RATE, DECAY = 700, 0.02, 4e-3


def rows_of(documents: Iterable[Document]) -> Iterator[Row]:
    """Each suspect as it looks in its file, and as it would in a bare patch."""
    seen: Counter[str] = Counter()
    for document in documents:
        words = Words(document)
        usage = Usage(words)
        for suspect in _suspects(words):
            typed = suspect.word.text.lower()
            seen[typed] += 1
            if seen[typed] <= MAX_ROWS_A_WORD:
                yield typed, features(suspect, usage)
                yield from _rows_of_hunk(document, document.line_of(suspect.word.span[0]), typed)


def _suspects(words: Words) -> Iterator[Suspect]:
    return (each for each in suspects(words, _has_a_correction) if not is_marked_up(each.word))


def _has_a_correction(token: str) -> bool:
    return bool((typed := unknown_word_in(token)) and corrections(typed))


def _rows_of_hunk(document: Document, line: int, typed: str) -> list[Row]:
    first = max(line - HUNK_LINES, 1)
    text = document.text[document.offset_of(first) : document.offset_of(line + HUNK_LINES + 1)]
    data = text.encode(errors="surrogateescape")
    words = Words(Document(document.path, document.language, data, first_line=first, fragment=True))
    found = [suspect for suspect in _suspects(words) if suspect.word.text.lower() == typed]
    return [(typed, features(suspect, Usage(words))) for suspect in found[:1]]


def fit(rows: list[Row], typos: set[str], size: int) -> Model:
    values = np.array([list(row.values()) for _, row in rows], float)
    truth = np.array([typed in typos for typed, _ in rows], float)
    # A word that recurs counts for more than one that does not, but not in proportion.
    repeats = Counter(typed for typed, _ in rows)
    shares = np.array([repeats[typed] ** -0.7 for typed, _ in rows])
    mean, spread = values.mean(axis=0), values.std(axis=0)
    inner, biases, outer, bias = _descend(
        (values - mean) / spread, truth, shares / shares.sum(), size
    )
    weights = (inner.T / spread).round(5)
    biases = (biases - weights @ mean).round(5)
    units = map(Unit, biases.tolist(), weights.tolist(), outer.round(5).tolist())
    return Model(list(rows[0][1]), round(bias.item(), 5), list(units))


def _descend(values: Floats, truth: Floats, shares: Floats, size: int) -> list[Floats]:
    """Adam on the logistic loss, for one hidden layer of rectifiers."""
    random = np.random.default_rng(0)
    shapes = (values.shape[1], size), size, size, 1
    inner, biases, outer, bias = parameters = [random.normal(0, 0.2, shape) for shape in shapes]
    moments = [np.zeros((2, *parameter.shape)) for parameter in parameters]
    for step in range(STEPS):
        hidden = np.maximum(values @ inner + biases, 0)
        error = shares * (1 / (1 + np.exp(-(hidden @ outer + bias))) - truth)
        back = np.outer(error, outer) * (hidden > 0)
        slopes = (
            values.T @ back + DECAY * inner,
            back.sum(0),
            error @ hidden + DECAY * outer,
            error.sum(),
        )
        for parameter, moment, slope in zip(parameters, moments, slopes, strict=True):
            moment[0] += 0.1 * (slope - moment[0])
            moment[1] += 0.01 * (slope**2 - moment[1])
            parameter -= RATE * (1 - step / STEPS) * moment[0] / (np.sqrt(moment[1]) + 1e-8)
    return parameters


def write_models(rows: list[Row]) -> None:
    typos = labels.typos("anywhere", "in_place")
    alone = [(typed, features_of_word(typed)) for typed in sorted({typed for typed, _ in rows})]
    for name, model in (
        ("screen", fit(alone, typos, SCREEN_UNITS)),
        ("judge", fit(rows, typos, JUDGE_UNITS)),
    ):
        Path(DATA, f"{name}.json").write_text(json.dumps(model) + "\n")
