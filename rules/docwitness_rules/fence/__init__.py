"""A code block's tag against its content."""

from docwitness_rules.rule import Check

CHECKS = (
    Check(
        f"{__name__}.wrong_language:check",
        __name__,
        ("fence/wrong-language",),
        triggers=(b"```", b"~~~", b"[source", b".. code", b"code{"),
    ),
)
