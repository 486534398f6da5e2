"""Holds names in plain code spans against the code.

Backticks do not say whose name it is. So only a name that starts from one of the repository's own
classes or packages can be a finding. Any other holds if the code has it, and is left to
`reference/removed-name` if not.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.checks.reference.context import in_context, is_vendored
from docwitness_rules.checks.reference.lookups import Lookup, undecided
from docwitness_rules.checks.reference.paths.mentions import has_extension
from docwitness_rules.checks.reference.symbols import look_up_own_symbol
from docwitness_rules.code.adapters import ADAPTERS
from docwitness_rules.code.other_languages import other_words
from docwitness_rules.code.python.modules import COMMON_NOUNS, has_module_like, packages
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View
from docwitness_rules.records import is_record
from docwitness_rules.rule import resolve
from docwitness_rules.verdicts import Holds, Verdict

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence

# Its name, and the brackets of a call.
NAME = lazy_regex(r"([A-Za-z_]\w{0,100}+(?>(?:::|\.)\w{1,100}+){0,10}+)(\(\))?")
SEVERAL_WORDS = lazy_regex(r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if not evidence.complete or is_record(document) or is_vendored(document.path):
        return
    plain: dict[str, list[int]] = {}
    for span in document.page.spans:
        # A role has a check of its own.
        if span.role or not (match := NAME.fullmatch(span.content)):
            continue
        name, start, is_call = match[1], span.start, bool(match[2])
        if "." not in name and "::" not in name:
            if is_call or SEVERAL_WORDS.search(name):
                plain.setdefault(name, []).append(start)
        elif lookup := _qualified(evidence, document.path, name, is_call=is_call):
            prose = document.page.prose_at(start)
            offset = start - prose.start
            lookup = in_context(lookup, document, prose, offset, offset + len(name))
            yield lookup.verdict("dead-symbol", start, name)
    if plain:
        # One question for the whole file, as a warm run asks each of them again.
        yield from (Holds(name, len(plain[name])) for name in evidence.ask(in_code, tuple(plain)))


def _qualified(evidence: Evidence, path: str, name: str, *, is_call: bool) -> Lookup | None:
    if "." not in name:
        return look_up_own_symbol(evidence, "cpp", path, name)
    if "::" in name or has_extension(name) or not evidence.ask(packages, name.partition(".")[0]):
        return None
    lookup = look_up_own_symbol(evidence, "python", path, name)
    if lookup and lookup.dead and _may_be_no_python(evidence, name, lookup, is_call=is_call):
        return undecided("may be an operation, a key or an address that is named after the package")
    return lookup


def _may_be_no_python(evidence: Evidence, name: str, lookup: Lookup, *, is_call: bool) -> bool:
    package, second, *rest = name.split(".")
    last = name.rpartition(".")[2]
    in_python, in_cpp = (resolve(ADAPTERS[language].names) for language in ("python", "cpp"))
    # Python gives the name to a registry, or C++ may.
    if not (rest or is_call) or evidence.ask(in_python, name) or evidence.ask(in_cpp, last):
        return True
    if lookup.target != second or lookup.state == "gone":
        return False
    folders = evidence.ask(packages, package)
    if any(evidence.ask(has_module_like, folder, second) for folder in folders):
        return False
    # Nothing but the package's name is known, as in `nn.log.level`. So it must look like code.
    is_like_code = is_call or not last.islower() or ("_" in last and evidence.ask(in_python, last))
    is_foreign = not evidence.ask(in_python, last) and evidence.ask(other_words, last)
    return package in COMMON_NOUNS or not is_like_code or last.isdigit() or bool(is_foreign)


@Question
def in_code(view: View, names: tuple[str, ...]) -> list[str]:
    catalogs = [view.catalog(resolve(adapter.names)) for adapter in ADAPTERS.values()]
    return [name for name in names if any(name in catalog for catalog in catalogs)]
