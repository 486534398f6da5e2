"""Finds the Python functions and constants behind declarations, calls and names."""

import builtins
import re
from collections.abc import Sequence

from docwitness_rules.code.bodies import Expression, assigned_in
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.program import Function, Preference, Program, Wrapper
from docwitness_rules.code.python.lowering import lower_expression, lower_function
from docwitness_rules.code.resolution import MAX_DEFINITIONS, Origin, Resolution, absent
from docwitness_rules.code.symbols import Definition, Parameter, Symbol
from docwitness_rules.evidence import Evidence

RECEIVERS = "self", "cls"
# What data classes, Flax, Keras, scikit-learn and PyTorch call after the constructor, in order.
LATER_METHODS = "__post_init__", "setup", "build", "fit", "forward", "call", "__call__"
PLAIN_DECORATORS = frozenset(("staticmethod", "classmethod", "property", "async"))
ENUMS = frozenset(("Enum", "StrEnum", "IntEnum"))
# What follows the name of a container that is changed: an item set, a sum, or a method.
CHANGE = r"\[[^\n]{0,200}?\] *=(?!=)| *[+|]=|\.(?:append|extend|add|update|setdefault)\("
# Real hierarchies are shallower, and a circle of bases must end.
MAX_BASES = 8


class PythonProgram(Program):
    language = "python"

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence)
        self.lower_function, self.lower_expression = lower_function, lower_expression
        self._resolved: dict[tuple[str, int, str], Resolution] = {}
        self._implementations: dict[tuple[str, int], list[Function]] = {}

    def implementations(self, path: str, declaration: Declaration) -> list[Function]:
        if (key := (path, declaration.start)) not in self._implementations:
            own = self._functions([Definition(path, declaration.symbol)])
            self._implementations[key] = own or self._generated(path, declaration)
        return self._implementations[key]

    def _generated(self, path: str, declaration: Declaration) -> list[Function]:
        """The constructor of a data class, or of a Flax module, which only keeps its fields."""
        symbol = declaration.symbol
        members = self.outline(path).members(symbol.inner_scope) if symbol.kind == "class" else ()
        fields = [one for one in members if one.kind == "variable" and one.type]
        if not fields:
            return []
        parameters = tuple(Parameter(field.name, field.start, field.type) for field in fields)
        body = "".join(f"    self.{field.name} = {field.name}\n" for field in fields)
        document = self.evidence.document(path)
        line = document.line_of(symbol.start) if document else 1
        source, classes = f"def __init__(self):\n{body}", ("",) * len(fields)
        signature = "__init__", symbol.inner_scope, parameters, classes
        return [Function(path, line, *signature, source, language=self.language)]

    def parameters_of(self, path: str, declaration: Declaration) -> list[str]:
        if declaration.parameters is not None:
            return super().parameters_of(path, declaration)
        functions = self.implementations(path, declaration)
        return [p.name for function in functions for p in function.parameters if p.name]

    def later_methods(self, path: str, declaration: Declaration) -> list[Function]:
        if declaration.kind != "class":
            return []
        scope, outline = declaration.symbol.inner_scope, self.outline(path)
        found = [outline.find(scope, name) for name in LATER_METHODS]
        return [
            f for symbols in found for f in self._functions([Definition(path, s) for s in symbols])
        ]

    def wrappers(self, function: Function) -> list[Wrapper]:
        named = (name for name in function.decorators if name not in PLAIN_DECORATORS)
        decorators = [d for n in named for d in self._resolve(function, n.split(".")).definitions]
        return [wrapper for d in decorators if (wrapper := self._wrapper(d))]

    def _wrapper(self, decorator: Definition) -> Wrapper | None:
        """The function nested in it that takes `*args`, or else its last."""
        path, symbol = decorator
        depth, scope = len(symbol.inner_scope), symbol.inner_scope
        nested = [
            one
            for one in (self.outline(path).symbols if symbol.kind in ("function", "class") else ())
            if one.kind == "function" and one.scope[:depth] == scope
            if len(one.scope) > depth or symbol.kind == "function"
        ]
        open_ended = [one for one in nested if any(p.variadic for p in one.parameters or ())]
        functions = self._functions([Definition(path, one) for one in open_ended[-1:]])
        if not functions:
            return None
        function, assigned = functions[0], assigned_in(lower_function(functions[0].source))
        body = function.source.partition("\n")[2]
        rest = [p.name for p in function.parameters if p.passing == "more positions"]
        # One that moves a deprecated argument to its new place leaves the values as they are.
        may_change = "deprecat" not in symbol.name.lower()
        if may_change and any(name in assigned or f"*{name}" not in body for name in rest):
            return Wrapper(function, None)
        numbered = enumerate(function.parameters)
        changed = [
            number
            for number, (name, *_, passing) in numbered
            if passing == "either"
            and (name in assigned or not re.search(rf"[(, ]{name}, *[\w, ]*\*", body))
        ]
        return Wrapper(function, frozenset(changed))

    def enumeration(self, caller: Function, name: str) -> dict[str, Expression]:
        match self._resolve(caller, name.split(".")).definitions if name[:1].isupper() else ():
            case [one] if one.symbol.kind == "class" and ENUMS & {*self._ancestors(one)}:
                members = self.outline(one.path).members(one.symbol.inner_scope)
                # With this method, it also takes values that it does not list.
                if self.resolver.member(one, "_missing_").state != "found":
                    values = [m for m in members if m.kind in ("variable", "alias") and m.body]
                    return {
                        m.name: lower_expression(self.text(Definition(one.path, m))) for m in values
                    }
        return {}

    def ancestors(self, caller: Function, name: str) -> list[str] | None:
        match self._resolve(caller, name.split(".")).definitions:
            case [one] if one.symbol.kind == "class":
                names = self._ancestors(one)
            case []:
                names = _built_in_ancestors(name)
            case _:
                return None
        return names if "object" in names else None

    def _ancestors(self, owner: Definition, depth: int = 0) -> list[str]:
        names = [owner.symbol.name]
        for written, base in zip(owner.symbol.bases, self.resolver.bases(owner), strict=True):
            classes = [d for d in base.definitions if d.symbol.kind == "class"]
            if base.state == "found" and classes and depth < MAX_BASES:
                names += self._ancestors(classes[0], depth + 1)
            else:
                names += _built_in_ancestors(written.rpartition(".")[2])
        return list(dict.fromkeys(names))

    def documented_names(self, declaration: Declaration, function: Function) -> list[str]:
        return [parameter.name or "" for parameter in function.parameters]

    def callees(
        self,
        caller: Function,
        owner: Sequence[str],
        name: str,
        classes: Sequence[str],
        prefer: Preference,
    ) -> list[Function]:
        dotted = ".".join((*owner, name))
        return self._functions(self._resolve(caller, dotted.split(".")).definitions)

    def owner_of(self, caller: Function, path: str) -> str | None:
        return path

    def constant(self, caller: Function, name: str) -> Expression | None:
        outline = self.outline(caller.path)
        if "." not in name and not (
            outline.wildcards or any(map(_may_be_value, outline.by_name.get(name, ())))
        ):
            return None
        # A name that is assigned twice is no constant.
        match self._resolve(caller, name.split(".")).definitions:
            case [one] if one.symbol.kind in ("variable", "alias"):
                source = "" if self.evidence.shared(_is_changed, one) else self.text(one)
                return lower_expression(source) if source else None
        return None

    def _resolve(self, caller: Function, names: list[str]) -> Resolution:
        key = caller.path, caller.line, ".".join(names)
        if key not in self._resolved:
            self._resolved[key] = self._search(caller, names)
        return self._resolved[key]

    def _search(self, caller: Function, names: list[str]) -> Resolution:
        """As the caller's code sees the name, which is past the members of its class."""
        outline, scope, first = self.outline(caller.path), caller.scope, names[0]
        classes = [s for s in outline.find(scope[:-1], "".join(scope[-1:])) if s.kind == "class"]
        if first == "super" and classes:
            bases = self.resolver.bases(Definition(caller.path, classes[-1]))
            # The first base that has the method, or may have it, is the one that runs.
            members = (self.resolver.descend(base, names[1:]) for base in bases)
            result = next((one for one in members if one.state != "absent"), absent(first))
            return result if result.state == "found" else result._replace(definitions=())
        if first in RECEIVERS and classes:
            owner = Resolution("found", (Definition(caller.path, classes[-1]),))
        else:
            enclosing = [(*scope, caller.name), *([] if classes else [scope])]
            home = next((one for one in enclosing if outline.find(one, first)), ())
            owner = self.resolver.look_up(first, Origin(caller.path, home))
        result = self.resolver.descend(owner, names[1:])
        # What is absent comes with the places that were searched for it.
        return result if result.state == "found" else result._replace(definitions=())

    def _functions(self, definitions: Sequence[Definition]) -> list[Function]:
        """Of the definitions in one file, the last is what runs. A stub has no body to run."""
        if not definitions:
            return []
        last = {
            d.path: d
            for definition in definitions[-MAX_DEFINITIONS:]
            for d in self._called(definition)
            if d.symbol.kind == "function" and not d.path.endswith((".pyi", ".pyi.in"))
        }
        read = (self.evidence.shared(_read_function, definition) for definition in last.values())
        return [function for function in read if function]

    def _called(self, definition: Definition, depth: int = 0) -> Sequence[Definition]:
        """To call a class is to call its constructor: its own, or that of its first base."""
        path, symbol = definition
        if symbol.kind != "class":
            return [definition]
        outline = self.outline(path)
        if own := outline.find(symbol.inner_scope, "__init__"):
            return [Definition(path, one) for one in own]
        has_fields = any(
            m.kind == "variable" and m.type for m in outline.members(symbol.inner_scope)
        )
        if has_fields or not symbol.bases or depth > MAX_BASES:
            return []
        base = self.resolver.bases(definition)[0]
        return (
            self._called(base.definitions[0], depth + 1)
            if base.state == "found" and base.definitions
            else []
        )


