"""Lowers C++ expressions, and the library calls that only spell out a test."""

import functools

from tree_sitter import Node

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import (
    MAX_NESTING,
    OPAQUE,
    Call,
    Expression,
    Literal,
    Member,
    Name,
    Operation,
)
from docwitness_rules.code.cpp.classes import FACTORY, cast_target, class_named
from docwitness_rules.code.cpp.heads import without_template_arguments
from docwitness_rules.code.grammars import children
from docwitness_rules.lazy_regex import lazy_regex

OPERATORS = {"&&": "and", "||": "or", "and": "and", "or": "or"} | {
    symbol: symbol for symbol in ("==", "!=", "<", "<=", ">", ">=", "-")
}
UNARY = {"!": "not", "not": "not", "-": "negative"}
LITERALS = {"true": Literal(True), "false": Literal(False), "null": Literal(0)}
WRAPPERS = frozenset(
    (
        "parenthesized_expression",
        "pointer_expression",
        "cast_expression",
        "condition_clause",
        "subscript_argument_list",
    )
)
NAMES = frozenset(
    (
        "qualified_identifier",
        "template_function",
        "type_identifier",
        "primitive_type",
        "template_type",
        "this",
    )
)
INTEGER = lazy_regex(r"(-?\d{1,18})[uUlL]*")
REAL = lazy_regex(r"(-?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,3})?)[fFlL]?")
WORD = lazy_regex(r"\w++")
QUALIFIED = lazy_regex(r"\b\w++::(\w++)")
# `CHECK_GE(a, b)` and its kin. Their definitions mostly compare through further macros.
COMPARING = lazy_regex(r"\w*(?:CHECK|ASSERT|ENFORCE|ENSURE|REQUIRE)\w*_(EQ|NE|LT|LE|GT|GE)")
COMPARISONS = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
HINT = lazy_regex(r"(?i)__builtin_expect|(?:\w+_)?(?:(?:un)?likely|predict_(?:true|false))")
# The type that a method is given, and perhaps a rank, as in `x.accessor<float, 3>`.
TYPED = lazy_regex(r"<\s*+(?:const )?(?>\w++::)*+(\w++)(?:, *+(\d)\b)?[^<>()]*+>$")
# A trait that gives the enumerator of a C++ type: `DataTypeToEnum<float>::value`.
TRAIT = lazy_regex(
    r"(?i)\b(?=\w{1,200}+<)\w*?(?:type_?(?:to|2)_?(?:enum|id|\w*type)|get_?(?:data_?)?type)\w*+"
    r"<(?>\w++::)*+(\w++)>"
)
ALGORITHMS = {"any_of": "any", "none_of": "any", "all_of": "all"}
ONE_OF = lazy_regex(r"(?i)(?:is_?)?(?:one|any)_?of")
# The other names that `_test` knows.
TESTS = frozenset("forward make_tuple make_pair find everyone_is count contains at".split())
# Members of a status enum that C spells in lower case, and that so look like variables.
_OUTCOME = r"(?:invalid|unsupported|unimplemented|not_?supported|not_?implemented|bad|success)"
STATUS = lazy_regex(
    rf"(?i)\w*(?:status|error|result)_?{_OUTCOME}\w*|invalid_arguments?|unimplemented|\w+success"
)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def unwrapped(node: Node) -> Node:
    """What stands inside its brackets."""
    while node.type == "parenthesized_expression" and (inner := children(node)):
        node = inner[-1]
    return node


def expressions(node: Node | None, depth: int) -> tuple[Expression, ...]:
    return tuple([expression(child, depth) for child in children(node)])


def expression(node: Node | None, depth: int) -> Expression:
    if node is None or depth > MAX_NESTING:
        return OPAQUE
    kind, field, depth = node.type, node.child_by_field_name, depth + 1
    if kind == "identifier":
        return _identifier(node.text or b"")
    if kind == "call_expression":
        function, arguments = field("function"), children(field("arguments"))
        return _quantified(function, arguments, depth) or _call(
            function, tuple([expression(argument, depth) for argument in arguments]), depth
        )
    if kind == "field_expression":
        name = text_of(field("field")).partition("<")[0]
        return bodies.Member(expression(field("argument"), depth), name)
    if kind in NAMES:
        return named(text_of(node))
    if kind == "binary_expression":
        return _binary(node, depth)
    if kind in WRAPPERS:
        return expression(next(reversed(children(node)), None), depth)
    if kind == "number_literal":
        return _number(text_of(node))
    if kind == "string_literal":
        return Literal(text_of(node).strip('"'))
    return LITERALS.get(kind) or _compound(node, depth)


