"""A number is documented with another bound than its guard has.

Either the code rejects values at the documented end of the range, or the function's own guard lets
in more: it has a wider bound, or admits an end that the comment leaves out, as `x < 0` does for
"> 0". Only the sides that the comment states are judged. "Positive" and "between" do not say
whether the end belongs to the range. Advice may be narrower than the guard.
"""

import re
from itertools import pairwise, takewhile

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.records import Bound, Bounded
from docwitness_rules.checks.contract.examples import function
from docwitness_rules.flow.frame import Guard
from docwitness_rules.flow.trials import Trial
from docwitness_rules.flow.values import Constant
from docwitness_rules.flow.witnesses import source_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.hedges import EXAMPLE
from docwitness_rules.verdicts import Contradicted, Verdict

ENTRY = "rate (float): The share to drop, in [0, 1]."
RULE = Rule(
    "contract/range",
    "warning",
    __doc__,
    (
        Example(function(ENTRY, "rate < 0 or rate >= 1"), (("[0, 1]", None),)),
        Example(function(ENTRY, "not 0 <= rate <= 1")),
    ),
)
REAL = lazy_regex(r"(?i)float|double|real|scalar|number(?! of)")
NUMBER = lazy_regex(r"(?<![\w.])-?\d++(?:\.\d++)?(?:e-?\d++)?")
ADVICE = lazy_regex(r"(?i)\b(?:best|well|better|practice|sensible|useful|try)\b")
# Only then does a range deny what lies outside it, as "> 1 to have an effect" does not.
ENDS_CLAUSE = lazy_regex(
    r"""[`$ \t]*+(?:[.,;)\n"]|\*/|(?:and|range|\(?(?:in|ex)clusive|\(?[Dd]efault)\b|\Z)"""
)
LISTS = lazy_regex(r"\bin [\[({]")
# A range may come with a demand that leaves gaps in it, and a guard that tests for those.
STEPS = lazy_regex(r"(?i)\b(?:multiples?|divisible|odd|even)\b")
REMAINDER = lazy_regex(r"% ?\w++\)? ?[=!]=")
# More comparisons than this are a list of choices.
MAX_THRESHOLDS = 8


def judge_range(claim: Bounded, case: Case) -> Verdict:
    sides = [(sign, bound) for sign, bound in ((-1, claim.low), (1, claim.high)) if bound]
    ends = [bound.number for _, bound in sides]
    trial = _run(claim, case, ends)
    if not isinstance(trial, str):
        named = [one.value for one in trial.named if isinstance(one.value, int | float)]
        if more := [number for number in named if number not in ends][:MAX_THRESHOLDS]:
            trial = _run(claim, case, ends + more)
    if isinstance(trial, str):
        return case.undecided(trial)
    numbers = [float(one.value or 0) for one in trial.samples.values if isinstance(one, Constant)]
    inside = [n for n in numbers if all(_is_inside(n, sign, bound) for sign, bound in sides)]
    passed = {n for n in numbers if trial.accepts(Constant(n))}
    if not passed:
        return case.undecided(f"{claim.parameter} may not be a single number")
    if claim.is_attached and not _resembles(numbers, passed, ends):
        return case.undecided(f"the range may not be that of {claim.parameter}")
    for sign, bound in sides:
        # From this end inwards.
        ordered = sorted(inside, reverse=sign > 0)
        count = next((at for at, number in enumerate(ordered) if number in passed), len(ordered))
        refused = [] if claim.is_refusal else ordered[:count]
        found = _refused(claim, case, trial, refused, ordered[count : count + 1])
        outside = sorted((n for n in numbers if sign * (n - bound.number) > 0), reverse=sign < 0)
        if not found and (claim.is_refusal or ENDS_CLAUSE.match(case.document.text, claim.end)):
            found = _admitted(claim, case, trial, bound, outside)
            found = found or _widened(claim, case, trial, outside)
        if found:
            return found
    return case.holds() if len(passed) < len(numbers) else case.unguarded(trial)


def _resembles(numbers: list[float], passed: set[float], ends: list[float]) -> bool:
    """Whether the code takes all of the range, or has two ends of its own and shares one."""
    ordered = sorted(numbers)
    edges = {n for pair in pairwise(ordered) if len(passed.intersection(pair)) == 1 for n in pair}
    is_bounded = passed.isdisjoint((ordered[0], ordered[-1]))
    takes_all = all(n in passed for n in numbers if min(ends) <= n <= max(ends))
    return takes_all or (is_bounded and not edges.isdisjoint(ends))


