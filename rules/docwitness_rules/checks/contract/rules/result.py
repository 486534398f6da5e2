"""The documented result is not what the function returns.

A value is promised but no statement returns one, or a C++ function is `void`. Or every `return` has
another number of values. Or the annotation, the returned literals or a `yield` rule out the
documented type. Stubs are not judged.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.contract.claims.results import Count, read_count, tells_effect
from docwitness_rules.checks.contract.procedures import judge_procedures
from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import Block, Expression, Operation
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.python.annotations import are_disjoint, kinds_of, tuple_length
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.entries import read_sections
from docwitness_rules.text.parts import Entry, Prose
from docwitness_rules.text.sections import Section
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

MOMENTS = '''def moments(values):
    """Summarise the values.

    Returns:
        A tuple ``(mean, variance)``.
    """
    %s
'''
RULE = Rule(
    "contract/result",
    "warning",
    __doc__,
    (
        Example(
            {"stats.py": MOMENTS % "return values.mean(), values.var(), len(values)"},
            (("(mean, variance)", None),),
        ),
        Example({"stats.py": MOMENTS % "return values.mean(), values.var()"}),
    ),
)
NOTHING = lazy_regex(
    r"(?i)\bnone\b|\bnothing\b|\bvoid\b|\bno(?:t|return)?\b|in[- ]?place|n/a|\A\W*+\Z"
)
# These leave the result as it is.
PLAIN_DECORATOR = lazy_regex(
    r"^(?:static|class)method$|property$|^async$|no_grad$|inference_mode$|jit|export|override"
)
MESSAGE = lazy_regex(r"^print$|warn|^_?log(?:ger|ging)?\.")
LEAVES = lazy_regex(r"(?i)exit$|abort$|raise|throw|error$|not_?implemented|unsupported|abstract")
HEADING = lazy_regex(r"(?m)\n( ++)(?:# )?(?:Args|Arguments|Parameters):?$")
YIELD = lazy_regex(r"(?m)^[ \t]++yield ")
NESTED = lazy_regex(r"(?m)^( ++)def .*+(?>\n(?:\1 .*+|$))*+")
LAZY = lazy_regex(r"(?i)generat|itera(?:tor|ble|te)|yield")
COLLECTION = lazy_regex(r"(?i)[\w -]{0,12}?(?:list|array)\b")
WRITTEN_OUT = lazy_regex(r"""return (?:[\[{('"]|\w++,|True|False)""")
SEVERAL = lazy_regex(r"(?i)tuple|pair|list|dict|\n[ \t]*+\w[^\n]*:")
NUMERIC = frozenset(("bool", "number", "int", "float"))
RETURN_OF_A_VALUE = lazy_regex(r"return(?<!\wreturn)(?: (?!None *+(?:#|\n|\Z))|\()")


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.language == "cpp":
        yield from judge_procedures(document, RULE.id)
        return
    for declaration in document.declarations_where(_speaks_of_result):
        doc = declaration.doc
        if declaration.kind != "function":
            continue
        sections = [s for s in read_sections(doc) if s.kind == "returns" and s.entries]
        if len(sections) != 1 or sections[0].title.lower().startswith("yield"):
            continue
        if document.fragment or not declaration.symbol.body:
            yield Undecided(sections[0].start, "the patch does not show the code", declaration.name)
        elif _is_outermost(sections[0], doc) and (
            verdict := _Result(sections[0], declaration, document).verdict()
        ):
            yield verdict


def _speaks_of_result(text: str) -> bool:
    return "eturn" in text or ":rtype" in text


def _is_outermost(section: Section, doc: Prose) -> bool:
    """Below a parameter, it tells what a callback returns."""
    above = doc.text[: section.start - doc.start].expandtabs()
    depth = len(above.rpartition("\n")[2])
    return all(len(indent) >= depth for indent in HEADING.findall(f"\n{above}"))


class _Result:
    def __init__(self, section: Section, declaration: Declaration, document: Document) -> None:
        self.section = section
        self.document = document
        self.declaration = declaration
        self.name = declaration.name
        self.symbol = symbol = declaration.symbol
        self.end = (symbol.body or symbol.head)[1]
        self.code = document.text[declaration.doc.end : self.end]

    @property
    def line(self) -> int:
        return self.document.line_of(self.symbol.start)

    def verdict(self) -> Verdict | None:
        """None if the section only describes a value, which is no claim that code could deny."""
        if "yield" in self.code:
            return self._generator()
        if not RETURN_OF_A_VALUE.search(self.code):
            return self._nothing()
        count = read_count(self.section, self.document.text)
        return self._count(count) if count else self._type()

    def _body(self) -> Block:
        from docwitness_rules.code.python.lowering import lower_function

        return lower_function(self.document.text[self.document.offset_of(self.line) : self.end])

    def _returns(self) -> list[bodies.Return]:
        """A variable that is set once, and only returned, stands for its value."""
        statements = list(bodies.statements_in(self._body()))
        values = {one.target: one.value for one in statements if isinstance(one, bodies.Assign)}

        def settled(one: bodies.Return) -> bodies.Return:
            name = one.value.name if isinstance(one.value, bodies.Name) else ""
            is_once = name in values and len(re.findall(rf"\b{name}\b", self.code)) == 2
            is_local = all(name != parameter.name for parameter in self.symbol.parameters or ())
            return one._replace(value=values[name]) if is_once and is_local else one

        return [settled(one) for one in statements if isinstance(one, bodies.Return)]

    def _generator(self) -> Verdict | None:
        """Many write the type of each item as the result, so only a whole collection is judged."""
        entry, doc = self.section.entries[0], self.document.text[self.symbol.start : self.end]
        is_own = YIELD.search(NESTED.sub("", self.code))
        is_told = LAZY.search(doc.removesuffix(self.code))
        is_plain = all(map(PLAIN_DECORATOR.search, self.symbol.modifiers))
        if not (is_own and is_plain and COLLECTION.match(entry.type or "")) or is_told:
            return None
        # The items may themselves be collections.
        if not re.search(r"(?i) of (?:unsigned )?(?:int|str|float)", entry.type or ""):
            return None
        span = entry.type_start, entry.type_start + len(entry.type or "")
        return self._finding(span, f"is documented to return {entry.type}, but is a generator")

    def _nothing(self) -> Verdict | None:
        text, entry = self.document.text, self.section.entries[0]
        # Constructors often document the instance.
        is_special = self.name.startswith("__") and self.name != "__call__"
        said = text[self.section.body_start : self.section.end]
        if is_special or NOTHING.search(said) or tells_effect(said, self.declaration):
            return None
        if not all(map(PLAIN_DECORATOR.search, self.symbol.modifiers)):
            return self._undecided("a decorator may give it a result")
        if self.symbol.type not in ("", "None") or not _works_and_ends(self._body()):
            return self._undecided("the function may be a stub")
        start = entry.name_start if entry.name else entry.type_start or entry.start
        written = text[start : self.section.end]
        start += len(written) - len(written.lstrip())
        end = start + len(written.lstrip().partition("\n")[0])
        return self._finding((start, end), "is documented with a result, but returns None")

    def _count(self, claim: Count) -> Verdict:
        returns = self._returns()
        listed = [_items(statement.value) for statement in returns]
        lengths = {len(items) for items in listed}
        if 0 in lengths and (annotated := tuple_length(self.symbol.type)):
            lengths, returns = {annotated}, []
        names = {bodies.Name(entry.name) for entry in self.section.entries if entry.name}
        # It returns one of the named values, and never the others.
        if len(names) > 1 and len(ways := {one.value for one in returns}) == 1 and ways <= names:
            lengths = {1}
        if claim.length in lengths:
            return Holds(self.name)
        # The comment may list the values of `a, (b, c)` one by one.
        flat = {sum(len(_items(item)) or 1 for item in items) for items in listed}
        if not lengths or 0 in lengths or claim.length in flat:
            return self._undecided("the code does not show how many values it returns")
        if claim.is_upper_bound and min(lengths) < claim.length:
            return self._undecided("some values may be returned only at times")
        actual = " or ".join(map(str, sorted(lengths)))
        message = f"is documented to return {claim.length} values, but returns {actual}"
        return self._finding(claim[:2], message, returns[-1].line if returns else 0)

    def _type(self) -> Verdict | None:
        entry, annotation = self.section.entries[0], " ".join(self.symbol.type.split())
        written = (entry.type or "").rstrip()
        # In `Tensor (float): ...`, the brackets have the type of the elements.
        if len(self.section.entries) > 1 or kinds_of(entry.name) or not kinds_of(written):
            return None
        if not annotation:
            return self._shown(entry, written)
        if not kinds_of(annotation):
            return None
        if not are_disjoint(written, annotation):
            return Holds(self.name)
        # In `mapping: The counts.`, the first word may be a variable and no type.
        if f" {written} = " in self.code:
            return self._undecided(f"{written} may be the name of the result")
        span = entry.type_start, entry.type_start + len(written)
        message = f"is documented to return {written}, but is annotated with {annotation}"
        return self._finding(span, message)._replace(fix=annotation)

    def _shown(self, entry: Entry, written: str) -> Verdict | None:
        """Without an annotation, what each `return` writes out may show the type."""
        is_plain = all(map(PLAIN_DECORATOR.search, self.symbol.modifiers))
        if not (is_plain and WRITTEN_OUT.search(self.code)) or f" {written} = " in self.code:
            return None
        returns = [one for one in self._returns() if one.value != bodies.Literal(None)]
        shown = {_type_of(one.value) for one in returns}
        if len(shown) != 1 or not (actual := shown.pop()) or not are_disjoint(written, actual):
            return None
        # The words may put right what the type says, and 0 and 1 pass for truth values.
        if SEVERAL.search(entry.text) or {actual, *(kinds_of(written) or ())} <= NUMERIC:
            return None
        span = entry.type_start, entry.type_start + len(written)
        message = f"is documented to return {written}, but returns a {actual}"
        return self._finding(span, message, returns[-1].line)

    def _undecided(self, reason: str) -> Undecided:
        return Undecided(self.section.start, reason, self.name)

    def _finding(self, span: tuple[int, int], fault: str, line: int = 0) -> Contradicted:
        witness = Place(self.document.path, self.line + line)
        return Contradicted(RULE.id, *span, f"`{self.name}` {fault}", None, self.name, witness)


def _works_and_ends(body: Block) -> bool:
    """A stub that a subclass fills does nothing, warns, or raises."""
    works = any(
        isinstance(one, bodies.Assign) or (isinstance(one, bodies.Evaluate) and _is_work(one.value))
        for one in bodies.statements_in(body)
    )
    match body[-1:]:
        case [bodies.Fail()]:
            return False
        case [bodies.Evaluate(_, bodies.Call(callee))]:
            return works and not LEAVES.search(bodies.path_of(callee) or "")
    return works


def _is_work(value: Expression) -> bool:
    return isinstance(value, bodies.Call) and not MESSAGE.search(bodies.path_of(value.callee) or "")


def _type_of(value: Expression) -> str:
    match value:
        case bodies.Literal(constant):
            return type(constant).__name__
        case Operation("keys", _):
            return "dict"
        case Operation("list" | "each", [_, _, *_]):
            return "sequence"
    return ""


def _items(value: Expression) -> tuple[Expression, ...]:
    return value.operands if isinstance(value, Operation) and value.operator == "list" else ()
