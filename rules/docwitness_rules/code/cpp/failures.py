"""The ways in which C++ statements give up: by a throw, a fatal stream, or an error label."""

from tree_sitter import Node

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import Call, Name, Operation, Statement
from docwitness_rules.code.cpp.expressions import expression, text_of
from docwitness_rules.code.grammars import children
from docwitness_rules.lazy_regex import lazy_regex

# What takes a message through `<<`, and never returns. `abort` stands for any such function.
THROWS = lazy_regex(r"\b(?:k?FATAL|kFatal)\b|THROW\w*\(|\babort\(")
ERROR_LABEL = lazy_regex(r"(?i)err|fail|invalid|unsupported")
REPORTS = lazy_regex(r"(?i)err|fail|status|exception")


def thrown(node: Node, line: int) -> bodies.Fail:
    """With the class that a `throw` constructs. A variable, or nothing, may be of any."""
    match expression(next(iter(children(node)), None), 0):
        case Call(Name() as class_):
            return bodies.Fail(line, class_)
    return bodies.Fail(line)


def gives_up(statement: Statement) -> bool:
    if isinstance(statement, bodies.Return):
        value = statement.value
        source = value.callee if isinstance(value, Call) else value
        name = source.name if isinstance(source, Name | bodies.Member) else ""
        return bool(REPORTS.search(name))
    return isinstance(statement, bodies.Fail)


def streamed(node: Node, line: int) -> Statement:
    """`CHECK(condition) << "message"`, or `condition || fail()`."""
    field = node.child_by_field_name
    if (symbol := text_of(field("operator"))) in ("||", "&&"):
        condition = expression(field("left"), 0)
        if not THROWS.search(text_of(field("right"))):
            return bodies.Evaluate(line, condition)
        fails = Operation("not", (condition,)) if symbol == "||" else condition
        return bodies.If(line, fails, (bodies.Fail(line),))
    whole = text_of(node)
    while node.type == "binary_expression" and (left := node.child_by_field_name("left")):
        node = left
    if THROWS.search(whole.partition("<<")[0]):
        return bodies.Fail(line)
    return bodies.Evaluate(line, expression(node, 0))
