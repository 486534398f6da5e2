"""Looks up the names of C++ examples, as far as that can be done without a build."""

import re
from collections import Counter
from collections.abc import Iterator

from docwitness_rules.changes.renames import renamed_symbol
from docwitness_rules.checks.example.context import in_context, place_of
from docwitness_rules.checks.example.rules import undefined_name, unknown_api
from docwitness_rules.code.brackets import split_list
from docwitness_rules.code.cpp.index import candidates, words
from docwitness_rules.code.resolution import Origin, Resolution, Resolver, resolver_for
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View
from docwitness_rules.text.parts import blank
from docwitness_rules.text.snippets import Snippet, read_snippets
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

NOT_CODE = lazy_regex(r'//.*+|/\*(?s:.*?)(?:\*/|\Z)|"(?>[^"\\\n]++|\\.)*+"|#\s*+include.*+')
QUALIFIED = lazy_regex(r"(?<![\w:.>])[A-Za-z_]\w*+(?>::[A-Za-z_]\w*+)++")
# `Pool pool;`, `const nn::Pool& pool =` and `Pool* pool(`, at the start of a statement.
VARIABLE = lazy_regex(
    r"(?m)^[ \t]*+(?:const )?(?P<type>[A-Za-z_][\w:]*+)(?:<[^;()\n]{0,100}>)?[ &*]++"
    r"(?P<name>[A-Za-z_]\w*+) *+[;=({]"
)
# `auto pool = std::make_unique<Pool>(`, and `std::shared_ptr<Pool> pool`.
POINTER = lazy_regex(
    r"\b(?P<name>\w++) = std::make_(?:unique|shared)<(?P<type>[\w:]++)>"
    r"|\b(?:unique|shared)_ptr<(?P<held>[\w:]++)> ++(?P<holder>\w++)"
)
METHOD = lazy_regex(r"(?<![\w.>])(\w++)(?:\.|->)(\w++)(?=\()")
LEFT_OUT = lazy_regex(r"\.\.|…|/[/*]|\bargs\b")
# A word that a type or a keyword stands before is being declared.
DECLARED = lazy_regex(
    r"(?:\b(?!(?:return|new|public|private|protected|const|else|case|throw|delete)\b)\w++[ \t]++"
    r"|(?<=[\w>])[*&]++ ++|(?<=[\w>]) [*&]++|> ++)(?=([A-Za-z_]\w*+))"
)
NAME = lazy_regex(r"(?<![\w.:>])[A-Za-z_]\w*+(?!::)")
# Short names are alike by chance.
MIN_LENGTH = 6
# A block that declares more names is a listing, in which some are alike by chance.
MAX_DECLARED = 40
# Every project has these, and so has every sample of its style guide.
ANYBODYS = frozenset(("detail", "details", "internal", "impl", "util", "utils", "test"))
STAND_IN = lazy_regex(r"\w+_NAME|[A-Z]|X{2,}\w*+")
IN_TESTS = lazy_regex(r"(?:^|/)(?:unit)?tests?/")
# Fewer files may only add to the namespace of another project.
MIN_FILES = 3
# Many files of other projects add to these.
DEPENDENCIES = frozenset(
    "std boost llvm mlir absl at c10 torch cv Eigen thrust pybind11 fmt".split()
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment or not evidence.complete or not document.blocks:
        return
    # Doxygen takes a block without a tag to be in the language of its file.
    tags = ("cpp", "") if document.language in ("cpp", "doxygen") else ("cpp",)
    shown = {
        snippet: NOT_CODE.sub(lambda match: blank(match[0]), snippet.code)
        for snippet in read_snippets(document)
        if snippet.language in tags and ";" in snippet.code
    }
    declared = {name for code in shown.values() for name in DECLARED.findall(code)}
    counts = Counter(word for code in shown.values() for word in re.findall(r"\w++", code))
    resolver = resolver_for("cpp", evidence)
    for snippet, code in shown.items():
        verdicts = (
            *_qualified(snippet, code, declared, resolver),
            *_methods(snippet, code, declared, resolver),
            *_undefined(snippet, code, declared, counts, evidence),
        )
        for verdict in verdicts:
            yield in_context(verdict, document, snippet)


def _qualified(
    snippet: Snippet, code: str, declared: set[str], resolver: Resolver
) -> Iterator[Verdict]:
    for match in QUALIFIED.finditer(code):
        parts = match[0].split("::")
        if (
            _is_own(parts, resolver)
            and declared.isdisjoint(parts[1:])
            and (parts[0] not in declared or parts[0].islower())
        ):
            result = resolver.mention(match[0], Origin(""))
            start = match.start() + match[0].rfind(result.missing)
            if result.state == "absent" and _may_be_added(parts, result.missing, resolver):
                reason = f"{match[0]} may be added by generated code or by another project"
                yield Undecided(snippet.offset(start), reason, match[0])
                continue
            yield _verdict(
                result, snippet.offset(start) if result.missing else 0, match[0], resolver
            )
            yield from _arguments(snippet, code, match.end(), match[0], result, resolver)


def _may_be_added(parts: list[str], name: str, resolver: Resolver) -> bool:
    """Anybody may add to a namespace, and one inside a dependency's is seldom the project's."""
    evidence = resolver.evidence
    renamed = evidence.ask(renamed_symbol, name)
    if renamed or evidence.ask(candidates, f"class {parts[-2]}"):
        return False
    paths = evidence.ask(candidates, f"namespace {parts[0]}")[:MIN_FILES]
    symbols = (s for outline in map(resolver.outline, paths) if outline for s in outline.symbols)
    outer = {s.scope[0] for s in symbols if s.scope[1:2] == (parts[0],)}
    return any(n in DEPENDENCIES and not evidence.ask(owns_namespace, n) for n in outer)


def _is_own(parts: list[str], resolver: Resolver) -> bool:
    evidence = resolver.evidence
    if parts[0] in ANYBODYS or STAND_IN.fullmatch(parts[-1]):
        return False
    if parts[0] in DEPENDENCIES and not evidence.ask(owns_namespace, parts[0]):
        return False
    if evidence.ask(candidates, f"class {parts[-2]}"):
        return len(parts) == 2 or bool(evidence.ask(candidates, f"namespace {parts[0]}"))
    return evidence.ask(owns_namespace, parts[0])


def _methods(
    snippet: Snippet, code: str, declared: set[str], resolver: Resolver
) -> Iterator[Verdict]:
    types: dict[str, set[str]] = {}
    for match in VARIABLE.finditer(code):
        types.setdefault(match["name"], set()).add(match["type"])
    pointees = {m["name"] or m["holder"]: {m["type"] or m["held"]} for m in POINTER.finditer(code)}
    for match in METHOD.finditer(code):
        # The arrow of a handle leads to another class than its own.
        known = (pointees if "->" in match[0] else types).get(match[1], set())
        if len(known) != 1:
            continue
        (type_,) = known
        parts = [*type_.split("::"), match[2]]
        if parts[-2] not in declared and _is_own(parts, resolver):
            written = "::".join(parts)
            if result := resolver.anchored_mention(written, Origin("")):
                # Another project's class may have the same name, and the code then calls it too.
                is_gone = result.missing == match[2] and not resolver.evidence.ask(words, match[2])
                if result.state == "found" or is_gone:
                    yield _verdict(result, snippet.offset(match.start(2)), written, resolver)
                    yield from _arguments(snippet, code, match.end(), written, result, resolver)


def _arguments(
    snippet: Snippet, code: str, opening: int, written: str, callee: Resolution, resolver: Resolver
) -> Iterator[Verdict]:
    """Only a class shows all overloads in one place. Those of a free function may be anywhere."""
    symbols = [definition.symbol for definition in callee.definitions]
    is_call = code.startswith("(", opening) and symbols and callee.state == "found"
    listed = split_list(snippet.code, opening, angles=True) if is_call else None
    if (
        not listed
        or not listed[0]
        or any(s.kind != "function" or s.parameters is None for s in symbols)
    ):
        return
    # Without its namespace, the class may be another project's of that name.
    scope = tuple(written.split("::")[:-1])
    if len(scope) == 1 or any(symbol.scope != scope for symbol in symbols):
        return
    if LEFT_OUT.search(snippet.code, opening, listed[1]):
        return
    count, name = len(listed[0]), symbols[0].name
    for parameters in (symbol.parameters or () for symbol in symbols):
        required = sum(p.default is None and not p.variadic for p in parameters)
        if required <= count and (count <= len(parameters) or any(p.variadic for p in parameters)):
            return
    start, witness = snippet.offset(opening - len(name)), place_of(callee.definitions[0], resolver)
    message = f"{name} has no overload that takes {count} argument{'s' * (count > 1)}"
    yield Contradicted("example/arguments", start, start + len(name), message, None, name, witness)


def _verdict(result: Resolution, start: int, written: str, resolver: Resolver) -> Verdict:
    if result.state == "found":
        return Holds(written)
    if result.state == "unknown":
        return Undecided(start, f"{written} {result.reason}", written)
    return unknown_api.missing(resolver, start, result.missing, written, result.definitions)


def _undefined(
    snippet: Snippet, code: str, declared: set[str], counts: Counter[str], evidence: Evidence
) -> Iterator[Verdict]:
    """A name that nothing defines, after a like one that the block declares and never uses."""
    own = {m[1]: m.end() for m in DECLARED.finditer(code) if not code.startswith("(", m.end(1))}
    if not own or len(own) > MAX_DECLARED:
        return
    for match in NAME.finditer(code):
        name = match[0]
        if name in declared or len(name) < MIN_LENGTH:
            continue
        line = code.rfind("\n", 0, match.start())
        earlier = [other for other, start in own.items() if start < line]
        in_order = undefined_name.sorted_words
        reordered = [other for other in earlier if in_order(other) == in_order(name)]
        unused = [other for other in earlier if counts[other] == 1]
        meant = undefined_name.like(name, reordered or unused)
        if meant and not _is_public(name, evidence):
            start = snippet.offset(match.start())
            message = f"{name} is never declared; did you mean {meant}?"
            yield Contradicted(
                undefined_name.RULE.id, start, start + len(name), message, meant, name
            )


def _is_public(name: str, evidence: Evidence) -> bool:
    """An example cannot mean a class that only tests define."""
    classes = evidence.ask(candidates, f"class {name}")
    return not all(map(IN_TESTS.search, classes)) if classes else bool(evidence.ask(words, name))


@Question
def owns_namespace(view: View, name: str) -> bool:
    """Projects open the namespaces of their dependencies too, but keep no headers under them."""
    paths = view.catalog(candidates).get(f"namespace {name}", ())
    if name in DEPENDENCIES:
        return sum(f"/include/{name}/" in f"/{path}" for path in paths) > len(paths) / 2
    return len(paths) >= MIN_FILES
