"""Runs checks on files, and turns their verdicts into outcomes."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from docwitness_rules.document import EXCERPT_CHARACTERS, Document
from docwitness_rules.engine.notebooks import Cells, cells_of
from docwitness_rules.engine.tree import Tree
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.evidence import Asked, Evidence
from docwitness_rules.languages import language_of, why_unchecked
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.provenance import why_not_ours
from docwitness_rules.report import Excerpt, Failure, Finding, Skipped, UndecidedClaim
from docwitness_rules.rule import Check, resolve
from docwitness_rules.verdicts import Contradicted, Holds, Place

# A line break with the comment marker after it, or other white space: reflowing changes these.
LAYOUT = lazy_regex(r"[^\S\n]*+\n\s*+(?:[*#]++|//[/!]?)?\s*+|\s++")


class Outcome(NamedTuple):
    findings: tuple[Finding, ...] = ()
    holds: tuple[tuple[str | None, int], ...] = ()  # subject, and how many claims about it
    undecided: tuple[UndecidedClaim, ...] = ()
    failure: Failure | None = None
    skipped: Skipped | None = None
    # Kept so that silencing a finding can be told from fixing it.
    waived: tuple[Finding, ...] = ()


class Result(NamedTuple):
    """An outcome (None if there is nothing to say), and the answers that it rests on."""

    outcome: Outcome | None
    asked: Asked | None = None
    cacheable: bool = True


NOTHING = Result(None)


def check_files(tree: Tree, due: Mapping[str, Sequence[Check]]) -> dict[str, dict[str, Result]]:
    """By path, and by each check's `run`."""
    results: dict[str, dict[str, Result]] = {}
    queues: dict[str, list[tuple[Check, str, list[Document]]]] = {}
    for path, checks in due.items():
        documents = _documents(tree, path)
        default = documents if isinstance(documents, Result) else NOTHING
        results[path] = {check.run: default for check in checks}
        if not isinstance(documents, Result):
            for check in _triggered(checks, documents):
                queues.setdefault(check.run, []).append((check, path, documents))
    # One check over all files keeps its code in the processor's cache, which saves a twentieth.
    for queue in queues.values():
        for check, path, parts in queue:
            results[path][check.run] = _run(tree, check, parts)
    tree.open.release(due)
    return results


def _documents(tree: Tree, path: str) -> list[Document] | Result:
    """The parts of a file, or the result of every check on one that is passed over."""
    try:
        documents = [part for whole in tree.documents(path) for part in _parts(whole)]
    except UnreadableError as error:
        return _unreadable(path, error)
    for document in documents:
        foreign = why_not_ours(document, tree.config)
        if reason := foreign or why_unchecked(document.data):
            skipped = Skipped(path, reason, routine=reason in (foreign, "binary"))
            return Result(Outcome(skipped=skipped), cacheable=skipped.routine)
    return documents


def _triggered(checks: Sequence[Check], documents: list[Document]) -> Sequence[Check]:
    if not any(check.triggers for check in checks):
        return checks
    found = frozenset[bytes]().union(*(document.triggers for document in documents))
    return [check for check in checks if not (check.triggers and found.isdisjoint(check.triggers))]


def _parts(document: Document) -> list[Document]:
    return cells_of(document) if document.language == "notebook" else [document]


def _unreadable(path: str, error: UnreadableError) -> Result:
    # Saved images take a notebook past any limit, and Git LFS leaves a pointer in its place.
    skipped = Skipped(path, str(error), harmless=language_of(path) == "notebook")
    return Result(Outcome(skipped=skipped), cacheable=False)


