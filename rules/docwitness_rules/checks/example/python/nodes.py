"""What the syntax of an example shows by itself."""

import ast

from docwitness_rules.lazy_regex import lazy_regex

# Under these, code may rightly use what is not there.
GUARD = lazy_regex(r"(?i)hasattr|version|py[23]|raises|suppress|available")
# Any other decorator may read the source as a language of its own, with names that Python lacks.
RUNS_AS_WRITTEN = lazy_regex(
    r"method|property|setter|dataclass|register|cache|context|_grad|pytest"
)
CATCHES = lazy_regex(r"'(?:Import|ModuleNotFound|Attribute|Type|Name)Error'|'(?:Base)?Exception'")
Branch = ast.If | ast.IfExp | ast.Try | ast.With | ast.For | ast.While


def may_compile(decorator: ast.expr) -> bool:
    name = dotted(decorator.func if isinstance(decorator, ast.Call) else decorator)
    return not RUNS_AS_WRITTEN.search(name)


def goes_on(statement: ast.AST) -> bool:
    """A script that is retired says so and exits, above its old code."""
    return not isinstance(statement, ast.Expr) or dotted(statement.value) != "sys.exit()"


def is_guard(node: Branch) -> bool:
    match node:
        case ast.Try():
            return any(not h.type or CATCHES.search(ast.dump(h.type)) for h in node.handlers)
        case ast.If() | ast.IfExp():
            return bool(GUARD.search(ast.dump(node.test)))
        case ast.With():
            return any(GUARD.search(dotted(item.context_expr)) for item in node.items)
    return False


def dotted(node: ast.expr) -> str:
    """As a message names it: `a.b().c`."""
    match node:
        case ast.Name():
            return node.id
        case ast.Attribute():
            return f"{dotted(node.value)}.{node.attr}"
        case ast.Call():
            return f"{dotted(node.func)}()"
    return "..."
