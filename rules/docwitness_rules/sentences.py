"""Whether a sentence says that the thing it names is here today.

Each function takes a text and the span of a name in it. Only the name's own sentence is read.
"""

from docwitness_rules.lazy_regex import lazy_regex

# About a line and a half: words further away are seldom about the name.
CONTEXT_CHARACTERS = 120
SENTENCE_END = lazy_regex(r"[.!?]\s+(?=[A-Z])|\n\s*\n\s*(?=[A-Z])|\.\s*\n[ \t]*(?=[-*+] )")
# The markup that opens a name, and that closes it.
_OPENING = r"[\s`'\"*~]*+(?>[:{][\w:]++\}?`~?|[@\\]ref\s++)?\Z"
_CLOSING = r"\A(?:\(\))?[`'\"*]*+\s++"
# A few words that describe the name. After one of these, it is the successor or the place instead.
_WORD = r"(?>\s++(?!(?:in|by|see|use|to|with|for|from|into|and|as)\b)[\w-]++)"
_FORMERLY = r"formerly|previously|originally|historical(?:ly)?|used to be|backwards? compat\w+"
_COPIED = "copied|adapted|ported|taken|derived|borrowed|stolen|forked|modified|referenced|reused"
_MOVED = "changed|moved|removed|migrated|renamed|split|extracted|lifted"
_OLD = "old|older|former|previous|legacy|obsolete|deprecate[sd]?|superseded|dropped|retired"
_REMOVED = "removed?|rm|deleted?|renamed?|moved?|replace[sd]|was"
_REPLACES = "replaces|supersedes|replacement for|successor (?:of|to)|removed with"
PAST_BEFORE = lazy_regex(
    rf"(?i)\b(?:{_FORMERLY}|upstream|(?:{_COPIED}|{_MOVED})(?: \w+)? (?:from|out of))\b"
    # Compilers remove and replace things all day: these count only just before the name.
    rf"|\b(?:{_OLD}|{_REMOVED}){_WORD}{{0,2}}+{_OPENING}"
    rf"|\b(?:{_REPLACES})(?>{_WORD},?){{0,4}}+{_OPENING}"
)
PAST_AFTER = lazy_regex(
    r"(?i)\b(?:was|were|been|now) (?:removed|deleted|renamed|moved|replaced|dropped|gone)\b"
    r"|\b(?:no longer|used to be|upstream)\b"
    rf"|{_CLOSING}(?:\w++\s++)?(?:is|are|was|were|ha(?:s|ve) been)\s++(?:now\s++)?"
    r"(?:deprecated|obsolete|superseded|removed|gone)\b"
)
_IMAGINED = r"hypothetical\w*|imagin(?:e|ary)|fictional|we propose|in (?:the )?future"
_PLANNED = "proposed|planned|future|upcoming|we(?: want|(?:'d| would) like)"
_MIGHT = r"could|might|may|would|will|should|(?:plan|intend|want|like)s? to|todo\S*+"
_MIGHT_ADD = rf"(?:{_MIGHT})\s++(?:\w++\s++)?(?:add|introduce|create|expose|offer)"
PROPOSED_BEFORE = lazy_regex(
    rf"(?i)\b(?:{_IMAGINED})\b|\b(?:{_PLANNED}|{_MIGHT_ADD}){_WORD}{{0,3}}+{_OPENING}"
)
PROPOSED_AFTER = lazy_regex(
    rf"(?i){_CLOSING}(?:\w++\s++)?\(?(?:would|(?:is |are )?(?:not yet|planned|proposed)"
    r"|(?:will|could|might|to) be (?:added|introduced|implemented|written))\b"
)
DENIED_BEFORE = lazy_regex(
    r"(?i)\b(?:there(?: is|'s| are) no|ha(?:s|ve) no|rather than(?: in)? an?|without an?"
    r"|no (?:need for|dependency on))" + _OPENING
)
DENIED_AFTER = lazy_regex(rf"(?i){_CLOSING}do(?:es)?(?: not|n't) (?:yet )?exist")
_MAKES = r"creat\w+|new|sav(?:e|ed|es|ing)|(?:auto)?generat(?:e[sd]?|ing)|produc\w+|output\w*"
_WRITES = r"writ(?:e|es|ten)|download\w*|touch|mkdir"
_ILLUSTRATES = r"for (?:example|instance)|such as|suppose|your|e\.g"
_IMITATES = "based on|mirrors?|(?:port|re-?implementation) of"
_VARIANT = r"\b(?:version|variant|counterpart|equivalent|analog(?:ue)?) of[\s`'\"]++\Z"
_REDIRECTS = r"(?:\s-o|>)\s*\Z"
HYPOTHETICAL = lazy_regex(
    rf"(?i)\b(?:{_MAKES}|{_WRITES}|{_ILLUSTRATES}|{_IMITATES})\b|{_REDIRECTS}|{_VARIANT}"
)
OWNER_BEFORE = lazy_regex(rf"\b([A-Z][\w-]++)'s{_OPENING}")
OWNER_AFTER = lazy_regex(
    rf"{_CLOSING}(?:in|of|from)\s++(?:(that|their|another)\s++(?:repo|project)"
    r"|the\s++([\w-]++)\s++(?:repo|project))"
)


def why_not_current(text: str, start: int, end: int) -> str | None:
    """The reason, to follow the name in a message, why the name need not exist today."""
    before, after = _around(text, start, end)
    if PAST_BEFORE.search(before) or PAST_AFTER.search(after):
        return "is named as a thing of the past"
    if PROPOSED_BEFORE.search(before) or PROPOSED_AFTER.search(after):
        return "is named as a proposal"
    if DENIED_BEFORE.search(before) or DENIED_AFTER.search(after):
        return "is named as a thing that is not there"
    return None


def is_hypothetical(text: str, start: int, end: int) -> bool:
    """Whether the sentence may be about a file that the reader or a program will make."""
    before = _around(text, start, end)[0]
    return bool(HYPOTHETICAL.search(before, max(len(before) - CONTEXT_CHARACTERS // 2, 0)))


def named_owner(text: str, start: int, end: int) -> str | None:
    """Whose it is said to be, as in "LLVM's lit.py" or "lit.py in the LLVM repository"."""
    before, after = _around(text, start, end)
    match = OWNER_BEFORE.search(before) or OWNER_AFTER.search(after)
    return match[match.lastindex or 0] if match else None


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    # With the name's first letter, which may be that of the sentence.
    before = SENTENCE_END.split(text[max(start - CONTEXT_CHARACTERS, 0) : start + 1])[-1][:-1]
    return before, SENTENCE_END.split(text[end : end + CONTEXT_CHARACTERS // 2])[0]