def _run(claim: Bounded, case: Case, thresholds: list[float]) -> Trial | str:
    """Between two thresholds all numbers fare alike, so one of them is enough."""
    type_ = case.parameter.type or (case.entry and case.entry.type) or ""
    is_real = REAL.search(type_) or any(number % 1 for number in thresholds)
    points = sorted({*thresholds, min(thresholds) - 1, max(thresholds) + 1})
    between = [(a + b) / 2 for a, b in pairwise(points)]
    if is_real:
        numbers = list(map(float, points + between))
    else:
        numbers = [int(number) + step for number in thresholds for step in (-1, 0, 1)]
        # Without a type, a range such as (0, 1) still has something in it.
        numbers += (
            [] if "int" in type_.lower() else [n for n in between if 0 < n < 1 and claim.high]
        )
    return case.trials.run(claim.parameter, "value", list(map(Constant, numbers)))


def _is_inside(number: float, sign: int, bound: Bound) -> bool:
    return sign * (number - bound.number) < 0 or (
        number == bound.number and bound.is_strict is False
    )


def _refused(
    claim: Bounded, case: Case, trial: Trial, refused: list[float], passed: list[float]
) -> Contradicted | None:
    guard = trial.refusing(list(map(Constant, refused)))
    # A guard that lists values shows that "(640, 1024)" is a list, and no interval.
    if not (refused and guard) or LISTS.search(source_of(guard)):
        return None
    # "More than one" then counts the items of a list.
    if f"len({claim.parameter})" in source_of(guard):
        return None
    # A test such as `x != 0` turns the feature down, often for one mode, as the comment may tell.
    if "!=" in source_of(guard) and (not case.is_own(guard) or "None" in case.description):
        return None
    if REMAINDER.search(source_of(guard)) and STEPS.search(case.description):
        return None
    # "Positive, and at least 2" has told the reader.
    ends = {bound.number for bound in (claim.low, claim.high) if bound}
    rest = re.split(r"(?i)\bdefault", case.description)[0]
    if ({*refused[-1:], *passed} - ends) & set(map(float, NUMBER.findall(rest))):
        return None
    return _finding(claim, case, f"rejects {refused[-1]:g}: `{source_of(guard)}`", guard)


def _admitted(
    claim: Bounded, case: Case, trial: Trial, bound: Bound, outside: list[float]
) -> Contradicted | None:
    """The guard stands at the documented number, but lets that number in."""
    guard = trial.refusing([Constant(outside[0])]) if outside else None
    if not (
        bound.is_strict and guard and case.is_own(guard) and trial.accepts(Constant(bound.number))
    ):
        return None
    # "Greater than 0. Use 0 to disable" has told the reader.
    special = Bound(bound.number, False)
    ranges = (one for one in case.claims if isinstance(one, Bounded))
    is_told = any(
        one.parameter == claim.parameter and one.low == one.high == special for one in ranges
    )
    if is_told or trial.accepts(Constant(outside[0])):
        return None
    found = _finding(claim, case, f"lets {bound.number:g} through: `{source_of(guard)}`", guard)
    # No documented use fails.
    return found._replace(severity="note")


def _widened(claim: Bounded, case: Case, trial: Trial, outside: list[float]) -> Contradicted | None:
    """The function's own guard has another number, further out."""
    passed = list(takewhile(lambda number: trial.accepts(Constant(number)), outside))
    guard = trial.refusing(list(map(Constant, outside[len(passed) :][:1])))
    is_advice = EXAMPLE.search(case.description) or ADVICE.search(case.description)
    if claim.is_guess or is_advice or not (passed and guard and case.is_own(guard)):
        return None
    # Many guards only keep out what is negative, and the comment says what makes sense.
    written = set(map(float, NUMBER.findall(source_of(guard))))
    told = set(map(float, NUMBER.findall(case.description)))
    is_lenient = passed[-1] <= 0 and not claim.is_refusal
    if is_lenient or passed[-1] not in written - told or LISTS.search(source_of(guard)):
        return None
    found = _finding(claim, case, f"lets {passed[-1]:g} through: `{source_of(guard)}`", guard)
    return found._replace(severity="note")


def _finding(claim: Bounded, case: Case, fault: str, guard: Guard) -> Contradicted:
    wording = case.wording(claim.start, claim.end)
    how = "to take" if claim.low == claim.high else "as between" if " and " in wording else "as"
    how = "to raise an error if" if claim.is_refusal else how
    message = f"{claim.parameter} is documented {how} {wording}, but the code {fault}"
    return case.contradicted(RULE.id, (claim.start, claim.end), message, guard)
