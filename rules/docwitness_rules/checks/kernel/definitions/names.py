"""Ops, types and attributes that their dialect does not define."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from docwitness_rules.checks.kernel.definitions.catalogs import python_modules
from docwitness_rules.checks.kernel.definitions.context import (
    MLIR_TAGS,
    UPSTREAM_DIALECTS,
    Context,
)
from docwitness_rules.checks.kernel.definitions.mentions import after_list
from docwitness_rules.checks.kernel.rules import op_name
from docwitness_rules.languages import PAGES, language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.schema import Kind
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

DOTTED = lazy_regex(
    r"(?<![\w./@%$:\\-])(?P<sigil>[!#]?)(?P<name>[A-Za-z_]\w*+(?>\.\w++)++)(?![*/{]|\.[*<{$\[])"
)
HYPHENATED = lazy_regex(r"(?>-\w++)++")
SEPARATOR = lazy_regex(r"[._]")
SIGILS: dict[str, Kind] = {"!": "type", "#": "attribute", "": "op"}
PLACEHOLDER = lazy_regex(
    r"(?i)(?:^|[._])(?:foo|bar|baz|qux|my|some|any|other|another|your|new|dummy|example|xx+|xyz"
    r"|unknown|blah|something)(?:op)?(?:$|[._\d])"
    r"|^(?:op|operation|name|opname|op_name|type|attr|[a-z])_?\d*$"
    r"|^op_?[a-z]$|_$|(?-i:[a-z][A-Z])$"
)
CALLED_AN_OP = lazy_regex(r"[`'\"]?\s++(?:op|operation|terminator)s?\b")
CALLED_OTHERWISE = lazy_regex(
    r"[`'\"]?\s++(?:attr(?:ibute)?|identifier|key|annotation|prefix|module|dialect|field|method"
    r"|intrinsic|instruction|metadata|(?:is a )?type)"
)
OP_BEFORE = lazy_regex(r"\b(?:op|operation)s?\s++[`'\"]\Z")
NO_OP_BEFORE = lazy_regex(
    r"(?i)(?:\b(?:(?:annotated|marked|tagged)\s++(?:with|as)"
    r"|attributes?|module|option|flag|should be an?)\s++|\[)`?\Z"
)
LOOK_BACK = 30
ATTRIBUTE_WORDS = lazy_regex(r"(?i)\b(?:attributes?|attach\w*+|annotat\w++)\b")
SENTENCE_END = lazy_regex(r"[.!?]\s|\n\s*?\n|\n *+[-*] ")
# About three lines each way.
NEARBY = 240
NOT_OPS = frozenset({"mlir", "td", "inc", "exe", "so", "org", "com", "io", "html", "json", "log"})
# Op names are short, so one lost word already brings two of them down to this.
LIKE = 0.75
MISSPELT = 0.88
DISTINCTIVE = 8
# In prose, `llvm.fma` is the intrinsic of LLVM IR, which the dialect has under another name.
SHARED_WITH_IR = "llvm"


class Mention(NamedTuple):
    start: int
    full_name: str
    kind: Kind
    setting: Literal["example", "sketch", "code span", "text"]

    @property
    def is_code(self) -> bool:
        return self.setting in ("example", "sketch")

    @property
    def end(self) -> int:
        return self.start + len(self.full_name)


def check_names(context: Context) -> Iterator[Verdict]:
    # A summary may be a passage too.
    for mention in dict.fromkeys(_mentions(context)):
        if verdict := _judge(context, mention):
            yield verdict
    yield from _misspelt_prefixes(context)


def _misspelt_prefixes(context: Context) -> Iterator[Verdict]:
    """Such as `AIE.tile` for `aie.tile`: a dialect's record keeps the name that it once had."""
    for statement in context.statements:
        prefix, _, name = statement.name.partition(".")
        if prefix in context.dialects or prefix in UPSTREAM_DIALECTS or context.is_loose(statement):
            continue
        dialect = context.evidence.ask(catalog.dialect_spellings).get(catalog.plain_name(prefix))
        if not dialect or dialect not in context.evidence.ask(catalog.dialects_with, name, "op"):
            continue
        start, end, meant = statement.name_start, statement.name_end, f"{dialect}.{name}"
        described = context.documented_at(start)
        # `identity` speaks of the op that is described.
        if not (described and described[1].full_name == meant) and not context.why_spared(
            start, end
        ):
            message = f"there is no dialect `{prefix}`; there is `{meant}`"
            witness = context.witness(dialect, "dialect")
            yield Contradicted(
                op_name.RULE.id, start, end, message, meant, statement.name, witness, cause=prefix
            )


