"""Whether a word stands in English prose, and not in code, a link, a formula or a credit."""

from docwitness_rules.checks.spelling.lexicon import facts_of, is_english
from docwitness_rules.checks.spelling.morphology import FUNCTION_WORDS
from docwitness_rules.checks.spelling.place import REACH, Word
from docwitness_rules.lazy_regex import lazy_regex

# What may stand between a word and the white space on each side of it: punctuation, emphasis, the
# rest of a hyphenated word, the bar of a table, an HTML tag, or the target of a link.
OPENING = lazy_regex(
    r"(?:.*(?:\||<\w+>|[a-z]{2}[,;]|[\u2013\u2014\u2026]))?[(\[\"'*\u201c\u2018\u00ab]*+"
    r"(?>[A-Za-z0-9]++-|[A-Za-z]++/)*+"
)
CLOSING = lazy_regex(
    r"((?>[-/][A-Za-z]++)*+)(?:\(e?s\))?[)\]\"'*.,;:!?\u201d\u00bb]*+"
    r"(?:(?:\||</?\w+>|[\u2013\u2014\u2026]|\\n|(?<=\])[(\[]|(?<=,)[a-z]{2}).*)?"
)
# After one of these commands comes a name.
NAMES_NEXT = lazy_regex(
    r"(?:[@\\](?:[pca]|t?param(?: ?\[[^\]]*\])?|ref|subpage|cite|sa|see|class|struct|enum|fn|var"
    r"|file|namespace|(?:def|in|addto)group|(?:sub)*section|page|anchor|copydoc|retval|def)"
    r"|:(?:param|type|arg|[ic]?var|raises?)(?: [^\s:]+)?)\s+\Z"
)
NOT_PROSE_LINE = lazy_regex(
    # Code and commands.
    r"\s*+(?:>>>|\.\.\. |\$ |%\w|#\s*(?:include|define|if|pragma)|(?:from \S+ )?import [\w., ]+$"
    r"|(?:cd|git|sudo) [a-z]|\S*+ ?(?:pip3?|conda|apt|apt-get|brew|npm) install"
    # Directives to test tools and linters.
    r"|[A-Z][A-Z0-9_]*-(?:NEXT|SAME|DAG|NOT|LABEL)|RUN:|REQUIRES:|expected-\w+|\+build|go:\w"
    r"|(?:pylint|type|noqa|mypy|fmt|ruff|pyright|flake8|isort|cspell|spell-checker):|NOLINT|-\*-"
    # Targets and directives of reST, but for those that hold a sentence.
    r"|\.\. (?:_|\||(?!note|warning|seealso|tip|important)[\w:-]+::)"
    # Credits and citations.
    r"|(?i:[@\\:]?(?:authors?|copyright|maintainers?|signed-off-by|co-authored-by)\b)|SPDX-"
    r"|(?:title|journal|booktitle|publisher)\s*=)"
)
# A whole line of commented-out code.
_STATEMENTS = {
    "assignment": r"\S++(?: \S++)? [-+*|]?= .*[;(,)\]]",
    "declaration": r"\S++ \S+;",
    "variable": r"(?:const |static |unsigned )*(?:int|float|double|bool|char|auto|void) \S++",
    "call": r"[\w.:>-]++\(.*\)",
    "definition": r"(?:def|class) \w++[(:].*",
    "loop": r"for \S++ in \S+:",
    "condition": r"(?:if|elif|while) \S+(?: (?:and|or|not|is|in|[=!<>]=?) \S+)*:",
    "return": r"return \S++",
    "command with a flag": r"[\w./-]++(?: [\w./-]++)? --[a-z].*",
    "end of a statement": r".*(?:(?<![a-z]{2});|\) ?\{| << .*(?:;|<<.*))",
}
STATEMENT = lazy_regex(rf"\s*+(?:{'|'.join(_STATEMENTS.values())})\s*")
TRAILING_COMMENT = lazy_regex(r" (?:#|//) ")
# What the page model has no element for, left open before the word.
_HTML_CODE = r"<(?:code|tt|pre)>[^<]*+"
_HTML_TAG = r"<\w++ [^<>\n=]*+=[^<>\n]*+"
_JAVADOC_TAG = r"\{@\w++\s(?>[^{}]|\{[^{}]*+\})*+"
_LATEX = r"\\[(\[] [^\\]*+|\\\w++\{[^{}]*+"
_LINK_LABEL = r"\][(\[][^)\]\n]*+"
STILL_OPEN = lazy_regex(rf"(?:{_HTML_CODE}|{_HTML_TAG}|{_JAVADOC_TAG}|{_LATEX}|{_LINK_LABEL})\Z")
EARLIER_PARAGRAPHS = lazy_regex(r"(?s:.*)\n[ \t]*+\n")
# The commonest words of French, Spanish, Portuguese, Italian, German and Dutch that English lacks.
FOREIGN = frozenset(
    """le la les des du une est et pour avec dans qui que sur ce cette el los las del una es por con
    se de em um uma não il di che della der das und ist ein eine nicht mit für von zu wird den dem
    het een van voor niet""".split()
)
# Bounds the search for the start of a paragraph, which may be a whole file.
PARAGRAPH_REACH = 4 * REACH
# A listed name that is used more often is also a word: `Basic`.
COMMONEST_NAME = 300
# A line is foreign with this many unknown words, and this share: typos come one or two to a line.
FOREIGN_WORDS, FOREIGN_SHARE = 3, 0.4


