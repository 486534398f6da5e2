"""Resolves the preprocessor's conditions inside a function, for two opposite builds."""

from docwitness_rules.lazy_regex import lazy_regex

# Its word, and what turns its condition round: `#if !defined(X)`, or `#if 0`.
DIRECTIVE = lazy_regex(r"[ \t]*+#[ \t]*+(\w*+)[ \t(]*+(!|0\b)?")


def builds(source: str) -> list[str]:
    """The source with every option defined, and with none. Lines stay where they are."""
    if "#" not in source:
        return [source]
    lines = source.split("\n")
    return list(dict.fromkeys(_build(lines, defined) for defined in (True, False)))


def optional_lines(source: str) -> frozenset[int]:
    """The lines, counted from 0, that only one of the builds has."""
    both = builds(source)
    if len(both) == 1:
        return frozenset()
    pairs = zip(*(build.split("\n") for build in both), strict=True)
    return frozenset(line for line, (one, other) in enumerate(pairs) if one != other)


def _build(lines: list[str], defined: bool) -> str:
    kept = []
    # For each open condition: whether its parent is active, and whether a branch was taken.
    stack: list[tuple[bool, bool]] = []
    active, continued = True, False
    for line in lines:
        match = None if continued else DIRECTIVE.match(line)
        kept.append(line if active and not (match or continued) else "")
        continued = bool(match or continued) and line.endswith("\\")
        if not match:
            continue
        word, negated = match[1], match[1].endswith("ndef") or match[2] == "!"
        if word.startswith("if"):
            stack.append((active, False))
        if stack and word == "endif":
            active = stack.pop()[0]
        elif stack and word.startswith(("if", "el")):
            parent, taken = stack[-1]
            holds = not taken and (word == "else" or (match[2] != "0" and defined != negated))
            stack[-1], active = (parent, taken or holds), parent and holds
    return "\n".join(kept)
