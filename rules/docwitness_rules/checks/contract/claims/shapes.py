"""Reads the shape of a tensor, or its rank."""

import functools
import re
from collections.abc import Callable, Iterator

from docwitness_rules.checks.contract.claims.attachment import is_about_head
from docwitness_rules.checks.contract.claims.context import LATER_CONDITION, Description
from docwitness_rules.checks.contract.claims.records import Form, Shaped
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen

_INSIDE = r"(?>[^()\[\]]|\([^()]{0,60}+\)|\[[^\[\]]{0,60}+\]){1,160}+"
_TIMES = r"x|\u00d7|\\times\s"
_CROSSED = (
    rf"(?:[A-Z*]|\d++)(?>\s?(?:{_TIMES})\s?(?:[A-Z](?![a-wyz])|\d++))++(?!\w)"
    r"|[a-z_]++(?> x \w++)++"
)
TUPLE = lazy_regex(
    rf"\((?P<round>{_INSIDE})\)|\[(?!shape)(?P<square>{_INSIDE})\]|(?<!\w)(?P<crossed>{_CROSSED})"
)
BRACKETED = lazy_regex(r"[A-Z\d_*]++(?> ?x ?[A-Z\d_]++)++|\w++(?> x \w++)++")
_MARKS = r"(?>[\s`$'\"]|:math:|:obj:|<\w++>)*+"
_TENSOR = r"(?:tensor|nd-?array|array(?:[_-]like)?|matrix|image)"
BEFORE_SHAPE = lazy_regex(
    rf"(?i)(?:\b(?:shape[sd]?|size[sd]?|dimensions?|dims)(?:\s++(?:of|is|as|like|(?:must|should)\s++be))?\s*+[:=]?"
    rf"|\b{_TENSOR}(?:\s++of)?,?){_MARKS}\Z"
)
BEFORE_TENSOR = lazy_regex(rf"(?i){_MARKS}(?:-?shaped\s++)?(?:[\w.]++\s++)?[\w.]*?{_TENSOR}\b")
# A shape that is for one case must still pass in some case.
_CASE = r"(?:(?:for|if|when)\s[^.,;()]{1,50}?(?=,|\sor\b))?"
OR = lazy_regex(rf"(?i){_MARKS}{_CASE}{_MARKS}(?:,|,?\s*+or\b|\|){_MARKS}")
# Names that only the axes of a tensor have, so a tuple with one needs no word before it.
AXIS_NAME = lazy_regex(
    r"[BN]|#?(?i:batch(?:[_ ]?size)?|bsz|(?:n|num|total)_\w++|(?:in_)?channels?|seq_?len\w*+)"
)
# The brackets after such a name hold its value, and not its shape.
SIZE_NAME = lazy_regex(r"(?i)size|shape|dims?$|axes|layout|format|strides?|pad|tile|block|perm")
# The shape is that of an element, or of what a function takes.
CONTAINER = lazy_regex(
    r"(?i)\b(?:lists?|tuples?|sequences?|dict\w*+|iterable|pairs?|each|function|callable)\b"
)
WILDCARD = lazy_regex(
    r"\\?\*++\w*+|\.\.\.|…|\\[lc]?dots|etc\.?|\w++\.\.\.|.*\.\.\..*|\w+_(?:shape|dims|axes)|spatial"
)
# These leave axes out, unless the shape has its batch.
PARTIAL = lazy_regex(
    r"(?i)\b(?:batch(?:e[sd])?|stack(?:s|ed)?|per|plus|leading|trailing|spatial"
    r"|last\s++(?:\w++\s++)?(?:dim|ax)\w++|image\s++(?:of|with)\s++size|(?-i:[BN]) \w+s\s++of)\b"
)
BATCH = lazy_regex(r"[BN*]|(?i:.*batch.*|bsz?|b|n_samples)")
# The brackets hold what one element has, are one term of a sum, or tell of another state.
ELEMENTS = lazy_regex(
    r"`*+\s++(?:rows|coord\w++|pairs|points|tuples|triple\w++|values|indices|are)\b"
)
COMPONENTS = lazy_regex(r"(?:\w++,)?(?>[xyzw](?:\d|_?min|_?max)?,?){2,}|(?i:r,g,b(?:,a)?)")
NOT_ITS_SHAPE = lazy_regex(
    r"(?i)\b(?:will|returns?|reshaped?|broadcast\w*+)\b|\binto\b[^,]*+\Z|(?:flattened|\+)\W*+\Z"
    r"|(?<!pointer )(?<!reference )\b(?:for|to)\s++(?:the|an?)\s++(?:tensor|array|input)\s++of\b"
)
# It had that shape before it was given.
REARRANGED = lazy_regex(
    r"(?i)[`$]*+(?:\s++\w++)?[\s,(]++(?:but\s++)?(?:flattened|raveled|unrolled|reshaped|packed|stored|viewed)"
    r"\s++(?:to|into|as)\b"
)
# "An image of size (H, W)" may have channels.
SIDE = lazy_regex(r"(?i)[hw]|height|width")
HAS_VERB = lazy_regex(r"\s++\w++\s++(?:raises?|will|gets?)\b")
WHOLE_BATCH = lazy_regex(r"[B*]|(?i:.*batch.*|bsz?)")
LOW_RANK = lazy_regex(r"(?i)\b([12])-?D\s++(?:tensor|array)")
SAYS_SHAPE = lazy_regex(
    rf"(?i)\b(?:shape[sd]?|size[sd]?|(?:of|with)\s++dim\w++)\b[\w :=]{{0,12}}?{_MARKS}\Z"
)
AXIS_LIKE = lazy_regex(
    r"\A[A-Z*]|\A[a-z]\d?\Z|\A\d++\Z|_|(?i:batch|chan|height|width|depth|row|col|time|dim|len|size|num"
    r"|seq|head|feature|sample|token|class|frame|point|\An[a-z])"
)
LISTS_NUMBERS = lazy_regex(r"(?i)(?:stride|range|interval|between|offset|pad|axes|order)\w*+\Z")
TWO_WORDS = lazy_regex(r"\A[^=]*\w \w[^=]*\Z")
NO_NAME = lazy_regex(r"\d++|[a-z]|(?i:[hw]|height|width|rows?|cols?|column)")
REMARK = lazy_regex(r"\A-|\b(?:see|the|major)\b|(?:int|float|fp|bf)\d")
AXES = lazy_regex(r",|\A[A-Z]\[|\An_\w+\Z")
CAPITAL = lazy_regex(r"[(\[,] ?[A-Z*][,)\]]")
OPENING = lazy_regex(r":math:`\Z|\A[\s`]*+\Z")
OPTIONAL = lazy_regex(r"\[([^\[\]]*+)\]")
EXTENT = lazy_regex(r"(?:\w++\s*+=\s*+)?(\d{1,6})")
AXIS = lazy_regex(r"[#\w\\{}^+*/() .'=|-]{1,40}")
LETTERS = lazy_regex(
    rf"\bshape(?:\s++(?:of|is|(?:must|should)\s++be))?:?{_MARKS}"
    r"(?P<claim>(?P<axes>[BNCH][BNCDHWLT1-4]{1,5}+)(?P<more>\[[A-Z]++\])?)(?!\w)"
)
RANKS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_RANK = r"(?:[1-6]|one|two|three|four|five)"
_DIMENSIONAL = r"[- ]?(?:D|d|dim(?:ensional)?)\b"
_RANK_BEFORE_ANOTHER = rf"{_RANK}(?:{_DIMENSIONAL}|-)?(?:,?\s++or\s++|,\s*+|/)"
# In "a 3D point array", the number is that of the space.
_IN_SPACE = (
    r"(?:key)?point|coord|pos[ei]|vector|b?box|rotation|translation|normals|vert(?:ex|ices)"
    r"|(?<=dimensional )(?:embedding|feature|latent)"
)
# "A 2D image" may have a batch and channels, so only a tensor or an array shows the rank.
RANK = lazy_regex(
    rf"(?i)(?<![\w.+-])(?:(?P<listed>(?:{_RANK_BEFORE_ANOTHER}){{0,3}}{_RANK}{_DIMENSIONAL})"
    rf"|rank[- ](?P<ranked>{_RANK}))"
    rf"(?=\s++(?!{_IN_SPACE})(?:[\w`.]++\s++)?`*+(?:\w++\.)?"
    r"(?:tensor|nd-?array|array(?:_like)?)\b(?! field))"
    rf"|\b(?:tensor`?\s++(?:of|with)|(?:must|should)\s++have)\s++rank\s++(?P<rank>{_RANK}(?:\s++or\s++{_RANK})?)\b"
    rf"|\b(?:must|should)\s++be\s++(?P<demanded>{_RANK}{_DIMENSIONAL})"
    rf"|(?:\A\s*+|(?:tensor|array), )(?P<alone>{_RANK}{_DIMENSIONAL})(?=[,.]|\s*+\Z|\s++input[.,])"
    rf"|\b(?:tensor|array)\s++(?:of|with)\s++(?P<counted>{_RANK})\s++(?:dim|ax[ie]s)"
    rf"|\bndim ?= ?(?P<ndim>[1-6])\b"
)
LAST_AXIS = lazy_regex(
    r"(?i)\blast\s++(?:dim(?:ension)?|axis)\s++(?:(?:must|should)\s++be|is)\s++"
    r"(?:(?:of\s++)?size\s++)?(?P<extent>[1-9]\d{0,3})(?=\.(?!\d)|\s*+\Z)"
)
SCREEN = Screen(letters=[LETTERS], last=[LAST_AXIS], rank=[RANK])
# "A 2D image tensor" has two axes of space, and maybe a batch and channels.
SPATIAL = lazy_regex(r"(?i)\s++(?:image|volume|conv|flow|grid|feature)")
WITH_BATCH = lazy_regex(r"(?i)\b(?:with|plus)\s++(?:an?\s++)?(?:leading\s++)?(?:batch|channel)")
MAX_SPATIAL_AXES = 3
AT_LEAST = lazy_regex(r"(?i)at\s++(?:least|most)|or\s++(?:more|higher|greater)|up\s++to|>|\bN-?D\b")
# A wildcard is tried with up to this many axes.
MAX_WILD_AXES = 4
MAX_AXES = 8


