"""Makes one formula of a definition in several steps."""

from collections.abc import Collection, Sequence

from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.formulas.mathematics import MAX_PARTS, free_names, rewritten, size_of
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError

# A step that is used twice is copied, so that each may double the size.
MAX_USES = 40


def in_one(
    equation: Equation, equations: Sequence[Equation], inputs: Collection[str]
) -> tuple[Equation, list[Equation]]:
    """With the steps that it took in. A step that sets a name to a number stays out."""
    used: list[Equation] = []
    given = {*inputs, *free_names(equation.target)}

    def meaning(node: tree.Node) -> tree.Node | None:
        if not isinstance(node, tree.Name) or node.name in given:
            return None
        steps = [x for x in equations if x.name == node.name and x is not equation]
        if not any(free_names(side) for step in steps for side in step.sides):
            return None
        step, *others = steps
        if others or step.condition or step.reserved or not isinstance(step.target, tree.Name):
            raise UndecidedError(f"`{node.name}` has no single meaning")
        if len(used) == MAX_USES or sum(size_of(x.sides[0]) for x in used) > MAX_PARTS:
            raise UndecidedError("it has too many steps")
        used.append(step)
        return rewritten(step.sides[0], meaning)

    sides = tuple(rewritten(side, meaning) for side in equation.sides)
    condition = equation.condition and rewritten(equation.condition, meaning)
    return equation._replace(sides=sides, condition=condition), used
