"""What builds the repository's documentation, and which docstrings it shows."""

import re
from collections.abc import Iterator

from docwitness_rules.code.adapters import read_documented
from docwitness_rules.document import Document
from docwitness_rules.errors import UnreadableError
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of, joined
from docwitness_rules.questions import Question, View, exists, presence
from docwitness_rules.site_settings import has_doxyfile, settings_named
from docwitness_rules.text.parts import Prose

# By a word in the configuration of Sphinx or MkDocs.
SPHINX = {
    "autodoc": r"autodoc\b|autosummary|autoapi|automodapi|numpydoc|napoleon",
    "every module": r"apidoc|autoapi|automodapi|apigen|numpydoc",
    "numpydoc": r"numpydoc",
    "gallery": r"sphinx_gallery",
    # These make one markup of the other, or let a project do so.
    "mixed pages": r"m2r|mdinclude|recommonmark",
    "mixed docstrings": r"autodoc2|commonmark\.|pypandoc|m2r|docstring_to|markdown_docstring",
    "prolog": r"rst_(?:pro|epi)log",
    "own roles": r"(?:role:: ?|_role\(\s*+.)(?:function|method|module|cls)",
}
MKDOCS = {"mkdocstrings": r"mkdocstrings"}
AUTO_DIRECTIVE = lazy_regex(
    r"(?:\.\. |\{)auto(?P<kind>\w++)(?:::|\})[ \t]*+(?P<name>[\w.]*+)[ \t]*+"
    r"(?P<body>(?>\n[ \t]*+(?=\n)|\n[ \t]++[^\s.].*+)*+)"
)
SUMMARY_ENTRY = lazy_regex(r"(?m)^[ \t]++~?([\w.]++)[ \t]*+$")
# Who writes a role or a directive writes for Sphinx, wherever that runs.
SPHINX_MARKUP = lazy_regex(r":(?<!`:)(?<!`` :)[a-z]++:`|\.\. [a-z-]++::")
SCRIPTS = lazy_regex(
    r"(?:^|/)(?:benchmarks?|scripts|docs?|examples?|samples|tutorials?|demos?)/|^tools/"
)
EVERYTHING = "*"


@Question
def generators(view: View) -> tuple[str, ...]:
    """`sphinx`, `mkdocs`, `doxygen` and `mdbook`, and the keys of `SPHINX` and `MKDOCS`."""
    found: set[str] = set()
    for tool, names, clues in (
        ("sphinx", ("conf.py", "conf.py.in"), SPHINX),
        ("mkdocs", ("mkdocs.yml", "mkdocs.yaml"), MKDOCS),
        ("mdbook", ("book.toml",), {}),
    ):
        try:
            texts = settings_named(view, *names)
        except UnreadableError:
            texts = [""]
        for text in texts:
            active = re.sub(r"(?m)^[ \t]*+#.*+", "", text)
            found.update([tool], (key for key, clue in clues.items() if re.search(clue, active)))
    if has_doxyfile(view):
        found.add("doxygen")
    return tuple(sorted(found))


@presence("rst", "markdown")
def listed(document: Document) -> Iterator[str]:
    """The modules, and the last names of the objects, that pages ask autodoc for."""
    for match in AUTO_DIRECTIVE.finditer(document.text) if b"auto" in document.data else ():
        if ":recursive:" in match["body"]:
            yield EVERYTHING
        if match["kind"] == "module":
            yield from [f"module {match['name']}"] if "members:" in match["body"] else []
        else:
            for name in filter(None, (match["name"], *SUMMARY_ENTRY.findall(match["body"]))):
                yield from (name.rpartition(".")[2], f"module {name}")


def is_a_script(document: Document) -> bool:
    """Nothing imports one, whatever markup its author is used to."""
    return bool(SCRIPTS.search(document.path))


def is_public(document: Document, docstring: Prose) -> bool:
    if is_a_script(document):
        return False
    if names := _documented_names(document, docstring):
        return not any(name[0] == "_" and name != "__init__" for name in names)
    is_first = docstring == next(p for p in document.passages if p.markup == "docstring")
    return is_first and document.position(docstring.start)[1] <= len("r") + 1


def _documented_names(document: Document, docstring: Prose) -> tuple[str, ...]:
    return document.derived(_names_by_docstring).get(docstring.start, ())


def _names_by_docstring(document: Document) -> dict[int | None, tuple[str, ...]]:
    return {x.doc: x.inner_scope for x in read_documented(document, document.passages)}


def is_published(document: Document, docstring: Prose, evidence: Evidence) -> bool:
    """Whether Sphinx shows it: it is public, and a page or its markup says so."""
    if not is_public(document, docstring):
        return False
    names = _documented_names(document, docstring)
    if any(evidence.ask(listed, name) for name in names[:1]):
        return True
    parts = document.path.rpartition(".")[0].removesuffix("/__init__").split("/")
    is_exported = bool(names) and _is_exported(names[0], parts, evidence)
    modules = [parts, parts[:-1]] if is_exported else [parts]
    dotted = (".".join(module[i:]) for module in modules for i in range(len(module)))
    if any(evidence.ask(listed, f"module {name}") for name in dotted):
        return True
    if not evidence.ask(exists, joined(folder_of(document.path), "__init__.py")):
        return False
    if parts[-1].startswith("_") and not is_exported:
        return False
    if SPHINX_MARKUP.search(docstring.text):
        return True
    if any(part[0] == "_" for part in parts[:-1]):
        return False
    tools = evidence.ask(generators)
    return bool(evidence.ask(listed, EVERYTHING)) or "every module" in tools


def _is_exported(name: str, module: list[str], evidence: Evidence) -> bool:
    """Whether the package above the module names it, or takes all that the module has."""
    export = rf"\b{re.escape(name)}\b|\b{re.escape(module[-1])} import \*"
    for file in ("__init__.py", "__init__.pyi"):
        package = evidence.document("/".join([*module[:-1], file]))
        if package and re.search(export, package.text):
            return True
    return False
