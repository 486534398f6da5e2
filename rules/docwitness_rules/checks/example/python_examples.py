"""Follows the Python examples of a file once, for all rules."""

from collections.abc import Iterator

from docwitness_rules.checks.example.context import for_a_release, in_context
from docwitness_rules.checks.example.python.parsing import Parsed, parse_all
from docwitness_rules.checks.example.python.session import Session
from docwitness_rules.checks.example.python.walker import Walker
from docwitness_rules.checks.example.rules import (
    arguments,
    sibling,
    signature,
    syntax,
    undefined_name,
    unknown_api,
)
from docwitness_rules.code.python.resolver import PythonResolver
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.text.snippets import Snippet, read_calls
from docwitness_rules.verdicts import Undecided, Verdict


def verdicts_on(
    snippets: list[Snippet], document: Document, evidence: Evidence, *, is_library: bool
) -> Iterator[Verdict]:
    examples = parse_all(snippets)
    for parsed in examples:
        for verdict in syntax.check_python(parsed, document.path, evidence):
            yield in_context(verdict, document, parsed.snippet)
    if not evidence.complete:
        return
    resolver = PythonResolver(evidence)
    # Calls in running text have the names of the examples around them.
    spans = parse_all(read_calls(document)) if examples and not is_library else []
    in_order = sorted([*examples, *spans], key=lambda parsed: parsed.snippet.start)
    sessions = _sessions(in_order, resolver, document, is_library)
    for session in sessions:
        verdicts = (
            *unknown_api.check_python(session),
            *arguments.check(session),
            *undefined_name.check_python(session),
        )
        for parsed, verdict in verdicts:
            if parsed.snippet.kind != "span" or not isinstance(verdict, Undecided):
                excused = for_a_release(verdict, document, evidence)
                yield excused or in_context(verdict, document, parsed.snippet)
        yield from sibling.check(session)
    if not is_library:
        for shown, verdict in signature.check(examples, document, resolver):
            yield in_context(verdict, document, shown)


def _sessions(
    examples: list[Parsed], resolver: PythonResolver, document: Document, is_library: bool
) -> list[Session]:
    """All examples of a page share their names; in a library, those of one docstring."""
    walkers: dict[int, Walker] = {}
    for parsed in examples:
        passage = parsed.snippet.passage
        key = passage.start if is_library and passage else 0
        if key not in walkers:
            walkers[key] = Walker(Session(resolver, document, in_module=is_library))
        walkers[key].add(parsed)
    return [walker.session for walker in walkers.values()]