def _may_be_value(symbol: Symbol) -> bool:
    """`import a` binds a module, and `from a import b` anything."""
    return symbol.kind in ("variable", "alias") or (symbol.kind == "import" and ":" in symbol.type)


def _built_in_ancestors(name: str) -> list[str]:
    class_ = getattr(builtins, name, None)
    return [base.__name__ for base in class_.__mro__] if isinstance(class_, type) else [name]


def _is_changed(evidence: Evidence, definition: Definition) -> bool:
    """Whether its module fills or replaces it later, as it would a registry."""
    document, name = evidence.document(definition.path), re.escape(definition.symbol.name)
    change = f"{name}(?:{CHANGE})"
    # An instance may have a value of its own.
    change += rf"|\.{name} *=(?!=)" if definition.symbol.scope else ""
    return not document or bool(
        re.search(rf"{change}|global [\w, ]{{0,200}}{name}\b", document.text)
    )


def _read_function(evidence: Evidence, definition: Definition) -> Function | None:
    path, symbol = definition
    if not (symbol.body and (document := evidence.document(path))):
        return None
    line, parameters = document.line_of(symbol.start), symbol.parameters or ()
    if symbol.scope and parameters and parameters[0].name in RECEIVERS:
        parameters = parameters[1:]
    source = document.text[document.offset_of(line) : symbol.body[1]]
    # Nothing holds an argument to its annotation, so that settles no callee.
    classes = ("",) * len(parameters)
    return Function(
        path,
        line,
        symbol.name,
        symbol.scope,
        parameters,
        classes,
        source,
        decorators=symbol.modifiers,
        language="python",
    )


PROGRAM = PythonProgram
