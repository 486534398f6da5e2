"""Backticks that do not pair, so that they are shown, or turn the prose after them into code."""

import re
from bisect import bisect_right
from collections import defaultdict

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst, Span
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_inline import Inline

RULE = Rule(
    "markup/backticks",
    "warning",
    __doc__,
    (
        Example({"use.md": "Run `make`` first.\n"}, (("`make``", None),)),
        Example({"use.rst": "It takes ``Tensor``s.\n"}, (("``Tensor``s.", None),)),
        Example({"use.md": "Type `` ` ``: press the ` key.\n"}),
    ),
)
TICKS = lazy_regex(r"`++")
# Escaped, or the character itself is meant.
MENTIONED = lazy_regex(
    r"""(?<=\\)`|(?<=['"(])`++(?=['")])|(?<!\S)`(?= (?:key|char|symbol))"""
    # Verilog's directives start with one.
    r"|(?<!\S)`(?=(?:include|define|undef|ifn?def|elsif|else|endif|timescale)\b)"
)
# The quotes of TeX, and of GNU's messages.
QUOTED = lazy_regex(r"``[^`'\n]++''|`[^`'\n]{1,40}+'(?!\w)")
# The wording of the BSD licence is not the project's to change.
LICENCE = "``AS IS''"
# It lies within one paragraph or cell, and so its backticks pair.
SIMPLE_SPAN = lazy_regex(r"`(?<![`\\]`)[^`\n|]++`(?!`)")
WORD = lazy_regex(r"\S{0,60}+")


@needs("`")
def in_rst(text: Rst) -> Findings:
    if "`" not in text.unexplained:
        return
    for (start, end), inlines in text.inlines.items():
        if text.text.startswith((">>", "```"), start) or LICENCE in text.text[start:end]:
            continue
        for inline in (*inlines, Inline("literal", end, end)):
            if stray := _stray(text.text, start, inline.start):
                message = "reST does not read these backticks as markup, and shows them"
                yield text.finding(RULE, _word(text.text, stray.start()), message)
            elif problem := _problem(inline):
                yield text.finding(RULE, _word(text.text, inline.start), problem)
            elif inline.kind != "unclosed":
                start = inline.end
                continue
            break


def _stray(text: str, start: int, end: int) -> re.Match[str] | None:
    runs = TICKS.finditer(text, start, end)
    return next((run for run in runs if not MENTIONED.match(text, run.start())), None)


def _problem(inline: Inline) -> str | None:
    rule = "closing backticks come after text, and before a space or punctuation"
    if inline.kind == "unclosed":
        return f"this markup is never closed: {rule}"
    if inline.kind != "literal":
        return f"this markup runs on: {rule}" if re.search(r"(?<!\\)`", inline.content) else None
    if "``" in inline.content.strip("`"):
        return f"this literal runs on: {rule}"
    # A literal may show backticks, as in a sample of a role, but then they pair.
    is_wrapped = inline.content.startswith("`") and inline.content.endswith("`")
    if inline.content.strip("`") and (is_wrapped or _has_odd_ticks(inline.content)):
        return "a literal takes two backticks on each side"
    return None


def _has_odd_ticks(literal: str) -> bool:
    return sum(not MENTIONED.match(literal, x.start()) for x in re.finditer("`", literal)) % 2 == 1


@needs("`")
def in_markdown(text: Marked) -> Findings:
    if "`" not in SIMPLE_SPAN.sub("", text.text):
        return
    parts = [(paragraph.start, paragraph.text) for paragraph in text.page.paragraphs]
    # Elsewhere these count as paragraphs already.
    if text.is_page:
        tables = text.page.tables if text.splits_code_spans else []
        parts += [cell for t in tables for row in (t.header, *t.rows) for cell in row]
        parts += [(heading.start, heading.title) for heading in text.page.headings]
    for start, part in parts:
        offset = start - text.prose.start
        # The page also has the comments in its code blocks, which are blanked here.
        if (
            "`" in part
            and text.text.startswith(part, offset)
            and (at := _unpaired(part)) is not None
            and not (text.is_docstring and ">>> " in part[:at])
        ):
            message = "a backtick here has no partner, and is shown"
            yield text.finding(RULE, _word(text.text, offset + at), message)


def _unpaired(paragraph: str) -> int | None:
    """CommonMark closes a run of backticks with the next that is as long."""
    runs = list(TICKS.finditer(paragraph))
    by_length = defaultdict(list)
    for run in runs:
        by_length[len(run[0])].append(run.start())
    done, suspect = 0, None
    for run in runs:
        if run.start() < done or paragraph.endswith("\\", 0, run.start()):
            continue
        alike = by_length[len(run[0])]
        if (partner := bisect_right(alike, run.start())) < len(alike):
            done = alike[partner] + len(run[0])
            # A span that starts or ends with one space is probably inside out.
            if (
                suspect is None
                and paragraph[run.end()].isspace() != paragraph[alike[partner] - 1].isspace()
            ):
                suspect = run.start()
        elif not any(pattern.match(paragraph, run.start()) for pattern in (MENTIONED, QUOTED)):
            return run.start() if suspect is None else suspect
    return None


def _word(text: str, at: int) -> Span:
    """From the backtick to the end of its word or, if it ends one, from that word's start."""
    after = WORD.match(text, at)
    end = after.end() if after else at + 1
    if text[at:end].strip("`.,;:)_"):
        return at, end
    before = WORD.match(text[max(at - 60, 0) : at][::-1])
    return at - (before.end() if before else 0), end
