"""Names and literals in Python's syntax tree, for the readers of command lines and packages."""

import ast
import warnings
from collections.abc import Iterable

LEAVES = ast.Name, ast.Constant, ast.expr_context, ast.operator


def parse_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def walk(tree: ast.AST) -> list[ast.AST]:
    """Faster than `ast.walk`, as it may pass over names and constants."""
    nodes = [tree]
    for node in nodes:
        for value in vars(node).values():
            if isinstance(value, list):
                nodes += [each for each in value if isinstance(each, ast.AST)]
            elif isinstance(value, ast.AST) and not isinstance(value, LEAVES):
                nodes.append(value)
    return nodes


def callee(node: ast.expr) -> str:
    """`c` for `a.b.c()` and for `a.b.c`."""
    function = node.func if isinstance(node, ast.Call) else node
    return getattr(function, "attr", None) or getattr(function, "id", "")


def receiver(node: ast.expr) -> str:
    """`b` for `a.b.c()` and for `a.b.c`."""
    function = node.func if isinstance(node, ast.Call) else node
    return callee(function.value) if isinstance(function, ast.Attribute) else ""


def strings(nodes: Iterable[ast.AST]) -> list[str]:
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def literal(node: ast.expr | None) -> str | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return (value := literal(node.operand)) and f"-{value}"
    is_literal = isinstance(node, ast.Constant) and isinstance(node.value, str | int | float)
    return str(node.value) if isinstance(node, ast.Constant) and is_literal else None
