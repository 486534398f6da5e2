"""Documentation in the string literals of C++: op schemas, and the docstrings of Python bindings.

Most strings are data, so one counts only if its delimiter, its name or the call that takes it
says that it is documentation.
"""

import re
from collections.abc import Callable, Iterator

from docwitness_rules.languages import Markup
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.searching import Searcher
from docwitness_rules.text.guessing import looks_like_prose
from docwitness_rules.text.parts import Prose, blank, blanked

_RAW_END = r'\)(?P=delimiter)"'
_RAW = (
    r'(?:u8)?R"(?P<delimiter>[^()\s\\"]{0,16})\('
    rf"(?P<raw>(?>[^)]++|(?!{_RAW_END})\))*+)(?:{_RAW_END})?"
)
PLAIN_STRING = r'"(?P<plain>(?>[^"\\\n]++|\\(?s:.))*+)"?'
CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
LITERAL = lazy_regex(rf"\s*+(?:{_RAW}|{PLAIN_STRING})")
OPENINGS = 'u8R"', 'R"', '"'
# A literal that stands alone and has no space is no documentation.
_ONE_WORD = r'(?<!R)"[^"\\\n ]*+"(?!\s*+(?:u8)?R?")'
_CODE = rf"""[^(){{}}"']++|{_ONE_WORD}|{CHARACTER}|'"""
_FLAT_BRACKETS = rf"[({{](?>{_CODE})*+[)}}]"
_BRACKETS = rf"[({{](?>{_CODE}|{_FLAT_BRACKETS})*+[)}}]"
# Up to the next other string, or bracket that may hold one.
NEXT_TOKEN = lazy_regex(rf"(?>{_CODE}|{_BRACKETS})*+(?s:(.))")

# `DOC`, `pbdoc`, `mydelimiter` as pybind11's manual has it, and their like.
_DOC_DELIMITER = r"\w{0,13}doc(?:s|str(?:ing)?)?_*|rst|mydelimiter"
DOC_DELIMITER = lazy_regex(_DOC_DELIMITER, re.IGNORECASE)
DOC_CLOSING = lazy_regex(rf'\)(?P<delimiter>(?i:{_DOC_DELIMITER}))"')
# The word `doc` in `relu_doc`, `kReluDoc`, `RELU_DOC`, `m.doc()` or `attr("__doc__")`.
_DOC_WORD = r"(?:(?<![A-Za-z])(?:doc|DOC)|Doc)(?i:s|_?str(?:ing)?|umentation)?(?![a-z])"
DOC_VARIABLE = lazy_regex(rf'{_DOC_WORD}\w*+(?:\[\]|\(\)|"\))?\s*+=\Z')
DOC_CALL = lazy_regex(r"\b(?:[Ss]et_?)?(?:[Dd]oc(?:_?[Ss]tring)?|describe|PyDoc_STR(?:VAR)?)\Z")
LONGEST_CALL = len("set_doc_string")
# Of pybind11 and nanobind. Each takes a name first, and a docstring among the other arguments.
BINDING_CALL = lazy_regex(
    r"(?:(?:\.|->)\s*+(?:def(?:_\w++)?|value)|\b(?:class_|enum_)\s*+<[^;{}]*>(?:\s*+\w++)?)\Z"
)
BINDING_MARK = rb"pybind11|PYBIND11|nanobind|NB_MODULE| py::| nb::|PyDoc_STR"
# Of the op schemas of ONNX and Caffe2, which take a description after a name.
SCHEMA_CALL = lazy_regex(r"\.\s*+(?:Input|Output|Attr|Arg|TypeConstraint)\Z")
SCHEMA_MARK = rb"OpSchema|OPERATOR_SCHEMA"
# Any other file needs this second pass only if a word for "doc" stands just before a string.
DOC_HINTS = (
    rb'(?:[dD]oc|DOC|\.describe)\w*(?:\[\]|\(\)|"\))?\s*[=(]\s*(?:u8)?R?"',
    rf'R"(?i:{_DOC_DELIMITER})\('.encode(),
)
MARKS = Searcher([BINDING_MARK, SCHEMA_MARK, *DOC_HINTS], literal=False)

SPHINX_LINE = lazy_regex(r"(?m)\n[ \t]*+(?::param |Args: *+$|\.\. [\w-]++::)")
OPENS_A_LITERAL = lazy_regex(r"(?m):: *+$")
TWO_WORDS = lazy_regex(r"[A-Za-z][,.:]?\s++[A-Za-z]")
ESCAPE = lazy_regex(r"\\(?s:.)")
# Room for the name of a call or a variable, with template arguments.
LOOK_BACK = 300