def is_prose(word: Word) -> bool:
    return looks_like_prose(word) and not is_marked_up(word)


def looks_like_prose(word: Word) -> bool:
    """By its surroundings alone. Reading the markup costs far more, and seldom speaks against."""
    return _stands_free(word) and not (_is_code(word) or _is_foreign(word))


def _stands_free(word: Word) -> bool:
    """Whether it is no part of an identifier, a path, an address or encoded data."""
    left = word.line_before.rpartition(" ")[2].rpartition("\t")[2]
    right = word.line_after.partition(" ")[0].partition("\t")[0]
    closing = CLOSING.fullmatch(right)
    # One slash joins alternatives, and two make a path.
    return bool(closing and OPENING.fullmatch(left) and (left + closing[1]).count("/") < 2)


def _is_code(word: Word) -> bool:
    if TRAILING_COMMENT.search(word.line_before):
        return False
    # What follows a doctest is its output.
    if ">>> " in _paragraph_before(word):
        return True
    line = word.line_before + word.text + word.line_after
    return bool(
        NOT_PROSE_LINE.match(line)
        or STATEMENT.fullmatch(line)
        or NAMES_NEXT.search(word.line_before)
    )


def is_marked_up(word: Word) -> bool:
    """Whether it lies in a code span, a formula, a link's target or a tag."""
    return word.is_verbatim() or bool(STILL_OPEN.search(_paragraph_before(word)))


def _paragraph_before(word: Word) -> str:
    before = word.passage.text[max(word.start - PARAGRAPH_REACH, 0) : word.start]
    earlier = EARLIER_PARAGRAPHS.match(before)
    return before[earlier.end() :] if earlier else before


def _is_foreign(word: Word) -> bool:
    others = word.words_of_line
    english = len(FUNCTION_WORDS.intersection(others) - {"in", "an"})
    unseen = {other for other in others if not is_english(other) and facts_of(other).in_prose < 3}
    # English borrows accented words, and one of them among English ones shows nothing.
    if len(unseen) == 1 and not min(unseen).isascii() and len(others) > 1:
        unseen.clear()
    least = FOREIGN_WORDS if english else 1
    return len(FOREIGN.intersection(others)) > english or len(unseen) >= max(
        least, FOREIGN_SHARE * len(others)
    )


def is_a_name(word: Word) -> bool:
    """Capitalised, and listed as a name or standing beside one."""
    if not word.text.istitle():
        return False
    if facts_of(word.text.lower()).proper or word.next == "et":
        return True
    beside = [other.lower() for other in (word.previous, word.next) if other.istitle()]
    return any(map(_may_be_a_name, beside)) or (word.previous == "by" and bool(beside))


def _may_be_a_name(word: str) -> bool:
    return facts_of(word).uses < COMMONEST_NAME and (facts_of(word).proper or not is_english(word))
