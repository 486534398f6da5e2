"""The verdict on one worked example."""

import math
import re
from bisect import bisect
from collections.abc import Iterator

import numpy as np

from docwitness_rules.checks.kernel.formulas import namesakes
from docwitness_rules.checks.kernel.mlir.values import HEADER
from docwitness_rules.checks.kernel.rules import example_type, example_value
from docwitness_rules.checks.kernel.worked.causes import fixed_switch, other_cause, other_function
from docwitness_rules.checks.kernel.worked.comparison import Difference, corrected
from docwitness_rules.checks.kernel.worked.running import differences, holds
from docwitness_rules.checks.kernel.worked.tensors import declared, declared_shape, misfit
from docwitness_rules.dialects.functions import schema_of
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.kernels.common.lookup import find_op, op_for
from docwitness_rules.ops.kernels.common.op import CommonOp
from docwitness_rules.ops.kernels.common.spellings import is_hint
from docwitness_rules.ops.mlir.literals import write_value
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.worked.literals import NUMBER, Literal, number
from docwitness_rules.ops.worked.model import Tensor, WorkedExample
from docwitness_rules.verdicts import Contradicted, Counterexample, Holds, Undecided, Verdict

# Dialects also give these names to quite other ops, so only a near miss shows a fault.
AMBIGUOUS = frozenset(
    """cast compress constant diag dot flatten full gather identity linear range repeat reverse
    scatter_elements shape size slice sort split stack take unique unstack where""".split()
)
# Their results depend on the width of an integer.
NEED_TYPES = frozenset(
    "count_leading_zeros population_count shift_right shift_right_logical".split()
)
# Defaults that usually switch an attribute off.
NEUTRAL = (None, 0, 1, -1)
# Twice the largest real example. A wrong one is run on many variants.
MAX_NUMBERS = 500
# Nobody writes out a larger tensor, so a few of its elements are only a sample.
MAX_WRITTEN_OUT = 100
_shortened = np.vectorize(lambda value: float(f"{value:.6g}"), otypes=[float])
SIZES = lazy_regex(r"(?<=<)(?>\d++x)++")


def judge(document: Document, example: WorkedExample, schema: OpSchema | None) -> Iterator[Verdict]:
    subject = example.op.rpartition(".")[2]
    has_values = any(result.literal for result in example.results)
    documented = op_for(schema) if schema else None
    op = find_op(example.op, operands=len(example.operands))
    is_own = schema is not None and (
        example.op == schema.full_name or subject == schema.name or (op and op is documented)
    )
    if schema and is_own:
        op = documented if schema.members else op
        example = _with_definition(example, schema, op)
    elif not example.is_mlir:
        return
    if not has_values and (not op or op.elementwise or not _has_shapes(example)):
        return
    if has_values and op and not _is_plain_mlir(document, example):
        yield from _misfits(example, subject)
    try:
        if op is None:
            raise UndecidedError(f"we have no reference kernel for {example.op}")
        if _size(example) > MAX_NUMBERS:
            raise UndecidedError(f"the example has more than {MAX_NUMBERS} numbers")
        if has_values and not all(x.literal for x in example.operands) and op.name != "shape":
            raise UndecidedError("an operand has no value")
        if not (found := differences(op, example)):
            yield Holds(subject)
        elif schema and documented and not is_own and has_values and holds(documented, example):
            yield _wrong_op(example, schema, found[0])
        elif doubt := example.doubt or _doubt(document, op, example, found[0]):
            raise UndecidedError(doubt)
        elif schema and is_own and (variant := _variant_in_prose(op, example, schema)):
            raise UndecidedError(f"its description says {variant!r}, so it may be a variant")
        elif schema and is_own and (switch := fixed_switch(op, example, schema)):
            raise UndecidedError(f"it may be the {op.name} that others get with `{switch}`")
        elif _has_other_code(document, op, example):
            raise UndecidedError(f"its code may not be the usual {op.name}")
        else:
            cause = other_cause(op, example)
            for difference in found:
                yield _finding(document, op, example, difference, cause, bool(is_own))
    except (UndecidedError, InvalidInputError) as error:
        if has_values:
            yield Undecided(example.start, str(error), subject)


def _is_plain_mlir(document: Document, example: WorkedExample) -> bool:
    """In a block, in the generic form, with `// %name: ...`: the check of MLIR reads its types."""
    if not document.text.endswith('"', 0, example.start):
        return False
    blocks = document.blocks
    before = bisect(blocks, example.start, key=lambda block: block.start)
    block = blocks[before - 1] if before else None
    return bool(block and example.start < block.end and HEADER.search(block.text))


def _elements(tensor: Tensor) -> int:
    return math.prod(declared_shape(tensor) or ())


def _size(example: WorkedExample) -> int:
    return sum(len(x.literal.leaves) for x in example.operands + example.results if x.literal)


def _has_shapes(example: WorkedExample) -> bool:
    return all(map(declared_shape, example.operands)) and any(map(declared_shape, example.results))


def _with_definition(
    example: WorkedExample, schema: OpSchema, op: CommonOp | None
) -> WorkedExample:
    """With the defaults of attributes that it leaves out, and a doubt if one has none."""
    if op is None:
        return example
    given = {op.parameter_for(name) or name for name in example.attributes[-1]}
    defaults, doubt = {}, example.doubt
    for member in schema.attributes:
        parameter = op.parameter_for(member.name)
        if (parameter or member.name) in given or is_hint(member.name):
            continue
        default = number(member.default) if re.fullmatch(NUMBER, member.default) else None
        if parameter and default is not None:
            defaults[member.name] = default
        elif op.elementwise and default not in NEUTRAL:
            doubt = doubt or f"we do not know what {member.name} = {default} does to {op.name}"
        elif not member.optional and parameter not in ("axis", "keepdims"):
            doubt = doubt or f"the example does not give {member.name}"
    readings = [defaults | example.attributes[0]] if defaults else []
    return example._replace(attributes=readings + example.attributes, doubt=doubt)


