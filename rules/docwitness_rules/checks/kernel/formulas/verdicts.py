"""Tells what kind of formula an equation is, and gives the verdict of that kind's judge."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice

from docwitness_rules.checks.kernel.formulas import (
    definitions,
    doubts,
    indices,
    products,
    samples,
    shapes,
    sizes,
)
from docwitness_rules.checks.kernel.formulas.operands import stem
from docwitness_rules.checks.kernel.formulas.refutation import RESULT, Refutation
from docwitness_rules.checks.kernel.formulas.subjects import (
    OUTPUT_SIZE,
    TRANSPOSED,
    WINDOWED,
    Subject,
)
from docwitness_rules.checks.kernel.rules.formula_value import RULE
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import Equation, equations_in_prose, regions
from docwitness_rules.ops.formulas.mathematics import free_names
from docwitness_rules.ops.formulas.numeric import prepare
from docwitness_rules.ops.formulas.repairs import missing_operator, only_repair
from docwitness_rules.ops.formulas.steps import in_one
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.common import activations
from docwitness_rules.ops.kernels.common.lookup import find_op, op_for
from docwitness_rules.ops.kernels.common.op import CommonOp
from docwitness_rules.ops.kernels.common.spellings import normal
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.verdicts import Contradicted, Counterexample, Holds, Undecided, Verdict

Judge = Callable[[tree.Node], Refutation | None]
# A longer value is left to the witness.
MAX_SHOWN = 40
# In one text. The search for a fix runs the formula up to 300 times.
MAX_REPAIRS = 3
# In one text. Each is searched for a slip.
MAX_REFUTED = 6
IMPLIED = "result = "
# What the result of some ops is called, besides the usual names.
LOSS = lazy_regex(r"(?i)loss|l|ell")
OWN_RESULTS = {"std": "sigma", "cosine_similarity": "similarity", "gemm": "D"}
# In characters. A step that lies further from its use is no part of the same passage.
MAX_GAP = 600


def judge(subject: Subject) -> Iterator[tuple[Equation, Verdict]]:
    own, searches, refuted = op_for(subject.schema), count(), count()
    for at, equation in enumerate(subject.equations):
        try:
            verdict = _judge(subject, at, own)
            if isinstance(verdict, Contradicted) and next(refuted) >= MAX_REFUTED:
                raise UndecidedError("too many formulas of this text disagree")
            if isinstance(verdict, Contradicted) and (doubt := _doubt(subject, at, own)):
                raise UndecidedError(doubt)
        except UndecidedError as error:
            verdict = Undecided(equation.start, f"the formula was not run: {error}")
        if isinstance(verdict, Contradicted) and verdict[1:3] == equation[:2]:
            fix = _repair(subject, at, own) if next(searches) < MAX_REPAIRS else None
            verdict = verdict._replace(fix=fix)
        if verdict is not None:
            yield equation, verdict
    if own and own.name in indices.OPERANDS:
        for region in islice(regions(subject.text, subject.start), MAX_REPAIRS):
            with contextlib.suppress(UndecidedError):
                yield region, _region_verdict(region, subject, own)


def _judge(subject: Subject, at: int, own: CommonOp | None) -> Verdict | None:
    """None if the equation does not say what the op computes."""
    schema, equations, equation = subject.schema, subject.equations, subject.equations[at]
    if not equation.sides:
        return None
    if WINDOWED.search(schema.name) and OUTPUT_SIZE.fullmatch(equation.name):
        transposed = bool(TRANSPOSED.search(schema.name))
        refute: Judge = functools.partial(sizes.refute, equation, transposed=transposed)
        # Each condition on a size picks a variant, and all of those are tried.
        return _verdict(equation._replace(reserved=False), "the op", refute)
    if own and equation.name.endswith(".shape"):
        is_about = equation.name.startswith("updates") == (own.name == "scatter_nd")
        refute = functools.partial(shapes.refute, op=own, text=subject.text)
        return (
            _verdict(equation, own.name, refute)
            if is_about and own.name in shapes.GATHERS
            else None
        )
    if own and own.name in indices.OPERANDS and _is_element(equation, schema):
        return _index_verdict(indices.needed_steps(equation, equations[:at]), own)
    if own and own.name in products.OPS and (element := products.as_element(equation)):
        refute = functools.partial(products.refute, element)
        return _verdict(equation._replace(sides=element.sides), own.name, refute)
    if (defined := _defined(equation, schema, own)) and (op := samples.op_to_run(defined)):
        return _definition_verdict(subject, at, op, defined.name)
    return None


def _doubt(subject: Subject, at: int, own: CommonOp | None) -> str | None:
    equations, equation = subject.equations, subject.equations[at]
    if WINDOWED.search(subject.schema.name) and OUTPUT_SIZE.fullmatch(equation.name):
        return doubts.why_another_size(subject, equation)
    defined = _defined(equation, subject.schema, own)
    if not defined or not samples.op_to_run(defined):
        words = doubts.variant_words(subject, own) if own else ()
        return f"its description says {words[0]!r}, so it may be a variant" if words else None
    if (doubt := doubts.why_no_definition(subject, equation)) or defined is not own:
        return doubt

    def holds(side: tree.Node, op: CommonOp) -> bool:
        edited = [*equations[:at], equation._replace(sides=(side,)), *equations[at + 1 :]]
        return _holds(subject._replace(equations=edited), at, op)

    whole = (i for i, x in enumerate(equations) if i != at and not (x.condition or x.otherwise))
    has_rival = any(_holds(subject, i, own) for i in whole)
    return doubts.why_another_op(subject, equation, defined, holds, has_rival=has_rival)


def _holds(subject: Subject, at: int, own: CommonOp | None) -> bool:
    try:
        return isinstance(_judge(subject, at, own), Holds)
    except UndecidedError:
        return False


def _repair(subject: Subject, at: int, own: CommonOp | None) -> str | None:
    """The one small edit that makes it true. In a chain, an edit could just hide the false side."""
    equation, equations = subject.equations[at], list(subject.equations)
    written = subject.text[equation.start - subject.start : equation.end - subject.start]
    if len(equation.sides) > 1 or "\\" in written or missing_operator(written) is not None:
        return None

    def refute(candidate: str) -> Counterexample | None:
        source = IMPLIED * equation.implied + candidate
        edited = next(equations_in_prose(source, 0), None)
        if edited is None or edited.end != len(source):
            raise UndecidedError("it is no equation")
        equations[at] = equation._replace(target=edited.target, sides=edited.sides)
        if not isinstance(_judge(subject._replace(equations=equations), at, own), Holds):
            raise UndecidedError("it is not true")
        return None

    return only_repair(written, (), refute)


def _is_result(name: str, schema: OpSchema) -> bool:
    return bool(RESULT.fullmatch(name)) or any(name == x.name for x in schema.results)


def _is_element(equation: Equation, schema: OpSchema) -> bool:
    indexed = isinstance(equation.target, tree.Call) and equation.target.name == "[]"
    return indexed and (_is_result(equation.name, schema) or equation.name == "self")


def _defined(equation: Equation, schema: OpSchema, own: CommonOp | None) -> CommonOp | None:
    """The op that it defines. An activation's name means the same in the doc of any op."""
    if not any(map(free_names, equation.sides)) and not (equation.condition or equation.otherwise):
        return None
    target = equation.target
    is_call = isinstance(target, tree.Call) and target.name != "[]"
    named = find_op(equation.name, operands=len(getattr(target, "arguments", ())))
    if named and is_call:
        return named if named is own or normal(named.name) in activations.OPS else None
    if own is None or named is own or _is_result(equation.name, schema):
        return own
    name = stem(equation.name)
    # As in `a_i = sqrt(a_i)`.
    in_place = name != equation.name and equation.name in free_names(equation.sides[0])
    is_loss = samples.is_loss(own) and LOSS.fullmatch(name)
    # As in `c = a + b`.
    letters = "".join(sorted(stem(x) for x in free_names(equation.sides[0]))) + name
    is_next = own.elementwise > 1 and letters.lower() in ("abc", "abd", "abcd")
    in_place = in_place and own.elementwise == 1
    is_result = in_place or is_next or is_loss or OWN_RESULTS.get(own.name) == name
    return own if is_result else None