def read_shapes(description: Description, *, is_tensor: bool) -> Iterator[Shaped]:
    if forms := _tuples(description, _is_shape) or _without_brackets(description):
        is_guess = False
    else:
        forms = [] if SIZE_NAME.search(description.parameter) else _tuples(description, _has_axes)
        is_guess = not is_tensor
    if forms:
        yield Shaped(
            description.parameter, tuple(forms), is_guess, _is_attached(description, forms)
        )


def _is_attached(description: Description, forms: list[Form]) -> bool:
    at = forms[0].start - description.start
    lead, axes = description.lead(at), forms[0].axes
    is_batched = bool(axes and WHOLE_BATCH.fullmatch(axes[0]))
    if not (description.is_plain_at(at) and is_about_head(lead, description.parameter, is_batched)):
        return True
    end = forms[-1].end - description.start
    is_of_some = len(forms) == 1 and LATER_CONDITION.match(description.text, end)
    is_area = "size" in lead and axes and all(map(SIDE.fullmatch, axes))
    if is_of_some or is_area or (not axes and HAS_VERB.match(description.text, end)):
        return True
    # "A 1-D tensor with the shape (N, C, H, W)" has those numbers as its values.
    rank = LOW_RANK.search(lead)
    return bool(rank and axes and int(rank[1]) < len(axes) and "*" not in axes)


