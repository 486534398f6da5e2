"""Markup that renders otherwise than its author meant."""

from docwitness_rules.rule import Check

NAMES = (
    "address",
    "backticks",
    "blank-line",
    "command",
    "directive",
    "duplicate-label",
    "emphasis",
    "escape",
    "field",
    "foreign-syntax",
    "formula",
    "heading",
    "indentation",
    "link",
    "list-number",
    "option",
    "prompt",
    "role",
    "table",
    "tag",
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
