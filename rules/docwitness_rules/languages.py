"""Which files are read, and as what."""

import functools
from typing import Literal, NamedTuple

from docwitness_rules.errors import UnreadableError
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.limits import limit

Markup = Literal["markdown", "asciidoc", "rst", "doxygen", "docstring", "plain"]
Reader = Literal["page", "slashes", "hashes", "python", "yaml", "xml", "notebook"]


class Language(NamedTuple):
    # Separated by spaces: `.ext` is an extension, `Name` a whole name, and `Name.*` also stands
    # for `Name.gpu` and `gpu.Name`.
    files: str
    # Which of the readers in text/ finds its documentation.
    reader: Reader
    # How it writes strings, which the reader must skip: a key of that reader's `STRINGS`.
    strings: str = ""
    # Of its pages, or of its doc comments.
    markup: Markup = "plain"
    # Confirms that a fix lies in a comment: Pygments' name, or a key of `safety.lexers.OWN`.
    # Without one, no fix is safe.
    lexer: str | None = None
    # What code blocks call it, besides its name and its extensions.
    tags: str = ""


_C = ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .cppm .ixx .mm .ino"
_GPU = ".cu .cuh .hip .cl .metal .sycl .ispc .comp .glsl .vert .frag .hlsl .slang"
_PYTHON = ".py .pyi .pyx .pxd .pxi SConstruct SConscript Snakefile"
_STARLARK = ".bzl .bazel .star BUILD BUILD.oss WORKSPACE BUCK TARGETS"
LANGUAGES = {
    "markdown": Language(".md .markdown .mdx .qmd", "page", markup="markdown"),
    "asciidoc": Language(".adoc .asciidoc", "page", markup="asciidoc"),
    "rst": Language(".rst", "page", markup="rst"),
    "text": Language(".txt README INSTALL NEWS CHANGES CHANGELOG", "page"),
    # The checks see its cells, each in its own language.
    "notebook": Language(".ipynb", "notebook"),
    "doxygen": Language(".dox", "slashes", "c", "doxygen"),
    "cpp": Language(f"{_C} {_GPU}", "slashes", "cpp", "doxygen", "cpp", tags="cuda"),
    "objc": Language(".m", "slashes", "c", "doxygen", "cpp"),
    "pseudocode": Language(".tosac", "slashes", "c", "doxygen", "cpp"),
    "tablegen": Language(".td", "slashes", "tablegen", "doxygen", "tablegen"),
    "mlir": Language(".mlir .pdll", "slashes", "c", "doxygen", "mlir"),
    "csharp": Language(".cs", "slashes", "csharp", "doxygen", "csharp"),
    "java": Language(".java", "slashes", "java", "doxygen", "java"),
    "kotlin": Language(".kt .kts", "slashes", "java", "doxygen", "kotlin"),
    "scala": Language(".scala .sbt", "slashes", "java", "doxygen", "scala"),
    "groovy": Language(".groovy .gradle Jenkinsfile.*", "slashes", "groovy", "doxygen", "groovy"),
    "swift": Language(".swift", "slashes", "java", "markdown", "swift"),
    "dart": Language(".dart", "slashes", "groovy", "markdown", "dart"),
    "protobuf": Language(".proto", "slashes", "java", "doxygen", "protobuf"),
    "flatbuffers": Language(".fbs", "slashes", "java", "doxygen", "protobuf"),
    "rust": Language(".rs", "slashes", "rust", "markdown", "rust"),
    "wgsl": Language(".wgsl", "slashes", "c", "markdown", "wgsl"),
    "go": Language(".go", "slashes", "go", "plain", "go"),
    "javascript": Language(".js .mjs .cjs", "slashes", "javascript", "markdown", "javascript"),
    "typescript": Language(".ts .mts .cts", "slashes", "javascript", "markdown", "typescript"),
    # Pygments takes the text of a JSX element for code.
    "jsx": Language(".jsx .tsx", "slashes", "javascript", "markdown"),
    "python": Language(_PYTHON, "python", markup="docstring", lexer="python", tags="python3"),
    "starlark": Language(_STARLARK, "python", markup="docstring", lexer="python"),
    "shell": Language(".sh .bash .zsh .sbatch .slurm", "hashes", "shell", lexer="bash"),
    "make": Language(".mk Makefile GNUmakefile", "hashes", "shell", lexer="make", tags="makefile"),
    "dockerfile": Language(
        ".dockerfile Dockerfile.* Containerfile.*", "hashes", "shell", lexer="docker", tags="docker"
    ),
    "cmake": Language(".cmake CMakeLists.txt", "hashes", "cmake", lexer="cmake"),
    "meson": Language("meson.build meson_options.txt", "hashes", "shell", lexer="meson"),
    "requirements": Language("requirements.txt", "hashes", "shell", lexer="bash"),
    "toml": Language(".toml", "hashes", "shell", lexer="toml"),
    "ini": Language(".cfg .ini", "hashes", "shell", lexer="ini"),
    "yaml": Language(".yaml .yml", "yaml", markup="markdown", lexer="yaml"),
    "xml": Language(".xml", "xml", lexer="xml"),
}
_BY_FILE = {file: name for name, row in LANGUAGES.items() for file in row.files.split()}
# By the tag of a code block.
BY_TAG = {file[1:]: name for file, name in _BY_FILE.items() if file[0] == "."} | {
    tag: name for name, row in LANGUAGES.items() for tag in (name, *row.tags.split())
}

