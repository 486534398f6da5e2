"""Separates prose from code blocks, and reads the comments inside those blocks in turn."""

from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import BY_TAG
from docwitness_rules.limits import limit
from docwitness_rules.text.blocks import may_hold_blocks, read_blocks
from docwitness_rules.text.parts import Block, Prose, blanked
from docwitness_rules.text.passages import read_passages


def separate(passages: list[Prose], depth: int = 0) -> tuple[list[Prose], list[Block]]:
    if not may_hold_blocks(passages):
        return list(passages), []
    prose: list[Prose] = []
    blocks: list[Block] = []
    for passage in passages:
        own = read_blocks(passage)
        if not own:
            prose.append(passage)
            continue
        spans = [(block.opening - passage.start, block.end - passage.start) for block in own]
        prose.append(passage._replace(text=blanked(passage.text, spans)))
        blocks += own
        if depth >= (most := limit("MAX_NESTING")):
            raise UnreadableError(f"its code blocks nest over {most} deep (DOCWITNESS_MAX_NESTING)")
        for block in own:
            inner_prose, inner_blocks = separate(_passages_in(block), depth + 1)
            prose += inner_prose
            blocks += inner_blocks
    return prose, blocks


def _passages_in(block: Block) -> list[Prose]:
    language = BY_TAG.get(block.tag.lower())
    # Under `text` stands output, and under a markup tag a sample whose fences need not pair.
    if language is None or language in ("text", "markdown", "asciidoc", "rst"):
        return []
    inner = read_passages(block.text, language, block.closed is None, False)
    return [passage._replace(start=passage.start + block.start) for passage in inner]
