"""A tag that is a near miss of a real one, or the start of a command where the tag belongs.

Text after an opening fence is not shown, so a command there vanishes from the page. A tag that is
close to no known one is left alone: highlighters can be taught new languages.
"""

from docwitness_rules.checks.fence.clues import clues_in
from docwitness_rules.checks.fence.conventions import preferred_tag, tag_uses
from docwitness_rules.checks.fence.tags import LANGUAGES, Tag, is_known
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.text.parts import Block
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "fence/unknown",
    "warning",
    __doc__,
    (
        Example({"use.md": "```pyhton\nprint(1)\n```\n"}, (("pyhton", "python"),)),
        Example({"use.md": "```pip install tiles\n```\n"}, (("pip install tiles", None),)),
        Example({"use.md": "```mlir title=one\n%0 = arith.constant 1 : i32\n```\n"}),
    ),
)
COMMON_TAGS = (*LANGUAGES, "console", "none", "dockerfile", "makefile", "diff", "html", "cuda")
# Below this, names such as `cpp` and `hpp` are one edit apart by chance.
MIN_LETTERS = 4
# Used this often, a tag is the repository's own language.
OWN_LANGUAGE_USES = 10


def judge(block: Block, tag: Tag, document: Document, evidence: Evidence) -> Contradicted | None:
    if block.delimiter[0] in "`~":
        line = document.text[block.tag_start : block.start].rstrip()
        # After a real tag may come a title or a flag, so there only an empty block is proof.
        is_titled = is_known(tag.name) and block.text.strip()
        if line != tag.name and not is_titled and clues_in(line):
            message = (
                "code stands where the tag belongs, and will not be shown; move it down a line"
            )
            return Contradicted(RULE.id, block.tag_start, block.tag_start + len(line), message)
    if tag.name in evidence.config.fence_tags or is_known(tag.name):
        return None
    name = tag.name.lower().strip(":;,.'\"()[]")
    stray_punctuation = is_known(name)
    meant = name if stray_punctuation else _near_miss(name)
    if not meant or (
        not stray_punctuation and tag_uses(evidence, block, tag.name) >= OWN_LANGUAGE_USES
    ):
        return None
    fix = (
        meant if stray_punctuation else preferred_tag(evidence, block, LANGUAGES.get(meant, meant))
    )
    message = f"`{tag.name}` is not a language; did you mean `{fix}`?"
    return Contradicted(RULE.id, *tag.span, message, fix, cause=tag.name, safe=stray_punctuation)


def _near_miss(name: str) -> str | None:
    def is_near(tag: str) -> bool:
        # In a short name, another last letter makes that of a tool: `rustc` and `cudf`.
        if name[:-1] in (tag, tag[:-1]) and len(tag) <= MIN_LETTERS and not name.endswith(tag[-1]):
            return False
        if min(len(tag), len(name)) < MIN_LETTERS:
            # Short names differ by one letter all the time; so only the same letters count.
            return set(tag) == set(name) and len(tag) > 2 and one_edit_apart(tag, name)
        return tag[0] == name[0] and one_edit_apart(tag, name)

    return next(filter(is_near, COMMON_TAGS), None)
