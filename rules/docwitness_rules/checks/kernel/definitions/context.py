"""What the checks of one document share: its definitions, its examples, and what is spared."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby

from docwitness_rules.changes.removal import merged
from docwitness_rules.checks.kernel.definitions.catalogs import cpp_strings
from docwitness_rules.dialects.definitions import documented_in
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.statements import Statement, find_statements
from docwitness_rules.ops.schema import Doc, Kind, OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.records import is_record
from docwitness_rules.searching import Searcher
from docwitness_rules.sentences import why_not_current
from docwitness_rules.text.parts import Block, Prose
from docwitness_rules.verdicts import Place

MLIR_TAGS = frozenset({"", "mlir", "llvm", "text", "txt", "none", "plaintext"})
# Those of MLIR, and of the projects that most compilers import from.
UPSTREAM_DIALECTS = frozenset(
    """
    acc affine amdgpu arith arm async bufferization builtin cf complex emitc func gpu index linalg
    llvm math memref mesh nvgpu nvvm omp quant rocdl scf shape shard spirv tensor test tosa
    transform ub vector xegpu chlo mhlo hlo stablehlo vhlo sdy torch onnx tf tfl xla
    """.split()
)
MNEMONIC = lazy_regex(r'<"([\w.$-]++)"')
PLANS = lazy_regex(
    r"(?i)\b(?:future|proposed|proposals?|alternatives?|todo|open questions?|non-goals?|roadmap"
    r"|planned|rejected|history|deprecated|migration|not (?:yet )?implemented)\b"
)
IMAGINES = lazy_regex(
    r"(?i)\b(?:hypothetical\w*|imagin\w++|in the future|propos\w++|pseudo\w*+"
    r"|notional\w*+|conceptual\w*+|fictional|made.up"
    r"|suppose|not yet|invalid|illegal|incorrect|previously|used to"
    r"|(?:is|are) (?:rejected|not (?:allowed|valid|legal))|(?:older|earlier) (?:releases|versions)"
    r"|(?:old|legacy|former) (?:syntax|form\w*+))\b"
)
# A comment beside an op, or just above it, that says it is wrong.
CONDEMNS = lazy_regex(
    r"(?i)//\W*+(?:invalid|illegal|incorrect|error|wrong|bad|not (?:ok|allowed))\b"
)
# On a page this may introduce a design; in a description, only a use.
MIGHT = lazy_regex(r"\b(?:could|might|would)\b")
WISHED = lazy_regex(
    r"\b(?:be (?:useful|nice|better)|eventually|ideally|TODO|FIXME|until we)\b(?>[^.]|\.\w)*+\Z"
)
UNREAL_AFTER = lazy_regex(r"`?,?\s++(?:op\s++)?if\s++(?:it|that|one)\s++existed\b")
# The sentence that introduces an example.
INTRODUCTION = 200
# Room for two long lines of an example.
TWO_LINES = 2000


@lru_cache(maxsize=8)
def _after_prefix(dialects: frozenset[str]) -> re.Pattern[str]:
    """The `.` or `<` after a dialect's name. To look back from there is many times faster."""
    # What a look back matches must have one length.
    groups = groupby(sorted(dialects, key=len, reverse=True), len)
    behind = (rf"(?<=\b({'|'.join(map(re.escape, names))}).)" for _, names in groups)
    return re.compile(rf"[.<](?=\w)(?:{'|'.join(behind) or '(?!)'})")


@lru_cache(maxsize=8)
def _prefixes(dialects: frozenset[str]) -> Searcher:
    """For a look at a whole file of code, which has far more dots than its comments."""
    return Searcher((rf"\b{re.escape(name)}[.<]".encode() for name in dialects), literal=False)


