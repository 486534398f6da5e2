"""Files that are not the project's to edit: generated, vendored, or a licence's text.

They are not reported, and still serve as evidence.
"""

import functools
import re
from collections.abc import Callable, Mapping

from docwitness_rules.config import Config
from docwitness_rules.document import Document
from docwitness_rules.languages import LANGUAGES, PAGES
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of

# Room for a licence header above the banner.
HEADER_BYTES = 4000
# A page may say in its visible text that it is generated, if it does so under its title.
OPENING_LINES = 8

VENDORED = lazy_regex(
    r"(?i)(?:^|/)(?:_?(?:3rd|third)[_-]?part(?:y|ies)(?:[_-]\w+)?|_?vendor(?:ed|s)?|_extern"
    r"|externals|bower_components|godeps|site-packages|\.yarn)/"
    # Deeper in a tree, these often name the project's own API.
    r"|^(?:extern(?:al)?|_?deps|dependencies|subprojects)/"
    r"|/(?:extern|_?deps)/[^/]+/"
)
# What a project writes itself to build its dependencies.
GLUE = lazy_regex(
    r"(?:[^/]+/)?[^/]*(?:BUILD|\.bazel|\.bzl)"
    r"|CMakeLists\.txt|README[^/]*|__init__\.py|[^/]+\.cmake"
)
# The manual's own pages about other projects.
ABOUT_OTHERS = lazy_regex(r"(?i)docs?/(?:source/)?[^/]+/[^/]+\.(?:md|rst)")
# Tools and libraries that are released as one file, to be copied.
COPIED_TOOLS = lazy_regex(
    r"(?:versioneer\.py|ez_setup\.py|jquery(?:-[\d.]+)?\.js"
    r"|cl2\.hpp|khrplatform\.h|stb_(?:image\w*|truetype)\.h|doctest\.h|catch\.hpp)$"
)
# A JavaScript library as it is released opens with its name and version.
RELEASE_BANNER = lazy_regex(
    rb"\s*/\*[!*]?[\s*!]*(?:@license )?"
    rb"(?>(?!(?i:requires|needs|uses|since|for|with|from|to|in|on) )[\w.-]++ ){1,4}?v?\d+\.\d+\.\d"
)
# A folder in one of these is another project if it brings a licence of its own.
SHELF = lazy_regex(
    r"(?i)(?:^|/)(?:ext|extern(?:al)?|contrib|deps|include(?=/)|bundled|3p)(?:/[^/]+)?$"
)
TITLE = lazy_regex(r"(?m)^# ([\w-]++)")
PROJECT = lazy_regex(r"github\.com[/:]([\w-]++/[\w-]++)")
LICENCE = lazy_regex(
    r"(?:^|/)(?:(?i:licen[cs]es?|^copying|copyright|eula)|NOTICES?"
    r"|(?:[\w.-]+[_.-])?(?:LICEN[CS]ES?|COPYING)(?:[_.-][\w.+-]+)?"
    r"|(?i:(?:third|3rd)[_-]?party[_-]?(?:licen[cs]es?|notices?|programs)))(?:\.\w+)?$"
    r"|(?:^|/)(?i:licen[cs]es)/[^/]+$"
)
GENERATED_NAME = lazy_regex(
    r"\.pb\.(?:h|cc|go)$|_pb2(?:_grpc)?\.pyi?$|(?:^|/)pnpm-lock\.yaml$"
    # A build of Doxygen or Sphinx that was committed.
    r"|(?:^|/)(?:search/search|dynsections|navtree\w*|searchindex"
    r"|_static/(?:doctools|searchtools|language_data|sphinx_highlight|copybutton\w*))\.js$"
    r"|(?:^|/)(?:_sources/.*\.txt$|_build/html/|\.ipynb_checkpoints/)"
)

