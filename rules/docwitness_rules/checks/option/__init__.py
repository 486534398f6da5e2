"""Commands and options in the docs, against what the repository declares."""

from docwitness_rules.code.options.marks import MARKS
from docwitness_rules.languages import PAGES, SCRIPTS
from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
_ALL = (
    "option/unknown-flag",
    "option/argument",
    "option/unknown-setting",
    "option/unknown-target",
    "option/unknown-extra",
    "option/dash",
    "option/unknown-key",
    "option/pinned-version",
    "option/default",
    "option/minimum-version",
)
_COMMANDS = b".py -", b".sh -", b"python -m ", b"python3 -m ", b"bazel run", b"pip install"
_SETTINGS = b"=ON", b"=OFF", b"nvironment variable"
_TABLES = tuple(f"docwitness_rules.code.options.index:{n}" for n in ("spelled", "declaring"))

CHECKS = (
    Check(
        f"{__name__}.check:check",
        RULES,
        _ALL,
        languages=frozenset({*PAGES, "doxygen"}),
        drifts=True,
        tables=_TABLES,
        marks=MARKS,
    ),
    Check(
        f"{__name__}.check:check_comments",
        RULES,
        _ALL[:5],
        languages=frozenset({"python", "shell", "cpp", "tablegen", "cmake", "starlark"}),
        triggers=(*_COMMANDS, *_SETTINGS),
        drifts=True,
        tables=_TABLES,
    ),
    Check(
        f"{RULES}.pinned_version:check_comments",
        RULES,
        ("option/pinned-version",),
        languages=frozenset({"python", "cpp", *SCRIPTS}),
        triggers=tuple(b"%b v%d." % (mark, major) for mark in (b"//", b"#") for major in range(10)),
    ),
    Check(
        f"{RULES}.default:check_help",
        RULES,
        ("option/default",),
        languages=frozenset({"python", "cpp"}),
        triggers=(
            b"add_argument(",
            b"add_option(",
            b"click.option(",
            b"flags.DEFINE_",
            b"cl::init(",
            b"ABSL_FLAG(",
            b"gflags",
        ),
    ),
)
