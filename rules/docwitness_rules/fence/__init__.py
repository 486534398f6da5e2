"""A code block's tag against its content, and against the repository's habits."""

from docwitness_rules.rule import Check

TRIGGERS = (
    b"```",
    b"~~~",
    b"[source",
    b".. code",
    b".. sourcecode",
    b".. highlight",
    b"@code",
    b"\\code",
)
TABLES = (f"{__name__}.habits:uses",)

CHECKS = (
    Check(
        f"{__name__}.check:check",
        __name__,
        ("fence/wrong-language", "fence/unknown", "fence/inconsistent", "fence/unclosed"),
        triggers=TRIGGERS,
        tables=TABLES,
    ),
    Check(
        f"{__name__}.missing:check",
        __name__,
        ("fence/missing",),
        triggers=(*TRIGGERS, b"\n----"),
        tables=TABLES,
        default=False,
    ),
)
