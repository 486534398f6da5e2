"""Holds a list of choices, layouts or channel counts against what the code accepts."""

import re
from collections.abc import Sequence

from docwitness_rules.checks.contract.case import Case
from docwitness_rules.checks.contract.claims.records import Item, Listed
from docwitness_rules.checks.contract.rules.choice import judge_annotation, judge_default
from docwitness_rules.checks.contract.rules.omitted_value import omitted_values
from docwitness_rules.flow.samples import same_enumerator
from docwitness_rules.flow.trials import Trial
from docwitness_rules.flow.values import Constant
from docwitness_rules.flow.witnesses import source_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.verdicts import Verdict

RULES = {"value": "contract/choice", "layout": "contract/layout", "channels": "contract/channels"}
# No code lists these. Where they pass, no list bounds the parameter.
STRANGE_NAME, STRANGE_NUMBER = "qqq", 977
# As far as the condition of a guard wraps.
GUARD_LINES = 4
ANNOUNCED = lazy_regex(
    r"(?i)not\s++(?:yet|(?:currently\s++)?(?:implemented|supported))|reserved"
    r"|no\s++longer|(?:was|been)\s++removed|raises?\s++an?\b"
)
ONLY_SUPPORTED = lazy_regex(r"""(?i)only\s++supports?\s++[`'"]++(\w++)""")
CLASS_NAME = lazy_regex(r"\b(?!Optional|Union|Literal|None)[A-Z]")
USUAL_CHANNELS = tuple(map(Constant, (1, 2, 3, 4)))
# Each listed item that the code turns down, with the sample that stood for it.
Refused = list[tuple[Item, Constant]]


def judge_list(claim: Listed, case: Case) -> Verdict:
    is_cpp = case.document.language == "cpp"
    values = [_sample(item, is_cpp=is_cpp) for item in claim.items]
    vocabulary = case.trials.conventions.vocabulary
    if "type" in claim.parameter.lower() and all(vocabulary.in_code(str(v.value)) for v in values):
        return case.undecided("a list of data types is for the dtype rules")
    is_number = not isinstance(values[0].value, str)
    stranger = Constant(STRANGE_NUMBER if is_number else STRANGE_NAME, values[0].symbolic)
    peers = [c.parameter for c in case.claims if isinstance(c, Listed) and c.about == claim.about]
    peers = [] if claim.about == "value" else peers

    def run(more: Sequence[Constant]) -> Trial | str:
        return case.trials.run(claim.parameter, claim.about, [*values, stranger, *more], peers)

    others = list(USUAL_CHANNELS) if claim.about == "channels" else []
    trial = run(others)
    # Where nothing is refused, the other values that the code names make no difference.
    is_tested = not isinstance(trial, str) and not all(map(trial.accepts, [*values, stranger]))
    if not isinstance(trial, str) and is_tested and claim.about != "channels":
        others = [one for one in trial.named if _is_other(one, values)]
        trial = run(others) if others else trial
    if isinstance(trial, str):
        return _judge_signature(claim, case) or case.undecided(trial)
    passed = [one for one in others if one not in values and trial.accepts(one)]
    if verdict := _refusal(claim, case, values, passed, trial):
        return verdict
    if trial.accepts(stranger):
        return _judge_signature(claim, case) or case.unguarded(trial)
    return _omission(claim, case, passed, trial, stranger) or case.holds()


def _judge_signature(claim: Listed, case: Case) -> Verdict | None:
    return judge_annotation(claim, case) or judge_default(claim, case)


def _omission(
    claim: Listed, case: Case, passed: list[Constant], trial: Trial, stranger: Constant
) -> Verdict | None:
    guard = trial.refusing([stranger])
    # A count that is compared with a name of unknown value may be refused there.
    is_unsure = claim.about == "channels" and any(one.symbolic for one in trial.named)
    if not guard or is_unsure or not case.is_own(guard):
        return None
    if claim.about == "layout":
        # A translation between two enums knows every layout, and promises none.
        named = guard.function.source.split("\n")[guard.line : guard.line + GUARD_LINES]
        passed = [one for one in passed if str(one.value) in "".join(named).partition("{")[0]]
    # A layout or a count that one overload refuses is not offered by the function.
    passed = [one for one in passed if claim.about == "value" or not trial.refusing([one])]
    # A value that the guard's own message keeps from the caller is hidden on purpose.
    lines = guard.function.source.split("\n")[guard.line : guard.line + 2 * GUARD_LINES]
    told = set(re.findall(r"[\w-]++", " ".join(lines).partition("raise ")[2]))
    if told.issuperset(item.meant for item in claim.items):
        passed = [one for one in passed if one.value in told]
    if not (omitted := omitted_values(claim, case, passed, guard.function.source)):
        return None
    words = ", ".join(map(spelt, omitted))
    message = f"{claim.parameter} also takes {words}, which the list leaves out"
    return case.contradicted("contract/omitted-value", (claim.start, claim.end), message, guard)


