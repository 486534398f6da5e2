"""Finds what an op is said to compute without an equation: "Returns `x` if `x > 0`, else 0"."""

import re
from collections.abc import Iterator
from itertools import islice

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import MAX_LENGTH, RESERVATION, Equation
from docwitness_rules.ops.formulas.mathematics import parse_mathematics
from docwitness_rules.ops.formulas.parser import KEYWORDS
from docwitness_rules.ops.formulas.symbols import plain
from docwitness_rules.ops.interpreter import tree

# Later sentences speak of parameters, steps and special cases.
MAX_SENTENCES = 4
SENTENCE = lazy_regex(r"(?s)\w.*?(?=(?<!i\.e)\.(?:\s|$)|\n[ \t*]*+\n|\Z)")
# Marks and words that leave the meaning as it is.
FILLER = lazy_regex(
    r"(?i)(?=[:`$\\@]|\b[aceot])(?::math:|[`$]|[\\@]f\$|\\\\[()]|the truth value of\b"
    r"|(?:applied )?(?:element|component)[- ]?wise(?:-applied)?"
    r"|(?<=[)`] )(?:along|across|over) [\w ]++(?=\.))"
    r"|(?<=` )for (?:all|each|every) element[\w ]++(?=\.)"
)
_VERB = r"(?:computes?|returns?|calculates?|appl(?:y|ies)|outputs?|(?:the )?result is)"
_SUBJECT = r"(?:(?:this|the) \w++\s++|it\s++)?"
# The op's name in words, as in "Computes the softplus function: ...".
_NAME = r"[\w\s-]++:|(?>(?!of\b)\w++[\s-]*+)++,"
_FORMULA = r"\s*+(?P<formula>\S.*)"
FORMS = (
    rf"{_SUBJECT}{_VERB}\s[\w\s-]*+\(i\.e\.,?\s*+(?P<formula>.*)\)\s*+",
    rf"{_SUBJECT}{_VERB}\s(?:{_NAME}|[\w\s-]*+,\s*+i\.e\.,?)?{_FORMULA}",
    rf"[\w\s-]*?\b(?:defined (?:as|by)|given by|the (?:expression|formula))\s*+:?{_FORMULA}",
    r"(?P<formula>if\s.*)",
    rf"(?:simply|(?:(?:this|it) is )?equivalent to)\s{_FORMULA}",
    rf"the [\w-]++ function is\s{_FORMULA}",
)
ARROW = lazy_regex(r"(?m)^ *+(?:x|f\(x\)) *+(?:->|→|↦) *+(?P<formula>\S.*?)\.? *+$")
# An item of a list of cases.
ITEM = lazy_regex(
    r"(?m)^ *+[-*] ++(?P<formula>[^\n:]{1,80}? if [^\n<>]{1,20}[<>][^\n]{1,20}?)\.? *+$"
)
DEFINES = lazy_regex(r"(?i)\b(?:defined as|computes|returns|given by)(?: follows)?:$")
CASE = lazy_regex(r"(?s)(.+?)\s(?:if|for)\s(.+[<>].+)")
_OTHERWISE = rf"[,;]?\s++(?:otherwise|else),?\s++(?:{_VERB}\s)?"
CHOICES = (
    rf"if\s(?P<condition>.+?),?\s++(?:then\s++)?{_VERB}\s(?P<then>.+?){_OTHERWISE}(?P<other>.+)",
    rf"(?P<then>.+?)\sif\s(?P<condition>.+?){_OTHERWISE}(?P<other>.+)",
    r"(?P<then>.+?)\sif\s(?P<condition>.+?)[,;]\s(?:and\s)?(?P<other>.+)\sotherwise",
)
# It explains a name. One with a number or a sign may set a value or a range.
GLOSS = lazy_regex(r",\s++where\s[^\d<>=]*+\Z")
NEIGHBOURS = lazy_regex(r"(?<![\w\\])([A-Za-z]\w*+)(?=\s++([A-Za-z]\w*+))")
OPERATOR = lazy_regex(r"[-+*/^(<>=|\\]")


def stated_results(text: str, offset: int) -> Iterator[Equation]:
    blanked = FILLER.sub(lambda match: " " * len(match[0]), text[: 2 * MAX_LENGTH])
    places = [match.span("formula") for match in ARROW.finditer(blanked)]
    if items := [match.span("formula") for match in ITEM.finditer(blanked)]:
        lead = blanked[: items[0][0]].rstrip(" \n-*")
        places += items if DEFINES.search(lead) and not RESERVATION.search(lead) else []
    for sentence in islice(SENTENCE.finditer(blanked), MAX_SENTENCES):
        # The limit keeps the search for a choice's parts quick.
        if len(sentence[0]) > MAX_LENGTH // 4 or not OPERATOR.search(sentence[0]):
            continue
        matches = (re.fullmatch(form, sentence[0], re.I | re.S) for form in FORMS)
        if match := next(filter(None, matches), None):
            start, end = (sentence.start() + x for x in match.span("formula"))
            places += [] if RESERVATION.search(blanked, sentence.start(), start) else [(start, end)]
    for start, end in places:
        written = GLOSS.sub("", blanked[start:end]).rstrip(" \n,")
        if side := read_result(written):
            span = offset + start, offset + start + len(written)
            yield Equation(*span, tree.Name("result"), (side,), implied=True)


def read_result(written: str) -> tree.Node | None:
    """None for prose, which the parser would take for a product of words."""
    choices = (re.fullmatch(choice, written, re.I | re.S) for choice in CHOICES)
    if choice := next(filter(None, choices), None):
        written = "({then}) if ({condition}) else ({other})".format(**choice.groupdict())
    elif all(cases := [CASE.fullmatch(part) for part in re.split(r",(?![^()]*\))", written)]):
        written = f"cases({', '.join(', '.join(x.groups()) for x in cases if x)})"
    has_words = any(KEYWORDS.isdisjoint(pair) for pair in NEIGHBOURS.findall(written))
    if has_words or not OPERATOR.search(written) or re.search(r"(?<![<>=!])=(?!=)", written):
        return None
    return parse_mathematics(plain(written))
