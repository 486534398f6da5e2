"""The C++ functions that Python calls by a name: those of a binding, or of a PyTorch library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docwitness_rules.code.cpp.marks import EXPORT_MARKS
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# `m.def("name", &f)`, `m.impl("name", kCUDA, TORCH_FN(f))` or `OP_DISPATCH(CUDA, "name", f)`.
_CALL = r"(?:\.def|\.impl|DISPATCH\w*+)\(\s*+(?:\w++,\s*+)?"
_NAME = r'(?:\w++\()?"(?:\w++::)?(\w++)"\)?,\s*+(?:[\w:]*?\bk[A-Z]\w++,\s*+)?'
_TARGET = r"(?:TORCH_FN\(|&)?([A-Za-z_][\w:]*+)\s*+[,)]"
EXPORT = lazy_regex(_CALL + _NAME + _TARGET)


def exports_in(document: Document) -> list[tuple[str, str]]:
    """Each name that Python sees, with the function behind it."""
    return [] if document.triggers.isdisjoint(EXPORT_MARKS) else EXPORT.findall(document.text)


@Fact
def exports(document: Document) -> list[tuple[str, str]]:
    return exports_in(document)
