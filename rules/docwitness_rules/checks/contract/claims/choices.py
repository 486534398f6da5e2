"""Reads a list of the values that a parameter may have."""

import functools
import re
from collections.abc import Iterator

from docwitness_rules.checks.contract.claims import context
from docwitness_rules.checks.contract.claims.context import Description
from docwitness_rules.checks.contract.claims.records import Item, Listed
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen
from docwitness_rules.text.hedges import AND_MORE, EXAMPLE

_QUOTED = r"""(?P<quote>['"])(?P<string>[\w<>=+*/.-][\w<>=+*/ .-]{0,40}+)(?<! )(?P=quote)"""
_WORD = r"-?\d++(?:\.\d++)?(?![\w-])|[A-Za-z_]\w*+(?>(?:\.|::|-)\w++)*+"
VALUE = lazy_regex(
    rf"(?<![\w`])(?::\w++:|[@\\](?:ref|[cp])\s++|#)?(?P<ticks>`{{0,2}}+|\*\*)"
    rf"(?:{_QUOTED}|(?P<word>{_WORD}))(?P=ticks)"
)
# What stands between two values. A remark in brackets may follow each.
_REMARK = r"(?:\s*+\([^()]{0,80}+\))?"
SEPARATOR = lazy_regex(rf"{_REMARK}(?>\s*+(?:[,|/]|\bor\b|\band\b))++\s*+")
# No separator follows any of these, so none starts a list.
RUNNING_WORDS = lazy_regex(r"(?> ?[A-Za-z]++(?= [a-z])(?! or\b| and\b))++")
# Words after which even bare names and numbers are a list of choices.
_CHOOSING = (
    r"one\s++of(?:\s++the\s++following)?|either|choices?|options?|choose\s++(?:from|between)"
)
_CUES = (
    rf"{_CHOOSING}"
    r"|(?:valid|possible|allowed|supported|accepted|available)\s++\w++|(?:must|can|should)\s++be"
)
CUE = lazy_regex(rf"(?i)(?:\b(?:{_CUES})(?:\s++(?:are|is|in))?[\s:]*+[\[({{]?|\{{)\s*+\Z")
CHOOSES = lazy_regex(rf"(?i)\b(?:{_CHOOSING})\b")
HALF_OPEN = "[)", "(]", "[["
ALL_BUT = lazy_regex(r"(?:[Aa]ny\w*+|[Aa]ll|[Ee]very\w*+)(?: \w++)? (?:but|other than)\s*+\Z")
# The words are what a value is made of, or what another value leads to.
PARTS = lazy_regex(
    r"(?i)(?:\b(?:combination|permutation|mix|ordering|sequence|made|composed|consisting)s?"
    r"\s++(?:of|from)"
    r"|\b(?:inferr|deriv|convert|guess)ed\s++from"
    r"|\beach|\bsee\s[\w ]*\w"
    r"|\b(?:start|end|begin)\w*+\s++(?:with|in)|(?:pre|suf)fix\w*+(?:\s++(?:with|by))?"
    r"""|['"]`*+\s++(?:\w++(?<=s)(?<! is)(?<! as)|will\s++\w++)"""
    r"(?:\s++(?:to|between|among))?)\s++\Z"
)
# What may stand right before a whole list, and what makes it one for some cases only.
ANNOUNCES = lazy_regex(
    r"(?i)(?:\A|[,:(\[{=-]|\b(?:be|is|are|supports?|accepts?|only|from|between|of|in|str(?:ing)?))[\s`]*+\Z"
)
LIMITED = lazy_regex(
    r"(?is)\s*+(?:for|on|in|with|under|during)\s[^,]*+,|.*(?:\bor|\blist\s++of|\balso\s++\w++)\s*+\Z"
    r"|.*\((?!support|allow|accept)\w+ed:\s*+\Z"
)
ONLY_THEN = lazy_regex(
    r"\s++(?:if|when|unless|for|on|during)\b(?!\s++(?:given|provided|now))"
    r"|[\s,]++(?:\.\.|…|and\s++(?:a\s++few|some|many|several)\b)"
)
# The quoted words name something else.
NAMES = lazy_regex(
    r"-[a-z]|\s++(?:arg(?:ument)?|param(?:eter)?|attribute|column|key|field|flag)s\b"
)
CUE_SCREEN = Screen(cue=[CUE])
OR = lazy_regex(r"\bor\b|[|/]")
FOR = lazy_regex(r"(?i)\bfor\s*+\Z")
ENDS = lazy_regex(r"\s*+(?:[.;)}\]]|\Z)|[ \t]*+\n")
GOES_ON = lazy_regex(r"(?i),\Z|,?\s++or\s++(?:the|an?)\s++(?:\w++\s++)?(?:name|string|path|key)\b")
BULLET = lazy_regex(r"(?m)^[ \t]*+(?P<mark>[-*+][ \t]++)?(?=\S)")
NEXT_LIST = lazy_regex(r"\n[ \t]*+\w[^\n]*:[ \t]*+\n\s*+[-*+] \Z")
AFTER_BULLET = lazy_regex(r"[ \t]*+(?:[:(,.]|-+ |$)", re.MULTILINE)
# "'a' or 'b' means that..." explains some values.
EXPLAINS = lazy_regex(r"\s++(?:is|are|will|means?|modes?|methods?|do|does|use|require)s?\b")
ONLY = lazy_regex(r"(?i)\b(?:only(?:\s++supports)?|must\s++be)\s++\Z")
AFTER_ONLY = lazy_regex(r"\s++is\s++(?:\w++\s++)?(?:supported|allowed|implemented)|\s*+(?:\.|\Z)")
EXPLAINED = lazy_regex(r"(?i)(?:\A|\n|\b(?:if|when|use|pass|to|be|while|whereas)\s|:\s)\s*+\Z")
# A value goes on to say what it does.
DOES = lazy_regex(r"(?:\s*+\(default\))?\s++(?:to|for|will|[a-z]++(?<=s))\s")
# A bare word that opens a bullet or a row of a table.
LABEL = lazy_regex(r"(?m)^[ \t]*+(?:[-*+][ \t]++(?=\w++(?::| -))|(?=\w++  ++\w))(?=[a-z])")
KEYS = lazy_regex(r"(?i)\b(?:keys?|fields?|dict\w*+|entries)\b")
# What bare words may be besides choices.
NO_CHOICE = frozenset(
    "a an the none true false int float str string bool list tuple dict callable tensor array"
    " optional default or and positive negative zero".split()
)


