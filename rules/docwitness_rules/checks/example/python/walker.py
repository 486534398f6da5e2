"""Goes through examples in the order in which they would run, and follows their names."""

import ast
import builtins
import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable, Sequence
from itertools import takewhile

from docwitness_rules.checks.example.python import values
from docwitness_rules.checks.example.python.nodes import (
    Branch,
    dotted,
    goes_on,
    is_guard,
    may_compile,
)
from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.checks.example.python.session import Call, Name, Session, Use
from docwitness_rules.checks.example.python.values import Value, value_of
from docwitness_rules.code.python.resolver import PythonResolver
from docwitness_rules.code.python.signatures import is_property
from docwitness_rules.code.resolution import Origin, found, unknown

# What IPython, the interpreter and `site` add to the built-in names.
GIVEN = frozenset("_ __ display get_ipython In Out exit quit help WindowsError".split())
# These methods of a framework's `Module` return the module itself.
KEEP_NETWORK = frozenset("to cuda cpu eval train half float double".split())
# These may define any name.
OPENING_CALLS = frozenset(("exec", "globals", "locals"))


class Walker:
    def __init__(self, session: Session) -> None:
        self.session, self._resolver = session, session.resolver
        # Imports mean the same throughout a folder, so its files share their answers.
        self._neighbour = posixpath.join(posixpath.dirname(session.path), "example.py")
        self._names: ChainMap[str, Value | None] = ChainMap()
        self._bound_at: dict[str, int] = {}
        self._deferred = False
        # The one base of the class that is being defined.
        self._base: Value | None = None
        self._wildcards: list[Value] = []
        self._guarded = False
        self._compiled = False

    def add(self, parsed: Parsed) -> None:
        session, snippet, self._parsed = self.session, parsed.snippet, parsed
        is_sequel = snippet.kind == "span" and session.examples
        near = session.bound_near[session.examples[-1].snippet.start] if is_sequel else []
        session.bound_near[snippet.start] = near
        session.examples.append(parsed)
        if parsed.unread:
            for name in re.findall(r"\w++", parsed.unread):
                session.read.add(name)
                session.bound.setdefault(name, Name(parsed, snippet.start, name))
            self._names.update(
                dict.fromkeys(re.findall(r"\b(\w++)(?=[\w, ]{0,80}=)", parsed.unread))
            )
        try:
            self._visit_all(takewhile(goes_on, parsed.statements))
        except RecursionError:
            self._names, self.session.open = ChainMap(dict.fromkeys(self._names)), True
            self._deferred = self._guarded = self._compiled = False

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            # Most of a long example is its data.
            if not isinstance(node, ast.Constant):
                self._visit(node)

    def _visit(self, node: ast.AST, use: str = "") -> Value | None:
        match node:
            case ast.Name():
                if isinstance(node.ctx, ast.Load):
                    return self._load(node, use)
                self._bind(node.id, None, self._parsed.start(node))
            case ast.Attribute():
                return self._member(node, self._visit(node.value, "."), use)
            case ast.Call():
                return self._call(node)
            case ast.Constant():
                pass
            case ast.Tuple() | ast.List():
                self._visit_all(node.elts)
            case ast.Assign():
                self._assign(node.targets, node.value)
            case ast.Expr():
                self._visit(node.value)
            case ast.UnaryOp():
                self._visit(node.operand)
            case ast.BinOp():
                self._visit_all((node.left, node.right))
            case ast.Subscript():
                self._visit_all((node.value, node.slice))
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.withitem(manager, ast.Name() as target):
                value = values.entered(self._resolver, self._visit(manager))
                self._bind(target.id, value, self._parsed.start(target))
            case ast.AnnAssign(target=target, value=value) | ast.NamedExpr(target, value):
                self._visit_all([node.annotation] if isinstance(node, ast.AnnAssign) else [])
                self._assign([target], value)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                self._define(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                self._visit_all([*node.generators, *results])
            case ast.If() | ast.IfExp() | ast.Try() | ast.With() | ast.For() | ast.While():
                self._branch(node)
            case _:
                # `except ... as name`, and the captures of `match`.
                for name in filter(None, (getattr(node, "name", ""), getattr(node, "rest", ""))):
                    self._bind(getattr(name, "id", name), None, self._parsed.snippet.start)
                self._visit_all(ast.iter_child_nodes(node))
        return None

    def _bind(self, name: str, value: Value | None, start: int, use: str = "") -> None:
        self._names[name], self._bound_at[name] = value, start
        if name not in self.session.bound:
            self.session.bound[name] = Name(self._parsed, start, name, use)
            self.session.bound_near[self._parsed.snippet.start].append(self.session.bound[name])

    def _assign(self, targets: list[ast.expr], expression: ast.expr | None) -> None:
        value = self._visit(expression) if expression else None
        if (
            self.session.calls
            and self.session.calls[-1].node is expression
            and isinstance(targets[0], ast.Tuple)
        ):
            self.session.calls[-1] = self.session.calls[-1]._replace(unpacked=targets[0])
        for target in targets:
            if isinstance(target, ast.Name):
                self._bind(target.id, value, self._parsed.start(target), "=")
            else:
                self._visit(target)

    def _load(self, node: ast.Name, use: str) -> Value | None:
        name = node.id
        if self._parsed.snippet.kind != "span":
            self.session.read.add(name)
        for scope in self._names.maps:
            if name not in scope:
                continue
            value = scope[name]
            # A function runs later, when a global variable may hold another object.
            is_stale = self._deferred and value and (value.instance or value.shown)
            is_stale = is_stale and name in self._names.maps[-1]
            return None if is_stale else value
        for module in self._wildcards[::-1]:
            result = values.member(self._resolver, module, name)
            if result.state == "found":
                return None if self.session.open else value_of(result)
            if result.state == "unknown" and not hasattr(builtins, name):
                return None
        if self.session.in_module:
            result = self._resolver.look_up(name, Origin(self.session.path))
            if result.state == "found":
                return None if self.session.open else self._from_module(name, value_of(result))
        if hasattr(builtins, name) or name in GIVEN or name.startswith("__") or self.session.open:
            return None
        if not self._guarded:
            self.session.unbound.append(Name(self._parsed, self._parsed.start(node), name, use))
        # An import inside another example's function does not make it a variable.
        is_free = name not in self.session.bound or self.session.bound[name].use == "import"
        may_guess = use and is_free and self._parsed.snippet.language
        return self._resolver.shared(values.assumed, name) if may_guess else None

    def _from_module(self, name: str, value: Value | None) -> Value | None:
        """A doctest sees the module's own name. A block may mean what users import under it."""
        if value is None or self._parsed.snippet.kind == "doctest":
            return value
        usual = self._resolver.shared(values.assumed, name) if value.are("module") else None
        definitions = value.definitions + (usual.definitions if usual else ())
        return Value(tuple(dict.fromkeys(definitions)), assumed=True)

    def _member(self, node: ast.Attribute, owner: Value | None, use: str) -> Value | None:
        if not isinstance(node.ctx, ast.Load):
            self.session.attributes_set.add(node.attr)
        self.session.read.add(node.attr + ".")
        if node.attr in self.session.attributes_set:
            return None
        owner = owner if owner and owner.are("module", "class") else None
        may_be_misspelt = use == "(" and "_" in node.attr
        if not (owner or may_be_misspelt):
            return None
        result = (
            values.member(self._resolver, owner, node.attr) if owner else unknown(node.attr, "")
        )
        meant = None
        if result.state == "unknown" and may_be_misspelt:
            meant = values.meant_method(self._resolver, owner, node.attr, self.session.documented)
        if owner or meant:
            start = self._parsed.end(node) - len(node.attr)
            written, at = dotted(node), self._bound_at.get(getattr(node.value, "id", ""))
            self._use(
                Use(
                    self._parsed, start, node.attr, written, result, owner, meant=meant, bound_at=at
                )
            )
        if owner is None:
            return None
        # The arguments are those of the method that is meant.
        result = found([meant]) if meant else result
        value = value_of(result, owner)
        if value and any(map(is_property, value.definitions)):
            first = value.definitions[0]
            return values.annotated(self._resolver, first, owner) if owner.instance else None
        return value

    def _use(self, use: Use) -> None:
        if not self._guarded:
            self.session.uses.append(use._replace(is_compiled=True) if self._compiled else use)

    def _call(self, node: ast.Call) -> Value | None:
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super")) as inner, "__init__") if self._base:
                self._visit(inner)
                function: Value | None = self._base
            case ast.Attribute(ast.Call() as inner, method) if method in KEEP_NETWORK:
                owner = self._visit(inner)
                function = self._member(node.func, owner, "(")
                if owner and not function and values.is_network(self._resolver, owner):
                    self._visit_all([*node.args, *node.keywords])
                    return owner
            case _:
                function = self._visit(node.func, "(")
        self._visit_all([*node.args, *(keyword.value for keyword in node.keywords)])
        self.session.open |= isinstance(node.func, ast.Name) and node.func.id in OPENING_CALLS
        callee = values.called(self._resolver, function) if function else None
        if callee is None:
            return None
        if not self._guarded:
            self.session.calls.append(Call(self._parsed, node, callee))
        return self._resolver.shared(values.result_of, callee)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                start = self._parsed.start(alias)
                module = self._module(alias.name, start)
                first = alias.name.partition(".")[0]
                if not alias.asname:
                    module = value_of(
                        self._resolver.shared(PythonResolver.module, first, self._neighbour)
                    )
                self._bind(alias.asname or first, module, start, "import")
            return
        name, row = node.module or "", self._parsed.rows[node.lineno - 1]
        start = self._parsed.offset(node.lineno, max(row.find(name, node.col_offset + 4), 0))
        # A relative import in an example starts from the reader's own package.
        module = None if node.level else self._module(name, start)
        for alias in node.names:
            if alias.name == "*":
                self._wildcards += [module] if module else []
                self.session.open |= not module
                continue
            start, value = self._parsed.start(alias), None
            if module:
                result = values.member(self._resolver, module, alias.name)
                written = f"{name}.{alias.name}"
                self._use(Use(self._parsed, start, alias.name, written, result, module, True))
                value = value_of(result)
            self._bind(alias.asname or alias.name, value, start, "import")

    def _module(self, name: str, start: int) -> Value | None:
        result = self._resolver.shared(PythonResolver.module, name, self._neighbour)
        parts = name.split(".")
        last = parts.index(result.missing) if result.missing in parts else len(parts) - 1
        written = ".".join(parts[: last + 1])
        owner = value_of(found(result.definitions)) if result.state == "absent" else None
        start += len(written) - len(parts[last])
        if result.state != "unknown":
            self._use(Use(self._parsed, start, parts[last], written, result, owner, True))
        return value_of(result)

    def _define(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
    ) -> None:
        was_compiled = self._compiled
        if not isinstance(node, ast.Lambda):
            self._visit_all(node.decorator_list)
            self._compiled |= any(map(may_compile, node.decorator_list))
            start = self._parsed.start(node)
            is_plain = isinstance(node, ast.FunctionDef) and not self._deferred
            value = values.shown(node, self.session.path, start) if is_plain else None
            self._bind(node.name, value, start, "def")
        outer = self._names
        self._names, was_deferred = outer.new_child(), self._deferred
        self._deferred = True
        self._visit_all(getattr(node, "type_params", ()))
        if isinstance(node, ast.ClassDef):
            bases, outer_base = [self._visit(base) for base in node.bases], self._base
            self._base = (
                bases[0] if len(bases) == 1 and bases[0] and not bases[0].instance else None
            )
            self._visit_all([*node.keywords, *node.body])
            self._base = outer_base
        else:
            arguments = node.args
            self._visit_all(filter(None, [*arguments.defaults, *arguments.kw_defaults]))
            every = [a for a in ast.iter_child_nodes(arguments) if isinstance(a, ast.arg)]
            self._visit_all(a.annotation for a in every if a.annotation)
            for argument in every:
                self._bind(argument.arg, None, self._parsed.start(argument))
            self._visit_all(node.body if isinstance(node.body, list) else [node.body])
        self._names, self._deferred, self._compiled = outer, was_deferred, was_compiled

    def _branch(self, node: Branch) -> None:
        was_guarded = self._guarded
        self._guarded |= is_guard(node)
        if isinstance(node, ast.With | ast.IfExp):
            self._visit_all(ast.iter_child_nodes(node))
        else:
            self._alternatives(node)
        self._guarded = was_guarded

    def _alternatives(self, node: ast.If | ast.Try | ast.For | ast.While) -> None:
        """A name keeps a value only if all ways that bind it agree, as any may have been taken."""
        head: list[ast.AST] = [node.test] if isinstance(node, ast.If | ast.While) else []
        head += [node.iter, node.target] if isinstance(node, ast.For) else []
        self._visit_all(head)
        ways: list[Sequence[ast.AST]] = [node.body, node.orelse]
        if isinstance(node, ast.Try):
            ways = [[*node.body, *node.orelse], *([handler] for handler in node.handlers)]
        outer = self._names
        bound: dict[str, Value | None] = {}
        for way in ways:
            self._names = outer.new_child()
            self._visit_all(way)
            for name, value in self._names.maps[0].items():
                bound[name] = value if bound.get(name, outer.get(name, value)) == value else None
        self._names = outer
        outer.update(bound)
        self._visit_all(node.finalbody if isinstance(node, ast.Try) else ())
