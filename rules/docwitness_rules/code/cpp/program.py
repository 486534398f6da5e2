"""Finds the C++ definitions behind declarations and calls, without a build."""

from collections.abc import Callable, Sequence
from typing import Any

from docwitness_rules.code.bodies import Expression
from docwitness_rules.code.cpp.bindings import lambda_parameters
from docwitness_rules.code.cpp.classes import class_named
from docwitness_rules.code.cpp.constants import constant_named, enumerators_of
from docwitness_rules.code.cpp.definitions import Definitions, best, classes_of, nearest
from docwitness_rules.code.cpp.exceptions import exception_classes
from docwitness_rules.code.cpp.expansion import expanded
from docwitness_rules.code.cpp.exports import exports
from docwitness_rules.code.cpp.lowering import lower_expression, lower_function
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.program import Function, Knowledge, Preference, Program
from docwitness_rules.code.symbols import BINDING, Definition, Scope, Symbol
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex

CASE_LABEL = lazy_regex(r"\bcase\s++(?>\w++::)*+(\w++)\s*+:")
FAILS = lazy_regex(r"\b(?:throw|abort|assert|FATAL)\b|THROW|_FAIL")
# An argument's declared class says more about the overload than the number of arguments does.
SAME_CLASS_SCORE = 3


class CppProgram(Program):
    language = "cpp"

    def __init__(self, evidence: Evidence) -> None:
        super().__init__(evidence)
        self.lower_function, self.lower_expression = lower_function, lower_expression
        self.definitions = Definitions(evidence)

    def implementations(self, path: str, declaration: Declaration) -> list[Function]:
        if declaration.kind != "function" or declaration.parameters is None:
            return []
        if BINDING in declaration.symbol.modifiers:
            return self._bound(path, declaration.symbol)
        scope, name, declared = declaration.scope, declaration.name, classes_of(declaration.symbol)

        def fitting(definitions: Sequence[Definition]) -> list[Definition]:
            return [d for d in definitions if len(d.symbol.parameters or ()) == len(declared)]

        def likeness(definition: Definition) -> int:
            return _same_classes(declared, classes_of(definition.symbol))

        if scope and self.definitions.symbol_in(path, scope[-1]):
            # What runs for a virtual method is the subclass that a factory hands out.
            is_virtual = "virtual" in declaration.symbol.modifiers
            found = fitting(list(self.definitions.overrides(scope[-1], name))) if is_virtual else []
            found = found or fitting(self.definitions.defined(path, scope[-1], name))
        else:
            found = [
                d for d in fitting(self.definitions.free(path, scope, name)) if _within(d, scope)
            ]
        # Aliases let the two spell some classes differently, but hardly most of them.
        found = best([d for d in found if 2 * likeness(d) >= len(declared)], likeness)
        return self.definitions.functions(nearest(found, path, scope))

    def documented_names(self, declaration: Declaration, function: Function) -> list[str]:
        names = [parameter.name or "" for parameter in declaration.parameters or ()]
        # A binding does not name the object that its method is called on.
        return [""] * (len(function.parameters) - len(names)) + names

    def _bound(self, path: str, binding: Symbol) -> list[Function]:
        """The lambda of a binding, or the function that it names."""
        document = self.evidence.document(path)
        if binding.body and document:
            parameters = lambda_parameters(document.text, binding)
            found = [Definition(path, binding._replace(parameters=parameters))]
        else:
            *owner, name = binding.type.split("::")
            found = self.definitions.methods(path, "".join(owner[-1:]), name)
            found = nearest(found or self.definitions.free(path, tuple(owner), name), path, owner)
        count = len(binding.parameters or ())
        fitting = [d for d in found if len(d.symbol.parameters or ()) - count in (0, 1)]
        return self.definitions.functions(best(fitting, lambda d: -len(d.symbol.parameters or ())))

    def exported(self, name: str) -> list[Function]:
        found: list[Definition] = []
        for path in self.definitions.files(f"export {name}"):
            for target in (
                to for one, to in self.evidence.fact(exports, path) or () if one == name
            ):
                *owner, own = target.split("::")
                namesakes = nearest(self.definitions.free(path, tuple(owner), own), path, owner)
                if not namesakes:
                    # The device that we cannot see may take any type.
                    return []
                found += namesakes
        functions = self.definitions.functions(list(dict.fromkeys(found)))
        # A kernel for the meta device only works out shapes.
        return [one for one in functions if not one.name.lower().endswith("meta")]

    def callees(
        self,
        caller: Function,
        owner: Sequence[str],
        name: str,
        classes: Sequence[str],
        prefer: Preference,
    ) -> list[Function]:
        return self.evidence.shared(_callees, caller, tuple(owner), name, tuple(classes), prefer)

    def find_callees(
        self, caller: Function, owner: Scope, name: str, classes: Sequence[str], prefer: Preference
    ) -> list[Function]:
        def fit(definition: Definition) -> int:
            wanted = classes_of(definition.symbol)
            same = SAME_CLASS_SCORE * _same_classes(classes, wanted)
            # A wrapper or a subclass is often named after the class that it stands for.
            akin = sum(bool(b) and a != b and b in a for a, b in zip(classes, wanted, strict=False))
            return (len(wanted) == len(classes)) + same + akin + prefer(wanted)

        scope = caller.scope
        found = self.definitions.methods(caller.path, (owner or scope or [""])[-1], name)
        if not found and (owner or scope):
            found = list(self.definitions.overrides((owner or scope)[-1], name))
        if not found:
            free = self.definitions.free(caller.path, tuple(owner) or scope, name)
            found = [d for d in free if _visible(d, caller, owner)]
            # `using namespace` may have brought it in.
            found = found or [d for d in free if not owner and self._is_used(caller.path, d)]
        if len(owner) > 1:
            found = [d for d in found if d.symbol.scope[-len(owner) :] == tuple(owner)] or found
        found = [d for d in found if _takes(d.symbol, len(classes)) and not _is(d, caller)]
        return self.definitions.functions(nearest(best(found, fit), caller.path, (*scope, *owner)))

    def _is_used(self, path: str, definition: Definition) -> bool:
        namespaces = (used.rpartition("::")[2] for used in self.outline(path).wildcards)
        return "".join(definition.symbol.scope[-1:]) in namespaces

    def owner_of(self, caller: Function, path: str) -> str | None:
        return self.member_class(caller, "".join(caller.scope[-1:]), path)

    def member_class(self, caller: Function, owner: str, path: str) -> str | None:
        return self.evidence.shared(_member_class, caller.path, caller.scope, owner, path) or None

    def constant(self, caller: Function, name: str) -> Expression | None:
        return self.evidence.shared(constant_named, caller.path, name)

    def expanded(
        self, function: Function, known: Callable[[str], Knowledge], defines: tuple[str, ...] = ()
    ) -> str:
        return self.evidence.shared(expanded, function, known, defines)

    def ancestors(self, caller: Function, name: str) -> list[str] | None:
        return exception_classes(self.definitions, caller.path, name)

    def may_fail(self, function: Function) -> bool:
        return bool(FAILS.search(self.expanded(function, _nothing_known)))

    def enumerators(self, caller: Function, written: str) -> dict[str, int | None]:
        return self.evidence.shared(enumerators_of, caller.path, caller.scope, written)

    def case_labels_beside(self, function: Function) -> list[str]:
        return self.evidence.shared(_case_labels_beside, function)


