"""Writes the lexicon's tables from SCOWL and the counts of the packages."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from docwitness_rules.spelling import corrections, edits, lexicon
from docwitness_rules.spelling.lexicon import EVERYDAY, SIZES, STANDARD, UNLISTED, Entry
from docwitness_rules.spelling.morphology import IRREGULAR
from docwitness_rules.spelling.table import DATA, packed
from lexicon.counting import Counts

SCOWL = Path("/usr/share/dict/scowl")
# A word that one neighbour outnumbers by this much may be a typo that many people make.
OUTNUMBERED = 15
COMMON_USES = 100
# A word is held against a rival only if it is this rare, and the rival this much commoner.
RIVALLED_USES, RIVAL_RATIO = 5000, 4


def write_tables(packages: Iterable[Counts]) -> None:
    uses: Counter[str] = Counter()
    in_prose: Counter[str] = Counter()
    in_names: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    for counts in packages:
        uses.update(counts.words)
        in_prose.update(counts.words.keys())
        in_names.update(counts.names)
        pairs.update(counts.pairs)
    sizes, proper = _scowl()
    shared_names = {name for name, spread in in_names.items() if spread > 1}
    entries = {
        word: Entry(
            sizes.get(word, UNLISTED), word in proper, uses[word], in_prose[word], in_names[word]
        )
        for word in {*sizes, *proper, *uses, *shared_names}
    }
    _write("words", ((word, entry.pack()) for word, entry in entries.items()))
    _write(
        "pairs", ((pair, min(n, 0xFFFF)) for pair, n in pairs.items() if n >= lexicon.RAREST_PAIR)
    )
    suggestible = _suggestible(entries)
    Path(DATA, "suggestible.txt").write_text("\n".join(suggestible) + "\n")
    near = [(key, n) for n, word in enumerate(suggestible) for key in _keys(word, uses[word])]
    _write("near", near)
    _write("rivals", _rivals(entries, suggestible))
    print(f"{uses.total():,} tokens, {len(entries):,} words, {len(suggestible):,} to suggest")


def _write(name: str, items: Iterable[tuple[str, int]]) -> None:
    # Running processes have the old file mapped, so it is replaced and not overwritten.
    new = Path(DATA, f"{name}.new")
    new.write_bytes(packed(items))
    new.replace(new.with_suffix(".bin"))


def _keys(word: str, uses: int) -> set[str]:
    """A long, common word is also found when any two of its letters are missing."""
    keys = corrections.keys_of(word)
    if uses >= COMMON_USES and len(word) > corrections.LETTERS_FOR_TWO_SLIPS + 1:
        keys.update(map("".join, combinations(word, len(word) - 2)))
    return keys


def _rivals(entries: dict[str, Entry], suggestible: list[str]) -> Iterator[tuple[str, int]]:
    """For each English word, the far commoner ones that are one slip away and no form of it."""
    common = {w: n for n, w in enumerate(suggestible) if entries[w].uses >= COMMON_USES}
    near = _by_key(common)
    for word, entry in entries.items():
        if entry.size > STANDARD or entry.uses > RIVALLED_USES or len(word) < 2:
            continue
        for rival in _neighbours(word, near):
            if entries[rival].uses > RIVAL_RATIO * entry.uses and not _are_related(word, rival):
                yield word, common[rival]


def _are_related(word: str, other: str) -> bool:
    """Whether they are forms of one word, or its British and American spellings."""
    shorter, longer = sorted((word, other), key=len)
    endings = {word[-1], other[-1]} if word[:-1] == other[:-1] else {longer.removeprefix(shorter)}
    tenses = any({word, other} <= {base, *forms} for base, forms in IRREGULAR.items())
    spellings = {w.replace("z", "s").replace("ll", "l").replace("our", "or") for w in (word, other)}
    return endings <= {"s", "d"} or tenses or len(spellings) == 1 or "'" in other


def _by_key(words: Iterable[str]) -> dict[str, list[str]]:
    near: dict[str, list[str]] = {}
    for word in words:
        for key in corrections.keys_of(word):
            near.setdefault(key, []).append(word)
    return near


def _neighbours(word: str, near: dict[str, list[str]]) -> list[str]:
    """The words that are one likely slip away."""
    found = {other for key in corrections.keys_of(word) for other in near.get(key, ())}
    return [other for other in found if 0 < edits.cost(word, other, 1) < edits.OTHER]


def _scowl() -> tuple[dict[str, int], set[str]]:
    """The size class of each common word, and the names and abbreviations."""
    sizes: dict[str, int] = {}
    proper = set()
    for file in SCOWL.iterdir():
        size = next(size for size in SIZES if size >= int(file.suffix[1:]))
        # The last variants are seldom accepted, and hold the likes of `dependant`.
        size = max(size, 70) if "variant_3" in file.name else size
        for word in file.read_text().split() if size < UNLISTED else ():
            if not word.isascii() or (word.endswith("'s") and "contractions" not in file.name):
                continue
            if word.islower() or word.partition("'")[0] == "I":
                sizes[word.lower()] = min(size, sizes.get(word.lower(), size))
            else:
                proper.add(word.lower())
    return sizes, proper


def _suggestible(entries: dict[str, Entry]) -> list[str]:
    english = {
        word
        for word, entry in entries.items()
        if entry.size <= SIZES[0]
        or (entry.size <= STANDARD and entry.uses > (entry.size > EVERYDAY))
    }
    near = _by_key(english)

    def is_outnumbered(word: str) -> bool:
        return any(
            entries[n].uses > OUTNUMBERED * entries[word].uses for n in _neighbours(word, near)
        )

    jargon = {
        word
        for word, entry in entries.items()
        if word.isalpha() and len(word) > 3 and entry.in_prose >= 3 and entry.uses >= 25
        if word not in english and (entry.uses > 200 or not is_outnumbered(word))
    }
    return sorted(word for word in english | jargon if len(word) > 1)
