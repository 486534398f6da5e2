"""Whether a removed name, where it stands in the docs, speaks of the thing that went."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from docwitness_rules.changes.edits import WITHOUT_CODE, words_in
from docwitness_rules.changes.removal import Removal, is_within
from docwitness_rules.changes.words import NAME, WORD, is_coined, words_of
from docwitness_rules.checks.reference.removed.surroundings import CONTEXT_CHARACTERS, Surroundings
from docwitness_rules.checks.reference.symbols import look_up_own_symbol
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.entries import read_sections

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence

# A member is told of up to about ten lines below the name of its class or function.
NEAR_ITS_OWNER = 800
IN_ADDRESS = lazy_regex(r"(?:://|www\.)[^\s<>()`\"']*\Z")
# Files have a rule of their own.
PART_OF_PATH = lazy_regex(r"/|\.(?:c|cc|cpp|cu|h|hpp|py|md|rst|txt|td|mlir|json|sh|png|html)\b")
QUALIFIER = lazy_regex(r"(\w++)(?:::|\.)\Z")
MEMBER = lazy_regex(r"\.(\w++)")
PLACEHOLDER = lazy_regex(r"(?<![\w`])(?<!` )<\Z")
QUALIFIERS = lazy_regex(r"(?<![\w.:])(?>\w++(?:::|\.))++\Z")
SHORT_PATH = lazy_regex(r"[a-z_\d]++\.")
LIBRARIES = frozenset("boost cub cv2 jax jnp llvm np numpy scipy std tf thrust torch".split())
# The text of a link to a file as it was at one commit.
PERMALINK = lazy_regex(r"[`()]*+\]\(\S*?/blob/[\da-f]{40}/")
# What follows the name of a parameter that is declared without one: `int /* rows */,`.
UNNAMED = lazy_regex(r" ?\*/ ?[,)]")
TODO = lazy_regex(r"\b(?:TODO|FIXME)\b|\A\s*+[-*] \[[ xX]\] ")
# Any name will do to show how names are spelled.
STYLE = lazy_regex(r"(?i)\b(?:camel|snake|pascal|kebab)[ _-]?case\b")
LABEL = lazy_regex(r"\A\s*+\.\. \Z")
NAMING_COMMAND = lazy_regex(r"(?:[@\\](?:p|a|c|ref|see|sa)|\.\. auto\w++::|\bimport)\s++\Z")
# A doc entry, in the styles of Doxygen and Sphinx, and in those of NumPy and Google.
ENTRY_COMMAND = lazy_regex(r"(?:\b(?:t?param|arg|type|var|retval)(?:\[[a-z, ]*+\])?)\s++\Z")
ENTRY_COLON = lazy_regex(r"(?: \([^()]*+\))? ?:(?!:)")
BUILDS = lazy_regex(r"\b(?:g?make|ninja)(?> ++-\w++)*+ ++\Z|--target[ =]\Z")
RELATION = lazy_regex(r" [<>=]?= ")
OPERATOR = lazy_regex(r"[\w)\]] (?:[-+*/%]|<<|>>) [\w(]")
DASHES = lazy_regex(r"(?<![\w-])--\Z")
# In an example: `def name`, `name = ...`, `for name in`, `as name`.
BINDS_BEFORE = lazy_regex(
    r"\b(?:def|as|for|auto|const|let|va[lr]|module|func\.func)\s++[&@]?\Z|\b(?:add_\w++|project)\(\Z"
    r'|\bdef \w++ ?: \w++<"\Z'
)
OPENS_CLASS = lazy_regex(r"[\s*/#'\"]*+(?:class|struct) (?:[A-Z_]++ )?")
AFTER_CLASS = lazy_regex(r" ?[:({]")
BINDS_AFTER = lazy_regex(r"(?>\s*+,\s*+\w++)*+ += ")


def _is_something_else(removal: Removal, before: str, after: str) -> bool:
    """Whether its line makes it a part of an address, a placeholder, a label or the like."""
    # In `f(/*rows=*/2)`, the name is that of the callee's parameter, and never of a local.
    is_label = removal.role == "local" and after.startswith("=*/")
    return bool(
        before.endswith(("/", "\\"))
        or "#endif" in before
        or any(pattern.search(before) for pattern in (IN_ADDRESS, STYLE, LABEL))
        or any(pattern.match(after) for pattern in (PART_OF_PATH, PERMALINK))
        or (PLACEHOLDER.search(before) and after.startswith(">"))
        or (before.rstrip().endswith("/*") and (is_label or UNNAMED.match(after)))
        or _is_foreign(removal, before)
    )


def _is_foreign(removal: Removal, before: str) -> bool:
    """`torch.nn.Module` outlives a `Module` of ours."""
    qualifiers = QUALIFIERS.search(before)
    root, *rest = re.findall(r"\w+", qualifiers[0]) if qualifiers else [""]
    # Other projects register theirs under `torch.ops`.
    words = re.split(r"[/_.]", removal.witness.path.lower())
    return (
        removal.role != "used" and root in LIBRARIES and {root, *rest}.isdisjoint({*words, "ops"})
    )


def _is_quoted(before: str, after: str) -> bool:
    return before.endswith("`") and after.startswith("`")


def _names_a_member(removal: Removal, after: str) -> bool:
    """In `cp_async.bulk`, it is the module only if that had a `bulk`."""
    member = MEMBER.match(after)
    return after.startswith(".") and (
        not member or bool(removal.new) or member[1] in removal.members
    )


def _is_text(before: str) -> bool:
    """Whether a name in an example stands in a comment, or opens a string."""
    return "# " in before or "// " in before.lstrip(" /") or before.endswith('"')


class Docs:
    """The documentation of one file: its passages, or all of it if it is a page or a notebook."""

    def __init__(self, document: Document, evidence: Evidence) -> None:
        self._evidence = evidence
        self._document, self._text = document, document.text
        self._around = Surroundings(document)

    def places(self, names: set[str]) -> dict[str, list[int]]:
        document, found = self._document, dict[str, list[int]]()
        parts = [(p.start, p.text) for p in document.passages]
        for offset, text in [(0, self._text)] if self._around.is_notebook else parts:
            for match in NAME.finditer(text):
                # In `PoolKernel-based`, the name is the first part.
                word = match[0] if match[0] in names else match[0].partition("-")[0]
                if word in names and (word == match[0] or is_coined(word)):
                    found.setdefault(word, []).append(offset + match.start())
        return found

    def binds(self, start: int, end: int, removal: Removal) -> bool:
        """Whether an example defines the name for itself, or its definition is commented out."""
        before, after = self._around.line_around(start, end)
        line = f"{before}{removal.name}{after}".strip()
        is_own_file = removal.witness.path == self._document.path
        if is_own_file and not removal.new and line.endswith(removal.line.strip()) and "(" in line:
            return True
        if not removal.new and OPENS_CLASS.fullmatch(before) and AFTER_CLASS.match(after):
            return True
        in_example = self._around.in_example(start)
        if not removal.new and before.lower().endswith("option(") and in_example:
            return True
        is_variable = BINDS_AFTER.match(after) and not before.strip(" >.")
        is_listing = removal.new and is_own_file and removal.role not in ("global", "local")
        return bool(BINDS_BEFORE.search(before) or is_variable) and in_example and not is_listing

    def mentions(self, removal: Removal, start: int) -> bool:
        end = start + len(removal.name)
        if removal.spans is not None and not is_within(start, removal.spans):
            return False
        if removal.owners and not self._names_an_owner(removal, start):
            return False
        before, after = self._around.line_around(start, end)
        if _is_something_else(removal, before, after) or self._is_the_docs_own(removal, start):
            return False
        if removal.qualified_in:
            qualifier = QUALIFIER.search(before)
            if not qualifier or qualifier[1] not in removal.owners:
                return False
            is_dead = self._is_dead(removal.qualified_in, before, removal.name)
            return is_dead and self._around.is_about_today(start, end)
        if not self._is_a_name(removal, start, before, after):
            return False
        if self._is_notation(removal, start, before, after):
            return False
        if removal.left and not self._is_this_files(removal, before):
            return False
        # What is still to be done may well bring the name back.
        if not removal.new and (TODO.search(before) or self._around.in_quotation(start)):
            return False
        if removal.new and removal.new in re.findall(WORD, f"{before} {after}"):
            return False
        return self._around.is_about_today(start, end)

    def _is_the_docs_own(self, removal: Removal, start: int) -> bool:
        """A doc comment chooses names for its results, and its readers see no local."""
        if self._document.language in WITHOUT_CODE or self._around.in_example(start):
            return False
        if (prose := self._document.page.prose_at(start)).kind != "doc":
            return False
        if removal.role == "local" and removal.left:
            return True
        results = [s for s in read_sections(prose) if s.kind == "returns" and s.title != "retval"]
        if removal.role == "local":
            return any(section.start <= start < section.end for section in results)
        return any(e.name and e.name_start == start for s in results for e in s.entries)

    def _is_notation(self, removal: Removal, start: int, before: str, after: str) -> bool:
        """In a formula, a variable's name stands for a quantity, whatever the code calls that."""
        is_variable = removal.role in ("field", "parameter", "local")
        is_formula = RELATION.search(f"{before} {after}") and OPERATOR.search(f"{before}x{after}")
        return is_variable and bool(is_formula) and not self._around.in_example(start)

    def _names_an_owner(self, removal: Removal, start: int) -> bool:
        """In a command, a flag belongs to that command's program."""
        if removal.role == "flag" and self._around.in_example(start):
            lines = self._text[max(start - 4 * CONTEXT_CHARACTERS, 0) : start].replace("\\\n", " ")
            if command := words_in(lines.rpartition("\n")[2]):
                return not command.isdisjoint(removal.owners)
        # A renamed flag of several words, quoted by itself, is not one that many programs have.
        is_quoted_flag = removal.role == "flag" and self._text.endswith("`--", 0, start)
        if is_quoted_flag and removal.new:
            return True
        if removal.role in ("field", "parameter"):
            near = self._text[max(start - NEAR_ITS_OWNER, 0) : start + CONTEXT_CHARACTERS]
            return not words_in(near).isdisjoint(removal.owners)
        if removal.role == "key":
            return any(owner in self._text for owner in removal.owners if owner != removal.name)
        return not self._words.isdisjoint(removal.owners)

    def _is_a_name(self, removal: Removal, start: int, before: str, after: str) -> bool:
        """Whether it is written as a name of code, as far as this removal asks for that."""
        qualifier = QUALIFIER.search(before)
        if removal.role == "module" and not (qualifier or _names_a_member(removal, after)):
            return bool(NAMING_COMMAND.search(before)) or _is_quoted(before, after)
        is_entry = ENTRY_COMMAND.search(before) or (
            ENTRY_COLON.match(after) and not before.strip(" \t*/-#")
        )
        # A docstring chooses a name for its result, and often that of a local.
        is_docstring = self._document.language == "python" and "#" not in before
        if is_entry and removal.role == "local" and is_docstring:
            return False
        # In a source that never had the name, it is about a parameter of that source's own.
        is_successor_known = removal.new and removal.role == "definition"
        is_source = self._document.language not in WITHOUT_CODE
        if is_entry and removal.is_far and is_source and not is_successor_known:
            return False
        if not is_coined(removal.name):
            return self._is_marked_word(removal, start, before, after)
        return not removal.needs_markup or bool(
            (is_entry and removal.role != "local")
            or qualifier
            or NAMING_COMMAND.search(before)
            or after.startswith(("()", "::"))
            or _is_quoted(before, after)
            # In a formula or a shape, a variable's name stands for a quantity.
            or (before.count("`") % 2 and removal.role in ("definition", "module", "key"))
            or before.endswith(("--", "-D"))
            or (self._around.in_example(start) and not _is_text(before))
        )

    def _is_marked_word(self, removal: Removal, start: int, before: str, after: str) -> bool:
        """Whether an ordinary word is written as a name of code."""
        if removal.name.startswith("--") or (DASHES.search(before) and not removal.name.isupper()):
            return removal.role != "used" or bool(removal.new)
        is_own = removal.role in ("definition", "module") or (
            removal.new and removal.role != "used"
        )
        if not is_own or (removal.left and removal.role != "definition"):
            return False
        # English has `make` too, but not in code.
        is_target = BUILDS.search(before) and (removal.new or "-" in removal.name)
        if is_target and (before.count("`") % 2 or self._around.in_example(start)):
            return True
        is_called = after.startswith("(" if self._around.in_example(start) else "()")
        qualifier = QUALIFIER.search(before)
        if removal.is_far and not removal.new:
            # Many things are called so, and only a qualifier tells which one is meant.
            homes = re.split(r"[/.]", removal.witness.path)
            return bool(qualifier[1] in homes if qualifier else NAMING_COMMAND.search(before))
        is_quoted = _is_quoted(before, after)
        return bool(is_called or is_quoted or qualifier or NAMING_COMMAND.search(before))

    def _is_dead(self, language: str, before: str, name: str) -> bool:
        if not (owner := QUALIFIERS.search(before)):
            return False
        # `arith.add` may as well be an op, or a member of some variable.
        if language == "python" and not is_coined(name) and SHORT_PATH.fullmatch(owner[0]):
            return False
        lookup = look_up_own_symbol(self._evidence, language, self._document.path, owner[0] + name)
        return bool(lookup and lookup.dead and lookup.target == name)

    def _is_this_files(self, removal: Removal, before: str) -> bool:
        """`other::name` is the thing that other code still has."""
        qualifier = QUALIFIER.search(before)
        return not qualifier or f"{qualifier[0]}{removal.new}" in self._text

    @cached_property
    def _words(self) -> set[str]:
        return words_of(self._document.data + f" {self._document.path}".encode(errors="replace"))