def _run(tree: Tree, check: Check, documents: list[Document]) -> Result:
    if check.languages:
        documents = [d for d in documents if d.language in check.languages]
    if check.triggers:
        documents = [d for d in documents if not d.triggers.isdisjoint(check.triggers)]
    if not documents or tree.config.skips(check.family, documents[0].path):
        return NOTHING
    evidence = Evidence(tree, drifts=check.drifts)
    try:
        outcome = _collect(check, documents, evidence, tree.workspace.proves_safety)
    except (InputError, MemoryError):
        raise
    except UnreadableError as error:
        return _unreadable(documents[0].path, error)
    except Exception as error:  # noqa: BLE001 - one file must not cost the others their results
        failure = Failure.of(check.family, documents[0].path, check.run, error)
        return Result(Outcome(failure=failure), cacheable=False)
    return Result(outcome if any(outcome) else None, evidence.asked or None, evidence.cacheable)


def _collect(
    check: Check, documents: list[Document], evidence: Evidence, proves_safety: bool
) -> Outcome:
    run = resolve(check.run)
    findings: list[Finding] = []
    waived: list[Finding] = []
    holds: dict[str | None, int] = {}
    undecided = []
    for document in documents:
        contradicted = []
        for verdict in run(document, evidence):
            if isinstance(verdict, Holds):
                holds[verdict.subject] = holds.get(verdict.subject, 0) + verdict.claims
            elif isinstance(verdict, Contradicted):
                contradicted.append(verdict)
            else:
                line = document.line_of(verdict.start)
                line = document.line_in_file(line) if isinstance(document, Cells) else line
                undecided.append(UndecidedClaim(check.family, document.path, line, *verdict[1:]))
        if not contradicted:
            continue
        has_sure_fix = any(verdict.safe for verdict in contradicted)
        if has_sure_fix and not proves_safety:
            contradicted = [verdict._replace(safe=False) for verdict in contradicted]
            evidence.cacheable = False
        elif has_sure_fix:
            from docwitness_rules.safety.decision import with_safety_shown

            contradicted = with_safety_shown(contradicted, document)
        from docwitness_rules.suppression import unsuppressed

        found = [_finding(verdict, check, document, evidence) for verdict in contradicted]
        reported = unsuppressed(found, document, evidence.config)
        places = {(finding.position, finding.identity) for finding in reported}
        hidden = [f for f in found if (f.position, f.identity) not in places]
        findings += map(document.in_file, reported) if isinstance(document, Cells) else reported
        waived += map(document.in_file, hidden) if isinstance(document, Cells) else hidden
    return Outcome(tuple(findings), tuple(holds.items()), tuple(undecided), waived=tuple(waived))


def _finding(
    verdict: Contradicted, check: Check, document: Document, evidence: Evidence
) -> Finding:
    line, column = document.position(verdict.start)
    end_line, end_column = document.position(verdict.end)
    text = document.text[verdict.start : verdict.end]
    witness = verdict.witness
    return Finding(
        rule=verdict.rule,
        severity=verdict.severity or check.rule(verdict.rule).severity,
        path=document.path,
        line=line,
        end_line=end_line,
        column=column,
        end_column=end_column,
        text=text,
        subject=verdict.subject,
        message=verdict.message,
        fix=verdict.fix,
        witness=witness,
        claim=LAYOUT.sub(" ", text if verdict.claim is None else verdict.claim).strip(),
        cause=verdict.cause,
        safe=verdict.safe,
        excerpt=document.excerpt(verdict.start, verdict.end),
        witness_excerpt=_excerpt(verdict, document, evidence),
        from_change=bool(check.reach),
        after_bom=line == 1 and document.data.startswith(BOM_UTF8),
    )


def _excerpt(verdict: Contradicted, document: Document, evidence: Evidence) -> Excerpt | None:
    if not isinstance(place := verdict.witness, Place):
        return None
    if verdict.removed_line is not None:
        return Excerpt(place.line, 1, verdict.removed_line[:EXCERPT_CHARACTERS])
    source = document if place.path == document.path else evidence.document(place.path)
    if source is None:
        return None
    start = source.offset_of(place.line)
    return source.excerpt(start, start)
