"""Holds the roles of Sphinx and MyST against labels and code."""

from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.checks.reference.anchors.cross_references import sphinx_label
from docwitness_rules.checks.reference.anchors.labels import OBJECT, labels
from docwitness_rules.checks.reference.context import in_context, is_vendored
from docwitness_rules.checks.reference.lookups import NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.symbols import look_up_own_symbol, look_up_symbol
from docwitness_rules.code.resolution import FOREIGN, Origin, resolver_for
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import BY_TAG
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.page import Page
from docwitness_rules.verdicts import Verdict

ROLE = lazy_regex(r"(?:(py|cpp|c|std):)?(\w++)")
# A tilde only shortens what is shown.
TARGET = lazy_regex(r"~?([^`<>\n]{1,200}?)(?:\(\))?")
LABEL_ROLES = frozenset(("ref", "numref"))
DEFINITION_ROLES = frozenset(("class", "func", "meth", "exc"))
# These are also put on parameters, values and other projects' modules.
LOOSE_ROLES = frozenset(("mod", "attr", "data", "const", "obj", "any"))
PYTHON_NAME = lazy_regex(r"\.?[A-Za-z_]\w*+(?>\.\w++)*+")
OWN = lazy_regex(r"""\b(?:def|class) (\w++)|["'](\w++)(?=["'])""")
DEFINED = lazy_regex(r"(?<=[\w>&*]) (?<!return )[&*]?(?>\w++::)*+(\w++)\(")
CPP_NAME = lazy_regex(r"[A-Za-z_]\w*+(?>::\w++)*+")


class Mention(NamedTuple):
    start: int
    name: str
    role: str
    domain: str | None = None


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for mention in _mentions(document.page):
        if lookup := _lookup(mention, document.path, evidence):
            if lookup.dead and is_vendored(document.path):
                lookup = undecided("may be another project's")
            elif lookup.state == "absent" and _is_local(mention, document, evidence):
                lookup = undecided("may be a parameter, inherited, or a name of an example")
            prose = document.page.prose_at(mention.start)
            start = mention.start - prose.start
            lookup = in_context(lookup, document, prose, start, start + len(mention.name))
            rule = "dead-anchor" if mention.role in LABEL_ROLES else "dead-symbol"
            yield lookup.verdict(rule, mention.start, mention.name)


def _is_local(mention: Mention, document: Document, evidence: Evidence) -> bool:
    """Whether a short name may have a meaning at this place that no index has."""
    if "." in mention.name or mention.role in LABEL_ROLES:
        return False
    if mention.name.rpartition("::")[2] in document.derived(_own_names):
        return True
    doc = document.page.prose_at(mention.start).start
    symbols = document.outline.symbols if document.language == "python" else ()
    if not (documented := next((symbol for symbol in symbols if symbol.doc == doc), None)):
        return False
    if any(parameter.name == mention.name for parameter in documented.parameters or ()):
        return True
    owner = documented.inner_scope if documented.kind == "class" else documented.scope
    if mention.role != "meth" or not owner:
        return False
    member = ".".join((*owner, mention.name))
    return resolver_for("python", evidence).resolve(member, Origin(document.path)).reason == FOREIGN


def _own_names(document: Document) -> set[str]:
    """Those that the text defines or quotes, and the functions that a tutorial's C++ defines."""
    blocks = (block for block in document.blocks if BY_TAG.get(block.tag.lower()) == "cpp")
    functions = {name for block in blocks for name in DEFINED.findall(block.text)}
    return functions.union(defined or quoted for defined, quoted in OWN.findall(document.text))


def _mentions(page: Page) -> Iterator[Mention]:
    for span in page.spans:
        if role := ROLE.fullmatch(span.role):
            start, target = span.target
            if name := TARGET.fullmatch(target):
                yield Mention(start + name.start(1), name[1], role[2], role[1])


def _lookup(mention: Mention, path: str, evidence: Evidence) -> Lookup | None:
    """None for a role that is no reference to the repository, such as `:math:`."""
    role, name = mention.role, mention.name
    is_label = role in LABEL_ROLES
    # A page may make C++ its default domain.
    is_scoped = not mention.domain and role in DEFINITION_ROLES and "::" in name
    is_cpp = (mention.domain in ("c", "cpp") or is_scoped) and CPP_NAME.fullmatch(name)
    names_code = role in DEFINITION_ROLES or (role in LOOSE_ROLES and "." in name)
    is_python = names_code and mention.domain not in ("c", "cpp") and PYTHON_NAME.fullmatch(name)
    if not (is_label or is_cpp or is_python):
        return None
    if not evidence.complete:
        return NO_REPOSITORY
    if is_label:
        return sphinx_label(evidence, name)
    look_up = look_up_symbol if is_cpp or role in DEFINITION_ROLES else look_up_own_symbol
    lookup = look_up(evidence, "cpp" if is_cpp else "python", path, name)
    if (
        lookup
        and lookup.state == "absent"
        and evidence.ask(labels, OBJECT + name.rpartition(".")[2])
    ):
        return undecided("is described by a directive of the docs")
    return lookup or undecided("may be another project's")
