"""Looks up the symbols that docs name, in any language that has an adapter."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docwitness_rules.checks.reference.lookups import HOLDS, Lookup, dead_symbol, undecided
from docwitness_rules.code.adapters import DOXYGEN_LANGUAGES
from docwitness_rules.code.python.index import MAX_NAMESAKES, candidates
from docwitness_rules.code.resolution import Origin, Resolution, resolver_for

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence


def look_up_symbol(evidence: Evidence, language: str, path: str, written: str) -> Lookup:
    """For markup that says that the name is one of the code. `path` is the file that has it."""
    return _lookup(
        evidence, written, resolver_for(language, evidence).mention(written, Origin(path))
    )


def look_up_own_symbol(evidence: Evidence, language: str, path: str, written: str) -> Lookup | None:
    """For markup that may hold any word: None unless it starts from a name of the repository."""
    result = resolver_for(language, evidence).anchored_mention(written, Origin(path))
    if result and result.state == "absent" and _is_exported(written, result.missing, evidence):
        return undecided("is put there by the build, as a decorator asks")
    return _lookup(evidence, written, result) if result else None


def commanded_language(document: Document) -> str:
    """The language whose symbols `@see` and its kin name. On a page, that is Doxygen's own."""
    return document.language if document.language in DOXYGEN_LANGUAGES else "cpp"


def _is_exported(written: str, missing: str, evidence: Evidence) -> bool:
    """Whether a decorator such as `@nn_export("nn.ops.pad")` has the name."""
    owner = written.partition(f".{missing}")[0].rpartition(".")[2]
    if f"{owner}.{missing}" not in written:
        return False
    export = re.compile(rf"_export\([^()]*?\b{re.escape(owner)}\.{re.escape(missing)}[\"']")
    paths = evidence.ask(candidates, missing)
    documents = map(evidence.document, paths if len(paths) <= MAX_NAMESAKES else ())
    return any(export.search(document.text) for document in documents if document)


def _lookup(evidence: Evidence, written: str, result: Resolution) -> Lookup:
    if result.state == "absent":
        return dead_symbol(evidence, written, result.missing, result.reason)
    return HOLDS if result.state == "found" else undecided(result.reason)
