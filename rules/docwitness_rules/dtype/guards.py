"""The allow-lists that stand at the top level of a method's body."""

import re
from typing import NamedTuple

from docwitness_rules.document import Document
from docwitness_rules.questions import Fact, index
from docwitness_rules.readers.brackets import split_list

DEFINITION = re.compile(r"\n\w[^\n(]* (\w++::\w++)\(")
GUARD = re.compile(r"\n {4}\w+DATA_TYPE\w*_NOT_IN\((\w++),([^;]*+);")


class Method(NamedTuple):
    name: str
    arity: int
    allowed: dict[int, tuple[list[str], int]]  # position -> types, and the guard's line


@index("cpp")
def definitions(document: Document) -> list[str]:
    return DEFINITION.findall(document.text)


@Fact
def methods(document: Document) -> list[Method]:
    text, found = document.text, []
    for match in DEFINITION.finditer(text):
        if listed := split_list(text, match.end() - 1, angles=True):
            names = [re.findall(r"\w+|$", text[start:end])[-2:][0] for start, end in listed[0]]
            allowed = {
                names.index(g[1]): (re.findall(r"::(\w+)", g[2]), document.line_of(g.start(1)))
                for g in GUARD.finditer(text, listed[1], text.find("\n}", listed[1]))
                if g[1] in names
            }
            found.append(Method(match[1], len(names), allowed))
    return found
