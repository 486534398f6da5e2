"""Gathers the claims of a doc comment about its parameters."""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from docwitness_rules.checks.contract.claims import prose, ranges, sections, shapes
from docwitness_rules.checks.contract.claims.choices import read_choices
from docwitness_rules.checks.contract.claims.context import MAX_CHARACTERS, Description
from docwitness_rules.checks.contract.claims.prose import Sentence
from docwitness_rules.checks.contract.claims.records import Bounded, Claim, Listed, Shaped
from docwitness_rules.checks.contract.claims.tensors import INPUTS, read_inputs
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.screens import Screen
from docwitness_rules.text.entries import LISTS_PARAMETERS, read_sections
from docwitness_rules.text.hedges import before_history
from docwitness_rules.text.parts import Entry

# Without one of these marks, words that commas join are no list of values.
MAY_LIST = lazy_regex(
    r"""['"`{|/]|\sor\s|, \w++,|\n[ \t]*+[-*=]|ne of|ptions|hoices| be |alues| are """
)
# Apart, as one automaton for all has many times the states.
IN_DESCRIPTION = {
    "list": Screen(list=[MAY_LIST]),
    "bound": Screen(bound=ranges.WORDINGS.values()),
    "shape": Screen(shape=[shapes.TUPLE, shapes.LETTERS, shapes.LAST_AXIS, shapes.RANK]),
}
FIELDS = lazy_regex("Attributes:")
IN_COMMENT = Screen(
    entries=[LISTS_PARAMETERS, FIELDS],
    inputs=[INPUTS],
    sentences=[prose.VERB, prose.DEMAND],
    refusals=[ranges.REFUSAL],
    lists=sections.OPENINGS,
)
TENSOR = lazy_regex(r"(?i)tensor|array|matrix|image|\bmat\b")
SCALAR = lazy_regex(
    r"(?i)\b(?:u?int\w*+|float\w*+|double|number|scalar|real|size_t|str\w*+|bool)\b"
)
_CONTAINERS = "list|tuple|sequence|dict|mapping|iterable|set|callable"
CONTAINER = lazy_regex(rf"(?i)\W*+(?:Optional\W++)?(?:\w++\.)?(?:{_CONTAINERS})\b")
SINGLE = lazy_regex(r"(?i)(?:\bor|\|)\s++(?!None)")
# What gets the inputs of a layer, whose class documents them.
CALLS = "forward", "call", "__call__", "construct"


class Promises(NamedTuple):
    declaration: Declaration
    claims: list[Claim]
    # For a claim in running prose, the sentence that has it.
    sentences: Mapping[Claim, Sentence]


def promised_in(text: str) -> Collection[str]:
    """The parts of a doc comment that may have a claim."""
    return IN_COMMENT.passing(text)


def read_promises(declaration: Declaration, document: Document) -> Iterator[Promises]:
    parts = promised_in(declaration.doc.text)
    if declaration.kind == "class" and declaration.parameters is None and not declaration.entries:
        declaration = declaration._replace(entries=_fields(declaration))
    types = {p.name: p.type for p in declaration.parameters or () if p.name}
    types |= {e.name: types.get(e.name) or e.type or "" for e in declaration.entries}
    described: list[tuple[Description, Sentence | None]] = [
        (one, None) for one in _descriptions(declaration, types)
    ]
    if "inputs" in parts and declaration.kind == "function":
        described += [(one, None) for one in read_inputs(declaration, names_of(declaration))]
    if "sentences" in parts:
        described += prose.read_sentences(declaration, types)
    own = _promises(declaration, described, types)
    if "lists" in parts:
        lists = {(one.parameter, one.about): one for one in sections.read_lists(declaration)}
        own.claims.extend(lists.values())
    if "refusals" in parts:
        numbers = [name for name, type_ in types.items() if "bound" in _kinds_for(type_)]
        own.claims.extend(ranges.read_refusals(declaration.doc, numbers))
    if own.claims:
        yield own
    if "inputs" in parts and (call := _call_of(declaration, document)):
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
    found = read_sections(declaration.doc) if FIELDS.search(declaration.doc.text) else ()
    return tuple(e for section in found if section.kind == "attributes" for e in section.entries)


def _descriptions(declaration: Declaration, types: Mapping[str, str]) -> Iterator[Description]:
    """Those that may have a claim."""
    for name, _, start, text, written, type_start in declaration.entries:
        if written and _readers(written := written[:MAX_CHARACTERS], types[name]):
            yield Description(name, type_start, written, types, is_type=True)
        if _readers(text := before_history(text[:MAX_CHARACTERS]), types[name]):
            yield Description(name, start, text, types)


def _read(description: Description, type_: str) -> Iterator[Claim]:
    readers = _readers(description.text, type_)
    if "list" in readers:
        yield from read_choices(description)
    if "bound" in readers:
        yield from ranges.read_range(description)
    if "shape" in readers:
        yield from shapes.read_shapes(description, is_tensor=bool(TENSOR.search(type_)))


@functools.lru_cache(2**13)
def _readers(text: str, type_: str) -> tuple[str, ...]:
    """The kinds of claim that this text may make about a parameter of this type."""
    kinds = [kind for kind in _kinds_for(type_) if IN_DESCRIPTION[kind].passing(text)]
    return tuple([kind for kind in kinds if kind != "list" or MAY_LIST.search(text)])


@functools.lru_cache(2**12)
def _kinds_for(type_: str) -> frozenset[str]:
    """Only a scalar has listed values or bounds, and no scalar or container has a shape."""
    if CONTAINER.match(type_) and not SINGLE.search(type_):
        return frozenset()
    is_tensor, is_scalar = TENSOR.search(type_), SCALAR.match(type_)
    kinds = frozenset(("list", "bound") if is_scalar or not is_tensor else ())
    # The "shape" of an `int | tuple | Tensor` is the one that it asks for, and not its own.
    is_size = is_scalar and (not is_tensor or "tuple" in type_.lower())
    return kinds if is_size else kinds | {"shape"}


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
