"""Comments by the lexers of Pygments, for the languages that have no faster one."""

import functools
import re
from collections.abc import Iterator
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, String, Text

# What these lexers misread: here-documents, escaped spaces, Make's `define` and continued lines,
# CMake's escaped quotes, and the comments that Go compiles (cgo) or compares with an example's
# output. Nothing after it is shown to be a comment.
HERE_DOCUMENT = r"(?<!<)<<(?!<)-? *['\"\\]?[A-Za-z_]"
ESCAPED_SPACE = r"\\[ \t]#"
MISREAD = {
    "bash": rf"{HERE_DOCUMENT}|{ESCAPED_SPACE}",
    "docker": rf"{HERE_DOCUMENT}|{ESCAPED_SPACE}",
    "make": rf"(?m)^(?:\w+ )?define\b|\\\n\s*#|{ESCAPED_SPACE}",
    "go": r'\A(?=(?s:.*)\nimport "C")|(?i:(?://|/\*)\s*+(?:unordered )?output:)',
    "cmake": r'\\"',
}
# Pygments files these under comments.
DIRECTIVES = Comment.Preproc, Comment.PreprocFile, Comment.Hashbang
C_STRING = r'"(?>[^"\\\n]|\\.)*+"'
DOC_FIELD = r"(?i:description|summary|doc(?:umentation)?)\s*=\s*"
CODE = r'\w++|[^"/\[\w]++'


class MlirLexer(RegexLexer):
    """As much of MLIR's lexical grammar as tells comments from strings. Pygments has none."""

    tokens: ClassVar = {
        "root": [
            (r"//.*", Comment),
            (C_STRING, String),
            (r"\[\{(?s:.*?)\}\]", String),
            (r'[^"/\[]+|[/\[]', Text),
        ]
    }


class TableGenLexer(RegexLexer):
    """The same for TableGen. Pygments' own takes a description for C++."""

    tokens: ClassVar = {
        "root": [
            (r"//.*", Comment),
            (r"/\*", Comment, "comment"),
            (
                rf"({DOC_FIELD})({C_STRING}|\[\{{(?s:.*?)\}}\])",
                bygroups(Text, Comment),  # type: ignore[no-untyped-call]
            ),
            (rf"{C_STRING}|\[\{{(?s:.*?)\}}\]", String),
            (rf"(?:{CODE})(?>(?!{DOC_FIELD})(?:{CODE}))*+|[/\[]", Text),
        ],
        "comment": [
            (r"/\*", Comment, "#push"),
            (r"\*/", Comment, "#pop"),
            (r"[^*/]+|[*/]", Comment),
        ],
    }


OWN = {"mlir": MlirLexer, "tablegen": TableGenLexer}


def read_tokens(name: str, text: str) -> Iterator[tuple[int, int] | None]:
    """The span of each comment, and None for any other token, up to the first error."""
    misread = re.search(MISREAD[name], text) if name in MISREAD else None
    readable = text[: misread.start() if misread else None] + "\n"
    lexer: Any = OWN[name]() if name in OWN else get_lexer_by_name(name)
    for start, kind, value in lexer.get_tokens_unprocessed(readable):
        if kind in Error:
            return
        yield (start, start + len(value)) if _is_comment(kind) else None


@functools.cache
def _is_comment(kind: Any) -> bool:
    is_directive = any(kind in directive for directive in DIRECTIVES)
    return (kind in Comment and not is_directive) or kind in String.Doc
