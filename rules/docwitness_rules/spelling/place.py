"""A word in its place, and whether that place is English prose."""

import re

from docwitness_rules.readers.parts import Prose
from docwitness_rules.spelling.lexicon import BREAK, entry, is_in_use

# How far we look to each side, so that a huge line costs no more than its words.
REACH = 240

# What may stand between a word and the white space on each side of it.
OPENING = re.compile(
    r"(?:.*(?:\||<\w+>|[a-z]{2}[,;]|\u2014))?[-(\[\"'*\u201c\u2018]*(?:[A-Za-z0-9]+-|[A-Za-z]+/)*"
)
CLOSING = re.compile(
    r"(?:-[A-Za-z]+|/[A-Za-z]+)*(?:\(e?s\))?[)\]\"'*.,;:!?\u201d\u2019]*"
    r"(?:(?:\||</?\w+>|\u2014|\\n|(?<=\])[(\[]|(?<=,)[a-z]{2}).*)?"
)
# After one of these commands or keywords comes a name.
NAMES_NEXT = re.compile(
    r"(?:[@\\](?:[pca]|t?param(?: ?\[[^\]]*\])?|ref|subpage|cite|sa|see|class|struct|enum|fn|var"
    r"|file|namespace|(?:def|in|addto)group|(?:sub)*section|page|anchor|copydoc|retval|def)"
    r"|:(?:param|type|arg|[ic]?var|raises?)(?: [^\s:]+)?|\b(?:pip3?|conda|apt|apt-get|brew) install.*"
    r"|^\s*(?:from|import|cd|git|sudo|\$)(?: \S+)?(?= \Z)(?<!from))\s+\Z"
)
NOT_PROSE_LINE = re.compile(
    r"\s*(?:>>>|\.\.\. |\$ |%\w|#\s*(?:include|define|if|pragma)|(?:from \S+ )?import [\w., ]+$"
    r"|[A-Z][A-Z0-9_]*-(?:NEXT|SAME|DAG|NOT|LABEL)|RUN:|REQUIRES:|expected-\w+|\+build|go:\w"
    r"|(?:pylint|type|noqa|mypy|fmt|ruff|pyright|flake8|isort|cspell|spell-checker):|NOLINT"
    r"|\.\. (?:_|\||(?!note|warning|seealso|tip|important)[\w:-]+::)|SPDX-|-\*-"
    r"|(?i:[@\\:]?(?:authors?|copyright|maintainers?|signed-off-by|co-authored-by)\b)"
    r"|(?:author|title|journal|booktitle|publisher)\s*=)"
)
STATEMENT = re.compile(
    r"[)\]\w];\s*$(?<![a-z]{2};)|\)\s*\{\s*$|^\s*\S+(?: \S+)? [-+*|]?= .*[;(,)\]]\s*$"
    r"|^\s*\S+ \S+;\s*$|^\s*(?:def|class) \w+[(:]| << .*(?:;|<<)|^\s*[\w.:>-]+\(.*\);?\s*$"
)
TRAILING_COMMENT = re.compile(r"\s(?:#|//) ")
CODE_SPAN = re.compile(r"(`+)(?s:.*?)(?:\1|\Z)")
# Formulas, HTML code and tags, and the targets of links, left open before the word.
STILL_OPEN = re.compile(
    r"(?:[@\\]f[\[{](?:(?![@\\]f[\]}])(?s:.))*|<(?:code|tt|pre)>[^<]*|<\w+ [^<>\n]*=[^<>\n]*"
    r"|\]\([^)\n]*|\\\w+\{[^{}]*)\Z"
)
WORD = re.compile(r"(?<![^\s(\"-])[A-Za-z][a-z]+(?![^\s.,;:!?)\"-])")
WORD_BEFORE = re.compile(r"(?<![^\s(\"-])([A-Za-z][a-z']*)(?:[ \t]*\n?[ \t]*|-)\Z")
WORD_AFTER = re.compile(r"(?:[ \t]*\n?[ \t]*|-)([A-Za-z][a-z']*)(?![^\s.,;:!?)\"-])")
SENTENCE_START = re.compile(
    r"(?:^|[.!?:|]\s|[@\\]\w+\s|[@\\]param\S* +\S+\s|\n\s*\n)[\s\-*#(\[\"\d.]*\Z"
)
BLANK_LINE = re.compile(r"\n[ \t]*\n")
SPACE = re.compile(r"\s+")
PARAGRAPH_BREAK = re.compile(r"(?s:.*)\n[ \t]*\n")


