"""Parses source with tree-sitter, so that a node's offsets are offsets into the text."""

import functools
from importlib import import_module

from tree_sitter import Language, Node, Parser

from docwitness_rules.lazy_regex import lazy_regex

BEYOND_ASCII = lazy_regex(r"[^\x00-\x7f]")


@functools.cache
def _grammar(language: str) -> Language:
    return Language(import_module(f"tree_sitter_{language}").language())


def parse(language: str, text: str) -> Node:
    """Take a node's text from `text`: the parser sees `_` for each character beyond ASCII."""
    if not text.isascii():
        text = BEYOND_ASCII.sub("_", text)
    return Parser(_grammar(language)).parse(text.encode()).root_node


class NodeReader:
    """Reads the nodes that were parsed from this text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def text_of(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""


def children(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []
