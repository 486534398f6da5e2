"""Reads the bounds of a number."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from docwitness_rules.checks.contract.claims import context
from docwitness_rules.checks.contract.claims.context import Description
from docwitness_rules.checks.contract.claims.records import Bound, Bounded
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen
from docwitness_rules.text.parts import Prose

WORDS = {"zero": 0.0, "one": 1.0, "two": 2.0}
_NUMBER = r"(?:[-+]?(?:\d++(?:\.\d*+(?<!\.))?|\.\d++)(?:e-?\d++)?|zero\b|one\b|two\b)"
_INFINITY = r"[-+]?(?:np\.|\\)?inf(?:ty|inity)?"
_END = rf"(?:{_NUMBER}|{_INFINITY}|[A-Za-z_][\w.*/ -]{{0,30}}+|2 ?(?:\*\*|\^) ?\d++(?: ?- ?1)?)"
# No unit, factor or further digit may follow a number.
_SCALE = r"(?i:times|of|percent|thousand|[mb]illion|[kmgt]i?b|pi)\b"
_WHOLE = rf"(?![\w%°]|\.\d|[, ]\d{{3}}\b|\s*+[-+*/^]\s*+\w|\s++{_SCALE})"
_MARKS = r"(?>[\s`$]|:math:)*+"
INTERVAL = lazy_regex(
    rf"(?i)(?:(?P<cue>\b(?:in|range|interval|between|within)\b(?:\s++of)?:?|\\in\b|\A(?:float|int),?){_MARKS}"
    r"|(?<![\w\]])(?=\[[-.\d]))"
    rf"(?P<claim>(?P<open>[\[(\]])\s*+(?P<low>{_END})\s*+,\s*+(?P<high>{_END})\s*+(?P<close>[\])\[]))"
)
SPAN = lazy_regex(
    r"(?i)(?:\b(?P<cue>between|within|range[sd]?(?:\s++(?:of|from|is))?:?|(?:be|values?)\s++(?:from|are))"
    rf"|\bfrom|,(?!\d{{3}}\b)|\(){_MARKS}"
    rf"(?P<claim>(?P<low>{_NUMBER})`*+"
    rf"(?:(?P<first>\s*+\((?:in|ex)clusive\))|\s++\([\w ]++\))?{_MARKS}(?:and|to|-|\.\.)"
    rf"{_MARKS}(?P<high>{_NUMBER}|{_INFINITY}){_WHOLE})`*+(?P<second>,?\s*+\(?(?:both\s++)?(?:in|ex)clusive)?"
)
_BELOW = r"<=?|≤|\\leq?\b"
CHAIN = lazy_regex(
    rf"(?<![\w.])(?P<claim>(?P<low>{_NUMBER})\s*+(?P<first>{_BELOW})\s*+[`\\]*+(?P<name>\w++)`*+\s*+"
    rf"(?P<second>{_BELOW})\s*+(?P<high>{_NUMBER}|{_INFINITY}){_WHOLE})"
)
# Each relation with the side that it bounds, and whether it is strict. Longer wordings come first.
_OR_EQUAL = r"\s++(?:than\s++)?or\s++equals?(?:\s++(?:to|than))?"
_MORE, _LESS = "(?:greater|larger|bigger|more)", "(?:less|smaller)"
_NOT = r"(?:no|(?:can|must\s++|should\s++)?not(?:\s++be)?)\s++"
_EXTREME = r"(?:imum|\.)?(?:\s++(?:allowed\s++)?value)?(?:\s++is|:|(?=\s++\d++[.,)]))"
RELATIONS = (
    (
        rf">=|≥|\\geq?\b|at\s++least|{_MORE}{_OR_EQUAL}|{_NOT}{_LESS}\s++than|min{_EXTREME}",
        "low",
        False,
    ),
    (
        rf"<=|≤|\\leq?\b|at\s++most|up\s++to|{_LESS}{_OR_EQUAL}|{_NOT}(?:{_MORE}\s++than|exceed)|max{_EXTREME}",
        "high",
        False,
    ),
    (rf">|{_MORE}\s++than", "low", True),
    (rf"<|{_LESS}\s++than", "high", True),
)
COMPARISON = lazy_regex(
    "(?i)(?P<claim>(?:"
    + "|".join(f"({wording})" for wording, _, _ in RELATIONS)
    + rf"){_MARKS}(?P<number>{_NUMBER})){_WHOLE}"
)
SIGN = lazy_regex(
    r"(?i)(?<![\w-])(?P<claim>(?P<zero>non-?\s?negative|(?:cannot|must\s++not)\s++be\s++negative|(?:zero|0)\s++or\s++(?:more|greater|positive))"
    r"|(?P<strictly>strictly\s++)?positive)(?![\w-])"
)
# What makes the words after it a demand on the parameter itself.
DEMAND = lazy_regex(
    r"(?i)(?:\b(?:must|should|shall|has\s++to|needs?\s++to|required\s++to|expected\s++to)\s++be"
    r"(?>\s++(?:an?|strictly|float|int|integer|number|value|and|odd|positive))*+"
    r"|(?:\A|[,(])\W*+(?>(?:an?|the|float|int|integer|number|scalar|optional|python|\w*parameter|only|strictly|small)\W++)*+"
    r"|\d`*+\s++and)[\s`$]*+(?::math:`)?\Z"
)
# "Positive values shift right" tells what a sign means, and demands none.
EXPLAINS_SIGN = lazy_regex(
    r"(?i)\bnegative\b(?<!non-negative)(?<!non negative)(?<!not be negative)"
    r"|(?<!zero or )\bpositive\s++(?:values|numbers|class|label|sample|example|pair|definite|semi)"
)
ALTERNATIVE = lazy_regex(r"(?i)[\s`,]*+(?:\w++\s++)?or\s++(?:`*+-?\d|zero|equal)")
# "0 means no limit", "set to -1 to disable" and "if 0, ..." promise that the number is taken.
SPECIAL = lazy_regex(
    r"(?i)(?:\b(?P<cue>if|use|pass|set(?:\s++(?:it|this))?\s++to)\s++"
    r"|(?<![\w.<>=-])(?<![<>=] )(?<!than ))`*+"
    r"(?P<claim>-1|0)`*+(?(cue)(?:,|\s++(?:to|for)\s++[a-z])|\s++(?:means|disables|indicates|for\s++no)\b)"
)
# The parameter is one number, so "for images in [0, 1]" bounds something else.
PLURAL = lazy_regex(
    r"(?i)\b(?:for|of\s++the|\w+ing|\w+s\s++the)\s++(?!values)(?:\w++\s++)?\w+[^\Wsiu]s"
    r"(?:,?\s++(?:which|that)\s++are)?\s++(?:in\s++(?:the\s++)?)?\Z"
)
OF_EACH = lazy_regex(r"(?i)\b(?:each|all)\s++of\s++(?:which|them)\b")
# Words that take an end out of an interval, whatever its brackets say.
EXCLUDES = lazy_regex(r"(?i)\b(?:exclu[ds]|open\b|except\b|non-?zero|not\s++`*+-?\d)")
# Only words of a range stand between it and a demand, a comma or the start of its sentence.
STANDS_ALONE = lazy_regex(
    r"(?i)(?:\A|[,:(]|\\in\b"
    r"|\b(?:be|lies?|fits?|(?<!which )is|values?|float|int|integer|number|scalar)\b)"
    r"(?>\W*+(?:an?|the|in|within|between|from|of|valid|allowed|closed|open|range[sd]?|interval"
    r"|math)\b)*+\W*+\Z"
)
# "> 0 for sampling" tells what some of the values do.
PURPOSE = lazy_regex(r"[\s`]*+(?:for|to)\s++[a-z]")
MUST = lazy_regex(r"(?i)\b(?:must|should|shall|ha(?:s|ve)\s++to|needs?\s++to)\b")
FURTHER_VERB = lazy_regex(r"(?i)[\s`]*+(?:means?|will|indicates?|enables?|disables?|uses?)")
# "ValueError: If `x` is less than 1."
REFUSAL = lazy_regex(
    r"Error`?:?\s++(?:[Ii]f|[Ww]hen)\s++`*+(?P<name>\w++)`*+\s++(?:is\s++)?"
    rf"(?P<claim>(?:(?P<below><|{_LESS})|>|{_MORE})(?:(?P<equal>=|{_OR_EQUAL})|\s++than)?"
    rf"\s*+(?P<number>{_NUMBER}))`*+(?=\.(?!\d)| or |\s*+\Z|\n\s*+[A-Z])"
)
WORDINGS = {
    "interval": INTERVAL,
    "span": SPAN,
    "chain": CHAIN,
    "comparison": COMPARISON,
    "sign": SIGN,
    "special": SPECIAL,
}
SCREEN = Screen(**{name: [pattern] for name, pattern in WORDINGS.items()})
# By the name of a wording.
Matches = Mapping[str, Iterable[re.Match[str]]]


def read_range(description: Description) -> Iterator[Bounded]:
    text, name = description.text, description.parameter
    matches: Matches = dict.fromkeys(WORDINGS, ()) | {
        wording: WORDINGS[wording].finditer(text) for wording in SCREEN.passing(text)
    }
    found = [*_two_sided(description, matches), *_comparisons(description, matches)]
    for match, low, high in found or _signs(description, matches):
        start, end = match.span("claim")
        lead = description.lead(match.start())
        is_other = context.OTHER_THING.search(lead[-40:]) or ALTERNATIVE.match(text, end)
        is_other = is_other or PLURAL.search(lead[-60:]) or OF_EACH.search(lead)
        # "- 1 < p < 2: Poisson" explains some values.
        is_case = not lead.strip(" \n`*-") and text[match.end() :].lstrip("` ").startswith(":")
        is_purpose = not (low and high) and PURPOSE.match(text, end) and not MUST.search(lead)
        if is_other or is_case or is_purpose or FURTHER_VERB.match(text, match.end()):
            continue
        is_attached = _is_attached(description, match)
        if is_attached and not description.is_plain_at(match.start()):
            continue
        if (low or high) and description.states(match.start(), match.end()):
            is_guess = "cue" in match.re.groupindex and not match["cue"]
            span = description.start + start, description.start + end
            yield Bounded(name, *span, low, high, is_guess, is_attached)
    for match in matches["special"]:
        if description.leads_up_to(match.start()):
            only, (start, end) = Bound(float(match["claim"]), False), match.span("claim")
            yield Bounded(
                name, description.start + start, description.start + end, only, only, True
            )


def read_refusals(doc: Prose, names: Collection[str]) -> Iterator[Bounded]:
    for match in REFUSAL.finditer(doc.text):
        if match["name"] in names and (bound := _bound(match["number"], bool(match["equal"]))):
            start, end = (doc.start + at for at in match.span("claim"))
            low, high = (bound, None) if match["below"] else (None, bound)
            yield Bounded(match["name"], start, end, low, high, is_refusal=True)


def _is_attached(description: Description, match: re.Match[str]) -> bool:
    # A bound on one side is read only after a demand.
    if "low" not in match.re.groupindex:
        return False
    return not STANDS_ALONE.search(description.lead(match.start("claim")))


Reading = tuple[re.Match[str], Bound | None, Bound | None]


def _two_sided(description: Description, matches: Matches) -> Iterator[Reading]:
    for match in matches["interval"]:
        # Many write any pair in round brackets, so those alone do not leave the ends out.
        brackets = match["open"] + match["close"]
        is_vague = brackets == "()" or (
            brackets == "[]" and EXCLUDES.search(description.clause(*match.span("claim")))
        )
        low = _bound(match["low"], None if is_vague else match["open"] != "[")
        yield match, low, _bound(match["high"], None if is_vague else match["close"] != "]")
    for match in matches["span"]:
        second = "exclusive" in match["second"].lower() if match["second"] else None
        # A lone "exclusive" may speak of the upper end alone.
        first = "exclusive" in match["first"].lower() if match["first"] else second and None
        yield match, _bound(match["low"], first), _bound(match["high"], second)
    for match in matches["chain"]:
        if not description.is_another(match["name"]):
            low = _bound(match["low"], match["first"] == "<")
            yield match, low, _bound(match["high"], match["second"] == "<")


def _comparisons(description: Description, matches: Matches) -> Iterator[Reading]:
    for match in matches["comparison"]:
        lead = description.lead(match.start())
        own_name = (
            rf"(?:\A|\b(?:where|satisfy|requires?|with))[\s`(:,]*+{description.parameter}`? ?\Z"
        )
        is_demand = DEMAND.search(lead.removesuffix(f"{description.parameter} "))
        if is_demand or re.search(own_name, lead):
            _, side, is_strict = next(r for n, r in enumerate(RELATIONS, 2) if match[n])
            bound = _bound(match["number"], is_strict)
            yield (match, bound, None) if side == "low" else (match, None, bound)


def _signs(description: Description, matches: Matches) -> Iterator[Reading]:
    if not matches["sign"] or EXPLAINS_SIGN.search(description.text):
        return
    for match in matches["sign"]:
        if DEMAND.search(description.lead(match.start())):
            # Many say "positive" and mean to let zero in.
            is_strict = False if match["zero"] else True if match["strictly"] else None
            yield match, Bound(0, is_strict), None


def _bound(written: str, is_strict: bool | None) -> Bound | None:
    written = written.strip().lower()
    if not re.fullmatch(_NUMBER, written) or len(written) > 20:
        return None
    number = WORDS[written] if written in WORDS else float(written)
    return Bound(number, is_strict) if abs(number) < 2**53 else None
