"""Evaluates the leaves of an expression: variables, members, constants and literals."""

import functools
from abc import ABC, abstractmethod

from docwitness_rules.code.bodies import (
    Expression,
    Literal,
    Member,
    Name,
    path_of,
)
from docwitness_rules.code.program import Program
from docwitness_rules.flow import folding
from docwitness_rules.flow.frame import Frame
from docwitness_rules.flow.known_calls import read_role
from docwitness_rules.flow.type_tests import by_name
from docwitness_rules.flow.values import (
    UNKNOWN,
    Argument,
    Constant,
    Items,
    Types,
    Value,
    constant,
    unknown_from,
)
from docwitness_rules.flow.views import is_view
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.conventions import Conventions
from docwitness_rules.packs.vocabulary import Vocabulary

CHOICES = lazy_regex(r"valid|supported|allowed|available")
SYMBOL = lazy_regex(r"k?[A-Z]")


class Names(ABC):
    def __init__(self, frame: Frame, program: Program, conventions: Conventions) -> None:
        self.frame = frame
        self.logic = frame.logic
        self.program = program
        self.conventions = conventions
        self._constants: dict[str, Value | None] = {}

    @abstractmethod
    def value(self, expression: Expression) -> Value: ...

    def _literal(self, literal: Literal) -> Value:
        value = literal.value
        if self.logic.sampling or not isinstance(value, str):
            return constant(value)
        mask = self.conventions.vocabulary.in_code(value.removeprefix("torch."))
        return Types(mask) if mask else constant(value)

    def _name(self, expression: Name) -> Value:
        name = expression.name
        if value := self.frame.variables.get(name):
            return value
        if expression.qualifier:
            return _symbol(name, self.conventions.vocabulary)
        if name in self.frame.declared:
            return UNKNOWN
        return self.constant(name) or _undefined(
            name, self.program.language, self.conventions.vocabulary
        )

    def constant(self, name: str) -> Value | None:
        if name not in self._constants:
            # Stays None for a constant that is defined by itself.
            self._constants[name] = None
            if source := self.program.constant(self.frame.function, name):
                self._constants[name] = self.value(source)
        return self._constants[name]

    def _member(self, member: Member) -> Value:
        owner, role = self.value(member.owner), self.conventions.role(member.name)
        if role and owner is not UNKNOWN and (owner.slots or role not in folding.PROPERTIES):
            return read_role(self.logic, role, [owner])
        path = path_of(member)
        if path in self.frame.variables:
            return self.frame.variables[path]
        if isinstance(owner, Argument) and owner.aspect == "type":
            if member.name == "char":
                return Argument(owner.slot, "char")
            if tested := by_name(self.logic, member.name, owner):
                return tested
        if self.program.language == "cpp" and owner.is_tensor and is_view(member.name):
            return owner
        if path and (kept := self._class_constant(path)):
            return kept
        if not path or path.partition(".")[0] in self.frame.declared:
            return unknown_from([owner])
        # `np.float32`, or `Mode.FAST`.
        if mask := self.conventions.vocabulary.in_code(member.name):
            return Types(mask)
        is_enumerator = isinstance(owner, Constant) and owner.symbolic and member.name.isupper()
        return Constant(member.name, symbolic=True) if is_enumerator else UNKNOWN

    def _class_constant(self, path: str) -> Value | None:
        """`self.MODES`, or the name that `Mode.FAST` stands for, where the samples are names."""
        sampling, (owner, _, name) = self.logic.sampling, path.partition(".")
        if not (self.program.language == "python" and name.isidentifier()):
            return None
        if owner in ("self", "cls"):
            is_own = self.frame.function.scope == self.logic.owner
            is_list = name.isupper() or CHOICES.search(name)
            value = self.constant(path) if is_own and is_list else None
            return value if isinstance(value, Items) and value.values else None
        if not (sampling and name.isupper() and SYMBOL.match(owner)):
            return None
        first = next((one for s in sampling.by_slot.values() for one in s.values), None)
        is_word = (
            isinstance(first, Constant) and isinstance(first.value, str) and not first.symbolic
        )
        value = self.constant(path) if is_word else None
        return (
            value
            if isinstance(value, Items)
            or (isinstance(value, Constant) and isinstance(value.value, str))
            else None
        )


@functools.lru_cache(2**12)
def _undefined(name: str, language: str, vocabulary: Vocabulary) -> Value:
    # C spells enumerators in lower case too, as in `lib_datatype_fp32`.
    is_type = vocabulary.in_name(name)[0] if language == "cpp" else name == "bool"
    return _symbol(name, vocabulary) if is_type or SYMBOL.match(name) else UNKNOWN


@functools.lru_cache(2**12)
def _symbol(name: str, vocabulary: Vocabulary) -> Value:
    mask = vocabulary.in_code(name)
    return Types(mask) if mask else Constant(name, symbolic=True)
