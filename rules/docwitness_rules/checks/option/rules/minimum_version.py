"""A page promises that an older CMake, Python or package will do than the build accepts.

The minimum is that of `cmake_minimum_required`, `requires-python` or a `>=` among the package's
dependencies. A page states it as a bound, as the first of the supported versions, or by making an
environment with it. One that asks for more may have its reasons, and stays undecided.
"""

from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.checks.option.context import Context
from docwitness_rules.code.options.manifests import PACKAGE_FILES, squeezed
from docwitness_rules.code.options.records import Option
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
_OR_LATER = r"\+|[`*)]*+ \(?(?:or|and) (?:any )?(?:later|newer|higher|above|greater|up)\b"
_UP_TO = r"[`*]*+(?:,? (?:or|and|to|through) |, | ?[-\u2013/] ?)[`*]*+\d\.\d"
_GAP = r"[ `*_:|(\]]*+"
VERSION = lazy_regex(rf"\.(?<=\d\.)\d++(?:\.\d++)?(?:(?P<later>{_OR_LATER})|(?P<range>{_UP_TO}))?")
# What stands before the dot of a version.
STATED = lazy_regex(
    rf"(?i)(?<![\w/.-])(?!(?:versions?|least|minimum)\b)(?P<tool>[a-z][\w-]*+)"
    rf"(?:\]\([^()\s]*+\)| <[^<>\s]*+>)?{_GAP}"
    rf"(?:versions?(?: is)?{_GAP})?(?P<bound>{_AT_LEAST})?{_GAP}(?:version |v)?(?P<major>\d++)\Z"
)
# On a line of its own: a sentence may only quote such a command.
MAKES_ENVIRONMENT = lazy_regex(
    r"^[\s$>]*+(?:(?:conda|(?:micro)?mamba) create\b.* python==?|uv venv .*--python[ =])\d\Z"
)
# Then it is for the project, and not for a tool or a step of a release.
INSTALLS_CHECKOUT = lazy_regex(
    r"pip3? install (?>-[-\w]++ )*+[\"']?\.(?![\w./])|setup\.py (?:install|develop)"
)
ALIASES = {"pytorch": "torch", "python3": "python", "sklearn": "scikitlearn"}
LEADS_TO_MINIMUM = lazy_regex(r"(?i)(?:at least|minimum(?: required| supported)?(?: of)?)\W*+$")
# It is a requirement if it opens a list item or a cell, or if its sentence says so.
OPENS_ITEM = lazy_regex(r"^\s*+(?:[-*+|]|\d++\.)[\W_]*+$")
REQUIRES = lazy_regex(r"(?i)\b(?:requir|need|prerequisite|must|install|depend|support)")
_MORE_VERSIONS = rf"(?>{_OR_LATER}|{_UP_TO}[\d.]*+)*+[`*]*+"
IS_REQUIRED = lazy_regex(rf"{_MORE_VERSIONS} (?:is|are) (?:required|needed|supported)(?:\.|$)")
# "- Python 3.7 and 3.8 reached their end of life" is no list of requirements.
GOES_ON = lazy_regex(
    rf"{_MORE_VERSIONS} (?!(?:(?:is|are) (?:req|need|sup)\w++|and|or|with|for|to|installed)\b)[a-z]"
)
# Then the version is that of a feature, a case or another product.
CONDITION = lazy_regex(
    r"(?i)\b(?:for|on|in|with|since|from|if|when|under|using|of)\W*+$|\b(?:if|when|only|until|your)\b"
    r"|downstream|consum"
)
DISOWNED = lazy_regex(r"(?i)\b(?:not|unsupported|deprecated|dropped|use|install|legacy)\b")
OF_THE_PROJECT = lazy_regex(r"(?i)(?:docs?|documentation|\.github)(?:/|$)|$")
# The word before the verb.
SUBJECT = lazy_regex(r"(?i)([\w.-]++)\W*? (?:requires|needs|supports?|installs|depends)\b")
THE_PROJECT = frozenset("currently it library now package project this we".split())
CONTEXT_CHARACTERS = 160
INSTALL_CHARACTERS = 1000
# Most numbers are no versions, and `STATED` is slow.
MAY_STATE = lazy_regex(r">=|≥|least|inimum|python[ =]")
REQUIREMENT_FILES = "requirements.txt", "requirements/default.txt", "requirements/runtime.txt"