class Word:
    """`start` and `end` are offsets in the passage."""

    def __init__(self, passage: Prose, start: int, end: int) -> None:
        self.passage, self.start, self.end = passage, start, end
        self.text = passage.text[start:end]

    @property
    def span(self) -> tuple[int, int]:
        """Its offsets in the document."""
        return self.passage.start + self.start, self.passage.start + self.end

    @property
    def before(self) -> str:
        return self.passage.text[max(self.start - REACH, 0) : self.start]

    @property
    def after(self) -> str:
        return self.passage.text[self.end : self.end + REACH]

    @property
    def line_before(self) -> str:
        return self.before.rpartition("\n")[2]

    @property
    def line_after(self) -> str:
        return self.after.partition("\n")[0]

    @property
    def line(self) -> str:
        return self.line_before + self.text + self.line_after

    @property
    def previous(self) -> str:
        """The word before it as written, or `BREAK` if anything else stands there."""
        before = self.before
        match = WORD_BEFORE.search(before, max(len(before.rstrip()) - 24, 0))
        return match[1] if match else BREAK

    @property
    def next(self) -> str:
        match = WORD_AFTER.match(self.after)
        return match[1] if match else BREAK

    def following(self) -> "Word | None":
        """The next word, if only white space comes before it."""
        match = WORD_AFTER.match(self.after)
        if match is None or match[0][0] == "-":
            return None
        return Word(self.passage, self.end + match.start(1), self.end + match.end(1))

    def opens_a_sentence(self) -> bool:
        return bool(SENTENCE_START.search(self.before.rstrip(" \t")[-60:] + " "))

    def ends_a_clause(self) -> bool:
        return self.sentence_after().lstrip()[:2].rstrip() in (".", ",", ";", ")")

    def sentence_before(self) -> str:
        """The last few words before it, with single spaces, and a full stop for a new paragraph."""
        _, gap, before = BLANK_LINE.sub("\n\n", self.before[-100:]).rpartition("\n\n")
        opens = gap or self.start < 100
        return ". " * bool(opens) + "".join(f"{word} " for word in before.split())

    def sentence_after(self) -> str:
        after = BLANK_LINE.split(self.after[:80] + "\n\n", 1)[0]
        return SPACE.sub(" ", after).rstrip() + "."

    def stands_apart(self) -> bool:
        """Whether no hyphen, slash or quote touches it."""
        return self.before[-1:] in " \t\n(" and self.after[:1] in " \t\n.,:;)"

    def words_of_line(self) -> list[str]:
        """The other plain words on its line, in lower case."""
        return [word.lower() for word in WORD.findall(f"{self.line_before} {self.line_after}")]

    def stands_free(self) -> bool:
        """Whether it is no part of an identifier, a path, an address or encoded data."""
        left = self.line_before.rpartition(" ")[2].rpartition("\t")[2]
        right = self.line_after.partition(" ")[0].partition("\t")[0]
        if (
            left.startswith("--")
            or (left + right).count("/") > 1 + right.count("</") + ("](" in right) * REACH
        ):
            return False
        return bool(OPENING.fullmatch(left) and CLOSING.fullmatch(right))

    def is_prose(self) -> bool:
        return self.stands_free() and not (
            self._is_code() or self.is_marked_up() or self._is_foreign()
        )

    def _is_code(self) -> bool:
        before, line = self.line_before, self.line
        if TRAILING_COMMENT.search(before):
            return False
        return bool(
            NOT_PROSE_LINE.match(line) or STATEMENT.search(line) or NAMES_NEXT.search(before)
        )

    def is_marked_up(self) -> bool:
        before = self.passage.text[max(self.start - 4 * REACH, 0) : self.start]
        if earlier := PARAGRAPH_BREAK.match(before):
            before = before[earlier.end() :]
        if "`" in before and "`" in self.after:
            *_, last = CODE_SPAN.finditer(before)
            if last.end() == len(before) and not before.endswith("`"):
                return True
        if before.replace("$$", "$").count("$") % 2 and "$" in self.after:
            return True
        return bool(STILL_OPEN.search(before))

    def _is_foreign(self) -> bool:
        others = self.words_of_line()
        strange = {word for word in others if not is_in_use(word) and not entry(word).in_prose > 2}
        return len(strange) >= 3 and 5 * len(strange) >= 2 * len(others)
