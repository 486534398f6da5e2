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
_PAIRED = "cond", "parblock", "htmlonly", "latexonly"
_ENDS = (f"end{name}" for name in (*_PAIRED, "if", "dot", "msc"))
# Doxygen's commands that need a partner. Alone, `\if` and `\dot` may be LaTeX.
DOXYGEN_MARKS = tuple(f"{x}{name}".encode() for name in ("{", "}", *_PAIRED, *_ENDS) for x in "@\\")

CHECKS = (
    Check(
        f"{__name__}.check:check",
        f"{__name__}.rules",
        tuple(f"markup/{name}" for name in NAMES),
        frozenset(LANGUAGES),
        drifts=True,
        marks=DOXYGEN_MARKS,
    ),
)
