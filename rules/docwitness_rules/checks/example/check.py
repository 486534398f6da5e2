"""Finds the Python examples of a file. Their analysis loads only if there are any to follow."""

from collections.abc import Iterator

from docwitness_rules.checks.example import DOCSTRING_MARKS
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.text.snippets import is_script, read_snippets
from docwitness_rules.verdicts import Undecided, Verdict


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    is_library = document.language == "python" and not is_script(document.path)
    if is_library and document.triggers.isdisjoint(DOCSTRING_MARKS):
        return
    snippets = read_snippets(document)
    if is_library:
        # Code in a plain comment is a note to oneself.
        snippets = [s for s in snippets if s.passage and s.passage.kind != "comment"]
    if document.fragment:
        for snippet in snippets:
            yield Undecided(snippet.start, "an example cannot be checked without its whole file")
        return
    if is_library and not snippets:
        return
    from docwitness_rules.checks.example.python_examples import verdicts_on

    yield from verdicts_on(snippets, document, evidence, is_library=is_library)


def check_bindings(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    snippets = [snippet for snippet in read_snippets(document) if snippet.kind == "doctest"]
    if snippets and not document.fragment:
        from docwitness_rules.checks.example.python_examples import verdicts_on

        yield from verdicts_on(snippets, document, evidence, is_library=True)
