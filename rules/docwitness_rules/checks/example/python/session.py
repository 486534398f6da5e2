"""Goes through the examples that share their names, and notes what they use."""

import ast
import builtins
import functools
import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from docwitness_rules.checks.example.python import values
from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.checks.example.python.values import Value, value_of
from docwitness_rules.code.python.resolver import PythonResolver
from docwitness_rules.code.python.signatures import is_property
from docwitness_rules.code.resolution import Origin, Resolution, found, unknown
from docwitness_rules.code.symbols import Definition, Symbol
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex

# What IPython, the interpreter and `site` add to the built-in names.
GIVEN = frozenset("_ __ display get_ipython In Out exit quit help WindowsError".split())
# These methods of a framework's `Module` return the module itself.
KEEP_NETWORK = frozenset("to cuda cpu eval train half float double".split())
# Under these, code may rightly use what is not there.
GUARD = lazy_regex(r"(?i)hasattr|version|py[23]|raises|suppress|available")
# Any other decorator may read the source as a language of its own, with names that Python lacks.
RUNS_AS_WRITTEN = lazy_regex(
    r"method|property|setter|dataclass|register|cache|context|_grad|pytest"
)
CATCHES = lazy_regex(r"'(?:Import|ModuleNotFound|Attribute|Type|Name)Error'|'(?:Base)?Exception'")


class Use(NamedTuple):
    """An import or an attribute."""

    parsed: Parsed
    start: int
    name: str
    # As written, up to the name.
    written: str
    result: Resolution
    owner: Value | None
    is_import: bool = False
    # The method that an unknown name plainly misspells.
    meant: Definition | None = None
    # Whether it stands in a definition that a decorator may compile instead of running it.
    is_compiled: bool = False


class Call(NamedTuple):
    parsed: Parsed
    node: ast.Call
    callee: Value
    # The names that its result is taken apart into.
    unpacked: ast.Tuple | None = None


class Name(NamedTuple):
    parsed: Parsed
    start: int
    name: str
    # What stands after it: `.`, `(` or nothing.
    use: str = ""


