"""Comments that start with `#`, and Python's docstrings."""

import functools
import re

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.guessing import guess_docstring, is_bare_sentence
from docwitness_rules.text.markers import without_markers
from docwitness_rules.text.parts import Prose

_RUN = r"#[^\n]*+(?>\n[ \t]*+#[^\n]*+)*+"
_SHORT_STRING = r""""(?>[^"\\\n]++|\\(?s:.))*+"?|'(?>[^'\\\n]++|\\(?s:.))*+'?"""
# Escapes are read only where one may hide a quote: `re` finds one character faster than two.
LONG_STRING = "|".join(
    rf"{q * 3}(?>[^{q}]++(?<!\\)|(?>[^{q}\\]++|\\(?s:.)?)++|{q}(?!{q * 2}))*+(?:{q * 3}|\Z)"
    for q in "\"'"
)
# Since Python 3.12, a field of an f-string may hold the quote that the string ends with.
_F_STRING = "|".join(
    rf"(?:(?<=\b[fF])|(?<=\brf|\bfr)){q}(?>[^{q}{{\\\n]++|\\(?s:.)|\{{\{{|\{{[^{{}}\n]*+\}})*+{q}"
    for q in "\"'"
)
# With a third range, `re` looks a character up in a table, which is twice as fast.
_PYTHON_CODE = r"""[^#"'\0]"""
# Most strings, which end in the same place whatever their prefix.
_PLAIN_STRING = "|".join(rf"{q}[^{q}{{\\\n]++{q}" for q in "\"'")
PYTHON = lazy_regex(
    rf"""(?>{_PYTHON_CODE}++|{_PLAIN_STRING}|\0|(?!\"\"\"|''')(?:{_F_STRING}|{_SHORT_STRING}))*+"""
    rf"(?:(?P<passage>{_RUN}|{LONG_STRING})|\Z)"
)
# Its lines are data. The limit keeps a `<<` that opens none from costing a search to the end.
_HERE_DOCUMENT = (
    r"""<<-? ?['"]?(?P<end>[A-Z_]{1,30}+)[^\n]{0,200}+"""
    r"""(?:\n[^\n]{0,500}+){0,300}?\n\t*+(?P=end)(?!\S)"""
)
# Strings that may span lines. In a shell only a value does, since a lone quote may be no string's.
STRINGS = {
    "shell": rf"""{LONG_STRING}|(?<==)(?:"(?>[^"\\]++|\\(?s:.))*+"|'[^']*+')""",
    "cmake": r""""(?>[^"\\]++|\\(?s:.))*+"|\\.|\[(?P<level>=*+)\[(?s:.*?)(?:\](?P=level)\]|\Z)""",
}
MARKERS = lazy_regex(r"(\n[ \t]*+#++:?)")
TRIPLE_QUOTE = lazy_regex("\"\"\"|'''")
TRAILING_COMMENT = lazy_regex(r"(?:^|(?<!\s)\s++)#.*")
KEY = lazy_regex(r"""(?:["'].*["']|\d++):""")
SHORT_DOCSTRING = lazy_regex(r""":\n[ \t]++("[^"\n]++"|'[^'\n]++')[ \t]*+(?=[\n#]|\Z)""")
# Room for two long lines.
LOOK_BACK = 400
STRING_PREFIXES = ("", "r", "u", "R", "U")


def _comment(match: re.Match[str]) -> Prose:
    return Prose(
        match.start("passage"), without_markers(match["passage"], MARKERS), "plain", "comment"
    )


@functools.cache
def _script(strings: str) -> re.Pattern[str]:
    """In a shell, YAML or CMake, `#` starts a comment only at the start of a word."""
    literals = rf"""{_HERE_DOCUMENT}|"[^"\n]*+"|(?<!\w)'[^'\n]*+'"""
    if strings in STRINGS:
        literals = f"{STRINGS[strings]}|{literals}"
    return re.compile(
        rf"""(?>(?:[^#"'<\[\\]++|{literals}|["'<\[\\]|(?<=\S)#)*)(?:(?P<passage>{_RUN})|\Z)"""
    )