def _mentions(context: Context) -> Iterator[Mention]:
    document = context.document
    texts = {passage.start: passage.text for passage in context.passages}
    if document.language == "tablegen":
        texts |= {doc.start: doc.text for doc, _ in context.docs if doc.topic == "summary"}
    for offset, text in texts.items():
        for match in context.prefixed(DOTTED, text):
            start, name = offset + match.start("name"), match["name"]
            if hyphenated := HYPHENATED.match(text, match.end()):
                name += hyphenated[0]
            quoted = text[match.start() - 1 : match.start()] == "`"
            statement = context.statement_at(start)
            if statement and context.is_loose(statement):
                yield Mention(start, name, "op", "sketch")
            elif statement or match["sigil"]:
                yield Mention(start, name, SIGILS[match["sigil"]], "example")
            elif not text.startswith("(", match.end()):
                yield Mention(start, name, "op", "code span" if quoted else "text")


def _judge(context: Context, mention: Mention) -> Verdict | None:
    start, full_name, kind, _ = mention
    dialect, _, name = full_name.partition(".")
    if dialect in context.evidence.ask(catalog.dialects_with, name, kind):
        return Holds(full_name)
    known, complete = context.evidence.ask(catalog.names_in, dialect, kind)
    if not known or PLACEHOLDER.search(name) or _is_family(context, mention, known):
        return None
    if _is_something_else(context, mention, known):
        return None
    meant = _meant(context, mention, known)
    # A page with a section for each of the two misspells neither.
    if meant and {name, meant.partition(".")[2]} <= context.titles:
        meant = None
    if not mention.is_code and not _reads_as_op(context, mention, known, meant):
        return None
    if not meant and _may_be_invented(context, mention):
        return Undecided(start, f"`{full_name}` may be planned, or made up", full_name)
    if _is_defined_here(context, name):
        return Undecided(start, f"an example in the document defines `{full_name}`", full_name)
    if not complete:
        return Undecided(start, f"we cannot see all that `{dialect}` defines", full_name)
    if reason := _defined_in_cpp(context, mention, meant) or context.why_spared(start, mention.end):
        return Undecided(start, f"`{full_name}` {reason}", full_name)
    meant = context.evidence.ask(catalog.renamed_to, full_name, kind) or meant
    return Contradicted(
        op_name.RULE.id,
        start,
        mention.end,
        f"the dialect `{dialect}` has no {kind} `{name}`"
        + (f"; it has `{meant}`" if meant else ""),
        meant,
        full_name,
        context.witness(meant, kind) if meant else context.witness(dialect, "dialect"),
        cause=full_name,
    )


def _may_be_invented(context: Context, mention: Mention) -> bool:
    """The docs of one op, one pass or one function speak of today. Overviews also plan."""
    if mention.setting == "sketch":
        return True
    described = context.documented_at(mention.start)
    if context.document.language in PAGES:
        if any(mention.full_name in title for title in context.dotted_titles):
            return False
    elif not described or described[1].kind != "dialect":
        return False
    return not _other_dialects(context, mention)


def _is_defined_here(context: Context, name: str) -> bool:
    """A tutorial, or an interface's description, shows the TableGen of an op before it uses it."""
    return name in context.shown_mnemonics


def _is_family(context: Context, mention: Mention, known: tuple[str, ...]) -> bool:
    """As `arith.cmp` or `vector.transfer`. Only the examples of an op or a pass must be exact."""
    name = mention.full_name.partition(".")[2]
    if mention.is_code and (
        context.document.language in PAGES or context.documented_at(mention.start)
    ):
        return False
    return sum(x.startswith(f"{name}_") or x[:-1] == name for x in known) > 1


def _is_something_else(context: Context, mention: Mention, known: tuple[str, ...]) -> bool:
    """Prose also names types without their sigil, groups of ops, members and files."""
    dialect, _, name = mention.full_name.partition(".")
    has_parameters = context.document.text.startswith("<", mention.end)
    if mention.is_code and not (mention.kind == "op" and has_parameters):
        return False
    kinds: tuple[Kind, ...] = ("type", "attribute")
    others = [x for kind in kinds for x in context.evidence.ask(catalog.names_in, dialect, kind)[0]]
    if mention.is_code:
        return name in others
    return (
        not name.islower()
        or dialect == SHARED_WITH_IR
        or bool(context.evidence.ask(catalog.not_ops, mention.full_name))
        or any(name in x.names for x in context.evidence.ask(catalog.named, dialect, "dialect"))
        or name.rpartition(".")[2] in NOT_OPS
        or bool(language_of(mention.full_name))
        or name in others
        or name.partition("-")[0] in known
        or name.removesuffix("s") in known
        or any(other.startswith(f"{name}.") for other in (*known, *others))
    )


