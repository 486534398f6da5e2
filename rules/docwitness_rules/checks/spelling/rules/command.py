"""A misspelt Doxygen command, or reST directive or field, which the documentation tool will drop.

Projects define commands of their own, so only a near miss of a common one is reported.
"""

import functools
from collections.abc import Iterator

from docwitness_rules.checks.spelling import edits
from docwitness_rules.checks.spelling.lexicon import CACHED_WORDS, facts_of, is_english
from docwitness_rules.checks.spelling.masks import is_marked_up
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "spelling/command",
    "warning",
    __doc__,
    (
        Example({"pool.h": "/// @reutrn The size.\nint size();\n"}, (("@reutrn", "@return"),)),
        Example({"use.rst": ".. warnign:: Slow.\n"}, (("warnign", "warning"),)),
        Example({"pool.h": "/// @retval 0 Ask @brian about \\f$ \\notin \\f$.\nint size();\n"}),
    ),
)
COMMANDS = frozenset(
    """addtogroup attention author brief class code copybrief copydoc defgroup deprecated details
    endcode endcond endlink endverbatim example exception file ingroup inheritdoc internal
    namespace note overload param remark remarks return returns retval section since snippet
    subpage subsection throw throws todo tparam verbatim version warning""".split()
)
# Commands of Doxygen, JSDoc and LaTeX that are right, though near one of those.
OTHER_COMMANDS = frozenset("authors cond dotfile endinternal external".split())
DIRECTIVES = frozenset(
    """admonition attention attribute autoclass autofunction automethod automodule autosummary
    caution code-block contents currentmodule danger deprecated figure function highlight image
    important include list-table literalinclude math method module note rubric seealso testcode
    toctree versionadded versionchanged warning""".split()
)
FIELDS = frozenset("param raise raises return returns rtype type yield yields".split())
REST_MARKUPS = ("rst", "docstring")
NAME = lazy_regex(r"[\w-]{4,20}")
AFTER_DOTS = lazy_regex(r"\.\. ([\w-]++)")
FIELD = lazy_regex(r":([a-z]{4,8})(?: [\w*]+)?:(?=\s)")
# In a shorter name, two edits lead to another word.
LETTERS_FOR_TWO_EDITS = 9


def commands(words: Words) -> Iterator[Contradicted]:
    yield from _doxygen_commands(words)
    if any(passage.markup in REST_MARKUPS for passage in words.passages):
        yield from _rest_directives(words)
        yield from _rest_fields(words)


def is_near_a_command(token: str) -> bool:
    return token[0] in "@\\" and token.islower() and bool(_meant(token[1:], COMMANDS))


def _doxygen_commands(words: Words) -> Iterator[Contradicted]:
    for _, word in words.at(words.where(filter(is_near_a_command, words.unlisted))):
        # Within a line, `@name` may be a person and `\name` a symbol.
        is_placed = not word.line_before.strip() and word.line_after[:1] in " \t[{"
        if word.passage.markup == "doxygen" and is_placed and not is_marked_up(word):
            yield _finding(
                word.span[0], word.text, word.text[0] + _meant(word.text[1:], COMMANDS), "command"
            )


def _rest_directives(words: Words) -> Iterator[Contradicted]:
    if not any(".. " in p.text for p in words.passages if p.markup in REST_MARKUPS):
        return
    text = words.document.text
    # The page is read only for a near miss.
    if not any(_meant(name, DIRECTIVES) for name in AFTER_DOTS.findall(text)):
        return
    page = words.document.page
    for start, name, *_ in page.directives:
        is_rest = text.endswith(".. ", 0, start) and name.islower()
        meant = _meant(name, DIRECTIVES) if is_rest else ""
        if meant and page.prose_at(start).markup in REST_MARKUPS:
            yield _finding(start, name, meant, "directive")


def _rest_fields(words: Words) -> Iterator[Contradicted]:
    for match in FIELD.finditer(words.text):
        if meant := _meant(match[1], FIELDS):
            word = words.between(*match.span(1))
            if word.passage.markup in REST_MARKUPS and word.line_before.strip() == ":":
                yield _finding(word.span[0], word.text, meant, "field")


@functools.lru_cache(CACHED_WORDS)
def _meant(name: str, known: frozenset[str]) -> str:
    """Empty if the name is right, or near none of these."""
    if name in known or name in OTHER_COMMANDS or not NAME.fullmatch(name):
        return ""
    # A real word is more likely a project's own command, unless it is only the wrong form of ours.
    if is_english(name) and facts_of(name).uses > 50:
        return name[:-1] if name[-1] == "s" and name[:-1] in ("param", "brief", "note") else ""
    most_edits = 1 + (len(name) >= LETTERS_FOR_TWO_EDITS)
    cost, meant = min((edits.cost(name, other, most_edits), other) for other in known)
    return meant if cost <= edits.OTHER + 1 else ""


def _finding(start: int, name: str, meant: str, kind: str) -> Contradicted:
    message = f"`{name}` is no {kind}; it should be `{meant}`"
    return Contradicted(RULE.id, start, start + len(name), message, meant, cause=name)
