"""Splits a bracketed list at its own commas, for languages that we do not parse in full."""

from docwitness_rules.lazy_regex import lazy_regex

_STRING = r""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|["']"""
_NO_BRACKET = rf"""[^][(){{}}"']++|{_STRING}"""
_SHALLOW = rf"[(\[{{](?>{_NO_BRACKET}|[(\[{{](?>{_NO_BRACKET})*+[])}}])*+[])}}]"
# Angles may also compare, shift and point.
_NO_SIGN = {
    False: r"""[^][(){},"']++""",
    True: r"""[^][(){}<>,"'-]++|->?|<[<=]|>=|<[\w\s:,*&]*+>(?!=)""",
}
NEXT_SIGN = {
    angles: lazy_regex(rf"(?>{plain}|{_STRING}|{_SHALLOW})*+([][(){{}}<>,]|\Z)")
    for angles, plain in _NO_SIGN.items()
}
MAX_LIST_CHARACTERS = 20_000


def split_list(
    text: str, opening: int, *, angles: bool, reach: int = MAX_LIST_CHARACTERS
) -> tuple[list[tuple[int, int]], int] | None:
    """The spans of the items after the bracket at `opening`, and the offset after its partner."""
    items: list[tuple[int, int]] = []
    open_brackets: list[str] = []
    start = opening + 1
    for match in NEXT_SIGN[angles].finditer(text, start, opening + reach):
        sign = match[1]
        if sign == "," and not open_brackets:
            items.append((start, match.start(1)))
            start = match.end()
        elif sign in ("(", "[", "{", "<"):
            open_brackets.append(sign)
        elif sign == ">" and open_brackets[-1:] == ["<"]:
            open_brackets.pop()
        elif sign in (")", "]", "}"):
            # A `<` that nothing closed was a comparison.
            while open_brackets[-1:] == ["<"]:
                open_brackets.pop()
            if not open_brackets:
                items.append((start, match.start(1)))
                return [(a, b) for a, b in items if text[a:b].strip()], match.end()
            open_brackets.pop()
    return None


def balanced(content: str, opening: str, closing: str, depth: int) -> str:
    """A pattern for brackets around `content` and more brackets. Each level is slow to compile."""
    inner = f"|{balanced(content, opening, closing, depth - 1)}" if depth else ""
    return f"{opening}(?>{content}{inner})*+{closing}"
