"""Recognises the docstrings that are laid out in the usual ways, and without a fault.

That is most of them. They need not be parsed, as no rule about blocks can find anything there.
"""

from docwitness_rules.lazy_regex import lazy_regex

# A repeat that holds a named group is written `(?>(?>...)+)`: with `++`, `re` may raise an error.
_BLANK = r"(?> *+\n)"
# It starts no list or other block, and announces no code. Only the last of a paragraph ends in `:`.
_LINE = (
    r"(?!\(?(?:\d++|[a-zA-Z]|[ivx]++)[.)]\s)(?=[(`*\"']{0,2}[^\W_]|:\w++:`)"
    r"(?>[!-9;-\[\]-~ ]++|[^\s\\:]|\\(?=\S)|:(?!:| *+\n *+\S))++\n"
)
# As `Args`, it may be a section that lacks its colon.
_TERM = rf"(?![A-Z][a-z]++ *+\n){_LINE}"
_NUMPY_TITLES = (
    *("Parameters", "Returns", "Yields", "Raises", "Attributes"),
    *("Example", "Examples", "Note", "Notes", "References", "See Also"),
)
_MARGIN = "(?P=margin)"


def _body(name: str, outer: str) -> str:
    """Paragraphs and doctests at one indentation, which is deeper than the outer one."""
    return rf"(?={_BLANK}*+(?P<{name}>{outer} ++)){_text(f'(?P={name})')}"


def _text(indent: str) -> str:
    doctest = rf"{indent}>>> .*+(?<!\\)\n(?>{indent} *+\S.*+(?<!\\)\n)*+"
    return rf"(?>{_BLANK}*+(?:{doctest}|(?>{indent}{_LINE})++)(?!{indent} *+\S))++"


def _docstring(*blocks: str) -> str:
    """Blank lines part its blocks. The first line may stand beside the quotes."""
    paragraph = rf"(?>{_MARGIN}{_LINE})"
    directives = (
        rf"{_MARGIN}\.\. image:: [\w./:-]++\n",
        rf"{_MARGIN}\.\. math::\n(?>{_BLANK}*+{_MARGIN} ++[^\s:].*+(?<!\\)\n)++",
        rf"{_MARGIN}\.\. (?:note|warning|seealso)::\n{_body('note', _MARGIN)}",
    )
    block = "|".join((*blocks, *directives, _text(_MARGIN)))
    return (
        rf"(?=.*+\n{_BLANK}*+(?P<margin> *+))(?:{_BLANK}| *+{_LINE}{paragraph}*+(?! *+\S))"
        rf"(?>(?>{_BLANK}*+(?:{block})(?! *+\S))*){_BLANK}*+"
    )


_TITLE = "|".join(rf"{x}\n{_MARGIN}-{{{len(x)},}}+\n" for x in _NUMPY_TITLES)
NUMPY = lazy_regex(
    _docstring(
        rf"(?:{_MARGIN}(?:{_TITLE}))?(?>(?>{_MARGIN}{_TERM}{_body('definition', _MARGIN)})+)",
        rf"{_MARGIN}(?:{_TITLE})(?:{_text(_MARGIN)})?",
    )
)
_ENTRY = (
    rf"(?P=entry)\*{{0,2}}\w++(?: \([^\n:()\\]*+\))?: {_LINE}"
    rf"(?! *+>>>)(?:{_body('more', '(?P=entry)')})?"
)
GOOGLE = lazy_regex(
    _docstring(
        rf"{_MARGIN}(?:Args|Raises|Attributes):\n(?=(?P<entry>{_MARGIN} ++))(?>(?>{_ENTRY})+)",
        rf"{_MARGIN}(?:Returns?|Yields|Examples?|Notes?):\n{_body('section', _MARGIN)}",
    )
)


def has_plain_layout(docstring: str) -> bool:
    style = NUMPY if "----" in docstring else GOOGLE
    return bool(style.fullmatch(f"{docstring}\n"))
