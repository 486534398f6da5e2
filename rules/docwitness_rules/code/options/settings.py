"""What code reads from outside: environment variables, keys in strings, and pinned commits."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docwitness_rules.code.options.manifests import manifest
from docwitness_rules.code.options.records import Option
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Fact

if TYPE_CHECKING:
    from docwitness_rules.document import Document

_LITERAL = r"""(?:["']([\w./+-]*+)["']|(-?[\d.]++|True|False))"""
# Each has a name, and perhaps a default.
VARIABLE = {
    "python": lazy_regex(
        r"env(?:iron\.get|(?<=getenv)|(?<=get_env))"
        rf"""\(\s*+["']([A-Z]\w++)["'](?:,\s*+(?:default=)?{_LITERAL}\s*+\))?"""
    ),
    "cpp": lazy_regex(r'getenv\(\s*+"([A-Z]\w++)"'),
    "shell": lazy_regex(r"\$\{([A-Z]\w++):?[-=](?:([\w./+-]++)\})?"),
}
_KEY = r"([a-z][\w-]{2,60}+)=?"
# A string that a parser tells from others: it is compared, or is a key of a table.
KEYS = {
    "cpp": [lazy_regex(rf'{opening}"{_KEY}"') for opening in ("== ", r"\.Case\(", r"_front\(")],
    "python": [
        lazy_regex(pattern)
        for quote in "\"'"
        for pattern in (f"== {quote}{_KEY}{quote}", f"{quote}{_KEY}{quote} *+:")
    ],
}
COMMIT = r"(?<![\w/])[\da-f]{40}(?!\w)"
PIN = lazy_regex(rf"""(?m)^[ \t]*+(?:export |ARG |ENV |set\()?([\w-]++)[ :=?"']++({COMMIT})""")
PIN_WORDS = frozenset("commit default git hash id ref rev revision sha tag version".split())


@Fact
def settings(document: Document) -> tuple[Option, ...]:
    """The options of a CMake file, or the environment variables of a program or a script."""
    if document.language == "cmake":
        return manifest.read(document).options
    pattern = VARIABLE.get(document.language)
    return tuple(
        Option(m[1], document.line_of(m.start()), m[m.lastindex] if m.lastindex in (2, 3) else None)
        for m in (pattern.finditer(document.text) if pattern else ())
    )


@Fact
def keys(document: Document) -> tuple[Option, ...]:
    matches = (m for p in KEYS.get(document.language, ()) for m in p.finditer(document.text))
    return tuple(Option(match[1], document.line_of(match.start())) for match in matches)


def pinned_thing(pin: Option) -> str:
    """`llvm` for `LLVM_COMMIT`; empty if the name does not say."""
    words = re.findall("[a-z]+", pin.name.lower())
    return next((word for word in words if word not in PIN_WORDS), "")


@Fact
def pins(document: Document) -> tuple[Option, ...]:
    """Variables such as `LLVM_COMMIT`. The default of each is its commit."""
    return tuple(
        Option(m[1], document.line_of(m.start(1)), m[2]) for m in PIN.finditer(document.text)
    )
