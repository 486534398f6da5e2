"""Definitions and members that a change takes away, and leaves in the docs."""

import posixpath
from collections.abc import Iterator

from docwitness_rules.changes.edits import linted_edits, words_in
from docwitness_rules.changes.words import files_with
from docwitness_rules.dialects.onnx import SCHEMA_MARKS
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.questions import View
from docwitness_rules.rule import Reach
from docwitness_rules.verdicts import Contradicted, Verdict

RULE_ID = "kernel/removed-definition"
FULL_NAME = lazy_regex(r"(?<![\w./%@-])-{0,2}+(\w++(?>[.-]\w++)*+)(?![/*])")
DECLARED = {
    "tablegen": lazy_regex(r":\s*+\$(\w++)"),
    "cpp": lazy_regex(r'\.(?:Input|Output|Attr)\(\s*+(?:\d++,\s*+)?"(\w++)"'),
}


def reach(view: View) -> Reach:
    if not view.snapshot.complete:
        return Reach(frozenset(), frozenset())
    gone, added = view.ask(catalog.name_changes, ())
    searches = (words for name in gone if (words := words_in(name.replace("-", " "))))
    paths = {path for words in searches for path in files_with(view, *words)}
    settled = set(map(_cause, added))
    for before, after in view.derived(linted_edits):
        old, language = before.document, before.document.language
        has_schemas = language == "cpp" and any(mark in old.data for mark in SCHEMA_MARKS)
        if language != "tablegen" and not has_schemas:
            continue
        then, now = (DECLARED[language].findall(x.document.text) for x in (before, after))
        settled.update(map(_cause, set(now) - set(then)))
        if then != now:
            paths.update(_with_neighbours(view, after.document))
    return Reach(frozenset(paths), frozenset(settled))


def _with_neighbours(view: View, edited: Document) -> Iterator[str]:
    """Ops take their members from a class in the next file, and schemas their doc from anywhere."""
    folder = posixpath.dirname(edited.path)
    for path in view.files_in(frozenset({edited.language})):
        if edited.language == "tablegen":
            is_near = posixpath.dirname(path) == folder
        else:
            is_near = path == edited.path or "doc" in posixpath.basename(path)
        if is_near:
            yield path


def _cause(name: str) -> str:
    return f"definition of {name}"


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    from docwitness_rules.checks.kernel.definitions.context import Context
    from docwitness_rules.checks.kernel.definitions.members import check_removed_members

    context = Context(document, evidence)
    for found in check_removed_members(context):
        yield found._replace(rule=RULE_ID, cause=_cause(document.text[found.start : found.end]))
    gone, _ = evidence.ask(catalog.name_changes)
    for passage in document.passages if gone else ():
        for match in FULL_NAME.finditer(passage.text):
            name, (start, end) = match[1], (passage.start + x for x in match.span(1))
            if name not in gone or context.why_spared(start, end):
                continue
            # `ttnn.add(x)` may be Python's, and a pass of one word any word.
            is_call = passage.text.startswith("(", match.end()) and not context.statement_at(start)
            if not is_call and not name.isalnum():
                message = f"this change removes `{name}`"
                message += f"; it is now `{gone[name]}`" if gone[name] else ""
                yield Contradicted(
                    RULE_ID, start, end, message, gone[name], name, cause=_cause(name)
                )
