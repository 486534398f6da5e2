"""A tensor is documented with a shape or a rank that the code rejects.

`(*, 3, H, W)` fixes the third axis from the end, and `(M, N[, P])` promises two ranks. Named axes
may have any extent. A wildcard is contradicted only if no number of axes in its place passes.
"""

import functools
import re

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.records import Form, Shape, Shaped
from docwitness_rules.checks.contract.claims.shapes import BATCH
from docwitness_rules.checks.contract.examples import function
from docwitness_rules.flow.values import UNKNOWN, Constant, Items
from docwitness_rules.flow.witnesses import source_of
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Verdict

ENTRY = "image: A tensor of shape (*, 3, H, W)."
RULE = Rule(
    "contract/shape",
    "warning",
    __doc__,
    (
        Example(function(ENTRY, "image.shape[-3] != 4"), (("(*, 3, H, W)", None),)),
        Example(function(ENTRY, "image.ndim < 3 or image.shape[-3] != 3")),
    ),
)
# No function asks for these. If it refuses neither, it does not test the shape.
STRANGERS: tuple[Shape, ...] = ((), (977,) * 9)
# For an axis that has only a name: large, and a multiple of most block sizes.
FREE = 960


def judge_shape(claim: Shaped, case: Case) -> Verdict:
    # C++ has long ways to its guards, so one run first tells which of its tensors have any.
    if case.document.language == "cpp":
        names = tuple(one.parameter for one in case.claims if isinstance(one, Shaped))
        if reason := case.trials.untested(claim.parameter, names, tuple(map(_sample, STRANGERS))):
            return case.undecided(reason)
    shapes = [shape for form in claim.forms for shape in form.shapes]
    moved = _moved(claim.forms[0]) if len(claim.forms) == 1 else []
    vectors = [(len(form.axes),) for form in claim.forms if _may_list_values(form, claim)]
    tried = [*shapes, *STRANGERS, *(map(_filled, shapes) if moved else ()), *moved, *vectors]
    ranks = [(None,) * len(shape) for shape in shapes] if claim.is_attached else []
    trial = case.trials.run(claim.parameter, "shape", list(map(_sample, tried + ranks)))
    if isinstance(trial, str):
        return case.undecided(trial)
    for form in claim.forms:
        samples = [_sample(shape) for shape in form.shapes]
        # `(B, 1, H, W)` passes a test that the last extent is 1 only if `W` happens to be.
        if any(trial.accepts(_sample(shape)) for shape in moved) and any(
            map(trial.accepts, samples)
        ):
            samples = [_sample(_filled(shape)) for shape in form.shapes]
        if any(map(trial.accepts, samples)):
            continue
        if not (guard := trial.refusing(samples)):
            return case.undecided("a shape may be refused only on some paths")
        if any(trial.accepts(_sample(vector)) for vector in vectors):
            return case.undecided(f"the brackets may list the values of {claim.parameter}")
        # Another thing's shape seldom has the very rank that the code asks for.
        if ranks and not any(trial.accepts(_sample((None,) * len(one))) for one in form.shapes):
            return case.undecided(f"the shape may not be that of {claim.parameter}")
        if _is_reshaped(claim.parameter, case):
            return case.undecided(f"the guard may see {claim.parameter} with other axes")
        variants = sum(other[:2] == form[:2] for other in claim.forms)
        which = f"that with {len(form.shapes[0])} axes" if variants > 1 else "that"
        wording = case.wording(form.start, form.end)
        message = f"{claim.parameter} is documented as {wording}, but the code rejects {which}"
        return case.contradicted(RULE.id, form[:2], f"{message}: `{source_of(guard)}`", guard)
    is_tested = not all(trial.accepts(_sample(shape)) for shape in STRANGERS)
    return case.holds() if is_tested else case.unguarded(trial)


def _may_list_values(form: Form, claim: Shaped) -> bool:
    """As in "the size (H, W)", which is a vector of two numbers."""
    return len(form.axes) > 1 and not any(
        (axis.isdigit() and not claim.is_guess) or BATCH.fullmatch(axis) for axis in form.axes
    )


def _is_reshaped(name: str, case: Case) -> bool:
    """In place, as by `unsqueeze_`, or by a decorator that maps the function over an axis."""
    decorators = " ".join(case.trials.declaration.symbol.modifiers)
    in_place = rf"\b{re.escape(name)}\.(?:(?:(?:un)?squeeze|resize|t|transpose)_\(|shape = )"
    return bool(re.search("[vp]map|vectorize", decorators) or re.search(in_place, case.code))


def _moved(form: Form) -> list[Shape]:
    """The shapes that have its only fixed extent at another axis."""
    shape = form.shapes[0]
    fixed = [extent for extent in shape if extent is not None]
    if len(fixed) != 1 or len(form.shapes) > 1:
        return []
    others = (at for at, extent in enumerate(shape) if extent is None)
    return [tuple(fixed[0] if n == at else FREE for n in range(len(shape))) for at in others]


def _filled(shape: Shape) -> Shape:
    return tuple(FREE if extent is None else extent for extent in shape)


@functools.lru_cache(2**10)
def _sample(shape: Shape) -> Items:
    return Items(tuple(UNKNOWN if extent is None else Constant(extent) for extent in shape))
