"""Looks up the headers that C++ examples include: blocks, and the programs among the samples."""

from collections.abc import Iterator

from docwitness_rules.checks.example.context import in_context
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import folder_of, name_of
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest
from docwitness_rules.text.snippets import SCRIPT_FOLDER, Snippet, read_snippets
from docwitness_rules.verdicts import Contradicted, Verdict

# A name without a folder may be any project's.
INCLUDE = lazy_regex(r"""(?m)^[ \t]*+# *+include *+["<](\w[\w-]*+(?>/\w[\w.-]*+)++)[">]""")
COMPILED = ".c", ".cc", ".cpp", ".cu", ".h", ".hpp", ".cuh"


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment or not evidence.complete:
        return
    shown: list[tuple[Snippet | None, int, str]] = []
    if document.language != "cpp":
        for snippet in read_snippets(document):
            shown += [
                (snippet, snippet.offset(m.start(1)), m[1]) for m in INCLUDE.finditer(snippet.code)
            ]
    elif SCRIPT_FOLDER.search(document.path):
        shown += [(None, match.start(1), match[1]) for match in INCLUDE.finditer(document.text)]
    gone = evidence.ask(missing_headers, tuple(name for *_, name in shown)) if shown else {}
    for block, start, name in shown:
        if name in gone:
            # The rule's module reads Python, which most files that come here do not need.
            from docwitness_rules.checks.example.rules.unknown_api import RULE

            message = f"the header {name} is not in the repository"
            finding = Contradicted(RULE.id, start, start + len(name), message, gone[name], name)
            yield in_context(finding, document, block)


@Question
def missing_headers(view: View, names: tuple[str, ...]) -> dict[str, str | None]:
    """Those that a folder of the repository once had, or nearly has, each with its new name."""
    return {name: fix for name in names for fix in view.derived(_if_missing, name)}


def _if_missing(view: View, name: str) -> list[str | None]:
    """Its new name, or None if it has none. Nothing if the header may exist."""
    from docwitness_rules.checks.example.rules.unknown_api import MISSPELT

    layout, file = Layout(view), name_of(name)
    folders = layout.present.ending_with(folder_of(name))
    beside = [child for folder in folders for child in layout.present.children.get(folder, ())]
    if not folders or file in beside:
        return []
    # The build makes `config.h` of `config.h.in`, and `ops.h` of `ops.td`.
    stem, _, suffix = file.partition(".")
    if any(child.partition(".")[0] == stem and not child.endswith(COMPILED) for child in beside):
        return []
    paths = [f"{folder}/{file}" for folder in folders]
    peers = [child for child in beside if child.partition(".")[2] == suffix]
    if former := next(filter(layout.existed, paths), None):
        root, new = former.removesuffix(name), layout.new_name(former)
        fix = new.removeprefix(root) if new and new.startswith(root) else None
    elif name.count("/") > 1 and (meant := nearest(file, peers, MISSPELT)):
        fix = f"{folder_of(name)}/{meant}"
    else:
        return []
    return [] if any(map(layout.is_ignored, paths)) else [fix]
