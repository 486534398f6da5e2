"""Reads what a C++ declaration inside a function declares, and which variables may change."""

import re

from tree_sitter import Node

from docwitness_rules.code.bodies import Expression, Operation
from docwitness_rules.code.cpp.expressions import expression, text_of
from docwitness_rules.code.grammars import children
from docwitness_rules.lazy_regex import lazy_regex

CONTAINER = lazy_regex(r"(?i)<|list|set$|vec|arr|types$|^auto$")
IDENTIFIER = lazy_regex(r"\w+")
# A variable that is counted, read into, or handed to a call, which may take it by reference.
MAY_CHANGE = lazy_regex(
    r"[(,]\s*+(\w++)\s*+(?=[,)])|(?:(?<!&)&|\+\+|--|>>\s*+)(\w++)|\b(\w++)(?:\+\+|--)"
)
TESTED = lazy_regex(r"\b(?:if|while|switch)\s*+\(")
STEPPED = lazy_regex(r"\A(?:\+\+|--)(\w++);|\A(\w++)(?:\+\+|--);|[(,]\s*+&(\w++)(?=\s*+[,)])")


def unsteady_in(source: str) -> set[str]:
    """The variables that may change other than by an assignment."""
    return {name for groups in MAY_CHANGE.findall(TESTED.sub("", source)) for name in groups}


def numbers_changed_by(statement: str, body: str) -> list[str]:
    """As by `++count` or `get_device(&id)`. What the body compares with a number is one."""
    if not ("&" in statement or "++" in statement or "--" in statement):
        return []
    names = (name for groups in STEPPED.findall(statement) for name in groups if name)
    return [name for name in names if re.search(rf"\b{name}\s*+(?:[<>]=?|[=!]=)\s*+-?\d", body)]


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
