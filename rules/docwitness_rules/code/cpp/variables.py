"""Reads what a C++ declaration inside a function declares, and which variables may change."""

from tree_sitter import Node

from docwitness_rules.code.bodies import Expression, Operation
from docwitness_rules.code.cpp.expressions import expression, text_of
from docwitness_rules.code.grammars import children
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.searching import on_lines_with

CONTAINER = lazy_regex(r"(?i)<|list|set$|vec|arr|types$|^auto$")
IDENTIFIER = lazy_regex(r"\w+")
# A variable that is counted, read into, or handed to a call, which may take it by reference.
HANDED = lazy_regex(r"[(,]\s*+(\w++)\s*+(?=[,)])")
AFTER_SIGN = lazy_regex(r"(?:&(?<!&&)|\+\+|--|>>\s*+)(\w++)")
STEP = lazy_regex(r"\+\+|--")
BEFORE_STEP = lazy_regex(rf"\b(\w++)(?:{STEP.pattern})")
TESTED = lazy_regex(r"(?:if(?<!\wif)|while(?<!\wwhile)|switch(?<!\wswitch))\s*+\(")
# It matches the reversed text, as to start from a digit is far quicker than to try each word.
COMPARED_WITH_NUMBER = lazy_regex(r"\d-?\s*+(?:=?[<>]|=[=!])\s*+(?=(\w++))")
STEPPED = lazy_regex(r"\A(?:\+\+|--)(\w++);|\A(\w++)(?:\+\+|--);|[(,]\s*+&(\w++)(?=\s*+[,)])")


def unsteady_in(source: str) -> set[str]:
    """The variables that may change other than by an assignment."""
    code = TESTED.sub("", source)
    counted = (match[1] for match in on_lines_with(STEP, BEFORE_STEP, code))
    return {*HANDED.findall(code), *AFTER_SIGN.findall(code), *counted}


def numbers_in(source: str) -> set[str]:
    """The variables that it compares with a number."""
    return {name[::-1] for name in COMPARED_WITH_NUMBER.findall(source[::-1])}


def changed_by(statement: str) -> list[str]:
    """As by `++count` or `get_device(&id)`."""
    if not ("&" in statement or "++" in statement or "--" in statement):
        return []
    return [name for groups in STEPPED.findall(statement) for name in groups if name]


def declared_name(node: Node | None) -> str:
    while node and (inner := node.child_by_field_name("declarator")):
        node = inner
    match = IDENTIFIER.search(text_of(node))
    return match[0] if match else ""


def bound_names(declarator: Node) -> list[str]:
    """Those of `auto &[a, b] = pair`."""
    written = text_of(declarator.child_by_field_name("declarator")).lstrip("& ")
    return IDENTIFIER.findall(written) if written.startswith("[") else []


def holds_one_value(declaration: Node, declarator: Node) -> bool:
    """Whether its braces hold no list, as in `int count{n}` or `Descriptor copy{*tensor}`."""
    type_ = text_of(declaration.child_by_field_name("type"))
    is_plain = declarator.named_children[0].type == "identifier" and not CONTAINER.search(type_)
    return is_plain and len(children(declarator.child_by_field_name("value"))) < 2


def map_keys(initial: Node) -> Expression | None:
    """Of `{{key, value}, ...}`."""
    pairs = [children(pair) for pair in children(initial) if pair.type == "initializer_list"]
    if not pairs or len(pairs) != len(children(initial)) or any(len(pair) != 2 for pair in pairs):
        return None
    return Operation("keys", tuple(expression(key, 0) for key, _ in pairs))
