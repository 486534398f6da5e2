"""An example imports or uses a module, function, class or member that the repository lacks.

Doctests, code blocks, notebooks and tutorial scripts are followed through imports, re-exports,
base classes and simple assignments. In C++, qualified names, the methods of declared variables and
included headers are looked up. Other projects' names, and names that a build or a decorator may
make, stay undecided.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from operator import attrgetter

from docwitness_rules.changes.renames import renamed_symbol
from docwitness_rules.checks.example.context import place_of
from docwitness_rules.checks.example.python.conventions import imported_by_code
from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.checks.example.python.session import Session, Use
from docwitness_rules.code.cpp.index import words
from docwitness_rules.code.python.modules import COMMON_NOUNS, is_package
from docwitness_rules.code.resolution import Origin, Resolver
from docwitness_rules.code.symbols import Definition
from docwitness_rules.document import Document
from docwitness_rules.languages import BY_TAG, PAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.records import is_guide_to_adding
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

PACKAGE = {"nn/__init__.py": "class Model:\n    def fit(self, data): ...\n"}
PAGE = "```python\nimport nn\n\nmodel = nn.Model()\nmodel.{}([1, 2])\n```\n"
RULE = Rule(
    "example/unknown-api",
    "warning",
    __doc__,
    (
        Example({**PACKAGE, "README.md": PAGE.format("train")}, (("train", None),)),
        Example({**PACKAGE, "README.md": PAGE.format("fit")}),
    ),
)
CLASS_NAME = lazy_regex(r"[A-Z]\w*[a-z]\w*")
# One or two characters off in a name of ordinary length.
MISSPELT = 0.85


def check_python(session: Session) -> Iterator[tuple[Parsed, Verdict]]:
    # An import that the example leaves out is borne out by another use of the name.
    confirmed = {
        use.written.partition(".")[0] for use in session.uses if use.result.state == "found"
    }
    for use in session.uses:
        # The reference rules look up the names in running text.
        if use.parsed.snippet.kind == "span":
            continue
        if use.result.state == "found":
            yield use.parsed, Holds(use.written)
        elif use.meant:
            fix, witness = use.meant.symbol.name, place_of(use.meant, session.resolver)
            message, end = (
                f"nothing defines {use.name}; did you mean {fix}?",
                use.start + len(use.name),
            )
            yield (
                use.parsed,
                Contradicted(RULE.id, use.start, end, message, fix, use.written, witness),
            )
        elif reason := (
            use.result.reason
            or _doubt(use, session, confirmed)
            or session.resolver.confirmed(use.result, use.written, Origin(session.path)).reason
        ):
            yield use.parsed, Undecided(use.start, f"{use.written} {reason}", use.written)
        else:
            owners = use.result.definitions
            yield use.parsed, missing(session.resolver, use.start, use.name, use.written, owners)


def _doubt(use: Use, session: Session, confirmed: set[str]) -> str | None:
    owner, evidence = use.owner, session.resolver.evidence
    module, _, name = use.written.rpartition(".")
    if owner is None or not use.result.definitions:
        return "lies behind a circle of imports"
    if use.is_compiled and owner.are("module") and not use.is_import:
        return "may be a word of the language that the decorator compiles"
    if owner.assumed and module not in confirmed and not CLASS_NAME.fullmatch(module):
        return "may belong to a variable that the example does not show"
    if owner.assumed and module.startswith("_"):
        return "may belong to another module, as each file has private names of its own"
    if module.partition(".")[0] in COMMON_NOUNS and "sys.path." in session.document.text:
        return "may be in another folder of that name, which the example puts on its path"
    if not owner.exact and not session.document.text.startswith("(", use.start + len(name)):
        return "may be an attribute of a subclass"
    if owner.instance and _may_be_the_readers(use, session):
        return "may belong to an object of the reader's, which has the name of an earlier one"
    if _stands_for_a_new_one(name, module.rpartition(".")[2]):
        return "looks like a placeholder"
    if owner.are("module") and any(_is_empty(d, session.resolver) for d in owner.definitions):
        return "may be put into the empty module from outside"
    if name in session.bound and session.bound[name].use == "def":
        return "may be put there by the example, which defines it"
    if name.lower() in session.document.derived(_introduced):
        return "may be what this guide has the reader add"
    if use.is_import and re.search(
        rf"install .*\b{re.escape(module)}-{name}\b", session.document.text
    ):
        return "may come with another distribution"
    if not any(is_package(definition.path) for definition in owner.definitions):
        return None
    if owner.are("module"):
        is_built = name.startswith("_")
        is_bound = use.is_import and name.islower() and evidence.ask(words, name)
        if is_built or is_bound or evidence.ask(imported_by_code, name, module, session.path):
            return "may be a module that the build makes"
    return None


def _may_be_the_readers(use: Use, session: Session) -> bool:
    """Whether the variable is from an earlier section, and this one leaves others undefined."""
    if use.bound_at is None or session.document.language not in PAGES:
        return False
    headings, start = session.document.page.headings, attrgetter("start")
    is_far = bisect(headings, use.bound_at, key=start) < bisect(headings, use.start, key=start)
    return is_far and use.parsed.snippet.start in session.fragments


def _introduced(document: Document) -> set[str]:
    """The words that a guide to adding things shows in blocks of other languages."""
    blocks = document.blocks if is_guide_to_adding(document) else []
    others = (b for b in blocks if BY_TAG.get(b.tag.lower(), "python") != "python")
    return {word for block in others for word in re.findall(r"\w++", block.text.lower())}


def _stands_for_a_new_one(name: str, owner: str) -> bool:
    """As `models.NewModel` does in a guide for contributors."""
    kind = re.escape(owner.removesuffix("s"))
    return bool(re.fullmatch(rf"(?i)(?:new|my|your|custom|example)_?{kind}|{kind}_?name", name))


def _is_empty(module: Definition, resolver: Resolver) -> bool:
    outline = resolver.outline(module.path)
    return bool(outline and not (is_package(module.path) or outline.symbols or outline.wildcards))


def missing(
    resolver: Resolver, start: int, name: str, written: str, owners: tuple[Definition, ...]
) -> Contradicted:
    """`owners` are the modules or classes that were searched for the name."""
    evidence = resolver.evidence
    message, witness, known = f"{written} is not in the code", None, set()
    if owners:
        symbol, witness = owners[0].symbol, place_of(owners[0], resolver)
        message = f"{written} does not exist: the {symbol.kind} {symbol.name} has no {name}"
    for path, symbol in owners:
        outline = resolver.outline(path)
        known |= (
            {member.name for member in outline.members(symbol.inner_scope)} if outline else set()
        )
    renamed = evidence.ask(renamed_symbol, name)
    if renamed and owners and resolver.member(owners[0], renamed).state != "found":
        renamed = None
    # A name that was made private is not for the reader to use.
    fix = renamed or nearest(name, known - {name}, MISSPELT)
    fix = None if fix == f"_{name}" else fix
    end = start + len(name)
    return Contradicted(RULE.id, start, end, message, fix, written, witness, cause=name)