class Session:
    def __init__(self, resolver: PythonResolver, document: Document, *, in_module: bool) -> None:
        """With `in_module`, the examples see the names of their file, as doctests do."""
        self.resolver, self.document, self.in_module = resolver, document, in_module
        self.path = document.path
        # Imports mean the same throughout a folder, so its files share their answers.
        self._neighbour = posixpath.join(posixpath.dirname(self.path), "example.py")
        self.examples: list[Parsed] = []
        self.uses: list[Use] = []
        self.calls: list[Call] = []
        # Those that no example above defines.
        self.unbound: list[Name] = []
        self.bound: dict[str, Name] = {}
        # By an example's start, those that it binds first. A span has those of the block above.
        self.bound_near: dict[int, list[Name]] = {}
        self.read: set[str] = set()
        self.attributes_set: set[str] = set()
        # Whether `import *` may have brought any name.
        self.open = False
        self._names: ChainMap[str, Value | None] = ChainMap()
        self._deferred = False
        # The one base of the class that is being defined.
        self._base: Value | None = None
        self._wildcards: list[Value] = []
        self._guarded = False
        self._compiled = False

    @functools.cached_property
    def documented(self) -> Definition | None:
        """The definition whose docstring has the examples."""
        passage = self.examples[0].snippet.passage
        symbol = _by_doc(self.document).get(passage.start) if passage and self.in_module else None
        return symbol and Definition(self.path, symbol)

    def add(self, parsed: Parsed) -> None:
        is_sequel = parsed.snippet.kind == "span" and self.examples
        near = self.bound_near[self.examples[-1].snippet.start] if is_sequel else []
        self.bound_near[parsed.snippet.start] = near
        self.examples.append(parsed)
        self._parsed = parsed
        unread = re.findall(r"\w++", parsed.unread)
        self.read.update(unread)
        for name in unread:
            self.bound.setdefault(name, Name(parsed, parsed.snippet.start, name))
        self._names.update(dict.fromkeys(re.findall(r"\b(\w++)(?=[\w, ]{0,80}=)", parsed.unread)))
        try:
            self._visit_all(takewhile(_goes_on, parsed.statements))
        except RecursionError:
            self._names, self.open = ChainMap(dict.fromkeys(self._names)), True
            self._deferred = self._guarded = self._compiled = False

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self._visit(node)

    def _visit(self, node: ast.AST, use: str = "") -> Value | None:
        match node:
            case ast.Constant() | ast.Load() | ast.Store() | ast.operator():
                pass
            case ast.Name(ctx=ast.Load()):
                return self._load(node, use)
            case ast.Name():
                self._bind(node.id, None, self._parsed.start(node))
            case ast.Attribute():
                return self._member(node, self._visit(node.value, "."), use)
            case ast.Call():
                return self._call(node)
            case ast.withitem(manager, ast.Name() as target):
                value = values.entered(self.resolver, self._visit(manager))
                self._bind(target.id, value, self._parsed.start(target))
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                self._visit_all(parts)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Assign(targets=targets, value=value):
                self._assign(targets, value)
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
        self._names[name] = value
        if name not in self.bound:
            self.bound[name] = Name(self._parsed, start, name, use)
            self.bound_near[self._parsed.snippet.start].append(self.bound[name])

    def _assign(self, targets: list[ast.expr], expression: ast.expr | None) -> None:
        value = self._visit(expression) if expression else None
        if self.calls and self.calls[-1].node is expression and isinstance(targets[0], ast.Tuple):
            self.calls[-1] = self.calls[-1]._replace(unpacked=targets[0])
        for target in targets:
            if isinstance(target, ast.Name):
                self._bind(target.id, value, self._parsed.start(target), "=")
            else:
                self._visit(target)

    def _load(self, node: ast.Name, use: str) -> Value | None:
        name = node.id
        if self._parsed.snippet.kind != "span":
            self.read.add(name)
        if name in self._names:
            value = self._names[name]
            # A function runs later, when a global variable may hold another object.
            is_stale = self._deferred and value and (value.instance or value.shown)
            is_stale = is_stale and name in self._names.maps[-1]
            return None if is_stale else value
        for module in self._wildcards[::-1]:
            result = values.member(self.resolver, module, name)
            if result.state == "found":
                return None if self.open else value_of(result)
            if result.state == "unknown" and not hasattr(builtins, name):
                return None
        if self.in_module:
            result = self.resolver.look_up(name, Origin(self.path))
            if result.state == "found":
                return None if self.open else self._from_module(name, value_of(result))
        if hasattr(builtins, name) or name in GIVEN or name.startswith("__") or self.open:
            return None
        if not self._guarded:
            self.unbound.append(Name(self._parsed, self._parsed.start(node), name, use))
        # An import inside another example's function does not make it a variable.
        is_free = name not in self.bound or self.bound[name].use == "import"
        may_guess = use and is_free and self._parsed.snippet.language
        return self.resolver.shared(values.assumed, name) if may_guess else None

    def _from_module(self, name: str, value: Value | None) -> Value | None:
        """A doctest sees the module's own name. A block may mean what users import under it."""
        if value is None or self._parsed.snippet.kind == "doctest":
            return value
        usual = self.resolver.shared(values.assumed, name) if value.are("module") else None
        definitions = value.definitions + (usual.definitions if usual else ())
        return Value(tuple(dict.fromkeys(definitions)), assumed=True)

    def _member(self, node: ast.Attribute, owner: Value | None, use: str) -> Value | None:
        if not isinstance(node.ctx, ast.Load):
            self.attributes_set.add(node.attr)
        self.read.add(node.attr + ".")
        if node.attr in self.attributes_set:
            return None
        owner = owner if owner and owner.are("module", "class") else None
        result = values.member(self.resolver, owner, node.attr) if owner else unknown(node.attr, "")
        meant = None
        if result.state == "unknown" and use == "(" and "_" in node.attr:
            meant = values.meant_method(self.resolver, owner, node.attr, self.documented)
        if owner or meant:
            start = self._parsed.end(node) - len(node.attr)
            self._use(Use(self._parsed, start, node.attr, dotted(node), result, owner, meant=meant))
        if owner is None:
            return None
        # The arguments are those of the method that is meant.
        result = found([meant]) if meant else result
        value = value_of(result, owner)
        if value and any(map(is_property, value.definitions)):
            first = value.definitions[0]
            return values.annotated(self.resolver, first, owner) if owner.instance else None
        return value

    def _use(self, use: Use) -> None:
        if not self._guarded:
            self.uses.append(use._replace(is_compiled=self._compiled))

    def _call(self, node: ast.Call) -> Value | None:
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super")) as inner, "__init__") if self._base:
                self._visit(inner)
                function: Value | None = self._base
            case ast.Attribute(ast.Call() as inner, method) if method in KEEP_NETWORK:
                owner = self._visit(inner)
                function = self._member(node.func, owner, "(")
                if owner and not function and values.is_network(self.resolver, owner):
                    self._visit_all([*node.args, *node.keywords])
                    return owner
            case _:
                function = self._visit(node.func, "(")
        self._visit_all([*node.args, *(keyword.value for keyword in node.keywords)])
        self.open |= dotted(node.func) in ("exec", "globals", "locals")
        callee = values.called(self.resolver, function) if function else None
        if callee is None:
            return None
        if not self._guarded:
            self.calls.append(Call(self._parsed, node, callee))
        return self.resolver.shared(values.result_of, callee)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                start = self._parsed.start(alias)
                module = self._module(alias.name, start)
                first = alias.name.partition(".")[0]
                if not alias.asname:
                    module = value_of(
                        self.resolver.shared(PythonResolver.module, first, self._neighbour)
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
                self.open |= not module
                continue
            start, value = self._parsed.start(alias), None
            if module:
                result = values.member(self.resolver, module, alias.name)
                written = f"{name}.{alias.name}"
                self._use(Use(self._parsed, start, alias.name, written, result, module, True))
                value = value_of(result)
            self._bind(alias.asname or alias.name, value, start, "import")

    def _module(self, name: str, start: int) -> Value | None:
        result = self.resolver.shared(PythonResolver.module, name, self._neighbour)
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
            self._compiled |= any(map(_may_compile, node.decorator_list))
            start = self._parsed.start(node)
            is_plain = isinstance(node, ast.FunctionDef) and not self._deferred
            value = values.shown(node, self.path, start) if is_plain else None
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

    def _branch(self, node: ast.If | ast.IfExp | ast.Try | ast.With | ast.For | ast.While) -> None:
        was_guarded = self._guarded
        self._guarded |= _is_guard(node)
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


def _may_compile(decorator: ast.expr) -> bool:
    name = dotted(decorator.func if isinstance(decorator, ast.Call) else decorator)
    return not RUNS_AS_WRITTEN.search(name)


def _goes_on(statement: ast.AST) -> bool:
    """A script that is retired says so and exits, above its old code."""
    return not isinstance(statement, ast.Expr) or dotted(statement.value) != "sys.exit()"


def _is_guard(node: ast.If | ast.IfExp | ast.Try | ast.With | ast.For | ast.While) -> bool:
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


@functools.lru_cache(maxsize=1)
def _by_doc(document: Document) -> dict[int | None, Symbol]:
    return {symbol.doc: symbol for symbol in document.outline.symbols}
