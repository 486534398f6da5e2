"""A comment in code is that of a sibling, and names the sibling's operation.

`// shl(x, 0) -> x` stands in both `ShlOp::fold` and `ShrOp::fold`, and the code below the second
has no `ShlOp`. Or `case Add:` and `case Mul:` both open with "Multiply the bounds". Other comments
in words are left alone: too many of them rightly speak of the sibling.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import permutations

from docwitness_rules.checks.copy.siblings import MAX_COPIES, MIN_WORDS, Copy, finding, names_of
from docwitness_rules.code.name_words import WORD, letters_of, one_difference, words_of
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Verdict

SOURCE = """\
void ShlOp::fold() {
  // shl(x, 0) -> x
}

void ShrOp::fold() {
  // NAME(x, 0) -> x
  fold_zero();

  // shr(0, x) -> 0
}
"""
RULE = Rule(
    "copy/comment",
    "note",
    __doc__,
    (
        Example({"folds.cpp": SOURCE.replace("NAME", "shl")}, (("shl", None),)),
        Example({"folds.cpp": SOURCE.replace("NAME", "shr")}),
    ),
)
FORMULA = lazy_regex(r"\s*+(\w++)\(")
# The label of a branch, on the line above a comment.
CASE = lazy_regex(r"[ \t]*+case (?>\w++(?:\.|::))*+(\w++)(?:\(\))?:[ \t{]*+\n")
# Enough of a stem for `Mul` to be found in "multiplications".
MIN_STEM = 3
# What stands further below a comment is about something else.
MAX_PARAGRAPH = 400


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    by_text: dict[str, list[Prose]] = {}
    for passage in document.passages:
        if passage.kind == "comment":
            by_text.setdefault(passage.text.strip(), []).append(passage)
    for text, group in by_text.items():
        if 1 < len(group) <= MAX_COPIES and text.count(" ") >= MIN_WORDS - 1:
            if FORMULA.match(text):
                yield from _formulas(group, document)
            else:
                yield from _branches(group, document)


def _functions(document: Document) -> tuple[list[Symbol], set[str]]:
    """Those with a body, and the operations that the file's formulas apply."""
    functions = [s for s in document.outline.symbols if s.kind == "function" and s.body]
    heads = filter(None, (FORMULA.match(passage.text) for passage in document.passages))
    return functions, {head[1].lower() for head in heads}


def _formulas(group: list[Prose], document: Document) -> Iterator[Verdict]:
    functions, heads = document.derived(_functions)
    copies = []
    for passage in group:
        index = bisect_right(functions, passage.start, key=lambda function: function.start) - 1
        if index >= 0 and (body := functions[index].body) and passage.start < body[1]:
            copies.append(Copy(passage.start, passage.text, functions[index]))
    for own, sibling in permutations(copies, 2):
        head = FORMULA.match(own.text)
        names = names_of(own.owner, sibling.owner)
        pair = one_difference(*names)
        if head and pair and head[1].lower() == pair[1] and pair[0] not in words_of(own.text):
            # Other formulas show that the function's own word is written in this place.
            uses_other = letters_of(names[1]) in letters_of(_after(own, document))
            if pair[0] in heads and not uses_other:
                yield finding(RULE.id, "comment", own, sibling, slice(*head.span(1)), document)


def _after(comment: Copy, document: Document) -> str:
    """The paragraph of code that the comment stands above."""
    start = comment.start + len(comment.text)
    return document.text[start : start + MAX_PARAGRAPH].partition("\n\n")[0]


def _branches(group: list[Prose], document: Document) -> Iterator[Verdict]:
    copies = []
    for passage in group:
        line = document.text.rfind("\n", 0, passage.start)
        if label := CASE.match(document.text, document.text.rfind("\n", 0, max(line, 0)) + 1):
            owner = Symbol("enumerator", label[1], (), label.start(1), label.span(1))
            copies.append(Copy(passage.start, passage.text, owner))
    for own, sibling in permutations(copies, 2):
        mine, theirs = one_difference(own.owner.name, sibling.owner.name) or ("", "")
        said = [word for word in WORD.finditer(own.text) if word[0].lower().startswith(theirs)]
        is_theirs = len(theirs) >= MIN_STEM and said and mine[:MIN_STEM] not in own.text.lower()
        if is_theirs and sibling.owner.name not in _after(own, document).partition("case ")[0]:
            yield finding(RULE.id, "comment", own, sibling, slice(*said[0].span()), document)
