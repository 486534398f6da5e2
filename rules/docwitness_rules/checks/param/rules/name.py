"""A documented parameter that the signature does not have.

The fix is the undocumented parameter that has a like name, or stands in the same place. A name is
undecided when `**kwargs`, a decorator, a macro, an unnamed parameter or a dictionary's keys could
account for it.
"""

import functools
import keyword
import re
from collections.abc import Iterator
from functools import partial

from docwitness_rules.checks.param.renames import ALIKE, MISSPELT, likeness
from docwitness_rules.checks.param.signature import Signature
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Holds, Undecided, Verdict

SPLIT = '''def split(rows, %s):
    """Split the rows.

    Args:
        rows: What to split.
        size: Rows in each part.
    """
'''
RULE = Rule(
    "param/name",
    "warning",
    __doc__,
    (
        Example({"split.py": SPLIT % "part_size"}, (("size", "part_size"),)),
        Example({"pad.h": "/// @param width Columns to add.\nvoid pad();\n"}, (("width", None),)),
        Example({"split.py": SPLIT % "**options"}),
    ),
)
# Doxygen commands with which a comment documents something else than what follows it.
OTHER_SUBJECT = lazy_regex(
    r"[@\\](?:fn|def|class|typedef|name|file|defgroup|addtogroup|page|\{)(?!\w)"
)
# Decorators that are known to leave the signature alone.
HARMLESS = lazy_regex(
    r"method|property|setter|register|cache|context|overrid|_grad|export|jit|only"
)
NOT_A_NAME = frozenset(
    """none None void self cls this return Note Notes Returns Return Example Examples Default TODO
    Warning Shape NOTE WARNING Raises Yields Tip Deprecated""".split()
)
LAUNCH_OPTIONS = "num_warps", "num_stages", "num_ctas", "grid"
# Doxygen's `@tparam T`, or Javadoc's `@param <T>`.
TYPE_ENTRY = lazy_regex(r"[@\\](?:tparam[ \t]++|param[ \t]++<(?=\w++>))(\w++)")
MACRO_IN_TEMPLATE = lazy_regex(r"\Atemplate\s*+<(?:[^<>()]*?,)?\s*+[A-Z]++_[A-Z_]++\s*+[,>]")
HEADING = lazy_regex(r"(?m)^[ \t]*+[A-Z][\w ]*+:?[ \t]*+$")
MAPPING = lazy_regex(r"(?i)dict|mapping|\bkeys\b")
ANNOUNCES = lazy_regex(r":\Z|\b(?:following|these)\b")
KEYWORDS = lazy_regex(r"(?m)^[ \t]*+Keyword [Aa]rg")
KEYS_OF = lazy_regex(r"(?m)\bkeys (?:of|in|for) [`*]*+(\w++)[^.\n]{0,80}:$")
# Pairing names costs their product. Real functions stay far below this.
MAX_COMPARISONS = 2000


def judge(signature: Signature) -> Iterator[Verdict]:
    declaration, stale = signature.declaration, []
    for entry in declaration.entries:
        if entry.name in signature.parameters:
            yield Holds(entry.name)
        elif entry.name not in NOT_A_NAME and entry.name != "..." and entry.text[:2] != "/A":
            stale.append(entry)
    renames = _renames(stale, signature) if stale else {}
    for entry in stale:
        new = renames.get(entry)
        if reason := _doubt(entry, new, signature):
            yield Undecided(entry.name_start, reason, entry.name)
        else:
            fix = new if new and _could_be(entry, new, signature) else None
            yield signature.lacks(RULE.id, entry.name, entry.name_start, fix)


def judge_type_parameters(signature: Signature) -> Iterator[Verdict]:
    doc, declared = signature.declaration.doc, signature.symbol.type_parameters
    # Without any of its own, a member may document those of its class.
    if not declared or "param" not in doc.text or OTHER_SUBJECT.search(doc.text):
        return
    documented = {match[1]: doc.start + match.start(1) for match in TYPE_ENTRY.finditer(doc.text)}
    if not 0 < len(documented) * len(declared) <= MAX_COMPARISONS:
        return
    words = set(re.findall(r"\w+", signature.head))
    has_macro = MACRO_IN_TEMPLATE.search(signature.head)
    free = [name for name in declared if name not in documented]
    for name, start in documented.items():
        if name in words:
            yield Holds(name)
        elif name in signature.class_type_parameters:
            yield Undecided(start, f"`{name}` belongs to the class", name)
        elif has_macro:
            yield Undecided(start, f"`{name}` may come from a macro", name)
        elif free:
            new = max(free, key=partial(likeness, name))
            sure = len(free) == 1 or likeness(name, new) >= ALIKE
            yield signature.lacks(RULE.id, name, start, new if sure else None)


