"""Finds the lists of types that stand outside the entries: under a role, in a note or a summary."""

from collections.abc import Collection, Iterator, Sequence

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.roles import Role, tensors_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen
from docwitness_rules.text.elements import Table
from docwitness_rules.text.parts import Entry

_LEAD = r"[ \t]*+(?:[-+*] |[@\\](?:note|remarks?|attention|warning|pre|brief) |Note: )?"
_VALID = r"(?:supported|valid|allowed|accepted)"
_TYPES = r"(?:data[ _-]?|d|element )?types?"
_IS = r"(?: ?[:=]=?| (?:is|are|must be|should be)\b:?)"
# The rest of the line, the lines that a comma carries it on to, or the bullets below it.
_LIST = r"(?>[ \t]*+\n[ \t]*+[-+*] [^\n]*+)++|(?>[^\n]*[,/][ \t]*+\n)*+[^\n]++"
# "Data types: F32", "Supported input types: F32", "src.dtype = F32", "Input data type must be F32".
LISTED = lazy_regex(
    rf"(?im)^{_LEAD}(?:the )?(?P<valid>{_VALID} )?(?P<who>(?!data\b|element\b)\w++[ .'s]{{1,3}}?)??"
    rf"(?P<claim>{_TYPES}(?P<also> {_VALID})?{_IS}(?:{_LIST}))"
)
# "Only F32 is supported", "supports only F16 and F32 inputs".
ONLY = lazy_regex(
    r"(?im)(?:^" + _LEAD + r"|(?<=\.) )(?:currently,? )?(?:"
    r"only (?P<first>[\w/, :`]{2,80}?) (?:is|are) (?:currently )?supported"
    r"|(?:this \w++ )?(?:only supports|supports only) (?P<last>[\w/, :`]{2,80}+)"
    r")[ \t]*+(?:\.|$)"
)
_WORD = r"[\w.:`]*[\w`]"
# "Raises TypeError if `x` is not of type float32 or float64."
REFUSED = lazy_regex(
    r"(?i)\bif\s++(?:the\s++)?(?:(?:data ?|d)?type\s++of\s++)?(?:[@\\]p\s++)?`*+(?P<name>\w++)`*+"
    r"(?:\.dtype`*+|'s\s++(?:data ?|d)?type)?\s++"
    r"(?:is\s++(?:not|neither)|isn't|does\s++not\s++have)\s++"
    r"(?>(?:of|in|an?|one|either|data|d?type)\s++)*+[\[({]?"
    rf"(?P<claim>(?:floating[- ]point|{_WORD})(?:(?:,?\s++n?or\s++|,\s*+|/){_WORD})*)"
    r"[\])}]?(?:\s++(?:tensor|array|d?type))?[ \t]*+(?:\.(?!\w)|\n[ \t]*+(?:[@\\\n]|\w++:)|\s*+\Z)"
)
SCREEN = Screen(listed=[LISTED], only=[ONLY], refused=[REFUSED])
TYPE_COLUMN = lazy_regex(r"(?i)(?:supported )?(?:data[ _-]?|d)types?")
HEADING = "dtype: "
PLAIN_LIST = str.maketrans("[]{}=", "    :")
BULLET = lazy_regex(r"(?<=\n)([ \t]*+)[-+*] ")


def read_remarks(declaration: Declaration, roles: Sequence[Role]) -> Iterator[Entry]:
    """Each as if it were the entry of the parameter that it is about."""
    doc, parts = declaration.doc, SCREEN.passing(declaration.doc.text)
    may_refuse = "refused" in parts and ("aise" in doc.text or "hrow" in doc.text)
    for match in REFUSED.finditer(doc.text) if may_refuse else ():
        if any(parameter.name == match["name"] for parameter in declaration.parameters or ()):
            yield _as_entry(match["name"], doc.start + match.start("claim"), match["claim"])
    tensors = tensors_of(declaration)
    sole = tensors.inputs * (len(tensors.inputs) == 1)
    taken = [(entry.name_start, entry.start + len(entry.text)) for entry in declaration.entries]
    listed = LISTED.finditer(doc.text) if "listed" in parts else ()
    for match in (*listed, *(ONLY.finditer(doc.text) if "only" in parts else ())):
        is_list = match.re.pattern == LISTED.pattern
        start, end = match.span("claim" if is_list else "first" if match["first"] else "last")
        at = doc.start + start
        if any(a <= at < b for a, b in taken):
            continue
        names = next((role.parameters for role in roles if role.start <= at < role.end), ())
        if is_list and match["who"]:
            names = tuple(tensors.called(match["who"].removesuffix("'s ")))
        elif not is_list or match["valid"] or match["also"]:
            names = names or tuple(sole)
        # Brackets and bullets only set the list off, and `=` is as good as a colon.
        text = BULLET.sub(r"\1, ", doc.text[start:end]).translate(PLAIN_LIST)
        heading = "" if is_list else HEADING
        yield from (Entry(name, at, at - len(heading), heading + text) for name in names)


def read_rows(tables: Sequence[Table], names: Collection[str]) -> Iterator[Entry]:
    """From a table with a row for each parameter, and a column for its data types."""
    for table in tables:
        for column, head in enumerate(table.header):
            for row in table.rows if TYPE_COLUMN.fullmatch(head.text) else ():
                if 0 < column < len(row) and (name := row[0].text.strip("`*")) in names:
                    yield _as_entry(name, row[column].start, row[column].text)


def _as_entry(name: str, start: int, types: str) -> Entry:
    return Entry(name, start, start - len(HEADING), HEADING + types.replace(" nor ", "  or "))
