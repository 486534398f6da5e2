"""Puts text from a patch into GitHub's Markdown so that it stays text."""

import re

# Control characters, line breaks, and those that reverse the direction of what follows.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# GitHub finds mentions, references, emoji and links after it has undone the escapes.
TRIGGER = re.compile(r"[@#]|:(?=\S)|(?<=\bgh)-|(?<=www)\.", re.I)
WORD_JOINER = "\u2060"


def plain(text: str, most: int = 1000) -> str:
    """Inline text that renders as written, and that notifies and links nobody."""
    defused = TRIGGER.sub(rf"\g<0>{WORD_JOINER}", one_line(text, most).strip())
    return PUNCTUATION.sub(r"\\\g<0>", defused)


def one_line(text: str, most: int) -> str:
    shortened = text if len(text) <= most else f"{text[: most - 1]}…"
    return UNPRINTABLE.sub(" ", shortened)


def fenced(text: str, tag: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{tag}\n{text}\n{fence}"
