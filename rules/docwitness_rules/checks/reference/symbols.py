"""Looks up the symbols that docs name, in any language that has an adapter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docwitness_rules.checks.reference.lookups import HOLDS, Lookup, dead_symbol, undecided
from docwitness_rules.code.adapters import DOXYGEN_LANGUAGES
from docwitness_rules.code.resolution import FOREIGN, Origin, Resolution, resolver_for
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.questions import Question, View

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence

# The APIs that kernel libraries are compared with, whether or not they call them.
PLATFORM = lazy_regex(
    r"(?:cu(?:da|blas|dnn|fft|sparse)?|hip|nccl|cl|vk|gl|Py)[A-Z]\w++|(?:MPI|omp|cblas|_mm\d*)_\w++"
    r"|(?:Eigen|Kokkos|Halide)::.++"
)


def look_up_symbol(evidence: Evidence, language: str, path: str, written: str) -> Lookup:
    """For markup that says that the name is one of the code. `path` is the file that has it."""
    result = resolver_for(language, evidence).mention(written, Origin(path))
    if result.state == "absent" and not evidence.ask(has_code, language):
        return undecided("may be in the code, which another repository has")
    lookup = _lookup(evidence, written, result)
    return (
        undecided(FOREIGN) if lookup.state == "absent" and PLATFORM.fullmatch(written) else lookup
    )


def look_up_own_symbol(evidence: Evidence, language: str, path: str, written: str) -> Lookup | None:
    """For markup that may hold any word: None unless it starts from a name of the repository."""
    result = resolver_for(language, evidence).anchored_mention(written, Origin(path))
    return _lookup(evidence, written, result) if result else None


@Question
def has_code(view: View, language: str) -> bool:
    """Besides the settings of its docs."""
    return any(name_of(path) != "conf.py" for path in view.files_in(frozenset({language})))


def commanded_language(document: Document) -> str:
    """The language whose symbols `@see` and its kin name. On a page, that is Doxygen's own."""
    return document.language if document.language in DOXYGEN_LANGUAGES else "cpp"


def _lookup(evidence: Evidence, written: str, result: Resolution) -> Lookup:
    if result.state == "absent":
        return dead_symbol(evidence, written, result.missing, result.reason)
    return HOLDS if result.state == "found" else undecided(result.reason)
