"""Which files may define a name. Patterns pick the candidates, and outlines decide."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.code.cpp import marks
from docwitness_rules.code.cpp.exports import exports_in
from docwitness_rules.code.cpp.heads import CACHED_SPELLINGS, STATEMENTS, without_template_arguments
from docwitness_rules.code.unread import READ, first_unread
from docwitness_rules.code.words import without_comments, words_in
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View, index, presence

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# Its result may have brackets too, as `std::function<int(T)>` does.
FUNCTION = lazy_regex(
    r'\n[ \t]*+(?>extern "C")?+((?>[\w:<>,*&~ \t]++|\([^(){\n]*+\)>)++)\([^;{}]{0,4000}+\{'
)
# `DEFINE_API(Status, name, (int x)) {`: a macro writes the head of a function.
BY_MACRO = lazy_regex(
    r"\n[A-Z][A-Z\d_]++\((?>[^;{}(),]*+,)*?\s*+(\w++)\s*+,\s*+\([^;{}]{0,4000}+\{"
)
# They only look ahead, as in `template <class T> class Box {` the first match is a false one.
CLASSES = [
    lazy_regex(rf"{keyword}(?<!\w{keyword})(?=(\s[^;{{}}]{{0,2000}}+)\{{)")
    for keyword in ("class", "struct", "union", "enum")
]
BASES = lazy_regex(r"(?<!:):(?!:)")
NAMED = {
    marks.ALIAS: ("class", lazy_regex(r"using (\w++)\s*+=")),
    marks.TYPEDEF: ("class", lazy_regex(r"typedef [^;{}()]{0,300}?(\w++);")),
    marks.MODULE: ("module", lazy_regex(r"_MODULE\((\w++)")),
    marks.INIT: ("module", lazy_regex(r"PyInit_(\w++)")),
    marks.MACRO: ("macro", lazy_regex(r"define[ \t]++(\w++)")),
}
NAMED_AFTER_BODY = lazy_regex(r"\n\} *+(\w++);")
NAMESPACE = lazy_regex(r"namespace(?<!using namespace)\s++([\w:]++)")
# In `struct std::hash<Tile> {`, the namespace is no class.
OWN_NAME = lazy_regex(r"\b\w++(?!\s*+::)")
WORD = lazy_regex(r"\w+")

# These name a thing without showing that it still exists.
LEFTOVERS = lazy_regex(rb"#include[^\n]*+"), lazy_regex(rb"\n(?:class|struct) \w++;")
# TableGen and the schemas of messages generate C++ types.
GENERATED_TYPE = lazy_regex(r'(?:<\s*+"|\n(?:enum|message|table|[ \t]++class) )([A-Z]\w++)')
# `def Tile_PadOp` becomes `PadOp`.
RECORD = lazy_regex(r"\ndef (?:[A-Za-z\d]++_)?([A-Z]\w++)")
HEADERS = ".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"


@index("cpp", "tablegen", "protobuf", "flatbuffers")
def candidates(document: Document) -> set[str]:
    """The keys are `name` or `Owner::name` for a function with a body, `class Name` for any type,
    `extends Base`, `namespace name`, `macro NAME`, `export name`, `generated Name`, and
    `module name` for an extension of Python."""
    text = "\n" + without_comments(document.data).decode("utf-8-sig", "replace")
    if document.language != "cpp":
        names = *GENERATED_TYPE.findall(text), *RECORD.findall(text)
        return {f"generated {name}" for name in names}
    named = (NAMED[mark] for mark in NAMED if mark in document.triggers)
    keys = {f"{kind} {name}" for kind, pattern in named for name in pattern.findall(text)}
    keys.update(f"class {name}" for name in NAMED_AFTER_BODY.findall(text))
    keys.update(f"namespace {name}" for name in WORD.findall(" ".join(NAMESPACE.findall(text))))
    keys.update(f"export {name}" for name, _ in exports_in(document))
    heads = _block_heads(text)
    functions = map(_function, set(FUNCTION.findall(heads)))
    return keys.union([READ], BY_MACRO.findall(heads), filter(None, functions), _classes(heads))


def _block_heads(text: str) -> str:
    """Only what stands between a `{` and the `;` or brace before it: a fifth of the text.

    They are in no order, so a pattern must not read past a `{`.
    """
    *parts, _ = text.replace("}", ";").split("{")
    return "{".join({part.rpartition(";")[2] for part in parts}) + "{" * bool(parts)


@functools.lru_cache(CACHED_SPELLINGS)
def _function(head: str) -> str | None:
    """Its key, from what stands before its parameters."""
    parts = without_template_arguments(head).replace("*", " ").replace("&", " ").split()
    if not parts or parts[-1] in STATEMENTS:
        return None
    return "::".join(parts[-1].split("::")[-2:])


def _classes(text: str) -> Iterator[str]:
    for head in (head for pattern in CLASSES for head in pattern.findall(text)):
        # Not a template's parameter, or a function's result.
        names, *bases = BASES.split(without_template_arguments(head), maxsplit=1)
        if ">" not in names and not names.rstrip().endswith(")"):
            yield from (f"class {name}" for name in OWN_NAME.findall(names))
            listed = (WORD.findall(base) for base in "".join(bases).split(","))
            yield from (f"extends {base[-1]}" for base in listed if base)


@presence("cpp", "objc", "tablegen")
def words(document: Document) -> list[str]:
    """Every name in the code. Macros and generators define more than an outline can show."""
    return words_in(document.data, *LEFTOVERS)


@Question
def unread_header(view: View) -> str | None:
    return first_unread(view, candidates, HEADERS)