def read_script_comments(text: str, strings: str = "") -> list[Prose]:
    """Without `strings`, as for a fragment that may start in a string, no string spans lines."""
    return [_comment(match) for match in _script(strings).finditer(text) if match["passage"]]


def read_long_strings(text: str) -> list[tuple[int, str]]:
    """The offset and the content of each string in triple quotes, docstring or not."""
    found = ((x.start("passage"), x["passage"]) for x in PYTHON.finditer(text) if x["passage"])
    return [(start + 3, source[3:-3]) for start, source in found if source[0] != "#"]


def read_python(text: str, fragment: bool, cut: bool) -> list[Prose]:
    passages, resume = _opening_docstring(text) if cut else ([], 0)
    has_short_docstrings = SHORT_DOCSTRING.search(text)
    for match in PYTHON.finditer(text, resume):
        if has_short_docstrings:
            code_end = match.start("passage") if match["passage"] else match.end()
            passages += _short_docstrings(text, match.start(), code_end)
        if not (source := match["passage"]):
            continue
        if source[0] == "#":
            passages.append(_comment(match))
        elif _stands_alone(text, match.start("passage")):
            closed = len(source) >= 6 and source.endswith(source[:3])
            body = "   " + (source[3:-3] if closed else source[3:])
            cut_after = fragment and not closed
            passages.append(
                Prose(match.start("passage"), body, "docstring", "doc", False, cut_after)
            )
    return passages


def _short_docstrings(text: str, start: int, end: int) -> list[Prose]:
    """Those in single quotes, between these offsets."""
    return [
        Prose(match.start(1), " " + match[1][1:-1], "docstring", "doc")
        for match in SHORT_DOCSTRING.finditer(text, start, end)
        if _before(text, match.start())[0].startswith(("def ", "async def ", "class "))
    ]


def _before(text: str, offset: int) -> tuple[str, str]:
    """The text before an offset on its line, and the last line above that is not blank."""
    above, _, same = text[max(offset - LOOK_BACK, 0) : offset].rpartition("\n")
    return same.strip(), above.rstrip().rpartition("\n")[2].strip()


def _stands_alone(text: str, offset: int) -> bool:
    """Whether a string is a statement of its own, and not a value."""
    same, above = _before(text, offset)
    if same not in STRING_PREFIXES:
        return same.startswith(("def ", "class ")) and same.rstrip("ru ").endswith(":")
    code = TRAILING_COMMENT.sub("", above) if "#" in above else above
    return not (code.endswith(("(", ",", "=", "\\", "[", "+", "%")) or KEY.fullmatch(code))


def _opening_docstring(text: str) -> tuple[list[Prose], int]:
    """The docstring that a fragment starts in the middle of, and where its code resumes."""
    quote = TRIPLE_QUOTE.search(text)
    if quote is None:
        guessed = guess_docstring(text)
        return guessed, len(text) if guessed else 0
    same, above = _before(text, quote.start())
    after = text[quote.end() :].partition("\n")[0].strip()
    if any(map(is_bare_sentence, text[: quote.start()].split("\n"))):
        opens = False
    elif same in STRING_PREFIXES and not after:
        below = text[quote.end() :].lstrip().partition("\n")[0]
        signature = above.endswith(":") and (")" in above or above.startswith("class "))
        opens = bool(same) or signature or above.startswith("#") or above.endswith(("(", "="))
        opens = opens or is_bare_sentence(below)
    else:
        opens = not after.startswith((")", ",", ".", "%", "#")) and bool(after)
        opens = opens or same.rstrip("rbf ").endswith(("=", "(", ",", "return"))
    if opens:
        return [], 0
    inside = text[: quote.start()]
    is_value = after.startswith((")", ",", ".", "%")) or inside.count(";") > 1
    return [] if is_value else [Prose(0, inside, "docstring", "doc", cut_before=True)], quote.end()