def _reads_as_op(
    context: Context, mention: Mention, known: tuple[str, ...], meant: str | None
) -> bool:
    """A variable, a Python module or a discardable attribute may share the dialect's prefix."""
    text, (dialect, _, name) = context.document.text, mention.full_name.partition(".")
    block = context.block_at(mention.start)
    described = context.documented_at(mention.start)
    if block and (text[mention.start - 1] == '"' or not (described or block.tag in MLIR_TAGS)):
        return False
    before = text[max(mention.start - LOOK_BACK, 0) : mention.start]
    after = after_list(text, mention.end)
    if CALLED_OTHERWISE.match(text, after) or NO_OP_BEFORE.search(before) or "attr" in name:
        return False
    if CALLED_AN_OP.match(text, after) or OP_BEFORE.search(before):
        return bool(described) or not context.evidence.ask(python_modules, dialect)
    abbreviates = sum(other.startswith(name) for other in known) == 1
    misspelt = abbreviates or name.removesuffix("_op") in known or nearest(name, known, MISSPELT)
    if mention.setting == "text":
        return bool(described and misspelt)
    if not text.startswith(("`", " %"), mention.end):
        return False
    if context.evidence.ask(python_modules, dialect):
        return bool(described and name.removesuffix("_op") in known)
    return bool(misspelt or meant) or not _speaks_of_attributes(text, mention)


def _speaks_of_attributes(text: str, mention: Mention) -> bool:
    before = SENTENCE_END.split(text[max(mention.start - NEARBY, 0) : mention.start])[-1]
    after = SENTENCE_END.split(text[mention.end : mention.end + NEARBY])[0]
    return bool(ATTRIBUTE_WORDS.search(f"{before} {after}"))


def _defined_in_cpp(context: Context, mention: Mention, meant: str | None) -> str | None:
    dialect, _, name = mention.full_name.partition(".")
    if mention.kind == "op" and mention.is_code:
        return "is an op that C++ defines" if context.in_cpp(f"op {mention.full_name}") else None
    if mention.kind == "op":
        # It may be a type or an attribute that C++ parses, written without its sigil.
        called = CALLED_AN_OP.match(context.document.text, mention.end)
        keyword = not (called or meant or _other_dialects(context, mention)) and (
            context.in_cpp(name) or context.in_cpp(f"class {name.replace('_', '')}")
        )
        return "is a name in the C++" if keyword or context.in_cpp(mention.full_name) else None
    generated = f"useDefault{mention.kind.title()}PrinterParser"
    if any(generated in x.traits for x in context.evidence.ask(catalog.named, dialect, "dialect")):
        return None
    known = context.evidence.ask(catalog.names_in, dialect, mention.kind).names
    composed = re.search(r"\d", name) or name.rpartition(".")[0] in known
    if composed or not meant or context.in_cpp(name) or context.in_cpp(mention.full_name):
        return "may be read by the dialect's own parser"
    return None


def _other_dialects(context: Context, mention: Mention) -> list[str]:
    """Those that have the name."""
    name = mention.full_name.partition(".")[2]
    having = context.evidence.ask(catalog.dialects_with, name, mention.kind)
    return [other for other in having if other in context.dialects]


def _meant(context: Context, mention: Mention, known: tuple[str, ...]) -> str | None:
    dialect, _, name = mention.full_name.partition(".")
    if close := nearest(name, known, MISSPELT):
        return f"{dialect}.{close}"
    if described := context.documented_at(mention.start):
        doc, own = described
        if (own.name, own.kind) == (name, mention.kind):
            return own.full_name
        # Among ops such as `transform.loop.unroll`, `loop.unroll` has lost its prefix.
        relatives = context.evidence.ask(catalog.names_in, own.dialect, mention.kind).names
        if own.dialect and mention.full_name in relatives:
            return f"{own.dialect}.{mention.full_name}"
        unshown = not re.search(rf"{re.escape(own.full_name)}(?![\w.])", doc.text)
        shown_here = mention.is_code and doc.text.count(f"{dialect}.") == 1
        alike = nearest(name, [own.name], LIKE / 2)
        if (own.dialect, own.kind) == (dialect, mention.kind) and unshown and (shown_here or alike):
            return own.full_name
    elsewhere = _other_dialects(context, mention)
    # Many dialects have a `group` or a `mul`.
    if len(elsewhere) == 1 and len(name) >= DISTINCTIVE:
        return f"{elsewhere[0]}.{name}"
    if name.removesuffix("_op") in known:
        return mention.full_name.removesuffix("_op")
    close = _nearest_name(name, known)
    return f"{dialect}.{close}" if close else None


def _nearest_name(name: str, known: tuple[str, ...]) -> str | None:
    """The one that it shortens, or else one that is spelt much like it."""
    words = set(SEPARATOR.split(name))
    longer = [other for other in known if other.startswith(name)]
    if not longer and len(words) > 1:
        longer = [other for other in known if words <= set(SEPARATOR.split(other))]
    if len(longer) == 1:
        # `const` may be short for `constant`, but not for `constant_time`.
        other_words = set(SEPARATOR.split(longer[0]))
        return longer[0] if words <= other_words or len(other_words) <= len(words) else None
    # `add` may be `addf` or `addi`.
    if sum(other[:-1] == name for other in longer) > 1:
        return None
    close = nearest(name, known, LIKE)
    family, _, last = name.rpartition(".")
    other_family, _, other_last = (close or "").rpartition(".")
    # All ops of a family, such as `loop.*`, are alike.
    is_sibling = family and family == other_family and not nearest(last, [other_last], LIKE)
    return None if is_sibling and not longer else close
