"""Tells from their names the C++ calls that only hand on a tensor, or its type in another enum."""

import functools

from docwitness_rules.lazy_regex import lazy_regex

WORD = lazy_regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# A view has one of these words, and otherwise only words that are here or in `PLAIN`.
VIEW = frozenset(
    """tensor image array wrap wrapper view handle access accessor desc descriptor info md meta
    data format impl ref unwrap value""".split()
)
# These say what size a tensor has, and code passes them on beside another type.
SHAPE = frozenset(("shape",))
PLAIN = frozenset(
    """get to from as export create make unique legacy strided planar batch var cuda gpu cpu device
    host memory const dynamic static internal native raw ptr plane dl cv""".split()
)
# `accumulator_type(t)` derives a type from another, and `to_cudnn_type(t)` only translates it.
DERIVED = lazy_regex(
    r"(?i)acc|promot|comput|result|out|dst|bias|wid|common|real|complex|sign|quant|scale|index"
    r"|infer|deduc|default|math|stor|work|inter(?!nal)|base|next|select|choose|float|int(?!ern)"
)
TYPE_CLASS = lazy_regex(r"(?i)(?:data_?|d|scalar_?|elem(?:ent)?_?)type(?:_t)?$")


@functools.lru_cache(2**12)
def is_view(name: str, *, shapes: bool = False) -> bool:
    """`exportData`, `TensorWrapHandle` or `memory_desc_wrapper`."""
    words = [word.lower() for word in WORD.findall(name)]
    if words[-1:] == ["shape"] and not shapes:
        return False
    return not (VIEW | SHAPE).isdisjoint(words) and (VIEW | SHAPE | PLAIN).issuperset(words)


def may_translate(name: str) -> bool:
    return not DERIVED.search(name)