SLASHES = r"//.*|/\*(?s:.*?)(?:\*/|\Z)|#[ \t]*(?:pragma|ifndef|define)\b.*"
ANGLES = r"<!--(?s:.*?)(?:-->|\Z)"
HTML_HEAD = r"<(?:link|meta)\b[^>]*+>|<style\b(?s:.*?)(?:</style>|\Z)"
# What may stand before a file's first code: by its reader, or for a page by its language.
LEADING = {
    "python": r"#.*|[rR]?(?P<quotes>\"\"\"|''')(?s:.*?)(?:(?P=quotes)|\Z)",
    "slashes": SLASHES,
    "hashes": r"#.*",
    "notebook": r"(?!)",
    "text": r"#.*",
    "yaml": r"#.*|---",
    "xml": rf"{ANGLES}|<[?!].*?>",
    "markdown": rf"{ANGLES}|{HTML_HEAD}|\A---\n(?s:.*?)\n---|\[.*?\]: *(?:#|<>).*|\{{/\*.*|#.*",
    "rst": r"\.\.(?: .*)?(?:\n[ \t]+.*)*|:\w+:.*",
    "asciidoc": r"////\n(?s:.*?)\n////|//.*",
}
COMMENT_MARKS = lazy_regex(r"(?m)^(?:[rR](?=\"\"\"|'''))?[^\w@`\n]*|[ \t*|/#=>\\\"'-]+$")

GENERATED = r"(?:auto(?:matically|magically)?[- ]?|machine[- ]|code[- ])?generated"
# Every banner below has one of these.
BANNER_WORDS = b"generated", b"will be", b"bison"
SAYS_SO = lazy_regex(
    r"(?i)(?:(?<!\w )\b|(?<=that ))this\s+(?:[\w+]+\s+){0,2}"
    r"(?:file|code|page|document|module|header|stub)\s+"
    rf"(?:is|was|has\s+been)\s+{GENERATED}\b|\bthis\s+is\s+an?\s+{GENERATED}\s+(?:\w+\s+)?file"
)
BANNER = lazy_regex(
    r"(?m)(?<![`'\"\w])@generated\b|^auto-generated$|^A Bison parser, made by"
    # In the middle of a paragraph, a line that starts in lower case continues a sentence.
    r"|(?:\A|\n\n|^(?=[A-Z]))\s*+(?i:(?:(?:warning|note|notice|attention)\W+)?(?:(?:file|code) )?"
    rf"{GENERATED}(?: (?:source |header )?(?:file|code))?(?: automatically)?"
    r"(?: (?:by|from|with|using|via)\b| ?[.,;:!-]|$))"
)
HANDS_OFF = lazy_regex(
    r"(?im)(?:^|[.,;:!(\u2013\u2014-] *|\bso |\bplease )(?:do not|don't|never) "
    r"(?:manually |hand[- ])?(?:edit|modify|change)"
    r"(?: this file| it\b| by hand| manually| directly| ?[.,;:!)-]|$)"
)
OVERWRITTEN = lazy_regex(r"(?i)generated|\bwill be (?:lost|overwritten)")
# "Generated" said of something else than the file.
OTHER_SENSES = lazy_regex(
    # A banner that a generator quotes.
    r"(?i)\b(?:says?|writes|emits|prepends|(?:starts?|begins?) with)(?::++\s*+| *+[\"'`]).*"
    # What the program makes as it runs, or a tool makes from this file.
    r"|\bgenerated (?:lazily|dynamically|randomly|on demand|on the fly|for each"
    r"|at (?:run|import)[ -]?time|(?:by \w++ )?from this)\b"
    # The start of an ordinary sentence, which goes on without naming a file.
    r"|(?<![\w-])(?<!ally )(?<!auto )(?<!is )(?<!was )(?<!been )generated"
    r"(?::|(?: (?:by|from|with|using))) (?:an?|the)(?> [a-z]++,?){3,20}+\.(?!\w)(?!\s*+do)"
)
TAKEN_OVER = lazy_regex(
    r"(?i)\b(?:then|now|since|later|but|and) (?:is |was )?"
    r"(?:(?:edited|maintained|modified|kept|adapted) (?:by hand|manually)"
    r"|(?:hand[- ]|manually )(?:edited|maintained|modified|adapted))"
)
TEMPLATE = lazy_regex(r"\.(?:in|tpl|tmpl|template)(?:\.\w+)?$")


def why_not_ours(document: Document, config: Config) -> str | None:
    """The reason to skip the file, unless the configuration takes it back."""
    path = document.path
    if is_vendored(path) or path.startswith(config.vendored_folders) or _is_bundled(document):
        reason = "vendored"
    elif document.language in PAGES and LICENCE.search(path):
        reason = "licence"
    elif is_generated(document):
        reason = "generated"
    else:
        return None
    lists = config.exclude, *config.inherited_excludes
    return None if any(paths.verdict(path) is False for paths in lists) else reason


