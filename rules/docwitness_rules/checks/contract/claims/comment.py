"""Gathers the claims of a doc comment about its parameters."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from docwitness_rules.checks.contract.claims.choices import read_choices
from docwitness_rules.checks.contract.claims.context import MAX_CHARACTERS, Description
from docwitness_rules.checks.contract.claims.prose import Sentence, read_sentences
from docwitness_rules.checks.contract.claims.ranges import read_range
from docwitness_rules.checks.contract.claims.records import Bounded, Claim, Listed, Shaped
from docwitness_rules.checks.contract.claims.sections import read_lists
from docwitness_rules.checks.contract.claims.shapes import read_shapes
from docwitness_rules.checks.contract.claims.tensors import INPUTS, read_inputs
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.entries import read_sections
from docwitness_rules.text.hedges import before_history
from docwitness_rules.text.parts import Entry

# Quick looks, which spare most descriptions each reader.
MAY_LIST = lazy_regex(
    r"""['"`{|/]|\sor\s|, \w++,|\n[ \t]*+[-*=]|ne of|ptions|hoices| be |alues| are """
)
MAY_BOUND = lazy_regex(r"[\d<>]|ositive|egative|zero| one\b")
MAY_SHAPE = lazy_regex(r"[(\[]|\dD|\d-|dim|shape|[Rr]ank|x ?[A-Z\d]")
TENSOR = lazy_regex(r"(?i)tensor|array|matrix|image|\bmat\b")
SCALAR = lazy_regex(
    r"(?i)\b(?:u?int\w*+|float\w*+|double|number|scalar|real|size_t|str\w*+|bool)\b"
)
_CONTAINERS = "list|tuple|sequence|dict|mapping|iterable|set|callable"
CONTAINER = lazy_regex(rf"(?i)\W*+(?:Optional\W++)?(?:\w++\.)?(?:{_CONTAINERS})\b")
SINGLE = lazy_regex(r"(?i)(?:\bor|\|)\s++(?!None)")
# What gets the inputs of a layer, whose class documents them.
CALLS = "forward", "call", "__call__"


class Promises(NamedTuple):
    declaration: Declaration
    claims: list[Claim]
    # For a claim in running prose, the sentence that has it.
    sentences: Mapping[Claim, Sentence]


def read_promises(declaration: Declaration, document: Document) -> Iterator[Promises]:
    if declaration.kind == "class" and declaration.parameters is None and not declaration.entries:
        declaration = declaration._replace(entries=_fields(declaration))
    types = {p.name: p.type for p in declaration.parameters or () if p.name}
    types |= {e.name: types.get(e.name) or e.type or "" for e in declaration.entries}
    described = [(one, None) for one in _descriptions(declaration, types)]
    if declaration.kind == "function":
        described += [(one, None) for one in read_inputs(declaration, names_of(declaration))]
    own = _promises(declaration, [*described, *read_sentences(declaration, types)], types)
    lists = {(one.parameter, one.about): one for one in read_lists(declaration)}
    own.claims.extend(lists.values())
    if own.claims:
        yield own
    if call := _call_of(declaration, document):
        types = {p.name: p.type for p in call.parameters or () if p.name}
        inputs = [(one, None) for one in read_inputs(call, names_of(call))]
        if (called := _promises(call, inputs, types)).claims:
            yield called


def _promises(
    declaration: Declaration,
    described: Iterable[tuple[Description, Sentence | None]],
    types: Mapping[str, str],
) -> Promises:
    """At most one claim of each kind for a parameter, and one guess."""
    claims: dict[tuple[str, type, bool], Claim] = {}
    sentences = {}
    for description, sentence in described:
        for claim in _read(description, types[description.parameter]):
            key = claim.parameter, type(claim), claim.is_guess and isinstance(claim, Bounded)
            if sentence and key not in claims:
                claims[key], sentences[claim] = claim, sentence
            elif not sentence:
                claims[key] = _merged(claims[key], claim) if key in claims else claim
    return Promises(declaration, list(claims.values()), sentences)


def names_of(declaration: Declaration) -> list[str]:
    parameters = declaration.parameters or ()
    return [p.name for p in parameters if p.name and p.name != "self" and not p.variadic]


def _call_of(declaration: Declaration, document: Document) -> Declaration | None:
    """The method that takes a layer's inputs, with the doc comment of its class."""
    if declaration.kind != "class" or not INPUTS.search(declaration.doc.text):
        return None
    scope = declaration.symbol.inner_scope
    for method in (one for name in CALLS for one in document.outline.find(scope, name)):
        place = method.name, method.start, scope
        return Declaration("function", *place, method.parameters, declaration.doc, (), method)
    return None


def _fields(declaration: Declaration) -> tuple[Entry, ...]:
    """A class without a constructor, such as a data class, gets its attributes as arguments."""
    sections = read_sections(declaration.doc) if "Attributes:" in declaration.doc.text else ()
    return tuple(e for section in sections if section.kind == "attributes" for e in section.entries)


def _descriptions(declaration: Declaration, types: Mapping[str, str]) -> Iterator[Description]:
    for entry in declaration.entries:
        if entry.type:
            yield Description(
                entry.name, entry.type_start, entry.type[:MAX_CHARACTERS], types, True
            )
        yield Description(
            entry.name, entry.start, before_history(entry.text[:MAX_CHARACTERS]), types
        )


def _read(description: Description, type_: str) -> Iterator[Claim]:
    text = description.text
    may_be_scalar, may_have_shape, is_tensor = _kind_of(type_)
    if may_be_scalar and MAY_LIST.search(text):
        yield from read_choices(description)
    if may_be_scalar and MAY_BOUND.search(text):
        yield from read_range(description)
    if may_have_shape and MAY_SHAPE.search(text):
        yield from read_shapes(description, is_tensor=is_tensor)


@functools.lru_cache(2**12)
def _kind_of(type_: str) -> tuple[bool, bool, bool]:
    """Whether a value of this type may be a scalar, may have a shape, and is a tensor."""
    is_container = bool(CONTAINER.match(type_)) and not SINGLE.search(type_)
    is_tensor, is_scalar = bool(TENSOR.search(type_)), bool(SCALAR.match(type_))
    # The "shape" of an `int | tuple | Tensor` is the one that it asks for, and not its own.
    is_size = is_scalar and (not is_tensor or "tuple" in type_.lower())
    may_be_scalar = not is_container and (not is_tensor or is_scalar)
    return may_be_scalar, not (is_container or is_size), is_tensor


def _merged(first: Claim, second: Claim) -> Claim:
    match first, second:
        case Shaped(), Shaped() if first.is_guess or (
            second.forms[0].axes and not first.forms[0].axes
        ):
            return first if second.is_guess else second
        case Bounded(), Bounded() if not first.is_guess:
            return first._replace(low=first.low or second.low, high=first.high or second.high)
        case Listed(), Listed() if (first.is_guess, first.is_open) > (
            second.is_guess,
            second.is_open,
        ):
            return second
    return first