def _renames(stale: list[Entry], signature: Signature) -> dict[Entry, str]:
    """Pairs stale entries with undocumented parameters: by likeness first, and then by place."""
    free = list(signature.undocumented)
    if len(stale) * len(free) > MAX_COMPARISONS:
        return {}
    renames: dict[Entry, str] = {}
    pairs = [(likeness(entry.name, name), entry, name) for entry in stale for name in free]
    for score, entry, name in sorted(pairs, key=lambda pair: -pair[0]):
        if score >= ALIKE and entry not in renames and name in free:
            renames[entry] = name
            free.remove(name)
    left = [entry for entry in stale if entry not in renames]
    in_place = signature.in_place
    if len(left) == len(free) and not signature.declaration.doc.cut_before:
        return renames | dict(zip(left, free, strict=True))
    return renames | {entry: in_place[entry] for entry in left if in_place.get(entry) in free}


def _could_be(entry: Entry, new: str, signature: Signature) -> bool:
    """A parameter that only stands in the entry's place must not have another type.

    An entry for an attribute was never the name of a parameter, nor was `int` in `@param int n`.
    """
    if f"{entry.name} {new}" in signature.head and entry.text.split()[:1] == [new]:
        return False
    if likeness(entry.name, new) >= ALIKE:
        return True
    # One entry may have gone from the end, and another parameter have come in further up.
    above, parameters = signature.entry_above.get(entry.name_start), signature.parameters
    is_further_up = above and parameters[new].start < parameters[above.name].start
    if is_further_up and signature.in_place.get(entry) != new:
        return False
    if not signature.has_docstring:
        return True
    if signature.symbol.kind == "class" and f"self.{entry.name}" in signature.body:
        return False
    documented, declared = (
        set(re.findall(r"\w++(?!\.)", (text or "").lower())) - {"optional", "none"}
        for text in (entry.type, parameters[new].type)
    )
    return not (documented and declared) or bool(documented & declared)


def _may_be_a_key(entry: Entry, signature: Signature) -> bool:
    """Whether the entry may describe an item of a dictionary that is a parameter."""
    if entry.name in signature.keys:
        return True
    announced = next((m for m in signature.matches(KEYS_OF) if m[1] in signature.parameters), None)
    if announced and signature.declaration.doc.start + announced.end() <= entry.name_start:
        return True
    owner = signature.entry_above.get(entry.name_start)
    if not owner:
        return False
    about = f"{signature.parameters[owner.name].type} {owner.type} {owner.text}"
    is_announced = owner.text.endswith(":") or signature.has_between(KEYWORDS, owner, entry)
    return bool(MAPPING.search(about) and is_announced)


def _is_part_of_the_entry_above(entry: Entry, signature: Signature) -> bool:
    """Whether that announces a list, and the body shows this to be a value or a field of it."""
    owner = signature.entry_above.get(entry.name_start)
    if not owner or not ANNOUNCES.search(owner.text):
        return False
    return bool(
        re.search(rf"""["']{entry.name}["']|\b{owner.name}\.{entry.name}\b""", signature.body)
    )


def _is_in_another_list(entry: Entry, signature: Signature) -> bool:
    """One that is nested in a later section, or a class's second one, of its attributes."""
    above = signature.entry_above.get(entry.name_start)
    if not above or not signature.has_between(HEADING, above, entry):
        return False
    if signature.symbol.kind == "class" and signature.has_member(entry.name):
        return True
    position = signature.document.position
    return position(entry.name_start)[1] > position(above.name_start)[1]


