"""Comments of C and the languages that borrowed them, and TableGen's descriptions."""

import functools
import re

from docwitness_rules.languages import LANGUAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.guessing import guess_prose
from docwitness_rules.text.markers import without_markers
from docwitness_rules.text.parts import Prose, blank

_STRING = r'"(?>[^"\\\n]++|\\(?s:.))*+"?'
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'|'"
_RAW_STRING = r'(?<=R)"(?P<raw>[^()\s\\"]{0,16})\((?>[^)]++|\)(?!(?P=raw)"))*+(?:\)(?P=raw)")?'
_TEXT_BLOCK = r'"""(?s:.*?)(?:"""|\Z)'
_VERBATIM_STRING = r'(?:(?<=@)|(?<=@\$))"(?>[^"]++|"")*+"?'
_SINGLE_QUOTED = r"'(?>[^'\\\n]++|\\.)*+'?"
_LONG_SINGLE_QUOTED = r"'''(?s:.*?)(?:'''|\Z)"
_RUST_STRING = (
    r'(?<=r)(?P<hashes>#{0,255}+)"(?s:.*?)(?:"(?P=hashes)|\Z)|#|"(?>[^"\\]++|\\(?s:.))*+"?'
)
# The characters that may open a literal, and the literals.
STRINGS = {
    "c": ("\"'", f"{_STRING}|{_CHARACTER}"),
    "cpp": ("\"'", f"{_RAW_STRING}|{_STRING}|{_CHARACTER}"),
    "csharp": ("\"'", f"{_VERBATIM_STRING}|{_TEXT_BLOCK}|{_STRING}|{_CHARACTER}"),
    "java": ("\"'", f"{_TEXT_BLOCK}|{_STRING}|{_CHARACTER}"),
    "groovy": ("\"'", f"{_TEXT_BLOCK}|{_STRING}|{_LONG_SINGLE_QUOTED}|{_SINGLE_QUOTED}"),
    "rust": ("\"'#", f"{_RUST_STRING}|{_CHARACTER}"),
    "javascript": ("\"'`", rf"{_STRING}|{_SINGLE_QUOTED}|`(?>[^`\\]++|\\(?s:.))*+`?"),
    "go": ("\"'`", rf"{_STRING}|{_CHARACTER}|`[^`]*+`?"),
}
_LINE_RUN = r"//(?:[/!][^\n]*+(?>\n[ \t]*+//[/!][^\n]*+)*+|[^\n]*+(?>\n[ \t]*+//(?![/!])[^\n]*+)*+)"
_BLOCK = r"/\*(?>[^*]++|\*(?!/))*+(?:\*/)?"
COMMENT = rf"//[^\n]*+|{_BLOCK}"
CODE_FIELD = r"\[\{(?>[^}]++|\}(?!\]))*+(?:\}\])?"
# Doxygen lets comments nest, so that the code on a page can have its own. One level does for that.
_PAGE_BLOCK = r"/\*(?>[^/*]++|/\*[ *](?>[^*/\n]++|\*(?!/)|/(?!\*))*+\*/|/|\*(?!/))*+(?:\*/|\Z)"
LINE_MARKERS = lazy_regex(r"(\n[ \t]*+//[/!]*+<?)")
BLOCK_MARKERS = lazy_regex(r"(\n(?:[ \t]*+\*++(?=[\s@\\]|\Z)|(?<=\A\n)/\*[*!]*<?(?!/)))")
STAR_LINES = lazy_regex(r"(?>[ \t]*+\*(?:[ \t][^\n]*+)?(?:\n|\Z))++")
TABLEGEN_FIELD = lazy_regex(r"(?i)(?:description|summary|doc\w*)\s*=\s*\Z")
# These bound a look back, which would otherwise cost the length of the file for each comment.
MAX_INDENT, MAX_FIELD_NAME = 200, 60
# TableGen joins strings with this.
PASTED = lazy_regex(r"\s*+#")


