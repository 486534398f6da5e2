"""Parses blocks of JSON, TOML and YAML that plainly mean to be whole, and reads shell blocks."""

import re
from collections.abc import Callable, Iterator

from docwitness_rules.checks.example.context import in_context
from docwitness_rules.checks.example.rules import shell
from docwitness_rules.checks.example.rules.syntax import at_line
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.snippets import read_snippets
from docwitness_rules.verdicts import Holds, Undecided, Verdict

STRING = lazy_regex(r'"(?>[^"\\\n]++|\\.)*+"')
# Ellipses, placeholders, templates and the marks of a diff.
PARTIAL = lazy_regex(r"(?m)\.\.|…|<[^<>\n]++>|\{\{|\{%|\$[\w{(]|^\+|^--8<--|\betc\b|@\w++@")
# A reference that gives types or alternatives where the values would stand.
SCHEMA = lazy_regex(
    r"(?m)[:=] (?:(?:int|integer|float|str|string|bool|boolean)\b"
    r"|[\[(](?i:required|optional)|\S++ \| |[A-Z_]{3,}+ *+(?:[,}]|$))"
)
# Comments and bare words make it a sketch, and Python's literals make it a printed dictionary.
NOT_JSON = lazy_regex(r"//|/\*|#|\||\b(?!true\b|false\b|null\b)[A-Za-z_]")
TOML_START = lazy_regex(r"""(?>#.*+\s++)*+(?:\[|[\w."-]++ *+=)""")
YAML_START = lazy_regex(r"(?>#.*+\s++|---\s++)*+(?:- )?[\w.-]++:\s")
# A word processor closed it with another kind of quote than it was opened with.
MIXED_QUOTES = lazy_regex(
    r"""(?m)^[^'"#\n]*+(?:'[^'\n\u2018\u2019]*+[\u2018\u2019]"""
    r"""|"[^"\n\u201c\u201d]*+[\u201c\u201d])[ \t]*+$"""
)
# Each token costs PyYAML as much as there are brackets open.
MAX_YAML_DEPTH = 100
# The row and the cause of a fault. A reader raises `ValueError` for a block that is not whole.
Fault = tuple[int, str] | None


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment or not any(block.tag.lower() in TAGS for block in document.blocks):
        return
    for snippet in read_snippets(document):
        if snippet.kind != "block" or snippet.language not in READERS:
            continue
        if snippet.language == "shell" and document.language != "python":
            for fault_found in shell.check(snippet, document):
                yield in_context(fault_found, document, snippet)
        name, read = READERS[snippet.language]
        try:
            if "\\" in snippet.code and document.language == "python":
                raise ValueError("a docstring's escapes are not those of the example")
            fault = read(snippet.code)
        except (ValueError, RecursionError):
            yield Undecided(snippet.start, f"the block is not {name}, but may be a fragment")
            continue
        if fault is None:
            yield Holds()
            continue
        rows = snippet.code.split("\n")
        row = min(fault[0], len(rows) - 1)
        if SCHEMA.search(rows[row]):
            yield Undecided(snippet.start, f"the block is not {name}, but may be a schema")
            continue
        finding = at_line(
            snippet.lines[row], rows[row], f"the block is not valid {name}: {fault[1]}"
        )
        yield in_context(finding, document, snippet)


def _json(code: str) -> Fault:
    import json

    try:
        json.loads(code, strict=False)
    except json.JSONDecodeError as error:
        bare = STRING.sub('""', code)
        is_whole = code[:1] + code.rstrip()[-1:] in ("{}", "[]") and error.msg != "Extra data"
        if not is_whole or PARTIAL.search(bare) or NOT_JSON.search(bare):
            raise
        # Interpreters differ in where they put a trailing comma, and in what they call it.
        before, after = (
            code[: error.pos + 1].rstrip("]}").rstrip(),
            code[error.pos :].lstrip(", \t\n"),
        )
        if before.endswith(",") and after.startswith(("]", "}")):
            return before.count("\n"), "a comma stands before the closing bracket"
        return error.lineno - 1, error.msg.removesuffix(" at")
    return None


def _toml(code: str) -> Fault:
    import tomllib

    try:
        tomllib.loads(code)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        # One block often shows a key several times, as alternatives. TOML 1.1 lets inline tables
        # span lines.
        is_allowed = cause.startswith("Cannot") or (
            re.search(r"(?m)[{,][ \t]*+$", code) and "{" in code
        )
        if is_allowed or PARTIAL.search(STRING.sub('""', code)) or not TOML_START.match(code):
            raise
        line = re.search(r"line (\d+)", place)
        return int(line[1]) - 1 if line else code.count("\n"), cause
    return None


def _yaml(code: str) -> Fault:
    import yaml

    try:
        # Events only: tags and anchors may be defined elsewhere.
        depth = 0
        for event in yaml.parse(code, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise ValueError("it nests too deeply")
    except yaml.MarkedYAMLError as error:
        if PARTIAL.search(code) or not YAML_START.match(code) or not error.problem_mark:
            raise ValueError from error
        return error.problem_mark.line, error.problem or ""
    except yaml.YAMLError as error:
        raise ValueError from error
    return None


def _shell(code: str) -> Fault:
    for match in MIXED_QUOTES.finditer(code):
        if code.count("'" if match[0].rstrip()[-1] in "\u2018\u2019" else '"') % 2:
            return code.count("\n", 0, match.start()), "a typographic mark cannot close a quote"
    return None


READERS: dict[str, tuple[str, Callable[[str], Fault]]] = {
    "json": ("JSON", _json),
    "toml": ("TOML", _toml),
    "yaml": ("YAML", _yaml),
    "shell": ("shell", _shell),
}
TAGS = frozenset((*READERS, "yml", "sh", "bash", "zsh", "console"))
