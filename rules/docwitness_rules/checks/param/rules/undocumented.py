"""A change adds a parameter to a function whose other parameters are all documented.

Only `lint` reports it, and only for the change that adds the parameter. One that the doc comment
names anywhere, that starts with an underscore, or that is variadic needs no entry.
"""

import re
from collections import Counter
from collections.abc import Iterator

from docwitness_rules.changes.edits import Edit, linted_edits
from docwitness_rules.checks.param.signature import needing_entries
from docwitness_rules.code.adapters import CODE_LANGUAGES
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.questions import Question, View
from docwitness_rules.rule import Example, Reach, Rule
from docwitness_rules.verdicts import Contradicted, Verdict

PAD = "/// @param width Columns to add.\nvoid pad(%s);\n"
RULE = Rule(
    "param/undocumented",
    "note",
    __doc__,
    (
        Example(
            {"pad.h": PAD % "int width, float value"},
            (("value", None),),
            before={"pad.h": PAD % "int width"},
        ),
        Example(
            {"pad.h": PAD % "int width, int height, float value"},
            before={"pad.h": PAD % "int width, int height"},
        ),
    ),
)
# Every style of documenting parameters has one of these.
HAS_ENTRIES = b"aram", b"Arg", b":arg"
# More overloads than this are not paired with their former selves.
MAX_OVERLOADS = 50
# The first line of its document, the offset of its name there, its name and its function's.
Added = tuple[int, int, str, str]


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for first_line, start, name, function in evidence.ask(added_parameters, document.path):
        if first_line == document.first_line:
            yield Contradicted(
                RULE.id,
                start,
                start + len(name),
                f"`{name}` is new, and is not documented as the rest of `{function}` is",
                subject=name,
                claim=f"{function} {name}",
                cause=_cause(document.path, function, name),
            )


def reach(view: View) -> Reach:
    """An entry that a later change writes settles the finding."""
    settled = (
        _cause(edit.path, declaration.name, entry.name)
        for edit in _edits(view)
        for declaration in edit.after.document.declarations
        for entry in declaration.entries
    )
    return Reach(frozenset(view.derived(_added_by_path)), frozenset(settled))


@Question
def added_parameters(view: View, path: str) -> list[Added]:
    return view.derived(_added_by_path).get(path, [])


def _cause(path: str, function: str, name: str) -> str:
    return f"{name} of {function} in {path}"


def _edits(view: View) -> Iterator[Edit]:
    for edit in view.derived(linted_edits):
        old = edit.before.document
        if old.language in CODE_LANGUAGES and any(mark in old.data for mark in HAS_ENTRIES):
            yield edit


def _added_by_path(view: View) -> dict[str, list[Added]]:
    found: dict[str, list[Added]] = {}
    for edit in _edits(view):
        for added in _added(edit.before.document, edit.after.document):
            found.setdefault(edit.path, []).append(added)
    return found


def _added(before: Document, after: Document) -> Iterator[Added]:
    former: dict[tuple[str, ...], list[Declaration]] = {}
    for old in before.declarations:
        former.setdefault((*old.scope, old.name), []).append(old)
    overloads = Counter((*new.scope, new.name) for new in after.declarations)
    for new in after.declarations:
        key = *new.scope, new.name
        olds = former.get(key, [])
        # With another overload, nothing tells which one is new.
        if not len(olds) == overloads[key] <= MAX_OVERLOADS or not _grew(olds, new):
            continue
        written = set(re.findall(r"\w+", new.doc.text))
        for parameter in new.parameters or ():
            if parameter.name and parameter.name in needing_entries(new) - written:
                yield after.first_line, parameter.start, parameter.name, new.name


def _grew(olds: list[Declaration], new: Declaration) -> bool:
    """Whether it only gained parameters, and had and has an entry for each of the others."""
    names, documented = needing_entries(new), _documented(new)
    # An entry without a parameter shows a rename, which is `param/name`'s finding.
    if names <= documented or documented - {p.name for p in new.parameters or ()}:
        return False
    if any(names <= needing_entries(old) for old in olds):
        return False
    return any(
        set() < needing_entries(old) <= names & documented & _documented(old) for old in olds
    )


def _documented(declaration: Declaration) -> set[str]:
    return {entry.name for entry in declaration.entries}
