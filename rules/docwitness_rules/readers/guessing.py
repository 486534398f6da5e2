"""Tells prose from code by its look, for fragments that show no delimiter."""

import re

from docwitness_rules.readers.parts import Markup, Prose

WORD_RUN = re.compile(r"(?<!\S)[A-Za-z][a-z'-]*+,?(?: [A-Za-z][a-z'-]*+,?){3}")
CODE = re.compile(
    r"""[;{}(\[\\][ \t]*$|^[ \t]*[)\]}"'%]|^[ \t]*[\w.\[\], :]{1,80}[-+*/|]?=|\w\(.{0,200}[,:)]$"""
    r"|^[ \t]*(?:def|class|import|return|raise|assert|yield|let|#include)\b"
    r"|^[ \t]*from \S+ import\b|^[ \t]*(?:if|elif|for|while|with|except)\b.*:$"
)


def looks_like_code(line: str) -> bool:
    return bool(CODE.search(line))


def looks_like_prose(line: str) -> bool:
    return bool(WORD_RUN.search(line)) and not looks_like_code(line)


def guess_prose(text: str, markup: Markup) -> list[Prose]:
    """All of the text if it is mostly sentences, as the inside of a long doc string is."""
    lines = [line for line in text.split("\n") if not line.lstrip().startswith(("#", "//"))]
    if sum(map(looks_like_prose, lines)) <= sum(map(looks_like_code, lines)):
        return []
    return [Prose(0, text, markup, "doc", cut_before=True, cut_after=True)]