def _index_verdict(steps: list[Equation], op: CommonOp) -> Verdict:
    """The fault may lie in any step that computes a tensor."""
    first = next(x for x in steps if isinstance(x.target, tree.Call))
    whole = steps[-1]._replace(start=first.start, sides=steps[-1].sides[:1], reserved=False)
    return _verdict(whole, op.name, lambda side: indices.refute(steps, op))


def _region_verdict(region: Equation, subject: Subject, op: CommonOp) -> Verdict:
    """The elements that a sum runs over, stated apart. They take the place of its own bounds."""
    *earlier, last = subject.equations or [region]
    steps = indices.needed_steps(last, earlier)
    if not _is_element(last, subject.schema) or not any(x.condition for x in steps):
        raise UndecidedError("no sum runs over it")
    steps = [x._replace(condition=x.condition and region.condition) for x in steps]
    return _verdict(
        region._replace(sides=last.sides[:1]), op.name, lambda _: indices.refute(steps, op)
    )


def _definition_verdict(subject: Subject, at: int, op: CommonOp, name: str) -> Verdict:
    equations, equation = subject.equations, subject.equations[at]
    if equation.otherwise:
        remaining = _remaining(equations[:at], equation.name)
        equation = equation._replace(condition=remaining, reserved=remaining is None)
    later = (side for x in equations[at + 1 :] if x.name != equation.name for side in x.sides)
    if isinstance(equation.target, tree.Name) and any(
        equation.name in free_names(x) for x in later
    ):
        equation = equation._replace(reserved=True)
    declared = [x.name for x in subject.schema.operands]
    # Where a name is the op's own or a statistic, a step may only say how it is obtained.
    known = next(samples.meanings(op, [x.name for x in equations]))
    others = [*equations[:at], *equations[at + 1 :]]
    equation, steps = in_one(equation, others, [*declared, *known, "x"])
    # The fault may lie in any step.
    near = [x for x in steps if abs(x.start - equation.start) < MAX_GAP] + [equation]
    equation = equation._replace(start=min(x.start for x in near), end=max(x.end for x in near))
    used = {x for side in equation.sides for x in free_names(side)}
    used -= set(free_names(equation.target))
    constants = {
        x.name: prepare(x.sides[0], ())({})
        for x in others
        if x.name in used and x.sides and not free_names(x.sides[0])
    }
    return _verdict(
        equation, name, lambda side: definitions.refute(equation, side, op, declared, constants)
    )


