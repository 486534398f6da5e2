"""References to paths, anchors and symbols against what the repository holds."""

from docwitness_rules.code.adapters import CODE_LANGUAGES, DOXYGEN_LANGUAGES, tables_of
from docwitness_rules.code.cpp.marks import CPP_MARKS
from docwitness_rules.code.python.marks import PYTHON_MARKS
from docwitness_rules.rule import Check

RULES = f"{__name__}.rules"
_LABELS = f"{__name__}.anchors.labels:labels"
_COMMANDS = b"ref", b"see", b"sa", b"subpage", b"copy", b"link"
# Doxygen's commands that show a file.
FILE_COMMANDS = frozenset(
    """image include includelineno includedoc dontinclude verbinclude htmlinclude example dotfile
    snippet snippetlineno snippetdoc""".split()
)
FILE_COMMAND_MARKS = tuple(f"{sign}{name}".encode() for sign in "@\\" for name in FILE_COMMANDS)
PICTURE_MARKS = b"![", b"<img", b"image::", b"figure::"
_DEFINE_LABELS = b"sub section paragraph page anchor def concept addtogroup weakgroup".split()
# A file of code that defines a label has one of these.
LABEL_MARKS = b".. _", b".. [", b")=", *(s + name for s in (b"@", b"\\") for name in _DEFINE_LABELS)
# Of a drawing of folders.
BRANCHES = "└─", "`--"
BRANCH_MARKS = tuple(map(str.encode, BRANCHES))
# How a string ends that names a file, in a script that may write it.
NAME_ENDINGS = tuple(
    f".{extension}{quote}".encode()
    for extension in "md rst txt py h hpp cu cuh cc cpp png svg jpg gif csv".split()
    for quote in "\"'"
)

CHECKS = (
    Check(
        f"{__name__}.paths.check:check",
        RULES,
        ("reference/dead-path", "reference/dead-link", "reference/dead-anchor"),
        drifts=True,
        tables=(_LABELS, f"{__name__}.paths.generated:script_words"),
        history=True,
        marks=(*FILE_COMMAND_MARKS, *PICTURE_MARKS, *LABEL_MARKS, *BRANCH_MARKS, *NAME_ENDINGS),
    ),
    Check(
        f"{RULES}.wrong_file:check",
        RULES,
        ("reference/wrong-file",),
        languages=frozenset({"cpp", "objc"}),
        triggers=(b"\\file", b"@file"),
    ),
    Check(
        f"{__name__}.doxygen:check",
        RULES,
        ("reference/dead-symbol", "reference/dead-anchor"),
        languages=DOXYGEN_LANGUAGES | {"doxygen", "markdown"},
        triggers=tuple(mark + name for mark in (b"@", b"\\") for name in _COMMANDS),
        drifts=True,
        tables=(_LABELS, *tables_of(DOXYGEN_LANGUAGES)),
    ),
    Check(
        f"{__name__}.doxygen:check_hashes",
        RULES,
        ("reference/dead-symbol",),
        languages=frozenset({"cpp", "doxygen", "markdown"}),
        triggers=(b" #", b"`#"),
        drifts=True,
        tables=(_LABELS, *tables_of(DOXYGEN_LANGUAGES)),
    ),
    Check(
        f"{__name__}.constants:check",
        RULES,
        ("reference/dead-symbol",),
        languages=frozenset({"cpp"}),
        triggers=(b"/**", b"/*!", b"///", b"//!"),
        drifts=True,
        tables=tables_of(CODE_LANGUAGES),
        marks=(*CPP_MARKS, *PYTHON_MARKS),
    ),
    Check(
        f"{__name__}.roles:check",
        RULES,
        ("reference/dead-symbol", "reference/dead-anchor"),
        languages=frozenset({"python", "rst", "markdown"}),
        triggers=(b":`", b"}`"),
        drifts=True,
        tables=(_LABELS, *tables_of(["python"])),
    ),
    Check(
        f"{__name__}.autodoc:check",
        RULES,
        ("reference/dead-symbol",),
        languages=frozenset({"python", "rst", "markdown"}),
        triggers=(b".. auto", b"{auto", b"\n:::", b"::: ", b"[autodoc]", b" -m "),
        drifts=True,
        tables=tables_of(["python"]),
    ),
    Check(
        f"{__name__}.autodoc:check_links",
        RULES,
        ("reference/dead-symbol",),
        languages=frozenset({"markdown"}),
        triggers=(b"][",),
        drifts=True,
        tables=tables_of(["python"]),
    ),
    Check(
        f"{__name__}.breathe:check",
        RULES,
        ("reference/dead-symbol", "reference/dead-anchor"),
        languages=frozenset({"rst", "markdown"}),
        triggers=(b".. doxygen", b"{doxygen"),
        drifts=True,
        tables=(_LABELS, *tables_of(["cpp"])),
    ),
    Check(
        f"{__name__}.see_also:check",
        RULES,
        ("reference/dead-symbol",),
        languages=frozenset({"python"}),
        triggers=(b"See Also", b"See also\n", b"See also\r"),
        drifts=True,
        tables=tables_of(["python"]),
    ),
    Check(
        f"{__name__}.code_spans:check",
        RULES,
        ("reference/dead-symbol",),
        triggers=(b"`",),
        drifts=True,
        tables=tables_of(CODE_LANGUAGES),
    ),
    Check(
        f"{__name__}.removed.check:check",
        RULES,
        ("reference/removed-name",),
        drifts=True,
        reach="docwitness_rules.changes.reach:reach",
    ),
    Check(
        f"{__name__}.anchors.cross_references:check_citations",
        RULES,
        ("reference/dead-anchor",),
        languages=frozenset({"python", "rst"}),
        triggers=(b"]_",),
        drifts=True,
        tables=(_LABELS,),
    ),
    Check(
        f"{__name__}.anchors.cross_references:check_asciidoc",
        RULES,
        ("reference/dead-anchor",),
        languages=frozenset({"asciidoc"}),
        triggers=(b"<<", b"xref:"),
        drifts=True,
        tables=(_LABELS,),
    ),
)
