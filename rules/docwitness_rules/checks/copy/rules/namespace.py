"""The comment on a namespace's closing brace names another namespace.

A comment that abbreviates the name, or gives more or fewer of the enclosing names, is left alone.
"""

import re
from collections.abc import Iterator

from docwitness_rules.code.cpp.source import Source
from docwitness_rules.code.name_words import are_alike
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Place, Verdict

RULE = Rule(
    "copy/namespace",
    "note",
    __doc__,
    (
        Example({"pool.h": "namespace pool {\n} // namespace conv\n"}, (("conv", "pool"),)),
        Example({"pool.h": "namespace nn::pool {\n} // namespace pool\n"}),
    ),
)
OPENING = lazy_regex(r"namespace(?<!\wnamespace)\b\s*+([\w:]*+)\s*+\{")
CLOSING = lazy_regex(
    r"\}[ \t;]*+/[/*]++[ \t]*+(?i:end (?:of )?)?namespace[ \t]++"
    r"(?!(?i:anon|unnamed|(?:end|inline|block|scope)\b)|NOLINT)(\w[\w:]*+)[ \t.]*+(?:\*/[ \t]*+)?$",
    re.MULTILINE,
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    closings = {match.start(): match for match in CLOSING.finditer(document.text)}
    if not closings:
        return
    if _nest_by_name(document.text, closings):
        yield Holds(claims=len(closings))
        return
    source = document.derived(Source)
    # Otherwise a macro or the edge of a fragment hides a brace, and the pairs may be wrong.
    if not source.code.count("{") == source.code.count("}") == len(source.closing_braces):
        return
    for opening in OPENING.finditer(source.code):
        if closing := closings.get(source.closing_braces[opening.end() - 1]):
            # A comment after several braces may be meant for any of them.
            line = document.text.rfind("\n", 0, closing.start()) + 1
            if "}" not in source.code[line : closing.start()]:
                yield _judge(opening, closing, document)


def _nest_by_name(text: str, closings: dict[int, re.Match[str]]) -> bool:
    """Whether each comment names the last named namespace still open, which spares the parse."""
    opened: list[str] = []
    for match in sorted([*OPENING.finditer(text), *closings.values()], key=re.Match.start):
        if match.start() in closings:
            if not opened or opened.pop() != match[1]:
                return False
        elif match[1]:
            opened.append(match[1])
    return True


def _judge(opening: re.Match[str], closing: re.Match[str], document: Document) -> Verdict:
    own, said = opening[1], closing[1]
    # A macro may stand for the name that the comment gives.
    if own and (own.isupper() or are_alike(own, said)):
        return Holds()
    closed = f"namespace {own}" if own else "an anonymous namespace"
    witness = Place(document.path, document.line_of(opening.start()))
    message = f"this brace closes {closed}, not {said}"
    return Contradicted(RULE.id, *closing.span(1), message, own or None, own or None, witness)
