"""Examples against the repository's real API. None of them is ever run."""

from docwitness_rules.code.adapters import tables_of
from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
_BLOCKS = b"```", b"~~~", b"code-block::", b"code::", b"[source", b"@code", b"\\code"
_SIGNATURES = b"function::", b"method::", b"class::"
_PYTHON = b">>>", b"::\n", b"::\r", b"import ", b"Example:", b"Examples:", b"sage:", b"In [1]"
# Each file of Python has `import`. A library needs one of these as well.
DOCSTRING_MARKS = b">>>", b"```", b"::", b"Example", b"sage:"

CHECKS = (
    Check(
        f"{__name__}.check:check",
        RULES,
        (
            "example/unknown-api",
            "example/arguments",
            "example/undefined-name",
            "example/syntax",
            "example/signature",
            "example/sibling",
        ),
        languages=frozenset({"python", "markdown", "rst", "asciidoc", "doxygen"}),
        triggers=(*_BLOCKS, *_PYTHON, *_SIGNATURES),
        drifts=True,
        tables=(f"{__name__}.python.conventions:imports", *tables_of(["python"])),
        marks=DOCSTRING_MARKS,
    ),
    # The docstrings that C++ gives to Python.
    Check(
        f"{__name__}.check:check_bindings",
        RULES,
        ("example/unknown-api", "example/arguments", "example/syntax"),
        languages=frozenset({"cpp"}),
        triggers=(b">>> import ", b">>> from "),
        drifts=True,
    ),
    Check(
        f"{__name__}.cpp:check",
        RULES,
        ("example/unknown-api", "example/undefined-name", "example/arguments"),
        languages=frozenset({"cpp", "markdown", "rst", "asciidoc", "doxygen"}),
        triggers=_BLOCKS,
        drifts=True,
        tables=tables_of(["cpp"]),
    ),
    Check(f"{__name__}.data:check", RULES, ("example/syntax", "example/shell"), triggers=_BLOCKS),
    Check(
        f"{__name__}.includes:check",
        RULES,
        ("example/unknown-api",),
        languages=frozenset({"cpp", "markdown", "rst", "asciidoc", "doxygen"}),
        triggers=(b"#include",),
        drifts=True,
    ),
)
