"""Finds the worked examples in op descriptions and in pages, and the op that each is about."""

from bisect import bisect, bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from docwitness_rules.checks.kernel import MLIR_MARKS
from docwitness_rules.checks.kernel.mlir.values import HEADER
from docwitness_rules.dialects.definitions import documented_in
from docwitness_rules.dialects.functions import schema_of
from docwitness_rules.dialects.registry import find_kernel
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.kernels.common.names import find_name, name_for
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.worked.assignments import (
    EXAMPLE,
    Subject,
    assigned_examples,
    infix_examples,
)
from docwitness_rules.ops.worked.calls import called_example
from docwitness_rules.ops.worked.doctests import shown_calls
from docwitness_rules.ops.worked.mlir import Call, find_calls, mlir_examples
from docwitness_rules.ops.worked.model import WorkedExample
from docwitness_rules.ops.worked.values import Value, find_values
from docwitness_rules.text.snippets import read_snippets
from docwitness_rules.verdicts import Verdict

_DIVIDES = r"(?<=\d .)[/%]*+ -?\d++ ="
# A list of numbers, the result of a call, a value in words, or a tensor with a static shape. Each
# starts with a rare character, which `re` finds fast.
MAY_HAVE_EXAMPLE = lazy_regex(
    r"\[\s*+[-+]?(?:\.?\d|inf|float\(|[Tt]rue|[Ff]alse)|= \{+-?\d|\)(?<=\d.) *+=++>? *+-?\d"
    rf"|/{_DIVIDES}|%{_DIVIDES}|%\w++ *+(?:is|[:=]) -?\d|<(?<=tensor<)\d"
)
FUNCTION = lazy_regex(r"def (?<![^\n]def )(\w++)")
# Such as `Gather`, `Gather-8` or `acme.gather (GatherOp)`, with any anchor around it.
OP_HEADING = lazy_regex(r"[*`]*+([A-Za-z][\w.]*+(?:-\d++)?)[*`]*+(?: op\w*+)? *+(?:[({<].*)?")
ANCHOR = lazy_regex(r"</?a\b[^>]*+>")
SPECIFIES_OP = lazy_regex(r"(?i)\bop(?:erator|eration)?s?\b")
Passage = tuple[int, str, OpSchema | None]


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """With the check of MLIR's form, so that an example which both read is counted once."""
    counted: list[int] = []
    for start, verdict in _judged(document, evidence):
        counted.append(start)
        yield verdict
    if document.triggers & set(MLIR_MARKS):
        from docwitness_rules.checks.kernel.mlir.check import check_mlir

        yield from check_mlir(document, sorted(counted))


def _judged(document: Document, evidence: Evidence) -> Iterator[tuple[int, Verdict]]:
    for start, text, schema in _passages(document, evidence):
        examples: list[WorkedExample] = []
        if schema and ">>>" in text:
            examples += _doctests(document, start, start + len(text), schema)
            text = text.partition(">>>")[0]
        for example in filter(_says_enough, chain(examples, _examples(text, start, schema))):
            # NumPy is slow to import, and most files have no worked example.
            from docwitness_rules.checks.kernel.worked.verdicts import judge

            yield from ((example.start, verdict) for verdict in judge(document, example, schema))


def _passages(document: Document, evidence: Evidence) -> Iterator[Passage]:
    if document.language == "python":
        yield from _docstrings(document)
    elif MAY_HAVE_EXAMPLE.search(document.text):
        is_page = document.language in ("markdown", "rst")
        yield from _sections(document) if is_page else _docs(document, evidence)


def _docstrings(document: Document) -> Iterator[Passage]:
    """Of functions that are named after ops. A group's method `exp` is another op."""
    if document.fragment or not any(map(find_name, FUNCTION.findall(document.text))):
        return
    for function in document.declarations:
        if function.kind == "function" and not function.scope and find_name(function.name):
            yield function.doc.start, function.doc.text, schema_of(function)


