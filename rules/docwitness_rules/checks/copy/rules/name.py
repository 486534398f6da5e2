"""A line in which a definition's doc names the definition also stands in the doc of a sibling.

`rms_norm` and `group_norm` both say "Input to which rms_norm is applied". If the name is one word,
a third definition must have the line with its own name in that place. A line that refers the reader
to the sibling is left alone, and so is a definition that uses the sibling.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.copy.siblings import (
    MAX_COPIES,
    MIN_WORDS,
    Copy,
    code_of,
    declared_by,
    finding,
    name_near,
    not_adapted,
)
from docwitness_rules.code.name_words import are_alike, letters_of, spelt_out, words_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Verdict

SOURCE = (
    'def rms_norm(x):\n    """Scale.\n\n    The input of rms_norm is 2-D.\n    """\n\n\n'
    'def group_norm(x):\n    """Group.\n\n    The input of {} is 2-D.\n    """\n'
)
RULE = Rule(
    "copy/name",
    "warning",
    __doc__,
    (
        Example({"norms.py": SOURCE.format("rms_norm")}, (("rms_norm", "group_norm"),)),
        Example({"norms.py": SOURCE.format("group_norm")}),
    ),
)
# An example's code is left to `example/sibling`.
CODE = lazy_regex(r">>>|\.\.\. | = |\w\(\w")
GOES_ON = lazy_regex(r"(?<!\.)\n[ \t/*]*+(?!\w++ ?[:(])[a-z`]")
LOWER_WORDS = lazy_regex(r"[a-z ]++")
REFERS = lazy_regex(
    r"(?i)\b(?:see|sa|ref|copydoc|use[sd]?|using|like|same|similar|equivalent|alias"
    r"|instead|call(?:s|ed|ing)?|after|via|by|from|with|and|or|overload\w*|deprecated)\b"
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    docs = [passage for passage in document.passages if passage.kind == "doc"]
    if len(docs) < 2:
        return
    by_line: dict[str, list[Prose]] = {}
    for doc in docs:
        for line in set(map(str.strip, doc.text.split("\n"))):
            by_line.setdefault(line, []).append(doc)
    shared = sorted([line for line, its in by_line.items() if 1 < len(its) <= MAX_COPIES])
    shared = [line for line in shared if line.count(" ") >= MIN_WORDS and not CODE.search(line)]
    sharing = {doc.start: doc for line in shared for doc in by_line[line]}
    near = {start: letters_of(name_near(doc, document)) for start, doc in sharing.items()}
    shared = [line for line in shared if _has_any(line, [near[d.start] for d in by_line[line]])]
    owners = declared_by((doc for line in shared for doc in by_line[line]), document)
    for line in shared:
        said = letters_of(line)
        owned = [doc for doc in by_line[line] if doc.start in owners]
        named = [doc for doc in owned if letters_of(owners[doc.start].name) in said]
        if len({letters_of(owners[doc.start].name) for doc in named}) != 1:
            continue
        sibling, *copies = (
            Copy(doc.start + doc.text.index(line), line, owners[doc.start])
            for doc in (named[0], *(doc for doc in owned if doc not in named))
        )
        name = spelt_out(sibling.owner.name).search(line) if copies else None
        if name and (
            _is_plain(name, sibling, document) or _is_pattern(name, sibling, by_line, document)
        ):
            for own in copies:
                if _is_unrelated(own, sibling, document) and not _is_summary(
                    own, sibling, owned, document
                ):
                    found = finding(RULE.id, "line", own, sibling, slice(*name.span()), document)
                    is_name = name[0] == sibling.owner.name
                    yield found._replace(fix=own.owner.name if is_name else None)


def _is_summary(own: Copy, sibling: Copy, docs: list[Prose], document: Document) -> bool:
    """Whether `copy/summary` reports it."""
    opens = all(own.text[:-1] in doc.text.lstrip().partition("\n")[0] for doc in docs)
    return opens and any(not_adapted([own, sibling], document))


def _has_any(line: str, names: list[str]) -> bool:
    said = letters_of(line)
    return len(set(names)) > 1 and any(name in said for name in names if name)


def _is_plain(name: re.Match[str], sibling: Copy, document: Document) -> bool:
    """A name of several words is seldom there by chance. Running text may explain the words."""
    goes_on = GOES_ON.match(document.text, sibling.start + len(sibling.text))
    is_words = name[0] != sibling.owner.name
    if REFERS.search(name.string) or (is_words and goes_on) or _is_verb(name):
        return False
    return len(words_of(name[0])) > 1


def _is_verb(name: re.Match[str]) -> bool:
    """As in "the expression to match", which is true of more than `match`."""
    return name.string.endswith(" to ", 0, name.start()) and bool(LOWER_WORDS.fullmatch(name[0]))


def _is_pattern(
    name: re.Match[str], sibling: Copy, by_line: dict[str, list[Prose]], document: Document
) -> bool:
    """Whether a third definition has the line with its own name in that place."""
    before, after = name.string[: name.start()], name.string[name.end() :]
    if _is_verb(name):
        return False
    gaps = [
        (letters_of(line[len(before) : len(line) - len(after)]), doc)
        for line, docs in by_line.items()
        if line.startswith(before) and line.endswith(after)
        for doc in docs
    ]
    owners = declared_by((doc for _, doc in gaps), document)
    named = ((gap, owners[doc.start].name) for gap, doc in gaps if doc.start in owners)
    return any(letters_of(own) == gap and own != sibling.owner.name for gap, own in named)


def _is_unrelated(own: Copy, sibling: Copy, document: Document) -> bool:
    """Whether neither is a variant of the other, nor built on it."""
    mine, theirs = own.owner, sibling.owner
    if (mine.kind, mine.scope) != (theirs.kind, theirs.scope):
        return False
    # A sign has no words to compare: `operator&` is `bitwise_and`.
    if not (mine.name.isidentifier() and theirs.name.isidentifier()):
        return False
    return (
        not are_alike(mine.name, theirs.name)
        and letters_of(theirs.name) not in letters_of(code_of(mine, document))
        and mine.name not in code_of(theirs, document)
    )
