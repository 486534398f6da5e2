"""The doc of an op or a pass, with the names that it mentions and the members that it may mean."""

from functools import cached_property

from docwitness_rules.checks.kernel.definitions.context import Context
from docwitness_rules.checks.kernel.definitions.mentions import Mention, after_list, find_mentions
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.kernels.common.spellings import normal
from docwitness_rules.ops.schema import Doc, OpSchema
from docwitness_rules.similarity import nearest, one_edit_apart

COMPOUND = lazy_regex(r"[a-z]++(?:(?>[A-Z][a-z]++)++|(?>_[a-z]++)++)")
NAME_PART = lazy_regex(r"[A-Z]?[a-z]++|[A-Z\d]")
SENTENCE_END = lazy_regex(r"[.!?]\s|\n\s*?\n")
# Enough for "it has an optional attribute named".
LOOK_BACK = 40
# About two lines each way.
SENTENCE = 160
# A plural, or one wrong letter in five.
LIKE = 0.8


def words_of(name: str) -> set[str]:
    """In snake_case or camelCase, without their plurals."""
    return {part.lower().removesuffix("s") for part in NAME_PART.findall(name)}


class Description:
    def __init__(self, context: Context, doc: Doc, schemas: list[OpSchema]) -> None:
        self.context, self.doc, self.text, self.op = context, doc, doc.text, schemas[-1]
        self.members = [member for schema in schemas for member in schema.members]
        self.names = list(dict.fromkeys(member.name for member in self.members if member.name))
        self.mentions = [x for x in find_mentions(doc.text) if not self.in_example(x.start)]
        # The text of one member, or of a schema with more members, tells only of slips.
        self.is_whole = doc.topic != "member" and all(x.complete for x in schemas)

    @cached_property
    def unmentioned(self) -> list[str]:
        named = {mention.name for mention in self.mentions}
        return [name for name in self.names if name not in named]

    def in_example(self, position: int) -> bool:
        return bool(self.context.block_at(self.doc.start + position))

    def before(self, mention: Mention) -> str:
        return self.text[max(mention.outer[0] - LOOK_BACK, 0) : mention.outer[0]]

    def after(self, mention: Mention) -> str:
        """From where its noun would stand."""
        start = after_list(self.text, mention.outer[1])
        return self.text[start : start + SENTENCE]

    def sentence(self, mention: Mention) -> str:
        start, end = mention.outer
        before = SENTENCE_END.split(self.text[max(start - SENTENCE, 0) : start])[-1]
        return before + SENTENCE_END.split(self.text[start : end + SENTENCE])[0]

    def markup(self, mention: Mention) -> str:
        """The quote or the `$` that it starts with, if any."""
        return self.text[mention.outer[0] : mention.start][:1]

    def is_other_spelling(self, name: str) -> bool:
        # Where there are no accessors, the name is all that a user has.
        exact = self.op.dialect == "onnx" and self.op.version is not None and len(name) > 1
        spellings = [x for member in self.members for x in (member.name, *member.element_names)]
        return not exact and normal(name) in map(normal, spellings)

    def slip_of(self, name: str) -> str | None:
        """A plural or a singular of a member is a way to speak, and no slip."""
        others = (x for x in self.names if x.removesuffix("s") != name.removesuffix("s"))
        near = (other for other in others if one_edit_apart(name, other))
        return next(near, None) if COMPOUND.fullmatch(name) else None

    def similar(self, name: str) -> str | None:
        for other in self.names:
            if name.lower().removesuffix("s") == other.lower().removesuffix("s"):
                # "The `input`" is a fair way to speak of `inputs`, once that has been named.
                singular = other.endswith("s") and other not in self.unmentioned
                # And "the `modes`" are the values of `mode`.
                values = name == f"{other}s" and other in (x.name for x in self.op.attributes)
                return None if singular or values else other
        lowered = {other.lower(): other for other in self.unmentioned}
        return lowered.get(nearest(name.lower(), lowered, LIKE) or "")
