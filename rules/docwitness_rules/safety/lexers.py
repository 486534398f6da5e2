"""Where a language's own lexer or grammar shows comments and documentation.

The readers skim for speed and may be wrong. These are slow, so only files with a fix get here.
"""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

from docwitness_rules.languages import LANGUAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.safety.excerpts import python_lines
from docwitness_rules.text.cpp_strings import DOC_DELIMITER

T = TypeVar("T")
Span = tuple[int, int]

# Of processor time for one file. On broken code, the time that lexers need grows quadratically.
MAX_SECONDS = 3
TOKENS_BETWEEN_CLOCKS = 16
CHUNK_BYTES = 512
DOCSTRING_OPENING = lazy_regex(r"[rRuU]?[\"']")
F_STRING_OPENING = lazy_regex(r"(?i)(?:r?[ft]|[ft]r)[\"']")
# A `doc` may also be a document of XML or JSON.
DATA_DELIMITER = lazy_regex(r"(?i)xml|json|ya?ml|html|toml")
SPACES = lazy_regex(r"\n ( {100,})(?= )")
LINE_COMMENT = lazy_regex(r"//[^\n\\\0]*+")
ONLY_LINE_COMMENTS = lazy_regex(rf"(?> ++|[\t\n]|{LINE_COMMENT.pattern})*+")
CPP_OPENING = lazy_regex(r'/[/*]|"')
NOT_ASCII = lazy_regex(r"[^\0-\x7f]")


def comment_spans(language: str, text: str) -> Iterator[Span]:
    """In order, and as far as the text can be lexed. Neighbouring comments may be one span."""
    start = end = 0
    for span in _comments(language, text):
        if span[0] > end:
            yield from [(start, end)] if end else ()
            start = span[0]
        end = span[1]
    yield from [(start, end)] if end else ()


def _comments(language: str, text: str) -> Iterator[Span]:
    lexer = LANGUAGES[language].lexer
    if lexer is None:
        return iter(())
    if lexer in OWN:
        return OWN[lexer](text)
    from docwitness_rules.safety.highlighters import read_tokens

    return filter(None, _in_time(read_tokens(lexer, text)))


def _timer() -> Callable[[], bool]:
    deadline = time.thread_time() + MAX_SECONDS
    return lambda: time.thread_time() > deadline


def _in_time(tokens: Iterable[T]) -> Iterator[T]:
    """Reading the clock costs as much as lexing a token, so it is not read for each."""
    is_late = _timer()
    for number, token in enumerate(tokens):
        if number % TOKENS_BETWEEN_CLOCKS == 0 and is_late():
            return
        yield token


def _of_python(text: str) -> Iterator[Span]:
    """Comments, and strings that are a statement of their own. `tokenize` executes nothing."""
    import tokenize

    lines = python_lines(text)
    # Of the lines that the tokenizer has had. It counts them from 1.
    starts = [0]

    def next_line() -> str:
        start, line = next(lines, (len(text), ""))
        starts.append(start)
        return line

    def span(token: tokenize.TokenInfo) -> Span:
        return starts[token.start[0]] + token.start[1], starts[token.end[0]] + token.end[1]

    opens_statement = True
    # A string that opens a statement, and the comment after it, until the next token shows more.
    waiting: list[Span] = []
    try:
        for token in _in_time(tokenize.generate_tokens(next_line)):
            if token.type == tokenize.ERRORTOKEN or _ends_in_a_field(token.string):
                return
            if token.type == tokenize.COMMENT and waiting:
                waiting.append(span(token))
            elif token.type == tokenize.COMMENT:
                yield span(token)
            elif token.type == tokenize.NEWLINE:
                yield from waiting
                opens_statement, waiting = True, []
            elif token.type not in (tokenize.NL, tokenize.INDENT, tokenize.DEDENT):
                is_doc = opens_statement and DOCSTRING_OPENING.match(token.string)
                opens_statement, waiting = False, [span(token)] if is_doc else []
    except (tokenize.TokenError, SyntaxError):
        return


def _ends_in_a_field(token: str) -> bool:
    """Before Python 3.12, the tokenizer ends an f-string at a quote inside its braces."""
    depth = 0
    for braces in re.findall(r"\{+|\}", token) if F_STRING_OPENING.match(token) else ():
        if braces == "}":
            depth = max(depth - 1, 0)
        elif depth or len(braces) % 2:
            depth += len(braces) if depth else 1
    return depth > 0


def _of_cpp(text: str) -> Iterator[Span]:
    # Most excerpts have no code, and loading the grammar would take longer than checking the file.
    if ONLY_LINE_COMMENTS.fullmatch(text):
        return (comment.span() for comment in LINE_COMMENT.finditer(text))
    return _by_cpp_grammar(text)


def _by_cpp_grammar(text: str) -> Iterator[Span]:
    import tree_sitter_cpp
    from tree_sitter import Language, Parser, Range

    # One byte a character, so that offsets stay as they are.
    data, is_late = (text if text.isascii() else NOT_ASCII.sub("x", text)).encode(), _timer()
    # An excerpt is mostly spaces, which the parser would step through one by one.
    cuts = [0, *(offset for gap in SPACES.finditer(text) for offset in gap.span(1)), len(text)]
    spans = list(zip(cuts[::2], cuts[1::2], strict=True))
    ranges = [Range((0, start), (0, end), start, end) for start, end in spans]
    parser = Parser(Language(tree_sitter_cpp.language()), included_ranges=ranges)
    tree = parser.parse(lambda at, _: b"" if is_late() else data[at : at + CHUNK_BYTES])
    if is_late():
        return
    end = 0
    for opening in chain.from_iterable(CPP_OPENING.finditer(text, *span) for span in spans):
        if opening.start() >= end:
            node = tree.root_node.descendant_for_byte_range(*opening.span())
            if node and node.type == "comment":
                end = node.end_byte
                yield node.start_byte, end
            elif node and node.parent and _is_docstring(node.parent):
                end = node.parent.end_byte
                contents = (n for n in node.parent.children if n.type.endswith("string_content"))
                yield from (content.byte_range for content in contents)


def _is_docstring(literal: Any) -> bool:
    """By its delimiter, or as a later argument of a binding. A name alone shows too little."""
    if literal.type not in ("string_literal", "raw_string_literal"):
        return False
    delimiter = literal.child_by_field_name("delimiter")
    if delimiter and DOC_DELIMITER.fullmatch(delimiter.text.decode()):
        return not DATA_DELIMITER.search(delimiter.text.decode())
    argument = literal.parent if literal.parent.type == "concatenated_string" else literal
    if argument.parent.type != "argument_list" or not argument.prev_named_sibling:
        return False
    # Straight after the name comes the function or a value.
    if argument.prev_named_sibling.type == "string_literal":
        return False
    function = argument.parent.parent.child_by_field_name("function")
    method = function and function.child_by_field_name("field")
    return bool(method and re.fullmatch(rb"def(?:_\w+)?", method.text))


def _of_yaml(text: str) -> Iterator[Span]:
    """The scanner drops comments, so they are what lies between its tokens."""
    import yaml

    end = 0
    tokens: Iterator[Any] = yaml.scan(text, yaml.SafeLoader)
    try:
        for token in _in_time(tokens):
            if "#" in text[end : token.start_mark.index]:
                yield end, token.start_mark.index
            end = max(end, token.end_mark.index)
    except yaml.YAMLError:
        return


# Where Pygments misreads too much, or is too slow.
OWN: dict[str, Callable[[str], Iterator[Span]]] = {
    "cpp": _of_cpp,
    "python": _of_python,
    "yaml": _of_yaml,
}
