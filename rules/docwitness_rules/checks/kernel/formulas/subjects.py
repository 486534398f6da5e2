"""The texts that describe an op, each with the op and its equations."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.dialects.definitions import documented_in
from docwitness_rules.dialects.functions import schema_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.equations import (
    EQUALS,
    LEAD,
    Equation,
    equations_in_latex,
    equations_in_prose,
    shape_equations,
)
from docwitness_rules.ops.formulas.phrases import stated_results
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.kernels.common.names import find_name, name_for
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.text.elements import Formula

WINDOWED = lazy_regex(
    r"(?i)^(?!.*(?:adaptive|global|roi|fractional|grad|backward|bw|causal))"
    r".*(?:pool|conv(?!er|ex))"
)
TRANSPOSED = lazy_regex(r"(?i)transpose|deconv|unpool")
OUTPUT_SIZE = lazy_regex(
    r"(?i)out(?:put)?_?(?:spatial_)?(?:shape|size|dims?|height|width|depth|length|[dhwl])"
    r"|(?:[dhwl]|height|width|depth|length)_?out|o[dhw]"
)
MAY_HAVE_FORMULA = lazy_regex(r"=|\.shape")
# TensorFlow's marks for LaTeX, and the dollar before an operand's name in TableGen.
MARKED_LATEX = lazy_regex(r"(?s)\\\\[(\[] *+(.{1,800}?)\\\\[)\]]")
SIGIL = lazy_regex(r"\$(?=\w)")
# In a method or in C++, these often mean something else, such as a product in fixed point.
EVERYDAY = lazy_regex(
    r"(?i)_*+(?:add|plus|sub|mul|div|mod|rem|neg|exp(?!m1)|log(?![1s_i])|pow|round|floor|ceil|sign"
    r"|abs|square$|max$|min$|mean|sum|prod|dot|var|std|lerp|frac|cl[ai]|linear|dense|gemm|quant|deq)"
)
# What C++ has between two parts of one string.
SEAM = lazy_regex(r'"\s*+"')
# A docstring's examples are code, in which `y = f(x)` is no claim.
EXAMPLES = lazy_regex(r"(?m)^[ \t]*+(?:>>>|Examples?\b|\.\. (?:code|testcode|doctest))")
ANNOUNCED = lazy_regex(r"(?i)\b(?:formula|defined as|computed as|computes)::?\s*+(?:```\w*+\s*+)?$")
MATH_OPENER = lazy_regex(r"(?:(?:\.\. |:)math::?|\$|[\\@]f[$\[])[$`\s]*+$")
OP_HEADING = lazy_regex(r"[*`]*+([A-Za-z][\w.]*+(?:-\d++)?)[*`]*+ *+(?:[{<].*)?")
# Headings under which an op's definition goes on.
OWN_SECTION = lazy_regex(
    r"(?i)general|summary|(?:detailed )?description|definition|semantics|forward"
    r"|(?:math\w*+ )?formula\w*+"
)
# `re` finds a literal several times faster than either of two.
DEFINED = [lazy_regex(rf"{keyword} (\w++)") for keyword in ("def", "class")]
FORMALLY = lazy_regex(r"ormally, `$")
SPEAKS_OF_OP = lazy_regex(r"(?i)\b(?:op(?:erator|eration)?|activation|element-?wise)\b")
# More than any op's description has. Each may be compared with all the others.
MAX_EQUATIONS = 100


class Subject(NamedTuple):
    schema: OpSchema
    start: int
    text: str
    equations: list[Equation]
    # The function or class that it documents, with its file.
    code: tuple[Document, Symbol] | None = None


def described_ops(document: Document, evidence: Evidence) -> Iterator[Subject]:
    """A text that serves several versions of an op is read once, for the last."""
    source = document.plain.text
    users: dict[tuple[int, int], list[OpSchema]] = {}
    for schema in documented_in(document, evidence):
        if schema.kind == "op":
            for span in _spans(schema, source):
                users.setdefault(span, []).append(schema)
            # The formulas in the doc of an attribute are no definition of the op.
            for doc in schema.docs:
                if doc.topic == "member" and "] = " in doc.text:
                    users[doc.start, doc.end] = [schema._replace(name="", docs=())]
    for (start, end), schemas in users.items():
        text = source[start:end]
        if source[start - 1 : start] == '"':
            text = SEAM.sub(lambda seam: " " * len(seam[0]), text).replace("\\n", " \n")
        schema = max(schemas, key=lambda x: x.version or 0)
        names = {x.name for x in schemas}
        # Poolings share their sizes. Other ops that share a text share no kernel.
        if len(names) > 1 and not all(map(_is_pooling, names)):
            schema = schema._replace(name="", docs=())
        has_latex = document.language == "tablegen" and ("$" in text or "```math" in text)
        formulas = document.plain.page.formulas if has_latex and "=" in text else []
        yield _subject(schema, start, text, formulas)


def _is_pooling(name: str) -> bool:
    return bool(WINDOWED.search(name)) and not TRANSPOSED.search(name)


def _spans(schema: OpSchema, source: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for doc in schema.docs:
        if spans and SEAM.fullmatch(source, spans[-1][1], doc.start):
            spans[-1] = spans[-1][0], doc.end
        elif doc.topic in ("summary", "description"):
            spans.append((doc.start, doc.end))
    return spans


def documented_functions(document: Document) -> Iterator[Subject]:
    """A function or a class is taken for the op that it is named after."""
    if document.language == "python":
        names = (name for pattern in DEFINED for name in pattern.findall(document.text))
        if not any(map(_names_op, names)):
            return
    for declaration in document.declarations:
        if not _is_op(declaration, document.language):
            continue
        doc = declaration.doc
        text = EXAMPLES.split(doc.text, maxsplit=1)[0]
        formulas = document.plain.page.formulas if "=" in text else []
        subject = _subject(schema_of(declaration), doc.start, text, formulas, shows_code=True)
        # What a parameter switches to is no definition.
        entries = [x for x in declaration.entries if x.name in subject.schema.names]
        own = [
            x
            for x in subject.equations
            if not any(0 <= x.start - entry.start < len(entry.text) for entry in entries)
        ]
        yield subject._replace(equations=own, code=(document, declaration.symbol))


def _is_op(declaration: Declaration, language: str) -> bool:
    name = declaration.name
    if EVERYDAY.match(name) and (language != "python" or declaration.scope):
        return False
    return _names_op(name)


def _names_op(name: str) -> bool:
    return bool(find_name(name) or WINDOWED.search(name))


def op_sections(document: Document) -> Iterator[Subject]:
    """The text under each heading that is one name, if its first lines speak of an op."""
    page, source = document.plain.page, document.plain.text
    headings = [x for x in page.headings if not OWN_SECTION.fullmatch(x.title.strip())]
    ends = [*(x.start for x in headings[1:]), len(source)]
    for heading, end in zip(headings, ends, strict=False):
        text = source[heading.start : end]
        named = OP_HEADING.fullmatch(heading.title.strip())
        if named and _names_op(named[1]) and SPEAKS_OF_OP.search(text, 0, 1000):
            text = EXAMPLES.split(text, maxsplit=1)[0]
            subject = _subject(OpSchema(named[1]), heading.start, text, page.formulas, True)
            # The check of StableHLO's specification runs those after "More formally".
            own = [x for x in subject.equations if not FORMALLY.search(x.label)]
            yield subject._replace(equations=own)


def _subject(
    schema: OpSchema, start: int, text: str, formulas: Sequence[Formula], shows_code: bool = False
) -> Subject:
    first, last = (
        bisect_left(formulas, x, key=lambda f: f.start) for x in (start, start + len(text))
    )
    latex = [Formula(start + x.start(1), x[1]) for x in MARKED_LATEX.finditer(text)]
    latex = [x for x in sorted([*formulas[first:last], *latex]) if "=" in x.text][:MAX_EQUATIONS]
    equations = list(stated_results(text, start)) if name_for(schema) else []
    prose = text
    for at, formula in latex:
        before = MATH_OPENER.sub("", text[max(at - start - LEAD, 0) : at - start])
        equations += equations_in_latex(formula, at, before.rstrip())
        # A condition in LaTeX may belong to an equation in the prose.
        if EQUALS.search(formula):
            prose = prose[: at - start] + " " * len(formula) + prose[at - start + len(formula) :]
    if MAY_HAVE_FORMULA.search(prose):
        found = islice(equations_in_prose(SIGIL.sub(" ", prose), start), MAX_EQUATIONS)
        equations += (x for x in found if not shows_code or _is_no_code(x, text, start))
        equations += (
            islice(shape_equations(prose, start), MAX_EQUATIONS) if ".shape" in text else ()
        )
    return Subject(schema, start, text, sorted(equations, key=lambda x: x.start)[:MAX_EQUATIONS])


def _is_no_code(equation: Equation, text: str, start: int) -> bool:
    """On a line of its own, `y = x * 2` may be part of a program."""
    if not isinstance(equation.target, tree.Name) or equation.label.rstrip().endswith("`"):
        return True
    at = equation.start - start
    is_announced = ANNOUNCED.search(text, max(at - LEAD, 0), at)
    return bool(is_announced or OUTPUT_SIZE.fullmatch(equation.name))
