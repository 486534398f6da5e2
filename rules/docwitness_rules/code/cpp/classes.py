"""Finds the class whose methods a value of a C++ type has."""

import functools

from docwitness_rules.lazy_regex import lazy_regex

_FACTORY = r"make_?(?:unique|shared|intrusive|object|[Pp]tr)"
# A call that makes an instance of its template argument.
FACTORY = lazy_regex(rf"\b{_FACTORY}\s*+<")
# Smart pointers and containers, through which code calls the methods of what they hold.
HOLDER = lazy_regex(rf"\b(?:\w*(?:_ptr|Ptr)|vector|{_FACTORY})\s*+<")
KEYWORDS = frozenset("const volatile struct class static mutable typename".split())
QUALIFIED = lazy_regex(r"\w++(?>::\w++)*+")
HOLDS_DATA = lazy_regex(r"(?i)tensor|image|array|\b(?:void|bool|u?int\d*(?:_t)?|float|double)$")
WORD = lazy_regex(r"\w+")


@functools.lru_cache(2**12)
def class_named(written: str) -> str:
    """`Kernel` for `const std::unique_ptr<cpu::Kernel<float>> &`."""
    inner = HOLDER.split(written)[-1].partition("<")[0].partition(">")[0]
    return next((word for word in reversed(WORD.findall(inner)) if word not in KEYWORDS), "")


def cast_target(written: str) -> str:
    """`impl::Blur` for `const impl::Blur *`; empty for what holds data and runs nothing."""
    names = QUALIFIED.findall(HOLDER.split(written)[-1].partition("<")[0])
    name = next((name for name in reversed(names) if name not in KEYWORDS), "")
    return "" if HOLDS_DATA.search(name) else name
