"""What a name was to the code that had it: its own, and how widely known, or only used."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple, get_args

from docwitness_rules.changes.edits import Code, Edit
from docwitness_rules.changes.words import NAME, class_of_record, is_coined
from docwitness_rules.code.adapters import CODE_LANGUAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of

Role = Literal[
    # From the most widely known to the least.
    "definition",
    "module",
    "flag",
    # Read from outside, so perhaps another project's: an environment variable, a tested macro.
    "setting",
    # A variable of a class.
    "field",
    "parameter",
    # Of a configuration file, or one that the code looks up in its configuration.
    "key",
    # A whole literal, which may name an op or a key.
    "string",
    # A variable in lower case outside any function, which in a script is no more than a local.
    "global",
    "local",
    # It may be another project's.
    "used",
    # A word in a longer literal.
    "text",
]
ROLES: tuple[Role, ...] = get_args(Role)
DECLARED_ROLES = "definition", "module", "flag", "field", "parameter"
# Enough places of a name to find the one that declares it.
MAX_PLACES = 50
CONTEXT_CHARACTERS = 120
MAX_TYPE_CHARACTERS = 20_000

_KEYWORDS = (
    "def|defm|class|struct|enum|union|trait|@?interface|@?protocol|record|message|table|rpc|task"
    "|fn|func|fun|function|macro|macro_rules!|typedef|type|mod|object|const|static"
)
# Each pair is what stands before a declared name on its line, and after it.
DEFINED = (
    (rf"(?:^|\s)(?:{_KEYWORDS})\s++", r"(?!\s++[A-Za-z_]\w*+\s*+[=;,)])"),
    (r"^(?:va[lr]|let|ARG) ++", ""),
    (r"#\s*+(?:define|cmakedefine(?:01)?)\s++", ""),
    (r"(?i:\b(?:function|macro))\(\s*+", ""),
)
# A function that no keyword announces, or a property of C#.
_METHOD = r"^\s*+(?>(?!new |return )[\w<>\[\],*?]++ ++)*+", r"\([^;{}()]*+\)[^;{}()]*+\{| \{ get"
DEFINED_IN = {
    **dict.fromkeys(("csharp", "dart", "javascript", "jsx", "typescript", "pseudocode"), _METHOD),
    "go": (r"^func \([^()]*+\) ", ""),
    "objc": (r"^[-+] ?\([^()]*+\) ?", ""),
    "make": (r"^\s*+", r" *+[?:+]?="),
    "shell": (r"^\s*+", r" *+\(\)"),
}
# The first argument of a call that binds or registers something under this name.
REGISTERS = lazy_regex(r"(?:(?i:register)\w*+|\.def\w*+|^option)\(\s*+[\"'](?>\w++(?:\.|::))*+\Z")
# The head of a type whose members stand one on each line, and what may precede a member.
TYPE_HEAD = lazy_regex(
    r"(?:\b(?P<kind>enum|struct|message|table) ++(?P<name>\w++)[^{};=()]*+|(\w++) struct )\{\Z"
)
BEFORE_MEMBER = lazy_regex(r"\s*+(?:pub\S*+ |case )?")
PROTOBUF_NUMBER = lazy_regex(r" *+= *+\d++ *+[;\[]")
# Of TableGen: the name of a record, and the mnemonic of an op.
RECORD = lazy_regex(r"""\b(?:def|class) ++(\w++)(?:\s*+:\s*+\w++<\s*+"(\w++))?""")
# `using other::Name;` declares nothing.
BORROWS = lazy_regex(r"\busing (?>\w*+::)++\Z")
KEYED = ("yaml", "toml", "ini")
READS_SETTING = lazy_regex(
    r"(?:(?i:env)\w*+(?:\.get|::var)?\s*+[(\[]\s*+[\"']"
    r"|\$ENV\{|\b(?:ENV|export) |#\s*+ifn?def\s++|\bdefined\s*+\(?\s*+|-D)\Z"
)
READS_KEY = lazy_regex(
    r"(?i)(?:conf|config\w*+|cfg|settings|options|opts)\)?(?:\[|\.(?:get\w*+|at|value)\()[\"']"
    r"(\w++)[\"']"
)
OPENS_STRING = lazy_regex(r"[\"'](?>\w++\.)*+\Z")
LOCAL_CONSTANT = lazy_regex(r"\s++const ")
ASSIGNED = lazy_regex(r"(?>\s*+,\s*+\w++)*+(?: *+:[^=\n]++)? +:?=[^=]|\s++in\s")
TYPED = lazy_regex(r"(?:(?<!return)(?<!new)(?<!else)(?<!const)(?<=[\w>]) ++[*&]*+|[*&] )\Z")


