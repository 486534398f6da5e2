"""Whether something that has the name of a common op is another function.

Any project may scale its `sigmoid`, or count its `argmax` from one. Its doc is then true, though it
disagrees with our kernel. The code tells, and where there is none, the description may.
"""

import functools
import re
from collections.abc import Container, Iterator

from docwitness_rules.checks.kernel.formulas import definitions, samples
from docwitness_rules.code import bodies
from docwitness_rules.code.python.lowering import lower_function
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import Equation
from docwitness_rules.ops.formulas.mathematics import MAX_PARTS, parse_mathematics, size_of
from docwitness_rules.ops.formulas.numeric import OPERATORS
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.common.lookup import find_op
from docwitness_rules.ops.kernels.common.op import CommonOp
from docwitness_rules.ops.schema import OpSchema

# How descriptions say that an op is not the usual one of its name: any elementwise op, and these.
ARITHMETIC = (
    r"fixed[- ]point|Q\d+\b|saturating|modular|carry-?less|(?:finite|Galois) field|field of order"
    r"|with (?:a )?zero[- ]point"
)
VARIANTS = {
    **dict.fromkeys(("log", "exp"), r"base[- ](?:10|2|ten|two)\b|(?:binary|common) log"),
    **dict.fromkeys(("sin", "cos", "tan"), r"in (?:degrees|turns)"),
    **dict.fromkeys(("tanh", "sigmoid", "erf"), r"approximat(?:e|ion)\b"),
    **dict.fromkeys(("subtract", "divide"), r"reversed?\b"),
    **dict.fromkeys(("cumsum", "cumprod"), "exclusive"),
    **dict.fromkeys(("argmax", "argmin"), r"last(?= (?:index|occurrence|one))"),
    **dict.fromkeys(
        ("quantize", "dequantize"), r"(?:inverse|reciprocal)\b(?! (?:op|of (?:de)?qu))"
    ),
    **dict.fromkeys(("gather", "scatter_elements"), r"(?:one|1)-based"),
    **dict.fromkeys(("shift_left", "shift_right"), r"wraps?\b|modulo\b"),
    "one_hot": r"(?:one|1)-based|starts? at 1\b",
    "reshape": r"column-major|Fortran",
    "roll": r"left\b|towards? (?:lower|the (?:start|front))",
    "round": r"(?:ties|halves)[\w ]* (?:towards? zero|down|to odd)",
    "sign": r"(?:\+?1|one) for zero|never (?:zero|0)",
    "tile": r"repeats each element",
    "reverse": r"bits?\b",
}
FORWARD = ("forward", "call", "__call__", "construct")
# Distributions, kernels and windows are named after their curves too.
NO_LAYER = lazy_regex(r"Distribution|Kernel|Window|Schedule|Bijector|rv_")
# They leave the values as they are.
CONVERSIONS = frozenset({"asarray", "array", "as_tensor", "convert_to_tensor", "float"})
AXES = frozenset({"axis", "dim", "keepdim", "keepdims"})
RETURNS = lazy_regex(r"\{\s*+return ([^;]{1,200}+);\s*+\}")
# What mathematics does not write: `std::`, and the `f` of `1.0f` and `expf`.
OF_CPP = lazy_regex(r"\b\w*+::|(?<=\d)\.?f\b|f(?=\()(?<!\berf)")
COMPARISONS = ("<", "<=", ">", ">=")


# One description may hold many examples.
@functools.lru_cache(maxsize=4)
def variant_words(op: str, elementwise: bool, description: str) -> tuple[str, ...]:
    words = "|".join(filter(None, (ARITHMETIC * elementwise, VARIANTS.get(op))))
    return tuple(dict.fromkeys(re.findall(rf"(?i)\b(?:{words})", description))) if words else ()


def is_usual(document: Document, symbol: Symbol, op: CommonOp, schema: OpSchema) -> bool | None:
    """Whether a function or a layer computes the op. None if it leaves that to unseen code."""
    if document.language == "cpp" and symbol.kind == "function" and symbol.body:
        return _is_usual_in_cpp(document.text[slice(*symbol.body)], op, schema)
    if document.language != "python":
        return None
    if symbol.kind == "class":
        methods = (x for name in FORWARD for x in document.outline.find(symbol.inner_scope, name))
        if not (method := next(methods, None)):
            return False if any(map(NO_LAYER.search, symbol.bases)) else None
        symbol = method
    if not symbol.body:
        return None
    line_start = document.text.rfind("\n", 0, symbol.start) + 1
    body = lower_function(document.text[line_start : symbol.body[1]])
    statements = bodies.statements_in(body)
    results = [x.value for x in statements if isinstance(x, bodies.Return)]
    # Without a result, it writes to an argument.
    calls = (x.value for x in statements if isinstance(x, bodies.Evaluate))
    results = results or [x for x in calls if isinstance(x, bodies.Call)]
    steps = [x for x in statements if isinstance(x, bodies.Assign)]
    handed_on = [x for x in results if _hands_on(x, steps, op)]
    # One path that only calls the op shows what the others compute.
    if any(isinstance(x, bodies.Call) and _called(x) is op for x in handed_on):
        return True
    return None if len(handed_on) == len(results) else _agrees(body, symbol, op, schema)


