"""Reads the sections that list a function's or a layer's tensors, such as PyTorch's "Shape:"."""

from collections.abc import Iterator

from docwitness_rules.checks.contract.claims.context import MAX_CHARACTERS, Description
from docwitness_rules.checks.contract.claims.records import Form
from docwitness_rules.checks.contract.claims.shapes import TUPLE, read_shapes
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.entries import read_sections

INPUTS = lazy_regex(r"(?m)^[ \t]*+(?:Shapes?|Inputs?|Input [Ss]hapes?|Call [Aa]rg\w*+):?[ \t]*+$")
OUTPUT = lazy_regex(r"(?m)^[ \t]*+[-*] [Oo]utput:(?P<said>.*+)")
# "(B, 2), (B) and (B)" are the shapes of three inputs.
SEVERAL = lazy_regex(r"\)`?(?:,| and)\s++(?::math:)?`?\(")
ITEM = lazy_regex(
    r"(?m)^[ \t]*+(?:[-*][ \t]++)?[`*]*+(?P<name>\w++)[`*]*+(?: \([^()\n]*+\))?"
    r"(?:[ \t]*+:(?!\w++:)|(?<=\)) - )"
)


def read_output(declaration: Declaration) -> Form | None:
    """The one shape that a section on shapes or on the result gives to the result."""
    doc = declaration.doc
    items = [*OUTPUT.finditer(doc.text)]
    said = [(doc.start + item.start("said"), item["said"]) for item in items]
    if not said and "eturn" in doc.text:
        sections = (one for one in read_sections(doc) if one.kind == "returns")
        said = [(entry.start, entry.text) for one in sections for entry in one.entries]
    if len(said) != 1 or len(TUPLE.findall(said[0][1])) != 1:
        return None
    claims = read_shapes(Description("", *said[0], ()), is_tensor=True)
    return next((one.forms[0] for one in claims if len(one.forms) == 1 and one.forms[0].axes), None)


def read_inputs(declaration: Declaration, names: list[str]) -> Iterator[Description]:
    """The items of a section on shapes or inputs. A lone "Input" is the first of `names`."""
    doc = declaration.doc
    if not (names and INPUTS.search(doc.text)):
        return
    for section in read_sections(doc):
        if not INPUTS.fullmatch(section.title):
            continue
        first, last = section.body_start - doc.start, section.end - doc.start
        items = list(ITEM.finditer(doc.text, first, last))
        given = [item["name"].lower() for item in items]
        if not items and section.title.lower() == "input shape":
            yield Description(names[0], section.body_start, doc.text[first:last], names)
        for item, name, after in zip(items, given, [*items[1:], None], strict=False):
            if (
                name == "input"
                and name not in names
                and given.index(name) == 0
                and given.count(name) == 1
            ):
                name = names[0]
            said = doc.text[item.end() : after.start() if after else last]
            if name in names and not SEVERAL.search(said):
                yield Description(name, doc.start + item.end(), said[:MAX_CHARACTERS], names)
