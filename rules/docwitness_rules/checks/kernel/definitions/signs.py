"""Whether a description means a name as one of its op's members.

Docs quote many names: of other ops' operands, of attributes that any op may carry, of sizes and of
values. So the words around a name are seldom enough, and the definitions must give a second sign.
"""

import re

from docwitness_rules.checks.kernel.definitions.description import COMPOUND, Description, words_of
from docwitness_rules.checks.kernel.definitions.meanings import (
    has_other_meaning,
    is_said_of_other,
)
from docwitness_rules.checks.kernel.definitions.mentions import Mention
from docwitness_rules.dialects.onnx.catalog import versions
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.similarity import one_edit_apart

_ROLES = "operand|attribute|region|option"
_SORTS = "optional|unit|array|integer|index|boolean|bool|string|symbol|variadic|tensor|input|enum"
ROLE_AFTER = lazy_regex(rf"\s++(?>(?:{_SORTS})\s++)*+({_ROLES})s?\b")
ROLE_BEFORE = lazy_regex(rf"(?i)\b({_ROLES})\s++(?:(?:named|called)\s++)?\Z")
NOUN_AFTER = lazy_regex(
    r"\s++(?:tensor|input|output|argument|result|symbol|dictionary|array|list)\b"
)
OPTIONAL_BEFORE = lazy_regex(r"(?i)\b(?:an|the)\s++optional\s++\Z")
GIVEN_BEFORE = lazy_regex(r"\b(?:specified|given|provided|indicated|identified)\s++by\s++\Z")
_QUALITIES = rf"\s++(?>(?:{_SORTS}|{_ROLES}|named|called)\s++)*+\Z"
HAS_BEFORE = lazy_regex(
    rf"\b(?:(?:[Ii]t|op|operation)\s++(?:has|takes|accepts)|Takes)\s++an?{_QUALITIES}"
)
# As the subject of its clause, or as what the op acts on. "A `constant` operand" is any such one.
INTRODUCED = lazy_regex(
    r"(?:\b(?:The|An(?=\s++optional))|(?:[,;](?:\s++and)?|\b(?:If|When))\s++the"
    rf"|\b(?:(?:[Ii]t|op|operation)\s++|(?=[A-Z]))\w+s\s++(?:its|the)){_QUALITIES}"
)
# What is done to it, or denied of it, does not say that the op has it: "is dropped", "is implicit".
BEFALLS = lazy_regex(
    r"\s++\w++\s++(?:(?:is|are)\s++(?:not\b|never\b|implicit"
    r"|(?!used|specified|provided|required|expected|interpreted|added(?! by))\w+ed\b)|\w++\.)"
)
EACH_BEFORE = lazy_regex(r"(?i)\b(?:each|every|per|one|any|first|last|\w+-th)\s++\Z")
_AND = r"(?:,\s*+|,?\s++and\s++)"
LISTED_BEFORE = lazy_regex(rf"[`'](\w++)[`']{_AND}\Z")
LISTED_AFTER = lazy_regex(rf"{_AND}[`'](\w++)[`']")
QUALIFIED_NAME = lazy_regex(r"`\w++(?:\.|::)\w")
# What else has operands, attributes or regions.
OTHER_OWNER = lazy_regex(
    r"(?i)\b(?:modules?|functions?|parent|enclosing|surrounding|around|consumers?|producers?|users?"
    r"|(?:result|operand|tensor|memref) types?|(?:any|other) ops?|variant|(?:the|its) \w+ form"
    r"|attached|discardable|calls?|intrinsic|instruction)\b"
)
# One attribute that holds others by name.
BUNDLE = lazy_regex(r"Dict|AnyAttr|Config|Options|Struct")
# Names for a list of operands that leave each one to be named by the text.
PLAIN_LISTS = frozenset({"inputs", "outputs", "operands", "args", "inits", "ins", "outs"})
SYSTEM_TASKS = lazy_regex(r"(?i)verilog|\bSV\b|system (?:task|function)|shell")
OPERAND_WORDS = frozenset({"operand", "input", "lhs", "rhs"})
RESULT_WORDS = frozenset({"result", "output"})