@functools.lru_cache(2**14)
def _identifier(text: bytes) -> Name:
    name = text.decode()
    return Name(name, ("",) if STATUS.fullmatch(name) else ())


@functools.lru_cache(2**10)
def _number(text: str) -> Expression:
    if match := INTEGER.fullmatch(text):
        return Literal(int(match[1]))
    return Literal(float(match[1])) if (match := REAL.fullmatch(text)) else OPAQUE


def _call(function: Node | None, arguments: tuple[Expression, ...], depth: int) -> Expression:
    if function and arguments and (method := _through_handle(function)):
        return Call(method, arguments)
    callee = expression(function, depth)
    if not arguments and isinstance(callee, Name) and TRAIT.search(text_of(function)):
        return callee
    if not arguments and isinstance(callee, Member) and (typed := TYPED.search(text_of(function))):
        rank = (Literal(int(typed[2])),) if typed[2] else ()
        return Operation("typed", (Call(callee, ()), Literal(typed[1]), *rank))
    may_test = isinstance(callee, (Name, Member)) and _may_test(callee.name)
    return (may_test and _test(callee, arguments)) or Call(callee, arguments)


def _quantified(function: Node | None, arguments: list[Node], depth: int) -> Expression | None:
    """`std::any_of(all.begin(), all.end(), [&](auto one) { return test; })`."""
    if len(arguments) != 3 or arguments[2].type != "lambda_expression":
        return None
    name, field = text_of(function).removeprefix("std::"), arguments[2].child_by_field_name
    words, body = WORD.findall(text_of(field("declarator"))), children(field("body"))
    if not (name in ALGORITHMS and words and [one.type for one in body] == ["return_statement"]):
        return None
    match expression(arguments[0], depth), expressions(body[0], depth):
        case Call(Member(items, "begin" | "cbegin")) | Call(Name("begin"), [items]), [test]:
            each = Operation("each", (Name(words[-1]), items, test))
            call = Call(Name(ALGORITHMS[name]), (each,))
            return Operation("not", (call,)) if name == "none_of" else call
    return None


def _fold(node: Node, depth: int) -> Expression:
    """`((type == types) || ...)`, where the pack is the last name in the test."""
    symbol, parts = text_of(node.child_by_field_name("operator")), expressions(node, depth)
    names = [name for part in parts for name in bodies.names_in(part)]
    if symbol not in ("&&", "||") or len(parts) != 1 or not names:
        return OPAQUE
    each = Operation("each", (Name(names[-1]), Name(names[-1]), parts[0]))
    return Call(Name("any" if symbol == "||" else "all"), (each,))


def _through_handle(function: Node) -> Member | None:
    """The callee of `cast<Op *>(handle)->run(...)`, or of `get<Op>(handle)(...)`."""
    owner, name = function, "operator()"
    if function.type == "field_expression":
        owner = function.child_by_field_name("argument") or function
        name = text_of(function.child_by_field_name("field")).partition("<")[0]
    target = cast_of(owner)
    return Member(Operation("new", (Name(target),)), name) if target else None


def cast_of(node: Node) -> str:
    """The class, with its namespaces, that the expression turns a handle into."""
    node = unwrapped(node)
    if node.type == "pointer_expression":
        node = unwrapped(children(node)[-1])
    if node.type == "cast_expression":
        return cast_target(text_of(node.child_by_field_name("type")))
    if node.type != "call_expression" or len(children(node.child_by_field_name("arguments"))) != 1:
        return ""
    function = text_of(node.child_by_field_name("function"))
    return cast_target(function.partition("<")[2]) if function.endswith(">") else ""


@functools.lru_cache(2**14)
def _may_test(name: str) -> bool:
    return name in TESTS or any(pattern.fullmatch(name) for pattern in (HINT, COMPARING, ONE_OF))


