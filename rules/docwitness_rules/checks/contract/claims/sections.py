"""Reads lists of layouts and of channel counts: under a role, in an entry, or in a note."""

import re
from collections.abc import Iterator, Sequence

from docwitness_rules.checks.contract.claims.records import Item, Listed
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.roles import read_roles, tensors_of
from docwitness_rules.lazy_regex import lazy_regex

_VALID = r"(?:supported|valid|allowed|accepted|expected)"
_LAYOUTS = r"(?:(?:data|tensor|memory)[ _])?(?:layouts?|(?<=data[ _])formats?)"
_CHANNELS = r"(?:number of |num_)?channels|channel counts?"
_IS = r"(?:\s*+[:=]=?|\s++(?:is|are|must be|should be)\b:?)"
_HEADING = (
    rf"(?:(?P<valid>{_VALID}) )?\b(?:(?P<layout>{_LAYOUTS})|{_CHANNELS})(?P<also> {_VALID})?{_IS}"
)
HEADING = lazy_regex(f"(?i){_HEADING}")
# What may stand before an item of a list.
_GAP = r"""(?>[\s\[\]{},/|`'"]|[-+*] |\b(?:or|and|either|one of)\b)*+"""
# The letters of axes, after a library's prefix.
_AXES = r"(?>\w++::)*+(?:[A-Z][A-Z_]*_|k|K(?=N?CHW|N?HWC))?(?P<item>[NCDHWFT]{2,5}|n?(?:chw|hwc))"
LAYOUT = lazy_regex(rf"{_GAP}(?P<word>{_AXES})(?![\w\[])")
COUNT = lazy_regex(
    rf"{_GAP}(?P<word>(?P<item>[1-9]\d?)(?:(?:-|\.\.| to )(?P<last>[1-9]))?)(?![\w-]|\.\d)"
)
OPENINGS = [lazy_regex(f"(?i:{_HEADING}){item.pattern}") for item in (LAYOUT, COUNT)]
# The list is whole and holds always only if its line or its sentence ends with it.
END = lazy_regex(r"""[ \t\]}`'"]*+(?:\n|\.(?!\.)|;|\Z)""")
CONDITION = lazy_regex(r"(?i)\b(?:if|when|for|unless|otherwise|not|default)\b")
# What stands before the heading, in the same sentence, to make it one about this parameter.
OWN = lazy_regex(r"(?i)(?:\A|[.,;\n])[\s+*-]*+(?:(?:the|its) )?\Z")
# Enough of what stands before a heading to see how its sentence starts.
LOOK_BACK = 60


def read_lists(declaration: Declaration) -> Iterator[Listed]:
    text = declaration.doc.text
    tensors = tensors_of(declaration)
    spans = [(role.start, role.end, role.parameters) for role in read_roles(declaration)]
    spans += [(e.start, e.start + len(e.text) + 1, (e.name,)) for e in declaration.entries]
    for heading in HEADING.finditer(text):
        at = declaration.doc.start + heading.start()
        start, names = next(((a, n) for a, b, n in spans if a <= at < b), (0, ()))
        is_general = not names and (heading["valid"] or heading["also"])
        if is_general and declaration.doc.markup != "docstring":
            names = tuple(tensors.inputs[:1])
        first = max(start - declaration.doc.start, heading.start() - LOOK_BACK, 0)
        lead = text[first : heading.start()]
        if OWN.search(lead.replace("@note", "")) and not CONDITION.search(lead.rpartition(".")[2]):
            own = [name for name in names if name in (*tensors.inputs, *tensors.outputs)]
            yield from _listed(heading, own, declaration.doc.start)


def _listed(heading: re.Match[str], names: Sequence[str], offset: int) -> Iterator[Listed]:
    text, end = heading.string, heading.end()
    items: list[Item] = []
    while match := (LAYOUT if heading["layout"] else COUNT).match(text, end):
        if items and text.count("\n", end, match.start("word")) > 1:
            break
        span, end = (offset + match.start("word"), offset + match.end()), match.end()
        if heading["layout"]:
            items.append(Item(match["item"].upper(), *span, is_loose=True))
        else:
            counts = range(int(match["item"]), int(match["last"] or match["item"]) + 1)
            items += (Item(count, *span) for count in counts)
    if items and END.match(text, end):
        for name in names:
            yield Listed(name, "layout" if heading["layout"] else "channels", tuple(items))
