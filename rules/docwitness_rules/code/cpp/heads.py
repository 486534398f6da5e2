"""Reads the head of one declaration: what stands before its `{` or `;`."""

import functools
import re
from typing import NamedTuple

from docwitness_rules.code.brackets import balanced, split_list
from docwitness_rules.code.symbols import Parameter, Passing, Span
from docwitness_rules.lazy_regex import lazy_regex

# As deep as the arguments of attributes and macros go.
PARENTHESES = balanced(r"[^()]++", r"\(", r"\)", 4)
ATTRIBUTE_NAME = r"__\w++|alignas|decltype|requires|noexcept|throw|explicit|_Pragma"
ATTRIBUTE = lazy_regex(rf"\[\[[^\]]*+\]\]|\b(?:{ATTRIBUTE_NAME}|[A-Z][A-Z\d_]++)\s*+{PARENTHESES}")
NOT_A_FUNCTION = lazy_regex(ATTRIBUTE_NAME)
TEMPLATE = lazy_regex(r"template\s*+(?=<)")
SPACE = lazy_regex(r"\s*+")
ANGLES = lazy_regex(rf"->|<[<=]?|>|{PARENTHESES}")
# What can come next while we look for a function's name: a name and its bracket, or a sign.
LANDMARK = lazy_regex(
    r"(?P<name>\boperator\b\s*+(?:\(\s*+\)|[^\s\w(]++|[\w\s:*&<>\[\]]++)|~?\b\w++)\s*+\("
    r"|[=<(]|\[\["
)
# `(*name)`, `(CALL *name[])`, `(Class::*name)` or `(name)`, before parameters or an extent.
POINTER_NAME = lazy_regex(
    r"\(\s*+(?:\w++\s*+)?(?:::)?[*&^]++\s*+(?:const\s++)?(\w*+)(?>\[[^\]]*+\])*+\s*+\)\s*+(?=[(\[])"
)
BRACKETED_NAME = lazy_regex(r"\((?>\s*+\w++(?=\s++\w))*+\s*+(\w++)\s*+\)\s*+(?=\()")
STATEMENTS = frozenset(
    "if for while switch return sizeof static_assert catch constexpr asm defined".split()
)
# After a macro's arguments, this shows that the declaration goes on.
ANOTHER_WORD = lazy_regex(r"\s*+(?!(?:const|noexcept|override|final|throw|try)\b|__attr)[\w~*&\[]")
QUALIFIER = lazy_regex(r"(?<!\w)(?>\w++(?:<[^<>]*+>)?::\s*+)++\Z")
TEMPLATE_ARGUMENTS = lazy_regex(r"<[^<>]*+>")
DECLARATOR = lazy_regex(r"(?<![\w:])([^\W\d]\w*+)\s*+(?>\[[^\]]*+\]\s*+)*+\Z")
TYPE_WORDS = frozenset(
    """void bool char short int long float double signed unsigned const volatile auto
    __restrict __restrict__""".split()
)
NOT_A_TYPE = frozenset(("", "const", "struct", "enum", "class", "typename", "union"))
SPECIFIERS = frozenset(
    """static inline virtual explicit constexpr consteval extern friend mutable typedef
    thread_local export""".split()
)
ACCESS = frozenset(("public", "protected", "private", "virtual", "typename"))
# Templates of templates of templates, and no further.
MAX_TEMPLATE_DEPTH = 8
# How far back to look for the start of a name, with its qualifiers or its extents.
MAX_NAME_CHARACTERS = 300
# A project writes the same types and parameters again and again.
CACHED_SPELLINGS = 2048


class FunctionName(NamedTuple):
    name: str
    start: int
    opening: int  # the bracket before its parameters
    # A macro that stands where the name would, and has no type before it.
    is_macro: bool = False


def is_macro_name(word: str) -> bool:
    return word.isupper() and "_" in word


def after_angles(code: str, opening: int, end: int) -> int:
    depth = 0
    for match in ANGLES.finditer(code, opening, end):
        depth += (match[0] == "<") - (match[0] == ">")
        if depth <= 0:
            return match.end()
    return end


def without_template_arguments(written: str) -> str:
    for _ in range(MAX_TEMPLATE_DEPTH if "<" in written else 0):
        written, count = TEMPLATE_ARGUMENTS.subn("", written)
        if not count:
            break
    return written


def read_templates(code: str, start: int, end: int) -> tuple[int, tuple[str, ...]]:
    """Where the head goes on after its `template <...>`, and the names that this declares."""
    names: list[str] = []
    while match := TEMPLATE.match(code, start, end):
        after = after_angles(code, match.end(), end)
        listed = f"({code[match.end() + 1 : after - 1]})"
        spans = (split_list(listed, 0, angles=True) or ([], 0))[0]
        parameters = (read_parameter(listed, listed, span, is_template=True) for span in spans)
        names += (parameter.name for parameter in parameters if parameter.name)
        start = space.end() if (space := SPACE.match(code, after, end)) else after
    return start, tuple(names)


