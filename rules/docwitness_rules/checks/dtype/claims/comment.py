"""Gathers the claims of each doc comment."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from docwitness_rules.checks.dtype.claims import prose, remarks, tables, type_lines
from docwitness_rules.checks.dtype.claims.checklists import Checklist, read_checklists
from docwitness_rules.checks.dtype.claims.entries import STARTS_CLAIM, Claim, read_claim
from docwitness_rules.checks.dtype.claims.prose import Candidate
from docwitness_rules.checks.dtype.claims.tables import OUTPUT, TypeTable
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.roles import read_roles
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.screens import Screen
from docwitness_rules.text.elements import Table
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Undecided

TABLE = "table of types"
WORD = lazy_regex(r"\w+")
SCREEN = Screen(
    entries=[STARTS_CLAIM],
    remarks=[remarks.LISTED, remarks.ONLY, remarks.REFUSED],
    grids=[tables.RULE_LINE],
    arrows=[tables.ARROWS],
    sentences=[prose.MARKED_VERB],
    tensors=[type_lines.OF_ELEMENTS],
    elements=[type_lines.WORTH_READING],
)
PLAIN_TYPE = lazy_regex(
    r"(?i)(?>const |std::)*+(?:u?int|unsigned|long|size_t|float|double|bool|char|void|str)"
)
OUT_PARAMETER = lazy_regex(r"\[out\]\s*+(\w+)")


class Comment(NamedTuple):
    declaration: Declaration
    claims: dict[str, Claim]  # by parameter
    tables: list[TypeTable]
    sentences: list[Candidate]
    # The parameters that a table's columns may stand for.
    tensors: list[str]
    checklists: list[Checklist]

    @property
    def subjects(self) -> set[str]:
        """The parameters that the claims are about, or refer to."""
        claims = self.claims.values()
        names = {*self.claims, *(sentence.subject for sentence in self.sentences)}
        names.update(claim.same_as.name for claim in claims if claim.same_as)
        names.update(case.name for claim in claims for case in claim.cases)
        names.update(one.parameter for one in self.checklists if one.parameter)
        return names.union(self.tensors if self.tables else ())

    @property
    def outputs(self) -> list[str]:
        doc = self.declaration.doc
        marked = OUT_PARAMETER.findall(doc.text)
        return [name for name in self.tensors if name in marked or OUTPUT.match(name)]

    def undecided(self, reason: str) -> Iterator[Undecided]:
        for name, claim in self.claims.items():
            yield Undecided(claim.entry.start + claim.span[0], reason, name)
        for table in self.tables:
            yield Undecided(table.start, reason, TABLE)
        for checklist in self.checklists:
            yield Undecided(checklist.start, reason, checklist.subject)
        for sentence in self.sentences:
            yield Undecided(sentence.start + sentence.run[0].start, reason, sentence.subject)


def claimed_in(text: str) -> set[str]:
    """The parts of a doc comment that may speak of types. Most comments have none."""
    parts = set(SCREEN.passing(text))
    return parts if {"tensors", "elements"} <= parts else parts - {"tensors", "elements"}


def read_comments(
    declarations: Iterable[Declaration], language: str, conventions: Conventions
) -> Iterator[Comment]:
    vocabulary = conventions.vocabulary
    for declaration in declarations:
        doc, parts = declaration.doc, claimed_in(declaration.doc.text)
        names = [p.name for p in declaration.parameters or () if p.name]
        names = names or [entry.name for entry in declaration.entries]
        known = dict.fromkeys(names)
        roles = list(read_roles(declaration)) if "remarks" in parts or "grids" in parts else []
        grids = tables.grids_in(doc) if "grids" in parts else []
        entries = [*remarks.read_remarks(declaration, roles)] if "remarks" in parts else []
        entries += remarks.read_rows(grids, known)
        entries += _entries(declaration, known) if "entries" in parts else ()
        read = [read_claim(entry, known, vocabulary) for entry in entries]
        if language == "python" and "elements" in parts:
            read[:0] = [type_lines.read_type_line(one, vocabulary) for one in declaration.entries]
        claims = {claim.entry.name: claim for claim in read if claim}
        claims = {n: c for n, c in claims.items() if _has_elements(c, declaration)}
        checklists: list[Checklist] = []
        combinations: list[TypeTable] = []
        if names and (grids or "arrows" in parts):
            checklists += read_checklists(declaration, grids, roles, vocabulary)
            combinations += tables.read_tables(doc, _unread(grids, checklists, known), vocabulary)
        sentences = (
            list(prose.candidates(declaration, known, vocabulary)) if "sentences" in parts else []
        )
        if claims or combinations or sentences or checklists:
            tensors = [
                p.name
                for p in declaration.parameters or ()
                if p.name and (p.name in claims or _may_be_tensor(p.type, conventions))
            ]
            yield Comment(declaration, claims, combinations, sentences, tensors, checklists)


def _unread(grids: list[Table], checklists: list[Checklist], names: Collection[str]) -> list[Table]:
    """Those that are no checklist, and have no row for a parameter."""
    answered = {answer.cell for one in checklists for answer in one.answers}
    grids = [grid for grid in grids if all(map(answered.isdisjoint, grid.rows))]
    return [grid for grid in grids if not any(remarks.read_rows([grid], names))]


def _entries(declaration: Declaration, names: Collection[str]) -> Sequence[Entry]:
    """A lone entry with a stale name is about the parameter that stands in its place."""
    entries = declaration.entries
    stale = [number for number, entry in enumerate(entries) if entry.name not in names]
    if len(stale) != 1 or len(entries) > len(names):
        return entries
    # Where some parameters have no entry, only the last place is certain.
    number, is_last = stale[0], stale[0] == len(entries) - 1
    name = list(names)[number - len(entries)]
    if not (is_last or len(entries) == len(names)) or any(one.name == name for one in entries):
        return entries
    return [*entries[:number], entries[number]._replace(name=name), *entries[number + 1 :]]


def _has_elements(claim: Claim, declaration: Declaration) -> bool:
    """A switch has no data type, whatever types its description speaks of."""
    declared = (p.type for p in declaration.parameters or () if p.name == claim.entry.name)
    written = next(declared, "") or claim.entry.type or ""
    if claim.is_bare:
        return not PLAIN_TYPE.match(written)
    return written.removeprefix("const ").partition(",")[0] != "bool"


def _may_be_tensor(written: str, conventions: Conventions) -> bool:
    return not written or any(map(conventions.is_tensor, WORD.findall(written)))
