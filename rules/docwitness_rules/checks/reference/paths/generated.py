"""Files that git does not hold because the repository's own scripts make or fetch them."""

import re

from docwitness_rules.checks.reference import NAME_ENDINGS
from docwitness_rules.checks.reference.lookups import undecided
from docwitness_rules.checks.reference.paths.link_targets import has_file_named
from docwitness_rules.code.python.modules import packages
from docwitness_rules.document import Document
from docwitness_rules.errors import UnreadableError
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import SCRIPTS
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.questions import Question, View, presence
from docwitness_rules.site_settings import settings_named
from docwitness_rules.text.parts import blanked

WORD = lazy_regex(r"\w[\w.+-]*+")
ENDS_A_STRING = lazy_regex("|".join(re.escape(ending.decode()) for ending in NAME_ENDINGS))
WRITES_A_FILE = lazy_regex(r" (?:cp|mv|ln|pandoc|>|-o) .*+")
# They write a page for each module.
API_GENERATORS = lazy_regex(r"apidoc|autoapi|gen-files|exhale")
# MLIR's build writes a page for each dialect, and for its passes.
TABLEGEN_DOCS = "add_mlir_doc", "gen-dialect-doc", "gen-op-doc", "gen-pass-doc"
TABLEGEN_PAGE = lazy_regex(r"(?i:dialects?|passes)/[A-Z]\w*+\.md$|(?:Dialect|Ops|Passes)\.md$")
LAST_WORD = lazy_regex(r"[\w.+-]*+")
MAX_NAME_CHARACTERS = 100
MADE_BY_THE_BUILD = undecided("is named by a script, which may make or fetch it")


@presence(*SCRIPTS, "python", "yaml")
def script_words(document: Document) -> set[str]:
    """Outside comments: the words of scripts and of CI's steps, and Python's quoted file names."""
    if document.language == "yaml":
        steps = WRITES_A_FILE.findall(document.text)
        return {word for step in steps for word in WORD.findall(step)}
    is_python = document.language == "python"
    if is_python and document.triggers.isdisjoint(NAME_ENDINGS):
        return set()
    code = blanked(document.text, [(p.start, p.end) for p in document.passages])
    if not is_python:
        return set(WORD.findall(code))
    ends = (match.end() - 1 for match in ENDS_A_STRING.finditer(code))
    backwards = (code[max(end - MAX_NAME_CHARACTERS, 0) : end][::-1] for end in ends)
    return {match[0][::-1] for text in backwards if (match := LAST_WORD.match(text))}


def is_made_by_a_script(evidence: Evidence, path: str, *, included: bool) -> bool:
    """For a path that git never held.

    An include is read while the docs are built, so it may be of any page that a rule of the build
    makes. Such a rule often gives the name without its extension.
    """
    name = name_of(path)
    if included and evidence.ask(script_words, name.rpartition(".")[0]):
        return True
    is_unexplained = included or ("." in name and not evidence.ask(has_file_named, name))
    return is_unexplained and bool(evidence.ask(script_words, name))


def is_built_page(evidence: Evidence, path: str) -> bool:
    """For a page that git never held, named with or without its extension."""
    name = name_of(path)
    if any(evidence.ask(script_words, name + suffix) for suffix in (".md", ".rst", ".ipynb")):
        return True
    stem = name.removesuffix(".md").removesuffix(".rst")
    modules = stem.rpartition(".")[2] + ".py", stem.partition(".")[0]
    is_module = any(evidence.ask(has_file_named, module) for module in modules)
    # Autosummary names a page after its object.
    if "." in stem and evidence.ask(packages, stem.partition(".")[0]):
        return True
    may_be_api = is_module or stem in ("modules", "index")
    is_scripted = evidence.ask(script_words, "sphinx-apidoc")
    return bool(may_be_api and (is_scripted or evidence.ask(generates_api_pages)))


def is_made_by_tablegen(evidence: Evidence, path: str) -> bool:
    """For a page that git never held."""
    return bool(TABLEGEN_PAGE.search(path)) and any(
        evidence.ask(script_words, word) for word in TABLEGEN_DOCS
    )


@Question
def generates_api_pages(view: View) -> bool:
    try:
        return any(map(API_GENERATORS.search, settings_named(view, "conf.py", "mkdocs.yml")))
    except UnreadableError:
        return True
