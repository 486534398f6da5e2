"""Tables of targets for `Evidence.shared`, as a page may ask about thousands."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from docwitness_rules.code.options.index import files_ending
from docwitness_rules.code.options.targets import targets
from docwitness_rules.evidence import Evidence
from docwitness_rules.verdicts import Place

WILDCARDS = frozenset("*?[")


class Targets(NamedTuple):
    """Of one build file."""

    names: frozenset[str]
    lengths: frozenset[int]
    patterns: frozenset[str]

    def has_pattern_for(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self.patterns)

    def has_part_of(self, name: str) -> bool:
        parts = (name[at : at + n] for n in self.lengths for at in range(len(name) - n + 1))
        return not self.names.isdisjoint(parts)


def targets_of(evidence: Evidence, path: str) -> Targets:
    names = frozenset(target.name for target in evidence.fact(targets, path) or ())
    patterns = frozenset(name for name in names if not WILDCARDS.isdisjoint(name))
    return Targets(names, frozenset(map(len, names)), patterns)


def places_in(evidence: Evidence, *file_names: str) -> dict[str, Place]:
    """Where each target first stands, in all build files with these names."""
    places: dict[str, Place] = {}
    for path in (path for name in file_names for path in evidence.ask(files_ending, name)):
        for target in evidence.fact(targets, path) or ():
            places.setdefault(target.name, Place(path, target.line))
    return places


def quoted_in(evidence: Evidence, path: str) -> frozenset[str]:
    """All that stands between two double quotes."""
    document = evidence.document(path)
    return frozenset(document.text.split('"')[1:-1] if document else ())
