"""The flags of a program. Those of C++ and of shell scripts are found by patterns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docwitness_rules.code.options.records import Option, Program
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# A branch of a `case`, or the end of a test.
SHELL_FLAG = lazy_regex(
    r"(?<![\w-])(--\w[\w-]*+|-[A-Za-z])[\"']?"
    r"(?=(?:=?\*)?(?> *+\|[\s\\]*+[\w=*\"'-]++){0,9}+ *+\)| ++\])"
)
GETOPTS = lazy_regex(r"\bgetopts ++[\"']?([\w:]++)[\"' ]")
REJECTS_OTHERS = lazy_regex(
    r"(?is)\s(?:-{0,2}\*|\\\?)\s*+\)"
    r"(?>(?!;;).){0,200}?(?:unknown|unrecogni|invalid|usage|exit [1-9])"
)
# It hands its arguments on, or has a branch with a wildcard.
PASSES_ON = lazy_regex(
    r"(?m)(?<! in )(?<! in \")\$\{?[@*]|\s--?[\w-]*(?:\*|[?\[][\w\]-]*+)\s*\)(?<!=\*\))"
    r"|\bgetopts \S*-"
)
# Of gflags and Abseil, and of LLVM.
CPP_FLAG = lazy_regex(
    r"(?:\bDEFINE_[a-z]\w++\(\s*+|\bABSL_FLAG\([^,]{1,80}+,\s*+)(\w++)(?:,\s*+([^,()]++),)?"
    r"|\bcl::(?:opt|list|alias)\b[^;(){}\"]{0,200}+[({]\s*+\"([\w-]++)\""
    r"(?:(?>[^;\"]|\"[^\"]*+\"){0,600}?cl::init\(([^()]*+)\))?"
)
REST_OF_STATEMENT = lazy_regex(r'(?>[^;"]|"(?>[^"\\\n]|\\.)*+"){0,600}+')
CPP_LITERAL = lazy_regex(r'(-?[\d.]++|true|false)|"([^"\\]*+)"')
# Any other library: a call that is named after arguments, options or flags.
SOME_FLAG = lazy_regex(
    r"(?i)(?:arg(?:ument)?|opt(?:ion)?|flag)s?\(\s*+(?:name=)?(?:[\"']-\w(?:[\"'], *+[\"']|,))?"
    r"[\"']?(?<=[\"',])(--\w[\w-]*+)"
)
PARSES_FLAGS = lazy_regex(
    r"add_argument|option\(|DEFINE_|Fire\(|typer\.|click\.|parse_(?:arg|opt)|get_args\(\)|parser\(\)"
    r"|import (?:main|cli)\b"
)
# A script that counts its arguments, and ends if there is none.
COUNTS_ARGUMENTS = lazy_regex(
    r"(?m)^(?: {4}|\t)?if (?:\(?len\(sys\.argv\) *+(?:(?:!=|<) *+[2-9]|(?:==|<=) *+1)\)?:"
    r"|\[\[? *+\"?\$#\"? (?:-(?:ne|lt) [1-9]|-eq 0) *+\]\]?[;\s]++then)"
    r"\s*+(?>(?:print|echo|usage|sys\.stderr).*+\n\s*+){0,9}+(?:sys\.)?exit\b"
)


@Fact
def program(document: Document) -> Program:
    text, found = document.text, Program()
    if document.language == "shell":
        found = _shell(document)
    elif document.language == "cpp":
        found = _cpp(document)
    elif document.language == "python" and PARSES_FLAGS.search(text):
        from docwitness_rules.code.options.calls import parse_python
        from docwitness_rules.code.options.python_flags import PythonProgram

        if tree := parse_python(text):
            found = PythonProgram(document, tree).read()
    if "--" in text:
        known = {flag.name for flag in found.flags}
        matches = (match for match in SOME_FLAG.finditer(text) if match[1] not in known)
        if more := tuple(Option(m[1], document.line_of(m.start(1))) for m in matches):
            found = Program(found.flags + more)
    guard = COUNTS_ARGUMENTS.search(text)
    return found._replace(needs_argument=document.line_of(guard.start())) if guard else found


def _shell(document: Document) -> Program:
    text = document.text
    found = [(match.start(), match[1]) for match in SHELL_FLAG.finditer(text)]
    found += [(m.start(), f"-{c}") for m in GETOPTS.finditer(text) for c in m[1] if c != ":"]
    if not found:
        return Program()
    # Only the `case` that has the flags can refuse others.
    last_case = text[max(found)[0] :].partition("esac")[0]
    is_closed = REJECTS_OTHERS.search(last_case) and not PASSES_ON.search(text)
    flags = tuple(Option(name, document.line_of(start)) for start, name in found)
    return Program(flags, "nobody" if is_closed else "unknown", abbreviates="getopt " in text)


def _cpp(document: Document) -> Program:
    flags, text = [], document.text
    matches = list(CPP_FLAG.finditer(text))
    for match in matches:
        literal = CPP_LITERAL.fullmatch((match[2] or match[4] or "").strip())
        default = literal and (literal[1] or literal[2])
        rest = REST_OF_STATEMENT.match(text, match.start())
        line = document.line_of(match.start(1 if match[1] else 3))
        flags.append(Option(f"--{match[1] or match[3]}", line, default, rest and rest.span()))
    # Each library that is linked in registers flags of its own, and LLVM has hundreds.
    is_gflags = matches and all(match[1] for match in matches)
    return Program(tuple(flags), "modules" if is_gflags else "unknown")