def _case_labels_beside(evidence: Evidence, function: Function) -> list[str]:
    program = CppProgram(evidence)
    others = (
        Definition(function.path, symbol)
        for symbol in program.outline(function.path).symbols
        if symbol.kind == "function" and symbol.scope[: len(function.scope)] == function.scope
    )
    sources = (program.text(other) for other in others if not _is(other, function))
    return [label for source in sources for label in CASE_LABEL.findall(source)]


def _callees(evidence: Evidence, *call: Any) -> list[Function]:
    return CppProgram(evidence).find_callees(*call)


def _member_class(evidence: Evidence, home: str, scope: Scope, owner: str, path: str) -> str:
    definitions = Definitions(evidence)
    for name in [] if path == "this" else path.split("."):
        members = (
            member
            for file, ancestor in definitions.ancestors(home, owner, scope)
            for member in definitions.outline(file).find(ancestor.inner_scope, name)
        )
        owner = next((class_named(m.type) for m in members if m.kind == "variable"), "")
    return owner


def _nothing_known(name: str) -> Knowledge:
    return ""


def _takes(symbol: Symbol, count: int) -> bool:
    parameters = symbol.parameters or ()
    return len(parameters) >= count or any(one.name and one.variadic for one in parameters)


def _same_classes(some: Sequence[str], others: Sequence[str]) -> int:
    return sum(one.lower() == other.lower() for one, other in zip(some, others, strict=False))


def _is(definition: Definition, function: Function) -> bool:
    path, symbol = definition
    own = function.path, function.name, function.scope, function.parameters
    return (path, symbol.name, symbol.scope, symbol.parameters) == own


def _within(definition: Definition, scope: Scope) -> bool:
    """After `using namespace`, a definition names only the end of its scope."""
    own = definition.symbol.scope
    return own == scope or bool(own and scope[-len(own) :] == own)


def _visible(definition: Definition, caller: Function, owner: Sequence[str]) -> bool:
    scope = definition.symbol.scope
    if owner:
        return scope[-1:] == (owner[-1],)
    # Another source file's helper is private to it, unless it shares the caller's namespace.
    return definition.path == caller.path or caller.scope[: len(scope)] == scope


PROGRAM = CppProgram