class Claim(NamedTuple):
    tool: str
    start: int
    end: int


def _claims(context: Context) -> Iterator[Claim]:
    # Editors keep a name and its version together with a no-break space.
    text = context.document.text.replace("\xa0", " ")
    for version in VERSION.finditer(text):
        dot = version.start()
        end = version.start(version.lastgroup) if version.lastgroup else version.end()
        lead = text[max(dot - CONTEXT_CHARACTERS, 0) : dot].rpartition("\n")[2]
        if not (version.lastgroup or MAY_STATE.search(lead)):
            continue
        if MAKES_ENVIRONMENT.search(lead):
            if INSTALLS_CHECKOUT.search(
                text, dot, dot + INSTALL_CHARACTERS
            ) and not context.follows_foreign_clone(dot + INSTALL_CHARACTERS):
                yield Claim("python", dot - 1, end)
        elif match := STATED.search(lead):
            start = dot - len(lead) + match.start()
            before = text[max(start - CONTEXT_CHARACTERS, 0) : start]
            before = before.rpartition("\n")[2].rpartition(". ")[2] or before[-3:].strip("\n")
            is_minimum = match["bound"] or version.lastgroup or LEADS_TO_MINIMUM.search(before)
            after = text[end : end + CONTEXT_CHARACTERS].partition("\n")[0]
            if version["range"] and DISOWNED.search(after):
                continue
            if is_minimum and _is_requirement(context, before, after):
                tool = squeezed(match["tool"])
                yield Claim(ALIASES.get(tool, tool), dot - len(match["major"]), end)


def _is_requirement(context: Context, before: str, after: str) -> bool:
    subject = SUBJECT.search(before)
    if subject and squeezed(subject[1]) not in THE_PROJECT | context.projects:
        return False
    if CONDITION.search(before) or "pip install" in before:
        return False
    if OPENS_ITEM.match(before):
        return not GOES_ON.match(after)
    return bool(REQUIRES.search(before) or IS_REQUIRED.match(after))


def _minima(context: Context, tool: str) -> Iterator[tuple[str, Option]]:
    """Each has its version as its default."""
    files = ("CMakeLists.txt",) if tool == "cmake" else PACKAGE_FILES
    if tool in ("cmake", "python"):
        for path, found in context.manifests(*files):
            if found.minimum:
                name = "CMake" if tool == "cmake" else "Python"
                yield path, Option(name, found.minimum.line, found.minimum.name)
        return
    # Beside a package's own list, a file of requirements is for its developers.
    lists = [each for each in context.manifests(*files) if each[1].requirements]
    for path, found in lists or context.manifests(*REQUIREMENT_FILES):
        if not path.startswith("doc"):
            yield from ((path, each) for each in found.requirements if squeezed(each.name) == tool)


def judge(context: Context) -> Iterator[Verdict]:
    verdicts = list(_compared(context))
    held = {(v.subject, context.section_at(at)) for at, v in verdicts if isinstance(v, Holds)}
    for start, verdict in verdicts:
        # A table of releases has today's minimum among the older ones.
        line = context.document.offset_of(context.document.line_of(start))
        is_row = context.document.text.startswith(("|", "-", "*"), line)
        if (
            is_row
            and isinstance(verdict, Contradicted)
            and (verdict.subject, context.section_at(start)) in held
        ):
            yield Undecided(start, "it may be the minimum of an older release", verdict.subject)
        else:
            yield verdict


def _compared(context: Context) -> Iterator[tuple[int, Verdict]]:
    for tool, start, end in _claims(context):
        path, minimum = next(_minima(context, tool), ("", None))
        if minimum is None or not minimum.default or context.is_about_a_release(start):
            continue
        folder = context.folders[0]
        # A tool in a folder of its own may need less than the project.
        if not (folder == folder_of(path) or OF_THE_PROJECT.match(folder)):
            continue
        stated, name = context.document.text[start:end], minimum.name
        # `int` refuses very long numbers.
        said, needed = (
            [float(n or 0) for n in f"{v}.0".split(".")[:2]] for v in (stated, minimum.default)
        )
        message = f"{path} requires {name} {minimum.default}, not {stated}"
        if said == needed:
            yield start, Holds(name)
        elif said > needed:
            yield start, Undecided(start, f"{message}, but other parts may need more", name)
        else:
            witness = Place(path, minimum.line)
            yield start, Contradicted(RULE.id, start, end, message, minimum.default, name, witness)
