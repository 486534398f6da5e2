"""Tells whether a name is that of a common op, without the cost of importing NumPy."""

import functools
import re

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.kernels.common.spellings import normal, spellings_of
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.shipped import shipped_text

# What a name may carry beside the op: a version, a rank, the kind of an operand, or "in place".
PREFIX = lazy_regex(r"^(?:elementwise|eltwise|broadcast|tile)_(?!shape|size)")
SUFFIX = lazy_regex(
    r"(?:[_-]?[vV]\d++|-\d++|_?[123][dD]|_(?:scalar|tensor|static|dynamic)"
    r"|_?(?:Op|Layer|Activation|Functor)|_)$"
)
# PyTorch's overloads, as in `aten.add.Tensor`.
OVERLOAD = lazy_regex(r"\.(?:Tensor|Scalar|int|float|dim|self|default)\w*+$")
SUMMARY_FILLER = lazy_regex(
    r"\b(?:element-?wise|eltwise|op|operation|operator|function|activation|computes?|returns?"
    r"|applies|performs?|the|an?)\b|\bof (?:x|the input|a tensor).*|\.\s*+$",
    re.IGNORECASE,
)


@functools.cache
def known_names() -> frozenset[str]:
    """The keys of `lookup.OPS`. A test keeps the two the same."""
    return frozenset(shipped_text(__file__, "names.txt").split())


@functools.lru_cache(maxsize=4096)
def find_name(name: str, summary: str = "", operands: int | None = None) -> str | None:
    """From a name such as `acme.leaky_relu` or `LeakyRelu`, or a summary that is such a name.

    `operands` is the number of its tensors, if known: it tells `max(x, y)` from `max(x)`.
    """
    short = OVERLOAD.sub("", name).rpartition(".")[2]
    for word in (short, SUFFIX.sub("", PREFIX.sub("", short))):
        key = normal(word)
        if key in ("max", "min") and operands == 2:
            key += "imum"
        if key == "reverse" and re.search(r"(?i)\bbits?\b", summary):
            key = "bitreverse"
        if key in known_names():
            return key
    # The summary of `acme.add_one` may be "Add", so it counts only where the name is short for it.
    said = summary and normal("".join(SUMMARY_FILLER.sub("", summary).split()))
    return said if said in known_names() and _abbreviates(normal(short), said) else None


def name_for(schema: OpSchema) -> str | None:
    """In ONNX, `Max` of any number of operands is elementwise. Elsewhere, one may be the axes."""
    operands = schema.operands
    is_pair = len(operands) == 2 and normal(operands[1].name) not in spellings_of("axis") | {"axis"}
    count = 2 if is_pair or any(x.variadic for x in operands) else None
    if count and normal(schema.name) == "sum":
        return "addn"
    return find_name(schema.name, schema.doc("summary").text, count)


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full)
    return all(letter in letters for letter in short)