def read_form(match: re.Match[str], offset: int) -> Form | None:
    """Of a match of `TUPLE`, unless it has optional axes."""
    forms = _forms(match, offset)
    return forms[0] if len(forms) == 1 else None


def _tuples(
    description: Description, is_shape: Callable[[Description, re.Match[str]], bool]
) -> list[Form]:
    """The first shape, and those that follow it after "or"."""
    text, forms = description.text, []
    match = next((m for m in TUPLE.finditer(text) if is_shape(description, m)), None)
    start = end = match.start() if match else 0
    while match:
        if text[match.end() :].lstrip().startswith("+"):
            return []
        forms += _forms(match, description.start)
        end = match.end()
        gap = OR.match(text, match.end())
        match = TUPLE.match(text, gap.end()) if gap else None
    if not (forms and _is_own(description, start)) or REARRANGED.match(text, end):
        return []
    has_batch = any(BATCH.fullmatch(axis) for form in forms for axis in form.axes)
    if not has_batch and PARTIAL.search(description.clause(start, end)):
        return [_form(",".join(("*", *form.axes)), form.start, form.end) for form in forms]
    return forms


def _is_own(description: Description, start: int) -> bool:
    return description.leads_up_to(start) and not _is_of_another(description.lead(start))


@functools.lru_cache(2**12)
def _is_of_another(lead: str) -> bool:
    return bool(CONTAINER.search(lead) or NOT_ITS_SHAPE.search(lead))


