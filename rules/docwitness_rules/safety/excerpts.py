"""Spares the slow lexers the lines that cannot bear on whether a place is in a comment."""

import re
from collections.abc import Iterator

from docwitness_rules.code.brackets import balanced
from docwitness_rules.lazy_regex import lazy_regex

# It goes on past `/*/` and `*/*`, as either may open the real comment.
BLOCK_COMMENT = lazy_regex(r"/\*(?>[^*]++|(?<=/)\*|\*(?!/(?!\*)))*+")
CONTINUATION = lazy_regex(r"\\[^\S\n]*+\n")
RAW_STRING = lazy_regex(r'R"[^()\s\\]{0,16}+\(')
# Without a `#`, a backslash, or a character that Python's tokenizer refuses.
_PLAIN_CODE = r"[\w \t.,:;=+*/%@&|^~<>-]++|!="
# It holds no quote and touches none, so inside a long string it could not end that.
_PLAIN_STRING = "|".join(rf"""{q}[^"'\\\n{{}}]*+{q}(?!["'])""" for q in "\"'")
_IN_BRACKETS = balanced(rf"{_PLAIN_CODE}|{_PLAIN_STRING}|\n", "[({[]", "[])}]", 3)
# Whole lines that leave nothing open, and of which none starts with a string.
PLAIN_PYTHON = lazy_regex(
    rf"""(?>(?![ \t]*+\w*+["'])(?>{_PLAIN_CODE}|{_PLAIN_STRING}|{_IN_BRACKETS})*+\n)*+""", re.ASCII
)


def cpp_around(text: str, offsets: list[int]) -> str:
    """The lines at these ascending offsets, and those joined to them. The rest is white space.

    Only three things carry a token over a line break: a block comment, a backslash and a raw
    string. Whatever looks like one counts here, also inside a string. So every line break that is
    left lies between two tokens, however the code around it is read.
    """
    # The first raw string joins all lines after it, as only a lexer can tell where it ends.
    end = raw.start() if (raw := RAW_STRING.search(text)) else len(text)
    joined = CONTINUATION.sub(_on_one_line, BLOCK_COMMENT.sub(_on_one_line, text[:end]))
    parts: list[str] = []
    done = 0
    for offset in offsets:
        if offset >= done:
            start = joined.rfind("\n", 0, offset) + 1
            stop = joined.find("\n", offset) + 1 or len(text)
            parts += " " * (start - done), text[start:stop]
            done = stop
    return "".join(parts)


def _on_one_line(match: re.Match[str]) -> str:
    return match[0].replace("\n", " ")


def python_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that may open or close a comment, a string or a bracket, each with its offset.

    They lose their indentation, which would not add up without the other lines.
    """
    end, is_continued = 0, False
    while end < len(text):
        plain = not is_continued and PLAIN_PYTHON.match(text, end)
        start = plain.end() if plain else end
        end = text.find("\n", start) + 1 or len(text)
        line = text[start:end].lstrip(" \t\f")
        is_continued = line.endswith("\\\n")
        yield end - len(line), line