def read_choices(description: Description) -> Iterator[Listed]:
    """The longest list, as shorter ones speak of some of its values."""
    text = description.text
    has_quotes = "'" in text or '"' in text
    lists = [*_inline(description)]
    lists += _bullets(description) if has_quotes or "`" in text or "**" in text else ()
    if all(listed.is_guess for listed in lists):
        lists += _single_values(description) if has_quotes else ()
        lists += _labels(description) if "\n" in text else ()
    if lists:
        yield max(lists, key=lambda one: (not one.is_guess, not one.is_open, len(one.items)))


def _inline(description: Description) -> Iterator[Listed]:
    text, at = description.text, 0
    while first := VALUE.search(text, _past_prose(text, at)):
        run, is_last = [first], False
        while (gap := SEPARATOR.match(text, run[-1].end())) and (
            following := VALUE.match(text, gap.end())
        ):
            if _style(following) != _style(first) and following["word"] != "None":
                break
            # The last value follows "or", and a comma after that goes on with the sentence.
            if len(run) > 1 and is_last and "or" not in gap[0] and _style(first) == "word":
                break
            is_last = gap[0].endswith(("or ", "and "))
            run.append(following)
        at = run[-1].end()
        if len(run) > 1 and (listed := _listed(description, run)):
            yield listed


def _past_prose(text: str, at: int) -> int:
    words = RUNNING_WORDS.match(text, at)
    return words.end() if words else at


def _style(match: re.Match[str]) -> str:
    if match["quote"]:
        return "string"
    return "number" if match["word"].lstrip("-")[0].isdigit() else "word" + match["ticks"][:1]


def _listed(description: Description, run: list[re.Match[str]]) -> Listed | None:
    text, start, end = description.text, run[0].start(), run[-1].end()
    lead, style = description.lead(start), _style(run[0])
    brackets = lead.rstrip()[-1:] + text[end : end + 40].lstrip()[:1]
    is_pair = style == "number" and len(run) == 2 and brackets in ("()", "[]", *HALF_OPEN)
    if is_pair and brackets in HALF_OPEN:
        return None
    is_cued = _is_cued(lead)
    is_marked = style == "string" or is_cued or (style == "word`" and lead.rstrip().endswith(":"))
    # "A and B" is more often a phrase than a choice.
    is_phrase = style != "string" and len(run) == 2 and not OR.search(text[start:end])
    if is_phrase and not is_marked:
        return None
    hedges = context.hedges_in(lead)
    is_hedged = "condition" in hedges or "negation" in hedges
    if (is_hedged and not is_cued) or description.names_another(lead) or KEYS.search(lead):
        return None
    if NAMES.match(text, end) or ALL_BUT.search(lead) or (not is_cued and PARTS.search(lead)):
        return None
    is_ended = style != "word" or ENDS.match(text[end : end + 40])
    is_aside = ("default" in hedges and not is_cued) or FOR.search(lead)
    is_guess = bool(is_aside or not (is_marked and is_ended))
    if is_guess and is_phrase:
        return None
    # "Must be in (0, 1)" is a list only if the code takes it for one.
    is_guess = is_guess or (is_pair and not CHOOSES.search(lead))
    is_open = bool("example" in hedges or AND_MORE.match(text, end) or GOES_ON.match(text, end))
    is_part = bool("condition" in hedges or EXPLAINS.match(text, end) or not lead.strip())
    is_open = is_open or not _is_whole(description, lead, start, end)
    items = tuple(item for match in run if (item := _item(match, description.start)))
    if len(items) < 2:
        return None
    is_whole = is_cued or description.is_type or not is_part
    return Listed(
        description.parameter, "value", items, is_open or is_guess or not is_whole, is_guess
    )