def reads_as_member(doc: Description, mention: Mention) -> bool:
    name = mention.name
    if _is_one_of_several(doc, mention):
        return False
    if not doc.is_whole or mention.outer[0] == mention.start:
        return _is_slip(doc, mention) and not has_other_meaning(doc, name)
    if mention.listed_under:
        return _is_in_list_of_members(doc, mention)
    match = ROLE_AFTER.match(doc.after(mention)) or ROLE_BEFORE.search(doc.before(mention))
    role = match[1].lower() if match else ""
    if doc.op.kind == "pass":
        return role == "option" and not _may_be_value_of_option(doc, mention)
    if len(name) < (2 if role else 3) or "-" in name or name.isupper():
        return False
    if is_said_of_other(doc, mention, has_role=bool(role)):
        return False
    if doc.similar(name):
        is_member = bool(role) or doc.markup(mention) in "`$"
    else:
        is_member = _has_role(doc, mention, role) if role else _may_be_former_name(doc, mention)
    return is_member and not has_other_meaning(doc, name)


def _is_slip(doc: Description, mention: Mention) -> bool:
    """Beside `q_size`, a bare `k_size` is another quantity: the letter is a word of its own."""
    if not (member := doc.slip_of(mention.name)):
        return False
    differing = words_of(mention.name) ^ words_of(member)
    return bool(doc.markup(mention)) or all(len(word) > 1 for word in differing)


def _is_one_of_several(doc: Description, mention: Mention) -> bool:
    """Ops that share a class with a variadic `inputs` still speak of their `lhs` and `rhs`."""
    name, op = mention.name, doc.op
    if f"{name}s" in doc.names and EACH_BEFORE.search(doc.before(mention)):
        return True
    for members, words in ((op.operands, OPERAND_WORDS), (op.results, RESULT_WORDS)):
        lists = [member.name for member in members if member.variadic]
        if f"{name}s" in lists:
            # "The `operand` tensor" says that there is one.
            return name in RESULT_WORDS or not NOUN_AFTER.match(doc.text, mention.outer[1])
        if name in words and lists and len(lists) == len(members):
            return True
    return False


def _is_in_list_of_members(doc: Description, mention: Mention) -> bool:
    unnamed = any(not x.name for x in doc.members if x.is_result == mention.lists_result)
    # A list that has no member at all is about something else, such as a dictionary's keys.
    listed = [x for x in doc.mentions if x.listed_under and x.name in doc.names]
    # Where members are quoted, a bare word opens a remark.
    of_members = any(_is_quoted(doc, mention) >= _is_quoted(doc, x) for x in listed)
    return doc.op.kind == "op" and of_members and not unnamed and mention.name.islower()


def _is_quoted(doc: Description, mention: Mention) -> bool:
    return doc.text[mention.start - 1] == "`"


def _may_be_value_of_option(doc: Description, mention: Mention) -> bool:
    name, sentence = mention.name, doc.sentence(mention)
    if any(name in member.description for member in doc.members) or doc.context.in_cpp(name):
        return True
    return not doc.similar(name) and any(f"`{other}`" in sentence for other in doc.names)


def _has_role(doc: Description, mention: Mention, role: str) -> bool:
    """It is called an operand, an attribute or a region, and is not like one left unmentioned."""
    name = mention.name
    if role == "option" or name[0].isupper():
        return False
    # Some code quotes nearly any plain word, so that counts only next to `Attr`.
    in_cpp = name if COMPOUND.fullmatch(name) else f"attribute {name}"
    if role == "attribute" and doc.context.in_cpp(in_cpp):
        return False
    if _may_lack_name(doc, role):
        return _shares_word(doc, name)
    if _is_beside_member(doc, mention):
        return True
    sentence = doc.sentence(mention).replace(doc.op.full_name, "")
    if QUALIFIED_NAME.search(sentence) or OTHER_OWNER.search(sentence):
        return False
    if any(one_edit_apart(name, x) for x in doc.names):
        return True
    # A renamed member leaves its successor unmentioned. `lint` reports one that is removed.
    has_successor = any(x.role == role and x.name in doc.unmentioned for x in doc.members)
    before = doc.before(mention)
    introduced = INTRODUCED.search(before) and (has_successor or role == "region")
    introduced = introduced and not BEFALLS.match(doc.after(mention))
    return bool(introduced or HAS_BEFORE.search(before) or _shares_word(doc, name))


