"""Documented parameters against the signature."""

from docwitness_rules.code.adapters import CODE_LANGUAGES
from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
CHECKS = (
    Check(
        f"{__name__}.check:check",
        RULES,
        (
            "param/name",
            "param/duplicate",
            "param/reference",
            "param/default",
            "param/type",
            "param/order",
            "param/missing",
        ),
        languages=CODE_LANGUAGES,
        triggers=(
            b"Parameters",
            b"\\param",
            b"tparam",
            b"@param",
            b":param",
            b"Args:",
            b"Keyword args:",
            b":keyword",
            b"Arguments",
            b":arg",
            b"@p ",
            b"\\p ",
        ),
        opt_in=("param/missing",),
    ),
    Check(
        f"{RULES}.undocumented:check",
        RULES,
        ("param/undocumented",),
        languages=CODE_LANGUAGES,
        drifts=True,
        reach=f"{RULES}.undocumented:reach",
    ),
)
