"""Which other files can mean a name that no code has any more. Many names are only near ones."""

from docwitness_rules.changes.declared import Declared
from docwitness_rules.changes.removal import Removal
from docwitness_rules.changes.renames import PART, are_alike
from docwitness_rules.changes.survival import module_of
from docwitness_rules.changes.words import is_coined
from docwitness_rules.code.cpp.index import HEADERS
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, bare_name_of, folder_of, name_of
from docwitness_rules.questions import View

# What tests and examples define is theirs alone, and a page may well define the same for itself.
TEST = lazy_regex(r"(?i)(?:^|[/_])(?:unit)?test(?:s|ing)?[/_.]")
EXAMPLE = lazy_regex(r"(?i)(?:^|[/_])(?:example|sample|tutorial|demo|benchmark)s?[/_.]")
# No program is called after these files and folders.
COMMON_NAMES = frozenset(
    "app apps bin cli common core include lib main python run scripts src tools utils".split()
)
SOURCE_ROOTS = "", "include/", "python/", "src/"
# A folder may be called after these, and the settings that begin so are still theirs.
TOOLS = frozenset("android bazel build ci cmake conda cuda docker go java python rust test".split())
EVERY_FILE = ()
# What one file uses and more than this speak of is a notion.
MANY_SOURCES = 8
# Nobody else is likely to have coined a name of so many words.
WORDS_OF_UNIQUE_NAME = 3


def owners_of(
    removal: Removal, declared: Declared, files: int, view: View
) -> tuple[str, ...] | None:
    """One of which another file must also name; None if none will do. `files` had the name."""
    name, new, role, path = removal.name, removal.new or "", removal.role, removal.witness.path
    is_renamed = bool(new) and are_alike(name, new) and is_coined(name)
    if role == "flag":
        if is_unique(name):
            return EVERY_FILE
        return _program_names(path, is_common=name.startswith("--"))
    if is_private(path) and not (name.lower().startswith("test") or name == module_of(path)):
        return (bare_name_of(path),) if role == "definition" else None
    # A whole component had many helpers, whose names others use in their own sense.
    gone = [] if new else [f for f in ancestors(folder_of(path)) if f and f not in view.folders]
    if role == "definition" and gone:
        return bare_name_of(path), name_of(gone[-1])
    # A variable that several files had is one that a module exports.
    if role == "definition" or (role == "global" and files > 1 and is_coined(name)):
        return EVERY_FILE
    if role == "setting":
        # The project's own begin with its name, which its package or its headers' folder has.
        prefix = name.lower().partition("_")[0]
        is_own = prefix not in TOOLS and (
            prefix in path.split("/")[:-1][:2]
            or any(root + prefix in view.folders for root in SOURCE_ROOTS)
        )
        return EVERY_FILE if is_renamed or is_own else None
    if role == "field" and new and is_coined(name):
        return EVERY_FILE
    if role in ("field", "parameter"):
        return declared.owners
    if role == "key" and new and is_coined(name):
        return EVERY_FILE
    if role in ("key", "string"):
        shares_word = is_coined(name) and not set(name.split("_")).isdisjoint(new.split("_"))
        return EVERY_FILE if is_renamed or (new and shares_word) else None
    # Another project's name still exists.
    return None


def is_unknown_to_other_code(removal: Removal, files: int, sources: int) -> bool:
    """Whether other sources mean something else by a name that went without a successor.

    `files` had it in their code, and `sources` have it in their comments.
    """
    path = removal.witness.path
    is_included_nowhere = language_of(path) == "cpp" and not path.endswith(HEADERS)
    return not removal.new and files == 1 and (is_included_nowhere or sources > MANY_SOURCES)


def is_unique(name: str) -> bool:
    return len(PART.findall(name)) >= WORDS_OF_UNIQUE_NAME


def is_private(path: str) -> bool:
    return bool(TEST.search(path) or EXAMPLE.search(path))


def _program_names(path: str, *, is_common: bool) -> tuple[str, ...]:
    """A program is called after its file or a folder. Many have a flag of one word."""
    stem = "pytest" if bare_name_of(path) == "conftest" else bare_name_of(path)
    folders = [folder for folder in path.split("/")[:-1] if folder not in COMMON_NAMES]
    own = [] if stem in COMMON_NAMES and folders else [stem]
    return (*own, *(folders[-1:] if is_common else folders))
