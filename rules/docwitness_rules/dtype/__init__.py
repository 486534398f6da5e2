"""Documented data types against the guards in the code."""

from docwitness_rules.rule import Check

CHECKS = (
    Check(
        f"{__name__}.check:check",
        __name__,
        ("dtype/too-narrow", "dtype/too-wide"),
        languages=frozenset({"cpp"}),
        triggers=(b"ypes supported", b"ype supported"),
        drifts=True,
        tables=(f"{__name__}.guards:definitions",),
    ),
)
