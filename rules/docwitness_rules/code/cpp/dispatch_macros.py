"""Writes out the dispatch macros that PyTorch and Paddle give to extensions, from their names."""

import functools

from docwitness_rules.code.cpp.macros import Macro
from docwitness_rules.lazy_regex import lazy_regex

FLOATING, COMPLEX = ("float32", "float64"), ("complex64", "complex128")
INTEGRAL = "uint8", "int8", "int16", "int32", "int64"
GROUPS = {
    "FLOATING": FLOATING,
    "REDUCED_FLOATING": ("float16", "bfloat16"),
    "HALF": ("float16",),
    "COMPLEX": COMPLEX,
    "INTEGRAL": INTEGRAL,
    "INDEX": ("int32", "int64"),
    "ALL": (*INTEGRAL, *FLOATING),
}
# `AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2` takes two more types before its other arguments.
NAME = lazy_regex(
    r"(?:AT|PD)_DISPATCH_(?P<case>CASE_)?(?P<groups>\w+?_TYPES\w*?)(?P<more>_AND\d?)?"
)
SWITCH = "[&] {{ switch (type) {{ {cases} default: abort(); }} }}()"
RUN = "return (__VA_ARGS__)();"
BASIC = {
    "AT_DISPATCH_SWITCH": Macro(
        ("type", "name", "__VA_ARGS__"), True, SWITCH.format(cases="__VA_ARGS__")
    ),
    "AT_DISPATCH_CASE": Macro(("type", "__VA_ARGS__"), True, f"case type: {RUN}"),
}


@functools.lru_cache(2**8)
def dispatch_macro(name: str) -> Macro | None:
    match = NAME.fullmatch(name)
    groups = match["groups"].replace("_TYPES", "").split("_AND_") if match else []
    if not match or not GROUPS.keys() >= set(groups):
        return BASIC.get(name)
    count = int(match["more"][4:] or 1) if match["more"] else 0
    more = [f"more{number}" for number in range(count)]
    labels = [*more, *(f"types::{one}" for group in groups for one in GROUPS[group])]
    cases = "".join(f"case {label}: " for label in labels) + RUN
    if match["case"]:
        return Macro((*more, "__VA_ARGS__"), True, cases)
    return Macro((*more, "type", "name", "__VA_ARGS__"), True, SWITCH.format(cases=cases))
