"""Whether a name that left one file is still in the code: written elsewhere, or made from parts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from docwitness_rules.changes.edits import WITHOUT_CODE, Code, Edit, words_in
from docwitness_rules.changes.words import files_with, with_generated
from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import language_of
from docwitness_rules.layout import Layout
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import View

MODULE_SUFFIXES = ".py", ".pyi", ".pyx", ".rs"
# What is joined to a variable part: `get##name`, `f"get_{name}"`, `"get_" + name`, `"get_%s"`.
PREFIX = lazy_regex(r"""(?<!\w)(\w++)(?:\s*+##|\$?\{|%s|["']\s*+[+#])""")
SUFFIX = lazy_regex(r"""(?:##\s*+|\}|%s|[+#]\s*+["'])(\w++)""")
MACRO_CALL = lazy_regex(r"(?<!\w)([A-Z][A-Z\d_]{2,}+)\s*+\(([^()]*+)")
QUOTED = lazy_regex(r"""["']([\w-]++)["']""")
# What TableGen, protoc and flatc put around the names of their input.
SCHEMAS = ("tablegen", "protobuf", "flatbuffers")
SCHEMA_PREFIXES = "get set has is add clear mutable create register stringify symbolize".split()
SCHEMA_SUFFIXES = "op attr type pass base adaptor dialect options interface size builder".split()
# The macros of a change, and for each the files that may define it. Few changes use more.
MAX_MACROS = MAX_FILES_OF_MACRO = 50
MAX_FILES_LOOKED_AT = 1000


class Survivors:
    """Files are read only until one shows the name, and what they showed is remembered."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._seen: set[str] = set()
        self._read: set[str] = set()

    def note(self, words: Iterable[str]) -> None:
        self._seen.update(words)

    def __contains__(self, name: str) -> bool:
        """As far as the files that were read show."""
        return name in self._seen

    def has(self, name: str) -> bool:
        """Whether the code of any file has it, or a module or a folder is called so."""
        for path in files_with(self._view, name):
            if name in self._seen:
                break
            if path not in self._read and language_of(path) not in WITHOUT_CODE:
                # In a file that cannot be read, it may well be code.
                if not (code := code_of(self._view, path)):
                    return True
                self._read.add(path)
                self.note(code.words)
        return name in self._seen or is_module(self._view, name)


def is_module(view: View, name: str) -> bool:
    """Or a folder."""
    by_name = Layout(view).present.by_name
    return any(by_name.get(name + suffix) for suffix in ("", *MODULE_SUFFIXES))


def module_of(path: str) -> str:
    """The name that it is imported by. Empty if it is no module."""
    if not path.endswith(MODULE_SUFFIXES):
        return ""
    return path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]


def code_of(view: View, path: str) -> Code | None:
    try:
        document = view.whole_document(path)
    except UnreadableError:
        return None
    return Code(document) if document else None


class Generators:
    """The names that the lines which a change adds may make, though no file spells them out."""

    def __init__(self, view: View, edits: Sequence[Edit]) -> None:
        self._view, self._edits = view, edits

    def may_make(self, name: str) -> bool:
        stems, prefixes, suffixes = self._parts
        whole = _plain(name)
        starts = [at for at in range(len(whole)) if whole[:at] in prefixes]
        ends = [at + 1 for at in range(len(whole)) if whole[at + 1 :] in suffixes]
        return any(whole[start:end] in stems for start in starts for end in ends)

    @cached_property
    def _parts(self) -> tuple[set[str], set[str], set[str]]:
        stems: set[str] = set()
        macros: set[str] = set()
        prefixes, suffixes, texts = {""}, {""}, []
        for edit in self._edits:
            texts.append(added := "\n".join(sorted(edit.added_lines())))
            stems.update(QUOTED.findall(added))
            for macro, arguments in MACRO_CALL.findall(added):
                macros.add(macro)
                stems.update(words_in(arguments))
            if added and edit.after.document.language in SCHEMAS:
                stems.update(with_generated(words_in(added), "tablegen"))
                prefixes.update(SCHEMA_PREFIXES)
                suffixes.update(SCHEMA_SUFFIXES)
        for text in (*texts, *self._definitions(sorted(macros)[:MAX_MACROS])):
            prefixes.update(map(_plain, PREFIX.findall(text)))
            suffixes.update(map(_plain, SUFFIX.findall(text)))
        return set(map(_plain, stems)) - {""}, prefixes, suffixes

    def _definitions(self, macros: list[str]) -> Iterable[str]:
        for macro in macros:
            paths = sorted(islice(files_with(self._view, macro, "define"), MAX_FILES_LOOKED_AT))
            definition = re.compile(rf"define[ \t]++{macro}\((?>[^\n\\]++|\\(?s:.))*+")
            headers = [path for path in paths if ".h" in path or ".cuh" in path] or paths
            for path in headers[:MAX_FILES_OF_MACRO]:
                if code := code_of(self._view, path):
                    yield from definition.findall(code.document.text)


def _plain(name: str) -> str:
    """Generators turn `max_size` into `MaxSize`, and parsers of flags into `max-size`."""
    return name.replace("_", "").replace("-", "").lower()
