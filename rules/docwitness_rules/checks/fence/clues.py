"""What the content of a code block shows about its language.

A *clue* is a line that hardly another language would have. A *trace* is anything that the
language could have: one is enough to leave the block's tag alone.
"""

import functools
import re
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import blank

_COMMANDS = (
    "sudo|apt|apt-get|brew|conda|pip3?|git|cd|mkdir|cmake|make|ninja|docker|curl|wget|npm|cargo|"
    "bazel|python3?|pytest|cp|mv|rm|ls|tar|chmod|source|echo|uv|scons|adb|mvn|unzip|bash"
)
_C = r"#include\s*+[<\"]|#(?:define|ifn?def|pragma) \w|(?>[\w:<>*&]++ ++)++[*&]*+\w++(?:\(| ?=).*;$"
_CPP = (
    r"template ?<|namespace \w++ \{|using namespace |(?:public|private|protected):$|#include <\w++>"
    r"|.*?(?:\b\w++::~?[A-Za-z_].*[;{]$|\b\w++<[\w:, *]++>\(.*[;{]$|\bnullptr\b.*;$)"
    r"|class \w++(?: : (?:public|private) .*)? \{$"
)
CLUES = {
    "c": _C,
    "cpp": rf"{_CPP}|\.\w++\(.*\);$",
    "python": (
        r"import [\w.]++(?: as \w++)?$|from [\w.]++ import [\w*(]|def \w++\(.*(?::|[(,])$"
        r"|>>> (?!python)\w|r?\"{3}"
        r"|class \w++(?:\(.*\))?:$|(?:for \w.* in|with .*\)|elif|except)(?: .*)?:$"
        r"|[\w.]++(?:\[[^\]]*+\])?(?>, \w++)*+ = \w++\.[\w.]++\(.*\)$"
    ),
    "bash": rf"(?:\$ )?(?:{_COMMANDS}) ++[-\w.~/$\"'][^;]*+$|export [A-Z_]++=|\./[\w./-]++(?: |$)",
    "mlir": (
        r"%[\w#]++(?::\d++)?(?>, %\w++)*+ = \"?\w++\.[\w.]++|(?:\w++\.)?func (?:p\w++ )?@\w++\("
        r"|.*?\b(?:tensor|memref)<[\d?*]++x|\"\w++\.\w++\"\(.*\) ?[:(<{]"
    ),
    "llvm": r"(?:define|declare) .*@[\w.]++\(",
    "tablegen": r"def \w++ ?: ?\w++<|let (?:summary|description|arguments|results) = ",
    "cmake": (
        r"(?i:cmake_minimum_required|add_(?:executable|library|subdirectory)|find_package"
        r"|target_\w++|include_directories) ?\(|set\([A-Z_]++ [^,]"
    ),
    "toml": r"\[\[?(?:[a-z][\w-]*+(?>\.[\w\"-]++)++|package|project|dependencies)\]\]?$",
    "json": r"\"[^\"]++\": *+(?:\"[^\"]*+\"|[\d.]++|true|false|null|[\[{]),?$",
    "xml": r"<\?xml |</[\w:-]++>$",
    "rust": r"(?:pub )?fn \w++[(<]|let mut \w|use \w++::.*;$|impl(?:<| \w)",
    "bibtex": (
        r"(?i)@(?:article|inproceedings|misc|book|software|techreport|phdthesis|incollection"
        r"|manual|online|unpublished) ?\{|(?:title|author|booktitle|journal) *+= *+\{[^\"']"
    ),
    "dockerfile": r"FROM [\w./${}-]++:[\w.${}-]++|(?:RUN|WORKDIR|COPY|ENTRYPOINT) [a-z/.\[]",
    "protobuf": r"syntax = \"proto|message \w++ \{$|(?:optional|repeated) [\w.]++ \w++ = \d++;$",
    "verilog": r"endmodule$|always(?:_ff|_comb)? (?:@|begin)|assign \w.* = .*;$",
    "firrtl": r"(?:circuit|module) \w++ ?:$|(?:input|output|wire|reg) \w++ ?: .*\b[US]Int\b",
    "zig": r"(?:const|var) \w++: [\[*][^;]*+;$|const \w++ = @import\(",
}
TRACES = {
    "c": r";|#\s*+(?:include|define|if|pragma)|^\s*+(?:void|int|struct|enum|typedef|static)\b",
    "python": (
        r"^\s*+(?:import|from|def|class|for|with|if|try|assert|return|print"
        r"|@\w|>>>|In \[|[!%]\w++ [^=])"
        r"(?!.*[;{]$)|^\s*+[\w.\[\]\"', :]++= (?!.*;$)|\A\s*+[\w.]++\((?![^;]*+;)"
    ),
    "bash": (
        rf"^\s*+(?:[$%] |>++ |(?:{_COMMANDS}|export|cat|set|if \[|for \w++ in .*do)\b(?![.(]| =)"
        r"|\.{0,2}/\w"
        r"|[A-Z_][A-Z_\d]*+=|[\w./-]++ ++(?:\S++ ++)?--?[a-zA-Z])|<<-? ?['\"]?[A-Za-z]|"
        r"^[^\"\n]*+\"[^\"\n]*+$|\$[{(\w]|\\$"
    ),
    "mlir": r"[%@^!#][a-zA-Z_\d]|->|\b\w++<|\b[a-z_]++\.[a-z_]|\b[isuf]\d++\b(?!;| =)|\bmodule\b",
    "json": r"\A\s*+(?:[\[{\"\d]|\.\.\.|//|/\*|true|false|null)|\"\s*+:",
    "yaml": r"^\s*+(?:- |[\w\"'./ -]++:(?: |$)|---)",
    "toml": r"^\s*+(?:\[|[\w\".-]++ *+=)",
    "xml": r"<[\w?!/]",
    "cmake": r"^\s*+\w++ ?\((?!.*;$)|\$\{",
    "java": r";",
    "rust": r";|\b(?:fn|impl|struct|enum|let|use)\b",
    "scala": r"\b(?:va[lr]|def|class|object|trait|import|package|case|new)\b|:=|\+=|\w[(.]",
    "javascript": r"\b(?:const|let|var|function|import|export|require)\b|=>|;|\w\(|\A\s*+[\[{]",
    "go": r"\b(?:func|package|import|type|var|const)\b|:=|\w\(",
    "llvm": r"[%@!]\w|\b(?:define|declare)\b|\w<",
    "tablegen": r";|\b(?:def|let|class|include)\b|\w<",
}
TRACES["cpp"] = TRACES["c"] + r"|::|\b(?:class|template|namespace|auto)\b.*[^:]$"
# Clues inside these prove nothing.
COMMENTS = lazy_regex(r"/(?:\*(?s:.*?)(?:\*/|\Z)|(?<!:/)/.*)|#(?<!\S#) .*")
# Longer lines are data, and the start of a block shows its language.
MAX_LINE = 300
MAX_LINES = 400


