"""The docs give another commit or version than the one that the repository pins.

A page names the commit of a dependency to use, and a variable that is called after that dependency,
such as `LLVM_COMMIT`, holds another. Or a comment repeats the version on its line, and differs.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.option.context import Context
from docwitness_rules.code.options.index import declaring
from docwitness_rules.code.options.settings import COMMIT, pinned_thing, pins
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.searching import Searcher
from docwitness_rules.sentences import SENTENCE_END
from docwitness_rules.verdicts import Contradicted, Holds, Place, Verdict

_OLD, _NEW = "3f" * 20, "a7" * 20
_PIN = {"ci.sh": f"LLVM_COMMIT={_NEW}\n"}
RULE = Rule(
    "option/pinned-version",
    "warning",
    __doc__,
    (
        Example({**_PIN, "README.md": f"It is tested with LLVM commit {_OLD}.\n"}, ((_OLD, _NEW),)),
        Example({"a.cc": "auto oldest = Version(1, 5, 0);  // v1.3.0\n"}, (("1.3.0", "1.5.0"),)),
        Example({**_PIN, "README.md": f"LLVM mended this in commit {_OLD}.\n"}),
    ),
)
HASH = lazy_regex(COMMIT)
# Ten times quicker, and few pages have any.
HASHES = Searcher([rb"[0-9a-f]{40}"], literal=False)
IS_THE_ONE_TO_USE = lazy_regex(
    r"(?i)\b(?:supported|tested|validated|pinned|requires?|required|currently)\b"
)
# Then any later one will do.
IS_A_BOUND = lazy_regex(
    r"(?i)\b(?:after|since|least|before|until|from|later|newer|e\.g|example|was|were|paper|results?)\b"
)
CONTEXT_CHARACTERS = 160
# The comment begins with the version, and goes on with no word that could qualify it.
REPEATED = lazy_regex(r"(?://|#) v(\d++\.\d++\.\d++)(?= *+(?:$|[-(,]))", re.MULTILINE)
IN_CODE = lazy_regex(r"(?i)version\W{0,9}?v?(\d++)(?:\.|, ?)(\d++)(?:\.|, ?)(\d++)\W*+\Z")
# The comment may then give the version on the other side of the bound.
COMPARISON = lazy_regex(r"[<>]=? |!=|\b(?:if|assert)\b")


def judge(context: Context) -> Iterator[Verdict]:
    evidence, text = context.evidence, context.document.text
    for match in HASH.finditer(text) if HASHES.found_in(context.document.data) else ():
        start, end = match.span()
        before = SENTENCE_END.split(text[max(start - CONTEXT_CHARACTERS, 0) : start])[-1].lower()
        after = text[end : end + CONTEXT_CHARACTERS].partition("\n")[0]
        is_of_release = context.is_about_a_release(start)
        if (
            is_of_release
            or not IS_THE_ONE_TO_USE.search(before)
            or IS_A_BOUND.search(before + after)
        ):
            continue
        found = {
            pin.default: (pin, path)
            for word in sorted(set(re.findall("[a-z]+", before)))
            for path in evidence.ask(declaring, f"pin {word}")
            for pin in evidence.fact(pins, path) or ()
            if pinned_thing(pin) == word
        }
        if match[0] in found:
            yield Holds(found[match[0]][0].name)
        elif len(found) == 1 and not context.is_spelled(match[0]):
            ((pin, path),) = found.values()
            message, witness = f"`{pin.name}` in {path} pins another commit", Place(path, pin.line)
            yield Contradicted(RULE.id, start, end, message, pin.default, pin.name, witness)


def check_comments(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for match in REPEATED.finditer(document.text):
        line = document.line_of(match.start())
        before = document.text[document.offset_of(line) : match.start()][-CONTEXT_CHARACTERS:]
        if (code := IN_CODE.search(before)) and not COMPARISON.search(before):
            actual = ".".join(code.groups())
            if actual == match[1]:
                yield Holds(actual)
            else:
                message = f"the line has version {actual}, not {match[1]}"
                witness = Place(document.path, line)
                yield Contradicted(RULE.id, *match.span(1), message, actual, witness=witness)
