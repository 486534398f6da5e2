"""A code block whose content shows another language than its tag.

It is reported when the content has lines typical of another language, and nothing typical of the
tagged one. Blocks in the same file that have the same tag and much the same words follow suit.
"""

from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.checks.fence.clues import (
    TRACES,
    clues_in,
    code_of,
    cpp_syntax,
    has_trace,
    strongest,
)
from docwitness_rules.checks.fence.conventions import preferred_tag
from docwitness_rules.checks.fence.tags import Tag
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Block
from docwitness_rules.verdicts import Contradicted, Place, Undecided, Verdict

RULE = Rule(
    "fence/wrong-language",
    "warning",
    __doc__,
    (
        Example({"use.md": "```c\nstd::vector<int> sizes;\n```\n"}, (("c", "cpp"),)),
        Example({"use.rst": ".. code:: bash\n\n   import tiles\n"}, (("bash", "python"),)),
        Example({"use.md": "```bash\npython - <<END\nimport tiles\nEND\n```\n"}),
    ),
)
NAMES = {"c": "C", "cpp": "C++", "python": "Python", "bash": "shell commands", "rust": "Rust"}
NAMES |= {"cmake": "CMake", "tablegen": "TableGen", "llvm": "LLVM IR", "text": "something else"}
NAMES |= {"bibtex": "BibTeX", "dockerfile": "a Dockerfile", "protobuf": "Protocol Buffers"}
NAMES |= {"verilog": "Verilog", "zig": "Zig"}
WORD = lazy_regex(r"[A-Za-z_]\w+")
# No other language opens like this, whatever traces the titles and names below it hold.
BIBTEX = lazy_regex(r"\s*+@[A-Za-z]++ ?\{ *+[\w:./+-]++,\s++\w++ *+=")
# A placeholder, or a line that includes a file.
STANDS_IN = lazy_regex(r"<[\w -]++>|(?:-+8<-+|<<<|include::).*")
# Blocks are alike if most words of one are in the other; a few words match by chance.
SHARED_WORDS = 0.6
MIN_WORDS = 5


class Shown(NamedTuple):
    language: str
    offset: int  # in the document


class _Content(NamedTuple):
    """A block whose tag names a language that we know."""

    block: Block
    tag: Tag
    code: str
    # Whether it has a trace of that language.
    fits: bool


def judge(
    tagged: list[tuple[Block, Tag]], document: Document, evidence: Evidence
) -> Iterator[Verdict]:
    contents = [
        _Content(block, tag, code := code_of(block.text), has_trace(tag.language, code))
        for block, tag in tagged
        if tag.language and tag.language in TRACES
    ]
    shown = list(map(_other_language, contents))
    words_of: dict[tuple[str, str], tuple[Shown, set[str]]] = {}
    for content, other in zip(contents, shown, strict=True):
        if other:
            _, words = words_of.setdefault((content.tag.name, other.language), (other, set()))
            words.update(WORD.findall(content.code))
    for content, own in zip(contents, shown, strict=True):
        block, tag, _, fits = content
        if other := own or _like_a_sibling(content, words_of):
            name = NAMES.get(other.language, other.language.upper())
            holds = "holds" if own else "is like its neighbours, which hold"
            message = f"this block is tagged `{tag.name}`, but {holds} {name}"
            fix = preferred_tag(evidence, block, other.language)
            witness = Place(document.path, document.line_of(other.offset))
            yield Contradicted(
                RULE.id, *tag.span, message, fix, None, witness, cause=f"{tag.name} for {name}"
            )
        elif fits:
            yield Undecided(tag.start, "the content looks like its tag, but was not parsed")
        else:
            yield Undecided(tag.start, "the content shows no language")


def _other_language(content: _Content) -> Shown | None:
    block, tag, code, fits = content
    language = tag.language or ""
    if BIBTEX.match(code):
        return Shown("bibtex", block.start + code.index("@"))
    if fits:
        offset = cpp_syntax(code) if language == "c" and ";" in code else None
        if offset is None:
            return None
        clue = strongest(clues_in(code))
        return (
            None
            if clue and clue.language not in ("c", "cpp")
            else Shown("cpp", block.start + offset)
        )
    # The lines that a fragment hides may hold the trace.
    if not block.closed or not code.strip():
        return None
    clues = clues_in(code)
    clue = strongest(clues)
    if clue and language not in clues and not _highlights_well(language, clue.language):
        return Shown(clue.language, block.start + clue.offset)
    # JSON alone is strict enough for the lack of a trace to prove something.
    first = len(code) - len(code.lstrip())
    is_other = language == "json" and not STANDS_IN.fullmatch(code.strip())
    return Shown("text", block.start + first) if is_other else None


def _highlights_well(tagged: str, shown: str) -> bool:
    return (tagged, shown) in (("cpp", "c"), ("yaml", "json"), ("python", "json"))


def _like_a_sibling(
    content: _Content, words_of: dict[tuple[str, str], tuple[Shown, set[str]]]
) -> Shown | None:
    _, tag, code, fits = content
    siblings = [found for (name, _), found in words_of.items() if name == tag.name]
    is_doubtful = siblings and (tag.language == "c" or not fits)
    if not is_doubtful or len(words := set(WORD.findall(code))) < MIN_WORDS:
        return None
    for other, theirs in siblings:
        could_be = other.language in TRACES and has_trace(other.language, code)
        if could_be and len(words & theirs) >= SHARED_WORDS * len(words):
            return other
    return None