def check_docstrings(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """Python has triggers of its own."""
    return check(document, evidence)


def check_schemas(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """C++ has triggers of its own, as most of its files speak of tensors."""
    return check(document, evidence)


def _says_enough(example: WorkedExample) -> bool:
    """Without values, it needs shapes, and attributes that we can know the op by."""
    if any(result.literal for result in example.results):
        return True
    tensors = example.operands + example.results
    shaped = (x.shape or (x.type and x.type.text.startswith("tensor")) for x in tensors)
    return bool(example.results and example.attributes[-1]) and all(shaped) and not example.doubt


def _docs(document: Document, evidence: Evidence) -> Iterator[Passage]:
    """Descriptions with their ops. One that serves several versions is read for the last."""
    plain = document.plain
    passages = []
    if document.language == "tablegen":
        passages = [x for x in plain.passages if MAY_HAVE_EXAMPLE.search(x.text)]
        if not passages:
            return
    docs: dict[tuple[int, int], list[OpSchema]] = {}
    for schema in documented_in(document, evidence):
        for doc in schema.docs:
            if schema.kind == "op" and doc.topic == "description":
                docs.setdefault((doc.start, doc.end), []).append(schema)
    for (start, end), schemas in docs.items():
        if MAY_HAVE_EXAMPLE.search(text := plain.text[start:end]):
            shared = len({schema.name for schema in schemas}) > 1
            yield start, text, None if shared else max(schemas, key=lambda x: x.version or 0)
    spans = sorted(docs)
    for passage in passages:
        before = bisect(spans, (passage.end, 0))
        if not before or spans[before - 1][1] <= passage.start:
            yield passage.start, passage.text, None


def _sections(document: Document) -> Iterator[Passage]:
    """A page is cut at the headings that may name an op, and at the ends of their sections."""
    text, start, level = document.plain.text, 0, 0
    schema = None
    for heading in document.page.headings:
        named = OP_HEADING.fullmatch(ANCHOR.sub("", heading.title).strip())
        inside = schema is not None and heading.level > level
        if not inside and MAY_HAVE_EXAMPLE.search(text, start, heading.start):
            yield start, text[start : heading.start], schema
        if not inside:
            start, level = heading.start, heading.level
            schema = OpSchema(named[1]) if named and _is_op(named[1], text, start) else None
    yield start, text[start:], schema


def _is_op(name: str, text: str, start: int) -> bool:
    """A section called "Sort" is about an op only if its first lines say so."""
    opening = text[start : start + 1000]
    return bool(find_name(name) and SPECIFIES_OP.search(opening) and "tensor" in opening.lower())


def _examples(text: str, start: int, schema: OpSchema | None) -> Iterator[WorkedExample]:
    """Each part under a heading such as "Example 2" is in one notation."""
    assigned: list[Value] = []
    cuts = [0, *(match.start() for match in EXAMPLE.finditer(text)), len(text)]
    for first, end in pairwise(cuts):
        part, offset = text[first:end], start + first
        if "%" in part and (calls := find_calls(part, offset, schema.full_name if schema else "")):
            yield from _around_ops(part, offset, calls)
        elif schema:
            assigned += find_values(part, offset)
    if schema:
        yield from infix_examples(text, start, schema)
    if schema and assigned:
        subject = Subject(schema, partial(_parameter_for, schema))
        yield from assigned_examples(text, start, assigned, subject)


def _doctests(
    document: Document, start: int, end: int, schema: OpSchema
) -> Iterator[WorkedExample]:
    if not (name := name_for(schema)):
        return
    snippets = read_snippets(document)
    first, last = (bisect_left(snippets, x, key=lambda s: s.start) for x in (start, end))
    doctests = [x for x in snippets[first:last] if x.kind == "doctest"]

    def is_own(callee: str) -> bool:
        return callee == schema.name or bool(schema.dialect and find_name(callee) == name)

    for call in shown_calls(document.text, doctests, is_own):
        if example := called_example(call, schema, partial(_parameter_for, schema)):
            yield example


def _parameter_for(schema: OpSchema, name: str) -> str | None:
    if not (known := name_for(schema)):
        return None
    from docwitness_rules.ops.kernels.common.lookup import OPS

    return OPS[known].parameter_for(name)


def _around_ops(text: str, start: int, calls: list[Call]) -> Iterator[WorkedExample]:
    # The check of MLIR reads results such as `// %name: [1, 2]`, and runs registered kernels.
    stated = {start + match.start("value") for match in HEADER.finditer(text) if "%" in match[1]}
    for example in mlir_examples(text, start, calls, list(find_values(text, start))):
        shown = {x.literal.start for x in example.results if x.literal}
        if not (shown <= stated and find_kernel(example.op)):
            yield example
