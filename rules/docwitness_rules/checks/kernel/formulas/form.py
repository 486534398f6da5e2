"""Faults that show without a kernel: a bracket without its partner, a name without a definition."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from docwitness_rules.checks.kernel.rules import formula_name, formula_syntax
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.brackets import bracket_fault
from docwitness_rules.ops.formulas.equations import MAX_LENGTH, Equation
from docwitness_rules.ops.formulas.mathematics import free_names, subscripts_in
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.verdicts import Contradicted

WORD = lazy_regex(r"[A-Za-z_]\w*+")
# Before an equation that has a line, an item of a list or a cell to itself.
ALONE = lazy_regex(r"(?:.*[|:])?[-* \t`]*+")
# Values, code and elided text, which other rules read or nobody can.
NO_FORMULA = lazy_regex(r"= *+[\[{]|[%;\\]|//")
QUOTED = lazy_regex(r"[^`\n]{1,200}+(?=`(?!\s*+[-+*/`]))")
PARAGRAPH_END = lazy_regex(r"\n[ \t]*+\n|```")
NAME = lazy_regex(r"(?<![\w-])[A-Za-z_]\w*+")
SUBSCRIPTED = lazy_regex(r"\b(\w++)\[([a-z])\]")
REDUCES = lazy_regex(r"(?i)sum|prod|mean|max|min|reduce|[+*]=")
# In fewer steps, most names are inputs that the reader is expected to know.
MIN_STEPS = 3


def unbalanced(text: str, offset: int, equation: Equation) -> Iterator[Contradicted]:
    start = equation.start - offset
    if equation.label.endswith("`") and (quoted := QUOTED.match(text, start)):
        if not NO_FORMULA.search(quoted[0]) and (fault := bracket_fault(quoted[0])):
            yield Contradicted(formula_syntax.RULE.id, equation.start, offset + quoted.end(), fault)
        return
    if equation.sides or not ALONE.fullmatch(equation.label):
        return
    after = PARAGRAPH_END.split(text[start : start + MAX_LENGTH], maxsplit=1)
    before = PARAGRAPH_END.split(text[max(start - MAX_LENGTH, 0) : start])[-1]
    formula = text[start : equation.end - offset].partition("\n")[0]
    if len(after[0]) == MAX_LENGTH or NO_FORMULA.search(formula):
        return
    if (
        (fault := bracket_fault(formula))
        and bracket_fault(after[0])
        and bracket_fault(before + after[0])
    ):
        yield Contradicted(
            formula_syntax.RULE.id, equation.start, equation.start + len(formula), fault
        )


def undefined(
    text: str, offset: int, equations: Sequence[Equation], members: Collection[str]
) -> Iterator[Contradicted]:
    """The one name in a run of steps that nothing explains, if it is like that of a step."""
    if not (runs := list(_runs(text, offset, equations))):
        return
    words = Counter(WORD.findall(text.lower()))
    words.update(name.lower() for name in members)
    for steps in runs:
        unknown = []
        for step in steps:
            written = text[step.start - offset : step.end - offset]
            own = Counter(WORD.findall(written.lower()))
            names = free_names(step.sides[0])
            unknown += [(x, step, written) for x in names if words[x.lower()] == own[x.lower()] > 0]
        if len(unknown) != 1:
            continue
        [(name, step, written)] = unknown
        meant = {x.name for x in steps if x.start < step.start and _is_like(name, x.name)}
        if len(meant) == 1:
            message = f"`{name}` is never defined; an earlier step defines `{min(meant)}`"
            fix = re.sub(rf"\b{re.escape(name)}\b", min(meant), written)
            yield Contradicted(formula_name.RULE.id, step.start, step.end, message, fix)


def unnumbered(text: str, offset: int, equation: Equation) -> Iterator[Contradicted]:
    """As `term` beside `term1`, where the text speaks of a `term2` that the formula lacks."""
    written = text[equation.start - offset : equation.end - offset]
    names = NAME.findall(written) if "2" in written else []
    for first in dict.fromkeys(x for x in names if x.endswith("1") and len(x) > 2):
        bare, second = first[:-1], first[:-1] + "2"
        is_lost = second not in names and re.search(rf"\b{re.escape(second)}\b", text)
        # The other operand's name has the number too, as in `a1[term1] * a2[term]`.
        beside = re.search(rf"2[\[(] *+({re.escape(bare)}) *+[\])]", written)
        if is_lost and beside:
            start, message = equation.start + beside.start(1), f"`{bare}` is never defined"
            message += f"; the text has `{first}` and `{second}`"
            yield Contradicted(formula_name.RULE.id, start, start + len(bare), message, second)


def unbound_subscripts(
    text: str, offset: int, equations: Sequence[Equation]
) -> Iterator[Contradicted]:
    """As `i` in `out[d] = scale * size[i]`, where the step before has `size[d]`."""
    for before, step in pairwise(equations):
        bound = subscripts_in(step.target)
        if len(bound) != 1 or not step.sides or step.condition or step.start - before.end > 2:
            continue
        written = text[step.start - offset : step.end - offset]
        earlier = text[before.start - offset : before.end - offset]
        if bound[0] in free_names(step.sides[0]) or REDUCES.search(written):
            continue
        for use in SUBSCRIPTED.finditer(written):
            right = f"{use[1]}[{bound[0]}]"
            if use[2] != bound[0] and use[0] not in earlier and right in earlier:
                message = f"the left side does not bind `{use[2]}`; the step before has `{right}`"
                start, end = (step.start + x for x in use.span())
                yield Contradicted(formula_name.RULE.id, start, end, message, right)


def _runs(text: str, offset: int, equations: Sequence[Equation]) -> Iterator[list[Equation]]:
    """Equations on consecutive lines."""
    runs: list[list[Equation]] = []
    for equation in equations:
        if equation.sides and ALONE.fullmatch(equation.label):
            if not runs or text[runs[-1][-1].end - offset : equation.start - offset].strip(
                " \n,-*"
            ):
                runs.append([])
            runs[-1].append(equation)
    return (run for run in runs if len(run) >= MIN_STEPS)


def _is_like(name: str, other: str) -> bool:
    """One is short for the other, or they are spelt almost alike."""
    first, second = sorted((name.lower(), other.lower()), key=len)
    return len(name) > 2 and (second.startswith(first) or one_edit_apart(first, second))
