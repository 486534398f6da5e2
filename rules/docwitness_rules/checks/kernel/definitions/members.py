"""Operands, attributes, results and options that a description names and its op lacks."""

from collections.abc import Iterator

from docwitness_rules.changes.renames import in_place_of
from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.description import COMPOUND, Description
from docwitness_rules.checks.kernel.definitions.meanings import is_called_otherwise
from docwitness_rules.checks.kernel.definitions.mentions import Mention
from docwitness_rules.checks.kernel.definitions.signs import reads_as_member
from docwitness_rules.checks.kernel.rules import operand_name
from docwitness_rules.dialects.definitions import before_change
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

WORD = lazy_regex(r"(?<![\w.%])\w++")
SNAKE_CASE = lazy_regex(r"(?<![\w.])[a-z]++(?>_[a-z]++)++(?![\w(])")
# Each doubtful name costs a search of the text. The longest real descriptions have a third of this.
MAX_CHARACTERS = 30_000


def check_members(context: Context) -> Iterator[Verdict]:
    for doc, schemas in context.docs:
        usable = all(x.kind in ("op", "pass") and (x.complete or not x.record) for x in schemas)
        if usable and len(doc.text) > MAX_CHARACTERS:
            yield Undecided(doc.start, "the description is too long", schemas[0].full_name)
        elif usable:
            yield from _verdicts(Description(context, doc, schemas))


def check_removed_members(context: Context) -> Iterator[Contradicted]:
    for doc, schemas in context.docs:
        if all(x.complete for x in schemas) and len(doc.text) <= MAX_CHARACTERS:
            yield from _removals(Description(context, doc, schemas))


def _verdicts(doc: Description) -> Iterator[Verdict]:
    subject = doc.op.full_name
    for mention in (*doc.mentions, *_bare_names(doc)):
        name, start = mention.name, doc.doc.start + mention.start
        if name in doc.names:
            yield Holds(subject)
        elif not doc.is_other_spelling(name) and reads_as_member(doc, mention):
            if reason := doc.context.why_spared(start, start + len(name)):
                yield Undecided(start, f"`{name}` {reason}", subject)
            else:
                yield _finding(doc, mention)


def _bare_names(doc: Description) -> Iterator[Mention]:
    """ONNX-style docs write most names without quotes."""
    quoted = {mention.start for mention in doc.mentions}
    for word in SNAKE_CASE.finditer(doc.text) if not doc.op.record else ():
        is_new = word.start() not in quoted and word[0] not in doc.names
        if is_new and not doc.in_example(word.start()):
            yield Mention(word[0], word.start(), word.span())


def _removals(doc: Description) -> Iterator[Contradicted]:
    op = doc.op
    before = before_change(doc.context.evidence, op)
    gone = {name for old in before for name in old.names} - {"", op.name, *doc.names}
    quoted = {mention.start: mention for mention in doc.mentions}
    for word in WORD.finditer(doc.text) if gone else ():
        name, start = word[0], doc.doc.start + word.start()
        if name not in gone or doc.in_example(word.start()) or f"`{name}`" in op.syntax:
            continue
        mention = quoted.get(word.start())
        # Without quotes, a plain word is only English.
        meant_so = not is_called_otherwise(doc, mention) if mention else COMPOUND.fullmatch(name)
        spared = doc.is_other_spelling(name) or doc.context.why_spared(start, start + len(name))
        if meant_so and not spared:
            yield _finding(doc, mention or Mention(name, word.start(), word.span()))


def _meant(doc: Description, mention: Mention) -> str | None:
    op = doc.op
    for old in before_change(doc.context.evidence, op):
        if renamed := in_place_of(mention.name, old.names, op.names):
            return renamed
    if mention.lists_result:
        left = [x.name for x in op.results if x.name in doc.unmentioned]
        if len(left) == 1:
            return left[0]
    return doc.similar(mention.name) or doc.slip_of(mention.name)


def _finding(doc: Description, mention: Mention) -> Contradicted:
    op, name, document = doc.op, mention.name, doc.context.document
    start, meant = doc.doc.start + mention.start, _meant(doc, mention)
    has = f"`{meant}`" if meant else ", ".join(f"`{other}`" for other in doc.names)
    what = "option" if op.kind == "pass" else "operand, attribute or result"
    title = op.full_name if op.record else op.name
    return Contradicted(
        operand_name.RULE.id,
        start,
        start + len(name),
        f"`{title}` has no {what} `{name}`" + (f"; it has {has}" if has else ""),
        meant,
        op.full_name,
        Place(document.path, document.line_of(op.start)) if op.start else None,
        cause=f"{op.full_name} {name}",
    )
