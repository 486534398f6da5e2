"""A tag or a delimiter that departs from what the repository uses.

Reported are a tag that differs only in case from a more common one, and an alias (`c++` for `cpp`)
or a delimiter (`~~~`, `....`) where another is used at least four times as often. A tag under
`fence-tags` in the configuration decides for its language.
"""

from collections.abc import Iterator

from docwitness_rules.checks.fence.conventions import (
    configured_tag,
    delimiter_uses,
    is_free_to_choose_delimiter,
    tag_uses,
)
from docwitness_rules.checks.fence.tags import ALIASES, Tag
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Block
from docwitness_rules.verdicts import Contradicted

USUAL = "```python\nx = 1\n```\n\n```python\ny = 2\n```\n"
RULE = Rule(
    "fence/inconsistent",
    "note",
    __doc__,
    (
        Example({"a.md": USUAL, "b.md": "```Python\nz = 3\n```\n"}, (("Python", "python"),)),
        Example({"a.md": USUAL, "b.md": "```py\nz = 3\n```\n"}),
    ),
)
OTHER_DELIMITER = {"~": "`", "`": "~", ".": "-", "-": "."}
# A convention must outnumber its alternatives this clearly, and be more than a few blocks.
CLEAR_RATIO = 4
CLEAR_USES = 6


def judge(block: Block, tag: Tag, document: Document, evidence: Evidence) -> Iterator[Contradicted]:
    # In Doxygen's `~~~{.cpp}` the tag is a file extension, for which no alias will do.
    if not is_free_to_choose_delimiter(block, document):
        return
    if (usual := _usual_tag(block, tag, evidence)) != tag.name:
        message = f"this repository writes `{usual}`, not `{tag.name}`"
        yield Contradicted(RULE.id, *tag.span, message, usual, cause=tag.name, safe=True)
    own = block.delimiter[0]
    other = OTHER_DELIMITER.get(own)
    # A block that quotes the usual delimiter needs another.
    if other and other * 3 not in block.text:
        count = delimiter_uses(evidence, other)
        if _is_clear(count, delimiter_uses(evidence, own)):
            start = block.opening if own in "`~" else block.start - len(block.delimiter)
            message = f"this repository delimits code with {other * len(block.delimiter)}"
            yield Contradicted(RULE.id, start, start + len(block.delimiter), message, cause=own * 3)


def _is_clear(usual: int, others: int) -> bool:
    return usual >= max(CLEAR_USES, CLEAR_RATIO * others)


def _usual_tag(block: Block, tag: Tag, evidence: Evidence) -> str:
    name = tag.name
    if configured := configured_tag(evidence, tag.language or name.lower()):
        return configured
    aliases = ALIASES.get(tag.language or "", [name.lower()])
    cases = dict.fromkeys((name, name.lower(), name.title(), name.upper()))
    uses = {spelling: tag_uses(evidence, block, spelling) for spelling in (*cases, *aliases)}
    usual = max(uses, key=uses.__getitem__)
    if _is_clear(uses[usual], sum(uses.values()) - uses[usual]):
        return usual
    return max(cases, key=uses.__getitem__)
