"""Gathers the claims of each doc comment."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from docwitness_rules.checks.dtype.claims.checklists import Checklist, read_checklists
from docwitness_rules.checks.dtype.claims.entries import Claim, read_claim
from docwitness_rules.checks.dtype.claims.prose import Candidate, candidates
from docwitness_rules.checks.dtype.claims.remarks import read_remarks, read_rows
from docwitness_rules.checks.dtype.claims.tables import OUTPUT, TypeTable, grids_in, read_tables
from docwitness_rules.checks.dtype.claims.type_lines import read_type_line
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.roles import read_roles
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Undecided

TABLE = "table of types"
WORD = lazy_regex(r"\w+")
# Every claim has one of these. Most comments have none, and are spared a closer reading.
MAY_CLAIM = lazy_regex(
    r"[Tt]ype|[468]|32|ensor|rray|upport|loat|LOAT|[.:](?:bool|half|long|double)"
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


def read_comments(document: Document, conventions: Conventions) -> Iterator[Comment]:
    vocabulary = conventions.vocabulary
    for declaration in document.declarations:
        if not MAY_CLAIM.search(declaration.doc.text):
            continue
        names = [p.name for p in declaration.parameters or () if p.name]
        names = names or [entry.name for entry in declaration.entries]
        known = dict.fromkeys(names)
        roles, grids = list(read_roles(declaration)), grids_in(declaration.doc)
        entries = (
            *read_remarks(declaration, roles),
            *read_rows(grids, known),
            *_entries(declaration, known),
        )
        read = (read_claim(entry, known, vocabulary) for entry in entries)
        claims = {claim.entry.name: claim for claim in read if claim}
        if document.language == "python":
            brief = (read_type_line(entry, vocabulary) for entry in declaration.entries)
            claims = {claim.entry.name: claim for claim in brief if claim} | claims
        claims = {n: c for n, c in claims.items() if _has_elements(c, declaration)}
        checklists = list(read_checklists(declaration, grids, roles, vocabulary)) if names else []
        answered = {answer.cell for one in checklists for answer in one.answers}
        grids = [grid for grid in grids if all(map(answered.isdisjoint, grid.rows))]
        grids = [grid for grid in grids if not any(read_rows([grid], known))]
        tables = list(read_tables(declaration.doc, grids, vocabulary)) if names else []
        sentences = list(candidates(declaration, known, vocabulary))
        if claims or tables or sentences or checklists:
            tensors = [
                p.name
                for p in declaration.parameters or ()
                if p.name and (p.name in claims or _may_be_tensor(p.type, conventions))
            ]
            yield Comment(declaration, claims, tables, sentences, tensors, checklists)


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
