"""Tells the lists that give a parameter's type from those that name another thing's.

"Scales for the int8 weights" and "a float16 tensor, summed in float32" each name a type that the
parameter does not have. So a list counts only where the words around it are of a known form.
"""

import re
from collections.abc import Iterator, Sequence

from docwitness_rules.checks.dtype.claims import phrases
from docwitness_rules.checks.dtype.claims.mentions import Run
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Entry
from docwitness_rules.text.subjects import is_plain_lead

_MARKS = r"""(?>:\w++:(?=`)|[@\\](?:ref|[cp])\b|[\s`'"*#{~<])*+"""
# After one of these, a phrase has moved on to another thing.
_LINK = (
    r"(?:of|in|with|as|for|to|from|into|by|on|at|than|against|like|unlike|over|via|per|the|an?"
    r"|whose|which|that|where)\b"
)
_HOLDER = (
    r"(?:(?:an?\s++)?(?:(?:pointer|reference)\s++to|(?:vector|list|batch|pyramid)\s++of)\s++)?"
)
# After a comma or a bracket, "the" brings in another thing.
_ARTICLE = r"(?:(?:(?<![(,])(?<![(,] )the|an?)\s)?"
# From the last comma or bracket, such as "The row offsets".
_PHRASE = rf"(?:\A|[,:(\[\])]|\s-\s){_MARKS}{_HOLDER}{_ARTICLE}(?>{_MARKS}(?!{_LINK})[\w./-]++)*?"
# "A dense float32 tensor".
IN_PHRASE = lazy_regex(rf"(?i){_PHRASE}{_MARKS}\Z")
# "A tensor of float32", if no other noun follows.
AFTER_PHRASE = lazy_regex(
    rf"(?i)(?:{_PHRASE}|\b(?:tensor|array|matrix|image|[)\]])){_MARKS}"
    rf"(?:of|with|(?:in|as|(?:packed|stored)\s++in(?:to)?)(?:\s++an?\b)?){_MARKS}\Z"
)
ELEMENTS = lazy_regex(
    rf"(?i){_MARKS}(?:[^\w\s]|\Z|{_LINK}|(?:and|or|values?|elements?|entries|numbers?|data|format"
    r"|if|when|otherwise|only|precision|pixels|tensors?|arrays?|images?"
    r"|matri\w++|\w++[- ]channels?)\b)"
)
# "It must be an int32 tensor", "supports only U8".
AFTER_VERB = lazy_regex(
    r"(?i)\b(?:be|is|it's|are|ha(?:s|ve)|support\w*+|accepts?|expect(?:s|ed)"
    r"|only|either|type|depth|format)"
    rf"(?>[\s:]++(?:an?|of|in|one|either|only|for|to)\b)*+(?>{_MARKS}(?!{_LINK})[\w-]++){{0,2}}?"
    rf"[\s:(\[]*+{_MARKS}\Z"
)
OF_TENSOR = lazy_regex(rf"(?i)\b(?:tensor|array)`*+\s++of{_MARKS}\Z")
# "float16 tensors are upcast" tells what becomes of some arguments.
OF_SOME = lazy_regex(
    r"(?i)[`'\"]*+\s++(?:(?:tensor|array|input|image|value)s|data)"
    r"\s++(?:is|are|will|get|need|raise|require|use|may|must)\b"
    r"(?!\s++(?:\w++\s++)?(?:supported|accepted|allowed|expected|required))"
)
NAMES_ITSELF = lazy_regex(r"(?i)[`'\"]*+\s++(?:depth|(?:data[ _-]?|d)?type)\b")
# A narrow type before these names a way to compute, as in "int8 zero points".
SCHEME = lazy_regex(
    r"(?i)\w*?(?:[48]|16)\b\W*+(?:(?!(?:with|and|or)\b)[\w-]++\s++)?"
    r"(?:scal(?:e|ing)|zero|quanti[sz]ation|gemm|matmul|accum|master|amax|meta|calibr|kernel|mode|training|pcm)"
)
COMPARED = lazy_regex(rf"(?i)\b(?:than|\w+ble\s++to){_MARKS}\Z")
# "int8-range values", or "int64 values in a byte tensor".
NOT_THE_TYPE = lazy_regex(
    r"(?i)-(?:like|range|compatible|safe|sized|aligned)|\s++\w++\s++in\s++an?\s++(?:byte|raw)\b"
)
# The word before a heading, as in "the index dtype", and the verb in "cast to dtype".
BEFORE_HEADING = lazy_regex(
    r"(?i)(?:\b(?P<verb>\w++)\s++(?=to\b|with\b))?\b(?P<word>[a-z]++)\s++\Z"
)
HAS = lazy_regex(r"\bha(?:s|ve)\s++(?:(?:an?|the)\s++)?\Z")
OWN_WORDS = frozenset(
    "the a an its it s whose which of with in and or has have having is be only same this their as"
    " tensor array matrix image input element value data supported valid allowed accepted available"
    " optional expected expects required requires takes support"
    " supports following these numeric".split()
)
# What joins a further list to the parameter's own.
FURTHER = lazy_regex(
    r"(?i)(?:[,/]|\b(?:or|otherwise|else|and)\b|\n\s*+[-*+]\s|\b(?:channel|color)\s++\()"
    rf"(?>[\s,]*+(?:an?|of|type|and|\w++[- ]channels?,?)\b)*+{_MARKS}\Z"
)
# No phrase that leads up to a type is longer, in characters.
MAX_PHRASE = 200