class Clue(NamedTuple):
    language: str
    lines: int
    offset: int  # of the first such line, in the block's text


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def code_of(text: str) -> str:
    """The text with comments blanked, which keeps offsets."""
    return COMMENTS.sub(lambda comment: blank(comment[0]), text)


def clues_in(code: str) -> dict[str, Clue]:
    found: dict[str, Clue] = {}
    offset = 0
    for line in code.split("\n")[:MAX_LINES]:
        if 0 < len(content := line.strip()) <= MAX_LINE:
            for language, pattern in CLUES.items():
                if _compiled(pattern).match(content):
                    clue = found.get(language) or Clue(language, 0, offset)
                    found[language] = clue._replace(lines=clue.lines + 1)
        offset += len(line) + 1
    if "cpp" in found and "c" in found:
        found["cpp"] = found["cpp"]._replace(lines=found["cpp"].lines + found.pop("c").lines)
    return found


def strongest(clues: dict[str, Clue]) -> Clue | None:
    """The language that the clues agree on, if they do."""
    ranked = sorted(clues.values(), key=lambda clue: -clue.lines)
    if ranked and ranked[0].lines > 2 * sum(clue.lines for clue in ranked[1:]):
        return ranked[0]
    return None


def has_trace(language: str, code: str) -> bool:
    lines = [line[:MAX_LINE].rstrip() for line in code.split("\n", MAX_LINES)[:MAX_LINES]]
    return bool(_compiled(TRACES[language]).search("\n".join(filter(None, lines))))


def cpp_syntax(code: str) -> int | None:
    """Where code that could be C has something that only C++ allows."""
    only_cpp = _compiled(
        r"(?<![\w\[])\w++::[~A-Za-z_]\w*+(?![^\[\n]{0,80}\]\])|"
        r"\btemplate ?<|(?<!\w)\w++<[\w:, *]{1,60}+>(?:\(| \w++ ?[;=(])"
        r"|^ *+(?:using namespace \w|namespace \w++ \{|class \w++.{0,80}\{|public:)|#include <\w++>"
    )
    unquoted = re.sub(r'"[^"\n]*+"', lambda string: " " * len(string[0]), code)
    match = only_cpp.search(unquoted)
    return match.start() if match else None
