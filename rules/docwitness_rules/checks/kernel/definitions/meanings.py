"""What else a name in an op's description may be, other than one of its members."""

import re

from docwitness_rules.checks.kernel.definitions.attributes import IMPLICIT
from docwitness_rules.checks.kernel.definitions.description import Description, words_of
from docwitness_rules.checks.kernel.definitions.mentions import Mention
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.element_types import element_type
from docwitness_rules.ops.kernels.common.spellings import normal
from docwitness_rules.ops.tablegen import catalog

OTHER_NOUN_AFTER = lazy_regex(
    r"\s++(?:op|operation|class|template|function|method|type|trait|interface|pass|dialect"
    r"|property|keyword|macro|task|intrinsic|instruction|field|construct|statement"
    r"|terminator|clause|binding|accessor|getter|builder)s?\b"
)
TYPE_BEFORE = lazy_regex(r"\btypes?\s++\Z")
OWNED_BEFORE = lazy_regex(
    r"(?:'s|s'|\btheir|\bwhose|\bwith an?|(?:`|that)\s++has (?:an?|the)|\bno)\s++(?:\w++\s++)?\Z"
)
OWNED_AFTER = lazy_regex(
    r"(?:\s++(?!is\b)\w++){0,2}?\s++(?:of|on|in|inside|from)\s++(?!th(?:is|e) op)"
)
GETTER = lazy_regex(r"get[A-Z]")
# As in "ONNX calls it".
NAMES_OTHERWISE = lazy_regex(r"\b[A-Z]\w*[A-Z]\w*+ (?:calls|names) (?:it|th)")
OP_CLASS = lazy_regex(r"\b[A-Z]\w+Op\b")
OTHER_OP = lazy_regex(r"\b[a-z_]\w*+(?>\.\w++)++")
BUILTIN_TYPES = frozenset({"index", "tensor", "vector", "memref", "tuple", "complex", "none"})
# Constants, and the words of control flow, which name parts of other ops.
KEYWORDS = frozenset(
    "true false null nullptr yield return then else do while default ins outs".split()
)
# As in `source_shape`.
PROPERTIES = frozenset({"shape", "type", "rank", "dtype"})
_LITERAL = r"\s*+\(?[\[\d\"#-]"


def is_called_otherwise(doc: Description, mention: Mention) -> bool:
    before, after = doc.before(mention), doc.after(mention)
    return bool(OTHER_NOUN_AFTER.match(after) or TYPE_BEFORE.search(before))


def is_said_of_other(doc: Description, mention: Mention, *, has_role: bool) -> bool:
    """The words around it give it to another owner, or make it another kind of thing."""
    # An operand is often called by its type, as in "the `memref` operand".
    if OWNED_BEFORE.search(doc.before(mention)) or _is_type(doc, mention.name):
        return True
    if NAMES_OTHERWISE.search(doc.sentence(mention)):
        return True
    if has_role:
        return bool(OWNED_AFTER.match(doc.text, mention.outer[1]))
    return is_called_otherwise(doc, mention)


def has_other_meaning(doc: Description, name: str) -> bool:
    op = doc.op
    return (
        name in KEYWORDS
        or bool(GETTER.match(name))
        or name in op.traits
        or normal(name) in normal(op.record + op.name)
        or _is_implicit(doc, name)
        or _is_short_for_member(doc, name)
        or _is_property_of_member(doc, name)
        or _has_accessor(doc, name)
        or _is_defined_in_text(doc, name)
        or _is_keyword_or_value(doc, name)
        or (bool(op.record) and _belongs_to_other_op(doc, name))
    )


def _is_type(doc: Description, name: str) -> bool:
    if name in BUILTIN_TYPES or element_type(name):
        return True
    op, evidence = doc.op, doc.context.evidence
    return bool(op.record) and name in evidence.ask(catalog.names_in, op.dialect, "type").names


def _is_implicit(doc: Description, name: str) -> bool:
    """What MLIR calls members that the definition leaves unnamed, or that a trait adds."""
    unnamed = not any(result.name for result in doc.op.results)
    return bool(IMPLICIT.fullmatch(name)) or (unnamed and name in ("result", "results"))


def _is_short_for_member(doc: Description, name: str) -> bool:
    """As `step` for `staticStep` and `dynamicStep`."""
    return any(words_of(name) < words_of(other) for other in doc.names)


def _is_property_of_member(doc: Description, name: str) -> bool:
    owner, _, last = name.rpartition("_")
    return last in PROPERTIES and owner in doc.names and not doc.similar(name)


def _has_accessor(doc: Description, name: str) -> bool:
    """The op's own C++ gives the name to a part of a member, or to what it derives."""
    rest = doc.context.document.text[doc.doc.end :].partition("\ndef ")[0]
    accessor = rf"(?i)\w[>*& ]++get{re.escape(normal(name))}\(\)"
    return bool(doc.op.record and not doc.similar(name) and re.search(accessor, rest))


def _is_defined_in_text(doc: Description, name: str) -> bool:
    word = re.escape(name)
    assigned = rf"(?<![\w.%]){word}`?(?:\[[^\]\n]*+\])? *+:?=(?!=|{_LITERAL})"
    return bool(re.search(rf"{assigned}|(?i:where|let|called) `{word}`|@{word}\b", doc.text))


def _is_keyword_or_value(doc: Description, name: str) -> bool:
    op, word = doc.op, re.escape(name)
    # The examples show the keywords of a form that C++ parses.
    if f"`{name}`" in op.syntax or (
        op.has_parser and re.search(rf"(?<![\w%`$]){word}s?\(", doc.text)
    ):
        return True
    quoted = f"[`'\"]{word}[`'\"]"
    return any(name in x.choices or re.search(quoted, x.description) for x in doc.members)


def _belongs_to_other_op(doc: Description, name: str) -> bool:
    """It is an op of the dialect, or a member of an op that the description names."""
    op, evidence = doc.op, doc.context.evidence
    # We do not look up the members of an op that is named by its class.
    if any(not op.record.endswith(x) for x in OP_CLASS.findall(doc.text)):
        return True
    ops = set(evidence.ask(catalog.names_in, op.dialect, "op").names)
    if name in ops or ("_" in name and any(other.endswith(f".{name}") for other in ops)):
        return True
    quoted = (f"{op.dialect}.{x.name}" for x in doc.mentions if x.name in ops)
    named = sorted({*OTHER_OP.findall(doc.text), *quoted} - {op.full_name})
    return any(name in x.names for other in named for x in evidence.ask(catalog.named, other, "op"))
