"""The one table of element types. Importing it does not import NumPy."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    import numpy as np

Category = Literal["bool", "signed", "unsigned", "float", "complex"]


class ElementType(NamedTuple):
    # As NumPy or ml-dtypes has it.
    name: str
    category: Category
    bits: int

    @property
    def is_inexact(self) -> bool:
        return self.category in ("float", "complex")

    @property
    def is_in_numpy(self) -> bool:
        import numpy as np

        return self.name in np.sctypeDict

    @property
    def dtype(self) -> np.dtype[Any]:
        import numpy as np

        if self.is_in_numpy:
            return np.dtype(self.name)
        # It takes several times as long to import as NumPy, and most examples do without it.
        import ml_dtypes

        return np.dtype(getattr(ml_dtypes, self.name, self.name))

    @property
    def mlir_name(self) -> str:
        if self.category == "complex":
            return f"complex<f{self.bits // 2}>"
        stem = "bf" if self.name == "bfloat16" else _MLIR_STEMS[self.category]
        return f"{stem}{self.bits}{self.name.partition('_')[2].upper()}"


_MLIR_STEMS = {"bool": "i", "signed": "i", "unsigned": "ui", "float": "f"}
_INTEGER_BITS = 2, 4, 8, 16, 32, 64
_SMALL_FLOATS = {
    4: "e2m1fn",
    6: "e2m3fn e3m2fn",
    8: "e3m4 e4m3 e4m3fn e4m3fnuz e4m3b11fnuz e5m2 e5m2fnuz e8m0fnu",
}
ELEMENT_TYPES = {
    type_.name: type_
    for type_ in (
        ElementType("bool", "bool", 1),
        *(ElementType(f"uint{bits}", "unsigned", bits) for bits in _INTEGER_BITS),
        *(ElementType(f"int{bits}", "signed", bits) for bits in _INTEGER_BITS),
        *(
            ElementType(f"float{bits}_{layout}", "float", bits)
            for bits, layouts in _SMALL_FLOATS.items()
            for layout in layouts.split()
        ),
        ElementType("bfloat16", "float", 16),
        *(ElementType(f"float{bits}", "float", bits) for bits in (16, 32, 64)),
        *(ElementType(f"complex{bits}", "complex", bits) for bits in (64, 128)),
    )
}
_STEMS = {
    **dict.fromkeys(("i", "s", "si", "int", "sint"), "int"),
    **dict.fromkeys(("u", "ui", "uint"), "uint"),
    **dict.fromkeys(("f", "fp", "float"), "float"),
    **dict.fromkeys(("bf", "bfloat"), "bfloat"),
    "complex": "complex",
}
_SYNONYMS = {
    **dict.fromkeys(("bool", "bool_", "boolean", "i1"), "bool"),
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}
WIDTH_FIRST = lazy_regex(r"(8|16|32|64)(u|s|f|bf)(_e\d\w++)?")
SPELLING = lazy_regex(r"([a-z]++)(\d++)(?:_?(e\d\w++))?")


@lru_cache(maxsize=4096)
def element_type(spelling: str) -> ElementType | None:
    """From a usual spelling in any case: `f32`, `fp32_t`, `Float32`, `ui8`, `f8E4M3FN`, `half`."""
    word = spelling.lower().removesuffix("_t")
    if match := WIDTH_FIRST.fullmatch(word):
        word = match[2] + match[1] + (match[3] or "")
    if word in _SYNONYMS:
        return ELEMENT_TYPES[_SYNONYMS[word]]
    if not (match := SPELLING.fullmatch(word)) or match[1] not in _STEMS:
        return None
    return ELEMENT_TYPES.get(_STEMS[match[1]] + "_".join(filter(None, match.group(2, 3))))


class NamedType(NamedTuple):
    type: ElementType
    # The words before the type's own, in lower case.
    prefix: str
    # It also has a number of channels, as `TYPE_3U8` and `CV_8UC3` do.
    is_packed: bool


# Where a name's last part may start: after `_`, or at a capital that follows a small letter.
PART = lazy_regex(r"^|(?<=_)|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")
PACKED = lazy_regex(r"[1-4]([A-Z]++\d++)|(\w+?)(?:C[1-4]|[xX](?:[2-4]|32))")
# What makes another type of the one after it.
QUALIFIED = lazy_regex(r"(?:^|[_k])(?:complex|q|qu|un|non|not)$")
C_NAMES = {
    "uchar": "uint8",
    "schar": "int8",
    "ushort": "uint16",
    "short": "int16",
    "bhalf": "bfloat16",
    "complexfloat": "complex64",
    "complexdouble": "complex128",
}


@lru_cache(maxsize=4096)
def type_in_name(name: str) -> NamedType | None:
    """The type that a constant's name ends in: `kCV_8U`, `TYPE_U8`, `xnn_datatype_fp32`."""
    for part in PART.finditer(name):
        prefix, last = name[: part.start()].lower().rstrip("_"), name[part.start() :]
        packed = PACKED.fullmatch(last)
        for word in (last, packed[1] or packed[2]) if packed else (last,):
            if type_ := element_type(C_NAMES.get(word.lower(), word)):
                return None if QUALIFIED.search(prefix) else NamedType(type_, prefix, word != last)
    return None
