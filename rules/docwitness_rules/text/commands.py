"""The shell commands that documentation shows, split into words. None of them is ever run."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.elements import CodeSpan
from docwitness_rules.text.parts import Block, Prose

SCRIPT_TAGS = frozenset({"sh", "bash", "zsh", "shell"})
SHELL_TAGS = SCRIPT_TAGS | {"", "console", "shell-session", "text", "txt", "none"}
SHELL_TAGS |= {"bat", "cmd", "powershell", "commandline", "terminal"}
# A docstring doubles the backslash, and Windows has a caret.
CONTINUATION = lazy_regex(r"\\{1,2}+ *+\n|\^(?<=\S \^)\n")
# With the lines that continue it.
_LINE = rf"(?>[^\n\\^]++|{CONTINUATION.pattern}|[\\^])++"
LINE = lazy_regex(rf"(?m)^{_LINE}")
_PROMPT = r"[^\S\n]*+(?:(?:\(\w++\) )?(?:[\w-]++@\S*)?[$%>] |!|(?i:usage|example): )?[^\S\n]*+"
PROMPT = lazy_regex(_PROMPT)
# Splitting is slow, and other lines say nothing of options.
WORTH_SPLITTING = lazy_regex(
    r"\s[-\u2013\u2014\u2212]{1,2}[A-Za-z]|[A-Z\d]="
    r"|\b(?:cd|make|ninja|bazel\w*|install|python3?) |g\+\+ |\.(?:py|sh)\b"
)
# In a script, such a line may give a program its subcommand.
TWO_WORDS = lazy_regex(r"[a-z][\w-]++ [a-z]")
MARKS = (
    *("make ", "ninja ", "bazel", "install ", "python ", "python3", "g++ ", ".py ", ".sh ", "$ "),
    *("`sh", "`bash", ":: sh", ":: bash", " \u2013", " \u2014", " \u2212"),
)
FLAG_OR_SETTING = lazy_regex(r"-(?<=\s-)-?[A-Za-z]|=(?<=[A-Z\d]=)")
_COMPILER = r"(?>\w++-){0,4}(?:gcc|g\+\+|clang(?:\+\+)?|nvcc|hipcc)"
COMPILER = lazy_regex(_COMPILER)
# What is a command even in running text, or in an indented block.
_PLAINLY = rf"python[\d.]*+ |\./|\S+\.(?:py|sh) -|(?:bash|export|bazel|cmake|cd|{_COMPILER}) "
PLAIN_COMMAND = lazy_regex(rf"(?m)^(?<!\\\n)(?=(?>{_PROMPT})(?:{_PLAINLY})){_LINE}")
# The words inside are another command's.
SUBSTITUTION = lazy_regex(r"[$<]\([^()]*+\)|(?<=[ =])`[^`]*+`")
NEEDS_LEXER = lazy_regex(r"[\"';&|#]")
ASSIGNMENT = lazy_regex(r"[A-Za-z_]\w*+=")
WRAPPERS = frozenset({"sudo", "time", "env", "export", "nohup", "exec"})
RUNNERS = frozenset({"uv", "poetry", "pixi", "pdm"})
# Longer lines are data.
MAX_CHARACTERS = 4000
# A reader who has changed folder more often than this is lost to us anyway.
MAX_FOLDERS = 8


class Word(NamedTuple):
    start: int
    text: str


class Command(NamedTuple):
    # The program and its arguments, without quotes.
    words: tuple[Word, ...]
    # The `NAME=value` before them.
    assignments: tuple[Word, ...]
    # Where the commands before it in its block have gone with `cd`.
    folders: tuple[str, ...]
    # Whether it stands in a code block or span. In running text, a sentence may follow it.
    is_marked: bool
    has_prompt: bool


def may_have_commands(text: str) -> bool:
    """Cheap beside the parsing that `read_commands` needs."""
    return any(mark in text for mark in MARKS) or bool(FLAG_OR_SETTING.search(text))


def read_commands(
    passages: Sequence[Prose], blocks: Sequence[Block], spans: Sequence[CodeSpan]
) -> list[Command]:
    """`passages` have their code blocks blanked."""
    found: list[Command] = []
    for block in blocks:
        tag = block.tag.lower().lstrip(".")
        # Many give their commands the tag `python`, as they begin with that word.
        if tag in SHELL_TAGS or (tag == "python" and block.text.lstrip().startswith(tag)):
            # Among prompts, the other lines are output.
            is_script = tag in SCRIPT_TAGS and "$ " not in block.text
            found += _commands(block.start, block.text, marked=True, is_script=is_script)
    for span in spans:
        if not span.role and " " in span.content:
            found += _commands(span.start, span.content.replace("\n", " "), marked=True)
    for passage in passages:
        found += _commands(passage.start, passage.text, marked=False)
    return list({(c.words, c.assignments): c for c in reversed(found)}.values())[::-1]


def _commands(
    offset: int, text: str, *, marked: bool, is_script: bool = False
) -> Iterator[Command]:
    folders: tuple[str, ...] = ()
    for line in (LINE if marked else PLAIN_COMMAND).finditer(text):
        skipped = prompt.end() if (prompt := PROMPT.match(line[0])) else 0
        rest, has_prompt = line[0][skipped:], "$ " in line[0][:skipped]
        if len(rest) > MAX_CHARACTERS:
            continue
        if not (
            has_prompt or WORTH_SPLITTING.search(rest) or (is_script and TWO_WORDS.match(rest))
        ):
            continue
        for words in _split(offset + line.start() + skipped, rest):
            command = Command(*_program(words), folders, marked, has_prompt)
            if len(command.words) > 1 and command.words[0].text in ("cd", "pushd"):
                folders = (*folders, command.words[1].text)[-MAX_FOLDERS:]
            elif command.words or command.assignments:
                yield command


def _split(offset: int, line: str) -> list[list[Word]]:
    """The simple commands of a line; none if a quote is left open."""
    line = CONTINUATION.sub(lambda match: " " * len(match[0]), line)
    line = SUBSTITUTION.sub(lambda match: "$".ljust(len(match[0]), "_"), line)
    commands: list[list[Word]] = [[]]
    cursor = 0
    try:
        for text in _tokens(line):
            # A word with quotes inside it is found by what stands before them.
            head = text.partition("=")[0]
            if (start := line.find(head, cursor)) < 0:
                continue
            cursor = start + len(text if line.startswith(text, start) else head)
            if (text and not text.strip(";&|")) or text.startswith(("$(", "`")):
                commands.append([])
            else:
                commands[-1].append(Word(offset + start, text))
    except ValueError:
        return []
    return commands


def _tokens(line: str) -> Iterable[str]:
    if not NEEDS_LEXER.search(line):
        return line.split()
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|")
    lexer.whitespace_split, lexer.escape = True, ""
    return lexer


def _program(words: list[Word]) -> tuple[tuple[Word, ...], tuple[Word, ...]]:
    """Its words, and the assignments before them."""
    at, assignments = 0, []
    while at < len(words):
        if ASSIGNMENT.match(words[at].text):
            assignments.append(words[at])
        elif words[at].text in RUNNERS and [w.text for w in words[at + 1 : at + 2]] == ["run"]:
            at += 1
        elif words[at].text not in WRAPPERS:
            break
        at += 1
    return tuple(words[at:]), tuple(assignments)
