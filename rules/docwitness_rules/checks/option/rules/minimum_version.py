"""A page promises that an older CMake or Python will do than the build accepts.

The minimum is that of `cmake_minimum_required`, `requires-python` or `python_requires`. A page that
asks for more than the build does may have its reasons, and stays undecided.
"""

from collections.abc import Iterator

from docwitness_rules.checks.option.context import Context, squeezed
from docwitness_rules.code.options.manifests import PACKAGE_FILES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

_BUILD = {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.24)\n"}
RULE = Rule(
    "option/minimum-version",
    "warning",
    __doc__,
    (
        Example({**_BUILD, "README.md": "You need CMake 3.18 or newer.\n"}, (("3.18", "3.24"),)),
        Example({**_BUILD, "README.md": "You need CMake 3.24 or newer.\n"}),
    ),
)
_AT_LEAST = r">=|≥|at least|minimum(?: of)?"
_OR_LATER = r"\+|[`*)]*+ (?:or|and) (?:any )?(?:later|newer|higher|above|greater|up)\b"
_GAP = r"[ `*_:|(\]]*+"
STATED = lazy_regex(
    rf"(?i)(?<![\w/.-])(?P<tool>cmake|python)3?(?:\]\([^()\s]*+\)| <[^<>\s]*+>)?{_GAP}"
    rf"(?:version{_GAP})?(?P<before>{_AT_LEAST})?{_GAP}(?:version |v)?"
    rf"(?P<version>\d\.\d++(?:\.\d++)?)(?P<after>{_OR_LATER})?"
)
LEADS_TO_MINIMUM = lazy_regex(r"(?i)(?:at least|minimum(?: required| supported)?(?: of)?)\W*+$")
# It is a requirement if it opens a list item or a cell, or if its sentence says so.
REQUIRED = lazy_regex(
    r"(?i)^\s*+(?:[-*+|]|\d++\.)[\W_]*+$|\b(?:requir|need|prerequisite|must|install|depend|support)"
)
# Then the version is that of a feature, a case or another product.
CONDITION = lazy_regex(
    r"(?i)\b(?:for|on|in|with|since|from|if|when|under|using|of)\W*+$|\b(?:if|when|only|until|your)\b"
)
OF_THE_PROJECT = lazy_regex(r"(?i)(?:docs?|documentation|\.github)(?:/|$)|$")
# The word before the verb.
SUBJECT = lazy_regex(r"(?i)([\w.-]++)\W*? (?:requires|needs|supports?|installs|depends)\b")
THE_PROJECT = frozenset("currently it library now package project this we".split())
# A section that is about one release.
OF_A_RELEASE = lazy_regex(r"(?<![\w.])v?\d++\.\d")
CONTEXT_CHARACTERS = 100


def _is_of_something_else(context: Context, before: str, start: int) -> bool:
    subject, headings = SUBJECT.search(before), context.document.page.headings
    if subject and squeezed(subject[1]) not in THE_PROJECT | context.projects:
        return True
    title = headings[at - 1].title if (at := context.section_at(start)) else ""
    return bool(OF_A_RELEASE.search(title.lstrip("0123456789.")))


def judge(context: Context) -> Iterator[Verdict]:
    text = context.document.text
    for match in STATED.finditer(text):
        before = text[max(match.start() - CONTEXT_CHARACTERS, 0) : match.start()]
        before = before.rpartition("\n")[2].rpartition(". ")[2] or before[-3:].strip("\n")
        is_minimum = match["before"] or match["after"] or LEADS_TO_MINIMUM.search(before)
        if not is_minimum or not REQUIRED.search(before) or CONDITION.search(before):
            continue
        if _is_of_something_else(context, before, match.start()):
            continue
        tool = "CMake" if match["tool"].lower() == "cmake" else "Python"
        files = ("CMakeLists.txt",) if tool == "CMake" else PACKAGE_FILES
        minima = ((path, m.minimum) for path, m in context.manifests(*files) if m.minimum)
        path, minimum = next(minima, ("", None))
        folder = context.folders[0]
        # A tool in a folder of its own may need less than the project.
        if minimum is None or not (folder == folder_of(path) or OF_THE_PROJECT.match(folder)):
            continue
        stated, (start, end) = match["version"], match.span("version")
        # `int` refuses very long numbers.
        said, needed = ([float(n) for n in v.split(".")[:2]] for v in (stated, minimum.name))
        message = f"{path} requires {tool} {minimum.name}, not {stated}"
        if said == needed:
            yield Holds(tool)
        elif said > needed:
            yield Undecided(start, f"{message}, but other parts may need more", tool)
        else:
            witness = Place(path, minimum.line)
            yield Contradicted(RULE.id, start, end, message, minimum.name, tool, witness)