def _may_lack_name(doc: Description, role: str) -> bool:
    """The op has something in this role that only the text can name."""
    return any(
        not x.name
        or (x.variadic and x.name in PLAIN_LISTS)
        or (role == "attribute" and BUNDLE.search(x.type))
        for x in doc.members
        if x.role == role
    )


def _may_be_former_name(doc: Description, mention: Mention) -> bool:
    """Weaker signs, which count only if some member is never mentioned."""
    name, before, markup = mention.name, doc.before(mention), doc.markup(mention)
    if not doc.unmentioned:
        return False
    if doc.text[mention.start - 1] == "$":
        return _is_dollar_name(doc, mention)
    if doc.op.record and markup != "`":
        return False
    if markup == "`":
        if OPTIONAL_BEFORE.search(before) or _is_what_gives(doc, mention):
            return True
        if NOUN_AFTER.match(doc.text, mention.outer[1]):
            alone = len(doc.op.operands) == 1 and doc.op.operands[0].name in doc.unmentioned
            alone = alone and not doc.op.record and name not in RESULT_WORDS
            return alone or _shares_word(doc, name) or _is_member_of_relative(doc, name)
    # Among a dialect's many members, a name without a noun is found by chance. Sizes and values
    # are listed with members too, and so is what a region holds.
    is_listed = _is_beside_member(doc, mention) and not doc.op.having("region")
    return (is_listed or not doc.op.record) and _is_member_of_relative(doc, name)


def _is_what_gives(doc: Description, mention: Mention) -> bool:
    """As in "is given by `tile_sizes`", unless the text goes on to say what that is."""
    is_explained = doc.text.startswith((", the", ", which", ", i.e"), mention.outer[1])
    is_given = GIVEN_BEFORE.search(doc.before(mention))
    return bool(is_given) and _in_style(doc, mention.name) and not is_explained


def _is_beside_member(doc: Description, mention: Mention) -> bool:
    before = LISTED_BEFORE.search(doc.before(mention))
    after = LISTED_AFTER.match(doc.text, mention.outer[1])
    return any(neighbour and neighbour[1] in doc.names for neighbour in (before, after))


def _shares_word(doc: Description, name: str) -> bool:
    """As `allowedRegisters` with `allowedRegs`: a renamed member mostly keeps a word."""
    words = words_of(name) - {"attr"}
    return _in_style(doc, name) and any(words & words_of(other) for other in doc.unmentioned)


def _is_member_of_relative(doc: Description, name: str) -> bool:
    """Descriptions are copied from the dialect's other ops, and from the op's other versions."""
    op, evidence = doc.op, doc.context.evidence
    if op.record:
        return name in evidence.ask(catalog.member_names, op.dialect)
    return any(name in other.names for other in evidence.ask(versions, op.name))


def _in_style(doc: Description, name: str) -> bool:
    """Of several words, and not in camelCase among snake_case: that would be C++."""
    snake = any("_" in other for other in doc.names if not other.startswith("sym_"))
    return bool(COMPOUND.fullmatch(name)) and ("_" in name or not snake)


def _is_dollar_name(doc: Description, mention: Mention) -> bool:
    """`$name` is also how SystemVerilog and shells write names of their own."""
    text, (start, end) = doc.text, mention.outer
    if text[end : end + 1] not in " \n.," or SYSTEM_TASKS.search(text):
        return False
    # In pseudocode it may be a variable, and between two dollars it is LaTeX.
    name = re.escape(mention.name)
    if re.search(rf"(?i:returns?|data|value) \${name}\b|\${name}[^$\n]*+(?<! )\$(?!\w)", text):
        return False
    opens_sentence = text[:start].rstrip()[-1:] in ("", ".")
    return opens_sentence or any(f"${name}" in text for name in doc.names)
