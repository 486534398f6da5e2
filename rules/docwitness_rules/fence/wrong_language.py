"""A code block whose content shows another language than its tag."""

import re
from collections.abc import Iterator

from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Place, Verdict

RULE = Rule(
    "fence/wrong-language",
    "warning",
    __doc__,
    (
        Example({"use.md": "```c\nstd::vector<int> sizes;\n```\n"}, (("c", "cpp"),)),
        Example({"use.md": "```c\nint sizes[4]; // not a std::vector\n```\n"}),
    ),
)
CPP_ONLY = re.compile(r'//.*|/\*(?s:.*?)\*/|"[^"\n]*+"|(\b\w++::\w|\btemplate *<|\b\w++<\w++>\()')


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for block in document.blocks:
        if block.tag.lower() != "c":
            continue
        if sign := next((match for match in CPP_ONLY.finditer(block.text) if match[1]), None):
            witness = Place(document.path, document.line_of(block.start + sign.start()))
            message = "this block is tagged as C, but holds C++"
            yield Contradicted(
                RULE.id, block.tag_start, block.tag_start + 1, message, "cpp", None, witness
            )
        else:
            yield Holds()