def _remaining(earlier: Sequence[Equation], name: str) -> tree.Node | None:
    """Where none of the earlier cases applies, if we can read them all."""
    conditions = [x.condition for x in earlier if x.name == name]
    if not conditions or None in conditions:
        return None
    either = functools.reduce(lambda a, b: tree.Call("or", (a, b)), filter(None, conditions))
    return tree.Unary("!", either)


def _verdict(equation: Equation, op: str, refute: Judge) -> Verdict:
    """In `a = b = c`, it holds if each side that we can run does."""
    errors = []
    for side in equation.sides:
        try:
            found = refute(side)
        except UndecidedError as error:
            errors.append(error)
            continue
        if found and equation.reserved:
            raise UndecidedError("its sentence may limit it to some inputs")
        if found:
            message = _message(found, op)
            return Contradicted(
                RULE.id, equation.start, equation.end, message, witness=found.witness
            )
    if len(errors) == len(equation.sides):
        raise errors[0]
    return Holds()


def _message(found: Refutation, op: str) -> str:
    shown = {name: json.dumps(value) for name, value in found.inputs.items()}
    inputs = ", ".join(f"{name} = {text}" for name, text in shown.items() if len(text) <= MAX_SHOWN)
    return f"for {inputs}, this formula gives {found.stated}, but {op} gives {found.computed}"
