"""An op as its project defines it, in the same records whatever the notation.

A reader fills in what its source shows, and leaves the rest empty. Offsets point into the text of
the document that was read.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["op", "type", "attribute", "enum", "dialect", "pass"]
Role = Literal["operand", "attribute", "region", "result", "successor"]
Topic = Literal["summary", "description", "semantics", "constraints", "examples", "member"]


class TypePattern(NamedTuple):
    """A family of MLIR's built-in types."""

    # `tensor`, `vector` or `memref`; empty for a scalar.
    container: str
    # A regular expression for the scalar, or the elements, such as `[su]?i32`.
    element: str
    # Empty for any.
    ranks: tuple[int, ...] = ()


class Member(NamedTuple):
    """An operand, an attribute, a region or a result.

    The parameters of a type or an attribute, an enum's cases and a pass's options are attributes.
    """

    name: str
    role: Role
    # As written; for a tensor, that of its elements. It may be a type variable of the op.
    type: str = ""
    variadic: bool = False
    # As written, such as `[N,H,W,C]`.
    shape: str = ""
    # None for a scalar, and for a tensor whose rank is not stated.
    rank: int | None = None
    min_rank: int = 0
    description: str = ""
    # What formulas call its elements or its sizes, such as `stride_y` and `stride_x`.
    element_names: tuple[str, ...] = ()
    # True for a list of lists.
    nested: bool = False
    # Also true if it has a default.
    optional: bool = False
    # As the definition's C++ has it, such as `1.0f` or `"constant"`.
    default: str = ""
    # The cases, if it is an enum.
    choices: tuple[str, ...] = ()
    # The built-in types that it takes, which may be none. None if we cannot tell.
    accepts: tuple[TypePattern, ...] | None = None

    @property
    def is_result(self) -> bool:
        return self.role == "result"


class TypeConstraint(NamedTuple):
    """One allowed combination of an op's type variables, as a row in a table of types."""

    # What the source calls it, such as "signed 16".
    label: str
    # Each variable, with the types that it may stand for.
    allowed: tuple[tuple[str, tuple[str, ...]], ...]
    start: int = 0
    end: int = 0

    def choices(self) -> Iterator[dict[str, str]]:
        """Enough ways to bind the variables for each allowed type to occur."""
        for turn in range(max((len(types) for _, types in self.allowed), default=0)):
            yield {variable: types[turn % len(types)] for variable, types in self.allowed}


class Doc(NamedTuple):
    topic: Topic
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class OpSchema(NamedTuple):
    """Also what a dialect defines beside its ops: see `kind`."""

    name: str
    # Empty if the source does not say.
    dialect: str = ""
    # In the order of the source. Empty if a fragment does not show them all.
    members: tuple[Member, ...] = ()
    type_variables: tuple[str, ...] = ()
    # The op takes any one of these.
    type_constraints: tuple[TypeConstraint, ...] = ()
    # The traits and interfaces that it declares, such as `Commutative`.
    traits: tuple[str, ...] = ()
    # Its custom form, in the notation of MLIR's `assemblyFormat`.
    syntax: str = ""
    docs: tuple[Doc, ...] = ()
    # Where its members are declared.
    start: int = 0
    # The span of the code that computes it, if the source has all of that.
    body: tuple[int, int] | None = None
    kind: Kind = "op"
    # The version of the op set that brought this form of it, as in ONNX.
    version: int | None = None
    # False if code that we cannot see may give it more members.
    complete: bool = True
    # True if C++ parses its custom form.
    has_parser: bool = False
    # The name of the TableGen record, such as `TTIR_AddOp`.
    record: str = ""

    @property
    def full_name(self) -> str:
        return f"{self.dialect}.{self.name}" if self.dialect else self.name

    @property
    def cpp_class(self) -> str:
        return self.record.split("_", 1)[-1]

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    @property
    def operands(self) -> list[Member]:
        return self.having("operand")

    @property
    def attributes(self) -> list[Member]:
        return self.having("attribute")

    @property
    def results(self) -> list[Member]:
        return self.having("result")

    def having(self, role: Role) -> list[Member]:
        return [member for member in self.members if member.role == role]

    def doc(self, topic: Topic) -> Doc:
        """An empty one if the op has none on this topic."""
        return next((doc for doc in self.docs if doc.topic == topic), Doc(topic, 0, ""))

    def without_places(self) -> "OpSchema":
        """For the answer to a question, which an edit further up should not change."""
        return self._replace(
            type_constraints=tuple(x._replace(start=0, end=0) for x in self.type_constraints),
            docs=tuple(doc._replace(start=0) for doc in self.docs),
            start=0,
            body=None,
        )


def if_altered(before: tuple[OpSchema, ...], after: tuple[OpSchema, ...]) -> tuple[OpSchema, ...]:
    """`before`, unless a change leaves the members' names alone.

    An answer that differed from a scan's would have its askers checked again in every lint.
    """
    return () if [x.names for x in before] == [x.names for x in after] else before
