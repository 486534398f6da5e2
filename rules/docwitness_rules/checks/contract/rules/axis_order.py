"""A shape names its axes in another order than the function reads them.

The function unpacks the shape, or takes single extents from it, into variables. At least two of
these are named after an axis that the comment has elsewhere. A swap of height and width alone is
not judged, as code that treats them alike often mixes up their names.
"""

import re

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.records import Shaped
from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import Block, Call, Expression, Literal, Member, Name, Operation
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Place

POOL = '''def pool(image):
    """Pool an image.

    Args:
        image: Of shape (B, C, H, W).
    """
    %s = image.shape
'''
RULE = Rule(
    "contract/axis-order",
    "warning",
    __doc__,
    (
        Example({"pool.py": POOL % "batch, rows, cols, channels"}, (("(B, C, H, W)", None),)),
        Example({"pool.py": POOL % "batch, channels, rows, cols"}),
    ),
)
_WORDS = {
    "batch": "b bs bsz batch",
    "channel": "c ch chan channel channels ic",
    "height": "h height rows ih kh",
    "width": "w width cols iw kw",
}
MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
# By position from the front or the end: the variable that takes an extent, and its line.
Extents = dict[int, tuple[str, int]]


def judge_order(claim: Shaped, case: Case) -> Contradicted | None:
    form, trials = claim.forms[0], case.trials
    is_read = f"{claim.parameter}.shape" in case.code or f"{claim.parameter}.size(" in case.code
    is_plain = len(claim.forms) == 1 and "*" not in form.axes and len(form.axes) > 1
    if claim.is_attached or "transposed" in case.description:
        return None
    if not (is_read and is_plain and case.document.language == "python"):
        return None
    for function in trials.program.implementations(trials.path, trials.declaration):
        body = trials.program.lower_function(function.source)
        count = len(form.axes)
        read = _extents(body, claim.parameter, count).items()
        extents = {at % count: one for at, one in read if -count <= at < count}
        moved = [at for at, (name, _) in extents.items() if _is_moved(name, at, form.axes)]
        meanings = {_meaning(name) for at in moved for name in (extents[at][0], form.axes[at])}
        if len(moved) > 1 and meanings != {"height", "width"}:
            order = ", ".join(extents.get(at, ("_",))[0] for at in range(count))
            wording = case.wording(form.start, form.end)
            message = f"{claim.parameter} is documented as {wording}, but is read as ({order})"
            witness = Place(function.path, function.line + extents[moved[0]][1])
            return Contradicted(RULE.id, *form[:2], message, None, claim.parameter, witness)
    return None


def _extents(body: Block, name: str, rank: int) -> Extents:
    """Those that it reads on every path, before anything may change the tensor."""
    extents: Extents = {}
    shapes: set[Expression] = set()
    for statement in body:
        match statement:
            case bodies.Assign(_, target, Operation("unpack", [value, Literal(count)])):
                shapes = {Name(target)} if count == rank and _is_shape(value, name) else set()
            case bodies.Assign(line, target, Operation("index", [owner, Literal(int(at))])):
                if owner in shapes or _is_shape(owner, name):
                    extents.setdefault(at, (target, line))
            case bodies.Assign(line, target, Call(Member(Name(owner), "size"), [Literal(int(at))])):
                if owner == name:
                    extents.setdefault(at, (target, line))
        if name in bodies.assigned_in((statement,)):
            break
    return extents


def _is_shape(value: Expression, name: str) -> bool:
    match value:
        case Member(Name(owner), "shape") | Call(Member(Name(owner), "size"), []):
            return owner == name
        case Call(callee, [inner]):
            return "tuple" in (bodies.path_of(callee) or "") and _is_shape(inner, name)
    return False


def _is_moved(variable: str, at: int, axes: tuple[str, ...]) -> bool:
    meaning = _meaning(variable)
    fitting = [number for number, axis in enumerate(axes) if _meaning(axis) == meaning]
    return bool(fitting) and at not in fitting


def _meaning(name: str) -> str:
    """`in_height`, `H` and `rows` are one axis. `out_channels` and `in_channels` are two."""
    words = re.findall(r"[a-z]+", name.lower())
    known = [MEANINGS[word] for word in words if word in MEANINGS]
    if len(known) != 1:
        return name.lower()
    return "filter" if known == ["channel"] and "out" in words else known[0]