def _is_shape(description: Description, match: re.Match[str]) -> bool:
    text, start = description.text, match.start()
    if text[start - 1 : start].isalnum() and not re.search(
        r"(?<!\.)shape\Z|Tensor\Z", text[:start][-8:]
    ):
        return False
    before = text[max(start - 60, 0) : start]
    if ELEMENTS.match(text, match.end()):
        return False
    # "A 3x3 matrix" often comes in a batch.
    is_matrix = match["crossed"] and match["crossed"][0].isdigit()
    # Without a comma, brackets hold a remark, unless the word "shape" leads up to them.
    inside = match["round"] or match["square"] or ""
    is_single = match["square"] and before.endswith(("shape ", "shape `")) and inside.isupper()
    is_listed = match["crossed"] or BRACKETED.fullmatch(inside) or AXES.search(inside)
    is_remark = not (is_listed or (is_single and len(inside) == 1))
    if is_matrix or is_remark or not _forms(match, 0):
        return False
    # Only the word "shape" makes axes of `(cuda, contiguous)` or of `[-1, 1]`.
    if not (SAYS_SHAPE.search(before) or _looks_like_axes(_forms(match, 0)[-1].axes)):
        return False
    # A formula, or a list of capitals, at the very start or end is a shape without saying so.
    is_bare = CAPITAL.search(match[0]) and OPENING.search(before)
    return bool(is_bare or BEFORE_SHAPE.search(before) or BEFORE_TENSOR.match(text, match.end()))


def _looks_like_axes(axes: tuple[str, ...]) -> bool:
    is_wordy = any(REMARK.search(axis) for axis in axes)
    return not is_wordy and any(AXIS_LIKE.search(axis) for axis in axes)


def _has_axes(description: Description, match: re.Match[str]) -> bool:
    text, start = description.text, match.start()
    is_index = text[start - 1 : start].isalnum() and not text.endswith("float", 0, start)
    forms = [] if is_index else _forms(match, 0)
    axes = forms[0].axes if forms else ()
    is_list = len(axes) > 1 and not any(map(TWO_WORDS.search, axes[1:]))
    if not is_list or AXIS_NAME.fullmatch(axes[0]):
        return is_list
    # Other names need a place of their own, or a number among them, as in "quaternions (*, 4)".
    before = text[max(start - 20, 0) : start].rstrip(" `\n")
    has_extent = any(map(str.isdigit, axes)) and not LISTS_NUMBERS.search(before)
    is_apart = before[-1:] in ("", ",") or has_extent
    is_named = all(map(AXIS_LIKE.search, axes)) and not all(map(NO_NAME.fullmatch, axes))
    return is_apart and is_named and _looks_like_axes(axes)


def _forms(match: re.Match[str], offset: int) -> list[Form]:
    """The shape without the optional axes, and with them."""
    span = offset + match.start(), offset + match.end()
    read = _read_forms(match["round"] or match["square"] or "", match["crossed"])
    return [Form(*span, form.shapes, form.axes) for form in read]