def read_doc_strings(text: str, comments: list[Prose], fragment: bool) -> list[Prose]:
    marks = MARKS.found_in(text.encode(errors="replace"))
    # A fragment seldom shows which library its `.def` belongs to.
    binds = BINDING_MARK in marks or (fragment and ".def" in text)
    calls = [BINDING_CALL] * binds + [SCHEMA_CALL] * (SCHEMA_MARK in marks)
    if not (calls or marks):
        return []
    code = blanked(text, [(comment.start, comment.end) for comment in comments])
    passages = []
    for literals, bracket in _strings(code):
        first, last = literals[0], literals[-1]
        if len(literals) == 1 and first["plain"] is not None and " " not in first["plain"]:
            continue
        before, after = _before(code, first.start()), _after(code, last.end())
        callee = _before(code, bracket) if bracket is not None and code[bracket] == "(" else ""
        is_doc: Callable[[str], object] | None
        if DOC_DELIMITER.fullmatch(first["delimiter"] or ""):
            is_doc = _is_no_data
        elif before.endswith(",") and after in ",)" and any(c.search(callee) for c in calls):
            is_doc = TWO_WORDS.search
        elif before.endswith(("(", ",")):
            is_doc = _is_prose if DOC_CALL.search(callee, len(callee) - LONGEST_CALL) else None
        else:
            is_doc = _is_prose if before.endswith("=") and DOC_VARIABLE.search(before) else None
        if is_doc and is_doc(body := _content(code, literals)):
            cut_after = after == "+" or (fragment and not after)
            start, markup = _span(first)[0], _markup(body, binds)
            passages.append(Prose(start, body, markup, "string", before.endswith("+"), cut_after))
    return passages


def opening_doc_string(text: str) -> list[Prose]:
    """The raw string that a fragment starts in the middle of, if its end shows it to be a doc."""
    close = DOC_CLOSING.search(text)
    if not close or f'R"{close["delimiter"]}(' in text[: close.start()]:
        return []
    body = text[: close.start()]
    markup = _markup(body, binds=close["delimiter"] == "pbdoc")
    return [Prose(0, body + blank(close[0]), markup, "string", cut_before=True)]


def _strings(code: str) -> Iterator[tuple[list[re.Match[str]], int | None]]:
    """Each run of adjacent literals, and where the innermost bracket around it opens."""
    brackets: list[int] = []
    position = 0
    while token := NEXT_TOKEN.match(code, position):
        position = token.end()
        if token[1] in "({":
            brackets.append(position - 1)
        elif token[1] in ")}":
            del brackets[-1:]
        else:
            prefixes = (len(opening) for opening in OPENINGS if token[0].endswith(opening))
            literals, at = [], position - next(prefixes)
            while literal := LITERAL.match(code, at):
                literals.append(literal)
                position = at = literal.end()
            if literals:
                yield literals, brackets[-1] if brackets else None


def _before(code: str, offset: int) -> str:
    return code[max(offset - LOOK_BACK, 0) : offset].rstrip()


def _after(code: str, offset: int) -> str:
    return code[offset : offset + LOOK_BACK].lstrip()[:1]


def _span(literal: re.Match[str]) -> tuple[int, int]:
    return literal.span("plain" if literal["raw"] is None else "raw")


def _content(code: str, literals: list[re.Match[str]]) -> str:
    """From the first character of the string to its last, with quotes and escapes masked."""
    parts: list[str] = []
    done = None
    for literal in literals:
        start, end = _span(literal)
        part = literal["raw"] or ESCAPE.sub(_unescaped, literal["plain"] or "")
        if done is not None:
            gap = blank(code[done:start])
            if "\n" in gap and parts[-1].endswith("\n"):
                parts[-1] = parts[-1][:-1] + " "
            elif parts[-1][-1:].isalnum() and part[:1].isalnum():
                # The halves of a word that is split between two literals are no words.
                gap = f"_{gap[1:-1]}_"
            parts.append(gap)
        parts.append(part)
        done = end
    return "".join(parts)


def _unescaped(escape: re.Match[str]) -> str:
    """As wide as the escape. An escaped line break becomes a real one, for the markup's sake."""
    return {"n": " \n", "\n": " \n", "t": "  ", "r": "  ", '"': ' "'}.get(escape[0][1], escape[0])


def _is_no_data(body: str) -> bool:
    return not body.lstrip().startswith(('{"', "<?", "[{"))


def _is_prose(body: str) -> bool:
    """A `doc` may also be a document of JSON or XML."""
    return not body.lstrip().startswith(("{", "<", "[")) and any(
        map(looks_like_prose, body.split("\n"))
    )


def _markup(body: str, binds: bool) -> Markup:
    is_sphinx = binds or SPHINX_LINE.search(f"\n{body}") or OPENS_A_LITERAL.search(body)
    return "docstring" if is_sphinx else "markdown"