def _is_usual_in_cpp(body: str, op: CommonOp, schema: OpSchema) -> bool | None:
    """Only a body that is one formula tells. Loops and intrinsics are the rule in C++."""
    returned = RETURNS.fullmatch(body)
    formula = parse_mathematics(OF_CPP.sub("", returned[1])) if returned else None
    try:
        return _computes(formula, op, schema) if formula else None
    except UndecidedError:
        return None


def _callee(call: bodies.Call) -> str:
    return getattr(call.callee, "name", "")


def _called(call: bodies.Call) -> CommonOp | None:
    return find_op(_callee(call))


def _is_number(value: bodies.Expression) -> bool:
    return isinstance(value, bodies.Literal) and type(value.value) in (int, float)


def _operands(call: bodies.Call, variables: Container[str]) -> Iterator[bodies.Expression]:
    if isinstance(call.callee, bodies.Member):
        # The owner is an operand in `x.exp()`, and a library in `np.exp(x)`.
        owner = bodies.path_of(call.callee.owner)
        if owner is None or owner in variables:
            yield call.callee.owner
    names = [""] * (len(call.arguments) - len(call.keywords)) + list(call.keywords)
    for name, argument in zip(names, call.arguments, strict=True):
        if name not in AXES and bodies.path_of(argument) not in AXES:
            yield argument


def _hands_on(value: bodies.Expression, steps: list[bodies.Assign], op: CommonOp) -> bool:
    """Whether the tensor reaches the result through calls alone, and none is another op."""
    pending, seen = [value], set()
    while pending:
        match part := pending.pop():
            case bodies.Operation(operator) if operator not in ("list", "spread"):
                return False
            case bodies.Call():
                other = _called(part)
                # As the base in `log(x, 2)`.
                if other is op and op.elementwise and any(map(_is_number, part.arguments[1:])):
                    return False
                if other and other is not op and other.name not in ("cast", "reshape"):
                    return False
                pending += [
                    getattr(part.callee, "owner", bodies.Literal(None)),
                    *part.arguments[:1],
                ]
            case bodies.Name(name) if name not in seen:
                seen.add(name)
                pending += (x.value for x in steps if x.target == name)
    return True


def _agrees(body: bodies.Block, function: Symbol, op: CommonOp, schema: OpSchema) -> bool:
    """Whether the code, read as a formula, agrees with the kernel."""
    try:
        return _computes(_as_formula(body, function), op, schema)
    except UndecidedError:
        return False


def _computes(formula: tree.Node, op: CommonOp, schema: OpSchema) -> bool:
    if not (runnable := samples.op_to_run(op)):
        raise UndecidedError("the op cannot be run")
    declared = [x.name for x in schema.operands]
    equation = Equation(0, 0, tree.Name("result"), (formula,))
    return not definitions.refute(equation, formula, runnable, declared, {})


def _as_formula(body: bodies.Block, function: Symbol) -> tree.Node:
    """What a body returns, past its checks and early exits. It is read, and never executed."""
    names = (x.name for x in function.parameters or () if x.name and x.name != "self")
    variables: dict[str, tree.Node] = {name: tree.Name(name) for name in names}
    for statement in body:
        match statement:
            case bodies.Assign(_, target, value):
                variables[target] = _node(value, variables)
                # A variable that is used twice is copied, so that each step may double the size.
                if size_of(variables[target]) > MAX_PARTS:
                    break
            case bodies.Return(_, value):
                return _node(value, variables)
            case bodies.Evaluate(_, bodies.Literal() | bodies.Call(bodies.Name())):
                pass
            case bodies.If(_, _, [bodies.Return() | bodies.Fail()], []):
                pass
            case _:
                break
    raise UndecidedError("its code is no formula")


def _node(value: bodies.Expression, variables: dict[str, tree.Node]) -> tree.Node:
    match value:
        case bodies.Literal(int(number) | float(number)):
            return tree.Constant(number)
        case bodies.Name(name) | bodies.Member(_, name):
            return variables.get(name, tree.Name(name))
        case bodies.Call():
            parts = tuple(_node(x, variables) for x in _operands(value, variables))
            is_conversion = _callee(value) in CONVERSIONS and parts
            return parts[0] if is_conversion else tree.Call(_callee(value), parts)
        case bodies.Operation(sign, operands):
            parts = tuple(_node(x, variables) for x in operands)
            if sign == "negative":
                return tree.Unary("-", *parts)
            if sign == "and" and len(parts) == 1:
                return parts[0]
            if sign == "if":
                return tree.Call("?:", parts)
            if sign in COMPARISONS:
                return tree.Call("chain", (tree.Constant([sign]), *parts))
            if sign in OPERATORS and len(parts) == 2:
                return tree.Binary(sign, *parts)
    raise UndecidedError("its code is no formula")