class Declared(NamedTuple):
    role: Role
    start: int
    # The classes and functions that it belongs to; of a key, its file or the keys beside it.
    owners: tuple[str, ...] = ()


def declaration_of(declared: Declared, edit: Edit) -> tuple[Edit, int] | None:
    """Its edit and its row, if it is declared anywhere."""
    document = edit.before.document
    row = document.line_of(declared.start) - document.first_line
    return (edit, row) if declared.role in (*DECLARED_ROLES, "global") else None


class Roles:
    """Of the names of one file. The outline decides where there is one; patterns do the rest."""

    def __init__(self, code: Code) -> None:
        self._code, self._document = code, code.document

    def of(self, name: str) -> Declared:
        places = [self._at(name, start) for start in islice(self._places.get(name, ()), MAX_PLACES)]
        options = self._options.get(name, ())
        found = [*options, *self._in_outline.get(name, ()), *places, Declared("text", 0)]
        return min(found, key=lambda declared: ROLES.index(declared.role))

    def declares(self, name: str, role: Role) -> bool:
        """Whatever else the name is to this file. Fields and constants are told apart by case."""
        roles = {role} if role == "parameter" else {role, "definition", "field", "global"}
        symbols = [*self._in_outline.get(name, ()), *self._options.get(f"--{name}", ())]
        return any(declared.role in roles for declared in symbols) or self.of(name).role in roles

    def in_outline(self, name: str) -> Declared | None:
        """If it is a symbol that other files can name."""
        symbols = self._in_outline.get(name, ())
        return next((d for d in symbols if d.role in ("definition", "field")), None)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for match in NAME.finditer(self._code.text):
            places.setdefault(match[0], []).append(match.start())
        return places

    @cached_property
    def _options(self) -> dict[str, list[Declared]]:
        """What users can set, and what TableGen makes, under the names that `NAME` finds."""
        from docwitness_rules.code.options.flags import program
        from docwitness_rules.code.options.manifests import manifest
        from docwitness_rules.code.options.records import Option
        from docwitness_rules.code.options.settings import settings
        from docwitness_rules.code.options.targets import targets

        document, found = self._document, dict[str, list[Declared]]()
        is_build = document.language in ("cmake", "make", "starlark")
        declared: dict[Role, Sequence[Option]] = {
            "definition": (*targets.read(document), *settings.read(document)) if is_build else (),
            "flag": () if is_build else program.read(document).flags,
            "setting": settings.read(document),
        }
        for command, _ in manifest.read(document).scripts if document.language == "toml" else ():
            found[command] = [Declared("definition", self._places.get(command, [0])[0])]
        for record in self._records if document.language == "tablegen" else ():
            found[class_of_record(record[1])] = [Declared("definition", record.start(1))]
        keys = {key[1]: key.start(1) for key in READS_KEY.finditer(self._code.text)}
        coined = tuple(filter(is_coined, keys))
        found |= {key: [Declared("key", start, coined)] for key, start in keys.items()}
        for role, options in declared.items():
            for option in options:
                for name in NAME.findall(option.name):
                    found.setdefault(name, []).append(
                        Declared(role, document.offset_of(option.line))
                    )
        return found

    @cached_property
    def _in_outline(self) -> dict[str, list[Declared]]:
        found: dict[str, list[Declared]] = {}
        for name, declared in self._symbols():
            found.setdefault(name, []).append(declared)
        return found

    def _symbols(self) -> Iterator[tuple[str, Declared]]:
        symbols = self._document.outline.symbols
        imported = {symbol.name for symbol in symbols if symbol.kind == "import"}
        for symbol in symbols:
            if symbol.kind in ("import", "expansion", "module"):
                continue
            role: Role = "definition"
            before = self._code.text[max(symbol.start - CONTEXT_CHARACTERS, 0) : symbol.start]
            if BORROWS.search(before):
                role = "used"
            # Another project's namespace may be opened too.
            if symbol.kind == "namespace" and not is_coined(symbol.name):
                role = "used"
            if symbol.kind == "variable" and not symbol.name[0].isupper():
                role = "field" if symbol.scope else "global" if symbol.name.islower() else role
            # `other.config.name = 1` sets what another module declares.
            if symbol.kind == "variable" and imported.intersection(symbol.scope[:1]):
                role = "used"
            yield symbol.name, Declared(role, symbol.start, symbol.scope[-1:])
            owners = (*symbol.scope[-1:], symbol.name)
            for parameter in symbol.parameters or ():
                yield parameter.name or "", Declared("parameter", parameter.start, owners)

    def _at(self, name: str, start: int) -> Declared:
        text, end = self._code.text, start + len(name)
        before = text[max(start - CONTEXT_CHARACTERS, 0) : start]
        after = text[end : end + CONTEXT_CHARACTERS]
        language = self._document.language
        if language == "tablegen" and before.endswith(":$") and self._records:
            at = bisect_left(self._records, start, key=lambda record: record.start())
            return Declared("field", start, self._records[max(at - 1, 0)].groups(""))
        may_be_member = BEFORE_MEMBER.fullmatch(before.rpartition("\n")[2]) or (
            language == "protobuf" and PROTOBUF_NUMBER.match(after)
        )
        if may_be_member and language not in CODE_LANGUAGES:
            brace = text.rfind("{", max(start - MAX_TYPE_CHARACTERS, 0), start) + 1
            head = TYPE_HEAD.search(text[max(brace - CONTEXT_CHARACTERS, 0) : brace])
            if head and "}" not in text[brace:start]:
                role: Role = "definition" if head["kind"] == "enum" else "field"
                return Declared(role, start, (head["name"] or head[3],))
        role = self._role(name, before, after)
        return Declared(role, start, (name_of(self._document.path),) if role == "key" else ())

    @cached_property
    def _records(self) -> list[re.Match[str]]:
        return list(RECORD.finditer(self._code.text))

    def _role(self, name: str, before: str, after: str) -> Role:
        language, line = self._document.language, before.rpartition("\n")[2]
        if name.startswith("--") or before.endswith("--"):
            return "used"
        if REGISTERS.search(line) and after.startswith(("'", '"', "(")):
            return "definition"
        if READS_SETTING.search(before):
            return "setting"
        if OPENS_STRING.search(line) and after.startswith(("'", '"')) and name[-1] != "_":
            return "definition" if language == "tablegen" else "string"
        if line.count('"') % 2 and language in CODE_LANGUAGES | {"cmake"}:
            return "text"
        if language in KEYED:
            # Hidden files and folders configure other projects' tools.
            is_own = "/." not in f"/{self._document.path}"
            return "key" if is_own and not line.strip() and re.match(r" *+[:=]", after) else "used"
        if LOCAL_CONSTANT.fullmatch(line) and name[0].islower():
            return "local"
        patterns = [] if language in CODE_LANGUAGES - {"objc"} else list(DEFINED)
        patterns += [DEFINED_IN[language]] if language in DEFINED_IN else []
        for opening, closing in patterns:
            if re.search(rf"(?:{opening})\Z", line) and re.match(closing, after):
                return "definition"
        is_variable = ASSIGNED.match(after) or (language != "python" and TYPED.search(line))
        return "local" if is_variable else "used"
