"""The rest of what a doc comment promises about a function, against the function's code."""

from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
TABLES = "docwitness_rules.code.cpp.index:candidates", "docwitness_rules.packs.choice:widely_used"
LANGUAGES = frozenset({"cpp", "python"})
# Parameter entries start with one of these.
PARAMETERS = (b"@param", b"\\param", b":param", b":arg", b"Args:", b"Arguments:", b"Parameters")
NAMES = (
    "shape",
    "axis-order",
    "shapes-disagree",
    "choice",
    "omitted-value",
    "range",
    "layout",
    "channels",
)

CHECKS = (
    Check(
        f"{__name__}.check:check",
        RULES,
        tuple(f"contract/{name}" for name in NAMES),
        languages=LANGUAGES,
        triggers=(
            *PARAMETERS,
            b"Attributes:",
            b"Shape:",
            b"Input shape",
            b"` must be",
            b"` should be",
            b"` can be",
            b"Error: If",
        ),
        drifts=True,
        tables=TABLES,
    ),
    Check(
        f"{RULES}.exception:check",
        RULES,
        ("contract/exception",),
        languages=LANGUAGES,
        triggers=(b"Raises", b":raise", b"@throw", b"\\throw", b"@exception", b"\\exception"),
        drifts=True,
        tables=TABLES,
    ),
    Check(
        f"{RULES}.result:check",
        RULES,
        ("contract/result",),
        languages=LANGUAGES,
        triggers=(b"Return", b":return", b":rtype", b"@return", b"\\return"),
    ),
    Check(
        f"{RULES}.empty_range:check",
        RULES,
        ("contract/empty-range",),
        triggers=tuple(
            b"%s %s" % (noun, opening)
            for noun in (b"range", b"range of", b"interval")
            for opening in (b"[", b"$[", b"`[", b"``[", b":math:`[")
        ),
    ),
)