def _test(callee: Expression, arguments: tuple[Expression, ...]) -> Expression | None:
    match callee, arguments:
        case Name(name), (condition, *_) if HINT.fullmatch(name):
            return condition
        case Name(name), (_, _, *_) if match := COMPARING.fullmatch(name):
            # `ENSURE_EQ(context, a, b)`, but `ENFORCE_EQ(a, b, message)`.
            pair = arguments[-2:] if "ENSURE" in name else arguments[:2]
            return Call(Name("assert"), (Operation(COMPARISONS[match[1]], pair),))
        case Name("forward", ("std",)), (value,):
            return value
        case Name("make_tuple" | "make_pair"), _:
            return Operation("list", arguments)
        case Name("find"), (
            Call(Member(items, "begin" | "cbegin")) | Call(Name("begin"), [items]),
            _,
            value,
        ):
            return Operation("find", (value, items))
        case Name(name), (value, Operation("list") as items) if ONE_OF.fullmatch(name):
            return Operation("in", (value, items))
        case Name(name, qualifier), (value, _, *_) if ONE_OF.fullmatch(name):
            if qualifier[:1] not in (("std",), ("llvm",)):
                return Operation("in", (value, Operation("list", arguments[1:])))
        case Name("everyone_is"), (first, *rest) if rest:
            return Operation("and", tuple(Operation("==", (first, one)) for one in rest))
        case Member(Name() as items, "count" | "contains"), (value,):
            return Operation("in", (value, items))
        case Member(Name() as items, "at"), (key,):
            return Operation("index", (items, key))
        case Member(Name() as items, "find"), (value,):
            return Operation("find", (value, items))
    return None


def _compound(node: Node, depth: int) -> Expression:
    kind, field = node.type, node.child_by_field_name
    if kind == "unary_expression":
        operand = expression(field("argument"), depth)
        symbol = UNARY.get(text_of(field("operator")))
        return Operation(symbol, (operand,)) if symbol else OPAQUE
    if kind == "assignment_expression":
        # The statement around it has made the assignment.
        return expression(field("left"), depth)
    if kind == "conditional_expression":
        parts = map(field, ("condition", "consequence", "alternative"))
        return Operation("if", tuple(expression(part, depth) for part in parts))
    if kind == "subscript_expression":
        return Operation("index", expressions(node, depth))
    if kind == "initializer_list":
        return _list(children(node), depth)
    if kind == "fold_expression":
        return _fold(node, depth)
    if kind == "parameter_pack_expansion":
        return Operation("spread", (expression(field("pattern"), depth),))
    if kind == "compound_literal_expression":
        return Call(named(text_of(field("type"))), expressions(field("value"), depth))
    if kind == "new_expression":
        made = Operation("new", (Name(class_named(text_of(field("type")))),))
        return Call(made, expressions(field("arguments"), depth))
    if kind == "lambda_expression":
        # Enough for a row of a dispatch table, which names the cases that it serves.
        names = QUALIFIED.findall(text_of(field("body")))
        return Operation("lambda", tuple(Name(name, ("",)) for name in names))
    return OPAQUE


def _list(nodes: list[Node], depth: int) -> Expression:
    items = tuple([expression(node, depth) for node in nodes])
    match items:
        # A pack is a list already, and `std::array` takes a second pair of braces.
        case (Operation("spread", (pack,)),):
            return pack
        case (inner,) if nodes[0].type == "initializer_list" and text_of(nodes[0]).endswith("...}"):
            return inner
    return Operation("list", items)


def _binary(node: Node, depth: int) -> Expression:
    symbol = text_of(node.child_by_field_name("operator"))
    if symbol not in OPERATORS:
        return OPAQUE
    parts = [node.child_by_field_name("right")]
    left = node.child_by_field_name("left")
    while (
        symbol in ("&&", "||") and left and text_of(left.child_by_field_name("operator")) == symbol
    ):
        parts.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    operands = tuple([expression(part, depth) for part in (left, *reversed(parts))])
    match operands if symbol in ("==", "!=") else ():
        case Operation("find", sought), Call(Member(_, "end" | "cend") | Name("end")):
            found = Operation("in", sought)
            return found if symbol == "!=" else Operation("not", (found,))
    return Operation(OPERATORS[symbol], operands)


@functools.lru_cache(2**14)
def named(text: str) -> Expression:
    if FACTORY.search(text):
        return Operation("new", (Name(class_named(text)),))
    if trait := TRAIT.search(text):
        return Name(trait[1], ("",))
    plain = without_template_arguments(text)
    *qualifier, name = "".join(plain.split()).split("::")
    return Name(name, tuple(qualifier))
