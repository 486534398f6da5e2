"""Runs an index equation, such as `out[i][j] = data[index[i][j]][j]`, for all its subscripts."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from docwitness_rules.checks.kernel.formulas.refutation import Refutation, closest, number
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.formulas.mathematics import free_names, subscripts_in
from docwitness_rules.ops.formulas.numeric import prepare
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.kernels.common.op import CommonOp

# Of every axis, so that each subscript has the same range wherever it stands.
LENGTH = 3
MAX_SUBSCRIPTS = 6
DATA = frozenset({"x", "data", "input", "self", "params", "operand", "a", "arr"})
INDICES = frozenset({"indices", "index", "idx"})
# For each op, the names of its operands after the first.
OPERANDS: Mapping[str, Sequence[Collection[str]]] = {
    "gather": (INDICES,),
    "take": (INDICES,),
    "gather_elements": (INDICES,),
    "scatter_elements": (INDICES, {"updates", "src", "source"}),
    "lrn": (),
}
REDUCTIONS: Mapping[str, Callable[..., Any]] = {
    "none": lambda old, new: new,
    "add": np.add,
    "mul": np.multiply,
}
# Values that hide no fault. The window's size is even in one, where its two sides differ.
LRN_SETTINGS = [{"size": size, "alpha": 0.5, "beta": 0.75, "bias": 2.0} for size in (1, 2, 3)]


def needed_steps(equation: Equation, earlier: Sequence[Equation]) -> list[Equation]:
    """The latest definitions of the names that it uses, and then itself."""
    used = {name for side in equation.sides for name in free_names(side)} - {equation.name}
    steps = {x.name: x for x in earlier if x.name in used and x.sides}
    # An example may give values to the operands and attributes.
    return [*(x for x in steps.values() if ranks_in(x.sides[0])), equation]


def refute(steps: Sequence[Equation], op: CommonOp) -> Refutation | None:
    tensors = _operands(steps, op)
    operands = list(tensors.values())

    def readings() -> Iterator[Refutation | None]:
        for settings in _variants(steps[-1], op, operands[0].ndim):
            found: list[list[Refutation | None]] = []
            for attributes in settings:
                try:
                    results = op.results(operands, attributes)
                except InvalidInputError:
                    break
                stated = _run(steps, tensors, attributes, op)
                found.append([compare(tensors, attributes, x[0], stated) for x in results])
            # A variant of the op must agree for all the settings.
            for outcomes in zip(*found, strict=True):
                yield next(filter(None, outcomes), None)

    return closest(readings())


def ranks_in(node: tree.Node) -> dict[str, int]:
    """Each tensor's name, with its rank."""
    ranks: dict[str, int] = {}
    for part in tree.walk(node):
        match part:
            case tree.Call("[]", (tree.Name(name), *subscripts)):
                if ranks.setdefault(name, len(subscripts)) != len(subscripts):
                    raise UndecidedError(f"`{name}` has two ranks")
    return ranks


def _operands(steps: Sequence[Equation], op: CommonOp) -> dict[str, Any]:
    whole = tree.ListOf(tuple(node for x in steps for node in (x.target, x.sides[0])))
    ranks, names = ranks_in(whole), free_names(whole)
    if max(ranks.values()) > MAX_SUBSCRIPTS:
        raise UndecidedError("it has too many subscripts")
    tensors = {}
    for position, usual in enumerate((DATA, *OPERANDS[op.name])):
        found = [x for x in names if x.lower() in usual]
        # A scatter starts from a copy of its first operand, which it need not name.
        if not found and position == 0 and op.name == "scatter_elements":
            found = ["data"]
            ranks["data"] = ranks[steps[-1].name]
        if len(found) != 1:
            raise UndecidedError("we cannot tell which of its names are the operands")
        shape = (LENGTH,) * ranks.get(found[0], 0)
        values = np.arange(LENGTH ** len(shape)).reshape(shape) + 1 + 10 * position
        if position == 1:
            # No index repeats along an axis, and neighbouring axes differ.
            weighted = (x * (1 + axis % 2) for axis, x in enumerate(np.indices(shape)))
            values = np.asarray(sum(weighted, 1) % LENGTH)
        tensors[found[0]] = values
    return tensors


