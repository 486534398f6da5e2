"""What a function without an annotation returns, as far as its `return` statements show."""

import ast
from collections.abc import Iterator

from docwitness_rules.code.options.calls import parse_python
from docwitness_rules.code.resolution import Resolver
from docwitness_rules.code.symbols import Definition


def returned(resolver: Resolver, function: Definition) -> list[ast.expr | None]:
    """The value of each `return`. Empty for a generator, and if the body cannot be read."""
    body = resolver.source(function.path, function.symbol.body)
    tree = parse_python(f"def f(): {body}")
    nodes = list(_own_nodes(tree.body[0])) if tree else []
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
        return []
    return [node.value for node in nodes if isinstance(node, ast.Return)]


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(function))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