PAGES = tuple(name for name, row in LANGUAGES.items() if row.reader == "page")
# The languages that build, install and configure a project.
SCRIPTS = ("starlark", *(name for name, row in LANGUAGES.items() if row.reader == "hashes"))
# What a test or a program reads, though it is named like a page.
DATA = lazy_regex(
    r"(?i)(?:^|/)(?:test_?data|fixtures?|goldens?|expected|_*snapshots?_*)/(?!(?:.*/)?readme)"
    r"|(?:^|/)(?:tests?|data|assets)/(?!(?:.*/)?readme).*\.txt$"
    r"|(?:^|[/_.-])(?:expected|golden|outputs?|(?:mis)?spellings?|\w*words?(?:list)?|vocab\w*"
    r"|dict(?:ionary)?|labels|classes|synset|corpus|prompts?|logs?)(?:[_.-][^/]*)?\.txt$"
)
# Stands for the content of a file that a patch calls binary.
NOT_SHOWN = b"\0not shown"
# Without its mark, UTF-16 shows by the NUL beside each ASCII character.
BARE_UTF16 = lazy_regex(rb"\0?(?:[\t\n\r -~]\0){4}")
# Git looks this far for a NUL to call a file binary.
BINARY_PROBE_BYTES = 8000
UTF_16 = "it is saved as UTF-16; save it as UTF-8"


@functools.lru_cache(maxsize=2**17)
def language_of(path: str) -> str | None:
    name = path.rpartition("/")[2].removesuffix(".in")
    if name.endswith(".min.js"):
        return None
    first, last = name.partition(".")[0], name.rpartition(".")[2]
    extension = f".{last.lower()}" if "." in name else ""
    return (
        _BY_FILE.get(name)
        or _BY_FILE.get(extension)
        or _BY_FILE.get(f"{first}.*")
        or _BY_FILE.get(f"{last}.*")
    )


def is_data(path: str) -> bool:
    return language_of(path) in PAGES and bool(DATA.search(path))


def why_unreadable(data: bytes) -> str | None:
    """Why the content cannot be read as text at all."""
    if len(data) > (most := limit("MAX_FILE_BYTES")):
        return str(UnreadableError.too_large(most))
    if len(data) > (most := limit("MAX_LINE_BYTES")) and max(map(len, data.split(b"\n"))) > most:
        return f"it has a line longer than {most} bytes (DOCWITNESS_MAX_LINE_BYTES)"
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or BARE_UTF16.match(data):
        return UTF_16
    if data == NOT_SHOWN:
        return "the patch calls it binary; if it is text, use `git diff --text`"
    start = data[:BINARY_PROBE_BYTES]
    return _why_nul(start) if b"\0" in start else None


def _why_nul(start: bytes) -> str:
    """Text with NULs in it must not pass for a binary file, which nobody expects to be checked."""
    for encoding in ("utf-16-le", "utf-16-be"):
        words = start.decode(encoding, "ignore").split()
        if len(words) > 1 and "".join(words).isprintable():
            return UTF_16
    before, _, after = start.partition(b"\0")
    rest = (before + after.lstrip(b"\0")).decode("utf-8-sig", "replace").removesuffix("\ufffd")
    if before and "\ufffd" not in rest and "".join(rest.split()).isprintable():
        line = before.count(b"\n") + 1
        return f"line {line} has a NUL byte; remove it"
    return "binary"


def why_unchecked(data: bytes) -> str | None:
    """Why no check reads the content, or takes it for evidence. A configuration is still read."""
    # An editor or a hook may have ended such a file with a line feed.
    has_bare_returns = data.find(b"\n", 0, -1) < 0 and b"\r" in data.rstrip()
    return why_unreadable(data) or (
        "its lines end in bare carriage returns; save it with LF" if has_bare_returns else None
    )