def _variants(equation: Equation, op: CommonOp, rank: int) -> Iterator[list[dict[str, Any]]]:
    """What the text may be about. Each is a list of attributes that it must then hold for."""
    if op.name == "lrn":
        yield LRN_SETTINGS
        return
    axes: Sequence[int] = range(rank)
    match equation.condition:
        case tree.Call("chain", (tree.Constant(["=="]), tree.Name(name), tree.Constant(axis))):
            axes = [axis] if op.parameter_for(name) == "axis" else axes
    extra: dict[str, Sequence[Any]] = {"reduction": list(REDUCTIONS), "batch_dims": [0, 1, 2]}
    options: dict[str, Sequence[Any]] = {"axis": axes}
    options |= {x: y for x, y in extra.items() if x in op.parameters}
    for choice in product(*options.values()):
        yield [dict(zip(options, choice, strict=True))]


def _run(
    steps: Sequence[Equation], tensors: dict[str, Any], attributes: dict[str, Any], op: CommonOp
) -> Any:
    """Each subscript has an axis of its own, so all elements are computed at once."""
    known: dict[str, Any] = {**attributes, **tensors, "C": LENGTH}
    whole = tree.ListOf(tuple(node for x in steps for node in (x.target, x.sides[0])))
    letters = [x for x in free_names(whole) if x not in known and all(x != s.name for s in steps)]
    if len(letters) > MAX_SUBSCRIPTS or not set(letters) <= set(subscripts_in(whole)):
        raise UndecidedError("we do not know all of its names")
    known |= zip(letters, np.indices((LENGTH,) * len(letters)), strict=True)
    first = next(iter(tensors.values()))
    for step in steps:
        if not isinstance(step.target, tree.Call):
            known[step.name] = _evaluate(step.sides[0], step, known, letters)
            continue
        subscripts = step.target.arguments[1:]
        scatters = op.name == "scatter_elements"
        known[step.name] = (first if scatters else np.zeros((LENGTH,) * len(subscripts))) * 1.0
        places = [_evaluate(x, step, known, letters) for x in subscripts]
        values = _evaluate(step.sides[0], step, known, letters)
        try:
            *places, values = np.broadcast_arrays(*places, values)
            known[step.name][tuple(places)] = values
        except (IndexError, ValueError) as error:
            raise UndecidedError("it writes outside the result") from error
    return known[steps[-1].name]


def _evaluate(node: tree.Node, step: Equation, known: dict[str, Any], letters: list[str]) -> Any:
    def total(terms: Any) -> Any:
        """Over the subscripts that the target lacks, within the bounds of the condition."""
        if step.condition is None:
            raise UndecidedError("its sum has no bounds")
        summed = set(free_names(step.sides[0])) - set(free_names(step.target))
        axes = tuple(axis for axis, letter in enumerate(letters) if letter in summed)
        return np.sum(terms * prepare(step.condition, known)(known), axes, keepdims=True)

    functions: dict[str, Any] = {"[]": lambda tensor, *subscripts: tensor[subscripts], "sum": total}
    reduction = REDUCTIONS[known.get("reduction", "none")]
    return prepare(node, known, {**functions, "f": reduction})(known)


def compare(
    tensors: dict[str, Any], attributes: dict[str, Any], computed: Any, stated: Any
) -> Refutation | None:
    usual = ("batch_dims", 0), ("reduction", "none")
    inputs = {name: value for name, value in attributes.items() if (name, value) not in usual}
    if computed.shape != stated.shape:
        inputs |= {f"shape of {name}": list(x.shape) for name, x in tensors.items()}
        # Any reading that has the right shape is closer.
        return Refutation(LENGTH**MAX_SUBSCRIPTS, inputs, list(computed.shape), list(stated.shape))
    wrong = np.argwhere(~np.isclose(computed, stated))
    if not wrong.size:
        return None
    at = tuple(wrong[0])
    if not np.isfinite(stated[at]):
        raise UndecidedError("it has no value for some element")
    inputs |= {"element": wrong[0].tolist()} | {name: x.tolist() for name, x in tensors.items()}
    return Refutation(len(wrong), inputs, number(computed[at]), number(stated[at]))
