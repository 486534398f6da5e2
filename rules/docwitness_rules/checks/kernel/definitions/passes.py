"""Passes, and options of passes, that do not exist."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.changes.renames import in_place_of
from docwitness_rules.checks.kernel.definitions.context import UPSTREAM_DIALECTS, Context
from docwitness_rules.checks.kernel.rules import pass_name
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.tablegen import catalog
from docwitness_rules.questions import presence
from docwitness_rules.similarity import nearest
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

_KEBAB = r"[a-z][a-z\d]*+(?>-[a-z\d]++)"
COMMAND = lazy_regex(
    r"(?<![\w-])(?P<tool>[\w-]{1,40}-opt)(?:\.exe)?(?= )(?P<arguments>(?>\\\n|[^\n|`;])*+)"
)
_VALUE = r"""(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)'|(?P<plain>\S++))"""
FLAG = lazy_regex(rf"""(?<=[\s'"])--?(?P<name>{_KEBAB}*+)(?![\w*<{{$.-])(?:={_VALUE})?""")
IN_PIPELINE = lazy_regex(
    rf"(?<![\w.-])(?P<name>{_KEBAB}*+)(?![\w.(-])(?:\{{(?P<plain>[^{{}}]*+)\}})?"
)
IN_PROSE = lazy_regex(
    rf"`(?P<dashes>-{{0,2}})(?P<name>{_KEBAB}++)`(?P<called>\s++pass\b)?",
)
PASS_BEFORE = lazy_regex(r"\b[Pp]ass\s++\Z")
OPTION = lazy_regex(
    r"(?:^|(?<=\s))(?P<name>[a-z][\w-]*+)(?:=(?:\{.*\}|'[^']*+'|\"[^\"]*+\"|\S*+)|$)"
)
# The flags of MLIR's driver and of LLVM begin with these.
DRIVER = lazy_regex(
    r"(?:mlir|pass|dump|verify|split|allow|debug|print|load|show|list|emit|no|log)-"
)
PLACEHOLDER = lazy_regex(r"\b(?:foo|bar|baz|my|your|some|name|example|new|xxx?)\b")
# First words that say nothing about whose a pass is: verbs, and other projects' dialects.
SHARED_WORDS = UPSTREAM_DIALECTS | frozenset(
    """
    convert lower test legalize canonicalize inline remove strip expand fold flatten normalize
    finalize reconcile promote optimize buffer one loop symbol control view generate set drop
    enable disable eliminate resolve empty ownership scalar sparse composite topological
    bufferize finalizing duplicate int ensure snapshot iree triton
    """.split()
)
RUN_LINE = lazy_regex(rb"RUN:([^\n]*+)")
LIKE = 0.8
MISSPELT = 0.93


class Use(NamedTuple):
    name: str
    start: int
    # Whether the text says that it is a pass: it could also be a flag of any tool.
    is_pass: bool
    options: str = ""
    options_start: int = 0
    tool: str = ""


@presence("mlir")
def in_tests(document: Document) -> set[str]:
    """The tools and flags of its `RUN` lines."""
    lines = b" ".join(RUN_LINE.findall(document.data)).decode(errors="replace")
    return set(re.findall(f"{_KEBAB}++", lines))


def check_passes(context: Context) -> Iterator[Verdict]:
    document = context.document
    if "-opt" not in document.text and not IN_PROSE.search(document.text):
        return
    passages = (x for x in document.passages if "-" in x.text)
    uses = [use for passage in passages for use in _uses(passage.text, passage.start)]
    for use in uses:
        if "" in context.evidence.ask(catalog.dialects_with, use.name, "pass"):
            yield Holds(use.name)
            passes = context.evidence.ask(catalog.named, use.name, "pass") if use.options else ()
            if len(passes) == 1 and passes[0].complete:
                yield from _check_options(context, use, passes[0])
            continue
        known, complete = context.evidence.ask(catalog.names_in, "", "pass")
        if known and _looks_own(context, use, known):
            yield _unknown(context, use, known, complete)


