"""Names that the code defines or uses, where TableGen does not show them."""

from docwitness_rules.checks.kernel import COMPILER_MARKS
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import presence

LITERAL = lazy_regex(rb'"([A-Za-z_][\w.-]{0,80}+)"')
# It repeats the name of a pass, and defines none.
DEBUG_TYPE = lazy_regex(rb'DEBUG_TYPE ++"[^"\n]*+"')
OPERATION_NAME = lazy_regex(rb'getOperationName\(\)\s*+\{\s*+return[^";]{0,60}+"([\w.]++)"')
# As in `getAttr("name")`, `kFooAttrName = "name"` and `getFooAttrName() { return "name"; }`.
ATTRIBUTE_NAME = lazy_regex(rb'Attr[^";]{0,80}+"(\w++)"')
ATTRIBUTE_CLASS = lazy_regex(rb"class (\w+)Attr\s*+:")
IMPORT = lazy_regex(rb"\n *+(?:import|from) ++(\w++)")


@presence("cpp")
def cpp_strings(document: Document) -> set[str]:
    """The names that a compiler's C++ quotes: it defines flags, keywords and attributes so."""
    data = document.data
    if document.triggers.isdisjoint(COMPILER_MARKS):
        return set()
    found = {name.decode() for name in LITERAL.findall(DEBUG_TYPE.sub(b"", data))}
    found |= {f"attribute {name.decode()}" for name in ATTRIBUTE_NAME.findall(data)}
    found |= {f"class {name.decode().lower()}" for name in ATTRIBUTE_CLASS.findall(data)}
    if b"getOperationName()" in data:
        found |= {f"op {name.decode()}" for name in OPERATION_NAME.findall(data)}
    return found


@presence("python")
def python_modules(document: Document) -> set[str]:
    """The top-level modules that it imports."""
    return {name.decode() for name in IMPORT.findall(b"\n" + document.data)}
