"""A long list of parameters has an entry for all of them but one.

One that the doc comment names anywhere, that starts with an underscore, or that is variadic needs
no entry. Neither does one that the file's other lists leave out too, or one of a private function.
Many projects leave an internal parameter out on purpose, so this is off by default.
"""

from collections import Counter
from collections.abc import Iterator

from docwitness_rules.checks.param.renames import MISSPELT, likeness
from docwitness_rules.checks.param.rules.name import HARMLESS
from docwitness_rules.checks.param.signature import Signature, needing_entries
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.entries import LISTS_PARAMETERS
from docwitness_rules.verdicts import Contradicted, Verdict

PAD = (
    "/// @param top Rows.\n/// @param low Rows.\n/// @param left Columns.\n"
    "/// @param right More columns.\nvoid pad(int top, int low, int left, int right%s);\n"
)
RULE = Rule(
    "param/missing",
    "note",
    __doc__,
    (
        Example({"pad.h": PAD % ", float value"}, (("More columns.", None),)),
        Example({"pad.h": PAD % ", float value, int mode"}),
    ),
)
# A shorter list may be meant to explain only what is not obvious.
MIN_ENTRIES = 4
# Frameworks give this to every layer and op, and explain it once.
SELF_EVIDENT = ("name",)
WORD = lazy_regex(r"\w++")


def judge(signature: Signature) -> Iterator[Verdict]:
    declaration = signature.declaration
    if not (name := _forgotten(declaration, signature.document)):
        return
    parameter = signature.parameters[name]
    # The finding stands on the entry after which the new one belongs.
    earlier = [
        e for e in declaration.entries if signature.parameters[e.name].start < parameter.start
    ]
    entry = earlier[-1] if earlier else declaration.entries[0]
    yield Contradicted(
        RULE.id,
        entry.start + len(entry.text) - len(entry.text.lstrip()),
        entry.start + len(entry.text),
        f"`{name}` is the only parameter of `{declaration.name}` that this list lacks",
        subject=name,
        witness=signature.place(parameter.start),
        claim=f"{declaration.name} {name}",
    )


def _forgotten(declaration: Declaration, document: Document) -> str | None:
    documented = {entry.name for entry in declaration.entries}
    # A fragment shows neither the whole list nor the file's other lists.
    if len(documented) < MIN_ENTRIES or document.fragment:
        return None
    if declaration.name.startswith("_") and declaration.name != "__init__":
        return None
    lacking = needing_entries(declaration) - documented
    # An entry that names no parameter, or names one again, is another rule's finding.
    names = {parameter.name for parameter in declaration.parameters or ()}
    if len(lacking) != 1 or documented - names or len(documented) < len(declaration.entries):
        return None
    name = lacking.pop()
    # A decorator may pass it, and another spelling of a documented one is kept for old callers.
    is_decorated = declaration.doc.markup == "docstring" and not all(
        map(HARMLESS.search, declaration.symbol.modifiers)
    )
    if is_decorated or name in SELF_EVIDENT or document.derived(_left_out)[name] > 1:
        return None
    is_named = name in WORD.findall(declaration.doc.text)
    return None if is_named or any(likeness(name, one) >= MISSPELT for one in documented) else name


def _left_out(document: Document) -> Counter[str]:
    """How many of the file's lists lack each name."""
    lists = (one for one in document.declarations_where(LISTS_PARAMETERS.search) if one.entries)
    return Counter(n for d in lists for n in needing_entries(d) - {e.name for e in d.entries})
