"""Why a text may rightly name a thing that the repository does not have."""

from docwitness_rules.checks.reference.lookups import Lookup, undecided
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.sentences import why_not_current
from docwitness_rules.text.parts import Prose

VENDORED = lazy_regex(r"(?i)(?:^|/)(?:(?:3rd|third)[_-]?party|_?vendor(?:ed)?|externals?|extern)/")
# `// RUN:` and `// CHECK-NEXT:` of lit and FileCheck, and the diagnostics that a test expects.
DIRECTIVE = lazy_regex(
    r"\W*+(?:(?P<prefix>[A-Za-z][\w-]*+)(?:\{LITERAL\})?:|expected-(?:error|warning|note|remark))"
)
ANY_NAME = lazy_regex(r"(?i)\b(?:op|func|function|module|class|method|model|layer)_?name$")
LIT_PREFIXES = "RUN", "DEFINE", "REDEFINE", "COM", "CHECK"
OWN_PREFIXES = lazy_regex(r"-check-prefix(?:es)?[= ][\"']?([\w,-]++)")
MAX_PREFIX_CHARACTERS = 100
# Two dots that open no directive, label, footnote or substitution.
RST_COMMENT = lazy_regex(r"\.\.(?: *+\n[ \t]++\S| ++(?![_\[|]|[\w:-]+? ?::)\S)")
LINE_START = lazy_regex(r"(?m)^[ \t]*+(?=\S)")
# Longer than what people comment out.
COMMENT_CHARACTERS = 3000
COMMENTED_OUT = undecided("is commented out")


def in_context(lookup: Lookup, document: Document, prose: Prose, start: int, end: int) -> Lookup:
    """The lookup on the symbol at this span of the passage, once its surroundings are read."""
    if not lookup.dead:
        return lookup
    if is_record(document):
        return undecided("is named in a record of changes or a proposal")
    if is_commented_out(document, prose.start + start):
        return COMMENTED_OUT
    if is_test_directive(document, prose.start + start):
        return undecided("is a test's input or output")
    name = prose.text[start:end]
    if lookup.state == "absent" and (PLACEHOLDER.search(name) or ANY_NAME.search(name)):
        return undecided("looks like a placeholder")
    reason = why_not_current(prose.text, start, end)
    return undecided(reason) if reason else lookup


def is_commented_out(document: Document, offset: int) -> bool:
    """Whether a comment of reST holds this place, on its own line or indented below it."""
    if document.language != "rst":
        return False
    starts = LINE_START.finditer(document.text, max(offset - COMMENT_CHARACTERS, 0), offset + 1)
    depth = COMMENT_CHARACTERS
    for line in reversed([*starts]):
        if len(line[0]) < depth:
            depth = len(line[0])
            if RST_COMMENT.match(document.text, line.end()):
                return True
    return False


def is_vendored(path: str) -> bool:
    """A copy of another project names files and symbols that were not copied with it."""
    return bool(VENDORED.search(path))


def is_test_directive(document: Document, offset: int) -> bool:
    """Whether the line is a command for lit, or output that FileCheck expects."""
    if document.language in ("markdown", "rst", "asciidoc"):
        return False
    start = document.offset_of(document.line_of(offset))
    match = DIRECTIVE.match(document.text, start, start + MAX_PREFIX_CHARACTERS)
    if not match or not match["prefix"]:
        return bool(match)
    return f"{match['prefix']}-".startswith(document.derived(_prefixes))


def _prefixes(document: Document) -> tuple[str, ...]:
    own = {name for names in OWN_PREFIXES.findall(document.text) for name in names.split(",")}
    return tuple(f"{name}-" for name in (*LIT_PREFIXES, *own))
