"""Splits TableGen into tokens, after LLVM's "TableGen Programmer's Reference"."""

from itertools import accumulate

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import blanked
from docwitness_rules.text.slash_comments import CODE_FIELD, COMMENT

_STRING = r'"(?>[^"\\\n]++|\\.)*+"?'
_DIRECTIVE = r"#(?:ifdef|ifndef|define|else|endif)\b[^\n]*+"
# A name may begin with digits, as `1DTensorOf` does.
_WORD = r"[$!]?\w++|[-+]\d++"
# Half of all tokens go to C++ and to rewrite patterns, which no check reads.
_CPP_FIELDS = (
    r"builders|methods|extra\w*(?:Declarations?|Definitions?)|constructor|dependentDialects"
    r"|has(?:Folder|Verifier|RegionVerifier|Canonicaliz\w++)|llvmBuilder|mlirBuilder|availability"
)
# `in` and `{` follow a `let` around other statements; a keyword follows a lost semicolon.
_TO_THE_END = (
    rf"""(?>{CODE_FIELD}|{_STRING}|{COMMENT}|[^;{{}}"\[/\w]++|(?!(?:in|let|def)\b)\w++|[\[/])*+;"""
)
_UNREAD = rf"(?:let\s++(?:{_CPP_FIELDS})\s*+=|def\s*+:\s*+Pat(?:tern)?\s*+<){_TO_THE_END}"
TOKEN = lazy_regex(
    rf"((?>\s++|{COMMENT}|{_DIRECTIVE}|{_UNREAD})*+)({_WORD}|{CODE_FIELD}|{_STRING}|\.\.\.|\S|\Z)"
)
NESTED_COMMENT = lazy_regex(r"/\*(?>[^*/]++|\*(?!/)|/(?!\*))*+/\*")
COMMENT_MARK = lazy_regex(r"/\*|\*/")
PREPROCESSED = lazy_regex(rf"{CODE_FIELD}|{_STRING}|//[^\n]*+|/\*|{_DIRECTIVE}|;")
_GAP = rf"(?>\s++|{COMMENT}|{_DIRECTIVE})*+"
_DEFINES_NOTHING = (
    rf'[^\w"\[/$!#]++|{CODE_FIELD}|{_STRING}|{COMMENT}|{_DIRECTIVE}|[$!]\w*+|[\[/#]'
    r"|(?!(?:def(?:m|var|set)?|(?:multi)?class|foreach|if)\b)\w++"
)
_CLASS = rf"(?:multi)?(class){_GAP}(\w*+)"
_PLAIN_VALUE = rf"(?:def(?:var)?\b|defset[^=;]{{0,200}}>){_GAP}(\w*+)(?={_GAP}[:;{{=])"
# Any other keyword may compute names.
DEFINITION = lazy_regex(rf"(?>{_DEFINES_NOTHING})*+(?:{_CLASS}|{_PLAIN_VALUE}|(\w++)|\Z)")
# Stands for the names that loops, multiclasses and pasting make.
COMPUTED = "#"
END = ""


def read_tokens(text: str) -> tuple[list[str], list[int]]:
    """The tokens and their offsets. The last one is `END`."""
    # For each token: nothing, the gap before it, and itself.
    pieces = TOKEN.split(_preprocessed(text))
    tokens, starts = pieces[2::3], list(accumulate(map(len, pieces)))[1::3]
    count = tokens.index(END) + 1
    return tokens[:count], starts[:count]


def defined_names(text: str) -> set[str]:
    """Without parsing, so with a few too many. A class is listed as `class Name`."""
    return {
        f"class {class_name}" if is_class else COMPUTED if other else name
        for is_class, class_name, name, other in DEFINITION.findall(_preprocessed(text))
    } - {""}


def _preprocessed(text: str) -> str:
    is_plain = "#else" not in text and not NESTED_COMMENT.search(text)
    return text if is_plain else blanked(text, _skipped(text))


def _skipped(text: str) -> list[tuple[int, int]]:
    """Block comments, and the branches that are not read.

    We do not know what a build defines, so of each condition the first branch with a statement is
    read. That is right for include guards, and keeps the ops that only some builds have.
    """
    spans: list[tuple[int, int]] = []
    # For each open condition, how many statements there were before it.
    conditions: list[int] = []
    statements = position = skipped_depth = skipped_from = 0
    while mark := PREPROCESSED.search(text, position):
        position = _comment_end(text, mark.end()) if mark[0] == "/*" else mark.end()
        if mark[0] == "/*" and not skipped_depth:
            spans.append((mark.start(), position))
        elif mark[0][0] in ';"':
            statements += 1
        elif mark[0].startswith("#if"):
            conditions.append(statements)
        elif mark[0].startswith("#else") and conditions and not skipped_depth:
            if statements > conditions[-1]:
                skipped_depth, skipped_from = len(conditions), position
        elif mark[0].startswith("#endif") and conditions:
            if len(conditions) == skipped_depth:
                spans.append((skipped_from, mark.start()))
                skipped_depth = 0
            conditions.pop()
    return [*spans, (skipped_from, len(text))] if skipped_depth else spans


def _comment_end(text: str, position: int) -> int:
    depth = 1
    for mark in COMMENT_MARK.finditer(text, position):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)
