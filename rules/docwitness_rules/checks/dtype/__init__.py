"""Documented data types against the guards in the code."""

from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
LANGUAGES = frozenset({"cpp", "python"})
# Parameter entries start with one of these, and other lists of types have one of the last.
TRIGGERS = (
    *(b"@param", b"\\param", b":param", b":arg", b"Args:", b"Arguments:", b"Parameters"),
    *(
        b"Data Type",
        b"| Data type",
        b"ata types:",
        b"upported types:",
        b"have dtype",
        b"be of type",
        b"be of dtype",
    ),
)
PACKS = "docwitness_rules.packs.choice:widely_used"
NAMES = ("too-narrow", "too-wide", "wrong-same-as", "misspelt", "twins-disagree")

CHECKS = (
    Check(
        f"{__name__}.check:check",
        RULES,
        tuple(f"dtype/{name}" for name in NAMES),
        languages=LANGUAGES,
        triggers=TRIGGERS,
        drifts=True,
        tables=("docwitness_rules.code.cpp.index:candidates", PACKS),
    ),
    Check(
        f"{RULES}.restated:check",
        RULES,
        ("dtype/restated",),
        languages=LANGUAGES,
        triggers=TRIGGERS,
        default=False,
        tables=(PACKS,),
    ),
)
