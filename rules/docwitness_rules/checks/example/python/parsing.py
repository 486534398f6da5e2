"""Parses examples with Python's own parser, and saves what it can of those that it refuses."""

import ast
import functools
import re
import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from docwitness_rules.code.python.statements import STATEMENT, is_complete, masked
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.notebooks import MAGIC
from docwitness_rules.text.snippets import Snippet

# These go on with the statement above them, though they are not indented.
CLAUSE = lazy_regex(r"[ \t]|(?:else|elif|except|finally)\b")
BLOCK_HEAD = lazy_regex(r"(?m):[ \t]*+$|^(?:if|try|for|while)\b")
# Joining more prompts than this would cost the square of their number.
MAX_JOINED = 200


class Parsed(NamedTuple):
    snippet: Snippet
    statements: list[ast.stmt]
    # The snippet's code, line by line.
    rows: list[str]
    error: SyntaxError | None = None
    # The code that did not parse, which may define any name in it.
    unread: str = ""
    # The first line that goes on with a statement under a prompt that starts a new one.
    wrong_prompt: int | None = None

    def offset(self, line: int, column: int) -> int:
        """The parser counts lines from 1, and columns in bytes."""
        row = self.rows[line - 1]
        column = column if row.isascii() else len(row.encode()[:column].decode(errors="ignore"))
        return self.snippet.lines[line - 1] + column

    def start(self, node: ast.expr | ast.stmt | ast.keyword | ast.alias | ast.arg) -> int:
        return self.offset(node.lineno, node.col_offset)

    def end(self, node: ast.expr | ast.stmt) -> int:
        return self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0)


def parse_all(snippets: list[Snippet]) -> list[Parsed]:
    """The Python among them. A block without a tag counts if all of it parses."""
    with warnings.catch_warnings(action="ignore"):
        return list(_parse_all(snippets))


def parse(code: str) -> list[ast.stmt] | SyntaxError:
    with warnings.catch_warnings(action="ignore"):
        return _parse(code)


def _parse_all(snippets: list[Snippet]) -> Iterator[Parsed]:
    for is_doctest, run in groupby(snippets, lambda snippet: snippet.kind == "doctest"):
        if is_doctest:
            yield from _doctests(list(run))
            continue
        for snippet in run:
            if snippet.language in ("python", ""):
                parsed = _parsed(snippet)
                if not parsed.error or (snippet.language and snippet.kind != "span"):
                    yield parsed


def _parse(code: str) -> list[ast.stmt] | SyntaxError:
    try:
        # The parser ends a line at a carriage return too, which the document does not.
        return ast.parse(code.replace("\r", " ")).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("cannot be parsed")


# Examples repeat their imports and their inputs, and pages repeat examples. Nothing changes these.
_parse_once = functools.lru_cache(2**10)(_parse)


def _doctests(snippets: list[Snippet]) -> Iterator[Parsed]:
    """Many projects put `>>>` before every line, or before the first line of a statement alone."""
    waiting = snippets[::-1]
    while waiting:
        snippet, wrong_prompt = _with_bare_lines(waiting.pop()), None
        while waiting and len(snippet.lines) < MAX_JOINED and _goes_on(snippet, waiting[-1]):
            more = _with_bare_lines(waiting.pop())
            if wrong_prompt is None and masked(more.code, 0).strip():
                wrong_prompt = more.start
            code, lines = f"{snippet.code}\n{more.code}", snippet.lines + more.lines
            snippet = snippet._replace(code=code, lines=lines, output=more.output)
        parsed = _parsed(snippet)
        yield parsed if wrong_prompt is None else parsed._replace(wrong_prompt=wrong_prompt)


@functools.lru_cache(2**10)
def _is_open(code: str) -> bool:
    code = masked(code, 0).rstrip()
    last = code.rpartition("\n")[2]
    return not is_complete(code) or code.endswith(":") or last.lstrip().startswith("@")


def _goes_on(snippet: Snippet, following: Snippet) -> bool:
    if snippet.output or snippet.passage is not following.passage:
        return False
    is_blank = not following.code.strip() or following.code.startswith("#")
    in_block = snippet.code.rpartition("\n")[2][:1] in " \t#" and len(snippet.lines) > 1
    in_string = snippet.code.count('"""') % 2 or snippet.code.count("'''") % 2
    may_continue = CLAUSE.match(following.code) or (is_blank and in_block)
    continues = in_string or (may_continue and BLOCK_HEAD.search(masked(snippet.code, 0)))
    return bool(continues) or _is_open(snippet.code)


def _with_bare_lines(snippet: Snippet) -> Snippet:
    """What seems to be the output of an unfinished statement is the rest of it."""
    if not snippet.output or not _is_open(snippet.code):
        return snippet
    code, lines, position = snippet.code, list(snippet.lines), snippet.end + 1
    rest = snippet.output.split("\n")[::-1]
    in_block = code.rstrip().endswith(":")
    while rest and len(lines) < MAX_JOINED and (in_block or _is_open(code)):
        lines.append(position)
        position += len(rest[-1]) + 1
        code += "\n" + rest.pop()
    return snippet._replace(code=code, lines=tuple(lines), output="\n".join(rest[::-1]))


def _parsed(snippet: Snippet) -> Parsed:
    code = snippet.code
    if snippet.kind == "doctest" and code.startswith(" ") and "\n" not in code:
        snippet = snippet._replace(code=code.lstrip(), lines=(snippet.end - len(code.lstrip()),))
        code = snippet.code
    rows = code.encode(errors="replace").decode().split("\n")
    result = _parse_once(code)
    if isinstance(result, SyntaxError) and snippet.language and MAGIC.search(code):
        code = MAGIC.sub(lambda magic: magic[1] + "0" + re.sub(".", " ", magic[2][1:]), code)
        result = _parse(code)
    if not isinstance(result, SyntaxError):
        return Parsed(snippet, result, rows)
    statements, unread, line = [], [], 0
    for part in _top_level_parts(code) if snippet.language else ():
        saved = _parse(part)
        if isinstance(saved, SyntaxError):
            unread.append(part)
        else:
            statements += [ast.increment_lineno(statement, line) for statement in saved]
        line += part.count("\n")
    return Parsed(snippet, statements, rows, result, "".join(unread))


def _top_level_parts(code: str) -> list[str]:
    starts, decorated = [0], False
    for statement in STATEMENT.finditer(masked(code, 0)):
        if not CLAUSE.match(statement[0]):
            starts += [] if decorated else [statement.start()]
            decorated = statement[0].startswith("@")
    return [code[start:end] for start, end in zip(starts, [*starts[1:], len(code)], strict=True)]
