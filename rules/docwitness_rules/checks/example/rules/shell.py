"""A shell example does not do what it shows.

It clones a repository and does not enter it, sets a variable as Windows does, breaks a continued
line, has a typographic dash before an option, or passes pip something that pip does not get.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.snippets import Snippet
from docwitness_rules.verdicts import Contradicted

PAGE = "```sh\ngit clone https://example.org/nn.git\n{}pip install -e .\n```\n"
RULE = Rule(
    "example/shell",
    "warning",
    __doc__,
    (
        Example({"a.md": PAGE.format("")}, (("pip install -e .", None),)),
        Example(
            {"a.md": "```sh\npip install requirements.txt\n```\n"},
            (("requirements.txt", "-r requirements.txt"),),
        ),
        Example({"a.md": PAGE.format("cd nn\n")}),
    ),
)
_START = r"(?m)^[ \t]*+(?:\$ )?"
_PIP = rf"{_START}(?:python3? -m |uv |sudo )?pip3? install "
# The group is the fault. The fix is a template for `expand`.
FAULTS = (
    (
        lazy_regex(rf"{_PIP}(?:-U |--user |--upgrade )?([\w/.-]*requirements[\w-]*+\.txt)"),
        "pip takes this for a package: a file of requirements needs -r",
        r"-r \1",
    ),
    (
        lazy_regex(rf"""{_PIP}(?>[^\s"'#<>]++ ++)*+([\w.\[\]-]++[<>]=?\d[\w.,<>=*]*+)"""),
        "without quotes, the shell takes this version for a redirection",
        r'"\1"',
    ),
    (
        lazy_regex(rf"{_START}export (([A-Za-z_]\w*+) ++= *+)"),
        "the shell allows no space around the = of an assignment",
        r"\2=",
    ),
    (
        lazy_regex(rf"""{_START}[a-z./][^\n#"']* ([\u2013\u2014]-?)(?=[A-Za-z])"""),
        "a typographic dash cannot start an option",
        None,
    ),
    (
        lazy_regex(r"(?m)^[^\n#]* (\\[ \t]++)\n(?=[ \t]*+\S)"),
        "a space after the backslash ends the command here",
        r"\\",
    ),
    (
        lazy_regex(r"""(?m)\\\n[ \t]++(-[^\n#]*[\w"'}])[ \t]*+\n(?=[ \t]++--?[A-Za-z][^\n]*\\$)"""),
        "the command goes on below, so this line needs a backslash",
        r"\1 \\",
    ),
)
PROMPT = lazy_regex(r"(?m)^\$ ")
OUTPUT = lazy_regex(r"(?m)^(?<!\\\n)[^\s$].*+")
WINDOWS_SET = lazy_regex(rf"{_START}(set) [A-Z_][A-Z_\d]*+=")
POSIX = lazy_regex(r"(?i)\b(?:linux|ubuntu|debian|unix|mac|macos|osx)\b")
WINDOWS = lazy_regex(r"(?i)windows|\bcmd\b|shell\b|csh|\w\\\w|%\w++%")
COMMAND = lazy_regex(rf"{_START}([^\s#](?>[^\n#]|(?<=\S)#)*+)")
CLONE = lazy_regex(
    r"git clone(?> ++(?:(?:-b|--branch|--depth|-j) \S++|-[\w=.:-]++))*+"
    r" ++[\w.@:/~-]*/([\w.-]+?)(?:\.git)?/?(?: ++(\w[\w.-]*+))?(?> ++--[\w-]++)*+ *+"
)
# These work on the folder that the shell is in.
INSIDE = lazy_regex(
    r"git (?:checkout|switch|submodule (?:update|init|sync))\b"
    r"|python3? setup\.py|pip3? install (?:-e )?\.(?![\w./])"
)
OTHER_FOLDER = lazy_regex(r"\b(?:mkdir|cd|clone) ")
ENTER = lazy_regex(r"cd (?:\./)?(\w[\w.-]*+)")

# A heading says little of a block that stands several screens below it.
MAX_GAP = 10_000


def check(snippet: Snippet, document: Document) -> Iterator[Contradicted]:
    def finding(match: re.Match[str], message: str, fix: str | None = None) -> Contradicted:
        start = snippet.offset(match.start(1))
        return Contradicted(
            RULE.id, start, start + len(match[1].rstrip(" ") if not fix else match[1]), message, fix
        )

    commands_only = _without_output(snippet.code)
    for pattern, message, fix in FAULTS:
        for match in pattern.finditer(commands_only):
            yield finding(match, message, fix and match.expand(fix))
    if WINDOWS_SET.search(snippet.code) and _is_for_posix(snippet, document):
        for match in WINDOWS_SET.finditer(snippet.code):
            yield finding(match, "a POSIX shell sets a variable with export, not set", "export")
    commands = COMMAND.finditer(snippet.code) if "git clone" in snippet.code else ()
    for first, second in pairwise(commands):
        if clone := CLONE.fullmatch(first[1]):
            folder, entered = clone[2] or clone[1], ENTER.match(second[1])
            # With other folders about, the `cd` may rightly go to one of those.
            is_alone = len(OTHER_FOLDER.findall(snippet.code, 0, first.end())) == 1
            if INSIDE.match(second[1]):
                yield finding(second, f"this runs outside the clone: `cd {folder}` is missing")
            elif entered and entered[1] != folder and is_alone:
                yield finding(second, f"the clone is in {folder}, not in {entered[1]}")


def _without_output(code: str) -> str:
    """Where commands have a prompt, the other lines are what they print."""
    return OUTPUT.sub(lambda line: " " * len(line[0]), code) if PROMPT.search(code) else code


def _is_for_posix(snippet: Snippet, document: Document) -> bool:
    """Many pages tag the commands for Windows as `bash` too, so the heading must tell."""
    headings = document.page.headings
    above = headings[: bisect_left(headings, snippet.start, key=lambda heading: heading.start)][-1:]
    if not above or not POSIX.search(above[0].title) or snippet.start - above[0].start > MAX_GAP:
        return False
    return not WINDOWS.search(document.text, above[0].start, snippet.end)
