"""The blocks of reStructuredText, as docutils nests them, also where the author meant otherwise.

docutils itself is too slow for every docstring of a repository, gives no columns, and stops at
Sphinx's directives. Positions are in the passage.
"""

import re
from typing import Literal, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.sections import KINDS

Kind = Literal[
    "root",
    "paragraph",
    "title",
    "item",
    "field",
    "definition",
    "quote",
    "literal",
    "doctest",
    "table",
    "lines",
    "directive",
    "footnote",
    "target",
    "comment",
    # In docstrings: `Args:` with what stands under it, and one parameter there.
    "section",
    "entry",
]

# Each level reads its lines again, so deeper text is left unread.
MAX_DEPTH = 20
BULLET = r"[-*+•]"
ENUMERATOR = r"\(?(?P<number>\d{1,4}+|[a-zA-Z#]|[ivx]++)[.)]"
NAME = r"[^\W_]++(?>[-_.:+][^\W_]++)*+"
START = lazy_regex(
    rf"(?:(?P<item>{BULLET}|{ENUMERATOR})"
    r"|(?P<field>:(?![: ])(?>[^:\\]|\\.|:(?![ `]|$))++(?<! ):)"
    r"|(?P<doctest>>>>)|(?P<lines>\|)|(?P<explicit>\.\.|__))(?:[ \t]++|$)"
    r"|(?P<grid>\+-[-+]++$)|(?P<simple>=++(?> ++=++)++$)"
    r"|(?P<option>--?\w[\w=<>, -]*?(?:  ++|$))"
)
EXPLICIT = lazy_regex(
    rf"\.\.[ \t]++(?:(?P<footnote>\[(?:#?{NAME}|[#*])\])(?:[ \t]++|$)"
    r"|(?P<target>_(?:`[^`]++`|(?>[^:\\]|\\.|:(?=\S))++) ?:)(?:[ \t]++|$)"
    rf"|(?:\|[^|]++\| ++)?(?P<directive>{NAME}) ?::(?:[ \t]++|$))"
)
ADORNMENT_MARK = r"[!-/:-@\[-`{-~]"
ADORNMENT = lazy_regex(rf"({ADORNMENT_MARK})(?>\1)*+")
LINE = lazy_regex(r"(?m)^([ \t]*+)(\S.*+)")
# In a string that is not raw, a backslash joins two lines.
JOINED_LINE = lazy_regex(r"(?m)^([ \t]*+)(\S(?>[^\\\n]++|\\(?s:.)?)*+)")
SECTION = lazy_regex(r"([A-Z][a-z]++(?: [A-Za-z]++)?):")
ADMONITIONS = frozenset(
    "note warning tip hint important caution danger error attention seealso todo".split()
)
# Their body is prose too. That of any other directive may be code, or data.
CONTAINERS = lazy_regex(
    r"version\w++|deprecated|admonition|only|container|topic|sidebar|figure|list-table|table|hlist"
    r"|tabs?|tab-\w++|group-tab|grid[\w-]*+|card|dropdown|glossary|option|envvar"
    r"|(?:\w++:|auto)?(?:function|class|method|attribute|data|module|exception|property)"
)


class Line(NamedTuple):
    # Of its text, without the indentation.
    start: int
    text: str
    indent: int
    # Whether the line above is not blank.
    glued: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Node:
    __slots__ = "kind", "lines", "name", "parent", "previous"

    def __init__(self, kind: Kind, lines: list[Line], name: str = "") -> None:
        self.kind, self.lines = kind, lines
        # An item's marker, or the name of a directive, a field, a footnote, a target or a section.
        self.name = name
        self.parent: Node | None = None
        # The block above it in the same parent.
        self.previous: Node | None = None

    @property
    def start(self) -> int:
        return self.lines[0].start

    @property
    def end(self) -> int:
        return self.lines[-1].end

    @property
    def glued_to(self) -> "Node | None":
        """The block above, if no blank line parts the two."""
        return self.previous if self.lines[0].glued else None


def read_lines(text: str, *, is_docstring: bool = False, is_raw: bool = True) -> list[Line]:
    """Those that are not blank. A docstring's first counts as standing at the others' margin."""
    lines, end = [], -2
    for match in (LINE if is_raw else JOINED_LINE).finditer(text):
        indent = len(match[1].expandtabs())
        lines.append(Line(match.start(2), match[2].rstrip(), indent, match.start() == end + 1))
        end = match.end()
    if is_docstring and len(lines) > 1 and "\n" not in text[: lines[0].start]:
        lines[0] = lines[0]._replace(indent=min(line.indent for line in lines[1:]))
    return lines


def parse(lines: list[Line], *, is_docstring: bool = False) -> list[Node]:
    """All blocks, each before those inside it."""
    parser = _Parser(is_docstring)
    parser.body(lines, Node("root", lines), 0)
    return parser.nodes


def is_adornment(line: Line) -> bool:
    return bool(ADORNMENT.fullmatch(line.text))


def _indented(lines: list[Line], at: int, least: int) -> int:
    """Where the lines from `at` on stop being indented at least so far."""
    while at < len(lines) and lines[at].indent >= least:
        at += 1
    return at


def _run(lines: list[Line], at: int, *, flush: bool = False) -> int:
    """Where the next blank line is or, if `flush`, the next change of indentation."""
    end = at + 1
    while end < len(lines) and lines[end].glued:
        if flush and lines[end].indent != lines[at].indent:
            break
        end += 1
    return end


def _after_marker(lines: list[Line], width: int, indent: int | None = None) -> list[Line]:
    """The text after the marker stands at `indent`, or else at the margin of the lines below."""
    first, *rest = lines
    if width >= len(first.text):
        return rest
    if indent is None:
        indent = min((line.indent for line in rest), default=0)
    return [Line(first.start + width, first.text[width:], indent, False), *rest]


