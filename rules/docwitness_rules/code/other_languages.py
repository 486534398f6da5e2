"""The words of the languages that have no adapter, where docs may find a name too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docwitness_rules.code.words import words_in
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import presence

if TYPE_CHECKING:
    from docwitness_rules.document import Document

TABLE_ROW = lazy_regex(rb"\n- \w++ *+: (\w++)")


@presence("rust", "go", "typescript", "protobuf", "flatbuffers", "swift", "csharp", "cmake")
def other_words(document: Document) -> list[str]:
    """Bindings, schemas and build options. Ask it only before a finding: it is built on need."""
    return words_in(document.data)


@presence("yaml")
def table_rows(document: Document) -> list[str]:
    """A build writes functions from such rows as `- func: pad(Tensor x)`. Built on need, too."""
    return [name.decode() for name in TABLE_ROW.findall(b"\n" + document.data)]
