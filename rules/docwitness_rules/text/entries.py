"""The sections and entries of a doc comment: Doxygen, Javadoc, Google, NumPy or Sphinx."""

import functools

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.blocks import read_blocks
from docwitness_rules.text.parts import Entry, Prose, blanked
from docwitness_rules.text.section_headings import PARAMETERS_TITLE, headed_parameters, read_headed
from docwitness_rules.text.section_tags import (
    COMMAND,
    PARAMETER_FIELD,
    commanded_parameters,
    field_parameters,
    read_commands,
    read_fields,
)
from docwitness_rules.text.sections import Section

JAVA_CODE = lazy_regex(
    r"\{@(?:code|literal|snippet)\b(?>[^{}]|\{(?>[^{}]|\{[^{}]*+\})*+\})*+\}"
    r"|<pre>(?>[^<]|<(?!/?pre>))*+</pre>"
)
# Each command, field and heading that lists parameters starts so.
LISTS_PARAMETERS = lazy_regex(rf"@param|\\param|{PARAMETER_FIELD.pattern}|{PARAMETERS_TITLE}")
FIRST_PARAGRAPH = lazy_regex(r"\S(?>[^\n]|\n(?![ \t]*+\n))*+")


# Several rules ask, each for a batch of files in turn.
@functools.lru_cache(2**10)
def read_sections(doc: Prose) -> tuple[Section, ...]:
    """In the order of the text. A heading inside another section belongs to that section."""
    doc = _without_code(doc)
    marked = read_fields(doc) if doc.markup == "docstring" else read_commands(doc)
    found = [*marked, *read_headed(doc)]
    sections: list[Section] = []
    for section in sorted(found, key=lambda section: section.start):
        if not sections or section.start >= sections[-1].end:
            sections.append(section)
        elif section.entries:
            sections[-1] = sections[-1]._replace(end=section.start)
            sections.append(section)
    first = FIRST_PARAGRAPH.search(doc.text[: sections[0].start - doc.start if sections else None])
    if first and all(section.kind != "summary" for section in sections):
        start = doc.start + first.start()
        sections.insert(0, Section("summary", "", start, start, start + len(first[0].rstrip())))
    return tuple(sections)


def read_entries(doc: Prose) -> tuple[Entry, ...]:
    """Those of its parameters. Every documented function is asked, so the rest is not read."""
    entries = _parameters(doc)
    return _parameters(prose) if entries and (prose := _without_code(doc)) is not doc else entries


def _parameters(doc: Prose) -> tuple[Entry, ...]:
    if doc.markup == "docstring":
        commanded = commanded_parameters(doc) if "@param" in doc.text else ()
        epydoc = (entry for entry in commanded if entry.text.startswith(":"))
        return (*field_parameters(doc), *headed_parameters(doc)) or tuple(epydoc)
    return tuple(commanded_parameters(doc))


@functools.lru_cache(2**10)
def _without_code(doc: Prose) -> Prose:
    """An example may hold a doc comment of its own."""
    spans = [(b.start - doc.start, b.end - doc.start) for b in read_blocks(doc) if b.closed]
    text = blanked(doc.text, spans) if spans else doc.text
    if "{@" in text or "<pre>" in text:
        # Elsewhere `{@code x}` is a word of the description.
        samples = (m.span() for m in JAVA_CODE.finditer(text) if COMMAND.search(m[0]))
        text = blanked(text, list(samples))
    return doc if text == doc.text else doc._replace(text=text)
