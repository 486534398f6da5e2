"""A list of options, keys or keywords has one that the code spells differently.

The page must call it such a list, and most of it must be strings that one parser compares or has in
its table. An entry is reported if no code has it, and that parser has the same with a word more or
less, which the list lacks.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from docwitness_rules.checks.option.context import Context
from docwitness_rules.code.cpp import index as cpp_index
from docwitness_rules.code.name_words import words_of
from docwitness_rules.code.options.index import comparing
from docwitness_rules.code.options.settings import keys
from docwitness_rules.code.python import index as python_index
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import nearest, one_edit_apart
from docwitness_rules.text.commands import Word
from docwitness_rules.verdicts import Contradicted, Holds, Place, Verdict

_PARSER = {
    "style.py": 'STYLES = {"no_tabs": 1, "wrap_lines": 2, "sort_keys": 3, "labels_first": 4}\n'
}
_LIST = "Options:\n\n- `no_tabs`: spaces\n- `wrap_lines`: wraps\n- `sort_keys`: sorts\n"
RULE = Rule(
    "option/unknown-key",
    "warning",
    __doc__,
    (
        Example(
            {**_PARSER, "README.md": f"{_LIST}- `put_labels_first`: labels\n"},
            (("put_labels_first", "labels_first"),),
        ),
        Example({**_PARSER, "README.md": f"{_LIST}- `labels_first`: labels\n"}),
    ),
)
_KEY = r"``?+[a-z][\w-]{2,60}+``?+"
KEY = lazy_regex(r"`([\w-]++)`")
# It opens a list item or a row.
ITEM = lazy_regex(rf"(?m)^( *+[-*+|]) ++\**+({_KEY})")
ENUMERATION = lazy_regex(rf": {_KEY}(?>,\s++(?:and |or )?{_KEY}){{3,}}+")
# A list that is not called so may be of functions, files or packages.
SAYS_KEYS = lazy_regex(r"(?i)\b(?:options?|keys?|keywords?|settings?)\b")
LEAD_CHARACTERS = 300
DEFINITIONS = python_index.candidates, cpp_index.candidates
# Fewer keys in common do not show whose list it is.
MIN_KNOWN = 3
# Low, as the only candidates are the few that the page leaves out.
FIX_SIMILARITY = 0.65
# A key further than this from those of the list belongs to another table.
NEARBY_LINES = 6


def judge(context: Context) -> Iterator[Verdict]:
    for entries in _lists(context):
        if sum(map(_has_several_words, entries)) > MIN_KNOWN:
            start = entries[0].start
            if SAYS_KEYS.search(context.document.text, max(start - LEAD_CHARACTERS, 0), start):
                yield from _judge(context, entries)


def _has_several_words(entry: Word) -> bool:
    return not (entry.text.isalnum() and entry.text.islower())


def _is_respelling(name: str, other: str) -> bool:
    """One has all words of the other, or is a slip away. `max_size` and `min_size` are two keys."""
    one, two = (set(words_of(each.replace("-", "_"))) for each in (name, other))
    return one <= two or two <= one or one_edit_apart(name, other)


def _lists(context: Context) -> Iterator[list[Word]]:
    text = context.document.text
    items = ITEM.finditer(text)
    for _, group in groupby(items, lambda item: (context.section_at(item.start()), item[1])):
        yield [Word(k.start(1), k[1]) for i in group for k in KEY.finditer(text, *i.span(2))]
    for run in ENUMERATION.finditer(text):
        yield [Word(key.start(1), key[1]) for key in KEY.finditer(text, *run.span())]


def _judge(context: Context, entries: list[Word]) -> Iterator[Verdict]:
    evidence = context.evidence
    files = {entry.text: evidence.ask(comparing, entry.text) for entry in entries}
    counts = Counter(path for paths in files.values() for path in paths)
    for path, known in counts.most_common(1):
        if known < max(MIN_KNOWN, len(files) / 2):
            continue
        yield Holds(path, known)
        parser, declared = evidence.document(path), evidence.fact(keys, path) or ()
        lines = {key.line for key in declared if key.name in files}
        unlisted = {
            key.name: key.line
            for key in declared
            if any(key.line + step in lines for step in range(-NEARBY_LINES, NEARBY_LINES + 1))
            and key.name not in files
        }
        for start, name in filter(_has_several_words, entries):
            fix = None if files[name] else nearest(name, list(unlisted), FIX_SIMILARITY)
            is_quoted = not parser or any(quote + name in parser.text for quote in "\"'")
            # A list of functions may have more of them than some table has.
            if not fix or is_quoted or not _is_respelling(name, fix):
                continue
            if not (context.is_spelled(name) or any(evidence.ask(i, name) for i in DEFINITIONS)):
                message, witness = f"{path} reads `{fix}`, not `{name}`", Place(path, unlisted[fix])
                yield Contradicted(RULE.id, start, start + len(name), message, fix, name, witness)