def own_lists(runs: Sequence[Run], sentence: str, entry: Entry) -> Iterator[Run]:
    """`sentence` has spaces in place of the entry's earlier ones."""
    last_own = 0
    for run in runs:
        if _is_further(run, sentence, last_own) if last_own else _is_first(run, sentence, entry):
            last_own = run[-1].end
            yield run


def _is_first(run: Run, sentence: str, entry: Entry) -> bool:
    opening, end = len(sentence) - len(sentence.lstrip()), run[-1].end
    lead, earlier = sentence[opening : run[0].outer_start], entry.text[:opening].strip()
    if COMPARED.search(lead[-MAX_PHRASE:]) or NOT_THE_TYPE.match(sentence, end):
        return False
    if heading := phrases.ANY_HEADING.search(lead):
        # "Its indices have dtype int64" has a subject of its own.
        has_subject = earlier and HAS.search(lead[: heading.start()][-MAX_PHRASE:])
        is_other = has_subject and not is_plain_lead(lead, f"{entry.name} {earlier}")
        return not is_other and _is_own_heading(heading, entry.name)
    near = max(len(lead) - MAX_PHRASE, 0)
    is_in_phrase = IN_PHRASE.search(lead, near)
    if SCHEME.match(sentence, run[-1].start) or (is_in_phrase and OF_SOME.match(sentence, end)):
        return False
    is_introduced = (
        is_in_phrase
        or AFTER_VERB.search(lead, near)
        or OF_TENSOR.search(lead, near)
        or NAMES_ITSELF.match(sentence, end)
        or (AFTER_PHRASE.search(lead, near) and ELEMENTS.match(sentence, end))
    )
    return bool(is_introduced) and (not earlier or is_plain_lead(lead, f"{entry.name} {earlier}"))


def _is_further(run: Run, sentence: str, last_own: int) -> bool:
    start = run[0].outer_start
    gap = sentence[max(last_own, start - MAX_PHRASE) : start]
    is_joined = FURTHER.search(gap) and ELEMENTS.match(sentence, run[-1].end)
    return bool(is_joined or phrases.ENDS_IN_HEADING.search(gap))


def _is_own_heading(heading: re.Match[str], name: str) -> bool:
    # With a capital, it opens a sentence whose full stop was left out.
    before = heading[0].islower() and BEFORE_HEADING.search(heading.string, 0, heading.start())
    if not before:
        return True
    word, verb = before["word"].lower(), (before["verb"] or "").lower()
    is_used = verb in ("used", "needed", "saved", "works", "compatible")
    return (word in OWN_WORDS or word[:3] in name.lower() or "type" in name) and not is_used
