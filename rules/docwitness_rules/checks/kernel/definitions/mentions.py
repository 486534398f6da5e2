"""The names that a description quotes, or lists under a heading such as "Inputs"."""

from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex

_NAME = r"[A-Za-z_][\w-]*+"
QUOTED = lazy_regex(
    rf"(?=[`'\"$])(?<![\w`])(?:(?P<quote>[`'\"])\$?(?P<quoted>{_NAME})(?P=quote)(?![\w`])"
    r"|\$(?P<bare>\w{3,}+)(?!\$))"
)
ENTRY = lazy_regex(
    r"(?m)^(?P<indent> *+)[-*] ++[`*$]*+(?P<name>\w++)[`*]*+ *+"
    r"(?:\([^\n]*?\)|(?<=` )\w[\w<>]++)?(?::| - )"
)
_TITLES = "inputs?|outputs?|operands?|attributes?|results?|arguments?|args|parameters?|returns"
HEADING = lazy_regex(rf"(?im)^[ #*]*+(?P<title>{_TITLES})[:* ]*+$")
SECTION_END = lazy_regex(r"\n\s*\n *+(?![-*\s])|\n *+\w[\w ]*+: *+\n")
LISTS_VALUES = lazy_regex(r"\b(?:one of|following|either):? *+\n *+\Z")
MORE_NAMES = lazy_regex(r"(?>[`'\"]?(?:,?\s++(?:and|or)|,)\s++[`'\"][\w.$-]++[`'\"]){0,20}+")


class Mention(NamedTuple):
    name: str
    # Of the name, and of all its markup, in the doc's text.
    start: int
    outer: tuple[int, int]
    # The heading that lists it, if any.
    listed_under: str = ""

    @property
    def lists_result(self) -> bool:
        return self.listed_under.startswith(("output", "result", "return"))


def find_mentions(text: str) -> list[Mention]:
    found = {}
    for match in QUOTED.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        found[match.start(group)] = Mention(match[group], match.start(group), match.span())
    done = 0
    # A heading counts only for the entries of its list.
    for heading in HEADING.finditer(text) if "- " in text or "* " in text else ():
        if heading.start() < done:
            continue
        end = SECTION_END.search(text, heading.end())
        done = end.start() if end else len(text)
        entries = list(ENTRY.finditer(text, heading.end(), done))
        for entry in (x for x in entries if x["indent"] == entries[0]["indent"]):
            start = entry.start("name")
            if LISTS_VALUES.search(text, heading.end(), entry.start()):
                break
            found[start] = Mention(entry["name"], start, entry.span(), heading["title"].lower())
    return list(found.values())


def after_list(text: str, position: int) -> int:
    """Where the noun of a name would stand, as in "the `a`, `b` and `c` ops"."""
    more = MORE_NAMES.match(text, position)
    return more.end() if more else position
