"""The bases of the classes that C++ code throws."""

from docwitness_rules.code.cpp.classes import class_named
from docwitness_rules.code.cpp.definitions import Definitions

# The base of each of the standard library's exceptions.
STANDARD = {
    **dict.fromkeys(
        "invalid_argument domain_error length_error out_of_range future_error".split(),
        "logic_error",
    ),
    **dict.fromkeys(
        "range_error overflow_error underflow_error system_error".split(), "runtime_error"
    ),
    **dict.fromkeys("logic_error runtime_error bad_alloc bad_cast".split(), "exception"),
}


def exception_classes(definitions: Definitions, path: str, name: str) -> list[str] | None:
    """The class and all its bases; None if some of them cannot be seen."""
    own = [symbol for _, symbol in definitions.ancestors(path, name)]
    seen = {symbol.name for symbol in own}
    names = [symbol.name for symbol in own] or [name]
    names += (class_named(base) for symbol in own for base in symbol.bases)
    for one in names:
        if one in STANDARD:
            names.append(STANDARD[one])
        elif one not in seen and one != "exception":
            return None
    return list(dict.fromkeys([name, *names]))
