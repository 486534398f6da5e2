"""What an expression of an example stands for, as far as the repository's code can tell."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from docwitness_rules.checks.example.python.conventions import usual_imports
from docwitness_rules.code.cpp.index import words
from docwitness_rules.code.python.index import candidates
from docwitness_rules.code.python.modules import COMMON_NOUNS
from docwitness_rules.code.python.resolver import DYNAMIC, PythonResolver
from docwitness_rules.code.python.results import returned
from docwitness_rules.code.python.signatures import (
    KEEPING,
    inherited,
    is_property,
    makes_itself,
    may_have,
    sets_from_outside,
)
from docwitness_rules.code.resolution import (
    MAX_DEFINITIONS,
    Origin,
    Resolution,
    absent,
    any_of,
    unknown,
)
from docwitness_rules.code.symbols import Definition, Parameter, Passing, Symbol
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.similarity import nearest

CLASS_NAME = lazy_regex(r"""["']?([A-Za-z_][\w.]*+)(?:\[.*\])?["']?""")
COMPOUND_CLASS_NAME = lazy_regex(r"[A-Z]++[a-z\d]++[A-Z]\w*+")
# The project's main package, whose name no variable would take.
TOP_LEVEL = lazy_regex(r"(?:(?:src|python|lib)/)?\w++/__init__\.pyi?")
# Where the likeness is the only evidence.
PLAINLY_MISSPELT = 0.92
RETURNS_OBJECT = lazy_regex(r"return (?:self\s|self$|cls\(|[A-Z]\w*+\()")
WRAPPING_RESULT = frozenset(("async", "contextmanager", "asynccontextmanager"))


class Value(NamedTuple):
    """Any one of these definitions, or with `instance` an object of any of these classes."""

    definitions: tuple[Definition, ...]
    instance: bool = False
    # False for an object that only an annotation describes: it may be of a subclass.
    exact: bool = True
    # For a method: what it was taken from.
    owner: "Value | None" = None
    # True for a name that the example does not import, but that is imported so elsewhere.
    assumed: bool = False
    # True for a function that an example defines.
    shown: bool = False

    def are(self, *kinds: str) -> bool:
        return all(definition.symbol.kind in kinds for definition in self.definitions)


def value_of(result: Resolution, owner: Value | None = None) -> Value | None:
    if result.state != "found" or not 0 < len(result.definitions) <= MAX_DEFINITIONS:
        return None
    value = Value(result.definitions, owner=owner if owner and owner.are("class") else None)
    return value if value.are("module", "class", "function") else None


def shown(node: ast.stmt, path: str, start: int) -> Value | None:
    """A function that an example defines at `start`, unless a decorator may change it."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return None
    head = node.args
    ordered = [*head.posonlyargs, *head.args]
    optional = {*ordered[len(ordered) - len(head.defaults) :]}
    optional |= {a for a, default in zip(head.kwonlyargs, head.kw_defaults, strict=True) if default}
    groups: dict[Passing, Sequence[ast.arg | None]] = {
        "position": head.posonlyargs,
        "either": head.args,
        "more positions": [head.vararg],
        "keyword": head.kwonlyargs,
        "more keywords": [head.kwarg],
    }
    parameters = tuple(
        Parameter(each.arg, start, "", "..." if each in optional else None, passing)
        for passing, group in groups.items()
        for each in filter(None, group)
    )
    symbol = Symbol("function", node.name, (), start, (start, start), parameters=parameters)
    return Value((Definition(path, symbol),), shown=True)


def member(resolver: PythonResolver, owner: Value, name: str) -> Resolution:
    result = any_of(name, (resolver.member(d, name) for d in owner.definitions))
    is_doubted = result.reason == DYNAMIC and owner.are("class") and _is_unheard_of(resolver, name)
    if (is_doubted and not any(may_have(resolver, d, name) for d in owner.definitions)) or (
        result.reason == DYNAMIC and all(_lacks_class(resolver, d, name) for d in owner.definitions)
    ):
        result = absent(name, *owner.definitions)
    if result.state != "absent" or not owner.are("class"):
        return result
    if not owner.instance and hasattr(type, name):
        return unknown(name, "is built in")
    if any(sets_from_outside(resolver, definition, name) for definition in result.definitions):
        return unknown(name, DYNAMIC)
    if not owner.exact and resolver.evidence.ask(candidates, name):
        return unknown(name, "may be a member of a subclass")
    return result


def meant_method(
    resolver: PythonResolver, owner: Value | None, name: str, documented: Definition | None
) -> Definition | None:
    """An object may have members that we cannot see, but hardly one so like a known method."""
    methods = {documented.symbol.name: documented} if documented and documented.symbol.scope else {}
    for path, symbol in owner.definitions if owner and owner.are("class") else ():
        outline = resolver.outline(path)
        members = outline.members(symbol.inner_scope) if outline else []
        # A private method is often the hook of a public one in the base.
        public = (m for m in members if m.kind == "function" and not m.name.startswith("_"))
        methods |= {member.name: Definition(path, member) for member in public}
    meant = methods.get(nearest(name, methods.keys(), PLAINLY_MISSPELT) or "")
    if not meant or not _is_unheard_of(resolver, name, verbs=()):
        return None
    # A compiled base may have it, but an example is there to show what it documents.
    return meant if meant == documented or not resolver.evidence.ask(words, name) else None


def _is_unheard_of(
    resolver: PythonResolver, name: str, verbs: tuple[str, ...] = ("get_", "set_")
) -> bool:
    """Decorators put names together, but seldom of several words that nothing else defines."""
    is_compound = "_" in name.strip("_") and not name.startswith(("_", *verbs))
    return is_compound and not resolver.evidence.ask(candidates, name)


def _lacks_class(resolver: PythonResolver, module: Definition, name: str) -> bool:
    """A package that loads lazily, and shows type checkers what, makes no class of its own."""
    evidence = resolver.evidence
    if module.symbol.kind != "module" or not COMPOUND_CLASS_NAME.fullmatch(name):
        return False
    document = evidence.document(module.path)
    if not document or "TYPE_CHECKING:" not in document.text or "LazyModule(" not in document.text:
        return False
    return name not in document.text and not evidence.ask(candidates, name)


def imported(resolver: PythonResolver, target: str, path: str) -> Resolution:
    """`target` is `module` or `module:name`."""
    module, _, name = target.partition(":")
    return resolver.descend(resolver.module(module, path), filter(None, [name]))


def assumed(resolver: PythonResolver, name: str) -> Value | None:
    """What a name stands for if the example leaves out the import that is usual here."""
    if own := value_of(resolver.module(name, "__init__.py")):
        is_main = TOP_LEVEL.fullmatch(own.definitions[0].path) and name not in COMMON_NOUNS
        return own._replace(assumed=not is_main)
    targets = resolver.evidence.ask(usual_imports, name)
    results = [imported(resolver, target, "__init__.py") for target in targets]
    if any(result.state == "unknown" for result in results):
        return None
    value = value_of(any_of(name, results))
    return value._replace(assumed=True) if value else None


def called(resolver: PythonResolver, value: Value) -> Value | None:
    """What runs when the value is called. A framework's module passes a call on to `forward`."""
    if not value.instance:
        return value if value.are("class", "function") else None
    if len(value.definitions) > 1 or not value.exact:
        return None
    owner = value.definitions[0]
    methods = inherited(resolver, owner, "__call__")
    if methods is None and is_network(resolver, value):
        methods = inherited(resolver, owner, "forward")
    return Value(tuple(methods), owner=value) if methods else None


def result_of(resolver: PythonResolver, callee: Value) -> Value | None:
    if callee.are("class"):
        # A decorator, a metaclass or `__new__` may give an object of another class.
        if any(d.symbol.open or makes_itself(resolver, d) for d in callee.definitions):
            return None
        return Value(callee.definitions, instance=True)
    results = {
        annotated(resolver, each, callee.owner) or _built(resolver, each, callee.owner)
        for each in callee.definitions
    }
    return results.pop() if len(results) == 1 else None


def _built(resolver: PythonResolver, function: Definition, owner: Value | None) -> Value | None:
    """The object of a function that only ever returns `self`, `cls(...)` or `Model(...)`."""
    path, symbol = function
    is_plain = not symbol.type and set(symbol.modifiers) <= {"classmethod", "staticmethod"}
    if not is_plain or not RETURNS_OBJECT.search(resolver.source(path, symbol.body)):
        return None
    names = {_object_name(value) for value in returned(resolver, function)}
    if len(names) != 1 or not (name := names.pop()):
        return None
    if name in ("self", "cls()"):
        return owner and Value(owner.definitions, instance=True, exact=owner.exact)
    made = value_of(resolver.resolve(name, Origin(path))) if name[0].isupper() else None
    return result_of(resolver, made) if made and made.are("class") else None


def _object_name(value: ast.expr | None) -> str | None:
    match value:
        case ast.Name("self"):
            return "self"
        case ast.Call(ast.Name(name)):
            return f"{name}()"
    return None


def entered(resolver: PythonResolver, value: Value | None) -> Value | None:
    """What `with value as name` binds."""
    hook = (
        value_of(member(resolver, value, "__enter__"), value) if value and value.instance else None
    )
    return result_of(resolver, hook) if hook else None


def is_network(resolver: PythonResolver, value: Value) -> bool:
    """Whether it is an object of a class that derives from a framework's `Module` alone."""
    owner = value.definitions[0]
    is_module = [base.rpartition(".")[2] for base in owner.symbol.bases] == ["Module"]
    return value.instance and is_module and not value_of(resolver.bases(owner)[0])


def annotated(resolver: PythonResolver, function: Definition, owner: Value | None) -> Value | None:
    """The object that a function or a property says it returns."""
    path, symbol = function
    match = CLASS_NAME.fullmatch(symbol.type)
    others = {m.rpartition(".")[2] for m in symbol.modifiers} - (KEEPING - WRAPPING_RESULT)
    if not match or symbol.kind != "function" or (others and not is_property(function)):
        return None
    if match[1] == "Self" and owner:
        return Value(owner.definitions, instance=True, exact=False)
    value = value_of(resolver.resolve(match[1], Origin(path)))
    return value._replace(instance=True, exact=False) if value and value.are("class") else None