def _doubt(document: Document, op: CommonOp, example: WorkedExample, difference: Difference) -> str:
    result, computed = difference.result, difference.computed
    if op.name in NEED_TYPES and not declared(example.operands[0]):
        return "the result depends on a type that is not given"
    if not op.elementwise and any(
        x.literal and (x.literal.elided or misfit(x)) for x in example.operands
    ):
        return "an operand is not written out"
    if difference.wrong:
        # Any Python function may be called `square` or `roll`.
        by_chance = document.language == "python" and len(difference.wrong) > 1
        by_chance = by_chance and not other_function(op, example)
        unlike = (op.name in AMBIGUOUS or by_chance) and difference.share > 0.5
    elif result.literal:
        other_rank = len(result.literal.shape or ()) != computed.ndim
        unlike = not difference.only_brackets and (op.name in AMBIGUOUS or other_rank)
        unlike = unlike or bool(op.elementwise)
    else:
        other_rank = len(declared_shape(result) or ()) != computed.ndim
        unlike = op.name in AMBIGUOUS or other_rank
    return f"{example.op} may not be the usual {op.name}" if unlike else ""


def _has_other_code(document: Document, op: CommonOp, example: WorkedExample) -> bool:
    """Whether the function whose doc it is in computes something that we do not know as the op."""
    if document.language != "python":
        return False
    owners = (x for x in document.declarations if x.doc.start <= example.start < x.doc.end)
    return any(namesakes.is_usual(document, x.symbol, op, schema_of(x)) is False for x in owners)


def _variant_in_prose(op: CommonOp, example: WorkedExample, schema: OpSchema) -> str:
    """Words that set the op apart from its kernel, unless they only explain an attribute."""
    text = " ".join(doc.text for doc in schema.docs if doc.topic in ("summary", "description"))
    said = namesakes.variant_words(op.name, bool(op.elementwise), text)
    attributes = " ".join([*schema.names, *example.attributes[-1]]).lower()
    return next((word for word in said if word.lower() not in attributes), "")


def _misfits(example: WorkedExample, subject: str) -> Iterator[Contradicted]:
    """One finding for the example, as its values usually share the fault."""
    small = (x for x in example.operands + example.results if _elements(x) <= MAX_WRITTEN_OUT)
    wrong = [x for x in small if misfit(x)]
    if wrong and (literal := wrong[0].literal) and not example.doubt:
        shape = "x".join(map(str, literal.shape or ()))
        message = f"the value has shape {shape}, its type is {declared(wrong[0])}"
        yield Contradicted(example_type.RULE.id, literal.start, literal.end, message, None, subject)


def _written(tensor: Tensor) -> str:
    def write(literal: Literal) -> str:
        return literal.text or f"[{', '.join(map(write, literal.items))}]"

    if tensor.literal:
        return write(tensor.literal)
    return f"shape {list(declared_shape(tensor) or ())}"


def _witness(example: WorkedExample, difference: Difference) -> Counterexample:
    inputs = {x.name: _written(x) for x in example.operands}
    inputs |= {name: str(value) for name, value in example.attributes[-1].items()}
    computed = difference.computed
    if not difference.result.literal or computed.size > 10 * len(difference.result.literal.leaves):
        right = f"shape {list(computed.shape)}"
    else:
        right = write_value(_shortened(computed) if computed.dtype.kind == "f" else computed)
    return Counterexample(inputs, right, _written(difference.result))


def _wrong_op(example: WorkedExample, schema: OpSchema, difference: Difference) -> Contradicted:
    message = f"the example calls {example.op}, but the result shown is that of {schema.full_name}"
    return Contradicted(
        example_value.RULE.id,
        example.start,
        example.start + len(example.op),
        message,
        schema.full_name if schema.dialect else None,
        schema.name,
        _witness(example, difference),
    )


def _finding(
    document: Document,
    op: CommonOp,
    example: WorkedExample,
    difference: Difference,
    cause: str | None,
    is_own: bool,
) -> Contradicted:
    result, shape = difference.result, difference.computed.shape
    place = result.literal or result.shape or result.type
    assert place is not None
    start, rule, fix = place.start, example_value.RULE.id, corrected(document.text, difference)
    if difference.wrong:
        leaf, value = difference.wrong[0]
        computed = f"{value:.6g}" if isinstance(value, float) else str(value).lower()
        message = f"{example.op} computes {computed} where the example shows {leaf.text}"
        if more := len(difference.wrong) - 1:
            message += f", and differs in {more} more"
    else:
        shown = result.literal.shape if result.literal else declared_shape(result)
        message = (
            f"{example.op} computes the shape {list(shape)}, "
            f"but the example shows {list(shown or ())}"
        )
        if place is result.type:
            rule, fix = example_type.RULE.id, SIZES.sub("".join(f"{n}x" for n in shape), place.text)
    if cause:
        message, fix = f"{message}; the result shown is that {cause}", None
        # The finding spans both, as either may be wrong.
        start = min(start, example.start) if example.is_mlir else start
    elif difference.wrong and (other := other_function(op, example)):
        message = f"{message}; the result shown is that of {other}"
        # In an op's own doc, its name is not in doubt.
        fix = fix if is_own else None
    subject, witness = example.op.rpartition(".")[2], _witness(example, difference)
    return Contradicted(rule, start, place.end, message, fix, subject, witness)