@functools.cache
def _scanner(language: str) -> re.Pattern[str]:
    """Each match skips code and literals inside the regex engine, and ends with one passage."""
    if language == "tablegen":
        skip = rf'[^/"\[]++|(?<!summary = ){_STRING}|/(?![/*])|\[(?!\{{)'
        passage = rf"{_LINE_RUN}|{_BLOCK}|{CODE_FIELD}|{_STRING}"
    else:
        quotes, literals = STRINGS[LANGUAGES[language].strings]
        block = _PAGE_BLOCK if language == "doxygen" else _BLOCK
        skip, passage = rf"[^/{quotes}]++|{literals}|/(?![/*])", f"{_LINE_RUN}|{block}"
    return re.compile(rf"(?>(?:{skip})*)(?:(?P<passage>{passage})|\Z)")


def read_slash_comments(text: str, language: str, fragment: bool, cut: bool) -> list[Prose]:
    passages = _opening_passage(text, language) if cut else []
    for match in _scanner(language).finditer(text, passages[0].end if passages else 0):
        if source := match["passage"]:
            start = match.start("passage")
            if source[0] == "/":
                passages.append(_comment(source, start, language, text, fragment, cut))
            else:
                passages += _tablegen_field(source, start, text, fragment)
    return passages


def _comment(source: str, start: int, language: str, text: str, fragment: bool, cut: bool) -> Prose:
    documents = source[2:3] in ("!", source[1])
    markup = LANGUAGES[language].markup if documents else "plain"
    if source[1] == "/":
        masked = without_markers(source, LINE_MARKERS)
        cut_before = cut and start < MAX_INDENT and not text[:start].strip()
        cut_after = fragment and start + len(source) >= len(text) - 1
    else:
        closed = len(source) > 3 and source.endswith("*/")
        masked = without_markers(source[:-2] + "  " if closed else source, BLOCK_MARKERS)
        cut_before, cut_after = False, fragment and not closed
    return Prose(start, masked, markup, "doc" if documents else "comment", cut_before, cut_after)


def _tablegen_field(source: str, start: int, text: str, fragment: bool) -> list[Prose]:
    if not TABLEGEN_FIELD.search(text, max(start - MAX_FIELD_NAME, 0), start):
        # Other `[{ }]` fields hold C++.
        inner = read_slash_comments(source[2:], "cpp", False, False)
        return [part._replace(start=part.start + start + 2) for part in inner]
    if source[0] == '"':
        return [Prose(start, " " + source[1:].removesuffix('"'), "markdown", "doc")]
    body = source[2:].removesuffix("}]")
    goes_on = bool(PASTED.match(text, start + len(source))) or (fragment and source[-2:] != "}]")
    return [Prose(start, "  " + body, "markdown", "doc", False, goes_on)]


def _opening_passage(text: str, language: str) -> list[Prose]:
    """The comment or description that a fragment starts in the middle of."""
    if language == "tablegen":
        close, opening = text.find("}]"), text.find("[{")
        if close >= 0 and not 0 <= opening < close:
            guessed = guess_prose(text[:close], "markdown")
            if "```" in text[:close] or guessed:
                return [Prose(0, text[:close], "markdown", "doc", cut_before=True)]
        elif opening < 0 and (guessed := guess_prose(text, "markdown")):
            return guessed
    close, opening = text.find("*/"), text.find("/*")
    line_start = text.rfind("\n", 0, max(close, 0)) + 1
    quoted = '"' in text[line_start:close] and '"' in text[close:].partition("\n")[0]
    if (
        close >= 0
        and not 0 <= opening < close
        and not quoted
        and "//" not in text[line_start:close]
    ):
        masked = without_markers(text[:close], BLOCK_MARKERS) + blank("*/")
        return [Prose(0, masked, "doxygen", "doc", cut_before=True)]
    if (stars := STAR_LINES.match(text)) and stars.end() == len(text):
        return [Prose(0, without_markers(text, BLOCK_MARKERS), "doxygen", "doc", True, True)]
    return guess_prose(text, "doxygen") if opening < 0 and ";" not in text else []