class Context:
    def __init__(self, document: Document, evidence: Evidence) -> None:
        self.document, self.evidence = document, evidence

    @cached_property
    def dialects(self) -> frozenset[str]:
        # Docs write `test.op` for any op at all.
        return frozenset(self.evidence.ask(catalog.dialect_prefixes)) - {"test"}

    @cached_property
    def docs(self) -> list[tuple[Doc, list[OpSchema]]]:
        """In order, each with all that it documents."""
        found: dict[Doc, list[OpSchema]] = {}
        for schema in documented_in(self.document, self.evidence):
            for doc in schema.docs:
                found.setdefault(doc, []).append(schema)
        return sorted(found.items(), key=lambda pair: pair[0].start)

    def documented_at(self, offset: int) -> tuple[Doc, OpSchema] | None:
        if self.document.language != "tablegen":
            return None
        index = bisect_right(self.docs, offset, key=lambda pair: pair[0].start) - 1
        if index < 0 or offset >= self.docs[index][0].end:
            return None
        return self.docs[index][0], self.docs[index][1][0]

    @cached_property
    def _blocks(self) -> list[Block]:
        return sorted(self.document.blocks, key=lambda block: block.start)

    def block_at(self, offset: int) -> Block | None:
        index = bisect_right(self._blocks, offset, key=lambda block: block.start) - 1
        return self._blocks[index] if index >= 0 and offset < self._blocks[index].end else None

    @cached_property
    def passages(self) -> list[Prose]:
        """Those that may name something of a dialect. Most comments do not."""
        if self.document.language != "cpp":
            return self.document.passages
        search = _after_prefix(self.dialects).search
        has_prefix = self.dialects and _prefixes(self.dialects).found_in(self.document.data)
        passages = self.document.passages if has_prefix else ()
        return [passage for passage in passages if search(passage.text)]

    def prefixed(self, pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
        """Its matches that start with one of the dialects, or with a sigil before one."""
        done = 0
        for mark in _after_prefix(self.dialects).finditer(text):
            start = mark.start() - len(mark[mark.lastindex or 0])
            start -= start > 0 and text[start - 1] in "!#"
            if start >= done and (match := pattern.match(text, start)):
                done = match.end()
                yield match

    @cached_property
    def statements(self) -> list[Statement]:
        """The ops in its examples, in order, whatever their dialect."""
        found = (x for part in self.passages for x in find_statements(part.text, part.start))
        return list(filter(self._is_mlir, found))

    def statement_at(self, name_start: int) -> Statement | None:
        return self._statements_by_start.get(name_start)

    @cached_property
    def _statements_by_start(self) -> dict[int, Statement]:
        return {statement.name_start: statement for statement in self.statements}

    def statements_in(self, doc: Doc) -> list[Statement]:
        first, last = (
            bisect_right(self.statements, offset, key=lambda statement: statement.name_start)
            for offset in (doc.start, doc.end)
        )
        return self.statements[first:last]

    def _is_mlir(self, statement: Statement) -> bool:
        if statement.binding or (statement.quoted and statement.rest.startswith("(%")):
            return True
        line = statement.rest.partition("\n")[0]
        # A comment in C++ seldom has a block, and finding its blocks costs more than all the rest.
        if self.document.language == "cpp" and not line.lstrip().startswith(("%", "@", "(%")):
            return False
        block = self.block_at(statement.name_start)
        if not block or block.tag not in MLIR_TAGS:
            return False
        if line.lstrip().startswith(("=", ",", ":", "}")) and not line.lstrip().startswith(": "):
            return False
        return block.tag == "mlir" or "%" in line or line.startswith((" @", ' "'))

    def is_loose(self, statement: Statement) -> bool:
        """Comments in code sketch IR freely; one that has types means it."""
        untyped = not statement.quoted and ":" not in statement.rest.partition("\n")[0]
        return untyped and self.document.language == "cpp"

    def in_cpp(self, text: str) -> bool:
        return bool(self.evidence.ask(cpp_strings, text))

    def why_spared(self, start: int, end: int) -> str | None:
        """Why the text here need not describe today's definitions."""
        document = self.document
        if document.language != "tablegen" and is_record(document):
            return "stands on a page about the past or the future"
        plan = bisect_right(self._plans, start, key=lambda span: span[0])
        if plan and start < self._plans[plan - 1][1]:
            return "stands in a section about plans"
        if not (block := self.block_at(start)):
            wished = WISHED.search(document.text, max(start - INTRODUCTION, 0), start)
            wished = wished or UNREAL_AFTER.match(document.text, end)
            return "is named as a wish" if wished else why_not_current(document.text, start, end)
        before = document.text[max(block.opening - INTRODUCTION, 0) : block.opening]
        sentence = re.split(r"[.!?]\s+(?=[A-Z])|```|\[\{", before)[-1]
        designed = document.language != "tablegen" and MIGHT.search(sentence)
        *above, line = document.text[max(block.start, start - TWO_LINES) : start].split("\n")
        line += document.text[start : min(block.end, start + TWO_LINES)].partition("\n")[0]
        condemned = CONDEMNS.search(line) or (above and CONDEMNS.match(above[-1].lstrip()))
        if designed or condemned or IMAGINES.search(sentence) or block.start in self._failing:
            return "stands in an example of what is not so"
        return None

    @cached_property
    def _failing(self) -> set[int]:
        return {block.start for block in self._blocks if "expected-error" in block.text}

    @cached_property
    def _plans(self) -> tuple[tuple[int, int], ...]:
        headings = self.document.page.headings
        return merged((x.start, x.end) for x in headings if PLANS.search(x.title))

    @cached_property
    def titles(self) -> set[str]:
        return {x.title for x in self.document.page.headings}

    @cached_property
    def dotted_titles(self) -> set[str]:
        """Of the headings that may name an op."""
        return {title for title in self.titles if "." in title}

    @cached_property
    def shown_mnemonics(self) -> set[str]:
        """Those that the TableGen in its code blocks defines."""
        return {name for block in self.document.blocks for name in MNEMONIC.findall(block.text)}

    def witness(self, full_name: str, kind: Kind) -> Place | None:
        place = self.evidence.ask(catalog.defined_at, full_name, kind)
        return Place(*place) if place else None
