"""Checks the formulas of an op specification: how they are written, then whether they are true."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.kernel.examples.check import split_examples
from docwitness_rules.kernel.formulas.repairs import only_repair
from docwitness_rules.kernel.mlir.running import Values
from docwitness_rules.kernel.program.limits import UndecidedError
from docwitness_rules.kernel.rules.formula_value import RULE
from docwitness_rules.kernel.specs import truth
from docwitness_rules.kernel.specs.cases import cases_of
from docwitness_rules.kernel.specs.sections import (
    CODE_SPAN,
    LABEL,
    Item,
    Section,
    descendants,
    read_items,
    read_sections,
)
from docwitness_rules.kernel.specs.writing import Names, check_brackets
from docwitness_rules.verdicts import Contradicted, Counterexample, Holds, Undecided, Verdict

# The only heading of a group of constraints that we know to be true of all our inputs.
ALWAYS = re.compile(r"If the op\w*+ uses non-quantized")
SENTENCE_END = re.compile(r"`\.(?=\s++[A-Z])")
DEFINITION = re.compile(r"\w++ =\s++(.*)", re.DOTALL)
Refute = Callable[[str, list[Values]], Counterexample | None]


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    text = "".join(prose.text for prose in document.prose if prose.kind == "page")
    if len(text) != len(document.text):
        return
    if document.fragment:
        # The first and the last item may be cut.
        for item in read_items(text, 0, len(text))[1:-1]:
            if LABEL.match(text, item.start):
                yield from check_brackets(text, item, None)
        return
    sections = read_sections(text)
    names, blocks = Names(text, sections), document.blocks[::-1]
    for section in sections:
        start, end = section.span("examples")
        examples = []
        while blocks and blocks[-1].start < end:
            if (block := blocks.pop()).start > start:
                examples += [example for _, example in split_examples(block)]
        for role in ("semantics", "constraints"):
            for item in read_items(text, *section.span(role)):
                yield from check_brackets(text, item, section.op)
        yield from names.check(section)
        with np.errstate(all="ignore"):
            cases = list(cases_of(section, examples))
            verdicts = [*_semantics(text, section, cases), *_constraints(text, section, cases)]
        yield from verdicts if cases else []


def _constraints(text: str, section: Section, cases: list[Values]) -> Iterator[Verdict]:
    items = read_items(text, *section.span("constraints"))
    spans, conditional = {}, set[Item]()
    for index, item in enumerate(items):
        if not (label := LABEL.match(text, item.start)):
            if not ALWAYS.match(text, item.start) and item not in conditional:
                conditional.update(descendants(items, index) if text[item.end - 1] == ":" else ())
        elif item in conditional:
            yield Undecided(item.start, "its condition is written in prose", section.op)
        else:
            spans[label[0].strip()] = label.end(), _end(text, items, index)
    cases = [truth.with_letters(case, (text[a:b] for a, b in spans.values())) for case in cases]
    for label_text, span in spans.items():
        message = f"constraint {label_text} of {section.op} is false for a valid input"
        subject = f"{section.op} {label_text}"
        yield _verdict(truth.refute_constraint, text, span, cases, message, subject, ())


def _semantics(text: str, section: Section, cases: list[Values]) -> Iterator[Verdict]:
    items = read_items(text, *section.span("semantics"))
    outputs = "|".join(member.name for member in section.outputs)
    head = re.compile(
        rf"(?<=ormally,\s)`(?:{outputs})(?:\.\.\.|\[:\])?(?:\[\w++\](?:` is defined|\s=)| =)"
    )
    subject, message = f"{section.op} semantics", f"this formula does not compute {section.op}"
    for index, item in enumerate(items):
        if match := head.search(text, item.start, item.end):
            sentence = SENTENCE_END.search(text, match.start(), item.end)
            span = match.start(), sentence.end() - 1 if sentence else _end(text, items, index)
            verdict = _verdict(
                truth.refute_semantics, text, span, cases, message, subject, section.names
            )
            yield verdict
            if not isinstance(verdict, Undecided):
                return
    for item in items:
        for code in CODE_SPAN.finditer(text, item.start, item.end):
            if step := DEFINITION.fullmatch(text, *code.span(1)):
                message = f"this formula has no value for a valid input of {section.op}"
                verdict = _verdict(
                    truth.refute_definition, text, step.span(1), cases, message, subject, None
                )
                if isinstance(verdict, Contradicted):
                    yield verdict


def _end(text: str, items: list[Item], index: int) -> int:
    """Where the item ends with all that is listed under it, before the last full stop."""
    end = max(item.end for item in (items[index], *descendants(items, index)))
    return end - (text[end - 1] == ".")


def _verdict(
    refute: Refute,
    text: str,
    span: tuple[int, int],
    cases: list[Values],
    message: str,
    subject: str,
    names: list[str] | tuple[()] | None,
) -> Verdict:
    """A repair may exchange `names`; with None, we look for no repair."""

    def is_true(candidate: str) -> bool:
        try:
            return refute(candidate, cases) is None
        except UndecidedError:
            return False

    written = text[span[0] : span[1]]
    try:
        witness = refute(written, cases)
    except UndecidedError as error:
        return Undecided(span[0], str(error), subject)
    if witness is None:
        return Holds(subject)
    fix = None if names is None else only_repair(written, names, is_true)
    return Contradicted(RULE.id, *span, message, fix, subject.partition(" ")[0], witness)
