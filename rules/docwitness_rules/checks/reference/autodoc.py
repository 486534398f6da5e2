"""Holds the names that autodoc, mkdocstrings, doc-builder and `python -m` import to the code."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docwitness_rules.checks.reference.context import COMMENTED_OUT, is_commented_out, is_vendored
from docwitness_rules.checks.reference.lookups import NO_REPOSITORY, Lookup, undecided
from docwitness_rules.checks.reference.symbols import look_up_own_symbol, look_up_symbol
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.records import PLACEHOLDER, is_record
from docwitness_rules.text.directive_bodies import body_of, sphinx_directives
from docwitness_rules.text.elements import Cell, Directive
from docwitness_rules.verdicts import Verdict

AUTODOC = lazy_regex(
    r"auto(?:module|modapi|class|function|method|exception|data|attribute|decorator)"
)
SETS_THE_MODULE = lazy_regex(r"(?:py:)?(?:current)?module|automodule")
# A tilde only shortens what is shown, and a signature or a summary may follow.
TARGET = lazy_regex(r"~?([A-Za-z_]\w*+(?>\.\w++){0,20}+)(?:[ (]|$)")
MEMBER = lazy_regex(r"\w++")
_DOTTED = r"([A-Za-z_]\w*+(?>\.\w++){1,20}+)"
# `::: package.Name` and `[text][package.Name]` of mkdocstrings.
MKDOCSTRINGS = lazy_regex(rf"(?m)^::: ?{_DOTTED}[ \t]*+$")
LINK = lazy_regex(rf"\]\[{_DOTTED}\]")
LINK_DEFINITION = lazy_regex(r"\[([\w.]++)\]:")
DOC_BUILDER = lazy_regex(
    r"(?m)^\[\[autodoc\]\] ++([A-Za-z_][\w.]{0,200}+)(?P<members>(?>\n[ \t]++- \w++$)*+)"
)
RUN_MODULE = lazy_regex(r"python[\d.]*+ (?:-u )?-m ([A-Za-z_]\w*+(?>\.\w++){1,20}+)(?![.<{$*\[]\S)")
FOREIGN = undecided("may be another project's")


class Import(NamedTuple):
    start: int
    name: str
    # The module or class that the page is about at this place.
    owner: str = ""
    # Whether it may also be a member of something else, as inside another directive.
    is_loose: bool = False


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    imports = *_of_sphinx(document), *_of_markdown(document), *_of_commands(document)
    return _verdicts(imports, document, evidence)


def check_links(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """mkdocstrings takes the name of an object for the label of a link."""
    defined = {label.lower() for label in LINK_DEFINITION.findall(document.text)}
    imports = (
        Import(prose.start + match.start(1), match[1])
        for prose in (document.prose if LINK.search(document.text) else ())
        for match in LINK.finditer(prose.text)
        if prose.kind == "page" and match[1].lower() not in defined
    )
    return _verdicts(imports, document, evidence)


def _verdicts(
    imports: Iterable[Import], document: Document, evidence: Evidence
) -> Iterator[Verdict]:
    is_exempt = is_record(document) or is_vendored(document.path)
    for imported in imports:
        lookup = _lookup(imported, document.path, evidence) if evidence.complete else NO_REPOSITORY
        if lookup.dead and (is_exempt or PLACEHOLDER.search(imported.name)):
            lookup = undecided("is a placeholder, a thing of the past or another project's")
        elif lookup.dead and is_commented_out(document, imported.start):
            lookup = COMMENTED_OUT
        yield lookup.verdict("dead-symbol", imported.start, imported.name)


def _of_sphinx(document: Document) -> Iterator[Import]:
    module = ""
    for directive in sphinx_directives(document):
        if directive.name == "autosummary":
            for line in body_of(directive, document.passages).lines:
                yield from _import(line, module, _is_nested(directive, document))
        elif AUTODOC.fullmatch(directive.name):
            owner = "" if directive.name.startswith("automod") else module
            argument = Cell(directive.argument_start, directive.argument)
            for imported in _import(argument, owner, _is_nested(directive, document)):
                yield imported
                yield from _members(directive, imported, document)
        # The included text may set another module.
        if directive.name == "include":
            module = ""
        elif SETS_THE_MODULE.fullmatch(directive.name):
            module = directive.argument if TARGET.fullmatch(directive.argument) else ""


def _is_nested(directive: Directive, document: Document) -> bool:
    return document.position(directive.start)[1] > len(".. ") + 1


def _import(written: Cell, owner: str, is_loose: bool) -> Iterator[Import]:
    if target := TARGET.match(written.text):
        yield Import(written.start + target.start(1), target[1], owner, is_loose)


def _members(directive: Directive, parent: Import, document: Document) -> Iterator[Import]:
    members = body_of(directive, document.passages).options.get("members")
    if members and members.text.lower() not in ("true", "false"):
        owner = parent.name if "." in parent.name else f"{parent.owner}.{parent.name}"
        for member in MEMBER.finditer(members.text):
            yield Import(members.start + member.start(), member[0], owner)


def _of_markdown(document: Document) -> Iterator[Import]:
    for prose in document.prose if document.language == "markdown" else ():
        if prose.kind == "page":
            for match in MKDOCSTRINGS.finditer(prose.text):
                yield Import(prose.start + match.start(1), match[1])
            for match in DOC_BUILDER.finditer(prose.text):
                yield Import(prose.start + match.start(1), match[1], is_loose=True)
                for member in MEMBER.finditer(prose.text, *match.span("members")):
                    if member[0] != "all":
                        yield Import(prose.start + member.start(), member[0], match[1])


def _of_commands(document: Document) -> Iterator[Import]:
    for passage in document.passages if " -m " in document.text else ():
        for match in RUN_MODULE.finditer(passage.text):
            yield Import(passage.start + match.start(1), match[1])


def _lookup(imported: Import, path: str, evidence: Evidence) -> Lookup:
    _, name, owner, is_loose = imported
    whole = look_up_own_symbol(evidence, "python", path, name) if "." in name else None
    if whole and not whole.dead:
        return whole
    # doc-builder names a class without its package.
    look_up = look_up_symbol if owner[:1].isupper() and "." not in owner else look_up_own_symbol
    inner = look_up(evidence, "python", path, f"{owner}.{name}") if owner else None
    if inner and not inner.dead:
        return inner
    if whole:
        return whole
    # A missing first part of a dotted name may be another project's module.
    if inner and inner.target in name.split(".")["." in name :] and not is_loose:
        fix = inner.fix and inner.fix.removeprefix(f"{owner}.")
        return inner._replace(fix=fix, reason=inner.reason if fix else f"is not in {owner}")
    may_be_ours = inner or (is_loose and not owner)
    return look_up_symbol(evidence, "python", path, name) if may_be_ours else FOREIGN
