"""Sections that a tag opens: the commands of Doxygen and Javadoc, and the fields of Sphinx."""

from collections.abc import Iterator

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Entry, Prose
from docwitness_rules.text.sections import (
    KINDS,
    Section,
    dedent_at,
    entries_of,
    line_end,
    section_of,
)

# The commands that end the one before. Others, such as `@p` and `@ref`, stand within a sentence.
_COMMANDS = (
    "t?param|returns?|result|retval|throws?|exception|brief|short|details|note|remarks?|warning"
    "|attention|see|sa|par|pre|post|deprecated|since|todo|author|example"
)
COMMAND = lazy_regex(rf"[@\\](?<![\w`].)(?P<title>{_COMMANDS})\b")
PARAM = lazy_regex(r"param(?<=[@\\]param)(?<![\w`].param)\b")
COMMAND_END = lazy_regex(rf"\n[ \t]*+\n|[@\\](?:{_COMMANDS}|(?<!\{{@)code)\b")
# In LAPACK's manner, the name starts the line after its direction.
_DIRECTION = r"[ \t]*+(?:\[[^\]\n]*+\](?:[ \t]*+\n)?)?[ \t]*+"
COMMAND_ENTRIES = {
    "param": lazy_regex(rf"{_DIRECTION}(?P<names>[*&]*\w++(?>,\w++)*+|\.\.\.)"),
    "tparam": lazy_regex(r"[ \t]*+<?(?P<names>\w++)>?"),
    "retval": lazy_regex(r"[ \t]*+(?P<names>[\w:.-]*\w)"),
    "raises": lazy_regex(r"[ \t]*+(?P<type>[\w.:]*\w)"),
    "returns": lazy_regex(""),
}
# Javadoc writes a type parameter as `@param <T>`.
JAVA_TYPE_PARAMETER = lazy_regex(r"[ \t]*+<\w++>")

FIELD = lazy_regex(
    r"(?m)^(?P<indent>[ \t]*+):(?P<title>[a-z]++)"
    r"(?:[ \t]++(?:(?P<type>[^:\n]+)[ \t])?[\\*]*+(?P<names>[\w.]++))?[ \t]*+:(?!`)"
)
# Far quicker than trying `FIELD` at each character.
MAY_BE_FIELD = lazy_regex(r":(?<![^\s]:)[a-z]++(?!:`)")
PARAMETER_FIELD = lazy_regex(r":(?:param|arg|keyword)")
TYPE_FIELDS = {"type": "parameters", "vartype": "attributes", "rtype": "returns"}


def read_commands(doc: Prose) -> Iterator[Section]:
    text = doc.text
    for command in COMMAND.finditer(text):
        title = name = command["title"]
        if title == "param" and JAVA_TYPE_PARAMETER.match(text, command.end()):
            name = "tparam"
        kind = KINDS.get(name, "other")
        end = _end_of_command(text, command.end())
        pattern = COMMAND_ENTRIES.get(name) or COMMAND_ENTRIES.get(kind)
        head = pattern.match(text, command.end(), end) if pattern else None
        if title == "par":
            title = text[command.end() : end].partition("\n")[0].strip(" :")
            kind = KINDS.get(title.lower(), "other")
        entries = entries_of(doc, head, end) if head else []
        yield section_of(doc, kind, title, command, end, entries)


def commanded_parameters(doc: Prose) -> Iterator[Entry]:
    for command in PARAM.finditer(doc.text):
        end = _end_of_command(doc.text, command.end())
        if head := COMMAND_ENTRIES["param"].match(doc.text, command.end(), end):
            yield from entries_of(doc, head, end)


def _end_of_command(text: str, start: int) -> int:
    return following.start() if (following := COMMAND_END.search(text, start)) else len(text)


def field_parameters(doc: Prose) -> Iterator[Entry]:
    for section in read_fields(doc) if PARAMETER_FIELD.search(doc.text) else ():
        if section.kind == "parameters":
            yield from section.entries


def read_fields(doc: Prose) -> Iterator[Section]:
    text = doc.text
    fields = list(FIELD.finditer(text)) if MAY_BE_FIELD.search(text) else []
    types = {(TYPE_FIELDS.get(field["title"]), field["names"] or ""): field for field in fields}
    has_returns = any(KINDS.get(field["title"]) == "returns" for field in fields)
    for field in fields:
        title = field["title"]
        is_lone_type = title == "rtype" and not has_returns
        kind = "returns" if is_lone_type else KINDS.get(title, "other")
        if title in TYPE_FIELDS and not is_lone_type:
            continue
        end = dedent_at(text, field.end(), len(field["indent"]))
        is_entry = kind == "returns" or (field["names"] and kind != "other")
        entries = entries_of(doc, field, end) if is_entry else []
        if is_lone_type:
            entries = [entry._replace(text="") for entry in entries]
        if kind == "raises":
            entries = [e._replace(name="", type=e.name, type_start=e.name_start) for e in entries]
        elif stated := types.get((kind, field["names"] or "")):
            written = text[stated.end() : line_end(text, stated.end())].lstrip()
            start = doc.start + line_end(text, stated.end()) - len(written)
            entries = [entry._replace(type=written, type_start=start) for entry in entries]
        yield section_of(doc, kind, title, field, end, entries)