def find_function(code: str, start: int, end: int) -> FunctionName | None:
    """The function, or the pointer to one, that the head declares."""
    position = start
    while match := LANDMARK.search(code, position, end):
        name, opening = match["name"], match.end() - 1
        if match[0] == "[[":
            closing = code.find("]]", opening, end)
            position = end if closing < 0 else closing
            continue
        if match[0] == "<":
            position = after_angles(code, opening, end)
            # A specialisation, as in `convert<int>(x)`.
            near = max(start, opening - MAX_NAME_CHARACTERS)
            is_called = code.startswith("(", position) and not POINTER_NAME.match(code, position)
            if is_called and (own := DECLARATOR.search(code, near, opening)):
                return FunctionName(own[1], own.start(), position)
            continue
        if pointer := POINTER_NAME.match(code, opening) or BRACKETED_NAME.match(code, opening):
            return FunctionName(pointer[1], pointer.start(1), pointer.end()) if pointer[1] else None
        if not name or name in STATEMENTS:
            return None
        is_first = not code[position : match.start()].strip()
        is_macro = name.isupper() and (is_first or "_" in name)
        if is_macro or NOT_A_FUNCTION.fullmatch(name):
            listed = split_list(code, opening, angles=False, reach=end - opening)
            if listed and ANOTHER_WORD.match(code, listed[1], end):
                position = listed[1]
                continue
        return FunctionName(" ".join(name.split()), match.start(), opening, is_macro and is_first)
    return None


def qualifier_before(code: str, start: int, name: int) -> tuple[tuple[str, ...], int]:
    """The `A::B::` before a name, and where it starts."""
    before = code[start:name]
    owners, length = _qualifier(before[-MAX_NAME_CHARACTERS:]) if "::" in before else ((), 0)
    return owners, name - length


@functools.lru_cache(CACHED_SPELLINGS)
def _qualifier(before: str) -> tuple[tuple[str, ...], int]:
    if not (match := before.rstrip().endswith("::") and QUALIFIER.search(before)):
        return (), 0
    return tuple(re.findall(r"\w+", without_template_arguments(match[0]))), len(match[0])


@functools.lru_cache(CACHED_SPELLINGS)
def type_and_specifiers(written: str) -> tuple[str, tuple[str, ...]]:
    """Macros such as `API_EXPORT` count as specifiers, unless nothing else could be the type."""
    words = (ATTRIBUTE.sub(" ", written) if "(" in written or "[" in written else written).split()
    words = [word for word in words if word != '"']
    plain = [word for word in words if word not in SPECIFIERS]
    type_ = [word for word in plain if not (is_macro_name(word) or word.startswith("__"))]
    if not any(word.strip("*&") not in NOT_A_TYPE for word in type_):
        kept = {*type_, *plain[-1:]}
        type_ = [word for word in plain if word in kept]
    kept = set(type_)
    return " ".join(type_), tuple([word for word in words if word not in kept])


def read_parameter(code: str, text: str, span: Span, *, is_template: bool = False) -> Parameter:
    start, end = span
    declared, equals, value = code[start:end].partition("=")
    default = None
    if equals:
        # The value comes from the text, which still has its strings.
        default = text[end - len(value.lstrip()) : end - len(value) + len(value.rstrip())]
    passing: Passing = "more positions" if "..." in declared else "position"
    # Without its indentation, it is more often one that was read before.
    written = declared.lstrip()
    name, offset, type_ = _declarator(written, is_template)
    offset += len(declared) - len(written)
    return Parameter(name, start + offset, type_, default, passing)


@functools.lru_cache(CACHED_SPELLINGS)
def _declarator(declared: str, is_template: bool) -> tuple[str | None, int, str]:
    """A parameter's name, where that or else its type starts, and its type."""
    match = ("(" in declared and POINTER_NAME.search(declared)) or DECLARATOR.search(declared)
    if match and match[1] and match[1] not in TYPE_WORDS:
        type_ = " ".join(declared[: match.start()].split())
        # In `typename T`, no type stands before the name.
        if (type_ and is_template) or type_ not in NOT_A_TYPE:
            return match[1], match.start(1), type_
    return None, 0, " ".join(declared.split())


def class_name(code: str, start: int, end: int) -> re.Match[str] | None:
    """Of the words between `class` and its bases, the one that is neither a macro nor `final`."""
    masked = ATTRIBUTE.sub(lambda match: " " * len(match[0]), code[start:end]).partition("<")[0]
    words = [word for word in re.finditer(r"[\w:]+", masked) if word[0] != "final"]
    likely = [word for word in words if not (is_macro_name(word[0]) or word[0].startswith("__"))]
    names = [word for word in likely if not word[0].isupper()] or likely or words
    return names[-1] if names else None


def read_bases(written: str) -> tuple[str, ...]:
    listed = (base.split() for base in without_template_arguments(written).split(","))
    return tuple(filter(None, ("".join(w for w in base if w not in ACCESS) for base in listed)))
