"""The wordings with which a parameter's description speaks of types."""

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.hedges import NEGATION

HEADING = r"(?:data[ _-]?types?|\bdtypes?|\btypes?(?=\s++supported)|supported\s++types?)"
# What may stand between a heading and the claim: "Data types and layouts supported: ".
FILLER = (
    r"(?>[\s:,]|\b(?:and|data|layouts?|supported|is|are|should|must|be|the"
    r"|of\s++\S++(?=\s++(?:should|must|is))))*+"
)
# A parameter's name in any markup: `x`, @p x, :attr:`x`, "the input x".
NAMED = (
    r"""[\s`'"]*+(?:the\s++)?(?:input\s++(?=[@\\:`]|\w\b))?"""
    r"""(?:[@\\][pa]\s++|:attr:)?[`'"]*+(?P<name>\w++)`*+"""
)

WORTH_READING = lazy_regex(r"[Tt]ype|[468]|32|float|bool|double|[.:](?:half|long)")
SENTENCE_END = lazy_regex(r"[.;](?<!\be\.g.)(?<!\bi\.e.)(?=\s|\Z)")
ANY_HEADING = lazy_regex(f"(?i){HEADING}")
ENDS_IN_HEADING = lazy_regex(
    rf"(?i){HEADING}{FILLER}(?>(?:can|only|one|of|either|a|be)\s++|[`'\"])*+\Z"
)
# Enough to take an exact name, such as `float32`, for a claim.
CUE = lazy_regex(r"(?i)d?types?\b|\bdepths?\b|\bsupport|\btensors?\b|\barrays?\b")
# A name that stands apart needs no cue: "Scores, float32." or "The bias (fp32)".
SETS_OFF = lazy_regex(
    r"(?i)(?:\A|[,(\[:]|contiguous|always|\b(?:must|should)\s++be|\bformats?)[\s`'\"]*+\Z"
)
ENDS_APART = lazy_regex(r"[`'\"]*+\s*+(?:[,)\]]|[.;]?\s*+\Z|(?:image|matrix|values|data|mask)\b)")
STARTS_WITH_HEADING = lazy_regex(r"(?i)\s++(?:data[ _-]?|d)?type\b")
# What turns round the list before it, or puts it off to another time.
DENIES = lazy_regex(
    r"(?i)[`'\"]*+(?:(?:\s++\w++){0,2}?\s++(?:is|are)(?:\s++\w+ly)?(?:\s++not\b|n't|\s++un(?:sup|impl))"
    r"|(?:\s++support)?\s++(?:(?:is|are)\s++(?:planned|coming)|(?:will|to)\s++(?:be|come|follow))\b"
    r"(?!\s++(?:accepted|used|assumed|expected)))"
)
EVERYTHING = lazy_regex(
    rf"(?i){HEADING}{FILLER}(?P<claim>all|any)\b(?=\s*+(?:[.,(]|\Z|data\b|types\b))"
)
ANY_TYPE = lazy_regex(r"(?i)\b(?:of|with|have)\s++(?P<claim>any)\s++(?:data\s*+|d)type\b")

SAME_AFTER_HEADING = lazy_regex(
    rf"(?i){HEADING}{FILLER}"
    rf"(?P<claim>(?:same\s++(?:(?:data\s*+)?type\s++)?(?:as|of|with)|match(?:es)?|as){NAMED})"
)
SAME_TYPE = lazy_regex(
    r"(?i)(?P<claim>same\s++(?:(?:shape|size)s?(?:,|\s++and)\s++(?:(?:the\s++)?same\s++)?)?"
    r"(?:data[ _-]?|d)?types?"
    rf"(?:\s++and\s++(?:the\s++)?(?:same\s++)?(?:shape|size)s?)?\s++(?:as|of|with){NAMED})"
)
SAME_IN_LIST = lazy_regex(rf"(?i)(?:otherwise|else|,|\bor)\s++(?P<claim>same\s++as{NAMED})")
MARKED_NAME = lazy_regex(r"[@\\]p\s")
ANOTHER_NAME = lazy_regex(r"\s*+(?:/|or\b|and\b)\s*+[@\\]p\b")

CONDITION = lazy_regex(
    r"(?i)\b(?:if|when|whenever|unless|for(?!\s++now)|where|in\s++case)\b"
    r"(?>(?!\botherwise\b|\belse\b)(?:[^,()]|\([^()]*+\))){0,200}+"
)
ON_PARAMETER = lazy_regex(rf"(?i)(?:if|when){NAMED}\s++is\s++")
# A further type, in a spelling that we do not know.
ADDITION = lazy_regex(r"(?i)\d[^.]{0,40}?\b(?:also\s++(?:accept|support|allow|work)|works?\s++too)")
NARROW_FORMAT = lazy_regex(r"(?i)(?:mx|nv)?(?:fp|float|nf|bf)[468](?!\d)")
OR_MORE = lazy_regex(
    r"(?i)[`'\"]*+(?:\s++(?:tensor|array)s?)?,?\s++(?:or\s++(?!\W*(?:None|null|empty))|and\s++(?:up|above)\b)"
    r"|[`'\"]*+\s*+(?:to|through|\.\.++)\s*+[`'\"]*+\w+\d"
)
ONE_OF_MORE = lazy_regex(
    r"(?i)(?:\bat\s++(?:least|most)|\bup\s++to|\bprefer\w++"
    r"|\b(?:possibly|optionally|also\s++be|(?<=, )may\s++be)"
    r"|[(\[][ub][)\]]|\bbool\w*+[\w ]*+,?\s++or(?:\s++an?)?)"
    r"[\s`'\"]*+\Z"
)
MORE_ALLOWED = lazy_regex(
    r"(?i)\b(?:half|other|integer|float\w*+)\s++types\s++are\s++(?:also\s++)?(?:allowed|accepted|supported)"
)
# It had that type before it was given.
CHANGED = lazy_regex(
    r"(?<![,;] )(?<!is )(?<!are )(?<!be )\b(?:converted|cast|(?:re)?scaled|divided)\b"
)
PACKED = lazy_regex(r"(?i)\bpacked\s++\Z")
# A shape, an article, or a short name and "in": "[E] float32 bias", "Expert ids in int32".
OPENING = lazy_regex(
    r"(?i)[\s`]*+(?:[(\[][^()\[\]]*+[)\]][\s`]*+)?"
    r"(?:an?\s++|(?:pre-?allocated|contiguous|optional)\s++|(?:\w++\s++){1,2}in\s++)?`*+"
)
DEVICE = lazy_regex(r"\b(?:[A-Z]PUs?|CUDA)\b")
# "Any type but bool" takes one away.
NEGATED = lazy_regex(rf"{NEGATION.pattern}|\bbut\b|\bother\s++than\b")
# The types that follow these belong to the result, a step on the way, or another tensor.
ELSEWHERE = lazy_regex(
    r"(?i)\b(?:(?<=\w )output|result|return|convert|cast|promot|comput|accumulat|internal"
    r"|dequantized|fake)"
    r"|\bto\s++(?:be\s++)?quanti[sz]ed?\s++(?:in)?to\b"
    r"|\b(?:ind(?:ex|ices)|masks?|scales?|zero[ -]points?)\s++(?:for|into|of)\s++(?:the|an?)\s++"
    r"(?:(?:\w++\s++){1,2}of\s++type\s++)?\Z"
)
