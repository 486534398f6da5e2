"""Holds the names under a docstring's `See Also` against the code."""

import re
from collections.abc import Iterator

from docwitness_rules.checks.reference.context import in_context, is_vendored
from docwitness_rules.checks.reference.lookups import NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.symbols import look_up_own_symbol, look_up_symbol
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.verdicts import Verdict

# Up to the next section, or the end.
SECTION = lazy_regex(
    r"\n(?P<indent> *+)See [Aa]lso[ \t]*+\n *+-++[ \t]*+(?P<body>(?>\n(?!.*+\n *+---).*+)++)"
)
# Google's has a colon, and what is indented below it.
GOOGLE_SECTION = lazy_regex(
    r"\n(?P<outer> *+)See [Aa]lso:[ \t]*+(?=\n(?P<indent>(?P=outer) ++))"
    r"(?P<body>(?>\n(?P=indent).*+)++)"
)
_NAME = r"[A-Za-z_]\w*+(?>\.\w++)*+"
NAME = lazy_regex(_NAME)
WORD = lazy_regex(r"[A-Z]?[a-z]++|[A-Z]++")
# With a description after it, even a plain word is meant as a name.
DESCRIBED = lazy_regex(r" *+:(?! *+<?http)")
# Names between commas, and perhaps what is said of them. A deeper line goes on with that.
ENTRY = lazy_regex(
    rf"(?m)^(?P<indent> *+)(?P<names>{_NAME}(?>, *+{_NAME})*+),?(?: *+:(?: |$)| *+$)"
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for passage in document.passages if not is_vendored(document.path) else ():
        for name in _names(passage.text) if passage.markup == "docstring" else ():
            is_word = bool(WORD.fullmatch(name[0])) and not DESCRIBED.match(
                passage.text, name.end()
            )
            lookup = _lookup(name[0], document.path, evidence, is_word=is_word)
            lookup = in_context(lookup, document, passage, *name.span())
            yield lookup.verdict("dead-symbol", passage.start + name.start(), name[0])


def _names(docstring: str) -> Iterator[re.Match[str]]:
    if section := SECTION.search(docstring) or GOOGLE_SECTION.search(docstring):
        is_google = "outer" in section.re.groupindex
        for entry in ENTRY.finditer(docstring, *section.span("body")):
            if entry["indent"] == section["indent"]:
                names = NAME.finditer(docstring, *entry.span("names"))
                # No tool links Google's entries, so people also list papers and settings there.
                yield from (n for n in names if "." in n[0] or n[0].islower() or not is_google)


def _lookup(name: str, path: str, evidence: Evidence, *, is_word: bool) -> Lookup:
    if not evidence.complete:
        return NO_REPOSITORY
    # Sphinx looks for a short name near the object, so that is the project's own.
    look_up = look_up_own_symbol if "." in name else look_up_symbol
    lookup = look_up(evidence, "python", path, name) or undecided("may be another project's")
    return undecided("may be a topic") if lookup.state == "absent" and is_word else lookup