def _doubt(entry: Entry, new: str | None, signature: Signature) -> str | None:
    """What else could account for an entry that names no parameter."""
    misspelt = new is not None and likeness(entry.name, new) >= MISSPELT
    parameters = signature.symbol.parameters or ()
    if (
        signature.symbol.kind == "class"
        and signature.has_docstring
        and not all(p.name for p in parameters)
    ):
        return f"`{entry.name}` may be a field of a base"
    if any(p.variadic or not p.name for p in parameters) and not misspelt:
        return f"`{entry.name}` may be one of the unnamed or variadic parameters"
    if signature.has_docstring:
        # A private parameter is seldom documented, so it took no entry's place.
        renamed = bool(new) and (misspelt or not f"{new}".startswith("_"))
        return _docstring_doubt(entry, signature, renamed=renamed, misspelt=misspelt)
    if signature.symbol.name == "main" and "argv" in signature.parameters:
        return "a program's comment may describe its command line"
    return _comment_doubt(entry.name, signature)


@functools.lru_cache(maxsize=1)
def _has_other_subject(comment: str) -> bool:
    return bool(OTHER_SUBJECT.search(comment))


def _comment_doubt(name: str, signature: Signature) -> str | None:
    if _has_other_subject(signature.declaration.doc.text):
        return "the comment may document another declaration"
    # A template parameter, a callback's own parameter, or a parameter of the next overload.
    in_head = name in signature.head and re.search(
        rf"\b{re.escape(name)}\b\s*[,)>=#]", signature.head
    )
    if name in signature.before_head and re.search(
        rf"\b{re.escape(name)}\b", signature.before_head
    ):
        return "the comment may document a declaration that is commented out"
    if name.isupper() and len(name) > 1 and re.search(rf"\b{name}\b", signature.body):
        return f"`{name}` may be a macro that the build defines"
    if in_head or signature.is_taken_below(name):
        return f"`{name}` is declared nearby"
    return None


def _docstring_doubt(
    entry: Entry, signature: Signature, *, renamed: bool, misspelt: bool
) -> str | None:
    name, symbol = entry.name, signature.symbol
    decorators = [modifier for modifier in symbol.modifiers if modifier != "async"]
    if not misspelt and _may_be_a_key(entry, signature):
        return f"`{name}` may be a key of a dictionary"
    is_capital = len(name) == 1 and name.isupper()
    if is_capital and not renamed and all(map(str.islower, signature.parameters)):
        return f"`{name}` may be the name of an axis"
    if keyword.iskeyword(name) and f"{name}_" in signature.parameters:
        return f"`{name}` is a keyword, for which the parameter stands"
    if name in LAUNCH_OPTIONS and any(decorator.endswith("jit") for decorator in decorators):
        return f"`{name}` is an option of the kernel's launch"
    if not misspelt and _is_part_of_the_entry_above(entry, signature):
        return f"`{name}` may be a value or a field of the parameter above"
    if not misspelt and _is_in_another_list(entry, signature):
        return f"`{name}` stands in a list of something else"
    if name in signature.decorators and re.search(
        rf"""[(,]\s*+(?:\w++=)?["']{name}["']|[(,]\s*+{name}=["']""", signature.decorators
    ):
        return f"a decorator names `{name}`, and may accept it"
    is_command = any(decorator.endswith((".command", ".group")) for decorator in decorators)
    if is_command or (not signature.parameters and "parse_args(" in signature.body):
        return "a command's docstring may describe its command line"
    if not renamed and (not all(map(HARMLESS.search, decorators)) or signature.is_wrapped):
        return "a decorator or a wrapper may change the signature"
    if not misspelt and any(decorator.endswith("fixture") for decorator in decorators):
        return "a fixture's docstring may describe the function that it returns"
    if not misspelt and signature.describes_another_callable:
        return "the entries describe another callable, whose use the docstring shows"
    if symbol.name == "__post_init__":
        return f"`{name}` may be a field of the class"
    if "property" in decorators:
        return "a property's docstring may describe its value"
    if symbol.kind == "class" and not misspelt:
        is_member = not signature.lists_constructor and (
            signature.has_member(name) or re.search(rf"self\.{name}\b", signature.body)
        )
        if is_member:
            return f"`{name}` may be an attribute, or an input of the class's call"
    elif not renamed and signature.inner_function_takes(name):
        return f"`{name}` is a parameter of an inner function"
    return None