def _is_whole(description: Description, lead: str, start: int, end: int) -> bool:
    """Whether nothing around a list may limit it to some cases, as "for speed, use" does."""
    text = description.text
    ends_opening = not (description.clause_start(start) or "," in lead) and ENDS.match(text, end)
    is_announced = ends_opening or _is_cued(lead) or ANNOUNCES.search(lead)
    is_limited = LIMITED.match(lead) or ONLY_THEN.match(text, end)
    is_plain = description.is_plain_at(start) or lead.rstrip(" :").endswith(("one of", "either"))
    return description.is_type or bool(is_announced and is_plain and not is_limited)


@functools.lru_cache(2**10)
def _is_cued(lead: str) -> bool:
    return bool(CUE_SCREEN.passing(lead) and CUE.search(lead))


def _bullets(description: Description) -> Iterator[Listed]:
    """Lines that each begin with a value, and go on to explain it."""
    text, first, style = description.text, 0, ""
    items: list[Item] = []
    for line in BULLET.finditer(text):
        value = VALUE.match(text, line.end())
        if not value or not (value["quote"] or (line["mark"] and value["ticks"])):
            continue
        follows = AFTER_BULLET.match(text, value.end())
        if not (line["mark"] or (follows and follows[0].strip() in ("", ":"))):
            continue
        # A line that ends in a colon opens another list.
        if items and NEXT_LIST.search(text, items[-1].end - description.start, line.end()):
            break
        if first and _style(value) != style:
            continue
        first, style = first or line.start(), _style(value)
        while value and (item := _item(value, description.start)):
            items.append(item)
            gap = SEPARATOR.match(text, value.end())
            following = VALUE.match(text, gap.end()) if gap else None
            value = following if following and _style(following) == _style(value) else None
    lead = text[max(first - 120, 0) : first]
    if len(items) > 1 and not KEYS.search(lead):
        yield Listed(description.parameter, "value", tuple(items), bool(EXAMPLE.search(lead)))


def _labels(description: Description) -> Iterator[Listed]:
    text = description.text
    words = (VALUE.match(text, label.end()) for label in LABEL.finditer(text))
    items = tuple(item for word in words if word and (item := _item(word, description.start)))
    if len(items) > 1 and not KEYS.search(text):
        yield Listed(description.parameter, "value", items, is_open=True, is_guess=True)


def _single_values(description: Description) -> Iterator[Listed]:
    """ "Only 'a' is supported", or a sentence for each value: "'a' adds. If 'b', it averages"."""
    text = description.text
    items: list[Item] = []
    for match in VALUE.finditer(text):
        item = _item(match, description.start) if match["quote"] else None
        if not item or NAMES.match(text, match.end()):
            continue
        lead = description.lead(match.start())
        is_only = ONLY.search(lead) and AFTER_ONLY.match(text, match.end())
        if is_only and description.states(*match.span()):
            yield Listed(description.parameter, "value", (item,))
            return
        follows = bool(items) and SEPARATOR.fullmatch(
            text, items[-1].end - description.start, match.start()
        )
        is_explained = EXPLAINED.search(lead) or DOES.match(text, match.end()) or follows
        if is_explained and not (description.names_another(lead) or context.NEGATED.search(lead)):
            items.append(item)
    if unique := tuple({item.meant: item for item in items}.values()):
        yield Listed(
            description.parameter,
            "value",
            tuple(sorted(unique, key=lambda item: item.start)),
            is_open=True,
            is_guess=True,
        )


def _item(match: re.Match[str], offset: int) -> Item | None:
    start, end = offset + match.start(), offset + match.end()
    if match["quote"]:
        return Item(match["string"], start, end)
    word = match["word"]
    if _style(match) == "number":
        return Item(float(word) if "." in word else int(word), start, end)
    if word.lower() in NO_CHOICE and word != "none":
        return None
    *owners, name = re.split(r"\.|::", word)
    return Item(name, start, end, is_loose=True, is_qualified=bool(owners))