@functools.lru_cache(2**12)
def _read_forms(bracketed: str, crossed: str | None) -> list[Form]:
    """A library writes the same few shapes again and again."""
    inside = " ".join(bracketed.split())
    if crossed := crossed or (inside if BRACKETED.fullmatch(inside) else ""):
        inside = re.sub(" x " if " x " in crossed else _TIMES, ",", crossed)
    texts = dict.fromkeys((OPTIONAL.sub("", inside), OPTIONAL.sub(r",\1,", inside)))
    is_indexed = re.search(r"\w\[\s*+[^,\s]", inside)
    forms = [_form(text, 0, 0) for text in texts]
    return forms if all(form.shapes for form in forms) and not is_indexed else []


def _form(text: str, start: int, end: int) -> Form:
    """Without any shape if the text is no list of axes."""
    written = [axis.strip(" `$") for axis in re.sub(r"\([^()]*+\)", "n", text).split(",")]
    axes = tuple("*" if WILDCARD.fullmatch(axis) else axis for axis in written if axis)
    is_readable = all(map(AXIS.fullmatch, axes)) and 0 < len(axes) <= MAX_AXES
    # `[0, 255]` is a range, and two names side by side have lost a comma or are a remark.
    is_other = "0" in axes or re.search(r"\b(?:optional|default|dtype)|_\w++ \w|\w \w+_", text)
    if not is_readable or is_other or COMPONENTS.fullmatch(",".join(axes)):
        return Form(start, end, ())
    extents = [int(m[1]) if (m := EXTENT.fullmatch(axis)) else None for axis in axes]
    if "*" not in axes:
        return Form(start, end, (tuple(extents),), axes)
    # With several wildcards, as in `(..., 3, ...)`, the later ones may well be empty.
    wild = axes.index("*")
    tail = [extent for axis, extent in zip(axes[wild:], extents[wild:], strict=True) if axis != "*"]
    shapes = ((*extents[:wild], *[None] * count, *tail) for count in range(MAX_WILD_AXES + 1))
    return Form(start, end, tuple(shapes), axes)


def _without_brackets(description: Description) -> list[Form]:
    kinds = SCREEN.passing(description.text)
    forms = _letters(description) if "letters" in kinds else []
    forms = forms or (_last_axis(description) if "last" in kinds else [])
    return forms or (_ranks(description) if "rank" in kinds else [])


def _last_axis(description: Description) -> list[Form]:
    match = LAST_AXIS.search(description.text)
    if not (match and description.states(*match.span())) or RANK.search(description.text):
        return []
    return [_form(f"*,{match['extent']}", *(description.start + at for at in match.span()))]


def _letters(description: Description) -> list[Form]:
    """ "Shape NCHW" has a letter for each axis, and `BNH[WD]` may have more axes at its end."""
    match = LETTERS.search(description.text)
    if (
        not match
        or not _is_own(description, match.start())
        or OR.match(description.text, match.end())
    ):
        return []
    span = description.start + match.start("claim"), description.start + match.end("claim")
    axes = ",".join(match["axes"]) + (",..." if match["more"] else "")
    return [_form(axes, *span)]


def _ranks(description: Description) -> list[Form]:
    match = RANK.search(description.text)
    if not match or AT_LEAST.search(description.text) or not _is_own(description, match.start()):
        return []
    # "An array of 3D points" describes the elements.
    if re.search(
        r"(?i)\b(?:of|to|into|as|from|for)\s++(?:an?\s++|the\s++)?\Z",
        description.lead(match.start()),
    ):
        return []
    group = next(name for name, text in match.groupdict().items() if text)
    span = description.start + match.start(group), description.start + match.end(group)
    ranks = [RANKS.get(word) or int(word) for word in re.findall(_RANK, match[group].lower())]
    is_part = SPATIAL.match(description.text, match.end()) or WITH_BATCH.search(description.text)
    further = 2 if max(ranks) <= MAX_SPATIAL_AXES and is_part else 0
    return [
        Form(*span, tuple((None,) * n for n in range(rank, rank + further + 1))) for rank in ranks
    ]
