r"""A Doxygen `\file` command names a file other than the one it stands in.

Doxygen then attaches the comment to that other file, or drops it. The name may leave out leading
folders, but those that it gives must be the file's own.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.reference.context import is_vendored
from docwitness_rules.checks.reference.lookups import HOLDS, Lookup, undecided
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.pathnames import name_of
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.page import Page
from docwitness_rules.verdicts import Verdict

RULE = Rule(
    "reference/wrong-file",
    "warning",
    __doc__,
    (
        Example({"src/fold.cc": "/*! \\file unroll.cc */\n"}, (("unroll.cc", "fold.cc"),)),
        Example(
            {"src/opt/fold.cc": "/*! \\file src/pass/fold.cc */\n"},
            (("src/pass/fold.cc", "src/opt/fold.cc"),),
        ),
        Example({"src/opt/fold.cc": "/*! \\file opt/fold.cc */\n"}),
    ),
)
FILE_NAME = re.compile(r"[\w./+-]{1,250}\.\w++(?![\w/@{])")
TO_BE_FILLED_IN = re.compile(r"__[A-Za-z]\w*__|XXX|(?:FILE|CLASS|OP|MODULE)_?NAME")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    page = Page([p for p in document.passages if "@file" in p.text or "\\file" in p.text])
    named = [
        (command.argument_start, name[0])
        for command in page.directives
        if command.name == "file" and (name := FILE_NAME.match(command.argument))
    ]
    own = document.path.removesuffix(".in")
    names_itself = any(_is_same(written, own) for _, written in named)
    for start, written in named:
        if _is_same(written, own):
            lookup = HOLDS
        elif names_itself:
            lookup = undecided("may be documented here on purpose")
        elif TO_BE_FILLED_IN.search(written):
            lookup = undecided("is a template's placeholder")
        elif _starts_with_the_project(written, own):
            lookup = undecided("may have the project's name for its source folder")
        elif name_of(written) == name_of(own) and is_vendored(own):
            lookup = undecided("may be this file's place in its own project")
        else:
            moved = name_of(written) == name_of(own)
            lookup = Lookup(
                "absent", f"is not this file, {own}", _as_written(own, written), safe=moved
            )
        yield lookup.verdict("wrong-file", start, written)


def _is_same(written: str, own: str) -> bool:
    """Either may have more leading folders: the repository may be part of a larger tree."""
    written, own = "/" + written.removesuffix(".in").lstrip("./"), f"/{own.lstrip('.')}"
    return own.endswith(written) or written.endswith(own)


def _starts_with_the_project(written: str, own: str) -> bool:
    """As `nn/ops/pool.cc` does for `src/ops/pool.cc`, after the manner of its header."""
    first, _, rest = written.partition("/")
    return "/" in rest and own == f"src/{rest}" and first not in ("include", "lib")


def _as_written(own: str, written: str) -> str:
    """The file's own path, from the folder that the wrong name starts in, or as long as that."""
    parts, given = own.split("/"), written.split("/")
    starts_alike = len(given) > 1 and given[0] in parts
    return "/".join(parts[parts.index(given[0]) if starts_alike else -len(given) :])
