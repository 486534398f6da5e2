"""Definitions and members that a change takes away, and leaves in the docs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.changes.edits import linted_edits, words_in
from docwitness_rules.changes.words import files_with
from docwitness_rules.dialects.onnx import SCHEMA_MARKS
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import View
from docwitness_rules.rule import Reach
from docwitness_rules.verdicts import Contradicted, Verdict

if TYPE_CHECKING:
    from docwitness_rules.checks.kernel.definitions.context import Context

# Its offset and its text, the full name that is gone, and the fix.
Leftover = tuple[int, str, str, str | None]
RULE_ID = "kernel/removed-definition"
FULL_NAME = lazy_regex(r"(?<![\w./%@-])-{0,2}+(\w++(?>[.-]\w++)*+)(?![/*])")
DECLARED = {
    "tablegen": lazy_regex(r":\s*+\$(\w++)"),
    "cpp": lazy_regex(r'\.(?:Input|Output|Attr)\(\s*+(?:\d++,\s*+)?"(\w++)"'),
}


def reach(view: View) -> Reach:
    if not view.snapshot.complete:
        return Reach(frozenset(), frozenset())
    from docwitness_rules.ops.tablegen import catalog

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
    from docwitness_rules.ops.tablegen import catalog

    context = Context(document, evidence)
    for found in check_removed_members(context):
        yield found._replace(rule=RULE_ID, cause=_cause(document.text[found.start : found.end]))
    gone, _ = evidence.ask(catalog.name_changes)
    for start, written, name, fix in (*_full_names(context, gone), *_mnemonics(context, gone)):
        if not context.why_spared(start, end := start + len(written)):
            message = f"this change removes `{name}`"
            message += f"; it is now `{gone[name]}`" if gone[name] else ""
            yield Contradicted(RULE_ID, start, end, message, fix, name, cause=_cause(name))


def _full_names(context: Context, gone: dict[str, str | None]) -> Iterator[Leftover]:
    for passage in context.document.passages if gone else ():
        for match in FULL_NAME.finditer(passage.text):
            name, start = match[1], passage.start + match.start(1)
            # `ttnn.add(x)` may be Python's, and a pass of one word any word.
            called = passage.text.startswith("(", match.end())
            if name in gone and not name.isalnum() and (not called or context.statement_at(start)):
                yield start, name, name, gone[name]


def _mnemonics(context: Context, gone: dict[str, str | None]) -> Iterator[Leftover]:
    """A description calls its own op by the name without the dialect."""
    former = {new: old for old, new in gone.items()}
    for doc, (op, *_) in context.docs if gone else ():
        old = former.get(op.full_name, "")
        short = old.partition(".")[2]
        if short and short != op.name:
            for match in re.finditer(rf"[`'\"]({re.escape(short)})[`'\"]\s++op", doc.text):
                yield doc.start + match.start(1), short, old, op.name