class _Parser:
    def __init__(self, is_docstring: bool) -> None:
        self.is_docstring = is_docstring
        self.nodes: list[Node] = []

    def body(self, lines: list[Line], parent: Node, depth: int) -> None:
        if not lines or depth > MAX_DEPTH:
            return
        margin = min(line.indent for line in lines)
        has_entries = _lists_entries(parent)
        at, previous = 0, None
        while at < len(lines):
            node, inner = self._block(lines, at, margin, previous)
            if node.kind == "title":
                has_entries = self.is_docstring and _lists_entries(node)
            elif has_entries and node.kind in ("paragraph", "definition", "section"):
                own = lines[at : _indented(lines, at + 1, margin + 1)]
                node = Node("entry", own)
                # Google's description starts on the line of the name, and NumPy's below it.
                colon = own[0].text.find(": ") if parent.kind == "section" else -1
                inner = _after_marker(own, colon + 2) if colon >= 0 else own[1:]
            node.parent, node.previous = parent, previous
            self.nodes.append(node)
            if inner:
                self.body(inner, node, depth + 1)
            at, previous = at + len(node.lines), node

    def _block(
        self, lines: list[Line], at: int, margin: int, previous: Node | None
    ) -> tuple[Node, list[Line]]:
        """The block that starts at this line, and the lines in it that are blocks in turn."""
        line = lines[at]
        announced = previous and previous.kind in ("paragraph", "entry")
        is_literal = previous and announced and previous.lines[-1].text.endswith("::")
        if line.indent > margin:
            own = lines[at : _indented(lines, at, margin + 1)]
            return (Node("literal", own), []) if is_literal else (Node("quote", own), own)
        if (start := START.match(line.text)) and (marked := _marked(lines, at, start)):
            return marked
        if title := _title(lines, at):
            return title, []
        end = _indented(lines, at + 1, margin + 1)
        if end > at + 1:
            own = lines[at:end]
            if (
                self.is_docstring
                and (section := SECTION.fullmatch(line.text))
                and (section[1].lower() in KINDS or own[1].glued)
            ):
                return Node("section", own, section[1]), own[1:]
            if own[1].glued:
                return Node("definition", own), [] if line.text.endswith("::") else own[1:]
        return Node("paragraph", lines[at : _run(lines, at, flush=True)]), []


def _lists_entries(node: Node) -> bool:
    if node.kind not in ("section", "title"):
        return False
    kinds = ("parameters", "attributes", "raises") + (("returns",) if node.kind == "title" else ())
    return KINDS.get(node.name.lower()) in kinds or node.name in ("See Also", "Methods")


def _title(lines: list[Line], at: int) -> Node | None:
    first, *below = lines[at : at + 3]
    if not below or not below[0].glued:
        return None
    if is_adornment(first) and len(first.text) > 3:
        if len(below) == 2 and below[1].glued and is_adornment(below[1]):
            return Node("title", [first, *below], below[0].text)
    # docutils takes an underline of under four marks for text, if it is too short.
    elif (
        below[0].indent == first.indent
        and is_adornment(below[0])
        and len(below[0].text) >= min(4, len(first.text))
    ):
        return Node("title", [first, below[0]], first.text)
    return None


def _marked(lines: list[Line], at: int, start: re.Match[str]) -> tuple[Node, list[Line]] | None:
    line = lines[at]
    if start["item"]:
        return _item(lines, at, start)
    if start["doctest"] or start["lines"]:
        return Node("doctest" if start["doctest"] else "lines", lines[at : _run(lines, at)]), []
    if start["grid"]:
        return Node("table", lines[at : _run(lines, at)]), []
    if start["simple"]:
        end = at + 1
        while end < len(lines) and not (lines[end - 1].text[0] == "=" and not lines[end].glued):
            end += 1
        return Node("table", lines[at:end]), []
    own = lines[at : _indented(lines, at + 1, line.indent + 1)]
    if start["explicit"]:
        return _explicit(own)
    return Node("field", own, start[0].strip()), _after_marker(own, start.end())


def _item(lines: list[Line], at: int, start: re.Match[str]) -> tuple[Node, list[Line]] | None:
    line = lines[at]
    below = lines[at + 1] if at + 1 < len(lines) else None
    # A number starts a list only if the line below cannot be the rest of a sentence.
    if (number := start["number"]) and below and below.glued and below.indent == line.indent:
        following = START.match(below.text)
        if not following or not following["number"]:
            return None
        if number.isdecimal() and following["number"] not in (str(int(number) + 1), "#"):
            return None
    has_text = start.end() < len(line.text)
    indent = len((" " * line.indent + start[0]).expandtabs()) if has_text else line.indent + 1
    own = lines[at : _indented(lines, at + 1, indent)]
    return Node("item", own, start["item"]), _after_marker(own, start.end(), indent)


def _explicit(own: list[Line]) -> tuple[Node, list[Line]]:
    match = EXPLICIT.match(own[0].text)
    if not match:
        return Node("target" if own[0].text.startswith("__") else "comment", own), []
    if match["footnote"]:
        return Node("footnote", own, match["footnote"][1:-1]), _after_marker(own, match.end())
    if match["target"]:
        return Node("target", own, match["target"][1:-1].strip("` ")), []
    node = Node("directive", own, match["directive"].lower())
    if node.name in ADMONITIONS:
        return node, _after_marker(own, match.end())
    return node, own[_run(own, 0) :] if CONTAINERS.fullmatch(node.name) else []