def is_vendored(path: str) -> bool:
    """Whether the path alone shows a copy of another project."""
    if end := _end_of_vendored_folder(path[: path.rfind("/") + 1]):
        return not (GLUE.fullmatch(path, end) or ABOUT_OTHERS.fullmatch(path))
    return bool(COPIED_TOOLS.match(name_of(path)))


# The files of a folder come one after another.
@functools.lru_cache(64)
def _end_of_vendored_folder(folder: str) -> int:
    return match.end() if (match := VENDORED.search(folder)) else 0


def _is_bundled(document: Document) -> bool:
    is_script = document.language == "javascript" and document.first_line == 1
    return is_script and bool(RELEASE_BANNER.match(document.data))


def vendored_folders(files: Mapping[str, str], read: Callable[[str], str]) -> tuple[str, ...]:
    """Folders, each with its slash, that a licence other than the project's shows to be copies.

    `read` gives a file's text, or nothing if it cannot be had.
    """
    likely = [path for path in files if "LICEN" in path or "licen" in path or "COPYING" in path]
    names = ("LICEN", "COPYING", "licen")
    licences = [p for p in likely if p.startswith(names, p.rfind("/") + 1) and LICENCE.search(p)]
    own = {files[path] for path in licences if "/" not in path}
    folders = {path.rpartition("/")[0] for path in licences if files[path] not in own}
    copies = (
        folder
        for folder in folders
        if SHELF.search(folder)
        or (f"{folder}/CONTRIBUTING.md" in files and _has_other_owner(folder, read))
    )
    return tuple(sorted(f"{folder}/" for folder in copies))


def _has_other_owner(folder: str, read: Callable[[str], str]) -> bool:
    """The parts of a monorepo also bring licences, but their addresses share an owner."""
    ours = _owners(read("README.md"))
    theirs = _owners(read(f"{folder}/README.md"))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _owners(readme: str) -> set[str]:
    """Of the repositories on GitHub that it links to, and that its title starts with."""
    title = TITLE.search(readme)
    name = title[1].lower() if title else None
    linked = (project.split("/") for project in PROJECT.findall(readme.lower()))
    return {owner for owner, project in linked if project == name}


def is_generated(document: Document) -> bool:
    if GENERATED_NAME.search(document.path):
        return True
    header = document.data[:HEADER_BYTES]
    # Doxygen writes the comments of its configuration, also where that is kept as a template.
    if header.startswith(b"# Doxyfile "):
        return True
    if document.first_line > 1 or not _has_banner_word(header):
        return False
    # A template holds the banner of what is made from it.
    if TEMPLATE.search(document.path):
        return False
    text = header.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    leading = _leading_comments(text, document.language)
    if _has_banner_word(leading.encode()) and _is_banner(COMMENT_MARKS.sub("", leading)):
        return True
    opening = re.split("```|~~~|::\n", "\n".join(text.split("\n")[:OPENING_LINES]))[0]
    lines = COMMENT_MARKS.sub("", opening).split("\n") if document.language in PAGES else []
    return any(SAYS_SO.match(_about_the_file(line)) for line in lines)


def _has_banner_word(data: bytes) -> bool:
    return any(map(data.lower().__contains__, BANNER_WORDS))


def _about_the_file(comments: str) -> str:
    return "" if TAKEN_OVER.search(comments) else OTHER_SENSES.sub("_", comments)


# Most files of a project start alike.
@functools.lru_cache(2**6)
def _is_banner(comments: str) -> bool:
    comments = _about_the_file(comments)
    if SAYS_SO.search(comments) or BANNER.search(comments):
        return True
    return any(
        HANDS_OFF.search(part) and OVERWRITTEN.search(part) for part in comments.split("\n\n")
    )


def _leading_comments(text: str, language: str) -> str:
    leading = LEADING[language if language in PAGES else LANGUAGES[language].reader]
    comment = re.compile(rf"\s*+(?:{leading})")
    end = 0
    while match := comment.match(text, end):
        end = match.end()
    # On a page this starts a heading, and in C a macro.
    not_comment = r"(?m)^#.*" if language == "markdown" else r"(?m)^#[ \t]*define\b.*"
    return re.sub(not_comment, "", text[:end])
