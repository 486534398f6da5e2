"""A documented declaration, with the questions that the parameter rules ask of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Contradicted, Place

# Bounds the cost of each search in a body, as a function may have thousands of entries.
BODY_CHARACTERS = 20_000
LOOKUP = lazy_regex(r"""\b(\w++)(?:\[|\.get\(|\.pop\()["'](\w++)["']""")
CALL = lazy_regex(r"[\w.]++\(")
BARE_NAME = lazy_regex(r"(?<![\w.])(\w++)\s*+[,)]")
SHOWN_CALL = lazy_regex(r"\b(\w++)\((.*+)")
KEYWORD = lazy_regex(r"\b(\w++)=(?!=)")
ARGUMENT_BACKWARDS = lazy_regex(r"[,)]\s*+(\w++)(?!\.)")
# The parameters of a Python method that no caller passes.
RECEIVERS = "self", "cls"
# The methods that get the arguments when a class, or an instance of it, is called.
CALL_METHODS = "__new__", "__call__", "forward"
BLANK_LINE = lazy_regex(r"\n[ \t]*+\n")
GROUP = lazy_regex(r"[@\\]\{\W*+\Z")
# Room for the signs that end one comment and open the next.
GROUP_CHARACTERS = 40
# No comment is meant for more overloads than this.
MAX_OVERLOADS = 50


class Signature:
    def __init__(self, declaration: Declaration, document: Document) -> None:
        self.declaration = declaration
        self.document = document
        self.symbol = declaration.symbol
        # Otherwise it is a comment with commands such as `@param`.
        self.has_docstring = declaration.doc.markup == "docstring"
        self.parameters = {p.name: p for p in declaration.parameters or () if p.name}

    def place(self, offset: int | None = None) -> Place:
        line = self.document.line_of(self.declaration.start if offset is None else offset)
        return Place(self.document.path, line)

    def lacks(self, rule: str, name: str, start: int, new: str | None) -> Contradicted:
        """The finding for a name that is no parameter, and may have become `new`."""
        message = f"`{self.declaration.name}` has no parameter `{name}`"
        renamed = self.parameters.get(new or "")
        return Contradicted(
            rule,
            start,
            start + len(name),
            f"{message}; it may now be `{new}`" if new else message,
            fix=new,
            subject=name,
            witness=self.place(renamed.start if renamed else None),
            claim=f"{self.declaration.name} {name}",
            cause=name,
        )

    def places(self) -> Iterator[tuple[Entry, str]]:
        """Each entry, and the parameter that stands where it does."""
        names = [name for name in self.parameters if name not in RECEIVERS]
        return zip(self.declaration.entries, names, strict=False)

    @cached_property
    def in_place(self) -> dict[Entry, str]:
        return dict(self.places())

    @cached_property
    def undocumented(self) -> list[str]:
        documented = {entry.name for entry in self.declaration.entries}.union(RECEIVERS)
        return [n for n, p in self.parameters.items() if n not in documented and not p.variadic]

    @cached_property
    def entry_above(self) -> dict[int, Entry]:
        """By where an entry's name starts, the nearest entry above it that names a parameter."""
        above, last = {}, None
        for entry in self.declaration.entries:
            if last:
                above[entry.name_start] = last
            last = entry if entry.name in self.parameters else last
        return above

    def matches(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        """In the doc, which is searched once however many entries ask."""
        if pattern not in self._matches:
            self._matches[pattern] = list(pattern.finditer(self.declaration.doc.text))
        return self._matches[pattern]

    @cached_property
    def _matches(self) -> dict[re.Pattern[str], list[re.Match[str]]]:
        return {}

    def has_between(self, pattern: re.Pattern[str], first: Entry, second: Entry) -> bool:
        """From the end of one entry to the name of a later one."""
        matches, shift = self.matches(pattern), self.declaration.doc.start
        at = bisect_left(matches, first.start + len(first.text) - shift, key=re.Match.start)
        return at < len(matches) and matches[at].end() <= second.name_start - shift

    @cached_property
    def decorators(self) -> str:
        """As written, with their arguments."""
        return self.document.text[self.symbol.head[0] : self.symbol.start]

    @cached_property
    def before_head(self) -> str:
        """What stands between a comment and its declaration."""
        return self.document.text[self.declaration.doc.end : self.symbol.head[0]]

    @cached_property
    def keys(self) -> set[str]:
        """The strings that the body looks up in a documented parameter."""
        owners = self.parameters.keys() - self.undocumented
        return {key for owner, key in LOOKUP.findall(self.body) if owner in owners}

    @property
    def is_wrapped(self) -> bool:
        """Whether `other = wrapper(function)` may pass the docstring on, as a decorator would."""
        name = self.symbol.name
        may_be = not self.symbol.scope and name in self.document.derived(_arguments)
        return may_be and name in self.document.derived(_wrapped)

    @cached_property
    def class_type_parameters(self) -> set[str]:
        """Those of the classes around the declaration."""
        by_name = self.document.outline.by_name
        owners = (symbol for name in self.symbol.scope for symbol in by_name.get(name, ()))
        return {name for owner in owners for name in owner.type_parameters}

    @cached_property
    def describes_another_callable(self) -> bool:
        """Whether no entry is a parameter, and the doc passes most of them to something else."""
        names = {entry.name for entry in self.declaration.entries}
        if not names.isdisjoint(self.parameters):
            return False
        calls = self.matches(SHOWN_CALL)
        if any(call[1] in (self.symbol.name, *self.symbol.scope) for call in calls):
            return False
        passed = {name for call in calls for name in KEYWORD.findall(call[2])}
        return 2 * len(names & passed) > len(names)

    def is_taken_below(self, name: str) -> bool:
        """By an undocumented overload or variant right below, which shares the comment."""
        # Look before outlining all of the file.
        after = (self.symbol.body or self.symbol.head)[1]
        following = self.document.text[after : after + BODY_CHARACTERS]
        uncommented = following.partition("/**")[0].partition("/*!")[0]
        return name in uncommented and name in self._parameters_below

    @cached_property
    def _parameters_below(self) -> set[str | None]:
        names: set[str | None] = set()
        start = self.declaration.doc.start
        # The members of a Doxygen group share its first comment, however they are spaced.
        in_group = GROUP.search(self.document.text, max(start - GROUP_CHARACTERS, 0), start)
        symbols = self.document.outline.symbols
        first = bisect_right(symbols, self.symbol.start, key=lambda symbol: symbol.start)
        last = self.symbol
        for symbol in symbols[first : first + MAX_OVERLOADS]:
            gap = self.document.text[(last.body or last.head)[1] : symbol.head[0]]
            is_variant = symbol.name == last.name or one_edit_apart(symbol.name, last.name)
            belongs = "}" not in gap if in_group else is_variant and not BLANK_LINE.search(gap)
            if symbol.doc is not None or not belongs:
                break
            names.update(parameter.name for parameter in symbol.parameters or ())
            last = symbol
        return names

    @cached_property
    def lists_constructor(self) -> bool:
        """Whether a class's entries are plainly its constructor's: most of them are."""
        entries = self.declaration.entries
        return 2 * sum(entry.name in self.parameters for entry in entries) >= len(entries)

    def has_member(self, name: str) -> bool:
        """Whether a class has this attribute or method, or takes it when it is called."""
        if name not in self.body:
            return False
        outline, scope = self.document.outline, self.symbol.inner_scope
        calls = (method for call in CALL_METHODS for method in outline.find(scope, call))
        return bool(outline.find(scope, name)) or any(_takes(method, name) for method in calls)

    def inner_function_takes(self, name: str) -> bool:
        if name not in self.body:
            return False
        start, end = self.symbol.body or (0, 0)
        symbols = self.document.outline.symbols
        first, last = (bisect_right(symbols, at, key=lambda s: s.start) for at in (start, end))
        in_a_lambda = re.search(rf"lambda [^:]{{0,200}}\b{re.escape(name)}\b", self.body)
        return bool(in_a_lambda) or any(_takes(inner, name) for inner in symbols[first:last])

    @cached_property
    def head(self) -> str:
        """As written, with its comments, which may name what the code leaves unnamed."""
        start, end = self.symbol.head
        # A macro may expand to the function that its comment is about.
        if self.symbol.kind == "macro" and self.symbol.body:
            end = min(self.symbol.body[1], end + BODY_CHARACTERS)
        return self.document.text[start:end]

    @cached_property
    def body(self) -> str:
        """The code of its block, after the docstring."""
        start, end = self.symbol.body or (0, 0)
        start = max(start, self.declaration.doc.end)
        return self.document.text[start : min(end, start + BODY_CHARACTERS)]


def _takes(function: Symbol, name: str) -> bool:
    return any(parameter.name == name for parameter in function.parameters or ())


def _arguments(document: Document) -> set[str]:
    """A superset of `_wrapped`. Read backwards, as `re` finds a sign faster than a word."""
    return {name[::-1] for name in set(ARGUMENT_BACKWARDS.findall(document.text[::-1]))}


def _wrapped(document: Document) -> set[str]:
    variables = (s for s in document.outline.members(()) if s.kind == "variable")
    values = {variable.body for variable in variables if variable.body}
    calls = (value for value in values if CALL.match(document.text, *value))
    return {name for call in calls for name in BARE_NAME.findall(document.text, *call)}


def needing_entries(declaration: Declaration) -> set[str]:
    names = (p.name for p in declaration.parameters or () if p.name and not p.variadic)
    return {name for name in names if name not in RECEIVERS and not name.startswith("_")}
