"""A section of a doc comment, and what the readers of all styles share."""

import re
from typing import Literal, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Entry, Prose

Kind = Literal[
    "summary",
    "parameters",
    "type parameters",
    "returns",
    "raises",
    "examples",
    "notes",
    "attributes",
    # Any other command or field, and a section that the project names itself.
    "other",
]


class Section(NamedTuple):
    """A heading and what stands under it, or one command or field. Offsets are the document's.

    An entry of `returns` has the result's name and type, as far as they are given. An entry of
    `raises` has the exception as its `type`. A name that is not given is empty.
    """

    kind: Kind
    # As written, without its marks: `Args`, `param`, `Limitations`. Empty for a plain summary.
    title: str
    start: int
    body_start: int
    end: int
    entries: tuple[Entry, ...] = ()


# Headings, commands and fields, in lower case.
_TITLES: dict[Kind, str] = {
    "summary": "brief,short",
    "parameters": "param,params,parameter,parameters,arg,args,argument,arguments,keyword"
    ",keyword args,keyword arguments,other parameters",
    "type parameters": "tparam,template parameters,type parameters",
    "returns": "return,returns,result,retval,yield,yields",
    "raises": "raise,raises,throw,throws,except,exception,exceptions",
    "examples": "example,examples,example usage,usage",
    "notes": "note,notes,remark,remarks,warning,warnings,attention,caution",
    "attributes": "attribute,attributes,var,ivar,cvar",
}
KINDS = {title: kind for kind, titles in _TITLES.items() for title in titles.split(",")}

LINE = lazy_regex(r"\n([ \t]*+)(?=\S)")
NAME = lazy_regex(r"[\w.:-]+")


def section_of(
    doc: Prose, kind: Kind, title: str, head: re.Match[str], end: int, entries: list[Entry]
) -> Section:
    start = head.end("indent") if "indent" in head.re.groupindex else head.start()
    end = head.end() + len(doc.text[head.end() : end].rstrip())
    at = doc.start
    return Section(kind, title, at + start, at + head.end(), at + end, tuple(entries))


def entries_of(doc: Prose, head: re.Match[str], end: int) -> list[Entry]:
    """One for each name in the head, or one without a name."""
    groups = head.groupdict()
    stated = groups.get("type") or None
    start = doc.start + head.end()
    type_start = doc.start + head.start("type") if stated else 0
    text, names = doc.text[head.end() : end].rstrip(), groups.get("names")
    if not names or names.isidentifier():
        name_start = doc.start + head.start("names") if names else start
        return [Entry(names or "", name_start, start, text, stated, type_start)]
    return [
        Entry(name[0], doc.start + name.start(), start, text, stated, type_start)
        for name in NAME.finditer(doc.text, *head.span("names"))
    ]


def dedent_at(text: str, start: int, indent: int) -> int:
    for line in LINE.finditer(text, start):
        if len(line[1]) <= indent:
            return line.start()
    return len(text)


def line_end(text: str, offset: int) -> int:
    return end if (end := text.find("\n", offset)) >= 0 else len(text)