def _uses(text: str, offset: int) -> Iterator[Use]:
    for command in COMMAND.finditer(text) if "-opt" in text else ():
        for flag in FLAG.finditer(text, *command.span("arguments")):
            use = _use(flag, offset)
            if use.name == "pass-pipeline":
                inner = IN_PIPELINE.finditer(use.options)
                yield from (_use(match, use.options_start) for match in inner)
            else:
                yield use._replace(tool=command["tool"])
    for match in IN_PROSE.finditer(text) if "`" in text else ():
        called = match["called"] or PASS_BEFORE.search(
            text, max(match.start() - 9, 0), match.start()
        )
        if called or match["dashes"]:
            yield Use(match["name"], offset + match.start("name"), bool(called))


def _use(match: re.Match[str], offset: int) -> Use:
    use = Use(match["name"], offset + match.start("name"), True)
    if (group := match.lastgroup) and group != "name":
        return use._replace(options=match[group], options_start=offset + match.start(group))
    return use


def _looks_own(context: Context, use: Use, known: tuple[str, ...]) -> bool:
    """The tool also has the passes of MLIR and of other projects, which we cannot list."""
    words = use.name.split("-")
    if len(words) < 2 or DRIVER.match(use.name) or PLACEHOLDER.search(use.name):
        return False
    if nearest(use.name, known, MISSPELT) and words[0] not in SHARED_WORDS - context.dialects:
        return True
    if not use.is_pass:
        return words[0] in context.dialects and bool(nearest(use.name, known, LIKE))
    own_start = words[0] not in SHARED_WORDS and any(x.startswith(f"{words[0]}-") for x in known)
    if own_start or not context.dialects.isdisjoint(words):
        return True
    # Neither ours nor, by its words, another's: the tests of a tool run the passes that it has.
    if not use.tool or not SHARED_WORDS.isdisjoint(words):
        return False
    ask = context.evidence.ask
    return bool(ask(in_tests, use.tool)) and not ask(in_tests, use.name)


def _unknown(context: Context, use: Use, known: tuple[str, ...], complete: bool) -> Verdict:
    name, start = use.name, use.start
    end = start + len(name)
    if context.in_cpp(name):
        return Holds(name)
    if not complete:
        return Undecided(start, "we cannot see all passes", name)
    if f'"{name}"' in context.document.text:
        return Undecided(start, f"the document itself defines `{name}`", name)
    if reason := context.why_spared(start, end):
        return Undecided(start, f"`{name}` {reason}", name)
    longer = [other for other in known if other.endswith(f"-{name}")]
    meant = context.evidence.ask(catalog.renamed_to, name, "pass") or (
        longer[0] if len(longer) == 1 else nearest(name, known, LIKE)
    )
    message = f"there is no pass `{name}`" + (f"; there is `{meant}`" if meant else "")
    witness = context.witness(meant, "pass") if meant else None
    return Contradicted(pass_name.RULE.id, start, end, message, meant, name, witness, cause=name)


def _check_options(context: Context, use: Use, schema: OpSchema) -> Iterator[Verdict]:
    for match in OPTION.finditer(use.options):
        name, start = match["name"], use.options_start + match.start()
        if name in schema.names:
            yield Holds(use.name)
            continue
        # A last word without a value may belong to the value before it.
        if PLACEHOLDER.search(name) or (match.start() and "=" not in match[0]):
            continue
        if reason := context.why_spared(start, start + len(name)):
            yield Undecided(start, f"`{name}` {reason}", use.name)
            continue
        before = context.evidence.ask(catalog.before_change, use.name, "pass")
        renamed = in_place_of(name, before[0].names, schema.names) if before else None
        meant = renamed or nearest(name, schema.names, LIKE)
        has = ", ".join(f"`{x}`" for x in ([meant] if meant else schema.names)) or "none"
        yield Contradicted(
            pass_name.RULE.id,
            start,
            start + len(name),
            f"the pass `{use.name}` has no option `{name}`; it has {has}",
            meant,
            use.name,
            context.witness(use.name, "pass"),
            cause=f"{use.name} {name}",
        )