def _sample(item: Item, *, is_cpp: bool) -> Constant:
    """In C++, a bare word is an enumerator."""
    return Constant(item.meant, symbolic=True) if is_cpp and item.is_loose else item.value


def _is_other(constant: Constant, values: Sequence[Constant]) -> bool:
    first = values[0]
    if type(constant.value) is not type(first.value) or constant.symbolic != first.symbolic:
        return False
    if constant.symbolic:
        return not any(same_enumerator(str(constant.value), str(one.value)) for one in values)
    return constant not in values


def _refusal(
    claim: Listed, case: Case, values: list[Constant], passed: list[Constant], trial: Trial
) -> Verdict | None:
    """`passed` are the values that the code takes, and the list lacks."""
    respelt = {_plain(one) for one in passed}
    # Where the type is an enumeration, `'FAST'` may name the member whose value is "fast".
    has_members = bool(CLASS_NAME.search(case.parameter.type))
    refused = [
        (item, value)
        for item, value in zip(claim.items, values, strict=True)
        if not trial.accepts(value)
        and not ((item.is_loose or has_members) and _plain(value) in respelt)
    ]
    if not refused:
        return None
    if claim.about == "value" and _may_be_no_values(claim, case, refused, passed):
        return case.undecided(f"the listed words may not be values of {claim.parameter}")
    if claim.about == "value" and _is_announced(case, refused):
        return case.undecided("the comment says that some of its values do not work")
    if not (guard := trial.refusing([value for _, value in refused])):
        return case.undecided("a value may be refused only on some paths")
    default = (case.parameter.default or "").replace('"', "'")
    test = source_of(guard).replace('"', "'")
    if any(repr(value.value) == default and default in test for _, value in refused):
        return case.undecided("the default is refused on purpose, to make the caller choose")
    if "tuple" in case.description.lower() and all(value in trial.named for _, value in refused):
        return case.undecided("the value may be meant for a tuple, with its settings")
    (first, value), words = refused[0], ", ".join(case.wording(i.start, i.end) for i, _ in refused)
    noun = {"value": "", "layout": "the layout ", "channels": "a channel count of "}[claim.about]
    message = f"{claim.parameter} is documented to take {noun}{words}, but the code rejects that"
    fix, unlisted = None, omitted_values(claim._replace(is_open=False), case, passed, "")
    if unlisted and case.is_own(guard):
        message += f" and accepts {', '.join(map(spelt, unlisted))}"
    near = [one for one in passed if _is_respelling(one, value)]
    if len(near) == 1 and not value.symbolic:
        written = case.document.text[first.start : first.end]
        fix = written.replace(str(value.value), str(near[0].value))
    return case.contradicted(RULES[claim.about], (first.start, first.end), message, guard, fix)


def _may_be_no_values(claim: Listed, case: Case, refused: Refused, passed: list[Constant]) -> bool:
    """If most of its words are refused, they are likely not the parameter's values at all."""
    items = claim.items
    is_replaced = len(items) == len(passed) == 1 and not (
        claim.is_guess and str(items[0].meant) in case.code
    )
    is_misspelt = all(any(_is_respelling(one, value) for one in passed) for _, value in refused)
    # Where the wording leaves no doubt, one value that works shows that they are.
    is_plain = not (claim.is_open or refused[0][0].is_loose) and len(refused) < len(items)
    if 2 * len(refused) > len(items) and not (is_replaced or is_misspelt or is_plain):
        return True
    # A word in passing may work by chance, and a comma may join a list to its sentence.
    is_stray = all(item.is_loose and item in (items[0], items[-1]) for item, _ in refused)
    return claim.is_guess and not passed and (is_stray or len(items) - len(refused) == 1)


def _is_announced(case: Case, refused: Refused) -> bool:
    only = ONLY_SUPPORTED.search(case.description)
    is_narrowed = only and all(value.value != only[1] for _, value in refused)
    return bool(is_narrowed or ANNOUNCED.search(case.description))


def _is_respelling(one: Constant, other: Constant) -> bool:
    is_text = isinstance(one.value, str)
    return is_text and (_plain(one) == _plain(other) or one_edit_apart(_plain(one), _plain(other)))


def _plain(constant: Constant) -> str:
    return re.sub(r"[\W_]", "", str(constant.value).lower())


def spelt(constant: Constant) -> str:
    return str(constant.value) if constant.symbolic else repr(constant.value)
