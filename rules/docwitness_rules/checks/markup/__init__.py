"""Markup that renders otherwise than its author meant."""

from docwitness_rules.rule import Check

NAMES = (
    "backticks",
    "blank-line",
    "command",
    "directive",
    "duplicate-label",
    "emphasis",
    "escape",
    "foreign-syntax",
    "formula",
    "heading",
    "indentation",
    "link",
    "list-number",
    "prompt",
    "role",
    "table",
    "unbalanced",
    "undefined-label",
)
LANGUAGES = ("markdown", "rst", "asciidoc", "python", "cpp", "objc", "doxygen", "tablegen", "rust")

CHECKS = (
    Check(
        f"{__name__}.check:check",
        f"{__name__}.rules",
        tuple(f"markup/{name}" for name in NAMES),
        frozenset(LANGUAGES),
        drifts=True,
    ),
)
