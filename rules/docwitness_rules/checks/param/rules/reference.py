"""Running text names a parameter, as `@p name`, that the function does not have.

People also use `@p` to set any word in a code font. So constants, calls, qualified names, and names
that the file's code uses for something else than a parameter, are left alone.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from docwitness_rules.checks.param.renames import ALIKE, likeness
from docwitness_rules.checks.param.rules.name import OTHER_SUBJECT
from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Holds, Undecided, Verdict

GROW = "/// Adds @p %s slots, or returns @p false.\nbool grow(int count);\n"
RULE = Rule(
    "param/reference",
    "warning",
    __doc__,
    (
        Example({"pool.h": GROW % "amount"}, (("amount", "count"),)),
        Example({"pool.h": GROW % "count"}),
    ),
)
MENTION = lazy_regex(r"[@\\]p[ \t]++([A-Za-z_]\w*+)(?![(<\[/-]|::|\.\w)")
CONSTANTS = frozenset(
    """true false nullptr null nullopt this void int float double bool char half auto const long
    short unsigned signed static inline stdin stdout stderr errno cin cout cerr nan inf""".split()
)
SIZED_TYPE = lazy_regex(r"(?:u?(?:int|char|short|long)|b?float|double|half)\d++(?:_t)?")
# "The @p scale and @p offset of @p params".
OF_A_PARAMETER = lazy_regex(r"(?>,?\s++(?:(?:and|or)\s++)?[@\\]p \w++){0,4}+\s++of\s++[@\\]p ")
COMPARISON = lazy_regex(r"(?i)\b(?:same(?: \w+){0,2} as|match(?:es)?)(?: the)?\s*\Z")
# A member or a function that the file uses, though another may define it.
USED = lazy_regex(r"[.>](\w++)|\b(\w++)\(")
# Each mention is compared with each parameter. No real function has more.
MAX_PARAMETERS = 200


def judge(signature: Signature) -> Iterator[Verdict]:
    doc = signature.declaration.doc
    if signature.has_docstring or "p " not in doc.text:
        return
    if not (mentions := list(MENTION.finditer(doc.text))) or OTHER_SUBJECT.search(doc.text):
        return
    # Some projects capitalise their parameters. Elsewhere such a name is a type.
    capitalised = any(re.match("[A-Z][a-z]", name) for name in signature.parameters)
    style = r"[A-Z][a-z]\w*" if capitalised else r"[a-z]\w*"
    mentioned = {mention[1] for mention in mentions}
    for mention in mentions:
        name, start = mention[1], doc.start + mention.start(1)
        if name in signature.parameters:
            yield Holds(name)
            continue
        if name in CONSTANTS or SIZED_TYPE.fullmatch(name) or not re.fullmatch(style, name):
            continue
        compared = bool(COMPARISON.search(doc.text[max(mention.start() - 40, 0) : mention.start()]))
        new = _meant(name, start, mentioned, signature)
        is_alike = bool(new and likeness(name, new) >= ALIKE)
        if signature.symbol.name in mentioned and not is_alike:
            yield Undecided(start, "this comment sets any name with `@p`, as it does its own", name)
        elif not is_alike and OF_A_PARAMETER.match(doc.text, mention.end()):
            yield Undecided(start, f"`{name}` may be a field of a parameter", name)
        elif reason := _doubt(name, compared or is_alike, mentioned, signature):
            yield Undecided(start, reason, name)
        else:
            yield signature.lacks(RULE.id, name, start, new)


def _meant(name: str, offset: int, mentioned: set[str], signature: Signature) -> str | None:
    if len(signature.parameters) > MAX_PARAMETERS:
        return None
    # An entry does not compare its parameter with itself.
    entries = signature.declaration.entries
    before = bisect_right(entries, offset, key=lambda entry: entry.start)
    own = [e.name for e in entries[max(before - 1, 0) : before] if offset < e.start + len(e.text)]
    names = [other for other in signature.parameters if other not in own]
    best = max(names, key=lambda other: likeness(name, other), default=None)
    if best and likeness(name, best) >= ALIKE:
        return best
    return best if len(signature.parameters) == 1 and best not in mentioned else None


def _doubt(
    name: str, reads_as_parameter: bool, mentioned: set[str], signature: Signature
) -> str | None:
    parameters = signature.declaration.parameters or ()
    if not parameters or any(p.variadic or not p.name for p in parameters):
        return f"`{name}` may be a member, or an unnamed parameter"
    if re.search(rf"\b{name}\b", signature.head):
        return f"`{name}` is declared nearby"
    if reads_as_parameter:
        return None
    if len(name) == 1:
        return f"`{name}` may be a symbol of a formula"
    if "_" in name or not name.islower() or name in signature.document.derived(_members):
        return f"`{name}` may name a function or a member"
    if mentioned.issuperset(signature.parameters) and name not in signature.document.derived(
        _taken
    ):
        return f"`{name}` may be any word, as each parameter has a `@p` of its own"
    return None


def _taken(document: Document) -> set[str | None]:
    return {p.name for symbol in document.outline.symbols for p in symbol.parameters or ()}


def _members(document: Document) -> set[str]:
    used = {member or called for member, called in USED.findall(document.text)}
    return used.union(s.name for s in document.outline.symbols if s.kind != "namespace")
